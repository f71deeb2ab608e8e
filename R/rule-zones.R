# The zones in which a rule's cases end. Each stage has one for each answer, of
# which no answer is the last.

zone_ids <- c("pos", "neg", "abstain")

# A row for each zone: its `answer`, its `id` in the names of metrics, its
# `name` in the data's words and `label` in the reader's, the title of any
# `stage`, and whether it is `possible` that a case ends in it.
zones_of <- function(rule) {
  labels <- answer_labels(rule)
  names <- c(labels, silent_label(labels))
  zones <- list(
    answer = seq_along(names),
    id = if (has_positive_class(rule)) zone_ids else names,
    name = names,
    label = answer_names(rule)
  )
  stages <- names(rule[["stages"]])
  if (!is.null(stages)) {
    stage <- rep(seq_along(stages), each = length(names))
    zones <- lapply(zones, rep, length(stages))
    zones$id <- paste(zones$id, stage, sep = "_")
    zones$name <- paste(zones$name, "at", stages[stage])
    zones$label <- paste(zones$label, "at", stage_names(rule)[stage])
    zones$stage <- stage_titles(rule)[stage]
  }
  branches <- live_branches(rule)
  reached <- branches$zone[is.na(branches$goto)]
  zones$possible <- seq_along(zones$answer) %in% reached
  tibble::new_tibble(zones, nrow = length(zones$answer))
}

# Each answer in the reader's words.
answer_names <- function(rule) {
  if (has_positive_class(rule)) {
    return(unname(zone_names(rule$about)[zone_ids]))
  }
  labels <- reader_names(answer_labels(rule))
  c(labels, current_words()$zones[["abstain"]] %||% silent_label(labels))
}

stage_names <- function(rule) visible(reader_names(names(rule$stages)))

# With their scores' units.
stage_titles <- function(rule) {
  unlist(Map(score_title, input_abouts(rule), stage_names(rule)))
}

# For each zone, by its name, whether it is possible.
list_zones <- function(rule) {
  zones <- zones_of(rule)
  rlang::set_names(zones$possible, zones$name)
}

zone_labels <- function(rule) zones_of(rule)$label

# For each answer, whether one of the `possible` zones gives it.
answers_given <- function(rule, possible = list_zones(rule)) {
  rowSums(matrix(possible, n_answers(rule))) > 0
}

answers_any <- function(rule) any(utils::head(answers_given(rule), -1))

# Where a case of each `class` counts if it waits at a `stage` without its
# input: in the first wrong answer that it could still get, or else in none.
worst_zones <- function(rule, stage, class) {
  zones <- zone_parts(which(list_zones(rule)), rule)
  kinds <- vctrs::vec_group_loc(new_table(stage = stage, class = class))
  worst <- Map(kinds$key$stage, kinds$key$class, f = function(stage, class) {
    is_silent <- zones$answer == n_answers(rule)
    harm <- (zones$stage < stage) * 3 + (zones$answer == class) * 2 + is_silent
    zones$zone[[which.min(harm)]]
  })
  vctrs::list_unchop(worst, indices = kinds$loc)
}

# The design cases in each zone, if those are a sample of what the rule will
# meet.
design_zones <- function(rule) {
  restated <- c(rule[["conditions"]]$prevalence, rule[["count_error"]])
  if (has_design(rule) && is_plain_sample(rule) && is.null(restated)) {
    design_counts(rule)
  }
}
