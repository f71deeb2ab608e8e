test_that("the quick expectations fail whatever testthat's would", {
  unequal <- list(
    list(1, 1 + 1e-7),
    list(1, Inf),
    list(NA_real_, 1),
    list(1, c(1, 1)),
    list(c(a = 1), c(b = 1)),
    list(TRUE, 1)
  )
  for (pair in unequal) {
    expect_failure(expect_equal(pair[[1]], pair[[2]]))
  }
  expect_failure(expect_equal(1, 1 + 1e-13, tolerance = 1e-14))
  expect_failure(expect_identical(1, 1L))
  expect_failure(expect_true(NA))
  expect_failure(expect_false(logical()))
})
