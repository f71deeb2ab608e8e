procedure <- function(hull) rule_reliable(hull, 0.8, 0.9)

test_that("each fold is a rule from the others, assessed on it", {
  data <- transform(MASS::Pima.te, site = c("b", "a", "c", "d"))
  result <- cross_validate(data, type, glu, procedure, site, positive = "Yes")
  folds <- tidy(result)
  expect_equal(folds$fold, c("a", "b", "c", "d"))
  for (i in 1:4) {
    inside <- data$site == folds$fold[[i]]
    rule <- quietly(procedure(roc_hull(data[!inside, ], type, glu, "Yes")))
    expect_equal(
      unlist(folds[i, cells]),
      counts_of(assess(rule, data[inside, ]))
    )
    expect_equal(folds$threshold_pos[[i]], glance(rule)$threshold_pos)
  }
  summary <- glance(result)
  expect_equal(summary$efficiency, 1 - sum(folds$up, folds$un) / 332)
  expect_equal(summary$delivered_pos, sum(folds$tp) / sum(folds$tp, folds$fp))
  expect_equal(summary$threshold_pos_sd, sd(folds$threshold_pos))
})

test_that("random folds are stratified, repeated and seeded", {
  run <- function() {
    withr::with_seed(
      1,
      cross_validate(MASS::Pima.te, type, glu, procedure, 5, 3, "Yes")
    )
  }
  folds <- tidy(run())
  expect_identical(run(), run())
  expect_setequal(folds$tp + folds$fn + folds$up, 21:22)
  expect_setequal(rowSums(folds[cells]), 66:67)
  expect_equal(rowSums(tidy(run(), "repetitions")[cells]), rep(332, 3))
  expect_gt(glance(run())$accuracy_sd, 0)
  expect_match(printed(run()), "5 folds, 3 times")
  expect_draws(autoplot(run()))
})

test_that("targets out of reach are counted, for each model", {
  withr::local_seed(2)
  strict <- function(hull) rule_reliable(hull, 0.99, confidence = 0.95)
  expect_silent(
    result <- cross_validate(
      MASS::Pima.te,
      type,
      c(glu, bmi),
      strict,
      3,
      positive = "Yes"
    )
  )
  expect_equal(glance(result)$n_unattainable, c(3, 3))
  expect_match(
    printed(result[[1]]),
    "None of the held-out cases is answered.*no intervals"
  )
  expect_match(printed(result), "3 of 3")
  expect_draws(autoplot(result))
})

test_that("bad procedures and folds are refused", {
  run <- function(...) {
    cross_validate(MASS::Pima.te, type, glu, ..., positive = "Yes")
  }
  expect_refusal(run(identity), "must return a rule")
  expect_refusal(run(0.9), "a function")
  expect_refusal(run(procedure, 1), "`folds`")
  expect_refusal(run(procedure, npreg, repeats = 2), "cannot be repeated")
  expect_refusal(run(procedure, nope), "no column `nope`")
})

test_that("random folds deal out the cases that a row counts", {
  withr::local_seed(3)
  counted <- data.frame(
    y = c(1, 0, 1, 0),
    s = c(2, 2, 1, 1),
    n = c(90, 10, 10, 90)
  )
  result <- cross_validate(
    counted,
    y,
    s,
    function(hull) rule_reliable(hull, 0.8, 0.8),
    4,
    weights = n,
    frequency = TRUE
  )
  expect_equal(glance(result)$accuracy, 0.9)
  expect_equal(
    expected_cost(
      cost_curve_cv(counted, y, s, 4, weights = n, frequency = TRUE),
      0.5
    ),
    0.1
  )
})

test_that("a rule from costs alone must suit the scores", {
  chow <- function(hull) rule_chow(0.2)
  expect_refusal(
    cross_validate(MASS::Pima.te, type, glu, chow, positive = "Yes"),
    "no probability"
  )
})

test_that("a procedure must use its hull, and folds must be several", {
  data <- transform(MASS::Pima.te, one = 1)
  other <- rule_manual(roc_hull(data, type, glu, "No", "lower"), 90, 150)
  run <- function(...) cross_validate(data, type, glu, ..., positive = "Yes")
  expect_refusal(run(function(hull) other, 2), "scores of the hull")
  expect_refusal(run(function(hull) rule_min_cost(hull, 0.2), one), "two folds")
})

test_that("folds are dealt when they are needed, and alike for each model", {
  withr::local_seed(1)
  data <- transform(normal_sample(60), twin = s)
  stop_at_once <- function(hull) stop("first rule")
  state <- withr::with_seed(1, {
    expect_error(cross_validate(data, y, s, stop_at_once, repeats = 10000))
    .Random.seed
  })
  expect_identical(
    state,
    withr::with_seed(1, {
      sample.int(60)
      .Random.seed
    })
  )

  drawing <- function(hull) {
    runif(1)
    rule_reliable(hull, 0.8, 0.8)
  }
  both <- cross_validate(data, y, c(s, twin), drawing, folds = 3, repeats = 3)
  expect_identical(tidy(both[["s"]]), tidy(both[["twin"]]))
  expect_gt(length(unique(tidy(both[["s"]])$threshold_pos)), 1)
  expect_refusal(
    cross_validate(data, y, s, drawing, folds = 1000, repeats = 10000),
    "10,000,000 folds.*limit of 1,000,000"
  )
})
