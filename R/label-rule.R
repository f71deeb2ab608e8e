# The rule that a plan's labels certify.

rule_of_plan <- function(plan) {
  if (length(plan$asked) == 0) {
    abort_isoroc(
      "This plan has no labels yet.",
      i = "Label the cases of `next_cases()`, and give them to `add_labels()`."
    )
  }
  hull <- expected_hull(plan)
  goal <- new_goal("reliable", targets = plan$targets)
  request <- new_request(goal, new_conditions(), NULL, FALSE, NULL, 1)
  problem <- new_problem(hull, request)
  answered <- plan$state$outlook$answered
  missed <- names(plan$targets)[answered[target_sides(plan$targets)] == 0]
  if (length(missed) > 0) {
    goal$reach <- goal$needed <- rlang::rep_named(missed, NA_real_)
  }
  zones <- lapply(plan_thresholds(plan, "low"), function(at) {
    c(threshold = at, sure = at, chance = 1)
  })
  # Zones that meet leave no score between them unanswered.
  if (!anyNA(unlist(zones)) && sum(answered) == length(plan$ids)) {
    zones$neg <- zones$pos
  }
  rule <- with_short_thresholds(new_rule(hull, zones, problem$conditions, goal))
  rule$certificate <- new_certificate(
    plan$confidence,
    uncertified = solved_measures(problem)[c("counts", "abstention")]
  )
  warn_of_shortfall(rule)
  rule
}

# The pool's bands as bins, with the labels that the plan expects in them.
expected_hull <- function(plan) {
  bands <- plan$bands
  positives <- plan$state$expected
  about <- plan$about
  about$sample <- sample_of_plan(plan)
  negatives <- bands$size - positives
  hull <- hull_of_counts(bands$low, positives, negatives, about, 0, TRUE)
  hull$bins <- bands[c("low", "high")]
  hull
}

sample_of_plan <- function(plan) {
  planned_sample(
    plan$holds_for,
    rows = as.double(length(plan$ids)),
    labelled = as.double(length(plan$asked)),
    lacking = if (any(plan$state$unknown > 0)) sum(plan$state$unknown)
  )
}

# The oriented threshold of each side, or NA. The negative side's is one `end`
# of its last band.
plan_thresholds <- function(plan, end = "high") {
  last <- plan$state$outlook$bands
  c(
    pos = c(NA, plan$bands$low)[last[[1]] + 1],
    neg = c(NA, rev(plan$bands[[end]]))[last[[2]] + 1]
  )
}
