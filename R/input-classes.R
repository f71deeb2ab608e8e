# Cases of any number of classes, with what models predicted for them. To the
# rest of the package such a case is positive if its prediction is right.

# The set of make(cases, about), for each model and group of `data`. The cases
# have each row's `predicted` and `actual` class among their extras.
map_predictions <- function(spec, data, make) {
  column <- select_column(data, spec$columns$truth, "truth")
  truth <- read_label_column(data[[column]], column)
  models <- read_models(spec, data, truth, column)
  labels <- models$labels
  if (length(labels) < 2) {
    abort_degenerate(
      sprintf("`%s` must have two or more classes.", column),
      i = if (length(labels) == 1) list_labels(labels)
    )
  }
  given <- given_columns(spec, data, select_cases(spec, data, character()))
  given$score <- models$scores
  missing <- lapply(Filter(anyNA, models$predicted), is.na)
  cases <- read_cases(spec, given, list(any_classes = TRUE, missing = missing))
  truth <- match_labels(levels(truth), labels)[truth]
  scores <- names(models$scores)
  map_models(scores, data_groups(data), function(score, rows) {
    model <- match(score, scores)
    own <- with_models(cases, score)
    own$extra$predicted <- rep_len(models$predicted, model)[[model]]
    own$extra$actual <- truth
    own$is_positive <- as.raw((own$extra$predicted == truth) %in% TRUE)
    own$truth <- NULL
    own$classes <- list(pos = "right", neg = "wrong")
    own$columns$score <- NULL
    own$columns <- compact(c(own$columns, models$columns[[model]]))
    own <- weigh_labels(complete_cases(own, rows))
    check_some_rows(length(own$is_positive), own$n_dropped)
    if (is.null(own$columns$probabilities)) {
      hull <- quiet_hull(own, one_class = TRUE)
      if (has_both_classes(hull)) warn_if_reversed(hull)
    }
    about <- about_cases(own)
    about$classes <- NULL
    about$labels <- labels
    read <- unlist(about$columns[c("truth", "prediction")])
    codes <- compact(lapply(read, function(x) {
      label_codes(data[[x]], x, labels)
    }))
    about$codes <- if (length(codes) > 0) codes
    make(own, about)
  })
}

# The `labels`; the `scores` of the models and the classes that they
# `predicted`, by column; and the `columns` that each model reads.
read_models <- function(spec, data, truth, name) {
  ways <- spec$columns[c("probabilities", "prediction", "score")]
  given <- !vapply(ways, is_unset, NA)
  if (identical(unname(given), c(TRUE, FALSE, FALSE))) {
    if (!identical(spec$direction, "higher")) {
      check_unused(spec["direction"], "`score`")
    }
    return(read_probability_model(spec, data, truth, name))
  }
  if (!identical(unname(given), c(FALSE, TRUE, TRUE))) {
    abort_isoroc(
      "Give either `probabilities`, or both `prediction` and `score`.",
      i = "`probabilities` has a column for each class.",
      i = "`prediction` is the model's label, and `score` how sure it is."
    )
  }
  read_label_models(spec, data, truth, name)
}

read_probability_model <- function(spec, data, truth, name) {
  columns <- select_columns(data, spec$columns$probabilities, "probabilities")
  # starts_with(".pred_") takes this in too.
  if (is.factor(data[[".pred_class"]])) {
    columns <- setdiff(columns, ".pred_class")
  }
  known <- levels(truth)
  found <- lapply(column_spellings(known), match, columns)
  found <- found[[which.min(vapply(found, function(x) sum(is.na(x)), 0))]]
  lacking <- intersect(known[is.na(found)], used_levels(truth))
  if (length(lacking) > 0) {
    lacking <- enumerate(quoted(lacking))
    abort_isoroc(
      sprintf("`probabilities` has no column for %s of `%s`.", lacking, name),
      x = sprintf("It selects %s.", enumerate(backtick(columns))),
      i = "Name each column after its class, with or without `.pred_`.",
      i = "For a class that the model does not know, add a column of zeros."
    )
  }
  others <- columns[!seq_along(columns) %in% found]
  columns <- c(columns[found[!is.na(found)]], others)
  labels <- c(known[!is.na(found)], sub("^[.]pred_", "", others))
  if (anyDuplicated(labels) > 0) {
    twice <- quoted(labels[[anyDuplicated(labels)]])
    abort_isoroc(sprintf("`probabilities` has two columns for %s.", twice))
  }
  labels <- as_text(labels, "probabilities")
  top <- read_likeliest(data, labels, "data", columns)
  list(
    labels = labels,
    scores = list(probabilities = top$score),
    predicted = list(probabilities = replace(top$class, is.na(top$class), 1L)),
    columns = list(list(probabilities = columns))
  )
}

read_label_models <- function(spec, data, truth, name) {
  columns <- select_columns(data, spec$columns$prediction, "prediction")
  scores <- select_columns(data, spec$columns$score, "score")
  if (!length(columns) %in% c(1, length(scores))) {
    abort_isoroc(
      "`prediction` must be one column, or one for each column of `score`.",
      x = sprintf("They are %d and %d.", length(columns), length(scores))
    )
  }
  predicted <- Map(read_label_column, .subset(data, columns), columns)
  given <- unlist(lapply(predicted, levels), use.names = FALSE)
  # The rule will read predictions, so their spelling of a number is kept.
  twin <- match(number_text(levels(truth)), number_text(given))
  levels(truth)[!is.na(twin)] <- given[twin[!is.na(twin)]]
  for (column in columns) {
    check_shared_labels(predicted[[column]], column, truth, name)
    check_spellings(predicted[[column]], column, truth, name)
  }
  labels <- unique(c(levels(truth), given))
  list(
    labels = labels,
    scores = .subset(data, scores),
    predicted = lapply(predicted, recode, labels),
    columns = Map(list, prediction = columns, score = scores)
  )
}

check_shared_labels <- function(predicted, column, truth, name) {
  ours <- used_levels(predicted)
  if (length(ours) > 0 && nlevels(truth) > 0 && !any(ours %in% levels(truth))) {
    ours <- enumerate(quoted(ours), max = 4)
    theirs <- enumerate(quoted(levels(truth)), max = 4)
    abort_isoroc(
      sprintf("`%s` and `%s` have no label in common.", column, name),
      x = sprintf("One has %s, and the other %s.", ours, theirs),
      i = "Spell the classes in the same way in both."
    )
  }
}

# Labels that look alike, such as "a" and "A", are classes of their own only if
# both columns have them all.
check_spellings <- function(predicted, column, truth, name) {
  used <- unique(c(used_levels(truth), used_levels(predicted)))
  tidied <- tolower(trimws(used, whitespace = "[\\h\\v]"))
  is_shared <- used %in% intersect(levels(truth), levels(predicted))
  is_marker <- tidied %in% c("na", "n/a", "#n/a", "nan", "null", "?", ".")
  blank <- used[tidied == "" | (is_marker & !is_shared)]
  if (length(blank) > 0) {
    where <- if (blank[[1]] %in% used_levels(truth)) name else column
    abort_isoroc(
      sprintf("`%s` has a blank label, %s.", where, quoted(blank[[1]])),
      i = "Make it NA if it is missing, or else give that class a name."
    )
  }
  numbers <- suppressWarnings(as.double(tidied))
  tidied[!is.na(numbers)] <- format_exact(numbers[!is.na(numbers)])
  is_odd <- vctrs::vec_duplicate_detect(tidied) &
    (!is_shared | used != trimws(used))
  if (any(is_odd)) {
    alike <- enumerate(quoted(used[tidied == tidied[is_odd][[1]]]))
    abort_isoroc(
      sprintf("`%s` and `%s` have labels that look alike.", name, column),
      x = sprintf("They include %s.", alike),
      i = "If they are one class, spell it in one way.",
      i = "If not, make both columns factors with all the classes as levels."
    )
  }
}
