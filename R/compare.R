#' Compare rules on the same cases
#'
#' Applies fixed rules, such as your own and a guideline's, to the same labelled
#' cases, and gives each difference with a confidence interval. The intervals
#' use the pairing: only the cases on which two rules disagree add to the
#' uncertainty of a difference in sensitivity, say.
#'
#' A difference is the second rule's figure minus the first's, as in
#' [cost_difference()]. The rules' targets and costs play no part. The cases
#' must have played none in choosing any of the rules; to compare ways of
#' designing a rule on one sample, use [bootstrap_rule()].
#'
#' The intervals are the approximate ones of [assess()], on the table of both
#' rules' answers by the true class. Each is for its own row, with no allowance
#' for the number of rows. Thresholds on one score often differ in a known
#' direction, and then the size of a difference matters, not whether it is 0.
#' Coverage is asymptotic. In the 72 paired settings of the simulation that
#' [assess()] describes, each 95% interval covered in at least 94% of samples.
#'
#' A cascade is compared by its answers, with another or with a two-class rule;
#' [assess()] gives what each costs.
#'
#' If a rule's [costs differ by row][isoroc_row_costs], all are charged those
#' costs, and the `metric` `"cost"` is the money lost for each case.
#'
#' Two rules on different scores also get the difference of their AUCs, as the
#' `metric` `"auc"`. Its limits combine those of [confint.isoroc_hull()] by Zou
#' and Donner's formula, with DeLong's correlation. That needs every case by
#' itself, so a database table gets none.
#'
#' With `labelled_prob`, the labels of the rows that got the same answers from
#' both rules stand for those rows. If they have no label, only the differences
#' in the zones' shares are sure to be known. Chances that are estimated, from a
#' formula or by [event_by()], are taken as known, which widens the intervals.
#'
#' @param rules A [set][isoroc_set] of two or more rules, such as `c(ours =
#'   rule, guideline = published)`. Rules by group, such as cut-offs by age,
#'   are compared within each group and over all of them.
#' @param prevalence A prevalence at which to compare, or `"observed"`. By
#'   default, any that the rules state.
#' @param x,object A comparison.
#' @inheritParams assess
#' @return A comparison, or a set of them for groups. `tidy()` has a row for
#'   each pair of rules, `first` and `second`, and each `metric` as in
#'   [assess()]. It has the difference's `estimate`, `lower` and `upper`, and
#'   the rules' own figures, `estimate_first` and `estimate_second`. `glance()`
#'   has the number of cases `n` (with weights, their sum), `n_rules` and
#'   `n_dropped`. `autoplot()` draws the differences. For groups, all three
#'   take `overall`, as for [assess()].
#' @examples
#' hulls <- roc_hull(MASS::Pima.tr, type, c(glu, bmi), positive = "Yes")
#' rules <- rule_reliable(hulls, iso_specificity(0.9), iso_sensitivity(0.9))
#' compared <- compare_rules(rules, MASS::Pima.te)
#' compared
#' autoplot(compared)
#' @export
compare_rules <- function(
  rules,
  data,
  truth = NULL,
  score = NULL,
  weights,
  level = 0.95,
  prevalence = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  selections <- case_columns(truth, score, weights, labelled_prob, cluster)
  spec <- case_spec(selections, na_rm = na_rm, frequency = frequency)
  check_any_rule(rules, "rules")
  data <- as_data(data, lazy = TRUE)
  level <- as_share(level, "level")
  read <- map_audit(spec, rules, data, function(rule, cases) {
    check_even_audit(cases)
    list(rules = list(rule), read = cases)
  })
  compare_read(read, level, prevalence)
}

# From count_audit() with `keep_cases`, which has warned of whatever this would.
compare_counts <- function(counts, level, prevalence = NULL) {
  suppressWarnings(
    compare_read(counts, level, prevalence),
    classes = "isoroc_warning"
  )
}

# Each member of `x` has its one of `rules`, and the cases that it `read`.
compare_read <- function(x, level, prevalence) {
  counts <- settle_labels(count_together(x))
  counts <- map_set(counts, restate_prevalence, prevalence = prevalence)
  by_group(
    map_set(counts, function(count) new_comparison(list(count), level)),
    new_comparison(members_of(counts), level)
  )
}

# For each group, one count of all its rules, by name.
count_together <- function(x) {
  key <- key_of(x)
  groups <- vctrs::vec_group_loc(key[groups_of(x)])
  members <- members_of(x)
  rules <- lapply(members, function(member) member$rules[[1]])
  names(rules) <- key_labels(key[setdiff(names(key), groups_of(x))])
  build_set(groups$key, groups_of(x), function(i) {
    own <- groups$loc[[i]]
    check_comparable(rules[own])
    cases <- join_cases(lapply(members[own], `[[`, "read"))
    count <- count_of_cases(rules[own], cases)
    count$cases <- scored_cases(count$rules, cases)
    with_unmatched(count, count_unmatched(x))
  })
}

check_comparable <- function(rules) {
  if (length(rules) < 2) {
    abort_degenerate(
      "`rules` must be a set of two or more rules for the same cases.",
      i = "Name and join them, as in `c(ours = rule, guideline = published)`."
    )
  }
  check_limit(length(rules), 30, "`rules` to compare")
  by_side <- has_positive_class(rules[[1]])
  if (!by_side && length(unique(lapply(rules, answer_labels))) > 1) {
    abort_isoroc("`rules` must all have the same classes, in the same order.")
  }
}

# From the `counts` of one group or more.
new_comparison <- function(counts, level) {
  count <- pool_counts(counts)
  by_loss <- count$merged
  count$merged <- without_losses(by_loss)
  rules <- on_equal_terms(count$rules)
  unused <- NULL
  if (all(is.na(count$merged$class)) && has_positive_class(rules[[1]])) {
    unused <- rules[[1]]$conditions$prevalence
    rules <- lapply(rules, without_goal)
  }
  pairs <- utils::combn(length(rules), 2, simplify = FALSE)
  differences <- lapply(pairs, function(pair) {
    spare <- lapply(counts, function(own) spare_pairs(own$rules[pair]))
    new_table(
      first = names(rules)[[pair[[1]]]],
      second = names(rules)[[pair[[2]]]],
      vctrs::vec_rbind(
        paired_rows(rules, pair, count$merged, stack_tables(spare), level),
        paired_auc(count$cases, pair, level),
        paired_money(by_loss, rules, pair, level)
      )
    )
  })
  is_design <- function(own) {
    zones <- own$merged[zone_columns(length(rules))]
    Map(has_design_zones, own$rules, zones, own$merged["weight"])
  }
  rules[[1]]$sketch <- NULL
  new_result(
    "comparison",
    rule = rules[[1]],
    names = names(rules),
    differences = vctrs::vec_rbind(!!!differences),
    level = level,
    on_design_data = any(unlist(lapply(counts, is_design))),
    one_score = share_a_score(rules),
    by_row = if (has_losses(by_loss)) TRUE,
    sample = counted_sample(count, unused_prevalence = unused),
    n_dropped = count$n_dropped,
    n_unmatched = counts[[1]][["n_unmatched"]]
  )
}

# Rules on one score have one AUC.
paired_auc <- function(cases, pair, level) {
  if (
    length(unique(names(cases$scores)[pair])) == 2 && !isTRUE(cases$is_mixed)
  ) {
    new_table(
      metric = "auc",
      !!!auc_of_cases(cases, level, pair),
      estimate_first = auc_of_cases(cases, level, pair[[1]])[["estimate"]],
      estimate_second = auc_of_cases(cases, level, pair[[2]])[["estimate"]]
    )
  }
}

paired_money <- function(merged, rules, pair, level) {
  losses <- Map(losses_of, list(merged), rules[pair], pair)
  if (all(lengths(losses) > 0)) {
    conditions <- rules[[1]][["conditions"]] %||% new_conditions()
    # Among many classes there are only prices, which are the same for each.
    merged$class <- pmin(merged$class, 1L + has_positive_class(rules[[1]]))
    merged$zone <- vctrs::vec_group_id(merged[zone_columns(max(pair))[pair]])
    mean_of <- function(loss) cpp_mean_loss(merged, loss, conditions, level)
    new_table(
      metric = "cost",
      mean_of(losses[[2]] - losses[[1]]),
      estimate_first = mean_of(losses[[1]])$estimate,
      estimate_second = mean_of(losses[[2]])$estimate
    )
  }
}

on_equal_terms <- function(rules) {
  if (!has_positive_class(rules[[1]])) {
    return(rules)
  }
  stated <- unique(unlist(lapply(rules, function(x) x$conditions$prevalence)))
  if (length(stated) > 1) {
    abort_isoroc(
      sprintf(
        "The rules state different prevalences: %s.",
        enumerate(format_prevalence(stated))
      ),
      i = "Choose one for the comparison, with `prevalence`."
    )
  }
  lapply(rules, without_goal, stated)
}

compared_metrics <- function(rules) {
  if (has_positive_class(rules[[1]])) {
    rates <- c("sensitivity", "specificity", "ppv", "npv", "accuracy")
    return(c(rates, "abstention", "share_pos", "share_neg"))
  }
  ratios <- lapply(rules, describe_ratios)
  ids <- Reduce(intersect, lapply(ratios, function(x) x$metric[x$share]))
  # The table of two rules' answers does not tell their stages.
  ids[!startsWith(ids, "reached_")]
}

# The table of a `pair` of rules has a zone for each pair of their answers.
paired_rows <- function(rules, pair, merged, spare, level) {
  zones <- merged[zone_columns(max(pair))[pair]]
  answers <- Map(function(...) zone_parts(...)$answer, zones, rules[pair])
  joint <- answers[[1]] + n_answers(rules[[1]]) * (answers[[2]] - 1L)
  merged <- merge_again(merged, c("class", "chance", "cluster"), zone = joint)
  estimate <- function(spare) {
    found <- estimate_cells(merged, spare)
    stacks <- paired_stacks(rules[pair], found$cells)
    new_table(stacks[[1]]["metric"], cpp_differences(found, stacks, level))
  }
  rows <- estimate(spare)
  # Two rules may be able to disagree in only one direction, and one such case
  # would then exclude 0. As in McNemar's test, that takes evidence which would
  # also do if they could disagree both ways.
  if (any(excludes_zero(rows))) {
    wide <- estimate(rbind(spare, replace(spare, "zone", spare["mirrored"])))
    rows$lower[which(rows$lower > 0 & wide$lower <= 0)] <- 0
    rows$upper[which(rows$upper < 0 & wide$upper >= 0)] <- 0
  }
  rows
}

paired_stacks <- function(rules, cells) {
  ids <- compared_metrics(rules)
  # The second rule's answer is to a joint zone what a stage is to a cascade's.
  answers <- zone_parts(cells$zone, rules[[1]])[c("answer", "stage")]
  Map(rules, answers, f = function(rule, answer) {
    stack <- stack_ratios(rule, replace(cells, "zone", list(answer)))
    stack[match(ids, stack$metric), ]
  })
}

# The cells of that table in which a case is imagined: see paired.h.
spare_pairs <- function(rules) {
  placed <- if (share_a_score(rules)) {
    lapply(rules, place, new_table(score = telling_scores(rules)))
  }
  cpp_spare_pairs(lapply(rules, answers_given), placed)
}

share_a_score <- function(rules) {
  abouts <- lapply(rules, `[[`, "about")
  columns <- unlist(lapply(abouts, function(about) about$columns$score))
  all(vapply(rules, has_one_score, NA)) &&
    length(unique(columns)) <= 1 &&
    length(unique(lapply(abouts, `[[`, "levels"))) == 1
}

# Thresholds on one score can disagree in only some ways: those at a threshold,
# or between two.
telling_scores <- function(rules) {
  edges <- lapply(rules, function(x) orient(branches_of(x)$threshold, x$about))
  ends <- c(-1, 1) * .Machine$double.xmax
  edges <- sort(unique(c(unlist(edges), ends, -Inf, Inf)))
  c(edges, edges[-1] / 2 + edges[-length(edges)] / 2)
}
