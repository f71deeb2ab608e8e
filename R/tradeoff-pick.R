#' Take one rule from a trade-off, a set of models or a labelling plan
#'
#' From a [tradeoff_curve()] or map, it takes the rule for one point. From a
#' [set][isoroc_set] of rules for several models, it takes the one that abstains
#' least, among those that miss the fewest of their targets; of those, the one
#' that costs least. Among cascades that all state a `cost_abstain`, the cost
#' comes first. With groups, it picks a model for each. From a [label_plan()],
#' it takes the rule that the labels so far certify.
#'
#' A certified trade-off holds for each point by itself, and a point that is
#' picked by looking at them all may have passed by luck. So the rule is
#' designed again, with the risk shared equally among the points. Its guarantee
#' holds however it was picked. It abstains more than the table says, and its
#' targets may no longer be certified: fewer points cost less. For targets that
#' were fixed in advance, use [rule_reliable()].
#'
#' Picking the best of several certified rules weakens the guarantee, since the
#' best is more likely to be one that passed by luck. The picked rule says so,
#' and its confidence is what remains after adding up the risks of them all.
#' If the set was designed with `joint = TRUE`, the guarantee holds in full.
#' Without `confidence`, a picked rule states no limit for new cases.
#'
#' @param x A trade-off or a set of them; a set of rules; or a plan.
#' @param point The row of `tidy(x)` whose rule to take.
#' @param max_abstention In place of `point`: take the strictest targets that
#'   are attained with at most this share of abstentions.
#' @param ... Must be empty.
#' @return A rule, or a set of rules.
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi, age), positive = "Yes")
#' pick_rule(rule_reliable(
#'   hulls,
#'   neg = iso_sensitivity(0.9),
#'   confidence = 0.95,
#'   joint = TRUE
#' ))
#'
#' # The best precision within a review budget of 30%
#' pick_rule(tradeoff_curve(hulls[["glu"]]), max_abstention = 0.3)
#' @export
pick_rule <- function(x, point = NULL, max_abstention = NULL, ...) {
  check_no_dots(...)
  check_given(x)
  if (is_label_plan(x) || (is_set(x) && is_rule(x))) {
    check_unused(
      list(point = point, max_abstention = max_abstention),
      "a trade-off"
    )
    return(if (is_set(x)) pick_model(x) else rule_of_plan(upgrade(x)))
  }
  check_result(
    x,
    "x",
    "tradeoff",
    "`tradeoff_curve()` or `tradeoff_map()`, or a set of rules"
  )
  if (is.null(point) == is.null(max_abstention)) {
    abort_isoroc("Give one of `point` and `max_abstention`.")
  }
  map_set(x, function(x) pick_point(x, point, max_abstention))
}

pick_point <- function(x, point, max_abstention) {
  n_points <- nrow(x$table)
  is_pick <- !is.null(x$confidence) && n_points > 1
  # A stored trade-off without an `index` keeps the rules that it listed.
  allows <- is_pick && !is.null(x$index)
  sharers <- x$sharers %||% 1
  request <- new_request(
    new_goal("reliable", targets = x$targets),
    x$conditions,
    x$confidence,
    x$randomize,
    x$step,
    sharers * if (allows) n_points else 1
  )
  if (is.null(point)) {
    budget <- as_share(max_abstention, "max_abstention", TRUE, TRUE)
    shared <- if (allows) new_tradeoff(x$hull, request, x$index) else x
    point <- strictest_point(shared, budget, allows)
  }
  check_count(point, "point", max = n_points)
  for (side in intersect(sides, names(x$targets))) {
    value <- x$table[[paste0("target_", side)]][[point]]
    request$goal$targets[[side]]$value <- value
  }
  problem <- new_problem(x$hull, request)
  rule <- design_rule(problem, as_listed(problem, x, point))
  if (allows) {
    rule$certificate$picked_from <- as.double(n_points)
    rule$certificate$picked_risk <- (1 - x$confidence) / sharers
  }
  if (n_points == 1 || allows) {
    return(rule)
  }
  if (is_pick) mark_approximate(rule, "picked") else mark_picked(rule)
}

pick_model <- function(rules) {
  groups <- groups_of(rules)
  key <- key_of(rules)
  if (length(groups) == ncol(key)) {
    abort_isoroc(
      "This set has a rule for each group, and no models to pick from.",
      i = "To take one group's rule, use `x[[i]]`."
    )
  }
  members <- members_of(rules)
  places <- vctrs::vec_group_loc(key[groups])
  build_set(places$key, groups, function(i) best_rule(members[places$loc[[i]]]))
}

best_rule <- function(rules) {
  summaries <- lapply(rules, glance)
  figure <- function(name) {
    vapply(summaries, function(x) x[[name]] %||% NA_real_, 0)
  }
  if (anyNA(figure("abstention"))) {
    abort_isoroc("To be picked from, every rule needs design data.")
  }
  is_priced <- vapply(rules, function(x) !is.null(x$prices$abstention), NA)
  burden <- figure(if (all(is_priced)) "cost" else "abstention")
  missed <- vapply(rules, function(x) sum(is_missed(claims_of(x))), 0)
  ranks <- order(missed, round(burden, 12), figure("cost"))
  rule <- rules[[ranks[[1]]]]
  if (is_certified(rule) && length(rules) > 1) {
    # Any of them might have been the pick, so their risks add up.
    certificates <- compact(lapply(rules, `[[`, "certificate"))
    total <- function(f) sum(vapply(certificates, f, 0))
    rule$certificate$picked_from <- max(
      total(function(x) x$picked_from %||% 1),
      2
    )
    rule$certificate$picked_risk <- total(function(x) {
      x$picked_risk %||% own_risk(x)
    })
  }
  if (length(rules) > 1 && !is_certified(rule)) mark_picked(rule) else rule
}

# The point whose easier target is strictest, and then whose other one is.
strictest_point <- function(x, budget, allows = FALSE) {
  table <- x$table[x$table$attained, ]
  if (!any(table$abstention <= budget + 1e-12)) {
    abort_degenerate(
      sprintf(
        "No point is attained with at most %s of abstentions.",
        format_preset(budget)
      ),
      i = if (nrow(table) > 0) {
        sprintf("The least is %s.", format_percent(min(table$abstention)))
      },
      i = if (allows) "That allows for the pick: fewer points would cost less."
    )
  }
  table <- table[table$abstention <= budget + 1e-12, ]
  values <- lapply(varying_sides(x), function(side) {
    core_value(table[[paste0("target_", side)]], x$targets[[side]])
  })
  table$point[order(-do.call(pmin, values), -do.call(pmax, values))[[1]]]
}

# The sides whose target varies; failing that, those that have one.
varying_sides <- function(x) {
  sizes <- target_sizes(x$targets)
  sides[sizes >= min(max(sizes), 2) & sides %in% target_sides(x$targets)]
}

# For a certified trade-off that was stored by a release with other bounds.
# Those with a `step` are solved as they were.
as_listed <- function(problem, tradeoff, row) {
  solution <- solve_problem(problem)
  about <- tradeoff$hull$about
  is_stored <- is.null(tradeoff$index) && is.null(tradeoff$step)
  if (!is_stored || is.null(tradeoff$confidence) || !about$scored) {
    return(solution)
  }
  listed <- tradeoff$table[row, paste0("threshold_", sides)]
  at <- orient(vapply(listed, as.numeric, 0, USE.NAMES = FALSE), about)
  differs <- !mapply(identical, at, taken_thresholds(solution$zones, problem))
  bins <- tradeoff$hull$bins
  if (!is.null(bins) && !identical(at[[1]], at[[2]])) {
    at[[2]] <- bins$low[match(at[[2]], bins$high)]
  }
  for (i in which(differs)) {
    solution$zones[[i]][c("threshold", "sure")] <- at[[i]]
  }
  solution
}
