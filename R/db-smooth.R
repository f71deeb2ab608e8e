# The quick way to bin a table's scores: one query, by a smooth curve that
# follows their distribution in its first rows. Where that fails, db-bins.R
# always works.

# The `bins`, if they are all light, and the number of `rows` that R received,
# about half of the `budget`. `range` is that of all the scores.
count_smoothly <- function(source, range, budget) {
  n_groups <- nrow(source$key)
  first <- sql_select(
    with_groups(source, "s"),
    source$from,
    limit = floor(budget / 40)
  )
  sample <- fetch_counts(source, first)
  cells <- floor(0.45 * budget / n_groups)
  curve <- fit_smooth_curve(sample, n_groups, range, source$con)
  if (is.null(curve)) {
    return(list(rows = nrow(sample)))
  }
  # Engines round a cast in different ways, but any of them keeps the order.
  cell <- sprintf(
    "CAST(%s * (%d + %s) AS INTEGER)",
    sql_double((cells - 2) / (2 * curve$steps), source$con),
    curve$steps,
    curve$sql
  )
  from <- subquery(sprintf(
    "SELECT q.*, %s AS t FROM %s",
    curve$scale,
    source$from
  ))
  bins <- count_cells(source, cell, from, cells * n_groups) %||% abort_changed()
  weight <- bins$pos + bins$neg
  most <- 10 * n_groups / budget + 10 / group_total(bins$n, bins)
  light <- bins$low == bins$high | weight / group_total(weight, bins) <= most
  list(bins = if (all(light)) bins, rows = nrow(sample) + nrow(bins))
}

# A sum of `steps`, each from -1 to 1, of the score or of its logit or
# logarithm: whichever spreads each group's sample most evenly. NULL if none
# does well.
fit_smooth_curve <- function(sample, n_groups, range, con) {
  sample <- vctrs::vec_unique(sample)
  s <- sample$s
  # The first rows of a sorted table say nothing of the rest.
  sorted <- !is.unsorted(s) || !is.unsorted(-s)
  too_few <- min(tabulate(sample$group, n_groups)) < 100
  if (sorted || too_few || max(abs(range)) > 1e100) {
    return(NULL)
  }
  log <- sql_log(con)
  scales <- compact(list(
    list(scale = "s", t = s),
    if (range[[1]] >= 0) {
      list(scale = paste0(log$name, "(s + 1e-200)"), t = log$of(s + 1e-200))
    },
    if (range[[1]] >= 0 && range[[2]] <= 1) {
      list(
        scale = paste0(log$name, "((s + 1e-200) / (1 - s + 1e-18))"),
        t = log$of((s + 1e-200) / (1 - s + 1e-18))
      )
    }
  ))
  best_with <- function(steps) {
    curves <- lapply(scales, fit_steps, steps, sample$group, con)
    curves[[which.min(vapply(curves, `[[`, 0, "crowding"))]]
  }
  # Each step costs the engine time.
  best <- best_with(1)
  if (best$crowding > 1.75) {
    best <- best_with(3)
  }
  if (best$crowding <= 2.5) best
}

# Each step follows an equal share of the sample. The `crowding` is how many
# times its share the fullest part of the curve holds.
fit_steps <- function(curve, steps, group, con) {
  marks <- stats::quantile(curve$t, (1:(2 * steps) - 0.5) / (2 * steps))
  marks <- matrix(marks, 2)
  width <- pmax(marks[2, ] - marks[1, ], 1e-100)
  centre <- colMeans(marks)
  # Near a centre of 0 a square could underflow, which PostgreSQL refuses.
  centre <- ifelse(abs(centre) < width / 1000, width / 1000, centre)
  offsets <- outer(centre, curve$t, function(centre, t) t - centre)
  height <- colMeans(offsets / sqrt(offsets^2 + width^2))
  counts <- table(group, floor((height + 1) * 25 / 2))
  offset <- sprintf("(t - (%s))", sql_double(centre, con))
  list(
    scale = curve$scale,
    steps = steps,
    crowding = 25 * max(counts / rowSums(counts)),
    sql = paste(
      sprintf(
        "%1$s / SQRT(%1$s * %1$s + %2$s)",
        offset,
        sql_double(width^2, con)
      ),
      collapse = " + "
    )
  )
}
