#' Cost curves
#'
#' A cost curve shows a classifier's expected cost under every prevalence and
#' pair of costs. Its x axis is the [probability_cost()] PC(+), and its y axis
#' the expected cost as a share of the cost of getting every case wrong. With
#' equal costs these are the prevalence and the error rate.
#'
#' One threshold is a straight line, from its false positive rate at PC(+) = 0
#' to its false negative rate at 1. The *trivial classifiers*, always negative
#' and always positive, are the two diagonals. A classifier is of use in its
#' *operating range*, where it is below both. The *lower envelope* takes the
#' best threshold at each PC(+).
#'
#' **The lower envelope is biased.** Its thresholds are chosen on the cases that
#' measure them. Give `new_data`, or use `cost_curve_cv()`, to measure them on
#' other cases. Such a curve may jump where the threshold changes, and may rise
#' above the trivial classifiers. On other cases, each threshold lies halfway
#' between the two design scores that it separates, rounded; and "always
#' positive" calls every case positive, however low its score.
#'
#' `cost_curve_cv()` chooses thresholds on all folds but one, counts the errors
#' on that one, and pools the counts. The scores must already be out of sample.
#' Several score columns share their folds, and a cluster stays in one fold. For
#' the band of such a curve, give `folds` to [cost_band()].
#'
#' @param x A hull or a [set][isoroc_set] of hulls; or a [confusion()], whose
#'   curve is its one line; or a named list, which gives a set. Beside hulls, a
#'   confusion matrix too gets its envelope, with the trivial classifiers. For
#'   the best of several models, give it [combine_hulls()].
#' @param new_data Labelled cases on which to measure the thresholds of `x`.
#' @param selection How the threshold is chosen at each PC(+). Several give a
#'   set, keyed by `selection`.
#'   * `"best"`: the best one on the hull.
#'   * `"fixed"`: always `threshold`.
#'   * `"calibrated"`: the one that is best if the scores are true probabilities
#'     of the positive class (of the negative one, for `direction = "lower"`).
#' @param threshold The threshold for `selection = "fixed"`. The default is for
#'   probabilities only.
#' @param calibrated_at The prevalence at which the probabilities are
#'   calibrated: that of the model's training data. By default, that of
#'   the hull or of `data`.
#' @param data A data frame.
#' @param truth,score,weights Columns, as for [roc_hull()]. For `new_data` the
#'   defaults are those that the hull was built from.
#' @param folds A column that gives each row's fold, or a number of stratified
#'   random folds.
#' @param repeats How often to draw random folds. The counts of all are pooled.
#' @inheritParams roc_hull
#' @return A cost curve, or a set of them. See [tidy.isoroc_cost_curve()] and
#'   [autoplot.isoroc_cost_curve()]. [as_roc_hull()] takes it back to ROC space.
#' @references Drummond, C. and Holte, R. C. (2006). Cost curves: an improved
#'   method for visualizing classifier performance. *Machine Learning*, 65(1),
#'   95-130.
#' @seealso [average_curves()], [cost_band()], [net_benefit()],
#'   `vignette("cost-curves")`
#' @examples
#' hull <- roc_hull(MASS::Pima.tr, type, glu, positive = "Yes")
#' cost_curve(hull)
#' autoplot(cost_curve(hull, new_data = MASS::Pima.te))
#'
#' cost_curve_cv(MASS::Pima.te, type, c(glu, bmi), folds = 5, positive = "Yes")
#' @export
cost_curve <- function(
  x,
  new_data = NULL,
  selection = "best",
  threshold = 0.5,
  calibrated_at = NULL,
  truth = NULL,
  score = NULL,
  weights,
  na_rm = FALSE,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  check_given(x)
  inputs <- if (rlang::is_bare_list(x)) x else list(x)
  hulls <- if (rlang::is_bare_list(x)) {
    set_of_models(x, colnames(new_data))
  } else {
    as_hull_arg(x, "x")
  }
  plan <- read_plan(selection, threshold, calibrated_at, !missing(threshold))
  of_labels <- all(vapply(inputs, inherits, NA, "isoroc_confusion"))
  if (of_labels && missing(selection)) {
    plan <- c(read_plan("fixed", 1, NULL, TRUE), of_labels = TRUE)
  }
  spec <- case_spec(
    case_columns(truth, score, weights, labelled_prob),
    na_rm = na_rm
  )
  if (is.null(new_data)) {
    check_unused(spec$columns, "`new_data`")
    return(map_set(hulls, function(hull) {
      new_cost_curves(
        plan,
        function(plan) select_pieces(hull, plan),
        total_of_hull(hull),
        basis = "design",
        about = hull$about,
        n_dropped = hull$n_dropped,
        hull = hull
      )
    }))
  }
  new_data <- as_data(new_data, "new_data", lazy = !"calibrated" %in% selection)
  edges_of <- function(hull) {
    fixed <- if ("fixed" %in% plan$selection) {
      read_threshold(plan$threshold, "threshold", hull$about)
    }
    models <- factor(vertex_models(hull), seq_along(abouts_of(hull)))
    carried <- unname(split(carried_thresholds(hull), models))
    lapply(carried, function(own) list(at_least = c(own, fixed)))
  }
  map_new_cases(spec, hulls, new_data, edges_of, function(hull, cases) {
    tallies <- tallies_for(hull, cases)
    check_two_classes(class_sizes(tallies[[1]]), hull$about, cases$n_dropped)
    new_cost_curves(
      plan,
      function(plan) select_pieces(hull, plan, tallies),
      tally_total(tallies[[1]]),
      design = total_of_hull(hull),
      basis = "new",
      about = measured_on(hull$about, cases),
      n_dropped = cases$n_dropped
    )
  })
}

#' @rdname cost_curve
#' @export
cost_curve_cv <- function(
  data,
  truth,
  score,
  folds = 10,
  repeats = 1,
  positive = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  selection = "best",
  threshold = 0.5,
  calibrated_at = NULL,
  cluster = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  data <- as_data(data)
  plan <- read_plan(selection, threshold, calibrated_at, !missing(threshold))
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
    new_cost_curves(
      plan,
      function(plan) pool_folds(cases, splits, plan),
      class_weights(cases),
      basis = "folds",
      about = about_cases(cases),
      n_dropped = cases$n_dropped,
      folds = folds_of(splits)
    )
  })
}

folds_of <- function(splits) {
  if (!is.null(splits)) {
    c(count = length(splits$labels), repeats = splits$repeats)
  }
}

# A curve for each selection of the `plan`, from its pieces_of(). `design` has
# the class totals of the cases that chose the thresholds. The fields, of which
# the dots give the rest:
#
# * `pieces`: a table of `from`, `fpr`, `fnr`, `threshold` and perhaps `model`;
#   see cost_curve.h.
# * `of_labels`: whether it is the line of a confusion matrix.
# * `basis`: where the costs were measured: "design", "new" or "folds".
# * `hull`: the curve's counterpart in ROC space, if it is known.
# * `parts`: for an average, the pieces of what was averaged.
# * `total`, `prevalence`: those of the cases that measured it, if known.
# * `folds`: their `count` and `repeats`.
# * `risks_at`: for probabilities that are taken as they stand, the prevalence
#   that turned them into PC(+).
# * `trivial_ends`: whether PC(+) = 0 and 1 have the trivial classifiers.
new_cost_curves <- function(plan, pieces_of, total, ..., design = total) {
  build_set(key_for(selection = plan$selection), character(), function(i) {
    plan$selection <- plan$selection[[i]]
    as_given <- plan$selection == "calibrated" && is.null(plan$calibrated_at)
    new_result(
      "cost_curve",
      pieces = pieces_of(plan),
      selection = plan$selection,
      of_labels = plan$of_labels,
      total = total,
      prevalence = share_of_positives(total),
      trivial_ends = plan$selection != "fixed",
      risks_at = if (as_given) share_of_positives(design),
      ...
    )
  })
}

# A model's name is also its column of scores, if that is among `columns` or the
# model knows no other.
set_of_models <- function(x, columns) {
  named <- rlang::is_named(x) && !anyDuplicated(names(x))
  if (!named || any(vapply(x, is_set, NA))) {
    abort_isoroc(
      "A list in `x` must give each single model a name of its own."
    )
  }
  hulls <- build_set(new_table(model = names(x)), character(), function(i) {
    hull <- as_hull_arg(x[[i]], "x")
    if (names(x)[[i]] %in% columns || is.null(hull$about$columns$truth)) {
      hull$about$columns$score <- names(x)[[i]]
    }
    hull
  })
  common_classes(lapply(members_of(hulls), `[[`, "about"))
  hulls
}

read_plan <- function(selection, threshold, calibrated_at, threshold_given) {
  choices <- c("best", "fixed", "calibrated")
  selection <- as_choices(selection, "selection", choices)
  if (threshold_given && !"fixed" %in% selection) {
    check_unused(list(threshold = TRUE), "`selection = \"fixed\"`")
  }
  if (!is.null(calibrated_at) && !"calibrated" %in% selection) {
    check_unused(list(calibrated_at = TRUE), "`selection = \"calibrated\"`")
  }
  list(
    selection = selection,
    threshold = threshold %||% abort_must("threshold", "a score", NULL),
    threshold_given = threshold_given,
    calibrated_at = as_prevalence(calibrated_at, "calibrated_at")
  )
}

#' @rdname as_roc_hull
#' @export
as_roc_hull.isoroc_cost_curve <- function(x, ...) {
  check_no_dots(...)
  if (x$selection == "best" && !is.null(x$hull)) {
    return(x$hull)
  }
  hull_of_rates(x$pieces$fpr, 1 - x$pieces$fnr, x$about$classes)
}

hull_of_rates <- function(fpr, tpr, classes) {
  hull_of_points(
    new_table(threshold = NA_real_, tp = tpr, fp = fpr),
    c(1, 1),
    new_about(classes, sample = new_sample("unknown"), scored = FALSE)
  )
}
