# Pieces of SQL that mean on every engine what they mean in R. `db` is a
# dialect. Any `sample` of a column's values gives its type.

sql_text <- function(x, db) unname(db$text(as_text(x, "labels")))

sql_name <- function(x, db) unname(db$name(as_text(x, "names")))

sql_as_double <- function(sql, db) sprintf(db$double, sql)

is_flag <- function(sample, db) is.logical(sample) && db$engine != "sqlite"

sql_number <- function(column, db, sample = NULL) {
  if (!is_flag(sample, db)) {
    return(sprintf(db$number, column))
  }
  sql_as_double(sql_case(paste(column, c("<>", "="), db$flags[[1]]), 1:0), db)
}

sql_is_missing <- function(column, db, sample = NULL) {
  sprintf(if (is_flag(sample, db)) "%s IS NULL" else db$missing, column)
}

# Exact: 17 digits, and an exponent, without which some engines read a decimal.
sql_double <- function(x, db) {
  # SQLite misreads the last digit of the very smallest numbers.
  tiny <- db$engine == "sqlite" & abs(x) < 1e-250 & x != 0
  text <- ifelse(
    tiny,
    sprintf("(%.16e * %.16e)", x * 2^500, 2^-500),
    sprintf(db$literal, sprintf("%.16e", x))
  )
  ifelse(is.finite(x), text, c(db$infinite, NA)[1 + (x > 0)])
}

# Whether a number that is not missing has each relation `sign` to a `value`.
sql_compare <- function(number, sign, value, db) {
  sign <- rep_len(sign, length(value))
  # A strict bound at 0 is held as the next double, which not all engines have.
  strict <- sign == ">=" & value == 2^-1074 | sign == "<=" & value == -2^-1074
  sign[strict] <- substr(sign[strict], 1, 1)
  value[strict] <- 0
  tests <- paste(number, sign, sql_double(value, db), recycle0 = TRUE)
  beyond <- is.infinite(value) & is.null(db$infinite)
  replace(tests, beyond, paste("0", sign, ifelse(value > 0, "1", "-1"))[beyond])
}

# Whether a column holds one `value`, as match_keys() would judge it.
sql_equals <- function(column, value, db, sample = NULL) {
  if (all(is.na(sample))) {
    sample <- NULL
  }
  value <- as_stored(value, sample)
  if (identical(unname(value), NaN)) {
    paste(column, "IS NOT NULL AND", sql_is_missing(column, db))
  } else if (is.na(value)) {
    paste(column, "IS NULL")
  } else if (inherits(value, c("Date", "POSIXct"))) {
    sql_equals_time(column, value, db)
  } else if (is_words(value) || is_words(sample)) {
    sql_equals_text(column, as.character(value), db, sample)
  } else if (is.logical(value) && !is.numeric(sample)) {
    paste(column, c("=", "<>")[[value + 1]], db$flags[[1]])
  } else {
    sql_equals_number(column, value, db, sample)
  }
}

# A haven value is its code, unless the column is seen to hold labels.
as_stored <- function(value, sample) {
  value <- bare_values(value)
  labels <- names(codes_of(value))
  if (is_words(sample) && any(sample %in% labels)) {
    return(spelled_like(value, labels))
  }
  `attr<-`(value, "labels", NULL)
}

is_words <- function(x) is.character(x) || is.factor(x)

sql_equals_text <- function(column, value, db, sample) {
  literal <- sql_text(value, db)
  # The levels of factor(month), say, are left to the engine to convert.
  if (!is_words(sample) && grepl("^(-?[0-9][0-9.-]*|TRUE|FALSE)$", value)) {
    return(sprintf(db$alike, column, literal))
  }
  test <- sprintf(db$same, column, literal)
  if (nzchar(value)) test else paste(column, "IS NOT NULL AND", test)
}

sql_equals_number <- function(column, value, db, sample) {
  if (inherits(value, "integer64")) {
    return(paste(column, "=", as.character(value)))
  }
  if (!is.numeric(value) && !is.logical(value)) {
    abort_must("group", "text, a number, a date or a timestamp", value)
  }
  value <- as.double(value)
  if (value == round(value) && abs(value) < 2^24 && !is_flag(sample, db)) {
    return(sprintf("%s = %.0f", column, value))
  }
  sql_compare(sql_number(column, db, sample), "=", value, db)
}

# To the microsecond.
sql_equals_time <- function(column, value, db) {
  is_day <- inherits(value, "Date")
  micros <- round(as.double(value) * if (is_day) 86400e6 else 1e6)
  second <- .POSIXct(micros %/% 1e6, "UTC")
  text <- format(second, if (is_day) "%Y-%m-%d" else "%Y-%m-%d %H:%M:%S")
  exact <- sprintf("%s.%06.0f", text, micros %% 1e6)
  if (db$engine == "sqlite") {
    # SQLite has no dates: R's driver stores numbers, and others text.
    if (!is_day) {
      text <- c(exact, sub("000$", "", exact), sub("\\.?0*$", "", exact))
      text <- c(text, paste0(sub(" ", "T", text), "Z"))
    }
    forms <- c(sql_double(as.double(value), db), sql_text(unique(text), db))
    sprintf("%s IN (%s)", column, toString(forms))
  } else if (is_day) {
    sprintf("%s = CAST('%s' AS DATE)", column, text)
  } else {
    sprintf(db$instant, column, exact)
  }
}

sql_case <- function(when, then, otherwise = "NULL", of = NULL) {
  if (length(when) == 0) {
    return(otherwise)
  }
  branches <- sprintf("WHEN %s THEN %s", when, then)
  paste(c("CASE", of, branches, "ELSE", otherwise, "END"), collapse = " ")
}

sql_select <- function(columns, from, by = NULL, where = NULL) {
  # DuckDB would hand a bare condition on to Arrow, which cannot take them all.
  if (length(where) > 0) {
    where <- sql_case(paste(where, collapse = " AND "), "1", "0")
    where <- c("WHERE", where, "= 1")
  }
  selected <- toString(paste(columns, "AS", names(columns)))
  by <- if (length(by) > 0) c("GROUP BY", toString(by))
  paste(c("SELECT", selected, "FROM", from, where, by), collapse = " ")
}

sql_limit <- function(select, n, db) {
  if (db$has_limit) {
    sprintf("%s LIMIT %.0f", select, n)
  } else {
    sub("SELECT", sprintf("SELECT TOP %.0f", n), select, fixed = TRUE)
  }
}

subquery <- function(sql, name = "q") sprintf("(%s) %s", sql, name)

# A query in `stages`, each of which reads the `previous_stage`. SQLite cannot
# parse many nested subqueries.
sql_stages <- function(stages) {
  last <- length(stages)
  names <- paste0("isoroc_stage_", seq_len(last - 1))
  # The first stage holds the user's query, and is left as it is.
  for (i in seq_along(names)) {
    stages[[i + 1]] <- sub(previous_stage, names[[i]], stages[[i + 1]])
  }
  steps <- sprintf("%s AS (%s)", names, stages[-last])
  paste("WITH", toString(steps), stages[[last]])
}

previous_stage <- "<previous>"
