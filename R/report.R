#' Report on a rule
#'
#' `render_report()` writes a report on a rule and its performance on held-out
#' data: a methods paragraph, the zones with intervals, what is and is not
#' guaranteed, the plots, and results by segment. To adapt it, start from the
#' same template with `rmarkdown::draft("my.Rmd", "report", "isoroc")`.
#'
#' In any R Markdown document, results print as tables and paragraphs, in HTML,
#' Word and PDF. Call `print()` for the console's form.
#'
#' @param rule One two-class rule.
#' @param data Labelled cases that played no part in its design. Group them with
#'   `dplyr::group_by()` for results by segment.
#' @param path The file to write. Its ending, `.html`, `.docx` or `.pdf`, sets
#'   the format. All need pandoc, and PDF needs LaTeX.
#' @param title The report's title.
#' @param ... For `render_report()`, further arguments of [assess()].
#' @return `render_report()` gives `path`, invisibly. `methods_paragraph()`
#'   gives one string.
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.tr, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.7, neg = 0.9)
#' methods_paragraph(rule)
#' @examplesIf rlang::is_installed("rmarkdown") && rmarkdown::pandoc_available()
#' \donttest{
#' path <- render_report(rule, MASS::Pima.te, tempfile(fileext = ".html"))
#' unlink(path)
#' }
#' @export
render_report <- function(
  rule,
  data,
  path,
  title = "Decision rule report",
  ...
) {
  check_single_rule(rule)
  check_data(data, lazy = TRUE)
  check_given(path)
  check_string(path, "path")
  check_string(title, "title")
  formats <- c(
    html = "html_document",
    docx = "word_document",
    pdf = "pdf_document"
  )
  ending <- tolower(sub(".*[.]", "", path))
  if (!ending %in% names(formats)) {
    abort_must("path", "a file ending in .html, .docx or .pdf", path)
  }
  check_installed("rmarkdown", "for reports")
  grouped <- is_lazy(data) || inherits(data, "grouped_df")
  segments <- if (grouped) assess(rule, data, ...)
  params <- list(
    rule = rule,
    title = escape_markdown(title),
    assessment = assess(rule, if (grouped) dplyr::ungroup(data) else data, ...),
    segments = if (is_set(segments)) segments
  )
  # Rendering writes beside its input, which the installed template may not
  # allow.
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  input <- file.path(folder, "report.Rmd")
  file.copy(
    system.file(
      "rmarkdown/templates/report/skeleton/skeleton.Rmd",
      package = "isoroc"
    ),
    input
  )
  tryCatch(
    {
      output <- rmarkdown::render(
        input,
        formats[[ending]],
        params = params,
        envir = new.env(parent = globalenv()),
        quiet = TRUE
      )
      if (!suppressWarnings(file.copy(output, path, overwrite = TRUE))) {
        stop("The file cannot be written.")
      }
    },
    error = function(error) {
      abort_isoroc(
        sprintf("Cannot write the report %s.", quoted(path)),
        x = conditionMessage(error)
      )
    }
  )
  invisible(path)
}

#' @rdname render_report
#' @export
methods_paragraph <- function(rule, ...) {
  check_no_dots(...)
  check_single_rule(rule)
  about <- rule$about
  check_scored(about)
  labels <- quoted(labels_of(about))
  ranges <- describe_ranges(rule, 4)
  where <- function(range) {
    if (range %in% c("never", "otherwise")) {
      range
    } else {
      paste("if", score_name(about), range)
    }
  }
  text <- c(
    sprintf(
      "Cases were classified as %s %s, as %s %s, and %s.",
      labels[[1]],
      where(ranges$text[[1]]),
      labels[[2]],
      where(ranges$text[[3]]),
      if (never_abstains(rule$zones)) {
        "none was left unclassified"
      } else {
        "were otherwise left unclassified"
      }
    ),
    unlist(ranges$notes),
    if (ranges$rounded) "Thresholds are rounded here.",
    describe_goal(rule$goal, rule)$method,
    describe_conditions(rule$conditions, about, has_design(rule)),
    if (has_design(rule)) {
      sprintf(
        "In the design data (%s), %s of the cases were left unclassified.",
        describe_size(count_totals(rule$counts), about),
        format_percent(glance(rule)$abstention)
      )
    },
    sprintf(
      "The analysis used the R package isoroc, version %s.",
      utils::packageVersion("isoroc")
    )
  )
  structure(paste(text, collapse = " "), class = "isoroc_text")
}

#' @export
format.isoroc_text <- function(x, ...) paragraph(unclass(x))

#' @export
print.isoroc_text <- function(x, ...) print.isoroc_result(x, ...)

# How the methods paragraph ends a sentence about requirements.
describe_evidence <- function(confidence) {
  if (is.null(confidence)) {
    return(
      paste(
        "This was required of the design data only, and is not guaranteed for",
        "new cases."
      )
    )
  }
  sprintf(
    paste(
      "This was certified for the sampled population with %s confidence, by",
      "finite-sample bounds that assume independent cases and out-of-sample",
      "scores."
    ),
    format_preset(confidence)
  )
}
