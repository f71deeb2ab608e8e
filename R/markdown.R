# Results in R Markdown. format() is the one description of a result; while
# knitr prints, format_table() gives pipe tables in place of aligned text.

in_markdown <- function() isTRUE(getOption("isoroc.markdown"))

# Marks a line that is Markdown already. Labels show control characters escaped.
markdown_mark <- "\001"

# To pandoc, any punctuation after a backslash is itself.
escape_markdown <- function(text) {
  gsub("([!-/:-@\\[-`{-~])", "\\\\\\1", text, perl = TRUE)
}

markdown_table <- function(columns, left) {
  cells <- Map(
    function(name, column) escape_markdown(c(name, column)),
    names(columns),
    columns
  )
  rows <- do.call(paste, c(unname(cells), sep = " | "))
  # Pandoc shares a wide table's width out by the lengths of these rules.
  widths <- pmin(vapply(cells, function(column) max(nchar(column)), 0), 30) + 2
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
  lines <- format(x)
  ready <- startsWith(lines, markdown_mark)
  lines[ready] <- substring(lines[ready], 2)
  lines[!ready] <- gsub(
    "\\\\`(confidence|prevalence|design|holdout)\\\\`",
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
