payments <- function(n, digits = 6) {
  fraud <- runif(n) < 0.1
  score <- round(rnorm(n, 2 * fraud), digits)
  data.frame(fraud, score, amount = round(rlnorm(n, 3, 1.5)))
}

losses <- function(answers, data, cost_fn = data$amount) {
  20 *
    (answers == "TRUE" & !data$fraud) +
    cost_fn * (answers == "FALSE" & data$fraud) +
    5 * (answers == "abstain")
}

test_that("with constant columns it decides as the ordinary rule does", {
  withr::local_seed(1)
  for (trial in seq_len(trials(60))) {
    direction <- c("higher", "lower")[[trial %% 2 + 1]]
    both <- payments(4000, sample(c(1, 2, 6), 1))
    both$score <- both$score * if (direction == "lower") -1 else 1
    both <- transform(both, silent = sample(1:3, 1), miss = sample(8:40, 1))
    hull <- roc_hull(both[1:2000, ], fraud, score, direction = direction)
    prevalence <- if (trial %% 3 == 0) 0.2
    design <- function(silent, miss) {
      rule_min_cost(hull, silent, prevalence, 8, miss, benefit_tn = 0.5)
    }
    expect_identical(
      predict(design(~silent, ~miss), both),
      predict(design(both$silent[[1]], both$miss[[1]]), both)
    )
  }
})

test_that("Chow's rule takes each row's cheapest answer, on every scale", {
  rows <- expand.grid(p = 0:20 / 20, amount = 0:12 * 5, fee = c(0, 2, 10))
  # In whole numbers the ties are exact, and go to the first.
  costs <- with(
    rows,
    cbind(
      round((1 - p) * 20) * (10 + fee),
      round(p * 20) * amount,
      round(p * 20) * 2 + round((1 - p) * 20) * (1 + fee)
    )
  )
  expected <- max.col(-costs, "first")
  chow <- function(...) {
    rule_chow(list(neg = ~ 1 + fee, pos = 2), ~ 10 + fee, ~amount, ...)
  }
  expect_identical(as.integer(predict(chow(), rows, p)), expected)
  inner <- rows$p < 1
  rows$odds <- rows$p / (1 - rows$p)
  rows$ratio <- rows$odds * 4
  found <- list(
    predict(chow(scale = "odds"), rows, odds),
    predict(chow(scale = "likelihood_ratio", prevalence = 0.2), rows, ratio)
  )
  for (answers in found) {
    expect_identical(as.integer(answers), expected)
  }
  con <- local_connection()
  rows$id <- seq_len(nrow(rows))
  for (scale in c("probability", "odds")) {
    column <- if (scale == "odds") "odds" else "p"
    lazy <- augment(chow(scale = scale), upload(con, rows[inner, ]), !!column)
    lazy <- dplyr::collect(dplyr::arrange(lazy, id))
    answers <- c("positive", "negative", "abstain")
    expect_identical(match(lazy$.decision, answers), expected[inner])
  }
})

test_that("no stretch of scores is certain, whatever the amount", {
  data <- data.frame(fraud = 1:200 > 150, score = 1:200)
  rule <- rule_min_cost(roc_hull(data, fraud, score), 5, NULL, ~fee, ~amount)
  expect_equal(tidy(rule)$chance, c(50 / 51, 1 / 151))
  rows <- data.frame(score = c(1, 1, 200, 200), amount = c(700, 800, 1e9, 1e9))
  rows$fee <- c(1e9, 1e9, 250, 260)
  expect_identical(
    as.character(predict(rule, rows)),
    c("FALSE", "abstain", "TRUE", "abstain")
  )
})

test_that("it comes within 3% of the rule that knows the population", {
  skip_on_cran()
  withr::local_seed(2)
  hull <- roc_hull(payments(1e5), fraud, score)
  new <- payments(1e5)
  chance <- plogis(qlogis(0.1) + 2 * new$score - 2)
  costs <- cbind(20 * (1 - chance), chance * new$amount, 5)
  cost_of <- function(cost_fn) {
    answers <- predict(rule_min_cost(hull, 5, NULL, 20, cost_fn), new)
    mean(costs[cbind(seq_along(answers), as.integer(answers))])
  }
  best <- mean(pmin(costs[, 1], costs[, 2], 5))
  expect_lt(cost_of(~amount), 1.03 * best)
  expect_gt(cost_of(mean(new$amount)), 1.3 * best)
})

test_that("the money is each case's own, in every kind of sample", {
  withr::local_seed(3)
  hull <- roc_hull(payments(5000), fraud, score)
  rules <- c(
    flat = rule_min_cost(hull, 5, NULL, 20, 60),
    own = rule_min_cost(hull, 5, NULL, 20, ~amount)
  )
  new <- transform(payments(3000), w = runif(3000, 1, 3), id = 1:1000)
  paid <- lapply(predict(rules, new), losses, new)
  money <- function(verb, x, data = new, ...) {
    rows <- tidy(verb(x, data, ...))
    rows[rows$metric == "cost", ]
  }
  row <- money(assess, rules$own)
  expect_equal(row$estimate, mean(paid$own))
  normal <- t.test(paid$own)$conf.int
  expect_equal(row$lower, normal[[1]], tolerance = 0.05)
  expect_gt(row$upper, normal[[2]])
  expect_equal(
    money(assess, rules$own, weights = w, cluster = id)$estimate,
    weighted.mean(paid$own, new$w)
  )
  expect_equal(
    money(assess, rules$own, prevalence = 0.02)$estimate,
    sum(tapply(paid$own, new$fraud, mean) * c(0.98, 0.02))
  )
  answers <- predict(rules$own, new)
  audit <- transform(new, p = ifelse(answers == "FALSE", 0.5, 1))
  seen <- runif(3000) < audit$p
  audit$fraud[!seen] <- NA
  expect_equal(
    money(assess, rules$own, audit, labelled_prob = p)$estimate,
    weighted.mean(tapply(paid$own[seen], answers[seen], mean), table(answers))
  )
  row <- money(compare_rules, rules)
  expect_equal(
    c(row$estimate, row$estimate_first),
    c(mean(paid$own - paid$flat), mean(paid$flat))
  )
  expect_lt(row$upper, 0)
  expect_match(printed(compare_rules(rules, new)), "cost of a case")
  expect_builds(autoplot(compare_rules(rules, new)))
})

test_that("groups with costs of their own add up", {
  skip_if_not_installed("dplyr")
  withr::local_seed(4)
  data <- cbind(payments(4000), site = c("x", "y"))
  hulls <- roc_hull(by_site(data), fraud, score)
  rules <- rule_min_cost(
    hulls,
    5,
    NULL,
    20,
    list(x = ~amount, y = ~ amount / 2)
  )
  paid <- losses(predict(rules, data), data, data$amount / 1:2)
  expect_equal(
    glance(assess(rules, data), overall = TRUE)$cost,
    c(unname(tapply(paid, data$site, mean)), mean(paid))
  )
})

test_that("the interval for money covers with heavy tails", {
  skip_on_cran()
  withr::local_seed(5)
  hull <- roc_hull(payments(20000), fraud, score)
  rule <- rule_min_cost(hull, 5, NULL, 20, ~amount)
  population <- payments(5e5)
  truth <- mean(losses(predict(rule, population), population))
  covers <- replicate(trials(80), {
    rows <- tidy(assess(rule, payments(400)))
    with(rows[rows$metric == "cost", ], lower <= truth && truth <= upper)
  })
  expect_lte(sum(!covers), qbinom(0.99, length(covers), 0.05))
})

test_that("a bad cost is an error in R, and no decision in SQL", {
  withr::local_seed(6)
  hull <- roc_hull(payments(500), fraud, score)
  rule <- rule_min_cost(hull, 5, cost_fn = ~amount)
  rows <- data.frame(score = 1, amount = c(3, NA, -1, Inf), fraud = TRUE)
  for (i in 2:4) {
    expect_refusal(predict(rule, rows[c(1, i), ]), "finite costs.*in row 2")
    expect_refusal(assess(rule, rows[c(1, i), ]), "finite costs")
  }
  expect_refusal(predict(rule, rows["score"]), "no column `amount`")
  expect_refusal(predict(rule, 1:3), "a data frame with `amount`")
  for (cost in c(~ log(amount), ~ -amount, ~ a + b, ~ amount^2, y ~ amount)) {
    expect_refusal(rule_min_cost(hull, 5, cost_fn = cost), "straight line")
  }
  expect_refusal(rule_min_cost(hull, ~amount, step = 1), "`step`")
  expect_refusal(rule_chow(~amount, labels = 1:3), "two classes")
  table <- upload(local_connection(), cbind(rows, id = 1:4))
  found <- dplyr::collect(dplyr::arrange(augment(rule, table), id))
  expect_identical(is.na(found$.decision), 1:4 > 1)
  expect_refusal(assess(rule, table), "Costs must be finite")
})

test_that("the printout and the plot have the thresholds at each amount", {
  withr::local_seed(7)
  hull <- roc_hull(payments(3000), fraud, score)
  rule <- rule_min_cost(hull, 5, NULL, 20, ~amount)
  ordinary <- glance(rule_min_cost(hull, 5, NULL, 20, 100))
  edges <- unlist(ordinary[c("threshold_neg", "threshold_pos")])
  expect_match(
    printed(rule),
    sprintf("100 +>= %s +<= %s", edges[[2]], edges[[1]])
  )
  expect_match(printed(rule), "amount to tell nothing about the class")
  zones <- autoplot(rule, at = list(amount = c(100, 1000)))$data
  silent <- zones[zones$.answer == "abstain", ][1, ]
  expect_equal(c(silent$.from, silent$.to), unname(edges))
})

test_that("each member of a set reads its own column, or none", {
  skip_if_not_installed("dplyr")
  withr::local_seed(1)
  data <- transform(payments(900), g = c("a", "b", "c"), fee = rexp(900, 0.01))
  hulls <- roc_hull(dplyr::group_by(data, g), fraud, score)
  costs <- list(a = ~amount, b = ~fee, c = 100)
  rules <- rule_min_cost(hulls, 5, cost_fp = 20, cost_fn = costs)
  path <- withr::local_tempfile(fileext = ".json")
  write_rule(rules, path)
  found <- predict(read_rule(path), data)
  for (name in names(costs)) {
    own <- data$g == name
    alone <- rule_min_cost(hulls[[name]], 5, NULL, 20, costs[[name]])
    expect_identical(found[own], predict(alone, data[own, ]))
  }
  expect_match(printed(rules[["c"]]), "a false negative costs 100 and")
  expect_s3_class(assess(rules, data), "isoroc_result")
})
