#' A discrete classifier
#'
#' A classifier that is known only by its confusion matrix: one point in ROC
#' space. Functions that take a hull take it too, as a score that is 1 for a
#' positive prediction and 0 for a negative one.
#'
#' @param tp,fn The positives that were called positive, and negative.
#' @param fp,tn The negatives that were called positive, and negative.
#' @param x,object A confusion matrix.
#' @param ... Must be empty.
#' @return A confusion matrix. `tidy()` has a row for each cell, with `truth`,
#'   `prediction` and `n`. `glance()` has the four counts, `tpr` and `fpr`.
#'   `autoplot()` draws the point and its hull.
#' @inherit roc_hull references
#' @examples
#' test <- confusion(tp = 78, fn = 22, fp = 40, tn = 60)
#' test
#' glance(test)
#' @export
confusion <- function(tp, fn, fp, tn, ...) {
  check_no_dots(...)
  cell <- function(x, arg) {
    check_given(x, arg)
    as_positive(x, arg, zero = TRUE)
  }
  counts <- c(
    tp = cell(tp, "tp"),
    fn = cell(fn, "fn"),
    fp = cell(fp, "fp"),
    tn = cell(tn, "tn")
  )
  check_weight_range(counts, "the counts")
  check_two_classes(c(sum(counts[1:2]), sum(counts[3:4])), new_about())
  new_result(
    "confusion",
    counts = counts,
    sample = new_sample(if (all(counts %% 1 == 0)) "frequency" else "weights")
  )
}

#' @rdname confusion
#' @export
tidy.isoroc_confusion <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  labels <- c("positive", "negative")
  new_table(
    truth = rep(labels, each = 2),
    prediction = rep(labels, 2),
    n = x$counts
  )
}

#' @rdname confusion
#' @export
glance.isoroc_confusion <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  n <- as.list(x$counts)
  new_table(!!!n, tpr = n$tp / (n$tp + n$fn), fpr = n$fp / (n$fp + n$tn))
}

#' @rdname confusion
#' @export
autoplot.isoroc_confusion <- function(object, ...) {
  point <- glance(object)
  autoplot(as_roc_hull(object), ...) +
    ggplot2::geom_point(data = point, size = 3)
}

#' @export
facts_of.isoroc_confusion <- function(x, ...) {
  check_no_dots(...)
  summary <- glance(x)
  new_facts(
    "Confusion matrix",
    table_block(list(
      Truth = c("positive", "negative"),
      `Called positive` = format_count(x$counts[c("tp", "fp")]),
      `Called negative` = format_count(x$counts[c("fn", "tn")])
    )),
    sprintf(
      "True positive rate %s, false positive rate %s.",
      format_percent(summary$tpr),
      format_percent(summary$fpr)
    )
  )
}
