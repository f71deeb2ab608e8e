# tools/dcurves.R wrote the peer's answers.
peer <- read.csv(test_path("fixtures", "dcurves-0.5.1.csv"))
risks <- pima_risks()
thresholds <- unique(peer$threshold)

peer_benefit <- function(variable, prevalence = NULL) {
  rows <- peer$variable == variable & peer$prevalence %in% (prevalence %||% NA)
  peer$net_benefit[rows]
}

test_that("the net benefit of a risk model is that of dcurves", {
  other <- pima_risks(MASS::Pima.tr[1:50, ])
  for (model in c("risk", "rounded")) {
    curves <- list(
      cost_curve(roc_hull(risks, y, !!model), selection = "calibrated"),
      cost_curve(roc_hull(other, y, !!model), risks, "calibrated"),
      cost_curve_cv(risks, y, !!model, 3, selection = "calibrated")
    )
    for (curve in curves) {
      expect_equal(net_benefit(curve, thresholds), peer_benefit(model))
      expect_equal(
        net_benefit(curve, thresholds, 0.1),
        peer_benefit(model, 0.1)
      )
    }
  }
})

test_that("a test, treating all and treating none agree with dcurves", {
  test <- cost_curve(roc_hull(risks, y, test), selection = "fixed")
  # At a threshold of 0 dcurves treats those whom the test calls negative too.
  expect_equal(net_benefit(test, thresholds)[-1], peer_benefit("test")[-1])
  expect_equal(
    net_benefit(confusion(109, 0, 223, 0), thresholds),
    peer_benefit("all")
  )
  expect_equal(
    net_benefit(confusion(0, 109, 0, 223), thresholds),
    peer_benefit("none")
  )
})

test_that("a hull's net benefit is that of its best cut-off", {
  withr::local_seed(1)
  for (i in 1:20) {
    data <- random_sample(40, weighted = i %% 2 == 0)
    cuts <- all_cuts(data)
    gains <- cuts$tp - outer(cuts$fp, thresholds / (1 - thresholds))
    expect_equal(
      net_benefit(hull_of(data), thresholds),
      apply(gains, 2, max) / sum(data$w)
    )
  }
})

test_that("`calibrated_at` converts the risks to the prevalence", {
  odds <- stats::qlogis(risks$risk) - stats::qlogis(0.1)
  balanced <- roc_hull_vec(risks$y, stats::plogis(odds))
  curve <- cost_curve(balanced, selection = "calibrated", calibrated_at = 0.5)
  expect_equal(net_benefit(curve, thresholds, 0.1), peer_benefit("risk", 0.1))
})

test_that("a set gives a table, and bad input is refused", {
  hulls <- roc_hull(risks, y, c(risk, rounded))
  table <- net_benefit(hulls, c(0.1, 0.2))
  expect_named(table, c("model", "threshold", "net_benefit"))
  expect_equal(table$net_benefit[3:4], net_benefit(hulls$rounded, c(0.1, 0.2)))
  expect_refusal(net_benefit(hulls, 20), "write 0.2")
  expect_refusal(net_benefit(hulls, 1), "`threshold`")
  rates <- as_roc_hull(data.frame(fpr = 0.1, tpr = 0.6))
  expect_refusal(net_benefit(rates, 0.5), "Give `prevalence`")
  expect_equal(net_benefit(rates, 0.5, 0.5), 0.25)
})

test_that("a band at risk thresholds is about the net benefit of dcurves", {
  withr::local_seed(2)
  for (prevalence in list(NULL, 0.1)) {
    run <- function(f, ...) {
      f(
        risks,
        y,
        ...,
        selection = "calibrated",
        risk = thresholds,
        prevalence = prevalence,
        times = 500
      )
    }
    band <- run(cost_band, rounded)
    rows <- tidy(band)
    expect_identical(rows$threshold, thresholds)
    expect_equal(rows$treat_all, peer_benefit("all", prevalence))
    expect_equal(rows$estimate, peer_benefit("rounded", prevalence))
    expect_true(all(rows$lower <= rows$estimate & rows$estimate <= rows$upper))
    expect_equal(
      tidy(run(cost_difference, rounded, risk), "net_benefit")$estimate,
      peer_benefit("risk", prevalence) - peer_benefit("rounded", prevalence)
    )
  }
  expect_match(
    printed(band),
    "Net benefit of rounded.*10.0%, is taken as known"
  )
  expect_refusal(net_benefit(band, 0.2), "Read a band with")
  expect_refusal(tidy(band, "net_benefit", 0.2), "for a prevalence of 10")
})

test_that("limits of cost become the limits of net benefit", {
  withr::local_seed(3)
  # With no false alarms, the net benefit at 0 is prevalence times sensitivity.
  band <- cost_band(confusion(20, 0, 0, 80), pc = 1, times = 20000)
  rows <- tidy(band, "net_benefit", prevalence = 0.5)
  expect_equal(
    c(rows$threshold, rows$lower, rows$upper),
    c(0, 0.5 * binom.test(20, 20)$conf.int),
    tolerance = 0.01
  )
  tables <- paired_confusion(c(50, 0, 40, 10), c(5, 0, 0, 95))
  gain <- cost_difference(tables, risk = 1:3 / 10, times = 500)
  expect_true(all(tidy(gain, "net_benefit")$lower > 0))
  expect_match(printed(gain), "second +10% to 30%")
})

test_that("in a cohort, net benefit's band allows for the prevalence", {
  withr::local_seed(1)
  # To treat all at a threshold of 0 gains the prevalence, a binomial share.
  data <- data.frame(y = 1:400 <= 40, s = runif(400))
  limits <- function(...) {
    band <- cost_band(data, y, s, selection = "calibrated", risk = 0, ...)
    unname(unlist(tidy(quietly(band))[c("lower", "upper")]))
  }
  expect_equal(
    quietly(limits()),
    c(binom.test(40, 400)$conf.int),
    tolerance = 0.03
  )
  expect_equal(quietly(limits(prevalence = 0.1)), c(0.1, 0.1))

  risk <- c(0.05, 0.2, 0.5)
  cut <- (qlogis(risk) - qlogis(0.3)) / 1.5 + 0.75
  true <- 0.3 * pnorm(1.5 - cut) - 0.7 * pnorm(-cut) * risk / (1 - risk)
  covers <- replicate(40, {
    y <- runif(500) < 0.3
    p <- plogis(qlogis(0.3) + 1.5 * (rnorm(500) + 1.5 * y - 0.75))
    band <- tidy(cost_band(
      data.frame(y, p),
      y,
      p,
      selection = "calibrated",
      risk = risk,
      times = 400
    ))
    all(band$lower <= true & true <= band$upper)
  })
  expect_gte(mean(covers), qbinom(0.01, 40, 0.95) / 40)
})
