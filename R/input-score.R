# Scores.

# Returns `values`, as doubles, and `levels` if the score is ordinal. With
# the `about` of an earlier result, the score is read on that one's scale.
read_score <- function(x, name, about = NULL) {
  if (!is.null(about)) {
    values <- read_new_score(x, name, about$levels)
    return(list(values = values, levels = about$levels))
  }
  x <- unwrap(x, name)
  if (is.ordered(x)) {
    levels <- levels(x)[!is.na(levels(x))]
    values <- as.double(match(levels(x), levels))[as.integer(x)]
    return(list(values = values, levels = as_text(levels, name)))
  }
  if (is.character(x) || is.factor(x)) {
    if (!all(is.na(x))) {
      abort_text_score(x, name)
    }
    x <- rep(NA_real_, length(x))
  }
  if (!is.numeric(x) && !is.logical(x)) {
    hint <- if (inherits(x, c("Date", "POSIXt", "difftime"))) {
      "Convert it with `as.numeric()`, so that the thresholds have one unit."
    }
    abort_must(name, "numbers or an ordered factor", x, i = hint)
  }
  list(values = as.double(x), levels = NULL)
}

# New scores on the scale of the design scores, whose `levels` are given.
read_new_score <- function(x, name, levels) {
  x <- unwrap(x, name)
  if (is.null(levels)) {
    if (is.ordered(x)) {
      abort_isoroc(sprintf(
        "`%s` is an ordered factor, but the design scores were numbers.",
        name
      ))
    }
    return(read_score(x, name)$values)
  }
  if (is.null(x) || !is.atomic(x)) {
    abort_must(name, "levels of the ordinal score", x)
  }
  text <- spelled_like(x, levels)
  values <- match(text, levels)
  unknown <- unique(text[is.na(values) & !is.na(text)])
  if (length(unknown) > 0) {
    unknown <- as_text(unknown, name)
    abort_isoroc(
      sprintf(
        "`%s` has values that are not levels of the design scores: %s.",
        name,
        enumerate(quoted(unknown))
      ),
      i = sprintf("The levels are %s.", enumerate(quoted(levels), max = 12))
    )
  }
  as.double(values)
}

abort_text_score <- function(x, name) {
  values <- as_text(unique(x[!is.na(x)]), name)
  odd <- values[is.na(suppressWarnings(as.double(values)))]
  has <- function(pattern) any(grepl(pattern, odd, useBytes = TRUE))
  kind <- if (is.factor(x)) "an unordered factor" else "text"
  abort_isoroc(
    sprintf("`%s` must be numbers or an ordered factor, not %s.", name, kind),
    x = if (length(odd) > 0) {
      sprintf("These are not numbers: %s.", enumerate(quoted(odd), max = 4))
    },
    i = if (length(odd) == 0) {
      sprintf(
        "Its values, such as %s, are numbers stored as text: use %s.",
        enumerate(quoted(utils::head(values, 3))),
        "`as.numeric(as.character(x))`"
      )
    },
    i = if (has("[;\t]")) wrong_separator,
    i = if (has("^ *(<|>|\u2264|\u2265)")) {
      paste(
        "For values at a limit of detection only the order matters: give all",
        "those below it one number just under the limit, such as 0.0799 for",
        "\"<0.08\", and likewise above. A cut-off there then reads as the",
        "limit, which one at half the limit would not. Do not make them NA."
      )
    },
    i = if (has("[0-9],[0-9]")) {
      "For decimal commas, read the file with `read.csv2()` or `dec = \",\"`."
    },
    i = if (has("%")) "Remove the percent signs.",
    i = if (has("^ *([^0-9<> ][^0-9]*)?$")) {
      paste(
        "Make words for a missing value NA, with `na.strings`. For grades, use",
        "`factor(x, levels, ordered = TRUE)`."
      )
    }
  )
}

# An oriented threshold, or NA.
read_threshold <- function(x, arg, about) {
  if (length(x) > 1 || (length(x) == 0 && !is.null(x))) {
    abort_must(arg, "one score", x)
  }
  if (is.null(x) || rlang::is_na(x) && !identical(x, NaN)) {
    return(NA_real_)
  }
  if (identical(x, NaN)) {
    abort_must(arg, "a score, or NA for never", x)
  }
  orient(read_new_score(x, arg, about$levels), about)
}
