test_that("plot() draws what autoplot() gives, with its options", {
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  shown <- expect_invisible(plot(rule, "scores"))
  expect_gt(length(grDevices::recordPlot()[[1]]), 0)
  expect_equal(look_at(shown)$marks, look_at(autoplot(rule, "scores"))$marks)
})

test_that("a plot takes the user's own labels", {
  view <- look_at(autoplot(pima_hull()) + ggplot2::labs(title = "T1", x = "X"))
  expect_match(view$notes, "T1")
  expect_axes(view, "X", "True positive rate")
})

test_that("awkward scores draw, with every case", {
  skip_on_cran()
  scores <- list(
    rep(0.3, 4),
    10^c(-3, 1, 2, 9),
    c(-Inf, 1, 2, Inf),
    rep(c(-Inf, Inf), 2),
    c(-1e308, 0, 1, 1e308) / 2,
    ordered(c(1, 2, 2, 3))
  )
  for (s in scores) {
    cases <- data.frame(y = c(FALSE, TRUE, FALSE, TRUE), s = rank(s))
    hull <- roc_hull_vec(cases$y, s)
    rule <- quietly(rule_reliable(hull, 0.9, 0.9))
    expect_hull_line(marks(look_at(autoplot(hull)), "line"), cases)
    expect_hull_line(
      marks(look_at(autoplot(rule, show = "hull")), "line"),
      cases
    )
    bars <- marks(look_at(autoplot(rule, "scores")), "area")
    expect_equal(c(rowsum(bars$ymax - bars$ymin, bars$panel)), c(1, 1))
  }
})

by_site <- function() {
  data <- MASS::Pima.te
  data$site <- ifelse(data$npreg > 2, "north", "south")
  dplyr::group_by(data, .data$site)
}

# Each kind of plot, of two models at two sites. The first three colour them.
site_plots <- function() {
  data <- by_site()
  hulls <- roc_hull(data, "type", c("glu", "bmi"), positive = "Yes")
  design <- function(hull) rule_max_abstention(hull, 0.4, 0.5)
  rules <- design(hulls)
  list(
    hull = autoplot(hulls),
    precision = autoplot(hulls, "pr"),
    tradeoff = autoplot(tradeoff_curve(hulls, c(0.5, 0.55, 0.6))),
    isometric = autoplot(hulls) + geom_isometric(0.8),
    joint = autoplot(combine_hulls(hulls)),
    rule = autoplot(rules, show = "hull"),
    scores = autoplot(rules, "scores"),
    dominance = autoplot(dominance(rules)),
    map = autoplot(tradeoff_map(hulls, c(0.5, 0.6), c(0.7, 0.8))),
    assessment = autoplot(assess(rules, data)),
    folds = autoplot(
      cross_validate(data, "type", "glu", design, 2, positive = "Yes")
    )
  )
}

test_that("every plot leaves the theme alone, and splits by the user's keys", {
  skip_on_cran()
  skip_if_not_installed("dplyr")
  withr::local_seed(1)
  plots <- site_plots()
  for (name in names(plots)) {
    plot <- plots[[name]]
    expect_length(plot$theme, 0)
    built <- ggplot2::ggplot_build(plot + ggplot2::facet_wrap(~site))
    expect_equal(built$layout$layout$site, c("north", "south"), label = name)
    # A layer without the key would be repeated in every panel.
    for (layer in plot$layers) {
      data <- layer$layer_data(plot$data)
      expect_true(nrow(data) == 1 || "site" %in% names(data), label = name)
    }
  }
  colours <- c(bmi = "#00FF00", glu = "#FF0000")
  for (plot in plots[1:3]) {
    expect_equal(hue_of(look_at(plot)$keys$colour), c("cool", "warm"))
    scale <- ggplot2::scale_colour_manual("Marker", values = colours)
    view <- look_at(suppressMessages(plot + scale))
    expect_equal(sort(view$legend), sort(c("Marker", "glu", "bmi")))
    expect_setequal(marks(view, "point")$colour, colours)
  }
})

test_that("sites in one panel keep their own lines", {
  skip_if_not_installed("dplyr")
  data <- by_site()
  hulls <- roc_hull(data, type, c(glu, bmi), positive = "Yes")
  view <- look_at(
    autoplot(hulls) +
      ggplot2::facet_wrap(~model) +
      ggplot2::aes(linetype = site)
  )
  for (site in c("north", "south")) {
    lines <- marks(view, "line", panel = "bmi", dashes = site)
    expect_hull_line(lines, pima_cases("bmi", data[data$site == site, ]))
  }
})

test_that("a lone result leaves the colour scale to the user's layers", {
  points <- data.frame(fpr = 1:3 / 4, tpr = 0.9, reader = c("a", "b", "c"))
  view <- look_at(
    autoplot(pima_hull()) +
      ggplot2::geom_point(ggplot2::aes(colour = reader), points)
  )
  expect_setequal(view$legend, c("reader", "a", "b", "c"))
})

test_that("plots use the reader's words", {
  withr::defer(set_words())
  set_words("clinical", labels = c(glu = "glucose"), units = c(glu = "mg/dL"))
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  for (type in c("roc", "scores")) {
    view <- look_at(autoplot(rule, type))
    expect_setequal(
      view$legend,
      c("Result", "rule in", "grey zone", "rule out")
    )
    expect_match(view$notes, "Derivation data")
  }
  expect_identical(view$x, "glucose (mg/dL)")
})

test_that("long labels are wrapped and cut, but stay distinct", {
  expect_identical(
    wrap_labels(c("one two three", strrep("x", 12), "", NA), 8),
    c("one two\nthree", "xxxxxxxx\nxxxx", "", "NA")
  )
  cut <- function(...) wrap_labels(c(...), 9, lines = 1)
  expect_identical(cut("abcdefghijklmnop"), "abcdef...")
  expect_identical(
    cut("forest of 10", "forest of 50"),
    c("for... 10", "for... 50")
  )
  expect_length(unique(cut("long name 1 of them", "long name 2 of them")), 2)
  expect_identical(
    wrap_labels(
      c("phosphatase minus bilirubin", "phosphatase, site = A"),
      10,
      2
    ),
    c("phospha...\nminus b...", "phospha...\nsite = A")
  )
})

test_that("captions and axis titles stay narrow, whatever the labels", {
  long <- paste(rep("a rather long name", 4), collapse = " ")
  withr::defer(set_words())
  set_words(labels = c(glu = long, Yes = long))
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  plots <- list(
    autoplot(rule, "pr"),
    autoplot(rule, "scores"),
    autoplot(tradeoff_map(pima_hull(), c(0.5, 0.6), c(0.7, 0.8))),
    autoplot(rule_chow(0.2, labels = c("Yes", "No")))
  )
  for (plot in plots) {
    text <- unlist(plot$labels[c("x", "y", "caption")])
    expect_lte(max(nchar(unlist(strsplit(text, "\n")))), 50)
  }
})

test_that("ticks keep clear of a panel's edges", {
  withr::local_seed(1)
  for (i in 1:200) {
    limits <- rnorm(1) + c(0, 10^runif(1, -4, 4))
    places <- (inner_breaks(limits) - limits[[1]]) / diff(limits)
    expect_true(length(places) >= 2 && all(abs(places - 0.5) <= 0.4 + 1e-9))
  }
})
