two_markers <- function(...) {
  hulls <- roc_hull(MASS::Pima.tr, "type", c("glu", "bmi"), positive = "Yes")
  rule_reliable(hulls, iso_specificity(0.9), iso_sensitivity(0.9), ...)
}

# One threshold on each of two 0/1 tests.
paired_tests <- function(both, first_only, second_only, neither) {
  counts <- c(both, first_only, second_only, neither)
  data <- data.frame(
    y = rep(c(TRUE, FALSE), each = 4),
    a = c(1, 1, 0, 0),
    b = c(1, 0, 1, 0),
    n = counts
  )
  hulls <- roc_hull(
    data.frame(y = c(TRUE, FALSE), a = 1:0, b = 1:0),
    "y",
    c("a", "b")
  )
  rows <- tidy(compare_rules(
    rule_manual(hulls, 1, 1),
    data,
    weights = "n",
    frequency = TRUE
  ))
  unlist(
    rows[rows$metric == "sensitivity", c("estimate", "lower", "upper")],
    use.names = FALSE
  )
}

test_that("a difference is the second rule's figure minus the first's", {
  for (prevalence in list(NULL, 0.1)) {
    rules <- two_markers(prevalence = prevalence)
    rows <- tidy(compare_rules(rules, MASS::Pima.te))[1:8, ]
    own <- function(model) {
      all <- tidy(assess(rules[[model]], MASS::Pima.te))
      all$estimate[match(rows$metric, all$metric)]
    }
    expect_equal(
      unique(rows[c("first", "second")]),
      tibble::tibble(first = "glu", second = "bmi")
    )
    expect_equal(rows$estimate_first, own("glu"))
    expect_equal(rows$estimate_second, own("bmi"))
    expect_equal(rows$estimate, own("bmi") - own("glu"))
    turned <- tidy(compare_rules(rules[2:1], MASS::Pima.te))[1:8, ]
    expect_equal(turned$lower, -rows$upper)
  }
})

test_that("the limits are those of paired shares", {
  # In a large sample, Wald's for a mean of differences.
  error <- sqrt((0.3 - 0.1^2) / 1e8)
  limits <- paired_tests(4e7, 1e7, 2e7, 3e7)
  expect_equal(
    (limits - 0.1) / error,
    qnorm(c(0.5, 0.025, 0.975)),
    tolerance = 0.001
  )
  # Where the tests never disagree, the exact limit of a share of none.
  none <- binom.test(0, 100)$conf.int[[2]]
  expect_equal(paired_tests(60, 0, 0, 40), c(0, -none, none))
  # They exclude 0 where McNemar's exact test rejects, but for borderline cases.
  for (first_only in c(0, 2, 10)) {
    for (second_only in first_only + c(3, 5, 7, 10, 14)) {
      p <- binom.test(first_only, first_only + second_only)$p.value
      if (abs(p - 0.05) > 0.01) {
        expect_equal(
          paired_tests(50, first_only, second_only, 50)[[2]] > 0,
          p < 0.05
        )
      }
    }
  }
})

test_that("on one score, a difference is the share between the thresholds", {
  data <- transform(MASS::Pima.te, low = -glu)
  between <- with(data, binom.test(sum(glu[type == "Yes"] %in% 117:125), 109))
  for (sign in c(1, -1)) {
    hull <- if (sign > 0) {
      roc_hull(data, type, glu, "Yes")
    } else {
      roc_hull(data, type, low, "Yes", "lower")
    }
    at <- function(threshold) {
      rule_manual(hull, sign * threshold, sign * threshold)
    }
    rows <- tidy(compare_rules(c(a = at(126), b = at(117)), data))
    expect_equal(c(rows$lower[[1]], rows$upper[[1]]), c(between$conf.int))
    same <- tidy(compare_rules(c(a = at(126), b = at(126)), data))
    expect_equal(c(same$lower, same$upper), rep(0, 16))
  }
})

test_that("on one score, a star needs as many cases as McNemar's test", {
  at <- function(x) rule_manual(threshold_pos = x, threshold_neg = 1, score = s)
  for (discordant in c(1, 5, 7)) {
    data <- data.frame(y = rep(c(TRUE, FALSE), each = 93))
    data$s <- rep(c(3, 2.1, 0), c(93, discordant, 93 - discordant))
    rows <- tidy(compare_rules(c(a = at(2.2), b = at(2)), data, truth = y))
    expect_equal(
      rows$upper[rows$metric == "specificity"] < 0,
      binom.test(0, discordant)$p.value < 0.05
    )
  }
})

test_that("the intervals cover", {
  withr::local_seed(1)
  for (stated in c(FALSE, TRUE)) {
    rows <- simulate_paired(c(7, 3), 0.5, 0.1, stated, 500, 300)
    expect_gte(min(rows$covered), qbinom(0.01, 300, 0.93) / 300)
    expect_gte(mean(rows$covered), 0.94)
    expect_lt(mean(rows$covered), 0.99)
  }
})

test_that("every pair is compared, within each group", {
  skip_if_not_installed("dplyr")
  data <- transform(MASS::Pima.te, old = age > 30)
  rules <- rule_manual(roc_hull(data, type, c(glu, bmi, bp), "Yes"), 70, 30)
  rows <- tidy(compare_rules(rules, dplyr::group_by(data, old)))
  expect_equal(nrow(unique(rows[c("old", "first", "second")])), 6)
  expect_equal(
    rows[rows$old & rows$first == "bmi", -1],
    tidy(compare_rules(rules[2:3], data[data$old, ]))
  )
  by_age <- rule_manual(
    roc_hull(dplyr::group_by(data, old), type, c(glu, bmi, bp), "Yes"),
    70,
    30
  )
  expect_equal(tidy(compare_rules(by_age, data)), rows)
})

test_that("copies within a cluster add nothing, and a database agrees", {
  data <- transform(
    MASS::Pima.te,
    id = seq_along(glu),
    type = as.character(type)
  )
  compare <- function(data) {
    tidy(compare_rules(two_markers(), data, cluster = id))
  }
  expect_equal(compare(rbind(data, data)), compare(data))
  expect_equal(compare(upload(local_connection(), data)), compare(data)[1:8, ])
})

test_that("two scores' AUCs have limits that combine their own", {
  data <- transform(MASS::Pima.te, low = -bmi, n = 1:2, id = seq_along(glu))
  direction <- c(glu = "higher", low = "lower")
  rules <- rule_cutoff(roc_hull(data, type, c(glu, low), "Yes", direction))
  auc_row <- function(data, ...) {
    rows <- tidy(compare_rules(rules, data, ...))
    unlist(rows[rows$metric == "auc", -(1:3)])
  }
  # The widths of DeLong's intervals. The last is from pROC 1.18.0's roc.test().
  hulls <- roc_hull(data, type, c(glu, bmi), "Yes")
  errors <- c(confint(hulls, method = "delong") %*% c(-1, 1), 0.1485019848)
  r <- sum(errors^2 * c(1, 1, -1)) / (2 * errors[[1]] * errors[[2]])
  margins <- abs(confint(hulls) - glance(hulls)$auc)
  reach <- function(a, b) sqrt(a^2 + b^2 - 2 * r * a * b)
  expect_equal(
    unname(auc_row(data)[c("lower", "upper")]),
    diff(glance(hulls)$auc) +
      c(-1, 1) * unname(reach(margins["glu", 2:1], margins["bmi", ]))
  )
  copies <- data[rep(data$id, data$n), ]
  expect_equal(auc_row(data, weights = n, frequency = TRUE), auc_row(copies))
  expect_equal(
    auc_row(data, weights = n, cluster = id),
    auc_row(copies, cluster = id)
  )
  expect_true(all(is.na(auc_row(data[data$type == "No", ]))))
})

test_that("rules by group are compared as whole pathways too", {
  skip_if_not_installed("dplyr")
  data <- transform(MASS::Pima.te, old = age > 30)
  by_age <- data.frame(old = c(FALSE, TRUE), at = c(110, 130))
  fixed <- rule_manual(pima_hull(), 120, 120)
  rules <- c(
    fixed = fixed,
    aged = rule_manual(NULL, by_age, by_age, score = glu)
  )
  rows <- tidy(compare_rules(rules, data), overall = TRUE)
  row <- rows[rows$overall & rows$metric == "sensitivity", ]
  ill <- data[data$type == "Yes", ]
  gain <- (ill$glu >= ifelse(ill$old, 130, 110)) - (ill$glu >= 120)
  expect_equal(row$estimate, mean(gain))
  # The pathway is one rule on the distance from each case's own cut-off.
  data$excess <- data$glu - ifelse(data$old, 130, 110)
  one <- rule_manual(NULL, 0, 0, score = excess)
  same <- tidy(compare_rules(c(fixed = fixed, aged = one), data))
  expect_equal(row[names(same)], same[1, ])

  sites <- compare_rules(two_markers(), dplyr::group_by(data, old))
  rows <- tidy(sites, overall = TRUE)
  expect_equal(
    rows[rows$overall, -(1:2)],
    tidy(compare_rules(two_markers(), data))
  )
})

test_that("an audit's labels stand for the rows with the same two answers", {
  withr::local_seed(1)
  rules <- two_markers()
  all <- MASS::Pima.te[rep(1:332, 6), ]
  answers <- lapply(rules, predict, all)
  all$p <- ifelse(answers$glu == "abstain", 1, 0.4)
  audit <- transform(all, type = replace(type, runif(nrow(all)) > p, NA))
  rows <- tidy(compare_rules(rules, audit, labelled_prob = p))
  risk <- ave(
    +(audit$type == "Yes"),
    answers$glu,
    answers$bmi,
    FUN = function(x) {
      mean(x, na.rm = TRUE)
    }
  )
  missed <- vapply(answers, function(x) weighted.mean(x == "No", risk), 0)
  expect_equal(rows$estimate[[1]], missed[["glu"]] - missed[["bmi"]])

  full <- tidy(compare_rules(rules, all))
  expect_equal(rows$metric, full$metric)
  expect_true(all((rows$upper - rows$lower > full$upper - full$lower)[1:5]))
  expect_equal(rows[6:8, ], full[6:8, ], tolerance = 0.01)
  certain <- compare_rules(rules, transform(all, p = 1), labelled_prob = p)
  expect_equal(tidy(certain), full)

  audit$type[answers$glu == "Yes" & answers$bmi == "No"] <- NA
  gap <- quietly(compare_rules(rules, audit, labelled_prob = p))
  expect_equal(is.na(tidy(gap)$estimate[1:8]), rep(c(TRUE, FALSE), c(5, 3)))
  expect_match(printed(gap), "unknown where it has none")
})

test_that("rules are compared on equal terms", {
  hull <- pima_hull()
  ours <- rule_manual(hull, 150, 100, prevalence = 0.1, cost_fn = 5)
  theirs <- rule_manual(hull, 140, 140)
  rows <- tidy(compare_rules(c(ours = ours, theirs = theirs), MASS::Pima.te))
  plain <- glance(assess(rule_manual(hull, 150, 100, 0.1), MASS::Pima.te))
  expect_equal(rows$estimate_first[rows$metric == "accuracy"], plain$accuracy)
  expect_equal(
    rows$estimate_second[rows$metric == "ppv"],
    glance(assess(theirs, MASS::Pima.te, prevalence = 0.1))$ppv
  )
  both <- c(ours = ours, theirs = rule_manual(hull, 140, 140, 0.2))
  expect_refusal(compare_rules(both, MASS::Pima.te), "different prevalences")
  expect_s3_class(
    compare_rules(both, MASS::Pima.te, prevalence = "observed"),
    "isoroc_comparison"
  )
  expect_refusal(compare_rules(ours, MASS::Pima.te), "two or more rules")
  expect_refusal(compare_rules(hull, MASS::Pima.te), "rule_reliable")
})

test_that("a guideline needs no hull, and is told if it borrows a score", {
  ours <- rule_manual(pima_hull(), 150, 100)
  guideline <- function(...) {
    labels <- c(pos = "Yes", neg = "No")
    rule_manual(threshold_pos = 140, threshold_neg = 110, labels = labels, ...)
  }
  compare <- function(other, ...) {
    tidy(compare_rules(c(ours = ours, other = other), MASS::Pima.te, ...))
  }
  expected <- compare(rule_manual(pima_hull(), 140, 110))
  expect_equal(compare(guideline(score = "glu")), expected)
  bare <- rule_manual(threshold_pos = 140, threshold_neg = 110)
  expect_message(borrowed <- compare(bare), "takes the others' `glu`")
  expect_equal(borrowed, expected)
  expect_refusal(assess(bare, MASS::Pima.te, type, glu), "with `labels`")
  expect_refusal(rule_manual(140, 110), "name them")
  # One of two scores, or one that runs the other way, is not guessed.
  unsure <- list(
    c(two_markers(), other = bare),
    c(ours = ours, other = rule_manual(NULL, 110, 140, direction = "lower"))
  )
  for (rules in unsure) {
    expect_refusal(compare_rules(rules, MASS::Pima.te), "with `score`")
  }
  both <- assess(
    c(ours = ours, other = guideline(score = "glu")),
    MASS::Pima.te
  )
  expect_equal(glance(both)$sensitivity[[2]], expected$estimate_second[[1]])
})

test_that("rules for many classes are compared", {
  data <- three_classes(300)
  rules <- lapply(c(0.3, 0.1), rule_chow, labels = c("a", "b", "c"))
  rows <- tidy(compare_rules(
    new_set(rules, tibble::tibble(model = c("x", "y"))),
    data,
    truth
  ))
  own <- lapply(rules, function(rule) {
    tidy(assess(rule, data, truth))$estimate[1:5]
  })
  expect_equal(rows$estimate, own[[2]] - own[[1]])
  expect_true(rows$lower[rows$metric == "abstention"] > 0)
})

test_that("the plot has each difference with its interval", {
  compared <- compare_rules(two_markers(), MASS::Pima.te)
  rows <- tidy(compared)[c(1:6, 9), ]
  view <- look_at(autoplot(compared))
  y <- ticks(view, "y")[c(
    "sensitivity",
    "specificity",
    "PPV",
    "NPV",
    "accuracy",
    "abstention",
    "AUC"
  )]
  expect_marks(
    marks(view, "point"),
    x = rows$estimate,
    y = unname(y),
    xmin = rows$lower,
    xmax = rows$upper
  )
  expect_equal(unname(view$panels), "bmi minus glu")
})

test_that("comparisons print", {
  skip_if_not_installed("dplyr")
  expect_transcript({
    hull <- study_hull()
    rules <- c(
      ours = rule_reliable(hull, 0.9, 0.95),
      guideline = rule_manual(hull, 1.5, 0.5)
    )
    compare_rules(rules, study(500, seed = 2))
    compare_rules(rules, by_site(study(500, seed = 2)), prevalence = 0.1)
    methods_paragraph(compare_rules(rules, study(500, seed = 2)))
  })
})

test_that("figures on the design data are said to flatter any kind of rule", {
  design <- study()
  rules <- rule_reliable(study_hull(c("marker", "weak")), 0.8, 0.8)
  cascade <- rule_cascade(
    design,
    status,
    c(weak, marker),
    0.8,
    0.8,
    positive = "ill"
  )
  classes <- three_classes()
  selective <- rule_selective(classes, truth, c("a", "b", "c"), accuracy = 0.7)
  expect_match(printed(compare_rules(rules, design)), "flatter")
  expect_match(printed(assess(cascade, design)), "flatter")
  expect_match(printed(assess(selective, classes)), "flatter")
  expect_false(grepl("flatter", printed(compare_rules(rules, study(seed = 2)))))
  expect_false(grepl("flatter", printed(assess(cascade, study(seed = 2)))))
})
