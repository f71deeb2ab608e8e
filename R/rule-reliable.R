#' The rule that meets your targets and abstains least
#'
#' Finds two thresholds. A case is called positive if its score is at least
#' `threshold_pos`, otherwise negative if its score is at most `threshold_neg`,
#' and otherwise gets no answer (mirrored for `direction = "lower"`).
#'
#' Of the rules that answer both classes and meet both targets on the design
#' data, the result is the one that abstains least; of those, the one of least
#' expected cost; of those, the one that calls the fewest cases positive. A
#' metric within 1e-12 of its target meets it.
#'
#' **Meeting a target on the design data is no promise for new data.** The
#' thresholds sit where the targets only just hold, so on new cases each is
#' missed about half the time. Check the rule on other data with [assess()].
#'
#' @section The three cases:
#' Each target holds on one stretch of the hull. In case 1 the two stretches
#' touch, and in case 2 they overlap: one threshold will do. In case 3 there is
#' a gap between them, and the rule abstains on it. The case describes the hull.
#' A deterministic rule may have to abstain a little in cases 1 and 2 too, since
#' no real threshold need lie in the overlap.
#'
#' @section Targets out of reach:
#' A rule never answers a class whose target it misses. If the targets cannot
#' both be met, the result is the one-sided rule that abstains least, or else
#' one that always abstains. A warning of class `isoroc_unattainable` gives the
#' best value within reach, also as its field `reach` (for a set, a list by
#' member).
#'
#' @section Operating conditions:
#' The metrics depend on prevalence and costs through the skew ratio,
#' `cost_fp / cost_fn * (1 - prevalence) / prevalence`. With unequal costs,
#' precision, F and the m-estimate are *skew-sensitive*: each case counts by the
#' cost of getting it wrong. The plain predictive values are reported too.
#' Shares of cases, such as the abstention, are at `prevalence`.
#'
#' @param hull A result of [roc_hull()] or [as_roc_hull()], or a
#'   [set][isoroc_set] of them.
#' @param pos,neg The [targets] for positive and for negative answers. A number
#'   is a precision. `NULL` means never to answer that class.
#' @param prevalence The share of positives where the rule will be used. By
#'   default the sample's; state it for a case-control sample.
#' @param cost_fp,cost_fn The costs of a false positive and a false negative.
#' @param skew A skew ratio, in place of `prevalence` and the costs. Shares stay
#'   at the sample's prevalence, and `cost_fp` is what the ratio then implies.
#' @param accuracy In place of `pos` and `neg`: both precisions, which makes the
#'   accuracy on classified cases at least this much (Theorem 9).
#' @param randomize `FALSE` searches all pairs of real thresholds. `TRUE` gives
#'   the paper's points, where the isometrics cross the hull: cases on that
#'   segment of the hull are decided by lot, and the targets hold for expected
#'   counts (Theorem 1). It never abstains more.
#' @param ... Must be empty.
#' @return A rule, or a [set][isoroc_set] of rules. See [tidy.isoroc_rule()],
#'   [predict.isoroc_rule()] and [autoplot.isoroc_rule()].
#' @references Vanderlooy, S., Sprinkhuizen-Kuyper, I. G., Smirnov, E. N. and
#'   van den Herik, H. J. (2009). The ROC isometrics approach to construct
#'   reliable classifiers. *Intelligent Data Analysis*, 13(1), 3-37.
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.8, neg = 0.9)
#' rule
#' predict(rule, c(85, 130, 190))
#'
#' # The same hull, for a clinic that sees fewer positives
#' rule_reliable(hull, pos = 0.5, neg = 0.97, prevalence = 0.1)
#' @export
rule_reliable <- function(
  hull,
  pos = NULL,
  neg = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  accuracy = NULL,
  randomize = FALSE,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull)
  targets <- read_targets(pos, neg, accuracy)
  check_flag(randomize, "randomize")
  conditions <- new_conditions(prevalence, cost_fp, cost_fn, skew)
  map_rules(hull, conditions, function(hull, conditions) {
    design_reliable(hull, targets, conditions, randomize)
  })
}

read_targets <- function(pos, neg, accuracy = NULL) {
  if (!is.null(accuracy)) {
    if (!is.null(pos) || !is.null(neg)) {
      abort_isoroc("Give `accuracy`, or `pos` and `neg`, but not both.")
    }
    pos <- neg <- as_share(accuracy, "accuracy", one = TRUE)
  }
  if (is.null(pos) && is.null(neg)) {
    abort_isoroc(
      "Give a target: `pos`, `neg` or `accuracy`.",
      i = paste(
        "For example, `pos = 0.95` asks that 95% of",
        "positive answers be right."
      )
    )
  }
  list(pos = as_target(pos, "pos"), neg = as_target(neg, "neg"))
}

# The targets as they apply to one hull: a list of `targets`, the `resolved`
# conditions, and the `planes` that the core takes.
pose_targets <- function(hull, targets, conditions) {
  total <- total_of(hull$vertices)
  resolved <- resolve_conditions(conditions, total)
  targets <- lapply(targets, freeze_target, user_counts(sum(total), hull$about))
  planes <- Map(half_plane, targets, sides, list(resolved))
  list(targets = targets, resolved = resolved, planes = planes)
}

design_reliable <- function(hull, targets, conditions, randomize) {
  posed <- pose_targets(hull, targets, conditions)
  solution <- cpp_reliable(
    hull$tally,
    hull$vertices,
    posed$planes$pos,
    posed$planes$neg,
    posed$resolved,
    randomize
  )
  zones <- solution$zones
  missed <- missed_sides(targets, zones)
  two_sided <- answers(zones, "pos") && answers(zones, "neg")
  rule <- new_rule(
    hull,
    zones,
    conditions,
    new_goal(
      "reliable",
      targets = posed$targets,
      case = if (two_sided && solution$case > 0) solution$case else NA_integer_,
      reach = vapply(missed, best_within_reach, 0, hull, posed)
    )
  )
  if (length(missed) > 0) {
    warn_isoroc(
      describe_shortfall(rule),
      class = "isoroc_unattainable",
      fields = list(reach = rule$goal$reach)
    )
  }
  rule
}

# The sides that have a target, and yet are never answered.
missed_sides <- function(targets, zones) {
  Filter(
    function(side) !is.null(targets[[side]]) && !answers(zones, side),
    sides
  )
}

best_within_reach <- function(side, hull, posed) {
  best <- cpp_best_value(
    hull$tally,
    posed$planes[[side]]$metric,
    posed$planes[[other_side(side)]],
    negative = side == "neg"
  )
  core_value(best, posed$targets[[side]], side)
}

describe_shortfall <- function(rule) {
  labels <- rlang::set_names(quoted(labels_of(rule$about)), sides)
  lines <- lapply(names(rule$goal$reach), function(side) {
    target <- rule$goal$targets[[side]]
    reach <- rule$goal$reach[[side]]
    sign <- if (is_ratio(target) && side == "neg") -1 else 1
    c(
      sprintf(
        "The target for %s, %s, cannot be met: the rule never answers %s.",
        labels[[side]],
        describe_target(target, side),
        labels[[side]]
      ),
      i = if (isTRUE(sign * reach >= sign * target$value)) {
        sprintf(
          "The other target leaves no room. Alone, %s is within reach.",
          format_reach(reach, sign)
        )
      } else {
        sprintf(
          "The best value within reach%s is %s.",
          if (answers(rule$zones, other_side(side))) {
            ", beside the other target,"
          } else {
            ""
          },
          format_reach(reach, sign)
        )
      }
    )
  })
  unlist(lines)
}

# Rounded towards the easy side, so that it can be given as the next target.
format_reach <- function(value, sign = 1) {
  if (is.finite(value) && value > 0) {
    unit <- 10^(ceiling(log10(value)) - 4)
    value <- sign * floor(sign * value / unit + 1e-9) * unit
  }
  format_number(value, 4)
}

#' @export
describe_goal.isoroc_goal_reliable <- function(goal, rule) {
  zones <- tidy(rule)[c(1, 3), ]
  shown <- !is.na(zones$target)
  each <- function(f) {
    unlist(lapply(sides[shown], function(side) {
      f(goal$targets[[side]], side, zones[match(side, sides), ])
    }))
  }
  table <- list(
    Answer = bare_label(zones$decision[shown]),
    Target = each(function(target, side, zone) describe_target(target, side)),
    `In this sample` = each(function(target, side, zone) {
      if (!answers(rule$zones, side)) {
        return("out of reach")
      }
      paste(format_metric(zone$delivered, target), "met")
    })
  )
  if (any(zones$metric %in% "f")) {
    table$`On answered` <- format_percent(zones$delivered_classified[shown])
  }
  list(
    title = "Reliable rule",
    detail = blocks(
      format_table(table, left = 2),
      paragraph(
        if (any(zones$metric %in% "f")) {
          paste(
            "The F target counts abstentions against recall; the",
            "last column leaves them out."
          )
        },
        describe_accuracy(rule),
        describe_shortfall(rule),
        describe_weighting(rule)
      )
    ),
    caveat = if (length(goal$reach) < sum(shown)) {
      paste(
        paste(
          "\"Met\" means met on the design data, which is",
          "no promise for new data:"
        ),
        "there, a target that is only just met is missed about half the time.",
        "Check the rule on held-out cases with assess()."
      )
    }
  )
}

describe_weighting <- function(rule) {
  metrics <- unlist(lapply(rule$goal$targets, `[[`, "metric"))
  weighted <- any(metrics %in% c("precision", "f", "m_estimate"))
  if (weighted && !has_equal_costs(rule$conditions)) {
    paste(
      "These targets are skew-sensitive: each case counts by the cost of",
      "getting it wrong. The predictive values are the plain ones."
    )
  }
}

# Equal precisions are how an accuracy is asked for (Theorem 9).
describe_accuracy <- function(rule) {
  targets <- rule$goal$targets
  if (
    identical(targets$pos, targets$neg) &&
      targets$pos$metric == "precision" &&
      length(rule$goal$reach) < 2
  ) {
    sprintf(
      "The accuracy on the answered cases is %s.",
      format_percent(glance(rule)$accuracy, targets$pos$value)
    )
  }
}
