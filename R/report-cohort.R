# The report on one cohort, which both chose the rule and validated the method.

cohort_report <- function(validation, rules, extras) {
  if (inherits(first_member(validation), "isoroc_bootstrap")) {
    rules <- rules %||% map_set(validation, function(x) x$rule)
  }
  methods <- if (!is.null(rules)) rule_section(rules)
  if (inherits(rules, "isoroc_classifier")) {
    rules <- rules$rule
  }
  if (is.null(rules)) {
    check_unused(
      extras[c("exclusions", "characteristics")],
      "a rule or a bootstrap"
    )
  } else {
    check_same_cohort(rules, validation)
  }
  new_report(
    section("Methods"),
    detail_sections(extras$details, "participants", "tests"),
    methods,
    section("Internal validation", 2),
    methods_of(validation),
    paragraph(describe_software()),
    detail_sections(extras$details, "sample_size"),
    section("Results"),
    if (!is.null(rules)) design_flow(rules, extras$exclusions),
    cohort_characteristics(rules, extras$characteristics),
    detail_sections(extras$details, "timing"),
    if (!is.null(rules)) design_section(rules),
    section("Internal validation", 2),
    report_results(validation),
    detail_sections(extras$details, "adverse_events"),
    limits_section(
      rules %||% map_set(validation, function(x) x$rule),
      say(c(
        "Internal validation describes the procedure in this population. It",
        "does not replace a validation on new {cases}."
      ))
    )
  )
}

check_same_cohort <- function(rules, validation) {
  facts <- function(rule, counts = rule$counts) {
    list(rule$about$columns$score, unname(count_totals(counts)))
  }
  resampled <- lapply(members_of(validation), function(x) {
    facts(
      x$rule,
      if (inherits(x, "isoroc_bootstrap")) x$rule$counts else mean_counts(x)
    )
  })
  if (
    !is_two_class(rules) ||
      !isTRUE(all.equal(lapply(members_of(rules), facts), resampled))
  ) {
    abort_isoroc(
      "`data` is not a validation of `rule`: their cases or scores differ.",
      i = "Design the rule on all the cases that were resampled."
    )
  }
}

#' @export
report_results.isoroc_bootstrap <- function(x, ...) {
  tables <- Map(
    members_of(x),
    member_prefixes(x),
    f = function(member, prefix) {
      blocks <- printout_blocks(member, "")
      blocks[[1]]$caption <- paste0(prefix, blocks[[1]]$caption)
      blocks
    }
  )
  new_document(
    do.call(c, tables),
    if (is_set(x)) describe_differences(x)[1],
    figure_block(autoplot(x), "The rules of the bootstrap resamples.")
  )
}

#' @export
report_results.isoroc_cross_validation <- function(x, ...) {
  members <- Filter(function(member) !is.null(member$auc), members_of(x))
  measures <- c(
    sensitivity = "Sensitivity",
    specificity = "Specificity",
    ppv = "PPV",
    npv = "NPV",
    abstention = word("Abstention")
  )
  rows <- lapply(members_of(x), function(member) {
    new_table(
      !!!rlang::set_names(
        format_percent(unlist(glance(member)[names(measures)])),
        measures
      )
    )
  })
  new_document(
    paragraph(
      if (length(members) > 0 && length(groups_of(x)) == 0) {
        c(
          say(c(
            "The area under the ROC curve (AUC) is of all the {cases}, with",
            "its 95%% interval (DeLong et al., 1988)."
          )),
          describe_aucs(
            lapply(members, `[[`, "auc"),
            lapply(members, function(member) member$rule$about)
          )
        )
      }
    ),
    stacked_block(
      key_of(x),
      rows,
      0,
      "Accuracy, pooled over the held-out folds."
    ),
    printout_blocks(x, "Performance on the held-out folds."),
    figure_block(autoplot(x), "The cross-validated rules.")
  )
}
