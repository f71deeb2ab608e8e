# The least cost of any two pairs of thresholds that answer both classes and
# meet `meets(tp, fp, tn, fn)`; Inf if none do.
brute_cascade <- function(data, meets, prices, weights, step = NULL) {
  pairs_of <- function(scores) {
    values <- if (is.null(step)) sort(unique(scores)) else seq(-4, 6, step)
    pairs <- expand.grid(low = c(-Inf, values), high = c(values, Inf))
    pairs <- pairs[pairs$low < pairs$high, ]
    list(
      pos = outer(pairs$high, scores, "<="),
      neg = outer(pairs$low, scores, ">=")
    )
  }
  first <- pairs_of(data$cheap)
  second <- pairs_of(data$dear)
  passed <- !first$pos & !first$neg
  count <- function(side, class) {
    own <- weights * (data$ill == class)
    c(first[[side]] %*% own) + passed %*% (t(second[[side]]) * own)
  }
  tp <- count("pos", TRUE)
  fp <- count("pos", FALSE)
  tn <- count("neg", FALSE)
  fn <- count("neg", TRUE)
  cost <- prices[[1]] +
    prices[[2]] * c(passed %*% weights) / sum(weights) +
    prices[[3]] * (1 - (tp + fp + tn + fn) / sum(weights))
  min(cost[tp + fp > 0 & tn + fn > 0 & meets(tp, fp, tn, fn)], Inf)
}

test_that("a cascade of two stages costs no more than brute force finds", {
  withr::local_seed(1)
  compared <- equal <- 0
  for (trial in seq_len(trials(90))) {
    data <- two_stages(sample(6:22, 1), sample(0:2, 1), c(1, 1.5))
    data$ill[1:2] <- c(TRUE, FALSE)
    data$w <- if (trial %% 3 == 0) sample(1:3, nrow(data), TRUE) else 1
    total <- c(sum(data$w[data$ill]), sum(data$w[!data$ill]))
    q <- sample(c(0.7, 0.8, 0.9), 2, TRUE)
    prices <- c(1, sample(c(2, 10), 1), sample(c(5, 100), 1))
    by_rate <- trial %% 2 == 0
    step <- if (trial > 50) sample(c(0.5, 1), 1)
    meets <- function(tp, fp, tn, fn) {
      allowed <- if (by_rate) {
        list(total[[2]], total[[1]])
      } else {
        list(tp + fp, tn + fn)
      }
      fp <= (1 - q[[1]]) * allowed[[1]] + 1e-9 &
        fn <= (1 - q[[2]]) * allowed[[2]] + 1e-9
    }
    rule <- quietly(rule_cascade(
      data,
      ill,
      c(cheap, dear),
      if (by_rate) iso_specificity(q[[1]]) else q[[1]],
      if (by_rate) iso_sensitivity(q[[2]]) else q[[2]],
      price = prices[1:2],
      cost_abstain = prices[[3]],
      weights = w,
      step = step
    ))
    if (!is.null(step)) {
      edges <- unlist(tidy(rule)[c("threshold_pos", "threshold_neg")])
      edges <- c(edges, rule$stages[[1]]$passes)
      expect_true(all(edges %% step == 0, na.rm = TRUE))
    }
    decided <- augment(rule, data)
    counts <- xtabs(w ~ .decision + ill, decided)
    summary <- glance(rule)
    cells <- unname(c(counts[1, 2:1], counts[2, 1:2]))
    expect_equal(
      unlist(summary[c("tp", "fp", "tn", "fn")]),
      cells,
      ignore_attr = TRUE
    )
    expect_true(do.call(meets, as.list(cells)))
    paid <- prices[[1]] +
      prices[[2]] * (decided$.stage == "dear") +
      prices[[3]] * (decided$.decision == "abstain")
    expect_equal(summary$cost, weighted.mean(paid, data$w))
    least <- brute_cascade(data, meets, prices, data$w, step)
    if (is.finite(least)) {
      expect_true(all(rowSums(counts)[1:2] > 0))
      # It is less where a stage abstains at once, to save the next one's price.
      expect_lte(summary$cost, least + 1e-9)
      compared <- compared + 1
      equal <- equal + (summary$cost > least - 1e-9)
    }
  }
  expect_gt(compared, trials(60))
  expect_gt(equal / compared, 0.8)
})

test_that("the pathway meets what two chained rules do not", {
  withr::local_seed(2)
  data <- two_stages(4000, shifts = c(1.5, 2))
  hulls <- roc_hull(data, ill, c(cheap, dear))
  alone <- rule_reliable(hulls, iso_specificity(0.9), iso_sensitivity(0.9))
  chained <- with(
    predict(alone, data),
    replace(cheap, cheap == "abstain", dear[cheap == "abstain"])
  )
  expect_lt(mean(chained[data$ill] != "FALSE"), 0.88)

  rule <- rate_cascade(data, price = c(dear = 10, cheap = 1), cost_abstain = 50)
  answers <- predict(rule, data)
  expect_gte(mean(answers[data$ill] != "FALSE"), 0.9)
  expect_gte(mean(answers[!data$ill] != "TRUE"), 0.9)
  table <- tidy(rule)
  expect_equal(table$abstention_alone, glance(alone)$abstention)
  expect_equal(table$cost_alone, c(1, 10) + 50 * table$abstention_alone)
  expect_lt(glance(rule)$cost, min(table$cost_alone))
  expect_equal(table$reached, c(1, mean(augment(rule, data)$.stage == "dear")))
})

test_that("three stages, directions and ordinal scores", {
  withr::local_seed(3)
  data <- two_stages(1500, 1, c(1.5, 2))
  data$best <- rnorm(1500) + 2.5 * data$ill
  rule <- rate_cascade(data, 0.95, c("cheap", "dear", "best"))
  expect_gte(min(unlist(glance(rule)[c("sensitivity", "specificity")])), 0.95)
  expect_true(all(tidy(rule)$answered > 0.05))
  expect_equal(sum(tidy(rule)[c("answered", "abstention")]), 1)

  other <- transform(data, cheap = ordered(cheap), dear = -dear)
  directions <- c(cheap = "higher", dear = "lower", best = "higher")
  again <- rate_cascade(other, 0.95, names(directions), direction = directions)
  added <- c(".decision", ".stage")
  expect_identical(augment(again, other)[added], augment(rule, data)[added])
})

test_that("a later score is needed only for the cases that reach it", {
  withr::local_seed(4)
  data <- two_stages(500)
  rule <- rate_cascade(data)
  full <- augment(rule, data)
  waiting <- augment(rule, data["cheap"])
  expect_identical(waiting$.stage, full$.stage)
  expect_identical(is.na(waiting$.decision), full$.stage == "dear")
  data$dear[full$.stage == "cheap"] <- NA
  expect_identical(predict(rule, data), full$.decision)
  renamed <- data.frame(a = data$cheap, b = data$dear)
  expect_identical(predict(rule, renamed, c(a, b)), full$.decision)
  missing <- augment(rule, data.frame(cheap = NA, dear = 9))
  expect_identical(
    unname(vapply(missing[3:4], as.character, "")),
    c(NA, "cheap")
  )
})

test_that("the stages decide as the one score that was certified", {
  withr::local_seed(5)
  for (trial in seq_len(trials(150))) {
    n_stages <- sample(2:3, 1)
    scores <- replicate(n_stages, as.double(sample(6, 40, TRUE)), FALSE)
    ends <- replicate(n_stages - 1, sort(sample(0:7, 2)))
    ends[ends %in% c(0, 7)] <- NA
    if (trial %% 5 == 0) {
      ends[, sample(n_stages - 1, 1)] <- c(NA, -Inf)
    }
    gates <- list(low = as.double(ends[1, ]), high = as.double(ends[2, ]))
    cases <- list(scores = scores, direction = "higher", is_positive = raw(40))
    cases$levels <- vector("list", n_stages)
    terms <- list(prices = rep(1, n_stages + 1), steps = cases$levels)
    pathway <- cpp_pathway(staged_cases(cases, terms), gates)
    ranks <- pathway$cases$scores[[1]]
    cuts <- sort(sample(max(ranks), 2, TRUE))
    cuts[runif(2) < 0.15] <- NA
    zones <- fixed_zones(as.double(cuts[[2]]), as.double(cuts[[1]]))
    stages <- cpp_stages_at(pathway, gates, thresholds_of(zones))
    stages <- Map(stages, scores, f = function(stage, score) {
      cases <- list(scores = list(score), direction = "higher")
      c(settle_stage(stage, cases), list(about = new_about()))
    })
    expected <- ifelse(
      (ranks >= cuts[[2]]) %in% TRUE,
      1L,
      3L - (ranks <= cuts[[1]]) %in% TRUE
    )
    rule <- new_result("cascade_rule", stages = stages, about = new_about())
    inputs <- vctrs::new_data_frame(scores)
    expect_identical(decide(rule, inputs, NULL), expected)
  }
})

test_that("a certified pathway seldom misses; an uncertified one often does", {
  skip_on_cran()
  withr::local_seed(6)
  outcomes <- replicate(50, {
    data <- two_stages(600, shifts = c(1.5, 2))
    vapply(list(0.8, NULL), FUN.VALUE = c(0, 0), function(confidence) {
      rule <- quietly(rate_cascade(data, confidence = confidence))
      rates <- cascade_rates(rule, c(1.5, 2))
      c(
        max(rates["pos", "well"], rates["neg", "ill"]) > 0.1,
        tidy(rule)$answered[[1]]
      )
    })
  })
  expect_lte(sum(outcomes[1, 1, ]), qbinom(0.99, 50, 0.2))
  expect_gt(mean(outcomes[2, 1, ]), 0.1)
  expect_gt(mean(outcomes[1, 2, ]), 0.6)
})

test_that("the cases that choose the gates are none of those that certify", {
  withr::local_seed(7)
  data <- transform(two_stages(900), id = rep(1:300, 3), n = 1:3)
  parts_of <- function(weights = NULL, cluster = NULL, frequency = TRUE) {
    truth <- "ill"
    columns <- list(
      truth = truth,
      score = c("cheap", "dear"),
      weights = weights
    )
    spec <- case_spec()
    spec$columns$cluster <- rlang::quo(!!cluster)
    cases <- complete_cases(read_columns(spec, data, columns))
    parts <- split_sample(cases, choosing_share)
    rlang::set_names(parts, c("choosing", "certifying"))
  }
  scores <- lapply(parts_of(), function(part) part$scores$dear)
  expect_identical(sort(unlist(scores, use.names = FALSE)), sort(data$dear))
  expect_equal(length(scores$choosing), 900 / 8, tolerance = 0.2)
  clusters <- lapply(parts_of(cluster = "id"), function(part) {
    part$extra$cluster
  })
  expect_length(intersect(clusters$choosing, clusters$certifying), 0)
  weights <- vapply(parts_of("n"), function(part) sum(part$weights), 0)
  expect_equal(sum(weights), 1800)

  certify <- function(data) {
    rule_cascade(data, ill, c(cheap, dear), 0.9, 0.9, confidence = 0.9)
  }
  seed <- .Random.seed
  rule <- certify(data)
  rate_cascade(data)
  expect_identical(.Random.seed, seed)
  expect_equal(withr::with_seed(1, certify(data[900:1, ])), rule)
})

test_that("the lots of a split favour no class and no place among the scores", {
  withr::local_seed(25)
  columns <- list(truth = "ill", score = c("cheap", "dear"))
  drawn <- replicate(1000, {
    data <- data.frame(ill = runif(24) < 0.5, cheap = 1:24, dear = 0)
    cases <- complete_cases(read_columns(case_spec(), data, columns))
    chosen <- split_sample(cases, 0.25)$drawn$scores$cheap
    cbind(1:24 %in% chosen, data$ill)
  })
  expect_gt(chisq.test(rowSums(drawn[, 1, ]))$p.value, 0.01)
  expect_gt(chisq.test(c(drawn[, 1, ]), c(drawn[, 2, ]))$p.value, 0.01)
  expect_equal(mean(drawn[, 1, ]), 0.25, tolerance = 0.05)
  expect_equal(var(colSums(drawn[, 1, ])), 24 * 0.25 * 0.75, tolerance = 0.2)
})

test_that("certified rates need no seed, and keep to the binomial bound", {
  withr::local_seed(16)
  for (trial in seq_len(trials(24))) {
    data <- two_stages(sample(c(150, 1500), 1), sample(0:2, 1), c(1.5, 2))
    data$n <- sample(1:3, nrow(data), TRUE)
    step <- if (trial %% 3 == 0) 0.5
    design <- function(data, ...) {
      quietly(rate_cascade(data, confidence = 0.9, step = step, ...))
    }
    copies <- data[rev(rep(seq_len(nrow(data)), data$n)), ]
    seed <- .Random.seed
    rule <- design(copies)
    expect_identical(.Random.seed, seed)
    counted <- design(data, weights = n, frequency = TRUE)
    expect_identical(tidy(counted), tidy(rule))
    expect_true(rule$goal$n_plans %in% c(1, 5))

    # Without regard to how the two rates share the risk.
    answers <- predict(rule, copies)
    wrong <- tapply(answers == as.character(!copies$ill), copies$ill, sum)
    chances <- pbinom(wrong, c(table(copies$ill)), 0.1)
    expect_lte(1 - prod(1 - chances), 0.1 / rule$goal$n_plans)
    edges <- c(rule$stages[[1]]$passes, tidy(rule)$threshold_pos)
    expect_true(all(edges %% step == 0, na.rm = TRUE))
  }
})

test_that("gates by rank stay on an ordinal scale, and survive a file", {
  skip_if_not_installed("jsonlite")
  withr::local_seed(17)
  data <- two_stages(600, shifts = c(1, 2.5))
  data$cheap <- ordered(-findInterval(data$cheap, c(0.5, 2)))
  directions <- c(cheap = "lower", dear = "higher")
  rule <- rate_cascade(data, confidence = 0.9, direction = directions)
  # The level that is most like the negatives holds too many positives.
  expect_true(is.na(tidy(rule)$threshold_neg[[1]]))
  expect_gt(tidy(rule)$answered[[1]], 0)
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_rule(rule, path))
  expect_identical(predict(read_rule(path), data), predict(rule, data))
  expect_identical(read_rule(path)$goal$n_plans, 1)
})

test_that("a first stage that separates the classes makes no needless error", {
  data <- withr::with_seed(18, two_stages(500, shifts = c(12, 2)))
  rule <- rate_cascade(data, confidence = 0.95)
  expect_identical(tidy(rule)$answered, c(1, 0))
  expect_identical(glance(rule)$accuracy, 1)
})

test_that("precisions after a split seldom miss, and answer both", {
  skip_on_cran()
  withr::local_seed(19)
  shifts <- c(1.5, 2.2)
  precisions <- replicate(25, {
    data <- two_stages(3000, shifts = shifts)
    rule <- rule_cascade(data, ill, c(cheap, dear), 0.9, 0.9, confidence = 0.8)
    shares <- sweep(cascade_rates(rule, shifts), 2, c(0.4, 0.6), `*`)
    diag(shares) / rowSums(shares)
  })
  expect_lte(sum(colSums(precisions < 0.9) > 0), qbinom(0.99, 25, 0.2))
  expect_lt(mean(precisions), 0.92)
})

test_that("a cascade for precisions pays", {
  withr::local_seed(20)
  ratios <- replicate(12, {
    data <- two_stages(2000, shifts = c(1.5, 2.2))
    rule <- rule_cascade(data, ill, c(cheap, dear), 0.9, 0.9, 0.95, c(1, 5), 25)
    glance(rule)$cost / tidy(rule)$cost_alone[[2]]
  })
  expect_lt(mean(ratios), 0.85)
})

test_that("gates in reserve have their own risk, and serve if others fail", {
  withr::local_seed(22)
  as_cases <- function(data) {
    columns <- list(truth = "ill", score = c("cheap", "dear"))
    complete_cases(read_columns(case_spec(), data, columns))
  }
  data <- two_stages(2000, shifts = c(2, 3))
  goal <- new_goal("reliable", targets = read_targets(0.9, 0.9))
  request <- new_request(goal, new_conditions(), 0.9, n_joint = 2)
  problem <- new_problem(roc_hull(data, ill, dear), request)
  terms <- list(prices = c(1, 5, 25), steps = list(NULL, NULL))
  choosing <- as_cases(two_stages(300, shifts = c(2, 3)))
  plans <- find_gates(choosing, problem, terms, choosing_share)
  try_on <- function(data) {
    lapply(plans, solve_pathway, as_cases(data), request, terms)
  }
  tried <- try_on(data)
  risks <- vapply(tried, function(x) risk_share(x$problem), 0)
  expect_equal(risks, 0.1 / 2 / 2 * c(0.85, 0.13, 0.02))
  expect_false(anyNA(best_pathway(tried)$stages[[1]]$thresholds))

  # Errors that the cases which chose the gates did not show.
  data$cheap[which(!data$ill)[1:150]] <- 9
  best <- best_pathway(try_on(data))
  expect_true(all(is.na(best$stages[[1]]$thresholds)))
  dear <- best$stages[[2]]$thresholds
  abstention <- mean(data$dear < dear[[1]] & data$dear > dear[[2]])
  expect_lt(abstention, 0.1)
  expect_equal(best$cost, 6 + 25 * abstention)
})

test_that("a cascade says what share chose its gates, also from a file", {
  skip_if_not_installed("jsonlite")
  withr::local_seed(24)
  data <- two_stages(2000, shifts = c(2, 3))
  rule <- rule_cascade(data, ill, c(cheap, dear), 0.9, 0.9, confidence = 0.9)
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_rule(rule, path))
  expect_match(printed(read_rule(path)), "About 12.5% of the cases, drawn at")
  stored <- read_rule(test_path("fixtures/0.2.0/cascade_certified.json"))
  expect_match(printed(stored), "About 20.0% of the cases, drawn at")
})

test_that("only a split warns that its advice is for the stages it chose", {
  data <- withr::with_seed(25, two_stages(400, shifts = c(1.5, 2.5)))
  design <- function(pos, neg) {
    rule_cascade(data, ill, c(cheap, dear), pos, neg, confidence = 0.95)
  }
  expect_warning(design(0.999, 0.8), "also moves the earlier stages")
  # For this target, a lower value is a stricter one.
  expect_warning(design(0.8, iso_likelihood_ratio(0.001)), "to be easier")
  by_rank <- function(value) {
    design(iso_specificity(value), iso_sensitivity(0.8))
  }
  told <- expect_warning(by_rank(0.999), class = "isoroc_unattainable")
  expect_no_match(conditionMessage(told), "also moves")
  expect_no_warning(by_rank(told$reach[[1]]))
})

test_that("the unit of the weights does not move a certified cascade", {
  data <- withr::with_seed(23, two_stages(3000, shifts = c(1.5, 2.5)))
  design <- function(unit) {
    data$w <- unit * rep(1:3, 1000)
    rule <- rule_cascade(
      data,
      ill,
      c(cheap, dear),
      0.9,
      0.9,
      confidence = 0.95,
      weights = w,
      frequency = FALSE
    )
    tidy(rule)[c("threshold_pos", "threshold_neg", "answered")]
  }
  expect_gt(sum(design(1)$answered), 0.85)
  expect_equal(design(1024), design(1))
  expect_equal(design(1 / 1024), design(1))
})

test_that("tiny and one-sided problems have a result", {
  withr::local_seed(8)
  for (n in 2:8) {
    data <- transform(two_stages(n), ill = seq_len(n) == 1)
    expect_warning(
      rule <- suppressWarnings(
        rate_cascade(data, confidence = 0.95),
        "isoroc_reversed"
      ),
      class = "isoroc_unattainable"
    )
    expect_equal(glance(rule)$abstention, 1)
    expect_identical(glance(rule)$confidence, NA_real_)
    expect_match(printed(rule), "cannot be certified")
  }
  data <- two_stages(500)
  rule <- rule_cascade(data, ill, c(cheap, dear), neg = 0.97, prevalence = 0.1)
  expect_false("TRUE" %in% predict(rule, data))
  rates <- tapply(predict(rule, data) == "FALSE", data$ill, mean) * c(0.9, 0.1)
  expect_gte(rates[[1]] / sum(rates), 0.97)
  expect_equal(glance(rule)$abstention, 1 - sum(rates))
})

test_that("a certified cascade is cheaper than the dear score alone", {
  withr::local_seed(11)
  shifts <- c(1.5, 2.2)
  ratios <- replicate(8, {
    rule <- rate_cascade(
      two_stages(2000, shifts = shifts),
      confidence = 0.95,
      price = c(1, 20),
      cost_abstain = 100
    )
    glance(rule)$cost / tidy(rule)$cost_alone[[2]]
  })
  expect_lt(mean(ratios), 0.85)
})

test_that("groups share a confidence, and may differ in prevalence or class", {
  skip_if_not_installed("dplyr")
  withr::local_seed(12)
  data <- cbind(two_stages(3000), site = c("x", "y"))
  design <- rate_cascade
  together <- design(by_site(data), confidence = 0.9, joint = TRUE)
  alone <- design(data[data$site == "x", ], confidence = 0.95)
  expect_identical(together[["x"]]$stages, alone$stages)
  expect_match(printed(together), "jointly with the other")
  expect_refusal(design(data, joint = TRUE), "needs a `confidence`")

  mixed <- design(by_site(data), prevalence = c(y = 0.5, x = 0.1))
  expect_equal(glance(mixed)$prevalence, c(0.1, 0.5))
  answers <- predict(mixed, data)
  expect_equal(
    glance(assess(mixed, data), overall = TRUE)$ppv[[3]],
    mean(data$ill[answers == "TRUE"])
  )

  data$ill[data$site == "x"] <- FALSE
  rules <- quietly(rule_cascade(by_site(data), ill, c(cheap, dear), 0.9, 0.9))
  expect_true(all(predict(rules, data)[data$site == "x"] == "FALSE"))
  expect_identical(tidy(rules[["x"]])$reached, c(1, 0))
  whole <- tidy(assess(rules, data), overall = TRUE)
  expect_false(anyNA(whole$verdict[whole$overall & !is.na(whole$target)]))
})

test_that("a cascade joins, and is compared with, a rule on one score", {
  withr::local_seed(13)
  data <- two_stages(1500, 2, c(1.5, 2.2))
  new <- two_stages(600, 2, c(1.5, 2.2))
  cascade <- rate_cascade(data, price = c(1, 20), cost_abstain = 100)
  hull <- roc_hull(data, ill, dear)
  single <- rule_reliable(hull, 0.93, 0.93)
  rules <- c(single, cascade)
  expect_named(rules, c("dear", "cheap then dear"))
  rules <- c(one = single, two = cascade)
  decided <- augment(rules, new)
  expect_identical(decided$.decision_one, predict(single, new))
  expect_identical(decided$.stage_two, augment(cascade, new)$.stage)
  expect_refusal(autoplot(rules), "no common plot")

  # Two-class rules on the answers as scores must give the same comparison.
  as_score <- function(x) (x == "TRUE") - (x == "FALSE")
  answers <- data.frame(new["ill"], lapply(predict(rules, new), as_score))
  twins <- rule_manual(roc_hull(answers, ill, c(one, two)), 1, -1)
  expected <- tidy(compare_rules(twins, answers))
  expect_equal(
    tidy(compare_rules(rules, new)),
    expected[expected$metric != "auc", ]
  )

  by_lot <- rule_reliable(hull, 0.9, 0.95, randomize = TRUE)
  assessed <- assess(c(cascade, by_lot), new)
  expect_equal(tidy(assessed[[1]]), tidy(assess(cascade, new)))
  expect_equal(tidy(assessed[[2]]), tidy(assess(by_lot, new)))
  expect_draws(autoplot(assessed))

  skip_if_not_installed("jsonlite")
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_rule(rules, path))
  expect_identical(augment(read_rule(path), new), decided)
  report <- printed(render_report(rules, new, NULL))
  expect_match(report, "reference standard.* one .* two .*two minus")
})

test_that("the cheapest of some priced cascades is picked", {
  withr::local_seed(14)
  data <- two_stages(1000, shifts = c(1.5, 2))
  thrifty <- rate_cascade(data, price = c(1, 20), cost_abstain = 25)
  thorough <- rate_cascade(data, price = c(1, 20), cost_abstain = 500)
  expect_gt(glance(thrifty)$abstention, glance(thorough)$abstention)
  expect_identical(
    pick_rule(c(a = thorough, b = thrifty)),
    mark_picked(thrifty)
  )
  thorough$prices$abstention <- NULL
  expect_identical(
    pick_rule(c(a = thrifty, b = thorough)),
    mark_picked(thorough)
  )
})

test_that("each stage's zones have their risk, in the reader's words", {
  withr::local_seed(15)
  rule <- rate_cascade(two_stages(1000, shifts = c(1.5, 2)), 0.95)
  new <- augment(rule, two_stages(500, shifts = c(1.5, 2)))
  assessed <- assess(rule, new[1:3])
  rows <- tidy(assessed)
  early <- new$ill[new$.stage == "cheap" & new$.decision == "FALSE"]
  expect_equal(
    unlist(rows[rows$metric == "risk_neg_1", c("estimate", "lower", "upper")]),
    c(mean(early), binom.test(sum(early), length(early))$conf.int),
    ignore_attr = TRUE
  )
  old <- set_words("clinical", labels = c(cheap = "swab", dear = "scan"))
  withr::defer(set_words(old))
  report <- render_report(rule, new[1:3], NULL)
  watched <- monitor(rule, cbind(new[1:3], week = 1:2), week)
  for (result in list(rule, assessed, report, watched)) {
    expect_no_match(printed(result), "\\babst|cheap\\b|dear|cases")
  }
  flow <- Find(function(block) !is.null(block$plot), report)$plot$data$text
  expect_match(
    flow,
    sprintf("Ended at swab: %d", sum(new$.stage == "cheap")),
    all = FALSE
  )
  expect_match(
    flow,
    sprintf("rule out: %d (ill = TRUE: %d)", length(early), sum(early)),
    fixed = TRUE,
    all = FALSE
  )
})

test_that("the plot shows where the cases go", {
  withr::local_seed(9)
  data <- two_stages(400, shifts = c(1.5, 2))
  rule <- rate_cascade(data, 0.95)
  shares <- with(augment(rule, data), table(.stage, .decision)) / 400
  bars <- ggplot2::layer_data(autoplot(rule))
  widths <- function(y) with(bars[bars$y == y, ], (xmax - xmin)[order(group)])
  expect_equal(widths(2), unname(c(shares[1, 1:2], sum(shares[2, ]), 0)))
  expect_equal(widths(1), unname(c(shares[2, 1:2], 0, shares[2, 3])))
})

test_that("what the user reads of a cascade", {
  data <- withr::with_seed(10, two_stages(1199, 2, c(1.5, 2.2)))
  expect_transcript({
    rate_cascade(data, price = c(1, 20), cost_abstain = 100)
    certified <- rate_cascade(data, confidence = 0.9)
    certified
    methods_paragraph(certified)
    assess(certified, data[1:600, ])
    rate_cascade(data, step = c(dear = 0.25, cheap = NA))
    rate_cascade(data, step = c(cheap = 1))
    rate_cascade(data, step = 0)
    rule_cascade(data, ill, cheap, 0.9)
    rule_cascade(data, ill, c(cheap, dear))
    rate_cascade(data, price = 1:3)
    rate_cascade(data, price = c(1, -1))
    rate_cascade(data, cost_abstain = 3)
    predict(certified, data["dear"])
    predict(certified, data, cheap)
  })
})

test_that("a picked cascade tells the confidence that is left", {
  withr::local_seed(1)
  data <- data.frame(y = runif(800) < 0.4)
  data$a <- rnorm(800, 2 * data$y)
  data$b <- rnorm(800, 3 * data$y)
  design <- function(scores) {
    rule_cascade(
      data,
      y,
      tidyselect::all_of(scores),
      0.8,
      0.8,
      confidence = 0.9
    )
  }
  rules <- c(ab = design(c("a", "b")), ba = design(c("b", "a")))
  expect_equal(glance(rules)$confidence, c(0.9, 0.9))
  expect_equal(glance(pick_rule(rules))$confidence, 0.8)
})
