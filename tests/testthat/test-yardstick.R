# Two tied blocks and a pure one at each end: 10 positives and 10 negatives.
blocks <- function() {
  data <- segment_sample(c(0, 5, 5), c(5, 5, 0))
  data.frame(truth = factor(data$y, c(TRUE, FALSE)), chance = data$s / 10)
}

test_that("the metrics have the values that the hull gives by hand", {
  data <- blocks()
  expect_equal(cost_curve_area_vec(data$truth, data$chance), 1 / 8)
  expect_equal(share_answered_vec(data$truth, data$chance, 0.9, 0.9), 1 / 2)
  expect_equal(share_answered_vec(data$truth, data$chance, 0.6), 3 / 4)
  expect_equal(share_answered_vec(data$truth, data$chance, accuracy = 0.6), 1)
  expect_equal(
    share_answered_vec(
      data$truth,
      1 - data$chance,
      0.9,
      event_level = "second"
    ),
    1 / 4
  )
  heavy <- ifelse(data$chance == max(data$chance), 3, 1)
  expect_equal(
    share_answered_vec(data$truth, data$chance, 0.9, case_weights = heavy),
    1 / 2
  )
  expect_silent(
    none <- share_answered_vec(data$truth, data$chance, 0.9, confidence = 0.95)
  )
  expect_identical(none, 0)

  many <- withr::with_seed(1, many_classes(200, digits = 20))
  expect_equal(
    share_answered_vec(
      many$truth,
      unname(as.matrix(many[2:5])),
      precision = 0.8
    ),
    mean(predict(by_label(many, precision = 0.8), many) != "abstain")
  )
})

test_that("missing values and one class give NA, and bad input an error", {
  data <- blocks()
  gappy <- rbind(data, NA)
  expect_equal(cost_curve_area_vec(gappy$truth, gappy$chance), 1 / 8)
  expect_identical(
    cost_curve_area_vec(gappy$truth, gappy$chance, FALSE),
    NA_real_
  )
  one <- data[data$truth == "TRUE", ]
  expect_warning(
    area <- cost_curve_area_vec(one$truth, one$chance),
    "one class"
  )
  expect_identical(area, NA_real_)
  expect_refusal(share_answered_vec(data$truth, data$chance), "metric_tweak")
  expect_refusal(
    cost_curve_area_vec(data$truth, data$chance[-1]),
    "same length"
  )
  expect_refusal(cost_curve_area_vec(data$truth, data[c(2, 2)]), "1 column")
  expect_refusal(cost_curve_area_vec(data$chance, data$chance), "factor")
  expect_refusal(cost_curve_area_vec(iris$Species, iris[1:3]), "two levels")
})

test_that("tune_grid() chooses a model by them", {
  skip_if_not_installed("tune")
  skip_if_not_installed("rpart")
  withr::local_seed(1)
  made <- yardstick::new_prob_metric(identity, "maximize")
  expect_identical(class(share_answered), class(made))
  answered <- yardstick::metric_tweak(
    "answered",
    share_answered,
    pos = 0.9,
    neg = 0.9
  )
  metrics <- yardstick::metric_set(answered, cost_curve_area)
  grouped <- dplyr::group_by(
    rbind(cbind(blocks(), g = 1), cbind(blocks(), g = 2)),
    g
  )
  expect_equal(metrics(grouped, truth, chance)$.estimate, c(4, 4, 1, 1) / 8)

  data <- transform(two_stages(400), ill = factor(ill))
  tuned <- tune::tune_grid(
    parsnip::decision_tree("classification", cost_complexity = tune::tune()),
    ill ~ .,
    rsample::vfold_cv(data, 2),
    grid = data.frame(cost_complexity = c(0.01, 2)),
    metrics = metrics
  )
  for (metric in c("answered", "cost_curve_area")) {
    expect_equal(
      tune::select_best(tuned, metric = metric)$cost_complexity,
      0.01
    )
  }
  many <- many_classes(100)
  expect_identical(
    share_answered(many, truth, a:d, accuracy = 0.8)$.estimator,
    "multiclass"
  )
})

test_that("a saved workflow with a rule predicts in a fresh process", {
  skip_on_cran()
  skip_if_not_installed("tailor")
  skip_if_not_installed("workflows", "1.3.0")
  skip_if_not_installed("probably")
  hull <- roc_hull(
    transform(MASS::Pima.te, .pred_Yes = plogis((glu - 140) / 25)),
    type,
    .pred_Yes,
    positive = "Yes"
  )
  rule <- rule_reliable(hull, 0.8, 0.9)
  # As in vignette("neighbours"). A user's script has the global environment.
  step <- rlang::expr(tailor::adjust_predictions_custom(
    tailor::tailor(),
    .pred_class = isoroc::augment(
      !!rule,
      data.frame(.pred_Yes),
      type = "class_pred"
    )$.decision,
    .pkgs = "isoroc"
  ))
  workflow <- workflows::workflow(
    stats::as.formula("type ~ glu", globalenv()),
    parsnip::logistic_reg(),
    eval(step, globalenv())
  )
  fitted <- generics::fit(workflow, MASS::Pima.tr)
  expect_true("isoroc" %in% generics::required_pkgs(fitted))
  expected <- predict(fitted, MASS::Pima.te)$.pred_class
  expect_gt(sum(probably::is_equivocal(expected)), 0)

  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(fitted, path)
  script <- withr::local_tempfile(
    lines = c(
      "library(workflows)",
      "library(tailor)",
      "path <- commandArgs(TRUE)",
      "saveRDS(predict(readRDS(path), MASS::Pima.te)$.pred_class, path)"
    )
  )
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)
  )
  status <- system2(
    file.path(R.home("bin"), "Rscript"),
    shQuote(c(script, path))
  )
  expect_identical(status, 0L)
  expect_identical(readRDS(path), expected)
})

test_that("noise earns nothing from a missed or a trivial target", {
  withr::local_seed(1)
  truth <- factor(rep(c("bad", "good"), c(50, 950)))
  noise <- c(runif(50, 0, 0.9), runif(950))
  expect_warning(
    share <- share_answered_vec(truth, noise, pos = 0.5, neg = 0.94),
    "same answer"
  )
  expect_identical(share, NA_real_)
  expect_identical(share_answered_vec(truth, noise, 0.5, 0.951), 0)
  three <- factor(rep(c("a", "b", "c"), c(96, 2, 2)))
  expect_warning(
    share_answered_vec(three, matrix(1 / 3, 100, 3), precision = 0.9),
    "same answer"
  )
})

test_that("a budget limits the share, or alone gives the accuracy within it", {
  data <- blocks()
  within <- function(...) share_answered_vec(data$truth, data$chance, ...)
  expect_equal(within(0.9, 0.9, max_abstention = 0.5), 1 / 2)
  expect_equal(within(0.9, 0.9, max_abstention = 0.4), 0)
  expect_equal(within(max_abstention = 0.5), 1)
  expect_equal(within(max_abstention = 0.4), 3 / 4)
  sure <- c(0.9, 0.8, 0.7, 0.6)
  expect_equal(
    share_answered_vec(
      factor(c("a", "b", "a", "c")),
      unname(cbind(sure, 1 - sure, 0)),
      max_abstention = 0.25
    ),
    2 / 3
  )
})

test_that("the metrics read columns by name, and keep yardstick's contract", {
  skip_if_not_installed("yardstick")
  many <- withr::with_seed(1, many_classes(200))
  names(many)[2:5] <- paste0(".pred_", names(many)[2:5])
  expect_equal(
    share_answered(many, truth, c(3, 2, 4, 5), precision = 0.8),
    share_answered(many, truth, 2:5, precision = 0.8)
  )
  data <- transform(blocks(), .pred_FALSE = 1 - chance)
  expect_warning(
    share <- share_answered(data, truth, .pred_FALSE, pos = 0.6),
    "event_level = \"second\""
  )
  expect_equal(share$.estimate, 3 / 4)
  expect_warning(
    cost_curve_area_vec(data$truth, 1 - data$chance, estimator = "binary"),
    "event_level = \"second\""
  )
  none <- many[0, ]
  expect_warning(
    share <- share_answered_vec(none$truth, as.matrix(none[2:5]), accuracy = 1),
    "NA"
  )
  expect_identical(share, NA_real_)
})
