# The methods that every result has.

# A result's printout, as blocks.
printout_of <- function(x, ..., place = "printout") {
  facts <- facts_of(upgrade(x), ...)
  new_document(
    heading(facts$title),
    facts$tables,
    paragraphs_in(facts, place)
  )
}

# The same with every member of a set, for a page.
whole_printout <- function(x, place = "printout") {
  if (is_set(x)) {
    printout_of(x, n = Inf, place = place)
  } else {
    printout_of(x, place = place)
  }
}

#' @export
format.isoroc_result <- function(x, ...) {
  console_lines(printout_of(x, ...))
}

#' @export
print.isoroc_result <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
plot.isoroc_result <- function(x, ...) {
  invisible(print(autoplot(x, ...)))
}

#' @export
summary.isoroc_result <- function(object, ...) {
  check_no_dots(...)
  object
}

#' @export
as.data.frame.isoroc_result <- function(x, ...) as.data.frame(tidy(x), ...)
