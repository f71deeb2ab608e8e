# Counting one score of a table, in the way that its size allows.

# Each group's usable `rows`, their `weight`, and how many of them are `pos`.
group_sizes <- function(by_group, weigh = case_weights) {
  each <- function(f) vapply(by_group, function(own) sum(f(own)), 0)
  new_table(
    rows = each(function(own) own$rows),
    weight = each(weigh),
    pos = each(function(own) own$rows[own$is_positive == 1])
  )
}

# The usable rows, as db-count.R takes them, with any further columns.
sql_scored_rows <- function(source, score, ...) {
  positive <- sql_case(source$where$positive, source$db$one, "0")
  columns <- c(with_groups(source), s = score, p = positive, w = source$weight)
  where <- c(source$where$has_label, source$where$usable)
  subquery(sql_select(
    c(columns, k = source$copies, ...),
    source$from,
    where = where
  ))
}

# For each group, its `bins`: a table of `low`, `high`, `pos` and `neg`, in
# oriented scores and highest first. count_sorted() gives more.
count_scores <- function(score, source, direction) {
  source$from <- sql_scored_rows(source, score)
  budget <- max_rows()
  size <- sum(source$sizes$rows)
  if (size <= budget || has_few_scores(source, budget)) {
    bins <- count_cells(source, "s", budget) %||% abort_changed()
  } else if (size <= max_sorted()) {
    # R has had a row for each group and class already.
    return(count_sorted(source, direction, budget - 2 * nrow(source$key)))
  } else {
    bins <- count_in_bins(source, source$ranges[[score]], budget)
  }
  lapply(bins, function(own) {
    if (direction == "lower") {
      own <- own[rev(seq_len(nrow(own))), ]
      own[c("low", "high")] <- 0 - own[c("high", "low")]
    }
    list(bins = own)
  })
}
