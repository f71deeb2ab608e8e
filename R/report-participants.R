# Who was analysed, and where they went: in a sentence and in a flow diagram.

# `assessed` has assessments of a `study`, or what stands for them: see
# design_flow().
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
  caption <- say("The flow of {cases} through the study.")
  new_document(
    section(word("Cases"), 2),
    paragraph(if (all(text == text[[1]])) text[1] else paste0(prefixes, text)),
    Map(flow_figure, flows, paste0(prefixes, caption))
  )
}

# Rules on their design data.
design_flow <- function(rules, exclusions) {
  assessed <- map_set(rules, function(rule) {
    sample <- c(sample_of(rule), weight = sum(rule$counts))
    c(rule[c("counts", "n_dropped")], list(rule = rule, sample = sample))
  })
  flow_section(assessed, exclusions)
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
        "The prevalence of %s was %s (%s of %s).",
        quoted(class_names(x$rule$about)[["pos"]]),
        format_percent(totals[[1]] / sum(totals)),
        format_count(totals[[1]]),
        format_count(sum(totals))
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

# The boxes of each stage, or else of each zone. Many classes share a box.
flow_branches <- function(x, with_ranges) {
  line <- function(title, n) {
    sprintf("%s: %s", title, format_cells_of(n, x, "unknown"))
  }
  if (!has_positive_class(x$rule)) {
    rows <- metric_texts(x, c("accuracy", "abstention"))
    n <- c(rows$numerator, x$sample$weight - rows$numerator[[2]])
    answers <- c(word("Answered"), "right", "wrong")
    return(list(
      list(line(answers, c(n[[3]], n[[1]], n[[3]] - n[[1]]))),
      list(line(word("Unclassified"), n[[2]]))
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
      list(total, totals[own])
    }))
  }
  tests <- paste(score_name(x$rule$about), zones$range)
  is_test <- grepl("^[<>]", zones$range)
  lapply(seq_along(totals), function(i) {
    list(c(totals[[i]], tests[i][is_test[i]]), line(truths, zones$counts[i, ]))
  })
}
