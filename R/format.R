# Numbers, lists and tables as text.

# Control characters are escaped. A document is no R code, so there a backslash
# or a quote stands as it is.
visible <- function(x, quote = "") {
  text <- encodeString(as.character(x), quote = quote)
  if (in_markdown()) gsub("\\\\([\\\\\"])", "\\1", text) else text
}

quoted <- function(x) visible(x, quote = "\"")

backtick <- function(x) paste0("`", x, "`")

# A label in a table. It is quoted only where part of it would be invisible.
bare_label <- function(x) {
  ifelse(grepl("^$|^\\s|\\s$", x), quoted(x), visible(x))
}

enumerate <- function(x, last = "and", max = 6) {
  if (length(x) > max) {
    x <- c(
      x[seq_len(max - 1)],
      paste(format_count(length(x) - max + 1), "more")
    )
  }
  if (length(x) < 2) {
    return(paste(x, collapse = ""))
  }
  paste(paste(x[-length(x)], collapse = ", "), last, x[[length(x)]])
}

# Weighted and expected counts need not be whole.
format_count <- function(x) {
  vapply(x, FUN.VALUE = "", USE.NAMES = FALSE, function(count) {
    plain <- is.na(count) || count == 0 || (count > 1e-4 && count < 1e15)
    format(count, digits = 4, big.mark = ",", scientific = !plain)
  })
}

count_of <- function(n, noun, plural = paste0(noun, "s")) {
  paste(format_count(n), if (isTRUE(n == 1)) noun else plural)
}

format_number <- function(x, digits = 3) {
  text <- vapply(x, format, "", digits = digits, USE.NAMES = FALSE)
  replace(text, is.na(x), "-")
}

# One decimal, or as many as it takes not to look like a mark that the share is
# not: 94.99% must not pass for a target of 95%, nor 0.01% for nothing.
format_percent <- function(x, marks = NULL) {
  marks <- c(0, 1, marks[!is.na(marks)])
  vapply(x, FUN.VALUE = "", USE.NAMES = FALSE, function(share) {
    if (is.na(share)) {
      return("-")
    }
    others <- marks[abs(marks - share) > 1e-12]
    decimals <- 1
    while (
      decimals < 10 && any(abs(round(share, decimals + 2) - others) < 1e-13)
    ) {
      decimals <- decimals + 1
    }
    sprintf("%.*f%%", decimals, 100 * share)
  })
}

# A share that the user chose, with no more digits than they gave.
format_preset <- function(x) paste0(format_number(100 * x, 10), "%")

# The shortest text that reads back as the same double.
format_exact <- function(x) {
  vapply(x, FUN.VALUE = "", USE.NAMES = FALSE, function(value) {
    texts <- sprintf("%.*g", 15:17, value)
    if (is.na(value)) {
      NA_character_
    } else {
      c(
        texts[as.double(texts) == value],
        texts[[3]]
      )[[1]]
    }
  })
}

# Columns of text under their names; the first `left` are aligned left.
format_table <- function(columns, left = 1) {
  if (in_markdown()) {
    return(markdown_table(columns, left))
  }
  aligned <- lapply(seq_along(columns), function(i) {
    cells <- c(names(columns)[[i]], columns[[i]])
    widths <- nchar(cells, "width")
    padding <- strrep(" ", max(widths) - widths)
    if (i <= left) paste0(cells, padding) else paste0(padding, cells)
  })
  sub(" +$", "", paste0("  ", do.call(paste, c(aligned, sep = "   "))))
}

# Sentences as lines. Unlike strwrap() it keeps runs of spaces inside labels.
paragraph <- function(..., width = min(getOption("width", 80), 80)) {
  text <- paste(c(...), collapse = " ")
  if (!nzchar(text)) {
    return(NULL)
  }
  lines <- character()
  for (word in strsplit(text, "(?<=\\S) (?=\\S)", perl = TRUE)[[1]]) {
    last <- length(lines)
    joined <- paste(lines[last], word)
    if (last > 0 && nchar(joined, "width") < width) {
      lines[[last]] <- joined
    } else {
      lines <- c(lines, word)
    }
  }
  lines
}

# Groups of lines with a blank line between them.
blocks <- function(...) {
  parts <- Filter(length, list(...))
  utils::head(unlist(lapply(parts, c, ""), use.names = FALSE), -1)
}
