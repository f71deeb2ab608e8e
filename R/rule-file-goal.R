# What the files of rules with a positive class share: the classes, the
# conditions, and the goal, which in a file holds the certificate too.

counts_schema <- function() {
  numbers(c("tp", "fp", "tn", "fn", "up", "un"), optional(in_range("amount")))
}

aim_schema <- function(methods = names(goal_needs)) {
  certificate <- certificate_schema(counts = counts_schema())
  certificate[c("allowed", "started")] <- list("number", "flag")
  list(
    classes = list(pos = "texts", neg = "texts"),
    class_order = optional("texts"),
    columns = columns_schema("score"),
    conditions = list(
      prevalence = optional(in_range("prevalence")),
      cost_fp = in_range("positive"),
      cost_fn = in_range("positive"),
      skew = optional(in_range("positive"))
    ),
    goal = c(
      list(method = one_of(methods)),
      lapply(c(goal_schema(), certificate), optional)
    )
  )
}

goal_schema <- function() {
  amount <- in_range("amount")
  target <- c(
    list(metric = one_of(metrics_with("core")), value = in_range("positive")),
    rlang::rep_named(c("alpha", "m", "m_hat"), list(optional(amount)))
  )
  target_names <- paste0(sides, rep(c("", 2:6), each = 2))
  by_target <- numbers(target_names, optional("number"), absent = TRUE)
  list(
    targets = list(pos = optional(target), neg = optional(target)),
    further_targets = array_of(c(list(side = one_of(unname(sides))), target)),
    extra_costs = numbers(c("tp", "tn", "up", "un"), in_range("finite")),
    limit = numbers(c("abstention", "cost_classified"), amount, absent = TRUE),
    criterion = one_of(c("cost", "youden", "target")),
    n_tied = in_range("positive"),
    n_plans = in_range("positive"),
    choosing_share = in_range("share"),
    step = in_range("positive"),
    case = "number",
    reach = by_target,
    needed = by_target,
    risk_parts = in_range("share", "numbers"),
    strained = one_of(names(approximations)),
    pays = "flag",
    least_cost = "number",
    least_abstention = amount,
    pool = numbers(c("groups", "abstention", "cost"), amount),
    ties = numbers(unname(sides), amount)
  )
}

# For each method, the keys that it cannot do without.
goal_needs <- list(
  reliable = "targets",
  manual = NULL,
  min_cost = c("extra_costs", "pays"),
  chow = c("extra_costs", "pays"),
  bounded = c("limit", "ties"),
  cutoff = "criterion"
)

# The dots are the kind's own fields.
aim_to_fields <- function(rule, ...) {
  goal <- c(rule$goal, rule$certificate)
  first <- names(goal$targets) %in% sides
  goal$further_targets <- if (!all(first)) goal$targets[!first]
  goal$targets <- if (any(first)) goal$targets[first]
  order <- attr(rule$about$classes, "levels")
  rule_to_fields(rule, ..., goal = goal, class_order = order)
}

# The rule, but for what it decides by.
aim_from_fields <- function(kind, fields, counts) {
  labels <- class_labels(fields$classes)
  if (anyDuplicated(labels) > 0) {
    stop("The two classes have the same label.")
  }
  if (!setequal(fields$class_order %||% labels, labels)) {
    stop_at("class_order", "the two labels")
  }
  classes <- `attr<-`(fields$classes, "levels", fields$class_order)
  # The schema has the certificate's keys last.
  certified <- cumsum(names(fields$goal) == "confidence") > 0
  rule <- new_result(
    kind,
    goal = goal_from_fields(fields$goal[!certified]),
    conditions = do.call(new_conditions, fields$conditions),
    about = about_from_fields(fields, classes),
    counts = counts,
    n_dropped = fields$n_dropped
  )
  rule$certificate <- certificate_from_fields(fields$goal[certified])
  check_goal(rule$goal, is_certified(rule))
  rule
}

goal_from_fields <- function(fields) {
  targets <- lapply(sides, function(side) {
    further <- Filter(function(x) x$side == side, fields$further_targets)
    own <- c(fields$targets[side], further)
    lapply(own[lengths(own) > 0], target_from_fields, side)
  })
  targets <- c(targets$pos, targets$neg)
  fields$targets <- if (length(targets) > 0) name_targets(targets)
  fields$further_targets <- NULL
  fields$case <- if (!is.null(fields$case)) match(fields$case, 1:3)
  do.call(new_goal, compact(fields))
}

target_from_fields <- function(fields, side) {
  parameters <- compact(fields[c("alpha", "m", "m_hat")])
  for (name in metric_of(fields)$parameters[1]) {
    as_positive(parameters[[name]], name, zero = TRUE)
  }
  as_target(new_target(fields$metric, fields$value, parameters), side)
}

check_goal <- function(goal, certified) {
  needs <- c(
    goal_needs[[goal$method]],
    if (identical(goal$criterion, "target")) "targets",
    if (!is.null(c(goal$least_cost, goal$least_abstention))) "limit"
  )
  for (name in needs[!needs %in% names(goal)]) {
    stop_at(c("goal", name), "given")
  }
  if (!is.null(goal$limit) && length(goal$limit) != 1) {
    stop_at("goal.limit", "one limit")
  }
  if (!all(names(goal$reach) %in% names(goal$targets))) {
    stop_at("goal.reach", "named after the targets")
  }
  if (certified && !all(names(goal$reach) %in% names(goal$needed))) {
    stop_at("goal.needed", "given for each target in `goal.reach`")
  }
}

check_design_counts <- function(counts) {
  if (!is.finite(sum(counts)) || sum(counts) == 0) {
    stop_at("counts", "numbers, and not all 0")
  }
}
