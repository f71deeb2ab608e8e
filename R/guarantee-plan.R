#' The targets that some data would certify
#'
#' A value of each target's metric that these data only just certify, with any
#' other targets of its side kept. It shares the risk between the targets as
#' [rule_reliable()] does.
#'
#' It searches from the target that you give. Counts are whole, so a slightly
#' stricter value can pass where a looser one fails, and the answer can depend
#' on that target. A target that is chosen by looking at it is no longer fixed
#' in advance, and the guarantee for it on the same data is approximate. Use a
#' pilot sample to choose targets, and fresh cases to certify them.
#'
#' @param confidence The confidence of the guarantee.
#' @inheritParams rule_reliable
#' @return A tibble with a row for each target: its `side`, `metric` and
#'   `target`, and whether it is `cost_weighted`. For a [set][isoroc_set], the
#'   key comes first. The `value` is rounded so that it is certified, or `NA` if
#'   none is. If the side has other targets, a warning of class
#'   `isoroc_unattainable` then says what would be certified without them.
#' @seealso [cases_needed()], for the size that would certify the targets
#'   themselves; `vignette("guarantee")`.
#' @examples
#' pilot <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' certifiable(pilot, pos = 0.8, neg = 0.9)
#' @export
certifiable <- function(
  hull,
  pos = NULL,
  neg = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  accuracy = NULL,
  confidence = 0.95,
  step = NULL,
  joint = FALSE,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull, one_class = TRUE)
  plan_table(hull, environment(), FALSE, function(problem) {
    value <- vapply(names(problem$goal$targets), best_certified, 0, problem)
    lapply(names(which(is.na(value))), warn_if_blocked, problem)
    new_table(value = value)
  })
}

# `args` has the arguments of rule_reliable(), and columns(problem) gives a row
# for each of a problem's targets.
plan_table <- function(hull, args, planning, columns) {
  ask <- function(pos, neg, accuracy, ...) {
    new_request(
      new_goal("reliable", targets = read_targets(pos, neg, accuracy)),
      new_conditions(...),
      args$confidence %||% NA,
      step = args$step,
      n_joint = count_joint(args$joint, hull, args$confidence)
    )
  }
  given <- mget(c("pos", "neg", "accuracy", condition_args, "skew"), args)
  tables <- map_asked(hull, given, ask, function(hull, request) {
    problem <- new_problem(hull, request, planning)
    field <- function(name) unlist(lapply(problem$goal$targets, `[[`, name))
    new_table(
      side = field("side"),
      metric = field("metric"),
      target = field("value"),
      columns(problem),
      cost_weighted = is_cost_weighted(field("metric"), problem$conditions)
    )
  })
  with_key(key_of(tables), members_of(tables))
}
