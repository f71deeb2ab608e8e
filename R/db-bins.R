# Many distinct scores, in a table that is too large to sort.
#
# A query cuts the scores' range at some knots, and each piece into equal bins.
# The first knots follow the table's first rows, which is usually enough. While
# any bin is heavy, another query puts its knots there and adds more cuts. See
# score_bins.h.

count_in_bins <- function(source, range, budget) {
  n_groups <- nrow(source$key)
  scores <- sql_select(c(s = "s"), source$from)
  first <- run_query(source$db, sql_limit(scores, budget %/% 40, source$db))
  sample <- as.double(first$s)
  if (length(sample) == 0 || anyNA(sample)) {
    abort_changed()
  }
  # LOG() is natural in RSQLite's extension, and to base 10 in SQLite itself.
  asks <- source$db$log == "LOG"
  ten <- if (asks) run_query(source$db, "SELECT LOG(1e1) AS x")$x else log(10)
  left <- budget - length(sample)
  bins <- vector("list", n_groups)
  for (pass in 1:6) {
    plan <- cpp_plan_bins(sample, range, bins, budget, left, ten)
    found <- if (!is.null(plan)) {
      count_cells(source, sql_bin(plan, source), left)
    }
    if (is.null(found)) {
      break
    }
    left <- left - sum(vapply(found, nrow, 0))
    bins <- Map(found, bins, f = function(own, earlier) {
      cpp_join_bins(own, earlier) %||% abort_changed()
    })
  }
  if (is.null(bins[[1]])) {
    abort_isoroc(
      sprintf(
        "The scores of %s do not fit in %s rows.",
        count_of(n_groups, "group"),
        format_count(max_rows())
      ),
      i = "Raise `options(isoroc.max_rows)`."
    )
  }
  bins
}

# SQL for the number of the bin that holds `s`. The scales are a BinScale's.
sql_bin <- function(plan, source) {
  sizes <- c("(s + 1e-300) / (1 - s + 1e-18)", "ABS(s) + 1e-300")
  scaled <- c("s", sprintf("%s(%s)", source$db$log, sizes))[plan$scale]
  sql <- lapply(plan, sql_double, source$db)
  starts <- sprintf("%.0f", plan$start)
  inside <- sprintf("%s + (%s - %s) * %s", starts, scaled, sql$from, sql$slope)
  leaves <- c("0", inside[-length(inside)], starts[[length(starts)]])
  # Engines round a cast in different ways, but any of them keeps the order.
  sprintf("CAST(%s AS INTEGER)", sql_search(sql$knot, leaves))
}

# A binary search among the knots, for the leaf between two of them.
sql_search <- function(knots, leaves) {
  if (length(knots) == 0) {
    return(leaves)
  }
  left <- seq_len(length(leaves) %/% 2)
  sql_case(
    paste("s <", knots[[length(left)]]),
    sql_search(knots[left[-1] - 1], leaves[left]),
    sql_search(knots[-left], leaves[-left])
  )
}
