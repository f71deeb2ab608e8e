# Cases: truth, one or more scores and weights, checked together. Every function
# that takes labelled data reads it through here.

# `given` has `truth` and `weights`, lists of one named column (or none, for
# weights); `score`, of one or more; and perhaps what else
# given_columns() adds. `known` may have the `classes` of an
# earlier result, the `abouts` of its scores by name, and flags for the rows in
# which other columns are `missing`. With `any_classes` the cases have a factor
# `truth` in place of `is_positive`. `merged` is for rows that each stand for
# many, from merge_cases().
read_cases <- function(spec, given, known = NULL, merged = NULL) {
  check_flag(spec$na_rm, "na_rm")
  given <- with_censoring(given)
  truth <- names(given$truth)
  labels <- if (isTRUE(known$any_classes)) {
    read_any_truth(given$truth[[1]], truth)
  } else {
    read_truth(
      given$truth[[1]],
      truth,
      spec$positive,
      known$classes,
      merged$rows
    )
  }
  values <- levels <- given$score
  for (name in names(values)) {
    score <- read_score(values[[name]], name, known$abouts[[name]])
    values[[name]] <- score$values
    levels[name] <- list(score$levels)
  }
  weights <- read_weights(given$weights, spec$frequency)
  numbers <- c(values, weights$column)
  needed <- numbers[!names(numbers) %in% spec$later_scores]
  labelling <- labelling_given(given, spec, labels$missing)
  stay <- !is.null(labelling) || keeps_unlabelled(spec, labels$missing)
  no_label <- if (!stay) labels$missing
  extra <- as.list(given$extra)
  names(extra) <- unlist(attr(extra, "columns")) %||% names(extra)
  classes <- list(labels$is_positive %||% labels$truth)
  check_lengths(c(rlang::set_names(classes, truth), numbers, extra))
  missing <- c(
    if (!is.null(no_label)) rlang::set_names(list(no_label), truth),
    lapply(
      needed[vapply(needed, cpp_any_missing, NA, thread_count())],
      is.na
    ),
    known$missing,
    lapply(extra[vapply(extra, anyNA, NA)], is.na)
  )
  missing <- check_missing(missing, weights, spec, merged, truth[!stay])
  list(
    classes = labels$classes,
    both_seen = labels$both_seen,
    direction = unname(directions_of(spec, names(values))),
    is_positive = labels$is_positive,
    truth = labels$truth,
    unlabelled = if (stay) labels$missing,
    scores = values,
    levels = levels,
    columns = given$columns,
    extra = given$extra,
    origin = if (is.null(given$extra$cluster)) given$origin,
    weights = weights$column[[1]] %||% merged$rows,
    rows = merged$rows,
    squares = merged$squares,
    sample = new_sample(
      weights$sampling,
      labelling = labelling$labelling,
      labelled_by = labelling$labelled_by,
      horizon = labelling$horizon
    ),
    design = labelling$design,
    undeclared = weights$undeclared,
    none_zero = !isTRUE(weights$any_zero),
    missing = if (length(missing) > 0) Reduce(`|`, missing)
  )
}

# Returns what is `missing` from the rows that count: one of weight 0 is left
# out, whatever it lacks. `truth` names the labels, unless they may be missing.
check_missing <- function(missing, weights, spec, merged, truth) {
  if (isTRUE(weights$any_zero)) {
    counts <- !weights$column[[1]] %in% 0
    missing <- Filter(any, lapply(missing, `&`, counts))
  }
  if (length(missing) > 0 && !spec$na_rm) {
    lacks_truth <- any(truth %in% names(missing))
    abort_missing(missing, merged$rows %||% 1, if (lacks_truth) truth, spec)
  }
  missing
}

# Rows that `na_rm` drops for want of a label are left unexplained.
labelling_given <- function(given, spec, missing) {
  given$labelling %||%
    if (spec$na_rm && !is.null(missing)) list(labelling = "unexplained")
}

# A verb that takes an `audit` also takes data in which all labels are missing.
keeps_unlabelled <- function(spec, missing) {
  isTRUE(spec$unlabelled) || isTRUE(spec$audit) && all(missing %||% FALSE)
}

# What read_cases() is given of the `columns` of `data`, which are as
# select_cases() names them.
given_columns <- function(spec, data, columns) {
  given <- lapply(columns, function(names) .subset(data, names))
  given$extra <- read_extras(spec, data)
  given$origin <- origin_column(data)
  given <- with_labelling(
    given,
    read_labelling(spec$columns$labelled_prob, data)
  )
  columns$cluster <- attr(given$extra, "columns")$cluster
  c(given, list(columns = columns))
}

with_labelling <- function(given, labelling) {
  given$labelling <- labelling
  for (name in names(labelling$extra)) {
    given$extra[[name]] <- labelling$extra[[name]]
    attr(given$extra, "columns")[[name]] <- labelling$labelled_by
  }
  given
}

read_columns <- function(spec, data, columns, ...) {
  cases <- read_cases(spec, given_columns(spec, data, columns), ...)
  cases$extra$row <- if (isTRUE(spec$numbered)) seq_len(nrow(data))
  cases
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
  check_limit(sizes[[1]], .Machine$integer.max, "rows")
}

# `truth` is the name of the labels, if some of those are missing.
abort_missing <- function(missing, rows, truth, spec) {
  counts <- vapply(missing, function(x) sum(x * rows), 0)
  explains <- !is.null(truth) && "labelled_prob" %in% names(spec$columns)
  abort_isoroc(
    sprintf(
      "%s a missing value: %s.",
      count_of(sum(Reduce(`|`, missing) * rows), "row has", "rows have"),
      enumerate(sprintf("%s in `%s`", format_count(counts), names(counts)))
    ),
    if (explains) labelling_choices,
    i = if (!explains || length(missing) > 1) {
      "Set `na_rm = TRUE` to drop such rows."
    }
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
  cases$sample$stacked <- stacked_by(cases$origin)
  cases$sample$clusters <- count_units(cases$extra$cluster)
  lacking <- sum(cases$filled_rows * (cases$rows %||% 1))
  cases$sample$lacking <- if (lacking > 0) lacking
  cases$origin <- NULL
  cases
}

with_models <- function(cases, columns) {
  cases$direction <- cases$direction[match(columns, names(cases$scores))]
  cases$scores <- cases$scores[columns]
  cases$levels <- cases$levels[columns]
  cases$columns$score <- columns
  cases
}

row_fields <- c(
  "is_positive",
  "truth",
  "unlabelled",
  "weights",
  "own_weights",
  "chances",
  "missing",
  "filled_rows",
  "rows",
  "squares"
)

slice_cases <- function(cases, rows) {
  for (field in row_fields) {
    cases[field] <- list(cases[[field]][rows])
  }
  for (field in c("scores", "extra", "origin")) {
    cases[[field]] <- lapply(cases[[field]], `[`, rows)
  }
  if (!is.null(cases$inputs)) {
    cases$inputs <- lapply(cases$inputs, vctrs::vec_slice, rows)
  }
  cases
}

tally_cases <- function(cases, direction = NULL, model = 1, sizes = FALSE) {
  cases <- labelled_only(cases)
  cpp_tally(
    cases$scores[[model]],
    cases$is_positive,
    cases$weights,
    (direction %||% cases$direction[[model]]) == "lower",
    thread_count(),
    sizes
  )
}

count_units <- function(cluster) {
  if (!is.null(cluster)) as.double(vctrs::vec_unique_count(cluster))
}

# What a result of these cases, with one score, knows of them.
about_cases <- function(cases) {
  cases$sample$clusters <- count_units(cases$extra$cluster)
  new_about(
    cases$classes,
    cases$direction[[1]],
    cases$levels[[1]],
    cases$columns %||% list(),
    cases$sample
  )
}

check_both_classes <- function(cases) {
  about <- new_about(cases$classes)
  check_two_classes(class_counts(cases), about, cases$n_dropped)
}

# The set of make(cases), for each model and group of `data`.
map_cases <- function(spec, data, make) {
  cases <- read_columns(spec, data, select_cases(spec, data))
  map_models(cases$columns$score, data_groups(data), function(score, rows) {
    make(weigh_labels(complete_cases(with_models(cases, score), rows)))
  })
}
