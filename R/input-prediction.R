# Columns that hold either predicted labels or scores.

# Returns the `cases`, in which labels have become scores of 1 and 0, and for
# each column a model: its `subject` ("labels", "frozen" or "model"), its
# `direction` and, if frozen, its `hull`.
read_predictions <- function(spec, data, columns, design = NULL) {
  selected <- select_cases(spec, data, columns)
  truth <- selected$truth
  hulls <- read_design(design, names(data))
  abouts <- lapply(hulls, `[[`, "about")
  designed <- if (length(hulls) > 0) common_classes(abouts)
  classes <- read_truth(data[[truth]], truth, spec$positive, designed)$classes
  positive <- if (!is.null(spec$positive)) read_label(spec$positive, "positive")
  if (!all(positive %in% classes$pos)) {
    abort_isoroc("`positive` is not the positive class of `design`.")
  }
  directions <- directions_of(spec, columns)
  labels <- lapply(rlang::set_names(columns), function(column) {
    if (!column %in% names(hulls)) {
      read_labels(data[[column]], column, classes)
    }
  })
  scored <- columns[vapply(labels, is.null, NA)]
  lower <- columns[directions == "lower"]
  if (length(lower) > 0) {
    turned <- .subset(data, setdiff(lower, scored))
    check_turnable(turned, sum(lower %in% scored))
  }
  hulls <- match_design(hulls, scored, names(data))
  models <- lapply(rlang::set_names(columns), function(column) {
    hull <- hulls[[column]]
    if (!column %in% scored) {
      list(subject = "labels", direction = "higher")
    } else if (is.null(hull)) {
      list(subject = "model", direction = directions[[column]])
    } else if (column %in% lower && hull$about$direction != "lower") {
      abort_isoroc("`direction` is not that of `design`.")
    } else {
      list(subject = "frozen", direction = hull$about$direction, hull = hull)
    }
  })
  given <- given_columns(spec, data, selected)
  given$score <- replace(labels, scored, given$score[scored])
  known <- list(classes = classes, abouts = lapply(hulls, `[[`, "about"))
  cases <- read_cases(spec, given, known)
  check_weights_declared(cases)
  list(cases = cases, models = models)
}

# `direction` turns scores only, and a column of numbers could be meant as
# either.
check_turnable <- function(labels, n_scores) {
  numbers <- names(Filter(function(x) !is_nominal(unwrap(x, "")), labels))
  if (n_scores == 0 || length(numbers) > 0) {
    first <- c(numbers, names(labels))[[1]]
    abort_isoroc(
      sprintf("`direction` is for scores, and `%s` holds labels.", first),
      i = "Give labels as a factor of the classes, beside a column of scores."
    )
  }
}

# 1 for a positive prediction and 0 for a negative one; NULL for scores.
read_labels <- function(x, name, classes) {
  x <- unwrap(x, name)
  if (!typeof(x) %in% c("logical", "integer", "double", "character")) {
    return(NULL)
  }
  seen <- label_text(x, cpp_first_distinct(x, 12L, thread_count()), name)
  seen <- seen[!is.na(seen)]
  known <- seen %in% unlist(classes)
  binary <- all(seen %in% c("0", "1", "TRUE", "FALSE"))
  if (is_nominal(x) && length(known) > 2 && !any(known)) {
    abort_text_score(x, name)
  } else if (all(known) || is_nominal(x)) {
    read <- read_truth(x, name, classes = classes)
    replace(as.double(read$is_positive), read$missing, NA)
  } else if (binary && !is.factor(x)) {
    as.double(x)
  }
}

is_nominal <- function(x) is.character(x) || (is.factor(x) && !is.ordered(x))

# A list of hulls, named by the `columns` that the user gave them, or else by
# those that they were built on.
read_design <- function(design, columns) {
  if (is.null(design)) {
    return(list())
  }
  if (length(groups_of(design)) > 0) {
    abort_isoroc("`design` must have one hull for each model, and no groups.")
  }
  hulls <- if (rlang::is_bare_list(design)) design else members_of(design)
  if (length(hulls) == 0) {
    abort_must("design", "hulls", design)
  }
  for (hull in hulls) {
    if (!inherits(hull, "isoroc_hull")) {
      abort_must("design", "hulls", hull)
    }
    check_one_score(hull, "`design`")
    check_scored(hull$about)
  }
  given <- if (rlang::is_bare_list(design)) rlang::names2(design) else ""
  built_on <- vapply(hulls, function(x) x$about$columns$score %||% "", "")
  given <- rep_len(given, length(hulls))
  rlang::set_names(hulls, ifelse(given %in% columns, given, built_on))
}

# By name, and the rest in order, unless they are for other columns of the data.
match_design <- function(hulls, columns, all_columns) {
  if (length(hulls) == 0) {
    return(hulls)
  }
  names <- replace(names(hulls), vctrs::vec_duplicate_detect(names(hulls)), NA)
  found <- match(columns, names)
  unmatched <- setdiff(seq_along(hulls), found)
  miscounted <- anyNA(found) && length(hulls) != length(columns)
  if (length(columns) == 0 || miscounted) {
    abort_isoroc(sprintf(
      "`design` has %s, for %s of scores.",
      count_of(length(hulls), "hull"),
      count_of(length(columns), "column")
    ))
  }
  if (anyNA(found) && any(names[unmatched] %in% all_columns)) {
    lacking <- enumerate(backtick(columns[is.na(found)]))
    spare <- enumerate(backtick(intersect(names[unmatched], all_columns)))
    abort_isoroc(
      sprintf("`design` has no hull for %s, but one for %s.", lacking, spare),
      i = "If they are on one scale, give a list of hulls, named by column."
    )
  }
  found[is.na(found)] <- unmatched[seq_len(sum(is.na(found)))]
  rlang::set_names(hulls[found], columns)
}
