#' Plan for a guarantee
#'
#' `certifiable()` gives a value of each target's metric that these data only
#' just certify, with any other targets of its side kept. `cases_needed()`
#' estimates how many labelled cases would certify the targets themselves. Both
#' share the risk between the targets as [rule_reliable()] does.
#'
#' `certifiable()` searches from the target that you give. Counts are whole, so
#' a slightly stricter value can pass where a looser one fails, and the answer
#' can depend on that target. A target that is chosen by looking at it is no
#' longer fixed in advance, and the guarantee for it on the same data is
#' approximate. Use a pilot sample to choose targets, and fresh cases to certify
#' them.
#'
#' @section What the size is for:
#' By default each side gets its own size, at which its targets are certified
#' for some zone, however small. To plan for a rule that is of use, give
#' `max_abstention`: every row then has the one size at which all the targets
#' are certified and no more than that share of the cases is left unanswered.
#'
#' @section How the cases are estimated:
#' The hull is taken as a pilot. A zone beats a target by some number of
#' standard errors, which grows as the root of the size, and `n` is the size at
#' which that is enough to certify it with a margin for `power`. A pilot's best
#' zone is partly luck, so `n` takes it for 1.1 standard errors worse than it
#' looks. `n_low` takes it for 0.8 better, and `n_high` for 1.8 worse. Both
#' discounts grow where the margin is one that the best of the pilot's many
#' zones could reach by chance. If nothing is left of it, the pilot cannot tell,
#' and `n_low` is all that it gives.
#'
#' These are rules of thumb, set by simulation, and not bounds.
#' `vignette("guarantee")` shows the power that they gave. They lean to too
#' many cases, most of all from a pilot whose best zone has few errors. But if
#' the population only just meets a target, the few pilots that give a size are
#' the lucky ones, and give far too few.
#' Clusters are planned for as if each were worth one row.
#'
#' A zone with fewer right answers than 2% of its class (at least 5, at most 20)
#' is too small to go by. To plan without a pilot, give [as_roc_hull()] the ROC
#' points that you expect, and state `prevalence`.
#'
#' @param confidence The confidence of the guarantee.
#' @param power The chance with which the new sample should give what is asked.
#' @param max_abstention The greatest share of cases that the planned rule may
#'   leave unanswered, or `NULL`.
#' @inheritParams rule_reliable
#' @return A tibble with a row for each target: its `side`, `metric` and
#'   `target`, and whether it is `cost_weighted`. For a [set][isoroc_set], the
#'   key comes first. `certifiable()`
#'   adds the `value`, rounded so that it is certified, or `NA` if none is. If
#'   the side has other targets, a warning of class `isoroc_unattainable` then
#'   says what would be certified without them.
#'   `cases_needed()` adds:
#'   * `n`: the size of a sample with the hull's mix of classes, and `n_pos` and
#'     `n_neg` of each. It is `NA` if the pilot cannot tell. It is `Inf` if
#'     every zone that is large enough to go by falls clearly short.
#'   * `n_low`, `n_high`: its plausible range. `n_high` is `Inf` if the pilot
#'     leaves open that no size will do.
#'   * `n_cohort`: the size of a sample that is drawn whatever the class, and so
#'     has the stated `prevalence`. Without one, it is `n`.
#' @seealso `vignette("guarantee")`
#' @examples
#' pilot <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' certifiable(pilot, pos = 0.8, neg = 0.9)
#'
#' # For the second target this pilot cannot tell.
#' cases_needed(pilot, pos = 0.7, neg = 0.85)
#' cases_needed(
#'   pilot,
#'   neg = iso_sensitivity(0.85), prevalence = 0.05, max_abstention = 0.7
#' )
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
  goal <- new_goal("reliable", targets = read_targets(pos, neg, accuracy))
  conditions <- member_conditions(prevalence, cost_fp, cost_fn, skew)
  request <- plan_request(hull, goal, conditions, confidence, step, joint)
  plan_table(hull, request, FALSE, function(name, problem) {
    value <- best_certified(name, problem)
    if (is.na(value)) {
      warn_if_blocked(name, problem)
    }
    new_table(value = value)
  })
}

#' @rdname certifiable
#' @export
cases_needed <- function(
  hull,
  pos = NULL,
  neg = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  accuracy = NULL,
  confidence = 0.95,
  power = 0.8,
  max_abstention = NULL,
  step = NULL,
  joint = FALSE,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull, one_class = TRUE)
  power <- as_numbers(
    as_share(power, "power"),
    "power",
    "at least 0.5",
    function(x) x >= 0.5
  )
  goal <- new_goal("reliable", targets = read_targets(pos, neg, accuracy))
  conditions <- member_conditions(prevalence, cost_fp, cost_fn, skew)
  request <- plan_request(hull, goal, conditions, confidence, step, joint)
  if (!is.null(max_abstention)) {
    request$max_abstention <- as_numbers(
      max_abstention,
      "max_abstention",
      "a share from 0 to 1, such as 0.3",
      function(x) x >= 0 & x <= 1
    )
  }
  plan_table(hull, request, TRUE, function(name, problem) {
    sizes <- sizes_needed(name, problem, power)
    classes <- round(sizes$n * planned_shares(problem))
    new_table(
      n = sizes$n,
      n_pos = classes[[1]],
      n_neg = classes[[2]],
      !!!sizes[c("n_low", "n_high")],
      n_cohort = if (is.null(problem$conditions$prevalence)) {
        sizes$n
      } else {
        sizes_needed(name, problem, power, cohort_shares(problem))$n
      }
    )
  })
}

plan_request <- function(hull, goal, conditions, confidence, step, joint) {
  n_joint <- count_joint(joint, hull, confidence)
  new_request(goal, conditions, confidence %||% NA, FALSE, step, n_joint)
}

plan_table <- function(hull, request, planning, columns) {
  tables <- map_problems(hull, request, planning = planning, function(problem) {
    targets <- problem$goal$targets
    stack_tables(Map(targets, names(targets), f = function(target, name) {
      new_table(
        !!!target[c("side", "metric")],
        target = target$value,
        columns(name, problem),
        cost_weighted = is_cost_weighted(target$metric, problem$conditions)
      )
    }))
  })
  with_key(key_of(tables), members_of(tables))
}
