#' Tables and printout of a rule
#'
#' All figures are on the design data. For a randomised rule, counts are
#' expected counts. Shares and rates are at the rule's prevalence.
#'
#' @param x A rule.
#' @param what `"zones"` or `"targets"`.
#' @param digits The fewest significant digits of a printed threshold. More are
#'   shown if it takes them to split the design scores as the rule does. By
#'   default a threshold of more than four digits is shown as the shortest such
#'   number. The printout says when it shortens one; with 17 it never does. A
#'   rule that does not know its design scores shows its thresholds in full.
#' @param ... Must be empty.
#' @return `glance()` gives a tibble of one row:
#' * `threshold_pos`, `threshold_neg`: the most negative score that is called
#'   positive, and the most positive one that is called negative. They are equal
#'   if the rule never abstains, and `NA` for a class that is never answered.
#' * `tp`, `fp`, `tn`, `fn`: the answered cases. `up`, `un`: the positives and
#'   the negatives that got no answer.
#' * `abstention`: the share of cases without an answer; `upr` and `unr` are the
#'   same within each class.
#' * `precision_pos`, `precision_neg`: the precision of each answer, and
#'   `accuracy`, that of both together. With unequal costs they are
#'   skew-sensitive; `ppv` and `npv` are the plain predictive values.
#' * `cost`: the expected cost of a case, with abstention costs where the rule
#'   has them. `cost_classified`: the cost of errors for each answered case.
#' * `case`: 1, 2 or 3, as in [rule_reliable()], if both classes are answered.
#' * `confidence`: that of the guarantee, or `NA` if nothing is certified.
#' * `sensitivity`: the share of positives that are not called negative.
#'   `specificity`: the share of negatives that are not called positive.
#' * `prevalence`, `skew`: the operating conditions.
#' * `approximate`: whether the way the rule was made strains the guarantee's
#'   assumptions. The printout says how.
#'
#' `tidy()` has a row for each `zone`: `"positive"`, `"abstain"`, `"negative"`.
#' * `decision`, `threshold`: the zone's label and its edge.
#' * `share`, `n_pos`, `n_neg`, `predictive_value`: its cases.
#' * `metric`, `target`: what was asked of it. `delivered` is that metric on all
#'   cases, and `delivered_classified` on the answered ones. A zone with several
#'   targets shows its first; `what = "targets"` has a row for each, with its
#'   `side`, these four columns, and whether it is `met` and `certified`.
#' * `threshold_sure`, `chance`: a randomised rule answers with this chance from
#'   `threshold` to just before `threshold_sure`, and always from there on.
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.8, neg = 0.9)
#' glance(rule)
#' tidy(rule)
#' @export
tidy.isoroc_rule <- function(x, what = "zones", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("zones", "targets"))
  if (what == "targets") {
    return(target_table(x))
  }
  resolved <- rule_conditions(x)
  by_zone <- function(f, empty) {
    value <- function(side) {
      target <- x$goal$targets[[side]]
      if (is.null(target)) empty else f(target, x$counts, resolved)
    }
    c(value("pos"), empty, value("neg"))
  }
  zone_field <- function(field) {
    c(x$zones$pos[[field]], NA, x$zones$neg[[field]])
  }
  thresholds <- thresholds_of(x$zones)
  table <- zone_table(x$counts, resolved, x$about)
  new_table(
    table[1:2],
    threshold = user_scores(c(thresholds[[1]], NA, thresholds[[2]]), x$about),
    table[-(1:2)],
    metric = by_zone(function(target, ...) target$metric, NA_character_),
    target = by_zone(function(target, ...) target$value, NA_real_),
    delivered = by_zone(delivered, NA_real_),
    delivered_classified = by_zone(delivered_classified, NA_real_),
    threshold_sure = user_scores(zone_field("sure"), x$about),
    chance = zone_field("chance")
  )
}

target_table <- function(rule) {
  targets <- rule$goal$targets
  field <- function(name, type) vapply(targets, `[[`, type, name)
  measured <- function(f, type) {
    vapply(targets, f, type, rule$counts, rule_conditions(rule))
  }
  missed <- names(targets) %in% names(rule$goal$reach)
  new_table(
    side = field("side", ""),
    metric = field("metric", ""),
    target = field("value", 0),
    delivered = measured(delivered, 0),
    delivered_classified = measured(delivered_classified, 0),
    met = measured(is_met, NA) & !missed,
    certified = is_certified(rule) & !missed
  )
}

zone_table <- function(counts, resolved, about) {
  pos <- counts[c("tp", "up", "fn")]
  neg <- counts[c("fp", "un", "tn")]
  share <- resolved$share[[1]] * pos + resolved$share[[2]] * neg
  rates <- performance(counts, resolved)
  new_table(
    zone = c("positive", "abstain", "negative"),
    decision = decision_labels(about),
    share = replace(share, is.nan(share), NA),
    n_pos = user_counts(pos, about),
    n_neg = user_counts(neg, about),
    predictive_value = c(rates$ppv, NA, rates$npv)
  )
}

# The zones in score order, for printouts and plots.
decision_labels <- function(about) {
  labels <- unname(labels_of(about))
  c(labels[[1]], silent_label(labels), labels[[2]])
}

#' @rdname tidy.isoroc_rule
#' @export
glance.isoroc_rule <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  thresholds <- user_scores(thresholds_of(x$zones), x$about)
  rates <- performance(x$counts, rule_conditions(x), x$goal$extra_costs)
  before_case <- seq_len(match("cost_classified", names(rates)))
  new_table(
    threshold_pos = thresholds[1],
    threshold_neg = thresholds[2],
    !!!user_counts(x$counts, x$about),
    !!!rates[before_case],
    case = x$goal$case %||% NA_integer_,
    confidence = if (is_certified(x) && length(attained_claims(x)) > 0) {
      proved_confidence(x$certificate)
    } else {
      NA_real_
    },
    !!!rates[-before_case],
    approximate = is_approximate(x$certificate)
  )
}

#' @rdname tidy.isoroc_rule
#' @export
format.isoroc_rule <- function(x, digits = NULL, ...) {
  format.isoroc_result(x, digits, ...)
}

#' @export
document.isoroc_rule <- function(x, digits = NULL, ...) {
  check_no_dots(...)
  check_count(digits %||% 1, "digits", max = 22)
  about <- x$about
  goal <- describe_goal(x$goal, x)
  ranges <- describe_ranges(x, digits)
  zones <- format_zones(zone_table(x$counts, rule_conditions(x), about), about)
  if (!has_design(x)) {
    zones <- zones[1]
  }
  if (about$scored) {
    zones <- append(zones, rlang::list2(!!score_title(about) := ranges$text), 1)
  }
  new_document(
    heading(
      goal$title,
      if (has_design(x)) {
        say(
          " ({design data}: %s)",
          describe_size(count_totals(x$counts), about)
        )
      }
    ),
    table_block(zones, left = 1 + about$scored),
    paragraph(sprintf("* %s", ranges$notes), own_lines = TRUE),
    paragraph(
      if (has_design(x)) {
        append(
          describe_outcome(x$counts, rule_conditions(x), about),
          if (x$goal$method != "cutoff") describe_price(x$certificate),
          1
        )
      },
      describe_conditions(x$conditions, about, has_design(x)),
      describe_dropped(x$n_dropped),
      describe_count_error(x[["count_error"]]),
      if (is_randomised(x$zones)) "Counts are expected counts.",
      describe_step(x$goal),
      if (ranges$rounded) rounding_note(x)
    ),
    goal$detail,
    paragraph(goal$caveat, own_lines = is_certified(x))
  )
}

format_zones <- function(table, about) {
  counts <- lapply(table[c("n_pos", "n_neg")], format_count)
  names(counts) <- truth_headings(labels_of(about), about$columns$truth)
  predictive <- replace(format_percent(table$predictive_value), 2, "")
  c(
    rlang::list2(
      !!word("Answer") := bare_label(unname(zone_names(about))),
      Share = format_percent(table$share)
    ),
    if (has_counts(about)) counts,
    list(`Predictive value` = predictive)
  )
}

describe_outcome <- function(counts, resolved, about) {
  rates <- performance(counts, resolved)
  positive <- quoted(class_names(about)[["pos"]])
  c(
    if (!is.na(rates$abstention)) {
      share <- if (rates$abstention > 0) format_percent(rates$abstention)
      say("It {abstains on} %s of the {cases}.", share %||% "none")
    },
    if (!has_counts(about)) {
      say(
        "It {rules out} %s of the %s {cases}.",
        format_percent(1 - rates$sensitivity),
        positive
      )
    } else if (is_weighted(about) && !is.na(rates$sensitivity)) {
      say(
        "By weight, it wrongly {rules out} %s of the %s {cases}.",
        format_percent(1 - rates$sensitivity),
        positive
      )
    } else if (!is.na(rates$sensitivity)) {
      say(
        "It wrongly {rules out} %s of the %s %s {cases} (%s).",
        format_count(counts[["fn"]]),
        format_count(resolved$total[[1]]),
        positive,
        format_percent(1 - rates$sensitivity)
      )
    }
  )
}

#' @export
synopsis.isoroc_rule <- function(x, digits = NULL, ...) {
  goal <- describe_goal(x$goal, x)
  ranges <- describe_ranges(x, digits)
  summary <- glance(x)
  labels <- bare_label(zone_names(x$about)[sides])
  targets <- x$goal$targets
  certified <- is_certified(x)
  list(
    title = goal$plural,
    score = score_name(x$about),
    row = c(
      rlang::set_names(ranges$text[-2], paste(labels, "if")),
      rlang::set_names(format_percent(summary$abstention), word("Abstains")),
      PPV = format_percent(summary$ppv),
      NPV = format_percent(summary$npv),
      Cost = if (!is.null(x$goal$extra_costs)) format_number(summary$cost),
      `Cost an answer` = if (!is.null(x$goal$limit)) {
        format_number(summary$cost_classified)
      },
      Certified = if (certified) certified_part(x)
    ),
    notes = c(
      sprintf(
        "Target%s: %s.",
        for_zones(targets, x$about),
        vapply(targets, describe_target, "")
      ),
      describe_conditions(x$conditions, x$about),
      goal$summary,
      describe_step(x$goal),
      describe_weighting(x),
      dropped_note(x$n_dropped),
      describe_count_error(x[["count_error"]])[1],
      if (is_randomised(x$zones)) {
        c(say("Some {cases} are decided by lot."), advice("See tidy()."))
      },
      if (!is.null(x$goal$least_abstention)) {
        "Where the targets need more than the budget, they come first."
      },
      if (length(c(x$goal$reach, x$goal$least_cost)) > 0) {
        "A target out of reach is never answered."
      },
      if (ranges$rounded) rounding_note(x),
      if (certified && length(attained_claims(x)) > 0) {
        c(
          describe_promise(
            "what is certified holds",
            x$certificate,
            in_set = TRUE
          ),
          describe_mix(x, in_set = TRUE)
        )
      } else {
        goal$caveat
      }
    )
  )
}

# What of a rule is certified, in a word.
certified_part <- function(rule) {
  goal <- rule$goal
  if (length(attained_claims(rule)) == 0) {
    "nothing"
  } else if (length(reach_of(goal)) == 0) {
    "in full"
  } else if (is.null(goal$limit)) {
    paste(
      bare_label(zone_names(rule$about)[answered_sides(rule$zones)]),
      "only"
    )
  } else {
    "in part"
  }
}
