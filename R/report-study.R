# The report on rules of any kind, and labelled cases that are new to them.

study_report <- function(rule, data, extras, ...) {
  data <- as_data(data, lazy = !inherits(rule, "isoroc_classifier"))
  rule <- narrow_to(rule, data, ...)
  study <- read_study(rule, data, ...)
  new_report(
    section("Methods"),
    detail_sections(extras$details, "participants", "tests"),
    rule_section(rule),
    section("Statistical analysis", 2),
    paragraph(analysis_sentences(study), describe_software()),
    detail_sections(extras$details, "sample_size"),
    section("Results"),
    study_flow(study, extras$exclusions),
    study_characteristics(study, data, extras$characteristics),
    detail_sections(extras$details, "timing"),
    accuracy_section(study),
    if (!is.null(study$comparison)) {
      new_document(
        section("Comparison", 2),
        printout_blocks(
          whole_of(study$comparison),
          "Paired differences between the rules."
        )
      )
    },
    group_section(study),
    detail_sections(extras$details, "adverse_events"),
    design_section(study$rules),
    limits_section(
      study$rules,
      say(c(
        "The intervals need {cases} that played no part in fitting a model or",
        "in choosing the thresholds."
      ))
    )
  )
}

# So that the report has one text for each threshold, which is true of the new
# cases too.
narrow_to <- function(rule, data, ..., score = NULL) {
  if (inherits(rule, "isoroc_classifier")) {
    rule$rule <- narrow_to(rule$rule, with_scores(rule, data, truth = FALSE))
  }
  if (!is_rule(rule)) {
    return(rule)
  }
  score <- rlang::enquo(score)
  map_set(rule, function(one) {
    narrow_gaps(one, if (!is_lazy(data)) read_inputs(one, data, score))
  })
}

# `stated` and `observed` are the assessments at the rules' prevalence, and at
# the data's own. The arguments are those of assess().
read_study <- function(rule, data, ..., prevalence = NULL) {
  stated <- assess(rule, data, ..., prevalence = prevalence)
  if (isTRUE(first_member(whole_of(stated))$sample$labelled == 0)) {
    abort_isoroc(
      "A report needs labelled cases, and these data have no labels.",
      i = "If a column has them, name it with `truth`."
    )
  }
  states <- function(x) !is.null(x$rule[["conditions"]]$prevalence)
  study <- list(
    rules = if (inherits(rule, "isoroc_classifier")) rule$rule else rule,
    stated = stated,
    observed = stated,
    n_rows = if (!is_lazy(data)) nrow(data)
  )
  # The first assessment has signalled whatever these would.
  suppressWarnings(classes = "isoroc_warning", {
    if (any(vapply(members_of(stated), states, NA))) {
      study$observed <- assess(rule, data, ..., prevalence = "observed")
    }
    if (length(members_of(whole_of(stated))) > 1) {
      study$comparison <- compare_rules(
        rule,
        data,
        ...,
        prevalence = prevalence
      )
    }
  })
  if (is.null(first_member(stated)$sample$labelled)) {
    study$cases <- study_cases(rule, data, ...)
    study$missing <- if (!is_lazy(data)) count_missing(data, study$cases)
  }
  study
}

# The cases behind each assessment, with their `row` in the data; or NULL, as
# for counted_cases().
study_cases <- function(
  rule,
  data,
  truth = NULL,
  score = NULL,
  weights,
  level = NULL,
  na_rm = FALSE,
  frequency = NULL,
  labelled_prob = NULL,
  cluster
) {
  spec <- case_spec(
    rlang::enquos(
      truth = truth,
      score = score,
      weights = weights,
      cluster = cluster
    ),
    na_rm = na_rm,
    frequency = frequency
  )
  given <- read_rule_and_data(spec, rule, data)
  if (is_lazy(data)) {
    return(NULL)
  }
  given$data$.isoroc_row <- seq_len(nrow(data))
  spec$columns$row <- rlang::quo(".isoroc_row")
  cases <- counted_cases(spec, given$rule, given$data)
  by_group(cases, across_groups(cases, pool_cases))
}

# Each model's hull on the assessed cases; NULL unless they all have one.
study_hulls <- function(study) {
  cases <- whole_of(study$cases)
  has_auc <- function(own) !is.na(auc_of_cases(own, 0.95)[["estimate"]])
  if (!is.null(cases) && all(vapply(members_of(cases), has_auc, NA))) {
    map_set(cases, quiet_hull)
  }
}

# The number of rows that lack each of the columns.
count_missing <- function(data, cases) {
  columns <- unique(unlist(lapply(members_of(cases), `[[`, "columns")))
  counts <- vapply(
    data[intersect(columns, names(data))],
    function(x) sum(is.na(x)),
    0
  )
  counts[counts > 0]
}
