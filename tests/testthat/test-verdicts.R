# What a rule says of itself is what it does.

three_classes <- function(n = 600) {
  truth <- sample(c("A", "B", "C"), n, TRUE)
  sure <- runif(n)
  guess <- sample(c("A", "B", "C"), n, TRUE)
  data.frame(truth, sure, label = ifelse(runif(n) < sure^0.2, truth, guess))
}

selective <- function(data, ...) {
  rule_selective(data, "truth", prediction = "label", score = "sure", ...)
}

test_that("an accuracy is not certified by labels that occur only once", {
  withr::local_seed(1)
  # The common labels are right 85% of the time, and the rare ones always.
  right <- rep(c(TRUE, FALSE), c(17, 3))
  common <- data.frame(label = "a", truth = ifelse(rep(right, 50), "a", "b"))
  rare <- data.frame(label = paste0("r", 1:1000), truth = paste0("r", 1:1000))
  data <- cbind(rbind(common, rare), sure = 1)
  expect_equal(glance(selective(data, accuracy = 0.9))$abstention, 0)
  expect_warning(
    rule <- selective(data, accuracy = 0.9, confidence = 0.95),
    class = "isoroc_unattainable"
  )
  expect_equal(glance(rule)$abstention, 1)
  expect_lt(tidy(rule)$reach[[1]], 0.85)
  expect_warning(
    selective(cbind(rare[1:50, ], sure = 1), accuracy = 0.5, confidence = 0.9),
    "too few"
  )
})

test_that("its test is that of the cases beside each label's surest hit", {
  withr::local_seed(2)
  data <- transform(three_classes(), sure = round(sure, 2), n = 1)
  data <- data[order(-data$sure), ]
  hits <- which(data$truth == data$label)
  rest <- data[-hits[!duplicated(data$label[hits])], ]
  hull <- roc_hull_vec(rest$truth == rest$label, rest$sure)
  expected <- rule_reliable(hull, 0.9, confidence = 0.9)
  answered <- sum(predict(expected, data$sure) == "TRUE")
  rule <- selective(data, accuracy = 0.9, confidence = 0.9)
  expect_equal(sum(tidy(rule)$n_answered), answered)
  counted <- selective(
    transform(aggregate(n ~ ., data, sum), sure = -sure),
    accuracy = 0.9,
    confidence = 0.9,
    weights = n,
    frequency = TRUE,
    direction = "lower"
  )
  expect_equal(sum(tidy(counted)$n_answered), answered)
})

test_that("a bare number beside unequal costs and a budget is refused", {
  budget <- function(...) rule_max_abstention(pima_hull(), 0.3, ...)
  expect_refusal(budget(pos = 0.5, cost_fn = 20), "iso_ppv.*iso_precision")
  expect_refusal(
    budget(neg = list(iso_sensitivity(0.8), 0.9), cost_fp = 2),
    "iso_npv"
  )
  expect_gte(glance(budget(pos = iso_ppv(0.5), cost_fn = 20))$ppv, 0.5)
  expect_gte(glance(budget(pos = 0.7, cost_fn = 2, cost_fp = 2))$ppv, 0.7)
})

test_that("a cost-weighted target is called that wherever it appears", {
  hull <- pima_hull()
  rules <- list(
    rule_max_abstention(hull, 0.3, pos = iso_precision(0.8), cost_fn = 3),
    rule_reliable(hull, 0.8, cost_fn = 3),
    rule_cutoff(hull, 0.8, cost_fn = 3),
    rule_manual(hull, 150, 100, pos = 0.8, cost_fn = 3)
  )
  for (rule in rules) {
    text <- c(format(rule), format(c(a = rule, b = rule)))
    text <- paste(c(text, methods_paragraph(rule)), collapse = " ")
    text <- gsub("\\s+", " ", text)
    expect_match(text, "cost-weighted precision at least 80%")
    expect_no_match(text, "(?<!cost-weighted )precision at", perl = TRUE)
    expect_true(tidy(rule, "targets")$cost_weighted)
  }
  plain <- rule_reliable(hull, iso_ppv(0.8), cost_fn = 3)
  expect_false(tidy(plain, "targets")$cost_weighted)
})

test_that("a cut-off that misses its target is an error, or a failed member", {
  data <- data.frame(y = rep(c(0, 1, 0, 1, 0), c(30, 2, 2, 9, 1)), s = 1:44)
  error <- expect_error(
    rule_cutoff(roc_hull(data, y, s), iso_ppv(0.95)),
    "No cut-off gives PPV at least 95%.*within reach is 90%"
  )
  expect_equal(unname(error$reach), 0.9)
  data$clean <- data$y + data$s / 100
  expect_warning(
    rules <- rule_cutoff(roc_hull(data, y, c(s, clean)), iso_ppv(0.95)),
    "For s: No cut-off"
  )
  expect_named(rules, "clean")

  # Only the fold without the top negative has a rule, which errs on that case.
  data$fold <- rep(1:2, 22)
  procedure <- function(hull) rule_cutoff(hull, iso_ppv(0.95))
  folds <- tidy(cross_validate(data, y, s, procedure, folds = fold))
  expect_equal(folds$abstention, c(1, 0))
  withr::local_seed(1)
  data$s[[44]] <- 42.5
  resampled <- bootstrap_rule(data, y, s, procedure, times = 40)
  expect_gt(sum(resampled$short), 0)
  expect_equal(is.na(resampled$replicates$threshold_pos), resampled$short)
})

test_that("a cut-off says if it answers all alike, or is one of a tie", {
  hull <- roc_hull_vec(c(1, 0, 0, 1, 1), 1:5)
  expect_message(rule <- rule_cutoff(hull, iso_sensitivity(1)), "Only calling")
  expect_true(tidy(rule, "targets")$met)
  expect_match(methods_paragraph(rule), "Only calling every case \"1\" meets")
  expect_message(rule_cutoff(hull, iso_ppv(0.6)), "No cut-off does better")

  hull <- roc_hull_vec(c(0, 1, 0, 1, 0, 1), 1:6)
  rule <- rule_cutoff(hull, "youden")
  expect_match(methods_paragraph(rule), "one of 3 cut-offs that tie")
  expect_match(printed(rule_cutoff(hull, step = 4)), "^(?!.*tie)", perl = TRUE)
  expect_match(printed(rule_cutoff(hull, step = 2)), "one of 3 cut-offs")
  path <- withr::local_tempfile(fileext = ".json")
  write_rule(rule, path)
  expect_equal(format(read_rule(path)), format(rule))
})

test_that("a pick from a certified curve shares the risk among its points", {
  withr::local_seed(1)
  hull <- hull_of(normal_sample(1500))
  values <- 80:89 / 100
  curve <- tradeoff_curve(hull, accuracy = values, confidence = 0.9)
  strict <- tradeoff_curve(hull, accuracy = values, confidence = 0.99)
  rule <- pick_rule(curve, 8)
  expect_equal(glance(rule)$abstention, tidy(strict)$abstention[[8]])
  expect_gt(glance(rule)$abstention, tidy(curve)$abstention[[8]])
  expect_equal(glance(rule)$confidence, 0.9)
  expect_false(glance(rule)$approximate)
  budget <- tidy(strict)$abstention[[8]]
  within <- pick_rule(curve, max_abstention = budget)
  expect_equal(glance(within), glance(rule))
  # A further pick among models adds up the whole risk of each.
  expect_equal(glance(pick_rule(c(a = rule, b = rule)))$confidence, 0.8)
})

test_that("a set shows the positives it misses, and the rows it has lost", {
  withr::local_seed(1)
  data <- transform(normal_sample(400), g = c("a", "b"), day = 1)
  rules <- rule_reliable(roc_hull(dplyr::group_by(data, g), y, s), 0.8, 0.8)
  missed <- mean(predict(rules, data)[data$y & data$g == "b"] == "FALSE")
  expect_match(printed(rules), sprintf("Missed.* b .*%.1f%%", 100 * missed))

  data$g[1:30] <- "A"
  results <- suppressWarnings(list(
    assess(rules, data),
    monitor(rules, data, day),
    compare_rules(c(one = rules, two = rules), data)
  ))
  for (result in results) {
    expect_equal(unique(glance(result)$n_unmatched), 30)
    expect_match(printed(result), "30 rows were left out")
  }
})

test_that("many classes refuse blank labels and stray spellings", {
  withr::local_seed(1)
  data <- three_classes()
  with_truth <- function(label) {
    data$truth[1:20] <- label
    selective(data, precision = 0.9)
  }
  expect_refusal(with_truth(""), "`truth` has a blank label")
  expect_refusal(with_truth("a"), "look alike")
  expect_refusal(with_truth("A "), "look alike")
  data[c(1, 3)] <- lapply(data[c(1, 3)], sub, pattern = "B", replacement = "a")
  expect_equal(glance(selective(data, precision = 0.9))$n_classes, 3)
  expect_warning(
    selective(transform(data, sure = -sure), accuracy = 0.5),
    "direction = \"lower\"",
    class = "isoroc_reversed"
  )
})

test_that("a number is one class, however R writes it", {
  codes <- rep(c(1e5, 2e5, 300001), 10)
  data <- data.frame(truth = factor(codes), label = as.integer(codes), sure = 1)
  rule <- selective(data, accuracy = 0.9)
  expect_equal(tidy(rule)$class, c("100000", "200000", "300001"))
  expect_equal(glance(assess(rule, data))$accuracy, 1)
  rule <- selective(transform(data, truth = codes, label = truth), accuracy = 1)
  expect_equal(glance(rule)$n_classes, 3)
  expect_equal(glance(assess(rule, data))$abstention, 0)
})

test_that("advice tells more labels from a better model and a missing class", {
  withr::local_seed(1)
  rare <- data.frame(
    label = rep(c("fine", "poor", "refusal"), each = 12),
    truth = rep(c("fine", "poor", "A"), c(12, 1, 23)),
    sure = runif(36)
  )
  data <- rbind(three_classes(1500), rare)
  rule <- selective(data, precision = 0.9, confidence = 0.95)
  text <- printed(rule)
  expect_match(text, "Too rare to certify: \"fine\"\\. .*label more")
  expect_match(text, "Too often wrong: \"poor\"\\. .*better model")
  expect_match(text, "Never the true class: \"refusal\"\\. Add cases of")
  path <- withr::local_tempfile(fileext = ".json")
  write_rule(rule, path)
  expect_equal(printed(read_rule(path)), text)
})

test_that("hints and help name what applies", {
  manual <- rule_manual(threshold_pos = 1, threshold_neg = 0)
  expect_refusal(autoplot(manual, type = "scores"), "rule_manual")
  expect_refusal(roc_hull_vec(0:1, c("<0.08", "1")), "just under")
  withr::local_seed(1)
  data <- transform(normal_sample(300), first = s + rnorm(300))
  cascade <- rule_cascade(data, y, c(first, s), 0.85, 0.85)
  called <- predict(cascade, data)
  expect_equal(
    unlist(glance(assess(cascade, data))[c("tp", "fn")]),
    c(tp = sum(called[data$y] == "TRUE"), fn = sum(called[data$y] == "FALSE"))
  )
})

test_that("a marker for a missing label is no class", {
  data <- data.frame(truth = c("a", "b", "N/A"), label = c("a", "b", "b"))
  data$sure <- 1:3
  expect_refusal(
    risk_coverage(data, truth, prediction = label, score = sure),
    "`truth` has a blank label, \"N/A\""
  )
})
