# Stacked predictions: tidymodels and caret return a row for each case, resample
# and candidate model, and those rows are not independent cases.

# The column that tells best where a prediction came from, as a list of one.
origin_column <- function(data) {
  telling <- c(".row", "rowIndex", ".config", "Resample")
  found <- telling[telling %in% names(data)]
  if (length(found) > 0 && is.atomic(data[[found[[1]]]])) {
    .subset(data, found[[1]])
  }
}

# That column's name if it shows that cases are repeated, and otherwise NULL.
stacked_by <- function(origin) {
  if (length(origin) == 0) {
    return(NULL)
  }
  seen <- unique(origin[[1]])
  repeated <- switch(
    names(origin),
    .config = length(seen) > 1,
    Resample = has_repeats(seen),
    anyDuplicated(origin[[1]], incomparables = NA) > 0
  )
  if (repeated) names(origin)
}

# Of caret's names, such as "Resample07" or "Fold03.Rep2". The folds of one
# repetition share no case.
has_repeats <- function(names) {
  repetitions <- sub("^Fold[0-9]+", "", grep("^Fold", names, value = TRUE))
  is_drawn <- any(grepl("^Resample[0-9]+$", names))
  length(unique(if (is_drawn) names else repetitions)) > 1
}

# For whatever takes the rows as independent. `x` has a sample.
check_not_stacked <- function(x) {
  column <- sample_of(x)$stacked
  if (is.null(column)) {
    return(invisible())
  }
  id <- if (column %in% c(".row", "rowIndex")) column else "<the case's ID>"
  abort_isoroc(
    sprintf(
      "`%s` shows that these are stacked predictions, with cases repeated.",
      column
    ),
    x = "Guarantees and intervals for independent rows do not hold for them.",
    i = sprintf(
      "Filter to one model and one repetition, or give `cluster = %s`.",
      id
    ),
    class = "isoroc_stacked"
  )
}
