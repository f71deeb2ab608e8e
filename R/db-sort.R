# Many distinct scores, in a table that the engine can afford to sort.
#
# One query cuts the exact curve into short stretches of equal weight, and keeps
# their edges and the vertices of each one's own hull, its peaks. A half-plane
# that holds any cut of a stretch holds one of these. So the hull is exact, and
# each threshold of a rule is at most one stretch from the exact one.

max_sorted <- function() {
  as_numbers(
    getOption("isoroc.max_sorted", 5e6),
    "options(isoroc.max_sorted)",
    "a number of rows, 0 or more",
    function(x) x >= 0
  )
}

# For each group, the `bins` between all the cuts and the `stretches` between
# the edges; and whether the peaks are `complete`.
count_sorted <- function(source, direction, budget) {
  plan <- plan_stretches(source$sizes, budget)
  # Exact, and keeps products of weights from overflowing.
  unit <- 2^-round(log2(sum(source$sizes$weight)))
  cuts <- sql_edges_and_corners(source, direction, plan, unit)
  for (round in seq_len(plan$rounds)) {
    cuts <- sql_drop_dents(cuts, source, direction)
  }
  # Labels in a contrived order can have too many peaks, but the edges all fit.
  found <- fetch_counts(
    source,
    sprintf("%s ORDER BY edge DESC, s LIMIT %.0f", cuts, budget)
  )
  scores <- c("s", "below")
  found[scores] <- lapply(found[scores], orient, list(direction = direction))
  found[c("tp", "fp")] <- found[c("tp", "fp")] / unit
  lapply(split_by_group(found[order(-found$s), ], source), function(cuts) {
    list(
      bins = bins_between(cuts),
      stretches = bins_between(cuts[cuts$edge == 1, ]),
      complete = nrow(found) < budget
    )
  })
}

# As many `stretches` in each group as leave room for their peaks, and the
# `rounds` of sql_drop_dents() that it takes.
plan_stretches <- function(sizes, budget) {
  rows <- sizes$rows
  rarer <- pmin(sizes$pos, rows - sizes$pos)
  # How often a negative follows a positive, if the scores tell nothing.
  corners <- rarer * (1 - rarer / pmax(rows, 1))
  # A stretch has at most two edges, and a random path through it has fewer
  # peaks than this.
  needed <- function(stretches) {
    peaks <- pmin(corners, stretches * (1.2 + log1p(corners / stretches)))
    sum(pmin(rows, stretches + pmax(peaks, stretches)))
  }
  most <- last_passing(1, max(rows), function(x) needed(x) < budget)
  # A rare class keeps all its corners, in case rules make more of it.
  all_fit <- sum(pmin(rows, most + rarer)) < 0.9 * budget
  list(
    # Not whole, so that rounding does not decide where equal weights are cut.
    stretches = most - 1 / pi,
    rounds = if (all_fit) 0 else 1 + ceiling(log2(1 + max(corners) / most))
  )
}

sql_along_curve <- function(call, source, direction, frame = NULL) {
  sprintf(
    "%s OVER (%s)",
    call,
    paste(
      c(
        sql_each_group(source),
        if (direction == "higher") "ORDER BY s DESC" else "ORDER BY s",
        frame
      ),
      collapse = " "
    )
  )
}

sql_each_group <- function(source) {
  if (length(source$groups) > 0) paste("PARTITION BY", toString(source$groups))
}

# What a cut has: the scores on either side, the weight of each class above it,
# and whether it is an edge.
cut_columns <- function(source) {
  rlang::set_names(c(unname(source$groups), "s", "below", "tp", "fp", "edge"))
}

sql_edges_and_corners <- function(source, direction, plan, unit) {
  con <- source$con
  keys <- rlang::set_names(c(unname(source$groups), "s"))
  weight <- function(class) {
    sum <- sprintf("SUM(%s%s)", class, if (is_weighted(source)) " * w" else "")
    paste(sql_as_double(sum, con), "*", sql_double(unit, con))
  }
  ties <- sql_select(
    c(keys, pos = weight("p"), neg = weight("(1 - p)")),
    source$from,
    keys
  )
  along <- function(...) {
    sql_along_curve(..., source = source, direction = direction)
  }
  curve <- sql_select(
    c(
      keys,
      pos = "pos",
      step = "pos + neg",
      below = along("LEAD(s)"),
      next_neg = along("LEAD(neg)"),
      next_step = along("LEAD(pos + neg)"),
      tp = along("SUM(pos)", frame = "ROWS UNBOUNDED PRECEDING"),
      fp = along("SUM(neg)", frame = "ROWS UNBOUNDED PRECEDING"),
      total = if (nrow(source$key) == 1) {
        sql_double(unit * source$sizes$weight, con)
      } else {
        sprintf("SUM(pos + neg) OVER (%s)", sql_each_group(source))
      }
    ),
    subquery(ties)
  )
  is_edge <- sql_is_edge(plan$stretches, con)
  sql_select(
    replace(cut_columns(source), "edge", sql_case(is_edge, "1", "0")),
    subquery(curve),
    where = paste("(pos > 0 AND next_neg > 0) OR", is_edge)
  )
}

# An edge is the first cut past each mark, and so blind to the labels. Where a
# heavy tie passes the mark, the cut before it is one too.
sql_is_edge <- function(stretches, con) {
  # A tie is heavy if it would take its stretch past the width that is aimed at,
  # by default 0.00005 of the cases; or, where that is out of reach, double it.
  room <- 10 / max_rows() - 1 / stretches
  heavy <- if (room > 0) room else 1 / stretches
  mark <- function(offset) {
    sprintf(
      "CEIL((tp + fp%s) / total * %s)",
      offset,
      sql_double(stretches, con)
    )
  }
  paste(
    "below IS NULL OR",
    sprintf("%s <> %s OR", mark(" - step"), mark("")),
    sprintf("(%s <> %s AND", mark(""), mark(" + next_step")),
    sprintf("next_step > total * %s)", sql_double(heavy, con))
  )
}

# Drops the cuts on or below the chord of their neighbours, which is about half
# of those that are not peaks, and never a peak.
sql_drop_dents <- function(cuts, source, direction) {
  along <- function(call) sql_along_curve(call, source, direction)
  above_chord <- sprintf(
    "(tp - %s) * (%s - fp) > (fp - %s) * (%s - tp)",
    along("LAG(tp)"),
    along("LEAD(fp)"),
    along("LAG(fp)"),
    along("LEAD(tp)")
  )
  columns <- cut_columns(source)
  judged <- sql_select(
    c(columns, peak = sql_case(above_chord, "1", "0")),
    subquery(cuts)
  )
  sql_select(columns, subquery(judged), where = "edge + peak > 0")
}

# The first cut is always an edge, so the first bin has one score.
bins_between <- function(cuts) {
  # Sums of weights that should be equal can differ in their last digits.
  steps <- function(sums) {
    steps <- diff(c(0, sums))
    steps * (steps > 8 * .Machine$double.eps * sums)
  }
  new_table(
    low = cuts$s,
    high = c(cuts$s[1], cuts$below)[seq_len(nrow(cuts))],
    pos = steps(cuts$tp),
    neg = steps(cuts$fp)
  )
}
