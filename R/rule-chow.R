#' Chow's rule: from costs alone
#'
#' If the scores are true probabilities, the cheapest answer for each case
#' follows from the costs, with no design data. If they are not, the rule is not
#' the cheapest: use [rule_min_cost()].
#'
#' With two classes the result is an ordinary two-threshold rule (Theorem 13).
#' On the posterior odds its thresholds are
#' `(cost_fp - cost_abstain[2]) / (cost_abstain[1] + benefit_tp)` and
#' `(cost_abstain[2] + benefit_tn) / (cost_fn - cost_abstain[1])`. If the first
#' is not above the second, abstaining cannot pay: a message says so, and there
#' is one threshold. Each is rounded to a short number, by at most 0.05% and
#' outwards, so that a probability of 2/3 still meets a threshold of 2/3.
#'
#' With two classes, any cost or benefit may be a column of the cases: see
#' [isoroc_row_costs].
#'
#' With more classes, each case gets the decision of least expected cost
#' (equation 18). Ties go to answering, and then to the earlier class.
#' `predict()`, `augment()` and [assess()] then take a matrix or data frame with
#' a column of probabilities for each class, named by its label or `.pred_` and
#' its label. Each row must sum to 1, within 0.005 for each class and at most
#' 0.1, which allows for rounding. The limit is 5,000 classes; for [as_sql()] it
#' is 200, unless an error's cost depends on the true class alone.
#'
#' @param cost_abstain The cost of giving no answer: one number, or one for each
#'   true class.
#' @param labels The class labels, the positive one first. The default also
#'   matches logical and 0/1 truth. With more than two and no `costs`, every
#'   error costs 1.
#' @param scale What the scores are: the `"probability"` of the positive class,
#'   its `"odds"`, or a `"likelihood_ratio"`. Probabilities and odds must be
#'   calibrated for the cases on which the rule is used.
#' @param prevalence The share of positives. Likelihood ratios need it, unless a
#'   `hull` gives it.
#' @param costs In place of the other costs and the benefits, a square matrix
#'   with a row for each decision and a column for each true class. Its names
#'   are the labels. A benefit is a negative cost on the diagonal.
#' @param hull A hull of such scores, or a [set][isoroc_set]. It gives the
#'   rule its labels, columns, counts and plots. The thresholds are then rounded
#'   so that its scores keep their answers.
#' @param step For two classes, each threshold moves to the nearest multiple of
#'   this within its own zone.
#' @inheritParams rule_min_cost
#' @return A rule; without `hull`, its counts are `NA` and `autoplot()` shows
#'   the cost of each answer. For more than two classes, see
#'   [tidy.isoroc_multiclass_rule()].
#' @references Chow, C. K. (1970). On optimum recognition error and reject
#'   tradeoff. *IEEE Transactions on Information Theory*, 16(1), 41-46.
#' @examples
#' rule <- rule_chow(cost_abstain = 0.2, cost_fn = 4, labels = c("ill", "well"))
#' rule
#' predict(rule, c(0.01, 0.3, 0.9))
#'
#' posterior <- predict(MASS::lda(Species ~ Sepal.Length, iris))$posterior
#' three <- rule_chow(cost_abstain = 0.3, labels = levels(iris$Species))
#' table(predict(three, posterior), iris$Species)
#' @export
rule_chow <- function(
  cost_abstain,
  cost_fp = 1,
  cost_fn = 1,
  benefit_tp = 0,
  benefit_tn = 0,
  labels = NULL,
  scale = "probability",
  prevalence = NULL,
  costs = NULL,
  hull = NULL,
  step = NULL,
  ...
) {
  check_no_dots(...)
  check_given(cost_abstain)
  check_choice(scale, "scale", names(scale_names))
  if (!is.null(labels)) {
    labels <- read_class_labels(labels)
  }
  given <- mget(c(price_args, condition_args))
  if (has_row_costs(given)) {
    return(chow_by_row(given, costs, labels, scale, hull, step))
  }
  if (!is.null(costs) || length(labels) > 2) {
    others <- list(cost_fp, cost_fn, benefit_tp, benefit_tn)
    if (!identical(others, list(1, 1, 0, 0))) {
      abort_isoroc(
        "With `costs`, or more than two classes, put every cost in `costs`."
      )
    }
    costs <- read_cost_matrix(costs, labels)
    labels <- colnames(costs)
    cost_abstain <- by_class(cost_abstain, "cost_abstain", labels)
    if (length(labels) > 2) {
      check_unused(list(step = step), "two classes")
      return(new_multiclass_rule(costs, cost_abstain, scale, prevalence, hull))
    }
    given <- two_class_costs(costs, cost_abstain, prevalence)
  } else if (any(names(cost_abstain) %in% labels)) {
    given$cost_abstain <- by_class(cost_abstain, "cost_abstain", labels)
  }
  ask <- function(...) price_request("chow", step, ...)
  if (is.null(hull)) {
    return(chow_alone(rlang::exec(ask, !!!given), scale, labels))
  }
  map_asked(as_hull_arg(hull), given, ask, function(hull, request) {
    check_one_score(hull)
    hull$about <- chow_about(hull, scale, labels)
    conditions <- hull_conditions(request$conditions, hull)
    prior <- resolve_conditions(conditions, total_of(hull$vertices))$prevalence
    zones <- chow_zones(request$goal, conditions, scale, prior)
    rule <- new_rule(hull, zones, conditions, request$goal, from_cuts = FALSE)
    with_short_thresholds(rule)
  })
}

chow_by_row <- function(given, costs, labels, scale, hull, step) {
  if (!is.null(costs) || length(labels) > 2) {
    abort_isoroc(
      "A cost can be a column only for two classes, without `costs`."
    )
  }
  ask <- function(...) read_row_costs(step = step, given = given, ...)
  if (is.null(hull)) {
    asked <- rlang::exec(ask, !!!given)
    return(new_priced_rule(asked, bare_about(asked, scale, labels)))
  }
  map_asked(as_hull_arg(hull), given, ask, function(hull, asked) {
    new_priced_rule(asked, chow_about(hull, scale, labels), hull)
  })
}

# The arguments of price_request(), from a matrix.
two_class_costs <- function(costs, cost_abstain, prevalence) {
  errors <- list(cost_fn = costs[2, 1], cost_fp = costs[1, 2])
  right <- diag(costs)
  if (any(right >= errors | right > cost_abstain)) {
    abort_isoroc(paste(
      "In `costs`, a right answer must cost less than an error, and no",
      "more than abstaining."
    ))
  }
  c(errors, mget(c("cost_abstain", "prevalence", "right")))
}

chow_zones <- function(goal, conditions, scale, prior) {
  mixes <- cpp_chow(prices_of(goal, conditions))$mixes
  thresholds <- switch(
    scale,
    probability = mixes$tp / (mixes$tp + mixes$fp),
    odds = mixes$tp / mixes$fp,
    likelihood_ratio = mixes$tp / mixes$fp * (1 - prior) / prior
  )
  outwards <- if (thresholds[[1]] == thresholds[[2]]) -1 else c(-1, 1)
  thresholds <- include_ties(thresholds, outwards)
  if (!is.null(goal$step)) {
    thresholds <- unlist(Map(next_on_grid, thresholds, -outwards, goal$step))
  }
  fixed_zones(thresholds[[1]], thresholds[[2]])
}

# A score that ties with a threshold is answered, however either was rounded:
# 1 - 0.18 is not 0.82. So a threshold moves `outwards`, to the short decimal
# that it stands for, or else by its rounding error.
include_ties <- function(thresholds, outwards) {
  error <- 4 * .Machine$double.eps
  short <- as.double(sprintf("%.12g", thresholds))
  is_short <- short == thresholds | abs(short / thresholds - 1) <= error
  moved <- ifelse(is_short, short, thresholds * (1 + outwards * error))
  outwards * pmax(outwards * moved, outwards * thresholds)
}

chow_alone <- function(request, scale, labels) {
  about <- bare_about(request, scale, labels)
  conditions <- request$conditions
  zones <- chow_zones(request$goal, conditions, scale, conditions$prevalence)
  with_short_thresholds(bare_rule(zones, request$goal, conditions, about))
}

bare_about <- function(request, scale, labels) {
  if (scale == "likelihood_ratio" && is.null(request$conditions$prevalence)) {
    abort_isoroc("Thresholds for likelihood ratios need `prevalence`.")
  }
  c(new_about(classes_from(labels)), scale = scale)
}

chow_about <- function(hull, scale, labels) {
  about <- hull$about
  check_scored(about)
  if (about$direction != "higher" || !is.null(about$levels)) {
    abort_isoroc(
      "Chow's rule needs numeric scores that rise with the positive class."
    )
  }
  check_hull_labels(labels, about)
  about$scale <- scale
  check_scale(range(hull$tally$pos, hull$tally$neg), about)
  about
}

#' @export
describe_goal.isoroc_goal_chow <- function(goal, rule) {
  list(
    name = "Chow's rule",
    plural = "Chow's rules",
    sentences = c(
      method("The thresholds followed from the costs.", cite = "Chow, 1970"),
      describe_priced(goal, rule),
      scale_caveat(rule$about)
    )
  )
}

scale_caveat <- function(about) {
  caveat(sprintf(
    "The rule is the cheapest only if each score is the true %s.",
    scale_names[about$scale]
  ))
}
