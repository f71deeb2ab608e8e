# A report: a document with sections, numbered captions and references, and
# without the console's advice.

new_report <- function(...) {
  blocks <- compact(lapply(new_document(...), for_print))
  blocks <- point_to_captions(number_captions(blocks))
  structure(c(blocks, reference_section(blocks)), class = "isoroc_report")
}

report_file <- function(name) system.file("report", name, package = "isoroc")

report_data <- function(name) {
  utils::read.delim(report_file(name), quote = "", colClasses = "character")
}

# The file has each source under the form in which the methods cite it.
reference_section <- function(blocks) {
  sources <- report_data("references.tsv")
  cited <- sources$reference[
    sources$cited %in% cited_in(text_of_blocks(blocks))
  ]
  if (length(cited) > 0) {
    new_document(section("References"), lapply(cited, paragraph))
  }
}

for_print <- function(block) {
  if (block$type == "paragraph") {
    return(paragraph(block$text[!is_advice(block$text)]))
  }
  # A note under a plot belongs in its caption.
  note <- if (block$type == "figure") block$plot$labels$caption
  if (is.character(note)) {
    block$caption <- c(block$caption, chartr("\n", " ", note))
    block$plot <- block$plot + ggplot2::labs(caption = NULL)
  }
  block$footnote <- shown(block$footnote, "report")
  block
}

# The printout of a result as part of a report. The `caption` takes the place of
# its heading, for the tables that have none.
printout_blocks <- function(x, caption) {
  blocks <- whole_printout(x, "report")
  blocks <- blocks[block_types(blocks) != "heading"]
  lacks <- function(block) block$type == "table" && is.null(block$caption)
  for (i in which(vapply(blocks, lacks, NA))) {
    blocks[[i]]$caption <- caption
    caption <- c(caption[[1]], "(Continued.)")
  }
  blocks
}

# Under a table, a paragraph would pass for its note. A set's are its legend.
text_first <- function(blocks, x) {
  if (is_set(x)) blocks else blocks[order(block_types(blocks) != "paragraph")]
}

with_note <- function(block, note) {
  block$caption <- if (!is.null(block$caption)) c(block$caption, note)
  block
}

number_captions <- function(blocks) {
  for (type in c("table", "figure")) {
    places <- which(block_types(blocks) == type)
    for (i in seq_along(places)) {
      blocks[[places[[i]]]]$number <- paste(capitalise(type), i)
    }
  }
  blocks
}

# Journals ask that the text mention every table and figure. Each section's
# first paragraph does.
point_to_captions <- function(blocks) {
  sections <- split(blocks, cumsum(block_types(blocks) == "section"))
  pointed <- lapply(sections, function(part) {
    numbers <- unlist(lapply(part, `[[`, "number"))
    if (length(numbers) == 0) {
      return(part)
    }
    pointer <- sprintf("See %s.", enumerate(numbers, max = Inf))
    has_text <- part[[2]]$type == "paragraph"
    lead <- paragraph(if (has_text) part[[2]]$text, pointer)
    new_document(part[1], lead, part[-seq_len(1 + has_text)])
  })
  do.call(c, unname(pointed))
}

# The signs that print sets as one.
typeset <- function(text) {
  text <- gsub(">=", "\u2265", as_written(text), fixed = TRUE)
  gsub("<=", "\u2264", text, fixed = TRUE)
}

report_text <- function(text) {
  escape_markdown(typeset(paste(text, collapse = " ")))
}

# LaTeX numbers the captions itself.
report_caption <- function(block) {
  number <- if (!knitr::is_latex_output()) sprintf("**%s.**", block$number)
  paste(c(number, report_text(block$caption)), collapse = " ")
}

# Small print: a paragraph style in Word, and a class in HTML.
table_note <- function(text) {
  text <- report_text(text)
  if (knitr::is_latex_output()) {
    text <- paste("`{\\footnotesize`{=latex}", text, "`\\par}`{=latex}")
  }
  c("", "::: {.table-note custom-style=\"Table Note\"}", text, ":::")
}

report_table <- function(block) {
  columns <- lapply(c(block$columns, block$wide), typeset)
  c(
    markdown_table(columns, block$left),
    paste("Table:", report_caption(block)),
    if (length(block$footnote) > 0) table_note(block$footnote)
  )
}

figure_width <- 6.5

report_figure <- function(block, dpi) {
  path <- knitr::fig_path(".png", number = make.names(block$number))
  dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
  ggplot2::ggsave(
    path,
    block$plot,
    width = figure_width,
    height = block$height,
    dpi = dpi,
    bg = "white"
  )
  size <- sprintf("{width=%.1fin}", figure_width)
  sprintf("![%s](<%s>)%s", report_caption(block), path, size)
}

#' @exportS3Method knitr::knit_print
knit_print.isoroc_report <- function(x, ...) {
  dpi <- knitr::opts_current$get("dpi") %||% 300
  # Journals print no grey panels. A theme that the user has set stays.
  if (identical(ggplot2::theme_get(), ggplot2::theme_grey())) {
    old <- ggplot2::theme_set(ggplot2::theme_bw(10))
    on.exit(ggplot2::theme_set(old))
  }
  knit_lines(render_blocks(x, function(block) {
    switch(
      block$type,
      section = paste(strrep("#", block$level + 1), report_text(block$text)),
      paragraph = report_text(block$text),
      table = report_table(block),
      figure = report_figure(block, dpi)
    )
  }))
}

#' @export
format.isoroc_report <- function(x, ...) {
  check_no_dots(...)
  render_blocks(x, function(block) {
    if (block$type == "section") {
      return(paste(strrep("#", block$level), block$text))
    }
    c(
      wrap_sentences(c(
        block$text,
        sprintf("%s.", block$number),
        block$caption
      )),
      if (block$type == "table") console_table(block, block$wide),
      if (length(block$footnote) > 0) wrap_sentences(block$footnote)
    )
  })
}

#' @export
print.isoroc_report <- function(x, ...) print.isoroc_result(x, ...)
