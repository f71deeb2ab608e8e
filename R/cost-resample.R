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
  classifiers <- band_classifiers(models, cases, options, dealt$splits)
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

# The classifiers as resample.h takes them: one for each model, and then the
# envelope of each that is cross-validated.
band_classifiers <- function(models, cases, options, splits) {
  classifiers <- envelopes <- list()
  pc <- options$pc
  for (column in names(models)) {
    model <- models[[column]]
    own <- with_models(cases, column)
    scores <- orient(own$scores[[1]], model)
    classifier <- switch(
      model$subject,
      labels = band_classifier(scores, 1, frozen = rep(1L, length(pc))),
      frozen = frozen_classifier(model$hull, scores, pc),
      calibrated = calibrated_classifier(hull_of_cases(own), scores, options),
      band_classifier(scores, cpp_corners(hull_of_cases(own)$tally)$threshold)
    )
    if (model$subject == "cross-validated") {
      envelopes <- c(envelopes, list(classifier))
      entries <- held_out_entries(own, scores, pc, splits)
      classifier <- grid_classifier(entries, pc)
      classifier$chosen_from <- length(models) + length(envelopes)
    }
    classifiers <- c(classifiers, list(classifier))
  }
  c(classifiers, envelopes)
}

# It has a number of falling `thresholds`, and uses the `frozen` one at each pc;
# or else its best. `entries` has a row for each case and a column for each
# repeat. Any `chosen_from` is the place of the envelope that chose them.
band_classifier <- function(scores, thresholds, frozen = integer()) {
  entries <- entries_at(scores, thresholds)
  list(entries = entries, thresholds = length(thresholds), frozen = frozen)
}

frozen_classifier <- function(design, scores, pc) {
  chosen <- thresholds_at(design, pc)
  always <- chosen %in% lowest_score(design$about)
  grid_classifier(entries_at(scores, chosen), pc, is.na(chosen), always)
}

calibrated_classifier <- function(hull, scores, options) {
  pieces <- calibrated_pieces(hull, hull$tally, options$prevalence)
  chosen <- pieces$threshold[findInterval(options$pc, pieces$from)]
  grid_classifier(entries_at(scores, orient(chosen, hull$about)), options$pc)
}

# Its i-th threshold is the one for the i-th pc, except where it is trivial.
grid_classifier <- function(entries, pc, never = pc == 0, always = pc == 1) {
  frozen <- replace(seq_along(pc), always, length(pc) + 1L)
  frozen[never] <- 0L
  list(entries = entries, thresholds = length(pc), frozen = frozen)
}

# The first of some falling thresholds that calls each score positive, or one
# more than their number. Any that are NA come first, and call nothing.
entries_at <- function(scores, thresholds) {
  rising <- rev(thresholds[!is.na(thresholds)])
  length(thresholds) + 1L - findInterval(scores, rising)
}

# Each case meets the thresholds that the other folds chose.
held_out_entries <- function(cases, scores, pc, splits) {
  folds <- map_splits(splits, function(rows) {
    chosen <- thresholds_at(hold_out(cases, rows)$hull, pc)
    list(rows = rows, entries = entries_at(scores[rows], chosen))
  })
  field <- function(name) unlist(lapply(folds, `[[`, name))
  # A row comes once in each repeat, and ties keep their order.
  matrix(field("entries")[order(field("rows"))], length(scores), byrow = TRUE)
}
