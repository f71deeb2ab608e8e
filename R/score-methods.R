#' @rdname fit_knn
#' @export
predict.isoroc_scorer <- function(object, new_data = NULL, ...) {
  check_no_dots(...)
  object <- upgrade(object)
  if (is.null(new_data)) {
    return(object$fitted)
  }
  new_data <- as_data(new_data, "new_data")
  features <- read_features(object$terms, new_data)
  if (is.null(object$scaling)) {
    return(log_odds(object, features))
  }
  x <- apply_scaling(features, object$scaling)
  if (!is.null(object$direction)) {
    x <- x %*% object$direction
  }
  switch(
    object$method,
    standardizer = x,
    lda = x[, 1],
    nb = log_odds(object, list(discriminant = x[, 1])),
    knn = training_scores(object, x) %||% knn_scores(object, x, object$k)[, 1]
  )
}

# If `x` is the training rows in some order, their scores without themselves.
training_scores <- function(scorer, x) {
  if (nrow(x) != nrow(scorer$x)) {
    return(NULL)
  }
  sorted <- lapply(list(old = scorer$x, new = x), vctrs::vec_order)
  # A projection may differ in the last bit with a row's place in the matrix.
  if (all(abs(scorer$x[sorted$old, ] - x[sorted$new, ]) < 1e-12)) {
    replace(scorer$fitted, sorted$new, scorer$fitted[sorted$old])
  }
}

#' @rdname fit_knn
#' @export
tidy.isoroc_scorer <- function(x, ...) {
  check_no_dots(...)
  upgrade(x)$table
}

#' @rdname fit_knn
#' @export
glance.isoroc_scorer <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(
    method = x$method,
    n = as.double(NROW(x$fitted)),
    n_features = x$n_features,
    k = x[["k"]] %||% NA_real_,
    n_dropped = x$n_dropped
  )
}

#' @export
facts_of.isoroc_scorer <- function(x, ...) {
  check_no_dots(...)
  projected <- !is.null(x$direction) && x$method != "lda"
  new_facts(
    sprintf(
      "%s of %s%s, fitted on %s",
      switch(
        x$method,
        knn = sprintf("Nearest-neighbour scorer (k = %d)", x$k),
        nb = "Naive Bayes scorer",
        lda = "Linear discriminant",
        standardizer = "Standardiser"
      ),
      if (projected) "the discriminant of " else "",
      count_of(x$n_features, "feature"),
      count_of(NROW(x$fitted), "row")
    ),
    sentences = c(
      sprintf(
        "A higher score points to %s.",
        quoted(reader_names(x$classes$pos[1]))
      ),
      describe_dropped(x$n_dropped)
    )
  )
}

#' @rdname fit_knn
#' @export
autoplot.isoroc_scorer <- function(object, ...) {
  check_no_dots(...)
  scores <- upgrade(object)$fitted
  if (is.matrix(scores)) {
    group <- in_order(colnames(scores)[col(scores)])
    title <- "Standardised value"
  } else {
    group <- reader_names(class_labels(object$classes))[2 - object$is_positive]
    title <- "Score"
  }
  if (object$method == "knn") {
    scores <- log10(scores)
    title <- "Score, log10"
  }
  points <- new_table(group = group, value = c(scores))
  shown <- is.finite(points$value)
  hidden <- if (!all(shown)) "Scores of 0 and Inf are not drawn."
  ggplot2::ggplot(points[shown, ], ggplot2::aes(.data$value, .data$group)) +
    ggplot2::geom_boxplot(
      fill = "grey92",
      outlier.size = 0.7,
      orientation = "y"
    ) +
    row_axis() +
    ggplot2::labs(x = title, y = NULL) +
    plot_caption("Training rows.", hidden)
}
