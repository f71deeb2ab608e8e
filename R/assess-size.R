#' The size of a study
#'
#' The number of cases that a study needs, with a paragraph for its protocol:
#' the size, the cases of each class, what will be shown and with what power,
#' and the abstention to expect.
#'
#' | The study will | Give |
#' |---|---|
#' | Design and certify a rule; there is no pilot | `auc` and `prevalence` |
#' | The same, with a pilot | its hull |
#' | Validate a given rule | the rule, and what is `expected` of it |
#'
#' @section A rule worth having:
#' Some tiny zone can be certified with few cases, even for a useless score. So
#' the plan is for a rule that gives each answer that has targets, and answers
#' at least 80% as many cases as the best rule would: the one that meets the
#' targets in the population itself. `of_best` changes that share, and
#' `max_abstention` sets a limit in its place. All the targets get one size.
#'
#' Studies of different sizes are simulated, and [rule_reliable()]'s own solver
#' certifies a rule in each. `n` is a size at which the share `power` of them is
#' worth having, and 2% fewer cases are too few. The seed is fixed.
#'
#' @section Without a pilot:
#' With `auc`, the scores are normal in each class with one variance, and the
#' study is a cohort with that `prevalence`. Its rule is designed at the study's
#' own prevalence, so give [rule_reliable()] none. A size rests on 1,000
#' simulated studies.
#'
#' For another curve, give [as_roc_hull()] the ROC points that you expect. That
#' plan is for a rule that states the `prevalence`, which for a predictive value
#' can take twice the cases.
#'
#' At the sizes for a power of 80%, 400 new studies each had this power, with a
#' standard error of 2 points. The script is `tools/simulations/planning.R`, in
#' the package's sources.
#'
#' | Targets | AUC | Prevalence | `n` | Power |
#' |---|--:|--:|--:|--:|
#' | NPV 98% | 0.85 | 10% | 13,000 | 78% |
#' | The same, abstaining on at most 70% | 0.85 | 10% | 5,000 | 79% |
#' | Sensitivity 95% | 0.85 | 10% | 7,200 | 78% |
#' | Sensitivity 95% | 0.95 | 40% | 740 | 80% |
#' | Sensitivity and specificity 90% | 0.75 | 30% | 1,700 | 83% |
#' | Sensitivity and specificity 90% | 0.9 | 30% | 650 | 80% |
#' | PPV 80% | 0.9 | 30% | 3,500 | 76% |
#' | PPV and NPV 90% | 0.92 | 50% | 1,900 | 82% |
#' | Likelihood ratio 5 | 0.9 | 30% | 1,300 | 84% |
#'
#' @section From a pilot:
#' The population is the pilot, with the chance of a positive smoothed along the
#' ranks of the score by local logistic regression. Each local fit has half a
#' further case, for errors that the pilot missed. With clusters, whole ones are
#' drawn from the pilot as they are, up to 2,000,000 rows a study.
#'
#' The pilot is only a sample. So 60 resamples of it each get a size, by a
#' normal approximation that is scaled to the simulated one. `n_low` and
#' `n_high` are their 10th and 90th percentiles, and at `n` the power, averaged
#' over them, is as stated. The pilot cannot tell if that takes over four times
#' their median, or if a target's best zone may be mere luck: if
#' little is left of its margin once 1.1 standard errors or more are taken off.
#' Without `max_abstention`, the other side's targets are then planned alone.
#'
#' The same script drew 20 pilots of each size, and 6 studies for each size that
#' they gave. Here is the mean true power, and in brackets the share of pilots
#' that gave a size, in percent. The half case was chosen on these settings.
#'
#' | Population and targets | Pilot of 300 | Pilot of 2,000 |
#' |---|--:|--:|
#' | AUC 0.8, sensitivity and specificity 90% | 88 (100) | 87 (100) |
#' | The same, abstaining on at most 60% | 86 (75) | 88 (100) |
#' | AUC 0.9, sensitivity 95% | 84 (100) | 82 (100) |
#' | AUC 0.86, PPV 80% | 82 (70) | 84 (100) |
#' | 12 levels, PPV 90% | 90 (65) | 95 (80) |
#' | Errors among the top scores, PPV 88% | 61 (30) | 85 (95) |
#' | NPV 92%, where no zone has more than 93% | 0 (15) | 17 (10) |
#'
#' At most 18% of a setting's pilots led to a study that failed. But where a
#' population only just meets a target, the few pilots that give a size are the
#' lucky ones, and give far too few.
#'
#' @section Planned looks:
#' Where a pilot cannot tell, the plan has eight sizes, each 1.5 times the last.
#' Collect new cases. At each size certify a rule on all of them, with an eighth
#' of the risk: `confidence = 0.99375` for 95%. Stop when you like. By
#' Bonferroni's inequality, the rule at which you stop keeps the confidence.
#'
#' @section To validate a given rule:
#' The size is that at which [assess()] says "met" for the target of each figure
#' in `expected` that has one, or with `width` gives intervals that are no
#' wider. The power is exact, for independent cases and two-sided binomial
#' intervals. For several figures it is Bonferroni's bound on showing them all.
#'
#' Binomial power rises like a saw. The size has the power in a cohort, whose
#' number of positives is random; and also with just `n_pos` and `n_neg` cases,
#' or somewhat more. A predictive value is at the study's own prevalence: for a
#' rule that states one, assess it with `prevalence = "observed"`. Other metrics
#' have no binomial interval, and get no plan. Nor does a rule that was designed
#' with clusters or weights, or figures that would put more of a class in the
#' zones than the study has.
#'
#' @param hull A pilot's hull, ROC points from [as_roc_hull()], or a rule or
#'   classifier to validate; or a [set][isoroc_set] of hulls or rules.
#' @param prevalence The share of positives. With a hull it is stated, as in
#'   [rule_reliable()]. With `auc` or a rule it is the new study's; a rule's
#'   default is its own, or that of its design data.
#' @param confidence The confidence of the guarantee, or of each interval of a
#'   validation.
#' @param power The chance with which the study should give what is asked.
#' @param max_abstention The greatest share of cases that the planned rule may
#'   leave unanswered, or `NULL`.
#' @param auc In place of a hull, the AUC that you assume.
#' @param of_best The least share of the best rule's answers that the planned
#'   one must give; by default 0.8. With 0, any zones will do.
#' @param expected The rule's true figures, named among `sensitivity`,
#'   `specificity`, `ppv`, `npv`, `accuracy` and `abstention`. A predictive
#'   value also needs the share of cases in its zone: `share_pos` or
#'   `share_neg`, by default that of the rule's design data, restated at the
#'   study's prevalence.
#' @param width The greatest width of an interval, from its lower to its upper
#'   limit, in place of the rule's targets.
#' @inheritParams rule_reliable
#' @return A tibble with a row for each target, which prints with its protocol.
#'   For a [set][isoroc_set], the key comes first.
#'   * `side`, `metric`, `target`, `cost_weighted`: what is asked.
#'   * `n`: the size of a sample with the hull's mix of classes, and `n_pos` and
#'     `n_neg` of each. It is `NA` if the pilot cannot tell, and `Inf` if no
#'     size will do. With clusters these are rows, in `n_clusters` clusters.
#'   * `n_low`, `n_high`: its plausible range. `n_high` is `Inf` if the pilot
#'     leaves open that no size will do.
#'   * `n_cohort`: the size of a sample that is drawn whatever the class, and so
#'     has the stated `prevalence`. Without one, it is `n`.
#'   * `abstention`: the share of cases that the rule is expected to leave
#'     unanswered. A design also has the `max_abstention` that was planned for,
#'     and the best rule's `best_abstention`.
#'   * `looks`: for a design, a list of the planned looks' sizes where `n` is
#'     `NA`. They count cases, or clusters.
#'   * `expected`, `power`: for a validation, the figure and the study's power.
#'   * `protocol`: the paragraph, in the words of [set_words()].
#' @seealso `vignette("clinical")`; [certifiable()], for the targets that a
#'   sample's own size allows.
#' @examples
#' cases_needed(auc = 0.85, neg = iso_sensitivity(0.95), prevalence = 0.1)
#'
#' # For the second target this pilot cannot tell.
#' pilot <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' cases_needed(pilot, pos = 0.7, neg = 0.85)
#'
#' rule <- rule_reliable(pilot, neg = iso_sensitivity(0.95))
#' cases_needed(rule, expected = c(sensitivity = 0.98), prevalence = 0.1)
#' cases_needed(rule, expected = c(sensitivity = 0.95), width = 0.1)
#' @export
cases_needed <- function(
  hull,
  pos = NULL,
  neg = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  accuracy = NULL,
  confidence = 0.95,
  power = 0.8,
  max_abstention = NULL,
  step = NULL,
  joint = FALSE,
  ...,
  auc = NULL,
  of_best = NULL,
  expected = NULL,
  width = NULL
) {
  check_no_dots(...)
  power <- as_share(power, "power")
  as_numbers(power, "power", "at least 0.5", function(x) x >= 0.5)
  if (!missing(hull) && inherits(first_member(hull), "isoroc_bootstrap")) {
    part <- if (refits(first_member(hull))) "classifier" else "rule"
    abort_isoroc(sprintf("Give the bootstrap's `$%s`, to validate it.", part))
  }
  if (!missing(hull) && is_any_rule(hull)) {
    own <- c("hull", "prevalence", "confidence", "power", "expected", "width")
    given <- mget(setdiff(names(match.call())[-1], own))
    check_unused(given, "a hull or `auc`, to design a rule")
    asked <- read_validation(expected, width, confidence, power)
    rules <- upgrade(if (is_rule(hull)) hull else hull$rule)
    plan <- function(rule, prevalence) validation_plan(rule, prevalence, asked)
    plans <- map_set(rules, plan, prevalence = prevalence)
    return(new_sizes(with_key(key_of(plans), members_of(plans))))
  }
  check_unused(list(expected = expected, width = width), "a rule to validate")
  worth <- c(read_worth(max_abstention, of_best), power = power, auc = auc)
  if (is.null(auc)) {
    hull <- as_hull_arg(hull, one_class = TRUE)
  } else if (missing(hull) && !is.null(prevalence)) {
    check_unused(list(step = step), "a pilot, whose scores have a scale")
    hull <- binormal_hull(auc, as_prevalence(prevalence))
    prevalence <- NULL
  } else {
    abort_isoroc(
      "With `auc`, give a `prevalence` and no hull.",
      i = "Name the targets: `pos = `, `neg = `."
    )
  }
  new_sizes(plan_table(hull, environment(), TRUE, function(problem) {
    design_plan(problem, worth)
  }))
}

# A cohort whose scores are normal in each class, with one variance.
binormal_hull <- function(auc, prevalence) {
  is_auc <- function(x) x > 0.5 & x < 1
  auc <- as_numbers(auc, "auc", "above 0.5 and below 1", is_auc)
  shift <- sqrt(2) * stats::qnorm(auc)
  scores <- seq(shift + 5, -5, by = -0.004)
  pos <- prevalence * prop.table(stats::dnorm(scores, shift))
  neg <- (1 - prevalence) * prop.table(stats::dnorm(scores))
  hull_of_counts(scores, pos, neg, new_about(scored = FALSE))
}

read_worth <- function(most, of_best) {
  if (!is.null(most)) {
    check_unused(list(of_best = of_best), "`max_abstention = NULL`")
    most <- as_share(most, "max_abstention", TRUE, TRUE)
  }
  list(most = most, of_best = as_share(of_best %||% 0.8, "of_best", TRUE))
}

design_plan <- function(problem, worth) {
  is_pilot <- has_counts(problem$hull) && is.null(worth$auc)
  found <- cpp_study_size(core_study(problem, worth$power), worth, is_pilot)
  targets <- problem$goal$targets
  rows <- new_table(found[match(target_sides(targets), sides), ], protocol = "")
  costs <- replace(problem$conditions, "prevalence", list(NULL))
  joint <- sprintf("The confidence is for %d rules jointly.", problem$n_joint)
  settings <- c(
    describe_conditions(costs, problem$hull$about),
    describe_step(problem$goal),
    joint[problem$n_joint > 1]
  )
  # Targets that have the same sizes share their sentences.
  for (own in vctrs::vec_group_loc(rows)$loc) {
    problem$goal$targets <- targets[own]
    text <- describe_plan(rows[own[[1]], ], problem, worth)
    rows$protocol[own] <- paste(c(text, settings), collapse = " ")
  }
  rows
}

describe_plan <- function(row, problem, worth) {
  hull <- problem$hull
  size <- sum(problem$resolved$total)
  rule <- describe_worth(problem, worth)
  source <- c(
    sprintf("binormal scores with an AUC of %s", format_number(worth$auc, 10)),
    paste("a pilot of", describe_size(size, hull))[has_counts(hull)],
    "the assumed ROC curve"
  )[[1]]
  if (is.infinite(row$n)) {
    return(sprintf("Judged by %s, no size will certify %s.", source, rule))
  }
  looks <- format_count(row$looks[[1]])
  level <- format_preset(problem$confidence)
  if (is.na(row$n)) {
    each <- format_preset(1 - problem$risk / length(looks))
    mix <- format_percent(prop.table(problem$resolved$total)[[1]])
    positive <- quoted(class_names(hull$about)[["pos"]])
    return(c(
      sprintf("From %s, one cannot tell what size certifies %s.", source, rule),
      "The study can instead look at its data after",
      enumerate(looks, max = Inf),
      sprintf("%s with the pilot's mix of classes", unit_noun(hull)),
      sprintf("(%s %s), and stop at any look.", mix, positive),
      sprintf("A confidence of %s at each keeps %s in all.", each, level)
    ))
  }
  planned <- describe_planned(row$n, hull, size, units = row[["n_clusters"]])
  cohort <- describe_planned(row$n_cohort, hull, size)[row$n_cohort != row$n]
  prevalence <- format_prevalence(problem$resolved$prevalence)
  grey <- format_percent(c(row$abstention, row$best_abstention))
  c(
    describe_study(planned, row, hull$about, worth$power),
    sprintf("to certify, with %s confidence, %s.", level, rule),
    say("About %s are expected {unclassified},", grey[[1]])[row$abstention > 0],
    sprintf("against %s for the best rule.", grey[[2]])[row$abstention > 0],
    sprintf("A cohort with a prevalence of %s takes %s.", prevalence, cohort),
    sprintf("The size is from simulated studies, based on %s.", source)
  )
}

describe_worth <- function(problem, worth) {
  targets <- problem$goal$targets
  asked <- describe_targets(targets, problem)
  stated <- problem$conditions$prevalence
  any_mix <- vapply(targets, `[[`, "", "metric") %in% metrics_with("any_mix")
  words <- c(
    "a rule that has",
    enumerate(paste0(asked, for_zones(targets, problem$hull$about)), max = Inf),
    if (!is.null(stated)) c("at a prevalence of", format_prevalence(stated)),
    if (!is.null(worth$auc) && !all(any_mix)) "at the study's own prevalence"
  )
  share <- format_preset(worth$most %||% worth$of_best)
  noun <- if (is_clustered(problem$hull)) "rows" else word("cases")
  goal <- if (!is.null(worth$most)) {
    say("and that leaves at most %s of the %s {unclassified}", share, noun)
  } else if (worth$of_best > 0) {
    text <- "and that classifies at least %s as many %s as the best such rule"
    sprintf(text, share, noun)
  } else {
    "in some zone, however small"
  }
  paste0(paste(words, collapse = " "), ", ", goal)
}

describe_study <- function(size, row, about, power) {
  classes <- if (!is.na(row$n_pos)) {
    counts <- format_count(c(row$n_pos, row$n_neg))
    sprintf("(about %s)", enumerate(paste(counts, quoted(class_names(about)))))
  }
  c("A study of", size, classes, "has a power of", format_preset(power))
}

new_sizes <- function(rows) {
  tibble::new_tibble(rows, nrow = nrow(rows), class = "isoroc_sizes")
}

#' @export
print.isoroc_sizes <- function(x, ...) {
  print(tibble::as_tibble(x)[!names(x) %in% c("looks", "protocol")], ...)
  key <- x[seq_len(match("side", names(x), 1) - 1)]
  lead <- if (ncol(key) > 0) sprintf("For %s: ", visible(reader_labels(key)))
  texts <- if (!is.null(x[["protocol"]])) paste0(lead, x$protocol)
  for (text in unique(texts)) {
    writeLines(c("", wrap_sentences(text)))
  }
  invisible(x)
}
