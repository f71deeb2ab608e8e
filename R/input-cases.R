# Cases: truth, one or more scores and weights, checked together. Every function
# that takes labelled data reads it through here.

# `truth` and `weights` are lists of one named column (or none, for weights),
# and `scores` of one or more. `abouts` may have an element for each score, by
# name: it is then read as new data for a result designed earlier. `merged` is
# for rows that each stand for many, from merge_cases().
read_cases <- function(
  truth,
  scores,
  weights,
  na_rm,
  positive = NULL,
  frequency = NULL,
  classes = NULL,
  abouts = NULL,
  merged = NULL
) {
  check_flag(na_rm, "na_rm")
  labels <- read_truth(truth[[1]], names(truth), positive, classes, merged$rows)
  scores <- Map(scores, names(scores), f = function(x, name) {
    about <- abouts[[name]]
    if (is.null(about)) {
      return(read_score(x, name))
    }
    list(values = read_new_score(x, name, about$levels), levels = about$levels)
  })
  weighing <- read_weights(
    c(weights, list(NULL))[[1]],
    names(weights),
    frequency
  )
  values <- lapply(scores, `[[`, "values")
  numbers <- c(values, lapply(weights, function(...) weighing$values))
  check_lengths(c(lapply(truth, function(...) labels$is_positive), numbers))

  missing <- c(
    if (!is.null(labels$missing)) lapply(truth, function(...) labels$missing),
    lapply(
      Filter(function(x) cpp_any_missing(x, thread_count()), numbers),
      is.na
    )
  )
  if (length(missing) > 0 && !na_rm) {
    abort_missing(missing, merged$rows %||% 1)
  }
  list(
    classes = labels$classes,
    is_positive = labels$is_positive,
    scores = values,
    levels = lapply(scores, `[[`, "levels"),
    weights = weighing$values %||% merged$rows,
    rows = merged$rows,
    squares = merged$squares,
    sampling = weighing$sampling,
    none_zero = !isTRUE(weighing$any_zero),
    missing = Reduce(`|`, missing)
  )
}

check_lengths <- function(columns) {
  sizes <- lengths(columns)
  if (any(sizes != sizes[[1]])) {
    abort_isoroc(
      sprintf(
        "%s must have the same length.",
        enumerate(backtick(names(columns)))
      ),
      x = sprintf("Their lengths are %s.", enumerate(format_count(sizes)))
    )
  }
  if (sizes[[1]] > .Machine$integer.max) {
    abort_isoroc("There are more rows than the limit of 2,147,483,647.")
  }
}

abort_missing <- function(missing, rows = 1) {
  counts <- vapply(missing, function(x) sum(x * rows), 0)
  abort_isoroc(
    sprintf(
      "%s a missing value: %s.",
      count_of(sum(Reduce(`|`, missing) * rows), "row has", "rows have"),
      enumerate(sprintf("%s in `%s`", format_count(counts), names(counts)))
    ),
    i = "Set `na_rm = TRUE` to drop such rows."
  )
}

# The usable cases among `rows` (NULL for all), and the number `n_dropped` for
# a missing value. A weight of zero drops its row too.
complete_cases <- function(cases, rows = NULL) {
  if (!is.null(rows)) {
    cases <- slice_cases(cases, rows)
  }
  cases$n_dropped <- sum(cases$missing * (cases$rows %||% 1))
  if (cases$n_dropped > 0) {
    cases <- slice_cases(cases, which(!cases$missing))
  }
  if (!isTRUE(cases$none_zero)) {
    cases <- slice_cases(cases, which(cases$weights > 0))
  }
  cases
}

with_models <- function(cases, columns) {
  cases[c("scores", "levels")] <- lapply(
    cases[c("scores", "levels")],
    `[`,
    columns
  )
  cases
}

slice_cases <- function(cases, rows) {
  cases$scores <- lapply(cases$scores, `[`, rows)
  for (field in c(
    "is_positive",
    "weights",
    "missing",
    "folds",
    "rows",
    "squares"
  )) {
    cases[field] <- list(cases[[field]][rows])
  }
  cases
}

tally_cases <- function(cases, direction, model = 1) {
  cpp_tally(
    cases$scores[[model]],
    cases$is_positive,
    cases$weights,
    direction == "lower",
    thread_count()
  )
}

case_selections <- function(truth, score, weights) {
  list(
    truth = rlang::enquo(truth),
    score = rlang::enquo(score),
    weights = rlang::enquo(weights)
  )
}

select_cases <- function(data, selections) {
  list(
    truth = select_column(data, selections$truth, "truth"),
    score = select_columns(data, selections$score, "score"),
    weights = select_optional(data, selections$weights, "weights")
  )
}

read_columns <- function(data, columns, ...) {
  read_cases(
    .subset(data, columns$truth),
    .subset(data, columns$score),
    .subset(data, columns$weights),
    ...
  )
}

# The cases of each model and group of `data`, as roc_hull() reads them, handed
# to make(cases, columns). `selections` holds quosures; `folds` may
# give each row's fold.
map_cases <- function(
  data,
  selections,
  positive,
  na_rm,
  frequency,
  make,
  folds = NULL
) {
  columns <- select_cases(data, selections)
  cases <- read_columns(
    data,
    columns,
    na_rm,
    positive = positive,
    frequency = frequency
  )
  cases$folds <- folds
  map_models(columns$score, data_groups(data), function(score, rows) {
    make(
      complete_cases(with_models(cases, score), rows),
      utils::modifyList(columns, list(score = score))
    )
  })
}

# The set of make(score column, rows), for each model and group.
map_models <- function(scores, groups, make) {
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
