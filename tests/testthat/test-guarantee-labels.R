verified <- function(n = 4000) draw_labels(binormal_strata(), n)

certified <- function(hull) {
  rule_reliable(hull, 0.7, iso_sensitivity(0.7), confidence = 0.9)
}

thresholds <- function(rule) glance(rule)[c("threshold_pos", "threshold_neg")]

test_that("missing labels get no certificate until they are explained", {
  withr::local_seed(1)
  data <- draw_labels(transform(binormal_strata(), p = 0.5), 2000)
  expect_refusal(roc_hull(data, y, s), "labelled_prob = ~ 1")
  expect_refusal(roc_hull(data, y, s), "event_by()")
  dropped <- roc_hull(data, y, s, na_rm = TRUE)
  expect_error(certified(dropped), class = "isoroc_labels_unexplained")
  expect_gt(cases_needed(dropped, 0.7)$n, 0) # A pilot promises nothing.

  uniform <- certified(roc_hull(data[!is.na(data$y), ], y, s))
  expect_match(printed(uniform), "the labelled rows are a random sample")
  for (hull in list(
    roc_hull(data, y, s, labelled_prob = ~1),
    by_chances(data)
  )) {
    expect_identical(thresholds(certified(hull)), thresholds(uniform))
    expect_false(glance(certified(hull))$approximate)
  }
  expect_identical(thresholds(certified(by_weights(data))), thresholds(uniform))
})

test_that("nothing is estimated from labels that follow the score", {
  withr::local_seed(2)
  data <- verified()
  uneven <- function(code) expect_error(code, class = "isoroc_labels_uneven")
  uneven(roc_hull(data, y, s, na_rm = TRUE))
  uneven(roc_hull(data, y, s, labelled_prob = ~1))
  uneven(cost_band(data, y, s, na_rm = TRUE))
  uneven(bootstrap_rule(data, y, s, rule_cutoff, na_rm = TRUE))
  data$other <- data$s + rnorm(nrow(data))
  uneven(rule_cascade(data, y, c(other, s), 0.7, na_rm = TRUE))
})

test_that("labels that are missing by chance do not trip that", {
  withr::local_seed(3)
  rows <- c(10, 40, 50, rep(100, 8), 50, 40, 10)
  tripped <- replicate(3000, {
    labelled <- rbinom(length(rows), rows, runif(1, 0.02, 0.98))
    result <- try(isoroc:::check_even_labels(rows, labelled, rows), TRUE)
    inherits(result, "try-error")
  })
  expect_lte(sum(tripped), 3)
})

test_that("known chances give the rates of Horvitz and Thompson", {
  withr::local_seed(4)
  data <- verified()
  rule <- certified(by_chances(data))
  seen <- data[!is.na(data$y), ]
  answers <- predict(rule, seen)
  expect_equal(
    tidy(rule, "targets")$delivered,
    c(
      weighted.mean(seen$y, (answers == "TRUE") / seen$p),
      weighted.mean(answers != "FALSE", seen$y / seen$p)
    )
  )
  expect_true(glance(rule)$approximate)
  expect_match(printed(rule), "allows for the chances of a label.*approximate")
  expect_no_match(printed(rule), "total weight")

  file <- withr::local_tempfile(fileext = ".json")
  write_rule(rule, file)
  expect_identical(glance(read_rule(file)), glance(rule))
  expect_match(printed(read_rule(file)), "allows for the chances of a label")
})

test_that("each group is certified as it would be alone", {
  withr::local_seed(5)
  data <- transform(verified(8000), site = c("a", "b"))
  rules <- certified(by_chances(dplyr::group_by(data, site)))
  expect_identical(
    thresholds(rules[[2]]),
    thresholds(certified(by_chances(data[data$site == "b", ])))
  )
})

test_that("a chance that cannot be one is refused", {
  withr::local_seed(6)
  data <- verified(500)
  first <- which(!is.na(data$y))[[1]]
  for (chance in c(0, -0.1, 1.2, NA)) {
    data$p[[first]] <- chance
    expect_error(
      by_chances(data),
      "`p`|`labelled_prob`",
      class = "isoroc_error"
    )
  }
  data <- verified(500)
  data[data$s < 0, c("y", "p")] <- list(NA, 0)
  expect_refusal(by_chances(data), "can never be labelled")
})

test_that("a stratum cannot pass by showing no label", {
  data <- hidden_errors(0.001)[seq(1, 20000, 7), ]
  data$y[!data$y | seq_along(data$y) %% 2 == 0] <- NA
  expect_warning(hull <- by_chances(data), "only one class")
  expect_equal(tidy(rule_reliable(hull, 0.9), "targets")$delivered, 1)
  expect_warning(
    rule <- rule_reliable(hull, 0.9, confidence = 0.9),
    "cannot be certified"
  )
  expect_equal(glance(rule)$abstention, 1)
})

test_that("certified rules miss no more than their risk", {
  withr::local_seed(7)
  settings <- labelling_settings(0.8)
  missed <- vapply(settings, labelling_miss_rate, 0, 1000, 10)
  expect_lte(mean(missed), 0.2)
  expect_lte(max(missed), 0.6)
})

test_that("weights at stake say what they assume of the largest", {
  withr::local_seed(8)
  data <- draw_labels(transform(binormal_strata(), p = 1), 4000)
  data$amount <- rexp(4000)
  hull <- roc_hull(data, y, s, weights = amount)
  rule <- rule_reliable(hull, neg = iso_sensitivity(0.9), confidence = 0.9)
  expect_lt(glance(rule)$abstention, 0.7)
  expect_match(printed(rule), "may weigh more than the heaviest one")
})

test_that("top scores that are all right certify a precision", {
  hull <- function(n) suppressWarnings(roc_hull_vec(rep(TRUE, n), seq_len(n)))
  rule <- rule_reliable(hull(300), 0.9, confidence = 0.95)
  expect_equal(glance(rule)$threshold_pos, 1)
  expect_identical(as.character(predict(rule, 0:1)), c("abstain", "TRUE"))
  # 0.99^100 is above the risk.
  expect_warning(rule_reliable(hull(100), 0.99, confidence = 0.95), "certified")
})

test_that("a cascade counts a missing later score as a wrong answer", {
  withr::local_seed(9)
  y <- runif(3000) < 0.4
  data <- data.frame(y, first = rnorm(3000, 1.5 * y), last = rnorm(3000, 2 * y))
  worst <- data
  untested <- data$first < -0.3
  data$last[untested] <- NA
  worst$last[untested] <- ifelse(y[untested], -100, 100)
  design <- function(data, ...) {
    rule_cascade(data, y, c(first, last), neg = iso_sensitivity(0.9), ...)
  }
  for (rule in list(design(data), design(data, na_rm = TRUE))) {
    expect_equal(sum(glance(rule)[c("tp", "fn", "up")]), sum(y))
    expect_identical(predict(rule, worst), predict(design(worst), worst))
    expect_match(printed(rule), "lack a later score, and count as wrong")
  }
})

test_that("the labelled rows alone are not taken for the whole sample", {
  withr::local_seed(10)
  data <- verified()
  rule <- certified(by_chances(data))
  expect_identical(
    tidy(assess(rule, data)),
    tidy(assess(rule, data, labelled_prob = p))
  )
  seen <- transform(data[!is.na(data$y), ], w = 1 / p)
  expect_refusal(by_chances(seen), "Every row has a label")
  expect_refusal(assess(rule, seen), "Every row has a label")
  expect_refusal(roc_hull(seen, y, s, weights = 1 / p), "as a column first")
  expect_refusal(roc_hull(seen, y, 1 - s), "as a column first")
  advised <- tidy(assess(rule, seen, weights = w, labelled_prob = ~1))
  expect_equal(advised$estimate[[2]], tidy(rule, "targets")$delivered[[2]])
})

test_that("a share of labels that rises slowly with the score is refused", {
  skip_if_not_installed("survival")
  data <- survival::gbsg
  years <- survival::Surv(data$rfstime / 365.25, data$status)
  data$relapse <- as.logical(event_by(years, 5))
  expect_error(
    roc_hull(data, relapse, nodes, labelled_prob = ~1),
    class = "isoroc_labels_uneven"
  )
})

test_that("a metric is NA where the labels follow the score", {
  withr::local_seed(11)
  data <- verified()
  expect_warning(
    area <- cost_curve_area_vec(factor(data$y), -data$s),
    "share of rows with a label differs"
  )
  expect_identical(area, NA_real_)
})

test_that("hulls and assessments judge a full set of labels alike", {
  withr::local_seed(12)
  data <- verified()
  rule <- rule_reliable(by_chances(data), 0.8, 0.9)
  seen <- data[!is.na(data$y), ]
  # One chance for all leaves a fair sample.
  seen$p <- 0.1
  expect_equal(glance(by_chances(seen))$n_pos, sum(seen$y))
  expect_equal(
    tidy(expect_silent(assess(rule, seen)))$estimate,
    tidy(assess(rule, seen, labelled_prob = ~1))$estimate
  )
  # These imply 12 rows without a label, too few to show in any one zone.
  seen$p <- 1 - rep_len(c(0, 24), nrow(seen)) / nrow(seen)
  expect_refusal(by_chances(seen), "Every row has a label")
  expect_refusal(assess(rule, seen), "Every row has a label")
})
