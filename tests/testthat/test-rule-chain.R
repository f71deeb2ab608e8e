guideline <- function(...) {
  chain_rules(
    cheap = rule_manual(NULL, 2, 0, labels = c(pos = TRUE, neg = FALSE)),
    dear = rule_manual(NULL, 2, 1),
    ...
  )
}

# The first answer that is no abstention.
in_turn <- function(rules, data) {
  answers <- lapply(rules, function(rule) as.character(predict(rule, data)))
  Reduce(function(a, b) ifelse(a == "abstain", b, a), answers)
}

two_models <- function(n, k = 4) {
  truth <- sample(letters[seq_len(k)], n, TRUE)
  data <- data.frame(truth, s_small = runif(n), s_large = runif(n)^0.3)
  guess <- function(sure) ifelse(runif(n) < sure, truth, sample(truth))
  transform(data, small = guess(data$s_small), large = guess(data$s_large))
}

model_stage <- function(model, ...) {
  function(cases, confidence = NULL) {
    rule_selective(
      cases,
      "truth",
      prediction = !!model,
      score = !!paste0("s_", model),
      confidence = confidence,
      ...
    )
  }
}

score_stage <- function(score, pos = 0.9, neg = 0.9) {
  function(cases, confidence = NULL) {
    hull <- roc_hull(cases, "ill", !!score)
    quietly(rule_reliable(hull, pos, neg, confidence = confidence))
  }
}

test_that("a guideline is assessed where only some had the second test", {
  data <- withr::with_seed(1, two_stages(600, 1))
  pathway <- guideline(price = c(1, 10), neg = iso_sensitivity(0.8))
  expect_identical(class(pathway), class(rate_cascade(data)))
  reached <- data$cheap > 0 & data$cheap < 2
  answers <- with(data, ifelse(reached, (dear >= 2) - (dear <= 1), cheap - 1))
  data$dear[!reached] <- NA
  expect_identical(
    as.integer(predict(pathway, data)),
    c(2L, 3L, 1L)[sign(answers) + 2]
  )
  rows <- tidy(assess(pathway, data, ill))
  estimates <- rlang::set_names(rows$estimate, rows$metric)
  expect_equal(
    unname(estimates[c("sensitivity", "reached_2", "cost")]),
    c(mean(answers[data$ill] >= 0), mean(reached), 1 + 10 * mean(reached))
  )
  expect_identical(rows$verdict[[1]], "met")
  rules <- c(one = rule_manual(NULL, 2, 0, score = "cheap"), two = pathway)
  rows <- tidy(compare_rules(rules, data, ill))
  expect_equal(
    rows$estimate[rows$metric == "abstention"],
    mean(answers == 0) - mean(reached)
  )
  data$age <- seq_len(600)
  report <- render_report(
    pathway,
    data,
    NULL,
    truth = ill,
    characteristics = age
  )
  expect_match(printed(report), "For dear: .* dear >= 2.* age +300 ")
  counted <- guideline(data = data, truth = ill)
  expect_equal(tidy(counted)$reached, c(1, mean(reached)))
})

test_that("rules of any kind answer in turn, whatever labels each knows", {
  withr::local_seed(2)
  data <- two_models(900)
  small <- model_stage("small", precision = 0.8)(data)
  later <- data[data$truth != "a" & data$large != "a", ]
  large <- model_stage("large", accuracy = 0.9)(later)
  for (rules in list(list(small, large), list(large, small))) {
    expect_identical(
      as.character(quietly(predict(chain_rules(!!!rules), data))),
      quietly(in_turn(rules, data))
    )
  }
  chain <- chain_rules(small = small, large = large, price = c(1, 10))
  passed <- mean(predict(small, data) == "abstain")
  expect_equal(tidy(chain)$reached, c(1, passed))
  expect_equal(glance(chain)$cost, 1 + 10 * passed)
  expect_match(printed(chain), "small alone.* 1 +large alone.* 10")
  waiting <- augment(chain, data[c("small", "s_small")])
  expect_identical(is.na(waiting$.decision), waiting$.stage == "large")

  data <- transform(two_stages(900), best = rnorm(900), amount = 1:900)
  rules <- list(
    a = rule_min_cost(roc_hull(data, ill, cheap), 9, NULL, 90, ~amount),
    b = rule_manual(NULL, 3, 0, score = "dear", labels = c(TRUE, FALSE)),
    c = rule_manual(NULL, 0, 0, score = "best", labels = c(TRUE, FALSE))
  )
  nested <- chain_rules(chain_rules(!!!rules[1:2]), c = rules$c)
  expect_identical(as.character(predict(nested, data)), in_turn(rules, data))
  expect_identical(tidy(nested)$stage, names(rules))
})

test_that("a chain's SQL grows with the sum of its rules", {
  skip_if_not_installed("dbplyr")
  data <- withr::with_seed(3, two_models(3000, 26))
  rules <- lapply(c("small", "large"), function(model) {
    model_stage(model, precision = 0.7)(data)
  })
  size <- function(rule) nchar(as_sql(rule, dialect = "postgres"))
  expect_lt(size(chain_rules(!!!rules)), 1.5 * sum(vapply(rules, size, 0L)))
})

test_that("a chain claims only what follows from its rules", {
  withr::local_seed(4)
  data <- two_stages(3000, shifts = c(2, 2.5))
  stages <- lapply(c("cheap", "dear"), score_stage)
  alone <- lapply(stages, function(design) design(data, 0.95))
  chain <- chain_rules(!!!alone)
  expect_identical(glance(chain)$confidence, NA_real_)
  expect_identical(nrow(tidy(chain, "targets")), 0L)
  expect_match(printed(chain), "alone does not hold for the chain")

  rates <- lapply(c("cheap", "dear"), function(score) {
    score_stage(score, NULL, iso_sensitivity(0.9))(data, 0.95)
  })
  chain <- chain_rules(!!!rates)
  expect_identical(tidy(chain, "targets")$target, 0.8)
  expect_identical(glance(chain)$confidence, 0.9)

  seen <- list()
  watched <- lapply(stages, function(design) {
    function(cases, confidence) {
      seen[[length(seen) + 1]] <<- cases$id
      design(cases, confidence)
    }
  })
  data$id <- seq_len(3000)
  chain <- chain_rules(!!!watched, data = data, confidence = 0.9)
  expect_identical(tidy(chain, "targets")$certified, c(TRUE, TRUE))
  expect_identical(glance(chain)$confidence, 0.9)
  expect_equal(glance(chain$stages[[2]])$confidence, 0.95)
  seen <- seen[lengths(seen) < 3000]
  expect_length(intersect(seen[[1]], seen[[2]]), 0)
  expect_true(all(augment(chain, data)$.stage[seen[[2]]] == "dear"))
  expect_refusal(
    chain_rules(alone[[1]], stages[[2]], data = data, confidence = 0.9),
    "designed on `data`"
  )
  expect_refusal(
    chain_rules(alone[[1]], stages[[2]], data = data, confidence = 0.95),
    "leave no risk"
  )
})

test_that("a chain certified on the cases that reach it seldom misses", {
  skip_on_cran()
  withr::local_seed(5)
  # The cases that are hard for one model are hard for the other.
  draw <- function(n) {
    data <- two_models(n)
    right <- runif(n) < (data$s_small + data$s_large) / 1.6
    transform(data, large = ifelse(right, data$truth, sample(data$truth)))
  }
  population <- draw(1e5)
  stages <- lapply(c("small", "large"), model_stage, accuracy = 0.85)
  accuracy <- function(rule) {
    answers <- as.character(predict(rule, population))
    mean((answers == population$truth)[answers != "abstain"])
  }
  found <- replicate(trials(24), {
    data <- draw(3000)
    c(
      accuracy(quietly(chain_rules(!!!stages, data = data, confidence = 0.9))),
      accuracy(quietly(chain_rules(!!!lapply(stages, \(f) f(data, 0.95)))))
    )
  })
  expect_lte(sum(found[1, ] < 0.85), qbinom(0.99, ncol(found), 0.1))
  # Rules that were certified apart miss nearly always, so the setting is hard.
  expect_gt(mean(found[2, ] < 0.85), 0.8)
})

test_that("what cannot be chained is refused", {
  data <- withr::with_seed(6, cbind(two_stages(400), site = c("x", "y")))
  hull <- roc_hull(data, ill, cheap)
  rule <- rule_reliable(hull, 0.85, 0.9)
  chain <- function(second, ...) chain_rules(a = rule, b = second, ...)
  expect_refusal(chain_rules(rule), "from 2 to 10 rules")
  expect_refusal(chain_rules(rule, rule), 'Two stages are called "cheap"')
  expect_refusal(chain_rules(rule, rule_manual(NULL, 1, 0)), "needs a name")
  expect_refusal(chain(hull), "`b` must be a result")
  expect_refusal(chain(score_stage("dear")), "used only with `data`")
  expect_refusal(chain(rule, confidence = 0.9), "a stage that is a function")
  expect_refusal(chain(rule, price = 1:3), "`price` must have a number")
  expect_refusal(
    chain(rule_manual(NULL, 1, 0, labels = c(pos = FALSE, neg = TRUE))),
    "same classes"
  )
  expect_refusal(
    chain(rule_reliable(hull, 0.85, 0.9, randomize = TRUE)),
    "real thresholds"
  )
  skip_if_not_installed("dplyr")
  sets <- rule_reliable(roc_hull(by_site(data), ill, dear), 0.9, 0.9)
  expect_identical(chain(sets)[["y"]], chain(sets[["y"]]))
  expect_refusal(chain_rules(a = sets, b = sets[1]), "same members")
})

test_that("a cascade's bootstrap takes off what its design gained", {
  data <- withr::with_seed(7, transform(two_stages(150), age = 1:150))
  design <- function(data) rate_cascade(data, 0.95, price = c(1, 10))
  found <- withr::with_seed(
    1,
    bootstrap_rule(data, procedure = design, times = 20)
  )
  expect_identical(found$rule, design(data))

  # The same resamples, by hand.
  withr::local_seed(1)
  gaps <- vapply(
    sample.int(.Machine$integer.max, 20),
    FUN.VALUE = 0,
    function(seed) {
      drawn <- withr::with_seed(seed, data[sample.int(150, replace = TRUE), ])
      right <- function(x) mean(predict(design(drawn), x)[x$ill] != "FALSE")
      right(drawn) - right(data)
    }
  )
  rows <- tidy(found)
  expect_equal(
    rows$estimate[rows$term == "sensitivity"],
    glance(found$rule)$sensitivity - mean(gaps)
  )
  expect_gt(mean(gaps), 0.005)
  expect_true(all(c("reached_2", "cost") %in% rows$term))
  expect_match(printed(found), "Bootstrap of a cascade .* reaches dear")
  expect_builds(autoplot(found))
  report <- render_report(found, path = NULL, characteristics = data)
  expect_match(printed(report), "cascade of 2 stages.* age +75.5 .*Uncorrected")
})

test_that("a chain of any classes is bootstrapped with its clusters", {
  withr::local_seed(8)
  data <- transform(two_models(300), id = 1:100)
  sizes <- NULL
  found <- bootstrap_rule(data, times = 20, procedure = function(data) {
    sizes <<- c(sizes, table(data$id))
    stage <- function(x) model_stage(x, accuracy = 0.8, cluster = "id")(data)
    chain_rules(stage("small"), stage("large"))
  })
  expect_true(all(sizes == 3))
  expect_identical(tidy(found)$term, c("accuracy", "abstention", "reached_2"))
  expect_match(printed(found), "300 rows in 100 clusters")
})

two_markers <- function(n) {
  y <- runif(n) < 0.4
  data.frame(y, a = rnorm(n, 1.5 * y), b = rnorm(n, 3 * y), amount = rexp(n))
}

test_that("a chain says once how its cases were sampled", {
  withr::local_seed(12)
  data <- transform(two_markers(600), id = 1:200)
  on <- function(score) {
    function(cases) {
      rule_reliable(roc_hull(cases, y, !!score, cluster = "id"), 0.8, 0.8)
    }
  }
  whole <- printed(chain_rules(on("a"), on("b"), data = data, cluster = id))
  expect_length(gregexpr("The clusters are by id", whole)[[1]], 1)
  expect_match(whole, "The clusters are by id")
  apart <- printed(chain_rules(on("a")(data), on("b")(data)))
  expect_match(apart, "For b: The clusters are by id")
})

test_that("a stage without labels counts against what a chain claims", {
  withr::local_seed(1)
  hull <- roc_hull(two_markers(2000), y, a)
  rates <- list(iso_specificity(0.9), iso_sensitivity(0.9))
  for (targets in list(rates, list(0.8, 0.8))) {
    first <- rule_reliable(hull, targets[[1]], targets[[2]], confidence = 0.95)
    for (bare in list(rule_manual(NULL, 0.1, 0), rule_chow(0.4))) {
      expect_identical(
        glance(chain_rules(first, b = bare))$confidence,
        NA_real_
      )
      expect_identical(
        glance(chain_rules(b = bare, first))$confidence,
        NA_real_
      )
    }
  }
  # One that only rules in leaves the first stage's NPV as it was.
  chain <- chain_rules(first, b = rule_manual(NULL, 2, NA))
  expect_identical(tidy(chain, "targets")$metric, "npv")
})

test_that("a stage must be designed on the cases that it gets", {
  withr::local_seed(1)
  data <- two_markers(2000)
  on <- function(score, use = identity) {
    function(cases, confidence) {
      hull <- roc_hull(use(cases), y, !!score)
      rule_reliable(hull, 0.8, 0.8, confidence = confidence)
    }
  }
  expect_error(
    chain_rules(on("a"), on("b", function(x) data), data = data),
    "must design its rule on the `cases`"
  )
  expect_s3_class(chain_rules(on("a"), on("b"), data = data), "isoroc_result")
})

test_that("assessments and comparisons charge a chain alike", {
  withr::local_seed(1)
  data <- two_markers(600)
  cost_of <- function(x) tidy(x)[tidy(x)$metric == "cost", ]
  hull <- roc_hull(data, y, a)
  dear <- rule_manual(NULL, 2, 1, score = b)
  by_row <- rule_min_cost(hull, 0.2, cost_fn = ~amount)
  chains <- list(
    by_row = chain_rules(by_row, dear, price = c(1, 7)),
    plain = chain_rules(rule_manual(hull, 2, 0), dear, price = c(1, 7)),
    narrow = chain_rules(rule_manual(hull, 1, 0), dear, price = c(1, 7))
  )
  answer <- predict(chains$by_row, data)
  by_hand <- 1 +
    7 * (predict(by_row, data) == "abstain") +
    0.2 * (answer == "abstain") +
    (answer == "TRUE" & !data$y) +
    data$amount * (answer == "FALSE" & data$y)
  expect_equal(cost_of(assess(chains$by_row, data))$estimate, mean(by_hand))
  with_row <- compare_rules(c(alone = by_row, chain = chains$by_row), data)
  expect_equal(cost_of(with_row)$estimate_second, mean(by_hand))
  found <- cost_of(compare_rules(do.call(c, chains[-1]), data))
  expect_equal(found$estimate, -7 * mean(data$a >= 1 & data$a < 2))
  expect_lt(found$upper, 0)
})

test_that("chains among many classes are compared by their prices", {
  withr::local_seed(1)
  data <- two_models(1500)
  large <- model_stage("large", accuracy = 0.9)(data)
  chains <- lapply(c(loose = 0.8, strict = 0.9), function(accuracy) {
    small <- model_stage("small", accuracy = accuracy)(data)
    chain_rules(small = small, large = large, price = c(1, 20))
  })
  new <- two_models(1000)
  found <- tidy(compare_rules(do.call(c, chains), new))
  expect_false("reached_2" %in% found$metric)
  alone <- vapply(chains, FUN.VALUE = 0, function(chain) {
    1 + 20 * mean(augment(chain, new)$.stage == "large")
  })
  expect_equal(found$estimate[found$metric == "cost"], alone[[2]] - alone[[1]])
})

test_that("every verb says that rows lack the later score", {
  withr::local_seed(1)
  data <- transform(two_markers(400), time = rep(1:2, each = 200))
  first <- rule_manual(roc_hull(data, y, a), 2, 0)
  chain <- chain_rules(first, rule_manual(NULL, 2, 1, score = b))
  data$b[data$a <= 0 | data$a >= 2] <- NA
  data$b[which(!is.na(data$b))[1:30]] <- NA
  results <- list(
    assess(chain, data),
    compare_rules(c(first = first, chain = chain), data),
    monitor(chain, data, time)
  )
  for (result in results) {
    expect_match(printed(result), "30 of the rows reached a stage and lack")
  }
  expect_error(assess(chain, data[c("y", "a")]), "no column `b`")
})
