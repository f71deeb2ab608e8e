#' Choose which cases to label, until a rule is certified
#'
#' For a large pool of scores and a small budget of labels. `label_plan()` takes
#' the pool and the targets. [next_cases()] says which cases to label,
#' [add_labels()] takes their labels back, and [pick_rule()] gives the rule that
#' they certify. Labels go where they matter, so a rare class takes far fewer
#' than in a uniform sample.
#'
#' You may look after any round, stop, or go on past the budget: the confidence
#' holds for all of that together. `vignette("labelling")` has the proof, and
#' what a budget buys. Keep a plan between rounds with [saveRDS()].
#'
#' @section What the guarantee needs:
#' * Every case that was asked for gets a label, or is named as `unknown`.
#' * You keep to one plan, and go on from its latest state. Starting afresh
#'   until a plan succeeds adds up their risks.
#' * For new cases, the pool is a random sample of independent cases from their
#'   source, with out-of-sample scores and no drift.
#'
#' @section Forecasts:
#' What further labels are likely to add is read from a smooth curve of label
#' against rank, and so are the counts and figures of the picked rule. They are
#' rough. Far from the thresholds a plan has few labels, so the rule's
#' prevalence, and its rates that have no target, are little more than guesses.
#' The guarantee does not rest on that curve.
#'
#' @section Uniform draws:
#' A plan draws uniformly for a sensitivity or a specificity, since the cases
#' that spoil those can be anywhere. It steers only if the one side that it has
#' also asks for the precision of a rare class. Draws are uniform too if the
#' budget is tight for the targets, unless the first labels show a class to be
#' rare. The plan then keeps most of its risk for the moment when the budget is
#' just spent, and certifies no precision before then. Its printout says so, and
#' the vignette has the conditions.
#'
#' @param pool A data frame with a row for each case. It needs no labels.
#' @param score The column of scores: numbers or an ordered factor.
#' @param id The column that names each case: text or whole numbers.
#' @param pos,neg The [targets] for positive answers, for negative ones, or for
#'   each. A number is a precision. `pos` also takes [iso_ppv()],
#'   [iso_specificity()] or a list of both, and `neg` [iso_npv()],
#'   [iso_sensitivity()] or a list of both.
#' @param budget The number of labels that you mean to pay for.
#' @param confidence The chance that every rule picked from the plan meets its
#'   targets.
#' @param labels The two class labels, as they will come back.
#' @param holds_for `"new"` promises for new cases from the pool's source.
#'   `"pool"` promises for the pool's rows only, and usually answers more of
#'   them. The rule then says so wherever it goes.
#' @param direction Whether `"higher"` or `"lower"` scores mean positive.
#' @param x,object A plan.
#' @param ... Must be empty.
#' @return A plan. Its draws follow from one seed, which it takes from R's
#'   generator.
#'
#'   `tidy()` has a row for each target: its `side`, `metric` and `target`; the
#'   certified `threshold`; and the cases of the pool that its side has
#'   `answered` now,
#'   that are `likely` to be once the budget is spent, and that the `best`
#'   threshold seems to answer. The last two are rounded, and `NA` until
#'   the first two or three rounds, the pilot, are in.
#'
#'   `glance()` has the pool's size `n`, the `labels` so far, how many of those
#'   are `unknown`, the `budget`, `rounds`, `confidence`, `holds_for`, the
#'   `abstention` in the pool, and whether the plan is `done`.
#'
#'   `autoplot()` shows the cases answered after each round, and the forecast.
#' @examples
#' set.seed(1)
#' pool <- data.frame(case = 1:50000, score = rnorm(50000))
#' # Stands in for the people who label
#' is_fraud <- runif(50000) < plogis(6 * pool$score - 12)
#'
#' plan <- label_plan(pool, score, case, pos = 0.9, budget = 400)
#' while (nrow(batch <- next_cases(plan)) > 0) {
#'   batch$fraud <- is_fraud[batch$case]
#'   plan <- add_labels(plan, batch, fraud)
#' }
#' plan
#' pick_rule(plan)
#' @export
label_plan <- function(
  pool,
  score,
  id,
  pos = NULL,
  neg = NULL,
  budget = 500,
  confidence = 0.95,
  labels = c(pos = TRUE, neg = FALSE),
  holds_for = "new",
  direction = "higher",
  ...
) {
  check_no_dots(...)
  pool <- as_data(pool, "pool")
  check_pool(pool)
  targets <- read_plan_targets(pos, neg)
  check_count(budget, "budget")
  confidence <- as_confidence(confidence %||% NA)
  check_choice(holds_for, "holds_for", c("new", "pool"))
  check_direction(direction)
  score <- select_column(pool, rlang::enquo(score), "score")
  id <- select_column(pool, rlang::enquo(id), "id")
  if (id == score) {
    abort_isoroc("`id` and `score` must be different columns.")
  }
  ids <- read_pool_ids(pool[[id]], id)
  scores <- read_score(pool[[score]], score)
  check_pool_scores(scores$values, ids, score)
  about <- new_about(
    classes_from(read_two_labels(labels)),
    direction,
    scores$levels,
    list(score = score)
  )
  sign <- orient(1, about)
  rows <- order(scores$values, decreasing = sign > 0, method = "radix")
  bands <- cpp_plan_bands(scores$values, rows, sign)
  setup <- list(
    sizes = bands$size,
    negative = target_sides(targets) == "neg",
    rate = is_one_rate(vapply(targets, `[[`, "", "metric")),
    values = vapply(targets, `[[`, 0, "value"),
    risk = (1 - confidence) / length(targets),
    budget = min(budget, nrow(pool)),
    for_new_cases = holds_for == "new"
  )
  check_plan_budget(setup)
  setup$seed <- sample.int(.Machine$integer.max, 1)
  plan <- new_result(
    "label_plan",
    about = about,
    targets = targets,
    confidence = confidence,
    holds_for = holds_for,
    id = id,
    ids = ids,
    rows = rows,
    bands = bands,
    state = list(setup = setup),
    asked = integer()
  )
  advance_plan(plan, integer())
}

# A plan has the pool's `ids`, its `rows` from the most positive score down, and
# its `bands` in that order. `state` belongs to label_state.h. `asked` has the
# labelled rows, and `history` each side's cases answered after each round.
advance_plan <- function(plan, codes, rows = NULL) {
  plan$state <- cpp_plan_advance(plan$state, codes)
  plan$asked <- c(plan$asked, rows)
  side <- unique(target_sides(plan$targets))
  latest <- new_table(side = side, answered = plan$state$outlook$answered[side])
  latest$labels <- length(plan$asked)
  plan$history <- vctrs::vec_rbind(plan$history, latest)
  plan
}

is_label_plan <- function(x) inherits(x, "isoroc_label_plan")

as_label_plan <- function(plan) {
  check_result(plan, "plan", "label_plan", "`label_plan()`")
  upgrade(plan)
}

check_pool <- function(pool) {
  check_some_rows(nrow(pool), 0)
  if (inherits(pool, "grouped_df")) {
    abort_isoroc(
      "A plan is for one pool, and `pool` has groups.",
      i = "Use `dplyr::ungroup()`, or make a plan for each group."
    )
  }
}

check_pool_scores <- function(scores, ids, name) {
  if (anyNA(scores)) {
    abort_isoroc(
      sprintf("`%s` is missing for %s.", name, name_ids(ids[is.na(scores)])),
      i = "A rule cannot answer such cases: filter them out of the pool."
    )
  }
}

read_plan_targets <- function(pos, neg) {
  targets <- read_sides(pos, neg)
  if (length(targets) == 0) {
    abort_isoroc("Give a target in `pos`, in `neg`, or in each.")
  }
  for (target in targets) {
    if (metric_of(target)$core != "precision" && !is_one_rate(target$metric)) {
      abort_isoroc(
        sprintf("A plan cannot aim at the %s.", metric_of(target)$label),
        i = "It takes a precision, PPV, NPV, sensitivity or specificity."
      )
    }
    if (target$value == 1) {
      abort_isoroc("No sample can certify 100%: lower the target.")
    }
  }
  targets
}

check_plan_budget <- function(setup) {
  least <- cpp_plan_least_budget(list(setup = setup))
  if (is.infinite(least)) {
    abort_isoroc(
      sprintf(
        "A pool of %s is too small to certify that for new cases.",
        count_of(sum(setup$sizes), "row")
      ),
      i = "Draw a larger pool, or lower the target or the confidence."
    )
  }
  if (setup$budget < least) {
    abort_isoroc(
      sprintf("A budget of %s is too small.", count_of(setup$budget, "label")),
      i = sprintf(
        "The smallest that could serve is %s, if no label shows an error.",
        format_count(least)
      ),
      i = "That takes flawless scores. Most pools need several times as many.",
      class = "isoroc_small_budget",
      fields = list(least = least)
    )
  }
}
