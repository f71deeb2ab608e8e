shared <- c(
  "threshold_pos",
  "threshold_neg",
  cells,
  "abstention",
  "cost",
  "ppv"
)

test_that("each point is the rule for its targets", {
  withr::local_seed(1)
  hull <- hull_of(transform(normal_sample(1500), s = round(s, 2)))
  values <- c(0.5, 0.7, 0.83, 0.9, 0.97, 1)
  curves <- list(
    tradeoff_curve(hull, accuracy = values, cost_fn = 2),
    tradeoff_curve(hull, accuracy = values, confidence = 0.9),
    tradeoff_curve(hull, iso_f(values, 0.5), 0.9, randomize = TRUE),
    tradeoff_curve(
      hull,
      neg = iso_likelihood_ratio(values / 3),
      prevalence = 0.1
    ),
    tradeoff_map(
      hull,
      iso_specificity(values[4:6]),
      iso_m_estimate(values[3:4], m = 5),
      confidence = 0.9
    )
  )
  # A pick shares the risk among the six points.
  listed <- curves
  listed[[2]] <- tradeoff_curve(
    hull,
    accuracy = values,
    confidence = 1 - 0.1 / 6
  )
  listed[[5]] <- tradeoff_map(
    hull,
    iso_specificity(values[4:6]),
    iso_m_estimate(values[3:4], m = 5),
    confidence = 1 - 0.1 / 6
  )
  for (k in seq_along(curves)) {
    curve <- curves[[k]]
    for (i in 1:6) {
      warned <- length(capture_warnings(rule <- pick_rule(curve, i))) > 0
      expect_equal(tidy(listed[[k]])[i, shared], glance(rule)[shared])
      expect_equal(tidy(listed[[k]])$attained[[i]], !warned)
    }
    expect_match(
      printed(curve),
      sprintf(
        "Of %d points, %d (is|are) attained",
        nrow(tidy(curve)),
        sum(tidy(curve)$attained)
      )
    )
    expect_draws(autoplot(curve))
  }
})

test_that("a budget picks the strictest target that fits it", {
  curve <- tradeoff_curve(pima_hull())
  points <- tidy(curve)
  expect_false(is.unsorted(points$abstention[points$attained]))
  rule <- pick_rule(curve, max_abstention = 0.3)
  expect_equal(
    tidy(rule)$target[[1]],
    max(points$target_pos[points$attained & points$abstention <= 0.3])
  )
  expect_refusal(
    pick_rule(tradeoff_curve(pima_hull(), accuracy = 0.85), max_abstention = 0),
    "The least is"
  )
  expect_refusal(pick_rule(curve), "Give one")
  expect_refusal(pick_rule(curve, 999), "`point`")
  expect_refusal(tradeoff_curve(pima_hull(), 1:2 / 3, 1:3 / 4), "same length")
})

test_that("models, prevalences and confidences go on one plot", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  curves <- tradeoff_curve(
    hulls,
    prevalence = c(0.3, 0.5),
    confidence = c(NA, 0.9)
  )
  expect_named(
    glance(curves),
    c("model", "prevalence", "confidence", "n_points", "n_attained")
  )
  expect_output(print(curves), "A set of 8")
  expect_draws(autoplot(curves))
})

test_that("the cost surface is the least-cost rule at each point", {
  surface <- tidy(cost_surface(pima_hull(), prevalence = 0.2, resolution = 6))
  for (i in which(surface$cost_fp > 0)) {
    rule <- suppressMessages(rule_min_cost(
      pima_hull(),
      surface$cost_abstain[[i]],
      0.2,
      surface$cost_fp[[i]]
    ))
    expect_equal(surface[i, 3:4], glance(rule)[c("cost", "abstention")])
  }
})

test_that("the volume is the surface's integral", {
  expect_equal(glance(cost_surface(h1()))$volume, 5 / 48)
  expect_equal(glance(cost_surface(h2(), h1()))$volume, 11 / 240 - 5 / 48)
  surface <- cost_surface(pima_hull(), resolution = 201)
  trapezoid <- c(0.5, rep(1, 199), 0.5) / 200
  expect_equal(
    sum(tidy(surface)$cost * outer(trapezoid, trapezoid)),
    glance(surface)$volume,
    tolerance = 1e-4
  )
  difference <- cost_surface(h2(), h1())
  expect_match(printed(difference), "cheaper is .* on .*% of the grid")
  expect_draws(autoplot(difference))
  expect_draws(autoplot(surface, "abstention"))
})

test_that("a baseline is taken at the same prevalence", {
  doubled <- hull_of(segment_sample(c(0, 10, 10), c(5, 5, 0)))
  expect_equal(glance(cost_surface(h1(), doubled))$volume, 0)
})
