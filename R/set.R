#' Sets of results
#'
#' Several score columns, or data grouped with `dplyr::group_by()`, give a set:
#' a list of results with a key table, one row for each. The key has the column
#' `model` if there are several scores, and then the group columns.
#'
#' Every function that takes a result takes a set of them, and returns a set
#' with the same key. A member that has no result, such as the cost curve of a
#' group with one class, is left out with a warning that names it.
#'
#' @section Making a set with `c()`:
#' `c(ours = rule, guideline = published)` makes a set of rules, hulls or other
#' results of one kind, with the names as its `model`. A result without a name
#' is called after its score. Beside a grouped set, a lone rule stands for
#' every group. Sets that have different members are joined as they are.
#' Cascades can join two-class rules, and selective rules can join Chow's for
#' many classes; such a set has no plot, but its assessment and comparison do.
#'
#' @section Arguments that differ by member:
#' The targets, costs, `max` and `prevalence` of a `rule_*()` function may
#' differ by member, and so may `direction` and a manual rule's thresholds. Name
#' them after the models or the groups:
#'
#' * a vector, such as `pos = c(north = 0.9, south = 0.8)`;
#' * a target of such a vector, as in `iso_sensitivity(c(north = 0.9, south =
#'   0.95))`;
#' * a list, such as `pos = list(north = iso_ppv(0.9), south = NULL)`;
#' * if it takes several key columns, a data frame of those and one of values.
#'
#' Every member needs a value. For a target, a cost or `max`, a name that is no
#' member's is an error.
#'
#' @param x,object A set.
#' @param i Members, by position, by name or as a logical vector.
#' @param n The most members to print.
#' @param ... Passed on to the members' method. For `c()`, results of one kind,
#'   or sets of them.
#' @return `tidy()` and `glance()` stack the members' tables, with the key
#'   first. A key column that has the name of a result column gets the suffix
#'   `_group`, and thresholds become text if the models' scales are not all
#'   numeric or all the same levels. `x[i]` is a smaller set, `x[[i]]` one
#'   member, and `c()` a larger set; a set cannot be changed in place.
#'   `autoplot()` draws all members in one plot. If new data had rows of a group
#'   without a member, `glance()` has their total in every row, as
#'   `n_unmatched`.
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), positive = "Yes")
#' hulls
#' glance(rule_reliable(hulls, pos = 0.7, neg = 0.9))
#' hulls[["glu"]]
#'
#' c(
#'   strict = rule_reliable(hulls[["glu"]], pos = 0.8, neg = 0.9),
#'   loose = rule_reliable(hulls[["glu"]], pos = 0.7, neg = 0.8)
#' )
#' @name isoroc_set
NULL

# `groups` names the key columns that are columns of the user's data.
new_set <- function(members, key, groups = character()) {
  names(members) <- do.call(paste, c(unname(key_text(key)), sep = ", "))
  class <- c("isoroc_set", "isoroc_result")
  structure(members, key = key, groups = groups, class = class)
}

is_set <- function(x) inherits(x, "isoroc_set")

first_member <- function(x) upgrade(if (is_set(x)) .subset2(x, 1) else x)

members_of <- function(x) {
  lapply(if (is_set(x)) unname(as.list(x)) else list(x), upgrade)
}

kinds_of <- function(x) {
  members <- if (is_set(x)) unclass(x) else list(x)
  unique(vapply(members, function(member) class(member)[[1]], ""))
}

# A lone result has a key of one row and no columns.
key_of <- function(x) if (is_set(x)) attr(x, "key") else no_key

no_key <- tibble::new_tibble(list(), nrow = 1L)

# The key for the values of one argument: none, if there is only one.
key_for <- function(...) {
  if (length(..1) > 1) new_table(...) else no_key
}

groups_of <- function(x) attr(x, "groups") %||% character()

key_text <- function(key) {
  # as.character() of a time differs between versions of R.
  text <- function(x) if (inherits(x, "POSIXt")) format(x) else as.character(x)
  lapply(key, function(x) paste(text(x)))
}

# Each row of a key in words, such as "glu, site = A".
key_labels <- function(key) {
  if (ncol(key) == 0) {
    return(rep("", nrow(key)))
  }
  text <- key_text(key)
  is_bare <- names(key) %in% c("model", "selection")
  prefix <- ifelse(is_bare, "", paste(names(key), "= "))
  parts <- Map(prefix, text, f = function(name, value) {
    paste0(ifelse(value == "Overall", "", name), value)
  })
  parts <- lapply(parts, function(part) {
    replace(part, part == "confidence = NA", "no guarantee")
  })
  do.call(paste, c(unname(parts), sep = ", "))
}

# A set's key as text, for showing.
reader_key <- function(key) {
  text <- lapply(key_text(key), function(x) bare_label(reader_names(x)))
  rlang::set_names(text, visible(reader_names(names(key))))
}

# Each row of a key in the reader's words, such as "glucose, site = A".
reader_labels <- function(key) {
  key[] <- lapply(key_text(key), reader_names)
  key_labels(rlang::set_names(key, reader_names(names(key))))
}

# The rows of new data whose group had no member, or NULL.
count_unmatched <- function(x) {
  counts <- unlist(lapply(members_of(x), `[[`, "n_unmatched"))
  if (length(counts) > 0) max(counts)
}

# Stacks one table for each row of the key, with the key in front.
with_key <- function(key, tables) {
  body <- stack_tables(tables)
  rows <- rep(seq_along(tables), vapply(tables, nrow, 0L))
  key <- vctrs::vec_slice(key, rows)
  # A column that says what the key does would only repeat it.
  shared <- intersect(names(key), c("confidence", "prevalence"))
  repeated <- Filter(function(x) identical(key[[x]], body[[x]]), shared)
  body <- body[!names(body) %in% repeated]
  while (any(clash <- names(key) %in% names(body))) {
    names(key)[clash] <- paste0(names(key)[clash], "_group")
  }
  vctrs::vec_cbind(key, body, .name_repair = "minimal")
}

#' @rdname isoroc_set
#' @export
tidy.isoroc_set <- function(x, ...) {
  with_key(key_of(x), lapply(members_of(x), tidy, ...))
}

#' @rdname isoroc_set
#' @export
glance.isoroc_set <- function(x, ...) {
  table <- with_key(key_of(x), lapply(members_of(x), glance, ...))
  table$n_unmatched <- count_unmatched(x)
  table
}

#' @rdname isoroc_set
#' @export
autoplot.isoroc_set <- function(object, ...) {
  kinds <- kinds_of(object)
  if (length(kinds) > 1 && is_rule(object)) {
    abort_isoroc(
      "Rules of different kinds have no common plot.",
      i = "Plot `x[[i]]`, or the result of `assess()` or `compare_rules()`."
    )
  }
  # Each kind's method draws a lone result and a set of them alike.
  draw <- utils::getS3method("autoplot", kinds[[1]])
  draw(object, ...)
}

#' @rdname isoroc_set
#' @export
`[.isoroc_set` <- function(x, i, ...) {
  if (missing(i)) {
    i <- TRUE
  }
  rows <- member_positions(x, i, ...)
  new_set(members_of(x)[rows], vctrs::vec_slice(key_of(x), rows), groups_of(x))
}

#' @rdname isoroc_set
#' @export
`[[.isoroc_set` <- function(x, i, ...) {
  check_given(i)
  row <- member_positions(x, i, ...)
  if (length(row) > 1) {
    abort_isoroc("`x[[i]]` takes one member. For several, use `x[i]`.")
  }
  .subset2(x, row)
}

member_positions <- function(x, i, ...) {
  rows <- if (...length() == 0) {
    positions <- rlang::set_names(seq_along(x), names(x))
    tryCatch(positions[i], error = function(error) NULL)
  }
  if (length(rows) == 0 || anyNA(rows)) {
    abort_isoroc(
      "A set takes one index, which must pick at least one of its members.",
      i = sprintf("The members are %s.", enumerate(quoted(names(x))))
    )
  }
  rows
}

# A member that changed place would be shown under another's key.
refuse_change <- function(x, ..., value) {
  abort_isoroc(
    "A set cannot be changed in place, since its key would no longer fit.",
    i = "Take members with `x[i]`, join sets with `c()`, or use `as.list(x)`."
  )
}

#' @export
`[<-.isoroc_set` <- refuse_change

#' @export
`[[<-.isoroc_set` <- refuse_change

#' @export
`$<-.isoroc_set` <- function(x, name, value) refuse_change()

#' @export
`names<-.isoroc_set` <- function(x, value) refuse_change()

#' @export
as.list.isoroc_set <- function(x, ...) c(unclass(x))


# Of a result, or of a set's members.
is_rule <- function(x) endsWith(class(first_member(x))[[1]], "_rule")
