rows_of <- function(watched, metric) {
  rows <- tidy(watched)
  rows[rows$metric == metric, ]
}

test_that("the evidence on a share is an average of likelihood ratios", {
  withr::local_seed(1)
  data <- draw_stream(changing(error_cells(0.05), error_cells(0.1), 4, 8), 200)
  watched <- monitor(stream_rule(pos = 0.95), data, period)
  rows <- rows_of(watched, "precision_pos")
  errors <- c(xtabs(n * (!y) ~ period, data))
  odds <- c(1.02, 1.06, 1.15, 1.3, 1.6, 2, 3, 5, 12) * 0.05 / 0.95
  ratio <- function(periods) {
    mean(vapply(odds / (1 + odds), FUN.VALUE = 0, function(share) {
      prod(
        dbinom(errors[periods], 200, share) / dbinom(errors[periods], 200, 0.05)
      )
    }))
  }
  waiting <- function(j) 10 / (10 + j)
  evidence <- vapply(1:8, FUN.VALUE = 0, function(j) {
    starts <- vapply(1:j, function(start) ratio(start:j), 0)
    sum(-diff(waiting(0:j)) * starts) + waiting(j)
  })
  expect_equal(rows$evidence, 0.05 * evidence)
  expect_equal(rows$alarm, cummax(evidence) >= 20)
  expect_equal(rows$estimate, unname(1 - errors / 200))
  exact <- binom.test(200 - errors[[8]], 200)$conf.int
  expect_equal(c(rows$lower[[8]], rows$upper[[8]]), c(exact))
  expect_true(any(rows$alarm) && !rows$alarm[[3]])
})

test_that("each kind of target alarms when it fails, and only then", {
  # Expected counts: errors of both kinds and abstentions rise in period 4.
  worse <- c(0.12, 0.03, 0.13, 0.04, 0.6, 0.08)
  cells <- changing(usual_cells, worse, 4, 6)
  data <- cbind(
    stream_cells,
    period = c(col(cells)),
    n = round(5000 * c(cells)),
    chance = 1
  )
  failing <- list(
    precision_pos = list(pos = 0.95),
    precision_neg = list(neg = 0.99),
    sensitivity = list(neg = iso_sensitivity(0.975)),
    specificity = list(pos = iso_specificity(0.98)),
    f_pos = list(pos = iso_f(0.79)),
    m_estimate_neg = list(neg = iso_m_estimate(0.98, m_hat = 0.01)),
    likelihood_ratio_pos = list(pos = iso_likelihood_ratio(45)),
    likelihood_ratio_neg = list(neg = iso_likelihood_ratio(0.03)),
    abstention = list(abstention = 0.1)
  )
  for (metric in names(failing)) {
    rule <- do.call(stream_rule, failing[[metric]])
    watched <- watch(rule, data)
    expect_equal(
      as.list(glance(watched)[1:2]),
      list(alarm = 4, metric = metric)
    )
    last <- tidy(assess(rule, data[data$period == 6, ], weights = n))
    expect_equal(
      rows_of(watched, metric)$estimate[[6]],
      last$estimate[last$metric == metric]
    )
  }
  capped <- stream_rule()
  capped$goal$limit <- c(cost_classified = 0.02)
  expect_equal(glance(watch(capped, data))$alarm, 4)

  lenient <- glance(watch(stream_rule(pos = 0.7, neg = 0.9), data))
  expect_equal(
    lenient[c("alarm", "moved")],
    tibble::tibble(alarm = NA_integer_, moved = 4L)
  )
})

test_that("one error disproves a target of 100%", {
  data <- data.frame(s = 3, y = c(TRUE, TRUE, FALSE), period = c(1, 2, 2))
  data$n <- 1
  expect_equal(glance(monitor(stream_rule(pos = 1), data, period))$alarm, 2)
})

test_that("false alarms are rare, and a real rise is caught soon", {
  skip_on_cran()
  withr::local_seed(1)
  alarms <- function(times, rule, ...) {
    vapply(seq_len(times), FUN.VALUE = 0, function(i) {
      glance(watch(rule, draw_stream(...), confidence = 0.8))$alarm
    })
  }
  at_target <- stream_rule(pos = 0.95, neg = iso_sensitivity(0.975))
  expect_lt(
    mean(!is.na(alarms(60, at_target, changing(), 5000, c(0.1, 0.05, 1)))),
    0.2
  )
  rise <- changing(error_cells(0.04), error_cells(0.12), periods = 15)
  expect_gt(
    mean(alarms(40, stream_rule(pos = 0.95), rise, 200) %in% 13:15),
    0.95
  )
})

test_that("a further period or segment changes nothing that was said", {
  skip_if_not_installed("dplyr")
  withr::local_seed(1)
  rule <- stream_rule(pos = 0.95, neg = iso_sensitivity(0.975))
  stream <- function(site, from, chance) {
    data <- draw_stream(changing(periods = 8), 2000, chance)
    cbind(data, site)[data$period >= from, ]
  }
  data <- rbind(
    stream("a", 1, c(0.2, 0.2, 1)),
    stream("b", 1, c(0.5, 0.1, 1)),
    stream("c", 6, c(0.01, 0.01, 1))
  )
  all <- tidy(watch(rule, dplyr::group_by(data, site)))
  for (last in c(1, 5, 6)) {
    early <- watch(rule, dplyr::group_by(data[data$period <= last, ], site))
    expect_identical(tidy(early), all[all$time <= last, ])
  }
  # Alone, a segment has the whole risk.
  part <- function(site) {
    alone <- rows_of(watch(rule, data[data$site == site, ]), "sensitivity")
    all$evidence[all$site == site & all$metric == "sensitivity"] /
      alone$evidence
  }
  expect_equal(part("a"), rep(0.4, 8))
  expect_equal(part("c"), rep(0.1, 3))
})

test_that("shares and budgets need no labels", {
  withr::local_seed(1)
  more <- usual_cells * c(1, 1, 1.5, 1, 1, 1.5)
  data <- draw_stream(changing(usual_cells, more, 5, 8), 5000)
  rule <- stream_rule(pos = 0.95, abstention = 0.11)
  expect_message(
    watched <- monitor(rule, data[c("s", "period", "n")], period, weights = n),
    class = "isoroc_no_labels"
  )
  expect_equal(
    as.list(glance(watched)[c("alarm", "metric", "moved", "n_labelled")]),
    list(alarm = 5, metric = "abstention", moved = 5, n_labelled = 0)
  )
  expect_equal(
    rows_of(watched, "abstention"),
    rows_of(watch(rule, data), "abstention")
  )
  expect_equal(rows_of(watched, "share_abstain")$reference, rep(0.1, 8))
  expect_match(printed(watched), "no labels yet")

  # A stated prevalence says that the design data had another mix.
  rule$conditions$prevalence <- 0.1
  late <- data[data$period >= 5, ]
  expect_equal(glance(watch(rule, late))$moved, NA_integer_)
  expect_equal(glance(watch(stream_rule(), late))$moved, 5)
  expect_match(printed(watch(rule, late)), "First period.*own prevalence")
})

test_that("labels that cannot speak for a zone raise no alarm", {
  withr::local_seed(1)
  rule <- stream_rule(
    neg = iso_sensitivity(0.97),
    pos = iso_likelihood_ratio(45)
  )
  # Without the true positives, the missed ones would look three times as
  # common.
  never <- draw_stream(changing(periods = 6), 20000, c(0, 0.1, 1))
  watched <- watch(rule, never)
  expect_equal(glance(watched)$alarm, NA_integer_)
  expect_true(all(is.na(rows_of(watched, "sensitivity")$estimate)))
  expect_match(printed(watched), "could say nothing about")
  never$chance[never$chance == 0] <- 0.1
  expect_equal(glance(watch(rule, never))$alarm, NA_integer_)

  late <- draw_stream(changing(periods = 6), 20000, c(0.02, 0.1, 1))
  late$chance[late$chance == 0.02] <- 0.1
  expect_warning(
    watched <- watch(rule, late),
    class = "isoroc_labels_unexpected"
  )
  expect_equal(glance(watched)$alarm, NA_integer_)

  expect_refusal(monitor(rule, late, period, weights = n), "labelled_prob")
  expect_error(
    monitor(rule, late, period, weights = n, na_rm = TRUE),
    class = "isoroc_labels_uneven"
  )
})

test_that("the audit that the printout asks for catches the drop", {
  skip_on_cran()
  withr::local_seed(1)
  # The figure after `words`, in the printout of `start`.
  asked <- function(words) {
    text <- paste(format(watch(rule, start), drop = 0.03), collapse = " ")
    as.double(sub(sprintf(".*%s ([0-9.]+).*", words), "\\1", text))
  }
  caught <- function(cells, size, chance = 1, periods = 3) {
    mean(replicate(30, {
      later <- draw_stream(changing(cells, periods = periods), size, chance)
      later$period <- later$period + 2
      !is.na(glance(watch(rule, rbind(start, later)))$alarm)
    }))
  }
  # Most of the labels are of negatives, which sensitivity does not count.
  rule <- stream_rule(neg = iso_sensitivity(0.975))
  start <- draw_stream(changing(periods = 2), 5000, 0.1)
  share <- asked("falls to 94.5%, label a random") / 100
  worse <- usual_cells + c(-1, 1, 0, 0, 0, 0) * 0.28 * 0.03
  expect_gt(caught(worse, 5000, share), 0.75)
  expect_lt(caught(worse, 5000, share / 3), 0.6)

  rule <- stream_rule(pos = 0.95)
  start <- draw_stream(changing(error_cells(0.05), periods = 2), 50)
  periods <- asked("it takes about")
  expect_gt(caught(error_cells(0.08), 50, periods = periods), 0.75)
  expect_lt(caught(error_cells(0.08), 50, periods = periods %/% 3), 0.6)
})

test_that("periods are put in order, and keep their type", {
  skip_on_cran()
  data <- data.frame(s = 3, y = rep(c(FALSE, TRUE), each = 50), n = 1)
  rule <- stream_rule(pos = 0.95)
  times <- list(
    c(10, 9),
    as.Date(c("2026-02-01", "2026-01-01")),
    as.POSIXct(c("2026-02-01", "2026-01-01"), tz = "UTC"),
    c("2026-10", "2026-09"),
    factor(c("Feb", "Jan"), month.abb)
  )
  for (time in times) {
    data$when <- rep(time, each = 50)
    watched <- monitor(rule, data, when)
    expect_identical(glance(watched)$alarm, time[1])
    expect_identical(unique(tidy(watched)$time), time[2:1])
    expect_match(printed(watched), paste("fail in period", format(time[1])))
    expect_draws(autoplot(watched))
  }
  expect_refusal(
    monitor(rule, transform(data, when = "May"), when),
    "need an order"
  )
  expect_refusal(monitor(rule, transform(data, when = NA_real_), when), "na_rm")
  expect_refusal(monitor(rule, data), "with `time`")
  moments <- data.frame(s = 3, y = TRUE, when = 1:10001, n = 1)
  expect_refusal(monitor(rule, moments, when), "limit of 10,000")
})

test_that("randomised rules, classifiers and many classes are watched", {
  data <- transform(MASS::Pima.te, period = rep(1:2, each = 166))
  hull <- roc_hull(MASS::Pima.tr, type, glu, "Yes")
  rules <- list(
    rule_reliable(hull, 0.7, 0.9, randomize = TRUE),
    fit_classifier(
      type ~ glu + bmi,
      MASS::Pima.tr,
      function(hull) rule_reliable(hull, 0.7, 0.9),
      positive = "Yes"
    )
  )
  for (rule in rules) {
    expect_equal(
      rows_of(monitor(rule, data, period), "precision_neg")$estimate[[2]],
      glance(assess(rule, data[167:332, ]))$npv
    )
  }
  classes <- transform(three_classes(900), period = rep(1:3, each = 300))
  classes[classes$period == 3, c("a", "b", "c")] <- 1 / 3
  watched <- monitor(
    rule_chow(0.3, labels = c("a", "b", "c")),
    classes,
    period,
    truth = truth
  )
  expect_equal(glance(watched)$moved, 3)
  expect_equal(rows_of(watched, "share_abstain")$estimate[[3]], 1)
})

test_that("the plot has the estimates in time, the target and the alarm", {
  withr::local_seed(1)
  data <- draw_stream(
    changing(usual_cells, usual_cells * c(1, 1, 1, 4, 1, 1), 4, 6),
    2000
  )
  watched <- watch(stream_rule(pos = 0.95), data)
  rows <- rows_of(watched, "precision_pos")
  plot <- autoplot(watched)
  expect_marks(
    marks(look_at(plot), "point", panel = "TRUE: precision"),
    x = 1:6,
    y = rows$estimate
  )
  in_panel <- function(layer, column) {
    data <- ggplot2::layer_data(plot, layer)
    data[[column]][data$PANEL == 1]
  }
  expect_equal(in_panel(2, "yintercept"), 0.95)
  expect_equal(in_panel(3, "xintercept"), 4)
  expect_equal(
    look_at(plot)[c("x", "y")],
    list(x = "Period", y = "Estimate in each period")
  )
})

test_that("the targets share the risk of a false alarm equally", {
  withr::local_seed(2)
  data <- draw_stream(changing(usual_cells, usual_cells, 2, 4), 500)
  evidence <- function(...) {
    rows_of(watch(stream_rule(...), data), "precision_pos")$evidence
  }
  expect_equal(evidence(pos = 0.95, neg = 0.8), evidence(pos = 0.95) / 2)
})

test_that("monitors print", {
  skip_if_not_installed("dplyr")
  expect_transcript({
    rule <- stream_rule(pos = 0.94, neg = iso_sensitivity(0.97))
    worse <- c(0.15, 0.016, 0.114, 0.01, 0.693, 0.017)
    data <- draw_stream(
      changing(usual_cells, worse, 4, 12),
      9973,
      c(0.1, 0.1, 1)
    )
    watch(rule, data[data$period <= 3, ])
    print(watch(rule, data[data$period <= 4, ]), drop = 0.02)
    watch(rule, data)
    data$site <- ifelse(data$period <= 3, "closed", "opened")
    watch(rule, by_site(data))
  })
})

test_that("each zone's share has two limits and two tests to spend risk on", {
  withr::local_seed(3)
  data <- draw_stream(changing(usual_cells, usual_cells, 2, 3), 500)
  rule <- rule_manual(NULL, 3, 1, score = s)
  rows <- tidy(watch(rule, data, truth = y, confidence = 0.88))
  # The first period is the reference, so its evidence is the risk itself.
  expect_equal(rows$evidence[1:3], rep(0.12 / (3 * 4), 3))
})

test_that("alarms stand out, and a target without labels has no panel", {
  withr::local_seed(3)
  worse <- c(0.12, 0.007, 0.153, 0.06, 0.643, 0.017)
  data <- draw_stream(changing(usual_cells, worse, 4, 6), 2000)
  rule <- stream_rule(pos = 0.95)
  lines <- ggplot2::layer_data(autoplot(watch(rule, data)), 3)
  expect_identical(lines$colour[lines$PANEL == 1], okabe_ito[["vermilion"]])
  expect_setequal(lines$colour[lines$PANEL != 1], okabe_ito[["sky"]])

  data <- draw_stream(changing(periods = 3), 2000, chance = c(0, 0, 0))
  plot <- autoplot(watch(rule, data))
  expect_match(levels(plot$data$.facet), "share$")
  expect_match(plot$labels$caption, "No estimate yet: TRUE: precision")
})
