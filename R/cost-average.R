#' Average cost curves over folds or runs
#'
#' The average of cost curves is the mean cost at each PC(+): what to expect if
#' each run uses its own best threshold for the conditions at hand. Averaging
#' hulls vertically in ROC space holds the false positive rate fixed instead.
#' Its cost curve is never lower, and answers no question about cost.
#'
#' The average of lower envelopes is as optimistic as they are.
#'
#' @param x A [set][isoroc_set] or a list, of cost curves or of hulls.
#' @param by The key columns to keep apart. By default `model`, `selection` and
#'   `method` stay apart if there is anything else to average over.
#' @param method `"cost"` or `"roc"`. Both give a set, keyed by `method`.
#' @param ... Must be empty.
#' @return A cost curve, or a set of them. [as_roc_hull()] draws it back in ROC
#'   space.
#' @inherit cost_curve references
#' @examplesIf rlang::is_installed("dplyr")
#' runs <- dplyr::group_by(MASS::Pima.te, run = rep(1:4, 83))
#' curves <- cost_curve(roc_hull(runs, type, glu, positive = "Yes"))
#' autoplot(average_curves(curves))
#' autoplot(as_roc_hull(average_curves(curves, method = c("cost", "roc"))))
#' @export
average_curves <- function(x, by = NULL, method = "cost", ...) {
  check_no_dots(...)
  check_given(x)
  method <- as_choices(method, "method", c("cost", "roc"))
  curves <- as_curve_set(x)
  key <- key_of(curves)
  apart <- intersect(names(key), c("model", "selection", "method"))
  by <- read_by(rlang::enquo(by), key) %||%
    if (length(apart) < ncol(key)) apart else character()
  # Curves that differ only in those columns are of the same rows.
  samples <- vctrs::vec_group_id(key[setdiff(names(key), apart)])
  split <- vctrs::vec_group_loc(key[by])
  build_set(split$key, intersect(by, groups_of(curves)), function(i) {
    build_set(key_for(method = method), character(), function(j) {
      rows <- split$loc[[i]]
      mean_of_curves(members_of(curves)[rows], method[[j]], samples[rows])
    })
  })
}

# A selection of key columns that may be empty, or NULL.
read_by <- function(selection, key) {
  value <- tryCatch(rlang::eval_tidy(selection), error = identity)
  is_empty <- is.null(value) || identical(value, character())
  if (is_empty) value else select_columns(key, selection, "by")
}

as_curve_set <- function(x) {
  as_curve <- function(x) {
    if (inherits(x, "isoroc_cost_curve")) x else cost_curve(x)
  }
  if (inherits(x, "isoroc_result")) {
    return(map_set(x, as_curve))
  }
  if (!rlang::is_bare_list(x) || length(x) == 0) {
    abort_must("x", "a set or a list of cost curves", x)
  }
  build_set(new_table(run = seq_along(x)), character(), function(i) {
    map_set(x[[i]], as_curve)
  })
}

mean_of_curves <- function(curves, method, samples) {
  parts <- lapply(curves, `[[`, "pieces")
  about <- curves[[1]]$about
  about$classes <- common_classes(lapply(curves, `[[`, "about"))
  if (length(unique(lapply(curves, function(x) x$about$columns$score))) > 1) {
    about$columns$score <- NULL
  }
  hull <- NULL
  if (method == "roc") {
    if (!all(vapply(curves, is_in_sample, NA))) {
      abort_isoroc(
        "`method = \"roc\"` averages hulls, so it takes lower envelopes only."
      )
    }
    hulls <- lapply(curves, function(x) rates_of(as_roc_hull(x)$vertices))
    mean <- cpp_vertical_mean(hulls)
    hull <- hull_of_rates(mean$fp, mean$tp, about$classes)
    pieces <- envelope_pieces(hull, NULL)
  } else {
    pieces <- cpp_mean_curve(Map(list, pieces = parts, total = list(c(1, 1))))
  }
  prevalences <- lapply(curves, `[[`, "prevalence")
  folds <- unique(lapply(curves, `[[`, "folds"))
  # A mixture is described by its most optimistic part.
  worst <- function(name, order) {
    intersect(order, vapply(curves, `[[`, "", name))[[1]]
  }
  new_result(
    "cost_curve",
    pieces = pieces,
    selection = worst("selection", c("best", "calibrated", "fixed")),
    basis = worst("basis", c("design", "new", "folds")),
    about = about,
    hull = hull,
    n_dropped = sum(vapply(curves, `[[`, 0, "n_dropped")[!duplicated(samples)]),
    parts = parts,
    folds = if (length(folds) == 1) folds[[1]],
    prevalence = if (all(lengths(prevalences) == 1)) mean(unlist(prevalences)),
    trivial_ends = all(vapply(curves, function(x) isTRUE(x$trivial_ends), NA))
  )
}
