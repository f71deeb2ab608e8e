#' @rdname render_report
#' @export
methods_paragraph <- function(rule, digits = NULL, ...) {
  check_no_dots(...)
  check_given(rule)
  check_count(digits %||% 1, "digits", max = 22)
  text <- c(text_of_blocks(methods_of(rule, digits)), describe_software())
  structure(
    as_written(paste(text, collapse = " ")),
    class = c("isoroc_text", "character")
  )
}

# What a paper says of how a result was made, in the past tense. A rule's method
# gets one rule. Any other gets a set too, and dispatch is on its first member.
method_sentences <- function(x, ...) {
  UseMethod("method_sentences", first_member(x))
}

#' @export
method_sentences.default <- function(x, ...) {
  abort_must(
    "rule",
    "a rule, its validation, or a comparison of classifiers",
    first_member(x)
  )
}

is_any_rule <- function(x) {
  is_rule(x) || inherits(first_member(x), "isoroc_classifier")
}

# What a paper says of how a result was made, as paragraphs.
methods_of <- function(x, digits = NULL) {
  x <- upgrade(x)
  kind <- class(first_member(x))[[1]]
  if (!is_any_rule(x) && !any(endsWith(kind, kinds_with_methods))) {
    abort_must(
      "rule",
      "a rule, its validation, or a comparison of classifiers",
      first_member(x)
    )
  }
  if (is.null(get0(paste0("facts_of.", kind), topenv(), inherits = FALSE))) {
    return(old_methods_of(x, digits))
  }
  options <- list(n = if (is_set(x)) Inf, digits = if (is_any_rule(x)) digits)
  paragraphs_in(rlang::exec(facts_of, x, !!!compact(options)), "methods")
}

kinds_with_methods <- c(
  "assessment",
  "bootstrap",
  "comparison",
  "cost_band",
  "cost_curve",
  "cross_validation"
)

text_of_blocks <- function(blocks) unlist(lapply(blocks, `[[`, "text"))

old_methods_of <- function(x, digits) {
  if (is_set(x) && is_any_rule(x)) {
    lapply(without_advice(set_sentences(x, digits)), paragraph)
  } else {
    list(paragraph(without_advice(method_sentences(x, digits = digits))))
  }
}

# What holds for every member is said once, in its place.
set_sentences <- function(rules, digits) {
  parts <- lapply(members_of(rules), function(rule) {
    list(method_sentences(rule))
  })
  # A row for each part, and a column for each member.
  text <- do.call(
    cbind,
    lapply(parts, function(part) {
      vapply(part, function(x) paste(without_advice(x), collapse = " "), "")
    })
  )
  text <- text[rowSums(text != "") > 0, , drop = FALSE]
  shared <- rowSums(text != text[, 1]) == 0
  runs <- split(seq_along(shared), cumsum(c(TRUE, diff(shared) != 0)))
  unlist(lapply(unname(runs), function(rows) {
    own <- apply(text[rows, , drop = FALSE], 2, function(x) {
      paste(x[nzchar(x)], collapse = " ")
    })
    if (shared[[rows[[1]]]]) {
      # After one member's sentences it would seem to be that member's too.
      paste0(if (rows[[1]] > 1) "For every rule: ", own[[1]])
    } else {
      paste0(member_prefixes(rules), own)[nzchar(own)]
    }
  }))
}

rule_section <- function(rule) {
  title <- if (is_set(rule)) "The rules" else "The rule"
  new_document(section(title, 2), methods_of(rule))
}

# Such as "For glu: ", or "" for a lone result.
member_prefixes <- function(x) {
  if (is_set(x)) sprintf("For %s: ", visible(reader_labels(key_of(x)))) else ""
}

describe_software <- function() {
  sprintf(
    "The analysis used the R package isoroc, version %s.",
    utils::packageVersion("isoroc")
  )
}

#' @export
method_sentences.isoroc_classifier <- function(x, digits = NULL, ...) {
  c(
    "The score was the prediction of a fitted model.",
    sentences_in(facts_of(x$rule, digits = digits), "methods")
  )
}

#' @export
format.isoroc_text <- function(x, ...) unclass(x)

#' @export
print.isoroc_text <- function(x, ...) {
  writeLines(wrap_sentences(format(x)))
  invisible(x)
}
