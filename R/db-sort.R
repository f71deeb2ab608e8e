# Many distinct scores, in a table that the engine can afford to sort.
#
# One query cuts the exact curve into short stretches of equal weight, and keeps
# their edges and the vertices of each one's own hull. A half-plane that holds
# any cut of a stretch holds one of these. So the hull is exact, and a target is
# met at most one stretch from where it is on the exact curve.

# A group's sort runs on one task, so a larger cluster does not speed it up.
max_sorted <- function() {
  as_numbers(
    getOption("isoroc.max_sorted", 5e6),
    "options(isoroc.max_sorted)",
    "a number of rows, 0 or more",
    function(x) x >= 0
  )
}

# For each group, the `bins` between all the cuts and the `stretches` between
# the edges; and whether the vertices are `complete`.
count_sorted <- function(source, direction, budget) {
  plan <- plan_stretches(source$sizes, budget)
  window <- sql_window(source, direction)
  sent <- sql_select(cut_columns(source, sent = TRUE), previous_stage)
  query <- sql_stages(c(
    sql_curve(source, window),
    sql_edges_and_corners(source, plan),
    rep(sql_drop_concave(source, window), plan$rounds),
    # With more vertices than a random path has, the edges still all fit.
    sql_limit(paste(sent, "ORDER BY edge DESC, s"), budget, source$db)
  ))
  cuts <- fetch_counts(source, query)
  scores <- c("s", "below")
  cuts[scores] <- lapply(cuts[scores], orient, list(direction = direction))
  lapply(split_by_group(cuts[order(-cuts$s), ], source), function(own) {
    list(
      bins = cpp_bins_between(own),
      stretches = cpp_bins_between(own[own$edge == 1, ]),
      complete = nrow(cuts) < budget
    )
  })
}

# A StretchPlan of score_bins.h, and the share of a group that makes a tie
# `heavy`.
plan_stretches <- function(sizes, budget) {
  plan <- cpp_plan_stretches(sizes, budget)
  if (plan$stretches < 10) {
    warn_isoroc(
      sprintf(
        "The %s share %s rows, so each has few thresholds and a rough AUC.",
        count_of(nrow(sizes), "group"),
        format_count(max_rows())
      ),
      i = "Raise `options(isoroc.max_rows)`.",
      class = "isoroc_approximate"
    )
  }
  # What a tie may add to a stretch, for a width of 0.00005 by default.
  room <- 10 / max_rows() - 1 / plan$stretches
  c(plan, heavy = if (room > 0) room else 1 / plan$stretches)
}

# A function that applies a call `along` each group's curve, or to all of it.
sql_window <- function(source, direction) {
  partition <- if (length(source$groups) > 0) {
    paste("PARTITION BY", toString(sprintf(source$db$part, source$by_group)))
  }
  order <- if (direction == "higher") "ORDER BY s DESC" else "ORDER BY s"
  function(call, frame = NULL, along = TRUE) {
    clauses <- c(partition, if (along) order, frame)
    sprintf("%s OVER (%s)", call, paste(clauses, collapse = " "))
  }
}

# Two stages: a row for each distinct score, and then the cut below it.
sql_curve <- function(source, window) {
  keys <- with_groups(source, "s")
  weights <- vapply(sql_class_sums(source), sql_as_double, "", source$db)
  so_far <- "ROWS UNBOUNDED PRECEDING"
  cuts <- c(
    keys,
    pos = "pos",
    step = "pos + neg",
    below = window("LEAD(s)"),
    next_neg = window("LEAD(neg)"),
    next_step = window("LEAD(pos + neg)"),
    tp = window("SUM(pos)", so_far),
    fp = window("SUM(neg)", so_far),
    total = if (nrow(source$key) == 1) {
      sql_as_double(sql_double(source$sizes$weight, source$db), source$db)
    } else {
      window("SUM(pos + neg)", along = FALSE)
    }
  )
  c(
    sql_select(c(keys, weights), source$from, keys),
    sql_select(cuts, previous_stage)
  )
}

# What a cut has: the scores on either side, the weight of each class above it,
# and whether it is an edge. The stages also pass on its group's `total` weight.
cut_columns <- function(source, ...) {
  with_groups(source, "s", "below", "tp", "fp", "edge", ...)
}

# An edge is the first cut past each mark, and so owes nothing to the order of
# the labels. Where a heavy tie passes the mark, the cut before it is one too.
sql_edges_and_corners <- function(source, plan) {
  marks <- sprintf(
    "FLOOR(-(%s) / total * %s)",
    c("tp + fp - step", "tp + fp", "tp + fp + next_step"),
    sql_double(plan$stretches, source$db)
  )
  is_edge <- sprintf(
    "below IS NULL OR %s OR (%s AND next_step > total * %s)",
    paste(marks[1:2], collapse = " <> "),
    paste(marks[2:3], collapse = " <> "),
    sql_double(plan$heavy, source$db)
  )
  sql_select(
    replace(cut_columns(source, "total"), "edge", sql_case(is_edge, "1", "0")),
    previous_stage,
    where = paste("(pos > 0 AND next_neg > 0) OR", is_edge)
  )
}

# Drops the cuts on or below the chord of their neighbours, which is about half
# of those that are not vertices, and never a vertex.
sql_drop_concave <- function(source, window) {
  # Divided, so that no scale of the weights overflows.
  above_chord <- sprintf(
    "(tp - %s) / total * (%s - fp) > (%s - tp) / total * (fp - %s)",
    window("LAG(tp)"),
    window("LEAD(fp)"),
    window("LEAD(tp)"),
    window("LAG(fp)")
  )
  columns <- cut_columns(source, "total")
  convex <- sql_case(above_chord, "1", "0")
  judged <- sql_select(c(columns, convex = convex), previous_stage)
  sql_select(columns, subquery(judged), where = "edge + convex > 0")
}
