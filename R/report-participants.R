# Who was analysed, and where they went: in a sentence and in a flow diagram.

# `assessed` has assessments of a `study`, or what stands for them: see
# as_assessed().
flow_section <- function(assessed, exclusions, study = NULL) {
  prefixes <- member_prefixes(assessed)
  flows <- lapply(members_of(assessed), function(x) {
    used <- count_rows(x$sample$weight, x)
    eligible <- study$n_rows %||% (used + x$n_dropped)
    c(
      flow_steps(x, eligible, used, exclusions, study$missing),
      text = describe_flow(x, sum(exclusions, eligible - used, na.rm = TRUE)),
      list(branches = flow_branches(x, !isTRUE(study$is_pathway)))
    )
  })
  text <- vapply(flows, `[[`, "", "text")
  first <- first_member(assessed)
  caption <- say(c(
    "The flow of {cases} through the study.",
    if (is_weighted(first) && !has_estimated_counts(first)) {
      "The counts of zones and classes are sums of weights."
    },
    if (has_some_labels(first)) {
      "Counts by class are estimates, unless they are of those verified."
    }
  ))
  new_document(
    section(word("Cases"), 2),
    paragraph(if (all(text == text[[1]])) text[1] else paste0(prefixes, text)),
    Map(flow_figure, flows, paste0(prefixes, caption))
  )
}

# Rules on their design data.
as_assessed <- function(rules) {
  map_set(rules, function(rule) {
    sample <- c(sample_of(rule), weight = sum(rule$counts))
    c(rule[c("counts", "n_dropped")], list(rule = rule, sample = sample))
  })
}

describe_flow <- function(x, excluded) {
  totals <- if (has_positive_class(x$rule)) count_totals(answer_counts(x))
  sentences <- c(
    sprintf("The analysis had %s.", describe_size(x$sample$weight, x)),
    if (excluded > 0) {
      sprintf("It excluded a further %s.", describe_rows(excluded, x))
    },
    if (length(totals) > 0 && !anyNA(totals)) {
      sprintf(
        "The %s of %s was %s (%s of %s).",
        if (has_some_labels(x)) "estimated prevalence" else "prevalence",
        quoted(class_names(x$rule$about)[["pos"]]),
        format_percent(totals[[1]] / sum(totals)),
        format_cells_of(totals[[1]], x),
        format_cells_of(sum(totals), x)
      )
    }
  )
  paste(sentences, collapse = " ")
}

# The `steps` and the `exclusions` of flow_figure(), from numbers of rows.
flow_steps <- function(x, eligible, used, exclusions, missing) {
  size <- function(n) if (!is.na(n)) describe_rows(n, x)
  lines <- function(n) sprintf("%s: %s", names(n), format_count(n))
  losses <- c(
    `Excluded for a missing value` = x$n_dropped,
    `No result for their group, or no weight` = eligible - used - x$n_dropped
  )
  lost <- lines(losses[which(losses > 0)])
  if (x$n_dropped > 0 && length(missing) > 0) {
    names(missing) <- visible(reader_names(names(missing)))
    lost <- append(lost, sprintf("(%s)", toString(lines(missing))), 1)
  }
  shown <- c(!is.null(exclusions), length(lost) > 0)
  steps <- list(
    c("Considered", size(eligible + sum(exclusions))),
    c("Eligible", size(eligible)),
    c("Analysed", describe_size(x$sample$weight, x))
  )
  excluded <- lines(c(Excluded = sum(exclusions), exclusions))
  list(steps = steps[c(shown, TRUE)], exclusions = list(excluded, lost)[shown])
}

flow_line <- function(title, n, x) {
  sprintf("%s: %s", title, format_cells_of(n, x, "unknown"))
}

# For the zones at these `places`; nothing if every case was verified.
verified_lines <- function(x, places) {
  counts <- verified_counts(x)[places, , drop = FALSE]
  titles <- capitalise(colnames(counts))
  if (drops_unverified(x)) {
    titles[2] <- paste(titles[2], "and excluded")
  }
  if (!is.null(counts)) flow_line(titles, round(colSums(counts)), x)
}

# Of the zone at a `place`. Estimates stand below the numbers that were seen.
truth_boxes <- function(x, place, counts) {
  truths <- truth_columns(x$rule)
  if (!has_some_labels(x)) {
    return(list(flow_line(truths, counts, x)))
  }
  seen <- sample_of(x)$verified_first[place]
  seen <- round(c(seen, zone_verification(x)[place, 1] - seen))
  list(
    if (length(seen) == 2) c("Of those verified", flow_line(truths, seen, x)),
    c("Estimated for the whole zone", flow_line(truths, counts, x))
  )
}

# The boxes of each stage, or else of each zone. Many classes share a box.
flow_branches <- function(x, with_ranges) {
  line <- function(title, n) flow_line(title, n, x)
  if (!has_positive_class(x$rule)) {
    rows <- metric_texts(x, c("accuracy", "abstention"))
    n <- c(rows$numerator, x$sample$weight - rows$numerator[[2]])
    answers <- c(word("Answered"), "right", "wrong")
    answered <- line(answers, c(n[[3]], n[[1]], n[[3]] - n[[1]]))
    silent <- length(list_zones(x$rule))
    return(list(
      list(c(answered, verified_lines(x, -silent))),
      list(c(line(word("Unclassified"), n[[2]]), verified_lines(x, silent)))
    ))
  }
  zones <- assessed_zones(x, with_ranges)
  truths <- truth_columns(x$rule)
  totals <- line(bare_label(zones$label), rowSums(zones$counts))
  stages <- unique(zones_of(x$rule)[["stage"]])
  if (length(stages) > 0) {
    totals <- sprintf("%s (%s)", totals, line(truths[[1]], zones$counts[, 1]))
    return(lapply(intersect(stages, zones$stage), function(stage) {
      own <- zones$stage == stage
      total <- line(paste("Ended at", stage), sum(zones$counts[own, ]))
      list(c(total, verified_lines(x, zones$place[own])), totals[own])
    }))
  }
  tests <- paste(score_name(x$rule$about), zones$range)
  is_test <- grepl("^[<>]", zones$range)
  lapply(seq_along(totals), function(i) {
    place <- zones$place[[i]]
    compact(c(
      list(c(totals[[i]], tests[i][is_test[i]]), verified_lines(x, place)),
      truth_boxes(x, place, zones$counts[i, ])
    ))
  })
}
