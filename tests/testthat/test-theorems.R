# Theorems 1 to 12 of Vanderlooy et al., in their corrected form.

# Calls check(rule, glance, data) for random rules on the hull that abstain.
for_gaps <- function(seed, make_target, check, times = 60) {
  withr::local_seed(seed)
  found <- 0
  while (found < trials(times)) {
    data <- random_sample(60)
    rule <- quietly(rule_reliable(
      hull_of(data),
      make_target(),
      make_target(),
      cost_fp = sample(c(1, 2), 1),
      randomize = TRUE
    ))
    summary <- glance(rule)
    if (!summary$case %in% 3 || max(summary$upr, summary$unr) == 1) {
      next
    }
    found <- found + 1
    check(rule, summary, data)
  }
}

any_precision <- function() runif(1, 0.7, 1)

test_that("Theorem 1: drawing lots reaches the point on the hull", {
  for_gaps(1, any_precision, times = 10, function(rule, summary, data) {
    many <- data[rep(1:60, 2000), ]
    seen <- c(table(predict(rule, many), many$y))[c(4, 1, 2, 5, 6, 3)] / 2000
    expect_lt(max(abs(seen - counts_of(rule))), 5 * sqrt(60 / 4 / 2000))
  })
})

test_that("one draw serves both zones of a shared segment", {
  withr::local_seed(2)
  rule <- rule_reliable(h1(), 0.8, 0.8, randomize = TRUE)
  shares <- c(proportions(table(predict(rule, rep(2, 30000)))))
  expect_lt(max(abs(shares - 1 / 3)), 0.015)
})

test_that("Theorem 2: the abstention curve is the hull of the answered cases", {
  withr::local_seed(3)
  for (i in seq_len(trials(100))) {
    data <- random_sample(80, weighted = i %% 2 == 0)
    edges <- sort(sample(data$s, 2))
    rule <- rule_manual(hull_of(data), edges[2], edges[1])
    answered <- data[predict(rule, data) != "abstain", ]
    if (length(unique(answered$y)) < 2) {
      next
    }
    expect_equal(
      tidy(abstention_curve(rule)),
      tidy(hull_of(answered))[c("fpr", "tpr")]
    )
  }
  expect_refusal(
    abstention_curve(rule_manual(h1(), 3, NA)),
    "no abstention curve"
  )
})

test_that("Theorems 2 and 3: on the hull it is eqs. 9 and 10, and convex", {
  for_gaps(4, any_precision, function(rule, summary, data) {
    hull <- tidy(hull_of(data))
    curve <- tidy(abstention_curve(rule))
    before <- hull[
      hull$tp + hull$fp <= summary$tp + summary$fp & hull$fpr > 0,
    ]
    after <- hull[hull$tp + hull$fp >= 60 - summary$tn - summary$fn - 1e-9, ]
    expect_equal(
      height(
        curve,
        c(
          before$fpr / (1 - summary$unr),
          1 - (1 - after$fpr) / (1 - summary$unr)
        )
      ),
      c(before$tpr / (1 - summary$upr), 1 - (1 - after$tpr) / (1 - summary$upr))
    )
    expect_true(all(diff(atan2(diff(curve$tpr), diff(curve$fpr))) < 0))
  })
})

test_that("Theorems 4 to 7 and the corollaries hold wherever they apply", {
  withr::local_seed(5)
  applied <- 0
  for (i in seq_len(trials(250))) {
    data <- if (i %% 5 == 0) {
      sizes <- sort(sample(9, 2))
      segment_sample(c(0, sizes, 3), c(3, rev(sizes), 0))
    } else {
      random_sample(40)
    }
    hull <- hull_of(data)
    q <- if (i %% 5 == 0) rep(any_precision(), 2) else runif(2, 0.7, 1)
    rule <- quietly(rule_reliable(hull, q[1], q[2], randomize = i %% 3 != 0))
    s <- glance(rule)
    if (max(s$upr, s$unr) == 1) {
      next
    }
    xa <- s$fp / sum(!data$y)
    x <- seq(0, 1, length.out = 201)
    lead <- height(tidy(abstention_curve(rule)), x) - height(tidy(hull), x)
    covered <- x <= xa | x >= xa + s$unr
    split <- xa / (1 - s$unr)
    claims <- list(x <= split, x >= split, covered, covered, TRUE, covered)
    result <- dominance(rule)
    applies <- tidy(result, "theorems")$applies
    expect_true(all(lead[Reduce(`|`, claims[applies], FALSE)] >= -1e-9))
    applied <- applied + applies

    ranges <- tidy(result)
    sign <- match(ranges$relation, c("below", "equal", "above")) - 2
    expected <- sign[findInterval(x, ranges$from)]
    clear <- abs(lead) > 1e-9
    expect_equal(sign(lead[clear]), expected[clear])
  }
  expect_true(all(applied >= 3))
})

test_that("Theorem 6 says nothing of the uncovered part", {
  hull <- hull_of(segment_sample(c(0, 1, 1, 5, 3), c(1, 3, 3, 2, 1)))
  rule <- rule_manual(hull, 4, 1)
  summary <- glance(dominance(rule))
  expect_true(
    summary$theorem_6 && summary$dominates_covered && !summary$dominates
  )
  expect_equal(height(tidy(abstention_curve(rule)), 0.2), 0.68)
})

test_that("Theorem 4 fails below the top of a vertical first segment", {
  hull <- hull_of(segment_sample(c(0, 0, 1, 4, 5), c(1, 4, 1, 4, 0)))
  result <- dominance(rule_manual(hull, 5, 2))
  expect_equal(
    unlist(tidy(result, "theorems")[1, -1]),
    c(condition = TRUE, applies = FALSE)
  )
  expect_equal(tidy(result)$relation[[1]], "below")
  expect_match(printed(result), "lies under the hull")
})

answered_metric <- function(rule, target, side) {
  point <- glance(abstention_curve(rule))
  table_metric(target, side, point$fpr, point$tpr, point$skew)
}

test_that("Theorems 8 and 9: precisions carry over, and bound the accuracy", {
  for_gaps(6, any_precision, function(rule, summary, data) {
    targets <- tidy(rule)$target[-2]
    metrics <- vapply(
      c("pos", "neg"),
      answered_metric,
      0,
      rule = rule,
      target = iso_precision(1)
    )
    expect_equal(unname(metrics), targets)
    point <- glance(abstention_curve(rule))
    accuracy <- (point$tpr + point$skew * (1 - point$fpr)) / (1 + point$skew)
    expect_equal(summary$accuracy, accuracy)
    expect_true(
      accuracy >= min(targets) - 1e-9 && accuracy <= max(targets) + 1e-9
    )
  })
  expect_equal(
    glance(rule_reliable(h2(), accuracy = 0.9, randomize = TRUE))$accuracy,
    0.9
  )
})

test_that("Theorem 10: F on the answered cases is at least its target", {
  for_gaps(7, function() iso_f(runif(1, 0.6, 0.95), 0.3), function(rule, ...) {
    metrics <- vapply(
      c("pos", "neg"),
      answered_metric,
      0,
      rule = rule,
      target = iso_f(1, 0.3)
    )
    expect_equal(tidy(rule)$delivered_classified[-2], unname(metrics))
    expect_true(all(metrics >= tidy(rule)$target[-2] - 1e-9))
  })
})

test_that("Theorems 11 and 12 hold under each convention for the m-estimate", {
  make <- function() iso_m_estimate(runif(1, 0.7, 0.95), m_hat = 0.05)
  for_gaps(8, make, function(rule, summary, data) {
    gains <- function(m_hat) {
      target <- iso_m_estimate(1, m_hat = m_hat)
      unname(vapply(
        c("pos", "neg"),
        answered_metric,
        0,
        rule = rule,
        target = target
      )) -
        tidy(rule)$target[-2]
    }
    expect_true(all(gains(0.05) >= -1e-9))
    # With m fixed, one side gains what the other loses.
    c <- summary$skew
    m_fixed <- gains(0.05 * (1 + c) / (1 - summary$upr + c * (1 - summary$unr)))
    expect_equal(
      sign(round(m_fixed, 10)),
      sign(round(summary$unr - summary$upr, 10)) * c(1, -1)
    )
    expect_equal(tidy(rule)$delivered_classified[-2], tidy(rule)$target[-2])
  })
})
