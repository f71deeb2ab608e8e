# The sections of a report's results, after the flow diagram.

accuracy_section <- function(study) {
  stated <- whole_of(study$stated)
  observed <- whole_of(study$observed)
  measures <- study_measures(study, whole_of)
  has_auc <- function(rows) !is.na(rows$estimate[match("auc", rows$metric)])
  subject <- if (study$is_pathway) "whole pathway" else rule_noun(stated)
  accuracy <- sprintf("The accuracy of the %s.", subject)
  by_truth <- paste("The results of the", subject, "by the reference standard.")
  prefixes <- member_prefixes(stated)
  new_document(
    section("Accuracy", 2),
    paragraph(sprintf(
      "Estimates have their %s confidence intervals in brackets.",
      format_preset(study$level)
    )),
    Map(describe_estimates, measures, prefixes, members_of(stated)),
    stacked_zones(observed, !study$is_pathway, by_truth),
    stacked_measures(stated, measures, accuracy),
    with_tags(methods_of(stated), "caveat"),
    if (all(vapply(measures, has_auc, NA))) score_figures(study)
  )
}

describe_auc <- function(row, rule) {
  value <- with_interval(row, identity)
  sprintf("The AUC of %s was %s.", score_name(rule$about), value)
}

describe_estimates <- function(rows, prefix, assessment) {
  rows <- rows[!is.na(rows$estimate) & !duplicated(rows$metric), ]
  at <- paste(" at a prevalence of", rows$prevalence)
  at[!is_restated(rows)] <- ""
  value <- with_interval(rows)
  outcome <- sub("inconclusive", "was inconclusive about", rows$verdict)
  judged <- !is.na(rows$verdict)
  is_main <- rows$metric %in% c(rate_ids, "accuracy")
  paragraph(
    trimws(prefix)[nzchar(prefix)],
    if ("auc" %in% rows$metric) {
      describe_auc(rows[rows$metric == "auc", ], assessment$rule)
    },
    sprintf("The %s was %s%s.", rows$label, value, at)[is_main & !judged],
    say("The rule left %s of the {cases} {unclassified}%s.", value, at)[
      rows$metric == "abstention"
    ],
    sprintf(
      "The estimate for %s, %s%s, %s the target of %s.",
      rows$label,
      value,
      at,
      outcome,
      rows$goal
    )[judged & !rows$of_class],
    describe_class_verdicts(assessment)
  )
}

# The thresholds on the new cases' own curve and scores.
score_figures <- function(study) {
  hulls <- map_set(whole_of(study$cases), quiet_hull)
  # Their own notes are about design data.
  bare <- function(plot) plot + ggplot2::labs(subtitle = NULL, caption = NULL)
  curve <- function(x, caption, height = 4.5) {
    axes <- ggplot2::labs(x = "1 - specificity", y = "Sensitivity")
    figure_block(bare(autoplot(x)) + axes, caption, height)
  }
  if (study$is_pathway) {
    return(curve(hulls, "The ROC curve of the score."))
  }
  applied <- build_set(key_of(hulls), character(), function(i) {
    rule <- members_of(whole_of(study$observed))[[i]]$rule
    hull <- members_of(hulls)[[i]]
    drawn <- new_rule(hull, rule$zones, rule$conditions, rule$goal, FALSE)
    drawn$gaps <- rule$gaps
    drawn
  })
  new_document(
    curve(
      applied,
      "The ROC curve, with the thresholds.",
      if (length(members_of(hulls)) %in% 2:3) 3.2 else 4.5
    ),
    figure_block(
      bare(autoplot(applied, type = "scores")),
      "The scores by the reference standard, with the zones.",
      if (is_set(hulls)) 4 else 3
    )
  )
}

comparison_section <- function(study) {
  blocks <- printout_blocks(whole_of(study$comparison), "Paired differences.")
  said <- methods_of(whole_of(study$stated))
  new_document(section("Comparison", 2), without_repeats(blocks, said))
}

group_section <- function(study) {
  stated <- study$stated
  groups <- groups_of(stated)
  if (length(groups) == 0) {
    return(NULL)
  }
  by <- paste("by", enumerate(visible(reader_names(groups))))
  key <- key_of(stated)
  measures <- study_measures(study)
  tables_of <- function(rows, prefix) {
    observed <- new_set(members_of(study$observed)[rows], key[rows, groups])
    caption <- function(text) paste0(prefix, text, " ", by, ".")
    by_truth <- caption("The results by the reference standard, and")
    list(
      stacked_zones(observed, study$is_pathway, by_truth),
      stacked_measures(observed, measures[rows], caption("Accuracy"))
    )
  }
  # A page is too narrow for a column of models too.
  models <- vctrs::vec_group_loc(key[setdiff(names(key), groups)])$loc
  new_document(
    section(paste("Results", by), 2),
    paragraph("These have no adjustment for multiple comparisons."),
    do.call(c, Map(tables_of, models, member_prefixes(whole_of(stated)))),
    without_repeats(
      with_tags(methods_of(stated), "caveat"),
      methods_of(whole_of(stated))
    ),
    if (!is.null(study$comparison)) {
      compared <- study$comparison
      rows <- lapply(members_of(compared), shown_differences)
      caption <- sprintf("Paired differences %s.", by)
      differences_block(key_of(compared), rows, study$level, caption)
    },
    if (has_positive_class(study$rules)) {
      figure_block(
        autoplot(stated, overall = TRUE),
        sprintf("Estimates and %ss, %s.", interval_heading(study$level), by),
        min(3 + 0.4 * length(stated), 8)
      )
    }
  )
}

# Thresholds that no data played a part in have nothing to show here.
design_section <- function(rules, note) {
  is_designed <- function(x) has_design(x) || !has_one_score(x) && !is_chain(x)
  own <- which(vapply(members_of(rules), is_designed, NA))
  if (length(own) == 0) {
    return(NULL)
  }
  prefix <- if (length(own) == 1) member_prefixes(rules)[own]
  rules <- if (length(own) > 1) rules[own] else members_of(rules)[[own]]
  title <- say("The %s on the {design data}", rule_noun(rules))
  caption <- paste0(prefix, title, ".")
  blocks <- without_repeats(printout_blocks(rules, caption), methods_of(rules))
  blocks <- lapply(text_first(blocks, rules), with_note, note)
  new_document(section(title, 2), blocks)
}

limits_section <- function(rules, ...) {
  confidence <- glance(rules)[["confidence"]]
  new_document(
    section("What is and is not guaranteed"),
    paragraph(
      if (all(is.na(confidence))) {
        say("Nothing is guaranteed for new {cases}: no rule was certified.")
      } else if (any_member(rules, is_for_pool)) {
        say("A guarantee for a pool promises nothing for new {cases}.")
      } else {
        paste(
          "Under the assumptions and limits in the methods, the procedure that",
          "chose a certified rule gives one that meets what was asked of it,",
          "in the population, for at least",
          format_preset(min(confidence, na.rm = TRUE)),
          "of the samples that it could be given. A result that the rule never",
          "gives has no guarantee."
        )
      },
      say(c(
        "No claim extends to a single {case}, to a subgroup, or to a",
        "population that has changed. A finite sample can miss a target that",
        "the population meets."
      )),
      ...
    )
  )
}
