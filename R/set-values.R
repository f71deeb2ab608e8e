# Arguments whose value differs from one member of a set to the next.

# These state what is wanted, so a name that is no member's is a slip. Others
# describe the data, and may cover more groups than a set has.
is_wanted <- function(arg) {
  grepl("^(pos|neg|accuracy|target|max|skew)$|^(cost|benefit)_", arg)
}

# A list with the value of `arg` for each row of `key`. The user gave one value
# for all, a vector or list named after the values of a key column, or a data
# frame of key columns and one of values. The verb checks the values themselves.
member_values <- function(value, key, arg) {
  if (rlang::is_bare_list(value) && is.null(names(value))) {
    parts <- lapply(value, member_values, key, arg)
    return(lapply(seq_len(nrow(key)), function(i) lapply(parts, `[[`, i)))
  }
  if (!is.null(attr(value, "by_member"))) {
    value <- attr(value, "by_member")
  }
  given <- if (is.data.frame(value)) {
    tabled_values(value, key, arg)
  } else if (is.atomic(value) || rlang::is_bare_list(value)) {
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

# NULL if the names are not meant for members: one value's, as that of
# prop.table(x)["yes"] or costs["fn"], or those of the two classes.
named_values <- function(values, key, arg) {
  names <- names(values)
  named <- vapply(key_text(key), function(x) mean(x %in% names), 0)
  is_lenient <- !is_wanted(arg)
  is_own <- all(names %in% c("pos", "neg", arg, strsplit(arg, "_")[[1]]))
  if (all(named == 0) && (is_own || is_lenient && length(values) == 1)) {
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
  members <- unique(key_text(key)[[column]])
  stray <- setdiff(names, members)
  if (!is_lenient && length(stray) > 0) {
    abort_isoroc(
      sprintf("`%s` names %s, which is no member.", arg, quoted(stray[[1]])),
      i = suggest(stray[[1]], members, quoted) %||%
        sprintf("The members are %s.", enumerate(quoted(members))),
      i = if (all(named == 0)) "What is for all members must have no names."
    )
  }
  list(key = new_table(!!column := names), values = values)
}
