# Values of a target that the data certify. `name` is that of one of the
# problem's targets, and the others stay as they are.

# The candidates, from easy to hard, are short enough to print in full.
value_steps <- 9999

value_at <- function(step, target) {
  if (!is_ratio(target)) {
    return(step / (value_steps + 1))
  }
  signif(core_value(10^((step - 1) / 2000), target), 3)
}

# The last step that is no stricter than `value`.
step_of <- function(value, target) {
  last_passing(0, value_steps, function(step) {
    core_value(value_at(step, target), target) <= core_value(value, target)
  })
}

certifies <- function(value, name, problem) {
  problem$goal$targets[[name]]$value <- value
  zone_hits(problem, problem$goal$targets[[name]]$side) >= 0
}

# Counts are whole, so passing is not quite monotone in the value. Looking on
# the target's own side of it keeps the answer in line with the rule.
best_certified <- function(name, problem) {
  target <- problem$goal$targets[[name]]
  passes <- function(step) certifies(value_at(step, target), name, problem)
  own <- step_of(target$value, target)
  if (certifies(target$value, name, problem)) {
    step <- last_passing(own, value_steps, passes)
    return(if (step == own) target$value else value_at(step, target))
  }
  step <- last_passing(0, own, passes)
  if (step == 0) NA_real_ else value_at(step, target)
}

# For a target of which no value is certified beside the others of its side.
warn_if_blocked <- function(name, problem) {
  targets <- problem$goal$targets
  target <- targets[[name]]
  others <- targets_on(targets[names(targets) != name], target$side)
  if (length(others) == 0) {
    return()
  }
  problem$goal$targets[names(others)] <- NULL
  alone <- best_certified(name, problem)
  warn_isoroc(
    sprintf(
      "No value of the %s can be certified together with %s.",
      mark_weighted(metric_label(target), target$metric, problem$conditions),
      enumerate(describe_targets(others, problem))
    ),
    i = if (is.na(alone)) {
      "Nor can one by itself."
    } else {
      sprintf("By itself, %s can.", format_value(alone, target))
    },
    class = "isoroc_unattainable",
    fields = list(reach = rlang::set_names(alone, name))
  )
}

# A stricter value that passes although the target fails, or NULL. That happens
# only next to `reach`, the result of best_certified().
stricter_certified <- function(name, problem, reach) {
  target <- problem$goal$targets[[name]]
  if (is.na(reach) || is_reached(reach, target)) {
    return(NULL)
  }
  own <- step_of(target$value, target)
  last <- min(step_of(reach, target) + 150, value_steps)
  steps <- seq_len(max(last - own, 0)) + own
  Find(
    function(value) certifies(value, name, problem),
    value_at(steps[steps %% 10 == 0], target)
  )
}

is_reached <- function(value, target) {
  isTRUE(core_value(value, target) >= core_value(target$value, target))
}
