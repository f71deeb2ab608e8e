# The printout of a band, alone and in a set.

#' @rdname tidy.isoroc_cost_band
#' @export
format.isoroc_cost_band <- function(x, prevalence = NULL, ...) {
  format.isoroc_result(x, prevalence, ...)
}

#' @export
document.isoroc_cost_band <- function(x, prevalence = NULL, ...) {
  check_no_dots(...)
  view <- band_view(x, prevalence)
  rows <- printed_rows(view$rows)
  where <- if (is_benefit(x)) {
    list(`Risk threshold` = format_preset(rows$threshold))
  } else {
    format_places(rows$pc, prevalence)
  }
  title <- paste(capitalise(view$measure), "of", band_subject(x))
  new_document(
    heading(sprintf("%s (%s)", title, describe_size(x$total, x$about))),
    if (is_difference(x)) format_verdicts(x, prevalence),
    table_block(
      compact(rlang::list2(
        !!!where,
        Estimate = format_cost(rows$estimate),
        !!band_name(x) := paste(
          format_cost(rows$lower),
          "to",
          format(format_cost(rows$upper), justify = "right")
        ),
        `Treat all` = if ("treat_all" %in% names(rows)) {
          format_cost(rows$treat_all)
        }
      )),
      left = length(where),
      caption = paste0(title, ".")
    ),
    paragraph(band_notes(x), describe_dropped(x$n_dropped)),
    paragraph(band_terms(x, prevalence))
  )
}

# A long band is shown at round places, but not where its cost is known.
printed_rows <- function(rows) {
  if (nrow(rows) <= 9) {
    return(rows)
  }
  at <- round(rows[[1]], 9)
  is_round <- at %in% round(pretty(at, 8), 9) & rows$lower < rows$upper
  rows[
    if (sum(is_round) >= 5) {
      is_round
    } else {
      round(seq(1, length(at), length.out = 5))
    },
  ]
}

# A band that was asked for at risk thresholds is shown as net benefit.
band_view <- function(band, prevalence = NULL) {
  if (is_benefit(band)) {
    list(
      rows = benefit_table(band, prevalence),
      measure = "net benefit",
      axis = "risk threshold",
      show = format_preset
    )
  } else {
    list(
      rows = band$table,
      measure = "cost",
      axis = "PC(+)",
      show = format_number
    )
  }
}

band_models <- function(band) bare_label(reader_names(names(band$subjects)))

band_subject <- function(band) {
  paste(rev(band_models(band)), collapse = " minus ")
}

# What a difference has in common with the others of its set.
shared_subject <- function(band) {
  if (comparisons_of(band) > 1) {
    "the second minus the first"
  } else {
    band_subject(band)
  }
}

band_name <- function(band) {
  paste(format_preset(band$options$level), band$options$band, "band")
}

# The printed columns that say who is significantly better, and where.
verdict_columns <- function(band, prevalence) {
  ranges <- significant_ranges(band)
  where <- if (is_benefit(band)) {
    ranges <- ranges[rev(seq_len(nrow(ranges))), ]
    list(
      `Risk threshold` = format_span(
        ranges$threshold_from,
        ranges$threshold_to,
        format_preset
      )
    )
  } else {
    format_ranges(ranges, prevalence)
  }
  c(
    list(`Significantly better` = bare_label(reader_names(ranges$better))),
    where
  )
}

# Of one difference, or of a set under its key.
format_verdicts <- function(x, prevalence = NULL) {
  bands <- members_of(x)
  found <- lapply(bands, function(band) {
    new_table(!!!verdict_columns(band, prevalence))
  })
  member <- rep(seq_along(found), vapply(found, nrow, 0L))
  if (length(member) == 0) {
    return(paragraph(sprintf(
      "%s at any %s that was tested.",
      if (is_set(x)) {
        "No difference is significant"
      } else {
        "Neither is significantly better"
      },
      band_view(bands[[1]])$axis
    )))
  }
  columns <- c(
    reader_key(key_of(x)[member, ]),
    stack_tables(found[unique(member)])
  )
  table_block(
    lapply(columns, utils::head, 50),
    left = length(columns),
    footnote = if (length(member) > 50) {
      sprintf("... and %d more.", length(member) - 50)
    },
    caption = "Where one classifier is significantly better."
  )
}

band_notes <- function(band) {
  c(
    describe_subjects(band),
    if ("model" %in% band$subjects) {
      advice("For a fair estimate, give `folds` or `design`.")
    },
    sprintf(
      "The band is from %s%s, and is for %s.",
      count_of(band$options$times, "bootstrap replicate"),
      if (!is_clustered(band)) "" else " of whole clusters",
      if (band$options$band == "pointwise") {
        "one point chosen beforehand, not the whole curve"
      } else {
        "all its points at once"
      }
    ),
    if (comparisons_of(band) > 1) {
      sprintf(
        "Its level is for a family of %d comparisons together.",
        comparisons_of(band)
      )
    }
  )
}

band_terms <- function(band, prevalence) {
  if (!is_benefit(band)) {
    return(pc_note(prevalence))
  }
  c(
    say(c(
      "Net benefit is the share of {cases} rightly treated, less the share",
      "treated in vain times the odds of the risk threshold."
    )),
    prevalence_note(list(band))
  )
}

#' @export
synopsis.isoroc_cost_band <- function(x, prevalence = NULL, ...) {
  view <- band_view(x, prevalence)
  middle <- view$rows[ceiling(nrow(view$rows) / 2), ]
  row <- rlang::list2(
    !!size_heading(x) := format_count(sum(x$total)),
    !!sprintf("At %s = %s", view$axis, view$show(middle[[1]])) := sprintf(
      "%s (%s to %s)",
      format_cost(middle$estimate, 3),
      format_cost(middle$lower, 3),
      format_cost(middle$upper, 3)
    )
  )
  list(
    title = paste0(
      band_name(x),
      "s for the ",
      view$measure,
      if (is_difference(x)) paste(" of", shared_subject(x))
    ),
    row = row,
    compare = if (is_difference(x)) format_verdicts,
    notes = c(
      band_notes(x),
      dropped_note(x$n_dropped),
      band_terms(x, prevalence)
    )
  )
}
