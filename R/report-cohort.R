# The report on one cohort, which both chose the rule and validated the method.

# `given` is a rule or a classifier. A cross-validation has none of its own.
cohort_report <- function(validation, given, extras) {
  own <- map_set(validation, function(x) x[["classifier"]] %||% x$rule)
  is_bootstrap <- inherits(first_member(validation), "isoroc_bootstrap")
  given <- given %||% if (is_bootstrap) own
  rules <- if (is_rule(given)) given else given$rule
  methods <- flow <- design <- NULL
  assessed <- cohort_assessments(given, validation)
  if (is.null(given)) {
    unused <- extras[c("exclusions", "characteristics")]
    check_unused(unused, "a rule or a bootstrap")
  } else {
    if (!identical(given, own)) {
      check_same_cohort(rules, validation)
    }
    methods <- rule_section(given)
    scores <- union(scores_note(given), scores_note(own))
    design <- design_section(rules, c(scores, weights_note[!is.null(assessed)]))
    flow <- flow_section(assessed %||% as_assessed(rules), extras$exclusions)
    flow <- lapply(flow, with_note, scores)
  }
  validated <- methods_of(validation)
  whose <- say("These zones are those of the rule from all the {cases}.")
  heading <- section("Internal validation", 2)
  results <- without_repeats(report_results(validation), validated)
  is_kept <- function(text, tags) rlang::names2(text) != "aside"
  new_paper(
    extras,
    given %||% validation,
    new_document(
      methods,
      heading,
      without_repeats(validated, methods, shown_in$methods),
      if (!is.null(assessed)) verification_paragraph(assessed, whose),
      paragraph(describe_software())
    ),
    flow,
    cohort_characteristics(given, extras),
    keep_sentences(new_document(design, heading, results), is_kept),
    limits_section(
      rules %||% own,
      "Internal validation describes the procedure in this population.",
      say("It does not replace a validation on new {cases}.")
    ),
    has = if (is_bootstrap) "intervals"
  )
}

weights_note <- c(
  "Labels are weighted over the whole cohort, as they were for the thresholds.",
  "The flow diagram estimates within each zone, so its counts can differ."
)

# Where some cases lack a label, a classifier and a validation each keep the
# assessment of their rule from all the cases.
cohort_assessments <- function(given, validation) {
  keeper <- if (is.null(given) || is_rule(given)) validation else given
  has_own <- function(x, rule) {
    !is.null(x[["assessed"]]) &&
      (!is_rule(rule) || identical(x$assessed$rule$zones, rule$zones))
  }
  if (all(mapply(has_own, members_of(keeper), members_of(given %||% keeper)))) {
    map_set(keeper, function(x) x$assessed)
  }
}

check_same_cohort <- function(rules, validation) {
  cohort <- function(x) {
    rule <- x[["rule"]] %||% x
    counts <- if (is.null(x[["splits"]])) rule$counts else mean_counts(x)
    # Estimated classes differ with a model's random folds.
    total <- if (has_fitted_chances(rule)) sum else count_totals
    list(rule$about$columns$score, unname(total(counts)))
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
  cause <- if (refits(first_member(x))) "the model and " else ""
  caption <- "%sPerformance, corrected for the optimism of %sthe thresholds."
  height <- if (is_set(x) || takes_rows(x)) 4 else 2
  captions <- sprintf(caption, member_prefixes(x), cause)
  new_document(
    text_first(do.call(c, Map(printout_blocks, members_of(x), captions)), x),
    if (is_set(x)) describe_differences(x)[1],
    if (!takes_rows(first_member(x))) {
      counts_of <- function(one) one$rule$counts
      on <- if (nzchar(cause)) "on out-of-fold scores," else "on the cohort,"
      cohort_rates(x, counts_of, paste(on, "not corrected for optimism"))
    },
    figure_block(autoplot(x), "The rules of the bootstrap resamples.", height)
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
