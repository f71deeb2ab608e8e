library(testthat)
library(isoroc)

test_check("isoroc")
