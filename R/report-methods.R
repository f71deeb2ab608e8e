#' @rdname render_report
#' @export
methods_paragraph <- function(rule, digits = NULL, ...) {
  check_no_dots(...)
  check_given(rule)
  check_count(digits %||% 1, "digits", max = 22)
  text <- c(text_of_blocks(methods_of(rule, digits)), describe_software())
  text <- as_written(paste(text, collapse = " "))
  structure(text, class = c("isoroc_text", "character"))
}

is_any_rule <- function(x) {
  is_rule(x) || inherits(first_member(x), "isoroc_classifier")
}

# What a paper says of how a result was made, as paragraphs.
methods_of <- function(x, digits = NULL) {
  x <- upgrade(x)
  first <- first_member(x)
  kinds <- "_(assessment|bootstrap|comparison|cost_(band|curve)|validation)$"
  if (!is_any_rule(x) && !grepl(kinds, class(first)[[1]])) {
    wanted <- "a rule, its validation, or a comparison of classifiers"
    abort_must("rule", wanted, first)
  }
  # A rule for many classes from costs alone has no thresholds.
  rule <- first[["rule"]] %||% first
  has_digits <- is_any_rule(x) && !is.null(rule[["about"]])
  options <- list(n = if (is_set(x)) Inf, digits = if (has_digits) digits)
  paragraphs_in(rlang::exec(facts_of, x, !!!compact(options)), "methods")
}

text_of_blocks <- function(blocks) unlist(lapply(blocks, `[[`, "text"))

# Some blocks, whose paragraphs have only the sentences that keep(text, tags)
# picks. A paragraph's lead does not stand alone.
keep_sentences <- function(blocks, keep) {
  compact(lapply(blocks, function(block) {
    if (block$type != "paragraph") {
      return(block)
    }
    text <- block$text[keep(block$text, tag_of(block$text))]
    if (!all(endsWith(text, ":"))) paragraph(text)
  }))
}

# Those with these `tags`, after any lead.
with_tags <- function(blocks, tags) {
  keep_sentences(blocks, function(text, own) own %in% c(tags, "finding"))
}

# Less those with these `tags` that `earlier` blocks have.
without_repeats <- function(blocks, earlier, tags = "caveat") {
  said <- text_of_blocks(earlier)
  keep_sentences(blocks, function(text, own) !own %in% tags | !text %in% said)
}

rule_noun <- function(rules) if (is_set(rules)) "rules" else "rule"

rule_section <- function(rule) {
  noun <- if (is_rule(rule)) rule_noun(rule) else "model and its rule"
  new_document(section(paste("The", noun), 2), methods_of(rule))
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
format.isoroc_text <- function(x, ...) unclass(x)

#' @export
print.isoroc_text <- function(x, ...) {
  writeLines(wrap_sentences(format(x)))
  invisible(x)
}
