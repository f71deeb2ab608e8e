# The data with the columns that the classifier's rule knows.
with_scores <- function(classifier, data, truth = FALSE) {
  data$.score <- model_scores(classifier, data, complete = FALSE)
  if (truth) {
    labels <- truth_column(classifier$formula, data)
    data[[names(labels)]] <- labels[[1]]
  }
  data
}

model_scores <- function(classifier, data, complete = TRUE) {
  scores <- classifier$predict(classifier$model, data)
  scores <- read_new_score(scores, "predict()", NULL)
  if (length(scores) != nrow(data) || (complete && anyNA(scores))) {
    gaps <- classifier[["gaps"]]
    given <- count_of(sum(!is.na(scores)), "score")
    abort_isoroc(
      "`predict` must give a score for every row.",
      x = sprintf("It gave %s for %s.", given, count_of(nrow(data), "row")),
      i = sprintf("%s Drop those rows, or impute in `fit` and `predict`.", gaps)
    )
  }
  scores
}

# Enough to know the same rows again, in any order, without keeping them.
fingerprint <- function(data) {
  sums <- vapply(Filter(is.numeric, as.list(data)), FUN.VALUE = 0, function(x) {
    x <- as.double(unclass(x))
    sum(x[is.finite(x)])
  })
  list(n = nrow(data), sums = sums)
}

is_training_data <- function(classifier, data) {
  old <- classifier$training
  new <- fingerprint(data)
  new$sums <- new$sums[names(old$sums)]
  isTRUE(all.equal(old, new, tolerance = 1e-12, check.attributes = FALSE))
}

#' @rdname fit_classifier
#' @export
predict.isoroc_classifier <- function(
  object,
  new_data,
  abstain_label = "abstain",
  type = "factor",
  ...
) {
  check_no_dots(...)
  new_data <- as_data(new_data, "new_data")
  check_choice(type, "type", c("factor", "class_pred", "score"))
  scores <- model_scores(upgrade(object), new_data, complete = FALSE)
  if (type == "score") {
    return(scores)
  }
  predict(object$rule, scores, abstain_label = abstain_label, type = type)
}

#' @rdname fit_classifier
#' @export
augment.isoroc_classifier <- function(x, new_data, ...) {
  new_data <- as_data(new_data, "new_data")
  check_new_columns(".score", names(new_data))
  augment(x$rule, with_scores(upgrade(x), new_data), ...)
}

#' @export
tidy.isoroc_classifier <- function(x, ...) tidy(upgrade(x)$rule, ...)

#' @export
glance.isoroc_classifier <- function(x, ...) glance(upgrade(x)$rule, ...)

#' @export
autoplot.isoroc_classifier <- function(object, ...) {
  autoplot(upgrade(object)$rule, ...)
}

#' @export
as_roc_hull.isoroc_classifier <- function(x, ...) as_roc_hull(x$hull, ...)

#' @export
facts_of.isoroc_classifier <- function(x, ...) {
  rule <- facts_of(x$rule, ...)
  # A classifier of an earlier release kept less.
  fitting <- x$fitting %||%
    list(kind = model_kind(x$model), holdout = if (!x$cross_fitted) NA)
  words <- c(capitalise(fitting$kind), fitting$scale)
  own <- if (inherits(x$model, "isoroc_scorer")) facts_of(x$model)$title
  new_facts(
    own %||% paste(words, collapse = ", scored by "),
    new_document(heading(rule$title), rule$tables),
    new_document(
      paragraph(describe_fitting(fitting)),
      rule$sentences,
      paragraph(
        if (x$cross_fitted && is_certified(x$rule)) {
          advice("For an exact guarantee, give `holdout`.")
        }
      )
    )
  )
}
