# A document is a list of headings, paragraphs and tables, in plain text. The
# console, R Markdown and reports all render it.

# Each argument is a block, a list of blocks, or NULL.
new_document <- function(...) {
  parts <- lapply(list(...), function(part) {
    if (inherits(part, "isoroc_block")) list(part) else part
  })
  unname(do.call(c, parts))
}

new_block <- function(type, ...) {
  structure(list(type = type, ...), class = "isoroc_block")
}

heading <- function(...) new_block("heading", text = paste0(...))

# With `own_lines`, each sentence starts a line. The `lead` stands before
# whichever of them are shown.
paragraph <- function(..., own_lines = FALSE, lead = NULL) {
  text <- c(...)
  if (any(nzchar(text))) {
    new_block("paragraph", text = text, own_lines = own_lines, lead = lead)
  }
}

# Columns of text under their names; the first `left` are aligned left. The
# console has no room for the `wide` ones. A report numbers the `caption`.
table_block <- function(
  columns,
  left = 1,
  footnote = NULL,
  wide = NULL,
  caption = NULL
) {
  new_block(
    "table",
    columns = columns,
    left = left,
    footnote = footnote,
    wide = wide,
    caption = caption
  )
}

# Only reports have sections and figures. `height` is in inches.
section <- function(title, level = 1) {
  new_block("section", text = title, level = level)
}

figure_block <- function(plot, caption, height = 4) {
  new_block("figure", plot = plot, caption = caption, height = height)
}

# The lines of each block, by `render`, with a blank line between blocks.
render_blocks <- function(blocks, render) {
  lines <- lapply(blocks, function(block) c(render(block), ""))
  utils::head(unlist(lines, use.names = FALSE), -1)
}

console_lines <- function(blocks) {
  render_blocks(blocks, function(block) {
    switch(
      block$type,
      heading = block$text,
      paragraph = wrap_sentences(block$text, block$own_lines),
      table = c(console_table(block), sprintf("  %s", block$footnote))
    )
  })
}

console_table <- function(block, wide = NULL) {
  columns <- c(block$columns, wide)
  aligned <- lapply(seq_along(columns), function(i) {
    cells <- c(names(columns)[[i]], columns[[i]])
    widths <- nchar(cells, "width")
    padding <- strrep(" ", max(widths) - widths)
    if (i <= block$left) paste0(cells, padding) else paste0(padding, cells)
  })
  trimws(paste0("  ", do.call(paste, c(aligned, sep = "   "))), "right", " ")
}

# Sentences as lines. Unlike strwrap() it keeps runs of spaces inside labels.
# `show` takes the words, and whether each is of advice.
wrap_sentences <- function(
  text,
  own_lines = FALSE,
  width = min(getOption("width", 80), 80),
  show = function(words, advice) words
) {
  by_sentence <- strsplit(text, "(?<=\\S) (?=\\S)", perl = TRUE)
  words <- unlist(by_sentence, use.names = FALSE)
  sentence <- rep(seq_along(text), lengths(by_sentence))
  starts <- !duplicated(sentence * own_lines)
  used <- 0
  for (i in seq_along(words)) {
    size <- nchar(words[[i]], "width")
    starts[[i]] <- starts[[i]] || used + 1 + size >= width
    used <- if (starts[[i]]) size else used + 1 + size
  }
  lines <- split(show(words, is_advice(text)[sentence]), cumsum(starts))
  vapply(lines, paste, "", collapse = " ", USE.NAMES = FALSE)
}

block_types <- function(blocks) vapply(blocks, `[[`, "", "type")
