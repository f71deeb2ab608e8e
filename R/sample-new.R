# Labelled data on which earlier results are measured.

# The set of measure(member, cases): each member of `x` meets the rows of its
# own group, split by any further groups of `data`. All models see the same
# rows. For a lazy table, `edges_of(member)` says which thresholds matter: for
# each of its scores, a list of `at_least` and `above`.
map_new_cases <- function(spec, x, data, edges_of, measure) {
  members <- members_of(x)
  abouts <- lapply(members, abouts_of)
  every <- do.call(c, abouts)
  check_one_model(every, !rlang::quo_is_null(spec$columns$score))
  table <- if (is_lazy(data)) open_table(data)
  sample <- table$sample %||% data
  score_of <- function(about) {
    check_scored(about)
    select_or_recall(sample, spec$columns$score, "score", about$columns$score)
  }
  spec <- recall_optional(spec, sample, every)
  truth <- if (is_unset(spec$columns$truth)) recall(every, "truth")
  columns <- list(
    truth = select_or_recall(sample, spec$columns$truth, "truth", truth),
    weights = select_optional(sample, spec$columns$weights, "weights")
  )
  design <- every[[1]]
  same_weights <- identical(columns$weights, design$columns$weights)
  if (has_frequencies(design) && same_weights) {
    spec$frequency <- spec$frequency %||% TRUE
  }
  names(every) <- vapply(every, score_of, "")
  columns$score <- unique(names(every))
  merged <- NULL
  if (is_lazy(data)) {
    merged <- merge_by_edges(spec, x, data, table, columns, function(member) {
      own <- abouts_of(member)
      uses <- Map(c, edges_of(member), lapply(own, function(x) list(about = x)))
      rlang::set_names(uses, vapply(own, score_of, ""))
    })
    data <- merged$data
  }
  known <- list(classes = common_classes(every), abouts = every)
  cases <- read_columns(spec, data, columns, known, merged)
  rows <- member_rows(x, data, "data", "they are left out.", merged$rows)
  groups <- data_groups(data, ignore = groups_of(x))
  build_set(key_of(x), groups_of(x), function(i) {
    own_cases <- with_models(cases, vapply(abouts[[i]], score_of, ""))
    own <- groups_within(groups, rows[[i]])
    build_set(own$key, names(own$key), function(group) {
      usable <- complete_cases(own_cases, own$rows[[group]])
      check_some_rows(length(usable$is_positive), usable$n_dropped)
      measure(members[[i]], usable)
    })
  })
}

# One for each score that the result uses; a joint hull has several.
abouts_of <- function(result) {
  unname(lapply(result$members %||% list(result), `[[`, "about"))
}

check_one_model <- function(abouts, one_score) {
  columns <- unique(lapply(abouts, function(about) about$columns$score))
  if (length(columns) > 1 && one_score) {
    abort_isoroc(
      "There is one column of scores, but several models.",
      i = sprintf(
        "Give the data their columns: %s.",
        enumerate(backtick(unlist(columns)))
      )
    )
  }
}

# The groups that `rows` reach into, with those rows only.
groups_within <- function(groups, rows) {
  if (is.null(rows)) {
    return(groups)
  }
  if (ncol(groups$key) == 0) {
    return(list(key = groups$key, rows = list(rows)))
  }
  inside <- lapply(groups$rows, intersect, rows)
  kept <- lengths(inside) > 0
  list(key = vctrs::vec_slice(groups$key, kept), rows = inside[kept])
}

# The design data's column for `arg`. All models are measured on one truth, with
# one set of weights and clusters.
recall <- function(abouts, arg) {
  # A rule that was not designed on a data frame has no say.
  designed <- Filter(function(x) !is.null(x$columns$truth), abouts)
  if (length(designed) > 0) {
    abouts <- designed
  }
  known <- unique(lapply(abouts, function(x) x$columns[[arg]]))
  if (length(known) > 1) {
    abort_isoroc(
      sprintf("The models were not all built with the same `%s`.", arg),
      i = sprintf("Say which to use for all of them, with `%s`.", arg)
    )
  }
  known[[1]]
}

# The specification, with the design data's weights and clusters wherever the
# user gave neither a column nor NULL.
recall_optional <- function(spec, data, abouts) {
  nouns <- c(weights = "weights", cluster = "clusters")
  verbs <- c(weights = "weighted", cluster = "clustered")
  for (arg in intersect(names(nouns), names(spec$columns))) {
    if (!rlang::quo_is_missing(spec$columns[[arg]])) {
      next
    }
    column <- recall(abouts, arg)
    if (!all(column %in% names(data))) {
      abort_isoroc(
        sprintf(
          "The hull was %s by `%s`, which the data lack.",
          verbs[[arg]],
          column
        ),
        i = sprintf(
          "Name their %s with `%s`, or set `%2$s = NULL`.",
          nouns[[arg]],
          arg
        )
      )
    }
    spec$columns[[arg]] <- rlang::quo(!!column)
  }
  spec
}
