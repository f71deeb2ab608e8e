# High scores have the event sooner, and are followed for less time.
followed_sample <- function(n = 600, seed = 1) {
  withr::local_seed(seed)
  score <- stats::rnorm(n)
  times <- cbind(
    lost = stats::rexp(n, ifelse(score > 0.5, 0.3, 0.05)),
    relapse = stats::rexp(n, 0.12 * exp(score)),
    death = stats::rexp(n, 0.04)
  )
  cause <- factor(apply(times, 1, which.min), 1:3, colnames(times))
  # Rounding ties events with censoring, and both with the horizon.
  time <- ceiling(apply(times, 1, min) * 4) / 4
  data <- tibble::tibble(score, time, cause, other = score + stats::rnorm(n))
  data$y <- event_by(survival::Surv(time, cause != "lost"), 5)
  data$zone <- cut(score, c(-Inf, -0.5, 0.5, Inf), c("neg", "abstain", "pos"))
  data
}

verified_sample <- function(n = 800, seed = 1) {
  withr::local_seed(seed)
  score <- stats::rnorm(n)
  site <- sample(c("a", "b"), n, TRUE)
  truth <- stats::runif(n) < stats::plogis(2 * score + (site == "a") - 1)
  chance <- ifelse(score > 0.5, 0.9, ifelse(site == "a", 0.5, 0.2))
  y <- replace(truth, stats::runif(n) > chance, NA)
  tibble::tibble(score, site, truth, y, high = score > 0.5)
}

cut_rule <- function(pos = 0.5, neg = -0.5) {
  rule_manual(threshold_pos = pos, threshold_neg = neg, score = "score")
}

figures <- function(x, metrics, column = "estimate") {
  rows <- tidy(x)
  rows[[column]][match(metrics, rows$metric)]
}

zone_risks <- c("risk_neg", "risk_abstain", "risk_pos")

test_that("event_by() knows an outcome wherever the times settle it", {
  skip_if_not_installed("survival")
  times <- survival::Surv(c(1, 5, 5, 6, 2, NA, 7), c(1, 1, 0, 1, 0, 1, NA))
  y <- event_by(times, 5)
  expect_identical(as.logical(y), c(TRUE, TRUE, FALSE, FALSE, NA, NA, NA))
  expect_identical(format(y)[4:6], c("FALSE", "censored", NA))
  expect_identical(which(is.na(y)), 6:7)
  expect_equal(unname(summary(y)), c(2, 2, 1, 2))
  expect_identical(c(y[1:2], y[-(1:2)]), y)
  expect_error(c(y, event_by(times, 4)))

  expect_refusal(event_by(times, 6.5), "beyond all follow-up")
  expect_refusal(event_by(1:3, 2), "right-censored")
  expect_refusal(event_by(times, 5, "relapse"), "factor")
  causes <- survival::Surv(1:3, factor(1:3, 1:3, c("lost", "a", "b")))
  expect_refusal(event_by(causes, 2), '"a" or "b"')
  expect_identical(as.logical(event_by(causes, 3, "b")), c(NA, FALSE, TRUE))

  data <- data.frame(score = 1:7, times = times, y = y)
  expect_refusal(roc_hull(data, times, score), "event_by")
  expect_refusal(assess(cut_rule(), data, times), "event_by")
  expect_refusal(roc_hull(data, y, score), "2 rows have a missing value")
  expect_refusal(roc_hull(data, y, score, labelled_prob = ~1), "takes no")
  expect_refusal(fit_lda(y ~ score, data, na_rm = TRUE), "fit_classifier")
})

test_that("each zone's risk is that of survfit(), with like limits", {
  skip_if_not_installed("survival")
  data <- followed_sample()
  data$w <- rep(1:3, 200)
  curves <- function(formula, ...) {
    summary(survival::survfit(formula, data, ...), times = 5)
  }
  found <- assess(cut_rule(), data, y)
  peer <- curves(survival::Surv(time, cause != "lost") ~ zone)
  expect_equal(figures(found, zone_risks), 1 - peer$surv)
  width <- figures(found, zone_risks, "upper") -
    figures(found, zone_risks, "lower")
  expect_true(all(width / (2 * 1.96 * peer$std.err) > 0.98))
  expect_true(all(width / (2 * 1.96 * peer$std.err) < 1.3))
  censored <- c(table(data$zone[is.na(as.logical(data$y))]))
  expect_equal(
    zone_verification(found)[, "censored"],
    unname(censored[c("pos", "neg", "abstain")])
  )

  data$y <- event_by(survival::Surv(data$time, data$cause), 5, "relapse")
  peer <- survival::survfit(
    survival::Surv(time, cause) ~ zone,
    data,
    weights = w
  )
  for (frequency in c(TRUE, FALSE)) {
    found <- assess(cut_rule(), data, y, weights = w, frequency = frequency)
    expect_equal(figures(found, zone_risks), summary(peer, 5)$pstate[, 2])
  }
})

test_that("the standard errors allow for the estimated chances", {
  skip_if_not_installed("survival")
  errors <- function(data, ...) {
    spec <- case_spec(rlang::quos(truth = y, score = NULL, weights = NULL, ...))
    count <- count_audit(spec, cut_rule(), data)
    found <- estimate_cells(count$merged, spare_cells(1:3, 2))
    stack <- stack_ratios(cut_rule(), found$cells)
    found <- cpp_estimates(found, stack, 0.95)
    found$std_error[match(zone_risks, stack$metric)]
  }
  data <- followed_sample()
  peer <- survival::survfit(survival::Surv(time, cause != "lost") ~ zone, data)
  expect_equal(errors(data), summary(peer, 5)$std.err, tolerance = 1e-6)

  # The variance of a mean over strata, each of which has its own labels.
  data <- verified_sample()
  low <- data[data$score <= -0.5, ]
  rows <- table(low$site)
  labels <- table(low$site[!is.na(low$y)])
  risks <- tapply(low$y, low$site, mean, na.rm = TRUE)
  risk <- sum(rows * risks) / sum(rows)
  parts <- rows^2 * risks * (1 - risks) / labels + rows * (risks - risk)^2
  expect_equal(
    errors(data, labelled_prob = ~ site * (score <= -0.5) + high * site)[[1]],
    sqrt(sum(parts)) / sum(rows),
    tolerance = 1e-6
  )
})

test_that("hulls and comparisons stay right when follow-up follows the score", {
  skip_if_not_installed("survival")
  data <- followed_sample(20000)
  risk <- 1 - exp(-5 * (0.12 * exp(data$score) + 0.04))
  auc <- function(score) {
    rising <- order(score)
    negatives <- cumsum(1 - risk[rising])
    sum(risk[rising] * negatives) / sum(risk) / sum(1 - risk)
  }
  hull <- roc_hull(data, y, score)
  expect_lt(abs(glance(hull)$auc - auc(data$score)), 0.008)
  rule <- rule_reliable(hull, 0.8, 0.65, confidence = 0.95)
  expect_true(glance(rule)$approximate)
  expect_gt(mean(risk[predict(rule, data) == "TRUE"]), 0.8)

  second <- rule_manual(threshold_pos = 1, threshold_neg = 0, score = "other")
  compared <- compare_rules(c(a = cut_rule(), b = second), data, y)
  ppv <- mean(risk[data$other >= 1]) - mean(risk[data$score >= 0.5])
  truth <- c(ppv, auc(data$other) - auc(data$score))
  expect_lt(max(abs(figures(compared, c("ppv", "auc")) - truth)), 0.015)
})

test_that("a pair of zones that nobody outlasts is compared all the same", {
  skip_if_not_installed("survival")
  data <- followed_sample()
  censored <- is.na(as.logical(data$y))
  data$other <- replace(data$score, which(censored & data$score < 0)[[1]], 9)
  second <- rule_manual(threshold_pos = 1, threshold_neg = 0, score = "other")
  compared <- compare_rules(c(a = cut_rule(), b = second), data, y)
  expect_false(anyNA(tidy(compared)$estimate))
  expect_equal(count_labels(compared), sum(!censored))
})

test_that("follow-up that ends early for some scores is refused", {
  skip_if_not_installed("survival")
  data <- followed_sample()
  short <- data$score > 0.5 & data$time > 2
  times <- survival::Surv(
    replace(data$time, short, 2),
    data$cause != "lost" & !short
  )
  data$y <- event_by(times, 5)
  expect_refusal(assess(cut_rule(), data, y), "before the horizon in the zone")
  expect_refusal(roc_hull(data, y, score), "before the horizon")
})

test_that("a formula gives Begg and Greenes's correction", {
  data <- verified_sample()
  corrected <- function(strata) {
    risk <- stats::ave(data$y + 0, strata, FUN = \(y) mean(y, na.rm = TRUE))
    c(
      sum(risk[data$high]) / sum(risk),
      sum(1 - risk[!data$high]) / sum(1 - risk)
    )
  }
  found <- function(formula) {
    checked <- assess(cut_rule(0.5, 0.4999), data, y, labelled_prob = formula)
    figures(checked, c("sensitivity", "specificity"))
  }
  expect_equal(found(~high), corrected(data$high))
  expect_equal(found(~ high * site), corrected(paste(data$high, data$site)))
  expect_equal(found(~score), corrected(data$high), tolerance = 0.03)
})

test_that("a formula finds the cut-off from which cases were verified", {
  data <- verified_sample(6000)
  hull <- roc_hull(data, y, score, labelled_prob = ~ score + site)
  whole <- roc_hull(data, truth, score)
  expect_lt(abs(glance(hull)$auc - glance(whole)$auc), 0.015)
  rule <- rule_reliable(hull, 0.8, 0.85, confidence = 0.95)
  expect_true(glance(rule)$approximate)

  # Here that cut-off lies inside a zone.
  rule <- cut_rule(1.5, -1)
  found <- assess(rule, data, y, labelled_prob = ~ score + site)
  truth <- figures(assess(rule, data, truth), "risk_abstain")
  expect_lt(abs(figures(found, "risk_abstain") - truth), 0.02)
})

test_that("labels that cannot speak for all rows are refused", {
  data <- verified_sample()
  rule <- cut_rule()
  uneven <- "share of rows with a label differs"
  expect_refusal(assess(rule, data, y, labelled_prob = ~1), uneven)
  expect_refusal(assess(cut_rule(9, 8), data, y, na_rm = TRUE), uneven)
  rules <- c(a = rule, b = cut_rule(1, 0))
  expect_refusal(compare_rules(rules, data, y, na_rm = TRUE), uneven)
  expect_refusal(assess(rule, data, y, labelled_prob = ~sight), "sight")

  data$y[data$score <= -0.5] <- NA
  data$chance <- ifelse(data$score <= -0.5, 0, ifelse(data$high, 0.9, 0.35))
  never <- "can never be labelled"
  expect_refusal(assess(rule, data, y, labelled_prob = ~site), never)
  expect_refusal(assess(rule, data, y, labelled_prob = chance), never)
  expect_refusal(roc_hull(data, y, score, labelled_prob = ~score), never)
})

test_that("a database refuses to estimate chances, and uneven labels", {
  table <- upload(local_connection(), verified_sample())
  rule <- cut_rule()
  expect_refusal(assess(rule, table, y, labelled_prob = ~site), "collect")
  expect_refusal(roc_hull(table, y, score, labelled_prob = ~site), "collect")
  expect_refusal(assess(rule, table, y, labelled_prob = ~1), "in the zone")
})

test_that("an assessment counts the labels that each zone lacks", {
  data <- verified_sample()
  data$y <- replace(data$truth, c(TRUE, FALSE, FALSE, FALSE), NA)
  found <- assess(cut_rule(), data, y, labelled_prob = ~1)
  zone <- predict(cut_rule(), data)
  zone <- factor(zone, c("positive", "negative", "abstain"))
  expected <- cbind(table(zone, is.na(data$y)), 0)
  expect_equal(zone_verification(found), expected, ignore_attr = TRUE)
  expect_null(zone_verification(assess(cut_rule(), data, truth)))
})

test_that("a row that lacks a cascade's later score is a wrong answer", {
  data <- verified_sample()
  data$second <- data$score + 2 * data$truth
  rule <- rule_cascade(data, truth, c(score, second), 0.9, 0.9)
  data$second <- NA_real_
  first <- suppressWarnings(predict(rule, data))
  found <- assess(rule, data, na_rm = TRUE)
  right <- sum(first == as.character(data$truth), na.rm = TRUE)
  expect_gt(sum(is.na(first)), 100)
  expect_equal(glance(found)$n_dropped, 0)
  expect_equal(figures(found, "accuracy"), right / nrow(data))
  expect_match(printed(found), "reached a stage and lack its score")

  turned <- transform(data, score = -score, second = -score - 2 * truth)
  mirror <- rule_cascade(
    turned,
    truth,
    c(score, second),
    0.9,
    0.9,
    direction = "lower"
  )
  turned$second <- NA_real_
  expect_equal(tidy(assess(mirror, turned)), tidy(found))
  expect_refusal(assess(rule, data, y, labelled_prob = ~site), "no label")
  table <- upload(local_connection(), turned)
  expect_equal(tidy(assess(mirror, table)), tidy(found))
})

test_that("an event column is subset as any column is", {
  skip_if_not_installed("survival")
  data <- data.frame(id = 1:4)
  data$event <- event_by(survival::Surv(1:4, c(1, 0, 1, 0)), 3)
  expect_identical(format(data[c(FALSE, TRUE), ]$event), c("censored", "FALSE"))
  expect_identical(as.logical(data[c(NA, 1), ]$event), c(NA, TRUE))
})

test_that("a few rows of a zone that chance passed over are no error", {
  data <- data.frame(s = rep(0:1, c(400, 103)), sent = rep(0:1, c(403, 100)))
  data$y <- rep_len(c(TRUE, FALSE, FALSE, FALSE, FALSE), 503)
  data$y[!data$sent & seq_len(503) %% 4 != 0] <- NA
  rule <- rule_manual(threshold_pos = 1, threshold_neg = 0)
  rows <- tidy(assess(rule, data, y, s, labelled_prob = ~sent))
  expect_equal(rows$estimate[rows$metric == "ppv"], 0.2)
})
