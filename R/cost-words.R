# The words that the facts and plots of cost curves share.

# Who chose a curve's thresholds, as ?cost_band names it; or "fixed".
subject_of_curve <- function(curve) {
  if (isTRUE(curve$of_labels)) {
    return("labels")
  }
  chosen <- c(design = "model", new = "frozen", folds = "cross-validated")
  if (curve$selection == "best") chosen[[curve$basis]] else curve$selection
}

describe_choice <- function(subject, folds = NULL) {
  switch(
    subject,
    labels = setting("The predicted labels were used as given."),
    fixed = setting("One fixed rule was used throughout."),
    calibrated = setting("The scores were taken as true probabilities."),
    frozen = setting(
      "Thresholds were chosen on the",
      say("{design data}, and measured on other {cases}.")
    ),
    `cross-validated` = setting(paste0(
      "Thresholds were chosen by ",
      sprintf("%d-fold ", folds[["count"]]),
      "cross-validation",
      sprintf(", repeated %d times", setdiff(folds[["repeats"]], 1)),
      "."
    )),
    model = caveat(
      "In-sample estimates such as these are optimistic: the same",
      say("{cases} chose the thresholds and measured them.")
    )
  )
}

cost_curve_method <- function() {
  method(
    "Cost curves gave the expected cost, as a share of the greatest possible",
    "cost, against the probability cost PC(+), which combines the prevalence",
    "with the costs of the two errors.",
    cite = "Drummond and Holte, 2006"
  )
}

describe_cost_data <- function(x) {
  c(
    method(sprintf(
      "Of the data (%s), %s were %s.",
      if (!is.null(x[["total"]])) describe_size(x$total, x$about),
      format_percent(share_of_positives(x[["total"]])),
      quoted(class_names(x$about)[["pos"]])
    )),
    sample_sentences(x)
  )
}

# What the methods say of a whole set of curves or bands.
describe_cost_set <- function(x, models) {
  groups <- enumerate(bare_label(reader_names(groups_of(x))))
  paragraph(
    method(unname(describe_models(models))),
    if (nzchar(groups)) method("Each group of", groups, "was analysed apart.")
  )
}

pc_note <- function(prevalence) {
  if (is.null(prevalence)) {
    return(advice("Print with a `prevalence` to read PC(+) as a cost ratio."))
  }
  setting(
    "The cost ratio is that of a miss to a false alarm, at a prevalence of",
    paste0(format_preset(prevalence), ".")
  )
}

format_prevalences <- function(x) format_span(min(x), max(x), format_percent)

prevalence_note <- function(bands, prevalence = NULL) {
  sprintf(
    if (is.null(cohort_limits(bands[[1]], prevalence))) {
      "The prevalence, %s, is taken as known."
    } else {
      "The limits allow for chance in the sample's prevalence, %s."
    },
    format_prevalences(vapply(bands, prevalence_of_band, 0, prevalence))
  )
}

# The columns of a printed table that say where each row lies: at `pc`, or from
# there `to` another.
format_places <- function(pc, prevalence, to = pc, show = format_number) {
  ratios <- with_cost_ratios(list(pc_from = pc, pc_to = to), prevalence)
  compact(list(
    `PC(+)` = format_span(pc, to, show),
    `Cost ratio` = if (!is.null(prevalence)) {
      format_span(ratios$ratio_from, ratios$ratio_to, format_number)
    }
  ))
}

format_ranges <- function(from, to, prevalence) {
  format_places(from, prevalence, to, function(pc) format_cost(pc, 3))
}

format_span <- function(from, to, show) {
  from <- show(from)
  to <- show(to)
  paste0(from, ifelse(from == to, "", paste(" to", to)), recycle0 = TRUE)
}

# Adding 0 leaves no minus sign before a zero.
format_cost <- function(x, decimals = 4) {
  sprintf("%.*f", decimals, round(x, decimals) + 0)
}

describe_models <- function(models) {
  models <- bare_label(reader_names(unique(as.character(models))))
  if (length(models) > 0) {
    subject(
      if (length(models) > 1) "The classifiers were" else "The classifier was",
      paste0(enumerate(models, max = 50), ".")
    )
  }
}
