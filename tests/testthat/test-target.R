test_that("each isometric is a level set of its metric in Table 1", {
  withr::local_seed(1)
  drawn <- 0
  for (i in seq_len(trials(150))) {
    side <- sample(c("pos", "neg"), 1)
    target <- random_target(side)
    skew <- exp(runif(1, -2, 2))
    layer <- do.call(
      geom_isometric,
      setNames(list(target, skew), c(side, "skew"))
    )
    line <- layer$data(NULL)
    if (nrow(line) == 0 || line$x + line$y == line$xend + line$yend) {
      next
    }
    drawn <- drawn + 1
    at <- c(0.3, 0.8)
    x <- line$x + at * (line$xend - line$x)
    y <- line$y + at * (line$yend - line$y)
    expect_equal(table_metric(target, side, x, y, skew), rep(target$value, 2))
  }
  expect_gt(drawn, trials(100))
})

test_that("targets are checked", {
  hull <- h1()
  expect_refusal(rule_reliable(hull, pos = 95), "write 0.95")
  expect_refusal(iso_sensitivity(90), "write 0.9")
  expect_refusal(
    rule_reliable(hull, neg = "0.9"),
    "`neg` must be a number or a target"
  )
  expect_refusal(rule_reliable(hull, NA_real_), "not NA")
  expect_refusal(rule_reliable(hull, c(0.8, 0.9)), "one target")
  expect_refusal(rule_reliable(hull), "Give a target")
  expect_refusal(rule_reliable(hull, 0.9, accuracy = 0.9), "not both")
  expect_refusal(
    rule_reliable(hull, pos = iso_sensitivity(0.9)),
    "goes in `neg`"
  )
  expect_refusal(
    rule_reliable(hull, neg = iso_specificity(0.9)),
    "goes in `pos`"
  )
  expect_refusal(
    rule_reliable(hull, neg = iso_likelihood_ratio(10)),
    "1 or less"
  )
  expect_refusal(iso_m_estimate(0.9), "one of `m` and `m_hat`")
  expect_refusal(iso_f(0.9, -1), "`alpha`")
  expect_refusal(iso_precision(), "`value` is missing")
})

test_that("conditions are checked", {
  expect_refusal(rule_reliable(h1(), 0.9, prevalence = 10), "write 0.1")
  expect_refusal(rule_reliable(h1(), 0.9, cost_fp = -1), "`cost_fp`")
  expect_refusal(rule_reliable(h1(), 0.9, skew = 2, cost_fn = 2), "not both")
})

test_that("targets print in words", {
  expect_output(print(iso_f(0.8, 2)), "F \\(alpha = 2\\) at least 80%")
  expect_output(print(iso_likelihood_ratio(0.1)), "at most 0.1")
})

test_that("a target without a short decimal is printed short", {
  expect_equal(
    format_preset(c(
      0.975,
      0.999999,
      1 - 0.05 / 6,
      1 - 1e-5 / 3,
      1e-4 / 3,
      1,
      0
    )),
    c("97.5%", "99.9999%", "99.17%", "99.99967%", "0.0033%", "100%", "0%")
  )
})
