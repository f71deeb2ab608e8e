# Who was analysed, and where they went: in a sentence and in a flow diagram.

study_flow <- function(study, exclusions) {
  observed <- whole_of(study$observed)
  pathway <- length(groups_of(study$rules)) > 0
  flows <- lapply(members_of(observed), function(x) {
    rows <- round(x$sample$rows)
    list(
      sampling = x$sample$sampling,
      n_rows = study$n_rows %||% (rows + x$n_dropped),
      n_used = rows,
      n_dropped = x$n_dropped,
      missing = study$missing,
      size = describe_sample(x$sample),
      classes = if (!is.null(x$rule[["conditions"]])) {
        describe_classes(x[["counts"]] %||% pathway_counts(x), x$rule$about)
      },
      branches = if (is_two_class(x$rule)) {
        zone_branches(x$rule, x$counts, shown_zones(x), !pathway)
      } else if (inherits(x$rule, "isoroc_cascade_rule")) {
        stage_branches(x)
      } else {
        answer_branches(x)
      }
    )
  })
  flow_section(flows, member_prefixes(observed), exclusions)
}

# A rule on its design data. Only unweighted cases tell their number of rows.
design_flow <- function(rules, exclusions) {
  flows <- lapply(members_of(rules), function(rule) {
    about <- rule$about
    rows <- if (about$sample$sampling == "cases") {
      round(sum(rule$counts))
    } else {
      NA
    }
    possible <- rlang::set_names(list_zones(rule), zone_ids)
    list(
      sampling = about$sample$sampling,
      n_rows = rows + rule$n_dropped,
      n_used = rows,
      n_dropped = rule$n_dropped,
      size = describe_size(count_totals(rule$counts), about),
      classes = describe_classes(rule$counts, about),
      branches = zone_branches(
        rule,
        rule$counts,
        names(which(possible[c(1, 3, 2)]))
      )
    )
  })
  flow_section(flows, member_prefixes(rules), exclusions)
}

flow_section <- function(flows, prefixes, exclusions) {
  sentences <- vapply(flows, describe_flow, "", exclusions)
  new_document(
    section(word("Cases"), 2),
    paragraph(
      if (all(sentences == sentences[[1]])) {
        sentences[[1]]
      } else {
        paste0(prefixes, sentences)
      }
    ),
    Map(flows, prefixes, f = function(flow, prefix) {
      boxes <- flow_steps(flow, exclusions)
      caption <- paste0(prefix, say("The flow of {cases} through the study."))
      flow_figure(boxes$steps, boxes$exclusions, flow$branches, caption)
    })
  )
}

describe_flow <- function(flow, exclusions) {
  excluded <- sum(exclusions, flow$n_rows - flow$n_used, na.rm = TRUE)
  paste(
    c(
      sprintf("The analysis had %s.", flow$size),
      if (excluded > 0) {
        sprintf("It excluded a further %s.", count_flow(excluded, flow))
      },
      flow$classes
    ),
    collapse = " "
  )
}

describe_classes <- function(counts, about) {
  totals <- count_totals(counts)
  if (!anyNA(totals)) {
    sprintf(
      "The prevalence of %s was %s (%s of %s).",
      quoted(class_names(about)[["pos"]]),
      format_percent(totals[[1]] / sum(totals)),
      format_count(totals[[1]]),
      format_count(sum(totals))
    )
  }
}

count_flow <- function(n, flow) {
  if (flow$sampling == "cases") format_count(n) else count_of(n, "row")
}

flow_steps <- function(flow, exclusions) {
  size <- function(n) {
    if (!is.na(n)) {
      if (flow$sampling == "cases") count_cases(n) else count_of(n, "row")
    }
  }
  left_out <- max(flow$n_rows - flow$n_used - flow$n_dropped, 0, na.rm = TRUE)
  reasons <- function(counts) {
    sprintf("%s: %s", names(counts), format_count(counts))
  }
  lost <- c(
    if (flow$n_dropped > 0) {
      c(
        paste(
          "Excluded for a missing value:",
          count_flow(flow$n_dropped, flow)
        ),
        sprintf(
          "(%s)",
          paste0(
            visible(reader_names(names(flow$missing))),
            ": ",
            format_count(flow$missing),
            collapse = ", "
          )
        )[length(flow$missing) > 0]
      )
    },
    if (left_out > 0) {
      paste(
        "No result for their group, or no weight:",
        count_flow(left_out, flow)
      )
    }
  )
  list(
    steps = compact(list(
      if (!is.null(exclusions)) {
        c("Considered", size(flow$n_rows + sum(exclusions)))
      },
      if (length(lost) > 0) c("Eligible", size(flow$n_rows)),
      c("Analysed", flow$size)
    )),
    exclusions = compact(list(
      if (!is.null(exclusions)) {
        c(
          paste("Excluded:", format_count(sum(exclusions))),
          reasons(exclusions)
        )
      },
      lost
    ))
  )
}

zone_branches <- function(rule, counts, zones, with_ranges = TRUE) {
  about <- rule$about
  truths <- truth_headings(labels_of(about), about$columns$truth)
  ranges <- range_texts(rule)
  lapply(zones, function(zone) {
    count <- counts_by_zone(counts)[zone, ]
    text <- replace(
      format_count(c(sum(count), count)),
      is.na(c(sum(count), count)),
      "unknown"
    )
    list(
      c(
        sprintf("%s: %s", bare_label(zone_names(about)[[zone]]), text[[1]]),
        if (with_ranges && zone != "abstain" && ranges[[zone]] != "otherwise") {
          paste(score_name(about), ranges[[zone]])
        }
      ),
      sprintf("%s: %s", truths, text[-1])
    )
  })
}

# A branch for each stage at which a case can end, with its answers there.
stage_branches <- function(assessment) {
  rule <- assessment$rule
  about <- rule$about
  zones <- counted_zones(assessment)
  zones <- zones[
    order(zones$stage, match(zones$answer, zone_ids[c(1, 3, 2)])),
  ]
  truth <- truth_headings(labels_of(about), about$columns$truth)[[1]]
  show <- function(x) format_cell_counts(x, assessment)
  lapply(vctrs::vec_split(zones, zones$stage)$val, function(own) {
    name <- score_name(rule$stages[[own$stage[[1]]]]$about)
    list(
      sprintf("Ended at %s: %s", name, show(sum(own$pos, own$neg))),
      sprintf(
        "%s: %s (%s: %s)",
        bare_label(zone_names(about)[own$answer]),
        show(own$pos + own$neg),
        truth,
        show(own$pos)
      )
    )
  })
}

# For any number of classes.
answer_branches <- function(assessment) {
  share <- function(id) {
    assessment$metrics[match(id, assessment$metrics$metric), ]
  }
  right <- share("accuracy")
  line <- function(title, n) sprintf("%s: %s", title, format_count(n))
  abstained <- share("abstention")$numerator
  list(
    list(c(
      line(word("Answered"), assessment$sample$weight - abstained),
      if (!is.na(right$numerator)) {
        line(
          c("right", "wrong"),
          c(right$numerator, right$denominator - right$numerator)
        )
      }
    )),
    list(line(word("Unclassified"), abstained))
  )
}
