#' Write up a study
#'
#' `render_report()` writes the methods, results and references of a study, with
#' numbered tables and figures at 300 dpi. `methods_paragraph()` gives the
#' methods alone. Both use the words of [set_words()]. Figures have a white
#' background, or the theme that you set with `ggplot2::theme_set()`.
#'
#' | Study | Call |
#' |---|---|
#' | A rule or a set, on new cases | `render_report(rule, data, path)` |
#' | The same, by site | `render_report(rule, group_by(data, site), path)` |
#' | One cohort, bootstrapped | `render_report(bootstrap, path = path)` |
#' | A model fitted on one cohort | the same, from [bootstrap_classifier()] |
#' | One cohort, cross-validated | `render_report(rule, validation, path)` |
#' | Classifiers compared by cost | `render_report(difference, path = path)` |
#'
#' Rules for several markers are compared on the same cases. Rules by group,
#' such as cut-offs by age, get the result of the whole pathway and of each
#' group.
#'
#' @section STARD 2015:
#' A report on new cases has these items. The last five need what only you know,
#' and are left out until you give it.
#'
#' | Item | What | From |
#' |---|---|---|
#' | 12a | The cut-offs, and how they were chosen | the rule |
#' | 14-16 | Methods, indeterminate results, missing values | the data |
#' | 17 | Results by group | grouped data |
#' | 19 | The flow diagram | the data, and `exclusions` |
#' | 23, 24 | Results by truth; estimates and AUC, with intervals | the data |
#' | 5-13 | The participants and the tests | `details` |
#' | 18 | The intended sample size; see [cases_needed()] | `details` |
#' | 20, 21 | Baseline data, severity, other diagnoses | `characteristics` |
#' | 22 | The time and treatment between the tests | either of those |
#' | 25 | Adverse events | either of those |
#'
#' An AUC needs each case's score, so a database table has none.
#'
#' @section TRIPOD+AI:
#' The methods of a classifier, or of its validation, name the kind of model,
#' its predictors, the scale of its score, the folds and the refitting. The
#' results have the coefficients of a `glm()` or `lm()`. A last table goes
#' through the items of TRIPOD+AI, with where the report has each. What only you
#' can write is marked `[Author: ...]`, there and in the text: search for that
#' before you submit. The report has no calibration.
#'
#' @section Unverified and censored cases:
#' Keep their rows, and give `labelled_prob` or a truth from [event_by()], as to
#' [assess()]. The methods and the flow diagram then have the numbers verified,
#' and unverified or censored, in each zone. The diagram has each class's
#' verified cases beside its estimate. For a validation in one cohort, they are
#' the zones of the rule from all its cases. `na_rm = TRUE` excludes the
#' unverified, and is refused where their share clearly differs by score.
#'
#' @section In your own document:
#' With `path = NULL` the report prints into an R Markdown document, at the
#' chunk's `dpi`. `rmarkdown::draft("my.Rmd", "report", "isoroc")` starts one.
#' Any other result prints there as tables and paragraphs too; call `print()`
#' for the console's form.
#'
#' @param rule A rule of any kind, a [set][isoroc_set] of rules, or a result of
#'   [fit_classifier()], [bootstrap_rule()], [bootstrap_classifier()],
#'   [cross_validate()], [cost_curve()],
#'   [cost_band()] or [cost_difference()].
#' @param data For a rule, labelled cases that played no part in its design;
#'   group them with `dplyr::group_by()` for results by site. Or the result of
#'   [cross_validate()] for the procedure and the data that gave the rule.
#' @param path The file to write. Its ending, `.html`, `.docx` or `.pdf`, sets
#'   the format. All need pandoc, and PDF needs LaTeX. An old file is replaced
#'   only by a finished report. `NULL` writes nothing.
#' @param title The report's title.
#' @param format An R Markdown output format, in place of the one that the
#'   ending implies. For a PDF with labels in other alphabets, give
#'   `rmarkdown::pdf_document()` the engine and a font that has them.
#' @param digits The least number of significant digits of the thresholds. They
#'   always get enough to split the design data as the rule does, and in a
#'   report the new cases too.
#' @param ... For `render_report()` with labelled cases, further arguments of
#'   [assess()], such as `labelled_prob` and `cluster`.
#' @param exclusions For the flow diagram, the numbers who were excluded before
#'   they reached the data, named by reason, such as `c("No consent" = 12)`.
#' @param characteristics Columns of `data` to describe for the analysed cases,
#'   by their true class: numbers by median and quartiles, dates by their range,
#'   and categories by count. For one cohort, a data frame of its rows with
#'   those columns, the truth and the scores; give any `labelled_prob` again.
#'   For a classifier, its predictors stand in for the scores.
#'   It needs a two-class rule.
#' @param details Your own paragraphs, in plain text, each of which becomes a
#'   section in its place. Their names are among `participants`, `tests`,
#'   `model` (for the steps of building one), `sample_size`, `timing` and
#'   `adverse_events`.
#' @return `render_report()` gives `path`, invisibly; with `path = NULL`, the
#'   report. `methods_paragraph()` gives one string.
#' @inherit rule_reliable references
#' @seealso `vignette("clinical")`
#' @examples
#' hull <- roc_hull(MASS::Pima.tr, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.7, neg = 0.9)
#' methods_paragraph(rule)
#' render_report(
#'   rule, MASS::Pima.te,
#'   path = NULL,
#'   characteristics = c(age, bmi),
#'   details = c(sample_size = "All women with complete records were included.")
#' )
#' @examplesIf interactive() && rlang::is_installed("rmarkdown")
#' path <- render_report(rule, MASS::Pima.te, tempfile(fileext = ".html"))
#' browseURL(path)
#' @export
render_report <- function(
  rule,
  data,
  path,
  title = NULL,
  format = NULL,
  ...,
  exclusions = NULL,
  characteristics = NULL,
  details = NULL
) {
  check_given(rule)
  check_given(path)
  extras <- list(
    exclusions = read_exclusions(exclusions),
    characteristics = rlang::enquo(characteristics),
    details = read_details(details)
  )
  if (is.null(path)) {
    check_unused(list(title = title, format = format), "a `path`")
  } else {
    check_report_path(path)
    is_of_rules <- is_any_rule(rule) || is_validation(rule)
    title <- title %||%
      if (is_of_rules) "Decision rule report" else "Classifier report"
    check_string(title, "title")
    check_installed("rmarkdown", "for reports")
    format <- read_format(format, path)
  }
  report <- build_report(upgrade(rule), data, extras, ...)
  if (is.null(path)) {
    return(report)
  }
  params <- list(title = escape_markdown(title), report = report)
  tryCatch(render_template(params, format, path), error = function(error) {
    latex <- grepl("LaTeX", conditionMessage(error))
    abort_report(
      path,
      x = if (latex) "LaTeX failed." else conditionMessage(error),
      i = if (latex) describe_alphabet(c(title, base::format(report)))
    )
  })
  invisible(path)
}

is_validation <- function(x) {
  inherits(first_member(x), c("isoroc_cross_validation", "isoroc_bootstrap"))
}

build_report <- function(x, data, extras, ...) {
  if (is_any_rule(x)) {
    check_given(data)
    if (!is_validation(data)) {
      return(study_report(x, data, extras, ...))
    }
  }
  dots <- rlang::enquos(..., .named = TRUE)
  # A cohort's characteristics are read from its rows anew.
  if (!is_unset(extras$characteristics)) {
    extras$labelled_prob <- dots[["labelled_prob"]]
    dots <- dots[names(dots) != "labelled_prob"]
  }
  check_unused(dots, "labelled cases in `data`")
  if (is_any_rule(x)) {
    return(cohort_report(upgrade(data), x, extras))
  }
  methods <- methods_of(x)
  check_unused(list(data = if (!missing(data)) TRUE), "a rule")
  if (is_validation(x)) {
    return(cohort_report(x, NULL, extras))
  }
  check_unused(extras, "a rule or its validation")
  new_report(
    section("Methods"),
    methods,
    paragraph(describe_software()),
    section("Results"),
    without_repeats(report_results(x), methods)
  )
}

# The blocks under "Results", for a result or a set that needs no further data.
report_results <- function(x, ...) UseMethod("report_results", first_member(x))

#' @export
report_results.default <- function(x, ...) {
  caption <- "The results."
  new_document(printout_blocks(x, caption), figure_block(autoplot(x), caption))
}

read_exclusions <- function(exclusions) {
  if (is.null(exclusions)) {
    return(NULL)
  }
  wanted <- "whole numbers of 0 or more, named by reason"
  if (!rlang::is_named(exclusions)) {
    abort_must("exclusions", wanted, exclusions)
  }
  is_count <- function(x) is.finite(x) & x >= 0 & x == floor(x)
  rlang::set_names(
    as_numbers(exclusions, "exclusions", wanted, is_count, several = TRUE),
    visible(names(exclusions))
  )
}

# Before the work, which takes seconds.
check_report_path <- function(path) {
  check_file_name(path)
  if (dir.exists(path)) {
    abort_report(path, x = "It is a folder.")
  } else if (!dir.exists(dirname(path))) {
    abort_report(path, x = "Its folder does not exist.")
  }
}

abort_report <- function(path, ...) {
  abort_isoroc(sprintf("Cannot write the report %s.", quoted(path)), ...)
}

read_format <- function(format, path) {
  if (inherits(format, "rmarkdown_output_format")) {
    return(format)
  }
  if (!is.null(format)) {
    abort_must("format", "a format such as `rmarkdown::pdf_document()`", format)
  }
  switch(
    tolower(sub(".*[.]", "", path)),
    html = rmarkdown::html_document(
      css = report_file("report.css"),
      mathjax = NULL
    ),
    docx = rmarkdown::word_document(
      reference_docx = report_file("word-styles.docx")
    ),
    pdf = "pdf_document",
    abort_must("path", "a file ending in .html, .docx or .pdf", path)
  )
}

render_template <- function(params, format, path) {
  # Rendering writes beside its input, which the installed template may not
  # allow.
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  input <- file.path(folder, "report.Rmd")
  template <- "rmarkdown/templates/report/skeleton/skeleton.Rmd"
  file.copy(system.file(template, package = "isoroc"), input)

  # Called from a document, it must not take on that document's settings.
  settings <- list(knitr::opts_chunk, knitr::opts_hooks, knitr::knit_hooks)
  outer <- lapply(settings, function(setting) setting$get())
  on.exit(Map(function(x, old) x$restore(old), settings, outer), add = TRUE)
  lapply(settings, function(setting) setting$restore())

  output <- rmarkdown::render(
    input,
    format,
    params = params,
    envir = new.env(parent = globalenv()),
    quiet = TRUE
  )
  if (!file.exists(output)) {
    stop("The format wrote no file.")
  }
  write_whole(readBin(output, "raw", file.size(output)), path)
}

describe_alphabet <- function(text) {
  codes <- utf8ToInt(enc2utf8(paste(unlist(text), collapse = "")))
  # Beyond the Latin letters, and the two signs that the template declares.
  foreign <- setdiff(codes[codes > 0x17f], 0x2264:0x2265)
  if (length(foreign) == 0) {
    return("Write .html or .docx, which need no LaTeX.")
  }
  sprintf(
    "It may lack %s. Write .html or .docx, or name a font in `format`.",
    enumerate(quoted(intToUtf8(foreign, multiple = TRUE)))
  )
}
