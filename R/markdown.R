# Results in R Markdown. format() is the one description of a result; while
# knitr prints, format_table() gives pipe tables in place of aligned text.

in_markdown <- function() isTRUE(getOption("isoroc.markdown"))

# Marks a line that is Markdown already. Labels show control characters escaped.
markdown_mark <- "\001"

# As character references. A backslash would not do: to R Markdown, one before a
# bracket starts a formula.
escape_markdown <- function(text) {
  marks <- gregexpr(
    "[!-+/:-@\\[-`{-~-]|(?<![0-9])[.]|[.](?![0-9])",
    text,
    perl = TRUE
  )
  regmatches(text, marks) <- lapply(regmatches(text, marks), function(found) {
    sprintf("&#%d;", utf8ToInt(paste(found, collapse = "")))
  })
  text
}

markdown_table <- function(columns, left) {
  cells <- Map(c, names(columns), columns)
  rows <- do.call(paste, c(lapply(unname(cells), escape_markdown), sep = " | "))
  # Pandoc shares a wide table's width out by the lengths of these rules. Word
  # breaks a word that does not fit, so the longest one counts most.
  widths <- vapply(cells, FUN.VALUE = 0, function(column) {
    word <- max(nchar(unlist(strsplit(column, " "))), 1)
    min(word, 20) + 4 + min(max(nchar(column)) - word, 30) %/% 4
  })
  rules <- ifelse(
    seq_along(columns) <= left,
    paste0(":", strrep("-", widths)),
    paste0(strrep("-", widths), ":")
  )
  paste0(
    markdown_mark,
    c(paste("|", append(rows, paste(rules, collapse = " | "), 1), "|"), "")
  )
}

#' @exportS3Method knitr::knit_print
knit_print.isoroc_result <- function(x, ...) {
  rlang::local_options(isoroc.markdown = TRUE)
  lines <- if (is_set(x)) format(x, n = Inf) else format(x)
  ready <- startsWith(lines, markdown_mark)
  lines[ready] <- substring(lines[ready], 2)
  lines[!ready] <- gsub(
    "&#96;(confidence|prevalence|design|holdout|new_data)&#96;",
    "`\\1`",
    escape_markdown(trimws(lines[!ready]))
  )
  if (length(lines) > 1 && lines[[2]] == "") {
    lines[[1]] <- paste0("**", lines[[1]], "**")
  }
  knitr::asis_output(paste(c("", "", lines, "", ""), collapse = "\n"))
}

#' @exportS3Method knitr::knit_print
knit_print.isoroc_text <- function(x, ...) knit_print.isoroc_result(x, ...)
