# Weights, and what they stand for.

# `column` is a list of one named column, or of none. Returns it as doubles, and
# `sampling`: whether a row is one case ("cases"), stands for that many cases
# ("frequency"), or merely matters that much ("weights"). `undeclared` is the
# column's name, if the user has not said which.
read_weights <- function(column, frequency) {
  if (!is.null(frequency)) {
    check_flag(frequency, "frequency")
  }
  if (length(column) == 0) {
    return(list(sampling = "cases"))
  }
  x <- column[[1]]
  name <- names(column)
  declared <- !is.null(frequency) ||
    inherits(x, c("hardhat_frequency_weights", "hardhat_importance_weights"))
  frequency <- frequency %||% inherits(x, "hardhat_frequency_weights")
  x <- unwrap(x, name)
  if (!is.numeric(x) && !is.logical(x)) {
    abort_must(name, "numeric weights", x)
  }
  x <- as.double(x)
  extremes <- check_weight_range(x, name)
  if (frequency && any(x != floor(x), na.rm = TRUE)) {
    abort_isoroc(
      sprintf("`%s` must be whole numbers to count as frequencies.", name),
      x = sprintf("It has %s.", describe_value(x[which(x != floor(x))[[1]]]))
    )
  }
  list(
    column = rlang::set_names(list(x), name),
    sampling = if (frequency) "frequency" else "weights",
    undeclared = if (!declared) name,
    any_zero = extremes[[1]] == 0
  )
}

check_weight_range <- function(x, name) {
  extremes <- cpp_extremes(x, thread_count())
  highest <- extremes[[2]]
  if (extremes[[1]] < 0 || highest == Inf) {
    bad <- which(x < 0 | x == Inf)
    abort_isoroc(
      sprintf("`%s` must be finite weights of 0 or more.", name),
      x = sprintf(
        "%s negative or infinite; the first is %s, in row %d.",
        count_of(length(bad), "is", "are"),
        describe_value(x[[bad[[1]]]]),
        bad[[1]]
      )
    )
  }
  if (highest > 1e280 || (highest > 0 && highest < 1e-280)) {
    abort_isoroc(
      sprintf("The largest of `%s` must lie between 1e-280 and 1e280.", name),
      i = "Rescale the weights: only their ratios matter."
    )
  }
  extremes
}

# Counts resampled as rows, or weights as cases, would give a wrong result.
check_weights_declared <- function(cases) {
  name <- cases$undeclared
  x <- if (!is.null(name)) cases$weights
  if (any(x > 1, na.rm = TRUE) && all(x == floor(x), na.rm = TRUE)) {
    abort_isoroc(
      sprintf("Say whether `%s` counts cases, with `frequency`.", name),
      i = "`TRUE`: a row stands for that many independent cases.",
      i = "`FALSE`: a row is one case, which matters that much."
    )
  }
}
