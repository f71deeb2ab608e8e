# Moving a rule's thresholds within their gaps.

# The last step in designing a rule: it takes short thresholds. A certificate is
# for every threshold in a gap, so it stands.
with_short_thresholds <- function(rule) {
  branches <- branches_of(rule)
  branches$threshold <- short_thresholds(branches)
  with_branches(rule, branches)
}

# Such a rule shows its thresholds in full, even if they are stored scores, so
# that they are true of new cases too.
without_gaps <- function(rule) {
  branches <- branches_of(rule)
  branches[c("below", "above")] <- NA_real_
  with_branches(rule, branches)
}

#' Thresholds in the middle of their gaps
#'
#' A threshold's gap is the stretch between the design scores on its two sides.
#' `round_rule()` moves each threshold to the shortest number in the middle half
#' of its gap. That leaves the most room for scores that are computed a little
#' differently elsewhere, and suits a rule that was saved by isoroc 0.2.0, whose
#' thresholds are design scores.
#'
#' Every design case keeps its decision, and a certificate holds as before. New
#' scores that fall inside a gap may be decided differently. Where no design
#' score lies beyond a threshold, it moves outwards by less than 1%. Levels of
#' an ordinal score and infinite thresholds stay as they are.
#'
#' For thresholds on a given grid, design the rule with `step` instead. Such a
#' rule stays as it is, and so does a manual one without a hull.
#'
#' @section The thresholds of a new rule:
#' A rule needs no rounding to be handed on. It takes a short number from each
#' gap, and its printout, `glance()`, report, file and SQL all hold that number.
#' The design scores keep their decisions when they pass through 15 digits, as
#' in a CSV file, or through 32-bit floats, unless that closes the gap. So a
#' threshold at the score 0.7, which a float falls short of, becomes 0.65 or
#' 0.695.
#'
#' Whole numbers, levels, multiples of a `step` and manual thresholds stay as
#' they are, and a randomised rule keeps the score that it draws on. Chow's
#' thresholds for two classes are within 0.05% of what the costs give.
#'
#' @param rule A rule that was made from a hull or from data, or a
#'   [set][isoroc_set] of them. A rule file does not hold the gaps, so round
#'   before you write one.
#' @param ... Must be empty.
#' @return A rule, or a set of rules.
#' @examples
#' model <- glm(type ~ glu + bmi, binomial, MASS::Pima.tr)
#' risk <- predict(model, MASS::Pima.te, type = "response")
#' hull <- roc_hull_vec(MASS::Pima.te$type, risk, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.8, neg = 0.9)
#' glance(rule)$threshold_pos
#' glance(round_rule(rule))$threshold_pos
#' @export
round_rule <- function(rule, ...) {
  check_no_dots(...)
  check_any_rule(rule)
  map_set(rule, rounded)
}

rounded <- function(rule) {
  branches <- branches_of(rule)
  if (is.null(rule[["about"]])) {
    abort_isoroc("This rule has no thresholds from design scores to round.")
  }
  check_scored(rule$about)
  movable <- branches$movable & !is.na(branches$threshold)
  own <- branches[movable, ]
  if (any(is.na(own$below) & is.na(own$above), rule[["count_error"]] > 0)) {
    abort_isoroc(
      "This needs the design scores beside the thresholds: the rule has none.",
      i = paste(
        "Make the rule from its hull again. Rule files and rules saved by",
        "isoroc 0.1.0 do not hold them."
      )
    )
  }
  branches$threshold[movable] <- well_inside(
    own$threshold,
    own$below,
    own$above
  )
  if (any(movable)) with_branches(rule, branches) else rule
}
