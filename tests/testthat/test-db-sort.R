skip_on_cran()

# Bounds scale with the rows that R may receive: 10,000 here give 0.002, where
# the default of 200,000 gives 0.0001.
con <- local_connection()
withr::local_options(isoroc.max_rows = 10000)

# Logistic noise: precision levels off at both ends, so targets run along the
# curve.
cases <- withr::with_seed(1, {
  y <- runif(60000) < 0.4
  z <- rlogis(60000) + 3 * y
  data.frame(
    y = as.integer(y),
    z = z,
    saturated = plogis(12 * z - 18),
    skewed = exp(9 * z),
    lumpy = ifelse(
      z > 7,
      storable(Inf),
      ifelse(abs(z %% 1) < 0.1, floor(z), z)
    ),
    minus = -z,
    w = rlnorm(60000) * rbinom(60000, 1, 0.9),
    g = sample(c("a", "b", NA), 60000, TRUE, c(0.7, 0.295, 0.005))
  )
})
remote <- upload(con, cases)

abstentions <- function(hull) {
  along <- function(...) tidy(tradeoff_curve(hull, ...))$abstention
  each <- function(rule, limits) {
    vapply(limits, function(x) glance(quietly(rule(hull, x)))$abstention, 0)
  }
  values <- seq(0.75, 0.99, length.out = 300)
  c(
    along(accuracy = values),
    along(accuracy = values, cost_fn = 2),
    along(accuracy = values, randomize = TRUE),
    along(iso_f(values - 0.1, 0.3), iso_f(values, 0.3)),
    along(iso_m_estimate(values, m_hat = 0.01), values),
    along(iso_specificity(values), iso_sensitivity(values)),
    each(rule_min_cost, 1:9 / 20),
    each(rule_max_cost, 1:6 / 40)
  )
}

expect_within_bound <- function(hull, exact, most = 0.002) {
  expect_equal(tidy(hull), tidy(exact))
  expect_identical(glance(hull)$error_bound, 0)
  curves <- lapply(list(hull, exact), tidy, "curve")
  testthat::expect_lte(nrow(curves[[1]]), 10000)
  expect_equal(
    curves[[1]],
    curves[[2]][match(curves[[1]]$threshold, curves[[2]]$threshold), ]
  )
  bound <- glance(hull)$abstention_bound
  testthat::expect_lte(bound, most)
  gaps <- abstentions(hull) - abstentions(exact)
  testthat::expect_gte(min(gaps), -1e-12)
  testthat::expect_lte(max(gaps), bound + 1e-12)
}

test_that("a sort gives the exact hull, and rules within the bound", {
  for (score in c("z", "saturated", "skewed", "lumpy")) {
    hull <- roc_hull(remote, y, !!score)
    exact <- roc_hull(cases, y, !!score)
    expect_within_bound(hull, exact)
    # The order within stretches has a standard deviation of 7e-7. Counting the
    # vertices would add a bias of several times 1e-5.
    expect_lt(abs(glance(hull)$auc - glance(exact)$auc), 3e-6)
    for (confidence in list(NULL, 0.9)) {
      rule <- rule_reliable(hull, 0.9, 0.9, confidence = confidence)
      expect_equal(counts_of(assess(rule, cases)), counts_of(rule))
    }
    for (budget in c(0.1, 0.5, 0.8)) {
      expect_lte(
        glance(rule_max_abstention(hull, budget))$abstention,
        glance(rule_max_abstention(exact, budget))$abstention +
          glance(hull)$abstention_bound
      )
    }
  }
  expect_match(printed(hull), "hull is exact.*at most 0.1\\d*% of the cases")
})

test_that("these data need the vertices: edges alone miss the bound", {
  hull <- roc_hull(remote, y, z)
  gaps <- abstentions(label_free_hull(hull)) -
    abstentions(roc_hull(cases, y, z))
  expect_gt(max(gaps), 2 * glance(hull)$abstention_bound)
})

test_that("the bound holds with weights, groups and either direction", {
  make <- function(data) roc_hull(data, y, minus, NULL, "lower", weights = w)
  expect_within_bound(make(remote), make(cases))
  grouped <- function(data) make(dplyr::group_by(data, g))
  hulls <- grouped(remote)
  exact <- grouped(cases)
  expect_identical(names(hulls), names(exact))
  expect_lte(nrow(tidy(hulls, "curve")), 10000)
  for (i in seq_along(exact)) {
    expect_within_bound(hulls[[i]], exact[[i]], most = 0.005)
  }
})

test_that("the scale of a group's weights does not change its cuts", {
  thresholds <- function(scale) {
    weight <- sprintf("CASE WHEN g = 'a' THEN w * %s ELSE w END", scale)
    scaled <- dplyr::mutate(remote, w = !!dbplyr::sql(weight))
    hulls <- roc_hull(dplyr::group_by(scaled, g), y, z, weights = w)
    tidy(hulls, "curve")$threshold
  }
  # PostgreSQL refuses a weight whose square underflows.
  scale <- if (engine == "postgres") 2^-400 else 2^-600
  expect_identical(
    thresholds(sql_double(scale, new_db(engine))),
    thresholds("1")
  )
})

test_that("ties of any size keep the bound at 20 over the rows allowed", {
  withr::local_seed(2)
  withr::local_options(isoroc.max_rows = 1000)
  for (largest in c(10, 40, 150)) {
    sizes <- ifelse(runif(3000) < 0.05, sample(largest, 3000, TRUE), 1)
    s <- rep(1:3000, sizes)
    data <- data.frame(s, y = rbinom(length(s), 1, s / 3000))
    hull <- roc_hull(upload(con, data), y, s)
    expect_equal(tidy(hull), tidy(roc_hull(data, y, s)))
    expect_lte(glance(hull)$abstention_bound, 0.02)
  }
})

test_that("one vast frequency hides no other case", {
  withr::local_options(isoroc.max_rows = 1000)
  data <- transform(cases[1:3000, c("y", "z")], w = 1)
  data[which.max(data$z), c("y", "w")] <- list(1L, 9e14)
  make <- function(data) roc_hull(data, y, z, weights = w, frequency = TRUE)
  expect_identical(
    glance(make(upload(con, data)))$n_pos,
    glance(make(data))$n_pos
  )
})

test_that("long stretches of a layered query keep the exact hull", {
  withr::local_options(isoroc.max_rows = 500)
  layered <- remote
  for (layer in 1:6) {
    layered <- dplyr::mutate(layered, z = 0 - z)
  }
  hull <- roc_hull(layered, y, z)
  expect_equal(tidy(hull), tidy(roc_hull(cases, y, z)))
  expect_identical(glance(hull)$error_bound, 0)
})

test_that("too many groups for the rows give a warning", {
  withr::local_options(isoroc.max_rows = 1000)
  data <- transform(cases[1:6000, c("y", "z")], g = 1:100)
  expect_warning(
    hulls <- roc_hull(dplyr::group_by(upload(con, data), g), y, z),
    "100 groups share 1,000 rows",
    class = "isoroc_approximate"
  )
  expect_true(all(glance(hulls)$abstention_bound <= 1))
  expect_lte(nrow(tidy(hulls, "curve")) - 100, 1000 - 2 * 100)
})

test_that("stretches owe nothing to the labels; a guarantee uses all bins", {
  hull <- roc_hull(remote, y, z)
  edges <- tidy(label_free_hull(hull), "curve")$threshold[-1]
  shuffled <- transform(cases[c("y", "z")], y = rev(y))
  expect_identical(
    label_free_hull(quietly(roc_hull(upload(con, shuffled), y, z)))$bins$low,
    edges
  )
  # At a stated prevalence, a cut passes or fails by its own counts. So the bins
  # certify what the same cases do in memory, tied within each bin.
  tied <- roc_hull_vec(cases$y, findInterval(cases$z, rev(hull$bins$low)))
  certify <- function(hull, ...) {
    counts_of(rule_reliable(hull, 0.9, 0.95, ..., confidence = 0.9))
  }
  expect_equal(certify(hull, prevalence = 0.4), certify(tied, prevalence = 0.4))
  # As sampled, the walk is left out.
  exact <- certify(roc_hull(cases, y, z))
  expect_true(all(certify(hull)[c("tp", "tn")] < exact[c("tp", "tn")]))
  expect_equal(certify(hull), exact, tolerance = 0.1)
  expect_identical(
    pick_rule(tradeoff_curve(hull, 0.9, 0.95, confidence = 0.9), 1),
    rule_reliable(hull, 0.9, 0.95, confidence = 0.9)
  )
})

test_that("with too many vertices, counts stay exact and no bound is claimed", {
  # Each positive weighs less than the last, so every corner is a vertex.
  steps <- data.frame(y = 1:0, s = 3000:1, w = c(rbind(1500:1, 750)))
  withr::local_options(isoroc.max_rows = 1000)
  hull <- roc_hull(upload(con, steps), y, s, weights = w)
  curve <- tidy(hull, "curve")
  exact <- tidy(roc_hull(steps, y, s, weights = w), "curve")
  expect_equal(curve, exact[match(curve$threshold, exact$threshold), ])
  expect_lte(nrow(curve), 1001)
  expect_gt(glance(hull)$error_bound, 0)
  expect_identical(glance(hull)$abstention_bound, NA_real_)
})

test_that("labels that alternate have many corners, but few vertices", {
  data <- data.frame(y = 1:0, s = 11000:1)
  hull <- quietly(roc_hull(upload(con, data), y, s))
  expect_equal(tidy(hull), tidy(quietly(roc_hull(data, y, s))))
  expect_lte(glance(hull)$abstention_bound, 0.002)
})
