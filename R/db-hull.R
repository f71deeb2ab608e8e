# A hull from a lazy table.
#
# Few distinct scores are counted one by one. Many are counted in bins that
# report their lowest and highest score, so every threshold is a real score with
# exact counts. The bins come from a sort (db-sort.R), or if the table is too
# large for that, from the scores' values (db-bins.R).

lazy_hulls <- function(spec, data) {
  check_not_censored(rlang::quo_text(spec$columns$truth))
  table <- open_table(data)
  columns <- select_cases(spec, table$sample)
  source <- lazy_source(spec, table, columns, dplyr::group_vars(data))
  merged <- merge_cases(spec, source, max_rows() %/% 4)
  cases <- read_columns(spec, merged$data, columns, merged = merged)
  source$where <- usable_rows(source, merged$data[[columns$truth]], cases)
  source$ranges <- merged$ranges
  if (is.null(cases$missing)) {
    source$from <- source$from_complete
  }
  groups <- data_groups(dplyr::grouped_df(merged$data, dplyr::group_vars(data)))
  source$key <- groups$key
  by_group <- lapply(groups$rows, complete_cases, cases = cases)
  weighed <- lapply(by_group, weigh_labels)
  check_even_table(source, by_group)
  source <- with_labelled_rows(source, by_group)
  hulls <- lapply(rlang::set_names(columns$score), function(score) {
    own <- lapply(weighed, with_models, score)
    hulls_of_score(source, source$scores[[score]], own)
  })
  # A group's place in the key stands in for its rows.
  groups$rows <- seq_along(by_group)
  map_models(columns$score, groups, function(score, group) {
    hull <- hulls[[score]][[group]]
    if (has_both_classes(hull)) warn_if_reversed(hull) else warn_one_class(hull)
  })
}

# A hull for each group's merged cases, which have only this `score`.
hulls_of_score <- function(source, score, by_group) {
  counted <- count_scores(score, source, by_group[[1]]$direction)
  # The engine's weights are R's, but for a factor in each group.
  scales <- if (is.null(source$chance)) {
    rep(1, length(by_group))
  } else {
    group_sizes(by_group)$weight / source$sizes$weight
  }
  hulls <- Map(counted, by_group, scales, f = function(counted, own, scale) {
    own <- labelled_only(own)
    some <- slice_cases(own, rep(seq_along(own$rows), pmin(own$rows, 100)))
    grouped <- length(source$groups) > 0 && own$both_seen
    tables <- intersect(c("bins", "stretches"), names(counted))
    counted[tables] <- lapply(counted[tables], rescale_bins, scale, own)
    hull_of_counted(counted, own, grouped || can_certify_alone(some))
  })
  with_weighings(hulls, source, score, by_group, counted, scales)
}

rescale_bins <- function(bins, scale, cases) {
  settle <- if (counts_cases(cases)) round else identity
  bins[c("pos", "neg")] <- settle(bins[c("pos", "neg")] * scale)
  bins
}

# SQL for whether a row is `positive` or `has_label`, and the conditions that it
# is `usable` if labelled.
usable_rows <- function(source, truth, cases) {
  side <- function(positive) {
    on_side <- as.logical(cases$is_positive) == positive & !is.na(truth)
    values <- unique(truth[on_side & !(cases$unlabelled %||% FALSE)])
    equals <- function(i) sql_equals("y", values[i], source$db, truth)
    tests <- vapply(seq_along(values), equals, "")
    tests <- c(tests, if (length(tests) == 0) "1 = 0")
    sprintf("(%s)", paste(tests, collapse = " OR "))
  }
  needed <- c(source$scores, if (!is.null(source$chance)) "q")
  list(
    positive = side(TRUE),
    has_label = if (!is.null(cases$missing) || any(cases$unlabelled)) {
      sprintf("(%s OR %s)", side(TRUE), side(FALSE))
    },
    usable = c(
      if (!is.null(cases$missing)) paste(needed, "IS NOT NULL"),
      if (has_weights(source)) "w > 0"
    )
  )
}

# `counted` is one group's part of count_scores(), and `cases` are its totals.
hull_of_counted <- function(counted, cases, one_class) {
  hull <- hull_of_bins(counted$bins, cases, one_class)
  stretches <- counted$stretches
  if (is.null(stretches) || is.null(hull$bins)) {
    return(hull)
  }
  coarse <- hull_of_bins(stretches, cases, one_class)
  hull$label_free <- coarse[c("tally", "vertices", "bins", "error_bound")]
  if (counted$complete) {
    share <- proportions(stretches$pos + stretches$neg)
    widest <- max(share[stretches$low < stretches$high])
    hull$error_bound <- 0
    hull$abstention_bound <- min(2 * widest, 1)
  }
  hull
}

hull_of_bins <- function(bins, cases, one_class) {
  expected <- class_weights(cases)
  if (any(abs(c(sum(bins$pos), sum(bins$neg)) - expected) > 1e-9 * expected)) {
    abort_changed()
  }
  about <- about_cases(cases)
  hull <- hull_of_counts(
    bins$low,
    bins$pos,
    bins$neg,
    about,
    cases$n_dropped,
    one_class
  )
  if (any(bins$low < bins$high)) {
    hull$bins <- as.list(bins[c("low", "high")])
    hull$error_bound <- cpp_error_of_bins(bins)
  }
  hull
}
