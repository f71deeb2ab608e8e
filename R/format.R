# Numbers and lists as text. The decimal mark is always a point, as in R code.

# Control characters are escaped, as in R code.
visible <- function(x, quote = "") encodeString(as.character(x), quote = quote)

# A page is no R code, so there a backslash or a quote stands as it is.
as_written <- function(text) gsub("\\\\([\\\\\"])", "\\1", text)

quoted <- function(x) visible(x, quote = "\"")

backtick <- function(x) paste0("`", x, "`")

# A label in a table. It is quoted only where part of it would be invisible.
bare_label <- function(x) {
  ifelse(grepl("^$|^\\s|\\s$", x), quoted(x), visible(x))
}

# Long texts lose their end. To stay distinct they lose their middle instead, or
# else nothing.
shorten <- function(text, room = 40) {
  for (end in list(0, (room - 3) %/% 2)) {
    start <- substr(text, 1, room - 3 - end)
    short <- paste0(start, "...", substring(text, nchar(text) - end + 1))
    short <- ifelse(nchar(text) > room, short, text)
    if (!any(duplicated(short) & !duplicated(text))) {
      return(short)
    }
  }
  text
}

enumerate <- function(x, last = "and", max = 6) {
  if (length(x) > max) {
    more <- paste(format_count(length(x) - max + 1), "more")
    x <- c(x[seq_len(max - 1)], more)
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
    format(
      count,
      digits = 4,
      big.mark = ",",
      decimal.mark = ".",
      scientific = !plain
    )
  })
}

count_of <- function(n, noun, plural = paste0(noun, "s")) {
  paste(format_count(n), if (isTRUE(n == 1)) noun else plural)
}

format_number <- function(x, digits = 3) {
  text <- vapply(x, FUN.VALUE = "", USE.NAMES = FALSE, function(value) {
    format(value, digits = digits, decimal.mark = ".", scientific = 0L)
  })
  replace(text, is.na(x), "-")
}

# One decimal, or as many as it takes not to look like a mark that the share is
# not: 94.99% must not pass for a target of 95%, nor 0.01% for nothing.
format_percent <- function(x, marks = NULL) {
  cpp_percent_text(as.double(x), as.double(c(0, 1, marks)))
}

# A share that the user chose, with no more digits than they gave. One that has
# no short decimal, such as 2 / 3, gets two decimals, or more near 0 and 1.
format_preset <- function(x) {
  is_short <- abs(signif(x, 8) - x) <= 1e-14 * abs(x)
  decimals <- pmax(2, 1 - floor(log10(100 * pmin(abs(x), abs(1 - x)))))
  shown <- ifelse(is_short, 100 * x, round(100 * x, decimals))
  paste0(format_number(shown, 10), "%")
}

# The shortest text that reads back as the same double.
format_exact <- function(x) cpp_exact_text(as.double(x), for_r = TRUE)

format_prevalence <- function(x) paste0(format_number(100 * x, 4), "%")
