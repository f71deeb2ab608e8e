#' Bootstrap a way of making rules
#'
#' Designs a rule on all the cases, and again on each of many resamples of them.
#' It gives intervals for the thresholds and the abstention, and the rule's
#' performance corrected for having been designed on the same cases. Several
#' scores share the resamples, so their differences are paired: it shows whether
#' one marker leaves fewer patients in the grey zone than another.
#'
#' @section What is estimated:
#' * `threshold_pos`, `threshold_neg`, `abstention` and `auc` are those of the
#'   rule that `procedure` would give if it knew the population. The estimate is
#'   the sample's, and the limits are percentiles of the resamples. A resample
#'   whose rule never gives an answer has its threshold beyond every score, so a
#'   limit can be infinite. Every cut in the gap between two scores is the same
#'   rule, so each resample counts with its whole gap. No resample has an error
#'   beyond the sample's, so where errors limit a zone, its outer limit moves
#'   out to the next error. If there is none that side is open, as is usual for
#'   a sensitivity of 90% with 15 positives. The abstention's upper limit allows
#'   for that move. With `confidence`, a rule also depends on the number of
#'   cases: its limits then show only how it varies from sample to sample of
#'   this size. A single cut-off with no error beyond a limit moves that limit
#'   past as many cases of the other class as one error is worth. For a
#'   precision, PPV or NPV of independent cases at their own prevalence, the
#'   limits also reach from the certified threshold to the last one that a
#'   binomial test does not refute. That holds even where the precision falls
#'   and rises again. The AUC has the interval of [confint.isoroc_hull()].
#' * `ppv`, `npv`, `sensitivity`, `specificity` and `accuracy` are what this
#'   very rule delivers on new cases. Each resample's rule does better on that
#'   resample than on the sample; the mean gap is the optimism, which is taken
#'   off. The interval is that of [assess()] on the sample, stretched by the
#'   optimism.
#' * A difference in abstention has percentile limits. The others combine the
#'   two scores' own limits, with the correlation of their resamples (Zou and
#'   Donner, 2008).
#'
#' @section Coverage:
#' Only the binomial limits of a precision's threshold are proved. In a
#' simulation, 95% intervals covered as often as below, in percent. Each row has
#' 100 samples, and so a standard error of about 2 points, with 39 resamples
#' each. Unless the row says otherwise, the scores were normal with an AUC of
#' 0.86, 30% were positive, and the targets were a sensitivity and a specificity
#' of 90%. The last column is the range over the corrected terms.
#'
#' | Sample | Thresholds | Abstention | AUC | Corrected |
#' |---|--:|--:|--:|--:|
#' | 100 cases | 98, 99 | 98 | 96 | 98 to 99 |
#' | 100 cases, 10 positive | 100, 99 | 99 | 100 | 99 to 100 |
#' | Cohort of 500, AUC 0.75, PPV 40% | 98 | 98 | 91 | 96 to 100 |
#' | 600 cases, a PPV that falls and rises | 100 | 99 | | |
#' | Youden's index, 10 positive in 100 | 97 | | 100 | 99 to 100 |
#' | Youden's index, 60 cases, AUC 0.99 | 99 | | 99 | 95 to 100 |
#'
#' Differences between two markers covered 94% to 100% in 100 cases. The script
#' is `tools/simulations/bootstrap.R`, in the package's sources.
#'
#' @param data A data frame. Grouped data give a [set][isoroc_set].
#' @param times The number of resamples, from 20 to 100,000.
#' @param level The confidence level of each two-sided interval.
#' @param stratified Whether a resample keeps the number of cases of each class,
#'   or with `cluster` the number of clusters that have only positives, only
#'   negatives and both. The intervals then take the sample's class mix as
#'   given. By default it does so only if the rule states a `prevalence` and
#'   every row has a label.
#' @param cluster What several rows have in common that makes them dependent,
#'   such as the patient. Whole clusters are resampled.
#' @param x,object A bootstrap.
#' @inheritParams cross_validate
#' @return A bootstrap, or a [set][isoroc_set] of them. Its field `rule` is the
#'   rule from all the cases.
#'
#' `tidy()` has a row for each `term`, with its `estimate`, `lower` and `upper`;
#' the `apparent` value on the sample; and `n_undefined`, the resamples in which
#' a zone that it needs was empty. An ordinal threshold is the number of its
#' level. With `what = "differences"` it has each `term` of the `second` score
#' less that of the `first`, for all pairs of scores; and with `what =
#' "replicates"`, each resample's rule on that resample.
#'
#' `glance()` has `times` and `level`; `n_empty_pos` and `n_empty_neg`, the
#' resamples whose rule never gave that answer; `n_unattainable`, those that
#' fell short of a target; `n_failed`, those without a rule; and `n_dropped`.
#'
#' `autoplot()` shows the resamples' thresholds and abstention, with the
#' intervals.
#' @references Zou, G. Y. and Donner, A. (2008). Construction of confidence
#'   limits about effect measures: a general approach. *Statistics in Medicine*,
#'   27(10), 1693-1702.
#' @seealso [cross_validate()]; [compare_rules()] for fixed rules on new cases.
#' @examples
#' design <- function(hull) {
#'   rule_reliable(hull, iso_specificity(0.9), iso_sensitivity(0.9))
#' }
#' # For a paper, keep the default number of resamples.
#' markers <- bootstrap_rule(
#'   MASS::Pima.te, type, c(glu, bmi), design,
#'   times = 100, positive = "Yes"
#' )
#' markers
#' markers[["glu"]]
#' tidy(markers, "differences")
#' @export
bootstrap_rule <- function(
  data,
  truth,
  score,
  procedure,
  times = 2000,
  level = 0.95,
  positive = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster = NULL,
  stratified = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  data <- as_data(data)
  check_function(procedure, "procedure")
  check_count(times, "times", min = 20, max = 1e5)
  level <- as_share(level, "level")
  check_flag(stratified %||% TRUE, "stratified")
  selections <- case_columns(truth, score, weights, cluster, labelled_prob)
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  seeds <- once_per_sample(function(cases) {
    sample.int(.Machine$integer.max, times)
  })
  with_differences(map_cases(spec, data, function(cases) {
    new_bootstrap(cases, procedure, seeds(cases), level, stratified)
  }))
}

new_bootstrap <- function(cases, procedure, seeds, level, stratified) {
  hull <- hull_of_cases(cases)
  check_not_stacked(cases)
  rule <- apply_procedure(procedure, hull)
  stratified <- stratified %||%
    (!is.null(rule$conditions$prevalence) && is.null(cases$unlabelled))
  draw <- resampler(cases, stratified)
  step <- least_step(hull$tally)
  measure <- function(rule, own, short = FALSE) {
    c(
      threshold = thresholds_of(rule$zones),
      gap = far_ends(rule, own$tally, step),
      auc = auc_of(own),
      short = short,
      own = count_outcome(own$tally, rule$zones),
      sample = count_outcome(hull$tally, rule$zones)
    )
  }
  apparent <- measure(rule, hull)
  force(seeds)
  runs <- keeping_seed(map_progress(seeds, "Resampling", function(seed) {
    set.seed(seed)
    tryCatch(
      {
        own <- quiet_hull(draw())
        run <- suppressWarnings(
          count_shortfall(list(rule = apply_procedure(procedure, own)), TRUE),
          classes = "isoroc_warning"
        )
        measure(run$rule, own, run$short)
      },
      isoroc_degenerate = function(error) apparent * NA
    )
  }))
  runs <- as.data.frame(do.call(rbind, c(list(apparent), runs)))
  if (all(is.na(runs$short[-1]))) {
    abort_degenerate("`procedure` gave a rule for none of the resamples.")
  }
  own <- run_terms(runs, "own", rule)
  bootstrap <- new_result(
    "bootstrap",
    rule = rule,
    level = level,
    stratified = stratified,
    apparent = unlist(own[1, ]),
    replicates = own[-1, ],
    gaps = (own - run_terms(runs, "sample", rule))[-1, corrected_terms],
    short = runs$short[-1] == 1,
    class_sizes = if (!is_clustered(hull) && is_weighted(cases)) {
      class_counts(cases)
    } else {
      auc_units(hull)
    },
    n_dropped = cases$n_dropped
  )
  # The intervals that the rule would have if these cases were new.
  count <- count_of_cases(rule, as_complete_sample(cases))
  rows <- tidy(assess_counts(count, level))
  limits <- rows[match(corrected_terms, rows$metric), ]
  ends <- runs[-1, c("gap.pos", "gap.neg")]
  bootstrap$terms <- bootstrap_terms(bootstrap, limits, ends, cases, hull)
  # For a report, which says how many cases of each zone were verified.
  if (any(cases$unlabelled)) {
    bootstrap$assessed <- catch_conditions(
      assess_counts(settle_count(count_of_cases(rule, cases)), level)
    )$value
  }
  bootstrap
}
