#' Bootstrap a model and its rule
#'
#' The internal validation of a model that is fitted on the study's own cases.
#' It makes the classifier that [fit_classifier()] would, and makes it again,
#' model and rule, on each of many resamples. It estimates what the classifier
#' from all the cases will deliver on new ones.
#'
#' @section What is estimated:
#' Every step that looks at the labels must be inside `fit`, such as choosing
#' predictors or tuning. What was done to the data before is not corrected for.
#'
#' * The `apparent` figures are those of the scores on which the rule was
#'   designed, each from a model that was fitted without its fold.
#' * Each resample gets such scores too, with all copies of a case in one fold.
#'   Its classifier is then applied to the cases that the resample left out. No
#'   model is measured on a case that it was fitted on, so this also suits
#'   models that learn their cases by heart.
#' * `auc`, `ppv`, `npv` and `accuracy` are the means on the left-out cases. A
#'   resample has only 63% of the distinct cases, so they are a little low for a
#'   model that is still short of data.
#' * `abstention`, `sensitivity` and `specificity` are the apparent figures,
#'   less the mean gap between a resample's own and those on its left-out cases.
#' * The intervals are those of [assess()] and [confint.isoroc_hull()],
#'   stretched by the correction. The AUC's is first widened, where need be, to
#'   the spread of the resamples' AUCs.
#' * A threshold has the scale of its own model. Its limits only show how it
#'   varies from one refit to the next.
#'
#' A resample in which the model fails, as `glm()` does for a rare level that it
#' has not seen, is left out and counted.
#'
#' @section Coverage:
#' It is simulated, not proved. A logistic regression on 15 predictors was
#' fitted to 60 samples a setting, with 20 resamples and 5 folds each, for a
#' sensitivity and a specificity of 90%. The standard error of a coverage is 3
#' points. The script is `tools/simulations/bootstrap.R`, in the package's
#' sources.
#'
#' | Sample | Mean error of the AUC | Its 95% interval covered | The others |
#' |---|--:|--:|--:|
#' | 113 cases, noise | +0.015 | 98% | 93% to 100% |
#' | 100 cases, 3 real predictors | -0.057 | 97% | 92% to 98% |
#'
#' With so few cases for a real signal, the estimates lean to the bad side: by 7
#' points for the PPV, and 9 for the abstention.
#'
#' @param folds The folds that give out-of-sample scores: a number of stratified
#'   random folds, or a column. The model is fitted `folds + 1` times for each
#'   resample.
#' @param ... Further arguments of `fit`.
#' @inheritParams fit_classifier
#' @inheritParams bootstrap_rule
#' @return A bootstrap, with the methods of [bootstrap_rule()]. Its field
#'   `classifier` is the classifier from all the cases.
#' @seealso [render_report()] writes it up.
#' @examples
#' design <- function(hull) {
#'   rule_reliable(hull, iso_specificity(0.9), iso_sensitivity(0.9))
#' }
#' # For a paper, keep the default numbers of resamples and folds.
#' checked <- bootstrap_classifier(
#'   type ~ glu + bmi + age, MASS::Pima.te, design,
#'   fit = glm, family = binomial, times = 20, folds = 5, positive = "Yes"
#' )
#' checked
#' predict(checked$classifier, head(MASS::Pima.tr))
#' @export
bootstrap_classifier <- function(
  formula,
  data,
  procedure,
  fit = fit_knn,
  times = 200,
  level = 0.95,
  predict = stats::predict,
  positive = NULL,
  direction = "higher",
  folds = 10,
  na_rm = FALSE,
  ...,
  cluster = NULL,
  weights = NULL,
  frequency = NULL,
  labelled_prob = NULL,
  stratified = NULL
) {
  level <- check_resampling(times, level, stratified)
  selections <- case_columns(folds, cluster, weights, labelled_prob)
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  steps <- job_steps(procedure, fit, predict, positive, ...)
  job <- read_job(spec, formula, data, steps)
  warn_once({
    first <- whole_classifier(job)
    cases <- first$cases
    cases$extra$unit <- case_units(cases)
    # These steps worked on the sample, so a failure is the resample's.
    redesign <- function(drawn) {
      tryCatch(refit(job, cases, drawn), simpleError = function(error) {
        abort_degenerate(conditionMessage(error))
      })
    }
    new_bootstrap(cases, first, redesign, draw_seeds(times), level, stratified)
  })
}

refit <- function(job, cases, drawn) {
  run <- train_classifier(job, drawn, drawn$extra$unit)
  unseen <- slice_cases(cases, which(!cases$extra$unit %in% drawn$extra$unit))
  run$test <- quiet_hull(score_cases(job, run$model, unseen), one_class = TRUE)
  run
}
