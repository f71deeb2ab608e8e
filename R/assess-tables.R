# An assessment's tables of measures and of zones, for any kind of rule.
# The console, a set and a report all show these.

# Its rows, with what list_ratios() says of each.
described_metrics <- function(x) {
  x <- upgrade(x)
  ratios <- describe_ratios(x$rule, answers_given(x$rule, x$sample$possible))
  # A stored assessment may lack the last ones.
  own <- seq_len(nrow(x$metrics))
  new_table(x$metrics, ratios[own, !names(ratios) %in% names(x$metrics)])
}

# The rows with these `ids`, their `goal` in words, and their numbers as text.
metric_texts <- function(x, ids, rows = described_metrics(x)) {
  rows <- rows[match(ids, rows$metric), ]
  rows$goal <- describe_goals(rows)
  rows$text <- format_ratio(rows$estimate, rows)
  rows$interval <- format_interval(rows)
  rows
}

# The measures of the whole rule, and of the `most` classes that did worst.
measure_rows <- function(x, most = 0) {
  rows <- described_metrics(x)
  verdict <- match(rows$verdict, c("missed", "inconclusive", "met"))
  listed <- rows$of_class & !(is.na(rows$estimate) & is.na(rows$target))
  worst <- intersect(order(verdict, rows$estimate), which(listed))
  kept <- !rows$of_class | seq_along(listed) %in% utils::head(worst, most)
  ranked <- intersect(order(rows$rank, na.last = NA), which(kept))
  metric_texts(x, rows$metric[ranked], rows)
}

# Where a rule abstains, each rate's label says how that is counted.
name_rates <- function(rows, x) {
  way <- match(rows$metric, if (can_abstain(x)) rate_ids)
  rows$label[!is.na(way)] <- rate_labels()[way[!is.na(way)]]
  rows
}

# The rates of a rule that abstains. One is fixed at 0 or 1, and so left out,
# unless the rule gives the answers that it counts.
rate_rows <- function(x) {
  gives <- answers_given(x$rule, x$sample$possible)
  both <- all(gives[1:2])
  varies <- c(gives[[2]], both, gives[[1]], gives[[1]], both, gives[[2]])
  ids <- intersect(rate_ids[varies & can_abstain(x)], x$metrics$metric)
  name_rates(metric_texts(x, ids), x)
}

# Those that a plot has room for. Thresholds that were chosen for no target are
# judged by their sensitivity and specificity.
headline_metrics <- function(x) {
  rows <- described_metrics(x)
  goal <- upgrade(x)$rule[["goal"]]
  is_manual <- identical(goal$method, "manual")
  is_cutoff <- identical(goal$method, "cutoff") || is_manual && !can_abstain(x)
  unasked <- is.null(goal$targets)
  by_rates <- is_cutoff || is_manual && unasked
  left_out <- c(
    if (!by_rates) c("sensitivity", "specificity"),
    if (!unasked) c("ppv", "npv")
  )
  rows <- rows[
    !is.na(rows$target) | !rows$of_class & !rows$metric %in% left_out,
  ]
  kept <- !is.na(rows$rank) | rows$metric == "abstention" & !is_cutoff
  ids <- rows$metric[kept][order(rows$rank[kept])]
  name_rates(metric_texts(x, ids, rows), x)
}

# One value for each of `rows`.
format_ratio <- function(values, rows) {
  vapply(seq_along(values), FUN.VALUE = "", function(i) {
    if (!isFALSE(rows$share[[i]])) {
      format_percent(values[[i]], rows[["target"]][i])
    } else {
      format_number(values[[i]])
    }
  })
}

format_interval <- function(rows) {
  text <- paste(
    format_ratio(rows$lower, rows),
    "to",
    format_ratio(rows$upper, rows)
  )
  replace(text, is.na(rows$lower), "-")
}

describe_goals <- function(rows, signs = c("at most", "at least")) {
  value <- ifelse(
    rows$share,
    format_preset(rows$target),
    format_number(rows$target, 10)
  )
  text <- paste(signs[2 - rows$at_most], value)
  replace(text, is.na(rows$target), "")
}

interval_heading <- function(level) paste(format_preset(level), "interval")

# So that a narrow column does not break it.
unbroken <- function(text) chartr(" ", "\u00a0", text)

with_interval <- function(rows, keep = unbroken) {
  text <- sprintf("%s (%s)", rows$text, keep(rows$interval))
  ifelse(is.na(rows$lower), rows$text, text)
}

# `keep` is applied to the cells that should stay on one line.
measure_cells <- function(rows, x, keep = unbroken) {
  counts <- lapply(rows[c("numerator", "denominator")], format_count)
  counted <- !is.na(rows$numerator) & has_plain_counts(x)
  verdict <- replace(rows$verdict, is.na(rows$verdict), "-")
  new_table(
    Measure = replace(rows$label, duplicated(rows$metric), ""),
    Prevalence = rows[["prevalence"]],
    `n/N` = ifelse(counted, paste0(counts[[1]], "/", counts[[2]]), ""),
    Estimate = rows$text,
    !!interval_heading(x$level) := keep(rows$interval),
    Target = keep(describe_goals(rows, c("<=", ">="))),
    Verdict = replace(verdict, is.na(rows$target), "")
  )
}

without_blanks <- function(columns) {
  Filter(function(column) any(nzchar(column)), as.list(columns))
}

# The matrix of zones by true classes. A zone without labels has NA. A stored
# assessment may have `counts` in place of `cells`.
cell_counts <- function(x) {
  x <- upgrade(x)
  names <- list(names(list_zones(x$rule)), answer_labels(x$rule))
  cells <- x[["cells"]]
  if (is.null(cells)) {
    return(array(x$counts[table_cells], lengths(names), names))
  }
  counts <- array(0, lengths(names), names)
  known <- !is.na(cells$class)
  counts[cbind(cells$zone[known], cells$class[known])] <- cells$cases[known]
  counts[cells$zone[!known], ] <- NA
  counts
}

# The same by answer, where there is a positive class.
answer_counts <- function(x) {
  named_counts(rowsum(cell_counts(x), zones_of(x$rule)$answer))
}

# The zones that can hold a case, with their `counts`, and on request the
# `range` of their scores. With a positive class, that comes first and the
# negative one last.
assessed_zones <- function(x, with_ranges = FALSE) {
  rule <- x$rule
  zones <- zones_of(rule)
  zones$counts <- unname(cell_counts(x))
  zones$place <- seq_len(nrow(zones))
  zones$range <- if (with_ranges) ranges_with_units(rule) else ""
  zones <- zones[x$sample[["possible"]] %||% zones$possible, ]
  zones$label <- answer_names(rule)[zones$answer]
  if (!has_positive_class(rule)) {
    return(zones)
  }
  zones[order(match(zones$answer, c(1, 3, 2))), ]
}

# Nothing, if no zone has a threshold.
ranges_with_units <- function(rule) {
  text <- zone_ranges(rule)
  tested <- grep("^[<>]", text)
  abouts <- input_abouts(rule)[zone_parts(tested, rule)$stage]
  text[tested] <- as.character(Map(with_unit, text[tested], abouts))
  if (length(tested) > 0) text else ""
}

# An answer that several stages give gets a further row, for them all.
with_answer_totals <- function(zones) {
  stack_tables(lapply(vctrs::vec_split(zones, zones$answer)$val, function(own) {
    all <- own[1, ]
    all$id <- zone_ids[all$answer]
    if (nrow(own) == 1) {
      return(all)
    }
    all[c("stage", "range")] <- list("in all", "")
    all$counts <- t(colSums(own$counts))
    vctrs::vec_rbind(own, all)
  }))
}

truth_columns <- function(rule) {
  truth_headings(answer_labels(rule), rule[["about"]]$columns$truth)
}

# The `cells` that name and count each zone, and the rows of its `figures`.
zone_cells <- function(x, with_ranges = FALSE) {
  zones <- assessed_zones(x, with_ranges)
  figures <- NULL
  if (has_positive_class(x$rule)) {
    zones <- with_answer_totals(zones)
    ids <- list(
      Share = sub("^share_abstain$", "abstention", paste0("share_", zones$id)),
      Risk = paste0("risk_", zones$id),
      `Likelihood ratio` = paste0("likelihood_ratio_", zones$id)
    )
    figures <- lapply(ids, metric_texts, x = x, rows = described_metrics(x))
  }
  counts <- lapply(asplit(zones$counts, 2), format_cells_of, x)
  cells <- new_table(
    !!word("Answer") := bare_label(zones$label),
    Stage = zones[["stage"]] %||% "",
    Threshold = zones$range,
    !!!rlang::set_names(counts, truth_columns(x$rule))
  )
  list(cells = cells, figures = figures)
}

risk_footnote <- function(rule) {
  if (has_positive_class(rule)) {
    sprintf(
      "The risk is the share of a zone that is truly %s.",
      quoted(class_names(rule$about)[["pos"]])
    )
  }
}
