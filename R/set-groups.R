# Between the groups of a data frame and the members of a set.

# The key and rows of each group of a data frame, and the group `of` each row;
# one group if it has none.
data_groups <- function(data, ignore = character()) {
  columns <- character()
  if (inherits(data, "grouped_df")) {
    check_installed("dplyr", "for grouped data")
    columns <- setdiff(dplyr::group_vars(data), ignore)
  }
  if (length(columns) == 0) {
    return(list(key = no_key, rows = list(NULL)))
  }
  data <- dplyr::grouped_df(data, columns)
  groups <- dplyr::group_data(data)
  check_key_text(groups[columns])
  of <- dplyr::group_indices(data)
  list(key = groups[columns], rows = as.list(groups$.rows), of = of)
}

# For each member, the rows of `data` in its group; NULL stands for all. `sizes`
# may say how many of the user's rows each stands for. The attribute `lost`
# counts those that have no member.
member_rows <- function(x, data, arg, fate, sizes = NULL) {
  columns <- groups_of(x)
  if (length(columns) == 0) {
    return(vector("list", nrow(key_of(x))))
  }
  if (!is.data.frame(data) || !all(columns %in% names(data))) {
    abort_isoroc(
      sprintf(
        "`%s` must be a data frame with the %s %s.",
        arg,
        if (length(columns) == 1) "column" else "columns",
        enumerate(backtick(columns))
      ),
      i = "Each group has its own result. To use one for all rows: `x[[1]]`."
    )
  }
  found <- vctrs::vec_group_loc(new_table(!!!.subset(data, columns)))
  check_key_text(found$key)
  place <- match_keys(key_of(x)[columns], found$key)
  stray <- !seq_len(nrow(found)) %in% place
  lost <- unlist(found$loc[stray])
  lost <- if (is.null(sizes)) length(lost) else sum(sizes[lost])
  if (any(stray)) {
    strays <- enumerate(key_labels(found$key[stray, ]))
    warn_isoroc(
      sprintf("The set has no member for %s.", strays),
      i = paste0(count_of(lost, "row"), ": ", fate)
    )
  }
  structure(lapply(found$loc[place], as.integer), lost = if (lost > 0) lost)
}

check_key_text <- function(key) {
  for (name in names(Filter(is_words, as.list(key)))) {
    as_text(key[[name]], name)
  }
}

# By value; by text where the types have no values in common.
match_keys <- function(ours, theirs) {
  for (name in names(ours)) {
    both <- lapply(list(ours[[name]], theirs[[name]]), bare_values)
    both <- if (any(vapply(both, is.character, NA))) {
      as_same_text(both)
    } else {
      tryCatch(
        vctrs::vec_cast_common(!!!lapply(both, `attr<-`, "labels", NULL)),
        vctrs_error = function(error) as_same_text(both)
      )
    }
    ours[[name]] <- both[[1]]
    theirs[[name]] <- both[[2]]
  }
  vctrs::vec_match(ours, theirs)
}

as_same_text <- function(both) {
  first <- spelled_like(both[[1]], as.character(both[[2]]))
  list(first, spelled_like(both[[2]], first))
}

# The set of make(score column, rows), for each model and group.
map_models <- function(scores, groups, make) {
  if (length(scores) == 1 && length(groups$key) == 0) {
    return(make(scores, groups$rows[[1]]))
  }
  model <- rep(scores, each = nrow(groups$key))
  group <- rep(seq_len(nrow(groups$key)), times = length(scores))
  key <- vctrs::vec_slice(groups$key, group)
  if (length(scores) > 1) {
    if ("model" %in% names(key)) {
      abort_isoroc(
        "With several scores, no group column can be called `model`.",
        i = "That name goes to the score columns. Rename the group column."
      )
    }
    key <- new_table(model = model, key)
  }
  build_set(key, names(groups$key), function(i) {
    make(model[[i]], groups$rows[[group[[i]]]])
  })
}

# Each member of a result knows the rows of the whole data that had no member.
with_unmatched <- function(result, n) {
  if (is.null(n)) {
    return(result)
  }
  map_set(result, function(member) replace(member, "n_unmatched", as.double(n)))
}
