# testthat 3.1 sets up the locale and the console for each comparison, to word a
# failure that seldom comes, and that took a tenth of the suite's time. These
# pass at once what is plainly right, and leave all else to testthat.

expect_equal <- function(object, expected, ..., label = NULL) {
  code <- substitute(object)
  plain <- identical(object, expected) ||
    (!"tolerance" %in% ...names() && agree_closely(object, expected))
  pass_or_ask(plain, testthat::expect_equal, code, label, object, expected, ...)
}

expect_identical <- function(object, expected, ..., label = NULL) {
  code <- substitute(object)
  plain <- identical(object, expected)
  pass_or_ask(
    plain,
    testthat::expect_identical,
    code,
    label,
    object,
    expected,
    ...
  )
}

expect_true <- function(object, ..., label = NULL) {
  code <- substitute(object)
  pass_or_ask(isTRUE(object), testthat::expect_true, code, label, object, ...)
}

expect_false <- function(object, ..., label = NULL) {
  code <- substitute(object)
  pass_or_ask(isFALSE(object), testthat::expect_false, code, label, object, ...)
}

# Bare numbers, each far within testthat's tolerance.
agree_closely <- function(x, y) {
  is.numeric(x) &&
    is.numeric(y) &&
    !is.object(x) &&
    length(x) == length(y) &&
    identical(attributes(x), attributes(y)) &&
    isTRUE(all(x == y | abs(x - y) < 1e-12 * abs(y)))
}

pass_or_ask <- function(plain, expectation, code, own_label, object, ...) {
  if (plain) {
    testthat::succeed()
    return(invisible(object))
  }
  label <- own_label %||% rlang::expr_label(code)
  expectation(object, ..., label = label)
}
