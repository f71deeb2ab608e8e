# The order of a study's report, and what a fitted model adds to it.

# The blocks of the `methods`, the `flow`, the `results` and the `end` go among
# the author's own, with the table of the cases, `who`, if that is asked for.
# The report is about a rule, a classifier or a validation: its `subject`. It
# `has` some of what tripod.tsv needs.
new_paper <- function(extras, subject, methods, flow, who, results, end, has) {
  own <- function(...) detail_sections(extras$details, ...)
  is_classifier <- inherits(subject, "isoroc_classifier")
  is_linear <- is_classifier && class(subject$model)[[1]] %in% c("glm", "lm")
  weights <- if (is_linear) stats::coef(subject$model)
  # Splines, poly() and scale() keep numbers from the data in `predvars`.
  terms <- if (is_linear) attributes(stats::terms(subject$model))
  is_full <- is_linear && identical(terms$predvars, terms$variables)
  has <- c(
    has,
    names(extras$details),
    "characteristics"[!is_unset(extras$characteristics)],
    c("classifier", "coefficients")[c(is_classifier, is_full)]
  )
  new_report(
    section("Methods"),
    own("participants", "tests", "model"),
    methods,
    own("sample_size"),
    section("Results"),
    flow,
    if ("characteristics" %in% has) who,
    own("timing"),
    if (is_classifier) model_section(subject, weights, is_full),
    results,
    own("adverse_events"),
    end,
    if (is_classifier || !is.null(first_member(subject)$fitting)) {
      checklist_section(has)
    }
  )
}

scores_note <- function(x) {
  "The scores are out-of-fold ones."[isTRUE(.subset2(x, "cross_fitted"))]
}

model_section <- function(classifier, weights, is_full) {
  new_document(
    section("The model", 2),
    if (!is_full) {
      paragraph(
        paste0(facts_of(classifier)$title, "."),
        for_author("give the model in full, or say where its file can be had.")
      )
    },
    if (!is.null(weights)) {
      rows <- count_of(stats::nobs(classifier$model), "row")
      terms <- visible(reader_names(names(weights)))
      table_block(
        list(Term = terms, Coefficient = format_number(weights, 5)),
        caption = sprintf("The final model's coefficients, from %s.", rows)
      )
    }
  )
}

checklist_section <- function(has) {
  items <- report_data("tripod.tsv")
  is_done <- items$needs %in% has
  is_open <- !is_done & items$prompt != ""
  columns <- list(
    Item = items$item,
    Topic = items$topic,
    `In this report` = ifelse(is_done | items$needs == "", items$where, ""),
    `Still to write` = ifelse(is_open, for_author(items$prompt), "")
  )
  new_document(
    section("Reporting checklist"),
    paragraph(method(
      "The items are those of TRIPOD+AI.",
      cite = "Collins et al., 2024"
    )),
    table_block(columns, 4, caption = "Where each item is reported.")
  )
}
