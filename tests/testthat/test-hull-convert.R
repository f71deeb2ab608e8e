test_that("pROC curves keep their direction and levels", {
  skip_if_not_installed("pROC")
  data <- MASS::Pima.te
  for (direction in c("<", ">")) {
    peer <- pROC::roc(data$type, data$glu, direction = direction, quiet = TRUE)
    expect_equal(glance(quietly(as_roc_hull(peer)))$auc, as.numeric(peer$auc))
  }
  peer <- pROC::roc(data$type, data$glu, quiet = TRUE)
  expect_identical(tidy(as_roc_hull(peer)), tidy(pima_hull()))
  smooth <- pROC::smooth(peer)
  expect_equal(
    glance(as_roc_hull(smooth))$auc,
    as.numeric(smooth$auc),
    tolerance = 1e-4
  )
})

test_that("ROCR predictions become a hull for each run", {
  skip_if_not_installed("ROCR")
  data <- MASS::Pima.te
  expect_identical(
    tidy(as_roc_hull(ROCR::prediction(data$glu, data$type))),
    tidy(pima_hull())
  )
  runs <- ROCR::prediction(list(data$glu, data$bmi), list(data$type, data$type))
  summary <- glance(as_roc_hull(runs))
  expect_equal(summary$run, 1:2)
  expect_equal(summary$auc, unlist(ROCR::performance(runs, "auc")@y.values))
})

test_that("a confusion matrix is one point", {
  test <- confusion(tp = 78, fn = 22, fp = 40, tn = 60)
  expect_equal(unlist(glance(test)[c("tpr", "fpr")]), c(tpr = 0.78, fpr = 0.4))
  expect_equal(sum(tidy(test)$n), 200)
  expect_equal(tidy(as_roc_hull(test))$tp, c(0, 78, 100))
  expect_match(printed(test), "positive +78 +22")
  expect_equal(glance(rule_reliable(test, pos = 0.6, neg = 0.7))$abstention, 0)
  expect_equal(nrow(tidy(as_roc_hull(confusion(1, 9, 9, 1)))), 2)
  expect_refusal(confusion(1, 2, -3, 4), "`fp` must be")
  expect_refusal(confusion(1, 2, 3), "`tn` is missing")
  expect_refusal(confusion(0, 0, 3, 4), "only one class")
})

test_that("separate classifiers have a hull, and no rule", {
  points <- data.frame(fpr = c(0.3, 0.5, 0.2), tpr = c(0.4, 0.7, 0.6))
  hull <- as_roc_hull(points)
  expect_equal(tidy(hull)$fpr, c(0, 0.2, 1))
  expect_equal(nrow(tidy(hull, "curve")), 5)
  expect_identical(glance(hull)$n_pos, NA_real_)
  expect_refusal(rule_reliable(hull, 0.7, skew = 1), "one score")
})

test_that("the points of a curve give the rules of its scores", {
  points <- tidy(pima_hull(), "curve")
  hull <- as_roc_hull(points, n_pos = 109, n_neg = 223)
  expect_equal(
    glance(rule_reliable(hull, 0.8, 0.9))[-2],
    glance(rule_reliable(pima_hull(), 0.8, 0.9))[-2]
  )
  expect_identical(
    as.integer(predict(rule_reliable(hull, 0.8, 0.9), MASS::Pima.te$glu)),
    as.integer(predict(rule_reliable(pima_hull(), 0.8, 0.9), MASS::Pima.te$glu))
  )
  bare <- as_roc_hull(points[c("fpr", "tpr")])
  expect_refusal(rule_reliable(bare, 0.8, 0.9), "Give `prevalence`")
  rule <- rule_reliable(bare, 0.8, 0.9, skew = 223 / 109)
  expect_equal(
    glance(rule)$abstention,
    glance(rule_reliable(hull, 0.8, 0.9))$abstention
  )
  expect_match(printed(rule), "sample size unknown")
  expect_refusal(predict(rule, 1), "without any")
})

test_that("bad points are refused", {
  expect_refusal(as_roc_hull(data.frame(x = 1)), "columns `fpr` and `tpr`")
  expect_refusal(as_roc_hull(data.frame(fpr = 20, tpr = 60)), "write 0.6")
  expect_refusal(as_roc_hull(data.frame(fpr = NA_real_, tpr = 0.6)), "`fpr`")
  expect_refusal(as_roc_hull(1:3), "roc_hull_vec")
  rising <- data.frame(fpr = 1:2 / 10, tpr = 5:6 / 10, threshold = 1:2)
  expect_refusal(as_roc_hull(rising), "must fall")
  expect_equal(
    tidy(as_roc_hull(rising, direction = "lower"), "curve")$threshold,
    c(NA, 1, 2, Inf)
  )
})

test_that("each vertex of a joint hull is a point of its model", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi, age), positive = "Yes")
  joint <- tidy(combine_hulls(hulls))
  every <- tidy(hulls, "curve")
  expect_equal(nrow(merge(joint[-1, ], every)), nrow(joint) - 1)
  expect_true(all(height(joint, every$fpr) >= every$tpr - 1e-12))
  expect_gt(length(unique(joint$model[-1])), 1)
  expect_identical(
    tidy(combine_hulls(hulls[[1]], hulls[[2]], hulls[[3]])),
    joint
  )
  expect_identical(
    tidy(combine_hulls(combine_hulls(hulls[1:2]), hulls[[3]])),
    joint
  )
  expect_refusal(rule_reliable(combine_hulls(hulls), 0.8), "one score")
})

test_that("models on different cases are combined on their rates", {
  joint <- combine_hulls(
    a = confusion(5, 5, 0, 10),
    b = confusion(20, 0, 10, 10)
  )
  expect_equal(tidy(joint)$tpr, c(0, 0.5, 1, 1))
  expect_equal(tidy(joint)$model[2:3], c("a", "b"))
  expect_identical(glance(joint)$n_pos, NA_real_)
  flipped <- quietly(roc_hull(MASS::Pima.te, type, glu, positive = "No"))
  expect_refusal(combine_hulls(pima_hull(), flipped), "which class is positive")
})

test_that("a rule from points covers all scores between their thresholds", {
  points <- data.frame(fpr = c(0.1, 0.3), tpr = c(0.6, 0.9), threshold = 2:1)
  hull <- as_roc_hull(points, n_pos = 50, n_neg = 50)
  decided <- predict(rule_reliable(hull, 0.8, 0.8), c(-5, 0.999, 1, 2))
  expect_equal(as.integer(decided), c(2, 2, 3, 1))
  expect_warning(
    rule_manual(hull, 2, -100),
    "40.0%",
    class = "isoroc_approximate"
  )
})

test_that("an ordinal pROC curve keeps its levels and its missing rows", {
  skip_if_not_installed("pROC")
  y <- c("a", "a", "b", "b", "other", "a")
  grade <- ordered(
    c("lo", "mid", "mid", "hi", "hi", NA),
    c("none", "lo", "mid", "hi")
  )
  hull <- as_roc_hull(suppressWarnings(pROC::roc(
    y,
    grade,
    levels = c("a", "b"),
    direction = "<"
  )))
  expect_equal(as.character(tidy(hull)$threshold), c(NA, "hi", "mid", "lo"))
  expect_equal(glance(hull)$n_dropped, 1)
})
