# Moving a rule's thresholds within their gaps.

# The rule with gaps that hold none of these further scores, which are from
# read_inputs(). NULL stands for scores that are not known.
narrow_gaps <- function(rule, inputs) {
  branches <- branches_of(rule)
  if (is.null(inputs)) {
    branches[c("below", "above", "drift")] <- list(NA_real_, NA_real_, 0)
    return(with_branches(rule, branches))
  }
  has_gap <- !is.na(branches$below) | !is.na(branches$above)
  for (rows in split(which(has_gap), branches$input[has_gap])) {
    own <- branches[rows, ]
    scores <- sort(inputs[[own$input[[1]]]] * if (own$turned[[1]]) -1 else 1)
    lower <- ifelse(
      own$upper,
      findInterval(own$threshold, scores, left.open = TRUE),
      findInterval(own$threshold, scores)
    )
    scores <- c(NA, scores)
    branches$below[rows] <- pmax(own$below, scores[lower + 1], na.rm = TRUE)
    branches$above[rows] <- pmin(own$above, scores[lower + 2], na.rm = TRUE)
  }
  with_branches(rule, branches)
}

#' Short thresholds, well inside their gaps
#'
#' A designed threshold is one of the design scores. That makes it long, and
#' fragile where many cases share it: a tree's leaf that is served in single
#' precision may fall just short of its own value. `round_rule()` moves each
#' threshold to the shortest number in the middle half of its gap, the stretch
#' between the design scores on its two sides.
#'
#' Every design case keeps its decision, and a certificate holds as before. New
#' scores that fall inside a gap may be decided differently. Where no design
#' score lies beyond a threshold, it moves outwards by less than 1%. Levels of
#' an ordinal score and infinite thresholds stay as they are.
#'
#' For thresholds on a given grid, design the rule with `step` instead. Such a
#' rule stays as it is, and so does a manual one without a hull.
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
  moved <- well_inside(own$threshold, own$below, own$above)
  branches$threshold[movable] <- moved
  branches$tied[movable][moved != own$threshold] <- 0
  if (any(movable)) with_branches(rule, branches) else rule
}

# Hand-offs call this: elsewhere a score may arrive with other last digits.
note_ties <- function(rules) {
  shares <- vapply(members_of(rules), FUN.VALUE = 0, function(rule) {
    branches <- live_branches(rule)
    at <- branches$threshold
    tied <- branches$tied[which(at != round(at) & !duplicated(at))]
    if (any(tied > 0)) {
      tied <- tied[tied >= max(0.02, 5 / sum(design_counts(rule)))]
    }
    sum(tied)
  })
  if (any(shares > 0)) {
    rlang::inform(
      c(
        sprintf(
          "%s%s of the design cases sit exactly on a threshold.",
          if (length(shares) > 1) "Up to " else "",
          format_percent(max(shares))
        ),
        i = "Scores that arrive with fewer digits may be decided differently.",
        i = "`round_rule()` moves each threshold clear of the scores."
      ),
      class = c("isoroc_on_threshold", "isoroc_message")
    )
  }
}
