#' The risk-coverage curve
#'
#' A model that answers only the cases of which it is surest errs less. The
#' curve shows by how much: its *coverage* is the share of cases answered, and
#' its *risk* the share of those answers that are wrong. A lower curve is a
#' better model, or a better score of how sure it is.
#'
#' The `area` is the mean risk when the surest 1, 2, ..., n cases are answered.
#' Tied cases count as if they came in a random order. With weights that are not
#' frequencies it is the integral over the coverage.
#'
#' To compare models, give several columns of `score`, group the data by a
#' column that names the model, or join curves with `c()`.
#'
#' @inheritParams rule_selective
#' @param precision,accuracy,confidence If given, the curve marks the rule that
#'   [rule_selective()] gives for them. With `precision` that has a threshold
#'   for each class, and may lie off the curve.
#' @param x,object A result of `risk_coverage()`.
#' @return A curve, or a [set][isoroc_set] of curves.
#'
#'   `tidy()` has a row for each distinct score, the surest first, with the
#'   `threshold`, `coverage` and `risk`. `glance()` has the cases `n`, the
#'   `area`, the `risk` when all are answered, `n_dropped` and, for a marked
#'   rule, its `rule_coverage`, `rule_risk` and `confidence`. All but the last
#'   describe these data, and are no promise for new ones. The plot cuts off any
#'   spike of risk within the first 2% of the coverage.
#' @inherit rule_chow references
#' @examples
#' curve_of <- function(formula) {
#'   posterior <- MASS::lda(formula, iris, CV = TRUE)$posterior
#'   scored <- data.frame(iris[5], posterior)
#'   risk_coverage(scored, Species, !Species, accuracy = 0.8, confidence = 0.9)
#' }
#' curves <- c(
#'   length = curve_of(Species ~ Sepal.Length),
#'   both = curve_of(Species ~ Sepal.Length + Sepal.Width)
#' )
#' curves
#' autoplot(curves)
#' @export
risk_coverage <- function(
  data,
  truth,
  probabilities = NULL,
  precision = NULL,
  accuracy = NULL,
  confidence = NULL,
  prediction = NULL,
  score = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  data <- as_data(data)
  selections <- case_columns(
    truth,
    probabilities,
    prediction,
    score,
    weights,
    cluster,
    labelled_prob
  )
  spec <- case_spec(selections, positive = NULL, na_rm, frequency, direction)
  request <- if (!is.null(precision %||% accuracy %||% confidence)) {
    selective_request(precision, accuracy, confidence)
  }
  map_predictions(spec, data, function(cases, about) {
    new_result(
      "risk_coverage",
      tally = tally_cases(cases),
      about = about,
      rule = if (!is.null(request)) design_selective(cases, about, request),
      n_dropped = cases$n_dropped
    )
  })
}

# The cuts that answer something, with the cases `answered` and the `wrong`.
coverage_counts <- function(curve) {
  cuts <- lapply(cpp_curve(curve$tally, 0), `[`, -1)
  list(
    threshold = cuts$threshold,
    answered = cuts$tp + cuts$fp,
    wrong = cuts$fp
  )
}

#' @rdname risk_coverage
#' @export
tidy.isoroc_risk_coverage <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  counts <- coverage_counts(x)
  new_table(
    threshold = user_scores(counts$threshold, x$about),
    coverage = counts$answered / max(counts$answered),
    risk = counts$wrong / counts$answered
  )
}

#' @rdname risk_coverage
#' @export
glance.isoroc_risk_coverage <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  counts <- coverage_counts(x)
  n <- max(counts$answered)
  rule <- if (!is.null(x$rule)) glance(x$rule)
  new_table(
    n = n,
    area = cpp_risk_area(x$tally, !is_weighted(x)),
    risk = max(counts$wrong) / n,
    n_dropped = x$n_dropped,
    rule_coverage = 1 - (rule$abstention %||% NA_real_),
    rule_risk = 1 - (rule$accuracy %||% NA_real_),
    confidence = rule$confidence %||% NA_real_
  )
}

#' @export
facts_of.isoroc_risk_coverage <- function(x, ...) {
  check_no_dots(...)
  summary <- glance(x)
  rule <- x$rule
  marked <- format_percent(c(summary$rule_coverage, summary$rule_risk))
  new_facts(
    sprintf(
      "Risk-coverage curve for %s (%s)",
      count_of(length(x$about$labels), "class", "classes"),
      describe_size(summary$n, x)
    ),
    coverage_block(tidy(x)),
    new_document(
      paragraph(
        sprintf("The area under the curve is %s.", format_number(summary$area)),
        shown(sample_sentences(x), "printout")
      ),
      if (!is.null(rule)) {
        paragraph(
          setting(sprintf("The rule is for %s.", describe_asked(rule))),
          sprintf("Its coverage is %s, and its risk %s.", marked[1], marked[2]),
          shown(describe_promise(rule), "printout")
        )
      }
    ),
    "risk-coverage curves",
    c(
      Area = format_number(summary$area),
      `Risk at full coverage` = format_percent(summary$risk),
      if (!is.null(rule)) {
        rlang::set_names(marked, c("Rule's coverage", "Rule's risk"))
      }
    )
  )
}

coverage_block <- function(curve) {
  marks <- c(0.25, 0.5, 0.75, 0.9, 1) - 1e-12
  rows <- curve[unique(findInterval(marks, curve$coverage) + 1), ]
  table_block(
    list(
      Coverage = format_percent(rows$coverage),
      Risk = format_percent(rows$risk)
    ),
    left = 0,
    caption = "Some points of the risk-coverage curve."
  )
}
