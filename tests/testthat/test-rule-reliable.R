test_that("the rule is the best of all threshold pairs", {
  withr::local_seed(1)
  for (i in seq_len(trials(400))) {
    data <- random_sample(weighted = i %% 3 == 0)
    request <- c(
      list(
        pos = if (i %% 10 != 1) random_target("pos"),
        neg = if (i %% 10 != 2) random_target("neg")
      ),
      random_conditions()
    )
    best <- do.call(brute_reliable, c(list(data), request))
    rule <- quietly(do.call(rule_reliable, c(list(hull_of(data)), request)))
    found <- glance(rule)
    expect_equal(
      c(found$abstention, found$cost, sum(!is.na(found[1:2]))),
      c(best$abstention, best$cost, best$sides)
    )
    decided <- xtabs(data$w ~ predict(rule, data) + data$y)
    expect_equal(unname(counts_of(rule)), c(decided)[c(4, 1, 2, 5, 6, 3)])
  }
})

test_that("the search skips nothing on a long curve", {
  withr::local_seed(2)
  for (shift in c(0, 0.3, 1, 3)) {
    data <- normal_sample(600, shift, prevalence = 0.5)
    for (q in c(0.5, 0.55, 0.8)) {
      best <- brute_reliable(data, iso_precision(q), iso_precision(q))
      found <- glance(quietly(rule_reliable(hull_of(data), accuracy = q)))
      expect_equal(
        c(found$abstention, found$cost),
        c(best$abstention, best$cost)
      )
    }
  }
})

test_that("the randomised rule is the linear program's", {
  skip_if_not_installed("lpSolve")
  withr::local_seed(3)
  # Section 2 of the paper as half-planes: coefficients of hits, errors and 1.
  plane <- function(target, c) {
    q <- target$value
    switch(
      target$metric,
      precision = c(1 - q, -q * c, 0),
      f = c(1 + target$alpha^2 - q, -q * c, -q * target$alpha^2),
      m_estimate = c(1 - q, -q * c, target$m_hat * (1 - q * (1 + c))),
      likelihood_ratio = c(1, -max(q, 1 / q), 0),
      c(0, -1, 1 - q)
    )
  }
  gaps <- 0
  for (i in seq_len(trials(300))) {
    data <- random_sample(40)
    pos <- random_target("pos")
    neg <- random_target("neg")
    conditions <- random_conditions()
    found <- glance(quietly(do.call(
      rule_reliable,
      c(list(hull_of(data), pos, neg, randomize = TRUE), conditions)
    )))
    if (is.na(found$case)) {
      next
    }
    a <- plane(pos, found$skew)
    b <- plane(neg, 1 / found$skew)
    least <- 1 -
      lp_over_rules(data, function(dy, dx) {
        list(
          maximise = rep(
            found$prevalence * dy + (1 - found$prevalence) * dx,
            2
          ),
          rows = rbind(
            c(a[1] * dy + a[2] * dx, 0 * dx),
            c(0 * dx, b[1] * dx + b[2] * dy)
          ),
          at_least = -c(a[3], b[3]) - 1e-10
        )
      })
    expect_equal(found$abstention, least, tolerance = 1e-6)
    expect_equal(found$case == 3, found$abstention > 0)
    n <- c(sum(data$y), sum(!data$y))
    expect_true(
      table_meets(
        pos,
        "pos",
        found$fp / n[2],
        found$tp / n[1],
        found$skew,
        1e-9
      ) &&
        table_meets(
          neg,
          "neg",
          1 - found$tn / n[2],
          1 - found$fn / n[1],
          found$skew,
          1e-9
        )
    )
    gaps <- gaps + (found$case == 3)
  }
  expect_gt(gaps, trials(30))
})

test_that("the cases follow the intervals", {
  case <- function(pos, neg) {
    glance(rule_reliable(h1(), pos, neg, randomize = TRUE))$case
  }
  expect_equal(case(0.75, 0.75), 1)
  expect_equal(case(0.7, 0.7), 2)
  expect_equal(case(0.8, 0.8), 3)
  # Parallel isometrics, and ones that cross outside ROC space.
  expect_equal(case(0.7, 0.3), 2)
  expect_equal(case(0.9, 0.4), 2)
  # Each F holds at one vertex only, in the wrong order.
  expect_warning(
    reversed <- case(iso_f(0.8), iso_f(0.8)),
    class = "isoroc_unattainable"
  )
  expect_identical(reversed, NA_integer_)
})

test_that("reference values on the example hulls hold", {
  paper <- function(hull, target) {
    rule_reliable(hull, target, target, randomize = TRUE)
  }
  expect_equal(glance(paper(h1(), 0.8))$abstention, 1 / 6)
  expect_equal(tidy(paper(h1(), 0.8))$chance, c(1 / 3, NA, 1 / 3))
  expect_equal(glance(paper(h2(), 0.9))$abstention, 8 / 39)
  expect_equal(glance(abstention_curve(paper(h2(), 0.9)))$tpr, 13 / 15)
  f <- paper(h1(), iso_f(0.8, alpha = 0.5))
  expect_equal(glance(f)$abstention, 5 / 14)
  expect_equal(tidy(f)$delivered_classified, c(8 / 9, NA, 8 / 9))
  m <- paper(h2(), iso_m_estimate(0.8, m = 2))
  expect_equal(unname(counts_of(m)[1:4]), c(7, 1, 93 / 11, 15 / 11))
  expect_equal(tidy(m)$delivered_classified, c(0.8, NA, 0.8))
})

test_that("the negative threshold is the highest score called negative", {
  found <- glance(rule_reliable(hull_of(ranked_sample("+-+-")), 1, 1))
  expect_equal(c(found$threshold_pos, found$threshold_neg), c(4, 1))
})

test_that("a rule that never abstains answers between observed scores too", {
  rule <- rule_reliable(hull_of(ranked_sample("++--")), 1, 1)
  expect_equal(glance(rule)$threshold_neg, glance(rule)$threshold_pos)
  expect_equal(as.character(predict(rule, c(3, 2.5))), c("TRUE", "FALSE"))
  lot <- rule_reliable(h1(), 0.75, 0.75, randomize = TRUE)
  expect_equal(glance(lot)$threshold_neg, glance(lot)$threshold_pos)
  expect_false(any(predict(lot, rep(0:8 / 2, 20)) == "abstain"))
})

test_that("a target that is met exactly is met", {
  for (case in list(c(19, 1, 0.95), c(7, 93, 0.07), c(2, 1, 2 / 3))) {
    hull <- hull_of(segment_sample(c(case[2], 5000), c(case[1], 1)))
    for (randomize in c(FALSE, TRUE)) {
      expect_equal(
        glance(rule_reliable(hull, case[3], randomize = randomize))$tp,
        case[1]
      )
    }
  }
})

test_that("a target out of reach is never answered, and the warning helps", {
  hull <- hull_of(ranked_sample("-+++-+---"))
  warning <- expect_warning(
    rule <- rule_reliable(hull, 0.9, 1),
    "is 75%",
    class = "isoroc_unattainable"
  )
  expect_s3_class(warning, "isoroc_warning")
  expect_equal(warning$reach, c(pos = 0.75))
  expect_identical(glance(rule)$threshold_pos, NA_real_)
  expect_equal(glance(rule)$tn, 3)
  expect_silent(rule_reliable(hull, warning$reach, 1))
  expect_match(printed(rule), "out of reach")

  flat <- roc_hull_vec(0:1, c(1, 1))
  expect_warning(
    silent <- rule_reliable(flat, 0.9, 0.9),
    class = "isoroc_unattainable"
  )
  expect_equal(glance(silent)$abstention, 1)
  expect_warning(rule_reliable(flat, 0.5, 0.5), "leaves no room")
})

test_that("the value within reach gives a rule for both classes", {
  withr::local_seed(4)
  for (i in seq_len(trials(100))) {
    hull <- hull_of(random_sample(40))
    targets <- list(pos = random_target("pos"), neg = random_target("neg"))
    warning <- tryCatch(
      rule_reliable(hull, targets$pos, targets$neg),
      warning = identity
    )
    if (
      length(warning$reach) != 1 || grepl("no room", conditionMessage(warning))
    ) {
      next
    }
    side <- names(warning$reach)
    targets[[side]]$value <- unname(warning$reach)
    again <- tryCatch(
      glance(rule_reliable(hull, targets$pos, targets$neg)),
      isoroc_error = function(error) NULL,
      warning = conditionMessage
    )
    if (is.character(again)) {
      expect_match(again, "no room")
    } else if (!is.null(again)) {
      expect_false(anyNA(again[1:2]))
    }
  }
})

test_that("mirroring the problem mirrors the rule", {
  withr::local_seed(5)
  for (i in seq_len(trials(60))) {
    data <- random_sample(40)
    q <- runif(2, 0.6, 1)
    design <- function(hull, ...) {
      glance(quietly(rule_reliable(hull, ..., randomize = i %% 2 == 0)))
    }
    rule <- design(hull_of(data), q[1], q[2], cost_fp = sqrt(2))
    lower <- design(
      hull_of(transform(data, s = -s), direction = "lower"),
      q[1],
      q[2],
      cost_fp = sqrt(2)
    )
    expect_identical(lower[-(1:2)], rule[-(1:2)])
    expect_equal(unlist(lower[1:2]), -unlist(rule[1:2]))
    warped <- design(
      hull_of(transform(data, s = s^3)[40:1, ]),
      q[1],
      q[2],
      cost_fp = sqrt(2)
    )
    expect_identical(warped[-(1:2)], rule[-(1:2)])
    swapped <- design(
      hull_of(transform(data, y = !y, s = -s)),
      q[2],
      q[1],
      cost_fn = sqrt(2)
    )
    expect_equal(
      unname(swapped[c("abstention", "cost")]),
      unname(rule[c("abstention", "cost")])
    )
  }
})

test_that("a skew ratio stands for the costs that it implies", {
  by_skew <- rule_reliable(pima_hull(), 0.7, 0.9, skew = 3)
  by_cost <- rule_reliable(pima_hull(), 0.7, 0.9, cost_fp = 3 * 109 / 223)
  expect_equal(glance(by_skew), glance(by_cost))
  expect_match(printed(by_cost), "cost-weighted precision")
  expect_equal(glance(by_cost)$ppv, with(glance(by_cost), tp / (tp + fp)))
})

test_that("a manual rule has the given thresholds", {
  rule <- rule_manual(pima_hull(), 160.5, 100)
  expect_equal(unlist(glance(rule)[1:2], use.names = FALSE), c(160.5, 100))
  expect_equal(
    glance(rule)$fn,
    with(MASS::Pima.te, sum(glu <= 100 & type == "Yes"))
  )
  expect_equal(glance(rule_manual(pima_hull(), 120, 120))$abstention, 0)
  expect_equal(glance(rule_manual(pima_hull(), NA, NULL))$abstention, 1)
  expect_refusal(rule_manual(pima_hull(), 100, 160), "at least `threshold_neg`")
  expect_refusal(rule_manual(pima_hull(), "high", 1), "not text")
  expect_refusal(rule_manual(pima_hull(), NaN, 1), "NA for never")
  expect_refusal(rule_manual(pima_hull(), 1), "`threshold_neg` is missing")
})
