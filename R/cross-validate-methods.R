#' @rdname cross_validate
#' @param what `"folds"` or `"repetitions"`.
#' @export
tidy.isoroc_cross_validation <- function(x, what = "folds", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("folds", "repetitions"))
  rows_of <- function(counts) {
    stack_tables(apply(counts, 2, count_row, rule = x$rule, simplify = FALSE))
  }
  if (what == "repetitions") {
    pooled <- t(rowsum(t(x$counts), x$splits$repetition))
    return(new_table(repetition = seq_len(ncol(pooled)), rows_of(pooled)))
  }
  new_table(
    x$splits,
    threshold_pos = user_scores(x$thresholds["pos", ], x$rule$about),
    threshold_neg = user_scores(x$thresholds["neg", ], x$rule$about),
    rows_of(x$counts)
  )
}

mean_counts <- function(x) rowSums(x$counts) / max(x$splits$repetition)

# Each side's target, or else its precision.
shown_targets <- function(rule) {
  lapply(sides, function(side) {
    rule$goal$targets[[side]] %||% bare_metric("precision", side)
  })
}

#' @rdname cross_validate
#' @export
glance.isoroc_cross_validation <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  counts <- mean_counts(x)
  pooled <- count_row(x$rule, counts)
  targets <- shown_targets(x$rule)
  values <- lapply(targets, delivered, counts, x$rule$conditions)
  spread <- function(values) stats::sd(values[is.finite(values)])
  new_table(
    pooled,
    efficiency = 1 - pooled$abstention,
    delivered_pos = values$pos,
    delivered_neg = values$neg,
    accuracy_sd = spread(tidy(x, "repetitions")$accuracy),
    threshold_pos_sd = spread(x$thresholds["pos", ]),
    threshold_neg_sd = spread(x$thresholds["neg", ]),
    n_rules = ncol(x$counts),
    n_unattainable = x$n_unattainable,
    n_dropped = x$n_dropped
  )
}

#' @export
facts_of.isoroc_cross_validation <- function(x, ...) {
  check_no_dots(...)
  about <- x$rule$about
  summary <- glance(x)
  is_refitted <- !is.null(x$fitting)
  repeats <- max(x$splits$repetition)
  folds <- count_of(summary$n_rules / repeats, "fold")
  again <- if (repeats > 1) paste(",", count_of(repeats, "time")) else ""
  short <- sprintf("%d of %d", x$n_unattainable, summary$n_rules)
  rates <- unlist(summary[c("efficiency", "accuracy", "ppv", "npv")])
  new_facts(
    sprintf(
      "Cross-validation of a rule on %s (%s, %s%s)",
      score_name(about),
      describe_size(mean_counts(x), about),
      folds,
      again
    ),
    held_out_block(x$rule, summary),
    c(
      method(sprintf(
        "The procedure was cross-validated in %s%s%s.",
        folds,
        if (is_clustered(about)) " of whole clusters" else "",
        again
      )),
      method(
        "A rule was designed on all folds but one and applied to that one, and",
        "the counts of the held-out folds were pooled."
      ),
      if (is_refitted) method("Its model too was made anew each time."),
      if (is_refitted) method(unname(describe_fitting(x$fitting))),
      describe_held_out(x$rule, summary),
      if (x$n_unattainable > 0) {
        caveat("In", short, "folds a target was out of reach.")
      },
      setting(describe_conditions(x$rule$conditions, about)),
      sample_sentences(x, about),
      caveat(
        "The figures are averages with no intervals, and no promise for one",
        "rule."
      ),
      advice(sprintf(
        "For intervals, use bootstrap_%s().",
        if (is_refitted) "classifier" else "rule"
      ))
    ),
    plural = "cross-validations",
    cells = rlang::set_names(
      c(format_percent(rates), short),
      c(word("Answered"), "Accuracy", "PPV", "NPV", "Out of reach")
    ),
    legend = if (is_cost_weighted("accuracy", x$rule$conditions)) {
      "The accuracy is cost-weighted; PPV and NPV are not."
    }
  )
}

held_out_block <- function(rule, summary) {
  targets <- shown_targets(rule)
  metrics <- vapply(targets, FUN.VALUE = "", function(target) {
    describe <- if (is.na(target$value)) metric_label else describe_target
    mark_weighted(describe(target), target$metric, rule$conditions)
  })
  delivered <- summary[c("delivered_pos", "delivered_neg")]
  table_block(
    rlang::list2(
      !!word("Answer") := bare_label(unname(zone_names(rule$about)[sides])),
      Metric = metrics,
      `Held out` = mapply(format_metric, delivered, targets)
    ),
    left = 2
  )
}

describe_held_out <- function(rule, summary) {
  if (is.na(summary$accuracy)) {
    return(say("None of the held-out {cases} is {answered}."))
  }
  spread <- 100 * summary$accuracy_sd
  say(
    "Of the held-out {cases}, %s are {answered}. Their %s is %s%s.",
    format_percent(summary$efficiency),
    accuracy_name(rule),
    format_percent(summary$accuracy),
    if (is.na(spread)) "" else sprintf(" (sd %.2f points over repeats)", spread)
  )
}
