# Class labels, and costs by class.

read_class_labels <- function(labels) {
  several <- is.atomic(labels) && length(labels) >= 2
  if (!several || anyNA(labels) || anyDuplicated(labels)) {
    abort_must("labels", "two or more different labels", labels)
  }
  value_text(labels)
}

# Decisions in the rows and truths in the columns, both in the order of the
# labels.
read_cost_matrix <- function(costs, labels) {
  # The matrix grows as their square: this many take 200 MB.
  check_limit(
    max(length(labels), NCOL(costs)),
    5000,
    "classes for a matrix of costs",
    i = "For more classes, use `rule_selective()`."
  )
  costs <- costs %||% (1 - diag(length(labels)))
  if (is.data.frame(costs)) {
    costs <- as.matrix(costs)
  }
  square <- is.matrix(costs) && nrow(costs) == ncol(costs)
  if (!square || !is.numeric(costs) || !all(is.finite(costs))) {
    abort_must("costs", "a square matrix of finite numbers", costs)
  }
  labels <- read_class_labels(labels %||% colnames(costs) %||% rownames(costs))
  order <- lapply(1:2, function(margin) {
    found <- match(labels, dimnames(costs)[[margin]] %||% labels)
    if (anyNA(found) || length(labels) != nrow(costs)) {
      abort_isoroc(sprintf(
        "`costs` must have a row and a column for each of %s.",
        enumerate(quoted(labels))
      ))
    }
    found
  })
  costs <- costs[order[[1]], order[[2]]]
  if (sum(costs < 0) > sum(diag(costs) < 0)) {
    abort_isoroc(
      "`costs` has a negative cost for an error.",
      i = "Only a right answer, on the diagonal, may gain."
    )
  }
  dimnames(costs) <- list(labels, labels)
  costs
}

# A number of 0 or more for each class, from one for all, or by name or place.
by_class <- function(x, arg, classes) {
  values <- as_positive(x, arg, zero = TRUE, several = TRUE)
  if (length(x) == 1 && !isTRUE(names(x) %in% classes)) {
    return(rep(values, length(classes)))
  }
  fits <- length(x) == length(classes) && all(names(x) %in% classes)
  if (!fits || anyDuplicated(names(x))) {
    each <- enumerate(quoted(classes))
    abort_must(arg, paste("one number, or one for each of", each), x)
  }
  if (is.null(names(x))) values else values[match(classes, names(x))]
}
