# A hull in the engine that ISOROC_ENGINE names, against one binned count.
source("tools/bench/timing.R")
source("tests/testthat/helper-engines.R")
con <- connect()
n <- c(duckdb = 1e8, spark = 1e7)[[engine]]
# The same rows in every run. Without seeds, Spark may even draw again whenever
# it reads a table.
random <- list(
  duckdb = sprintf("(HASH(range * 2 + %d) / POWER(2, 64))", 0:1),
  spark = c("RAND(1)", "RAND(77)")
)[[engine]]

# Logistic noise, and a probability that saturates at both ends.
rows <- function(n) {
  paste(
    "SELECT y, s, 1 / (1 + EXP(12 - 8 * s)) AS p FROM",
    "(SELECT y, LN(u / (1 - u)) + 3 * y AS s FROM",
    sprintf("(SELECT CAST(%s < 0.4 AS INTEGER) AS y,", random[[1]]),
    sprintf("%s * 0.999999998 + 1e-9 AS u", random[[2]]),
    sprintf("FROM RANGE(%.0f)) a) b", n)
  )
}

# Stored, so that each query reads the same rows and none pays for drawing them.
store <- function(sql, name) {
  dplyr::compute(dplyr::tbl(con, dbplyr::sql(sql)), name = name)
}
scores <- store(rows(n), "scores")
binned <- seconds(
  times = 3,
  DBI::dbGetQuery(
    con,
    paste(
      "SELECT FLOOR((s + 21) * (65536 / 45.0)) AS bin, COUNT(*) AS n,",
      "SUM(y) AS pos FROM scores GROUP BY 1"
    )
  )
)

for (score in c("s", "p")) {
  invisible(gc(reset = TRUE))
  took <- seconds(hull <- roc_hull(scores, y, !!score), 3)
  heap <- sum(gc()[, 6])
  report(
    sprintf("%s, %g rows, `%s` / one binned count", engine, n, score),
    took,
    binned,
    6
  )
  cat(sprintf(
    "  R's heap peaked at %.0f MB; %d bins\n",
    heap,
    nrow(tidy(hull, "curve")) - 1
  ))
}

# Groups, like a sorted table, take the slower way of binning.
halves <- dplyr::group_by(scores, g = dbplyr::sql("FLOOR(ABS(s) * 1e6) % 2"))
report(
  "  in two groups",
  seconds(roc_hull(halves, y, s), 1),
  binned,
  6
)

# The rule against the in-memory one, on as many rows as R can collect quickly.
part <- store(rows(1e6), "part")
abstention <- function(data) {
  hulls <- roc_hull(data, "y", c("s", "p"))
  tidy(tradeoff_curve(hulls, accuracy = 820:920 / 1000))$abstention
}
gaps <- abs(abstention(part) - abstention(dplyr::collect(part)))
cat(sprintf(
  "  difference in abstention: median %.6f, most %.6f, %d of %d above 0.0001\n",
  stats::median(gaps),
  max(gaps),
  sum(gaps > 1e-4),
  length(gaps)
))
invisible(disconnect(con))
