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
  expect_match(printed(own), "best thresholds in the population")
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
  skip_on_cran()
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
  expect_match(printed(bands), "glu minus bmi.*For old = .*1 row was dropped")
})

test_that("a rare class's limits are Clopper and Pearson's, at any PC(+)", {
  withr::local_seed(10)
  for (misses in c(5, 10)) {
    band <- tidy(cost_band(confusion(0, misses, 0, 990), pc = c(0.1, 1)))
    exact <- binom.test(misses, misses)$conf.int[[1]]
    expect_equal(band$lower / band$pc, c(exact, exact), tolerance = 0.05)
  }
})

test_that("a band with five positives covers the true line", {
  withr::local_seed(11)
  pc <- 0:10 / 10
  truth <- 0.3 * pc + 0.1 * (1 - pc)
  covered <- replicate(100, {
    fn <- rbinom(1, 5, 0.3)
    fp <- rbinom(1, 500, 0.1)
    counts <- confusion(5 - fn, fn, fp, 500 - fp)
    band <- tidy(cost_band(counts, times = 500, pc = pc))
    all(band$lower <= truth & truth <= band$upper)
  })
  expect_gte(sum(covered), qbinom(0.01, 100, 0.95))
})

test_that("a trivial classifier's cost is known, and has no width", {
  withr::local_seed(12)
  design <- hull_of(ranked_sample("-++-+--+"))
  data <- transform(normal_sample(50), s = s + 4)
  pc <- c(0, 0.1, 0.5, 0.9, 1)
  band <- tidy(cost_band(data, y, s, design = design, pc = pc, times = 200))
  expect_equal(band$upper > band$lower, pc == 0.5)
  expect_equal(band$upper[-3], c(0, 0.1, 0.1, 0))
})

test_that("with folds, the estimate is the cross-validated curve", {
  data <- transform(MASS::Pima.te, low = -bmi, w = 1:4 / 3, id = 1:83)
  direction <- c(glu = "higher", low = "lower")
  pc <- 0:100 / 100
  both <- function(f, ...) {
    withr::with_seed(
      13,
      f(data, type, ..., positive = "Yes", direction = direction, folds = 4)
    )
  }
  for (more in list(
    list(),
    list(repeats = 3, weights = "w"),
    list(cluster = "id")
  )) {
    run <- function(f, ...) rlang::inject(both(f, ..., !!!more))
    curves <- run(cost_curve_cv, c("glu", "low"))
    difference <- run(cost_difference, "glu", "low", times = 200)
    expect_equal(
      tidy(difference)$estimate,
      expected_cost(curves$low, pc) - expected_cost(curves$glu, pc)
    )
    band <- run(cost_band, score = c("glu", "low"), times = 200)$glu
    expect_equal(tidy(band)$estimate, expected_cost(curves$glu, pc))
  }
  expect_identical(glance(band)$subject, "cross-validated")
  expect_match(
    printed(band),
    "83 clusters.*chosen by [0-9]+-fold cross-validation"
  )
})

test_that("a cross-validated band allows for the choice of thresholds", {
  withr::local_seed(14)
  # Both halves are the same cases, and so choose the same thresholds.
  half <- normal_sample(500, shift = 0.5)
  data <- rbind(transform(half, fold = 1), transform(half, fold = 2))
  width <- function(...) {
    band <- tidy(cost_band(data, y, s, ..., pc = 0.5, times = 1e5))
    band$upper - band$lower
  }
  ranked <- data$y[order(-data$s)]
  last_of_tie <- rep(c(FALSE, TRUE), 500)
  regret <- replicate(1000, {
    w <- tabulate(sample(1000, replace = TRUE), 1000)
    cost <- function(w) {
      rate <- function(class) cumsum(w * class)[last_of_tie] / sum(w * class)
      (1 - rate(ranked) + rate(!ranked)) / 2
    }
    cost(w)[[which.min(cost(1))]] - min(cost(w))
  })
  allowance <- (width(folds = fold) - width(design = hull_of(half))) / 2
  expect_equal(allowance / mean(regret), 1, tolerance = 0.25)
})

test_that("copies of a case add nothing when they are a cluster", {
  withr::local_seed(15)
  data <- data.frame(id = 1:60, y = 1:60 <= 20, said = 1:60 %in% c(1:16, 51:60))
  limits <- function(data, ...) {
    band <- cost_band(data, y, said, ..., pc = 1, times = 20000)
    c(tidy(band)$lower, tidy(band)$upper)
  }
  exact <- c(binom.test(4, 20)$conf.int)
  copies <- data[rep(1:60, 10), ]
  expect_equal(limits(copies, cluster = id), exact, tolerance = 0.03)
  counted <- transform(data, n = 10)
  expect_equal(
    limits(counted, weights = n, frequency = TRUE, cluster = id),
    exact,
    tolerance = 0.03
  )
  expect_lt(diff(limits(copies)), diff(exact) / 2)
  seeded <- function(...) withr::with_seed(1, limits(...))
  expect_identical(seeded(data, cluster = id), seeded(data))
  expect_identical(
    seeded(copies[600:1, ], cluster = id),
    seeded(copies, cluster = id)
  )
})

test_that("a band takes its clusters from the design hull", {
  data <- transform(MASS::Pima.te, id = 1:83)
  design <- roc_hull(
    transform(MASS::Pima.tr, id = 1:50),
    type,
    glu,
    "Yes",
    cluster = id
  )
  clusters <- function(data, ...) {
    glance(cost_band(
      data,
      type,
      glu,
      design = design,
      times = 200,
      ...
    ))$n_clusters
  }
  expect_equal(c(clusters(data), clusters(data, cluster = NULL)), c(83, NA))
  expect_refusal(clusters(data, cluster = type), "two clusters or more")
  expect_refusal(clusters(MASS::Pima.te), "by `id`, which the data lack")
})

test_that("several models are compared with a reference, or in all pairs", {
  compare <- function(...) {
    withr::with_seed(
      16,
      cost_difference(
        MASS::Pima.te,
        type,
        ...,
        positive = "Yes",
        times = 2000,
        pc = 1:3 / 4
      )
    )
  }
  against <- compare(glu, c(bmi, glu, age))
  expect_named(against, c("glu, bmi", "glu, age"))
  pairs <- compare(c(glu, bmi, age))
  expect_equal(glance(pairs)$first, c("glu", "glu", "bmi"))
  expect_equal(glance(pairs)$second, c("bmi", "age", "age"))
  expect_equal(glance(pairs)$comparisons, c(3, 3, 3))
  alone <- tidy(compare(bmi, age))
  within <- tidy(pairs[["bmi, age"]])
  expect_equal(within$estimate, alone$estimate)
  expect_gt(
    sum(within$upper - within$lower),
    1.05 * sum(alone$upper - alone$lower)
  )
  expect_match(printed(pairs), "family of 3 comparisons")
})

test_that("a family of comparisons has one level of false alarms", {
  skip_on_cran()
  withr::local_seed(17)
  alarms <- replicate(60, {
    y <- rep(c(TRUE, FALSE), 500)
    data <- data.frame(y, matrix(runif(5000) < 0.3 + 0.4 * y, 1000))
    family <- cost_difference(
      data,
      y,
      X1:X5,
      times = 2000,
      pc = 0.5,
      level = 0.9
    )
    any(glance(family)$significant)
  })
  expect_lte(sum(alarms), qbinom(0.99, 60, 0.1))
})

test_that("the arguments that choose thresholds do not combine", {
  data <- transform(MASS::Pima.te, said = glu > 120)
  band <- function(...) {
    cost_band(data, type, ..., positive = "Yes", times = 200)
  }
  expect_refusal(band(glu, folds = 5, design = pima_hull()), "give one of them")
  expect_refusal(band(said, folds = 5), "`said` holds labels")
  expect_refusal(band(glu, repeats = 2), "only with `folds`")
  expect_refusal(band(glu, pc = 0.5, risk = 0.5), "not both")
  expect_refusal(band(glu, selection = "calibrated"), "needs probabilities")
  expect_refusal(cost_band(confusion(1, 2, 3, 4), folds = 2), "a data frame")
  expect_refusal(cost_difference(data, type, glu), "`second` is missing")
  expect_warning(
    cost_difference(
      data,
      type,
      c(glu, bmi, age),
      positive = "Yes",
      times = 500
    ),
    "for 3 comparisons"
  )
})

test_that("weights are not printed as cases", {
  data <- transform(MASS::Pima.te, w = 0.5)
  bands <- cost_band(data, type, c(glu, bmi), "Yes", weights = w, times = 200)
  expect_match(printed(bands), "model +Weight")
  expect_match(printed(bands$glu), "weighted to 166")
})

test_that("bands of clustered rows cover, unless the clusters are ignored", {
  withr::local_seed(18)
  covered <- replicate(40, {
    id <- rep(1:20, each = 20)
    data <- data.frame(id, y = c(TRUE, FALSE))
    data$said <- xor(data$y, runif(400) < rbeta(20, 0.2, 0.6)[id])
    covers <- function(...) {
      band <- tidy(cost_band(data, y, said, ..., times = 300, pc = 0:2 / 2))
      all(band$lower <= 0.25 & 0.25 <= band$upper)
    }
    c(covers(cluster = id), covers())
  })
  expect_gte(sum(covered[1, ]), qbinom(0.01, 40, 0.95))
  expect_lt(sum(covered[2, ]), 30)
})

test_that("cross-validated differences seldom raise a false alarm", {
  withr::local_seed(19)
  alarms <- replicate(30, {
    y <- rep(c(TRUE, FALSE), 150)
    data <- data.frame(y, a = rnorm(300) + y, b = rnorm(300) + y)
    glance(cost_difference(data, y, a, b, folds = 2, times = 500))$significant
  })
  expect_lte(sum(alarms), qbinom(0.99, 30, 0.05))
})
