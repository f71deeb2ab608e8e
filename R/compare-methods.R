#' @rdname compare_rules
#' @export
tidy.isoroc_comparison <- function(x, ...) {
  check_no_dots(...)
  upgrade(x)$differences
}

#' @rdname compare_rules
#' @export
glance.isoroc_comparison <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(
    n = x$sample$weight,
    n_rules = length(x$names),
    n_dropped = x$n_dropped
  )
}

# The rows that printouts and plots show, with their `label` and `pair`.
shown_differences <- function(comparison) {
  rows <- tidy(comparison)
  ratios <- describe_ratios(comparison$rule)
  rows$label <- ratios$label[match(rows$metric, ratios$metric)]
  rows$label[rows$metric == "auc"] <- "AUC"
  rows$label[rows$metric == "cost"] <- say("cost of {a case}")
  rows[c("first", "second")] <- lapply(rows[c("first", "second")], reader_names)
  rows$pair <- paste(bare_label(rows$second), "minus", bare_label(rows$first))
  shown <- if (has_positive_class(comparison$rule)) {
    abstains <- rows$estimate_first > 0 | rows$estimate_second > 0
    !startsWith(rows$metric, "share_") &
      (rows$metric != "abstention" | abstains %in% c(TRUE, NA))
  } else {
    rows$metric %in% overall_metrics | length(unique(rows$metric)) <= 15
  }
  rows[shown, ]
}

# With as many decimals as it takes to keep its sign.
format_points <- function(x) {
  text <- format_percent(abs(x))
  sign <- ifelse(abs(x) < 1e-12, "", ifelse(x < 0, "-", "+"))
  ifelse(is.na(x), "-", paste0(sign, substr(text, 1, nchar(text) - 1)))
}

excludes_zero <- function(rows) (rows$lower > 0 | rows$upper < 0) %in% TRUE

# One value for each of `rows`, of which only an AUC and a cost are no shares.
format_compared <- function(x, rows, as_share, sign = "") {
  form <- paste0("%", sign, c(auc = ".3f", cost = ".4g")[rows$metric])
  is_share <- !rows$metric %in% c("auc", "cost") | is.na(x)
  replace(as_share(x), !is_share, sprintf(form[!is_share], x[!is_share]))
}

difference_cells <- function(rows, level) {
  change <- function(x) format_compared(x, rows, format_points, "+")
  interval <- paste(change(rows$lower), "to", change(rows$upper))
  rlang::list2(
    Difference = change(rows$estimate),
    !!interval_heading(level) := replace(interval, is.na(rows$lower), "-")
  )
}

pair_block <- function(rows, level) {
  own <- function(x) format_compared(x, rows, format_percent)
  table_block(
    rlang::list2(
      Metric = rows$label,
      !!bare_label(rows$first[[1]]) := own(rows$estimate_first),
      !!bare_label(rows$second[[1]]) := own(rows$estimate_second),
      !!!difference_cells(rows, level),
      ` ` = ifelse(excludes_zero(rows), "*", "")
    ),
    caption = sprintf("Paired differences, %s.", rows$pair[[1]])
  )
}

difference_unit <- function(rows) {
  others <- c(auc = "the AUC", cost = "the cost")
  others <- others[names(others) %in% rows$metric]
  but <- if (length(others) > 0) paste(" but for", enumerate(others))
  paste0("in percentage points", but)
}

#' @export
facts_of.isoroc_comparison <- function(x, ...) {
  check_no_dots(...)
  rows <- shown_differences(x)
  pairs <- vctrs::vec_split(rows, rows[c("first", "second")])$val
  lead <- c("sensitivity", "specificity", "accuracy", "abstention")
  lead <- pairs[[1]][pairs[[1]]$metric %in% lead, ]
  cells <- paste(
    format_points(lead$estimate),
    ifelse(excludes_zero(lead), "*", " ")
  )
  star <- sprintf("A * marks a %s that excludes 0.", interval_heading(x$level))
  new_facts(
    sprintf(
      "Comparison of %d rules (%s)",
      length(x$names),
      describe_size(x$sample$weight, x)
    ),
    lapply(utils::head(pairs, 6), pair_block, x$level),
    c(
      sprintf(
        "Differences are the second rule's minus the first's, %s.",
        difference_unit(rows)
      ),
      star[any(excludes_zero(rows))],
      comparison_methods(x),
      comparison_caveats(x, rows),
      if (length(pairs) > 6 || nrow(rows) < nrow(x$differences)) {
        advice("tidy() has all rows.")
      }
    ),
    plural = "comparisons",
    cells = c(size_cell(x), rlang::set_names(cells, lead$label)),
    legend = c(
      sprintf("Differences are %s, in percentage points.", rows$pair[[1]]),
      star
    )
  )
}

comparison_caveats <- function(x, rows) {
  c(
    if (has_positive_class(x$rule)) {
      describe_conditions(x$rule$conditions, x$rule$about, with_shares = FALSE)
    },
    rates_note(rows, "abstention" %in% rows$metric),
    if (isTRUE(x[["by_row"]])) {
      setting(
        "All are charged the costs of the first rule with costs by row, and",
        "any prices of their own stages."
      )
    },
    lacking_caveat(x),
    caveat("The intervals are approximate."),
    if (x$one_score && any(excludes_zero(rows))) {
      caveat(
        "On one score a difference's sign is often fixed, so its size says",
        "more."
      )
    },
    if (has_some_labels(x)) {
      caveat(
        "Counts by class are estimated from each pair of zones' labels, and",
        "are unknown where it has none."
      )
    },
    describe_fitted_chances(x),
    caveat(unused_prevalence_note(x$sample)),
    if (x$on_design_data) caveat(flattery_note()),
    describe_dropped(x$n_dropped)
  )
}

comparison_methods <- function(x) {
  rules <- enumerate(quoted(reader_names(x$names)), max = Inf)
  c(
    method(say("The rules %s were applied to the same {cases}.", rules)),
    tilted_method("Paired differences", x),
    method(sprintf(
      "Their level was %s, with no allowance for multiplicity.",
      format_preset(x$level)
    )),
    if (has_some_labels(x)) {
      method("The labels' weights were scaled to each pair of zones' total.")
    },
    if ("auc" %in% x$differences$metric) {
      method(
        "A difference of AUCs combined each one's limits, from isoroc's score",
        "interval, with their correlation by DeLong's method.",
        cite = c("DeLong et al., 1988", "Zou and Donner, 2008")
      )
    }
  )
}
