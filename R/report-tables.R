# A report's tables. Each takes an assessment, or a set whose rows it stacks.

# So that a narrow column does not break it.
unbroken <- function(text) chartr(" ", "\u00a0", text)

with_interval <- function(rows) {
  interval <- unbroken(rows$interval)
  ifelse(is.na(rows$lower), rows$text, sprintf("%s (%s)", rows$text, interval))
}

# `tables` has one for each row of the `key`, which stands in its first line.
stacked_block <- function(key, tables, left, caption, footnote = NULL) {
  body <- lapply(stack_tables(tables), function(x) replace(x, is.na(x), ""))
  sizes <- vapply(tables, nrow, 0L)
  front <- lapply(reader_key(key), function(column) {
    replace(rep(column, sizes), sequence(sizes) > 1, "")
  })
  names(front) <- capitalise(names(front))
  used <- vapply(body, function(column) any(nzchar(column)), NA)
  table_block(
    c(front, body[used]),
    left = length(front) + sum(used[seq_len(left)]),
    footnote = footnote,
    caption = caption
  )
}

# The scores of each zone, in words.
range_texts <- function(rule) {
  text <- zone_ranges(rule, zones = c(1, 3, 2))
  if (text[[2]] == "otherwise" && length(answered_sides(rule$zones)) == 2) {
    text[[2]] <- "in between"
  }
  has_score <- !text %in% c("in between", "otherwise", "always", "never")
  text[has_score] <- with_unit(text[has_score], rule$about)
  rlang::set_names(text, c("pos", "abstain", "neg"))
}

# The zones that can hold a case, in score order.
shown_zones <- function(assessment) {
  possible <- rlang::set_names(assessment$sample$possible, zone_ids)
  names(which(possible[c("pos", "abstain", "neg")]))
}

# The counts of the positives and the negatives, by zone.
counts_by_zone <- function(counts) {
  matrix(counts[table_cells], 3, dimnames = list(zone_ids, sides))
}

zone_rows <- function(assessment, with_ranges) {
  rule <- assessment$rule
  about <- rule$about
  zones <- shown_zones(assessment)
  rows <- metric_texts(assessment)
  cells <- function(ids) with_interval(rows[match(ids, rows$metric), ])
  counts <- counts_by_zone(assessment$counts)[zones, , drop = FALSE]
  count_text <- function(x) replace(format_count(x), is.na(x), "-")
  truths <- truth_headings(labels_of(about), about$columns$truth)
  shares <- c(pos = "share_pos", abstain = "abstention", neg = "share_neg")
  new_table(
    !!word("Answer") := bare_label(zone_names(about)[zones]),
    Threshold = if (with_ranges) range_texts(rule)[zones],
    !!truths[[1]] := count_text(counts[, "pos"]),
    !!truths[[2]] := count_text(counts[, "neg"]),
    Share = cells(shares[zones]),
    Risk = cells(paste0("risk_", zones)),
    `Likelihood ratio` = cells(paste0("likelihood_ratio_", zones))
  )
}

zones_table <- function(assessed, with_ranges, caption) {
  first <- first_member(assessed)
  stacked_block(
    key_of(assessed),
    lapply(members_of(assessed), zone_rows, with_ranges),
    left = 1 + with_ranges,
    caption,
    say(
      c(
        "The share is of all {cases}, and the risk is the share of the zone's",
        "{cases} that are %s. Both are at the data's own prevalence. %s",
        "confidence intervals are in brackets."
      ),
      quoted(class_names(first$rule$about)[["pos"]]),
      format_preset(first$level)
    )
  )
}

# Classes in a table.
most_reported <- 30

measure_rows <- function(assessment) {
  rows <- metric_texts(assessment)
  if (!is_two_class(assessment$rule)) {
    most <- most_reported + sum(!is_class_row(assessment))
    return(rows[rows_to_show(assessment$rule, rows, most), ])
  }
  targeted <- rows$metric[!is.na(rows$target)]
  # With equal costs a precision is a predictive value.
  repeated <- c(precision_pos = "ppv", precision_neg = "npv")[targeted]
  others <- setdiff(
    shown_metrics(assessment, rows),
    if (has_equal_costs(assessment$rule$conditions)) repeated
  )
  rows[match(union(targeted, others), rows$metric), ]
}

# What a stated prevalence changes is given both ways. `observed` is the same
# assessment without it.
both_ways <- function(assessment, observed) {
  rows <- measure_rows(assessment)
  moves <- !rows$metric %in% c("sensitivity", "specificity") &
    !startsWith(rows$metric, "likelihood_ratio")
  rows$prevalence <- ifelse(moves, "observed", "")
  prevalence <- assessment$rule[["conditions"]]$prevalence
  if (is.null(prevalence)) {
    return(rows)
  }
  plain <- new_table(metric_texts(observed), prevalence = "observed")
  plain <- plain[match(rows$metric[moves], plain$metric), ]
  plain[c("goal", "target", "verdict")] <- list("", NA_real_, NA_character_)
  rows$prevalence[moves] <- format_prevalence(prevalence)
  stack_tables(list(rows, plain))[order(c(seq_along(moves), which(moves))), ]
}

# The rows of each assessment, or of each in the study's `part`.
study_measures <- function(study, part = identity) {
  members <- lapply(study[c("stated", "observed")], function(x) {
    members_of(part(x))
  })
  rows <- Map(both_ways, members$stated, members$observed)
  if (is.null(study$cases)) {
    return(rows)
  }
  aucs <- lapply(
    members_of(part(study$cases)),
    auc_row,
    members$stated[[1]]$level
  )
  Map(vctrs::vec_rbind, rows, aucs)
}

auc_row <- function(cases, level) {
  auc <- auc_of_cases(cases, level)
  text <- vapply(auc, format_auc, "")
  new_table(
    metric = "auc",
    label = "AUC",
    !!!auc,
    text = text[[1]],
    interval = if (anyNA(auc)) "-" else paste(text[[2]], "to", text[[3]]),
    prevalence = ""
  )
}

is_restated <- function(rows) !rows$prevalence %in% c("", "observed")

measure_cells <- function(rows, assessment) {
  fraction <- paste0(
    format_count(rows$numerator),
    "/",
    format_count(rows$denominator)
  )
  counted <- !is.na(rows$numerator) & has_plain_counts(assessment$sample)
  verdict <- replace(rows$verdict, is.na(rows$verdict), "none")
  new_table(
    Measure = replace(rows$label, duplicated(rows$metric), ""),
    Prevalence = rows$prevalence,
    `n/N` = ifelse(counted, fraction, ""),
    Estimate = rows$text,
    !!interval_heading(assessment$level) := unbroken(rows$interval),
    Target = unbroken(rows$goal),
    Verdict = replace(verdict, is.na(rows$target), "")
  )
}

# `measures` has the rows of each member.
measures_table <- function(assessed, measures, caption) {
  if (!any(unlist(lapply(measures, is_restated)))) {
    measures <- lapply(measures, replace, "prevalence", "")
  }
  stacked_block(
    key_of(assessed),
    Map(measure_cells, measures, members_of(assessed)),
    left = 2,
    caption,
    if (!all(is.na(unlist(lapply(measures, `[[`, "target"))))) {
      c(
        "A target is met or missed if the whole interval is on that side of",
        "it, and otherwise inconclusive."
      )
    }
  )
}

differences_table <- function(compared, caption) {
  first <- first_member(compared)
  tables <- lapply(members_of(compared), function(comparison) {
    rows <- shown_differences(comparison)
    cells <- difference_cells(rows, first$level)
    new_table(
      Pair = replace(rows$pair, duplicated(rows$pair), ""),
      Measure = rows$label,
      !!!lapply(cells, unbroken)
    )
  })
  stacked_block(
    key_of(compared),
    tables,
    left = 2,
    caption,
    sprintf("Differences are %s.", difference_unit(tidy(compared)))
  )
}
