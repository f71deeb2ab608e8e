#' Costs that differ by row
#'
#' A missed fraud costs its amount. Any cost or benefit of [rule_min_cost()],
#' and of [rule_chow()] for two classes, may be a formula of one column, such as
#' `cost_fn = ~ amount` or `cost_fp = ~ 2 + 0.03 * amount`. Each row then takes
#' its own cheapest answer. The formula must be a straight line, with a start
#' and a slope of 0 or more; make any other cost a column first. For a cost of
#' abstaining by class, give a list of two.
#'
#' The columns are read when the rule is used, and a missing, negative or
#' infinite value is an error. In SQL it gives no decision. **The costs are
#' taken to tell nothing about the class that the score does not.** If large
#' amounts are more often fraud, let the model see the amount.
#'
#' @section The chance of each score:
#' [rule_min_cost()] takes it from the hull: it is the share of positives on the
#' score's segment, at the rule's prevalence. So the scores need not be
#' calibrated. A segment without an error would make any amount safe. So if that
#' error's cost is a column, the segment gets one such case, though its chance
#' does not pass its neighbour's. With a constant column the rule decides as the
#' ordinary one does, unless that one case outweighs a whole zone.
#'
#' @section Money:
#' [assess()] has the `cost` of a case, and [compare_rules()] its difference. In
#' a comparison every rule is charged the costs of the first that has such
#' columns. The interval is the tilted one of [assess()]. Its imagined case is
#' as costly as the worst that was seen, or as a heavy one of its zone would be
#' if it were wrong. Coverage is simulated: see `vignette("triage")`.
#'
#' @param x,object Such a rule.
#' @param what `"chances"`, `"costs"`, or `"targets"`, of which it has none.
#' @param at Values of the columns, by name. The first column's range is
#'   plotted, and each other is held at its value.
#' @param ... Must be empty.
#' @return `tidy()` has the `chance` of each stretch of scores, which begins at
#'   its `threshold`; Chow's rule has none. With `"costs"` it has what each
#'   `cell` of the table of answers costs, as a `constant` and a slope for each
#'   column. `glance()` has the columns of [any rule][tidy.isoroc_rule]. They
#'   are `NA`, since a hull does not hold the costs. `autoplot()` shows the
#'   zones over score and cost.
#' @examples
#' set.seed(1)
#' draw <- function(n) {
#'   fraud <- runif(n) < 0.05
#'   data.frame(fraud, score = rnorm(n, 2 * fraud), amount = rlnorm(n, 4, 1.2))
#' }
#' hull <- roc_hull(draw(20000), fraud, score)
#' rule <- rule_min_cost(
#'   hull,
#'   cost_abstain = 5, cost_fp = 20, cost_fn = ~amount
#' )
#' rule
#' autoplot(rule)
#' assess(rule, draw(20000))
#' @name isoroc_row_costs
#' @export
tidy.isoroc_priced_rule <- function(x, what = "chances", ...) {
  check_no_dots(...)
  check_choice(what, "what", c("chances", "costs", "targets"))
  costs <- x$row_costs
  switch(
    what,
    targets = target_table(x),
    costs = new_table(cell = colnames(costs), !!!lapply(asplit(costs, 1), c)),
    chances = new_table(
      threshold = user_scores(c(x$steps$from, NA), x$about),
      chance = x$steps$chance %||% NA_real_
    )[!is.null(x$steps), ]
  )
}

#' @rdname isoroc_row_costs
#' @export
glance.isoroc_priced_rule <- function(x, ...) {
  check_no_dots(...)
  new_table(count_row(x, x$counts), !!!certificate_columns(x))
}

# The columns that the costs name, of any member.
in_formulas <- function(given) {
  if (rlang::is_formula(given)) {
    c("constant", all.vars(given))
  } else if (rlang::is_bare_list(given)) {
    unique(unlist(lapply(given, in_formulas)))
  }
}

has_row_costs <- function(given) !is.null(in_formulas(given))

# A matrix of what each of the `table_cells` costs: a constant, and then a slope
# for each column. Those are all that are `given`, so that a set's members read
# the same.
read_row_costs <- function(cost_abstain, prevalence, step, given, ...) {
  check_unused(list(step = step), "costs that are the same for all rows")
  silent <- cost_abstain
  if (!rlang::is_bare_list(silent)) {
    silent <- if (is.numeric(silent)) as.list(silent) else list(silent)
  }
  place <- rlang::set_names(seq_along(silent), names(silent))
  silent <- silent[by_class(place, "cost_abstain", sides)]
  costs <- c(
    list(...),
    cost_abstain = unname(silent[1]),
    cost_abstain = unname(silent[2])
  )
  cells <- c(
    benefit_tp = "tp",
    benefit_tn = "tn",
    cost_fp = "fp",
    cost_fn = "fn"
  )
  lines <- Map(read_cost_line, costs, names(costs))
  names(lines) <- c(cells[names(list(...))], "up", "un")
  terms <- in_formulas(given)
  table <- vapply(
    lines[table_cells],
    function(x) x[terms],
    double(length(terms))
  )
  table <- matrix(table, length(terms), dimnames = list(terms, table_cells))
  table[, c("tp", "tn")] <- 0 - table[, c("tp", "tn")]
  list(
    row_costs = replace(table, is.na(table), 0),
    conditions = new_conditions(prevalence)
  )
}

read_cost_line <- function(cost, arg) {
  if (!rlang::is_formula(cost)) {
    return(c(constant = as_positive(cost, arg, zero = TRUE)))
  }
  column <- all.vars(cost)
  line <- if (
    length(column) == 1 && length(cost) == 2 && column != "constant"
  ) {
    at <- function(x) {
      eval(cost[[2]], rlang::set_names(list(x), column), baseenv())
    }
    tryCatch(
      if (!column %in% all.vars(stats::D(cost[[2]], column))) {
        c(at(0), eval(stats::D(cost[[2]], column), baseenv()))
      },
      error = function(error) NULL
    )
  }
  if (length(line) != 2 || !all(is.finite(line) & line >= 0)) {
    abort_isoroc(
      sprintf("`%s` must be a rising straight line in one column.", arg),
      i = "Examples are `~ amount` and `~ 2 + 0.03 * amount`.",
      i = "Write its numbers out. For any other cost, add a column to the data."
    )
  }
  rlang::set_names(line, c("constant", column))
}

# A priced rule has its `row_costs`, and the `steps` of row_costs.h with the
# `total` cases that they are from. Chow's has the `scale` of its scores
# instead.
new_priced_rule <- function(asked, about, hull = NULL) {
  conditions <- asked$conditions
  rule <- bare_rule(NULL, new_goal("priced"), conditions, about)
  class(rule)[[1]] <- "isoroc_priced_rule"
  rule$zones <- NULL
  rule$row_costs <- asked$row_costs
  if (!is.null(hull)) {
    check_one_score(hull)
    check_scored(about)
    rule$conditions <- hull_conditions(conditions, hull)
    rule$about <- with_unit_range(about, outer_scores(hull))
    rule$total <- unname(total_of(hull$vertices))
    rule$n_dropped <- hull$n_dropped
    rule$steps <- if (is.null(about$scale)) chance_steps(hull, rule)
  }
  rule
}

chance_steps <- function(hull, rule) {
  if (!has_counts(hull)) {
    abort_isoroc(
      "Costs by row need counts of cases, and this hull has only rates."
    )
  }
  resolved <- resolve_conditions(rule$conditions, total_of(hull$vertices))
  unit <- resolved$share * resolved$total / auc_units(hull)
  unit[is.nan(unit)] <- max(unit, na.rm = TRUE)
  # An error whose cost is fixed is as safe as in the ordinary rule.
  varies <- colSums(rule$row_costs[-1, , drop = FALSE] != 0) > 0
  unit <- unit * (varies[c("fn", "fp")] | varies[c("tp", "tn")])
  at <- utils::head(hull$vertices$threshold[-1], -1)
  gaps <- gaps_at(hull, at)
  short <- function(at, upper) {
    if (!has_gaps(hull)) {
      return(at)
    }
    shortest_split(at, gaps[, "below"], gaps[, "above"], upper)
  }
  list(
    chance = cpp_segment_chances(hull$vertices, resolved$share, unname(unit)),
    from = short(at, TRUE),
    up_to = short(unname(gaps[, "below"]), FALSE)
  )
}

# The odds of the positive class at a score of 1, for Chow's other scales.
unit_odds <- function(rule) {
  prior <- rule$conditions$prevalence %||% prop.table(rule[["total"]])[1]
  if (rule$about$scale == "odds") 1 else prior / (1 - prior)
}
