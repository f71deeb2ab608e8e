# From cases to the cells that the core resamples, and from its limits to bands.

# The bands of `models`, as read_predictions() gives them: that of the only one,
# or a list with one for each of the `pairs`, `first` and `second`. `splits` is
# as split_cases() gives it.
resample_bands <- function(
  cases,
  models,
  options,
  pairs = NULL,
  splits = NULL
) {
  check_ladder_size(cases, models, splits)
  positive <- as.logical(cases$is_positive)
  total <- class_weights(cases)
  options <- place_band(options, total)
  ladders <- ladders_of(models, cases, options, splits)
  cluster <- resampled_clusters(cases)
  classes <- list(pos = positive, neg = !positive)
  check_clusters(cluster, positive)
  strata <- lapply(classes, cells_of, cases, ladders, cluster)
  classifiers <- lapply(seq_along(ladders), function(i) {
    list(
      thresholds = ladders[[i]]$thresholds,
      frozen = ladders[[i]]$frozen,
      chosen_from = ladders[[i]]$chosen_from,
      pos_entry = strata$pos$entries[[i]],
      neg_entry = strata$neg$entries[[i]]
    )
  })
  members <- if (is.null(pairs)) {
    list(names(models))
  } else {
    Map(c, pairs$first, pairs$second, USE.NAMES = FALSE)
  }
  contrasts <- lapply(members, function(columns) {
    at <- rev(match(columns, names(models)))
    list(added = at[[1]], subtracted = if (length(at) == 2) at[[2]])
  })
  limits <- cpp_band(
    strata$pos,
    strata$neg,
    classifiers,
    contrasts,
    options,
    seed = sum(floor(stats::runif(2) * 2^26) * c(2^26, 1)),
    thread_count(),
    progress_bar("Resampling", options$times)
  )
  about <- new_about(cases$classes, sample = about_cases(cases)$sample)
  lapply(seq_along(members), function(i) {
    rows <- (i - 1) * length(options$pc) + seq_along(options$pc)
    new_result(
      "cost_band",
      table = new_table(pc = options$pc, !!!lapply(limits, `[`, rows)),
      options = options[c("level", "times", "band")],
      subjects = vapply(models[members[[i]]], `[[`, "", "subject"),
      about = about,
      total = total,
      n_dropped = cases$n_dropped,
      comparisons = length(members),
      folds = folds_of(splits),
      stated_prevalence = options$stated_prevalence,
      risk = options$risk
    )
  })
}

# Risk thresholds are probability costs only once the prevalence is known.
place_band <- function(options, total) {
  options$prevalence <- options$stated_prevalence %||% share_of_positives(total)
  if (!is.null(options$risk)) {
    options$pc <- pc_of_risk(options$risk, options$prevalence)
  }
  options
}

check_ladder_size <- function(cases, models, splits) {
  size <- prod(length(cases$is_positive), length(models), splits$repeats %||% 0)
  if (size > 1e8) {
    abort_isoroc(
      "Rows times models times `repeats` is above the limit of 100,000,000."
    )
  }
}

# Each row's cluster, from 1; NULL if the cases are independent.
resampled_clusters <- function(cases) {
  cluster <- cases$extra$cluster
  shared <- has_frequencies(cases) || anyDuplicated(cluster) > 0
  if (!is.null(cluster) && shared) dense_ranks(cluster)
}

check_clusters <- function(cluster, positive) {
  if (is.null(cluster)) {
    return(invisible())
  }
  if (min(tapply(cluster, positive, vctrs::vec_unique_count)) < 2) {
    abort_degenerate(
      "A band needs each class in two clusters or more, and one has only one.",
      i = "`cluster` names independent units, such as patients."
    )
  }
}

# The classifiers as resample.h takes them: one for each model, and then the
# envelope of each that is cross-validated.
ladders_of <- function(models, cases, options, splits) {
  ladders <- envelopes <- list()
  for (column in names(models)) {
    model <- models[[column]]
    own <- with_models(cases, column)
    scores <- orient(own$scores[[1]], model)
    ladder <- switch(
      model$subject,
      labels = new_ladder(
        1,
        rep(1L, length(options$pc)),
        entries_at(scores, 1)
      ),
      frozen = frozen_ladder(model$hull, scores, options$pc),
      calibrated = calibrated_ladder(hull_of_cases(own), scores, options),
      envelope_ladder(hull_of_cases(own), scores)
    )
    if (model$subject == "cross-validated") {
      envelopes <- c(envelopes, list(ladder))
      entries <- held_out_entries(own, scores, options$pc, splits)
      ladder <- grid_ladder(entries, options$pc)
      ladder$chosen_from <- length(models) + length(envelopes)
    }
    ladders <- c(ladders, list(ladder))
  }
  c(ladders, envelopes)
}

envelope_ladder <- function(hull, scores) {
  corners <- cpp_corners(hull$tally)$threshold
  new_ladder(length(corners), integer(), entries_at(scores, corners))
}

frozen_ladder <- function(design, scores, pc) {
  chosen <- thresholds_at(design, pc)
  always <- chosen %in% lowest_score(design$about)
  grid_ladder(entries_at(scores, chosen), pc, is.na(chosen), always)
}

calibrated_ladder <- function(hull, scores, options) {
  pieces <- calibrated_pieces(hull, hull$tally, options$prevalence)
  chosen <- pieces$threshold[findInterval(options$pc, pieces$from)]
  grid_ladder(entries_at(scores, orient(chosen, hull$about)), options$pc)
}

# A number of `thresholds`, the `frozen` one for each pc, and `entries`, with a
# row for each case and a column for each repeat.
new_ladder <- function(thresholds, frozen, entries) {
  list(thresholds = thresholds, frozen = frozen, entries = as.matrix(entries))
}

# Its i-th threshold is the one for the i-th pc, except where it is trivial.
grid_ladder <- function(entries, pc, never = pc == 0, always = pc == 1) {
  frozen <- replace(seq_along(pc), always, length(pc) + 1L)
  new_ladder(length(pc), replace(frozen, never, 0L), entries)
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

# The cells of one class, sorted so that the order of the rows leaves no trace.
cells_of <- function(rows, cases, ladders, cluster) {
  entries <- lapply(unname(ladders), function(ladder) {
    ladder$entries[rows, , drop = FALSE]
  })
  ones <- rep(1, sum(rows))
  weights <- cases$weights[rows] %||% ones
  counted <- !is_weighted(cases)
  weight <- if (counted) ones else weights
  traits <- c(entries, compact(list(weight, cluster[rows])))
  cell <- vctrs::vec_rank(
    vctrs::data_frame(!!!rlang::set_names(traits, seq_along(traits))),
    ties = "dense"
  )
  first <- match(seq_len(max(cell)), cell)
  size <- as.vector(rowsum(if (counted) weights else ones, cell))
  if (sum(size) > 1e15) {
    abort_isoroc("A class has more cases than the limit of 1e15.")
  }
  list(
    size = size,
    weight = weight[first],
    cluster = cluster[rows][first] - 1,
    entries = lapply(entries, function(x) c(x[first, ]))
  )
}
