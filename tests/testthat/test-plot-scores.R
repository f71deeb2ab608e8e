skip_on_cran()

# The bars of one class and answer hold just its cases, none across a threshold.
# `scale` is that of the axis.
expect_bars <- function(view, rule, data, scale = identity, within = 1e-9) {
  answers <- predict(rule, data)
  at <- glance(rule)
  cuts <- scale(c(at$threshold_pos, at$threshold_neg))
  expect_setequal(marks(view, "vertical")$xintercept, cuts)
  for (truth in c(TRUE, FALSE)) {
    for (answer in unique(as.character(answers[data$y == truth]))) {
      bars <- marks(view, "area", answer, paste("y =", truth))
      bars <- bars[order(bars$xmin), ]
      s <- scale(data$s[data$y == truth & answers == answer])
      n <- sum(data$y == truth)
      filled <- cumsum(bars$ymax - bars$ymin)
      expect_equal(max(filled), length(s) / n)
      inner <- bars$xmax[-nrow(bars)]
      share <- function(margin) colSums(outer(s, inner + margin, "<")) / n
      expect_true(all(filled[-nrow(bars)] >= share(-1e-6) - within))
      expect_true(all(filled[-nrow(bars)] <= share(1e-6) + within))
      expect_false(any(
        outer(bars$xmin, cuts, "<") & outer(bars$xmax, cuts, ">")
      ))
    }
  }
}

bars_by_answer <- function(view) {
  bars <- unique(marks(view, "area")[c("fill", "xmin")])
  c(table(bars$fill))
}

axis_of <- function(view) view$axes$x$scale$transform

test_that("the score plot has each case once, in the colour of its answer", {
  for (sign in c(1, -1)) {
    data <- transform(pima_cases(), s = sign * s)
    direction <- if (sign > 0) "higher" else "lower"
    hull <- roc_hull(data, y, s, direction = direction)
    rule <- rule_manual(hull, sign * 151, sign * 101)
    view <- look_at(autoplot(rule, "scores"))
    expect_axes(view, "s", "Share of the class")
    expect_equal(
      hue_of(view$keys$fill[c("TRUE", "abstain", "FALSE")]),
      c("warm", "grey", "cool")
    )
    expect_bars(view, rule, data)
    bars <- marks(view, "area")
    expect_equal(unique(bars$xmax - bars$xmin), 5)
    expect_marks(
      marks(view, "text"),
      x = sign * c(151, 101),
      label = if (sign > 0) c(">= 151", "<= 101") else c("<= -151", ">= -101")
    )
  }
})

test_that("in a large sample, at most 0.4% of a class crosses a bar's edge", {
  withr::local_seed(1)
  data <- normal_sample(2e4)
  rule <- rule_reliable(roc_hull(data, y, s), 0.9, 0.9)
  expect_bars(look_at(autoplot(rule, "scores")), rule, data, within = 0.004)
})

test_that("outliers, skew and saturation leave every zone several bars", {
  withr::local_seed(1)
  y <- rep(c(TRUE, FALSE), 200)
  z <- rnorm(400, 2 * y - 1)
  scores <- list(
    outlier = replace(z, 1, 1e6),
    skewed = replace(exp(2 * z), 1, 1e9),
    zeros = exp(2 * z) * (z > -2),
    saturated = plogis(6 * z)
  )
  for (s in scores) {
    data <- data.frame(y, s)
    rule <- rule_reliable(roc_hull(data, y, s), 0.95, 0.95)
    view <- look_at(autoplot(rule, "scores"))
    expect_bars(view, rule, data, axis_of(view))
    expect_gte(min(bars_by_answer(view)), 4)
    places <- ticks(view, "x")
    said <- vapply(names(places), function(text) eval(str2lang(text)), 0)
    expect_gte(length(places), 3)
    expect_equal(unname(axis_of(view)(said)), unname(places))
  }
  expect_true(all(c("0", "0.5", "1") %in% names(places)))
})

test_that("the bars are made anew on the user's scale", {
  data <- pima_cases("ped")
  rule <- rule_manual(roc_hull(data, y, s), 1, 0.25)
  scales <- list(ggplot2::scale_x_log10(), ggplot2::scale_x_reverse())
  view <- look_at(suppressMessages(autoplot(rule, "scores") + scales[[1]]))
  expect_bars(view, rule, data, log10)
  bars <- marks(view, "area")
  expect_lt(diff(range(bars$xmax - bars$xmin)), 1e-9)
  view <- look_at(suppressMessages(autoplot(rule, "scores") + scales[[2]]))
  expect_bars(view, rule, data, function(s) -s)
})

test_that("a randomised rule's bars hold its expected answers", {
  rule <- rule_reliable(pima_hull(), 0.8, 0.9, randomize = TRUE)
  view <- look_at(autoplot(rule, "scores"))
  held <- vapply(c("Yes", "abstain", "No"), FUN.VALUE = 0, function(answer) {
    bars <- marks(view, "area", answer, "type = No")
    223 * sum(bars$ymax - bars$ymin)
  })
  expect_equal(unname(held), unname(unlist(glance(rule)[c("fp", "un", "tn")])))
  expect_match(view$notes, "at random")
})

test_that("a set has a panel for each rule, with its negatives below", {
  rules <- rule_min_cost(pima_hulls(), 0.25)
  view <- look_at(autoplot(rules, "scores"))
  expect_identical(view$x, "Score")
  expect_match(view$notes, "Up: type = Yes. Down: type = No.")
  for (model in c("glu", "age")) {
    at <- glance(rules[[model]])
    bars <- marks(view, "area", "abstain", model)
    heights <- bars$ymax - bars$ymin
    expect_equal(sum(heights[bars$ymax > 0]), at$up / 109)
    expect_equal(sum(abs(heights[bars$ymax <= 0])), at$un / 223)
    edges <- c(at$threshold_pos, at$threshold_neg)
    expect_marks(
      marks(view, "vertical", panel = model),
      xintercept = edges[is.finite(edges)]
    )
  }
})

test_that("an ordinal score's bars stand over their levels", {
  grades <- c("low", "mid", "high")
  s <- ordered(grades[c(1, 1, 2, 2, 3, 3)], grades)
  rule <- rule_reliable(roc_hull_vec(c(0, 0, 0, 1, 1, 1), s), 1, 1)
  view <- look_at(autoplot(rule, "scores"))
  for (i in 1:3) {
    bars <- marks(view, "area", hue = c("cool", "grey", "warm")[[i]])
    middle <- unique((bars$xmin + bars$xmax) / 2)
    expect_equal(middle, ticks(view, "x")[[grades[[i]]]])
  }
})

test_that("with a bar for each value, the lines run between the zones", {
  data <- data.frame(y = rep(c(FALSE, TRUE), 6), s = rep(1:6 / 10, each = 2))
  for (strict in c(FALSE, TRUE)) {
    rule <- rule_manual(roc_hull(data, y, s), 0.4, 0.3, strict = strict)
    view <- look_at(autoplot(rule, "scores"))
    limits <- if (strict) c(0.25, 0.45) else 0.35
    expect_marks(
      marks(view, "vertical", panel = "y = TRUE"),
      xintercept = limits
    )
    bars <- marks(view, "area", "TRUE", "y = TRUE")
    expect_equal(sort(bars$xmin + 0.05), (4 + strict):6 / 10)
  }
})
