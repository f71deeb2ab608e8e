skip_on_cran()

# The least cost of any threshold, at each PC(+).
envelope <- function(cases, pc) {
  points <- roc_points(cases)
  vapply(pc, function(p) min(p * (1 - points$y) + (1 - p) * points$x), 0)
}

expect_cost_line <- function(lines, cost) {
  pc <- 0:400 / 400
  expect_line(lines, pc, cost(pc), within = 0.001)
}

expect_cost_axes <- function(view) {
  expect_axes(view, "Probability cost, PC(+)", "Normalised expected cost")
}

predictions <- data.frame(
  y = MASS::Pima.te$type == "Yes",
  keen = MASS::Pima.te$glu > 110,
  wary = MASS::Pima.te$glu > 160,
  old = MASS::Pima.te$age > 30
)

cost_of <- function(name, pc, data = predictions) {
  said <- data[[name]]
  pc * mean(!said[data$y]) + (1 - pc) * mean(said[!data$y])
}

test_that("a cost curve is the envelope, under the trivial classifiers", {
  view <- look_at(autoplot(cost_curve(pima_hulls())))
  expect_cost_axes(view)
  for (model in c("glu", "age")) {
    line <- expect_cost_line(marks(view, "line", model), function(pc) {
      envelope(pima_cases(model), pc)
    })
    expect_gte(view$axes$y.range[[2]], max(line$y))
  }
  expect_line(marks(view, "line", hue = "grey"), 0:1, 0:1)
  expect_line(marks(view, "line", hue = "grey"), 0:1, 1:0)
  expect_match(view$notes, "in-sample")
})

test_that("a curve on new data is not called in-sample", {
  curve <- cost_curve(pima_hull(), MASS::Pima.tr)
  view <- look_at(autoplot(curve, axes = "error"))
  expect_axes(view, "Prevalence", "Error rate")
  expect_line(marks(view, "line"), tidy(curve)$pc, tidy(curve)$cost)
  expect_no_match(view$notes, "in-sample")
})

test_that("`lines` draws the cost line of each threshold", {
  cases <- ranked_sample("++-+--+---")
  view <- look_at(autoplot(cost_curve(hull_of(cases)), lines = TRUE))
  points <- roc_points(cases)
  for (i in seq_len(nrow(points))) {
    expect_line(marks(view, "line"), 0:1, c(points$x[[i]], 1 - points$y[[i]]))
  }
})

test_that("an average is drawn over the thinner curves behind it", {
  lines <- marks(look_at(autoplot(average_curves(pima_hulls()))), "line")
  glu <- function(pc) envelope(pima_cases("glu"), pc)
  age <- function(pc) envelope(pima_cases("age"), pc)
  average <- expect_cost_line(lines, function(pc) (glu(pc) + age(pc)) / 2)
  for (part in list(glu, age)) {
    behind <- expect_cost_line(lines, part)
    expect_lt(behind$linewidth[[1]], average$linewidth[[1]])
  }
})

test_that("the second axis reads PC(+) as a ratio of costs", {
  view <- look_at(autoplot(cost_curve(pima_hull()), prevalence = 0.1))
  expect_match(view$top, "miss over that of a false alarm.*prevalence of 10%")
  places <- ticks(view, "x.sec")
  ratio <- as.double(names(places))
  expect_gt(length(ratio), 2)
  # ggplot2 places the ticks of a second axis on a grid.
  expect_equal(unname(places), ratio / (ratio + 9), tolerance = 0.005)
})

test_that("geom_conditions() marks one PC(+), or the whole range", {
  plot <- autoplot(cost_curve(pima_hull()))
  view <- look_at(
    plot +
      geom_conditions(0.2, cost_fp = 2, cost_fn = 3, colour = "red") +
      geom_conditions(c(0.2, 0.1), c(1, 2), c(3, 10), colour = "blue")
  )
  expect_marks(marks(view, "vertical"), xintercept = 0.6 / 2.2, colour = "red")
  expect_marks(
    marks(view, "area"),
    xmin = 0.3 / 2.1,
    xmax = 2 / 2.8,
    fill = "blue"
  )
})

test_that("a band is a ribbon between its limits, around its cost line", {
  withr::local_seed(1)
  bands <- cost_band(predictions, y, c(keen, wary), times = 400, level = 0.9)
  view <- look_at(autoplot(bands))
  expect_cost_axes(view)
  expect_match(view$notes, "90% simultaneous")
  for (model in c("keen", "wary")) {
    rows <- tidy(bands[[model]])
    expect_marks(
      marks(view, "ribbon", model),
      x = rows$pc,
      ymin = rows$lower,
      ymax = rows$upper
    )
    expect_line(marks(view, "line", model), 0:1, cost_of(model, 0:1))
    expect_gte(view$axes$y.range[[2]], max(rows$upper))
  }
  expect_identical(view$legend, c("keen", "wary"))
})

test_that("a band at one PC(+) is a point with its interval", {
  withr::local_seed(1)
  band <- cost_band(predictions, y, keen, times = 400, pc = 0.3)
  expect_marks(
    marks(look_at(autoplot(band)), "point"),
    x = 0.3,
    y = cost_of("keen", 0.3),
    ymin = tidy(band)$lower,
    ymax = tidy(band)$upper
  )
})

test_that("a difference says who costs less on each side of 0, and where", {
  withr::local_seed(1)
  band <- cost_difference(predictions, y, keen, wary, times = 400)
  view <- look_at(autoplot(band))
  rows <- tidy(band)
  expect_identical(view$y, "Difference in cost")
  expect_match(view$notes, "wary minus keen")
  gap <- cost_of("wary", 0:1) - cost_of("keen", 0:1)
  lines <- marks(view, "line")
  expect_line(lines[is.finite(lines$y), ], 0:1, gap)
  expect_marks(
    marks(view, "ribbon"),
    x = rows$pc,
    ymin = rows$lower,
    ymax = rows$upper
  )
  expect_marks(marks(view, "horizontal"), yintercept = 0)
  texts <- marks(view, "text")
  above <- texts[texts$y > 0, ]
  below <- texts[texts$y < 0, ]
  expect_identical(above$label, "Favours keen")
  expect_identical(below$label, "Favours wary")
  expect_bar <- function(text, significant) {
    bar <- lines[lines$colour == text$colour, ]
    expect_equal(sign(bar$y), rep(sign(text$y), 2))
    expect_lt(max(abs(bar$x - range(rows$pc[significant]))), 0.001)
  }
  expect_bar(above, rows$lower > 0)
  expect_bar(below, rows$upper < 0)
})

test_that("each difference of a set has its own panel", {
  skip_if_not_installed("dplyr")
  withr::local_seed(1)
  grouped <- dplyr::group_by(predictions, old)
  bands <- cost_difference(grouped, y, keen, wary, times = 400)
  view <- look_at(autoplot(bands))
  for (rows in split(tidy(bands), tidy(bands)$old)) {
    ribbon <- marks(view, "ribbon", panel = paste("old =", rows$old[[1]]))
    expect_marks(ribbon, x = rows$pc, ymin = rows$lower, ymax = rows$upper)
  }
})

test_that("a cost surface has each value at its two costs", {
  surfaces <- cost_surface(pima_hulls(), resolution = 6)
  grid <- tidy(surfaces)
  for (type in c("cost", "abstention")) {
    view <- look_at(autoplot(surfaces, type))
    expect_axes(view, "Cost of a false positive", "Cost of an abstention")
    expect_true(type %in% tolower(view$legend))
    expect_marks(
      marks(view, "area"),
      panel = grid$model,
      x = grid$cost_fp,
      y = grid$cost_abstain,
      fill = fill_for(view, grid[[type]])
    )
  }
})

test_that("a difference of surfaces is cool where it is cheaper", {
  hulls <- pima_hulls()
  cost <- function(x) tidy(cost_surface(x, resolution = 6))$cost
  gap <- cost(hulls[["glu"]]) - cost(hulls[["age"]])
  surface <- cost_surface(hulls[["glu"]], hulls[["age"]], resolution = 6)
  view <- look_at(autoplot(surface))
  expect_match(view$notes, "glu minus age")
  expect_marks(
    marks(view, "area"),
    x = tidy(surface)$cost_fp,
    y = tidy(surface)$cost_abstain,
    fill = fill_for(view, gap)
  )
  expect_equal(hue_of(fill_for(view, c(min(gap), 0))), c("cool", "grey"))
})

test_that("a decision curve has net benefit, treat all and treat none", {
  risks <- pima_risks()
  curves <- cost_curve(roc_hull(risks, y, c(risk, test)), selection = "fixed")
  view <- look_at(autoplot(curves, "net_benefit", prevalence = 0.2))
  expect_axes(view, "Risk threshold", "Net benefit")
  expect_match(view$notes, "prevalence of 20")
  t <- 0:30 / 50
  benefit <- function(treated) {
    0.2 * mean(treated[risks$y]) - 0.8 * mean(treated[!risks$y]) * t / (1 - t)
  }
  treated <- list(
    risk = risks$risk >= 0.5,
    test = risks$test == 1,
    `Treat all` = risks$test >= 0,
    `Treat none` = risks$test < 0
  )
  for (name in names(treated)) {
    lines <- if (name %in% names(risks)) {
      marks(view, "line", name)
    } else {
      marks(view, "line", dashes = name)
    }
    lines <- lines[lines$x <= 0.6 + 1e-9, ]
    expect_line(lines, t, benefit(treated[[name]]), within = 0.01)
  }
})

test_that("decision curves that differ in prevalence get a panel each", {
  skip_if_not_installed("dplyr")
  hulls <- roc_hull(dplyr::group_by(predictions, old), y, keen)
  view <- look_at(autoplot(cost_curve(hulls), "net_benefit"))
  for (old in c(FALSE, TRUE)) {
    all <- marks(
      view,
      "line",
      dashes = "Treat all",
      panel = paste("old =", old)
    )
    expect_equal(max(all$y), mean(predictions$y[predictions$old == old]))
  }
})

test_that("a band at risk thresholds is drawn as net benefit", {
  withr::local_seed(1)
  band <- cost_difference(
    predictions,
    y,
    keen,
    wary,
    times = 400,
    risk = 1:9 / 20
  )
  rows <- tidy(band, "net_benefit")
  view <- look_at(autoplot(band))
  expect_axes(view, "Risk threshold", "Difference in net benefit")
  expect_marks(
    marks(view, "ribbon"),
    x = rows$threshold,
    ymin = rows$lower,
    ymax = rows$upper
  )
  texts <- marks(view, "text")
  expect_identical(texts$label[texts$y < 0], "Favours keen")
  lines <- marks(view, "line")
  expect_equal(
    lines$x[lines$y == -Inf],
    range(rows$threshold[rows$upper < 0]),
    tolerance = 1e-4
  )
})

test_that("a model has one colour in its curve and in every difference", {
  withr::local_seed(1)
  curves <- look_at(autoplot(cost_curve(roc_hull(predictions, y, keen:old))))
  bands <- cost_difference(predictions, y, keen:old, times = 600)
  view <- look_at(autoplot(bands))
  texts <- marks(view, "text")
  for (model in c("keen", "wary", "old")) {
    expect_identical(
      texts$colour[grepl(model, texts$label)],
      rep(marks(curves, "line", model)$colour[[1]], 2)
    )
  }
  rows <- tidy(bands[["wary, old"]])
  ribbon <- marks(view, "ribbon", panel = "old minus wary")
  expect_marks(ribbon, x = rows$pc, ymin = rows$lower, ymax = rows$upper)
})

test_that("cost plots take a user's theme, colours and facets", {
  skip_if_not_installed("dplyr")
  withr::local_seed(1)
  grouped <- dplyr::group_by(predictions, old)
  curves <- cost_curve(roc_hull(grouped, y, c(keen, wary)))
  bands <- cost_band(grouped, y, c(keen, wary), times = 200)
  plots <- list(
    autoplot(curves, lines = TRUE),
    autoplot(curves, "net_benefit"),
    autoplot(bands),
    autoplot(bands, "net_benefit"),
    autoplot(cost_difference(grouped, y, keen, wary, times = 200))
  )
  for (plot in plots) {
    expect_length(plot$theme, 0)
    view <- look_at(suppressMessages(
      plot +
        ggplot2::scale_colour_manual(values = c(keen = "red", wary = "green")) +
        ggplot2::facet_wrap(~old)
    ))
    lines <- marks(view, "line", panel = "TRUE")
    expect_true("red" %in% c(lines$colour, marks(view, "text")$colour))
    expect_false(
      okabe_ito[["blue"]] %in% c(lines$colour, marks(view, "ribbon")$fill)
    )
  }
})
