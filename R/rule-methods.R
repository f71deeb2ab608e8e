#' Tables and printout of a rule
#'
#' All figures are on the design data. For a randomised rule, counts are
#' expected counts. Shares and rates are at the rule's prevalence.
#'
#' @param x A rule.
#' @param what `"zones"` or `"targets"`.
#' @param digits For a rule that was saved by isoroc 0.2.0, whose thresholds are
#'   design scores: the fewest significant digits to show of them. More are
#'   shown if it takes them to split the design scores as the rule does. The
#'   printout says when it shortens one; with 17 it never does. A new rule
#'   prints the very thresholds that it holds: see [round_rule()].
#' @param ... Must be empty.
#' @return `glance()` gives a tibble of one row:
#' * `threshold_pos`, `threshold_neg`: the most negative score that is called
#'   positive, and the most positive one that is called negative. They are equal
#'   if the rule never abstains, and `NA` for a class that is never answered.
#' * `tp`, `fp`, `tn`, `fn`: the answered cases. `up`, `un`: the positives and
#'   the negatives that got no answer.
#' * `abstention`: the share of cases without an answer; `upr` and `unr` are the
#'   same within each class.
#' * `precision_pos`, `precision_neg`: the precision of each answer, and
#'   `accuracy`, that of both together. With unequal costs they are
#'   cost-weighted; `ppv` and `npv` are the plain predictive values.
#' * `cost`: the expected cost of a case, with abstention costs where the rule
#'   has them. `cost_classified`: the cost of errors for each answered case.
#' * `case`: 1, 2 or 3, as in [rule_reliable()], if both classes are answered.
#' * `confidence`: that of the guarantee, or `NA` if nothing is certified.
#' * `sensitivity`: the share of positives that are not called negative.
#'   `specificity`: the share of negatives that are not called positive.
#' * `prevalence`, `skew`: the operating conditions.
#' * `approximate`: whether the way the rule was made strains the guarantee's
#'   assumptions. The printout says how.
#' * `holds_for`, for a rule from a [label_plan()]: whether the guarantee is for
#'   `"new"` cases, or for the `"pool"` only.
#'
#' `tidy()` has a row for each `zone`: `"positive"`, `"abstain"`, `"negative"`.
#' * `decision`, `threshold`: the zone's label and its edge.
#' * `share`, `n_pos`, `n_neg`, `predictive_value`: its cases.
#' * `metric`, `target`: what was asked of it. `delivered` is that metric on all
#'   cases, and `delivered_classified` on the answered ones. A zone with several
#'   targets shows its first; `what = "targets"` has a row for each, with its
#'   `side`, these four columns, and whether it is `met`, `certified` and
#'   `cost_weighted`; and its `limit`: see below.
#' * `threshold_sure`, `chance`: a randomised rule answers with this chance from
#'   `threshold` to just before `threshold_sure`, and always from there on.
#' @section What a rule without a guarantee can claim:
#' A target's `limit` is a one-sided 95% confidence limit of its metric on new
#' cases: the least value, or for a likelihood ratio below 1 the greatest. It
#' allows for the thresholds being chosen on the design data, and is proved in
#' `vignette("proofs")`. Each limit holds by itself, for a random sample with
#' out-of-sample scores. The score and the target must have been fixed
#' beforehand. With scores from cross-validation it is approximate.
#'
#' It is `NA` for a target that is missed, or certified and so holds itself; for
#' given or randomised thresholds, cascades and chains; after [pick_rule()]; for
#' weights, clusters and unequal chances of a label; and for the accuracy of a
#' selective rule without probabilities. There, use `confidence`, or [assess()]
#' on other cases.
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.8, neg = 0.9)
#' glance(rule)
#' tidy(rule)
#' @export
tidy.isoroc_rule <- function(x, what = "zones", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("zones", "targets"))
  if (what == "targets") {
    return(target_table(x))
  }
  by_zone <- function(f, empty) {
    value <- function(side) {
      target <- x$goal$targets[[side]]
      if (is.null(target)) empty else f(target, x$counts, x$conditions)
    }
    c(value("pos"), empty, value("neg"))
  }
  zone_field <- function(field) {
    c(x$zones$pos[[field]], NA, x$zones$neg[[field]])
  }
  thresholds <- thresholds_of(x$zones)
  table <- design_table(x)
  new_table(
    table[1:2],
    threshold = user_scores(c(thresholds[[1]], NA, thresholds[[2]]), x$about),
    table[-(1:2)],
    metric = by_zone(function(target, ...) target$metric, NA_character_),
    target = by_zone(function(target, ...) target$value, NA_real_),
    delivered = by_zone(delivered, NA_real_),
    delivered_classified = by_zone(delivered_classified, NA_real_),
    threshold_sure = user_scores(zone_field("sure"), x$about),
    chance = zone_field("chance")
  )
}

# The zones in score order, with their design cases.
design_table <- function(rule) {
  counts <- rule$counts
  ids <- c("share_pos", "abstention", "share_neg", "ppv", "npv")
  rates <- unlist(measure_counts(counts, rule$conditions, ids = ids))
  new_table(
    zone = c("positive", "abstain", "negative"),
    decision = decision_labels(rule$about),
    share = rates[1:3],
    n_pos = user_counts(counts[c("tp", "up", "fn")], rule),
    n_neg = user_counts(counts[c("fp", "un", "tn")], rule),
    predictive_value = c(rates[["ppv"]], NA, rates[["npv"]])
  )
}

# The zones in score order, for printouts and plots.
decision_labels <- function(about) {
  labels <- unname(labels_of(about))
  c(labels[[1]], silent_label(labels), labels[[2]])
}

#' @rdname tidy.isoroc_rule
#' @export
glance.isoroc_rule <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  thresholds <- user_scores(thresholds_of(x$zones), x$about)
  rates <- measure_counts(x$counts, x$conditions, x$goal$extra_costs)
  certificate <- certificate_columns(x)
  before_case <- seq_len(match("cost_classified", names(rates)))
  new_table(
    threshold_pos = thresholds[1],
    threshold_neg = thresholds[2],
    !!!user_counts(x$counts, x$about),
    !!!rates[before_case],
    case = x$goal$case %||% NA_integer_,
    confidence = certificate$confidence,
    !!!rates[-before_case],
    approximate = certificate$approximate,
    holds_for = if (is_planned(x)) {
      if (is_for_pool(x)) "pool" else "new"
    }
  )
}

#' @rdname tidy.isoroc_rule
#' @export
format.isoroc_rule <- function(x, digits = NULL, ...) {
  format.isoroc_result(x, digits, ...)
}
