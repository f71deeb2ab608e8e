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
  by_part <- all(vapply(members_of(rules), is_two_class, NA))
  parts <- lapply(members_of(rules), function(rule) {
    if (by_part) {
      rule_sentences(rule, digits)
    } else {
      list(method_sentences(rule))
    }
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
method_sentences.isoroc_rule <- function(x, digits = NULL, ...) {
  unlist(rule_sentences(x, digits))
}

#' @export
method_sentences.isoroc_classifier <- function(x, digits = NULL, ...) {
  c(
    "The score was the prediction of a fitted model.",
    method_sentences(x$rule, digits = digits)
  )
}

rule_sentences <- function(rule, digits) {
  check_scored(rule$about)
  prevalence <- rule$conditions$prevalence
  method <- describe_goal(rule$goal, rule)$method
  list(
    describe_decisions(rule, digits),
    # The bullets of a warning say what to try next.
    method[rlang::names2(method) != "i"],
    c(
      if (!is.null(prevalence)) {
        sprintf(
          "A prevalence of %s was assumed.",
          format_prevalence(prevalence)
        )
      },
      describe_conditions(rule$conditions, rule$about, with_shares = FALSE)
    ),
    if (has_design(rule)) describe_design(rule),
    c(describe_weights(rule$about), describe_dropped(rule$n_dropped))
  )
}

describe_decisions <- function(rule, digits) {
  answered <- answered_sides(rule$zones)
  if (length(answered) == 0) {
    return(say("No {case} was classified."))
  }
  about <- rule$about
  ranges <- describe_ranges(rule, digits, mark = "", tense = "was")
  range <- ranges$text[c(pos = 1, neg = 3)[answered]]
  where <- paste("if", score_name(about), with_unit(range, about))
  c(
    say(
      "{Cases} were classified %s; %s left {unclassified}.",
      enumerate(paste(
        "as",
        quoted(zone_names(about)[answered]),
        ifelse(range == "otherwise", range, where)
      )),
      if (never_abstains(rule$zones)) "none was" else "the others were"
    ),
    ranges$notes,
    describe_step(rule$goal, "were"),
    if (ranges$rounded) rounding_note(rule)
  )
}

describe_design <- function(rule) {
  say(
    c(
      "In the {design data} (%s%s),",
      "%s%s of the {cases} were left {unclassified}."
    ),
    describe_size(count_totals(rule$counts), rule$about),
    if (!is.null(rule$conditions$prevalence)) {
      ", weighted to that prevalence"
    } else {
      ""
    },
    if (is.null(rule[["count_error"]])) "" else "about ",
    format_percent(glance(rule)$abstention)
  )
}

#' @export
format.isoroc_text <- function(x, ...) unclass(x)

#' @export
print.isoroc_text <- function(x, ...) {
  writeLines(wrap_sentences(format(x)))
  invisible(x)
}
