#' A hull from other objects
#'
#' Takes the curves of pROC and ROCR, a [confusion()] matrix, or points in ROC
#' space.
#'
#' A pROC curve keeps the direction and the levels that it was made with. A ROCR
#' prediction with several runs gives a [set][isoroc_set] keyed by `run`.
#'
#' A lower envelope gives back its hull, and an average of envelopes the hull
#' that has it as its envelope. Any other cost curve gives the hull of the ROC
#' points that its lines stand for.
#'
#' Points that rise from (0, 0) to (1, 1) are taken as the curve of one score,
#' and rules can be designed on them. Without `n_pos` and `n_neg` their counts
#' are `NA`, and a rule needs `prevalence` or `skew`; without a `threshold`
#' column it cannot be applied to scores. Other points are separate classifiers:
#' they have a hull and a cost curve, but no two-threshold rule.
#'
#' @param x A `pROC::roc()`, a `ROCR::prediction()`, a [confusion()], a
#'   [cost_curve()], or a data frame with the columns `fpr` and `tpr`, and
#'   perhaps `threshold`: the most negative score that the point calls positive.
#'   The points (0, 0) and (1, 1) are added. Grouped points give a
#'   [set][isoroc_set].
#' @param n_pos,n_neg The class totals behind the points, if known.
#' @param ... Must be empty.
#' @inheritParams roc_hull
#' @inherit roc_hull return references
#' @examples
#' points <- data.frame(fpr = c(0.3, 0.5, 0.2), tpr = c(0.4, 0.7, 0.6))
#' tidy(as_roc_hull(points))
#'
#' as_roc_hull(confusion(tp = 78, fn = 22, fp = 40, tn = 60))
#' @export
as_roc_hull <- function(x, ...) {
  check_given(x)
  upgrade(x)
  UseMethod("as_roc_hull")
}

#' @export
as_roc_hull.default <- function(x, ...) {
  abort_must(
    "x",
    "a pROC or ROCR object, a `confusion()` or a data frame of points",
    x,
    i = "For scores and labels, use `roc_hull()` or `roc_hull_vec()`."
  )
}

#' @export
as_roc_hull.isoroc_hull <- function(x, ...) {
  check_no_dots(...)
  x
}

#' @export
as_roc_hull.isoroc_set <- function(x, ...) {
  map_set(x, function(member) as_roc_hull(member, ...))
}

#' @rdname as_roc_hull
#' @export
as_roc_hull.roc <- function(x, ...) {
  check_no_dots(...)
  labels <- as.character(x$levels %||% c("controls", "cases"))
  if (is.null(x$cases) || is.null(x$controls)) {
    abort_isoroc("`x` is not a pROC curve: it has no `cases` and `controls`.")
  }
  scores <- c(x$controls, x$cases)
  if (is.ordered(x$original.predictor) && is.numeric(scores)) {
    # pROC may have replaced the levels by numbers, in the same order.
    used <- x$original.predictor[x$original.response %in% labels]
    scores <- sort(unique(used))[match(scores, sort(unique(scores)))]
  }
  hull <- roc_hull_vec(
    rep(labels, c(length(x$controls), length(x$cases))),
    scores,
    positive = labels[[2]],
    direction = if (x$direction == ">") "lower" else "higher"
  )
  hull$n_dropped <- as.double(sum(
    is.na(x$original.response) | is.na(x$original.predictor)
  ))
  hull
}

#' @export
as_roc_hull.smooth.roc <- function(x, ...) {
  scale <- if (isTRUE(x$percent)) 100 else 1
  points <- new_table(
    fpr = 1 - x$specificities / scale,
    tpr = x$sensitivities / scale
  )
  as_roc_hull(points, ...)
}

#' @rdname as_roc_hull
#' @export
as_roc_hull.prediction <- function(x, ...) {
  check_no_dots(...)
  if (!isS4(x)) {
    as_roc_hull.default(x)
  }
  build_set(key_for(run = seq_along(x@labels)), character(), function(run) {
    truth <- x@labels[[run]]
    roc_hull_vec(truth, x@predictions[[run]], positive = levels(truth)[[2]])
  })
}

#' @rdname as_roc_hull
#' @export
as_roc_hull.isoroc_confusion <- function(x, ...) {
  check_no_dots(...)
  counts <- unname(x$counts[c("tp", "fn", "fp", "tn")])
  columns <- list(score = "prediction")
  about <- new_about(columns = columns, sample = sample_of(upgrade(x)))
  hull_of_counts(c(1, 0), pos = counts[1:2], neg = counts[3:4], about)
}

#' @rdname as_roc_hull
#' @export
as_roc_hull.data.frame <- function(
  x,
  n_pos = NULL,
  n_neg = NULL,
  direction = "higher",
  ...
) {
  check_no_dots(...)
  check_direction(direction)
  if (!all(c("fpr", "tpr") %in% names(x))) {
    abort_isoroc(
      "`x` must have the columns `fpr` and `tpr`.",
      i = "For scores and labels, use `roc_hull()`."
    )
  }
  if (is.null(n_pos) != is.null(n_neg)) {
    abort_isoroc("Give both `n_pos` and `n_neg`, or neither.")
  }
  total <- c(
    as_positive(n_pos %||% 1, "n_pos"),
    as_positive(n_neg %||% 1, "n_neg")
  )
  rate <- function(name) as_share(x[[name]], name, TRUE, TRUE, several = TRUE)
  score <- if (!all(is.na(x[["threshold"]]))) {
    read_score(x[["threshold"]], "threshold")
  }
  about <- new_about(
    direction = direction,
    levels = score$levels,
    scored = !is.null(score),
    sample = new_sample(if (is.null(n_pos)) "unknown" else "weights")
  )
  points <- new_table(
    threshold = orient(score$values %||% NA_real_, about),
    tp = rate("tpr") * total[[1]],
    fp = rate("fpr") * total[[2]]
  )
  groups <- data_groups(x)
  build_set(groups$key, names(groups$key), function(i) {
    hull <- hull_of_points(points[groups$rows[[i]] %||% TRUE, ], total, about)
    # Cases may lie anywhere between the thresholds that were listed.
    hull$gaps_unknown <- TRUE
    hull
  })
}

hull_of_points <- function(points, total, about) {
  inner <- points[points$tp + points$fp > 0, ]
  points <- vctrs::vec_rbind(
    new_table(threshold = NA_real_, tp = 0, fp = 0),
    inner[order(inner$fp, inner$tp), ],
    new_table(threshold = lowest_score(about), tp = total[[1]], fp = total[[2]])
  )
  points <- points[!duplicated(points[c("tp", "fp")]), ]
  if (is.unsorted(points$tp)) {
    rows <- cpp_hull_rows(points, total, whole = FALSE)
    return(new_result(
      "hull",
      vertices = as.list(points[rows, ]),
      points = as.list(points),
      about = about,
      n_dropped = 0
    ))
  }
  ranks <- -as.double(seq_len(nrow(points) - 1))
  scores <- if (about$scored) as.double(points$threshold[-1]) else ranks
  if (anyNA(scores) || is.unsorted(-scores, strictly = TRUE)) {
    abort_isoroc(
      paste(
        "`threshold` must be given for each point, and move one way as they",
        "rise."
      ),
      i = sprintf(
        "With `direction = \"%s\"` it must %s.",
        about$direction,
        if (about$direction == "higher") "fall" else "rise"
      ),
      i = "If the points are separate classifiers, drop the column."
    )
  }
  hull <- hull_of_counts(scores, diff(points$tp), diff(points$fp), about)
  # A step's cases lie anywhere below the threshold before it.
  above <- c(Inf, scores[-length(scores)])
  below <- if (is.null(about$levels)) cpp_next_below(above) else above - 1
  if (about$scored) {
    hull$bins <- list(low = scores, high = replace(below, 1, Inf))
  }
  hull
}

# The oriented threshold that calls every case positive.
lowest_score <- function(about) {
  if (is.null(about$levels)) {
    -Inf
  } else {
    min(orient(seq_along(about$levels), about))
  }
}

# A hull or a set of hulls, from anything that stands for one.
# Groups with one class are left out, unless `one_class` allows them.
as_hull_arg <- function(x, arg = "hull", one_class = FALSE) {
  check_given(x, arg)
  if (inherits(x, "isoroc_confusion")) {
    return(as_roc_hull(x))
  }
  check_result(x, arg, "hull", "`roc_hull()` or `as_roc_hull()`")
  if (one_class || all(vapply(members_of(x), has_both_classes, NA))) {
    return(x)
  }
  map_set(x, function(hull) {
    check_two_classes(total_of(hull$vertices), hull$about, hull$n_dropped)
    hull
  })
}
