# A lazy table, opened for queries; and checks of its columns.

# Its dialect `db`, its query as `from`, and a `sample` of a few rows, which
# stand for it when columns are selected and typed. A pool lends one connection,
# until the caller ends.
open_table <- function(data, frame = parent.frame()) {
  check_installed("dbplyr", "for database tables")
  con <- dbplyr::remote_con(data)
  engine <- from_engine(engine_of(con))
  data <- dplyr::ungroup(data)
  from <- subquery(from_engine(render_unordered(data)))
  check_not_censored(from)
  # SQLite warns of text among numbers, which is looked for in all rows later.
  sample <- from_engine(suppressWarnings(dplyr::collect(utils::head(data, 20))))
  if (inherits(con, "Pool")) {
    con <- pool::localCheckout(con, frame)
  }
  list(db = new_db(engine, con), from = from, sample = plain_text(sample))
}

# Order means nothing to a count, and SQL Server refuses it in a subquery.
render_unordered <- function(data) {
  sql <- dbplyr::sql_render(data)
  if (!grepl("\nORDER BY [^\n]*$", sql, perl = TRUE)) {
    return(sql)
  }
  # dbplyr warns that it drops the order.
  suppressWarnings(dbplyr::sql_render(data, subquery = TRUE))
}

# A failure is an error that says where it came from, never a short result.
from_engine <- function(code) {
  tryCatch(code, error = function(error) {
    if (inherits(error, "isoroc_error")) {
      stop(error)
    }
    abort_isoroc("The database query failed.", x = conditionMessage(error))
  })
}

# Snowflake returns names in upper case.
run_query <- function(db, sql) {
  check_sql_size(sql, db, is_query = TRUE)
  found <- from_engine(DBI::dbGetQuery(db$con, paste0(sql, db$ending)))
  as.data.frame(plain_text(rlang::set_names(found, tolower)))
}

# RPostgres gives `enum`, `citext` and the like a class.
plain_text <- function(data) {
  text <- vapply(data, is.character, NA)
  data[text] <- lapply(data[text], as.vector)
  data
}

first_values <- function(table, column, where) {
  query <- sql_select(c(x = column), table$from, where = where)
  run_query(table$db, sql_limit(query, 4, table$db))$x
}

# For labels and groups. A SQLite column may mix numbers and text, and its
# driver would read the text as 0.
check_key_column <- function(table, name) {
  if (is.list(table$sample[[name]])) {
    abort_must(name, "text, numbers or dates", table$sample[[name]])
  }
  if (table$db$engine != "sqlite") {
    return(invisible())
  }
  column <- sql_name(name, table$db)
  of_type <- function(types) {
    where <- sprintf("typeof(%s) IN (%s)", column, types)
    first_values(table, sprintf("CAST(%s AS TEXT)", column), where)
  }
  text <- of_type("'text', 'blob'")
  if (length(text) > 0 && length(of_type("'integer', 'real'")) > 0) {
    abort_isoroc(
      sprintf("`%s` mixes numbers and text.", name),
      x = sprintf("Its text includes %s.", enumerate(quoted(unique(text)))),
      i = "Make what is missing NULL, or cast the column to one type."
    )
  }
}

check_numeric_column <- function(table, name) {
  sample <- table$sample[[name]]
  column <- sql_name(name, table$db)
  first <- function(where) first_values(table, column, where)
  if (table$db$engine == "sqlite") {
    # Any column may hold any type, row by row.
    text <- first(sprintf("typeof(%s) IN ('text', 'blob')", column))
    if (length(text) > 0) abort_text_score(as.character(text), name)
  } else if (is_words(sample)) {
    abort_text_score(as.character(first(paste(column, "IS NOT NULL"))), name)
  } else {
    read_score(sample, name)
  }
  # Some drivers hand 64-bit integers over as doubles, so the engine is asked.
  integral <- if (table$db$has_typeof) {
    sprintf("LOWER(typeof(%s)) LIKE '%%int%%'", column)
  } else if (inherits(sample, "integer64")) {
    "1 = 1"
  }
  whole <- is.numeric(sample) && all(sample == floor(sample), na.rm = TRUE)
  wide <- sprintf("(%1$s > %2$.0f OR %1$s < -%2$.0f)", column, 2^53)
  if (whole && !is.null(integral) && length(first(c(integral, wide))) > 0) {
    abort_wide_integers(name)
  }
}

# dbplyr writes a call that it does not know into the query as it is.
check_not_censored <- function(code) {
  if (any(grepl("\\bevent_by\\(", code))) {
    abort_isoroc(
      "`event_by()` needs each case's time, and a database sends only counts.",
      i = "Fetch the rows with `dplyr::collect()`, and call it on those."
    )
  }
}
