# The assessment of any rule that is not a two-class one. Its class is part of
# what users have stored.

#' @export
tidy.isoroc_multiclass_assessment <- tidy.isoroc_assessment

#' @export
glance.isoroc_multiclass_assessment <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  rates <- c("sensitivity", "specificity", "ppv", "npv")
  ids <- c("abstention", overall_metrics, rates)
  ids <- rlang::set_names(intersect(ids, x$metrics$metric))
  new_table(
    n = x$sample$weight,
    !!!if (has_positive_class(x$rule)) as.list(answer_counts(x)),
    !!!lapply(ids, estimate_of, assessment = x),
    n_dropped = x$n_dropped
  )
}

#' @export
renew.isoroc_multiclass_assessment <- function(x) {
  rule <- new_result("multiclass_rule", costs = x$costs)
  count <- count_of_table(rule, x$counts, new_sample(), x$n_dropped)
  new_assessment(count, x$level)
}

overall_metrics <- c("accuracy", "abstention", "cost", "cost_classified")

# Whether each of its metrics is about one of many classes.
is_class_row <- function(x) described_metrics(x)$of_class
