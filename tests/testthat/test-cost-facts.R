test_that("a caveat of a curve or band shows wherever it is described", {
  withr::local_seed(1)
  data <- MASS::Pima.te
  data$glu[1:2] <- NA
  hulls <- roc_hull(data, type, c(glu, bmi), "Yes", na_rm = TRUE)
  bands <- cost_band(data, type, c(glu, bmi), "Yes", na_rm = TRUE, times = 200)
  for (set in list(cost_curve(hulls), bands)) {
    for (text in c(
      printed(set),
      printed(set[[1]]),
      methods_paragraph(set),
      methods_paragraph(set[[1]])
    )) {
      expect_match(text, "2 rows were dropped.*optimistic")
    }
  }
})

test_that("a curve on new data names the sample that measured it", {
  data <- transform(MASS::Pima.tr, id = 1:50, w = ped)
  hull <- roc_hull(data, type, glu, "Yes", weights = w, cluster = id)
  expect_match(methods_paragraph(cost_curve(hull)), "by w[.].*clusters are by")
  text <- methods_paragraph(cost_curve(hull, MASS::Pima.te, weights = bmi))
  expect_match(text, "weighted by bmi")
  expect_no_match(text, "cluster")
})

test_that("a band takes its scores as `score`, in third place", {
  band <- function(...) {
    withr::with_seed(1, cost_band(MASS::Pima.te, type, ..., times = 200))
  }
  expect_identical(band(score = glu, positive = "Yes"), band(glu, "Yes"))
  expect_refusal(band(prediction = glu, positive = "Yes"), "prediction")
})

test_that("a surface takes the reader's words", {
  withr::local_options(isoroc.words = NULL)
  set_words("clinical")
  surfaces <- cost_surface(pima_hulls(), resolution = 3)
  for (x in list(surfaces, surfaces[[1]])) {
    expect_no_match(printed(x), "[Aa]bst|case")
    expect_no_match(unlist(autoplot(x)$labels), "[Aa]bstention")
  }
})
