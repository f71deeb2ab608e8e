# Labelled data on which earlier results are measured.

# The set of measure(member, cases): each member of `x` meets the rows of its
# own group, split by any further groups of `data`. All models see the same
# rows. A member gets its `scores` if edges_of(member) says which thresholds
# matter in a lazy table: for each score, a list of `at_least` and `above`.
# Without `edges_of` the members are rules, and get their `inputs`.
map_new_cases <- function(spec, x, data, edges_of, measure) {
  members <- members_of(x)
  abouts <- do.call(c, lapply(members, abouts_of))
  check_one_model(abouts, !is_unset(spec$columns$score))
  table <- if (is_lazy(data)) open_table(data)
  sample <- table$sample %||% data
  spec <- recall_sampling(spec, sample, abouts)
  truth <- spec$columns$truth
  columns <- list(
    truth = select_or_recall(sample, truth, "truth", recall(abouts, "truth")),
    weights = select_optional(sample, spec$columns$weights, "weights")
  )
  scores_of <- function(member) {
    vapply(abouts_of(member), FUN.VALUE = "", function(about) {
      check_scored(about)
      select_or_recall(sample, spec$columns$score, "score", about$columns$score)
    })
  }
  scores <- if (!is.null(edges_of)) lapply(members, scores_of)
  columns$score <- unique(unlist(scores))
  costs <- unique(unlist(lapply(members, cost_columns)))
  merged <- if (is_lazy(data) && is.null(edges_of)) {
    merge_by_zones(spec, x, data, table, c(columns, list(grades = costs)))
  } else if (is_lazy(data)) {
    merge_by_edges(spec, x, data, table, columns, function(member) {
      uses <- Map(list, about = abouts_of(member), edges = edges_of(member))
      rlang::set_names(uses, scores_of(member))
    })
  }
  data <- merged$data %||% data
  rows <- member_rows(x, data, "data", "they are left out.", merged$rows)
  read <- if (is.null(edges_of)) read_rules(spec, members, data, rows, merged)
  known <- list(
    classes = common_classes(abouts),
    any_classes = any(lengths(lapply(abouts, `[[`, "classes")) == 0),
    abouts = stats::setNames(abouts, unlist(scores)),
    missing = read$missing
  )
  cases <- read_columns(spec, data, columns, known, merged)
  cases$extra[cost_keys(costs)] <- lapply(costs, read_cost_column, data, NA)
  recalled <- if (is.null(merged) && is_unset(spec$columns$score)) data
  groups <- data_groups(data, ignore = groups_of(x))
  build_set(key_of(x), groups_of(x), function(i) {
    own_cases <- with_models(cases, scores[[i]])
    own_cases$inputs <- read$inputs[i]
    own_cases <- with_waiting(own_cases, members[[i]], rows[[i]], recalled)
    own <- groups_within(groups, rows[[i]])
    build_set(own$key, names(own$key), function(group) {
      usable <- complete_cases(own_cases, own$rows[[group]])
      check_some_rows(
        length(usable$is_positive %||% usable$truth),
        usable$n_dropped
      )
      result <- measure(
        members[[i]],
        if (isTRUE(spec$audit)) usable else weigh_labels(usable)
      )
      with_unmatched(result, attr(rows, "lost"))
    })
  })
}

# Each rule's `inputs`, which for a lazy table are the zones that its engine
# found; and by their name, the `rows` that a rule cannot place, as `missing`.
read_rules <- function(spec, rules, data, rows, merged) {
  reader <- vctrs::vec_group_id(lapply(rules, function(rule) {
    abouts <- c(list(rule[["about"]]), input_abouts(rule))
    fields <- lapply(abouts, `[`, c("columns", "levels", "scale", "scored"))
    list(class(rule), answer_labels(rule), fields)
  }))
  inputs <- merged$zones %||%
    lapply(rules[!duplicated(reader)], read_inputs, data, spec$columns$score)[
      reader
    ]
  titles <- vapply(rules, input_name, "", data, spec$columns$score, merged)
  missing <- list()
  for (i in which(vapply(inputs, anyNA, NA, recursive = TRUE))) {
    lacking <- which(!vctrs::vec_detect_complete(inputs[[i]]))
    lacking <- intersect(lacking, rows[[i]] %||% lacking)
    own <- vctrs::vec_slice(inputs[[i]], lacking)
    unplaced <- lacking[is.na(place_cases(rules[[i]], own)[[1]]$zone)]
    missing[[titles[[i]]]] <- union(missing[[titles[[i]]]], unplaced)
  }
  list(
    inputs = rlang::set_names(inputs, titles),
    missing = lapply(Filter(length, missing), function(at) {
      replace(logical(nrow(data)), at, TRUE)
    })
  )
}

# Flags those of the `rows` that reach a later stage without its score. They
# count as wrong answers: see worst_zones(). But any `data` must have its
# column.
with_waiting <- function(cases, rule, rows, data) {
  if (is.null(cases$inputs) || is.null(rule[["stages"]])) {
    return(cases)
  }
  zone <- place_cases(rule, cases$inputs[[1]])[[1]]$zone
  waiting <- which(zone < 0)
  for (about in input_abouts(rule)[unique(-zone[waiting[!is.null(data)]])]) {
    lapply(input_columns(about), check_column, data = data, "score")
  }
  waiting <- setdiff(waiting, which(cases$missing %||% FALSE))
  cases$filled_rows <- seq_len(NROW(cases$inputs[[1]])) %in%
    intersect(waiting, rows %||% waiting)
  unknown <- sum((cases$rows %||% 1) * (cases$filled_rows & cases$unlabelled))
  if (unknown > 0) {
    abort_isoroc(
      sprintf(
        "%s a stage without its score, and no label.",
        count_of(unknown, "row has reached", "rows have reached")
      ),
      x = "Dropping such rows would bias the figures.",
      i = "With a label, each would count as a wrong answer."
    )
  }
  cases
}

place_cases <- function(rule, inputs) {
  if (is.integer(inputs)) {
    list(list(zone = inputs, chance = 1))
  } else {
    place(rule, inputs)
  }
}

# What a message calls all that a rule decides on.
input_name <- function(rule, data, score, merged) {
  columns <- rule[["about"]]$columns
  if (!is_unset(score)) {
    columns$score <- select_columns(merged$sample %||% data, score, "score")
  }
  columns <- unlist(columns[c("prediction", "score")])
  paste(columns %||% "probabilities", collapse = "` or `")
}

# One for each score that the result uses; a joint hull has several.
abouts_of <- function(result) {
  unname(lapply(result$members %||% list(result), `[[`, "about"))
}

# The groups that `rows` reach into, with those rows only.
groups_within <- function(groups, rows) {
  if (is.null(rows)) {
    return(groups)
  }
  if (ncol(groups$key) == 0) {
    return(list(key = groups$key, rows = list(rows)))
  }
  inside <- vctrs::vec_locate_sorted_groups(groups$of[rows])
  rows <- lapply(inside$loc, function(own) rows[own])
  list(key = vctrs::vec_slice(groups$key, inside$key), rows = rows)
}

# What the design data had for `arg`. All models are measured on one truth, with
# one set of weights and clusters.
recall <- function(abouts, arg, of = function(about) about$columns[[arg]]) {
  # A rule that was not designed on a data frame has no say.
  designed <- Filter(function(x) !is.null(x$columns$truth), abouts)
  known <- unique(lapply(if (length(designed) > 0) designed else abouts, of))
  if (length(known) > 1) {
    abort_isoroc(
      sprintf("The models were not all built with the same `%s`.", arg),
      i = sprintf("Say which to use for all of them, with `%s`.", arg)
    )
  }
  unlist(known)
}

# The specification, with the design data's weights and clusters wherever the
# user gave neither a column nor NULL, and with what those weights stand for.
recall_sampling <- function(spec, data, abouts) {
  for (arg in intersect(c("weights", "cluster"), names(spec$columns))) {
    if (!rlang::quo_is_missing(spec$columns[[arg]])) {
      next
    }
    column <- recall(abouts, arg)
    if (!all(column %in% names(data))) {
      verb <- c(weights = "weighted", cluster = "clustered")[[arg]]
      abort_isoroc(
        sprintf("The hull was %s by `%s`, which the data lack.", verb, column),
        i = sprintf("Name another column with `%s`, or set `%1$s = NULL`.", arg)
      )
    }
    spec$columns[[arg]] <- rlang::quo(!!column)
  }
  spec$columns <- recall_chances(spec$columns, data, abouts)
  weights <- select_optional(data, spec$columns$weights, "weights")
  if (!is.null(weights) && is.null(spec$frequency)) {
    alike <- Filter(function(x) identical(x$columns$weights, weights), abouts)
    spec$frequency <- if (isTRUE(recall(alike, "frequency", has_frequencies))) {
      TRUE
    }
  }
  spec
}

# New data that lack the design data's column of chances may be fully labelled.
recall_chances <- function(columns, data, abouts) {
  known <- Filter(function(x) identical(labelling_of(x), "known"), abouts)
  name <- unique(unlist(lapply(known, function(x) sample_of(x)$labelled_by)))
  is_open <- !is.null(columns$labelled_prob) && is_unset(columns$labelled_prob)
  if (is_open && isTRUE(name %in% names(data))) {
    columns$labelled_prob <- rlang::quo(!!name)
  }
  columns
}
