# The facts of a band.

#' @export
facts_of.isoroc_cost_band <- function(x, prevalence = NULL, ...) {
  check_no_dots(...)
  view <- band_view(x, prevalence)
  title <- paste(capitalise(view$measure), "of", band_subject(x))
  middle <- view$rows[ceiling(nrow(view$rows) / 2), ]
  costs <- format_cost(c(middle$estimate, middle$lower, middle$upper), 3)
  estimate <- sprintf("%s (%s to %s)", costs[[1]], costs[[2]], costs[[3]])
  new_facts(
    sprintf("%s (%s)", title, describe_size(x$total, x$about)),
    new_document(
      if (is_difference(x)) format_verdicts(x, prevalence),
      format_band(x, printed_rows(view$rows), prevalence, title)
    ),
    c(
      if (is_benefit(x)) net_benefit_method() else cost_curve_method(),
      describe_models(names(x$subjects)),
      describe_cost_data(x),
      unlist(lapply(unique(unname(x$subjects)), describe_subject, x)),
      describe_resampling(x, view),
      if (is_benefit(x)) {
        setting(prevalence_note(list(x)))
      } else {
        pc_note(prevalence)
      },
      if (is_difference(x)) method(describe_verdicts(x))
    ),
    plural = paste0(
      sprintf("%ss for the %s", band_name(x), view$measure),
      if (is_difference(x)) paste(" of", shared_subject(x))
    ),
    cells = rlang::set_names(
      c(format_count(sum(x$total)), estimate),
      c(size_heading(x), paste("At", view$axis, "=", view$show(middle[[1]])))
    ),
    compare = function(bands, ...) {
      models <- lapply(members_of(bands), function(one) names(one$subjects))
      new_document(
        describe_cost_set(bands, unlist(models)),
        if (is_difference(x)) format_verdicts(bands, prevalence)
      )
    }
  )
}

format_band <- function(band, rows, prevalence, title) {
  columns <- if (is_benefit(band)) {
    list(`Risk threshold` = format_preset(rows$threshold))
  } else {
    format_places(rows$pc, prevalence)
  }
  left <- length(columns)
  upper <- format(format_cost(rows$upper), justify = "right")
  columns$Estimate <- format_cost(rows$estimate)
  columns[[band_name(band)]] <- paste(format_cost(rows$lower), "to", upper)
  if ("treat_all" %in% names(rows)) {
    columns$`Treat all` <- format_cost(rows$treat_all)
  }
  table_block(columns, left, caption = paste0(title, "."))
}

# A long band is shown at round places, but not where its cost is known.
printed_rows <- function(rows) {
  if (nrow(rows) <= 9) {
    return(rows)
  }
  at <- round(rows[[1]], 9)
  is_round <- at %in% round(pretty(at, 8), 9) & rows$lower < rows$upper
  even <- round(seq(1, length(at), length.out = 5))
  rows[if (sum(is_round) >= 5) is_round else even, ]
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

# The printed table of who is significantly better, and where.
verdict_table <- function(band, prevalence = NULL) {
  runs <- significant_ranges(band)
  where <- format_ranges(runs$pc_from, runs$pc_to, prevalence)
  if (is_benefit(band)) {
    runs <- runs[order(runs$threshold_from), ]
    risks <- format_span(runs$threshold_from, runs$threshold_to, format_preset)
    where <- list(`Risk threshold` = risks)
  }
  better <- bare_label(reader_names(runs$better))
  new_table(`Significantly better` = better, !!!where)
}

# Of one difference, or of a set under its key.
format_verdicts <- function(x, prevalence = NULL) {
  bands <- members_of(x)
  found <- lapply(bands, verdict_table, prevalence)
  member <- rep(seq_along(found), vapply(found, nrow, 0L))
  if (length(member) == 0) {
    axis <- band_view(bands[[1]])$axis
    none <- "Neither is significantly better at any %s that was tested."
    return(paragraph(sprintf(none, axis)))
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

describe_verdicts <- function(band) {
  found <- verdict_table(band)
  if (nrow(found) == 0) {
    return(sprintf("No difference was significant for %s.", band_subject(band)))
  }
  models <- band_models(band)
  sides <- split(found[[2]], in_order(found[[1]]))
  sprintf(
    "The classifier %s was significantly better than %s at %s of %s.",
    names(sides),
    rev(models)[match(names(sides), models)],
    if (is_benefit(band)) "risk thresholds" else "a PC(+)",
    vapply(sides, enumerate, "", max = Inf)
  )
}

net_benefit_method <- function() {
  method(
    say("The net benefit was the share of {cases} rightly treated, less the"),
    "share treated in vain times the odds of the risk threshold.",
    cite = "Vickers and Elkin, 2006"
  )
}

# How a band's thresholds were chosen, and what it is meant to hold.
describe_subject <- function(subject, band) {
  c(
    describe_choice(subject, band[["folds"]]),
    switch(
      subject,
      frozen = setting("The band is for those frozen rules."),
      `cross-validated` = setting(
        say("The band is for new {cases}, at the thresholds that all the"),
        "folds together would choose; no model was refitted."
      ),
      model = c(
        caveat("The band is for the best thresholds in the population."),
        advice("For a fair estimate, give `folds` or `design`.")
      )
    )
  )
}

describe_resampling <- function(band, view) {
  points <- view$rows[[1]]
  count <- comparisons_of(band)
  fitted <- any(band$subjects %in% c("model", "cross-validated"))
  c(
    method(sprintf(
      "The %s for the %s%s came from %s, which %s.",
      band_name(band),
      if (is_difference(band)) "paired difference in " else "",
      view$measure,
      count_of(band$options$times, "bootstrap replicate"),
      if (is_clustered(band)) {
        "gave each cluster a random weight"
      } else if (is_benefit(band) && !is.null(cohort_limits(band))) {
        "resampled each class and gave its size a gamma-distributed factor"
      } else {
        "resampled each class separately"
      }
    )),
    method(sprintf(
      "It was evaluated at %s (%s: %s).",
      count_of(length(points), "point"),
      view$axis,
      format_span(min(points), max(points), view$show)
    )),
    if (band$options$band == "pointwise") {
      caveat(
        "The band is for one point chosen beforehand, not the whole curve."
      )
    } else {
      method(paste0(
        "Its limits were widened for one more observation in each class",
        if (fitted) ", and for the bias of choosing thresholds",
        "."
      ))
    },
    method("Its coverage is approximate."),
    if (count > 1) {
      setting("The level is for a family of", count, "comparisons together.")
    } else {
      method("The confidence level was for each band on its own.")
    }
  )
}
