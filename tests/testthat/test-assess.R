pima_rule <- function(...) {
  hull <- roc_hull(MASS::Pima.tr, "type", "glu", positive = "Yes")
  rule_reliable(hull, ...)
}

row_of <- function(assessment, metric) {
  table <- tidy(assessment)
  unlist(
    table[table$metric == metric, c("estimate", "lower", "upper")],
    use.names = FALSE
  )
}

test_that("on the design data it repeats the rule's own figures", {
  for (randomize in c(FALSE, TRUE)) {
    rule <- pima_rule(
      0.6,
      0.93,
      prevalence = 0.2,
      cost_fn = 2,
      randomize = randomize
    )
    checked <- assess(rule, MASS::Pima.tr)
    shared <- setdiff(names(glance(checked)), "n_dropped")
    expect_equal(glance(checked)[shared], glance(rule)[shared])
    expect_match(printed(checked), "flatter the rule")
  }
})

test_that("exact intervals are binom.test()'s", {
  rule <- pima_rule(0.7, iso_sensitivity(0.9))
  checked <- assess(rule, MASS::Pima.te, level = 0.9)
  n <- glance(checked)
  expect_equal(
    unname(counts_of(checked)),
    c(table(predict(rule, MASS::Pima.te), MASS::Pima.te$type))[c(
      4,
      1,
      2,
      5,
      6,
      3
    )]
  )
  exact <- function(k, n) c(k / n, binom.test(k, n, conf.level = 0.9)$conf.int)
  expect_equal(row_of(checked, "precision_pos"), exact(n$tp, n$tp + n$fp))
  expect_equal(row_of(checked, "sensitivity"), exact(109 - n$fn, 109))
  expect_equal(row_of(checked, "abstention"), exact(n$up + n$un, 332))
  expect_equal(
    row_of(checked, "accuracy"),
    exact(n$tp + n$tn, 332 - n$up - n$un)
  )
  expect_equal(tidy(checked)$target[1:3], c(0.7, 0.9, NA))
  expect_equal(
    tidy(checked)$met[1:2],
    tidy(checked)$estimate[1:2] >= c(0.7, 0.9)
  )
})

test_that("a stated prevalence reweights, and its intervals cover", {
  withr::local_seed(1)
  hull <- hull_of(normal_sample(2000))
  rule <- rule_reliable(
    hull,
    iso_f(0.55, 0.5),
    iso_likelihood_ratio(0.1),
    prevalence = 0.1
  )
  a <- glance(rule)$threshold_pos
  b <- glance(rule)$threshold_neg
  y <- 1 - pnorm(c(a, b), 2)
  x <- 1 - pnorm(c(a, b))
  truth <- c(
    f_pos = table_metric(iso_f(1, 0.5), "pos", x[1], y[1], 9),
    likelihood_ratio_neg = (1 - y[2]) / (1 - x[2]),
    precision_pos = y[1] / (y[1] + 9 * x[1]),
    abstention = 0.1 * diff(y) + 0.9 * diff(x)
  )
  covered <- replicate(100, {
    table <- tidy(assess(
      rule,
      normal_sample(400, prevalence = 0.5),
      level = 0.9
    ))
    table <- table[match(names(truth), table$metric), ]
    table$lower <= truth & truth <= table$upper
  })
  expect_true(all(rowMeans(covered) >= 0.85))
  expect_lt(mean(covered), 0.99)
})

test_that("frequencies count as cases, and other weights do not", {
  data <- transform(MASS::Pima.te, w = 10)
  rule <- pima_rule(0.7, 0.9)
  counted <- assess(rule, data, weights = w, frequency = TRUE)
  expect_equal(tidy(counted), tidy(assess(rule, data[rep(1:332, 10), ])))
  weighted <- assess(rule, data, weights = w)
  expect_equal(
    row_of(weighted, "sensitivity"),
    row_of(assess(rule, data), "sensitivity")
  )
  expect_true(all(tidy(weighted)$method == "approximate"))

  rule <- rule_reliable(roc_hull(data, type, glu, "Yes", weights = w), 0.7, 0.9)
  expect_equal(sum(counts_of(assess(rule, data))), 3320)
  expect_refusal(assess(rule, MASS::Pima.te), "weighted by `w`")
  expect_equal(sum(counts_of(assess(rule, MASS::Pima.te, weights = NULL))), 332)
})

test_that("a group with one class is assessed as far as it can be", {
  skip_if_not_installed("dplyr")
  data <- dplyr::group_by(transform(MASS::Pima.te, g = type), g)
  expect_silent(checked <- assess(pima_rule(0.7, 0.9), data))
  summary <- glance(checked)
  expect_equal(summary$precision_pos, c(0, 1))
  expect_equal(is.na(summary$sensitivity), c(TRUE, FALSE))
  expect_false(anyNA(summary$abstention))
  stated <- assess(pima_rule(0.5, 0.9, prevalence = 0.2), data)
  expect_identical(glance(stated)$precision_pos, c(NA_real_, NA_real_))
  expect_match(printed(stated), "one class")
  expect_draws(autoplot(stated))
  expect_setequal(ggplot2::layer_data(autoplot(stated), 4)$label, "not defined")
})

test_that("new data are checked as the design data are", {
  rule <- pima_rule(0.7, 0.9)
  data <- data.frame(type = c("Yes", "No"), glu = c(150, NA))
  expect_refusal(assess(rule, data), "na_rm")
  expect_equal(glance(assess(rule, data, na_rm = TRUE))$n_dropped, 1)
  expect_refusal(assess(rule, transform(data, type = "yes")), "mean \"Yes\"")
  expect_refusal(assess(rule, data[0, ]), "no rows")
  expect_refusal(assess(rule, data, level = 95), "write 0.95")
  expect_refusal(assess(pima_hull(), data), "result of `rule_reliable")
  from_vectors <- rule_reliable(roc_hull_vec(0:1, 1:2), 1, 1)
  expect_refusal(assess(from_vectors, data), "with `truth`")
})

test_that("a class that is never answered gets no verdict", {
  data <- ranked_sample("-++--")
  rule <- quietly(rule_reliable(hull_of(data), iso_specificity(1), 0.5))
  expect_equal(tidy(assess(rule, data))$met[1:2], c(NA, TRUE))
})

test_that("a change of prevalence is pointed out", {
  rule <- pima_rule(0.7, 0.9)
  rare <- MASS::Pima.te[MASS::Pima.te$type == "No" | 1:332 < 60, ]
  expect_match(
    printed(assess(rule, rare)),
    "differs from the design data's 34.0%"
  )
  expect_equal(glance(assess(rule, rare, prevalence = 0.34))$prevalence, 0.34)
})

test_that("rules by group are assessed within further groups", {
  skip_if_not_installed("dplyr")
  data <- transform(MASS::Pima.te, old = age > 30, heavy = bmi > 33)
  hulls <- roc_hull(dplyr::group_by(data, old), type, glu, "Yes")
  rules <- rule_reliable(hulls, 0.7, 0.85)
  found <- glance(assess(rules, dplyr::group_by(data, old, heavy)))
  decided <- transform(
    data,
    hit = type == "Yes" & predict(rules, data) == "Yes"
  )
  expected <- stats::aggregate(hit ~ heavy + old, decided, sum)
  expect_equal(found$old, expected$old)
  expect_equal(found$heavy, expected$heavy)
  expect_equal(found$tp, expected$hit)
})
