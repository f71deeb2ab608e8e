#' A cascade: each stage passes on what it cannot answer
#'
#' A cheap test or model answers the cases that are clear, a dearer one takes
#' its grey zone, and a person takes the rest. The targets are for the whole
#' pathway. Chaining two rules that each meet them does not meet them, since
#' both stages add errors.
#'
#' Each stage has two thresholds, as in [rule_reliable()]. Of the cascades that
#' meet the targets, the result is the one with the least cost for a case: the
#' `price` of each stage that it reaches, and `cost_abstain` if none answers.
#' One that answers both classes comes before any that answers one.
#'
#' The last stage's thresholds are exact. The earlier ones are sought one stage
#' at a time on ever finer grids, so a slightly cheaper cascade may exist. With
#' two stages and up to 64 distinct first scores, the search is complete.
#'
#' A threshold is a short number between two design scores, so it can be copied
#' as printed. For whole numbers and ordered factors it is one of the scores.
#'
#' A design case that lacks a later score counts as a wrong answer if it reaches
#' that stage. For new data, see [tidy.isoroc_cascade_rule()].
#'
#' @section The guarantee:
#' With `confidence`, the pathway meets all its targets in the population with
#' at least that probability, under the assumptions of [rule_reliable()]. The
#' cases that reach a stage depend on the thresholds before it, so the search
#' above cannot use the cases that certify. There are two ways round that, and
#' `vignette("selective")` proves both. In either, the same cases give the same
#' cascade, whatever the seed or the order of the rows.
#'
#' * **By rank,** if all targets are sensitivities or specificities and the
#'   cases are independent and count equally. Each earlier stage takes a part of
#'   the errors that the guarantee allows, and all the cases certify. The parts
#'   are equal in a small sample, and chosen by cost in a larger one. An earlier
#'   threshold lies just short of a design score, and so may lie beyond them
#'   all.
#' * **By a split,** otherwise. About an eighth of the cases, or of the
#'   clusters, are drawn by lot to choose the earlier stages. The others set the
#'   last stage and certify the whole. In case the earlier stages answer too
#'   much, they also certify a cascade in which those answer less, and one in
#'   which they answer nothing. The three share the risk, and the cheapest is
#'   kept. Any change to the sample draws new lots, so one more case can move
#'   the thresholds. Changing it until the result pleases voids the guarantee.
#'
#' If the early stages save little, the dearest score alone is the cheaper rule,
#' and the printout says so. That is most likely after a split of few cases.
#'
#' @param data A data frame. Grouped data give a [set][isoroc_set].
#' @param truth The column of true labels, of two classes.
#' @param score A tidy selection of two or more columns of scores, in the order
#'   of the stages. Each holds numbers, logicals or an ordered factor.
#' @param pos,neg The [targets] for all positive and for all negative answers,
#'   whichever stage gives them. A number is a precision. `NULL` means never to
#'   answer that class.
#' @param price What each stage costs for a case, in the order of `score` or by
#'   its names. By default each is taken to cost five times the one before.
#' @param cost_abstain What a case costs that no stage answers, in the units of
#'   `price`. By default the design takes five times the dearest stage, and the
#'   cost that is reported leaves it out.
#' @param direction `"higher"` if high scores point to the positive class,
#'   `"lower"` if low ones do; or a vector of those, named by score.
#' @param step What the thresholds are to be multiples of: one number, or one
#'   for each stage, as for `price`. `NA` leaves a stage free.
#' @inheritParams rule_reliable
#' @inheritParams roc_hull
#' @return A cascade, or a [set][isoroc_set] of them: see
#'   [tidy.isoroc_cascade_rule()]. If a target cannot be met, its class is never
#'   answered, with a warning of class `isoroc_unattainable`.
#' @inherit rule_reliable references
#' @examples
#' model <- glm(type ~ ., binomial, MASS::Pima.tr)
#' scored <- transform(MASS::Pima.te, risk = predict(model, MASS::Pima.te))
#' rule_cascade(
#'   scored, type, c(age, risk),
#'   pos = iso_specificity(0.9), neg = iso_sensitivity(0.9),
#'   price = c(1, 20), cost_abstain = 80, positive = "Yes"
#' )
#' @export
rule_cascade <- function(
  data,
  truth,
  score,
  pos = NULL,
  neg = NULL,
  confidence = NULL,
  price = NULL,
  cost_abstain = NULL,
  positive = NULL,
  direction = "higher",
  prevalence = NULL,
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster = NULL,
  step = NULL,
  joint = FALSE,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  data <- as_data(data)
  selections <- case_columns(truth, score, weights, cluster, labelled_prob)
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  if (is.null(pos) && is.null(neg)) {
    abort_isoroc("Give a target for the pathway: `pos`, `neg` or both.")
  }
  columns <- select_cases(spec, data)
  check_stages(columns$score)
  prices <- read_prices(price, cost_abstain, columns$score)
  steps <- read_steps(step, columns$score)
  spec$later_scores <- columns$score[-1]
  cases <- read_columns(spec, data, columns)
  groups <- data_groups(data)
  samples <- build_set(groups$key, names(groups$key), function(i) {
    own <- complete_cases(cases, groups$rows[[i]])
    own <- with_worst_scores(weigh_labels(own))
    if (ncol(groups$key) == 0 || !cases$both_seen) {
      check_both_classes(own)
    }
    new_result("sample", cases = own)
  })
  design_rules(
    samples,
    function(pos, neg, prevalence) {
      goal <- new_goal("reliable", targets = read_targets(pos, neg))
      new_request(goal, new_conditions(prevalence), confidence)
    },
    mget(c("pos", "neg", "prevalence")),
    joint,
    function(sample, request) {
      design_cascade(sample$cases, request, prices, steps)
    }
  )
}

# A list with a step, or NULL, for each of the `scores`.
read_steps <- function(step, scores) {
  if (is.null(step)) {
    return(vector("list", length(scores)))
  }
  fits <- if (is.null(names(step))) {
    length(step) %in% c(1, length(scores))
  } else {
    length(step) == length(scores) && setequal(names(step), scores)
  }
  if (!is.numeric(step) || !fits) {
    each <- enumerate(backtick(scores), max = 10)
    abort_isoroc(
      sprintf("`step` must be one number, or one for each of %s.", each),
      i = "`NA` leaves a stage free."
    )
  }
  step <- if (is.null(names(step))) step else step[scores]
  lapply(rep_len(step, length(scores)), function(x) {
    if (!is.na(x) || is.nan(x)) as_step(x)
  })
}

check_stages <- function(
  stages,
  fault = "`score` must select from 2 to %d columns, not %s.",
  most = 10
) {
  if (length(stages) < 2 || length(stages) > most) {
    abort_isoroc(
      sprintf(fault, most, format_count(length(stages))),
      i = if (is.character(stages) && length(stages) == 1) {
        "For one score, use `rule_reliable()`."
      }
    )
  }
}

# What the user gave, as `stages` and `abstention`; either may be NULL.
read_prices <- function(price, cost_abstain, scores) {
  if (is.null(price)) {
    check_unused(list(cost_abstain = cost_abstain), "`price`")
    return(list())
  }
  if (is.numeric(price) && length(price) != length(scores)) {
    abort_isoroc(
      sprintf(
        "`price` must have a number for each of %s.",
        enumerate(backtick(scores), max = 10)
      ),
      i = "What a case costs that no stage answers is `cost_abstain`."
    )
  }
  stages <- by_class(price, "price", scores)
  if (!is.null(cost_abstain)) {
    cost_abstain <- as_positive(cost_abstain, "cost_abstain")
  }
  compact(list(stages = stages, abstention = cost_abstain))
}

price_step <- 5

# The price of each stage and then of an abstention, with what was not given.
design_prices <- function(prices, n_stages) {
  stages <- prices$stages %||% price_step^(seq_len(n_stages) - 1)
  dearest <- if (max(stages) > 0) max(stages) else 1
  c(stages, prices$abstention %||% (price_step * dearest))
}

# A cascade has the `goal`, `conditions`, `about` and `counts` of a two-class
# rule, for the whole pathway, and:
#
# * `stages`: each with its `about`, its `zones`, any `step`, and the oriented
#   scores between which it `passes` a case on. That is NULL if it passes none
#   on, and an end is NA if there is none.
# * `flow`: the design cases by stage, answer and class.
# * `alone`: the abstention of each stage's score by itself.
design_cascade <- function(cases, request, prices, steps) {
  scores <- names(cases$scores)
  about <- about_cases(cases)
  about[c("direction", "levels")] <- list("higher", NULL)
  if (!is.null(request$confidence)) {
    check_certifiable(about, class_weights(cases))
  }
  problems <- Map(scores, steps, USE.NAMES = FALSE, f = function(score, step) {
    hull <- quiet_hull(with_models(cases, score), one_class = TRUE)
    request$goal$step <- step
    # The worst scores for rows that lack one would make it look reversed.
    checked <- has_both_classes(hull) && !score %in% cases$filled
    new_problem(if (checked) warn_if_reversed(hull) else hull, request)
  })
  request$goal$targets <- problems[[1]]$goal$targets
  terms <- list(prices = design_prices(prices, length(scores)), steps = steps)
  found <- solve_cascade(cases, problems[[1]], request, terms)
  rule <- new_result(
    "cascade_rule",
    stages = Map(scores, found$stages, steps, f = function(score, stage, step) {
      own <- with_models(cases, score)
      about <- with_unit_range(about_cases(own), oriented_scores(own)[[1]])
      c(settle_stage(stage, own, step), list(about = about, step = step))
    }),
    goal = found$goal,
    conditions = request$conditions,
    prices = prices,
    about = about,
    alone = vapply(problems, function(x) solved_measures(x)$abstention, 0),
    n_dropped = cases$n_dropped
  )
  rule$flow <- count_by_stage(rule, cases)
  rule$counts <- named_counts(colSums(rule$flow))
  rule <- certify(rule, request, problems[[1]]$hull)
  warn_of_shortfall(rule)
  rule$goal$hints <- NULL
  rule
}

count_by_stage <- function(rule, cases) {
  zone <- place(rule, vctrs::new_data_frame(cases$scores))[[1]]$zone
  size <- c(3L, length(rule$stages), 2L)
  cell <- zone + 3L * size[[2]] * (1L - as.integer(cases$is_positive))
  aperm(array(weigh_by(cases, cell, prod(size)), size), c(2, 1, 3))
}
