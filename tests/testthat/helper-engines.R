# The engine that the database tests run on: SQLite, unless ISOROC_ENGINE names
# another. tools/test-engines.sh sets it, and starts what needs starting.
engine <- Sys.getenv("ISOROC_ENGINE", "sqlite")

# The drivers of the other engines are no dependencies of the package.
from_package <- function(package, name) getExportedValue(package, name)

connect <- function() {
  switch(
    engine,
    sqlite = DBI::dbConnect(RSQLite::SQLite()),
    duckdb = DBI::dbConnect(from_package("duckdb", "duckdb")()),
    postgres = DBI::dbConnect(from_package("RPostgres", "Postgres")()),
    spark = from_package("sparklyr", "spark_connect")(
      "local[2]",
      config = list(
        spark.driver.host = "127.0.0.1",
        spark.driver.bindAddress = "127.0.0.1",
        sparklyr.gateway.address = "127.0.0.1",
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
  } else {
    DBI::dbDisconnect(con)
  }
}

tables <- new.env()

# Doubles travel as text with all their digits, which drivers do not all keep.
upload <- function(con, data) {
  name <- sprintf("table_%d", length(tables) + 1)
  tables[[name]] <- TRUE
  as_text <- if (engine %in% c("postgres", "spark")) {
    names(Filter(is.double, data))
  }
  data[as_text] <- lapply(data[as_text], function(x) {
    replace(
      sub("Inf", "Infinity", sprintf("%.17g", x)),
      is.na(x) & !is.nan(x),
      NA
    )
  })
  table <- dplyr::copy_to(con, data, name)
  casts <- lapply(rlang::set_names(as.character(as_text)), function(x) {
    dbplyr::sql(sql_as_double(sql_name(x, con), con))
  })
  dplyr::mutate(table, !!!casts)
}

# Until the caller ends, calls `hook` whenever the package's `name` is entered.
local_hook <- function(name, hook, frame = parent.frame()) {
  namespace <- asNamespace("isoroc")
  suppressMessages(
    trace(name, as.call(list(hook)), where = namespace, print = FALSE)
  )
  withr::defer(suppressMessages(untrace(name, where = namespace)), frame)
}

# A connection that lasts for the calling test file.
local_connection <- function(frame = parent.frame()) {
  testthat::skip_if_not_installed("dbplyr")
  if (engine == "sqlite") {
    testthat::skip_if_not_installed("RSQLite")
  }
  con <- connect()
  withr::defer(disconnect(con), frame)
  con
}
