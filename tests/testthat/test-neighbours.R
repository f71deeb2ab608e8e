test_that("predictions are a class_pred that yardstick takes", {
  skip_if_not_installed("probably")
  skip_if_not_installed("yardstick")
  for (order in list(c("No", "Yes"), c("Yes", "No"))) {
    data <- transform(MASS::Pima.te, type = factor(type, order))
    rule <- rule_reliable(roc_hull(data, type, glu, "Yes"), 0.8, 0.9)
    scored <- augment(rule, data, type = "class_pred")
    expect_equal(
      probably::reportable_rate(scored$.decision),
      1 - glance(rule)$abstention
    )
    expect_equal(
      yardstick::accuracy(scored, type, .decision)$.estimate,
      glance(rule)$accuracy
    )
  }
  edges <- predict(rule, c(151, 151 - 1e-9, 101, NA), type = "class_pred")
  expect_equal(probably::which_equivocal(edges), 2)
})

test_that("tune's and caret's saved predictions are scores as they come", {
  for (package in c("parsnip", "rsample", "tune", "caret")) {
    skip_if_not_installed(package)
  }
  withr::local_seed(1)
  fits <- tune::fit_resamples(
    parsnip::logistic_reg(),
    type ~ glu,
    rsample::vfold_cv(MASS::Pima.te, 3),
    control = tune::control_resamples(save_pred = TRUE)
  )
  by_fold <- dplyr::group_by(tune::collect_predictions(fits), id)
  auc <- glance(roc_hull(by_fold, type, .pred_Yes, "Yes"))$auc
  expect_equal(
    mean(auc),
    subset(tune::collect_metrics(fits), .metric == "roc_auc")$mean
  )

  control <- caret::trainControl(
    "cv",
    3,
    classProbs = TRUE,
    savePredictions = "final",
    summaryFunction = caret::twoClassSummary
  )
  model <- suppressMessages(caret::train(
    type ~ glu,
    MASS::Pima.te,
    method = "glm",
    metric = "ROC",
    trControl = control
  ))
  auc <- glance(roc_hull(
    dplyr::group_by(model$pred, Resample),
    obs,
    Yes,
    "Yes"
  ))$auc
  expect_equal(mean(auc), model$results$ROC)
})

test_that("a rule is a step of a tailor", {
  skip_if_not_installed("tailor")
  skip_if_not_installed("probably")
  p <- plogis((MASS::Pima.te$glu - 140) / 25)
  data <- data.frame(
    type = MASS::Pima.te$type,
    .pred_No = 1 - p,
    .pred_Yes = p,
    .pred_class = factor(p > 0.5, labels = c("No", "Yes"))
  )
  rule <- rule_reliable(roc_hull(data, type, .pred_Yes, "Yes"), 0.8, 0.9)
  steps <- tailor::adjust_predictions_custom(
    tailor::tailor(),
    .pred_class = predict(!!rule, .pred_Yes, type = "class_pred")
  )
  fitted <- generics::fit(
    steps,
    data,
    outcome = type,
    estimate = .pred_class,
    probabilities = c(.pred_No, .pred_Yes)
  )
  expect_equal(
    predict(fitted, data)$.pred_class,
    predict(rule, data, type = "class_pred")
  )
})

test_that("a rule for many classes gives a class_pred too", {
  skip_if_not_installed("probably")
  rule <- rule_chow(0.3, labels = c("a", "b", "c"))
  decided <- predict(rule, rbind(c(0, 0, 1), 1 / 3), type = "class_pred")
  expect_equal(probably::which_equivocal(decided), 2)
  expect_equal(levels(decided), c("a", "b", "c"))
})

test_that("a parsnip model or a workflow is refitted like any other model", {
  skip_if_not_installed("workflows")
  skip_if_not_installed("recipes")
  data <- MASS::Pima.tr
  procedure <- function(hull) rule_reliable(hull, 0.7, 0.9)
  scores <- function(fit, formula = type ~ glu + bmi, positive = "Yes", ...) {
    whole <- withr::with_seed(1, {
      fit_classifier(
        formula,
        data,
        procedure,
        fit,
        positive = positive,
        folds = 3,
        ...
      )
    })
    list(glance(whole), unname(predict(whole, MASS::Pima.te, type = "score")))
  }
  by_glm <- scores(
    function(formula, data) glm(formula, binomial, data),
    predict = function(model, data) predict(model, data, type = "response")
  )
  model <- parsnip::logistic_reg()
  bare <- workflows::add_model(workflows::workflow(), model)
  recipe <- recipes::recipe(type ~ glu + bmi, data)
  scaled <- workflows::add_recipe(bare, recipes::step_normalize(recipe, glu))
  expect_equal(scores(model), by_glm)
  expect_equal(scores(bare), by_glm)
  expect_equal(scores(scaled, type ~ .), by_glm)
  expect_equal(scores(model, type == "Yes" ~ glu + bmi, NULL), by_glm)
  expect_equal(scores(model, positive = "No")[[2]], 1 - by_glm[[2]])
  # A tree on so few rows may do worse than chance.
  validation <- quietly(cross_validate_classifier(
    type ~ .,
    data,
    procedure,
    parsnip::decision_tree(),
    positive = "Yes",
    folds = 2,
    holdout = 0.4
  ))
  expect_equal(sum(counts_of(validation)), nrow(data))

  expect_refusal(scores(parsnip::linear_reg()), "for classification")
  expect_refusal(scores(scaled, age > 30 ~ glu, NULL), "predicts `type`")
  expect_refusal(scores(model, type ~ nothing), "model in `fit` failed")
})

test_that("a saved classifier with a workflow works in a fresh R process", {
  skip_on_cran()
  skip_if_not_installed("workflows")
  flow <- workflows::workflow(type ~ glu + bmi, parsnip::logistic_reg())
  procedure <- function(hull) rule_reliable(hull, 0.7, 0.9)
  whole <- fit_classifier(
    type ~ .,
    MASS::Pima.tr,
    procedure,
    flow,
    positive = "Yes",
    folds = 2
  )
  path <- withr::local_tempfile()
  saveRDS(whole, path)
  code <- paste(
    "library(isoroc);",
    "cat(predict(readRDS(commandArgs(TRUE)), MASS::Pima.te))"
  )
  expect_identical(
    system2(
      file.path(R.home("bin"), "Rscript"),
      shQuote(c("-e", code, path)),
      stdout = TRUE
    ),
    paste(as.integer(predict(whole, MASS::Pima.te)), collapse = " ")
  )
})
