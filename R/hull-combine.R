#' The joint hull of several models
#'
#' The joint hull holds the best that any of the models can do: under given
#' costs and prevalence, the best model and threshold are one of its vertices.
#'
#' No two-threshold rule can be designed on it. Two models can call one case
#' both positive and negative, and their hulls do not say how often. Give the
#' set of hulls to [rule_reliable()] instead, and compare the rules.
#'
#' @param x,... Hulls, [confusion()] matrices or [sets][isoroc_set] of hulls.
#'   Name the arguments to name the models. Grouped sets of several models are
#'   combined within each group.
#' @return A hull, whose `tidy()` has the further column `model`; or a set of
#'   them. If the models' class totals differ, they are combined on their rates
#'   and `glance()` has `NA` for the totals.
#' @inherit roc_hull references
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi, age), positive = "Yes")
#' joint <- combine_hulls(hulls)
#' tidy(joint)
#' autoplot(joint)
#' @export
combine_hulls <- function(x, ...) {
  inputs <- c(if (!missing(x)) list(x), rlang::list2(...))
  if (length(inputs) == 0) {
    check_given(x)
  }
  names <- rlang::names2(inputs)
  inputs <- Map(as_hull_arg, inputs, ifelse(nzchar(names), names, "..."))
  groups <- groups_of(inputs[[1]])
  if (!all(vapply(inputs, function(x) identical(groups_of(x), groups), NA))) {
    abort_isoroc("The sets must all be grouped by the same columns.")
  }
  models <- stack_tables(Map(list_models, inputs, names, seq_along(inputs)))
  # Groups of one model are the things to combine.
  one_model <- length(inputs) == 1 && length(unique(models$name)) == 1
  if (one_model && length(groups) > 0) {
    models$name <- key_labels(models$key)
    groups <- character()
  }
  split <- vctrs::vec_group_loc(models$key[groups])
  build_set(split$key, groups, function(i) {
    own <- models[split$loc[[i]], ]
    joint_hull(rlang::set_names(own$hull, make.unique(own$name, sep = "_")))
  })
}

# A row for each single `hull` in an argument, with its group `key` and a `name`
# from the argument, the set, the score column or, failing all, the position.
list_models <- function(x, arg, position) {
  key <- key_of(x)
  in_set <- key_labels(key[setdiff(names(key), groups_of(x))])
  stack_tables(Map(members_of(x), seq_len(nrow(key)), f = function(hull, i) {
    parts <- c(arg, in_set[[i]])
    name <- names(hull$members) %||%
      paste(parts[nzchar(parts)], collapse = ": ")
    if (identical(name, "")) {
      columns <- hull$about$columns
      name <- if (!is.null(columns$truth)) columns$score
      name <- name %||% paste0("model_", position)
    }
    new_table(
      name = name,
      hull = hull$members %||% list(hull),
      key = key[i, groups_of(x)]
    )
  }))
}

joint_hull <- function(models) {
  totals <- unique(lapply(models, function(x) total_of(x$vertices)))
  same_cases <- length(totals) == 1
  about <- joint_about(models, same_cases)
  points <- stack_tables(lapply(seq_along(models), function(member) {
    own <- models[[member]]$vertices
    counts <- if (same_cases) own[c("tp", "fp")] else rates_of(own)
    new_table(threshold = own$threshold, !!!counts, member = member)
  }))
  table <- stack_tables(Map(models, names(models), f = function(x, name) {
    new_table(vertex_table(x)[1:5], model = name)
  }))
  whole <- same_cases &&
    all(vapply(models, function(x) isTRUE(x$tally$whole), NA))
  rows <- cpp_hull_rows(points, total_of(points), whole)
  table <- table[rows, ]
  table$model[[1]] <- NA
  new_result(
    "hull",
    vertices = as.list(points[rows, ]),
    table = table,
    members = models,
    error_bound = Reduce(max, unlist(lapply(models, `[[`, "error_bound"))),
    about = about,
    n_dropped = max(vapply(models, `[[`, 0, "n_dropped"))
  )
}

joint_about <- function(models, same_cases) {
  abouts <- lapply(models, `[[`, "about")
  new_about(
    common_classes(abouts),
    sample = if (same_cases) sample_of(abouts[[1]]) else new_sample("unknown")
  )
}
