# SQL that is written with no engine at hand.
skip_if_not_installed("dbplyr")

# A rule for each of two groups, whose keys are of every kind.
awkward_rules <- function() {
  keys <- data.frame(
    text = c("it's \\ a\nline", ""),
    number = c(0.1, NaN),
    flag = c(TRUE, NA),
    day = as.Date("2024-02-29"),
    time = as.POSIXct("2024-03-31 03:30:00.25", "Europe/Berlin")
  )
  data <- data.frame(keys[c(1, 1, 2, 2), ], y = c("no", "${yes}"))
  data[["s `\"]"]] <- c(-Inf, 0.7, 1, Inf)
  grouped <- dplyr::grouped_df(data, names(keys))
  rule_reliable(roc_hull(grouped, "y", 7, "${yes}"), 1, 1)
}

test_that("each dialect has its text", {
  rules <- awkward_rules()
  expect_snapshot(
    for (dialect in names(dialects)) {
      sql <- as_sql(rules, dialect = dialect)
      writeLines(c(dialect, gsub(" (WHEN|AND) ", "\n  \\1 ", sql), ""))
    }
  )
})

test_that("options for printing numbers change no SQL", {
  rules <- list(awkward_rules(), rule_chow(0.2, labels = c("a", "b", "c")))
  write <- function() {
    lapply(names(dialects), function(x) lapply(rules, as_sql, dialect = x))
  }
  expected <- write()
  withr::local_options(OutDec = ",", scipen = -9, digits = 2, digits.secs = 1)
  withr::local_timezone("Asia/Kolkata")
  expect_identical(write(), expected)
})

test_that("text that is not valid is refused, and Latin-1 is converted", {
  skip_if_not(l10n_info()$`UTF-8`)
  rule <- rule_chow(0.2)
  bad <- rawToChar(as.raw(c(0x62, 0xf6, 0x73, 0x65)))
  write <- function(...) as_sql(rule, dialect = "duckdb", ...)
  expect_refusal(write(score = "p", abstain_label = bad), "`abstain_label` has")
  expect_refusal(write(score = bad), "not valid")
  Encoding(bad) <- "latin1"
  expect_identical(
    charToRaw(write(score = bad, abstain_label = bad)),
    charToRaw(write(score = "b\u00f6se", abstain_label = "b\u00f6se"))
  )
})

test_that("a connection is known by its most specific class, or refused", {
  engine_for <- function(...) {
    engine_of(structure(list(), class = c(..., "DBIConnection")))
  }
  expect_identical(engine_for("RedshiftConnection", "PqConnection"), "redshift")
  expect_identical(engine_for("Microsoft SQL Server", "Odbc"), "sqlserver")
  expect_identical(engine_for("BigQueryConnection"), "bigquery")
  simulated <- c(
    sqlite = "sqlite",
    postgres = "postgres",
    redshift = "redshift",
    snowflake = "snowflake",
    sqlserver = "mssql"
  )
  for (dialect in names(simulated)) {
    simulate <- paste0("simulate_", simulated[[dialect]])
    expect_identical(engine_of(from_package("dbplyr", simulate)()), dialect)
  }
  write <- function(...) as_sql(rule_chow(0.2), score = "p", ...)
  expect_refusal(write(dbplyr::simulate_oracle()), "<Oracle> is not known")
  expect_refusal(write(dialect = "oracle"), "\"sqlserver\" or \"trino\"")
  expect_refusal(write(), "either a connection")
  expect_refusal(write(dbplyr::simulate_sqlite(), dialect = "trino"), "either")
})

test_that("SQL Server, which has no LIMIT, gets TOP", {
  expect_identical(
    sql_limit("SELECT a FROM (SELECT b) q", 1e5, new_db("sqlserver")),
    "SELECT TOP 100000 a FROM (SELECT b) q"
  )
})

test_that("a long cascade is one list of conditions", {
  data <- withr::with_seed(1, {
    y <- runif(3000) < 0.5
    data.frame(y, matrix(rnorm(18000) + y, 3000))
  })
  rule <- rule_cascade(data, y, X1:X6, 0.85, 0.85)
  sql <- as_sql(rule, dialect = "sqlserver")
  expect_match(sql, "[X6]", fixed = TRUE)
  expect_length(gregexpr("CASE", sql)[[1]], 1)
})

test_that("columns are named bare or as strings, and must be enough", {
  rule <- rule_chow(0.2, labels = c("a", "b", "c"))
  write <- function(...) as_sql(rule, dialect = "duckdb", ...)
  names <- c("x", "y", "z")
  expect_identical(write(score = c(x, "y", z)), write(score = names))
  expect_identical(write(score = c(a, b, c)), write())
  expect_refusal(write(score = c(x, y)), "3 columns")
})

test_that("SQL beyond an engine's limits is refused", {
  graded <- function(k) {
    rule_chow(2, labels = paste0("k", 1:k), costs = abs(outer(1:k, 1:k, "-")))
  }
  expect_match(as_sql(graded(13), dialect = "trino"), "^CASE")
  expect_refusal(as_sql(graded(14), dialect = "trino"), "826 casts")
  expect_refusal(
    run_query(new_db("bigquery"), strrep(" ", 1024^2 + 1)),
    "1,048,577 characters"
  )
})

test_that("strict engines are not asked to compare a number with text", {
  for (dialect in c("bigquery", "trino")) {
    expect_false(grepl("^x = ", sql_equals("x", "0", new_db(dialect))))
  }
})
