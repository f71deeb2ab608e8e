# New cases, counted by the zones in which rules place them.
#
# A count has its `rules`, the cases' `sample` and `n_dropped`, and the rows
# `merged` by `class`, by any extra column, and by the zone that each rule gives
# them: `zone`, then `zone_2` and so on. Its counts are `expected` ones if a
# rule is randomised.

# The set of counts for each rule, and each group of `data`. With `keep_cases`,
# each has what was `read`, from which join_cases() can count rules together;
# and for a rule with one score its labelled `cases`, unless they are in a
# database. In an audit their weights undo the labelling.
count_audit <- function(spec, rules, data, keep_cases = FALSE) {
  spec$numbered <- keep_cases && !is_lazy(data)
  settle_labels(map_audit(spec, rules, data, function(rule, cases) {
    check_even_audit(cases)
    count <- count_of_cases(rule, cases)
    if (keep_cases) {
      count$read <- cases
      count$cases <- scored_cases(count$rules, cases)
    }
    count
  }))
}

# Within a zone too, the share of labelled rows may differ by score.
check_even_audit <- function(cases) {
  if (isTRUE(labelling_of(cases) %in% c("chance", "unexplained"))) {
    check_even_by_scores(cases)
  }
}

# map_new_cases() for a verb that counts by zone, and so settles for itself what
# the rows without a label stand for.
map_audit <- function(spec, rules, data, measure) {
  spec$audit <- TRUE
  data <- with_truth_column(spec, rules, data)
  edges_of <- if (is_lazy(data) && counts_by_edges(rules)) {
    function(rule) {
      list(list(at_least = rule$zones$pos[1:2], above = rule$zones$neg[1:2]))
    }
  }
  map_new_cases(spec, rules, data, edges_of, function(rule, cases) {
    if (!is.null(edges_of)) {
      check_scale(cases$scores[[1]], rule$about)
    }
    measure(rule, cases)
  })
}

# A randomised rule has no SQL, and each model's zones take a column.
counts_by_edges <- function(rules) {
  at_random <- function(rule) is_randomised(rule$zones)
  has_one_score(rules) &&
    (length(split_models(rules)) > 30 ||
      any(vapply(members_of(rules), at_random, NA)))
}

# `rules` is a rule, or a list of them. `cases` have the inputs or the score of
# each.
count_of_cases <- function(rules, cases) {
  check_not_stacked(cases)
  rules <- if (is.object(rules)) list(rules) else rules
  cases <- unweigh_labels(cases)
  inputs <- inputs_of(cases)
  ways <- Map(place_cases, rules, inputs)
  weights <- cases$weights
  typical <- if (is_weighted(cases)) {
    if (is.null(cases$squares)) weights else cases$squares / weights
  }
  keys <- c(list(class = class_numbers(cases, rules[[1]])), cases$extra)
  keys[c("row", "folds", "followed", "design_row")] <- NULL
  names(keys)[names(keys) == "labelled_prob"] <- "chance"
  draws <- as.matrix(expand.grid(lapply(ways, seq_along)))
  parts <- lapply(seq_len(nrow(draws)), function(draw) {
    drawn <- Map(`[[`, ways, draws[draw, ])
    zones <- lapply(drawn, `[[`, "zone")
    names(zones) <- zone_columns(length(rules))
    for (i in which(vapply(zones, min, 0, 1) < 0)) {
      at <- which(zones[[i]] < 0)
      zones[[i]][at] <- worst_zones(rules[[i]], -zones[[i]][at], keys$class[at])
    }
    if (has_fitted_chances(cases)) {
      keys <- with_fitted_chances(keys, cases, zones, rules)
    }
    merged <- merge_rows(
      c(zones, with_losses(keys, zones, rules)),
      weights,
      typical,
      cases$rows
    )
    chance <- prod(vapply(drawn, `[[`, 0, "chance"))
    merged$weight <- chance * merged$weight
    merged$rows <- chance * merged$rows
    merged
  })
  list(
    rules = Map(on_columns, rules, names(inputs), list(cases$columns$truth)),
    merged = if (length(parts) == 1) parts[[1]] else pool_rows(parts),
    sample = cases$sample,
    expected = length(parts) > 1,
    n_dropped = as.double(cases$n_dropped %||% 0)
  )
}

# The rule, with the names that its columns have in the new data.
on_columns <- function(rule, score, truth) {
  if (has_one_score(rule)) {
    rule$about$columns$score <- score
  }
  if (!is.null(rule[["about"]])) {
    rule$about$columns$truth <- truth
  }
  rule
}

# The place of each case's class among the rule's answers.
class_numbers <- function(cases, rule) {
  truth <- cases[["truth"]]
  if (is.null(truth)) {
    class <- 2L - as.integer(cases$is_positive)
    class[cases[["unlabelled"]]] <- NA
    return(class)
  }
  labels <- answer_labels(rule)
  about <- rule[["about"]]
  spellings <- about$classes %||% code_spellings(about$codes$truth, labels)
  found <- match_labels(levels(truth), labels, spellings)
  unknown <- intersect(levels(truth)[is.na(found)], used_levels(truth))
  if (length(unknown) > 0) {
    abort_unknown_label(cases$columns$truth, unknown[[1]], labels)
  }
  found[truth]
}

# The labelled cases with each rule's score, as a hull is built from them.
scored_cases <- function(rules, cases) {
  in_memory <- is.null(cases$rows)
  if (!in_memory || !has_positive_class(rules[[1]])) {
    return(NULL)
  }
  # A pathway's first score weighs its labels, but gives it no ROC curve.
  cases$is_mixed <- !all(vapply(rules, has_one_score, NA))
  abouts <- unname(lapply(rules, function(rule) input_abouts(rule)[[1]]))
  cases$scores <- lapply(cases$inputs, `[[`, 1)
  cases$columns$score <- names(cases$inputs)
  cases$direction <- vapply(abouts, `[[`, "", "direction")
  cases$levels <- lapply(abouts, `[[`, "levels")
  names(cases$levels) <- names(cases$inputs)
  cases$inputs <- NULL
  if (!is.null(cases$extra$labelled_prob) || has_fitted_chances(cases)) {
    # The zones may be known where the whole curve is not.
    return(tryCatch(
      labelled_only(weigh_labels(cases, always = TRUE)),
      isoroc_degenerate = function(error) NULL
    ))
  }
  if (!all(unlabelled_rows(cases))) {
    cases$n_dropped <- cases$n_dropped + sum(cases$unlabelled)
    labelled_only(cases)
  }
}

# From what several rules read of the same rows.
join_cases <- function(parts) {
  cases <- parts[[1]]
  cases$inputs <- do.call(c, lapply(unname(parts), inputs_of))
  lacking <- unlist(lapply(parts, function(own) own$sample$lacking))
  cases$sample$lacking <- if (!is.null(lacking)) max(lacking)
  cases
}

# The count's sample, with its numbers of `rows` and of those `labelled` in an
# audit, its total `weight`, and any further fields. Sums of `expected` counts
# are rounded. `verified_first` has each zone's labels of the first class.
counted_sample <- function(count, ...) {
  merged <- count$merged
  weight <- sum(merged$weight)
  sample <- count$sample
  sample$clusters <- count_units(merged[["cluster"]])
  sizes <- list(
    rows = round(sum(merged$rows)),
    weight = if (is_weighted(count)) weight else round(weight),
    labelled = if (is_audit(count)) {
      extended <- merged$rows[merged[["extended"]] %in% TRUE]
      round(sum(merged$rows[!is.na(merged$class)]) - sum(extended))
    },
    expected = count$expected
  )
  verification <- verification_of(count)
  sample$verification <- if (any(verification[, -1] > 1e-9)) verification
  if (is_audit(count)) {
    sample$verified_first <- c(labels_by_zone(count)$total(merged$class %in% 1))
  }
  c(sample, sizes, compact(list(...)))
}

# Whether the cells that were `estimated` from a count are binomial counts.
has_binomial_cells <- function(count, estimated) {
  is_sampled <- estimated$is_audit || estimated$clusters > 0
  !is_weighted(count) && !count$expected && !is_sampled
}

# A count from a table of zones by classes.
count_of_table <- function(rule, table, sample, n_dropped) {
  kept <- table > 0
  keys <- list(zone = row(table)[kept], class = col(table)[kept])
  list(
    rules = list(rule),
    merged = merge_rows(keys, rows = table[kept]),
    sample = sample["sampling"],
    expected = has_one_score(rule) && is_randomised(rule$zones),
    n_dropped = n_dropped
  )
}

# Data that have no column of labels get an empty one.
with_truth_column <- function(spec, rule, data) {
  abouts <- lapply(members_of(rule), `[[`, "about")
  column <- if (is_unset(spec$columns$truth)) recall(abouts, "truth")
  # An unsplit file lacks every column, and gets the error that says so.
  names <- colnames(data)
  if (all(column %in% names) || looks_unsplit(names, column)) {
    return(data)
  }
  rlang::inform(
    c(
      sprintf("The data have no column `%s`, and so no labels.", column),
      i = "If another column has them, name it with `truth`."
    ),
    class = "isoroc_no_labels"
  )
  if (is_lazy(data)) {
    return(dplyr::mutate(data, !!column := dbplyr::sql("NULLIF(0, 0)")))
  }
  data[[column]] <- rep(NA, nrow(data))
  data
}

# The `about` of a rule, with what a row stands for in a count.
with_sampling <- function(about, count) {
  about$sample$sampling <- count$sample$sampling
  about
}

# An assessment's sample, as a rule that is designed on those cases has it.
design_sample <- function(x) {
  known <- x$sample[names(x$sample) %in% names(formals(new_sample))]
  if (has_some_labels(x)) known else known[names(known) != "rows"]
}
