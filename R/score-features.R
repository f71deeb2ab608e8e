# From a formula and a data frame to the scorers' features.

# The `terms` of the predictors, the `features` as a named list of columns, and
# the `cases`' classes. Rows without a label go only with `na_rm`.
read_training <- function(formula, data, positive, na_rm) {
  check_formula(formula, sides = 2)
  check_data(data)
  truth <- truth_column(formula, data)
  cases <- read_cases(
    truth,
    list(row = double(nrow(data))),
    NULL,
    na_rm,
    positive
  )
  if (!is.null(cases$missing)) {
    data <- data[!cases$missing, , drop = FALSE]
  }
  cases <- complete_cases(cases)
  positives <- sum(as.logical(cases$is_positive))
  check_two_classes(
    c(positives, nrow(data) - positives),
    new_about(cases$classes),
    cases$n_dropped
  )
  terms <- predictor_terms(formula, data)
  list(terms = terms, features = read_features(terms, data), cases = cases)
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
  rlang::list2(
    !!rlang::as_label(formula[[2]]) := in_formula(eval(
      formula[[2]],
      data,
      environment(formula)
    ))
  )
}

# Only the variables that are used, so that new data need no others.
predictor_terms <- function(formula, data) {
  terms <- in_formula(stats::terms(formula, data = data))
  labels <- attr(terms, "term.labels")
  if (length(labels) == 0 || any(attr(terms, "order") > 1)) {
    abort_isoroc(
      "`formula` must name one or more features, and no interactions."
    )
  }
  terms <- stats::terms(stats::reformulate(labels, env = environment(formula)))
  # The model frame's terms remember the bases of poly() and the like.
  terms <- attr(
    in_formula(stats::model.frame(terms, data, na.action = NULL)),
    "terms"
  )
  structure(terms, columns = intersect(all.vars(terms), names(data)))
}

# Doubles, or text for a category. A matrix gives a feature for each column.
read_features <- function(terms, data) {
  for (name in setdiff(attr(terms, "columns"), names(data))) {
    check_column(data, name, "formula")
  }
  frame <- in_formula(stats::model.frame(terms, data, na.action = NULL))
  do.call(
    c,
    unname(Map(frame, names(frame), f = function(x, name) {
      columns <- if (NCOL(x) > 1) {
        lapply(seq_len(ncol(x)), function(i) x[, i])
      } else {
        list(x)
      }
      names <- if (NCOL(x) > 1) paste0(name, seq_along(columns)) else name
      rlang::set_names(Map(read_feature, columns, names), names)
    }))
  )
}

read_feature <- function(x, name) {
  x <- unwrap(x, name)
  if (is.factor(x) || is.character(x)) {
    return(as.character(x))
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
  codes <- match(as.character(x), levels)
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

# For each feature: its `levels`, if any, and each of its columns' `centre` and
# `scale`. A category has a column for each level, a missing value included.
learn_scaling <- function(features) {
  lapply(features, function(x) {
    if (is.character(x)) {
      levels <- sort(unique(x), na.last = TRUE, method = "radix")
      share <- tabulate(match(x, levels), length(levels)) / length(x)
      spread <- sqrt(share * (1 - share) * length(x) / max(length(x) - 1, 1))
      return(list(levels = levels, centre = share, scale = spread))
    }
    if (anyNA(x)) {
      x <- x[!is.na(x)]
    }
    varies <- length(x) > 1 && min(x) < max(x)
    list(
      centre = if (length(x) > 0) mean(x) else 0,
      scale = if (varies) stats::sd(x) else 0
    )
  })
}

# A constant column becomes 0, and so does what is missing or unseen: the mean.
apply_scaling <- function(features, scaling) {
  columns <- Map(
    features,
    names(features),
    scaling,
    f = function(x, name, learnt) {
      x <- conform_feature(x, name, learnt$levels)
      if (!is.null(learnt$levels)) {
        x <- outer(x, seq_along(learnt$levels), `==`)
      }
      factor <- ifelse(learnt$scale > 0, 1 / learnt$scale, 0)
      x <- if (is.matrix(x)) {
        t((t(x) - learnt$centre) * factor)
      } else {
        (x - learnt$centre) * factor
      }
      if (anyNA(x)) {
        x[is.na(x)] <- 0
      }
      x
    }
  )
  matrix <- do.call(cbind, unname(columns))
  colnames(matrix) <- scaled_names(scaling)
  matrix
}

scaled_names <- function(scaling) {
  unlist(
    Map(scaling, names(scaling), f = function(learnt, name) {
      if (is.null(learnt$levels)) name else paste0(name, "_", learnt$levels)
    }),
    use.names = FALSE
  )
}
