#' Chow's rule for more than two classes
#'
#' The methods of what [rule_chow()] gives for more than two classes, and of its
#' [assess()]ment. Its intervals are Clopper-Pearson's.
#'
#' @param x,object The rule, or its assessment.
#' @param new_data A matrix or data frame with a column of probabilities for
#'   each class. A matrix without column names has them in the order of the
#'   labels.
#' @param what `"costs"`, or `"targets"`, of which this rule has none.
#' @inheritParams predict.isoroc_rule
#' @return `predict()` gives a factor of the labels and `abstain_label`, with
#'   `NA` for a row that has a missing value; `augment()` adds it as
#'   `.decision`.
#'
#'   For the rule, `tidy()` has each `decision`, `truth` and `cost`, and
#'   `glance()` has `n_classes`, and the `confidence` and `approximate` of any
#'   rule. For an assessment, `tidy()` has each `metric`
#'   with `estimate`, `lower` and `upper`, and `glance()` has `n`, `abstention`,
#'   `accuracy`, `cost`, `cost_classified` and `n_dropped`. `autoplot()` draws
#'   the table of costs, or of counts.
#' @inherit rule_chow references
#' @examples
#' model <- MASS::lda(Species ~ Sepal.Length + Petal.Length, iris)
#' scored <- data.frame(iris[5], predict(model)$posterior)
#' rule <- rule_chow(cost_abstain = 0.1, labels = levels(iris$Species))
#' assess(rule, scored, truth = Species)
#' @export
tidy.isoroc_multiclass_rule <- function(x, what = "costs", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("costs", "targets"))
  if (what == "targets") target_table(x) else cell_table(x$costs, "cost")
}

new_multiclass_rule <- function(costs, cost_abstain, scale, prevalence, hull) {
  if (scale != "probability" || !is.null(prevalence) || !is.null(hull)) {
    abort_isoroc(
      "`scale`, `prevalence` and `hull` are for two classes.",
      i = "With more, the rule takes posterior probabilities."
    )
  }
  costs <- rbind(costs, cost_abstain)
  rownames(costs)[[nrow(costs)]] <- silent_label(colnames(costs))
  new_result("multiclass_rule", costs = costs)
}

cell_table <- function(cells, name) {
  new_table(
    decision = rownames(cells)[row(cells)],
    truth = colnames(cells)[col(cells)],
    !!name := c(cells)
  )
}

#' @rdname tidy.isoroc_multiclass_rule
#' @export
predict.isoroc_multiclass_rule <- function(
  object,
  new_data,
  abstain_label = "abstain",
  type = "factor",
  ...
) {
  check_no_dots(...)
  predict.isoroc_result(object, new_data, NULL, abstain_label, type)
}

#' @rdname tidy.isoroc_multiclass_rule
#' @export
augment.isoroc_multiclass_rule <- function(
  x,
  new_data,
  abstain_label = "abstain",
  type = "factor",
  ...
) {
  check_no_dots(...)
  augment.isoroc_result(x, new_data, NULL, abstain_label, type)
}

#' @export
rule_name.isoroc_multiclass_rule <- function(rule) "Chow's rule"

#' @export
answer_labels.isoroc_multiclass_rule <- function(rule) colnames(rule$costs)

#' @export
read_inputs.isoroc_multiclass_rule <- function(rule, new_data, score) {
  check_unused(list(score = score), "two-class rules")
  table <- read_probabilities(new_data, answer_labels(rule), "new_data")
  vctrs::new_data_frame(list(probabilities = table), n = nrow(table))
}

# The answer of least expected cost.
#' @export
derive_inputs.isoroc_multiclass_rule <- function(rule, inputs) {
  list(cpp_cheapest_decisions(c(t(rule$costs)), inputs$probabilities))
}

#' @export
sql_inputs.isoroc_multiclass_rule <- function(rule, sql) {
  gains <- chow_gains(rule$costs)
  columns <- sql$columns(column_spellings(answer_labels(rule)))
  numbers <- vapply(columns, sql$number, "", USE.NAMES = FALSE)
  sums <- apply(gains, 1, function(row) {
    kept <- row != 0
    terms <- paste(sql$literal(row[kept]), "*", numbers[kept], recycle0 = TRUE)
    sql_chain(c(if (!any(kept)) "0", terms), " + ")
  })
  list(
    nodes = list(sql_greatest_node(sql, sums)),
    guard = sql_probability_guard(sql, columns)
  )
}

# Chow's decision is the row whose sum, weighed by the probabilities, is the
# greatest. A row's terms have one sign, and each row is worse by a hair than
# the one before, so that rounding cannot break a tie. If an error's cost
# depends on the true class alone, an answer's row has just one term.
chow_gains <- function(costs, most = 200) {
  classes <- ncol(costs)
  excess <- sweep(costs, 2, apply(costs, 2, min))
  errors <- apply(excess[-(classes + 1), ], 2, max)
  saved <- sweep(-excess, 2, errors, `+`)
  hair <- 1e-13 * (seq_len(classes + 1) - 1)
  is_plain <- all(saved[-(classes + 1), ] == diag(errors)) &&
    all(excess[classes + 1, ] > 0)
  if (is_plain) {
    return(saved * (1 - hair))
  }
  if (classes > most) {
    abort_isoroc(
      sprintf(
        "The SQL would hold %s costs: the limit is %d classes.",
        format_count(length(costs)),
        most
      ),
      i = "There is none if an error's cost depends on the true class alone."
    )
  }
  -excess * (1 + hair)
}

#' @export
branches_of.isoroc_multiclass_rule <- function(rule) {
  new_branches(1L, seq_len(nrow(rule$costs)), by_class = TRUE)
}

#' @export
list_ratios.isoroc_multiclass_rule <- function(rule, cells, answered) {
  paid <- rule$costs[cbind(cells$zone, cells$class)]
  given <- cells$zone <= ncol(rule$costs)
  is_error <- given & cells$zone != cells$class
  c(
    class_ratios(rule, cells),
    list(
      price_ratio("cost", rule$costs, 1),
      price_ratio("cost_classified", ifelse(is_error, paid, 0), given)
    )
  )
}

#' @export
glance.isoroc_multiclass_rule <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(n_classes = ncol(x$costs), !!!certificate_columns(x))
}
