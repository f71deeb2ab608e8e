# Thresholds as they are printed, rounded, typed in and handed on.

# The counts of a rule whose thresholds are retyped from a text.
retyped <- function(text, data) {
  bounds <- regmatches(
    text,
    gregexpr("[<>]=? -?[0-9][0-9.e+-]*[0-9]|[<>]=? -?[0-9]", text)
  )[[1]]
  called <- lapply(bounds[1:2], function(bound) {
    eval(str2lang(paste("s", bound)), data)
  })
  c(
    tp = sum(called[[1]] & data$y),
    fp = sum(called[[1]] & !data$y),
    tn = sum(called[[2]] & !data$y),
    fn = sum(called[[2]] & data$y)
  )
}

test_that("retyped thresholds split the design cases as the rule does", {
  withr::local_seed(1)
  for (i in seq_len(trials(60))) {
    data <- normal_sample(sample(c(60, 2000), 1))
    data$s <- list(identity, exp, function(s) plogis(6 * s), function(s) {
      1e6 + s
    })[[1 + i %% 4]](data$s)
    direction <- sample(c("higher", "lower"), 1)
    if (direction == "lower") {
      data$s <- -data$s
    }
    rule <- quietly(rule_reliable(
      hull_of(data, direction = direction),
      runif(1, 0.7, 0.95),
      0.9
    ))
    if (anyNA(glance(rule)[1:2])) {
      next
    }
    texts <- c(
      printed(rule),
      printed(rule, digits = 1),
      methods_paragraph(rule, digits = 1)
    )
    for (text in texts) {
      expect_equal(retyped(text, data), counts_of(rule)[1:4])
    }
  }
})

test_that("a printed threshold is as short as it can be", {
  shown <- function(s, ...) {
    rule <- rule_reliable(roc_hull_vec(c(0, 0, 1, 1), s), 1, 1)
    zone_ranges(rule, ..., zones = 1)
  }
  expect_equal(shown(c(0.2, 0.5, 0.50001, 0.8)), ">= 0.50001")
  expect_equal(shown(c(0.2, 0.31234, 0.56789, 0.8)), ">= 0.5")
  expect_equal(shown(c(-1, -0.31234, 0.56789, 0.8)), ">= 0")
  expect_equal(shown(c(0.1, 0.6, 0.7, 0.8)), ">= 0.65")
  expect_equal(shown(c(0.1, 0.69, 0.7, 0.8)), ">= 0.695")
  expect_equal(shown(c(0.1, 0.7, 0.8, 0.9)), ">= 0.8")
  expect_equal(shown(c(0.1, 0.49999999, 0.50001, 0.9)), ">= 0.50001")
  expect_equal(shown(c(1, 2, 123456, 2e5)), ">= 123456")
  expect_equal(shown(c(0, 1, 1 + 2^-52, 2)), ">= 1.0000000000000002")
  expect_equal(shown(c(100, 148, 154, 160)), ">= 154")
})

test_that("a stored rule keeps its thresholds, and may print shorter ones", {
  shown <- function(s, ...) {
    rule <- on_scores(rule_reliable(roc_hull_vec(c(0, 0, 1, 1), s), 1, 1))
    expect_identical(glance(rule)$threshold_pos, s[[3]])
    zone_ranges(rule, ..., zones = 1)
  }
  expect_equal(shown(c(0.1, 0.6, 0.7, 0.8)), ">= 0.7")
  expect_equal(shown(c(0.2, 0.31234, 0.56789, 0.8)), ">= 0.5")
  expect_equal(shown(c(0.2, 0.31234, 0.56789, 0.8), digits = 3), ">= 0.567")
  expect_equal(shown(c(1, 3.05, 3.11345, 4), digits = 1), ">= 3.1")
})

test_that("a new rule prints its thresholds, which survive a score's passage", {
  withr::local_seed(4)
  through_text <- function(x) as.double(sprintf("%.15g", x))
  for (i in seq_len(trials(40))) {
    leaves <- list(runif(8), sample(29, 8) / 30, sample(9, 8) / 10)
    data <- data.frame(s = sample(leaves[[1 + i %% 3]], 300, TRUE))
    data$y <- runif(300) < data$s
    data$t <- 1 - data$s
    data$call <- data$s > 0.5
    hull <- hull_of(data)
    rules <- suppressMessages(quietly(list(
      rule_reliable(hull, 0.7, 0.7, confidence = if (i %% 2 == 0) 0.8),
      rule_reliable(roc_hull(data, y, t, direction = "lower"), 0.6, 0.8),
      rule_cutoff(hull, "youden"),
      rule_min_cost(hull, 0.3),
      rule_chow(sample(c(0.3, 1 / 3), 1), hull = hull),
      pick_rule(tradeoff_curve(hull, 0.7, 0.7), 1),
      rule_selective(data, y, prediction = call, score = s, precision = 0.6),
      rule_cascade(transform(data, t = s^2), y, c(s, t), 0.7, 0.7)
    )))
    for (rule in rules) {
      branches <- live_branches(rule)
      expect_identical(shown_thresholds(branches), branches$threshold)
      new <- if (has_one_score(rule)) data else transform(data, t = s^2)
      zones <- place(rule, read_inputs(rule, new, rlang::quo(NULL)))[[1]]$zone
      counts <- design_counts(rule)
      expect_equal(tabulate(zones, length(counts)), counts)
      for (passage in list(through_text, as_float)) {
        passed <- transform(new, s = passage(s), t = passage(t))
        expect_identical(predict(rule, passed), predict(rule, new))
      }
    }
    listed <- tidy(quietly(tradeoff_curve(hull, 0.7, 0.7)))
    expect_identical(
      listed[names(glance(rules[[6]]))[1:2]],
      glance(rules[[6]])[1:2]
    )
  }
})

test_that("a randomised rule keeps the score that it draws on", {
  data <- data.frame(y = c(0, 0, 0, 1, 0, 1, 1), s = c(1, 1, 2, 2, 2, 3, 3) / 7)
  rule <- rule_reliable(hull_of(data), 0.8, 1, randomize = TRUE)
  expect_identical(glance(rule)$threshold_pos, 2 / 7)
  expect_match(printed(rule), ">= 0.2857142857142857 *", fixed = TRUE)
  expect_equal(counts_of(assess(rule, data)), counts_of(rule))
})

test_that("rounding moves no design case, and survives single precision", {
  withr::local_seed(2)
  changed <- 0
  for (i in seq_len(trials(40))) {
    leaves <- runif(6)
    data <- data.frame(s = sample(leaves, 400, TRUE))
    data$y <- runif(400) < data$s
    rule <- on_scores(quietly(rule_reliable(hull_of(data), 0.65, 0.65)))
    short <- round_rule(rule)
    decisions <- predict(rule, data)
    changed <- changed + any(predict(rule, as_float(data$s)) != decisions)
    expect_identical(predict(short, data), decisions)
    expect_identical(predict(short, as_float(data$s)), decisions)
    expect_identical(glance(short)[-(1:2)], glance(rule)[-(1:2)])
    expect_true(all(nchar(unlist(glance(short)[1:2])) <= 7, na.rm = TRUE))
    expect_false(grepl("rounded", printed(short)))
  }
  expect_gt(changed, trials(10))
})

test_that("rounding keeps certificates, lots and sets", {
  hulls <- study_hull("prob", data = by_site(study(1000)))
  rules <- rule_reliable(hulls, 0.8, 0.8, confidence = 0.9)
  expect_equal(glance(round_rule(rules))[-(2:3)], glance(rules)[-(2:3)])
  for (target in c(0.8, 0.95)) {
    lots <- rule_reliable(hulls[[1]], target, target, randomize = TRUE)
    north <- subset(study(1000), site == "north")
    expect_equal(counts_of(assess(round_rule(lots), north)), counts_of(lots))
  }
  expect_identical(well_inside(0.9, 0.1, 0.9), 0.5)
  expect_identical(well_inside(1 + 2^-52, 1, 1 + 2^-52), 1 + 2^-52)
  expect_refusal(round_rule(rule_chow(0.1)), "design scores")
})

test_that("a manual rule needs no hull, and its bounds may be strict", {
  decided <- function(...) {
    as.character(predict(
      rule_manual(..., labels = c(neg = "n", pos = "p")),
      1:3
    ))
  }
  expect_equal(decided(NULL, 3, 1), c("n", "abstain", "p"))
  expect_equal(decided(NULL, 3, 1, strict = TRUE), rep("abstain", 3))
  expect_equal(
    decided(NULL, 3, 2, strict = c(neg = TRUE)),
    c("n", "abstain", "p")
  )
  expect_equal(decided(NULL, 2, 2, strict = c(pos = TRUE)), c("n", "n", "p"))
  expect_equal(decided(NULL, 2, 2, strict = c(neg = TRUE)), c("n", "p", "p"))
  expect_equal(decided(NULL, 2, 2, strict = TRUE), c("n", "abstain", "p"))
  expect_equal(
    decided(NULL, 2, 2, strict = c(pos = TRUE), direction = "lower"),
    c("p", "n", "n")
  )
  grades <- rule_manual(study_hull("grade"), "marked", "mild", strict = TRUE)
  expect_equal(
    counts_of(grades),
    counts_of(rule_manual(study_hull("grade"), "severe", "none"))
  )
  expect_transcript({
    rule_manual(
      NULL,
      2.67,
      1.3,
      strict = TRUE,
      neg = iso_npv(0.95),
      score = fib4
    )
    rule_manual(NULL, 2, 2, strict = c(pos = TRUE), direction = "lower")
    rule_manual(
      study_hull(),
      1.5,
      0,
      neg = list(iso_npv(0.9), iso_sensitivity(0.995))
    )
    rule_manual(NULL, 2, 1, strict = "yes")
    rule_manual(study_hull(), 2, 1, direction = "lower")
  })
})

test_that("manual thresholds may differ by group", {
  by_group <- data.frame(site = c("south", "north"), at = c(0, 0.5))
  with_hull <- rule_manual(study_hull(data = by_site()), 1.5, by_group)
  without <- rule_manual(
    NULL,
    1.5,
    by_group,
    labels = c("ill", "well"),
    score = marker
  )
  expect_equal(glance(with_hull)$threshold_neg, c(0.5, 0))
  expect_equal(predict(without, study()), predict(with_hull, study()))
})

test_that("a decimal comma changes no printout and no file", {
  skip_if_not_installed("jsonlite")
  # One target is out of reach, so the printout has a shortfall's numbers too.
  expect_warning(
    rule <- rule_reliable(
      study_hull(),
      0.85,
      iso_f(0.8, 0.5),
      0.25,
      cost_fp = 1.5,
      confidence = 0.9
    ),
    "precision at least 85%, cannot be certified"
  )
  paths <- c(withr::local_tempfile(), withr::local_tempfile())
  texts <- function() {
    c(format(rule), methods_paragraph(rule), format(study_hull()))
  }
  plain <- texts()
  write_rule(rule, paths[[1]])
  withr::local_options(OutDec = ",", scipen = -3, digits = 3)
  expect_identical(expect_silent(texts()), plain)
  write_rule(rule, paths[[2]])
  expect_identical(readLines(paths[[2]]), readLines(paths[[1]]))
  expect_identical(glance(read_rule(paths[[2]])), glance(rule))
})

test_that("the thresholds of a published table are shown as they stand", {
  points <- data.frame(
    fpr = c(0.05, 0.5),
    tpr = c(0.6, 0.95),
    threshold = c(7.65432, 1.23456)
  )
  rule <- rule_cutoff(as_roc_hull(points, n_pos = 100, n_neg = 100), "youden")
  expect_match(printed(rule), ">= 7.65432")
  expect_refusal(round_rule(rule), "design scores")
})

test_that("rounding leaves a grid's thresholds, and a guideline's", {
  rules <- c(
    grid = rule_reliable(study_hull(), 0.9, 0.9, step = 0.1),
    typed = rule_manual(NULL, 1.5, 0.5, labels = c("ill", "well"))
  )
  expect_equal(round_rule(rules), rules)
})

test_that("a rule from a file prints thresholds that are true", {
  skip_if_not_installed("jsonlite")
  withr::local_seed(3)
  data <- normal_sample(500)
  rule <- rule_reliable(hull_of(data), 0.85, 0.85)
  reread <- function(rule) {
    path <- withr::local_tempfile()
    write_rule(rule, path)
    read_rule(path)
  }
  # The file has no scores to tell how few digits would do.
  text <- printed(reread(rule), digits = 1)
  expect_equal(retyped(text, data), counts_of(rule)[1:4])
  short <- round_rule(rule)
  expect_identical(zone_ranges(reread(short)), zone_ranges(short))
})
