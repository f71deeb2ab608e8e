results_from <- function(hull, data, ...) {
  rule <- quietly(rule_reliable(hull, ...))
  list(hull, rule, assess(rule, data), abstention_curve(rule), dominance(rule))
}

test_that("every result prints, tidies and draws, alone and in a set", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, age), positive = "Yes")
  results <- c(
    results_from(hulls[[1]], MASS::Pima.tr, 0.8, 0.9, randomize = TRUE),
    results_from(hulls, MASS::Pima.tr, 0.6, iso_sensitivity(0.9)),
    list(combine_hulls(hulls), confusion(7, 3, 2, 8))
  )
  for (result in results) {
    expect_output(print(result), "[a-z]")
    expect_s3_class(tidy(result), "tbl_df")
    expect_s3_class(glance(result), "tbl_df")
    expect_draws(autoplot(result) + ggplot2::labs(title = "A further layer"))
  }
  expect_draws(autoplot(results[[7]], "scores"))
})

test_that("awkward scores draw", {
  scores <- list(
    rep(0.3, 4),
    10^c(-3, 1, 2, 9),
    c(-Inf, 1, 2, Inf),
    rep(c(-Inf, Inf), 2),
    c(-1e308, 0, 1, 1e308) / 2,
    ordered(c(1, 2, 2, 3))
  )
  for (s in scores) {
    hull <- roc_hull_vec(c(0, 1, 0, 1), s)
    rule <- quietly(rule_reliable(hull, 0.9, 0.9))
    expect_draws(autoplot(hull))
    expect_draws(autoplot(rule))
    expect_draws(autoplot(rule, "scores"))
  }
})

test_that("the score plot holds every case once", {
  bars <- autoplot(rule_reliable(pima_hull(), 0.8, 0.9), "scores")$data
  shares <- xtabs(top - bottom ~ answer + truth, bars)
  expect_equal(shares[["Yes", "Truly Yes"]], 48 / 109)
  expect_equal(unname(colSums(shares)), c(1, 1))
  expect_equal(unique(abs(bars$to - bars$from)), 4)
})

test_that("a long curve is thinned to within 0.001", {
  withr::local_seed(1)
  hull <- hull_of(normal_sample(1e5))
  drawn <- ggplot2::layer_data(autoplot(hull), 2)
  expect_lt(nrow(drawn), 4003)
  every <- tidy(hull, "curve")
  along <- approx(drawn$x + drawn$y, drawn$y, every$fpr + every$tpr)$y
  expect_lt(max(abs(along - every$tpr)), 0.001)
})

test_that("geom_isometric() takes its conditions from the plot", {
  slope <- function(plot) {
    line <- ggplot2::layer_data(plot, length(plot$layers))
    (line$yend - line$y) / (line$xend - line$x)
  }
  plot <- autoplot(pima_hull())
  expect_equal(slope(plot + geom_isometric(c(0.5, 0.8))), c(1, 4) * 223 / 109)
  expect_equal(slope(plot + geom_isometric(0.5, prevalence = 0.1)), 9)
  expect_equal(slope(plot + geom_isometric(iso_sensitivity(0.9))), 0)
  expect_equal(
    slope(ggplot2::ggplot() + geom_isometric(0.5, x_axis = "specificity")),
    -1
  )
  rule <- rule_reliable(pima_hull(), 0.8, 0.8, skew = 3)
  expect_equal(slope(autoplot(rule) + geom_isometric(0.5)), 3)
  curve <- abstention_curve(rule)
  expect_equal(slope(autoplot(curve) + geom_isometric(0.5)), glance(curve)$skew)
  expect_refusal(geom_isometric(0.5, colours = "red"), "mean `colour`")
})
