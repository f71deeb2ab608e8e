#' Two classifiers' predictions on the same cases
#'
#' The paired tables that [cost_difference()] needs: for each true class, how
#' often the two classifiers give each pair of answers.
#'
#' @param pos,neg The table for the positive and for the negative cases: a 2 x 2
#'   matrix with the first classifier in the rows, the second in the columns,
#'   and the positive answer first. Or its four counts by row: both say
#'   positive, only the first does, only the second does, neither does.
#' @param positive For tables with names, the name of the positive answer,
#'   wherever it stands. `TRUE`, 1 and "positive" need not be given.
#' @param ... Must be empty.
#' @return A tibble of `truth`, `first`, `second` and `n`, which
#'   [cost_difference()] takes without further arguments.
#' @inherit cost_curve references
#' @examples
#' tables <- paired_confusion(pos = c(60, 10, 0, 30), neg = c(30, 10, 0, 60))
#' cost_difference(tables, times = 2000)
#' @export
paired_confusion <- function(pos, neg, positive = NULL, ...) {
  check_no_dots(...)
  by_row <- function(x, arg) {
    check_given(x, arg)
    if (length(x) != 4) {
      abort_must(arg, "a 2 x 2 table, or four counts", x)
    }
    if (is.matrix(x)) {
      x <- t(x[
        positive_first(rownames(x), positive),
        positive_first(colnames(x), positive)
      ])
    }
    as_positive(x, arg, zero = TRUE, several = TRUE)
  }
  labels <- c("positive", "negative")
  table <- new_table(
    truth = rep(labels, each = 4),
    first = rep(labels, 2, each = 2),
    second = rep(labels, 4),
    n = c(by_row(pos, "pos"), by_row(neg, "neg"))
  )
  class(table) <- c("isoroc_paired", class(table))
  table
}

# table() puts FALSE first.
positive_first <- function(labels, positive) {
  known <- if (is.null(positive)) {
    c("positive", "pos", "TRUE", "1")
  } else {
    read_label(positive, "positive")
  }
  if (!is.null(labels) && sum(labels %in% known) != 1) {
    abort_isoroc(sprintf(
      "Say which of %s is the positive answer, with `positive`.",
      enumerate(quoted(labels))
    ))
  }
  if (is.null(labels) || labels[[1]] %in% known) 1:2 else 2:1
}
