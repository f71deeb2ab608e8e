# A start: the ROC curve of other data, from which start.h takes the threshold
# where the tests of a guarantee begin.

# From the argument `start`. A set gives a table of its members' starts.
as_start <- function(start, hull) {
  if (is_set(start) && is_set(hull)) {
    new_table(key_of(start), start = lapply(members_of(start), as_start, NULL))
  } else if (!is.null(start)) {
    start <- upgrade(start)
    is_known <- inherits(start, "isoroc_hull") || is_rule(start)
    if (!is_known || !any(c("zones", "tally") %in% names(unclass(start)))) {
      abort_must("start", "one score's rule or hull, from other cases", start)
    }
    check_scored(start$about)
    curve <- cpp_start_curve(unclass(start), sketch_resolution)
    structure(c(curve, start["about"]), class = "isoroc_start")
  }
}

check_start <- function(start, problem) {
  metrics <- vapply(problem$goal$targets, `[[`, "", "metric")
  if (is.null(problem$confidence) || all(is_one_rate(metrics))) {
    needed <- "`confidence` and a target that is no sensitivity or specificity"
    check_unused(list(start = start), needed)
  }
  about <- problem$hull$about
  common_classes(list(about, start$about))
  scale <- c("direction", "levels", "scored")
  if (!identical(about[scale], start$about[scale])) {
    abort_isoroc("`start` must be for a score with this direction and levels.")
  }
  if (cpp_shares_cases(problem$hull$tally, start)) {
    abort_isoroc(
      "`start` came from these same cases, which would void the guarantee.",
      i = "Give a rule or hull from other cases, or leave `start` out."
    )
  }
}
