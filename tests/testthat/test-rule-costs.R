with_rate <- function(pairs) {
  pairs <- pairs[pairs$answers_pos | pairs$answers_neg, ]
  transform(pairs, rate = pairs$cost / (1 - pairs$abstention))
}

# Each tie's share of the population, and the cost of calling it either class.
lp_terms <- function(dy, dx, conditions, prevalence) {
  list(
    mass = rep(prevalence * dy + (1 - prevalence) * dx, 2),
    cost = c(
      conditions$cost_fp * (1 - prevalence) * dx,
      conditions$cost_fn * prevalence * dy
    )
  )
}

test_that("Tortorella's rule is the cheapest pair, and the linear program's", {
  skip_if_not_installed("lpSolve")
  withr::local_seed(1)
  for (i in seq_len(trials(150))) {
    data <- random_sample(weighted = i %% 3 == 0)
    conditions <- random_conditions()
    abstain <- sample(c(0, 0.1, 0.25, 0.5, 2), 2, replace = TRUE)
    gain <- sample(c(0, 0, 0.5), 2)
    found <- glance(suppressMessages(do.call(
      rule_min_cost,
      c(
        list(
          hull_of(data),
          abstain,
          benefit_tp = gain[1],
          benefit_tn = gain[2]
        ),
        conditions
      )
    )))
    pairs <- do.call(all_pairs, c(list(data), conditions))
    total <- with(
      pairs,
      cost +
        p * (abstain[1] * (yb - ya) - gain[1] * ya) +
        (1 - p) * (abstain[2] * (xb - xa) - gain[2] * (1 - xb))
    )
    expect_equal(found$cost, min(total))
    expect_equal(
      found$abstention,
      min(pairs$abstention[total < min(total) + 1e-12])
    )

    p <- found$prevalence
    saved <- lp_over_rules(data, function(dy, dx) {
      silent <- rep(p * abstain[1] * dy + (1 - p) * abstain[2] * dx, 2)
      gained <- c(p * gain[1] * dy, (1 - p) * gain[2] * dx)
      list(maximise = silent + gained - lp_terms(dy, dx, conditions, p)$cost)
    })
    expect_equal(found$cost, p * abstain[1] + (1 - p) * abstain[2] - saved)
  }
})

test_that("when abstaining cannot pay, it says so", {
  expect_message(
    rule <- rule_min_cost(pima_hull(), 0.5),
    "less than 0.5",
    class = "isoroc_message"
  )
  expect_equal(glance(rule)$threshold_pos, glance(rule)$threshold_neg)
  expect_match(printed(rule), "cannot pay")
  expect_silent(rule_min_cost(pima_hull(), 0.74, cost_fn = 3))
  expect_message(rule <- rule_chow(0.6), "cannot pay")
  expect_equal(unlist(glance(rule)[1:2], use.names = FALSE), c(0.5, 0.5))
  expect_refusal(rule_min_cost(pima_hull(), -1), "`cost_abstain` must be")
  expect_refusal(rule_min_cost(pima_hull(), 1:3), "one for each")
  expect_identical(
    rule_min_cost(h1(), c(neg = 0.1, pos = 0.2)),
    rule_min_cost(h1(), c(0.2, 0.1))
  )
})

test_that("Chow's rule gives the cheapest answer, on any scale", {
  withr::local_seed(2)
  p <- runif(500)
  for (i in seq_len(trials(40))) {
    k <- runif(6) * c(1, 1, 3, 3, 1, 1)
    costs <- cbind(
      k[3] * (1 - p) - k[5] * p,
      k[4] * p - k[6] * (1 - p),
      k[1] * p + k[2] * (1 - p)
    )
    decide <- function(scores, ...) {
      as.integer(predict(
        suppressMessages(rule_chow(k[1:2], k[3], k[4], k[5], k[6], ...)),
        scores
      ))
    }
    expect_equal(decide(p), max.col(-costs, "first"))
    expect_equal(decide(p / (1 - p), scale = "odds"), decide(p))
    expect_equal(
      decide(4 * p / (1 - p), scale = "likelihood_ratio", prevalence = 0.2),
      decide(p)
    )
  }
  expect_refusal(rule_chow(0.1, scale = "likelihood_ratio"), "`prevalence`")
  expect_refusal(predict(rule_chow(0.1), 85), "85 is no probability")
})

test_that("Tortorella's rule converges to Chow's", {
  withr::local_seed(3)
  chow <- rule_chow(0.2, cost_fn = 2)
  gap <- function(n) {
    mean(replicate(10, {
      p <- runif(n)
      found <- rule_min_cost(roc_hull_vec(runif(n) < p, p), 0.2, cost_fn = 2)
      max(abs(thresholds_of(found$zones) - c(0.8, 0.1)))
    }))
  }
  expect_equal(thresholds_of(chow$zones), c(pos = 0.8, neg = 0.1))
  expect_lt(gap(2e5), min(0.015, gap(500) / 3))
})

test_that("Chow's rule is an ordinary rule, with or without a hull", {
  data <- data.frame(y = c(1, 1, 0, 0), p = c(0.9, 0.5, 0.5, 0.1))
  alone <- rule_chow(0.2)
  counted <- rule_chow(0.2, hull = roc_hull(data, y, p))
  expect_equal(counts_of(assess(alone, data, y, p)), counts_of(counted))
  expect_equal(glance(assess(counted, data))$cost, 0.1)
  expect_match(printed(alone), "positive +>= 0.8 .*true probability")
  for (rule in list(alone, counted)) {
    expect_draws(autoplot(rule))
  }

  costs <- rbind(a = c(a = 0, b = 1), b = c(4, 0))
  rule <- rule_chow(0.2, costs = costs)
  expect_equal(glance(rule), glance(rule_chow(0.2, cost_fn = 4)))
  expect_equal(
    as.character(predict(rule, cbind(b = c(0.1, 0.5), a = c(0.9, 0.5)))),
    c("a", "abstain")
  )
})

test_that("with more classes each row gets its cheapest decision", {
  withr::local_seed(4)
  labels <- c("a", "b", "c", "d")
  costs <- matrix(
    runif(16, 0.5, 2) * (1 - diag(4)),
    4,
    dimnames = list(labels, labels)
  )
  rule <- rule_chow(c(0.3, 0.5, 0.4, 0.6), costs = costs)
  p <- proportions(matrix(rexp(2000)^2, 500, dimnames = list(NULL, labels)), 1)
  expected <- max.col(-p %*% t(rbind(costs, c(0.3, 0.5, 0.4, 0.6))), "first")
  expect_setequal(expected, 1:5)
  expect_equal(as.integer(predict(rule, p)), expected)
  data <- setNames(data.frame(p[, 4:1]), paste0(".pred_", labels[4:1]))
  expect_equal(as.integer(augment(rule, data)$.decision), expected)

  data$y <- apply(p, 1, function(chances) sample(labels, 1, prob = chances))
  checked <- assess(rule, data, y)
  paid <- rbind(costs, c(0.3, 0.5, 0.4, 0.6))[cbind(
    expected,
    match(data$y, labels)
  )]
  expect_equal(
    unlist(glance(checked)[c("abstention", "cost")]),
    c(abstention = mean(expected == 5), cost = mean(paid))
  )
  for (result in list(rule, checked)) {
    expect_output(print(result), "Truly d")
    expect_draws(autoplot(result))
  }
  expect_true(is.na(predict(rule, t(c(NA, 0, 0, 1)))))
  expect_refusal(predict(rule, p * 2), "sum to 2")
  expect_refusal(predict(rule, p[, 1:3]), "for each of")
  expect_refusal(rule_chow(0.1, costs = -costs), "negative cost")
  expect_refusal(assess(rule, transform(data, y = "e"), y), "unknown label")
})

test_that("Pietraszek's rules are the best of all pairs", {
  withr::local_seed(5)
  for (i in seq_len(trials(200))) {
    data <- random_sample(weighted = i %% 3 == 0)
    conditions <- random_conditions()
    pairs <- with_rate(do.call(all_pairs, c(list(data), conditions)))
    design <- function(f, max) {
      glance(quietly(do.call(f, c(list(hull_of(data), max), conditions))))
    }

    budget <- sample(c(0, 0.25, runif(1), sample(pairs$abstention, 1)), 1)
    within <- pairs[pairs$abstention <= budget + 1e-12, ]
    within <- within[within$rate <= min(within$rate) + 1e-12, ]
    found <- design(rule_max_abstention, budget)
    expect_equal(
      c(found$cost_classified, found$abstention),
      c(min(within$rate), min(within$abstention))
    )

    cap <- sample(c(0, runif(1, 0, 0.4), sample(pairs$rate, 1)), 1)
    within <- pairs[pairs$rate <= cap + 1e-12, ]
    within <- within[within$abstention <= min(within$abstention, 1) + 1e-13, ]
    found <- design(rule_max_cost, cap)
    expect_equal(
      c(found$abstention, found$cost),
      if (nrow(within) > 0) {
        c(within$abstention[1], min(within$cost))
      } else {
        c(1, 0)
      }
    )
  }
})

test_that("with lots they are the linear programs'", {
  skip_if_not_installed("lpSolve")
  withr::local_seed(6)
  for (i in seq_len(trials(100))) {
    data <- random_sample(30)
    conditions <- random_conditions()
    design <- function(f, max) {
      glance(quietly(do.call(
        f,
        c(list(hull_of(data), max, randomize = TRUE), conditions)
      )))
    }
    cap <- runif(1, 0, 0.3)
    found <- design(rule_max_cost, cap)
    terms <- function(dy, dx) lp_terms(dy, dx, conditions, found$prevalence)
    most <- lp_over_rules(data, function(dy, dx) {
      with(
        terms(dy, dx),
        list(maximise = mass, rows = cap * mass - cost, at_least = 0)
      )
    })
    expect_equal(1 - found$abstention, most, tolerance = 1e-6)

    # The rate is the least if no rule within the budget has an excess below 0.
    budget <- runif(1, 0, 0.9)
    found <- design(rule_max_abstention, budget)
    slack <- lp_over_rules(data, function(dy, dx) {
      with(
        terms(dy, dx),
        list(
          maximise = found$cost_classified * mass - cost,
          rows = mass,
          at_least = 1 - budget
        )
      )
    })
    expect_lt(abs(slack), 1e-8)
    expect_lte(found$abstention, budget + 1e-12)
  }
})

test_that("points under the hull can be best, and lots better still", {
  hull <- hull_of(ranked_sample("++--++-"))
  for (randomize in c(FALSE, TRUE)) {
    expect_equal(
      glance(rule_max_abstention(
        hull,
        3 / 7,
        randomize = randomize
      ))$cost_classified,
      if (randomize) 1 / 8 else 1 / 4
    )
    expect_equal(
      glance(rule_max_cost(hull, 1 / 4, randomize = randomize))$abstention,
      if (randomize) 1 / 7 else 3 / 7
    )
  }
})

test_that("what stands in a rule's way is named", {
  expect_match(
    printed(rule_max_abstention(h1(), 0.25)),
    "leaves 25.0% unused: 50.0% of the cases are tied"
  )
  expect_match(printed(rule_max_abstention(h1(), 0.9)), "would not lower")
  rare <- hull_of(segment_sample(c(3, 90), c(2, 0)))
  expect_match(
    printed(rule_max_abstention(rare, 0.1)),
    "never answers \"TRUE\".*5.3% of the cases are tied"
  )
  mixed <- hull_of(segment_sample(c(1, 4), c(4, 2)))
  warning <- expect_warning(
    rule <- rule_max_cost(mixed, 0.1),
    "reach is 0.2",
    class = "isoroc_unattainable"
  )
  expect_equal(c(glance(rule)$abstention, warning$reach), c(1, 0.2))
  expect_refusal(rule_max_abstention(h1(), 10), "write 0.1")
  expect_refusal(rule_max_cost(h1(), -1), "`max`")
})

test_that("with confidence, a budget and a cap hold in the population", {
  skip_on_cran()
  withr::local_seed(7)
  truth <- function(rule, prevalence, cost_fn) {
    t <- thresholds_of(rule$zones)
    t[is.na(t)] <- c(Inf, -Inf)[is.na(t)]
    silent <- prevalence *
      -diff(pnorm(t, 2)) +
      (1 - prevalence) * -diff(pnorm(t))
    errors <- (1 - prevalence) *
      pnorm(-t[[1]]) +
      cost_fn * prevalence * pnorm(t[[2]], 2)
    unname(c(silent, errors / (1 - silent)))
  }
  hulls <- replicate(60, hull_of(normal_sample(3000)), simplify = FALSE)
  for (prevalence in list(NULL, 0.2)) {
    outcome <- function(f, max, ...) {
      sapply(hulls, function(hull) {
        truth(
          f(hull, max, prevalence, cost_fn = 2, ...),
          prevalence %||% 0.4,
          2
        )
      })
    }
    budget <- outcome(rule_max_abstention, 0.2, confidence = 0.9)[1, ]
    expect_true(mean(budget > 0.2) <= 0.1 && mean(budget) > 0.15)
    expect_gt(mean(outcome(rule_max_abstention, 0.2)[1, ] > 0.2), 0.1)
    cap <- outcome(rule_max_cost, 0.1, confidence = 0.9)[2, ]
    expect_true(mean(cap > 0.1) <= 0.1 && mean(cap) > 0.06)
  }
  tiny <- rule_max_abstention(
    hull_of(segment_sample(9, 1)),
    0.1,
    confidence = 0.95
  )
  expect_false(any(predict(tiny, c(-1e9, 1e9)) == "abstain"))
  warning <- expect_warning(
    rule_max_cost(pima_hull(), 0.01, confidence = 0.95),
    "cannot be certified"
  )
  expect_match(
    printed(rule_max_cost(pima_hull(), warning$reach, confidence = 0.95)),
    "the cap holds"
  )
})

test_that("an assessment puts a limit beside what was delivered", {
  checked <- assess(rule_max_cost(pima_hull(), 0.15), MASS::Pima.tr)
  row <- tidy(checked)[tidy(checked)$metric == "cost_classified", ]
  n <- glance(checked)
  expect_equal(
    c(row$lower, row$upper),
    c(binom.test(n$fp + n$fn, 200 - n$up - n$un)$conf.int)
  )
  expect_equal(row$met, n$cost_classified <= 0.15)
  expect_match(
    printed(assess(rule_max_abstention(pima_hull(), 0.2), MASS::Pima.tr)),
    "abstention .* <= 20% +inconclusive"
  )
  priced <- assess(rule_min_cost(pima_hull(), 0.3), MASS::Pima.tr)
  expect_equal(
    tidy(priced)$estimate[tidy(priced)$metric == "cost"],
    glance(priced)$cost
  )
  expect_draws(autoplot(priced))
  expect_draws(autoplot(rule_max_abstention(
    pima_hull(),
    0.3,
    confidence = 0.9
  )))
})

test_that("a two-class cost matrix is read by its labels, and checked", {
  costs <- data.frame(no = c(0, 2), yes = c(5, 0), row.names = c("no", "yes"))
  labels <- c("yes", "no")
  abstain <- c(no = 0.5, yes = 1)
  expect_equal(
    glance(rule_chow(abstain, costs = costs, labels = labels)),
    glance(rule_chow(c(pos = 1, neg = 0.5), cost_fp = 2, cost_fn = 5))
  )
  expect_equal(
    glance(rule_chow(abstain, 2, 5, labels = labels))[1:2],
    tibble::tibble(threshold_pos = 1.5 / 2.5, threshold_neg = 0.11112)
  )
  expect_refusal(rule_chow(1, cost_fp = 2, costs = costs), "put every cost")
  expect_refusal(rule_chow(1, costs = costs + 9 * diag(2)), "right answer")
  expect_refusal(rule_chow(1, costs = costs, labels = 1:2), "row and a column")
  expect_refusal(rule_chow(1, labels = c("a", "a")), "different labels")
  expect_refusal(rule_chow(0.2, labels = 1:3, scale = "odds"), "two classes")
  expect_refusal(rule_chow(0.2, labels = 1:2, hull = h1()), "the hull's")
})

test_that("a rule for many classes is assessed by group", {
  rule <- rule_chow(0.3, labels = c("a", "b", "c"))
  expect_equal(glance(rule)$n_classes, 3)
  expect_equal(sum(tidy(rule)$cost), 6 + 3 * 0.3)
  data <- data.frame(
    y = c("a", "b", "c", "c", NA),
    a = c(0.9, 0.8, 0.4, 0, 1),
    b = c(0.1, 0.2, 0.3, 0, 0),
    c = c(0, 0, 0.3, 1, 0),
    g = c(1, 1, 2, 2, 2)
  )
  expect_refusal(assess(rule, data), "with `truth`")
  expect_refusal(assess(rule, data, y), "1 in `y`")
  skip_if_not_installed("dplyr")
  checked <- assess(rule, dplyr::group_by(data, g), y, na_rm = TRUE)
  expect_equal(glance(checked)$accuracy, c(0.5, 1))
  expect_equal(glance(checked)$cost, c(0.5, 0.15))
  expect_match(printed(checked), "2 +2 +100.0% +50.0% +0 +0.15")
})

test_that("a probability that ties with Chow's threshold is answered", {
  for (votes in c(3, 7, 100)) {
    for (k in seq_len((votes - 1) %/% 2)) {
      ties <- c(votes - k, k) / votes
      decided <- as.character(predict(rule_chow(k / votes), ties))
      expect_identical(decided, c("positive", "negative"))
      # 1 - 0.07 is less than 0.93, which a hull's scores make known.
      ties <- c(1 - k / votes, ties)
      rule <- rule_chow(k / votes, hull = roc_hull_vec(c(1, 1, 0), ties))
      expect_identical(as.character(predict(rule, ties)), c("1", "1", "0"))
    }
  }
  expect_identical(glance(rule_chow(0.18))$threshold_pos, 0.82)
})

test_that("a figure that is weighted by costs never passes for a plain one", {
  rule <- rule_min_cost(pima_hull(), 0.6, cost_fn = 5)
  said_yes <- predict(rule, MASS::Pima.tr) == "Yes"
  plain <- format_percent(mean(MASS::Pima.tr$type[said_yes] == "Yes"))
  expect_match(
    printed(assess(rule, MASS::Pima.tr)),
    paste("PPV +[0-9/]+ +", plain)
  )
  weigh <- function(hull) rule_reliable(hull, 0.8, 0.8, cost_fn = 5)
  expect_match(printed(weigh(pima_hull())), "cost-weighted +accuracy")
  expect_match(
    look_at(autoplot(weigh(pima_hull()), show = "targets"))$legend,
    "cost-weighted",
    all = FALSE
  )
  for (result in list(
    tradeoff_curve(pima_hull(), cost_fn = 5),
    assess(weigh(pima_hull()), MASS::Pima.tr),
    cross_validate(
      transform(MASS::Pima.te, k = 1:2),
      type,
      glu,
      weigh,
      k,
      positive = "Yes"
    )
  )) {
    expect_match(printed(result), "cost-weighted precision")
  }
})

test_that("a looser cap on the Pima data never answers less", {
  abstention <- vapply(19:30 / 100, FUN.VALUE = 0, function(cap) {
    rule <- quietly(rule_max_cost(pima_hull(), cap, confidence = 0.95))
    glance(rule)$abstention
  })
  expect_false(is.unsorted(rev(abstention)))
  expect_lt(abstention[[12]], 0.1)
})

test_that("a zone that is only uncertified is not called wrong", {
  rule <- rule_max_cost(pima_hull(), 0.21, confidence = 0.95)
  expect_match(printed(rule), "could +not +be +certified")
})
