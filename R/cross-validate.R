#' Cross-validate a way of making rules
#'
#' Designs a rule on all folds but one, applies it to that one, and does so for
#' each fold. It shows what a procedure delivers on cases that it has not seen.
#' The scores must already be out of sample. For a model that is fitted on the
#' same cases, use [cross_validate_classifier()].
#'
#' Figures pool the held-out counts of all folds, so folds may be small or have
#' one class. They estimate the procedure's average performance, on somewhat
#' fewer cases than you have; they are no guarantee for one rule. Warnings of
#' targets out of reach are counted, and not repeated. Randomised rules count by
#' their expected counts.
#'
#' There are no intervals. Any two folds' rules share most of their design data,
#' so they differ far less than rules from two samples would, and the spread of
#' thresholds or rates over folds is no measure of their uncertainty.
#' [bootstrap_rule()] gives intervals.
#'
#' @param data A data frame. Grouped data give a [set][isoroc_set].
#' @param procedure A function that takes a hull and returns a rule, such as
#'   `function(hull) rule_reliable(hull, 0.9, 0.9)`.
#' @param folds A number of stratified random folds, or a column that gives each
#'   row's fold. A `cluster` is never split between folds.
#' @param repeats How often to draw the random folds.
#' @param x,object A cross-validation.
#' @inheritParams roc_hull
#' @return A cross-validation, or a [set][isoroc_set] of them.
#'
#' `tidy()` has a row for each `repetition` and `fold`: the rule's
#' `threshold_pos` and `threshold_neg`, and its counts and rates on the held-out
#' cases, as in [glance.isoroc_rule()]. With `what = "repetitions"` the folds of
#' each repetition are pooled.
#'
#' `glance()` has the counts of an average repetition and their rates;
#' `efficiency`, the share answered; `delivered_pos` and `delivered_neg`, the
#' targets' own metrics; `accuracy_sd`, over the repetitions; the thresholds'
#' standard deviations `threshold_pos_sd` and `threshold_neg_sd`; and `n_rules`,
#' of which `n_unattainable` fell short of a target.
#'
#' `autoplot()` shows each fold's thresholds and performance.
#' @inherit rule_reliable references
#' @examples
#' cross_validate(
#'   MASS::Pima.te, type, glu,
#'   procedure = function(hull) rule_reliable(hull, pos = 0.8, neg = 0.9),
#'   repeats = 3, positive = "Yes"
#' )
#' @export
cross_validate <- function(
  data,
  truth,
  score,
  procedure,
  folds = 10,
  repeats = 1,
  positive = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  data <- as_data(data)
  check_function(procedure, "procedure")
  selections <- case_columns(
    truth,
    score,
    weights,
    folds,
    cluster,
    labelled_prob
  )
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  map_folds(with_folds(spec, data, repeats), data, function(cases, splits) {
    validation <- run_splits(splits, cases, function(rows) {
      fold <- hold_out(cases, rows)
      list(rule = apply_procedure(procedure, fold$hull), tally = fold$tally)
    })
    # For a report. A hull that has no sound interval says so with a condition.
    if (!is_stacked(cases)) {
      found <- catch_conditions(auc_interval(quiet_hull(cases)))
      validation$auc <- if (length(found$conditions) == 0) found$value
    }
    validation$assessed <- catch_conditions(
      assess_design(apply_procedure(procedure, quiet_hull(cases)), cases)
    )$value
    validation
  })
}

# `design(held-out rows)` gives a `rule`, and the `tally` of those rows.
run_splits <- function(splits, cases, design) {
  first <- NULL
  runs <- warn_once(map_splits(splits, function(rows) {
    run <- count_shortfall(design(rows), quiet = !is.null(first))
    first <<- first %||% run$rule
    list(
      thresholds = thresholds_of(run$rule$zones),
      counts = count_outcome(run$tally, run$rule$zones),
      short = run$short
    )
  }))
  first$sketch <- NULL
  first$about$sample <- sample_of(about_cases(cases))
  new_result(
    "cross_validation",
    splits = new_table(
      repetition = rep(seq_len(splits$repeats), each = length(splits$labels)),
      fold = vctrs::vec_rep(splits$labels, splits$repeats)
    ),
    rule = first,
    thresholds = vapply(runs, `[[`, c(pos = 0, neg = 0), "thresholds"),
    counts = vapply(runs, `[[`, runs[[1]]$counts, "counts"),
    n_unattainable = sum(vapply(runs, `[[`, NA, "short")),
    n_dropped = cases$n_dropped
  )
}
