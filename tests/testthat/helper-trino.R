# Just enough of a DBI driver to run the tests on Trino, over its HTTP protocol.

trino_connect <- function(port) {
  where <- globalenv()
  methods::setClass(
    "TrinoConnection",
    contains = class(DBI::ANSI())[[1]],
    slots = c(url = "character"),
    where = where
  )
  run <- function(conn, statement, ...) trino_query(conn@url, statement)
  for (generic in list(DBI::dbGetQuery, DBI::dbExecute)) {
    methods::setMethod(generic, c("TrinoConnection", "character"), run, where)
  }
  methods <- list(
    dbplyr_edition = function(con) 2L,
    db_collect = function(con, sql, ...) trino_query(con@url, sql)
  )
  for (name in names(methods)) {
    namespace <- asNamespace("dbplyr")
    registerS3method(name, "TrinoConnection", methods[[name]], namespace)
  }
  url <- sprintf("http://127.0.0.1:%s/v1/statement", port)
  methods::new("TrinoConnection", url = url)
}

trino_query <- function(url, sql) {
  curl <- function(name, ...) from_package("curl", name)(...)
  fetch <- function(url, ...) {
    handle <- curl("new_handle", noproxy = "*", ...)
    curl(
      "handle_setheaders",
      handle,
      `X-Trino-User` = "isoroc",
      `X-Trino-Catalog` = "memory",
      `X-Trino-Schema` = "default",
      `X-Trino-Time-Zone` = "UTC",
      `Content-Type` = "text/plain; charset=utf-8"
    )
    text <- rawToChar(curl("curl_fetch_memory", url, handle)$content)
    Encoding(text) <- "UTF-8"
    jsonlite::parse_json(text)
  }
  page <- fetch(url, postfields = enc2utf8(as.character(sql)))
  rows <- list()
  while (!is.null(page$nextUri)) {
    page <- fetch(page$nextUri)
    rows <- c(rows, page[["data"]])
  }
  if (!is.null(page$error)) {
    stop(page$error$message, call. = FALSE)
  }
  columns <- lapply(seq_along(page$columns), function(i) {
    trino_column(lapply(rows, `[[`, i), page$columns[[i]]$type)
  })
  names(columns) <- vapply(page$columns, `[[`, "", "name")
  # A tibble, as RPresto and bigrquery give.
  dplyr::as_tibble(columns)
}

trino_column <- function(values, type) {
  values[vapply(values, is.null, NA)] <- NA
  as_type <- switch(
    sub("[( ].*", "", type),
    varchar = ,
    char = as.character,
    boolean = as.logical,
    integer = as.integer,
    date = function(x) as.Date(as.character(x)),
    as.double
  )
  as_type(unlist(
    if (identical(as_type, as.double)) {
      lapply(values, as.double)
    } else {
      values
    }
  ))
}

# upload() has turned the doubles into text.
trino_write <- function(con, name, data) {
  db <- new_db("trino")
  types <- ifelse(vapply(data, is.numeric, NA), "INTEGER", "VARCHAR")
  columns <- toString(paste(sql_name(names(data), db), types))
  DBI::dbExecute(con, sprintf("CREATE TABLE %s (%s)", name, columns))
  values <- lapply(data, function(x) {
    ifelse(is.na(x), "NULL", if (is.numeric(x)) x else db$text(x))
  })
  rows <- sprintf("(%s)", do.call(paste, c(unname(values), sep = ", ")))
  for (some in split(rows, seq_along(rows) %/% 1000)) {
    DBI::dbExecute(con, paste("INSERT INTO", name, "VALUES", toString(some)))
  }
  dplyr::tbl(con, name)
}
