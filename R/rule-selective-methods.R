#' Tables, printout and plot of a selective rule
#'
#' All figures are on the design data.
#'
#' @param x,object A result of [rule_selective()].
#' @param what `"classes"`, or `"targets"` as for [any rule][tidy.isoroc_rule],
#'   with the `class` that each is for.
#' @param n The most classes to print. The largest are shown.
#' @inheritParams tidy.isoroc_rule
#' @param ... Must be empty.
#' @return `tidy()` has a row for each `class` that the model can predict.
#' * `threshold`: the least sure score that is answered, or `NA` if none is.
#' * `target`: the precision that was asked for.
#' * `n_predicted`: the cases predicted as the class. `n_answered` of them are
#'   answered, and `n_right` of those rightly.
#' * `precision`, `abstention`: the same as shares.
#' * `status`: `"answered"`; `"always right"`, if every prediction of the class
#'   is right and answered; `"never predicted"`; `"no target"`;
#'   `"out of reach"`, if no threshold meets the target; and with `confidence`,
#'   `"too rare"` if the class would fail without a single error, or else
#'   `"not certified"`.
#' * `reach`: the best target that a class which falls short would meet.
#'   `needed`: about how many cases must be predicted as the class for its own
#'   target, or for one that is too rare, the fewest that could do. It is
#'   `Inf` if more cases will not help. With `confidence`, only
#'   the three largest that are not certified have these.
#'
#' `glance()` has one row: the cases `n`, `n_classes`, `n_classes_answered`, the
#' `abstention`, the `accuracy` of the answers, the `confidence` if anything is
#' certified, `n_dropped`, and whether the guarantee is `approximate`.
#'
#' `autoplot()` shows what becomes of each class's predictions. With more than
#' 40 classes each is a point: its size against the share answered.
#' @inherit rule_chow references
#' @examples
#' model <- MASS::lda(Species ~ Sepal.Length + Sepal.Width, iris, CV = TRUE)
#' scored <- data.frame(iris[5], model$posterior)
#' rule <- rule_selective(scored, Species, setosa:virginica, precision = 0.85)
#' tidy(rule)
#' autoplot(rule)
#' @export
tidy.isoroc_selective_rule <- function(x, what = "classes", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("classes", "targets"))
  if (what == "targets") {
    return(target_table(x))
  }
  classes <- x$classes
  new_table(
    class = x$about$labels,
    threshold = user_scores(classes$threshold, x$about),
    target = classes$target,
    n_predicted = classes$predicted,
    n_answered = classes$answered,
    n_right = classes$right,
    precision = share_of(classes$right, classes$answered),
    abstention = share_of(
      classes$predicted - classes$answered,
      classes$predicted
    ),
    classes[c("status", "reach", "needed")]
  )
}

share_of <- function(part, whole) replace(part / whole, whole == 0, NA)

#' @rdname tidy.isoroc_selective_rule
#' @export
glance.isoroc_selective_rule <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  classes <- x$classes
  n <- sum(classes$predicted)
  certificate <- certificate_columns(x)
  new_table(
    n = n,
    n_classes = nrow(classes),
    n_classes_answered = sum(!is.na(classes$threshold)),
    abstention = sum(classes$predicted - classes$answered) / n,
    accuracy = share_of(sum(classes$right), sum(classes$answered)),
    confidence = certificate$confidence,
    n_dropped = x$n_dropped,
    approximate = certificate$approximate
  )
}
