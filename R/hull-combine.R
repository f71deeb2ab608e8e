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
#'   Name the arguments to name the models. A set with groups, given alone, is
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
  inputs <- lapply(inputs, as_hull_arg, "x")
  set <- inputs[[1]]
  groups <- groups_of(set)
  if (length(inputs) > 1 || !"model" %in% setdiff(names(key_of(set)), groups)) {
    return(joint_hull(name_models(inputs)))
  }
  split <- vctrs::vec_group_loc(key_of(set)[groups])
  build_set(split$key, groups, function(i) {
    rows <- split$loc[[i]]
    joint_hull(rlang::set_names(members_of(set)[rows], key_of(set)$model[rows]))
  })
}

# A named list of single hulls. A name comes from the argument, else from the
# set, else from the score column, else from the position.
name_models <- function(inputs) {
  models <- do.call(
    c,
    unname(Map(inputs, rlang::names2(inputs), f = function(x, name) {
      members <- x$members %||% list(x)
      if (is_set(x)) {
        members <- rlang::set_names(members_of(x), key_labels(key_of(x)))
      }
      if (is.null(names(members))) {
        own <- if (is.null(x$about$columns$truth)) "" else x$about$columns$score
        names(members) <- if (nzchar(name)) name else own
      } else if (nzchar(name)) {
        names(members) <- paste0(name, ": ", names(members))
      }
      members
    }))
  )
  unnamed <- names(models) == ""
  names(models)[unnamed] <- paste0("model_", which(unnamed))
  rlang::set_names(models, make.unique(names(models), sep = "_"))
}

joint_hull <- function(models) {
  totals <- unique(lapply(models, function(x) total_of(x$vertices)))
  same_cases <- length(totals) == 1
  about <- joint_about(models, same_cases)
  points <- stack_tables(lapply(models, function(x) {
    new_table(!!!if (same_cases) x$vertices[-1] else rates_of(x$vertices))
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
    vertices = c(list(threshold = NA_real_ * rows), points[rows, ]),
    table = table,
    members = models,
    auc = NA_real_,
    about = about,
    n_dropped = max(vapply(models, `[[`, 0, "n_dropped"))
  )
}

joint_about <- function(models, same_cases) {
  abouts <- lapply(models, `[[`, "about")
  classes <- lapply(abouts, `[[`, "classes")
  named <- Filter(function(x) !identical(x, new_about()$classes), classes)
  for (other in named[-1]) {
    if (any(other$pos %in% named[[1]]$neg)) {
      abort_isoroc(
        "The hulls disagree on which class is positive.",
        x = sprintf(
          "One has %s and another %s.",
          quoted(named[[1]]$pos[[1]]),
          quoted(other$pos[[1]])
        )
      )
    }
  }
  new_about(
    c(named, classes)[[1]],
    sampling = if (same_cases) abouts[[1]]$sampling else "unknown"
  )
}

describe_contributors <- function(hull) {
  if (is.null(hull$members)) {
    return(NULL)
  }
  inner <- utils::head(hull$table$model[-1], -1)
  counts <- table(factor(inner, names(hull$members)))
  sprintf(
    "Between its ends, %s.",
    enumerate(paste(bare_label(names(counts)), "has", counts), max = 20)
  )
}
