# What counting in a database's bins does to the guarantee: the same samples, of
# 5,000 cases, in about 100 bins and unbinned. vignette("databases") quotes it.
#
# Usage: Rscript tools/simulations/binning.R [SAMPLES]
library(isoroc)
source("tools/simulations/populations.R")
samples <- as.integer(c(commandArgs(trailingOnly = TRUE), 500)[[1]])
options(isoroc.max_rows = 250)
con <- DBI::dbConnect(RSQLite::SQLite())

judge <- function(data, population) {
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
      c(binned = judge(lazy, population), exact = judge(data, population))
    }))
  }
)
print(round(100 * rates, 1))
DBI::dbDisconnect(con)
