# The dialects whose engines are not at hand, read by an independent parser.
# tools/test-engines.sh names a Python that has sqlglot.
python <- Sys.getenv("ISOROC_SQLGLOT")
skip_if(python == "", "It needs sqlglot.")
con <- local_connection()

parsers <- c(
  bigquery = "bigquery",
  redshift = "redshift",
  snowflake = "snowflake",
  sqlserver = "tsql",
  trino = "trino"
)

# The parser's complaints.
faults_in <- function(queries, dialect) {
  file <- withr::local_tempfile()
  jsonlite::write_json(unique(unname(queries)), file)
  code <- "
import json, sys, sqlglot
for query in json.load(open(sys.argv[1], encoding='utf-8')):
    try:
        sqlglot.parse_one(query, read=sys.argv[2])
    except sqlglot.errors.SqlglotError as error:
        print(str(error)[:300])
"
  arguments <- shQuote(c("-c", code, file, parsers[[dialect]]))
  system2(python, arguments, stdout = TRUE, stderr = TRUE)
}

# The queries that `work` would send. A query depends on the answers before it,
# so SQLite answers first, and its answers are then played back.
queries_of <- function(work, dialect) {
  answers <- list()
  queries <- character()
  ask <- run_query
  local_replaced("sql_log", function(db) list(name = db$log, of = log))
  local_replaced("run_query", function(db, sql) {
    found <- ask(db, sql)
    # Only SQLite is asked about its columns' types.
    if (!grepl("LIMIT 4$", sql)) {
      answers <<- c(answers, list(found))
    }
    found
  })
  work()
  local_replaced("engine_of", function(con) dialect)
  local_replaced("run_query", function(db, sql) {
    queries <<- c(queries, gsub("FROM `(table\\w+)`", "FROM \\1", sql))
    answers[[length(queries)]]
  })
  work()
  queries
}

test_that("the parser finds a fault", {
  expect_match(faults_in("SELECT CASE WHEN a THEN", "sqlserver")[[1]], "Line 1")
})

test_that("every kind of rule is valid SQL in every dialect", {
  rules <- list()
  for_every_rule(function(rule, data, name) rules[[name]] <<- rule)
  for (dialect in names(parsers)) {
    sql <- unlist(lapply(rules, as_sql, dialect = dialect))
    queries <- paste("SELECT", sql, "AS decision FROM cases")
    expect_identical(faults_in(queries, dialect), character(), label = dialect)
  }
})

test_that("so is every query that counts", {
  data <- withr::with_seed(1, normal_sample(2000))
  data <- transform(data, y = as.integer(y), w = 1:4, g = c("a", "it's"))
  data$chance <- stats::plogis(data$s)
  lazy <- dplyr::group_by(upload(con, data), g)
  work <- function() {
    for (limits in list(c(5000, 0), c(800, Inf), c(800, 0))) {
      withr::local_options(
        isoroc.max_rows = limits[[1]],
        isoroc.max_sorted = limits[[2]]
      )
      hulls <- roc_hull(lazy, y, s, weights = w, labelled_prob = chance)
    }
    assess(rule_reliable(hulls, 0.8, 0.8), lazy, labelled_prob = NULL)
  }
  for (dialect in names(parsers)) {
    queries <- queries_of(work, dialect)
    testthat::expect_gt(length(queries), 15)
    expect_identical(faults_in(queries, dialect), character(), label = dialect)
  }
})
