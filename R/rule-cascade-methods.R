#' Tables, predictions and plot of a cascade
#'
#' All figures are on the design data, and shares are at the cascade's
#' prevalence. A chain that was given no `data` has `NA` for most of them.
#'
#' @section New cases:
#' [predict()][predict.isoroc_rule] and `augment()` need a later stage's score
#' only for the cases that reach it. For the others it may be `NA`, and the
#' whole column may be absent. `augment()` adds `.stage` beside `.decision`: a
#' factor of the last stage that each case reached. Where `.decision` is `NA`,
#' that stage's score is the one to get next.
#'
#' [assess()] gives the pathway's figures, with the share of cases that reach
#' each later stage (`reached_2`, ...), the risk in each stage's zones
#' (`risk_neg_1`, ...) and, with prices, the `cost` of a case. To compare a
#' cascade with another or with a two-class rule, join them with `c()` for
#' [compare_rules()].
#'
#' @param x,object A result of [rule_cascade()] or [chain_rules()].
#' @param what `"stages"`, or `"targets"` as for [any rule][tidy.isoroc_rule].
#' @param ... Must be empty.
#' @return `tidy()` has a row for each `stage`, named after its score or as in
#' [chain_rules()].
#' * `threshold_pos`, `threshold_neg`: as for [any rule][tidy.isoroc_rule]. A
#'   chain among many classes has none.
#' * `reached`, `answered`, `abstention`: the shares of all cases that come to
#'   the stage, that it answers, and that end there without an answer.
#' * `tp`, `fp`, `tn`, `fn`: its answers; among many classes, `n_right` and
#'   `n_wrong`.
#' * `price`, and the `abstention_alone` and `cost_alone` of a rule on its score
#'   alone, with the same targets and confidence.
#'
#' `glance()` has one row for the pathway: `n_stages`, the counts and rates of
#' [any rule][tidy.isoroc_rule], the `cost` of a case at the stated prices, and
#' the `confidence` and `approximate` of its guarantee. Among many classes its
#' counts and rates are `n`, `abstention` and `accuracy`.
#'
#' `autoplot()` shows what each stage does with the cases that reach it. A
#' chain without `data` shows the plots of its rules side by side.
#' @inherit rule_reliable references
#' @examples
#' model <- glm(type ~ ., binomial, MASS::Pima.tr)
#' scored <- transform(MASS::Pima.te, risk = predict(model, MASS::Pima.te))
#' cascade <- rule_cascade(
#'   scored, type, c(glu, risk),
#'   pos = 0.8, neg = 0.9, positive = "Yes"
#' )
#' tidy(cascade)
#' autoplot(cascade)
#'
#' # Who needs the second stage?
#' augment(cascade, data.frame(glu = c(70, 130, 190)))
#' @export
tidy.isoroc_cascade_rule <- function(x, what = "stages", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("stages", "targets"))
  if (what == "targets") {
    return(target_table(x))
  }
  shares <- flow_shares(x)
  silent <- n_answers(x)
  price <- x$prices$stages %||% rep(NA_real_, length(x$stages))
  new_table(
    stage = names(x$stages),
    if (has_positive_class(x)) {
      stack_tables(lapply(stage_rules(x), stage_thresholds))
    },
    reached = shares_reaching(x),
    answered = rowSums(shares[, -silent, drop = FALSE]),
    abstention = shares[, silent],
    stage_counts(x),
    price = price,
    abstention_alone = x$alone,
    cost_alone = price + rowSums(x$alone %o% c(x$prices$abstention, double()))
  )
}

stage_thresholds <- function(stage) {
  at <- if (has_one_score(stage)) thresholds_of(stage$zones) else NA_real_
  found <- user_scores(at, stage$about)
  new_table(threshold_pos = found[1], threshold_neg = found[2])
}

# A `flow` has the cases by stage, answer and class. Among many classes, its
# classes are the right answers and the others.
stage_counts <- function(rule) {
  flow <- rule$flow
  if (!has_positive_class(rule)) {
    counts <- apply(flow[, -n_answers(rule), , drop = FALSE], c(1, 3), sum)
    return(new_table(n_right = counts[, 1], n_wrong = counts[, 2]))
  }
  new_table(
    tp = flow[, 1, 1],
    fp = flow[, 1, 2],
    tn = flow[, 2, 2],
    fn = flow[, 2, 1]
  )
}

# The share of all cases that end at each stage (rows) with each answer.
flow_shares <- function(rule) {
  conditions <- rule[["conditions"]] %||% new_conditions()
  share <- resolve_conditions(conditions, apply(rule$flow, 3, sum))$share
  rowSums(sweep(rule$flow, 3, share, `*`), dims = 2)
}

shares_reaching <- function(rule) {
  if (!has_design(rule)) {
    return(c(1, rule$alone[[1]])[seq_along(rule$stages)])
  }
  reaching <- rev(cumsum(rev(rowSums(flow_shares(rule)))))
  reaching / reaching[[1]]
}

#' @rdname tidy.isoroc_cascade_rule
#' @export
glance.isoroc_cascade_rule <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  shown <- c("abstention", "ppv", "npv", "accuracy")
  shown <- c(shown, "sensitivity", "specificity", "prevalence")
  rates <- if (has_positive_class(x)) {
    c(x$counts, measure_counts(x$counts, x$conditions)[shown])
  } else {
    counts <- colSums(stage_counts(x))
    list(
      n = sum(x$flow),
      abstention = 1 - sum(counts) / sum(x$flow),
      accuracy = share_of(counts[[1]], sum(counts))
    )
  }
  certificate <- certificate_columns(x)
  new_table(
    n_stages = length(x$stages),
    !!!rates,
    cost = sum(
      (x$prices$stages %||% NA) * shares_reaching(x),
      x$prices$abstention * rates$abstention
    ),
    confidence = certificate$confidence,
    n_dropped = x$n_dropped,
    approximate = certificate$approximate
  )
}
