visits <- function(patients = 40) {
  patient <- rep(sprintf("p%02d", seq_len(patients)), rep_len(1:4, patients))
  data <- normal_sample(length(patient))
  data.frame(y = data$y, s = round(data$s, 1), patient, w = runif(nrow(data)))
}

test_that("a hull keeps each row's cluster and weight, in the tally's order", {
  withr::local_seed(1)
  data <- transform(visits(), s = -s)
  make <- function(data) {
    roc_hull(data, y, s, direction = "lower", weights = w, cluster = patient)
  }
  hull <- make(data)
  for (side in c("pos", "neg")) {
    own <- data[data$y == (side == "pos"), ]
    expect_setequal(
      paste(
        hull$tally[[side]],
        hull$clusters[[side]],
        hull$clusters$weights[[side]]
      ),
      paste(0 - own$s, as.integer(substring(own$patient, 2)), own$w)
    )
  }
  expect_identical(make(data[sample(nrow(data)), ])$clusters, hull$clusters)
  expect_match(printed(hull), "in 40 clusters.*by patient")
  expect_identical(
    roc_hull_vec(data$y, -data$s, cluster = factor(data$patient))$clusters,
    roc_hull(data, y, s, direction = "lower", cluster = patient)$clusters
  )
  expect_identical(
    tidy(hull),
    tidy(roc_hull(data, y, s, direction = "lower", weights = w))
  )
})

test_that("a cluster is checked like any other column", {
  withr::local_seed(1)
  data <- visits()
  data$patient[1:3] <- NA
  expect_refusal(roc_hull(data, y, s, cluster = patient), "3 in `patient`")
  hull <- roc_hull(data, y, s, cluster = patient, na_rm = TRUE)
  expect_match(printed(hull), "38 clusters.*3 rows were dropped")
  expect_refusal(roc_hull(data, y, s, cluster = patinet), "mean `patient`")
  expect_refusal(roc_hull_vec(0:1, 1:2, cluster = 1:3), "same length")
  expect_refusal(roc_hull_vec(0:1, 1:2, cluster = list(1, 2)), "each row's")
  remote <- dplyr::copy_to(local_sqlite(), data)
  expect_refusal(roc_hull(remote, y, s, cluster = patient), "collect")
})

test_that("folds keep a cluster together, and stay stratified", {
  withr::local_seed(1)
  data <- data.frame(patient = rep(1:30, each = 3))
  data$y <- data$patient <= 10
  data$s <- data$patient * -1
  seen <- list()
  spy <- function(hull) {
    seen[[length(seen) + 1]] <<- hull
    rule_manual(hull, -10, -11)
  }
  cross_validate(data, y, s, spy, folds = 5, repeats = 2, cluster = patient)
  expect_length(seen, 10)
  for (hull in seen) {
    expect_true(all(table(unlist(hull$tally[c("pos", "neg")])) == 3))
    expect_equal(lengths(hull$clusters[1:2]), c(pos = 24, neg = 48))
    expect_equal(hull$about$sample$clusters, 24)
  }
  run <- function(...) cross_validate(data, y, s, spy, ..., cluster = patient)
  expect_refusal(run(folds = 31), "fewer clusters \\(30\\) than folds")
  data$fold <- 1:3
  expect_refusal(run(folds = fold), "one cluster in different folds")
})

test_that("a classifier never scores a cluster that it was fitted on", {
  withr::local_seed(1)
  data <- data.frame(patient = rep(1:40, each = 3), y = rep(0:1, each = 3))
  data$x <- data$patient
  fit <- function(formula, data) {
    expect_named(data, c("y", "x"))
    data$x
  }
  predict <- function(model, data) {
    expect_false(any(data$x %in% model))
    data$y
  }
  procedure <- function(hull) rule_reliable(hull, 1, 1)
  for (holdout in list(NULL, 0.3)) {
    whole <- fit_classifier(
      y ~ .,
      data,
      procedure,
      fit,
      predict,
      holdout = holdout,
      cluster = patient
    )
    expect_equal(whole$hull$about$sample$clusters, 40 * c(holdout, 1)[[1]])
  }
  cross_validate_classifier(
    y ~ .,
    data,
    procedure,
    fit,
    predict,
    folds = 2,
    inner_folds = 2,
    cluster = patient
  )
})

test_that("stacked predictions are noticed, unless `cluster` covers them", {
  withr::local_seed(1)
  once <- normal_sample(20)
  twice <- rbind(once, once)
  two <- function(...) rep(c(...), each = 20)
  stacked <- function(data, ...) {
    roc_hull(data.frame(twice, data), y, s, ...)$about$sample$stacked
  }
  expect_identical(stacked(list(.row = 1:20, .config = "m")), ".row")
  expect_identical(stacked(list(rowIndex = 1:20)), "rowIndex")
  expect_identical(stacked(list(.config = two("m1", "m2"))), ".config")
  for (names in list(
    c("Fold1.Rep1", "Fold1.Rep2"),
    c("Resample1", "Resample2")
  )) {
    expect_identical(stacked(list(Resample = two(names))), "Resample")
  }
  expect_null(stacked(list(Resample = two("Fold1.Rep1", "Fold2.Rep1"))))
  expect_null(stacked(list(.row = 1:40, .config = two("m1", "m2"))))
  expect_null(stacked(list(.row = 1:20), cluster = .row))

  tuned <- data.frame(twice, .row = 1:20, .config = two("m1", "m2"))
  expect_match(printed(roc_hull(tuned, y, s)), ".row shows that rows are")
  expect_null(
    roc_hull(dplyr::group_by(tuned, .config), y, s)[[1]]$about$sample$stacked
  )
  expect_error(
    rule_reliable(roc_hull(tuned, y, s), 0.6, confidence = 0.9),
    "cluster = .row",
    class = "isoroc_stacked"
  )
})
