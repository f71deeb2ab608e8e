limits_of <- function(...) c(confint(...))

# DeLong's variance from all pairs, with each unit's terms added up.
pairwise_error <- function(data, unit = seq_len(nrow(data)), w = 1) {
  w <- rep_len(w, nrow(data))
  w <- w / ave(w, data$y, FUN = sum)
  lead <- outer(data$s[data$y], data$s[!data$y], `-`)
  wins <- (sign(lead) + 1) / 2
  auc <- drop(w[data$y] %*% wins %*% w[!data$y])
  placed <- double(nrow(data))
  placed[data$y] <- wins %*% w[!data$y]
  placed[!data$y] <- w[data$y] %*% wins
  sums <- rowsum(w * (placed - auc) * cbind(data$y, !data$y), unit)
  n <- c(lengths(lapply(split(unit, !data$y), unique)), nrow(sums))
  products <- crossprod(sums)
  terms <- c(diag(products), 2 * products[1, 2])
  list(auc = auc, error = sqrt(sum(terms * n / (n - 1))))
}

test_that("DeLong's interval is pROC's", {
  # pROC 1.18.0: ci.auc(roc(MASS::Pima.te$type, MASS::Pima.te$glu))
  expect_equal(
    confint(pima_hull(), method = "delong"),
    matrix(
      c(0.744772185832991, 0.849336507136112),
      1,
      dimnames = list("auc", c("2.5 %", "97.5 %"))
    ),
    tolerance = 1e-12
  )
  skip_if_not_installed("pROC")
  withr::local_seed(1)
  for (i in seq_len(trials(30))) {
    data <- rbind(random_sample(), random_sample())
    level <- runif(1, 0.5, 0.99)
    curve <- pROC::roc(data$y, data$s, direction = ">", quiet = TRUE)
    expect_equal(
      quietly(limits_of(
        hull_of(data, direction = "lower"),
        level = level,
        method = "delong"
      )),
      suppressWarnings(pROC::ci.auc(curve, conf.level = level))[c(1, 3)]
    )
  }
})

test_that("the default is Wilson's interval, as its help page has it", {
  withr::local_seed(1)
  for (shift in c(0, 1, 3, 99)) {
    data <- transform(normal_sample(60, shift), w = runif(60))
    right <- pairwise_error(data, w = data$w)
    sizes <- tapply(data$w, data$y, function(w) sum(w)^2 / sum(w^2))
    m <- 3 * prod(sizes) / (sum(sizes) + 1)
    n <- (right$auc * (1 - right$auc) + 2 / m) / (right$error^2 + 2 / m^2)
    level <- 2 * pnorm(qt(0.975, min(sizes) - 1)) - 1
    wilson <- suppressWarnings(
      prop.test(min(right$auc, 1) * n, n, conf.level = level, correct = FALSE)
    )
    expect_equal(quietly(limits_of(hull_of(data))), c(wilson$conf.int))
  }
})

test_that("it covers with 10 positives, up to an AUC of 0.99", {
  withr::local_seed(1)
  y <- 1:100 <= 10
  for (auc in c(0.86, 0.99)) {
    covers <- replicate(150, {
      hull <- roc_hull_vec(y, rnorm(100) + y * sqrt(2) * qnorm(auc))
      findInterval(auc, confint(hull)) == 1
    })
    expect_gte(mean(covers), 0.93)
  }
})

test_that("counts with chances of a label give their cases' results", {
  counts <- data.frame(y = c(TRUE, FALSE, NA), s = rep(1:3, each = 3))
  counts$n <- c(2, 30, 90, 10, 25, 30, 40, 12, 5)
  counts$p <- c(0.25, 0.5, 0.9)[counts$s]
  rows <- counts[rep(1:9, counts$n), ]
  expect_same <- function(f, read, ...) {
    run <- function(...) read(withr::with_seed(1, f(..., labelled_prob = "p")))
    expect_equal(
      run(counts, "y", "s", weights = "n", frequency = TRUE, ...),
      run(rows, "y", "s", ...)
    )
  }
  expect_same(roc_hull, confint)
  expect_same(cost_band, tidy, risk = c(0.2, 0.4), times = 200)
  expect_same(cross_validate, glance, procedure = rule_cutoff, folds = 3)
})

test_that("counts, in a table or a database, give their cases' interval", {
  withr::local_seed(1)
  data <- random_sample(40, weighted = TRUE)
  data$s[1:4] <- c(Inf, -Inf, Inf, -Inf)
  rows <- data[rep(1:40, data$w), c("y", "s")]
  finite <- transform(rows, s = pmin(pmax(s, -99), 99))
  expect_equal(confint(hull_of(rows)), confint(hull_of(finite)))
  expect_equal(confint(hull_of(data, frequency = TRUE)), confint(hull_of(rows)))
  con <- local_sqlite()
  remote <- dplyr::copy_to(con, finite)
  expect_equal(confint(roc_hull(remote, y, s)), confint(hull_of(finite)))
  many <- normal_sample(20000)
  withr::local_options(isoroc.max_rows = 2000)
  expect_equal(
    confint(roc_hull(dplyr::copy_to(con, many), y, s)),
    confint(hull_of(many)),
    tolerance = 1e-4
  )
})

test_that("clusters and weights agree with a sum over all pairs", {
  withr::local_seed(1)
  for (i in 1:10) {
    data <- transform(normal_sample(80, 1), s = round(s, 1), w = runif(80))
    data$id <- sample(25, 80, replace = TRUE)
    right <- pairwise_error(data, data$id, data$w)
    quantiles <- qt(c(0.1, 0.9), length(unique(data$id)) - 1)
    expect_equal(
      limits_of(hull_of(data, cluster = id), level = 0.8, method = "delong"),
      right$auc + quantiles * right$error
    )
  }
  right <- pairwise_error(data)
  expect_equal(
    qlogis(limits_of(hull_of(data[c("y", "s")]), method = "logit")),
    qlogis(right$auc) +
      qnorm(c(0.025, 0.975)) * right$error / right$auc / (1 - right$auc)
  )
  # A copy of each row adds nothing.
  data$id <- 1:80
  expect_equal(
    confint(hull_of(rbind(data, data), cluster = id)),
    confint(hull_of(data, cluster = id))
  )
})

test_that("weights without clusters agree with a sum over all pairs", {
  withr::local_seed(1)
  for (digits in c(0, 1, 9)) {
    data <- transform(normal_sample(80, 1), s = round(s, digits), w = rexp(80))
    right <- pairwise_error(data, w = data$w)
    expect_equal(
      limits_of(hull_of(data), level = 0.8, method = "delong"),
      right$auc + qnorm(c(0.1, 0.9)) * right$error
    )
  }
})

test_that("a report gives the interval of confint()", {
  withr::local_seed(1)
  data <- transform(normal_sample(80, 1), s = round(s, 1), w = rexp(80))
  data <- transform(data, id = sample(25, 80, TRUE), n = ceiling(w))
  rule <- rule_manual(threshold_pos = 1, threshold_neg = 0, score = s)
  expect_same <- function(data, ...) {
    limits <- quietly(limits_of(roc_hull(data, y, s, ...)))
    report <- format(render_report(rule, data, NULL, truth = y, ...))
    expect_match(
      paste(report, collapse = " "),
      sprintf("was [0-9.]+ [(]%.3f to %.3f[)]", limits[[1]], limits[[2]])
    )
  }
  expect_same(data)
  expect_same(data, weights = w)
  expect_same(data, weights = n, frequency = TRUE)
  expect_same(data, weights = w, cluster = id)
  expect_same(transform(data, s = s + 99 * y))
})

test_that("the interval covers for clustered rows", {
  withr::local_seed(1)
  id <- rep(1:60, each = 4)
  y <- id <= 25
  covers <- replicate(300, {
    s <- y + (rnorm(60)[id] + rnorm(240)) / sqrt(2)
    limits <- confint(roc_hull_vec(y, s, cluster = id))
    findInterval(pnorm(1 / sqrt(2)), limits) == 1
  })
  expect_gt(mean(covers), 0.91)
  expect_lt(mean(covers), 0.99)
})

test_that("a set has a row a member, and what has no interval says why", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  expect_identical(confint(hulls)["bmi", ], confint(hulls[["bmi"]])["auc", ])
  expect_refusal(confint(combine_hulls(hulls)), "one score")
  expect_refusal(confint(cost_curve(hulls)), "roc_hull")
  expect_refusal(confint(hulls, level = 95), "0.95")
  totals <- pima_hull(weights = ped)
  totals$tie_sizes <- NULL
  expect_refusal(confint(totals), "a row for each case")
  expect_refusal(
    confint(roc_hull_vec(c(0, 0, 1), 1:3, weights = c(2.5, 2.5, 2.5))),
    "two cases of each"
  )
  expect_refusal(confint(roc_hull_vec(c(0, 0, 1), 1:3)), "two cases of each")
  expect_warning(
    limits <- limits_of(roc_hull_vec(c(0, 0, 1, 1), 1:4), method = "delong"),
    "no interval"
  )
  expect_identical(limits, c(NA_real_, NA_real_))
  stacked <- roc_hull(cbind(MASS::Pima.te, .row = 1:2), type, glu, "Yes")
  expect_error(confint(stacked), class = "isoroc_stacked")
})
