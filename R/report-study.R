# The report on rules of any kind, and labelled cases that are new to them.

study_report <- function(rule, data, extras, ...) {
  data <- as_data(data, lazy = is_rule(rule))
  study <- read_study(rule, data, ...)
  subject <- study$rules
  if (!is_rule(rule)) {
    subject <- replace(rule, "rule", list(subject))
  }
  new_paper(
    extras,
    subject,
    new_document(rule_section(subject), analysis_section(study)),
    flow_section(whole_of(study$observed), extras$exclusions, study),
    study_characteristics(study, data, extras$characteristics),
    new_document(
      accuracy_section(study),
      if (!is.null(study$comparison)) comparison_section(study),
      group_section(study)
    ),
    new_document(
      design_section(study$rules, scores_note(subject)),
      limits_section(
        study$rules,
        say(c(
          "The intervals need {cases} that played no part in fitting a model",
          "or in choosing the thresholds."
        ))
      )
    ),
    has = c("intervals", if (length(groups_of(study$stated)) > 0) "groups")
  )
}

# The arguments are those of assess().
study_spec <- function(
  truth = NULL,
  score = NULL,
  weights,
  na_rm = FALSE,
  frequency = NULL,
  labelled_prob = NULL,
  cluster,
  ...
) {
  check_no_dots(...)
  columns <- case_columns(truth, score, weights, labelled_prob, cluster)
  case_spec(columns, na_rm = na_rm, frequency = frequency)
}

# `stated` and `observed` are the assessments at the rules' prevalence, and at
# the data's own. Rules by group make one pathway.
read_study <- function(rule, data, ..., level = 0.95, prevalence = NULL) {
  spec <- study_spec(...)
  given <- read_rule_and_data(spec, rule, data)
  level <- as_share(level, "level")
  rules <- map_set(given$rule, without_gaps)
  counts <- count_audit(spec, rules, given$data, keep_cases = TRUE)
  stated <- assess_counts(counts, level, prevalence)
  overall <- members_of(whole_of(stated))
  if (isTRUE(count_labels(overall[[1]]) == 0)) {
    abort_isoroc(
      "A report needs labelled cases, and these data have no labels.",
      i = "If a column has them, name it with `truth`."
    )
  }
  states <- function(x) !is.null(x$rule[["conditions"]]$prevalence)
  is_stated <- any_member(stated, states)
  observed <- if (is_stated) assess_counts(counts, level, "observed")
  is_audit <- has_some_labels(overall[[1]])
  list(
    rules = rules,
    is_pathway = length(groups_of(rules)) > 0,
    n_rows = if (!is_lazy(data)) nrow(data),
    level = level,
    stated = stated,
    observed = observed %||% stated,
    comparison = if (length(overall) > 1) {
      compare_counts(counts, level, prevalence)
    },
    cases = study_cases(counts),
    missing = if (!is_audit && !is_lazy(data)) count_missing(data, counts)
  )
}

# The cases behind the counts; NULL unless all have them.
study_cases <- function(counts) {
  if (all(lengths(lapply(members_of(counts), `[[`, "cases")) > 0)) {
    cases <- map_set(counts, function(count) count$cases)
    by_group(cases, across_groups(cases, pool_cases))
  }
}

# The number of rows that lack each of the columns.
count_missing <- function(data, counts) {
  columns <- unlist(lapply(members_of(counts), function(count) {
    inputs <- count$rules[[1]][["about"]]$columns[c("prediction", "score")]
    c(count$read$columns, inputs)
  }))
  missing <- colSums(is.na(data[intersect(columns, names(data))]))
  missing[missing > 0]
}
