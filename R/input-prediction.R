# Columns that hold either predicted labels or scores.

# Returns the `cases`, in which labels have become scores of 1 and 0, and for
# each column a model: its `subject` ("labels", "frozen" or "model"), its
# `direction` and, if frozen, its `hull`.
read_predictions <- function(
  data,
  selections,
  columns,
  positive,
  direction,
  na_rm,
  frequency,
  design
) {
  truth <- .subset(data, select_column(data, selections$truth, "truth"))
  weights <- .subset(data, select_optional(data, selections$weights, "weights"))
  hulls <- read_design(design)
  classes <- read_truth(
    truth[[1]],
    names(truth),
    positive,
    if (length(hulls) > 0) hulls[[1]]$about$classes
  )$classes
  if (
    !is.null(positive) && !read_label(positive, "positive") %in% classes$pos
  ) {
    abort_isoroc("`positive` is not the positive class of `design`.")
  }
  if (
    direction == "lower" &&
      any(vapply(hulls, function(x) x$about$direction, "") != "lower")
  ) {
    abort_isoroc("`direction` is not that of `design`.")
  }
  labels <- lapply(rlang::set_names(columns), function(column) {
    if (!column %in% names(hulls)) {
      read_labels(data[[column]], column, classes, direction)
    }
  })
  scored <- columns[vapply(labels, is.null, NA)]
  hulls <- match_design(hulls, scored)
  models <- lapply(rlang::set_names(columns), function(column) {
    hull <- hulls[[column]]
    if (!column %in% scored) {
      list(subject = "labels", direction = "higher")
    } else if (is.null(hull)) {
      list(subject = "model", direction = direction)
    } else {
      list(subject = "frozen", direction = hull$about$direction, hull = hull)
    }
  })
  labels[scored] <- .subset(data, scored)
  cases <- read_cases(
    truth,
    labels,
    weights,
    na_rm,
    frequency = frequency,
    classes = classes,
    abouts = lapply(hulls, `[[`, "about")
  )
  check_weights_declared(cases, weights, frequency)
  list(cases = cases, models = models)
}

# 1 for a positive prediction and 0 for a negative one; NULL for scores.
read_labels <- function(x, name, classes, direction) {
  x <- unwrap(x, name)
  if (!typeof(x) %in% c("logical", "integer", "double", "character")) {
    return(NULL)
  }
  seen <- label_text(x, cpp_first_distinct(x, 12L, thread_count()))
  seen <- seen[!is.na(seen)]
  known <- seen %in% unlist(classes)
  if (is_binary(x, seen) && (direction == "lower" || !all(known))) {
    return(if (direction == "higher") as.double(x) else 1 - x)
  }
  if (all(known) || is_text(x)) named_labels(x, name, classes, known)
}

is_binary <- function(x, seen) {
  (is.numeric(x) || is.logical(x)) &&
    all(seen %in% c("0", "1", "TRUE", "FALSE"))
}

is_text <- function(x) is.character(x) || (is.factor(x) && !is.ordered(x))

named_labels <- function(x, name, classes, known) {
  if (length(known) > 2 && !any(known)) {
    abort_text_score(x, name)
  }
  read <- read_truth(x, name, classes = classes)
  replace(as.double(read$is_positive), read$missing, NA)
}

# A list of hulls, named by their score columns.
read_design <- function(design) {
  if (is.null(design)) {
    return(list())
  }
  if (length(groups_of(design)) > 0) {
    abort_isoroc("`design` must have one hull for each model, and no groups.")
  }
  hulls <- if (rlang::is_bare_list(design)) design else members_of(design)
  for (hull in hulls) {
    if (!inherits(hull, "isoroc_hull")) {
      abort_must("design", "hulls", hull)
    }
    check_one_score(hull, "`design`")
    check_scored(hull$about)
  }
  rlang::set_names(
    hulls,
    vapply(hulls, function(x) x$about$columns$score %||% "", "")
  )
}

match_design <- function(hulls, columns) {
  if (length(hulls) == 0) {
    return(hulls)
  }
  if (
    length(columns) > 0 &&
      all(columns %in% names(hulls)) &&
      !anyDuplicated(names(hulls))
  ) {
    return(hulls[columns])
  }
  if (length(hulls) != length(columns)) {
    abort_isoroc(sprintf(
      "`design` has %s, for %s of scores.",
      count_of(length(hulls), "hull"),
      count_of(length(columns), "column")
    ))
  }
  rlang::set_names(hulls, columns)
}

# Counts resampled as rows, or weights as cases, would give a wrong width.
check_weights_declared <- function(cases, weights, frequency) {
  undeclared <- cases$sampling == "weights" &&
    is.null(frequency) &&
    !inherits(weights[[1]], "hardhat_importance_weights")
  values <- cases$weights
  if (
    undeclared &&
      all(values == floor(values), na.rm = TRUE) &&
      any(values > 1, na.rm = TRUE)
  ) {
    abort_isoroc(
      sprintf(
        "Say whether `%s` counts cases, with `frequency`.",
        names(weights)
      ),
      i = "`TRUE`: a row stands for that many independent cases.",
      i = "`FALSE`: a row is one case, which matters that much."
    )
  }
}
