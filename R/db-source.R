# A lazy table as a source of cases. The engine counts; R sees a bounded number
# of rows, and nothing is written.

max_rows <- function() {
  rows <- getOption("isoroc.max_rows", 200000)
  check_count(rows, "options(isoroc.max_rows)", min = 100, max = 1e8)
  rows
}

# The table under short names: `g1`, ... for the columns `keys`, `y` for the
# truth, `s1`, ... for scores, `w` for weights, `q` for the chance of a label,
# and `c1`, ... for the SQL in `cells`. Numbers are doubles, and NULL if
# missing. `from_complete` is quicker, for when nothing is missing.
lazy_source <- function(spec, table, columns, keys, cells = character()) {
  db <- table$db
  chance <- chance_column(spec, table)
  # Not every build of SQLite has LOG() and FLOOR() of its own.
  if (inherits(db$con, "SQLiteConnection")) {
    from_engine(RSQLite::initExtension(db$con))
  }
  sql <- sql_pieces(table)
  aliases <- function(x, letter) sprintf("%s%d", letter, seq_along(x))
  groups <- rlang::set_names(aliases(keys, "g"), keys)
  scores <- rlang::set_names(aliases(columns$score, "s"), columns$score)
  numeric <- rlang::set_names(as.character(columns$score), scores)
  numeric <- c(numeric, w = columns$weights, q = chance)
  numbers <- vapply(numeric, sql$number, "")
  guarded <- vapply(names(numeric), FUN.VALUE = "", function(alias) {
    sql_case(sql$missing(numeric[[alias]]), "NULL", numbers[[alias]])
  })
  by_group <- unlist(unname(Map(sql_key, list(table), keys, groups)))
  by_truth <- sql_key(table, columns$truth, "y")
  names(cells) <- aliases(cells, "c")
  renamed <- function(numbers) {
    subquery(sql_select(c(by_group, by_truth, numbers, cells), table$from))
  }
  list(
    db = db,
    from = renamed(guarded),
    from_complete = renamed(numbers),
    columns = columns,
    chance = chance,
    weight = if (!is.null(columns$weights)) "w",
    groups = groups,
    scores = scores,
    cells = names(cells),
    times = groups[vapply(table$sample[keys], is_sent_as_seconds, NA, db)],
    by_group = names(by_group),
    by_truth = names(by_truth)
  )
}

# What to group by for a column: itself, and if it may be text, its bytes, which
# no collation merges.
sql_key <- function(table, name, alias) {
  check_key_column(table, name)
  sample <- table$sample[[name]]
  column <- sql_name(name, table$db)
  if (is_sent_as_seconds(sample, table$db)) {
    column <- sprintf(table$db$seconds, column)
  }
  untyped <- table$db$engine == "sqlite" && all(is.na(sample))
  may_be_text <- is_words(sample) || untyped
  key <- c(column, if (may_be_text) sprintf(table$db$bytes, column))
  rlang::set_names(key, paste0(alias, c("", "_bytes"))[seq_along(key)])
}

is_sent_as_seconds <- function(sample, db) {
  inherits(sample, "POSIXct") && !is.null(db$seconds)
}

# The rows of a query that selects the source's groups.
fetch_rows <- function(source, query) {
  found <- run_query(source$db, query)
  found[source$times] <- lapply(found[source$times], .POSIXct, "UTC")
  found
}

has_weights <- function(source) !is.null(source$weight)

# The one counting query. It merges the rows that are alike in keys, truth,
# cells and what is missing, into at most `limit`. Returns `data` with the
# user's columns, where a score is the least of its cell; for each row its
# `cells`, its number of `rows` and `squares`, the sum of its squared weights;
# and the scores' `ranges`.
merge_cases <- function(spec, source, limit = max_rows()) {
  chances <- sql_chances(source)
  weighted <- has_weights(source)
  scores <- unname(source$scores)
  kept <- c(source$groups, "y")
  # No total is named after its column: BigQuery would group by the total.
  lows <- sprintf("%s_low", scores)
  highs <- sprintf("%s_high", scores)
  selected <- c(
    rlang::set_names(c(unname(kept), source$cells)),
    rlang::set_names(sprintf("MIN(%s)", scores), lows),
    rlang::set_names(sprintf("MAX(%s)", scores), highs),
    n = sprintf("%s(*)", source$db$count),
    chances$totals,
    if (weighted) {
      c(
        weight = "SUM(w)",
        squares = "SUM(w * w)",
        lightest = "MIN(w)",
        part = "MAX(w - FLOOR(w))"
      )
    }
  )
  by <- c(
    source$by_group,
    source$by_truth,
    source$cells,
    sprintf("CASE WHEN %s IS NULL THEN 1 END", scores),
    chances$by,
    if (weighted) "SIGN(w)"
  )
  query <- sql_select(selected, source$from, by)
  found <- fetch_rows(source, sql_limit(query, limit + 1, source$db))
  if (nrow(found) > limit) {
    abort_many_rows(source, limit)
  }
  if (any(is.nan(unlist(found[c(lows, highs)])))) {
    abort_changed()
  }
  data <- found[c(kept, lows)]
  # One score for all labels of a cell, or it would seem to tell them apart.
  cell <- vctrs::vec_group_id(found[c(source$groups, source$cells)])
  data[lows] <- lapply(data[lows], least_by, cell)
  truth <- source$columns$truth
  names(data) <- c(names(source$groups), truth, names(source$scores))
  if (!is.null(source$chance)) {
    data[[source$chance]] <- merged_chances(found, source$chance)
  }
  if (weighted) {
    check_lazy_weights(found, source$columns$weights, spec$frequency)
    data[[source$columns$weights]] <- as.double(found$weight)
  }
  extremes <- function(low, high) {
    cpp_extremes(as.double(c(found[[low]], found[[high]])), thread_count())
  }
  list(
    data = data[!duplicated(names(data))],
    cells = lapply(found[source$cells], as.integer),
    ranges = Map(extremes, rlang::set_names(lows, scores), highs),
    rows = as.double(found$n),
    squares = as.double(found$squares)
  )
}

abort_many_rows <- function(source, limit) {
  keys <- unique(c(source$columns$truth, names(source$groups), source$chance))
  by <- enumerate(backtick(keys))
  most <- format_count(limit)
  abort_isoroc(
    sprintf("Counting by %s takes more than %s rows.", by, most),
    i = sprintf("Is `%s` the column of labels?", keys[[1]]),
    i = if (length(keys) > 1) {
      "Make the other columns coarser, or raise `options(isoroc.max_rows)`."
    }
  )
}

check_lazy_weights <- function(found, name, frequency) {
  if (any(found$lightest < 0 | found$weight == Inf, na.rm = TRUE)) {
    abort_isoroc(sprintf("`%s` must be finite weights of 0 or more.", name))
  }
  if (isTRUE(frequency) && any(found$part > 0, na.rm = TRUE)) {
    abort_isoroc(sprintf(
      "`%s` must be whole numbers to count as frequencies.",
      name
    ))
  }
}

abort_changed <- function() {
  abort_isoroc(
    "The table gave different rows to different queries.",
    i = "Use a table or query that stays the same while the hull is built."
  )
}
