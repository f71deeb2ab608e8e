# The lowest score from which the cases are right often enough, or NA.
brute_threshold <- function(data, target, weights = rep(1, nrow(data))) {
  right <- data$label == data$truth
  meets <- function(t) {
    kept <- data$sure >= t
    sum(weights[kept & right]) >= target * sum(weights[kept]) - 1e-9
  }
  c(sort(Filter(meets, unique(data$sure))), NA)[[1]]
}

test_that("thresholds are those of brute force, with ties and weights", {
  withr::local_seed(1)
  for (trial in seq_len(trials(60))) {
    data <- many_classes(sample(2:40, 1), 3, digits = sample(1:3, 1))
    data$w <- if (trial %% 2 == 0) sample(1:4, nrow(data), TRUE) else 1
    targets <- c(a = 0, b = 0, c = 0) + sample(c(0.5, 0.7, 0.8, 1), 3, TRUE)
    rule <- quietly(by_label(data, precision = rev(targets), weights = w))
    expected <- vapply(names(targets), FUN.VALUE = 0, function(class) {
      own <- data[data$label == class, ]
      brute_threshold(own, targets[[class]], own$w)
    })
    table <- tidy(rule)
    expect_identical(tidy(on_scores(rule))$threshold, unname(expected))
    answers <- predict(rule, data)
    sure <- (data$sure >= expected[data$label]) %in% TRUE
    expect_identical(as.character(answers), ifelse(sure, data$label, "abstain"))
    expect_equal(
      table$n_answered,
      c(xtabs(data$w ~ answers))[1:3],
      ignore_attr = TRUE
    )
    expect_equal(
      sum(table$n_right),
      sum(data$w[sure & data$label == data$truth])
    )

    overall <- quietly(by_label(data, accuracy = targets[[1]], weights = w))
    expect_equal(
      tidy(on_scores(overall))$threshold,
      rep(as.double(brute_threshold(data, targets[[1]], data$w)), 3)
    )
  }
})

test_that("probabilities give the rule of their largest", {
  withr::local_seed(2)
  data <- many_classes(300, digits = 20)
  expected <- tidy(by_label(data, precision = 0.85))
  rule <- rule_selective(data, truth, c(d, a:c), 0.85)
  expect_equal(tidy(rule), expected)
  answers <- predict(rule, data)
  expect_identical(levels(answers), c(letters[1:4], "abstain"))
  expect_identical(predict(rule, as.matrix(data[5:2])), answers)
  expect_identical(predict(rule, unname(as.matrix(data[2:5]))), answers)
  expect_identical(predict(rule, data[0, ]), answers[0])

  tidied <- rlang::set_names(
    data[1:6],
    c("truth", paste0(".pred_", c(letters[1:4], "class")))
  )
  tidied$.pred_class <- factor(tidied$.pred_class)
  again <- rule_selective(
    tidied,
    truth,
    tidyselect::starts_with(".pred_"),
    0.85
  )
  expect_equal(tidy(again), expected)
  expect_identical(predict(rule, tidied), answers)

  spaced <- many_classes(50, 3, labels = c("red soil", "1", "it's"))
  mangled <- rule_selective(data.frame(spaced), truth, 2:4, 0.7)
  expect_identical(
    predict(mangled, spaced),
    predict(mangled, data.frame(spaced))
  )
  expect_identical(tidy(mangled)$class, c("red soil", "1", "it's"))

  data[2:5] <- round(data[2:5], 2)
  expect_s3_class(
    rule_selective(data, truth, a:d, 0.85),
    "isoroc_selective_rule"
  )
  tied <- data.frame(truth = c("a", "b"), a = c(0.5, 0), b = c(0.5, 1))
  expect_identical(tidy(rule_selective(tied, truth, b:a, 1))$n_right, c(1, 1))
})

test_that("a score may fall with certainty, or be ordinal", {
  withr::local_seed(3)
  data <- many_classes(200, digits = 1)
  expected <- predict(by_label(data, precision = 0.8), data)
  doubt <- transform(data, sure = -sure)
  rule <- by_label(doubt, precision = 0.8, direction = "lower")
  expect_identical(predict(rule, doubt), expected)
  expect_match(printed(rule), "<= -0")
  graded <- transform(data, sure = ordered(sure))
  expect_identical(predict(by_label(graded, precision = 0.8), graded), expected)
})

test_that("a missing input is no abstention, and a new label gets no answer", {
  data <- rbind(predictions_of("a", 5), predictions_of("other", 5, 1, "a"))
  rule <- by_label(data, precision = 0.9)
  new <- data.frame(label = c("a", NA, "a", "zebra"), sure = c(3, 3, NA, 9))
  expect_warning(
    answers <- predict(rule, new),
    "zebra",
    class = "isoroc_new_labels"
  )
  expect_identical(as.character(answers), c("a", NA, NA, "abstain"))

  data$label[[1]] <- data$truth[[2]] <- data$sure[[3]] <- NA
  expect_refusal(
    by_label(data, precision = 0.9),
    "3 rows.*`truth`.*`sure`.*`label`"
  )
  kept <- glance(by_label(data, precision = 0.9, na_rm = TRUE))
  expect_equal(c(kept$n, kept$n_dropped), c(8, 3))
})

test_that("each class that is never answered says why, and what would help", {
  data <- rbind(
    predictions_of("perfect", 400),
    predictions_of("fair", 400, 100),
    predictions_of("rare", 12),
    predictions_of("unwanted", 300),
    transform(predictions_of("poor", 240, 60), sure = 1)
  )
  targets <- c(0.9, unwanted = NA)
  rule <- by_label(data, precision = targets, confidence = 0.95)
  table <- tidy(rule)
  expect_identical(
    rlang::set_names(table$status, table$class),
    c(
      fair = "answered",
      other = "never predicted",
      perfect = "always right",
      poor = "not certified",
      rare = "too rare",
      unwanted = "no target"
    )
  )
  expect_match(printed(rule), 'Too rare to certify: "rare"')
  expect_match(printed(rule), 'Never predicted: "other"')

  # The advice is true: with so many cases, or that target, the class passes.
  status_with <- function(data, targets, class) {
    table <- tidy(by_label(data, precision = targets, confidence = 0.95))
    table$status[table$class == class]
  }
  grown <- function(n) {
    rbind(data[data$label != "rare", ], predictions_of("rare", n))
  }
  needed <- table$needed[[5]]
  expect_identical(status_with(grown(needed), targets, "rare"), "always right")
  expect_identical(status_with(grown(needed - 1), targets, "rare"), "too rare")
  lower <- c(targets, poor = table$reach[[4]])
  expect_identical(status_with(data, lower, "poor"), "answered")

  plain <- tidy(by_label(data, precision = 0.9))
  expect_identical(plain$status[[4]], "out of reach")
  expect_equal(plain$reach[[4]], 0.8)
  expect_warning(
    by_label(data[data$label == "poor", ], accuracy = 0.9),
    "within reach is 80%",
    class = "isoroc_unattainable"
  )
})

test_that("the risk is shared by the classes that could pass, and no others", {
  withr::local_seed(4)
  data <- many_classes(3000, 3)
  alone <- function(class, confidence) {
    own <- data[data$label == class, ]
    hull <- roc_hull_vec(own$label == own$truth, own$sure)
    glance(rule_reliable(hull, 0.9, confidence = confidence))$threshold_pos
  }
  expected <- unname(vapply(letters[1:3], alone, 0, 1 - 0.06 / 3))
  rule <- by_label(data, precision = 0.9, confidence = 0.94)
  expect_identical(tidy(rule)$threshold, expected)
  expect_false(identical(
    expected,
    unname(vapply(letters[1:3], alone, 0, 0.94))
  ))

  rare <- do.call(rbind, lapply(paste0("rare", 1:50), predictions_of, 10))
  crowded <- by_label(
    rbind(data[names(rare)], rare),
    precision = 0.9,
    confidence = 0.94
  )
  expect_identical(tidy(crowded)$threshold[1:3], expected)
})

test_that("certified classes seldom miss; uncertified ones often do", {
  skip_on_cran()
  withr::local_seed(5)
  # The chance of being right rises evenly from 0.7 to 1 with the score, so the
  # precision from t up is 0.85 + 0.15 t.
  missed <- replicate(60, {
    data <- data.frame(
      label = sample(letters[1:3], 900, TRUE),
      sure = runif(900)
    )
    right <- runif(900) < 0.7 + 0.3 * data$sure
    data$truth <- ifelse(right, data$label, "z")
    vapply(list(0.8, NULL), FUN.VALUE = c(0, 0), function(confidence) {
      rule <- quietly(by_label(data, precision = 0.88, confidence = confidence))
      thresholds <- na.omit(tidy(rule)$threshold)
      c(any(0.85 + 0.15 * thresholds < 0.88), length(thresholds))
    })
  })
  expect_lte(sum(missed[1, 1, ]), qbinom(0.99, 60, 0.2))
  expect_gt(mean(missed[2, 1, ]), 1.5)
  expect_gt(mean(missed[1, 2, ]), 0.6)
})

test_that("counts of cases are the rows that they stand for", {
  withr::local_seed(6)
  data <- many_classes(600, 3, digits = 1)[c("truth", "label", "sure")]
  counted <- vctrs::vec_count(data)
  counted <- data.frame(counted$key, n = counted$count)
  expect_equal(
    tidy(by_label(
      counted,
      precision = 0.8,
      confidence = 0.9,
      weights = n,
      frequency = TRUE
    )),
    tidy(by_label(data, precision = 0.8, confidence = 0.9))
  )
  # As weights, the same column stands for far fewer independent cases.
  expect_warning(
    by_label(counted, precision = 0.8, confidence = 0.9, weights = n),
    "cannot be certified"
  )
})

test_that("printed and rounded thresholds split the cases as the rule does", {
  withr::local_seed(7)
  for (trial in 1:10) {
    data <- many_classes(200, digits = 20)
    rule <- by_label(data, precision = 0.85)
    lines <- grep(">= ", format(rule), value = TRUE)
    typed <- as.double(sub(".*>= (\\S+).*", "\\1", lines))
    names(typed) <- substr(lines, 3, 3)
    answers <- predict(rule, data)
    expect_identical(
      unname(data$sure >= typed[data$label]) %in% TRUE,
      answers != "abstain"
    )
    rounded <- round_rule(rule)
    expect_identical(predict(rounded, data), answers)
    expect_false(any(tidy(rounded)$threshold %in% data$sure))
  }
})

test_that("groups and several scores give sets", {
  skip_if_not_installed("dplyr")
  withr::local_seed(8)
  data <- transform(many_classes(400), site = c("x", "y"), noise = runif(400))
  rules <- by_label(dplyr::group_by(data, site), precision = 0.8)
  own <- data$site == "y"
  alone <- by_label(data[own, ], precision = 0.8)
  expect_equal(rules[["y"]], alone)
  expect_identical(predict(rules, data)[own], predict(alone, data[own, ]))
  models <- quietly(rule_selective(
    data,
    truth,
    prediction = label,
    score = c(sure, noise),
    accuracy = 0.85
  ))
  expect_identical(
    augment(models, data)$.decision_sure,
    predict(by_label(data, accuracy = 0.85), data)
  )
  expect_lt(glance(models)$abstention[[1]], glance(models)$abstention[[2]])
})

test_that("with a step, each threshold is the lowest multiple that will do", {
  withr::local_seed(21)
  grid <- 0:20 / 20
  for (trial in 1:10) {
    data <- many_classes(120, 3, digits = 2)
    rule <- quietly(by_label(data, precision = 0.85, step = 0.05))
    table <- tidy(rule)
    expect_true(all(table$threshold %in% c(grid, NA)))
    most <- vapply(split(data, data$label), FUN.VALUE = 0, function(own) {
      given <- colSums(outer(own$sure, grid, ">="))
      right <- colSums(outer(own$sure, grid, ">=") & own$truth == own$label)
      max(given[right >= 0.85 * given - 1e-9])
    })
    expect_equal(table$n_answered, unname(most))
  }
  expect_match(printed(rule), "multiples of 0.05")
  expect_identical(round_rule(rule), rule)
})

test_that("models share a confidence, and the best of them is picked", {
  data <- withr::with_seed(22, many_classes(1500))
  data$noisy <- data$sure + withr::with_seed(1, rnorm(1500, sd = 0.1))
  design <- function(...) {
    rule_selective(
      data,
      truth,
      prediction = label,
      score = c(noisy, sure),
      precision = 0.8,
      confidence = 0.9,
      ...
    )
  }
  picked <- pick_rule(design(joint = TRUE))
  alone <- by_label(data, precision = 0.8, confidence = 0.95)
  expect_identical(tidy(picked), tidy(alone))
  expect_match(printed(picked), "90% confidence for this rule jointly")
  weakened <- pick_rule(design())
  expect_match(printed(weakened), "80% confidence.*best of 2 rules")

  rules <- c(chow = rule_chow(0.3, labels = letters[1:4]), picked = picked)
  rows <- tidy(compare_rules(rules, data, truth))
  expect_equal(
    rows$estimate[rows$metric == "abstention"],
    unname(diff(colMeans(predict(rules, data) == "abstain")))
  )
  expect_refusal(pick_rule(rules), "needs design data")

  skip_if_not_installed("jsonlite")
  path <- withr::local_tempfile(fileext = ".json")
  write_rule(weakened, path)
  expect_identical(format(read_rule(path)), format(weakened))
})

test_that("with many targets, the plot and the report sum the classes up", {
  labels <- sprintf("c%02d", 1:50)
  right <- rep(c(60, 45, 20), c(5, 43, 2))
  stacked <- function(right) {
    do.call(rbind, Map(predictions_of, labels, right, 60 - right, rev(labels)))
  }
  rule <- by_label(transform(stacked(55), sure = 1), precision = 0.8)
  new <- stacked(right)
  points <- ggplot2::layer_data(autoplot(assess(rule, new)), 2)
  expect_equal(points$y, right / 60)
  expect_equal(10^points$x, rep(60, 50))
  expect_identical(rle(points$colour)$lengths, c(5L, 43L, 2L))
  report <- printed(render_report(rule, new, NULL))
  expect_match(report, "5 met it, 2 missed it, and 43 were inconclusive")
  expect_match(report, "c50: precision.*leaves out did better")
  expect_no_match(report, "c01: precision")
})

test_that("a thousand classes print on one screen, and plot", {
  withr::local_seed(9)
  labels <- sprintf("code %04d", 1:1000)
  data <- data.frame(
    label = sample(labels, 4000, TRUE, 1 / (1:1000)),
    sure = runif(4000)
  )
  data$truth <- ifelse(
    runif(4000) < sqrt(data$sure),
    data$label,
    labels[[1000]]
  )
  data$truth <- factor(data$truth, labels)
  rule <- by_label(data, precision = 0.7, confidence = 0.9)
  expect_lt(length(format(rule)), 60)
  expect_lte(max(nchar(format(rule))), 80)
  table <- tidy(rule)
  table <- table[table$n_predicted > 0, ]
  points <- ggplot2::layer_data(autoplot(rule))
  expect_equal(10^points$x, table$n_predicted)
  expect_equal(points$y, table$n_answered / table$n_predicted)

  chow <- rule_chow(0.3, labels = labels)
  expect_lt(length(format(chow)), 12)
  expect_match(
    printed(chow),
    "An error costs 1, a right answer 0 and an abstention 0.3"
  )
  expect_refusal(rule_chow(0.3, labels = 1:22000), "22,000 classes.*5,000")
})

test_that("the bars are each class's right, wrong and unanswered cases", {
  data <- rbind(predictions_of("a", 9, 6, "b"), predictions_of("b", 4))
  data$truth[data$truth == "other"] <- "b"
  bars <- ggplot2::layer_data(autoplot(by_label(data, precision = 0.9)))
  top <- bars[bars$y == 2, ]
  expect_equal(top$xmax[order(top$xmin)], c(9, 10, 15))
  expect_identical(
    hue_of(top$fill[order(top$xmin)][1:2]),
    hue_of(c("#0072B2", "#D55E00"))
  )
})

test_that("Chow's rule skips no cheapest answer, whatever the costs", {
  withr::local_seed(10)
  chances <- as.matrix(many_classes(400, 12)[2:13])
  distances <- abs(outer(1:12, 1:12, "-"))
  for (costs in list(
    1 - diag(12),
    distances,
    distances * runif(144) - diag(12)
  )) {
    rule <- rule_chow(0.6, labels = letters[1:12], costs = costs)
    expected <- max.col(-cbind(chances %*% t(costs), 0.6), "first")
    expect_identical(as.integer(predict(rule, chances)), expected)
  }
})

test_that("the risk-coverage curve and its area are those of the definition", {
  withr::local_seed(11)
  data <- many_classes(200, digits = 20)
  risk <- cumsum((data$label != data$truth)[order(-data$sure)]) / 1:200
  curve <- risk_coverage(data, truth, a:d)
  expect_equal(tidy(curve)$coverage, 1:200 / 200)
  expect_equal(tidy(curve)$risk, risk)
  expect_equal(glance(curve)$area, mean(risk))

  # In a random order, each of some tied cases is wrong by their common share.
  data$sure <- round(data$sure, 1)
  wrong <- ave(as.double(data$label != data$truth), data$sure)[order(
    -data$sure
  )]
  area_of <- function(data, ...) {
    glance(risk_coverage(
      data,
      truth,
      prediction = label,
      score = sure,
      ...
    ))$area
  }
  expect_equal(area_of(data), mean(cumsum(wrong) / 1:200))
  fine <- rep(wrong, each = 2000)
  data$w <- 0.37
  expect_equal(
    area_of(data, weights = w),
    mean(cumsum(fine) / seq_along(fine)),
    tolerance = 1e-5
  )
})

test_that("the curves of several models mark their certified rules", {
  withr::local_seed(12)
  data <- transform(many_classes(800), noisy = 0)
  data$noisy <- data$sure + rnorm(800, 0, 0.1)
  ask <- function(f) {
    f(
      data,
      truth,
      prediction = label,
      score = c(sure, noisy),
      accuracy = 0.85,
      confidence = 0.9
    )
  }
  rules <- glance(ask(rule_selective))
  plot <- autoplot(ask(risk_coverage))
  marked <- ggplot2::layer_data(plot, 4)
  expect_equal(marked$x, 1 - rules$abstention)
  expect_equal(marked$y, 1 - rules$accuracy)
  expect_equal(unique(ggplot2::layer_data(plot, 1)$yintercept), 0.15)
  lines <- ggplot2::layer_data(plot, 2)
  expect_setequal(lines$colour, marked$colour)
  own <- lines[lines$colour == marked$colour[[2]], ]
  expect_equal(
    own$y,
    cumsum((data$label != data$truth)[order(-data$noisy)]) / 1:800
  )
})

test_that("an early error does not flatten the risk-coverage plot", {
  data <- predictions_of("a", 190, 10)
  data$sure[[200]] <- 1000
  curve <- risk_coverage(data, truth, prediction = label, score = sure)
  expect_equal(max(tidy(curve)$risk), 1)
  built <- ggplot2::ggplot_build(autoplot(curve))
  expect_lt(built$layout$panel_params[[1]]$y.range[[2]], 0.3)
})

test_that("what the user reads of many classes", {
  data <- withr::with_seed(13, many_classes(900, 5, digits = 3))
  expect_transcript({
    by_label(data, precision = c(0.9, a = 0.8, e = 0.995), confidence = 0.9)
    methods_paragraph(by_label(data, precision = 0.9, confidence = 0.9))
    rule_selective(data, truth, a:e, accuracy = 0.9)
    rule_selective(data[1:20, ], truth, a:e, accuracy = 0.9, confidence = 0.9)
    risk_coverage(data, truth, a:e, accuracy = 0.9, confidence = 0.9)
    rule_chow(0.2, labels = letters)
    methods_paragraph(rule_chow(0.2, labels = letters))
    rule_selective(data, truth, a:e)
    rule_selective(data, truth, a:e, 95)
    rule_selective(data, truth, a:e, c(0.9, 0.8))
    rule_selective(data, truth, a:e, c(a = 0.9))
    rule_selective(data, truth, a:e, c(A = 0.9, 0.8))
    rule_selective(data, truth, a:d, 0.9)
    rule_selective(transform(data[1, ], a = 3), truth, a:e, 0.9)
    rule_selective(data, truth, a:e, 0.9, score = sure)
    rule_selective(data, truth, a:e, 0.9, direction = "lower")
    by_label(transform(data, label = toupper(label)), precision = 0.9)
    predict(rule_selective(data, truth, a:e, 0.9), data[1:3])
  })
})

test_that("a pick keeps the most classes, and tells the confidence left", {
  # The first score ranks the errors of class b highest.
  predicted <- rep(c("a", "b"), c(900, 300))
  wrong <- seq_along(predicted) %in% c(1:200, 901:1000)
  data <- data.frame(
    predicted,
    truth = ifelse(wrong == (predicted == "a"), "b", "a"),
    first = ifelse(predicted == "a", !wrong, wrong),
    second = !wrong & seq_along(wrong) %% 2 == 0
  )
  rules <- rule_selective(
    data,
    truth,
    prediction = predicted,
    score = c(first, second),
    precision = 0.9,
    confidence = 0.9
  )
  expect_equal(glance(rules)$abstention, c(500, 750) / 1200)
  picked <- glance(pick_rule(rules))
  expect_equal(picked$n_classes_answered, 2)
  expect_equal(picked$confidence, 0.8)
})

test_that("Chow's rule borrows a selective rule's columns, in any order", {
  data <- data.frame(
    truth = c("a", "b", "c", "a"),
    a = c(0.8, 0.1, 0.1, 0.3),
    b = c(0.1, 0.8, 0.1, 0.4),
    c = c(0.1, 0.1, 0.8, 0.3),
    times = c(5, 3, 2, 4)
  )
  rules <- c(
    chow = rule_chow(0.3, labels = c("a", "b", "c")),
    own = rule_selective(
      data,
      truth,
      a:c,
      0.9,
      weights = times,
      frequency = TRUE
    )
  )
  for (order in list(1:2, 2:1)) {
    expect_equal(glance(assess(rules[order], data))$n, c(14, 14))
    expect_equal(glance(compare_rules(rules[order], data))$n, 14)
  }
})
