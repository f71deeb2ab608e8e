# Checks of single arguments. `arg` is the name that the user knows.

# `x` is an argument of the caller, passed on unevaluated.
check_given <- function(x, arg = deparse(substitute(x))) {
  if (missing(x)) {
    abort_isoroc(sprintf("`%s` is missing, and has no default.", arg))
  }
}

check_no_dots <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  name <- c(names(substitute(list(...)))[-1], "")[[1]]
  abort_isoroc(
    if (nzchar(name)) {
      sprintf("`%s` is not an argument of this function.", name)
    } else {
      "There are more unnamed arguments than this function takes."
    },
    i = hint_at(name, known, "Its arguments", backtick, max = 20)
  )
}

# A hint if `name` looks like a slip for one of `known`, else NULL.
suggest <- function(name, known, show) {
  distance <- utils::adist(name, known, ignore.case = TRUE)
  if (any(distance <= min(2, nchar(name) / 2), na.rm = TRUE)) {
    sprintf("Did you mean %s?", show(known[which.min(distance)]))
  }
}

# That hint, or else the list of what is `known`, after its `lead`.
hint_at <- function(name, known, lead, show = quoted, ...) {
  suggest(name, known, show) %||%
    sprintf("%s are %s.", lead, enumerate(show(known), ...))
}

abort_must <- function(arg, wanted, x, ...) {
  given <- describe_value(x)
  abort_isoroc(sprintf("`%s` must be %s, not %s.", arg, wanted, given), ...)
}

describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.object(x) || is.array(x) || !is.vector(x)) {
    sprintf("an object of class <%s>", class(x)[[1]])
  } else if (length(x) != 1 || is.list(x)) {
    sprintf("a %s vector of length %d", mode(x), length(x))
  } else if (is.character(x)) {
    quoted(x)
  } else {
    format(x, digits = 15)
  }
}

check_flag <- function(x, arg) {
  if (!rlang::is_bool(x)) abort_must(arg, "TRUE or FALSE", x)
}

check_string <- function(x, arg) {
  if (!rlang::is_string(x)) {
    abort_must(arg, "a single string", x)
  }
  invisible(as_text(x, arg))
}

check_file_name <- function(path) {
  check_given(path)
  if (!rlang::is_string(path) || !nzchar(path)) {
    abort_must("path", "the name of a file", path)
  }
}

check_choice <- function(x, arg, choices) {
  if (!rlang::is_string(x) || !x %in% choices) {
    abort_must(arg, enumerate(quoted(choices), "or"), x)
  }
}

as_choices <- function(x, arg, choices) {
  if (length(x) == 0 || !is.character(x)) {
    check_choice(x, arg, choices)
  }
  for (one in x) {
    check_choice(one, arg, choices)
  }
  unique(x)
}

# Numbers for which `valid()` holds, without attributes. `wanted` says so in
# words, and `hint()` may add a bullet about the first that fails. `wanted` is
# evaluated only then, so pass it as a call: words cost more than the check.
as_numbers <- function(x, arg, wanted, valid, several = FALSE, hint = NULL) {
  sized <- if (several) length(x) > 0 else length(x) == 1
  if (!is.numeric(x) || !sized) {
    abort_must(arg, wanted, x)
  }
  x <- as.double(x)
  bad <- is.na(x) | !valid(x)
  if (any(bad)) {
    first <- x[bad][[1]]
    abort_must(arg, wanted, first, i = if (!is.null(hint)) hint(first))
  }
  x
}

as_positive <- function(x, arg, zero = FALSE, several = FALSE) {
  least <- if (zero) "of 0 or more" else "above 0"
  valid <- function(x) is.finite(x) & (x > 0 | zero & x == 0)
  as_numbers(x, arg, paste("a finite number", least), valid, several)
}

as_share <- function(x, arg, zero = FALSE, one = FALSE, several = FALSE) {
  wanted <- function() {
    low <- if (zero) "of at least 0" else "above 0"
    paste("a number", low, "and", if (one) "at most 1" else "below 1")
  }
  valid <- function(x) (x > 0 | zero & x == 0) & (x < 1 | one & x == 1)
  as_numbers(x, arg, wanted(), valid, several, hint = function(x) {
    if (isTRUE(x > 1 && valid(x / 100))) {
      sprintf("For %s%%, write %s.", format(x), format(x / 100))
    }
  })
}

check_count <- function(x, arg, min = 1, max = .Machine$integer.max) {
  range <- function() enumerate(format_count(c(min, max)), "to")
  valid <- function(x) x >= min & x <= max & x == floor(x)
  as_numbers(x, arg, paste("a whole number from", range()), valid)
  invisible()
}

# `what` says what the `n` are, and the dots are bullets.
check_limit <- function(n, most, what, ...) {
  if (n > most) {
    sizes <- format_count(c(n, most))
    text <- "There are %s %s, more than the limit of %s."
    abort_isoroc(sprintf(text, sizes[[1]], what, sizes[[2]]), ...)
  }
}

check_function <- function(x, arg) {
  check_given(x, arg)
  if (!is.function(x)) abort_must(arg, "a function", x)
}

# The data as a data frame or, if `lazy` allows it, a dbplyr table. Arrow's are
# read by DuckDB, and dtplyr's are in memory already.
as_data <- function(data, arg = "data", lazy = FALSE, hint = NULL) {
  check_given(data, arg)
  if (inherits(data, "dtplyr_step")) {
    data <- dplyr::collect(data)
  } else if (lazy && is_arrow(data)) {
    for (package in c("dbplyr", "duckdb")) {
      check_installed(package, "for Arrow data")
    }
    data <- arrow::to_duckdb(data)
  }
  check_data(data, arg, lazy, hint)
  data
}

is_arrow <- function(x) {
  inherits(x, c("Dataset", "ArrowTabular", "arrow_dplyr_query"))
}

# `lazy` allows a dbplyr table. `hint` is for someone who gave a vector.
check_data <- function(data, arg = "data", lazy = FALSE, hint = NULL) {
  check_given(data, arg)
  if (!is.data.frame(data) && !(lazy && is_lazy(data))) {
    collect <- if (is_lazy(data) || is_arrow(data)) {
      "This needs the rows in R: use `dplyr::collect()`."
    }
    hint <- if (is.atomic(data)) hint
    rows <- if (inherits(data, "isoroc_hull")) {
      "To give a procedure of `bootstrap_rule()` rows, leave out its `score`."
    }
    abort_must(arg, "a data frame", data, i = collect, i = hint, i = rows)
  }
}

# A result of the given kind, or a set of them. `maker` names where to get one.
check_result <- function(x, arg, kind, maker) {
  check_given(x, arg)
  if (!inherits(first_member(x), paste0("isoroc_", kind))) {
    abort_must(arg, sprintf("a result of %s", maker), first_member(x))
  }
}

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort_isoroc(
      sprintf("The %s package is needed %s.", package, purpose),
      i = sprintf("Install it with `install.packages(\"%s\")`.", package)
    )
  }
}

# For an argument, or its quosure.
is_unset <- function(x) {
  is.null(x) ||
    rlang::is_quosure(x) && (rlang::quo_is_missing(x) || rlang::quo_is_null(x))
}

# `selections` are arguments, or their quosures, that would be ignored.
check_unused <- function(selections, needed) {
  given <- names(Filter(Negate(is_unset), selections))
  if (length(given) > 0) {
    abort_isoroc(sprintf("`%s` is used only with %s.", given[[1]], needed))
  }
}

is_lazy <- function(x) inherits(x, "tbl_lazy")

# Text as UTF-8. Bytes that are not valid in their declared encoding, or the
# session's, are refused: R would show them as "<f6>", and no guess is safe.
as_text <- function(x, name) {
  text <- as.character(x)
  seen <- unique(text[!is.na(text)])
  native <- Encoding(seen) == "unknown"
  valid <- validEnc(seen) & Encoding(seen) != "bytes"
  valid[native] <- !is.na(iconv(seen[native], "", "UTF-8"))
  if (!all(valid)) {
    shown <- iconv(seen[!valid], "ASCII", "ASCII", sub = "?")
    abort_isoroc(
      sprintf("`%s` has text that is not valid in this R session.", name),
      x = sprintf("With ? for each such byte: %s.", enumerate(quoted(shown))),
      i = paste(
        "Say how the file is encoded when you read it, with `fileEncoding` in",
        "a UTF-8 session or `encoding` in any."
      )
    )
  }
  enc2utf8(text)
}
