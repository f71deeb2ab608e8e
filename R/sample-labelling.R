# Reads why some cases have no label, and weighs the others to stand for them.

# From the argument: the `labelling`, the column or formula that it is
# `labelled_by`, and the `extra` columns that the cases need for it.
read_labelling <- function(selection, data) {
  if (is_unset(selection)) {
    return(NULL)
  }
  formula <- selected_formula(selection, data)
  if (is.null(formula)) {
    name <- select_column(data, selection, "labelled_prob")
    chances <- read_label_chances(unwrap(data[[name]], name), name)
    extra <- list(labelled_prob = chances)
    return(list(labelling = "known", labelled_by = name, extra = extra))
  }
  if (!rlang::is_formula(formula, lhs = FALSE)) {
    abort_isoroc("A formula for `labelled_prob` has no left side: `~ glu`.")
  }
  if (length(all.vars(formula)) == 0) {
    return(list(labelling = "chance"))
  }
  design <- read_terms_matrix(formula, data)
  row <- seq_len(nrow(design))
  list(
    labelling = "estimated",
    labelled_by = rlang::expr_deparse(formula[[2]], width = Inf),
    design = design,
    extra = list(design_row = replace(row, !is.finite(rowSums(design)), NA))
  )
}

# The terms of a formula, as a matrix with a row for each of the data's.
read_terms_matrix <- function(formula, data) {
  columns <- intersect(all.vars(formula), names(data))
  if (length(columns) == 0) {
    check_column(data, all.vars(formula)[[1]], "labelled_prob")
  }
  data <- Map(unwrap, .subset(data, columns), columns)
  design <- tryCatch(
    stats::model.matrix(
      formula,
      stats::model.frame(formula, data, na.action = stats::na.pass)
    ),
    error = function(error) {
      abort_isoroc(
        "The formula of `labelled_prob` does not fit the data.",
        x = conditionMessage(error)
      )
    }
  )
  unname(design)
}

# For a `truth` from event_by(), which explains its own missing labels.
with_censoring <- function(given) {
  truth <- given$truth[[1]]
  if (!inherits(truth, "isoroc_event")) {
    return(given)
  }
  if (!is.null(given$labelling)) {
    abort_isoroc(
      "A truth from `event_by()` takes no `labelled_prob`.",
      i = "Its censoring is allowed for. Give any sampling as `weights`."
    )
  }
  with_labelling(
    given,
    list(
      labelling = "censored",
      labelled_by = names(given$truth),
      horizon = attr(truth, "horizon"),
      extra = list(followed = vctrs::field(truth, "time"))
    )
  )
}

# NULL if the selection is a column's.
selected_formula <- function(selection, data) {
  value <- value_unless_column(selection, data)
  if (rlang::is_formula(value)) value
}

# The ways in which missing labels can be explained, as bullets.
labelling_choices <- c(
  i = "If each row had a known chance of a label: `labelled_prob = <column>`.",
  i = "If that chance depends on other columns: `labelled_prob = ~ x + site`.",
  i = "If follow-up ended early (censoring): make the truth with `event_by()`.",
  i = "If labels are missing by chance alone: `labelled_prob = ~ 1`."
)

# The cases, with `weights` that undo the labelling. Those without a label stay
# if they tell what a label can stand for, with a weight of 0. So do the rows'
# `own_weights`, and a resample can be weighed again.
# With `always`, equal chances give weights too, so that groups can be pooled.
weigh_labels <- function(cases, always = FALSE) {
  labelling <- labelling_of(cases)
  if (is.null(labelling)) {
    return(cases)
  }
  unlabelled <- unlabelled_rows(cases)
  is_whole <- has_fitted_chances(cases) && !any(unlabelled) && !always
  cases <- unweigh_labels(cases)
  if (labelling %in% c("chance", "unexplained") || is_whole) {
    return(drop_unlabelled(cases))
  }
  weigh_by_chances(cases, unlabelled, always)
}

weigh_by_chances <- function(cases, unlabelled, always) {
  cases["own_weights"] <- list(cases$weights)
  cases$own_sampling <- cases$sample$sampling
  counts <- if (has_frequencies(cases)) cases$weights else cases$rows
  cases$sample$rows <- sum(counts %||% length(unlabelled))
  cases$sample$labelled <- sum((counts %||% 1) * !unlabelled)
  if (cases$sample$labelled == 0) {
    abort_degenerate("No row has a label.")
  }
  chances <- cases$extra$labelled_prob %||% fit_chances(cases)$chance
  ends <- check_known_chances(chances, unlabelled, counts %||% 1)
  if (ends[[1]] == 0) {
    abort_never_labelled(cases, sum((chances == 0) * (cases$rows %||% 1)))
  }
  # Equal chances give a uniform sample.
  if (ends[[1]] == ends[[2]] && !always) {
    return(labelled_only(cases))
  }
  weights <- (cases$weights %||% 1) / chances * !unlabelled
  # So the weights add up to the cases that there are.
  scale <- sum(cases$weights %||% length(chances)) / sum(weights)
  cases$chances <- chances / scale
  cases$weights <- weights * scale
  cases$sample$sampling <- if (is_weighted(cases)) "weights" else "chances"
  cases
}

# The cases with their own weights again.
unweigh_labels <- function(cases) {
  if (!is.null(cases$chances)) {
    cases["weights"] <- list(cases$own_weights)
    cases$sample$sampling <- cases$own_sampling
    cases$sample[c("rows", "labelled")] <- NULL
    cases["chances"] <- list(NULL)
  }
  cases
}

labelled_only <- function(cases) {
  if (is.null(cases$unlabelled)) {
    return(cases)
  }
  cases <- slice_cases(cases, which(!cases$unlabelled))
  cases$sample$clusters <- count_units(cases$extra$cluster)
  cases["unlabelled"] <- list(NULL)
  cases
}

# The rows with a label, each of which is an independent unit or, with frequency
# weights, that many.
labelled_units <- function(cases) {
  cases <- labelled_only(cases)
  has_copies <- is_weighted(cases) && is.null(cases$extra$cluster)
  if (has_copies) one_row_each(cases) else cases
}

# A row that counts many cases comes apart.
one_row_each <- function(cases) {
  plain <- unweigh_labels(cases)
  if (!has_frequencies(plain)) {
    return(cases)
  }
  counts <- plain$weights
  hint <- "Random folds need that, and so do unequal chances of a label."
  check_limit(sum(counts), 1e8, "cases that each need a row", i = hint)
  cases$weights <- if (is_weighted(cases)) cases$weights / counts
  cases["own_weights"] <- list(NULL)
  cases$own_sampling <- if (is_weighted(cases)) "cases"
  slice_cases(cases, rep(seq_along(counts), counts))
}

drop_unlabelled <- function(cases) {
  unlabelled <- cases$unlabelled
  if (!any(unlabelled)) {
    cases$sample$labelling <- NULL
    return(cases)
  }
  check_even_by_scores(cases)
  cases$n_dropped <- cases$n_dropped + sum((cases$rows %||% 1) * unlabelled)
  labelled_only(cases)
}

# Returns the least and the greatest of the `chances`, which are each of so many
# `rows`. If they are equal, the labelled rows alone are a fair sample.
check_known_chances <- function(chances, unlabelled, rows) {
  ends <- cpp_extremes(chances, thread_count())
  if (ends[[1]] == 0 && any(chances == 0 & !unlabelled)) {
    abort_isoroc("`labelled_prob` is 0 for a row that has a label.")
  }
  # Chance alone gives every row a label at most once in exp(10).
  lacks_none <- ends[[1]] < ends[[2]] && !any(unlabelled)
  if (lacks_none && sum(rows * (1 - chances)) > 10) {
    abort_isoroc(
      "Every row has a label, though the chances in `labelled_prob` deny that.",
      i = "If you left out the rows without a label, put them back.",
      i = "Or give 1 over the chance as `weights`, with `labelled_prob = ~ 1`.",
      i = "If every case was labelled after all, give `labelled_prob = ~ 1`."
    )
  }
  ends
}

# Of `n` rows, which may be `where`.
abort_never_labelled <- function(x, n, where = NULL) {
  is_known <- !has_fitted_chances(x)
  abort_degenerate(
    sprintf(
      "%s can never be labelled: %s.",
      paste(c(count_of(n, "row"), where), collapse = " "),
      if (is_known) {
        "`labelled_prob` is 0 there"
      } else {
        "none like them has a label, by its score and `labelled_prob`"
      }
    ),
    x = "No label can speak for such cases.",
    i = "Label a few of them at random, or filter them out, here and in use.",
    i = if (!is_known) "If they are a rare level of a term, join it to another."
  )
}

# For cases whose rows without a label are about to be dropped.
check_even_by_scores <- function(cases) {
  if (any(cases$unlabelled) && !all(cases$unlabelled)) {
    counts <- if (has_frequencies(cases)) cases$weights else cases$rows
    scores <- complete_scores(cases)
    for (name in names(scores)) {
      check_even_by_score(cases, scores[[name]], name, counts)
    }
  }
}

check_even_by_score <- function(cases, scores, name, counts) {
  bins <- cpp_labels_by_score(scores, cases$unlabelled, counts)
  where <- sprintf("in percentiles %d to %d of `%s`", bins$from, bins$to, name)
  check_even_labels(bins$rows, bins$labelled, where, cases$extra$cluster)
}

# Refuses labels whose share clearly differs between some ordered groups of
# `rows`, each of which is `where`. `cluster` has each row's, if there are any.
check_even_labels <- function(rows, labelled, where, cluster = NULL) {
  if (!cpp_labels_are_uneven(rows, labelled, tabulate(cluster %||% 1))) {
    return(invisible())
  }
  shares <- labelled / rows
  ends <- c(which.min(shares), which.max(shares))
  abort_isoroc(
    sprintf(
      "The share of rows with a label differs: %s.",
      enumerate(paste(format_percent(shares[ends]), where[ends]))
    ),
    x = "The labelled rows alone would give biased figures.",
    labelling_choices[1:3],
    class = "isoroc_labels_uneven"
  )
}

# In a pathway, a row that lacks a later score gets the worst one for its class.
# That is safe whatever the reason, and dropping the row is not.
with_worst_scores <- function(cases) {
  lacking <- Filter(any, lapply(cases$scores, is.na))
  for (name in names(lacking)) {
    model <- match(name, names(cases$scores))
    size <- length(cases$levels[[model]])
    ends <- if (size > 0) c(1, size) else c(-Inf, Inf)
    is_low <- as.logical(cases$is_positive) ==
      (cases$direction[[model]] == "higher")
    rows <- lacking[[name]]
    cases$scores[[name]][rows] <- ends[2 - is_low[rows]]
  }
  cases$filled <- names(lacking)
  cases$sample$lacking <- if (length(lacking) > 0) {
    as.double(sum(Reduce(`|`, lacking)))
  }
  cases
}
