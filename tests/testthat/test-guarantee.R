# The true rates of "score >= threshold" for normal_sample().
true_rates <- function(threshold, shift = 2) {
  list(x = pnorm(-threshold), y = pnorm(shift - threshold))
}

test_that("every kind of target holds in the population", {
  skip_on_cran()
  withr::local_seed(1)
  requests <- list(
    list(pos = iso_precision(0.85), neg = iso_precision(0.9)),
    list(pos = iso_precision(0.7), neg = iso_precision(0.93), cost_fp = 2),
    list(pos = iso_precision(0.6), neg = iso_precision(0.96), prevalence = 0.2),
    list(pos = iso_f(0.7, 0.5), neg = iso_m_estimate(0.85, m_hat = 0.02)),
    list(pos = iso_specificity(0.95), neg = iso_sensitivity(0.95)),
    list(pos = iso_likelihood_ratio(6), neg = iso_likelihood_ratio(0.15))
  )
  hulls <- replicate(80, hull_of(normal_sample(1500)), simplify = FALSE)
  for (request in requests) {
    prevalence <- request$prevalence %||% 0.4
    skew <- (request$cost_fp %||% 1) * (1 - prevalence) / prevalence
    outcomes <- vapply(hulls, FUN.VALUE = c(NA, NA), function(hull) {
      rule <- quietly(do.call(
        rule_reliable,
        c(list(hull, confidence = 0.9), request)
      ))
      rates <- true_rates(thresholds_of(rule$zones))
      held <- c(
        table_meets(request$pos, "pos", rates$x[1], rates$y[1], skew),
        table_meets(request$neg, "neg", rates$x[2], rates$y[2], skew)
      )
      c(missed = any(!held, na.rm = TRUE), useful = !anyNA(held))
    })
    expect_lte(sum(outcomes[1, ]), qbinom(0.99, 80, 0.1))
    expect_gt(mean(outcomes[2, ]), 0.9)
  }
})

is_certifiable <- function(hull, target, confidence) {
  targets <- read_targets(target, NULL)
  request <- new_request(
    new_goal("reliable", targets = targets),
    new_conditions(),
    confidence
  )
  solve_problem(new_problem(hull, request))$counts$tp > 0
}

test_that("a target just out of reach is seldom certified", {
  withr::local_seed(2)
  for (levels in c(1e9, 12)) {
    certified <- replicate(300, {
      hull <- quietly(roc_hull_vec(
        runif(600) < 0.899,
        ceiling(levels * runif(600))
      ))
      is_certifiable(hull, 0.9, 0.9)
    })
    expect_lte(mean(certified), 0.1)
  }
})

test_that("it answers nearly what the best possible rule does", {
  withr::local_seed(3)
  answered <- function(n) {
    z <- rnorm(n)
    hull <- roc_hull_vec(runif(n) < plogis(3.2 * z), z)
    pnorm(-glance(rule_reliable(hull, 0.9, confidence = 0.95))$threshold_pos)
  }
  expect_gt(mean(replicate(100, answered(2000))), 0.88 * 0.411)
  expect_gt(mean(replicate(30, answered(20000))), 0.96 * 0.411)
})

test_that("sensitivity takes the exact order statistic", {
  withr::local_seed(4)
  data <- normal_sample(900)
  rule <- rule_reliable(
    hull_of(data),
    neg = iso_sensitivity(0.9),
    confidence = 0.95
  )
  allowed <- sum(pbinom(0:900, sum(data$y), 0.1) <= 0.05) - 1
  limit <- sort(data$s[data$y])[[allowed + 1]]
  last <- glance(on_scores(rule))$threshold_neg
  expect_equal(last, max(data$s[data$s < limit]))
  expect_lt(glance(rule)$threshold_neg, limit)
})

test_that("one rate's threshold is that of the nproc package", {
  # The ranks that nproc 2.1.5 takes as cut-offs, among the scores of the class
  # whose error rate is bounded. Its zone begins just above them.
  peer <- expand.grid(
    n = c(60, 300, 2000),
    alpha = c(0.05, 0.2),
    delta = c(0.05, 0.2)
  )
  peer$rank <- c(60, 292, 1917, 54, 252, 1630, 59, 289, 1909, 52, 247, 1616)
  for (row in split(peer, seq_len(nrow(peer)))) {
    scores <- c(seq_len(row$n), seq_len(row$n) + 0.5)
    y <- rep(c(FALSE, TRUE), each = row$n)
    threshold <- function(hull, ...) {
      rule <- rule_reliable(hull, ..., confidence = 1 - row$delta)
      stats::na.omit(thresholds_of(rule$zones))[[1]]
    }
    expect_equal(
      threshold(roc_hull_vec(y, scores), pos = iso_specificity(1 - row$alpha)),
      row$rank + 0.5
    )
    expect_equal(
      threshold(
        roc_hull_vec(!y, -scores),
        neg = iso_sensitivity(1 - row$alpha)
      ),
      -row$rank - 0.5
    )
  }
})

test_that("a small case-control study answers much of what it could", {
  withr::local_seed(11)
  # At a prevalence of 0.3, the best rule answers `best` of the cases.
  share <- function(threshold) {
    0.3 * pnorm(2.4 - threshold) + 0.7 * pnorm(-threshold)
  }
  precision <- function(threshold) {
    0.3 * pnorm(2.4 - threshold) / share(threshold)
  }
  best <- share(uniroot(function(x) precision(x) - 0.8, c(0, 4))$root)
  y <- rep(c(TRUE, FALSE), 250)
  answered <- replicate(60, {
    hull <- roc_hull_vec(y, rnorm(500, 2.4 * y))
    rule <- quietly(rule_reliable(
      hull,
      0.8,
      prevalence = 0.3,
      confidence = 0.975
    ))
    sum(share(glance(rule)$threshold_pos), na.rm = TRUE)
  })
  expect_gt(mean(answered) / best, 0.6)
})

test_that("a looser target is not lost where a stricter one passes", {
  threshold <- function(value) {
    rule <- quietly(rule_reliable(pima_hull(), 0.6, value, confidence = 0.95))
    glance(rule)$threshold_neg
  }
  found <- vapply(70:90 / 100, threshold, 0)
  expect_false(is.unsorted(-replace(found, is.na(found), -Inf)))
  expect_false(anyNA(found[1:11]))
})

test_that("the warning names a stricter target that happens to pass", {
  withr::local_seed(12)
  certify <- function(value) {
    rule_reliable(hull, value, prevalence = 0.3, confidence = 0.95)
  }
  targets <- read_targets(0.8, NULL)
  request <- new_request(
    new_goal("reliable", targets = targets),
    new_conditions(0.3),
    0.95
  )
  for (trial in seq_len(trials(40))) {
    hull <- hull_of(normal_sample(200, shift = 2))
    problem <- new_problem(hull, request)
    values <- round(best_certified("pos", problem), 3) + -12:12 / 1000
    passes <- vapply(values, FUN.VALUE = NA, function(value) {
      problem$goal$targets$pos$value <- value
      solve_problem(problem)$counts$tp > 0
    })
    if (is.unsorted(rev(passes))) break
  }
  looser <- values[!passes][[1]]
  stricter <- min(values[passes & values > looser])
  expect_warning(
    certify(looser),
    sprintf("stricter target of %s%% happens to pass", 100 * stricter)
  )
  expect_silent(certify(stricter))
})

test_that("any number of cases is certified, up to the true threshold", {
  # The zones' precisions are 0.95, 0.9025 and 0.897.
  counts <- data.frame(
    s = rep(4:1, 2),
    y = rep(c(TRUE, FALSE), each = 4),
    w = c(950, 855, 886, 100, 50, 145, 114, 900)
  )
  for (times in c(1e4, 1e7, 1e11)) {
    hull <- hull_of(transform(counts, w = w * times), frequency = TRUE)
    for (prevalence in list(NULL, 2791 / 4000)) {
      rule <- rule_reliable(
        hull,
        0.9,
        prevalence = prevalence,
        confidence = 0.95
      )
      expect_equal(glance(rule)$threshold_pos, 3)
    }
  }
})

test_that("the same data give the same rule, in any order and mirrored", {
  withr::local_seed(5)
  data <- transform(normal_sample(3000), s = round(s, 1))
  certify <- function(hull, ...) {
    glance(rule_reliable(hull, ..., confidence = 0.95))
  }
  seed <- .Random.seed
  rule <- certify(hull_of(data), 0.9, 0.95)
  expect_identical(.Random.seed, seed)
  expect_equal(rule$confidence, 0.95)
  expect_identical(certify(hull_of(data[sample(3000), ]), 0.9, 0.95), rule)
  swapped <- certify(hull_of(transform(data, y = !y, s = -s)), 0.95, 0.9)
  expect_equal(-unlist(swapped[2:1]), unlist(rule[1:2]), ignore_attr = TRUE)
  counted <- aggregate(list(w = rep(1, 3000)), data, sum)
  expect_identical(certify(hull_of(counted, frequency = TRUE), 0.9, 0.95), rule)
})

test_that("what voids the bound is refused", {
  data <- transform(MASS::Pima.te, w = 1:2)
  weighted <- roc_hull(data, type, glu, "Yes", weights = w)
  weighted$weighing <- NULL # As in a hull that an earlier version saved.
  expect_refusal(
    rule_reliable(weighted, 0.7, confidence = 0.9),
    "each row's weight.*frequency = TRUE"
  )
  points <- as_roc_hull(data.frame(fpr = 0.1, tpr = 0.9))
  expect_refusal(
    rule_reliable(points, 0.7, skew = 1, confidence = 0.9),
    "only rates"
  )
  expect_refusal(rule_reliable(h1(), 0.7, confidence = 95), "write 0.95")
  expect_refusal(rule_reliable(h1(), 0.7, confidence = 0.05), "at least 0.5")
  expect_refusal(
    rule_reliable(h1(), 0.7, confidence = 0.9, randomize = TRUE),
    "randomize"
  )
})

test_that("the printout and the plot tell certified from met", {
  rule <- rule_reliable(pima_hull(), 0.6, 0.75, confidence = 0.9)
  expect_match(printed(rule), "met +certified.*90% confidence, both targets")
  expect_match(printed(rule), "independent cases, with out-of-sample scores")
  expect_match(printed(rule), "% without the guarantee")
  expect_match(look_at(autoplot(rule))$notes, "uncertified")
})

test_that("the warning says what can be certified, and what it would take", {
  certify <- function(hull, ...) rule_reliable(hull, ..., confidence = 0.95)
  warning <- expect_warning(
    certify(pima_hull(), 0.74),
    "would take about",
    class = "isoroc_unattainable"
  )
  expect_equal(unname(warning$reach), certifiable(pima_hull(), 0.74)$value)
  expect_warning(certify(pima_hull(), 1), "no sample can certify 100%")
  withr::local_seed(6)
  expect_warning(
    certify(hull_of(normal_sample(2000, shift = 0)), 0.9),
    "More data will not help"
  )
  expect_warning(
    certify(hull_of(ranked_sample("++--")), iso_likelihood_ratio(2)),
    "certify no value"
  )
})

test_that("the certifiable value is certified", {
  withr::local_seed(7)
  for (i in seq_len(trials(30))) {
    hull <- hull_of(normal_sample(300))
    side <- sample(c("pos", "neg"), 1)
    request <- setNames(list(random_target(side)), side)
    certify <- function() {
      do.call(rule_reliable, c(list(hull, confidence = 0.95), request))
    }
    value <- do.call(certifiable, c(list(hull), request))$value
    answered <- glance(quietly(certify()))$abstention < 1
    expect_equal(answered, is_reached(value, as_target(request[[1]], side)))
    request[[1]]$value <- value
    if (!is.na(value)) expect_silent(certify())
  }
})

test_that("a set says which of its rules are certified", {
  skip_if_not_installed("dplyr")
  withr::local_seed(1)
  data <- transform(
    normal_sample(2030),
    g = rep(c("big", "small"), c(2000, 30))
  )
  hulls <- roc_hull(dplyr::group_by(data, g), y, s)
  text <- printed(quietly(rule_reliable(hulls, 0.9, 0.9, confidence = 0.95)))
  expect_match(text, "big.*in full.*small.*nothing.*each +rule +by +itself")
})
