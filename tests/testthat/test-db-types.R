skip_on_cran()

# Every type of column in every role: SQL against R on the fetched rows.
con <- local_connection()

decimals <- c("0.1", "0.3", "0.7", "1.1", "2.3", "16.9")
doubles <- c("0.3", "0.30000000000000004", "0.7", "1e-30", "2.5e20", "0")
wholes <- c("0", "1", "2", "7", "100")
words <- c("a", "A", "a ", "\u00e1", "it's \\", "", "1", "NULL")
days <- c("1969-12-31", "2024-02-29", "2024-03-31")
moments <- paste(
  days[c(1, 3, 3, 3)],
  c("23:59:59", "01:30:00", "01:30:00.25", "01:30:00.123456")
)
special <- c("NaN", "Infinity", "-Infinity")
grades <- c("low", "High", "top")
enum <- "ENUM('low', 'High', 'top')"

types <- switch(
  engine,
  sqlite = list(
    REAL = doubles,
    NUMERIC = decimals,
    INTEGER = wholes,
    TEXT = words,
    `TEXT COLLATE NOCASE` = words,
    `TEXT COLLATE RTRIM` = words,
    DATE = days
  ),
  duckdb = rlang::list2(
    DOUBLE = c(doubles, special),
    FLOAT = c(decimals, special),
    `DECIMAL(5, 2)` = decimals,
    `DECIMAL(30, 20)` = decimals,
    TINYINT = wholes,
    BIGINT = c(wholes, "4000000001"),
    BOOLEAN = c("true", "false"),
    VARCHAR = words,
    `VARCHAR COLLATE NOCASE.NOACCENT` = words,
    !!enum := grades,
    DATE = days,
    TIMESTAMP = moments,
    TIMESTAMPTZ = paste0(moments, "+05:30")
  ),
  postgres = list(
    `double precision` = c(doubles, special),
    real = c(decimals, special),
    probability = decimals,
    `numeric(5, 2)` = c(decimals, "NaN"),
    smallint = wholes,
    bigint = c(wholes, "4000000001"),
    boolean = c("true", "false"),
    text = words,
    citext = words,
    `char(8)` = words,
    `text COLLATE caseless` = words,
    grade = grades,
    date = days,
    timestamp = moments,
    timestamptz = paste0(moments, "+05:30")
  ),
  mariadb = rlang::list2(
    DOUBLE = doubles,
    FLOAT = decimals,
    `DECIMAL(5, 2)` = decimals,
    SMALLINT = wholes,
    BIGINT = c(wholes, "4000000001"),
    BOOLEAN = c("1", "0"),
    `VARCHAR(8)` = words,
    `CHAR(8) CHARACTER SET latin1` = words,
    TEXT = words,
    !!enum := grades,
    DATE = days,
    `DATETIME(6)` = moments,
    `TIMESTAMP(6) NULL` = moments[-1]
  ),
  trino = list(
    DOUBLE = c(doubles, special),
    REAL = c(decimals, special),
    `DECIMAL(5, 2)` = decimals,
    INTEGER = wholes,
    BOOLEAN = c("true", "false"),
    VARCHAR = words,
    `CHAR(8)` = words,
    DATE = days
  ),
  spark = list(
    DOUBLE = c(doubles, special),
    FLOAT = c(decimals, special),
    `DECIMAL(5, 2)` = decimals,
    BIGINT = c(wholes, "4000000001"),
    BOOLEAN = c("true", "false"),
    STRING = words,
    DATE = days,
    TIMESTAMP = paste0(moments, "+05:30")
  )
)

if (route == "redshift") {
  # Redshift has no enums. With 15 digits, R cannot see the second double.
  types$grade <- NULL
  types$`double precision` <- c(doubles[-2], special)
}
if (engine == "postgres") {
  for (statement in c(
    "CREATE EXTENSION citext",
    "CREATE DOMAIN probability AS real",
    paste("CREATE TYPE grade AS", enum),
    "CREATE COLLATION caseless
      (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
  )) {
    DBI::dbExecute(con, statement)
  }
}

# `x` has all the values of the type, and `two` the first two.
typed_table <- function(type, values, n = 240) {
  db <- new_db(engine)
  draw <- function(values) {
    text <- sample(rep_len(c(sql_text(values, db), "NULL"), n))
    cast <- engine %in% c("spark", "postgres", "trino")
    if (cast) {
      sprintf("CAST(%s AS %s)", text, sub(" COLLATE.*", "", type))
    } else {
      text
    }
  }
  y <- stats::rbinom(n, 1, 0.5)
  s <- round(100 * (stats::rnorm(n) + y))
  rows <- toString(sprintf(
    "(%d, %d, %.0f, %s, %s)",
    seq_len(n),
    y,
    s,
    draw(values),
    draw(values[1:2])
  ))
  name <- new_table_name()
  statements <- if (engine == "spark") {
    sprintf(
      "CREATE TEMPORARY VIEW %s (id, y, s, x, two) AS VALUES %s",
      name,
      rows
    )
  } else {
    columns <- sprintf("id INT, y INT, s INT, x %1$s, two %1$s", type)
    c(
      sprintf("CREATE TABLE %s (%s)", name, columns),
      sprintf("INSERT INTO %s VALUES %s", name, rows)
    )
  }
  lapply(statements, DBI::dbExecute, conn = con)
  dplyr::tbl(con, name)
}

fetch <- function(lazy) {
  in_order <- function(data) data[order(data$id), ]
  local <- in_order(dplyr::collect(lazy))
  if (engine == "spark" && inherits(local$x, "POSIXct")) {
    # sparklyr's own fractions of a second are wrong.
    true <- dplyr::mutate(lazy, true = dbplyr::sql("CAST(x AS DOUBLE)"))
    local$x <- .POSIXct(in_order(dplyr::collect(true))$true, "UTC")
  }
  local
}

expect_same_hull <- function(make, lazy, local) {
  curves <- lapply(list(lazy, local), function(data) {
    as.list(plain_text(tidy(quietly(make(data)), "curve")))
  })
  expect_equal(curves[[1]], curves[[2]], tolerance = 1e-14)
}

# Row by row, and then counted.
expect_same_decisions <- function(rule, lazy, local) {
  expected <- as.character(quietly(predict(rule, local)))
  testthat::expect_gt(length(unique(expected)), 2)
  decided <- augment(rule, lazy)
  # Without the table, SQL cannot know that a score is TRUE or FALSE.
  if (!is.logical(local$x)) {
    decided <- dplyr::mutate(decided, bare = !!as_sql(rule, con))
  }
  decided <- dplyr::collect(decided)
  for (column in intersect(c(".decision", "bare"), names(decided))) {
    expect_identical(decided[[column]][order(decided$id)], expected)
  }
  counts <- lapply(list(lazy, local), function(data) {
    glance(quietly(assess(rule, data, na_rm = TRUE)))[c(cells, "n_dropped")]
  })
  expect_equal(counts[[1]], counts[[2]])
}

for (type in names(types)) {
  test_that(paste("SQL and R agree on", type), {
    withr::local_seed(match(type, names(types)))
    lazy <- typed_table(type, types[[type]])
    local <- fetch(lazy)
    x <- local$x
    values <- unique(x[!is.na(x)])

    grouped <- function(data) roc_hull(dplyr::group_by(data, x), y, s)
    expect_same_hull(grouped, lazy, local)
    # Each group has thresholds of its own, and the last has no rule.
    rules <- quietly(rule_max_abstention(grouped(local), 0.4))
    expect_same_decisions(rules[-length(rules)], lazy, local)
    expect_same_decisions(rules[length(rules)], lazy, local)

    if (!inherits(x, c("Date", "POSIXct"))) {
      positive <- as.vector(unwrap(stats::na.omit(local$two)[1], "two"))
      labelled <- function(data) roc_hull(data, two, s, positive, na_rm = TRUE)
      expect_same_hull(labelled, lazy, local)
    }

    if (!is_words(x) && !is.logical(x)) {
      watched <- lapply(list(lazy, local), function(data) {
        tidy(monitor(rules[[1]], data, x, na_rm = TRUE))
      })
      expect_equal(watched[[1]], watched[[2]])
    }

    if (is_words(x)) {
      design <- transform(local, x = ordered(as.vector(x), as.vector(values)))
      hull <- quietly(roc_hull(design, y, x, na_rm = TRUE))
      ends <- as.vector(values)[c(length(values), 1)]
      expect_same_decisions(rule_manual(hull, ends[1], ends[2]), lazy, local)
    } else if (!inherits(x, c("Date", "POSIXct"))) {
      scored <- function(data) roc_hull(data, y, x, na_rm = TRUE)
      expect_same_hull(scored, lazy, local)
      weighted <- function(data) {
        roc_hull(data, y, s, weights = two, na_rm = TRUE)
      }
      expect_same_hull(weighted, lazy, local)
      # Every value is a threshold once.
      hull <- quietly(scored(local))
      values <- sort(as.double(values))
      for (i in seq_len(ceiling(length(values) / 2))) {
        rule <- rule_manual(hull, rev(values)[[i]], values[[i]])
        expect_same_decisions(rule, lazy, local)
      }
    }
  })
}
