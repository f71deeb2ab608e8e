# A hull in the engine that ISOROC_ENGINE names, against one binned count.
source("tools/bench/timing.R")
source("tests/testthat/helper-engines.R")
con <- connect()
n <- c(duckdb = 1e8, spark = 1e7)[[engine]]
# Without seeds, Spark may draw again whenever it reads a table.
random <- list(
  duckdb = c("RANDOM()", "RANDOM()"),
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

# The rule against the in-memory one, on as many rows as R can collect quickly.
part <- store(rows(1e6), "part")
abstention <- function(data) {
  hulls <- roc_hull(data, "y", c("s", "p"))
  sapply(c(0.85, 0.9, 0.92), function(q) {
    glance(rule_reliable(hulls, accuracy = q))$abstention
  })
}
cat(
  "  largest difference in abstention:",
  max(abs(abstention(part) - abstention(dplyr::collect(part)))),
  "\n"
)
invisible(disconnect(con))
