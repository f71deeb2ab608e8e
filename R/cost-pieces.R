# The pieces of a cost curve, for each way of choosing thresholds.

tallies_for <- function(hull, cases) {
  abouts <- abouts_of(hull)
  lapply(seq_along(abouts), function(i) {
    tally_cases(cases, abouts[[i]]$direction, i)
  })
}

tally_total <- function(tally) total_of(cpp_counts_at(tally, -Inf))

# The pieces for thresholds chosen on `hull`, measured on `tallies`, which has
# one tally for each of its models; by default on the hull's own cases.
select_pieces <- function(hull, plan, tallies = NULL) {
  if (plan$selection == "best") {
    return(envelope_pieces(hull, tallies))
  }
  check_one_score(hull, sprintf("`selection = \"%s\"`", plan$selection))
  check_scored(hull$about)
  tally <- c(tallies, list(hull$tally))[[1]]
  if (plan$selection == "calibrated") {
    return(calibrated_pieces(hull, tally, plan$calibrated_at))
  }
  scores <- orient(Filter(is.finite, hull$vertices$threshold), hull$about)
  if (!plan$threshold_given && !are_probabilities(scores, hull$about)) {
    abort_isoroc(
      "Give `threshold`: its default, 0.5, is for scores from 0 to 1."
    )
  }
  threshold <- read_threshold(plan$threshold, "threshold", hull$about)
  if (is.null(tallies)) {
    share_in_split_bins(fixed_zones(threshold, NA), hull)
  }
  new_table(
    from = 0,
    cpp_lines_at(tally, threshold),
    threshold = user_scores(threshold, hull$about)
  )
}

are_probabilities <- function(scores, about) {
  is.null(about$levels) && all(scores >= 0 & scores <= 1, na.rm = TRUE)
}

envelope_pieces <- function(hull, tallies) {
  found <- cpp_envelope(hull$vertices)
  chosen <- choice_columns(vertex_table(hull))[found$source, ]
  pieces <- new_table(!!!found[1:3], chosen)
  if (is.null(tallies)) {
    return(pieces)
  }
  thresholds <- carried_thresholds(hull)[found$source]
  model <- vertex_models(hull)[found$source]
  abouts <- abouts_of(hull)
  measured <- stack_tables(lapply(seq_along(tallies), function(i) {
    new_table(
      cpp_lines_at(tallies[[i]], thresholds[model == i]),
      threshold = user_scores(thresholds[model == i], abouts[[i]])
    )
  }))
  pieces[names(measured)] <- measured[order(order(model)), ]
  pieces
}

calibrated_pieces <- function(hull, tally, prevalence) {
  about <- hull$about
  points <- cpp_curve(tally, resolution = 0)
  scores <- orient(points$threshold, about)
  if (!are_probabilities(scores, about)) {
    abort_isoroc(
      "`selection = \"calibrated\"` needs probabilities, from 0 to 1.",
      x = if (is.null(about$levels)) {
        sprintf(
          "The scores run from %s.",
          enumerate(format_exact(range(scores[-1])), "to")
        )
      }
    )
  }
  conditions <- hull_conditions(new_conditions(prevalence), hull)
  found <- cpp_calibrated(
    points,
    if (about$direction == "higher") scores else 1 - scores,
    resolve_conditions(conditions, total_of(hull$vertices))$prevalence
  )
  new_table(
    from = found$from,
    cpp_lines_at(tally, points$threshold[found$source]),
    threshold = scores[found$source]
  )
}

pool_folds <- function(cases, splits, plan) {
  own <- share_of_positives(class_weights(cases))
  plan$calibrated_at <- plan$calibrated_at %||% own
  cpp_mean_curve(map_splits(splits, function(rows) {
    fold <- hold_out(cases, rows)
    pieces <- select_pieces(fold$hull, plan, list(fold$tally))
    list(pieces = pieces, total = tally_total(fold$tally))
  }))
}
