# A hull from a lazy table.
#
# Few distinct scores are counted one by one. Many are counted in bins that
# report their lowest and highest score, so every threshold is a real score with
# exact counts.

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
  source$ranges <- merged$ranges
  if (is.null(cases$missing)) {
    source$from <- source$from_complete
  }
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
  bins <- if (size <= budget || has_few_scores(source, budget)) {
    count_cells(source, "s", source$from, budget) %||% abort_changed()
  }
  if (is.null(bins) && nrow(key) == 1) {
    first <- sql_select(c(s = "s"), source$from, limit = floor(budget / 40))
    smooth <- count_smoothly(
      source,
      run_query(source$con, first)$s,
      source$ranges[[score]],
      floor(budget / 2)
    )
    bins <- smooth$bins
    budget <- budget - floor(budget / 40) - smooth$rows
  }
  bins <- bins %||% count_in_bins(source, budget)
  if (direction == "lower") {
    bins[c("low", "high")] <- 0 - bins[c("high", "low")]
  }
  lapply(split(bins, factor(bins$group, seq_len(nrow(key)))), join_overlaps)
}

# Whether the pairs of a group and a score number at most `most`. The first rows
# usually rule that out, which saves a costly query.
has_few_scores <- function(source, most) {
  pair <- c(rlang::set_names(unname(source$groups)), s = "s")
  count_pairs <- function(from) {
    pairs <- sql_select(pair, from, by = pair, limit = most + 1)
    query <- sql_select(c(n = "COUNT(*)"), subquery(pairs, "d"))
    as.double(run_query(source$con, query)$n)
  }
  first <- subquery(sql_select(pair, source$from, limit = 2 * most), "f")
  count_pairs(first) <= most && count_pairs(source$from) <= most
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
  positive <- as.logical(cases$is_positive)
  expected <- c(sum(cases$weights[positive]), sum(cases$weights[!positive]))
  if (any(abs(c(sum(bins$pos), sum(bins$neg)) - expected) > 1e-9 * expected)) {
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
