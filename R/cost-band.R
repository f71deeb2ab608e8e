#' Confidence bands for cost curves and their differences
#'
#' `cost_band()` gives a bootstrap confidence band for a classifier's
#' [cost_curve()]. `cost_difference()` gives one for the second classifier's
#' cost minus the first's, on the same cases, and names the conditions under
#' which either is significantly better. With `risk`, both give [net_benefit()]
#' in place of cost.
#'
#' @section What the band is about:
#' A score needs a threshold for each PC(+). Who chooses it sets the band's
#' *subject*. The band is for the cost, on new cases, of:
#' * `"labels"`, for predicted labels or a confusion matrix: that classifier.
#' * `"frozen"`, for scores with `design`: the design hull's best thresholds.
#'   The design data must be other cases.
#' * `"cross-validated"`, for scores with `folds`: the thresholds that all the
#'   folds together would choose. The estimate is that of
#'   [cost_curve_cv()].
#' * `"calibrated"`, for probabilities with that `selection`: the thresholds
#'   that the probabilities imply.
#' * `"model"`, for scores alone: the best thresholds in the population, which
#'   no data are sure to find. The estimate is in-sample, and too low.
#'
#' The scores must be out of sample, and are taken as given: no band allows for
#' the variation that comes of fitting the model again.
#'
#' A column counts as labels if it is text, an unordered factor, logical or 0/1,
#' or holds only the labels of `truth`. `direction` does not apply to labels.
#'
#' @section More than two models:
#' Each column of `second` is compared with each of `first`, so one column in
#' `first` is a reference for the others. Without `second`, all pairs in `first`
#' are compared. The result is a [set][isoroc_set], keyed by `first` and
#' `second`, and `level` holds for all its bands together. Each group of grouped
#' data has a level of its own, as has each band of `cost_band()`.
#'
#' @section The two kinds of band:
#' A **simultaneous** band holds the whole true curve, at every `pc`, with a
#' probability of about `level`. So a difference anywhere is significant at that
#' level. The limits are the same quantile of the bootstrap replicates at every
#' `pc`, chosen so that a share `level` of the replicate curves lies wholly
#' inside. Two things widen them:
#' * Each class gets one more case, an error for the upper limit and a right
#'   answer for the lower. So a rare class, or one without errors, still gets a
#'   fair width.
#' * For scores alone, and with `folds`, they allow for the choice of
#'   thresholds, by the bootstrap's estimate of the lower envelope's bias.
#'
#' A **pointwise** band is Drummond and Holte's: the replicates' quantiles at
#' each `pc`. It is for one `pc` that was chosen beforehand. Read across the
#' curve, it finds differences that are not there.
#'
#' Each class is resampled apart, with its size fixed. With `cluster`, each
#' cluster gets a random weight instead, and the band is about the rows of new
#' clusters. Net benefit also depends on the prevalence. Unless that is stated,
#' each replicate scales each class by a gamma variate with the class's size as
#' its shape, so the limits of net benefit allow for chance in the prevalence.
#'
#' No band has a finite-sample proof. The bootstrap is asymptotically valid for
#' labels, frozen rules and probabilities; for the other subjects the evidence
#' is simulation. `vignette("cost-curves")` has the simulated coverage.
#'
#' @param data A data frame; grouped data give a [set][isoroc_set]. In its
#'   place, `cost_band()` takes a [confusion()] and `cost_difference()` a
#'   [paired_confusion()].
#' @param truth The column of true labels.
#' @param score Columns of scores or of predicted labels. Several give a set.
#' @param first,second Columns of predicted labels or of scores, 50 at most.
#' @param design A hull, or a set or list of hulls, whose thresholds to freeze.
#'   Each column of scores gets the hull that has its name in the list, or was
#'   built from a column of its name; the rest are paired in order. It sets
#'   `positive` and `direction`.
#' @param frequency Whether each weight is a number of cases, which are
#'   resampled one by one. If not, rows are resampled, and keep their weights.
#'   For weights that are whole numbers, you must say.
#' @param level The confidence level.
#' @param times The number of replicates. A simultaneous band is too narrow with
#'   few: it warns below `10 / (1 - level)` for each comparison.
#' @param band `"simultaneous"` or `"pointwise"`.
#' @param pc The probability costs at which to evaluate the band.
#' @param folds To cross-validate the thresholds: a column that gives each row's
#'   fold, or a number of stratified random folds.
#' @param cluster The column that says which rows belong together, such as the
#'   patient. By default it is that of `design`, if any; `NULL` is for
#'   independent rows.
#' @param selection `"best"`, or `"calibrated"` to take the scores as
#'   probabilities that hold at `prevalence`.
#' @param risk Risk thresholds at which to evaluate the band, in place of `pc`.
#'   It is then printed and drawn as net benefit.
#' @param prevalence The share of positives, for net benefit and for
#'   `selection = "calibrated"`. By default it is that of the data. State it
#'   for a case-control sample. A stated one is taken as known.
#' @inheritParams cost_curve
#' @inheritParams roc_hull
#' @return A band, or a set of them: see [tidy.isoroc_cost_band()],
#'   [autoplot.isoroc_cost_band()] and [methods_paragraph()]. It follows
#'   `set.seed()`.
#' @inherit cost_curve references
#' @examples
#' cost_band(confusion(tp = 78, fn = 22, fp = 40, tn = 60), times = 2000)
#'
#' # Thresholds that other data chose
#' design <- roc_hull(MASS::Pima.tr, type, c(bmi, glu), positive = "Yes")
#' cost_difference(MASS::Pima.te, type, bmi, glu, design = design, times = 2000)
#'
#' # Two markers against a reference, with cross-validated thresholds
#' cost_difference(
#'   MASS::Pima.te, type, glu, c(bmi, age),
#'   positive = "Yes", folds = 5, times = 2000
#' )
#' @export
cost_band <- function(
  data,
  truth,
  score,
  positive = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  design = NULL,
  level = 0.95,
  times = 10000,
  band = "simultaneous",
  pc = seq(0, 1, 0.01),
  folds = NULL,
  repeats = 1,
  cluster,
  selection = "best",
  risk = NULL,
  prevalence = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  check_given(data)
  selections <- case_columns(
    truth,
    score,
    weights,
    folds,
    cluster,
    labelled_prob
  )
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  options <- band_options(level, times, band, pc, risk, prevalence, missing(pc))
  check_replicates(options)
  if (inherits(data, "isoroc_confusion")) {
    check_only_counts(spec, design, selection, repeats)
    return(band_of_counts(tidy(data), "prediction", options))
  }
  data <- band_data(data)
  columns <- select_columns(data, spec$columns$score, "score")
  read <- read_subjects(spec, data, columns, design, selection, repeats)
  map_models(columns, data_groups(data), function(column, rows) {
    resample_bands(read$deal(rows), read$models[column], options)[[1]]
  })
}

#' @rdname cost_band
#' @export
cost_difference <- function(
  data,
  truth,
  first,
  second,
  positive = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  design = NULL,
  level = 0.95,
  times = 10000,
  band = "simultaneous",
  pc = seq(0, 1, 0.01),
  folds = NULL,
  repeats = 1,
  cluster,
  selection = "best",
  risk = NULL,
  prevalence = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  check_given(data)
  selections <- case_columns(
    truth,
    first,
    second,
    weights,
    folds,
    cluster,
    labelled_prob
  )
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  options <- band_options(level, times, band, pc, risk, prevalence, missing(pc))
  if (inherits(data, "isoroc_paired")) {
    check_only_counts(spec, design, selection, repeats)
    check_replicates(options)
    return(band_of_counts(data, c("first", "second"), options))
  }
  if (inherits(data, "isoroc_confusion")) {
    abort_isoroc(
      "Two confusion matrices do not say how often the classifiers agree.",
      i = "Give the cases, or their tables with `paired_confusion()`."
    )
  }
  data <- band_data(data)
  pairs <- select_pairs(spec, data)
  columns <- unique(c(pairs$first, pairs$second))
  check_replicates(options, length(columns), nrow(pairs))
  read <- read_subjects(spec, data, columns, design, selection, repeats)
  groups <- data_groups(data)
  build_set(groups$key, names(groups$key), function(i) {
    dealt <- read$deal(groups$rows[[i]])
    bands <- resample_bands(dealt, read$models, options, pairs)
    if (nrow(pairs) == 1) bands[[1]] else new_set(bands, pairs)
  })
}

band_of_counts <- function(table, columns, options) {
  if (any(table$n != floor(table$n))) {
    abort_isoroc("To be resampled, the counts must be whole numbers of cases.")
  }
  columns_of_counts <- rlang::quos(truth = "truth", weights = "n")
  spec <- case_spec(columns_of_counts, "positive", frequency = TRUE)
  read <- read_predictions(spec, table, columns)
  pairs <- if (length(columns) == 2) list(first = "first", second = "second")
  dealt <- list(cases = complete_cases(read$cases))
  resample_bands(dealt, read$models, options, pairs)[[1]]
}
