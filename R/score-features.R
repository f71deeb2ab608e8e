# From a formula and a data frame to the scorers' features.

# The `terms` of the predictors, the `features` as a named list of columns, and
# the `cases`' classes.
read_training <- function(formula, data, positive, na_rm) {
  check_formula(formula, sides = 2)
  data <- as_data(data)
  spec <- case_spec(list(weights = rlang::quo(NULL)), positive, na_rm)
  cases <- unscored_cases(spec, formula, data)
  if (is_censored(cases)) {
    abort_isoroc(
      "A scorer by itself cannot allow for outcomes that may be censored.",
      i = "Give it to `fit_classifier()` as `fit`."
    )
  }
  cases <- weigh_labels(cases)
  check_both_classes(cases)
  if (cases$n_dropped > 0) {
    data <- data[cases$extra$row, , drop = FALSE]
  }
  terms <- predictor_terms(formula, data)
  list(terms = terms, features = training_features(terms, data), cases = cases)
}

# Cases that have no score yet, but the number of each one's `row`.
unscored_cases <- function(spec, formula, data) {
  weights <- select_optional(data, spec$columns$weights, "weights")
  given <- given_columns(spec, data, list(weights = weights))
  given$truth <- truth_column(formula, data)
  given$score <- list(.score = double(nrow(data)))
  given$columns[c("truth", "score")] <- list(names(given$truth), ".score")
  cases <- read_cases(spec, given)
  cases$scores <- list()
  cases$extra$row <- seq_len(nrow(data))
  complete_cases(cases)
}

training_features <- function(terms, data) {
  features <- read_features(terms, data)
  texts <- names(Filter(is.character, as.list(data)))
  for (i in which(vapply(features, is.character, NA))) {
    name <- names(features)[[i]]
    warn_of_category(features[[i]], name, name %in% texts)
  }
  features
}

# If a column is unlikely to be meant as one.
warn_of_category <- function(x, name, was_text) {
  taken <- sprintf("The feature `%s` is taken as a category.", name)
  warn <- function(...) warn_isoroc(taken, ..., class = "isoroc_category")
  levels <- unique(x[!is.na(x)])
  numeric <- !is.na(suppressWarnings(as.double(levels)))
  # Such as "0,85", "85%" and "<0.05".
  nearly <- numeric | grepl("^[<>= ]*-?[0-9][0-9,.]* *%?$", levels)
  if (was_text && sum(nearly) >= max(10, 0.8 * length(levels))) {
    unread <- enumerate(quoted(levels[!numeric]))
    fault <- sprintf("It looks like numbers, but R cannot read %s.", unread)
    warn(
      x = if (!all(numeric)) fault,
      i = "Make it numeric, or confirm it with `factor()`."
    )
  } else if (length(levels) > max(20, 0.8 * length(x))) {
    warn(
      i = "Nearly every row has its own value. If it is an ID, leave it out."
    )
  }
}

check_formula <- function(formula, sides) {
  check_given(formula, "formula")
  if (!rlang::is_formula(formula, scoped = TRUE) || length(formula) <= sides) {
    abort_must("formula", "a formula such as `class ~ .`", formula)
  }
}

# Runs the user's formula, and says so when it fails.
in_formula <- function(code) {
  tryCatch(code, simpleError = function(error) {
    abort_isoroc(
      "`formula` does not work on these data.",
      x = conditionMessage(error)
    )
  })
}

# A list of one named column.
truth_column <- function(formula, data) {
  for (name in all.vars(formula[[2]])[1]) {
    check_column(data, name, "formula")
  }
  labels <- in_formula(eval(formula[[2]], data, environment(formula)))
  rlang::set_names(list(labels), rlang::as_label(formula[[2]]))
}

# The labels replace the first column that the left side of the formula names,
# and any others go. So a dot in the formula leaves them out.
with_labels <- function(formula, data, labels) {
  columns <- all.vars(formula[[2]])
  data[[columns[[1]]]] <- labels
  data[!names(data) %in% columns[-1]]
}

# Only the variables that are used, so that new data need no others.
predictor_terms <- function(formula, data) {
  terms <- short_terms(formula, data)
  runs <- attr(terms, "runs")
  labels <- attr(terms, "term.labels")
  plain <- all(attr(terms, "order") == 1) && is.null(attr(terms, "offset"))
  if (length(labels) == 0 || !plain) {
    abort_isoroc(
      "`formula` must name one or more features, and no interactions or offset."
    )
  }
  features <- stats::reformulate(labels, env = environment(formula))
  leaked <- intersect(all.vars(rlang::f_lhs(formula)), all.vars(features))
  if (any(leaked %in% names(data))) {
    abort_isoroc(sprintf(
      "`%s` is in the labels of `formula`, so it cannot be a feature too.",
      intersect(leaked, names(data))[[1]]
    ))
  }
  terms <- stats::terms(lean_formula(features, data))
  # The model frame's terms remember the bases of poly() and the like.
  frame <- in_formula(stats::model.frame(terms, data, na.action = NULL))
  terms <- attr(frame, "terms")
  columns <- intersect(all.vars(terms), names(data))
  runs <- runs[names(runs) %in% columns]
  structure(terms, columns = union(columns, unlist(runs)), runs = runs)
}

# R's terms take time and memory in the square of their number. So of each run
# of columns that only a dot stands for, these get the first two, which is
# enough to show an interaction. The attribute "runs" has the runs from their
# second on, by its name.
short_terms <- function(formula, data) {
  named <- names(data) %in% all.vars(formula) | !"." %in% all.vars(formula)
  for (name in utils::head(names(data)[duplicated(names(data)) & !named], 1)) {
    check_column(data, name, "formula")
  }
  runs <- lapply(split(names(data)[!named], cumsum(named)[!named]), `[`, -1)
  runs <- runs[lengths(runs) > 1]
  names(runs) <- vapply(runs, `[[`, "", 1)
  few <- .subset(data, !names(data) %in% unlist(lapply(runs, `[`, -1)))
  terms <- in_formula(stats::terms(formula, data = vctrs::new_data_frame(few)))
  structure(terms, runs = runs)
}

# Each term of the right side, as text. A fit may take a formula that R cannot.
predictor_names <- function(formula, data) {
  terms <- catch_conditions(short_terms(formula, data))$value
  labels <- gsub("`", "", attr(terms, "term.labels"), fixed = TRUE)
  unlist(lapply(labels, function(x) attr(terms, "runs")[[x]] %||% x))
}

# A formula keeps the frame that it was written in, and so would a saved model.
# This one keeps only what it names.
lean_formula <- function(formula, data) {
  home <- environment(formula)
  lean <- new.env(parent = topenv(home))
  columns <- intersect(all.vars(formula), names(data))
  for (name in setdiff(all.names(formula), columns)) {
    value <- get0(name, home)
    if (!identical(value, get0(name, lean))) {
      assign(name, value, lean)
    }
  }
  environment(formula) <- lean
  formula
}

# Doubles, or text for a category. A matrix gives a feature for each column.
read_features <- function(terms, data) {
  for (name in setdiff(attr(terms, "columns"), names(data))) {
    check_column(data, name, "formula")
  }
  frame <- in_formula(stats::model.frame(terms, data, na.action = NULL))
  if (NROW(frame[[1]]) != nrow(data)) {
    name <- names(frame)[[1]]
    abort_isoroc(
      sprintf("The feature `%s` does not have a value a row.", name),
      i = "Put the features in the data frame."
    )
  }
  features <- lapply(seq_along(frame), function(i) {
    name <- names(frame)[[i]]
    run <- attr(terms, "runs")[[name]]
    if (is.null(run)) .subset(frame, i) else .subset(data, run)
  })
  features <- do.call(c, features)
  do.call(c, unname(Map(split_feature, features, names(features))))
}

split_feature <- function(x, name) {
  columns <- list(x)
  if (NCOL(x) > 1) {
    columns <- lapply(seq_len(ncol(x)), function(i) x[, i])
    name <- paste0(name, seq_along(columns))
  }
  rlang::set_names(Map(read_feature, columns, name), name)
}

read_feature <- function(x, name) {
  x <- unwrap(x, name)
  if (is.factor(x) || is.character(x)) {
    return(as_text(x, name))
  }
  x <- read_score(x, name)$values
  if (any(abs(range(x, 0, na.rm = TRUE)) > 1e150)) {
    abort_isoroc(
      sprintf("The feature `%s` has an infinite or huge value.", name),
      i = "Transform it, or make it NA."
    )
  }
  x
}

# A new column as the kind that the training one was: numbers if `levels` is
# NULL, else the numbers of its levels, and NA for one that was not seen.
conform_feature <- function(x, name, levels) {
  if (is.null(levels)) {
    return(if (is.character(x)) read_score(x, name)$values else x)
  }
  codes <- match(x, if (is.character(x)) levels else level_numbers(levels))
  unseen <- unique(x[is.na(codes) & !is.na(x)])
  if (length(unseen) > 0) {
    warn_isoroc(
      sprintf(
        "`%s` has levels that the training data lacked: %s.",
        name,
        enumerate(quoted(unseen))
      ),
      i = "They count as no evidence.",
      class = "isoroc_unseen"
    )
  }
  codes
}

# For a category that now comes as numbers or logicals. Only a missing level
# may match a missing value.
level_numbers <- function(levels) {
  numbers <- suppressWarnings(as.double(levels))
  numbers[is.na(numbers)] <- as.logical(levels[is.na(numbers)])
  replace(numbers, is.na(numbers) & !is.na(levels), -Inf)
}

# For each feature: its `levels`, if any, and each of its columns' `centre` and
# `scale`. A category has a column for each level, a missing value included.
learn_scaling <- function(features) {
  lapply(features, function(x) {
    if (!is.character(x)) {
      return(as.list(cpp_scaling(x, 0)))
    }
    levels <- sort(unique(x), na.last = TRUE, method = "radix")
    c(list(levels = levels), cpp_scaling(match(x, levels), length(levels)))
  })
}

apply_scaling <- function(features, scaling) {
  levels <- lapply(scaling, `[[`, "levels")
  most <- lengths(levels)[which.max(lengths(levels))]
  check_limit(
    as.double(sum(lengths(levels))) * length(features[[1]]),
    5e8,
    "cells in the columns for the levels",
    x = sprintf("`%s` has %s.", names(most), count_of(most, "level"))
  )
  names <- scaled_names(scaling)
  features <- Map(conform_feature, features, names(features), levels)
  matrix <- cpp_standardise(features, scaling, length(names))
  colnames(matrix) <- names
  matrix
}

scaled_names <- function(scaling) {
  names <- Map(scaling, names(scaling), f = function(learnt, name) {
    if (is.null(learnt$levels)) name else paste0(name, "_", learnt$levels)
  })
  unlist(names, use.names = FALSE)
}
