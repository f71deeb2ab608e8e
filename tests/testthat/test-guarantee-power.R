# The chance of a positive is plogis(3.2 z), or a half for a `noisy` top.
logistic_sample <- function(n, noisy = FALSE) {
  u <- runif(n)
  y <- runif(n) < ifelse(noisy & u > 0.98, 0.5, plogis(3.2 * qnorm(u)))
  data.frame(y, s = u)
}

limits_of <- function(rule) tidy(rule, "targets")$limit

answered_by <- function(hull, ...) {
  rule <- quietly(rule_reliable(hull, ..., confidence = 0.95))
  1 - glance(rule)$abstention
}

test_that("a rate's limit is Clopper and Pearson's, for the errors allowed", {
  withr::local_seed(1)
  y <- rep(c(TRUE, FALSE), c(105, 300))
  hull <- roc_hull_vec(y, rnorm(405) + y)
  rule <- rule_reliable(hull, iso_specificity(0.95), iso_sensitivity(0.9))
  expect_equal(limits_of(rule), qbeta(0.045, c(285, 95), c(16, 11)))
  expect_match(printed(rule), "sensitivity at least 84.1.% on new cases")
  expect_no_match(printed(rule), "half the time")
})

test_that("limits hold where thresholds are chosen by luck", {
  withr::local_seed(2)
  # Every zone has a precision of 0.8, and a likelihood ratio of 1.
  limits <- replicate(60, {
    hull <- quietly(roc_hull_vec(runif(400) < 0.8, runif(400)))
    rules <- quietly(list(
      rule_reliable(hull, 0.84),
      rule_reliable(hull, iso_likelihood_ratio(1.2))
    ))
    vapply(rules, limits_of, 0)
  })
  expect_gt(mean(!is.na(limits)), 0.5)
  expect_lte(sum(limits > c(0.8, 1), na.rm = TRUE), 3)
})

test_that("a precision of 0.9 can claim 0.81 of 500 cases, and 0.85 of 2,000", {
  withr::local_seed(3)
  limit_at <- function(n) {
    limits_of(rule_reliable(hull_of(logistic_sample(n)), 0.9))
  }
  expect_gte(median(replicate(9, limit_at(500))), 0.81)
  expect_gte(median(replicate(9, limit_at(2000))), 0.85)
})

test_that("limits are mirrored, stored, and below what is delivered", {
  withr::local_seed(4)
  data <- normal_sample(800)
  ask <- function(data, pos, neg, ...) {
    rule_reliable(hull_of(data), pos, neg, ...)
  }
  pos <- list(0.9, iso_f(0.6), iso_m_estimate(0.8, 5), iso_likelihood_ratio(5))
  neg <- c(pos[1:3], list(iso_likelihood_ratio(1 / 5)))
  rule <- ask(data, pos, NULL, cost_fp = 2)
  table <- tidy(rule, "targets")
  expect_true(all(table$limit < table$delivered & table$limit > 0.4))
  swapped <- ask(transform(data, y = !y, s = -s), NULL, neg, cost_fn = 2)
  expect_equal(limits_of(swapped)^c(1, 1, 1, -1), table$limit)
  path <- withr::local_tempfile()
  write_rule(rule, path)
  expect_equal(limits_of(read_rule(path)), table$limit)
})

test_that("a class's limit is that of a rule on its own predictions", {
  withr::local_seed(5)
  data <- transform(normal_sample(300), guess = "a")
  data$truth <- ifelse(data$y, "a", "b")
  rule <- rule_selective(
    data,
    truth,
    prediction = guess,
    score = s,
    precision = 0.9
  )
  expect_equal(
    c(stats::na.omit(limits_of(rule))),
    limits_of(rule_reliable(hull_of(data), 0.9))
  )
})

test_that("no limit is given where none is proved", {
  withr::local_seed(6)
  data <- transform(normal_sample(400), t = rnorm(400) + 2 * y, id = 1:200)
  hull <- hull_of(data)
  gaps <- transform(data, y = replace(y, 1:20, NA))
  rules <- quietly(list(
    rule_reliable(hull, 0.9, randomize = TRUE),
    rule_reliable(hull_of(transform(data, w = runif(400))), 0.9),
    rule_reliable(roc_hull(data, y, s, cluster = id), 0.9),
    rule_reliable(roc_hull(gaps, y, s, na_rm = TRUE), 0.9),
    rule_cascade(data, y, c(s, t), pos = 0.9)
  ))
  for (rule in rules) {
    expect_identical(limits_of(rule), NA_real_)
    expect_match(printed(rule), "missed about half the time")
  }
  certified <- rule_reliable(hull, 0.8, confidence = 0.9)
  expect_identical(limits_of(certified), NA_real_)
  crossed <- mark_approximate(rule_reliable(hull, 0.9), "cross_fitted")
  expect_match(printed(crossed), "approximately 95% confidence")
})

test_that("thirty positives certify a sensitivity beside a specificity", {
  withr::local_seed(7)
  y <- rep(c(TRUE, FALSE), c(30, 470))
  hull <- roc_hull_vec(y, rnorm(500) + 2 * y)
  targets <- list(pos = iso_specificity(0.9), neg = iso_sensitivity(0.9))
  rule <- rlang::exec(rule_reliable, hull, !!!targets, confidence = 0.95)
  errors <- qbinom(1 - 0.95 / (1 - 0.9^30), 470, 0.1) - 1
  expect_equal(rule$counts[c("fp", "fn")], c(fp = errors, fn = 0))
  expect_equal(claims_of(rule)$risk, c(pbinom(errors, 470, 0.1), 0.9^30))
  path <- withr::local_tempfile()
  write_rule(rule, path)
  expect_match(
    printed(methods_paragraph(read_rule(path))),
    "0.62% for the specificity and 4.2% for the sensitivity"
  )
  curve <- tradeoff_curve(
    hull,
    pos = iso_specificity(c(0.8, 0.9)),
    neg = targets$neg,
    confidence = 0.95
  )
  expect_equal(tidy(curve)$abstention[[2]], glance(rule)$abstention)
})

test_that("a large top level is tested at most of the risk", {
  certifies <- function(errors) {
    data <- segment_sample(c(errors, 300), c(150 - errors, 50))
    answered_by(hull_of(data), 0.9) > 0
  }
  # The p-values of 8 and 9 errors are 0.031 and 0.060.
  expect_true(certifies(8))
  expect_false(certifies(9))
})

test_that("a start answers more beyond a noisy top", {
  withr::local_seed(8)
  draw <- function() hull_of(logistic_sample(2000, noisy = TRUE))
  answered <- replicate(20, {
    problem <- new_problem(
      draw(),
      new_request(
        new_goal("reliable", targets = read_targets(0.9, NULL)),
        new_conditions(),
        0.95
      )
    )
    started <- replace(problem, "start", list(as_start(draw(), NULL)))
    c(solve_problem(problem)$counts$tp, solve_problem(started)$counts$tp)
  })
  expect_gt(mean(answered[2, ]), 1.3 * mean(answered[1, ]))
})

test_that("a start may be a hull, a rule, a file or a set, and is recorded", {
  withr::local_seed(9)
  draw <- function() transform(normal_sample(1500), g = c("a", "b"), id = 1:750)
  now <- draw()
  before <- draw()
  certify <- function(hull, start, ...) {
    rule_reliable(hull, 0.85, 0.9, confidence = 0.95, start = start, ...)
  }
  rule <- certify(hull_of(now), hull_of(before))
  earlier <- rule_reliable(hull_of(before), 0.97, 0.98)
  expect_equal(certify(hull_of(now), earlier), rule)
  path <- withr::local_tempfile()
  write_rule(earlier, path)
  given <- rule_manual(threshold_pos = 2.5, threshold_neg = 0)
  expect_equal(certify(hull_of(now), read_rule(path))$zones, rule$zones)
  expect_equal(certify(hull_of(now), given)$zones, rule$zones)
  write_rule(rule, path)
  expect_match(printed(methods_paragraph(read_rule(path))), "on other data")

  by_group <- function(data) roc_hull(dplyr::group_by(data, g), y, s)
  set <- certify(by_group(now), by_group(before)[2:1])
  expect_equal(set[[2]], certify(by_group(now)[[2]], by_group(before)[[2]]))
  others <- list(
    certify(hull_of(now), earlier, prevalence = 0.4),
    certify(roc_hull(now, y, s, cluster = id), earlier),
    certify(hull_of(transform(now, w = 1:2)), earlier)
  )
  for (other in others) {
    expect_true(all(tidy(other, "targets")$certified))
  }
  cutoff <- rule_cutoff(hull_of(now), 0.85, confidence = 0.95, start = earlier)
  expect_true(cutoff$certificate$started)
})

test_that("a start from the same cases, or of no use, is refused", {
  withr::local_seed(10)
  data <- normal_sample(600)
  hull <- hull_of(data)
  other <- normal_sample(600)
  certify <- function(start, pos = 0.8, of = hull) {
    rule_reliable(of, pos, confidence = 0.95, start = start)
  }
  path <- withr::local_tempfile()
  write_rule(rule_reliable(hull, 0.9, 0.9), path)
  overlaps <- list(data, data[1:100, ], rbind(data, other))
  for (start in c(lapply(overlaps, hull_of), list(read_rule(path)))) {
    expect_refusal(certify(start), "came from these same cases")
  }
  rounded <- lapply(list(data, other), \(x) {
    hull_of(transform(x, s = round(s, 2)))
  })
  expect_refusal(certify(rounded[[1]], of = rounded[[1]]), "same cases")
  expect_true(certify(rounded[[2]], of = rounded[[1]])$certificate$started)
  # Rounding on either side, or another scale, leaves the curve as it was.
  for (change in list(\(s) signif(s, 6), \(s) round(s, 2), \(s) s / 2)) {
    changed <- hull_of(transform(data, s = change(s)))
    expect_refusal(certify(changed), "same cases")
    expect_refusal(certify(hull, of = changed), "same cases")
  }
  # Equal totals, as in a stratified split, are no sign of that.
  for (i in 1:20) {
    alike <- hull_of(transform(data, s = round(rnorm(600, 2 * y), i %% 4)))
    expect_true(certify(alike, of = rounded[[1]])$certificate$started)
  }
  lower <- hull_of(transform(other, s = -s), direction = "lower")
  expect_refusal(certify(lower), "with this direction")
  expect_refusal(certify(other), "rule or hull, from other cases")
  expect_refusal(
    certify(hull_of(other), iso_specificity(0.9)),
    "used only with"
  )
  expect_refusal(
    rule_reliable(hull, 0.8, start = hull_of(other)),
    "`confidence`"
  )
})

test_that("a picked rule states no limit, also from a file", {
  withr::local_seed(1)
  data <- transform(normal_sample(400), other = rnorm(400) + s)
  rules <- rule_reliable(roc_hull(data, y, c(s, other)), iso_specificity(0.9))
  expect_false(anyNA(tidy(rules, "targets")$limit))
  path <- withr::local_tempfile()
  curve <- tradeoff_curve(hull_of(data))
  for (rule in list(pick_rule(rules), pick_rule(curve, max_abstention = 0.3))) {
    write_rule(rule, path)
    expect_true(all(is.na(tidy(read_rule(path), "targets")$limit)))
    expect_no_match(printed(rule), "95% confidence")
  }
})
