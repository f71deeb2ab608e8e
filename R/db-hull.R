# A hull from a lazy table.
#
# Few distinct scores are counted one by one. Many are counted in bins that
# report their lowest and highest score, so every threshold is a real score with
# exact counts. A first query bins on a logarithmic scale that needs no
# knowledge of the scores. Each later one splits the bins that hold too much.

lazy_hulls <- function(
  data,
  selections,
  positive,
  direction,
  na_rm,
  frequency
) {
  sample <- peek(data)
  columns <- select_cases(sample, selections)
  source <- lazy_source(data, sample, columns, dplyr::group_vars(data))
  merged <- merge_cases(source, frequency = frequency)
  cases <- read_columns(
    merged$data,
    columns,
    na_rm,
    positive = positive,
    frequency = frequency,
    merged = merged
  )
  source$where <- usable_rows(source, merged$data[[columns$truth]], cases)
  groups <- data_groups(merged$data)
  bins <- lapply(
    source$scores,
    count_scores,
    source,
    groups$key,
    sum(complete_cases(cases)$rows),
    direction
  )
  map_models(columns$score, groups, function(score, rows) {
    own <- complete_cases(cases, rows)
    group <- match_keys(
      merged$data[c(rows, 1)[[1]], names(groups$key)],
      groups$key
    )
    about <- new_about(
      cases$classes,
      direction,
      columns = utils::modifyList(columns, list(score = score)),
      sampling = cases$sampling
    )
    warn_if_reversed(hull_of_bins(bins[[score]][[group]], about, own))
  })
}

# SQL for whether a row is `positive`, and the conditions that it is `usable`.
usable_rows <- function(source, truth, cases) {
  side <- function(positive) {
    values <- unique(truth[
      as.logical(cases$is_positive) == positive & !is.na(truth)
    ])
    tests <- vapply(
      seq_along(values),
      function(i) sql_equals("y", values[i], source$con),
      ""
    )
    sprintf(
      "(%s)",
      paste(c(tests, if (length(tests) == 0) "1 = 0"), collapse = " OR ")
    )
  }
  list(
    positive = side(TRUE),
    usable = c(
      if (!is.null(cases$missing)) {
        c(
          sprintf("(%s OR %s)", side(TRUE), side(FALSE)),
          paste(source$scores, "IS NOT NULL")
        )
      },
      if (!is.null(source$columns$weights)) "w > 0"
    )
  )
}

# For each group, a table of `low`, `high`, `pos` and `neg`, in oriented scores.
count_scores <- function(score, source, key, size, direction) {
  source$key <- key
  source$from <- subquery(sql_select(
    c(
      rlang::set_names(unname(source$groups)),
      s = score,
      p = sql_case(source$where$positive, "1", "0"),
      w = if (!is.null(source$columns$weights)) "w"
    ),
    source$from,
    where = source$where$usable
  ))
  budget <- max_rows()
  bins <- NULL
  if (size <= budget || looks_discrete(source, budget / 2)) {
    limit <- if (size <= budget) budget else budget / 2
    bins <- count_cells(source, "s", source$from, limit)
    budget <- budget - limit
  }
  bins <- bins %||% count_in_bins(source, budget)
  if (direction == "lower") {
    bins[c("low", "high")] <- 0 - bins[c("high", "low")]
  }
  lapply(split(bins, factor(bins$group, seq_len(nrow(key)))), join_overlaps)
}

looks_discrete <- function(source, most) {
  first <- sql_select(c(s = "s"), source$from, limit = 2 * most)
  as.double(
    run_query(
      source$con,
      sql_select(c(n = "COUNT(DISTINCT s)"), subquery(first))
    )$n
  ) <=
    most
}

# A row for each group and value of the SQL `cell`; NULL if there are more than
# `limit`.
count_cells <- function(source, cell, from, limit, with = NULL) {
  weighted <- !is.null(source$columns$weights)
  groups <- rlang::set_names(unname(source$groups))
  cells <- sql_select(
    c(groups, cell = cell, s = "s", p = "p", w = if (weighted) "w"),
    from
  )
  sums <- if (weighted) {
    c(pos = "SUM(p * w)", neg = "SUM((1 - p) * w)")
  } else {
    c(pos = "SUM(p)")
  }
  found <- run_query(
    source$con,
    paste(
      with,
      sql_select(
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
    )
  )
  if (nrow(found) > limit) {
    return(NULL)
  }
  counts <- lapply(found[setdiff(names(found), groups)], function(x) {
    as.double(x) + 0
  })
  counts$neg <- counts$neg %||% (counts$n - counts$pos)
  group <- match_keys(
    rlang::set_names(found[groups], names(source$groups)),
    source$key
  )
  if (anyNA(group)) {
    abort_changed()
  }
  new_table(group = group, !!!counts)
}

abort_changed <- function() {
  abort_isoroc(
    "The table gave different rows to different queries.",
    i = "Use a table or query that stays the same while the hull is built."
  )
}

# Scores pile up near 0 and, if they are probabilities, near 1. Those two and
# the infinities get cells of their own.
sql_log_cell <- function(per_unit, con) {
  step <- function(offset, x) {
    # Any base will do.
    logarithm <- sprintf(x, if (engine_of(con) == "sqlite") "LOG" else "LN")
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
        format_count(budget)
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
    total <- stats::ave(x, bins$group, FUN = sum)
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

# Highest first. Should an engine's logarithm not quite rise, or tell -0 from 0,
# bins would overlap; joined, they are exact again.
join_overlaps <- function(bins) {
  bins <- bins[order(bins$low), ]
  apart <- bins$low > c(-Inf, cummax(bins$high))[seq_len(nrow(bins))] |
    seq_len(nrow(bins)) == 1
  sums <- rowsum(cbind(bins$pos, bins$neg, bins$n), cumsum(apart))
  joined <- new_table(
    low = bins$low[apart],
    high = cummax(bins$high)[c(apart[-1], TRUE)[seq_along(apart)]],
    pos = sums[, 1],
    neg = sums[, 2],
    n = sums[, 3]
  )
  joined[rev(seq_len(nrow(joined))), ]
}

hull_of_bins <- function(bins, about, cases) {
  expected <- sum(cases$weights)
  if (abs(sum(bins$pos, bins$neg) - expected) > 1e-9 * expected) {
    abort_changed()
  }
  hull <- hull_of_counts(bins$low, bins$pos, bins$neg, about, cases$n_dropped)
  mixed <- bins[bins$low < bins$high, ]
  if (nrow(mixed) > 0) {
    hull$bins <- as.list(bins[c("low", "high")])
    # The exact curve stays in each bin's box, whose corner is this far out.
    sides <- rates_of(
      list(tp = mixed$pos, fp = mixed$neg),
      total_of(hull$vertices)
    )
    hull$error_bound <- max(sides$tp * sides$fp / (sides$tp + sides$fp))
  }
  hull
}
