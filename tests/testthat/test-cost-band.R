quarters <- 0:4 / 4

expect_band <- function(band, lower, upper) {
  # One step of the lattice, which Monte Carlo error can reach.
  gaps <- abs(c(tidy(band)$lower - lower, tidy(band)$upper - upper))
  testthat::expect_lte(max(gaps), 0.01 + 1e-9)
}

test_that("the pointwise bands have their exact values", {
  withr::local_seed(1)
  slides <- function(f, x) {
    f(x, band = "pointwise", pc = quarters, times = 40000)
  }
  single <- slides(cost_band, confusion(78, 22, 40, 60))
  expect_equal(tidy(single)$estimate, c(0.4, 0.355, 0.31, 0.265, 0.22))
  expect_band(
    single,
    c(0.31, 0.28, 0.25, 0.2025, 0.14),
    c(0.5, 0.43, 0.375, 0.3325, 0.3)
  )

  paired <- function(table) {
    slides(cost_difference, paired_confusion(table, table))
  }
  high <- paired(c(30, 10, 0, 60))
  expect_band(
    high,
    c(-0.16, -0.1, -0.04, 0.005, 0.05),
    c(-0.05, -0.005, 0.04, 0.1, 0.16)
  )
  expect_equal(tidy(high, "ranges")$better, c("second", "first"))
  low <- paired(rbind(c(0, 40), c(30, 30)))
  expect_band(
    low,
    c(-0.26, -0.1775, -0.115, -0.08, -0.06),
    c(0.06, 0.08, 0.115, 0.1775, 0.26)
  )
  expect_match(printed(low), "Neither is significantly better")
})

test_that("large counts give the binomial's quantiles", {
  withr::local_seed(2)
  band <- tidy(cost_band(
    confusion(7e8, 3e8, 1e8, 9e8),
    band = "pointwise",
    pc = 1
  ))
  exact <- qbinom(c(0.025, 0.975), 1e9, 0.3) / 1e9
  expect_equal(c(band$lower, band$upper) - 0.3, exact - 0.3, tolerance = 0.05)
})

test_that("a class without errors still has a width, near Clopper-Pearson's", {
  withr::local_seed(3)
  band <- tidy(cost_band(confusion(50, 0, 50, 0)))
  expect_true(all(band$upper > band$lower))
  one <- tidy(cost_band(confusion(50, 0, 10, 40), pc = 1))
  expect_equal(one$upper, binom.test(0, 50)$conf.int[[2]], tolerance = 0.1)
})

test_that("labels in any form, in any order, give the band of their counts", {
  data <- data.frame(
    y = rep(c("a", "b"), each = 10),
    called = rep(c("a", "b", "a", "b"), c(7, 3, 4, 6))
  )
  band <- function(data, ...) {
    withr::with_seed(4, tidy(cost_band(data, ..., times = 200)))
  }
  expected <- band(confusion(7, 3, 4, 6))
  forms <- list(
    data$called,
    factor(data$called),
    data$called == "a",
    as.numeric(data$called == "a")
  )
  for (form in forms) {
    expect_identical(
      band(transform(data, called = form)[20:1, ], y, called, "a"),
      expected
    )
  }
  counted <- transform(unique(data), n = c(7, 3, 4, 6))
  expect_identical(
    band(counted, y, called, "a", weights = n, frequency = TRUE),
    expected
  )
  expect_refusal(band(counted, y, called, "a", weights = n), "`frequency`")
  expect_refusal(
    band(transform(data, called = "abstain"), y, called, "a"),
    "unknown label"
  )
})

test_that("for scores the estimate is the envelope, or the frozen curve", {
  withr::local_seed(5)
  data <- transform(MASS::Pima.te, w = runif(332), low = -glu)
  pc <- 0:100 / 100
  own <- cost_band(data, type, glu, "Yes", weights = w, times = 200)
  expect_equal(
    tidy(own)$estimate,
    expected_cost(roc_hull(data, type, glu, "Yes", weights = w), pc)
  )
  expect_match(printed(own), "about the models")
  lower <- cost_band(data, type, low, "Yes", "lower", weights = w, times = 200)
  expect_equal(tidy(lower)$estimate, tidy(own)$estimate)

  design <- roc_hull(MASS::Pima.tr, type, c(glu, bmi), "Yes")
  curves <- cost_curve(design, data)
  frozen <- cost_difference(data, type, bmi, glu, design = design, times = 500)
  expect_equal(
    tidy(frozen)$estimate,
    expected_cost(curves$glu, pc) - expected_cost(curves$bmi, pc)
  )
  expect_match(printed(frozen), "Significantly better.*glu.*frozen rules")
  expect_refusal(cost_band(data, type, age, design = design), "2 hulls")
})

test_that("a model does not differ from itself", {
  withr::local_seed(6)
  data <- transform(normal_sample(100), t = exp(s))
  same <- tidy(cost_difference(data, y, s, t, band = "pointwise", times = 200))
  expect_true(all(same[-1] == 0))
})

test_that("bands follow the seed and not the threads", {
  band <- function(threads) {
    withr::local_options(isoroc.threads = threads)
    withr::with_seed(
      7,
      cost_difference(MASS::Pima.te, type, bmi, glu, "Yes", times = 300)
    )
  }
  expect_identical(band(1), band(2))
})

test_that("the default band seldom raises a false alarm; the pointwise does", {
  withr::local_seed(8)
  alarms <- replicate(100, {
    y <- rep(c(TRUE, FALSE), 150)
    data <- data.frame(y, a = rnorm(300) + y, b = rnorm(300) + y)
    design <- list(hull_of(normal_sample(300, shift = 1)))[c(1, 1)]
    alarm <- function(...) {
      glance(cost_difference(data, y, a, b, times = 500, ...))$significant
    }
    c(
      alarm(),
      alarm(design = design),
      alarm(design = design, band = "pointwise")
    )
  })
  expect_true(all(rowSums(alarms)[1:2] <= qbinom(0.99, 100, 0.05)))
  expect_gt(sum(alarms[3, ]), 15)
})

test_that("bad input is refused, and missing rows go for both models", {
  data <- data.frame(y = rep(0:1, 5), a = c(NA, 2:10), b = c(1, NA, 3:10))
  expect_refusal(cost_difference(data, y, a, b), "2 rows have")
  kept <- glance(cost_difference(data, y, a, b, na_rm = TRUE, times = 200))
  expect_equal(c(kept$n_pos, kept$n_neg, kept$n_dropped), c(4, 4, 2))
  test <- confusion(1, 2, 3, 4)
  expect_refusal(cost_band(test, times = 1e12), "1,000,000")
  expect_refusal(cost_band(test, times = 1e6, pc = 0:999 / 999), "limit")
  expect_refusal(cost_band(test, level = 95), "write 0.95")
  expect_refusal(cost_band(test, bands = "pointwise"), "mean `band`")
  expect_refusal(cost_band(confusion(0.5, 1, 1, 1)), "whole numbers")
  expect_refusal(cost_difference(test, test), "paired_confusion")
  expect_refusal(
    cost_band(transform(data, a = paste0(1:10, ",5")), y, a),
    "decimal commas"
  )
  expect_refusal(cost_band(data[data$y == 1, ], y, a), "one class")
})

test_that("bands print and draw", {
  withr::local_seed(9)
  bands <- list(
    cost_band(MASS::Pima.te, type, c(glu, bmi), "Yes", times = 200),
    cost_band(confusion(5, 0, 1, 4), times = 200, pc = 0.5),
    cost_difference(
      paired_confusion(c(30, 10, 0, 60), c(30, 10, 0, 60)),
      times = 200
    ),
    cost_difference(MASS::Pima.te, type, glu, glu, "Yes", times = 200)
  )
  for (band in bands) {
    expect_output(print(band), "simultaneous band")
    expect_draws(autoplot(band))
  }
})

test_that("paired tables go by their names", {
  counts <- paired_confusion(c(1, 2, 3, 4), c(1, 2, 3, 4))
  first <- rep(c(TRUE, TRUE, FALSE, FALSE), 1:4)
  second <- rep(c(TRUE, FALSE, TRUE, FALSE), 1:4)
  expect_equal(
    paired_confusion(table(first, second), table(first, second)),
    counts
  )
  named <- table(ifelse(first, "ill", "fit"), ifelse(second, "ill", "fit"))
  expect_equal(paired_confusion(named, named, "ill"), counts)
  expect_refusal(paired_confusion(named, named), "`positive`")
})

test_that("no argument of a band is ignored", {
  data <- data.frame(y = c(0, 0, 1, 1), z = c(1, 1, 0, 0))
  expect_refusal(cost_band(data, y, z, direction = "lower"), "holds labels")
  expect_refusal(
    cost_band(confusion(1, 2, 3, 4), design = h1()),
    "`design` is used only"
  )
  expect_refusal(
    cost_band(data, y, z, level = 0.999, times = 100),
    "from 2,000"
  )
})

test_that("design hulls must agree with the call", {
  band <- function(design, ...) {
    cost_band(MASS::Pima.tr, type, glu, design = design, times = 200, ...)
  }
  expect_refusal(band(pima_hull(), positive = "No"), "not the positive class")
  expect_refusal(band(pima_hull(), direction = "lower"), "`direction` is not")
  skip_if_not_installed("dplyr")
  by_age <- dplyr::group_by(MASS::Pima.te, old = age > 30)
  expect_refusal(band(roc_hull(by_age, type, glu, "Yes")), "no groups")
})

test_that("each column gets its own design hull, and never another's", {
  hulls <- roc_hull(MASS::Pima.tr, type, c(bmi, glu, age), "Yes")
  data <- transform(MASS::Pima.te, sugar = glu)
  estimate <- function(first, design) {
    band <- cost_difference(
      data,
      type,
      !!first,
      bmi,
      design = design,
      times = 200
    )
    tidy(band)$estimate
  }
  right <- estimate("glu", hulls)
  expect_equal(estimate("sugar", list(hulls$bmi, sugar = hulls$glu)), right)
  unnamed <- with(MASS::Pima.tr, roc_hull_vec(type, glu, "Yes"))
  expect_equal(estimate("sugar", list(hulls$bmi, unnamed)), right)
  expect_equal(estimate("glu", list(old = hulls$bmi, new = hulls$glu)), right)
  flipped <- roc_hull(MASS::Pima.tr, type, glu, "No", "lower")
  expect_refusal(estimate("glu", list(hulls$bmi, flipped)), "is positive")
  expect_refusal(estimate("glu", hulls[-2]), "no hull for `glu`.*for `age`")
})

test_that("`direction` turns scores and never labels, and refuses 0 and 1", {
  withr::local_seed(1)
  data <- normal_sample(100)
  data <- transform(data, s = -s, code = as.integer(y), word = letters[y + 1])
  estimate <- function(truth, labels, ...) {
    band <- cost_difference(
      data,
      !!truth,
      s,
      !!labels,
      ...,
      direction = "lower"
    )
    tidy(band)$estimate
  }
  expect_true(all(estimate("word", "word", "b") <= 0))
  data$code <- factor(data$code)
  expect_equal(estimate("y", "code"), estimate("word", "word", "b"))
  expect_refusal(estimate("y", "y"), "`y` holds labels")
})

test_that("a band says what weakens it", {
  data <- transform(MASS::Pima.te, low = -glu, bmi = replace(bmi, 1, NA))
  expect_warning(cost_band(data, type, glu, "Yes", times = 199), "too narrow")
  expect_warning(
    cost_difference(data, type, glu, low, "Yes", times = 200),
    "AUC of low",
    class = "isoroc_reversed"
  )
  skip_if_not_installed("dplyr")
  by_age <- dplyr::group_by(data, old = age > 30)
  bands <- cost_difference(
    by_age,
    type,
    bmi,
    glu,
    "Yes",
    na_rm = TRUE,
    times = 200
  )
  expect_match(printed(bands), "glu minus bmi.*were dropped")
})
