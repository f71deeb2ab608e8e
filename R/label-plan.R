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
#' rough, most of all far from the thresholds. The guarantee does not rest on
#' that curve.
#'
#' @section Uniform draws:
#' A plan for new cases draws uniformly if its only targets are a sensitivity or
#' a specificity, since the cases that spoil those can be anywhere. It also does
#' so if the budget is tight for the targets, unless its first labels show that
#' steering should pay. It keeps most of its risk for the moment when the budget
#' is just spent, and certifies no precision before then.
#'
#' On a tight budget, [rule_reliable()] on uniform labels can answer more than a
#' plan, and far more than one with `holds_for = "pool"`, which always steers.
#'
#' @param pool A data frame with a row for each case. It needs no labels.
#' @param score The column of scores: numbers or an ordered factor.
#' @param id The column that names each case: text or whole numbers.
#' @param pos,neg One [target][targets] for positive answers, for negative ones,
#'   or for each. A number is a precision. `pos` also takes [iso_ppv()] or
#'   [iso_specificity()], and `neg` [iso_npv()] or [iso_sensitivity()].
#' @param budget The number of labels that you mean to pay for.
#' @param confidence The chance that every rule picked from the plan meets its
#'   targets.
#' @param labels The two class labels, as they will come back.
#' @param holds_for `"new"` promises for new cases from the pool's source.
#'   `"pool"` promises for the pool's rows only, and answers more of them. The
#'   rule then says so in its printout, file and report.
#' @param direction Whether `"higher"` or `"lower"` scores mean positive.
#' @param x,object A plan.
#' @param ... Must be empty.
#' @return A plan. Its draws follow from one seed, which it takes from R's
#'   generator.
#'
#'   `tidy()` has a row for each target: its `side`, `metric` and `target`; the
#'   certified `threshold`; and the cases of the pool that are `answered` now,
#'   that are `likely` to be once the budget is spent, and that the `best`
#'   threshold seems to answer. The last two are `NA` until the first two
#'   or three rounds, the pilot, are in.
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
  depths <- 0 - orient(scores$values, about)
  ranking <- order(depths, method = "radix")
  bands <- pool_bands(depths[ranking])
  setup <- list(
    sizes = bands$size,
    targets = lapply(targets, plan_target, (1 - confidence) / length(targets)),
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
    ids = ids[ranking],
    bands = bands,
    state = list(setup = setup),
    asked = double()
  )
  advance_plan(plan, integer())
}

# A plan has the pool's `ids` from the most positive score down, and its `bands`
# in that order. `state` belongs to label_plan.h. `asked` has the ranks of the
# labelled cases, and `history` the cases answered after each round.
advance_plan <- function(plan, codes, ranks = NULL) {
  plan$state <- cpp_plan_advance(plan$state, codes)
  plan$asked <- c(plan$asked, ranks)
  plan$history <- vctrs::vec_rbind(
    plan$history,
    new_table(
      labels = length(plan$asked),
      side = names(plan$targets),
      answered = plan_cases(plan, "answered")
    )
  )
  plan
}

# For each target, the bands or the cases in one of the zones of its track.
plan_bands <- function(plan, zone) {
  bands <- vapply(plan$state$tracks, `[[`, 0, zone)
  rlang::set_names(bands, names(plan$targets))
}

plan_cases <- function(plan, zone) {
  sizes <- list(pos = plan$bands$size, neg = rev(plan$bands$size))
  bands <- plan_bands(plan, zone)
  vapply(names(bands), function(side) sum(sizes[[side]][0:bands[[side]]]), 0)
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
  if (length(targets) == 0 || !all(names(targets) %in% sides)) {
    abort_isoroc("Give one target in `pos`, in `neg`, or in each.")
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

plan_target <- function(target, risk) {
  list(
    negative = target$side == "neg",
    rate = is_one_rate(target$metric),
    value = target$value,
    risk = risk
  )
}

# Some 400 bands of ranks, of which none splits a tie. `depths` are the oriented
# scores, negated and sorted. In the logit of the rank, the bands are finest in
# the middle.
pool_bands <- function(depths) {
  n <- length(depths)
  reach <- asinh(-stats::qlogis(min(10 / n, 0.01)) / 2.5)
  shares <- stats::plogis(2.5 * sinh(seq(-reach, reach, by = 0.01)))
  at <- depths[ceiling(n * shares)]
  ends <- c(
    findInterval(at, depths),
    findInterval(at, depths, left.open = TRUE)
  )
  ends <- sort(setdiff(c(ends, n), 0))
  size <- diff(c(0, ends))
  list(size = size, low = 0 - depths[ends], high = 0 - depths[ends - size + 1])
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
      class = "isoroc_small_budget",
      fields = list(least = least)
    )
  }
}
