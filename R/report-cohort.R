# The report on one cohort, which both chose the rule and validated the method.

# A cross-validation has no `rules` of its own.
cohort_report <- function(validation, rules, extras) {
  resampled <- map_set(validation, function(x) x$rule)
  if (inherits(first_member(validation), "isoroc_bootstrap")) {
    rules <- rules %||% resampled
  }
  methods <- if (!is.null(rules)) rule_section(rules)
  if (is.null(rules)) {
    given <- extras[c("exclusions", "characteristics")]
    check_unused(given, "a rule or a bootstrap")
  } else {
    rules <- if (is_rule(rules)) rules else rules$rule
    check_same_cohort(rules, validation)
  }
  validated <- methods_of(validation)
  assessed <- cohort_assessments(rules, validation)
  new_report(
    section("Methods"),
    detail_sections(extras$details, "participants", "tests"),
    methods,
    section("Internal validation", 2),
    without_repeats(validated, methods),
    if (!is.null(assessed)) verification_paragraph(assessed),
    paragraph(describe_software()),
    detail_sections(extras$details, "sample_size"),
    section("Results"),
    if (!is.null(rules)) {
      flow_section(assessed %||% as_assessed(rules), extras$exclusions)
    },
    cohort_characteristics(rules, extras$characteristics, extras$labelled_prob),
    detail_sections(extras$details, "timing"),
    if (!is.null(rules)) design_section(rules),
    section("Internal validation", 2),
    without_repeats(report_results(validation), validated),
    detail_sections(extras$details, "adverse_events"),
    limits_section(
      rules %||% resampled,
      "Internal validation describes the procedure in this population.",
      say("It does not replace a validation on new {cases}.")
    )
  )
}

# A bootstrap keeps its rule's assessment where some cases lack a label.
cohort_assessments <- function(rules, validation) {
  has_own <- function(x, rule) {
    !is.null(x[["assessed"]]) && identical(x$assessed$rule$zones, rule$zones)
  }
  own <- if (!is.null(rules)) {
    mapply(has_own, members_of(validation), members_of(rules))
  }
  if (all(own %||% FALSE)) map_set(validation, function(x) x$assessed)
}

check_same_cohort <- function(rules, validation) {
  cohort <- function(x) {
    rule <- x[["rule"]] %||% x
    counts <- if (is.null(x[["splits"]])) rule$counts else mean_counts(x)
    list(rule$about$columns$score, unname(count_totals(counts)))
  }
  cohorts <- function(x) lapply(members_of(x), cohort)
  is_same <- has_one_score(rules) &&
    isTRUE(all.equal(cohorts(rules), cohorts(validation)))
  if (!is_same) {
    abort_isoroc(
      "`data` is not a validation of `rule`: their cases or scores differ.",
      i = "Design the rule on all the cases that were resampled."
    )
  }
}

#' @export
report_results.isoroc_bootstrap <- function(x, ...) {
  captions <- paste0(
    member_prefixes(x),
    "The rule, and its performance corrected for optimism."
  )
  new_document(
    do.call(c, Map(printout_blocks, members_of(x), captions)),
    if (is_set(x)) describe_differences(x)[1],
    cohort_rates(
      x,
      function(one) one$rule$counts,
      "on the cohort, not corrected for optimism"
    ),
    figure_block(autoplot(x), "The rules of the bootstrap resamples.")
  )
}

#' @export
report_results.isoroc_cross_validation <- function(x, ...) {
  members <- Filter(function(member) !is.null(member$auc), members_of(x))
  ways <- cohort_rates(x, mean_counts, "pooled over the held-out folds")
  plain <- if (is.null(ways)) c("sensitivity", "specificity")
  rates <- glance(x)[c(plain, "ppv", "npv", "abstention")]
  labels <- term_labels(first_member(x)$rule)[names(rates)]
  rates <- new_table(!!!rlang::set_names(lapply(rates, format_percent), labels))
  caption <- "Accuracy, pooled over the held-out folds."
  new_document(
    if (length(members) > 0 && length(groups_of(x)) == 0) {
      paragraph(
        describe_auc_method(members[[1]]$rule),
        say("It is of all the {cases}, at a level of 95%%."),
        vapply(members, function(x) describe_auc(auc_row(x$auc), x$rule), "")
      )
    },
    stacked_block(key_of(x), vctrs::vec_chop(rates), 0, caption),
    ways,
    printout_blocks(x, "Performance on the held-out folds."),
    figure_block(autoplot(x), "The cross-validated rules.")
  )
}

# The rates in all three ways, if a rule abstained on any of a member's counts.
cohort_rates <- function(x, counts_of, where) {
  counts <- lapply(members_of(x), counts_of)
  if (all(vapply(counts, function(own) sum(own[c("up", "un")]), 0) == 0)) {
    return(NULL)
  }
  terms <- measure_terms(rate_ids, new_conditions())
  tables <- lapply(counts, function(own) {
    values <- format_percent(c(values_on(terms, own)))
    new_table(Measure = rate_labels(), Estimate = values)
  })
  caption <- sprintf("Sensitivity and specificity, %s.", where)
  note <- describe_rates(first_member(x)$rule$about)
  stacked_block(key_of(x), tables, 1, caption, note)
}
