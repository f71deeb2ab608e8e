#' Bootstrap a way of making rules
#'
#' Designs a rule on all the cases, and again on each of many resamples of them.
#' It gives intervals for the thresholds and the abstention, and the rule's
#' performance corrected for having been designed on the same cases. Several
#' scores share the resamples, so their differences are paired: it shows whether
#' one marker leaves fewer patients in the grey zone than another.
#'
#' Only the choice of thresholds is corrected for, and the scores are taken as
#' given. If they come from a model that was fitted on these cases, every figure
#' is too good: use [bootstrap_classifier()], which refits it.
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
#' @section Cascades, and other kinds of rule:
#' Leave out `score`, or call the procedure's argument `data`. It then gets the
#' rows of each resample, and may return any rule, as in `function(data)
#' rule_cascade(data, ...)`. The terms are the rule's figures in [assess()],
#' with the share that reaches each stage and the cost. All are corrected as
#' above. Weights and clusters are by default the rule's own. Each resample is
#' assessed twice, so begin with a few hundred.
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
#' | Cohort of 500, AUC 0.75, PPV 40% | 98 | 98 | 96 | 96 to 100 |
#' | 600 cases, a PPV that falls and rises | 100 | 99 | | |
#' | Youden's index, 10 positive in 100 | 97 | | 100 | 99 to 100 |
#' | Youden's index, 60 cases, AUC 0.99 | 99 | | 99 | 95 to 100 |
#'
#' With 500 cases and estimated chances of a label, the thresholds, abstention
#' and corrected terms covered 94% to 100%; with censoring, 96% to 100%. The
#' AUC's interval needs no resamples, so the cohort's figure is from 1,500
#' samples. In as many, it covered 94% to 98% with weights, clusters, known or
#' estimated chances, or censoring.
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
  level <- check_resampling(times, level, stratified)
  selections <- case_columns(truth, score, weights, cluster, labelled_prob)
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  if (missing(score) || identical(names(formals(procedure))[1], "data")) {
    return(bootstrap_rows(spec, data, procedure, times, level, stratified))
  }
  seeds <- once_per_sample(function(cases) draw_seeds(times))
  design <- function(hull) {
    list(hull = hull, rule = apply_procedure(procedure, hull))
  }
  redesign <- function(drawn) design(quiet_hull(drawn))
  with_differences(map_cases(spec, data, function(cases) {
    first <- design(hull_of_cases(cases))
    new_bootstrap(cases, first, redesign, seeds(cases), level, stratified)
  }))
}

is_stratified <- function(rule, cases) {
  !is.null(rule[["conditions"]]$prevalence) && is.null(cases$unlabelled)
}

draw_seeds <- function(times) sample.int(.Machine$integer.max, times)

check_resampling <- function(times, level, stratified) {
  check_count(times, "times", min = 20, max = 1e5)
  check_flag(stratified %||% TRUE, "stratified")
  as_share(level, "level")
}

# A run has a `rule`, and the `hull` that it was designed on. The `first` is
# that of the `cases`, and redesign() gives that of a resample of them. Each
# rule is measured on its own hull and on the first's. Where a model is refitted
# a run has instead a `test`: the hull of cases that it has not seen.
new_bootstrap <- function(cases, first, redesign, seeds, level, stratified) {
  check_not_stacked(cases)
  rule <- first$rule
  hull <- first$hull
  stratified <- stratified %||% is_stratified(rule, cases)
  step <- cpp_least_step(hull$tally)
  measure <- function(run) {
    c(
      threshold = thresholds_of(run$rule$zones),
      gap = far_ends(run$rule, run$hull$tally, step),
      own = count_outcome(run$hull$tally, run$rule$zones),
      own.auc = auc_of(run$hull),
      test = count_outcome((run$test %||% hull)$tally, run$rule$zones),
      test.auc = if (is.null(run$test)) NA else auc_of(run$test)
    )
  }
  draw <- resampler(cases, stratified)
  runs <- measure_resamples(first, draw, redesign, measure, seeds)
  own <- run_terms(runs, "own", rule)
  seen <- own
  corrected <- corrected_terms
  if (refits(first)) {
    seen[ranking_terms] <- own[1, ranking_terms]
    corrected <- c("abstention", "auc", corrected)
  }
  bootstrap <- new_result(
    "bootstrap",
    rule = rule,
    level = level,
    stratified = stratified,
    apparent = unlist(own[1, ]),
    replicates = own[-1, ],
    gaps = (seen - run_terms(runs, "test", rule))[-1, corrected],
    short = runs$short[-1] == 1,
    class_sizes = if (!is_clustered(hull) && is_weighted(cases)) {
      class_counts(cases)
    } else {
      auc_units(hull)
    },
    n_dropped = cases$n_dropped
  )
  bootstrap$classifier <- first$classifier
  bootstrap$terms <- score_terms(bootstrap, runs, cases, hull)
  bootstrap$assessed <- assess_design(rule, cases, level)
  bootstrap$failure <- attr(runs, "failure")
  bootstrap
}

# A data frame with the measure() of the `first` run, and then of
# redesign(draw()) under each seed, and whether each fell `short`; NA where
# there is no rule. Its "failure" is one reason for that.
measure_resamples <- function(first, draw, redesign, measure, seeds) {
  row_of <- function(run) c(measure(run), short = isTRUE(run$short))
  apparent <- row_of(first)
  failure <- NULL
  force(seeds)
  runs <- keeping_seed(map_progress(seeds, "Resampling", function(seed) {
    set.seed(seed)
    tryCatch(
      row_of(suppressWarnings(
        count_shortfall(redesign(draw()), TRUE),
        classes = "isoroc_warning"
      )),
      isoroc_degenerate = function(error) {
        failure <<- failure %||% error$lines[[1]]
        apparent * NA
      }
    )
  }))
  runs <- as.data.frame(do.call(rbind, c(list(apparent), runs)))
  if (all(is.na(runs$short[-1]))) {
    abort_degenerate(
      "`procedure` gave a rule for none of the resamples.",
      x = failure
    )
  }
  structure(runs, failure = failure)
}
