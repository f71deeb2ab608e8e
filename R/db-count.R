# Counting one score's cases in the engine. `source$from` has the groups, the
# score `s`, `p` for whether the case is positive, and any weight `w`.

# The groups' columns and then these, to be selected as they are.
with_groups <- function(source, ...) {
  rlang::set_names(c(unname(source$groups), ...))
}

# The weight of each class in a set of rows.
sql_class_sums <- function(source) {
  times <- if (is_weighted(source)) " * w" else ""
  c(pos = sprintf("SUM(p%s)", times), neg = sprintf("SUM((1 - p)%s)", times))
}

# Whether the pairs of a group and a score number at most `most`. The first rows
# usually rule that out, which saves a costly query.
has_few_scores <- function(source, most) {
  pair <- with_groups(source, "s")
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
  groups <- with_groups(source)
  cells <- sql_select(
    c(groups, cell = cell, s = "s", p = "p", w = if (is_weighted(source)) "w"),
    from
  )
  # Without weights the negatives follow from `n`, which spares the engine.
  sums <- sql_class_sums(source)[c("pos", if (is_weighted(source)) "neg")]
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

# For each bin, the sum of `x` over its group.
group_total <- function(x, bins) stats::ave(x, bins$group, FUN = sum)

abort_changed <- function() {
  abort_isoroc(
    "The table gave different rows to different queries.",
    i = "Use a table or query that stays the same while the hull is built."
  )
}
