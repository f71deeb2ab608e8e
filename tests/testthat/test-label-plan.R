labelling_pool <- function(n = 4000) {
  y <- stats::runif(n) < 0.4
  data.frame(id = seq_len(n), score = stats::rnorm(n, 3 * y), y)
}

label_next <- function(plan, pool, n = NULL) {
  add_labels(plan, pool[match(next_cases(plan, n)$id, pool$id), ], "y")
}

words_of <- function(x) gsub("\\s+", " ", printed(x))

label_all <- function(plan, pool) {
  while (!glance(plan)$done) {
    plan <- label_next(plan, pool)
  }
  plan
}

test_that("a plan's rule meets its targets, and takes the verbs", {
  withr::local_seed(1)
  pool <- labelling_pool()
  plan <- label_plan(pool, score, id, 0.9, iso_sensitivity(0.9), budget = 400)
  expect_error(pick_rule(plan), "no labels yet")
  expect_warning(
    pick_rule(label_next(plan, pool, 5)),
    class = "isoroc_unattainable"
  )
  plan <- label_all(plan, pool)
  rule <- pick_rule(plan)
  answers <- predict(rule, pool)
  expect_gte(mean(pool$y[answers == "TRUE"]), 0.9)
  expect_gte(mean(answers[pool$y] != "FALSE"), 0.9)
  expect_lt(glance(plan)$abstention, 0.3)
  expect_equal(
    tidy(plan)$answered,
    c(sum(answers == "TRUE"), sum(answers == "FALSE"))
  )
  expect_identical(predict(round_rule(rule), pool), answers)
  expect_identical(glance(rule)$confidence, 0.95)
  expect_match(printed(rule), "on new cases too")
  expect_match(printed(assess(rule, pool, y)), "Assessment")
  expect_builds(autoplot(plan))
})

test_that("a promise for the pool says so wherever the rule goes", {
  skip_if_not_installed("jsonlite")
  withr::local_seed(2)
  pool <- labelling_pool()
  plan <- label_plan(pool, score, id, 0.9, budget = 300, holds_for = "pool")
  rule <- pick_rule(label_all(plan, pool))
  expect_identical(glance(rule)$holds_for, "pool")
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_rule(rule, path))
  back <- read_rule(path)
  expect_identical(predict(back, pool), predict(rule, pool))
  texts <- c(
    printed(plan),
    printed(back),
    printed(assess(back, pool, y)),
    paste(methods_paragraph(back), collapse = " ")
  )
  texts <- gsub("\\s+", " ", texts)
  expect_match(texts, "promises nothing for new cases")
  expect_false(any(grepl("on new cases|On new data", texts)))
})

test_that("a pool that is labelled in full gets its best threshold", {
  withr::local_seed(3)
  pool <- labelling_pool(60)
  pool$score <- -pool$score
  plan <- label_plan(
    pool,
    score,
    id,
    0.8,
    holds_for = "pool",
    direction = "lower"
  )
  plan <- label_next(plan, pool, 1000)
  expect_setequal(plan$ids[plan$asked], pool$id)
  hits <- cumsum(pool$y[order(pool$score)])
  best <- max(which(5 * hits >= 4 * seq_along(hits)))
  expect_equal(tidy(plan)$threshold, sort(pool$score)[[best]])
  expect_identical(nrow(next_cases(plan, 5)), 0L)
})

test_that("zones that could overlap answer every case once", {
  withr::local_seed(4)
  pool <- labelling_pool()
  plan <- label_all(label_plan(pool, score, id, 0.7, 0.7), pool)
  expect_equal(sum(tidy(plan)$answered), nrow(pool))
  expect_false(any(predict(pick_rule(plan), -300:600 / 100) == "abstain"))
  expect_match(printed(plan), "will\\s+not\\s+help")
})

test_that("a zone on the very line passes within the risk", {
  withr::local_seed(5)
  # Exactly 80% of the one zone are positive, which just meets the target. So
  # the plan certifies it as often as a zone that just misses.
  pool <- data.frame(id = 1:2000, score = 1, y = 1:2000 %% 5 > 0)
  plan <- label_plan(
    pool,
    score,
    id,
    0.8,
    budget = 60,
    confidence = 0.8,
    holds_for = "pool"
  )
  ends <- vapply(1:400, FUN.VALUE = c(0, 0), function(seed) {
    state <- plan$state
    state$setup$seed <- seed
    advance <- function(n) {
      cpp_plan_advance(state, pool$y[plan$rows[cpp_plan_draws(state, n) + 1]])
    }
    state <- advance(16)
    opened <- exp(state$tracks[[1]]$log_capital)
    state <- advance(44)
    c(sum(opened), state$outlook$bands[["pos"]])
  })
  expect_true(all(ends[1, ] > 0 & ends[1, ] <= 0.2))
  expect_lte(mean(ends[2, ]), 0.2)
  expect_gt(mean(ends[2, ]), 0.05)
})

test_that("a sensitivity for new cases has the binomial bound at the budget", {
  withr::local_seed(6)
  pool <- labelling_pool()
  pool$score <- round(pool$score)
  plan <- label_plan(pool, score, id, neg = iso_sensitivity(0.9), budget = 300)
  plan <- label_next(plan, pool, 300)
  seen <- pool[plan$ids[plan$asked], ]
  scores <- sort(unique(pool$score))
  errors <- vapply(scores, function(at) sum(seen$y & seen$score <= at), 0)
  passes <- stats::pbinom(errors, sum(seen$y), 0.1) <= 0.96 * 0.05
  expect_equal(tidy(plan)$threshold, max(scores[passes]))
})

test_that("a batch is the same until labelled, and survives a spreadsheet", {
  withr::local_seed(7)
  pool <- labelling_pool()
  pool$id <- sprintf("%05d", pool$id)
  plan <- label_next(label_plan(pool, score, id, 0.9), pool, 60)
  batch <- next_cases(plan, 40)
  expect_named(batch, "id")
  stored <- unserialize(serialize(plan, NULL))
  expect_identical(next_cases(stored, 90)[51:90, ], batch)
  sheet <- pool[sample(match(batch$id, pool$id)), ]
  sheet$id <- as.numeric(sheet$id)
  sheet$y <- as.numeric(sheet$y)
  expect_identical(add_labels(stored, sheet, y), label_next(plan, pool, 40))
  # The case that a smaller batch leaves out is asked for again.
  expect_identical(next_cases(label_next(plan, pool, 39), 1), batch[1, ])
  expect_identical(match_ids(c("1e+05", " 7"), c(7, 1e5)), 2:1)
  expect_identical(match_ids(c("b ", "a"), c("a\u00a0", "b")), 2:1)
  expect_identical(match_ids(c("a ", " a"), c("a", "a ")), c(2L, NA))
  sheet$y <- ifelse(sheet$y == 1, "true ", "False")
  expect_identical(add_labels(stored, sheet, y), label_next(plan, pool, 40))
  expect_error(match_ids(7, c("7", "007")), "alike")
  expect_error(match_ids(1e17, "100000000000000001"), "lose digits")
})

test_that("a faulty batch is refused by its rows", {
  withr::local_seed(8)
  pool <- labelling_pool()
  first <- label_plan(pool, score, id, 0.9)
  plan <- label_next(first, pool)
  batch <- pool[next_cases(plan, 20)$id, ]
  refused <- function(batch, problem, id, ...) {
    expect_error(add_labels(plan, batch, y, ...), paste(problem, "the ID", id))
  }
  third <- batch$id[[3]]
  old <- next_cases(first)$id[[1]]
  blank <- transform(batch, y = replace(y, 3, NA))
  refused(batch[-3, ], "lacks", third)
  refused(batch[-20, ], "lacks", batch$id[[20]])
  for (kept in 1:18) {
    expect_error(add_labels(plan, batch[1:kept, ], y), "lacks the IDs")
  }
  refused(batch[c(1:20, 3), ], "repeats", third)
  refused(blank, "blank for", third)
  refused(transform(batch, y = replace(y, 3, "?")), "for", third)
  refused(rbind(batch, pool[old, ]), "Already labelled:", old)
  refused(rbind(batch, list(-1, 0, TRUE)), "Not in the pool:", -1)
  refused(batch, "has a label for", third, unknown = third)
  expect_error(add_labels(plan, rbind(batch, NA), y), "blank in the row 21")
  plan <- add_labels(plan, blank, y, third)
  expect_identical(glance(plan)$unknown, 1)
  rule <- pick_rule(label_all(plan, pool))
  expect_match(c(words_of(plan), words_of(rule)), "1 of the cases could not")
})

test_that("an unknown label counts against each side", {
  pool <- data.frame(id = 1:40, score = 1:40, y = 1:40 > 20)
  pool$y[c(1, 40)] <- NA
  withr::local_seed(9)
  plan <- label_plan(pool, score, id, 0.99, 0.99, holds_for = "pool")
  expect_equal(tidy(add_labels(plan, pool, y, c(1, 40)))$answered, c(0, 0))
  pool$y <- 1:40 > 20
  expect_equal(tidy(add_labels(plan, pool, y))$answered, c(20, 20))
})

test_that("a plan that cannot work is refused at once", {
  withr::local_seed(10)
  pool <- labelling_pool()
  plan_for <- function(pool, pos = 0.9, ...) {
    label_plan(pool, score, id, pos, ...)
  }
  expect_error(plan_for(pool[c(1:99, 7), ]), "repeats the ID 7")
  twins <- c("\u00e9", iconv("\u00e9", "UTF-8", "latin1"))
  for (id in list(c(0, 2, -0), c("b", "a", "b"), twins)) {
    expect_error(plan_for(data.frame(id, score = 1)), "repeats the ID")
  }
  expect_error(plan_for(transform(pool, id = id / 2)), "whole numbers")
  expect_error(plan_for(pool[c(1:99, NA), ]), "blank in the row 100")
  gap <- transform(pool, score = replace(score, 5, NA))
  expect_error(plan_for(gap), "missing for the ID 5")
  expect_error(plan_for(pool[1:9, ]), "too small")
  expect_error(plan_for(pool, iso_f(0.8)), "cannot aim")
  least <- expect_error(plan_for(pool, budget = 20), "smallest")$least
  expect_error(plan_for(pool, budget = least - 1), "too small")
  expect_s3_class(plan_for(pool, budget = least), "isoroc_label_plan")
})

test_that("a picked rule decides alike on scores of 15 digits", {
  withr::local_seed(1)
  y <- runif(20000) < 0.2
  pool <- data.frame(
    id = 1:20000,
    s = plogis(round(rnorm(20000, 6 * y, 2)) / 2)
  )
  plan <- label_plan(pool, s, id, pos = 0.9)
  while (nrow(batch <- next_cases(plan)) > 0) {
    plan <- add_labels(plan, data.frame(batch, y = y[batch$id]), y)
  }
  rule <- pick_rule(plan)
  expect_lt(glance(rule)$abstention, 1)
  expect_equal(glance(rule)$threshold_pos, round(glance(rule)$threshold_pos, 3))
  expect_identical(predict(rule, signif(pool$s, 15)), predict(rule, pool$s))
})

test_that("the smallest budget serves if no label shows an error", {
  withr::local_seed(11)
  pool <- transform(labelling_pool(), y = TRUE)
  for (holds_for in c("new", "pool")) {
    plan_for <- function(budget) {
      label_plan(pool, score, id, 0.9, budget = budget, holds_for = holds_for)
    }
    least <- expect_error(plan_for(5), "smallest")$least
    answered <- replicate(5, tidy(label_all(plan_for(least), pool))$answered)
    expect_true(all(answered > 0))
  }
})

test_that("a tight budget answers a common class, whatever the rounds", {
  withr::local_seed(12)
  y <- stats::runif(4000) < 0.1
  pool <- data.frame(id = 1:4000, score = stats::rnorm(4000, 5 * y), y)
  plan <- label_plan(pool, score, id, neg = 0.97, budget = 300)
  expect_identical(nrow(next_cases(plan)), 12L)
  rounds <- label_all(plan, pool)
  expect_gt(tidy(rounds)$answered, 3000)
  expect_identical(sum(rounds$state$probed$negatives), 4)
  probed <- label_next(plan, pool, 30)
  expect_match(words_of(probed), "no precision is certified before the budget")
  expect_identical(tidy(label_next(probed, pool, 270)), tidy(rounds))
})

test_that("a tight budget answers as much for the pool", {
  withr::local_seed(13)
  pool <- transform(labelling_pool(), score = score + 2 * y)
  plan <- label_plan(pool, score, id, 0.9, 0.9, 200, holds_for = "pool")
  expect_lt(glance(label_all(plan, pool))$abstention, 0.2)
})

test_that("a first batch cannot use up the budget", {
  withr::local_seed(14)
  y <- stats::runif(40000) < 0.03
  pool <- data.frame(id = 1:40000, score = stats::rnorm(40000, 4 * y), y)
  plan <- label_plan(pool, score, id, 0.9)
  expect_message(plan <- label_next(plan, pool, 500), "Only 100 cases")
  expect_silent(plan <- label_next(plan, pool, 400))
  expect_gt(tidy(plan)$answered, 0.6 * sum(y))
})

test_that("a side's zone meets each of its targets", {
  withr::local_seed(15)
  pool <- labelling_pool(20000)
  neg <- list(iso_npv(0.8), iso_sensitivity(0.97))
  for (budget in c(1000, 3000)) {
    plan <- label_plan(pool, score, id, neg = neg, budget = budget)
    plan <- label_all(plan, pool)
    ruled_out <- predict(pick_rule(plan), pool) == "FALSE"
    expect_equal(tidy(plan)$answered, rep(sum(ruled_out), 2))
    expect_equal(glance(plan)$abstention, 1 - mean(ruled_out))
    expect_gt(mean(ruled_out), 0.35)
    expect_lte(mean(ruled_out[pool$y]), 0.03)
  }
  expect_builds(autoplot(plan))
})

test_that("a plan's printout and errors give the right advice", {
  withr::local_seed(16)
  pool <- labelling_pool()
  piloted <- function(...) {
    label_next(label_plan(pool, score, id, 0.9, ...), pool, 60)
  }
  expect_match(words_of(piloted(direction = "lower")), "set `direction = \"hi")
  plan <- piloted()
  expect_false(grepl("direction", words_of(plan)))
  expect_error(predict(plan, pool), "pick_rule")
  plan <- label_all(plan, pool)
  best <- format_count(tidy(plan)$best)
  expect_match(words_of(plan), sprintf(" %s The.*certify %s cases", best, best))
  # The curve's prevalence is no fact, and nothing is derived from it.
  rule <- pick_rule(plan)
  expect_false(grepl("That mix", words_of(rule)))
  pool$month <- 1:2
  expect_false("implied" %in% tidy(monitor(rule, pool, month, truth = y))$kind)
})

test_that("a promise for the pool goes with the rule's SQL and monitor", {
  skip_if_not_installed("dbplyr")
  withr::local_seed(1)
  pool <- data.frame(id = 1:2000, s = 1:2000, y = 1:2000 > 1000, month = 1:2)
  plan <- label_plan(pool, s, id, pos = 0.8, budget = 200, holds_for = "pool")
  while (nrow(batch <- next_cases(plan)) > 0) {
    plan <- add_labels(plan, pool[batch$id, ], y)
  }
  rule <- pick_rule(plan)
  expect_message(as_sql(rule, dialect = "sqlite"), "only for the pool")
  watched <- monitor(rule, pool, month, truth = y)
  expect_match(printed(watched), "only for the pool")
})
