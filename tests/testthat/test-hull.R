test_that("the curve has every cut, and the hull only its convex corners", {
  withr::local_seed(1)
  for (i in seq_len(trials(100))) {
    data <- random_sample(sample(2:200, 1), weighted = i %% 2 == 0)
    hull <- hull_of(data)
    cuts <- all_cuts(data)
    expect_equal(as.data.frame(tidy(hull, "curve")[1:3]), cuts)

    vertices <- tidy(hull)
    dx <- diff(vertices$fp)
    dy <- diff(vertices$tp)
    turns <- head(dy, -1) * dx[-1] - dy[-1] * head(dx, -1)
    above <- outer(dx, cuts$tp) - outer(dy, cuts$fp) >
      dx * vertices$tp[-1] - dy * vertices$fp[-1]
    expect_true(all(turns > 0) && !any(above))
    expect_equal(nrow(merge(vertices, cuts)), nrow(vertices))
  }
})

test_that("the AUC is pROC's", {
  skip_if_not_installed("pROC")
  withr::local_seed(2)
  for (n in c(rep(40, 30), 1e5)) {
    data <- random_sample(n)
    peer <- pROC::roc(data$y, data$s, direction = "<", quiet = TRUE)
    expect_equal(glance(hull_of(data))$auc, as.numeric(peer$auc))
  }
})

test_that("a weight is that many rows, at any scale", {
  withr::local_seed(3)
  for (i in seq_len(trials(30))) {
    data <- random_sample(60, weighted = TRUE)
    plain <- hull_of(data[rep(seq_len(nrow(data)), data$w), 1:2])
    expect_identical(tidy(hull_of(data)), tidy(plain))
    for (scale in c(1 / 7, 1e9, 1e-200, 1e200)) {
      scaled <- hull_of(transform(data, w = w * scale))
      expect_equal(tidy(scaled)[-(2:3)], tidy(plain)[-(2:3)])
      expect_equal(glance(scaled)$auc, glance(plain)$auc)
    }
  }
})

test_that("row order, increasing transforms and direction change nothing", {
  withr::local_seed(4)
  for (i in seq_len(trials(30))) {
    data <- transform(random_sample(50), w = runif(50))
    hull <- hull_of(data)
    expect_identical(hull_of(data[sample(50), ]), hull)
    expect_identical(
      tidy(hull_of(transform(data, s = exp(s))))[-1],
      tidy(hull)[-1]
    )
    lower <- tidy(hull_of(transform(data, s = -s), direction = "lower"))
    expect_identical(lower[-1], tidy(hull)[-1])
    expect_equal(lower$threshold, -tidy(hull)$threshold)
  }
})

test_that("no result depends on the number of threads", {
  withr::local_seed(5)
  data <- transform(normal_sample(2e5), s = round(s, 3), w = runif(2e5))
  with_threads <- function(n) {
    withr::with_options(list(isoroc.threads = n), hull_of(data))
  }
  expect_identical(with_threads(1), with_threads(2))
  expect_refusal(with_threads(0), "isoroc.threads")
})

test_that("extreme scores are ranked exactly", {
  auc <- function(s, y = c(0, 1)) glance(roc_hull_vec(y, s))$auc
  expect_identical(auc(c(1, 1 + 2^-52)), 1)
  expect_identical(auc((1:4) * 1e-20, c(0, 0, 1, 1)), 1)
  expect_identical(auc(c(0, 5e-324)), 1)
  expect_identical(auc(c(-0, 0)), 0.5)
  expect_identical(auc(c(1, 2, 2, 3), c(0, 0, 1, 1)), 0.875)
  infinite <- roc_hull_vec(c(0, 1, 0, 1), c(-Inf, 1, 2, Inf))
  expect_identical(glance(infinite)$auc, 0.75)
  expect_identical(tidy(infinite)$threshold, c(NA, Inf, 1, -Inf))
})

test_that("large counts do not overflow", {
  y <- rep(0:1, each = 50000)
  expect_identical(glance(roc_hull_vec(y, seq_along(y)))$auc, 1)
  # The middle vertex bends by one part in 1e18.
  w <- c(1e9, 1e9 - 1, 1e9 + 1, 1e9)
  heavy <- roc_hull_vec(c(1, 0, 1, 0), c(2, 2, 1, 1), weights = w)
  expect_identical(tidy(heavy)$tp, c(0, 1e9, 2e9 + 1))
})

test_that("a reversed model is pointed out and never flipped", {
  expect_warning(
    hull <- roc_hull_vec(c(0, 1, 0, 1), c(5, 1, 4, 2)),
    "direction = \"lower\"",
    class = "isoroc_reversed"
  )
  expect_equal(
    unlist(glance(hull)[c("auc", "auc_hull")]),
    c(auc = 0, auc_hull = 0.5)
  )
  expect_match(printed(hull), "direction = \"lower\"")
})

test_that("a constant score has the diagonal as its hull", {
  expect_silent(hull <- roc_hull_vec(c(0, 1, 1), rep(0.3, 3)))
  expect_equal(tidy(hull)$threshold, c(NA, 0.3))
})

test_that("the user's vectors and the seed are left alone", {
  withr::local_seed(6)
  data <- transform(normal_sample(100), w = runif(100))
  copy <- unserialize(serialize(data, NULL))
  seed <- .Random.seed
  rule <- rule_reliable(hull_of(data), 0.8, 0.8, randomize = TRUE)
  assess(rule, data)
  predict(rule_reliable(hull_of(data), 0.8, 0.8), data)
  expect_identical(data, copy)
  expect_identical(.Random.seed, seed)
})
