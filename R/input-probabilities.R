# A column of probabilities for each class.

# What the classes' columns may be called: by their labels, as tidymodels does,
# or as data.frame() and caret do.
column_spellings <- function(labels) {
  labels <- unname(labels)
  spellings <- list(labels, paste0(".pred_", labels), make.names(labels))
  Filter(function(names) anyDuplicated(names) == 0, spellings)
}

# The names of the classes' columns, or NULL if they are not all there.
class_columns <- function(data, labels, recalled = NULL) {
  candidates <- c(compact(list(recalled)), column_spellings(labels))
  Find(function(names) all(names %in% colnames(data)), candidates)
}

# A matrix or data frame of doubles, with the classes in the order of `labels`.
# It copies no column that is one already, and checks no value.
probability_table <- function(data, labels, arg, recalled = NULL) {
  columns <- match(class_columns(data, labels, recalled), colnames(data))
  if (is_unnamed_matrix(data, length(labels))) {
    columns <- seq_along(labels)
  }
  if (length(columns) == 0) {
    abort_isoroc(sprintf(
      "`%s` must have a column of probabilities for each of %s.",
      arg,
      enumerate(quoted(labels))
    ))
  }
  is_plain <- is.matrix(data) && is.double(data) && !is.object(data)
  if (is_plain && identical(columns, seq_len(ncol(data)))) {
    return(data)
  }
  values <- Map(columns, labels, f = function(column, label) {
    value <- if (is.matrix(data)) data[, column] else .subset2(data, column)
    read_new_score(value, label, NULL)
  })
  vctrs::new_data_frame(rlang::set_names(values, seq_along(values)))
}

# Probabilities may have been rounded to two decimals.
rounding_tolerance <- function(labels) min(0.005 * length(labels), 0.1) + 1e-9

# Each row's likeliest `class`, and its probability as the `score`.
likeliest_classes <- function(table, labels, hint = NULL) {
  found <- cpp_likeliest(table, rounding_tolerance(labels))
  bad <- found$invalid
  if (length(bad) > 0) {
    row <- unlist(table[bad[[1]], ], use.names = FALSE)
    abort_isoroc(
      "Each row of probabilities must be 0 or more, and sum to 1.",
      x = sprintf(
        "%s not. Row %d has %s, which sum to %s.",
        count_of(length(bad), "row does", "rows do"),
        bad[[1]],
        enumerate(format_number(row)),
        format_number(sum(row), 5)
      ),
      i = "If they are in proportion, divide each row by its sum.",
      i = hint
    )
  }
  found[c("class", "score")]
}

read_probabilities <- function(data, labels, arg) {
  table <- probability_table(data, labels, arg)
  likeliest_classes(table, labels)
  table
}

read_likeliest <- function(data, labels, arg, recalled) {
  likeliest_classes(
    probability_table(data, labels, arg, recalled),
    labels,
    "For other scores, design the rule from `prediction` and `score`."
  )
}

is_unnamed_matrix <- function(x, n_columns) {
  is.matrix(x) && is.null(colnames(x)) && ncol(x) == n_columns
}
