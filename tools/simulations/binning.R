# What counting in a database's bins does to the guarantee: the same samples, of
# 5,000 cases, in memory and in about 50 to 100 bins, with and without a sort.
# vignette("databases") quotes it.
#
# Usage: Rscript tools/simulations/binning.R [SAMPLES]
library(isoroc)
source("tools/simulations/populations.R")
samples <- as.integer(c(commandArgs(trailingOnly = TRUE), 500)[[1]])
options(isoroc.max_rows = 250)
con <- DBI::dbConnect(RSQLite::SQLite())

judge <- function(data, population, max_sorted = Inf) {
  options(isoroc.max_sorted = max_sorted)
  rule <- suppressWarnings(rule_reliable(
    roc_hull(data, "y", "s"),
    0.9,
    confidence = 0.95
  ))
  rates <- population$rates(glance(rule)$threshold_pos)
  hits <- population$prevalence * rates$tpr
  answered <- hits + (1 - population$prevalence) * rates$fpr
  c(
    miss = isTRUE(hits < 0.9 * answered),
    answered = sum(answered, na.rm = TRUE)
  )
}

set.seed(1)
rates <- sapply(
  populations[c("smooth", "wavy", "just_below")],
  function(population) {
    rowMeans(replicate(samples, {
      data <- data.frame(population$draw(5000))
      lazy <- dplyr::copy_to(con, data, "cases", overwrite = TRUE)
      c(
        sorted = judge(lazy, population),
        unsorted = judge(lazy, population, max_sorted = 0),
        exact = judge(data, population)
      )
    }))
  }
)
print(round(100 * rates, 1))
DBI::dbDisconnect(con)
