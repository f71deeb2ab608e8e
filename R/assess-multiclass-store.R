# An assessment in any other table than three zones by two classes keeps only
# the cells that have cases. Its class is part of what users have stored.

assessment_of_cells <- function(cells) {
  cells <- lapply(cells, `[`, cells$cases > 0)
  new_result("multiclass_assessment", cells = cells)
}

#' @export
renew.isoroc_multiclass_assessment <- function(x) {
  rule <- new_result("multiclass_rule", costs = x$costs)
  count <- count_of_table(rule, x$counts, new_sample(), x$n_dropped)
  new_assessment(count, x$level)
}
