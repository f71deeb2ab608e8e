# All the places where the engines' SQL differs. In the templates, %1$s is a
# column or value, and %2$s what it is compared with.

new_dialect <- function(
  # A pattern for the class of its connections.
  class,
  # How a name is quoted, and how text is written.
  name = quoted_by("\""),
  text = quoted_by("'"),
  # Any number as a double; and as the double that R's driver would deliver.
  double = "CAST(%1$s AS DOUBLE)",
  number = double,
  # Whether a number is NULL or NaN. Most engines put NaN above all numbers.
  missing = sprintf("(%%1$s IS NULL OR %s = %s)", double, from_text("NaN")),
  # A finite double from its digits; and -Inf and Inf, if the engine has them.
  literal = "%1$s",
  infinite = from_text(c("-Infinity", "Infinity")),
  flags = c("FALSE", "TRUE"),
  # What is equal only for the same text, whatever the type and collation.
  bytes,
  same = paste(bytes, "=", sub("%1", "%2", bytes)),
  # The same for text that looks like a number, a date or a flag, in a column
  # that may hold those.
  alike = "%1$s = %2$s",
  # Whether a timestamp is at an instant, which is given as text in UTC.
  instant,
  # A timestamp as a number, if the driver does not deliver it exactly.
  seconds = NULL,
  greatest = "GREATEST",
  log = "LN",
  # Counting beyond 32 bits, by a call and by a sum of ones.
  count = "COUNT",
  one = "1",
  # What a window may be partitioned by.
  part = "%1$s",
  # The most characters in a query, and casts in one expression.
  longest = Inf,
  most_casts = Inf,
  has_typeof = FALSE,
  has_limit = TRUE,
  # What follows each query.
  ending = ""
) {
  from_text <- function(x) sprintf(double, sprintf("'%s'", x))
  mget(names(formals()))
}

# A function that writes text between quotes, with these `escapes` in turn.
quoted_by <- function(open, escapes = NULL, close = open) {
  if (!close %in% names(escapes)) {
    escapes <- c(rlang::set_names(strrep(close, 2), close), escapes)
  }
  function(x) {
    for (mark in names(escapes)) {
      x <- gsub(mark, escapes[[mark]], x, fixed = TRUE)
    }
    paste0(open, x, close)
  }
}

code_points <- function(...) {
  vapply(c("\\", ...), function(x) sprintf("\\u%04X", utf8ToInt(x)), "")
}

# A server's settings decide whether a backslash escapes, so none is written.
postgres_text <- quoted_by("'", c("\\" = "' || CHR(92) || '"))

mariadb_text <- function(x) {
  hex <- vapply(x, function(one) paste(charToRaw(one), collapse = ""), "")
  plain <- !grepl("\\", x, fixed = TRUE)
  ifelse(plain, quoted_by("'")(x), sprintf("_utf8mb4 X'%s'", hex))
}

dialects <- list(
  # Any column may hold text, which is above all numbers. Dates are in db-sql.R.
  sqlite = new_dialect(
    "sqlite",
    name = quoted_by("`"),
    double = "CAST(%1$s AS REAL)",
    missing = "typeof(%1$s) NOT IN ('real', 'integer')",
    infinite = c("-9e999", "9e999"),
    flags = c("0", "1"),
    bytes = "%1$s COLLATE BINARY",
    same = "%1$s = %2$s COLLATE BINARY",
    instant = NULL,
    greatest = "MAX",
    log = "LOG",
    has_typeof = TRUE
  ),
  duckdb = new_dialect(
    "duckdb",
    bytes = "ENCODE(CAST(%1$s AS VARCHAR))",
    instant = "EPOCH_US(%1$s) = EPOCH_US(TIMESTAMP '%2$s')",
    has_typeof = TRUE
  ),
  # The server sends a `real` as its shortest decimal: 0.7, not 0.699999988.
  # CONCAT() gives any type as it is sent.
  postgres = new_dialect(
    "^pqconnection|postgres",
    text = postgres_text,
    double = "CAST(%1$s AS DOUBLE PRECISION)",
    number = paste(
      "CASE WHEN pg_typeof(+%1$s) = 'real'::regtype",
      "THEN %1$s::text::float8 ELSE %1$s::float8 END"
    ),
    bytes = "CONCAT(%1$s) COLLATE \"C\"",
    same = "CONCAT(%1$s) = %2$s COLLATE \"C\"",
    instant = "%1$s = TIMESTAMPTZ '%2$s+00'"
  ),
  mariadb = new_dialect(
    "mariadb",
    name = quoted_by("`"),
    text = mariadb_text,
    missing = "%1$s IS NULL",
    infinite = NULL,
    bytes = "CAST(CONVERT(%1$s USING utf8mb4) AS BINARY)",
    instant = "%1$s = CONVERT_TZ('%2$s', '+00:00', @@session.time_zone)"
  ),
  # It would read a doubled quote as none, and fill in `${name}`. sparklyr
  # counts a timestamp's milliseconds twice. It takes a quote in a column's name
  # for the start of text, which the ending's comments then close.
  spark = new_dialect(
    "spark",
    name = quoted_by("`"),
    text = quoted_by("'", code_points("'", "$")),
    bytes = "CAST(CAST(%1$s AS STRING) AS BINARY)",
    instant = "%1$s = TIMESTAMP '%2$s+00:00'",
    seconds = "UNIX_MICROS(%1$s) / 1e6",
    has_typeof = TRUE,
    ending = "\n-- '\n-- \"\n"
  ),
  bigquery = new_dialect(
    "bigquery",
    name = quoted_by("`", code_points("`", "\n", "\r")),
    text = quoted_by("'", code_points("'", "\n", "\r")),
    double = "CAST(%1$s AS FLOAT64)",
    missing = "(%1$s IS NULL OR IS_NAN(CAST(%1$s AS FLOAT64)))",
    infinite = c("CAST('-inf' AS FLOAT64)", "CAST('inf' AS FLOAT64)"),
    bytes = "CAST(CAST(%1$s AS STRING) AS BYTES)",
    alike = "UPPER(CAST(%1$s AS STRING)) = %2$s",
    part = "CAST(%1$s AS STRING)",
    longest = 1024^2,
    instant = "CAST(%1$s AS TIMESTAMP) = TIMESTAMP '%2$s+00'"
  ),
  # Here and in Redshift, bare digits would be read as a decimal first.
  snowflake = new_dialect(
    "snowflake",
    text = quoted_by("'", code_points("'", "\n", "\r")),
    literal = "CAST('%1$s' AS DOUBLE)",
    infinite = c("CAST('-inf' AS DOUBLE)", "CAST('inf' AS DOUBLE)"),
    bytes = "TO_BINARY(TO_VARCHAR(%1$s), 'UTF-8')",
    instant = paste(
      "DATE_PART(epoch_microsecond, %1$s) =",
      "DATE_PART(epoch_microsecond, CAST('%2$s' AS TIMESTAMP_NTZ))"
    )
  ),
  redshift = new_dialect(
    "redshift",
    text = postgres_text,
    double = "CAST(%1$s AS DOUBLE PRECISION)",
    # A REAL is sent as 0.7, and cast to 0.699999988. No function tells a
    # column's type, but only a REAL's text is that far from its value.
    number = gsub(
      "SENT",
      "%1$s::varchar::float8",
      "CASE WHEN ABS(SENT - %1$s) * 1e13 > ABS(%1$s) THEN SENT ELSE %1$s END"
    ),
    # Whether or not NaN equals itself.
    missing = paste(
      "(%1$s IS NULL OR %1$s <> %1$s OR",
      "CAST(%1$s AS DOUBLE PRECISION) = CAST('NaN' AS DOUBLE PRECISION))"
    ),
    literal = "CAST('%1$s' AS DOUBLE PRECISION)",
    bytes = "MD5(CAST(%1$s AS VARCHAR(65535)))",
    # CHAR(n) is sent with its padding, which the cast strips.
    same = paste(
      "(MD5(RTRIM(CAST(%1$s AS VARCHAR(65535)))) = MD5(RTRIM(%2$s)) AND",
      "OCTET_LENGTH(%1$s) = OCTET_LENGTH(%2$s))"
    ),
    longest = 16 * 1024^2,
    instant = "%1$s = CAST('%2$s+00' AS TIMESTAMPTZ)"
  ),
  # A backslash before a line break would vanish with it.
  sqlserver = new_dialect(
    "sql ?server|mssql",
    name = quoted_by("[", close = "]"),
    text = quoted_by("N'", c("\\" = "' + NCHAR(92) + N'"), close = "'"),
    double = "CAST(%1$s AS FLOAT)",
    missing = "%1$s IS NULL",
    infinite = NULL,
    flags = c("0", "1"),
    bytes = "CAST(CAST(%1$s AS NVARCHAR(MAX)) AS VARBINARY(MAX))",
    instant = paste(
      "CAST(%1$s AS DATETIMEOFFSET(6)) =",
      "CAST('%2$s +00:00' AS DATETIMEOFFSET(6))"
    ),
    log = "LOG",
    count = "COUNT_BIG",
    one = "CAST(1 AS BIGINT)",
    has_limit = FALSE
  ),
  # JSON has a REAL as it is sent, and format() has the padding of CHAR(n).
  trino = new_dialect(
    "trino|presto",
    number = "CAST(CAST(%1$s AS JSON) AS DOUBLE)",
    missing = "(%1$s IS NULL OR is_nan(CAST(%1$s AS DOUBLE)))",
    infinite = c("-infinity()", "infinity()"),
    bytes = "IF(%1$s IS NOT NULL, format('%%s', %1$s))",
    same = "IF(%1$s IS NOT NULL, format('%%s', %1$s)) = %2$s",
    alike = paste(
      "CASE WHEN typeof(%1$s) LIKE '%%char%%' THEN format('%%s', %1$s) = %2$s",
      "ELSE UPPER(format('%%s', %1$s)) = %2$s OR",
      "TRY_CAST(format('%%s', %1$s) AS DOUBLE) = TRY_CAST(%2$s AS DOUBLE) END"
    ),
    longest = 1e6,
    # An expression must fit in one Java method. Trino 434 took 826, not 1,100.
    most_casts = 800,
    instant = "%1$s = TIMESTAMP '%2$s UTC'"
  )
)

# A dialect, with its name as `engine`, and any connection `con`.
new_db <- function(engine, con = NULL) {
  c(dialects[[engine]], list(engine = engine, con = con))
}

# Returns the `sql` of one expression, or of a whole query.
check_sql_size <- function(sql, db, is_query = FALSE) {
  casts <- if (is_query) 0 else length(strsplit(sql, "CAST(", TRUE)[[1]]) - 1
  sizes <- c(characters = nchar(sql, "bytes"), casts = casts)
  limits <- c(db$longest, db$most_casts)
  for (i in which(sizes > limits)) {
    abort_isoroc(
      sprintf(
        "The SQL has %s %s, and the limit for \"%s\" is %s.",
        format_count(sizes[[i]]),
        names(sizes)[[i]],
        db$engine,
        format_count(limits[[i]])
      ),
      i = "It grows with the groups and classes, and most with a cost matrix.",
      i = "Take fewer groups at a time, or decide outside the engine."
    )
  }
  sql
}

# By the most specific class: Redshift's connections are PostgreSQL's too.
engine_of <- function(con) {
  if (inherits(con, "Pool")) {
    con <- pool::localCheckout(con)
  }
  for (class in tolower(.class2(con))) {
    found <- Filter(function(dialect) grepl(dialect$class, class), dialects)
    if (length(found) > 0) {
      return(names(found)[[1]])
    }
  }
  known <- enumerate(quoted(names(dialects)), max = Inf)
  abort_isoroc(
    sprintf("The SQL of a <%s> is not known.", class(con)[[1]]),
    i = sprintf("The known dialects are %s.", known),
    i = paste(
      "If the engine speaks one of them, use `as_sql(dialect = )`. Otherwise",
      "fetch the rows with `dplyr::collect()`."
    )
  )
}
