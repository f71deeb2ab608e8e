test_that("a comparison's paragraph says what was done and found", {
  withr::local_seed(1)
  data <- data.frame(y = rep(c("ill", "well"), c(60, 140)), id = 1:50)
  data$sharp <- rnorm(200) + 4 * (data$y == "ill")
  data$blunt <- rnorm(200) + 0.5 * (data$y == "ill")
  data$twin <- replace(data$sharp, 1, NA)
  family <- cost_difference(
    data,
    y,
    c(blunt, sharp, twin),
    positive = "ill",
    na_rm = TRUE,
    folds = 4,
    repeats = 2,
    cluster = id,
    level = 0.9,
    times = 400,
    pc = c(0.4, 0.5, 0.6)
  )
  text <- methods_paragraph(family)
  for (phrase in c(
    "blunt, sharp and twin",
    "199 rows in 50 clusters",
    "1 row was dropped",
    "4-fold cross-validation, repeated 2 times",
    "90% simultaneous band",
    "3 points (PC(+): 0.4 to 0.6)",
    "400 bootstrap replicates, which gave each cluster",
    "a family of 3 comparisons together",
    "sharp was significantly better than blunt at a PC(+) of 0.400 to 0.600",
    "twin was significantly better than blunt"
  )) {
    expect_match(text, phrase, fixed = TRUE)
  }
  expect_no_match(text, "than sharp|than twin|`")
  # A part of the family makes no claim about the rest.
  expect_match(
    methods_paragraph(family[["sharp, twin"]]),
    "No difference was significant for twin minus sharp"
  )
  expect_no_match(methods_paragraph(family[["blunt, sharp"]]), "No other")
})

test_that("a curve's paragraph counts the cases that measured it", {
  withr::local_seed(1)
  said <- function(...) methods_paragraph(cost_curve(...))
  expect_match(said(pima_hull(), MASS::Pima.tr), "200 cases.*34.0% were")
  curves <- cost_curve_cv(MASS::Pima.te, type, c(glu, bmi), 4, 2, "Yes")
  expect_match(methods_paragraph(curves), "332 cases.*4-fold.*repeated 2 times")
  tests <- list(a = confusion(4, 1, 1, 4), b = confusion(40, 10, 5, 45))
  expect_match(said(tests), "For a: [^:]*10 cases.*For b: [^:]*100 cases")
  expect_refusal(cost_band(curves), "resamples the cases")
})

test_that("a paragraph does not pass an envelope off as a fair estimate", {
  withr::local_seed(2)
  fair <- cost_curve(pima_hull(), MASS::Pima.tr)
  band <- cost_band(MASS::Pima.te, type, glu, "Yes", times = 200)
  expect_match(methods_paragraph(cost_curve(pima_hull())), "optimistic")
  expect_match(methods_paragraph(band), "optimistic")
  expect_no_match(methods_paragraph(fair), "optimistic")
})

test_that("a paragraph on net benefit names its prevalence and its groups", {
  skip_if_not_installed("dplyr")
  withr::local_seed(3)
  sites <- dplyr::group_by(transform(pima_risks(), site = 1:2), site)
  bands <- cost_band(
    sites,
    y,
    c(risk, test),
    selection = "calibrated",
    risk = 0.2,
    prevalence = 0.1,
    times = 200
  )
  expect_match(
    methods_paragraph(bands),
    paste0(
      "site was analysed apart.*net benefit.*each band on its own.*",
      "10.0%, is taken as known.*site = 1: Of the data .166 cases"
    )
  )
})

test_that("a comparison's report has its methods, table, figure and sources", {
  withr::local_seed(4)
  bands <- cost_difference(
    pima_risks(),
    y,
    test,
    c(risk, rounded),
    folds = 3,
    risk = 1:4 / 10,
    times = 400
  )
  text <- printed(render_report(bands, path = NULL))
  expect_match(
    text,
    paste0(
      "3-fold.*Table 1. Difference in net benefit .the second minus.*",
      "Figure 1.*Vickers AJ"
    )
  )
  curves <- cost_curve(roc_hull(pima_risks(), y, c(risk, test)))
  for (text in c(text, printed(render_report(curves, path = NULL)))) {
    expect_no_match(text, "`|[(][)]")
  }
})

test_that("a decimal comma changes no printout", {
  withr::local_seed(5)
  data <- transform(pima_risks(), w = 7.3)
  results <- list(
    cost_curve(roc_hull(data[1:40, ], y, risk)),
    cost_difference(
      data,
      y,
      test,
      risk,
      weights = w,
      level = 0.925,
      times = 200
    )
  )
  said <- function() {
    c(
      sapply(results, printed, prevalence = 0.125),
      sapply(results, methods_paragraph)
    )
  }
  expect_no_warning(comma <- withr::with_options(list(OutDec = ","), said()))
  expect_identical(comma, said())
})
