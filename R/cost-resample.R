# From cases to the cells that the core resamples, and from its limits to bands.

# The bands of `models`, as read_predictions() gives them: that of the only one,
# or one for each of the `pairs`, `first` and `second`. `dealt` has the `cases`
# and, with folds, their `splits`.
resample_bands <- function(dealt, models, options, pairs = NULL) {
  cases <- dealt$cases
  size <- prod(length(cases$is_positive), length(models), dealt$splits$repeats)
  if (!is.null(dealt$splits)) {
    check_limit(
      size,
      1e8,
      "scores to hold out (rows times models times `repeats`)"
    )
  }
  total <- class_weights(cases)
  # Risk thresholds are probability costs only once the prevalence is known.
  options$prevalence <- options$stated_prevalence %||% share_of_positives(total)
  options$pc <- options$pc %||% pc_of_risk(options$risk, options$prevalence)
  classifiers <- lapply(names(models), function(name) {
    band_model(models[[name]], with_models(cases, name), options, dealt$splits)
  })
  places <- lapply(pairs %||% list(names(models)), match, names(models))
  members <- do.call(Map, c(c, unname(places)))
  bands <- cpp_bands(
    band_rows(cases),
    classifiers,
    members,
    options,
    seed = sum(floor(stats::runif(2) * 2^26) * c(2^26, 1)),
    thread_count(),
    progress_bar("Resampling", options$times)
  )
  Map(bands, members, f = function(tables, own) {
    new_result(
      "cost_band",
      table = tables$table,
      cohort = tables$cohort,
      options = options[c("level", "times", "band")],
      subjects = vapply(models[own], `[[`, "", "subject"),
      about = measured_on(new_about(cases$classes), cases),
      total = total,
      n_dropped = cases$n_dropped,
      comparisons = length(members),
      folds = folds_of(dealt$splits),
      stated_prevalence = options$stated_prevalence,
      risk = options$risk
    )
  })
}

# A model's oriented `scores` and falling `thresholds`: one for each pc, or else
# all that may be best. Any `folds` have those that the other rows chose.
band_model <- function(model, cases, options, splits) {
  pc <- options$pc
  fold <- function(rows) {
    design <- hold_out(cases, rows)$hull
    list(rows = rows, thresholds = thresholds_at(design, pc))
  }
  list(
    subject = model$subject,
    scores = orient(cases$scores[[1]], model),
    thresholds = switch(
      model$subject,
      labels = 1,
      frozen = thresholds_at(model$hull, pc),
      calibrated = calibrated_thresholds(hull_of_cases(cases), options),
      cpp_corners(hull_of_cases(cases)$tally)$threshold
    ),
    lowest = lowest_score(model$hull$about),
    folds = if (model$subject == "cross-validated") map_splits(splits, fold)
  )
}

calibrated_thresholds <- function(hull, options) {
  pieces <- calibrated_pieces(hull, hull$tally, options$prevalence)
  orient(pieces$threshold[findInterval(options$pc, pieces$from)], hull$about)
}
