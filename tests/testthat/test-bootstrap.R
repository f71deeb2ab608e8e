by_rates <- function(hull, ...) {
  rule_reliable(hull, iso_specificity(0.9), iso_sensitivity(0.9), ...)
}

term_of <- function(x, term, ...) {
  rows <- tidy(x, ...)
  unlist(rows[rows$term == term, c("estimate", "lower", "upper")])
}

# The bootstrap, and the hulls that `procedure` got, the sample's first.
spied <- function(data, ..., procedure = by_rates) {
  hulls <- list()
  spy <- function(hull) {
    hulls[[length(hulls) + 1]] <<- hull
    procedure(hull)
  }
  list(result = bootstrap_rule(data, "y", "s", spy, ...), hulls = hulls)
}

test_that("estimates and limits follow from the resamples' own rules", {
  withr::local_seed(1)
  data <- normal_sample(150, 1.2)
  procedure <- function(hull) by_rates(hull, prevalence = 0.2)
  run <- spied(data, times = 39, level = 0.9, procedure = procedure)
  rules <- lapply(run$hulls, procedure)
  own <- do.call(rbind, lapply(rules, glance))
  own$auc <- vapply(run$hulls, function(hull) glance(hull)$auc, 0)
  for (term in c("threshold_pos", "threshold_neg", "abstention", "auc")) {
    expect_equal(tidy(run$result, "replicates")[[term]], own[[term]][-1])
  }
  limits <- lapply(
    own[c("threshold_pos", "threshold_neg", "abstention", "auc")],
    function(x) {
      c(x[[1]], sort(x[-1])[c(2, 38)])
    }
  )
  pos <- with(data, min(s[!y & s >= limits$threshold_pos[[3]]]))
  neg <- with(data, max(s[y & s <= limits$threshold_neg[[2]]]))
  abstention <- function(pos, neg) {
    glance(rule_manual(run$hulls[[1]], pos, neg, prevalence = 0.2))$abstention
  }
  # The other end of each resample's gap, on the side where the zones meet.
  ends <- mapply(
    run$hulls,
    own$threshold_pos,
    own$threshold_neg,
    FUN = function(hull, pos, neg) {
      scores <- c(hull$tally$pos, hull$tally$neg)
      c(max(scores[scores < pos]), min(scores[scores > neg]))
    }
  )
  limits$threshold_pos[[2]] <- sort(ends[1, -1])[[2]]
  limits$threshold_neg[[3]] <- sort(ends[2, -1])[[38]]
  limits$auc[2:3] <- confint(run$hulls[[1]], level = 0.9)
  limits$threshold_pos[[3]] <- pos
  limits$threshold_neg[[2]] <- neg
  limits$abstention[[3]] <- max(
    limits$abstention,
    abstention(pos, limits$threshold_neg[[1]]),
    abstention(limits$threshold_pos[[1]], neg)
  )
  for (term in names(limits)) {
    expect_equal(unname(term_of(run$result, term)), limits[[term]])
  }
  checks <- lapply(rules, assess, data, level = 0.9)
  on_sample <- do.call(rbind, lapply(checks, glance))
  for (term in c("ppv", "npv", "sensitivity", "specificity", "accuracy")) {
    optimism <- mean((own[[term]] - on_sample[[term]])[-1])
    plain <- tidy(checks[[1]])
    plain <- unlist(plain[
      plain$metric == term,
      c("estimate", "lower", "upper")
    ])
    expect_equal(
      term_of(run$result, term),
      plain - c(optimism, max(optimism, 0), min(optimism, 0))
    )
  }
  expect_identical(run$result$rule, rules[[1]])
})

test_that("resamples are of cases, counts or clusters, within their classes", {
  withr::local_seed(1)
  data <- transform(normal_sample(90), n = 1:3, id = rep(1:30, each = 3))
  totals <- function(...) {
    hulls <- quietly(spied(data, times = 20, ...))$hulls
    unique(do.call(rbind, lapply(hulls, function(x) glance(x)[1:2])))
  }
  stated <- function(hull) by_rates(hull, prevalence = 0.2)
  expect_gt(nrow(totals()), 5)
  expect_equal(nrow(totals(procedure = stated)), 1)
  expect_equal(
    nrow(totals(weights = n, frequency = TRUE, stratified = TRUE)),
    1
  )
  free <- totals(weights = n, frequency = TRUE)
  expect_gt(nrow(free), 5)
  expect_true(all(rowSums(free) == 180))
  expect_refusal(totals(weights = n), "`frequency`")

  data <- transform(data, y = id <= 12, s = rnorm(30)[id] + (id <= 12))
  for (hull in spied(data, times = 20, cluster = id, stratified = TRUE)$hulls) {
    expect_true(all(table(unlist(hull$tally[c("pos", "neg")])) %% 3 == 0))
    expect_equal(c(glance(hull)$n_pos, hull$about$sample$clusters), c(36, 30))
  }
})

test_that("scores are paired, and a direction only turns the thresholds", {
  withr::local_seed(1)
  data <- transform(normal_sample(120), low = -s, weak = s + rnorm(120, 0, 3))
  direction <- c(s = "higher", low = "lower", weak = "higher")
  run <- function() {
    withr::with_seed(2, {
      bootstrap_rule(
        data,
        y,
        c(s, low, weak),
        by_rates,
        40,
        direction = direction
      )
    })
  }
  all <- run()
  expect_identical(tidy(run()), tidy(all))
  expect_equal(
    unname(term_of(all[["low"]], "threshold_neg")),
    -unname(term_of(all[["s"]], "threshold_neg"))[c(1, 3, 2)]
  )
  rows <- tidy(all, "differences")
  expect_equal(
    unique(paste(rows$first, rows$second)),
    c("s low", "s weak", "low weak")
  )
  twins <- rows[rows$second == "low", ]
  expect_equal(twins$estimate, double(7))
  # With a correlation of 1, only the skew of the AUC's own limits is left.
  skew <- abs(sum(term_of(all[["s"]], "auc") * c(-2, 1, 1)))
  expect_equal(c(twins$lower[1:2], twins$upper[1:2]), c(0, -skew, 0, skew))
  draws <- lapply(as.list(all), tidy, "replicates")
  low <- term_of(all[["low"]], "auc")
  weak <- term_of(all[["weak"]], "auc")
  margins <- cbind(low[3:2] - low[[1]], weak[[1]] - weak[2:3])
  shared <- 2 * cor(draws$weak$auc, draws$low$auc) * margins[, 1] * margins[, 2]
  expect_equal(
    unname(term_of(all[["low"]], "auc", "differences")[-1]),
    weak[[1]] - low[[1]] + c(-1, 1) * unname(sqrt(rowSums(margins^2) - shared))
  )
  expect_gt(term_of(all[["low"]], "abstention", "differences")[["lower"]], 0)
})

test_that("empty zones and failed resamples are counted, and warn once", {
  withr::local_seed(1)
  data <- ranked_sample("+--+-+--+-----")
  procedure <- function(hull) rule_reliable(hull, pos = 1)
  run <- expect_no_warning(spied(
    data,
    times = 60,
    procedure = procedure,
    stratified = TRUE
  ))
  top_is_negative <- function(x) x$tally$neg[[1]] > x$tally$pos[[1]]
  empty <- sum(vapply(run$hulls, top_is_negative, NA))
  expect_gt(empty, 5)
  expect_equal(
    unlist(glance(run$result)[c(
      "n_empty_pos",
      "n_empty_neg",
      "n_unattainable"
    )]),
    c(empty, 60, empty),
    ignore_attr = TRUE
  )
  expect_identical(term_of(run$result, "threshold_pos")[["upper"]], Inf)
  expect_true(all(is.na(term_of(run$result, "threshold_neg"))))
  expect_match(printed(run$result), sprintf("In %d resamples the zone", empty))

  run <- spied(
    ranked_sample("+---"),
    times = 40,
    stratified = FALSE,
    procedure = procedure
  )
  expect_equal(glance(run$result)$n_failed, 41 - length(run$hulls))
  expect_gt(glance(run$result)$n_failed, 0)
  expect_refusal(spied(data, times = 1e12), "100,000")
  expect_refusal(spied(data, procedure = identity), "must return a rule")
})

test_that("a side that the sample's rule never answers has no optimism", {
  withr::local_seed(1)
  data <- ranked_sample("-++++++-+---+-----")
  procedure <- function(hull) rule_reliable(hull, pos = 0.95, neg = 0.9)
  result <- quietly(bootstrap_rule(data, y, s, procedure, 40))
  expect_lt(glance(result)$n_empty_pos, 40)
  expect_equal(unname(term_of(result, "specificity")), c(1, 1, 1))
})

test_that("the intervals cover, and the correction removes the optimism", {
  skip_on_cran()
  withr::local_seed(1)
  y <- rep(c(TRUE, FALSE), c(80, 120))
  found <- replicate(25, {
    result <- bootstrap_rule(
      data.frame(y, s = rnorm(200) + y),
      y,
      s,
      by_rates,
      39
    )
    rows <- tidy(result)[c(1, 2, 4, 7), ]
    delivered <- pnorm(1 - rows$estimate[[2]])
    true <- c(qnorm(0.9), 1 - qnorm(0.9), pnorm(sqrt(0.5)), delivered)
    c(
      mean(rows$lower <= true & true <= rows$upper),
      rows$apparent[[4]] - rows$estimate[[4]]
    )
  })
  expect_gt(mean(found[1, ]), 0.86)
  # The rule stops short of the next positive, one in 81 on average.
  expect_equal(mean(found[2, ]), 1 / 81, tolerance = 0.005 * 81)
})

test_that("a threshold has about the exact limits of a quantile", {
  withr::local_seed(1)
  lower_limit <- function(positives, procedure) {
    data <- data.frame(y = rep(c(TRUE, FALSE), c(positives, 200)))
    data$s <- rnorm(nrow(data)) + data$y / 2
    result <- bootstrap_rule(data, y, s, procedure, 200, level = 0.9)
    limit <- term_of(result, "threshold_neg")[["lower"]]
    list(rank = sum(data$s[data$y] <= limit), text = printed(result))
  }
  one <- function(hull) rule_cutoff(hull, iso_sensitivity(0.9))
  # All of 15 positives are above their tenth percentile in one sample of five.
  few <- lower_limit(15, by_rates)
  expect_equal(few$rank, 0)
  expect_match(few$text, "or less.*is open.*fewer than 30 cases")
  expect_equal(lower_limit(15, one)$rank, 0)
  expect_lte(abs(lower_limit(60, one)$rank - qbinom(0.05, 60, 0.1)), 1)
})

test_that("the plot shows each resample and each interval", {
  withr::local_seed(1)
  result <- bootstrap_rule(normal_sample(100, 1), y, s, by_rates, 30)
  plot <- autoplot(result)
  expect_draws(plot)
  bars <- ggplot2::layer_data(plot, 2)
  expect_equal(bars$xmin, tidy(result)$lower[1:3] * c(1, 1, 100))
  expect_equal(bars$x, tidy(result)$estimate[1:3] * c(1, 1, 100))
  dots <- ggplot2::layer_data(plot, 1)
  expect_equal(
    dots$x[dots$PANEL == 2],
    tidy(result, "replicates")$threshold_neg
  )
})

test_that("a bootstrap says what it found", {
  run <- function(data, score, procedure = by_rates, ...) {
    bootstrap_rule(
      data,
      "status",
      !!score,
      procedure,
      40,
      positive = "ill",
      ...
    )
  }
  expect_transcript({
    run(study(), "marker")
    run(study(), "grade", stratified = FALSE)
    both <- run(by_site(), c("marker", "weak"))
    both
    methods_paragraph(both)
    youden <- function(hull) rule_cutoff(hull, "youden")
    cutoffs <- run(study(), c("marker", "weak"), youden)
    cutoffs
    cutoffs[["weak"]]
  })
})

test_that("the abstention's interval keeps within a budget", {
  withr::local_seed(2)
  within <- function(hull) rule_max_abstention(hull, 0.2)
  rows <- tidy(
    bootstrap_rule(MASS::Pima.te, type, glu, within, 40, positive = "Yes")
  )
  expect_equal(rows$upper[rows$term == "abstention"], 0.2)
})

test_that("separated classes leave the whole gap, and an AUC below 1, open", {
  withr::local_seed(1)
  data <- data.frame(y = rep(c(TRUE, FALSE), each = 40), s = c(50:89, 1:40 / 2))
  result <- bootstrap_rule(data, y, s, rule_cutoff, 39)
  expect_lte(term_of(result, "threshold_pos")[["lower"]], 20)
  expect_lt(term_of(result, "auc")[["lower"]], 0.95)
  # Between two grades there is no other cut.
  data$s <- rep(4:1, each = 20)
  result <- bootstrap_rule(data, y, s, rule_cutoff, 39)
  expect_equal(unname(term_of(result, "threshold_pos")), c(3, 3, 3))
})

test_that("rows without a label are resampled, but are of no class", {
  withr::local_seed(1)
  data <- transform(normal_sample(300), p = ifelse(s > 1, 1, 0.4))
  data$y[runif(300) > data$p] <- NA
  run <- spied(data, times = 20, labelled_prob = p)
  labelled <- vapply(run$hulls, function(x) x$about$sample$labelled, 0)
  expect_gt(sd(labelled), 4)
  weighted <- transform(data[!is.na(data$y), ], w = 1 / p)
  same <- bootstrap_rule(weighted, y, s, by_rates, 20, weights = w)
  expect_equal(tidy(run$result)$apparent, tidy(same)$apparent)
  expect_equal(term_of(run$result, "auc"), term_of(same, "auc"))
  expect_equal(
    tidy(run$result)[5:9, 3:4],
    tidy(same)[5:9, 3:4],
    tolerance = 0.05
  )
})

test_that("a precision's limits take in what no exact test rules out", {
  withr::local_seed(1)
  data <- data.frame(
    s = 1:400,
    y = runif(400) < rep(c(2, 8, 6, 10), each = 100) / 10
  )
  procedure <- function(hull) rule_reliable(hull, pos = 0.8)
  limits <- term_of(bootstrap_rule(data, y, s, procedure, 20), "threshold_pos")
  sure <- rule_reliable(roc_hull(data, y, s), pos = 0.8, confidence = 0.975)
  expect_gte(limits[["upper"]], glance(sure)$threshold_pos)
  open <- vapply(data$s, FUN.VALUE = NA, function(cut) {
    zone <- data$y[data$s >= cut]
    binom.test(sum(zone), length(zone), 0.8, "less")$p.value > 0.025
  })
  expect_lte(limits[["lower"]], min(data$s[open]))
  # The other side, on the turned score, mirrors it.
  turned <- data.frame(s = -data$s, y = !data$y)
  procedure <- function(hull) rule_reliable(hull, neg = 0.8)
  limits <- term_of(
    bootstrap_rule(turned, y, s, procedure, 20),
    "threshold_neg"
  )
  expect_lte(limits[["lower"]], -glance(sure)$threshold_pos)
  expect_gte(limits[["upper"]], -min(data$s[open]))
})

test_that("a threshold that no data chose has no width", {
  withr::local_seed(1)
  fixed <- function(hull) rule_manual(hull, 1, 0)
  result <- bootstrap_rule(normal_sample(60), y, s, fixed, 20)
  expect_equal(unname(term_of(result, "threshold_pos")), c(1, 1, 1))
})

test_that("bootstraps of rows print and report as those of one score do", {
  withr::local_seed(1)
  data <- dplyr::group_by(transform(normal_sample(120), site = 1:2), site)
  found <- bootstrap_rule(data, times = 20, procedure = function(data) {
    rule_manual(roc_hull(data, y, s), 1, 0)
  })
  row <- subset(tidy(found), term == "accuracy" & site == 2)
  shown <- sprintf("%.1f%%", 100 * unlist(row[c("estimate", "lower", "upper")]))
  cell <- sprintf("%s (%s to %s)", shown[[1]], shown[[2]], shown[[3]])
  expect_match(printed(found), cell, fixed = TRUE)
  report <- printed(render_report(found, path = NULL))
  expect_match(report, paste(shown[[2]], "to", shown[[3]]), fixed = TRUE)
})
