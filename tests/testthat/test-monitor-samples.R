test_that("an audit's evidence has a mean of at most 1, whatever its chances", {
  # All that two periods of one case can be, at a precision of exactly 90%.
  kinds <- data.frame(
    chance = c(1, 1, 0.05, 0.05),
    y = c(TRUE, FALSE, TRUE, NA),
    share = c(0.4, 0.1, 0.5 * 0.05, 0.5 * 0.95)
  )
  rule <- stream_rule(pos = 0.9)
  terms <- apply(expand.grid(1:4, 1:4), 1, function(drawn) {
    data <- cbind(kinds[drawn, ], s = 3, period = 1:2, n = 1)
    rows <- tidy(watch(rule, data))
    prod(data$share) * rows$evidence[rows$kind == "target"][[2]] / 0.05
  })
  expect_equal(sum(terms), 1)
})

test_that("two chances in a zone raise no false alarm, nor bias the estimate", {
  withr::local_seed(1)
  rule <- stream_rule(pos = 0.9)
  alarm <- function(...) glance(watch(rule, draw_two_chances(...)))$alarm
  expect_equal(replicate(5, alarm(730, 2, 0.19)), rep(NA_integer_, 5))
  expect_false(anyNA(replicate(3, alarm(730, 2, 0.4))))
  data <- draw_two_chances(200, 20, 0.19)
  overall <- weighted.mean(data$y, 1 / data$chance, na.rm = TRUE)
  expect_match(printed(watch(rule, data)), sprintf("%.1f%% [(]", 100 * overall))
})

test_that("a cluster is one bet, in its first period, and is recalled", {
  withr::local_seed(1)
  rule <- stream_rule(pos = 0.9)
  evidence <- function(rule, data, ...) {
    rows <- tidy(monitor(rule, data, period, ...))
    rows$evidence[rows$kind == "target"]
  }
  data <- draw_patients(4, 50, 20, 0.2)
  once <- evidence(rule, data[!duplicated(data$id), ], cluster = id)
  expect_equal(evidence(rule, data, cluster = id), once)
  back <- rbind(
    data,
    transform(data[data$period == 1, ], period = 4, y = FALSE)
  )
  rule$about$columns$cluster <- "id"
  expect_equal(evidence(rule, back), once)
  expect_match(printed(monitor(rule, back, period)), "leaves out 1,000 rows")

  # The target is about rows: 95% of them are right, and half of the patients.
  uneven <- draw_patients(4, 200, c(1, 19), c(1, 0))
  expect_lt(max(evidence(rule, uneven)), 1)
  # Five patients do not show that no larger one is to come.
  expect_lt(evidence(rule, draw_patients(1, 5, 1, 1)), 1)
  expect_gt(max(evidence(rule, draw_patients(4, 100, 5, 0.3))), 1)
})

test_that("a rule's weights are recalled, as what they were", {
  withr::local_seed(1)
  data <- draw_stream(changing(periods = 3), 2000)
  rule <- stream_rule(pos = 0.95)
  expect_equal(glance(monitor(rule, data, period))$n, 6000)

  rows <- data[rep(seq_len(nrow(data)), data$n), ]
  rows$w <- 1000
  weighted <- rule_manual(roc_hull(rows, y, s, weights = w), 3, 1, pos = 0.95)
  targets <- function(x) tidy(x)[tidy(x)$kind == "target", ]
  expect_equal(
    targets(monitor(weighted, rows, period)),
    targets(monitor(rule, transform(rows, n = 1), period, frequency = FALSE))
  )
  rows$w <- rexp(nrow(rows))
  expect_equal(
    targets(monitor(weighted, rows, period))$estimate[[3]],
    glance(assess(weighted, rows[rows$period == 3, ]))$ppv
  )
  rows$n <- rows$w
  expect_equal(
    targets(monitor(rule, rows, period, frequency = FALSE)),
    targets(monitor(weighted, rows, period))
  )
})

test_that("the printout says how much was labelled, and what was checked", {
  withr::local_seed(1)
  rule <- stream_rule(pos = 0.95)
  data <- draw_stream(changing(periods = 3), 4000, 0.05)
  last <- data[data$period == 3, ]
  share <- sum(last$n[!is.na(last$y)]) / 40
  text <- printed(monitor(rule, data, period, na_rm = TRUE))
  expect_match(text, sprintf("last period's %.1f%% is too little", share))
  counted <- sum(last$n[!is.na(last$y) & last$s == 3])
  expect_match(text, sprintf("%% (%d)", counted), fixed = TRUE)
  expect_equal(printed(monitor(rule, data, period, ~1)), text)

  data$y[data$period == 3] <- NA
  expect_match(printed(watch(rule, data)), "could not check TRUE: precision")
  blind <- draw_stream(changing(periods = 3), 4000, c(0, 0, 1))
  expect_match(printed(watch(rule, blind)), "NOT WATCHED")
})

test_that("labels that depend on the score within a zone are refused", {
  data <- data.frame(s = 3:4, y = c(FALSE, NA), n = 100, period = 1)
  rule <- stream_rule(pos = 0.95)
  expect_error(monitor(rule, data, period, ~1), class = "isoroc_labels_uneven")
})

test_that("the shares give the prevalence, and the precision that follows", {
  by_class <- prop.table(matrix(usual_cells, 3), 2)
  cells <- by_class * rep(c(0.01, 0.99), each = 3)
  data <- data.frame(s = c(3, 1, 2), y = NA, period = 1)
  data$n <- round(1e9 * rowSums(cells))
  rows <- tidy(monitor(stream_rule(pos = 0.95), data, period))
  expect_equal(
    rows$estimate[rows$kind == "implied"],
    c(0.01, diag(cells) / rowSums(cells)[1:2]),
    tolerance = 1e-6
  )
})

test_that("an answer to a new true class is wrong", {
  data <- data.frame(truth = c("a", "b"), said = c("a", "b"), sure = 1:100)
  rule <- rule_selective(
    data,
    truth,
    prediction = said,
    score = sure,
    precision = 0.9
  )
  data$period <- 1
  data$truth[1:30] <- "c"
  watched <- monitor(rule, data, period)
  expect_equal(tidy(watched)$estimate[1:2], c(0.7, 0.7))
  expect_match(printed(watched), "unknown true class \"c\"")
  data$truth[[1]] <- "A"
  expect_refusal(monitor(rule, data, period), "unknown label")
})

test_that("an alphabetical order is not taken for time", {
  for (text in list(month.abb, paste("week", 9:10), c("Q4 2025", "Q1 2026"))) {
    expect_refusal(read_times(factor(text), "when"), "alphabetical")
    expect_equal(levels(read_times(factor(text, text), "when")), text)
  }
  expect_refusal(read_times(c("2026-Jan", "2026-Feb"), "when"), "alphabetical")
  for (text in list(c("Feb 2026", "Mar 2026"), c("p1", "p2"), "2026-01-31")) {
    expect_equal(read_times(factor(text), "when"), factor(text))
  }
})
