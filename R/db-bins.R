# Bins for any scores. A first query bins on a logarithmic scale that needs no
# knowledge of them, and each later one splits the bins that hold too much.

# Scores pile up near 0 and, if they are probabilities, near 1. Those two and
# the infinities get cells of their own.
sql_log_cell <- function(per_unit, con) {
  name <- sql_log(con)$name
  step <- function(offset, x) {
    logarithm <- sprintf(x, name)
    sprintf("%d + FLOOR(%s * %s)", offset, sql_double(per_unit, con), logarithm)
  }
  sprintf(
    "CAST(%s AS INTEGER)",
    sql_case(
      c(
        "s > 0 AND s < 1",
        paste("s =", c("0", "1", sql_double(c(-Inf, Inf), con))),
        "s > 1"
      ),
      c(
        step(0L, "%s(s / (1 - s))"),
        -10000,
        10000,
        -40000,
        40000,
        step(20000L, "%s(s)")
      ),
      step(-20000L, "(0 - %s(0 - s))")
    )
  )
}

count_in_bins <- function(source, budget) {
  n_groups <- nrow(source$key)
  coarse <- sql_log_cell(min(budget / 1000 / n_groups, 8), source$con)
  bins <- count_cells(source, coarse, source$from, budget / 4) %||%
    abort_isoroc(
      sprintf(
        "The scores of %s do not fit in %s rows.",
        count_of(n_groups, "group"),
        format_count(max_rows())
      ),
      i = "Raise `options(isoroc.max_rows)`."
    )
  bins$coarse <- bins$cell
  budget <- budget - nrow(bins)
  fair <- n_groups / (0.6 * budget)
  for (pass in 1:5) {
    plan <- plan_splits(
      bins,
      heavy = if (pass == 1) 0 else 4 * fair,
      fair,
      0.6 * budget
    )
    if (nrow(plan$ranges) == 0) {
      break
    }
    parts <- split_ranges(
      source,
      coarse,
      plan$ranges,
      first_cell = max(bins$cell) + 1,
      budget
    )
    if (sum(parts$n) != sum(bins$n[plan$replaced])) {
      abort_changed()
    }
    budget <- budget - nrow(parts)
    bins <- vctrs::vec_rbind(bins[!plan$replaced, ], parts)
  }
  bins
}

# The `ranges` to split, each into equal `pieces`, and which bins that
# `replaced`. All groups share the plan. A piece should hold a share `fair` of
# its group; a rare class counts for more, in case rules are made for another
# prevalence.
plan_splits <- function(bins, heavy, fair, budget) {
  share_of <- function(x) {
    total <- group_total(x, bins)
    ifelse(total > 0, x / total, 0)
  }
  share <- share_of(bins$pos + bins$neg)
  mass <- 0.7 * share + 0.15 * (share_of(bins$pos) + share_of(bins$neg))
  by_score <- order(bins$low)
  cell <- match(bins$cell, unique(bins$cell[by_score]))
  is_heavy <- tabulate(cell[share > heavy & bins$low < bins$high], max(cell)) >
    0
  coarse <- bins$coarse[match(seq_along(is_heavy), cell)]
  # Heavy neighbours are split as one range, which keeps the plan short.
  starts <- c(TRUE, !is_heavy[-length(is_heavy)] | diff(coarse) != 0)
  range <- ifelse(is_heavy, cumsum(starts & is_heavy), NA)[cell]
  rows <- unname(split(seq_along(range), range))
  each <- function(x, f) vapply(rows, function(i) f(x[i]), 0)
  ranges <- new_table(
    coarse = each(bins$coarse, min),
    low = each(bins$low, min),
    high = each(bins$high, max),
    mass = each(mass, sum),
    groups = each(bins$group, function(x) length(unique(x)))
  )
  # The engine tries a row against each range of its coarse cell.
  kept <- stats::ave(-ranges$mass, ranges$coarse, FUN = function(x) {
    rank(x, ties.method = "first")
  }) <=
    16
  pieces <- ranges$mass / ranges$groups / fair * if (heavy > 0) 4 else 1
  ranges$pieces <- floor(
    pieces * min(1, budget / sum((pieces * ranges$groups)[kept]))
  )
  kept <- kept & ranges$pieces > 1
  list(ranges = ranges[kept, ], replaced = range %in% which(kept))
}

split_ranges <- function(source, coarse, ranges, first_cell, budget) {
  con <- source$con
  base <- first_cell + cumsum(ranges$pieces) - ranges$pieces
  scale <- pmin((ranges$pieces - 0.5) / (ranges$high - ranges$low), 1e300)
  number <- function(x) sql_as_double(sql_double(x, con), con)
  with <- sprintf(
    "WITH isoroc_plan (k, lo, hi, factor, base) AS (VALUES %s)",
    toString(sprintf(
      "(%.0f, %s, %s, %s, %.0f)",
      ranges$coarse,
      number(ranges$low),
      number(ranges$high),
      number(scale),
      base
    ))
  )
  keyed <- subquery(
    sprintf("SELECT q.*, %s AS coarse FROM %s", coarse, source$from),
    "t"
  )
  # CROSS JOIN makes SQLite read the table once, and look the plan up.
  from <- paste(
    keyed,
    "CROSS JOIN isoroc_plan WHERE coarse = k AND s >= lo AND s <= hi"
  )
  parts <- count_cells(
    source,
    "base + CAST(FLOOR((s - lo) * factor) AS INTEGER)",
    from,
    budget,
    with
  ) %||%
    abort_changed()
  parts$coarse <- ranges$coarse[findInterval(parts$cell, base)]
  parts
}
