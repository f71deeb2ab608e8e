# What assess(), monitor() and compare_rules() report of selective rules and of
# cascades.

#' @export
list_ratios.isoroc_selective_rule <- function(rule, cells) {
  answers <- !is.na(rule$classes$threshold)
  class_ratios(
    rule,
    cells,
    replace(rule$classes$target, !answers, NA),
    if (any(answers)) rule$accuracy %||% NA_real_ else NA_real_
  )
}

#' @export
list_zones.isoroc_selective_rule <- function(rule) {
  replace(list_zones.default(rule), which(is.na(rule$classes$threshold)), FALSE)
}

#' @export
with_answers_of.isoroc_selective_rule <- function(rule, other) {
  if (identical(rule$about$labels, other$about$labels)) {
    silent <- is.na(rule$classes$threshold)
    rule$classes$threshold[silent] <- other$classes$threshold[silent]
  }
  rule
}

#' @export
with_answers_of.isoroc_cascade_rule <- function(rule, other) {
  rule$stages <- Map(rule$stages, other$stages, f = function(stage, others) {
    stage["passes"] <- list(stage$passes %||% others$passes)
    with_answers_of(stage, others)
  })
  rule
}

#' @export
rule_name.isoroc_selective_rule <- function(rule) "a selective rule"

#' @export
rule_name.isoroc_cascade_rule <- function(rule) "a cascade"

# A zone for each stage, and within that for each answer.
#' @export
list_zones.isoroc_cascade_rule <- function(rule) {
  passed <- vapply(rule$stages, function(stage) !is.null(stage$passes), NA)
  reached <- cumsum(c(FALSE, !utils::head(passed, -1))) == 0
  possible <- vapply(rule$stages, FUN.VALUE = logical(3), function(stage) {
    ends <- is.null(stage$passes) || !is.null(passing_bounds(stage))
    c(
      sides %in% answered_sides(stage$zones),
      ends && !never_abstains(stage$zones)
    )
  })
  names <- outer(
    names(list_zones.default(rule)),
    names(rule$stages),
    paste,
    sep = " at "
  )
  rlang::set_names(c(possible) & rep(reached, each = 3), names)
}

#' @export
place.isoroc_cascade_rule <- function(rule, inputs) {
  route <- route_cases(rule, inputs)
  list(list(zone = cascade_zone(route$stage, route$answer), chance = 1))
}

#' @export
list_ratios.isoroc_cascade_rule <- function(rule, cells) {
  by_answer <- cells
  by_answer$zone <- cascade_answer(cells$zone)
  zones <- cascade_zones(rule)
  mix <- class_mix(rule$conditions)
  # `top` and `bottom` have a number for each zone, `classes` for each class.
  at_mix <- function(make, metric, top, bottom = 1, classes = 1, ...) {
    values <- function(x, each) {
      cell_values(outer(rep_len(x, nrow(zones)), each), cells)
    }
    make(
      metric,
      values(top, classes * mix$each),
      values(bottom, mix$each),
      within_classes = mix$within_classes,
      ...
    )
  }
  ends <- range(zones$stage[list_zones(rule)])
  reaching <- lapply(seq_along(rule$stages)[-1], function(i) {
    at_mix(
      ratio,
      paste0("reached_", i),
      zones$stage >= i,
      label = paste("reaches", score_name(rule$stages[[i]]$about)),
      # Otherwise the rule itself makes it all cases, or none.
      headline = ends[[1]] < i && i <= ends[[2]]
    )
  })
  prices <- rule$prices
  cost <- if (!is.null(prices$stages)) {
    paid <- cumsum(prices$stages)[zones$stage] +
      (zones$answer == "abstain") * (prices$abstention %||% 0)
    list(at_mix(price_ratio, "cost", paid, headline = TRUE))
  }
  titles <- bare_label(zone_labels(rule))
  risks <- lapply(seq_len(nrow(zones)), function(i) {
    own <- seq_len(nrow(zones)) == i
    label <- paste0(titles[[i]], ": risk")
    at_mix(ratio, zones$risk[[i]], own, own, c(1, 0), label = label)
  })
  c(list_ratios(pathway_of(rule), by_answer), reaching, cost, risks)
}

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
zone_labels.isoroc_cascade_rule <- function(rule) {
  zones <- cascade_zones(rule)
  stages <- reader_names(names(rule$stages))
  paste(zone_names(rule$about)[zones$answer], "at", stages[zones$stage])
}

#' @export
rows_to_show.isoroc_cascade_rule <- function(rule, rows, most) {
  answers <- sides %in% answered_sides(pathway_of(rule)$zones)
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

#' @export
design_zones.isoroc_selective_rule <- function(rule) {
  classes <- rule$classes
  if (is_own_reference(rule)) {
    c(classes$answered, sum(classes$predicted - classes$answered))
  }
}

#' @export
design_zones.isoroc_cascade_rule <- function(rule) {
  if (is_own_reference(rule)) c(t(rowSums(rule$flow, dims = 2)))
}
