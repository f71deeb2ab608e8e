# What assess(), monitor() and compare_rules() report of selective rules and of
# cascades.

pathway_counts <- function(assessment) {
  counts <- cell_counts(assessment)
  named_counts(rowsum(counts, cascade_answer(seq_len(nrow(counts)))))
}

# Those of cascade_zones() that can hold a case, with each class's count.
counted_zones <- function(assessment) {
  counts <- cell_counts(assessment)
  zones <- cascade_zones(assessment$rule)
  zones <- new_table(zones, pos = counts[, 1], neg = counts[, 2])
  zones[assessment$sample$possible, ]
}

# A count in which each cascade is its pathway, whose zones are its answers.
count_by_answer <- function(count) {
  columns <- zone_columns(length(count$rules))
  for (i in which(vapply(count$rules, inherits, NA, "isoroc_cascade_rule"))) {
    count$rules[[i]] <- pathway_of(count$rules[[i]])
    count$merged[[columns[[i]]]] <- cascade_answer(count$merged[[columns[[i]]]])
  }
  count
}

# For each of list_zones(): its `stage`, its `answer`, and the id of its `risk`.
cascade_zones <- function(rule) {
  stage <- rep(seq_along(rule$stages), each = 3)
  answer <- rep_len(zone_ids, length(stage))
  new_table(
    stage = stage,
    answer = answer,
    risk = paste("risk", answer, stage, sep = "_")
  )
}

#' @export
rows_to_show.isoroc_cascade_rule <- function(rule, rows, most) {
  answers <- answers_given(rule)[1:2]
  rates <- c("specificity", "sensitivity", "ppv", "npv")[answers]
  # Without costs, a precision is a predictive value.
  twins <- c(precision_pos = "ppv", precision_neg = "npv")
  rates <- setdiff(rates, twins[rows$metric[rows$headline]])
  shown <- which(rows$headline | rows$metric %in% rates)
  shown[order(is.na(rows$target[shown]), !rows$metric[shown] %in% rates)]
}

# Each answer by the stage that gave it, and in all if several did.
#' @export
cells_block.isoroc_cascade_rule <- function(rule, assessment) {
  about <- rule$about
  zones <- counted_zones(assessment)
  zones$stage <- stage_titles(rule)[zones$stage]
  zones <- stack_tables(lapply(zone_ids[c(1, 3, 2)], function(answer) {
    own <- zones[zones$answer == answer, ]
    all <- new_table(
      stage = "in all",
      answer = answer,
      risk = paste0("risk_", answer),
      !!!lapply(own[sides], sum)
    )
    if (nrow(own) > 1) vctrs::vec_rbind(own, all) else own
  }))
  risks <- metric_texts(assessment, function(rows) {
    match(zones$risk, rows$metric)
  })
  truths <- truth_headings(labels_of(about), about$columns$truth)
  table_block(
    rlang::list2(
      !!word("Answer") := bare_label(zone_names(about)[zones$answer]),
      Stage = zones$stage,
      !!truths[[1]] := format_cell_counts(zones$pos, assessment),
      !!truths[[2]] := format_cell_counts(zones$neg, assessment),
      Risk = risks$text,
      !!interval_heading(assessment$level) := risks$interval
    ),
    left = 2,
    footnote = sprintf(
      "The risk is the share of a row that is truly %s.",
      quoted(class_names(about)[["pos"]])
    ),
    caption = "The zones, by the stage at which they end."
  )
}
