# Finding the user's columns, and taking the wrapping off them.

# The names of the columns that a tidy selection picks.
select_columns <- function(data, selection, arg) {
  if (rlang::quo_is_missing(selection)) {
    abort_isoroc(sprintf("`%s` is missing: name a column.", arg))
  }
  columns <- literal_names(selection, names(data)) %||%
    tryCatch(
      names(data)[tidyselect::eval_select(not_arithmetic(selection), data)],
      error = function(error) {
        code <- rlang::as_label(selection)
        abort_isoroc(
          sprintf("`%s` must select columns, and `%s` does not.", arg, code),
          x = rlang::cnd_header(error$parent %||% error),
          i = "To use a computed value, add it to the data as a column first."
        )
      }
    )
  if (length(columns) == 0) {
    abort_isoroc(sprintf("`%s` selects no column.", arg))
  }
  for (column in columns) {
    check_column(data, column, arg)
  }
  unique(columns)
}

# tidyselect would read `1 / p` or `1 - p` as the first column, without `p`.
not_arithmetic <- function(selection) {
  code <- rlang::quo_get_expr(selection)
  if ("/" %in% all.names(code) || rlang::is_call(code, "-", n = 2)) {
    stop("It is arithmetic.")
  }
  selection
}

# Bare names and strings do not need tidyselect, which would take a vector of
# numbers from outside the data for column positions.
literal_names <- function(selection, known) {
  expression <- rlang::quo_get_expr(selection)
  if (is.character(expression)) {
    return(expression)
  }
  if (!is.symbol(expression)) {
    return(NULL)
  }
  name <- as.character(expression)
  outside <- if (!name %in% known) get0(name, rlang::quo_get_env(selection))
  if (is.character(outside) && all(outside %in% known)) outside else name
}

# The value of an argument that may also select a column; NULL if it does.
value_unless_column <- function(selection, data) {
  if (!isTRUE(literal_names(selection, names(data)) %in% names(data))) {
    tryCatch(rlang::eval_tidy(selection), error = function(error) NULL)
  }
}

# With no data to look in, a bare name is a column's unless it holds a string.
column_name <- function(selection) {
  if (rlang::quo_is_call(selection, "c")) {
    parts <- rlang::call_args(rlang::quo_get_expr(selection))
    parts <- lapply(unname(parts), rlang::quo_set_expr, quo = selection)
    return(unlist(lapply(parts, column_name), use.names = FALSE))
  }
  if (rlang::quo_is_symbol(selection)) {
    name <- rlang::as_name(selection)
    value <- get0(name, rlang::quo_get_env(selection), ifnotfound = NA)
    return(if (is.character(value) || is.null(value)) value else name)
  }
  rlang::eval_tidy(selection)
}

check_column <- function(data, column, arg) {
  if (any(charToRaw(column) > 0x7f)) {
    as_text(column, arg)
  }
  found <- sum(names(data) == column, na.rm = TRUE)
  if (found == 0) {
    as_text(names(data), "names(data)")
    abort_isoroc(
      sprintf("The data have no column `%s`, for `%s`.", column, arg),
      i = hint_at(column, names(data), "Their columns", backtick),
      i = if (looks_unsplit(names(data), column)) wrong_separator,
      i = if ("X" %in% names(data)[-1]) {
        "If the file has lines above its header, read it with `skip`."
      }
    )
  }
  if (found > 1) {
    abort_isoroc(sprintf("The data have %d columns named `%s`.", found, column))
  }
}

# Whether the one column's name is a whole header, such as "id.outcome.score".
looks_unsplit <- function(names, column) {
  length(names) == 1 &&
    grepl(column, names, fixed = TRUE, useBytes = TRUE) &&
    grepl("[.,;|\t ]", names, useBytes = TRUE)
}

wrong_separator <- paste(
  "The file seems to have been read with the wrong separator: set `sep`, or",
  "for semicolons use `read.csv2()`."
)

select_column <- function(data, selection, arg) {
  columns <- select_columns(data, selection, arg)
  if (length(columns) > 1) {
    named <- enumerate(backtick(columns))
    abort_isoroc(sprintf("`%s` must select one column, not %s.", arg, named))
  }
  columns
}

# NULL if the user gave NULL.
select_optional <- function(data, selection, arg) {
  if (!rlang::quo_is_null(selection)) select_column(data, selection, arg)
}

# The selected column, or else the one that the design data had.
select_or_recall <- function(data, selection, arg, recalled) {
  if (!is_unset(selection)) {
    return(select_column(data, selection, arg))
  }
  if (is.null(recalled)) {
    abort_isoroc(
      sprintf("Say which column to use, with `%s`.", arg),
      i = "The hull or rule names none."
    )
  }
  check_column(data, recalled, arg)
  recalled
}

# A vector out of a one-column table or matrix, or out of a class that merely
# wraps it. Factors stay, and so do haven's value labels, as an attribute.
unwrap <- function(x, name) {
  if (length(dim(x)) > 1) {
    width <- prod(dim(x)[-1])
    if (width != 1) {
      abort_isoroc(
        sprintf("`%s` has %d columns. Which column is meant?", name, width),
        i = if (!is.null(colnames(x))) {
          sprintf("They are %s.", enumerate(quoted(colnames(x))))
        },
        i = "Of class probabilities, give the positive class's column."
      )
    }
    if (is.data.frame(x)) {
      return(unwrap(x[[1]], name))
    }
  }
  if (!is.null(dim(x))) {
    dim(x) <- NULL
  }
  if (inherits(x, "integer64")) {
    unwrap_integer64(x, name)
  } else if (inherits(x, "haven_labelled")) {
    unwrap_labelled(x)
  } else if (inherits(x, "hardhat_case_weights") || is.character(x)) {
    unclass(x)
  } else if (inherits(x, c("AsIs", "table", "ts"))) {
    class(x) <- setdiff(oldClass(x), c("AsIs", "table", "ts"))
    x
  } else {
    x
  }
}

unwrap_integer64 <- function(x, name) {
  check_installed("bit64", "to read integer64 columns")
  if (any(abs(x) > bit64::as.integer64(2^53), na.rm = TRUE)) {
    abort_wide_integers(name)
  }
  suppressWarnings(as.double(x))
}

abort_wide_integers <- function(name) {
  abort_isoroc(
    sprintf("`%s` has integers beyond 2^53, which doubles would merge.", name),
    i = "Subtract a constant, or use their ranks."
  )
}

# SPSS files mark some values as missing without making them NA.
unwrap_labelled <- function(x) {
  values <- as.vector(unclass(x))
  range <- attr(x, "na_range")
  values[values %in% attr(x, "na_values")] <- NA
  if (!is.null(range)) {
    values[values >= range[[1]] & values <= range[[2]]] <- NA
  }
  structure(values, labels = attr(x, "labels"))
}

check_one_model <- function(abouts, one_score) {
  columns <- unique(lapply(abouts, function(about) about$columns$score))
  if (length(compact(columns)) > 1 && one_score) {
    named <- enumerate(backtick(unlist(columns)))
    abort_isoroc(
      "There is one column of scores, but several models.",
      i = sprintf("Give the data their columns: %s.", named)
    )
  }
}
