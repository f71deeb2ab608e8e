# A report's tables. Each takes an assessment, or a set whose rows it stacks.

# `tables` has one for each row of the `key`, which stands in its first line.
stacked_block <- function(key, tables, left, caption, footnote = NULL) {
  body <- lapply(stack_tables(tables), function(x) replace(x, is.na(x), ""))
  sizes <- vapply(tables, nrow, 0L)
  # A long table goes on over the page, where a blank would say nothing.
  front <- lapply(reader_key(key), function(column) {
    replace(rep(column, sizes), sequence(sizes) > 1 & sum(sizes) <= 50, "")
  })
  names(front) <- capitalise(names(front))
  table_block(
    c(front, without_blanks(body)),
    left = length(front) + length(without_blanks(body[seq_len(left)])),
    footnote = footnote,
    caption = caption
  )
}

# Too many classes for a table get a figure.
stacked_zones <- function(assessed, with_ranges, caption) {
  first <- first_member(assessed)
  size <- length(answer_labels(first$rule))
  if (size > 8) {
    draw <- if (size > most_named) autoplot else plot_assessed_cells
    return(figure_block(draw(assessed), caption, 6))
  }
  tables <- lapply(members_of(assessed), function(x) {
    zones <- zone_cells(x, with_ranges)
    new_table(zones$cells, !!!lapply(zones$figures, with_interval))
  })
  footnote <- if (has_positive_class(first$rule)) {
    c(
      if (has_some_labels(first)) "Counts by class are estimates.",
      risk_footnote(first$rule),
      say("It and the share of all {cases} are at the data's own prevalence."),
      sprintf("In brackets are %ss.", interval_heading(first$level))
    )
  }
  if (any_member(assessed, function(x) !is.null(sample_of(x)$lacking))) {
    footnote <- c(
      footnote,
      "Those who reached a stage and lack its score are counted as its errors."
    )
  }
  stacked_block(key_of(assessed), tables, 3, caption, footnote)
}

# What a stated prevalence changes is given both ways. `observed` is the same
# assessment without it.
both_ways <- function(assessment, observed) {
  rows <- measure_rows(assessment, 30)
  rates <- rate_rows(assessment)
  rows <- vctrs::vec_rbind(rates, rows[!rows$metric %in% rates$metric, ])
  moves <- !rows$metric %in% rate_ids &
    !startsWith(rows$metric, "likelihood_ratio")
  rows$prevalence <- ifelse(moves, "observed", "")
  prevalence <- assessment$rule[["conditions"]]$prevalence
  if (is.null(prevalence)) {
    return(rows)
  }
  plain <- metric_texts(observed, rows$metric[moves])
  plain[c("target", "verdict")] <- list(NA_real_, NA_character_)
  plain$prevalence <- "observed"
  rows$prevalence[moves] <- format_prevalence(prevalence)
  stack_tables(list(rows, plain))[order(c(seq_along(moves), which(moves))), ]
}

# The rows of each assessment, or of each in the study's `part`.
study_measures <- function(study, part = identity) {
  each <- function(name) members_of(part(study[[name]]))
  rows <- Map(both_ways, each("stated"), each("observed"))
  if (is.null(study$cases) || !has_one_score(study$rules)) {
    return(rows)
  }
  aucs <- lapply(each("cases"), auc_of_cases, study$level)
  Map(vctrs::vec_rbind, rows, lapply(aucs, auc_row))
}

auc_row <- function(auc) {
  text <- vapply(auc, format_auc, "")
  new_table(
    metric = "auc",
    label = "AUC",
    !!!auc,
    text = text[[1]],
    interval = if (anyNA(auc)) "-" else paste(text[[2]], "to", text[[3]]),
    prevalence = ""
  )
}

is_restated <- function(rows) !rows$prevalence %in% c("", "observed")

# `measures` has the rows of each member.
stacked_measures <- function(assessed, measures, caption) {
  if (!any(unlist(lapply(measures, is_restated)))) {
    measures <- lapply(measures, replace, "prevalence", "")
  }
  tables <- Map(measure_cells, measures, members_of(assessed))
  unlisted <- unlist(Map(describe_unlisted, members_of(assessed), measures))
  footnote <- if (length(unlisted) > 0) {
    "Any class that the table leaves out did better, or was never given."
  }
  stacked_block(key_of(assessed), tables, 2, caption, footnote)
}

# `rows` has the paired differences for each row of a `key` of groups.
# `keep` is applied to the cells that should stay on one line.
differences_block <- function(key, rows, level, caption, keep = unbroken) {
  tables <- lapply(rows, function(own) {
    cells <- lapply(difference_cells(own, level), keep)
    pair <- replace(own$pair, duplicated(own$pair), "")
    new_table(Pair = pair, Measure = own$label, !!!cells)
  })
  unit <- sprintf("Differences are %s.", difference_unit(stack_tables(rows)))
  stacked_block(key, tables, 2, caption, unit)
}
