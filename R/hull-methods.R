#' Tables of a hull
#'
#' @param x A hull.
#' @param what `"hull"` for the vertices, from (0, 0) to (1, 1) and none
#'   collinear, or `"curve"` for every ROC point.
#' @param ... Must be empty.
#' @return A tibble.
#'
#' `tidy()` has a row for each point:
#' * `threshold`: the most negative score that is called positive, in the user's
#'   units; `NA` for the first point, which calls nothing positive.
#' * `tp`, `fp`: the positives and the negatives that are called positive.
#' * `tpr`, `fpr`: the same as shares of their class.
#' * `model`, for a result of [combine_hulls()]: whose point it is.
#'
#' `glance()` has one row:
#' * `n_pos`, `n_neg`: the class totals.
#' * `auc`: the area under the curve, with ties counted as halves; `NA` if the
#'   points are not those of one score. Cases in one of a database's bins count
#'   as tied.
#' * `auc_hull`: the area under the hull.
#' * `n_dropped`: the rows dropped for a missing value.
#' * `error_bound`: moving the hull this far up and to the left puts it on or
#'   above the exact one.
#' * `abstention_bound`: how much more a rule can abstain than on the exact
#'   curve; `NA` if the table was not sorted, or its curve had too many corners
#'   to send. It does not cover a rule with `confidence` or another
#'   `prevalence`, nor targets that only just leave room for each other.
#'
#' Both bounds are 0, unless a database counted the scores in bins. See
#' `vignette("databases")`.
#' @inherit roc_hull references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' tidy(hull)
#' tidy(hull, "curve")
#' glance(hull)
#' @export
tidy.isoroc_hull <- function(x, what = "hull", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("hull", "curve"))
  if (what == "hull") vertex_table(x) else curve_table(x)
}

vertex_table <- function(hull) {
  hull$table %||% point_table(hull$vertices, hull)
}

# With a resolution, only enough points to draw the curve.
curve_table <- function(hull, resolution = 0) {
  if (is.null(hull$members)) {
    points <- hull$points %||% cpp_curve(hull$tally, resolution)
    return(point_table(points, hull))
  }
  stack_tables(Map(hull$members, names(hull$members), f = function(one, name) {
    new_table(curve_table(one, resolution), model = name)
  }))
}

point_table <- function(points, hull) {
  total <- total_of(hull$vertices)
  rates <- rates_of(points, total)
  rates[total == 0] <- NA_real_
  new_table(
    threshold = user_scores(points$threshold, hull$about),
    tp = user_counts(points$tp, hull$about),
    fp = user_counts(points$fp, hull$about),
    tpr = rates$tp,
    fpr = rates$fp
  )
}

#' @rdname tidy.isoroc_hull
#' @export
glance.isoroc_hull <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  total <- user_counts(total_of(x$vertices), x$about)
  new_table(
    n_pos = total[["pos"]],
    n_neg = total[["neg"]],
    auc = auc_of(x),
    auc_hull = area_of(x),
    n_dropped = x$n_dropped,
    error_bound = x$error_bound %||% 0,
    abstention_bound = x$abstention_bound %||%
      if (is.null(x$error_bound)) 0 else NA_real_
  )
}

#' @export
facts_of.isoroc_hull <- function(x, ...) {
  check_no_dots(...)
  about <- x$about
  labels <- quoted(class_names(about))
  total <- user_counts(total_of(x$vertices), about)
  auc <- auc_of(x)
  area <- format_auc(area_of(x))
  vertices <- count_of(length(x$vertices$tp), "vertex", "vertices")
  models <- enumerate(bare_label(reader_names(names(x$members))))
  new_facts(
    if (is.null(x$members)) {
      paste("ROC hull of", if (about$scored) score_name(about) else "points")
    } else {
      paste("Joint ROC hull of", models)
    },
    sentences = c(
      if (has_counts(about)) {
        sizes <- enumerate(paste(format_cells_of(total, about), labels))
        sprintf("%s (%s).", sizes, describe_size(total, about))
      },
      if (about$scored && is.null(x$members)) {
        sprintf("A %s score points to %s.", about$direction, labels[[1]])
      },
      if (!is.na(auc)) sprintf("The AUC is %s.", format_auc(auc)),
      if (has_both_classes(x)) {
        sprintf("The hull has %s and an area of %s.", vertices, area)
      } else {
        "One class has no ROC curve."
      },
      if (!is.null(x$members)) describe_contributors(x),
      # A hull has no methods of its own.
      shown(sample_sentences(x), "printout"),
      if (!is.null(x$error_bound)) describe_bins(x),
      if (isTRUE(auc < 0.5 - 1e-9) && about$scored) {
        caveat(c(
          "An AUC below 0.5 is worse than chance.",
          direction_hint(about)
        ))
      }
    ),
    plural = sprintf("ROC hulls, with %s as the positive class", labels[[1]]),
    cells = c(
      rlang::set_names(
        format_cells_of(total, about, "NA"),
        c("Positives", "Negatives")
      ),
      AUC = format_auc(auc),
      `Hull area` = area,
      Clusters = format_count(count_clusters(x))
    )
  )
}

format_auc <- function(auc) {
  if (is.na(auc)) {
    return("-")
  }
  # With the fewest digits that tell it from 1.
  texts <- sprintf("%.*f", 3:17, auc)
  texts[[which.max(as.double(texts) < 1)]]
}

describe_bins <- function(hull) {
  within <- format_number(hull$error_bound, 2)
  caveat(c(
    "The scores were counted in bins.",
    if (hull$error_bound == 0) {
      "The hull is exact."
    } else {
      sprintf("The exact hull is within %s of this one.", within)
    },
    if (!is.null(hull$abstention_bound)) {
      say(
        c(
          "The bins add at most %s of the {cases} to a rule's {abstention},",
          "with the exceptions in ?tidy.isoroc_hull."
        ),
        format_preset(ceiling(hull$abstention_bound * 1e6) / 1e6)
      )
    }
  ))
}

describe_contributors <- function(hull) {
  inner <- utils::head(hull$table$model[-1], -1)
  counts <- table(factor(inner, names(hull$members)))
  sprintf(
    "Between its ends, %s.",
    enumerate(paste(bare_label(names(counts)), "has", counts), max = 20)
  )
}
