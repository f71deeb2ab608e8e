#' Sets of results
#'
#' Several score columns, or data grouped with `dplyr::group_by()`, give a set:
#' a list of results with a key table, one row for each. The key has the column
#' `model` if there are several scores, and then the group columns.
#'
#' Every function that takes a result takes a set of them, and returns a set
#' with the same key. A member that has no result, such as a group with one
#' class, is left out with a warning that names it.
#'
#' @param x,object A set.
#' @param i Members, by position, by name or as a logical vector.
#' @param n The most members to print.
#' @param ... Passed on to the members' method.
#' @return `tidy()` and `glance()` stack the members' tables, with the key
#'   first. A key column that has the name of a result column gets the suffix
#'   `_group`, and thresholds become text if the models' scales are not all
#'   numeric or all the same levels. `x[i]` is a smaller set, and `x[[i]]` one
#'   member. `autoplot()` draws all members in one plot.
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), positive = "Yes")
#' hulls
#' glance(rule_reliable(hulls, pos = 0.7, neg = 0.9))
#' hulls[["glu"]]
#' @name isoroc_set
NULL

# `groups` names the key columns that are columns of the user's data.
new_set <- function(members, key, groups = character()) {
  names(members) <- do.call(paste, c(unname(key_text(key)), sep = ", "))
  structure(
    members,
    key = key,
    groups = groups,
    class = c("isoroc_set", "isoroc_result")
  )
}

is_set <- function(x) inherits(x, "isoroc_set")

first_member <- function(x) if (is_set(x)) x[[1]] else x

members_of <- function(x) if (is_set(x)) unname(c(unclass(x))) else list(x)

# A lone result has a key of one row and no columns.
key_of <- function(x) {
  if (is_set(x)) attr(x, "key") else tibble::new_tibble(list(), nrow = 1L)
}

# The key for the values of one argument: none, if there is only one.
key_for <- function(...) {
  if (length(..1) > 1) new_table(...) else key_of(NULL)
}

groups_of <- function(x) attr(x, "groups") %||% character()

key_text <- function(key) lapply(key, function(x) paste(as.character(x)))

# Each row of a key in words, such as "glu, site = A".
key_labels <- function(key) {
  if (ncol(key) == 0) {
    return(rep("", nrow(key)))
  }
  text <- key_text(key)
  prefix <- ifelse(
    names(key) %in% c("model", "selection"),
    "",
    paste(names(key), "= ")
  )
  parts <- Map(paste0, prefix, text)
  parts <- lapply(parts, function(part) {
    replace(part, part == "confidence = NA", "no guarantee")
  })
  do.call(paste, c(unname(parts), sep = ", "))
}

# The one way in which a verb reaches the members of a set.
map_set <- function(x, f) {
  members <- members_of(x)
  build_set(key_of(x), groups_of(x), function(i) f(members[[i]]))
}

# The set of make(i) for each row of `key`; with no key columns, the one result.
# A member may itself be a set, whose key then follows the outer one. Whatever a
# member signals is passed on with the member's name.
build_set <- function(key, groups, make) {
  if (ncol(key) == 0) {
    return(make(1L))
  }
  if (nrow(key) == 0) {
    abort_degenerate("There are no rows, and so no groups.")
  }
  members <- vector("list", nrow(key))
  heard <- list()
  for (i in seq_along(members)) {
    attempt <- overhear(make(i))
    members[i] <- list(attempt$value)
    for (condition in attempt$conditions) {
      condition$member <- key_labels(vctrs::vec_slice(key, i))
      if (
        inherits(condition, "isoroc_error") &&
          !inherits(condition, "isoroc_degenerate")
      ) {
        relay(list(condition), abort_isoroc)
      }
      heard[[length(heard) + 1]] <- condition
    }
  }
  kept <- !vapply(members, is.null, NA)
  relay_by_kind(heard, any(kept))
  flatten_set(members[kept], vctrs::vec_slice(key, kept), groups)
}

# The `value` of some code, or NULL after an error, and the package's own
# `conditions`, which go no further.
overhear <- function(code) {
  conditions <- list()
  note <- function(condition) {
    conditions[[length(conditions) + 1]] <<- condition
    NULL
  }
  value <- tryCatch(
    withCallingHandlers(code, isoroc_warning = function(warning) {
      note(warning)
      invokeRestart("muffleWarning")
    }),
    isoroc_error = note
  )
  list(value = value, conditions = conditions)
}

relay_by_kind <- function(conditions, any_kept) {
  kinds <- vapply(conditions, function(condition) class(condition)[[1]], "")
  for (kind in unique(kinds)) {
    alike <- conditions[kinds == kind]
    if (kind != "isoroc_degenerate") {
      relay(alike, warn_isoroc)
    } else if (any_kept) {
      relay(alike, warn_isoroc, "The set holds the other results.")
    } else {
      relay(alike, abort_isoroc)
    }
  }
}

# Signals conditions of one kind as one, which spells out the first few.
relay <- function(conditions, signal, note = NULL) {
  members <- vapply(conditions, `[[`, "", "member")
  shown <- seq_len(min(3, length(conditions)))
  lines <- unlist(lapply(shown, function(i) {
    lines <- conditions[[i]]$lines
    lines[[1]] <- sprintf("For %s: %s", members[[i]], lines[[1]])
    lines
  }))
  others <- unique(members[-shown])
  signal(
    lines,
    if (length(others) > 0) {
      sprintf("Likewise for %s.", enumerate(others, max = 20))
    },
    i = note,
    fields = if (!is.null(conditions[[1]]$reach)) {
      list(reach = rlang::set_names(lapply(conditions, `[[`, "reach"), members))
    },
    class = utils::head(
      grep("^isoroc_", class(conditions[[1]]), value = TRUE),
      -1
    )
  )
}

flatten_set <- function(members, key, groups) {
  if (!is_set(members[[1]])) {
    return(new_set(members, key, groups))
  }
  new_set(
    do.call(c, lapply(members, members_of)),
    with_key(key, lapply(members, key_of)),
    union(groups, groups_of(members[[1]]))
  )
}

# Stacks one table for each row of the key, with the key in front.
with_key <- function(key, tables) {
  body <- stack_tables(tables)
  rows <- rep(seq_along(tables), vapply(tables, nrow, 0L))
  key <- vctrs::vec_slice(key, rows)
  # A column that says what the key does would only repeat it.
  repeated <- Filter(
    function(name) identical(key[[name]], body[[name]]),
    intersect(names(key), names(body))
  )
  body <- body[
    !names(body) %in% intersect(repeated, c("confidence", "prevalence"))
  ]
  while (any(clash <- names(key) %in% names(body))) {
    names(key)[clash] <- paste0(names(key)[clash], "_group")
  }
  vctrs::vec_cbind(key, body, .name_repair = "minimal")
}

# The key and rows of each group of a data frame; one group if it has none.
data_groups <- function(data, ignore = character()) {
  columns <- character()
  if (inherits(data, "grouped_df")) {
    check_installed("dplyr", "for grouped data")
    columns <- setdiff(dplyr::group_vars(data), ignore)
  }
  if (length(columns) == 0) {
    return(list(key = key_of(NULL), rows = list(NULL)))
  }
  groups <- dplyr::group_data(dplyr::grouped_df(data, columns))
  list(key = groups[columns], rows = as.list(groups$.rows))
}

# For each member, the rows of `data` in its group; NULL stands for all.
member_rows <- function(x, data, arg, fate) {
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
  place <- match_keys(key_of(x)[columns], found$key)
  stray <- !seq_len(nrow(found)) %in% place
  if (any(stray)) {
    warn_isoroc(
      sprintf(
        "The set has no member for %s.",
        enumerate(key_labels(found$key[stray, ]))
      ),
      i = paste0(count_of(sum(lengths(found$loc[stray])), "row"), ": ", fate)
    )
  }
  lapply(found$loc[place], as.integer)
}

# By value; by text where the types have no values in common.
match_keys <- function(ours, theirs) {
  for (name in names(ours)) {
    both <- list(ours[[name]], theirs[[name]])
    both <- tryCatch(
      vctrs::vec_cast_common(!!!both),
      vctrs_error = function(error) lapply(both, as.character)
    )
    ours[[name]] <- both[[1]]
    theirs[[name]] <- both[[2]]
  }
  vctrs::vec_match(ours, theirs)
}

#' @rdname isoroc_set
#' @export
tidy.isoroc_set <- function(x, ...) {
  with_key(key_of(x), lapply(members_of(x), tidy, ...))
}

#' @rdname isoroc_set
#' @export
glance.isoroc_set <- function(x, ...) {
  with_key(key_of(x), lapply(members_of(x), glance, ...))
}

#' @rdname isoroc_set
#' @export
autoplot.isoroc_set <- function(object, ...) {
  # Each kind's method draws a lone result and a set of them alike.
  draw <- utils::getS3method("autoplot", class(object[[1]])[[1]])
  draw(object, ...)
}

#' @rdname isoroc_set
#' @export
`[.isoroc_set` <- function(x, i) {
  rows <- rlang::set_names(seq_along(x), names(x))[i]
  if (length(rows) == 0 || anyNA(rows)) {
    abort_isoroc(
      "The index must pick members of the set, and at least one.",
      i = sprintf("The members are %s.", enumerate(quoted(names(x))))
    )
  }
  new_set(members_of(x)[rows], vctrs::vec_slice(key_of(x), rows), groups_of(x))
}

#' @rdname isoroc_set
#' @export
format.isoroc_set <- function(x, n = 20, ...) {
  check_no_dots(...)
  n <- as_numbers(n, "n", "a number of 1 or more", function(n) n >= 1)
  shown <- x[seq_len(min(n, length(x)))]
  synopses <- lapply(members_of(shown), synopsis)
  rows <- stack_tables(lapply(synopses, function(one) new_table(!!!one$row)))
  key <- lapply(key_text(key_of(shown)), bare_label)
  blocks(
    sprintf("A set of %d: %s", length(x), synopses[[1]]$title),
    c(
      format_table(c(key, rows), left = length(key)),
      if (length(x) > n) {
        sprintf("  ... and %d more: see glance().", length(x) - length(shown))
      }
    ),
    if (!is.null(synopses[[1]]$compare)) synopses[[1]]$compare(x),
    paragraph(unique(unlist(lapply(synopses, `[[`, "notes"))))
  )
}
