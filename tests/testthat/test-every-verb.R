# Every kind of rule takes every verb, alone and as a set. test-db-kinds.R has
# the verbs for databases.

test_that("they print, plot, predict, and are assessed and monitored", {
  skip_on_cran()
  for_every_rule(function(rule, data, name) {
    # Drawing is slow, so variants and sets only have their plots built.
    drawn <- c("two_class", "chow", "precision", "cascade", "cascade set")
    expect_plot <- if (name %in% drawn) expect_draws else expect_builds
    expect_lte(max(nchar(format(rule), "width")), 80, label = name)
    expect_identical(nrow(glance(rule)), length(members_of(rule)))
    expect_gt(nrow(tidy(rule)), 1)
    expect_plot(autoplot(rule))
    expect_match(methods_paragraph(rule), "unclassified")

    answers <- as.data.frame(predict(rule, data))
    expect_identical(
      decisions_in(augment(rule, data))[[1]],
      as.character(answers[[1]])
    )
    assessed <- assess(
      rule,
      data,
      truth,
      prevalence = if (grepl("cascade", name)) "observed"
    )
    rows <- tidy(assessed)
    own <- if ("site" %in% names(rows)) data$site == "x" else TRUE
    given <- as.character(answers[[1]])[own]
    right <- (given == data$truth[own])[given != "abstain"]
    expect_equal(
      rows$estimate[match(c("abstention", "accuracy"), rows$metric)],
      c(mean(given == "abstain"), mean(right)),
      label = name
    )
    expect_match(printed(assessed), "ssessment")
    expect_plot(autoplot(assessed))

    watched <- monitor(rule, data, month, truth = truth)
    expect_true(all(is.na(glance(watched)$alarm)), label = name)
    expect_plot(autoplot(watched))
  })
})

test_that("they come back whole from a file", {
  skip_if_not_installed("jsonlite")
  path <- withr::local_tempfile(fileext = ".json")
  for_every_rule(function(rule, data, name) {
    suppressMessages(write_rule(rule, path))
    back <- read_rule(path)
    expect_identical(augment(back, data), augment(rule, data), label = name)
    expect_identical(tidy(back), tidy(rule), label = name)
    expect_equal(glance(back), glance(rule), label = name)
    if (!startsWith(name, "two_class")) {
      expect_identical(format(back), format(rule), label = name)
    }
  })
})

test_that("they have a report", {
  skip_on_cran()
  skip_if_not_installed("rmarkdown")
  for_every_rule(function(rule, data, name) {
    report <- printed(render_report(rule, data, NULL, truth = truth))
    expect_match(report, "Methods.*unclassified.*Results", label = name)
    if (name %in% c("chow", "precision", "cascade")) {
      share <- mean(predict(rule, data) == "abstain")
      expect_match(report, format_percent(share), fixed = TRUE)
    }
  })
})

test_that("a cascade's assessment has the stages' shares and the cost", {
  kind <- every_kind()$cascade
  rule <- kind$make(kind$data)
  new <- withr::with_seed(2, two_stages(500, 1, c(1.5, 2.2)))
  decided <- augment(rule, new)
  new$dear[decided$.stage == "cheap"] <- NA
  rows <- tidy(assess(rule, new))
  estimates <- rlang::set_names(rows$estimate, rows$metric)
  reached <- decided$.stage == "dear"
  expect_equal(
    estimates[c("reached_2", "cost", "sensitivity")],
    c(
      reached_2 = mean(reached),
      cost = mean(1 + 9 * reached + 50 * (decided$.decision == "abstain")),
      sensitivity = mean(decided$.decision[new$ill] != "FALSE")
    )
  )
  expect_equal(
    unlist(rows[rows$metric == "reached_2", c("lower", "upper")]),
    binom.test(sum(reached), 500)$conf.int,
    ignore_attr = TRUE
  )
  expect_identical(rows$target[rows$metric == "sensitivity"], 0.9)
  # Without the later score, the cases that reach it count as wrong answers.
  rows <- tidy(assess(rule, transform(new, dear = NA_real_)))
  expect_equal(
    rows$estimate[rows$metric == "sensitivity"],
    mean((!reached & decided$.decision != "FALSE")[new$ill])
  )
})

test_that("a monitor notices a class, or a stage, that has gone wrong", {
  for (kind in every_kind()[c("precision", "cascade")]) {
    data <- kind$data
    rule <- kind$make(data)
    late <- data$month == 3
    data$truth[late] <- rev(data$truth[late])
    expect_equal(glance(monitor(rule, data, month, truth = truth))$alarm, 3)
  }
})
