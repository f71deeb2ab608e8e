# tools/peer-intervals.R writes the answers.
answers_of <- function(name) {
  read.csv(test_path("fixtures", paste0(name, ".csv")))
}

test_that("a cut-off is one of cutpointr's best", {
  answers <- answers_of("cutpointr")
  pima <- transform(MASS::Pima.te, low = -bmi)
  goals <- list(
    youden = list("youden"),
    errors = list(),
    cost = list(cost_fn = 4),
    sensitivity = list(iso_sensitivity(0.9)),
    specificity = list(iso_specificity(0.9))
  )
  for (best in split(answers, answers[c("criterion", "score")])) {
    score <- best$score[[1]]
    direction <- if (score == "low") "lower" else "higher"
    hull <- roc_hull(pima, type, !!score, "Yes", direction)
    goal <- goals[[best$criterion[[1]]]]
    ours <- glance(on_scores(do.call(rule_cutoff, c(list(hull), goal))))
    theirs <- best[match(ours$threshold_pos, best$threshold), ]
    expect_equal(
      c(ours$sensitivity, ours$specificity, glance(hull)$auc),
      c(theirs$sensitivity, theirs$specificity, theirs$auc)
    )
  }
})

test_that("AUCs and their differences have pROC's variances", {
  answers <- answers_of("proc")
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, !!answers$score), "Yes")
  expect_equal(
    confint(hulls, method = "delong")[-1, ],
    as.matrix(answers[c("lower", "upper")]),
    ignore_attr = TRUE
  )
  rows <- tidy(compare_rules(rule_cutoff(hulls), MASS::Pima.te))
  rows <- rows[rows$metric == "auc" & rows$first == "glu", ]
  # Zou and Donner's limits, with the correlation that pROC's widths imply.
  own <- c(confint(hulls, method = "delong") %*% c(-1, 1))
  paired <- answers$paired_upper - answers$paired_lower
  r <- (own[[1]]^2 + own[-1]^2 - paired^2) / (2 * own[[1]] * own[-1])
  margins <- unname(abs(confint(hulls) - glance(hulls)$auc))
  reach <- function(a, b) sqrt(a^2 + b^2 - 2 * r * a * b)
  centre <- answers$paired_lower + paired / 2
  expect_equal(rows$lower, centre - reach(margins[1, 2], margins[-1, 1]))
  expect_equal(rows$upper, centre + reach(margins[1, 1], margins[-1, 2]))
})
