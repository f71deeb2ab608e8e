# Values of a target that the data certify. `name` is that of one of the
# problem's targets, and the others stay as they are.

# The `best` one, and a `stricter` one that passes although the target fails;
# NA for none.
values_in_reach <- function(name, problem) {
  target <- problem$goal$targets[[name]]
  # The candidates, from easy to hard, are short enough to print in full.
  values <- if (is_ratio(target)) {
    signif(core_value(10^(0:9998 / 2000), target), 3)
  } else {
    1:9999 / 10000
  }
  values <- c(target$value, values)
  found <- cpp_certified_values(
    core_problem(problem),
    target$side == "neg",
    match(name, names(targets_on(problem$goal$targets, target$side))),
    core_value(values, target)
  )
  c(best = values[found[[1]]], stricter = values[found[[2]]])
}

best_certified <- function(name, problem) values_in_reach(name, problem)[[1]]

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

is_reached <- function(value, target) {
  isTRUE(core_value(value, target) >= core_value(target$value, target))
}
