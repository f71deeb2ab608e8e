# A case specification says how to read labelled cases. An exported function
# makes one, and everything below it takes that in place of its arguments.

# `columns` are quosures, by argument. A caller that allows cases without a
# label adds `unlabelled = TRUE`, and one that wants each case's `row` in the
# data among its extras adds `numbered = TRUE`.
case_spec <- function(
  columns = list(),
  positive = NULL,
  na_rm = FALSE,
  frequency = NULL,
  direction = "higher"
) {
  if (length(direction) < 2 || !rlang::is_named(direction)) {
    check_direction(direction)
  }
  list(
    columns = unclass(columns),
    positive = positive,
    na_rm = na_rm,
    frequency = frequency,
    direction = direction
  )
}

# One direction for each of the `scores`, by name.
directions_of <- function(spec, scores) {
  directions <- if (is.null(names(spec$direction))) {
    rep(spec$direction, length(scores))
  } else {
    key <- new_table(model = scores)
    unlist(member_values(spec$direction, key, "direction"))
  }
  lapply(directions, check_direction)
  rlang::set_names(directions, scores)
}

# The names of the columns, by argument; NULL for an optional one that is unset.
select_cases <- function(spec, data, score = NULL) {
  list(
    truth = select_column(data, spec$columns$truth, "truth"),
    score = score %||% select_columns(data, spec$columns$score, "score"),
    weights = select_optional(data, spec$columns$weights, "weights")
  )
}

# As rlang::enquos(), for arguments that select columns, each under its name.
case_columns <- function(...) {
  arguments <- rlang::enquos0(...)
  names <- lapply(arguments, rlang::quo_get_expr)
  names(names) <- as.character(names)
  defuse <- as.call(c(rlang::enquos, names))
  eval(defuse, rlang::quo_get_env(arguments[[1]]))
}
