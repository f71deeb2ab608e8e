#' @rdname assess
#' @export
tidy.isoroc_assessment <- function(x, ...) {
  check_no_dots(...)
  upgrade(x)$metrics
}

#' @rdname assess
#' @export
glance.isoroc_assessment <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  row <- count_row(x$rule, answer_counts(x))
  # The counts of a zone without labels are unknown, and these may not need
  # them.
  for (id in intersect(names(row)[is.na(row)], x$metrics$metric)) {
    row[[id]] <- estimate_of(x, id)
  }
  new_table(row, n_dropped = x$n_dropped)
}

estimate_of <- function(assessment, id) {
  assessment$metrics$estimate[match(id, assessment$metrics$metric)]
}
