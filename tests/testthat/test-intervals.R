# The limits of an assessment's intervals, from binom.test() and closed forms.

# Scores of 3 are called positive, of 2 abstained on, and of 1 called negative.
design <- hull_of(segment_sample(c(1, 20, 60), c(60, 20, 1)))
cases <- segment_sample(c(6, 25, 89), c(52, 17, 11))

limits_of <- function(assessment, metric) {
  rows <- tidy(assessment)
  row <- rows[rows$metric == metric, c("estimate", "lower", "upper")]
  unlist(row, use.names = FALSE)
}

binomial_limits <- function(hits, size, level) {
  c(hits / size, binom.test(hits, size, conf.level = level)$conf.int)
}

test_that("shares of cases get Clopper and Pearson's limits", {
  shares <- list(
    precision_pos = c(52, 58),
    precision_neg = c(89, 100),
    sensitivity = c(69, 80),
    specificity = c(114, 120),
    accuracy = c(141, 158),
    abstention = c(42, 200)
  )
  for (level in c(0.8, 0.95)) {
    checked <- assess(rule_manual(design, 3, 1), cases, level = level)
    for (metric in names(shares)) {
      share <- shares[[metric]]
      expect_equal(
        limits_of(checked, metric),
        binomial_limits(share[[1]], share[[2]], level),
        label = metric
      )
    }
  }
})

# In a large sample the limits are the estimate and a multiple of its error.
expect_normal_limits <- function(limits, estimate, error, level) {
  expect_equal(limits[[1]], estimate)
  expect_equal(
    (limits[2:3] - estimate) / error,
    qnorm(0.5 + c(-0.5, 0.5) * level),
    tolerance = 0.002
  )
}

test_that("a cost's limits are those of a mean, by class if one is stated", {
  paid <- ifelse(cases$y, c(3, 0.4, -0.1)[cases$s], c(0, 0.4, 2)[cases$s])
  variance <- function(x) mean((x - mean(x))^2) / length(x) / 1e6
  by_class <- split(paid, !cases$y)
  rule <- rule_min_cost(design, 0.4, cost_fp = 2, cost_fn = 3, benefit_tp = 0.1)
  expect_equal(as.character(predict(rule, 1:3)), c("FALSE", "abstain", "TRUE"))
  many <- transform(cases, n = 1e6)
  for (level in c(0.8, 0.95)) {
    cost_at <- function(prevalence) {
      checked <- assess(
        rule,
        many,
        NULL,
        NULL,
        n,
        level,
        prevalence,
        frequency = TRUE
      )
      limits_of(checked, "cost")
    }
    expect_normal_limits(cost_at(NULL), mean(paid), sqrt(variance(paid)), level)
    expect_normal_limits(
      cost_at(0.1),
      sum(c(0.1, 0.9) * vapply(by_class, mean, 0)),
      sqrt(sum(c(0.1, 0.9)^2 * vapply(by_class, variance, 0))),
      level
    )
  }
})

test_that("one quantity has one interval", {
  for (prevalence in list(NULL, 0.1)) {
    checked <- assess(
      rule_manual(design, 3, NA),
      cases,
      prevalence = prevalence
    )
    for (metric in c("accuracy", "ppv", "risk_pos")) {
      expect_equal(
        limits_of(checked, metric),
        limits_of(checked, "precision_pos")
      )
    }
  }
  # At a stated prevalence the odds are the prior's times the likelihood ratio.
  odds <- limits_of(checked, "likelihood_ratio_pos") / 9
  expect_equal(limits_of(checked, "ppv"), odds / (1 + odds))
})

test_that("the cost of an answer is a share of errors, times their cost", {
  for (level in c(0.8, 0.95)) {
    equal <- rule_max_cost(design, 0.06, cost_fp = 3, cost_fn = 3)
    expect_equal(
      limits_of(assess(equal, cases, level = level), "cost_classified"),
      3 * binomial_limits(17, 158, level)
    )
    unequal <- rule_max_cost(design, 0.06, cost_fp = 1, cost_fn = 4)
    many <- transform(cases, n = 1e6)
    checked <- assess(
      unequal,
      many,
      weights = n,
      frequency = TRUE,
      level = level
    )
    paid <- rep(c(4, 1, 0), c(11, 6, 141))
    expect_normal_limits(
      limits_of(checked, "cost_classified"),
      mean(paid),
      sqrt(mean((paid - mean(paid))^2) / 158e6),
      level
    )
  }
})

test_that("every share of a multi-class rule gets exact limits", {
  labels <- c("a", "b", "c")
  # A row for each answer, abstaining last, and a column for each true class.
  counts <- rbind(c(30, 4, 2), c(0, 12, 0), c(5, 3, 0), c(6, 7, 9))
  chances <- rbind(diag(3), 1 / 3)
  colnames(chances) <- labels
  data <- data.frame(
    chances[rep(row(counts), counts), ],
    truth = labels[rep(col(counts), counts)]
  )
  shares <- list(
    precision_a = c(30, 36),
    precision_b = c(12, 12),
    precision_c = c(0, 8),
    accuracy = c(42, 56),
    abstention = c(22, 78)
  )
  rule <- rule_chow(0.3, labels = labels)
  for (level in c(0.8, 0.95)) {
    checked <- assess(rule, data, truth, level = level)
    for (metric in names(shares)) {
      share <- shares[[metric]]
      expect_equal(
        limits_of(checked, metric),
        binomial_limits(share[[1]], share[[2]], level),
        label = metric
      )
    }
  }
})

# Their answers are kept by tools/peer-intervals.R.
peer <- function(name) read.csv(test_path("fixtures", paste0(name, ".csv")))

test_that("the accuracy table is epiR's", {
  answers <- peer("epir")
  for (threshold in unique(answers$threshold)) {
    rule <- rule_manual(pima_hull(), threshold, threshold)
    theirs <- answers[answers$threshold == threshold, ]
    ours <- tidy(assess(rule, MASS::Pima.te))
    ours <- as.data.frame(ours[match(theirs$metric, ours$metric), ])
    expect_equal(ours$estimate, theirs$estimate)
    # epiR's limits for a likelihood ratio are normal ones, of its logarithm.
    ratios <- startsWith(theirs$metric, "likelihood")
    for (end in c("lower", "upper")) {
      expect_equal(ours[[end]][!ratios], theirs[[end]][!ratios])
      expect_lt(max(abs(log(ours[[end]] / theirs[[end]]))[ratios]), 0.1)
    }
    expect_equal(
      (ours$numerator / ours$denominator)[!ratios],
      theirs$estimate[!ratios]
    )
  }
})

test_that("weights, clusters and audits get the survey package's errors", {
  answers <- peer("survey")
  data <- survey_cases()
  rule <- coverage_rule(coverage_thresholds$two_sided)
  stated <- coverage_rule(coverage_thresholds$two_sided, 0.05)
  audited <- transform(data, y = replace(y, !labelled, NA))
  checked <- list(
    weights = assess(rule, data, weights = w),
    clusters = assess(rule, data, weights = w, cluster = id),
    stated = assess(stated, data, weights = w),
    audit = assess(rule, audited, labelled_prob = chance)
  )
  expect_setequal(answers$design, names(checked))
  for (design in names(checked)) {
    theirs <- answers[answers$design == design, ]
    ours <- tidy(checked[[design]])
    ours <- ours[match(theirs$metric, ours$metric), ]
    expect_equal(ours$estimate, theirs$estimate, label = design)
    # The imagined case makes the interval a little wider.
    widths <- (ours$upper - ours$lower) / (2 * qnorm(0.975) * theirs$std_error)
    expect_gt(min(widths), 0.995, label = design)
    expect_lt(max(widths), 1.12, label = design)
    known <- !is.na(theirs$lower)
    gaps <- cbind(ours$lower - theirs$lower, ours$upper - theirs$upper)
    expect_lt(
      max(0, abs(gaps / theirs$std_error)[known, ]),
      0.3,
      label = design
    )
  }

  drawn <- c(data[c("y", "w")], list(rows = rep(1, nrow(data))))
  drawn$zone <- zone_of_grade(coverage_thresholds$two_sided)[data$s]
  sample <- sample_of(drawn, spare_cells(1:3, 2L))
  for (design in c("weights", "stated")) {
    theirs <- answers[answers$design == design, ]
    own <- if (design == "stated") stated else rule
    stack <- stack_ratios(own, sample$cells)
    stack <- stack[match(theirs$metric, stack$metric), ]
    expect_equal(
      cpp_estimates(sample, stack, 0.95)$std_error,
      theirs$std_error * sqrt(1 - 1 / nrow(data))
    )
  }
})

test_that("the simulation's short cut gives what assess() does", {
  withr::local_seed(1)
  rule <- coverage_rule(coverage_thresholds$two_sided)
  zone <- zone_of_grade(coverage_thresholds$two_sided)
  for (sampling in c(
    "cohort",
    "weights_by_score",
    "audit_10",
    "clusters_alike"
  )) {
    drawn <- sampler(sampling, zone, 0.2, 400)()
    rows <- as.data.frame(lapply(drawn, rep, drawn$rows))
    given <- function(name) if (name %in% names(rows)) name
    checked <- assess(
      rule,
      rows,
      weights = !!given("w"),
      labelled_prob = !!given("chance"),
      cluster = !!given("cluster")
    )
    sample <- sample_of(drawn, spare_cells(1:3, 2L))
    stack <- stack_ratios(rule, sample$cells)
    ends <- c("estimate", "lower", "upper")
    expect_equal(
      as.list(tidy(checked)[ends]),
      as.list(cpp_estimates(sample, stack, 0.95)[ends])
    )
  }
})

test_that("every row covers, where the first release's did not", {
  skip_on_cran()
  withr::local_seed(1)
  cells <- list(
    list("stated_case_control", "rule_in", 0.05, 2000),
    list("cohort", "two_sided", 0.05, 20000),
    list("harmless_weights", "two_sided", 0.5, 500),
    list("weights_by_score", "rule_out", 0.01, 2000),
    list("audit_1", "two_sided", 0.05, 20000),
    list("clusters_alike", "one_threshold", 0.2, 500)
  )
  for (cell in cells) {
    rows <- do.call(simulate_coverage, c(cell, times = 300))
    covered <- rows$covered[rows$defined == 300 & rows$width > 0]
    expect_gt(length(covered), 10)
    # No row is significantly below 93%.
    expect_gte(min(covered), qbinom(0.01, 300, 0.93) / 300, label = cell[[1]])
    expect_gte(mean(covered), 0.94, label = cell[[1]])
    expect_lt(mean(covered), 0.99, label = cell[[1]])
  }
})

test_that("few clusters widen an interval as Student's t does", {
  few <- data.frame(segment_sample(c(1, 2, 3), c(3, 2, 1)), id = 1:12)
  checked <- assess(rule_manual(design, 3, 1), few, cluster = id)
  level <- 1 - 2 * pnorm(qt(0.025, 11) * sqrt(12 / 11))
  expect_equal(limits_of(checked, "abstention"), binomial_limits(4, 12, level))
})

test_that("one label in each zone of an audit leaves the prevalence open", {
  audit <- data.frame(s = rep(c(3, 1), each = 50), y = NA, chance = 0.01)
  audit$y[c(1, 51)] <- TRUE
  checked <- assess(rule_manual(design, 2, 2), audit, labelled_prob = chance)
  # At a prevalence of 40%, both labels are positive in up to 16% of audits.
  expect_lt(limits_of(checked, "observed_prevalence")[[2]], 0.4)
})

test_that("rows are merged alike, whatever their keys are", {
  withr::local_seed(1)
  pools <- list(c(1:3, NA), c(1L, 31L), c(1L, 32L), c(0L, NA, -1L), c(0.5, 1))
  for (pool in pools) {
    keys <- list(a = sample(pool, 60, TRUE), b = sample(2L, 60, TRUE))
    weight <- runif(60)
    merged <- merge_rows(keys, weight)
    sums <- c(tapply(weight, paste(keys$a, keys$b), sum))
    expect_equal(nrow(merged), length(sums))
    expect_equal(merged$weight, unname(sums[paste(merged$a, merged$b)]))
  }
})
