# Results by group, which also hold the result of all groups together.

# `overall` is worked out only if `x` has groups.
by_group <- function(x, overall) {
  if (length(groups_of(x)) == 0) {
    return(x)
  }
  structure(x, overall = overall, class = c("isoroc_by_group", class(x)))
}

# For each model, the result on all the cases.
whole_of <- function(x) attr(x, "overall") %||% x

# For each model, f(the list of its groups' members).
across_groups <- function(x, f) {
  key <- key_of(x)
  models <- vctrs::vec_group_loc(key[setdiff(names(key), groups_of(x))])
  build_set(models$key, character(), function(i) {
    f(members_of(x)[models$loc[[i]]])
  })
}

#' @rdname assess
#' @export
tidy.isoroc_by_group <- function(x, overall = FALSE, ...) {
  check_flag(overall, "overall")
  tidy.isoroc_set(if (overall) with_overall(x) else x, ...)
}

#' @rdname assess
#' @export
glance.isoroc_by_group <- function(x, overall = FALSE, ...) {
  check_flag(overall, "overall")
  glance.isoroc_set(if (overall) with_overall(x) else x, ...)
}

# The set with a further member for all the groups of each model, and a last key
# column that says which those are.
with_overall <- function(x) {
  overall <- whole_of(x)
  key <- vctrs::vec_rbind(key_of(x), key_of(overall))
  flag <- utils::tail(make.unique(c(names(key), "overall"), "_"), 1)
  key[[flag]] <- seq_len(nrow(key)) > length(x)
  new_set(c(members_of(x), members_of(overall)), key, groups_of(x))
}

# The same for showing: the groups are text, and say "Overall".
with_overall_named <- function(x, n = Inf) {
  all <- with_overall(x)
  key <- key_of(all)
  is_overall <- key[[ncol(key)]]
  key <- key[-ncol(key)]
  for (group in groups_of(x)) {
    name <- if (group == groups_of(x)[[1]]) "Overall" else "all"
    key[[group]] <- replace(key_text(key)[[group]], is_overall, name)
  }
  new_set(members_of(all), key, groups_of(x))[is_overall | seq_along(all) <= n]
}

#' @export
facts_of.isoroc_by_group <- function(x, n = 20, ...) {
  groups <- facts_of.isoroc_set(x, n, ...)
  tables <- facts_of.isoroc_set(with_overall_named(x, n), Inf, ...)$tables
  last <- length(tables)
  tables[[last]]$footnote <- rev(groups$tables)[[1]]$footnote
  new_facts(groups$title, tables, groups$sentences)
}
