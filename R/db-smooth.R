# The quick way to bin a table's scores: one query, by a smooth curve that
# follows their distribution in its first rows. Where that fails, db-bins.R
# always works.

# The `bins`, if they are all light, and the number of `rows` that R received,
# at most `budget`. `range` is that of all the scores.
count_smoothly <- function(source, sample, range, budget) {
  curve <- fit_smooth_curve(sample, range, source$con)
  if (is.null(curve)) {
    return(list(rows = 0))
  }
  cell <- sprintf(
    "CAST(FLOOR(%s * (%s)) AS INTEGER)",
    sql_double(budget / 6 - 1, source$con),
    curve$sql
  )
  from <- subquery(sprintf(
    "SELECT q.*, %s AS t FROM %s",
    curve$scale,
    source$from
  ))
  bins <- count_cells(source, cell, from, budget) %||% abort_changed()
  share <- (bins$pos + bins$neg) / sum(bins$pos, bins$neg)
  light <- bins$low == bins$high | share <= 5 / budget + 10 / sum(bins$n)
  list(bins = if (all(light)) bins, rows = nrow(bins))
}

# A sum of three steps, from -3 to 3, of the score or of its logit or logarithm:
# whichever spreads the sample most evenly. NULL if none does well.
fit_smooth_curve <- function(sample, range, con) {
  sample <- unique(sample)
  # The first rows of a sorted table say nothing of the rest.
  sorted <- !is.unsorted(sample) || !is.unsorted(-sample)
  if (sorted || length(sample) < 100 || max(abs(range)) > 1e100) {
    return(NULL)
  }
  log <- sql_log(con)
  scales <- list(
    list(scale = "s", t = sample),
    if (range[[1]] >= 0) {
      list(
        scale = paste0(log$name, "(s + 1e-200)"),
        t = log$of(sample + 1e-200)
      )
    },
    if (range[[1]] >= 0 && range[[2]] <= 1) {
      list(
        scale = paste0(log$name, "((s + 1e-200) / (1 - s + 1e-18))"),
        t = log$of((sample + 1e-200) / (1 - sample + 1e-18))
      )
    }
  )
  curves <- lapply(compact(scales), function(curve) {
    marks <- stats::quantile(curve$t, c(1, 3, 5, 7, 9, 11) / 12, names = FALSE)
    centre <- (marks[c(1, 3, 5)] + marks[c(2, 4, 6)]) / 2
    width <- pmax(marks[c(2, 4, 6)] - marks[c(1, 3, 5)], 1e-100)
    offsets <- outer(centre, curve$t, function(centre, t) t - centre)
    height <- colSums(offsets / (abs(offsets) + width))
    list(
      scale = curve$scale,
      crowding = 25 *
        max(tabulate(1 + floor((height + 3) * 25 / 6))) /
        length(height),
      sql = paste(
        collapse = " + ",
        sprintf(
          "(t - (%1$s)) / (ABS(t - (%1$s)) + %2$s)",
          sql_double(centre, con),
          sql_double(width, con)
        )
      )
    )
  })
  best <- curves[[which.min(vapply(curves, `[[`, 0, "crowding"))]]
  if (best$crowding <= 2.5) best
}
