#' Check a rule on labelled data
#'
#' Applies a rule, counts its answers against the truth, and puts each target
#' beside what was delivered, with a confidence interval and a verdict. The
#' intervals are for cases that played no part in choosing the thresholds.
#'
#' The rule's costs or skew ratio apply. If it was designed for a stated
#' `prevalence`, the data are reweighted to that; otherwise they stand as they
#' are. A group with one class is assessed as far as it can be, and what needs
#' the other class is `NA`. A randomised rule is assessed on its expected
#' counts. The rules of a set are all assessed on the same rows, with the same
#' weights and clusters.
#'
#' @section Verdicts:
#' A target is `"met"` if its whole interval meets it, `"missed"` if its whole
#' interval misses it, and otherwise `"inconclusive"`. Each verdict is for its
#' own row, with no allowance for the number of targets or groups. A class that
#' the rule never answers gets none.
#'
#' @section The rows for two classes:
#' A *zone* is the cases that get one answer: `pos`, `neg`, or `abstain` for
#' none. After the targets, `tidy()` has:
#'
#' | `metric` | Meaning |
#' |---|---|
#' | `sensitivity` | the share of positives that are not called negative |
#' | `specificity` | the share of negatives that are not called positive |
#' | `ppv`, `npv` | the share of positive, or negative, answers that are right |
#' | `precision_pos`, `precision_neg` | the same, weighted by the costs |
#' | `accuracy` | the precision of both answers together |
#' | `share_pos`, `share_neg`, `abstention` | each zone's share of the cases |
#' | `risk_<zone>` | the share of positives in the zone |
#' | `likelihood_ratio_<zone>` | its rate in positives over that in negatives |
#' | `observed_prevalence` | the share of positives in these data |
#' | `cost`, `cost_classified` | where they apply: [glance.isoroc_rule()] |
#' | `sensitivity_classified` | of answered positives, those called positive |
#' | `sensitivity_worst_case` | of all positives, those called positive |
#' | `specificity_classified`, `specificity_worst_case` | those of negatives |
#'
#' So `sensitivity` and `specificity` count an abstention as right, as their
#' targets do. The `_classified` rows leave it out, and the `_worst_case` rows
#' count it as wrong. Printouts and reports give all three for a rule that
#' abstains, but for any that a rule with one answer fixes at 0% or 100%.
#'
#' @section Labels for only some cases:
#' In production the reviewed cases have labels, and a random audit of the rest.
#' Keep all rows, with `NA` for the truth of the others, and give each row's
#' known chance of getting a label as `labelled_prob`. The zones' shares then
#' come from all rows. Within each zone, a labelled row stands for `1 /
#' labelled_prob` rows, scaled so that they add up to the zone. What needs the
#' labels of a zone that happens to have none is `NA`, and a row whose chance is
#' 0 is an error. Data with no labels at all give the
#' zones' shares, and need neither `labelled_prob` nor a column for `truth`.
#' Reweighting to a stated `prevalence` takes labels in every zone. Without
#' them the figures are at the data's own, and the targets get no verdict.
#'
#' If the chances are not known, a formula such as `labelled_prob = ~ age +
#' site` estimates them by logistic regression, with a further term for each
#' zone. The model gains a step wherever the share of labelled rows clearly
#' jumps with the score or a numeric term. With one term for each stratum this
#' is Begg and Greenes's correction. It assumes that, given those terms, having
#' a label says nothing about the truth. The intervals allow for the estimating;
#' with more than 30 cells of zones by classes they take the chances as known,
#' which errs on the wide side. For censored outcomes, see [event_by()].
#'
#' `labelled_prob = ~ 1` and `na_rm = TRUE` drop the rows without a label, and
#' are refused where their share clearly differs by zone or by score. A row that
#' reaches a cascade's stage without its score counts as a wrong answer there.
#'
#' @section Intervals:
#' A share of independent, unweighted cases gets the Clopper-Pearson interval,
#' which is proved to cover with at least the stated probability. Its `method`
#' is `"exact"`.
#'
#' The other rows are `"approximate"`, and get the *tilted interval*, which is
#' this package's own and is defined below. With `cluster` the clusters are the
#' independent units, and the rows are still what is counted: a large cluster
#' weighs more than a small one.
#'
#' Their coverage is asymptotic. It was simulated for every row, in 234 settings
#' with one or two thresholds, prevalences of 1% to 50%, and 100 to 20,000 rows:
#' cohorts, case-control samples, weights, clusters, and audits of 1% to 10%.
#' From 1,000 rows up, each 95% interval covered in at least 94% of the samples
#' in which it was defined, and with 100 rows in at least 93%. The table is
#' `system.file("extdata", "interval-simulation.csv", package = "isoroc")`.
#'
#' @section The tilted interval:
#' For a plain share it equals the Clopper-Pearson interval. It borrows the idea
#' of effective counts from Korn and Graubard, but is not their interval, and is
#' often wider than `survey::svyciprop(method = "beta")`: it allows for errors
#' that are too rare to have been seen.
#'
#' A figure is a function of the table of zones by classes. Its upper limit
#' follows from these steps, and its lower one from the same for its negative.
#'
#' 1. Let `r` be `(1 - level) / 2`. For `G` clusters, replace it with
#'    `pnorm(qt(r, G - 1) * sqrt(G / (G - 1)))`.
#' 2. Add an imagined unit to the table in four quarters, each to the cell where
#'    the figure's derivative times the unit's size is then greatest.
#' 3. A unit's influence `u` is the sum of its cases times their cells'
#'    derivatives. In sums over units, each quarter counts as 1/4 of a unit of
#'    the whole size. With `m = sum(abs(u)) / 2`, the effective counts are
#'    `a = m^2 / sum(u[u > 0]^2)` and `b = m^2 / sum(u[u < 0]^2)`, each at
#'    least 1.
#' 4. A tilt `t` gives each unit the weight `w = (1 - t * u)^-2`, at a distance
#'    of `sum(w - 1 - log(w))`. Take `a` units of influence `1 / a` and `b` of
#'    influence `-1 / b`, and find the distance at which the first have the
#'    share `qbeta(1 - r, a, b)` of the weight.
#' 5. Tilt the real units to that distance. The limit is the figure of their
#'    reweighted table.
#'
#' The imagined unit's size is one case, unless there are clusters or weights.
#' Of `k` sizes `s`, the typical one is `h = sum(s^2) / sum(s)`, and a heavy one
#' is `H = h * min((h / mean(s))^2, 2)`. It leans towards a wider group's `W` as
#' `H * max(W / H, 1)^(3 / (3 + k))`, and is `W` if `k` is 0.
#'
#' * With clusters, it is the heavy size of the clusters' parts in that cell.
#'   That leans towards their parts in the class, and those towards whole
#'   clusters.
#' * With weights, a cell's rows act as `sum(s) / h` units of size `h`. The
#'   imagined one has the greatest `H` of its zone's cells. That leans towards
#'   the greatest of any cell times all rows' `h / mean(s)`, or at most 10
#'   times. If weights go by class alone, it has its class's weight.
#' * With `labelled_prob`, its label stands for the mean inverse chance in its
#'   zone. Where chances are estimated, a unit's influence includes its effect
#'   on them.
#'
#' @param rule A rule, a [set][isoroc_set] of rules, or a result of
#'   [fit_classifier()].
#' @param data A data frame of labelled cases, or a lazy dbplyr table, which is
#'   counted in its database. Grouped data give a set.
#' @param truth,score,weights,cluster Columns of `data`. By default, those that
#'   the hull was built from; `weights = NULL` and `cluster = NULL` use none.
#' @param level The confidence level of each two-sided interval.
#' @param prevalence A prevalence to use in place of the rule's, or `"observed"`
#'   for that of the data, and so of each group. Numbers may be named by group.
#' @param frequency Whether the weights are numbers of cases. By default, as for
#'   the hull.
#' @param labelled_prob Why some rows have no label: a column with each row's
#'   chance of getting one, a formula of what that chance depends on, or `~ 1`
#'   for chance alone. By default it is the design data's column, if these data
#'   have it too. See [isoroc_labels].
#' @param x,object An assessment.
#' @param overall For grouped data, whether to add the rows of all groups
#'   together. In a table they are `NA` in the group columns, and `TRUE` in a
#'   further column, `overall`. Where each group has its own rule, they are the
#'   result of the whole pathway.
#' @inheritParams roc_hull
#' @return An assessment, or a set of them. `glance()` has the counts and rates
#'   of [glance.isoroc_rule()] on these data, and `n_dropped`. `autoplot()`
#'   draws the targets. `tidy()` has a row for each `metric`, with:
#' * `estimate`, `lower`, `upper` and `method`;
#' * `target`, `verdict`, and `met`, which says whether the estimate meets it;
#' * `numerator` and `denominator`, where the estimate is a share of these
#'   data's cases. With weights they are sums of weights, and with
#'   `labelled_prob` estimates.
#' @references Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for
#'   proportions with small expected number of positive counts estimated from
#'   survey data. *Survey Methodology*, pages 193-201.
#' @examples
#' hull <- roc_hull(MASS::Pima.tr, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.7, neg = 0.9)
#' checked <- assess(rule, MASS::Pima.te)
#' checked
#' tidy(checked)
#'
#' # Every abstention is reviewed, and a third of the answers are audited.
#' set.seed(1)
#' live <- augment(rule, MASS::Pima.te)
#' live$chance <- ifelse(live$.decision == "abstain", 1, 1 / 3)
#' live$type[runif(nrow(live)) > live$chance] <- NA
#' assess(rule, live, labelled_prob = chance)
#' @export
assess <- function(
  rule,
  data,
  truth = NULL,
  score = NULL,
  weights,
  level = 0.95,
  prevalence = NULL,
  na_rm = FALSE,
  frequency = NULL,
  labelled_prob = NULL,
  cluster,
  ...
) {
  check_no_dots(...)
  selections <- case_columns(truth, score, weights, labelled_prob, cluster)
  spec <- case_spec(selections, na_rm = na_rm, frequency = frequency)
  given <- read_rule_and_data(spec, rule, data)
  level <- as_share(level, "level")
  assess_counts(count_audit(spec, given$rule, given$data), level, prevalence)
}

# `counts` are from count_audit(), or one from count_of_cases().
assess_counts <- function(counts, level, prevalence = NULL) {
  counts <- map_set(counts, restate_prevalence, prevalence = prevalence)
  by_group(
    map_set(counts, function(count) new_assessment(count, level)),
    across_groups(counts, function(own) {
      zones <- lapply(own, function(count) list_zones(count$rules[[1]]))
      new_assessment(pool_counts(own), level, Reduce(`|`, zones))
    })
  )
}

# The `rule` and `data` that a verb works on: for a classifier, its rule and the
# data with its scores.
read_rule_and_data <- function(spec, rule, data) {
  check_given(rule)
  if (inherits(rule, "isoroc_classifier")) {
    data <- as_data(data)
    rule <- upgrade(rule)
    rule$rule$on_training_data <- is_training_data(rule, data)
    has_truth <- all(all.vars(rule$formula[[2]]) %in% names(data))
    data <- with_scores(rule, data, has_truth && is_unset(spec$columns$truth))
    return(list(rule = rule$rule, data = data))
  }
  check_any_rule(rule)
  list(rule = rule, data = as_data(data, lazy = TRUE))
}
