skip_on_cran()

# The share of new studies of `n` cases whose rule abstains on at most `most`.
power_at <- function(n, request, most = 0.9999, ..., studies = 60) {
  mean(vapply(seq_len(studies), FUN.VALUE = NA, function(study) {
    problem <- new_problem(hull_of(normal_sample(n, ...)), request)
    solved_measures(problem)$abstention <= most
  }))
}

planned <- function(pos = NULL, neg = NULL) {
  new_request(
    new_goal("reliable", targets = read_targets(pos, neg)),
    new_conditions(),
    0.95
  )
}

# The sizes for some zone, which a rule's warning gives.
zone_plan <- function(hull, ...) {
  problem <- new_problem(hull, planned(...))
  sizes_needed(names(problem$goal$targets)[[1]], problem)
}

test_that("the cases needed are enough, and a sixth of them is not", {
  withr::local_seed(8)
  pilot <- hull_of(normal_sample(20000, shift = 1.2))
  requests <- list(
    list(pos = iso_precision(0.85)),
    list(pos = iso_likelihood_ratio(6)),
    list(neg = list(0.9, iso_sensitivity(0.97)))
  )
  for (targets in requests) {
    n <- unique(rlang::exec(cases_needed, pilot, !!!targets, of_best = 0)$n)
    request <- do.call(planned, targets)
    expect_gt(power_at(n, request, shift = 1.2), 0.7)
    expect_lt(power_at(n %/% 6, request, shift = 1.2), 0.5)
  }
})

test_that("a plan for a largest abstention keeps it", {
  withr::local_seed(1)
  pilot <- hull_of(normal_sample(20000, shift = 2))
  plan <- cases_needed(pilot, 0.9, 0.9, max_abstention = 0.25)
  expect_equal(plan$n[[1]], plan$n[[2]])
  expect_gt(plan$n[[1]], max(cases_needed(pilot, 0.9, 0.9, of_best = 0)$n))
  request <- planned(0.9, 0.9)
  expect_gt(power_at(plan$n[[1]], request, 0.25, shift = 2), 0.7)
  expect_lt(power_at(plan$n[[1]] %/% 10, request, 0.25, shift = 2), 0.5)
  expect_equal(
    cases_needed(pilot, 0.9, 0.9, max_abstention = 0.01)$n,
    c(Inf, Inf)
  )
  expect_refusal(cases_needed(pilot, 0.9, max_abstention = 30), "write 0.3")
})

test_that("a stated prevalence gives the size of a cohort too", {
  # With 157 positives, one may be missed.
  expect_equal(which(pbinom(1, 1:200, 0.03) <= 0.05)[[1]], 157)
  target <- iso_sensitivity(0.97)
  plan <- cases_needed(pima_hull(), NULL, target, 0.05, of_best = 0)
  expect_equal(plan$n_pos, 158)
  expect_equal(plan$n_cohort, 158 / 0.05, tolerance = 0.2)
  plan <- cases_needed(pima_hull(), neg = target, of_best = 0)
  expect_equal(plan$n_cohort, plan$n)
})

test_that("a study can be planned from a small pilot, or from none", {
  plan <- zone_plan(
    hull_of(ranked_sample("+++++++++----------+")),
    neg = iso_sensitivity(0.99)
  )
  expect_true(plan$n / 2 > log(0.05) / log(0.99) && plan$n / 2 < 1000)
  assumed <- as_roc_hull(data.frame(fpr = 0.02, tpr = 0.7))
  plan <- cases_needed(assumed, c(0.7), 0.99, prevalence = 0.1)
  expect_equal(is.finite(plan$n), c(TRUE, FALSE))
  expect_equal(plan$n_pos[[1]], plan$n[[1]] / 10)
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  expect_equal(
    certifiable(hulls, 0.7, 0.8)$model,
    rep(c("glu", "bmi"), each = 2)
  )
})

test_that("plans share the risk in a set, and keep to a grid", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  figures <- function(plan) plan[names(plan) != "protocol"]
  for (plan in list(certifiable, cases_needed)) {
    expect_equal(
      figures(plan(hulls, 0.6, confidence = 0.9, joint = TRUE)),
      figures(plan(hulls, 0.6, confidence = 0.95))
    )
  }
  value <- certifiable(pima_hull(), 0.6, step = 50)$value
  expect_lt(value, certifiable(pima_hull(), 0.6)$value)
  expect_silent(rule_reliable(pima_hull(), value, confidence = 0.95, step = 50))
})

test_that("more data are ruled out only when the sample shows it", {
  withr::local_seed(9)
  pure_top <- roc_hull_vec(
    rep(0:1, each = 20000),
    c(rnorm(39700), rnorm(300, 10))
  )
  expect_lt(zone_plan(pure_top, 0.95)$n, 40000)
  expect_identical(
    cases_needed(hull_of(ranked_sample("++++-+-----")), 0.95)$n,
    NA_real_
  )
  expect_true(is.finite(
    cases_needed(hull_of(normal_sample(300)), iso_m_estimate(0.9, m = 30))$n
  ))
  # Normal scores reach any precision in the end.
  sizes <- replicate(
    40,
    zone_plan(hull_of(normal_sample(150, 1.5, prevalence = 0.3)), 0.95)$n
  )
  expect_equal(sum(is.infinite(sizes)), 0)
})

test_that("a small pilot's luck is allowed for", {
  withr::local_seed(10)
  plans <- do.call(
    rbind,
    lapply(1:40, function(i) {
      pilot <- hull_of(normal_sample(1000, 1.5, prevalence = 0.3))
      as.data.frame(zone_plan(pilot, 0.85))
    })
  )
  plans <- plans[!is.na(plans$n), ]
  expect_gt(nrow(plans), 20)
  expect_true(all(plans$n_low < plans$n & plans$n < plans$n_high))
  request <- planned(0.85)
  power <- vapply(pmin(plans$n, 30000), FUN.VALUE = 0, function(n) {
    power_at(n, request, shift = 1.5, prevalence = 0.3, studies = 3)
  })
  expect_gt(mean(power), 0.7)
})

test_that("few pilots give a size where no size would do", {
  withr::local_seed(11)
  # Every zone has a precision of 0.79.
  sizes <- replicate(60, {
    pilot <- quietly(roc_hull_vec(runif(1000) < 0.79, 1:1000))
    cases_needed(pilot, 0.8)$n
  })
  expect_lt(mean(is.finite(sizes)), 0.25)
  expect_warning(
    rule_reliable(pima_hull(), 0.8, confidence = 0.95),
    sprintf("cannot tell.*at least %d", cases_needed(pima_hull(), 0.8)$n_low)
  )
})

test_that("the warning gives the plan's range, and the rule does not keep it", {
  plan <- zone_plan(pima_hull(), 0.74)
  expect_warning(
    rule <- rule_reliable(pima_hull(), 0.74, confidence = 0.95),
    sprintf(
      "about %s labelled.*range is %s to %s cases",
      format_count(plan$n),
      format_count(max(plan$n_low, 370)),
      format_count(plan$n_high)
    )
  )
  expect_null(rule$goal$hints)
  plan <- zone_plan(pima_hull(), 0.78)
  expect_equal(plan$n_high, Inf)
  expect_warning(
    rule_reliable(pima_hull(), 0.78, confidence = 0.95),
    sprintf("about %s .*As few as %d", format_count(plan$n), plan$n_low)
  )
})
