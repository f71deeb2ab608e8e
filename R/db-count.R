# Counting one score's cases in the engine. `source$from` has the groups, the
# score `s`, `p` for whether the case is positive, any weight `w`, and any
# number `k` of cases that a weighted row counts.

# The groups' columns and then these, to be selected as they are. What is
# `sent` to R lacks the columns that serve only to group by.
with_groups <- function(source, ..., sent = FALSE) {
  groups <- if (sent) unname(source$groups) else source$by_group
  rlang::set_names(as.character(c(groups, ...)))
}

# The weight of each class in a set of rows.
sql_class_sums <- function(source) {
  times <- if (has_weights(source)) " * w" else ""
  c(pos = sprintf("SUM(p%s)", times), neg = sprintf("SUM((1 - p)%s)", times))
}

# Whether the pairs of a group and a score number at most `most`. The first rows
# usually rule that out, which saves a costly query.
has_few_scores <- function(source, most) {
  pair <- with_groups(source, "s")
  count_pairs <- function(from) {
    pairs <- sql_limit(sql_select(pair, from, by = pair), most + 1, source$db)
    query <- sql_select(c(n = "COUNT(*)"), subquery(pairs, "d"))
    as.double(run_query(source$db, query)$n)
  }
  first <- sql_limit(sql_select(pair, source$from), 1.25 * most, source$db)
  count_pairs(subquery(first, "f")) <= most && count_pairs(source$from) <= most
}

# For each group, a bin for each value of the SQL `cell`: its `low` and `high`
# score, `n` rows with `n_pos` positive, and the weights `pos` and `neg`. NULL
# if they exceed `limit`.
count_cells <- function(source, cell, limit) {
  # Without weights the negatives follow from `n`, which spares the engine.
  sums <- c(n_pos = "SUM(p)", if (has_weights(source)) sql_class_sums(source))
  totals <- c(n = sprintf("%s(s)", source$db$count), sums)
  if (!is.null(source$copies)) {
    totals[c("n", "n_pos")] <- c("SUM(k)", "SUM(p * k)")
  }
  used <- c(if (has_weights(source)) "w", if (!is.null(source$copies)) "k")
  query <- sql_by_cell(source, cell, used, totals)
  bins <- fetch_counts(source, sql_limit(query, limit + 1, source$db))
  bins$pos <- bins[["pos"]] %||% bins$n_pos
  bins$neg <- bins[["neg"]] %||% (bins$n - bins$pos)
  if (nrow(bins) <= limit) {
    lapply(split_by_group(bins, source), cpp_join_bins, NULL)
  }
}

# For each group and `cell`: its `low` and `high` score, and some `totals` of
# `p` and of the further columns that are `used`.
sql_by_cell <- function(source, cell, used, totals) {
  columns <- c(with_groups(source, "s", "p", used), cell = cell)
  cells <- subquery(sql_select(columns, source$from), "c")
  sent <- c(with_groups(source, sent = TRUE), low = "MIN(s)", high = "MAX(s)")
  sql_select(c(sent, totals), cells, with_groups(source, "cell"))
}

# A query's numbers as doubles, and its groups as their rows of the key.
fetch_counts <- function(source, query) {
  found <- fetch_rows(source, query)
  groups <- unname(source$groups)
  counts <- lapply(found[setdiff(names(found), groups)], function(x) {
    as.double(x) + 0
  })
  key <- rlang::set_names(found[groups], names(source$groups))
  group <- match_keys(key, source$key)
  # No missing value may reach the core. Only the last cut has nothing `below`.
  missing <- anyNA(counts[names(counts) != "below"], recursive = TRUE)
  if (anyNA(group) || missing || any(is.nan(counts$below))) {
    abort_changed()
  }
  new_table(group = group, !!!counts)
}

split_by_group <- function(counts, source) {
  split(counts, factor(counts$group, seq_len(nrow(source$key))))
}
