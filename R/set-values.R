# Arguments whose value differs from one member of a set to the next.

# A list with the value of `arg` for each row of `key`. The user gave one value
# for all, a vector named after the values of a key column, or a data frame of
# key columns and one of values. The verb checks the values themselves.
member_values <- function(value, key, arg) {
  given <- if (is.data.frame(value)) {
    tabled_values(value, key, arg)
  } else if (is.atomic(value) && !is.null(names(value))) {
    named_values(value, key, arg)
  }
  if (is.null(given)) {
    return(rep(list(value), nrow(key)))
  }
  key <- key[names(given$key)]
  listed <- function(key) enumerate(unique(key_labels(key)))
  twice <- vctrs::vec_duplicate_detect(given$key)
  if (any(twice)) {
    twice <- listed(given$key[twice, ])
    abort_isoroc(sprintf("`%s` has more than one value for %s.", arg, twice))
  }
  place <- match_keys(key, given$key)
  if (anyNA(place)) {
    abort_isoroc(
      sprintf("`%s` has no value for %s.", arg, listed(key[is.na(place), ])),
      i = sprintf("It has values for %s.", listed(given$key))
    )
  }
  lapply(place, function(i) given$values[[i]])
}

tabled_values <- function(table, key, arg) {
  by <- names(table) %in% names(key)
  if (!any(by) || sum(!by) != 1) {
    abort_isoroc(
      sprintf(
        "As a data frame, `%s` needs key columns and one column of values.",
        arg
      ),
      x = sprintf("Its columns are %s.", enumerate(backtick(names(table)))),
      i = sprintf("The key has %s.", enumerate(backtick(names(key))))
    )
  }
  list(key = new_table(!!!.subset(table, by)), values = table[[which(!by)]])
}

# NULL for one value whose name is no member's, as prop.table(x)["yes"] has.
named_values <- function(values, key, arg) {
  named <- vapply(key_text(key), function(x) mean(x %in% names(values)), 0)
  if (length(values) == 1 && all(named == 0)) {
    return(NULL)
  }
  if (sum(named == 1) > 1) {
    columns <- enumerate(backtick(names(key)[named == 1]), "or")
    abort_isoroc(
      sprintf("The names of `%s` could be those of %s.", arg, columns),
      i = "Give a data frame of the key column that you mean, and the values."
    )
  }
  column <- names(key)[[which.max(named)]]
  list(key = new_table(!!column := names(values)), values = values)
}
