# How a guarantee shares out its risk: between the sides, and to the prevalence.

cases <- withr::with_seed(1, normal_sample(3000, shift = 2))
hull <- hull_of(cases)

# The most errors in `size` cases that still refute an error rate of `rate`.
errors_allowed <- function(size, rate, risk) {
  sum(pbinom(0:size, size, rate) <= risk) - 1
}

least_share <- function(hits, size, risk) {
  test <- binom.test(hits, size, alternative = "greater", conf.level = 1 - risk)
  test$conf.int[[1]]
}

one_sided <- function(hull, side, target, ...) {
  rlang::exec(rule_reliable, hull, !!side := target, ...)
}

zone_of <- function(rule, side) {
  counts_of(rule)[if (side == "pos") c("tp", "fp") else c("tn", "fn")]
}

test_that("one target has all the risk, and two rates pool theirs", {
  pos <- iso_specificity(0.95)
  neg <- iso_sensitivity(0.9)
  for (risk in c(0.02, 0.1, 0.4)) {
    errors <- function(...) {
      counts_of(rule_reliable(hull, ..., confidence = 1 - risk))[c("fp", "fn")]
    }
    allowed <- function(risk) {
      c(
        fp = errors_allowed(sum(!cases$y), 0.05, risk),
        fn = errors_allowed(sum(cases$y), 0.1, risk)
      )
    }
    expect_true(all(allowed(risk / 2) < allowed(risk)))
    # Neither could have another error.
    spent <- function(more) {
      sizes <- c(sum(!cases$y), sum(cases$y))
      1 - prod(1 - pbinom(errors(pos, neg) + more, sizes, c(0.05, 0.1)))
    }
    expect_lte(spent(0), risk)
    expect_gt(min(spent(0:1), spent(1:0)), risk)
    expect_gte(sum(errors(pos, neg)), sum(allowed(risk / 2)))
    expect_equal(errors(pos = pos), allowed(risk) * c(1, 0))
    expect_equal(errors(neg = neg), allowed(risk) * c(0, 1))
  }
})

test_that("the sides halve the risk for every kind of bound", {
  requests <- list(
    list(pos = 0.9, neg = 0.93),
    list(pos = 0.85, neg = 0.95, prevalence = 0.3),
    list(pos = iso_f(0.8, 0.3), neg = iso_f(0.85, 0.3)),
    list(pos = iso_likelihood_ratio(8), neg = iso_likelihood_ratio(0.15))
  )
  for (request in requests) {
    both <- rlang::exec(rule_reliable, hull, !!!request, confidence = 0.6)
    for (side in c("pos", "neg")) {
      alone <- function(confidence) {
        rule <- one_sided(
          hull,
          side,
          request[[side]],
          prevalence = request$prevalence,
          confidence = confidence
        )
        zone_of(rule, side)
      }
      expect_equal(zone_of(both, side), alone(0.8))
      expect_lt(sum(alone(0.8)), sum(alone(0.6)))
    }
  }
})

test_that("curves, maps and plans share the risk as rules do", {
  rule <- rule_reliable(hull, 0.9, 0.93, confidence = 0.6)
  for (trace in list(tradeoff_curve, tradeoff_map)) {
    traced <- trace(hull, c(0.9, 0.92), c(0.93, 0.95), confidence = 0.6)
    expect_equal(tidy(traced)$abstention[[1]], glance(rule)$abstention)
  }
  expect_equal(
    certifiable(hull, 0.9, 0.93, confidence = 0.6)[1, ],
    certifiable(hull, 0.9, confidence = 0.8)[1, ]
  )
  size <- function(neg, confidence) {
    goal <- new_goal("reliable", targets = read_targets(0.9, neg))
    request <- new_request(goal, new_conditions(), confidence)
    sizes_needed("pos", new_problem(hull, request))
  }
  expect_equal(size(0.93, 0.6), size(NULL, 0.8))
})

test_that("F and the m-estimate give a quarter of the risk to the prevalence", {
  risk <- 0.1
  targets <- list(iso_f(0.8, 0.3), iso_m_estimate(0.8, m_hat = 0.02))
  for (side in c("pos", "neg")) {
    own <- sum(cases$y == (side == "pos"))
    for (target in targets) {
      stated <- function(share) {
        rule <- one_sided(
          hull,
          side,
          target,
          prevalence = if (side == "pos") share else 1 - share,
          confidence = 1 - risk * 3 / 4
        )
        zone_of(rule, side)
      }
      zone <- zone_of(one_sided(hull, side, target, confidence = 0.9), side)
      expect_equal(zone, stated(least_share(own, 3000, risk / 4)))
      expect_lt(sum(zone), sum(stated(own / 3000)))
    }
  }
})

test_that("a score that says nothing certifies no more than the prevalence", {
  # The one zone holds every case. With a share p of its own class, its F is
  # 2 p / (1 + p) and its m-estimate is p, so a claim on them is one on p.
  flat <- hull_of(segment_sample(12000, 8000))
  for (side in c("pos", "neg")) {
    own <- if (side == "pos") 8000 else 12000
    answers <- function(target) {
      rule <- quietly(one_sided(flat, side, target, confidence = 0.95))
      sum(zone_of(rule, side)) > 0
    }
    for (target_at in list(
      function(p) iso_f(2 * p / (1 + p)),
      function(p) iso_m_estimate(p, m_hat = 0.1)
    )) {
      expect_false(answers(target_at(least_share(own, 20000, 0.05))))
      expect_true(answers(target_at(least_share(own, 20000, 0.001))))
    }
  }
})
