# The engine that the database tests run on: SQLite, unless ISOROC_ENGINE names
# another. tools/test-engines.sh sets it, and starts what needs starting.
# "postgres-pool" connects through a pool, and "postgres-redshift" through
# Redshift's driver and so in its dialect.
setting <- strsplit(Sys.getenv("ISOROC_ENGINE", "sqlite"), "-")[[1]]
engine <- setting[[1]]
route <- c(setting, "direct")[[2]]

# The drivers of the other engines are no dependencies of the package.
from_package <- function(package, name) getExportedValue(package, name)

connect <- function() {
  open <- if (route == "pool") pool::dbPool else DBI::dbConnect
  driver <- if (route == "redshift") "Redshift" else "Postgres"
  switch(
    engine,
    sqlite = open(RSQLite::SQLite()),
    duckdb = open(duckdb::duckdb()),
    postgres = open(from_package("RPostgres", driver)()),
    mariadb = open(
      from_package("RMariaDB", "MariaDB")(),
      host = "127.0.0.1",
      port = as.integer(Sys.getenv("MYSQL_TCP_PORT")),
      username = "isoroc",
      dbname = "isoroc"
    ),
    trino = trino_connect(Sys.getenv("TRINO_PORT")),
    spark = from_package("sparklyr", "spark_connect")(
      "local[2]",
      config = list(
        spark.driver.host = "127.0.0.1",
        spark.driver.bindAddress = "127.0.0.1",
        sparklyr.gateway.address = "127.0.0.1",
        sparklyr.connect.timeout = 600,
        spark.ui.enabled = "false",
        spark.sql.catalogImplementation = "in-memory",
        sparklyr.connect.enablehivesupport = FALSE,
        spark.sql.shuffle.partitions = 2,
        `sparklyr.shell.driver-memory` = "4g"
      )
    )
  )
}

disconnect <- function(con) {
  if (engine == "spark") {
    from_package("sparklyr", "spark_disconnect")(con)
  } else if (route == "pool") {
    pool::poolClose(con)
  } else if (engine != "trino") {
    DBI::dbDisconnect(con)
  }
}

tables <- new.env()

new_table_name <- function() {
  name <- sprintf("table_%d_%d", Sys.getpid(), length(tables) + 1)
  tables[[name]] <- TRUE
  name
}

# MariaDB has no infinity and no NaN, so tests use what is nearest.
storable <- function(x) {
  if (engine == "mariadb") {
    replace(pmin(pmax(x, -1e308), 1e308), is.na(x), NA)
  } else {
    x
  }
}

# A table that other connections see. Redshift's driver would write types that
# PostgreSQL lacks.
write_table <- function(con, name, data) {
  writer <- con
  if (route == "redshift") {
    writer <- DBI::dbConnect(from_package("RPostgres", "Postgres")())
    withr::defer(DBI::dbDisconnect(writer))
  }
  DBI::dbWriteTable(writer, name, data)
  dplyr::tbl(con, name)
}

# Doubles travel as text with all their digits, which drivers do not all keep.
upload <- function(con, data, name = new_table_name()) {
  # sparklyr would change any name that is not plain.
  names <- names(data)
  odd <- grep("[^A-Za-z0-9_]", names, perl = TRUE)
  names(data)[odd] <- sprintf("column_%d", odd)
  as_text <- if (!engine %in% c("sqlite", "duckdb")) {
    names(Filter(function(x) is.double(x) && !is.object(x), data))
  }
  data[as_text] <- lapply(data[as_text], function(x) {
    replace(
      sub("Inf", "Infinity", sprintf("%.17g", x)),
      is.na(x) & !is.nan(x),
      NA
    )
  })
  table <- if (engine == "trino") {
    trino_write(con, name, data)
  } else if (route == "direct") {
    dplyr::copy_to(con, data, name)
  } else {
    write_table(con, name, data)
  }
  db <- new_db(engine)
  casts <- lapply(rlang::set_names(as.character(as_text)), function(x) {
    dbplyr::sql(sql_as_double(sql_name(x, db), db))
  })
  table <- dplyr::mutate(table, !!!casts)
  dplyr::rename(table, !!!rlang::set_names(names(data), names))
}

expect_same_result <- function(make, lazy, local) {
  found <- lapply(list(lazy, local), function(data) {
    result <- make(data)
    list(tidy(result), glance(result))
  })
  expect_equal(found[[1]], found[[2]], tolerance = 1e-13)
}

# Until the caller ends, calls `hook` whenever the package's `name` is entered.
local_hook <- function(name, hook, frame = parent.frame()) {
  namespace <- asNamespace("isoroc")
  suppressMessages(
    trace(name, as.call(list(hook)), where = namespace, print = FALSE)
  )
  withr::defer(suppressMessages(untrace(name, where = namespace)), frame)
}

# Until the caller ends, the package's `name` is `value`.
local_replaced <- function(name, value, frame = parent.frame()) {
  original <- get(name, asNamespace("isoroc"))
  utils::assignInNamespace(name, value, "isoroc")
  withr::defer(utils::assignInNamespace(name, original, "isoroc"), frame)
}

# A connection that lasts for the calling test file.
local_connection <- function(frame = parent.frame()) {
  testthat::skip_if_not_installed("dbplyr")
  if (engine == "sqlite") {
    testthat::skip_if_not_installed("RSQLite")
  }
  # Tied thresholds are the point of many of these tests.
  withr::local_options(rlib_message_verbosity = "quiet", .local_envir = frame)
  if (engine == "spark") {
    return(spark_session())
  }
  con <- connect()
  withr::defer(disconnect(con), frame)
  if (route == "redshift") {
    # Redshift's default: a double is sent with 15 digits, and a real with 6.
    DBI::dbExecute(con, "SET extra_float_digits = 0")
  }
  con
}

# Spark is slow to start and to warm up, so all files share one session.
spark_session <- local({
  con <- NULL
  function() {
    if (is.null(con)) {
      # sparklyr warns that it finds no web interface, which is off.
      con <<- suppressWarnings(connect())
      withr::defer(disconnect(con), testthat::teardown_env())
    }
    con
  }
})
