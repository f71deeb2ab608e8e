skip_on_cran()

expect_share <- function(point, hits, n, level = 0.95) {
  limits <- stats::binom.test(hits, n, conf.level = level)$conf.int
  expect_marks(point, x = hits / n, xmin = limits[[1]], xmax = limits[[2]])
}

test_that("an assessment draws three verdicts, each in its colour and shape", {
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  # Of 100 answers on each side, `right` are right.
  drawn <- function(right) {
    data <- data.frame(
      glu = rep(c(190, 60, 125), c(100, 100, 50)),
      type = rep(
        c("Yes", "No", "No", "Yes", "No"),
        c(rbind(right, 100 - right), 50)
      )
    )
    look_at(autoplot(assess(rule, data, level = 0.9)))
  }
  view <- drawn(c(60, 99))
  missed <- marks(view, "point", "Missed", "Yes: precision", "warm")
  expect_share(missed, 60, 100, 0.9)
  met <- marks(view, "point", "Met", "No: precision", "cool")
  expect_share(met, 99, 100, 0.9)
  free <- marks(view, "point", "No target", "abstention", "grey")
  expect_share(free, 50, 250, 0.9)
  shapes <- c(Missed = missed$shape, Met = met$shape, `No target` = free$shape)
  expect_equal(view$keys$shape[names(shapes)], shapes)
  expect_identical(view$x, "Delivered, with its 90% interval")
  places <- ticks(view, "x")
  expect_equal(names(places), paste0(100 * places, "%"))

  # Just below its target, and just above.
  unsure <- marks(drawn(c(79, 91)), "point", "Inconclusive")
  expect_marks(unsure, x = c(0.79, 0.91))
  expect_length(unique(c(shapes, unsure$shape)), 4)
  expect_false(any(unsure$colour %in% view$keys$colour))
})

test_that("each assessment of a set has its row, against the targets", {
  checked <- assess(rule_reliable(pima_hulls(), 0.55, 0.88), MASS::Pima.tr)
  view <- look_at(autoplot(checked))
  panels <- c(precision_pos = "Yes: precision", precision_neg = "No: precision")
  expect_marks(
    marks(view, "mark"),
    panel = rep(unname(panels), 2),
    x = c(0.55, 0.88),
    y = rep(1:2, each = 2)
  )
  rows <- tidy(checked)
  rows <- rows[rows$metric %in% names(panels), ]
  side <- (rows$lower > rows$target) - (rows$upper < rows$target)
  rows$key <- c("Missed", "Inconclusive", "Met")[side + 2]
  for (own in split(rows, rows$key)) {
    expect_marks(
      marks(view, "point", own$key[[1]]),
      panel = unname(panels[own$metric]),
      y = unname(ticks(view, "y")[own$model]),
      x = own$estimate,
      xmin = own$lower,
      xmax = own$upper
    )
  }
})

test_that("a limit is met from below, and a cost has its interval", {
  rule <- rule_max_abstention(pima_hull(), 0.2)
  inside <- predict(rule, MASS::Pima.te) == "abstain"
  for (verdict in c("Met", "Missed")) {
    kept <- inside == (verdict == "Missed") | seq_along(inside) %% 3 == 0
    view <- look_at(autoplot(assess(rule, MASS::Pima.te[kept, ])))
    point <- marks(view, "point", verdict, "abstention")
    expect_share(point, sum(inside[kept]), sum(kept))
    limit <- marks(view, "mark")
    expect_marks(limit, panel = "abstention", x = 0.2)
  }
  priced <- assess(rule_min_cost(pima_hull(), 0.3), MASS::Pima.tr)
  cost <- tidy(priced)[tidy(priced)$metric == "cost", ]
  expect_marks(
    marks(look_at(autoplot(priced)), "point", panel = "cost of a case"),
    x = cost$estimate,
    xmin = cost$lower,
    xmax = cost$upper
  )
})

test_that("an answer that was never given is marked as not defined", {
  rule <- rule_manual(pima_hull(), 500, 100)
  view <- look_at(autoplot(assess(rule, MASS::Pima.tr)))
  expect_marks(
    marks(view, "text"),
    panel = "PPV",
    label = "not defined"
  )
  expect_marks(
    marks(view, "point"),
    panel = c("NPV", "abstention", rate_labels()[c(1, 4)])
  )
})

test_that("a share that is exactly 0 gets no ticks below 0", {
  result <- assess(rule_reliable(pima_hull(), 0.5, 0.6), MASS::Pima.tr)
  built <- ggplot2::ggplot_build(autoplot(result))
  labels <- lapply(built$layout$panel_params, function(x) x$x$get_labels())
  expect_no_match(as.character(unlist(labels)), "-[0-9]")
  expect_true("0%" %in% unlist(labels))
})

test_that("with many classes, each cell is at its truth and its answer", {
  expect_cells <- function(view, cells, name) {
    expect_axes(view, "Truth", "Answer")
    expect_true(name %in% view$legend)
    x <- unname(ticks(view, "x")[colnames(cells)[col(cells)]])
    y <- unname(ticks(view, "y")[rownames(cells)[row(cells)]])
    expect_marks(marks(view, "text"), x, y, label = as.character(cells))
    expect_marks(marks(view, "area"), x, y, fill = fill_for(view, c(cells)))
    expect_lt(diff(lightness_of(fill_for(view, range(cells)))), 0)
  }
  labels <- c("c", "a", "b")
  costs <- matrix(c(0, 3, 4, 5, 0, 6, 7, 8, 0), 3)
  dimnames(costs) <- list(labels, labels)
  rule <- rule_chow(2, costs = costs)
  costs <- rbind(costs, abstain = 2)
  expect_cells(look_at(autoplot(rule)), costs, "Cost")

  withr::local_seed(1)
  p <- proportions(matrix(rexp(600)^2, 200), 1)
  data <- setNames(data.frame(p), paste0(".pred_", labels))
  data$y <- apply(p, 1, function(chances) sample(labels, 1, prob = chances))
  cheapest <- rownames(costs)[max.col(-p %*% t(costs), "first")]
  view <- look_at(autoplot(assess(rule, data, y)))
  expect_cells(view, table(cheapest, data$y), "Cases")
})

test_that("cross-validation has a point for each fold, in each panel", {
  withr::local_seed(1)
  result <- cross_validate(
    MASS::Pima.te,
    type,
    c(glu, bmi),
    function(hull) rule_max_abstention(hull, 0.3),
    folds = 3,
    positive = "Yes"
  )
  view <- look_at(autoplot(result))
  expect_match(view$notes, "held-out fold")
  folds <- tidy(result)
  values <- with(folds, {
    list(
      "Threshold of glu: Yes" = replace(threshold_pos, model != "glu", NA),
      "Threshold of glu: No" = replace(threshold_neg, model != "glu", NA),
      "Threshold of bmi: Yes" = replace(threshold_pos, model != "bmi", NA),
      "Threshold of bmi: No" = replace(threshold_neg, model != "bmi", NA),
      "Share answered" = 1 - (up + un) / (tp + fp + tn + fn + up + un),
      "Predictive value: Yes" = tp / (tp + fp),
      "Predictive value: No" = tn / (tn + fn),
      "Accuracy" = (tp + tn) / (tp + fp + tn + fn)
    )
  })
  expect_setequal(view$panels, names(values))
  for (panel in names(values)) {
    points <- marks(view, "point", panel = panel)
    points$model <- names(ticks(view, "y"))[round(points$y)]
    wanted <- data.frame(model = folds$model, x = values[[panel]])
    expect_marks(points, wanted[is.finite(wanted$x), ])
  }
})

test_that("grouped data get a last row for all groups, on request", {
  skip_if_not_installed("dplyr")
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  checked <- assess(rule, dplyr::group_by(MASS::Pima.tr, old = age > 30))
  expect_length(ticks(look_at(autoplot(checked)), "y"), 2)
  view <- look_at(autoplot(checked, overall = TRUE))
  expect_match(names(ticks(view, "y"))[[1]], "^Overall$")
  points <- marks(view, "point", panel = "abstention")
  inside <- sum(predict(rule, MASS::Pima.tr) == "abstain")
  expect_share(points[points$y == 1, ], inside, 200)
})

test_that("the cells of many classes are named without crowding", {
  drawn <- function(labels) look_at(autoplot(rule_chow(0.3, labels = labels)))
  expect_equal(names(ticks(drawn(LETTERS), "x")), LETTERS)
  many <- drawn(paste("A rather long name for a class, number", 1:100))
  expect_lte(length(ticks(many, "x")), 40)
  expect_match(names(ticks(many, "x")), "^A rather.*[.]{3}.*number [0-9]+$")
  expect_equal(nrow(marks(many, "text")), 0)
})
