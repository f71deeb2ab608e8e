# Folds for cross-validation: the user's own column, or stratified random ones.

# The specification with its `folds`: `repeats`, and a `count` or a `column`.
with_folds <- function(spec, data, repeats = 1) {
  check_count(repeats, "repeats", max = 10000)
  selection <- spec$columns$folds
  count <- value_unless_column(selection, data)
  if (is.numeric(count)) {
    check_count(count, "folds", min = 2, max = 1e6)
    check_limit(count * repeats, 1e6, "folds in all the `repeats`")
    spec$columns$folds <- NULL
    return(c(spec, list(folds = list(count = count, repeats = repeats))))
  }
  column <- select_column(data, selection, "folds")
  if (repeats > 1) {
    abort_isoroc("A column of folds cannot be repeated: set `repeats = 1`.")
  }
  c(spec, list(folds = list(column = column, repeats = 1)))
}

# A function of cases that gives their `splits`, and the `cases` that those
# number. Models on the same cases get the same random folds.
fold_splitter <- function(folds) {
  shared <- once_per_sample(function(cases) split_cases(cases, folds))
  function(cases) {
    if (is.null(folds$count)) {
      splits <- if (!is.null(folds)) split_cases(cases, folds)
      return(list(cases = cases, splits = splits))
    }
    if (is.null(cases$extra$cluster)) {
      check_weights_declared(unweigh_labels(cases))
      cases <- one_row_each(cases)
    }
    list(cases = cases, splits = shared(cases))
  }
}

# The set of make(cases, splits), for each model and group of `data`.
map_folds <- function(spec, data, make) {
  split <- fold_splitter(spec$folds)
  map_cases(spec, data, function(cases) {
    # For its checks and warnings, which are about all the cases.
    hull_of_cases(cases)
    dealt <- split(cases)
    make(dealt$cases, dealt$splits)
  })
}

# `draw`, but models on the same cases get the same draw, and so stay paired.
once_per_sample <- function(draw) {
  drawn <- list()
  function(cases) {
    sample <- rlang::hash(list(cases$is_positive, cases$extra$cluster))
    drawn[[sample]] <<- drawn[[sample]] %||% draw(cases)
    drawn[[sample]]
  }
}

# Runs code that sets the generator, and puts that back as it was.
keeping_seed <- function(code) {
  state <- random_state()
  on.exit(assign(".Random.seed", state, globalenv()))
  code
}

random_state <- function() {
  if (!exists(".Random.seed", globalenv())) {
    stats::runif(1)
  }
  get(".Random.seed", globalenv())
}

# The `labels` of the folds, the number of `repeats`, and deal(repetition),
# which gives each row's fold. `cases$extra$folds` has the user's folds, if any.
# Rows stay together by their `units`, or else by their clusters.
split_cases <- function(cases, folds, units = NULL) {
  cases$extra$cluster <- units %||% cases$extra$cluster
  own <- cases$extra$folds
  if (is.null(own)) {
    return(random_splits(cases, folds$count, folds$repeats))
  }
  labels <- vctrs::vec_locate_sorted_groups(own)$key
  if (length(labels) < 2) {
    abort_degenerate(sprintf("`%s` must have two folds or more.", folds$column))
  }
  check_nested(cases, folds$column)
  list(labels = labels, repeats = 1, deal = function(repetition) own)
}

check_nested <- function(cases, column) {
  fold <- cases$extra$folds
  cluster <- cases$extra$cluster
  if (any(fold[match(cluster, cluster)] != fold[seq_along(cluster)])) {
    abort_isoroc(
      sprintf("`%s` puts rows of one cluster in different folds.", column),
      i = "Give `folds` a number, and whole clusters are dealt out."
    )
  }
}

# A repetition is dealt when it is first needed. To deal it again for another
# model, only the generator's state is kept.
random_splits <- function(cases, count, repeats) {
  share <- as.logical(cases$is_positive)
  unit <- seq_along(share)
  noun <- "rows"
  if (!is.null(cases$extra$cluster)) {
    unit <- dense_ranks(cases$extra$cluster)
    share <- tabulate(unit[share], max(unit)) / tabulate(unit)
    noun <- "clusters"
  } else if (!is.null(cases$unlabelled)) {
    share <- share - cases$unlabelled
  }
  if (count > length(share)) {
    abort_degenerate(sprintf(
      "There are fewer %s (%d) than folds (%d).",
      noun,
      length(share),
      count
    ))
  }
  states <- vector("list", repeats)
  deal <- function(repetition) {
    if (is.null(states[[repetition]])) {
      states[[repetition]] <<- random_state()
      return(stratified_folds(share, count)[unit])
    }
    keeping_seed({
      assign(".Random.seed", states[[repetition]], globalenv())
      stratified_folds(share, count)[unit]
    })
  }
  list(labels = seq_len(count), repeats = repeats, deal = deal)
}

# A list of f(held-out rows), for each fold of each repetition.
map_splits <- function(splits, f, name = "Cross-validating") {
  count <- length(splits$labels)
  held_out <- NULL
  map_progress(seq_len(count * splits$repeats) - 1, name, function(done) {
    if (done %% count == 0) {
      fold <- splits$deal(done %/% count + 1)
      held_out <<- vctrs::vec_locate_sorted_groups(fold)$loc
    }
    f(held_out[[done %% count + 1]])
  })
}

# Deals each class out in turn, so that sizes and prevalences are both even. For
# clusters, `positive` is each one's share of positives.
stratified_folds <- function(positive, count) {
  shuffled <- sample.int(length(positive))
  dealt <- shuffled[order(positive[shuffled])]
  replace(dealt, dealt, rep_len(seq_len(count), length(dealt)))
}

# The rows of a random `share` of the units. Not stratified: the guarantee is
# for a random sample.
random_holdout <- function(units, share) {
  unit <- vctrs::vec_group_id(units)
  count <- max(unit)
  if (count < 2) {
    abort_degenerate("A holdout needs two folds or more to choose from.")
  }
  which(unit %in% sample.int(count, min(ceiling(share * count), count - 1)))
}

# The `hull` of all rows but those held out, and the `tally` of those.
hold_out <- function(cases, rows) {
  design <- slice_cases(cases, -rows)
  design$n_dropped <- 0
  if (any(class_counts(design) == 0)) {
    abort_degenerate(
      "One fold holds every case of a class.",
      i = "The other folds need both classes to design a rule."
    )
  }
  list(hull = quiet_hull(design), tally = tally_cases(slice_cases(cases, rows)))
}

# Without the `rows`; of a row that counts many independent cases, without one.
set_aside <- function(cases, rows) {
  if (has_frequencies(cases) && !is_clustered(cases)) {
    cases$weights[rows] <- cases$weights[rows] - 1
    rows <- rows[cases$weights[rows] == 0]
  }
  slice_cases(cases, setdiff(seq_along(cases$is_positive), rows))
}
