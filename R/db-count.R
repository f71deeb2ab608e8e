# Counting one score's cases in the engine. `source$from` has the groups, the
# score `s`, `p` for whether the case is positive, and any weight `w`.

is_weighted <- function(source) !is.null(source$columns$weights)

# Whether the pairs of a group and a score number at most `most`. The first rows
# usually rule that out, which saves a costly query.
has_few_scores <- function(source, most) {
  pair <- c(rlang::set_names(unname(source$groups)), s = "s")
  count_pairs <- function(from, limit = NULL) {
    pairs <- sql_select(pair, from, by = pair, limit = limit)
    query <- sql_select(c(n = "COUNT(*)"), subquery(pairs, "d"))
    as.double(run_query(source$con, query)$n)
  }
  first <- subquery(sql_select(pair, source$from, limit = 1.25 * most), "f")
  count_pairs(first) <= most && count_pairs(source$from, most + 1) <= most
}

# A row for each group and value of the SQL `cell`; NULL if there are more than
# `limit`.
count_cells <- function(source, cell, from, limit, with = NULL) {
  groups <- rlang::set_names(unname(source$groups))
  cells <- sql_select(
    c(groups, cell = cell, s = "s", p = "p", w = if (is_weighted(source)) "w"),
    from
  )
  sums <- if (is_weighted(source)) {
    c(pos = "SUM(p * w)", neg = "SUM((1 - p) * w)")
  } else {
    c(pos = "SUM(p)")
  }
  query <- sql_select(
    c(
      groups,
      cell = "cell",
      low = "MIN(s)",
      high = "MAX(s)",
      n = "COUNT(*)",
      sums
    ),
    subquery(cells, "c"),
    c(groups, "cell"),
    limit = limit + 1
  )
  bins <- fetch_counts(source, paste(with, query))
  bins$neg <- bins[["neg"]] %||% (bins$n - bins$pos)
  if (nrow(bins) <= limit) bins
}

# A query's numbers as doubles, and its groups as their rows of the key.
fetch_counts <- function(source, query) {
  found <- run_query(source$con, query)
  groups <- unname(source$groups)
  counts <- lapply(found[setdiff(names(found), groups)], function(x) {
    as.double(x) + 0
  })
  group <- match_keys(
    rlang::set_names(found[groups], names(source$groups)),
    source$key
  )
  if (anyNA(group)) {
    abort_changed()
  }
  new_table(group = group, !!!counts)
}

split_by_group <- function(counts, source) {
  split(counts, factor(counts$group, seq_len(nrow(source$key))))
}

abort_changed <- function() {
  abort_isoroc(
    "The table gave different rows to different queries.",
    i = "Use a table or query that stays the same while the hull is built."
  )
}
