# The methods paragraph and the report of cost curves and bands. `x` is one
# result or a set.

#' @export
method_sentences.isoroc_cost_curve <- function(x, ...) {
  c(
    describe_cost_curves(model_list(x)),
    describe_cost_data(x),
    each_once(x, function(curve) {
      c(
        describe_choice(subject_of_curve(curve), curve[["folds"]]),
        if (!is.null(curve$parts)) {
          sprintf("The costs of %d curves were averaged.", length(curve$parts))
        }
      )
    })
  )
}

each_once <- function(x, of_member) {
  unique(unlist(lapply(members_of(x), of_member), use.names = FALSE))
}

model_list <- function(curves) {
  scores <- each_once(curves, function(curve) curve$about$columns$score)
  models <- unique(key_of(curves)[["model"]]) %||% scores
  bare_label(reader_names(as.character(models)))
}

describe_cost_curves <- function(models) {
  c(
    describe_evaluated(models, "cost curves (Drummond and Holte, 2006)"),
    paste(
      "These give the expected cost, as a share of the greatest possible cost,",
      "against the probability cost PC(+), which combines the prevalence with",
      "the costs of the two errors."
    )
  )
}

describe_evaluated <- function(models, method) {
  sprintf(
    if (length(models) > 1) {
      "The classifiers%s were evaluated by %s."
    } else {
      "The classifier%s was evaluated by %s."
    },
    if (length(models) > 0) paste("", enumerate(models, max = 50)) else "",
    method
  )
}

#' @export
method_sentences.isoroc_cost_band <- function(x, ...) {
  first <- first_member(x)
  models <- each_once(x, band_models)
  c(
    if (is_benefit(first)) {
      describe_evaluated(models, "net benefit (Vickers and Elkin, 2006)")
    } else {
      describe_cost_curves(models)
    },
    describe_cost_data(x),
    each_once(x, describe_subjects),
    describe_resampling(x),
    if (is_benefit(first)) prevalence_note(members_of(x)),
    describe_family(x),
    if (is_difference(first) && length(groups_of(x)) == 0) {
      describe_findings(members_of(x))
    }
  )
}

# The size is left out if it is unknown, or differs between a group's members.
describe_cost_data <- function(x) {
  members <- members_of(x)
  totals <- lapply(members, `[[`, "total")
  group <- vctrs::vec_group_id(key_of(x)[groups_of(x)])
  apart <- members[!duplicated(group)]
  sum_of <- function(field) Reduce(`+`, lapply(apart, `[[`, field))
  known <- all(lengths(totals) > 0) &&
    identical(unname(totals), unname(totals[match(group, group)]))
  total <- sum_of("total")
  about <- apart[[1]]$about
  if (length(apart) > 1) {
    about$sample$clusters <- NULL
  }
  c(
    if (known) {
      sprintf(
        "Of the data (%s), %s were %s.",
        describe_size(total, about),
        format_percent(share_of_positives(total)),
        quoted(class_names(about)[["pos"]])
      )
    },
    if (known) {
      describe_dropped(sum_of("n_dropped"))
    } else {
      each_once(x, function(member) dropped_note(member$n_dropped))
    },
    if (is_weighted(about)) "Rows were weighted.",
    if (length(groups_of(x)) > 0) {
      sprintf(
        "Each group of %s was analysed apart.",
        enumerate(bare_label(reader_names(groups_of(x))))
      )
    }
  )
}

describe_resampling <- function(x) {
  band <- first_member(x)
  view <- band_view(band)
  points <- view$rows[[1]]
  axis <- if (is_benefit(band)) "the risk threshold" else "PC(+)"
  fitted <- each_once(x, function(one) one$subjects) %in%
    c("model", "cross-validated")
  clustered <- is_clustered(band)
  c(
    sprintf(
      "%s %s confidence bands for %s, at %s, came from %s, which %s.",
      capitalise(band$options$band),
      format_preset(band$options$level),
      if (is_difference(band)) {
        paste("paired differences in", view$measure)
      } else {
        paste("the", view$measure)
      },
      if (length(points) == 1) {
        sprintf("%s = %s", axis, view$show(points))
      } else {
        sprintf(
          "%d values of %s from %s",
          length(points),
          axis,
          paste(view$show(range(points)), collapse = " to ")
        )
      },
      count_of(band$options$times, "bootstrap replicate"),
      if (clustered) {
        "gave each cluster a random weight"
      } else {
        "resampled each class separately"
      }
    ),
    if (band$options$band == "simultaneous") {
      paste0(
        "The limits were widened for one more observation in each class",
        if (any(fitted)) ", and for the bias of choosing thresholds",
        "."
      )
    },
    "Their coverage is approximate."
  )
}

describe_family <- function(x) {
  count <- comparisons_of(first_member(x))
  if (count > 1) {
    sprintf(
      "The confidence level was for the %d comparisons%s together.",
      count,
      if (length(groups_of(x)) > 0) " of a group" else ""
    )
  } else if (is_set(x)) {
    "The confidence level was for each band on its own."
  }
}

describe_findings <- function(bands) {
  found <- unlist(lapply(bands, function(band) {
    columns <- verdict_columns(band, NULL)
    models <- band_models(band)
    sides <- split(columns[[2]], in_order(columns[[1]]))
    sprintf(
      "%s was significantly better than %s at %s of %s",
      names(sides),
      rev(models)[match(names(sides), models)],
      if (is_benefit(band)) "risk thresholds" else "a PC(+)",
      vapply(sides, enumerate, "", max = Inf)
    )
  }))
  # Part of a family says nothing of the rest.
  whole <- length(bands) == comparisons_of(bands[[1]])
  if (length(found) == 0) {
    return(sprintf(
      "No difference was significant%s.",
      if (whole) {
        ""
      } else {
        paste(" for", enumerate(vapply(bands, band_subject, "")))
      }
    ))
  }
  c(
    sprintf("The classifier %s.", paste(found, collapse = "; ")),
    if (whole) "No other difference was significant."
  )
}

#' @export
report_results.isoroc_cost_curve <- function(x, ...) {
  new_document(
    printout_blocks(
      x,
      "Each curve's mean cost (its area) and operating range."
    ),
    figure_block(autoplot(x), "Normalised expected cost at each PC(+).")
  )
}

#' @export
report_results.isoroc_cost_band <- function(x, ...) {
  first <- first_member(x)
  measure <- band_view(first)$measure
  subject <- if (is_difference(first)) {
    sprintf("Difference in %s (%s)", measure, shared_subject(first))
  } else {
    capitalise(measure)
  }
  caption <- sprintf("%s, with its %s.", subject, band_name(first))
  panels <- if (is_difference(first)) length(members_of(x)) else 1
  rows <- ggplot2::wrap_dims(panels)[[1]]
  new_document(
    printout_blocks(x, caption),
    figure_block(
      autoplot(x),
      paste0(subject, "."),
      height = min(2 + 2 * rows, 9)
    )
  )
}
