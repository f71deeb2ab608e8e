# Cases: truth, one or more scores and weights, checked together. Every function
# that takes labelled data reads it through here.

# `truth` and `weights` are lists of one named column (or none, for weights),
# and `scores` of one or more. With `about`, the columns are read as new data
# for a result that was designed earlier.
read_cases <- function(
  truth,
  scores,
  weights,
  na_rm,
  positive = NULL,
  frequency = NULL,
  about = NULL
) {
  check_flag(na_rm, "na_rm")
  labels <- read_truth(truth[[1]], names(truth), positive, about$classes)
  scores <- Map(scores, names(scores), f = function(x, name) {
    if (is.null(about)) {
      return(read_score(x, name))
    }
    list(values = read_new_score(x, name, about$levels), levels = about$levels)
  })
  weighing <- read_weights(
    c(weights, list(NULL))[[1]],
    names(weights),
    frequency
  )
  values <- lapply(scores, `[[`, "values")
  numbers <- c(values, lapply(weights, function(...) weighing$values))
  check_lengths(c(lapply(truth, function(...) labels$is_positive), numbers))

  missing <- c(
    if (!is.null(labels$missing)) lapply(truth, function(...) labels$missing),
    lapply(Filter(anyNA, numbers), is.na)
  )
  if (length(missing) > 0 && !na_rm) {
    abort_missing(missing)
  }
  list(
    classes = labels$classes,
    is_positive = labels$is_positive,
    scores = values,
    levels = lapply(scores, `[[`, "levels"),
    weights = weighing$values,
    sampling = weighing$sampling,
    missing = Reduce(`|`, missing)
  )
}

check_lengths <- function(columns) {
  sizes <- lengths(columns)
  if (any(sizes != sizes[[1]])) {
    abort_isoroc(
      sprintf(
        "%s must have the same length.",
        enumerate(backtick(names(columns)))
      ),
      x = sprintf("Their lengths are %s.", enumerate(format_count(sizes)))
    )
  }
  if (sizes[[1]] > .Machine$integer.max) {
    abort_isoroc("There are more rows than the limit of 2,147,483,647.")
  }
}

abort_missing <- function(missing) {
  counts <- vapply(missing, sum, 0)
  abort_isoroc(
    sprintf(
      "%s a missing value: %s.",
      count_of(sum(Reduce(`|`, missing)), "row has", "rows have"),
      enumerate(sprintf("%s in `%s`", format_count(counts), names(counts)))
    ),
    i = "Set `na_rm = TRUE` to drop such rows."
  )
}

# The usable cases among `rows` (NULL for all), and the number `n_dropped` for
# a missing value. A weight of zero drops its row too.
complete_cases <- function(cases, rows = NULL) {
  if (!is.null(rows)) {
    cases <- slice_cases(cases, rows)
  }
  cases$n_dropped <- as.double(sum(cases$missing))
  if (cases$n_dropped > 0) {
    cases <- slice_cases(cases, which(!cases$missing))
  }
  if (min(cases$weights, 1) == 0) {
    cases <- slice_cases(cases, which(cases$weights > 0))
  }
  cases
}

slice_cases <- function(cases, rows) {
  cases$scores <- lapply(cases$scores, `[`, rows)
  for (field in c("is_positive", "weights", "missing")) {
    cases[field] <- list(cases[[field]][rows])
  }
  cases
}

tally_cases <- function(cases, direction, model = 1) {
  cpp_tally(
    cases$scores[[model]],
    cases$is_positive,
    cases$weights,
    direction == "lower",
    thread_count()
  )
}
