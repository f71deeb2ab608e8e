# Many distinct scores, in a table that is too large to sort.
#
# A query cuts the scores' range at some knots, and each piece into equal bins.
# The first knots follow the table's first rows, which is usually enough. While
# any bin is heavy, another query puts its knots there and adds more cuts.

count_in_bins <- function(source, range, budget) {
  n_groups <- nrow(source$key)
  scores <- sql_select(c(s = "s"), source$from)
  first <- run_query(source$db, sql_limit(scores, budget %/% 40, source$db))
  sample <- as.double(first$s)
  if (length(sample) == 0 || anyNA(sample)) {
    abort_changed()
  }
  pieces <- pieces_of_sample(sample, range)
  left <- budget - length(sample)
  bins <- NULL
  for (pass in 1:6) {
    cell <- sql_bin(pieces, 0.35 * left / n_groups, source$db)
    found <- count_cells(source, cell, left)
    if (is.null(found)) {
      break
    }
    left <- left - sum(vapply(found, nrow, 0))
    bins <- if (is.null(bins)) found else Map(join_cuts, bins, found)
    heavy <- vctrs::vec_rbind(!!!lapply(bins, heavy_bins, n_groups / budget))
    # Each knot costs a row in each group.
    n_knots <- min(left / 16 / n_groups, 64)
    if (nrow(heavy) == 0 || n_knots < 1) {
      break
    }
    pieces <- pieces_of_heavy(heavy, floor(n_knots))
  }
  bins %||%
    abort_isoroc(
      sprintf(
        "The scores of %s do not fit in %s rows.",
        count_of(n_groups, "group"),
        format_count(max_rows())
      ),
      i = "Raise `options(isoroc.max_rows)`."
    )
}

# The bins of several scores that hold over ten times a `fair` share.
heavy_bins <- function(bins, fair) {
  bins$share <- proportions(bins$pos + bins$neg)
  bins[bins$low < bins$high & bins$share > 10 * (fair + 1 / sum(bins$n)), ]
}

# Pieces are `knots`, and between each two a `share` of the bins. The tails get
# more than their due, since their scores are the least evenly spread.
pieces_of_sample <- function(sample, range) {
  marks <- c(0.007, 0.1, 0.5, 0.9, 0.993)
  inner <- stats::quantile(unique(sample), marks, names = FALSE, type = 1)
  knots <- as_knots(c(range, inner))
  list(knots = knots, share = diff(stats::ecdf(sample)(knots)) + 0.05)
}

# The ends of `n` of the `heavy` bins, at equal steps of their weight. Scores
# pile up near 0 and, if they are probabilities, near 1.
pieces_of_heavy <- function(heavy, n) {
  heavy <- heavy[order(heavy$low), ]
  passed <- cumsum(proportions(heavy$share))
  picked <- heavy[findInterval((seq_len(n) - 0.5) / n, passed) + 1, ]
  ends <- range(heavy$low, heavy$high)
  knots <- as_knots(c(ends, picked$low, picked$high, 0, 1))
  share <- mapply(knots[-length(knots)], knots[-1], FUN = function(from, to) {
    sum(heavy$share[heavy$low < to & heavy$high > from])
  })
  list(knots = knots, share = share + 1e-12)
}

# Finite, with room to subtract them.
within_range <- function(x) pmin(pmax(x, -1e300), 1e300)

as_knots <- function(x) sort(unique(within_range(x)))

# SQL for the number of the bin, of about `n`, that holds `s`.
sql_bin <- function(pieces, n, db) {
  knots <- pieces$knots
  sizes <- floor(n * proportions(pieces$share))
  starts <- cumsum(c(1, sizes + 1))
  log <- sql_log(db)
  inside <- vapply(seq_along(sizes), FUN.VALUE = "", function(i) {
    scale <- even_scale(knots[i + 0:1], log)
    slope <- sql_double(within_range(sizes[[i]] / diff(scale$ends)), db)
    from <- sql_double(scale$ends[[1]], db)
    sprintf("%.0f + (%s - %s) * %s", starts[i], scale$sql, from, slope)
  })
  leaves <- c("0", inside, sprintf("%.0f", starts[[length(starts)]]))
  # Engines round a cast in different ways, but any of them keeps the order.
  sprintf("CAST(%s AS INTEGER)", sql_search(sql_double(knots, db), leaves))
}

# The engine's logarithm: its `name`, and R's function `of` the same base.
sql_log <- function(db) {
  # LOG() is natural in RSQLite's extension, and to base 10 in SQLite itself.
  asked <- if (db$log == "LOG") run_query(db, "SELECT LOG(1e1) AS x")$x
  list(name = db$log, of = function(x) log(x) * (asked %||% log(10)) / log(10))
}

# The scale on which to cut a piece, with its `ends` there: the logit or the
# logarithm if it spans orders of magnitude, and otherwise the score itself.
even_scale <- function(ends, log) {
  if (all(ends >= 0 & ends <= 1)) {
    sql <- "(s + 1e-300) / (1 - s + 1e-18)"
    sizes <- (ends + 1e-300) / (1 - ends + 1e-18)
  } else {
    sql <- "ABS(s) + 1e-300"
    sizes <- abs(ends) + 1e-300
  }
  if (prod(sign(ends)) < 0 || max(sizes) < 8 * min(sizes)) {
    return(list(sql = "s", ends = ends))
  }
  list(sql = sprintf("%s(%s)", log$name, sql), ends = log$of(sizes))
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

# One group's bins, with the cuts of both `a` and `b`.
join_cuts <- function(a, b) {
  lows <- c(a$low, b$low)
  kept <- match(sort(unique(lows), decreasing = TRUE), lows)
  highs <- sort(unique(c(a$high, b$high)), decreasing = TRUE)
  if (length(highs) != length(kept) || sum(a$n) != sum(b$n)) {
    abort_changed()
  }
  counts <- lapply(c(n = "n", pos = "pos", neg = "neg"), function(name) {
    undo_running_sum(c(cumsum(a[[name]]), cumsum(b[[name]]))[kept])
  })
  new_table(low = lows[kept], high = highs, !!!counts)
}
