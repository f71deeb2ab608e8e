#' Tables, predictions and plot of a cascade
#'
#' All figures are on the design data, and shares are at the cascade's
#' prevalence.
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
#' @param x,object A result of [rule_cascade()].
#' @param what `"stages"`, or `"targets"` as for [any rule][tidy.isoroc_rule].
#' @param ... Must be empty.
#' @return `tidy()` has a row for each `stage`, named after its score.
#' * `threshold_pos`, `threshold_neg`: as for [any rule][tidy.isoroc_rule].
#' * `reached`, `answered`, `abstention`: the shares of all cases that come to
#'   the stage, that it answers, and that end there without an answer.
#' * `tp`, `fp`, `tn`, `fn`: its answers.
#' * `price`, and the `abstention_alone` and `cost_alone` of a rule on its score
#'   alone, with the same targets and confidence.
#'
#' `glance()` has one row for the pathway: `n_stages`, the counts and rates of
#' [any rule][tidy.isoroc_rule], the `cost` of a case at the stated prices, and
#' the `confidence` and `approximate` of its guarantee.
#'
#' `autoplot()` shows what each stage does with the cases that reach it.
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
  price <- x$prices$stages %||% rep(NA_real_, length(x$stages))
  thresholds <- lapply(x$stages, function(stage) {
    found <- user_scores(thresholds_of(stage$zones), stage$about)
    new_table(threshold_pos = found[1], threshold_neg = found[2])
  })
  new_table(
    stage = names(x$stages),
    stack_tables(thresholds),
    reached = shares_reaching(x),
    answered = shares[, 1] + shares[, 2],
    abstention = shares[, 3],
    tp = x$flow[, 1, 1],
    fp = x$flow[, 1, 2],
    tn = x$flow[, 2, 2],
    fn = x$flow[, 2, 1],
    price = price,
    abstention_alone = x$alone,
    cost_alone = price + (x$prices$abstention %||% 0) * x$alone
  )
}

# The share of all cases that end at each stage (rows) with each answer.
flow_shares <- function(rule) {
  share <- rule_conditions(rule)$share
  rowSums(sweep(rule$flow, 3, share, `*`), dims = 2)
}

shares_reaching <- function(rule) {
  reaching <- rev(cumsum(rev(rowSums(flow_shares(rule)))))
  reaching / reaching[[1]]
}

#' @rdname tidy.isoroc_cascade_rule
#' @export
glance.isoroc_cascade_rule <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  rates <- measure_counts(x$counts, x$conditions)
  shown <- c("abstention", "ppv", "npv", "accuracy")
  certificate <- certificate_columns(x)
  new_table(
    n_stages = length(x$stages),
    !!!x$counts,
    !!!rates[c(shown, "sensitivity", "specificity", "prevalence")],
    cost = sum((x$prices$stages %||% NA) * shares_reaching(x)) +
      (x$prices$abstention %||% 0) * rates$abstention,
    confidence = certificate$confidence,
    n_dropped = x$n_dropped,
    approximate = certificate$approximate
  )
}

# A column for each stage.
#' @export
read_inputs.isoroc_cascade_rule <- function(rule, new_data, score) {
  check_data(new_data, "new_data")
  columns <- names(rule$stages)
  if (!is_unset(score)) {
    columns <- select_columns(new_data, score, "score")
    check_stage_count(columns, rule)
  }
  check_column(new_data, columns[[1]], "score")
  scores <- Map(rule$stages, columns, f = function(stage, column) {
    if (!column %in% names(new_data)) {
      return(rep(NA_real_, nrow(new_data)))
    }
    check_column(new_data, column, "score")
    read_rule_score(new_data[[column]], column, stage$about)
  })
  vctrs::new_data_frame(scores)
}

check_stage_count <- function(columns, rule) {
  if (length(columns) != length(rule$stages)) {
    abort_isoroc(sprintf(
      "`score` must select a column for each of the %d stages, not %d.",
      length(rule$stages),
      length(columns)
    ))
  }
}

#' @export
rule_name.isoroc_cascade_rule <- function(rule) "a cascade"

#' @export
sql_inputs.isoroc_cascade_rule <- function(rule, sql) {
  columns <- sql$columns(names(rule$stages))
  list(nodes = Map(sql_score_node, list(sql), columns, input_abouts(rule)))
}

# A node for each stage that a case can reach.
#' @export
branches_of.isoroc_cascade_rule <- function(rule) {
  nodes <- Map(two_sided_branches, unname(rule$stages), seq_along(rule$stages))
  last <- Position(function(node) all(is.na(node$goto)), nodes)
  vctrs::vec_rbind(!!!nodes[seq_len(last)])
}

#' @export
design_counts.isoroc_cascade_rule <- function(rule) {
  c(t(rowSums(rule$flow, dims = 2)))
}

# Those of the whole pathway, and then of its stages.
#' @export
list_ratios.isoroc_cascade_rule <- function(rule, cells, answered) {
  zones <- zones_of(rule)
  stage <- zone_parts(seq_len(nrow(zones)), rule)$stage
  mix <- class_mix(rule$conditions)
  # `top` and `bottom` have a number for each zone, `classes` for each class.
  at_mix <- function(make, metric, top, bottom = 1, classes = 1, ...) {
    values <- function(x, each) {
      cell_values(outer(rep_len(x, nrow(zones)), each), cells)
    }
    make(
      metric,
      values(top, classes * mix$each),
      values(bottom, mix$each),
      within_classes = mix$within_classes,
      ...
    )
  }
  ends <- range(stage[zones$possible])
  reaching <- lapply(seq_along(rule$stages)[-1], function(i) {
    # Otherwise the rule itself makes it all cases, or none.
    varies <- ends[[1]] < i && i <= ends[[2]]
    at_mix(
      ratio,
      paste0("reached_", i),
      stage >= i,
      label = paste("reaches", score_name(rule$stages[[i]]$about)),
      rank = if (varies) 6 else NA_real_
    )
  })
  prices <- rule$prices
  cost <- if (!is.null(prices$stages)) {
    silence <- (zones$answer == 3) * (prices$abstention %||% 0)
    paid <- cumsum(prices$stages)[stage] + silence
    list(at_mix(price_ratio, "cost", paid))
  }
  risks <- lapply(seq_len(nrow(zones)), function(i) {
    own <- seq_len(nrow(zones)) == i
    label <- paste0(bare_label(zones$label[[i]]), ": risk")
    at_mix(ratio, paste0("risk_", zones$id[[i]]), own, own, 1:0, label = label)
  })
  c(NextMethod(), reaching, cost, risks)
}
