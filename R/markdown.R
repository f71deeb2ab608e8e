# Documents as Markdown, for knitr and reports.

# As character references. A backslash would not do: to R Markdown, one before a
# bracket starts a formula.
escape_markdown <- function(text) {
  marks <- gregexpr(
    "[!-+/:-@\\[-`{-~\u00a0\u2264\u2265-]|(?<![0-9])[.]|[.](?![0-9])",
    text,
    perl = TRUE
  )
  regmatches(text, marks) <- lapply(regmatches(text, marks), function(found) {
    sprintf("&#%d;", utf8ToInt(paste(found, collapse = "")))
  })
  text
}

# Widths are in ems of a wide serif font, in which a page has this many.
page_ems <- 58

text_ems <- function(text) {
  count <- function(pattern) nchar(gsub(pattern, "", text))
  narrow <- count("[^ \u00a0.,:()/fijlt-]")
  0.64 * nchar(text, "width") - 0.3 * narrow + 0.3 * count("[^%mwMW]")
}

# For each column, the width of its widest cell, or word. Headings are bold.
column_ems <- function(cells, by_word) {
  vapply(cells, FUN.VALUE = 0, function(column) {
    parts <- if (by_word) strsplit(column, " ") else as.list(column)
    widest <- function(text) max(text_ems(unlist(text)), 0)
    0.8 + min(max(1.15 * widest(parts[1]), widest(parts[-1])), 20)
  })
}

markdown_table <- function(columns, left) {
  cells <- lapply(Map(c, names(columns), columns), as_written)
  # Word breaks a word that does not fit, and a break at a space is better.
  if (sum(column_ems(cells, TRUE)) > page_ems) {
    cells <- lapply(cells, chartr, old = "\u00a0", new = " ")
  }
  rows <- do.call(paste, c(lapply(unname(cells), escape_markdown), sep = " | "))
  # Pandoc shares a wide table's width out by the lengths of these rules.
  needed <- column_ems(cells, TRUE)
  wanted <- column_ems(cells, FALSE) - needed
  room <- max(page_ems - sum(needed), 0)
  widths <- round(2 * (needed + wanted * room / max(sum(wanted), room, 1)))
  dashes <- strrep("-", widths)
  is_left <- seq_along(columns) <= left
  rules <- ifelse(is_left, paste0(":", dashes), paste0(dashes, ":"))
  c(paste("|", append(rows, paste(rules, collapse = " | "), 1), "|"), "")
}

markdown_words <- function(words, advice) {
  ticks <- advice * nchar(gsub("[^`]", "", words))
  is_code <- ticks > 0 | cumsum(ticks) %% 2 == 1
  ifelse(is_code, words, escape_markdown(words))
}

markdown_lines <- function(blocks) {
  render_blocks(blocks, function(block) {
    text <- replace(block$text, TRUE, as_written(block$text))
    switch(
      block$type,
      heading = sprintf(
        if (identical(block, blocks[[1]])) "**%s**" else "%s",
        escape_markdown(text)
      ),
      paragraph = wrap_sentences(text, block$own_lines, show = markdown_words),
      table = c(
        markdown_table(c(block$columns, block$wide), block$left),
        escape_markdown(as.character(block$footnote))
      )
    )
  })
}

knit_lines <- function(lines) {
  knitr::asis_output(paste(c("", "", lines, "", ""), collapse = "\n"))
}

#' @exportS3Method knitr::knit_print
knit_print.isoroc_result <- function(x, ...) {
  knit_lines(markdown_lines(whole_printout(x)))
}

#' @exportS3Method knitr::knit_print
knit_print.isoroc_text <- function(x, ...) {
  knit_lines(escape_markdown(format(x)))
}
