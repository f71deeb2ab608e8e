# The arguments of cost_band() and cost_difference().

band_options <- function(level, times, band, pc, risk, prevalence, no_pc) {
  level <- as_share(level, "level")
  fewest <- min(ceiling(2 / (1 - level) - 1e-6), 1e6)
  check_count(times, "times", min = fewest, max = 1e6)
  check_choice(band, "band", c("simultaneous", "pointwise"))
  if (!is.null(risk) && !no_pc) {
    abort_isoroc("Give `pc` or `risk`, not both.")
  }
  list(
    level = level,
    times = times,
    band = band,
    pc = if (is.null(risk)) sort(unique(as_pc(pc))),
    risk = if (!is.null(risk)) rev(sort(unique(as_risk(risk, "risk")))),
    stated_prevalence = as_prevalence(prevalence)
  )
}

check_replicates <- function(options, models = 1, comparisons = 1) {
  size <- options$times * length(c(options$pc, options$risk))
  limit <- floor(2.2e8 / max(models, 2))
  check_limit(size, limit, "costs for each model in `times * length(pc)`")
  tail <- (1 - options$level) / comparisons
  needed <- if (options$band == "simultaneous") 10 else 2
  if (options$times * tail < needed - 1e-6) {
    warn_isoroc(
      sprintf(
        "With %s%s, a %s band is too narrow for its level.",
        count_of(options$times, "replicate"),
        if (comparisons > 1) paste(" for", comparisons, "comparisons") else "",
        options$band
      ),
      i = sprintf(
        "Set `times` to %s or more.",
        format_count(min(round(50 / tail), 1e6))
      ),
      class = "isoroc_approximate"
    )
  }
}

check_only_counts <- function(spec, design, selection, repeats) {
  given <- list(
    positive = spec$positive,
    design = design,
    direction = if (any(spec$direction != "higher")) TRUE,
    selection = if (!identical(selection, "best")) TRUE,
    repeats = if (!identical(repeats, 1)) TRUE
  )
  check_unused(c(spec$columns, given), "a data frame")
}

# Its neighbours in the package take a hull or a curve first.
band_data <- function(data) {
  if (inherits(data, c("isoroc_hull", "isoroc_cost_curve", "isoroc_set"))) {
    abort_isoroc(
      "`data` must be a data frame: a band resamples the cases themselves.",
      i = "Give `folds` for a cross-validated curve, or a hull as `design`."
    )
  }
  as_data(data)
}

# A table of the columns to compare, `first` and `second`, each pair once.
select_pairs <- function(spec, data) {
  first <- select_columns(data, spec$columns$first, "first")
  second <- if (length(first) > 1 && is_unset(spec$columns$second)) {
    first
  } else {
    select_columns(data, spec$columns$second, "second")
  }
  columns <- union(first, second)
  check_limit(length(columns), 50, "models to compare")
  pairs <- new_table(
    first = rep(first, each = length(second)),
    second = rep(second, length(first))
  )
  both <- Map(pairs$first, pairs$second, f = function(...) columns %in% c(...))
  is_new <- pairs$first != pairs$second & !duplicated(both)
  pairs[is_new | nrow(pairs) == 1, ]
}

# The `models`, each with the `subject` of its band, and deal(rows), which gives
# the usable `cases` among some rows and, with folds, their `splits`.
read_subjects <- function(spec, data, columns, design, selection, repeats) {
  check_choice(selection, "selection", c("best", "calibrated"))
  chosen_by <- c(
    frozen = if (!is.null(design)) "`design`",
    `cross-validated` = if (!is_unset(spec$columns$folds)) "`folds`",
    calibrated = if (selection == "calibrated") "`selection = \"calibrated\"`"
  )
  if (length(chosen_by) > 1) {
    abort_isoroc(sprintf(
      "%s each choose the thresholds: give one of them.",
      enumerate(chosen_by)
    ))
  }
  check_count(repeats, "repeats")
  if (is_unset(spec$columns$folds)) {
    check_unused(list(repeats = if (repeats > 1) repeats), "`folds`")
  } else {
    spec <- with_folds(spec, data, repeats)
  }
  if (!is.null(design)) {
    abouts <- lapply(read_design(design, names(data)), `[[`, "about")
    spec <- recall_sampling(spec, data, abouts)
  }
  read <- read_predictions(spec, data, columns, design)
  check_not_stacked(read$cases)
  scored <- vapply(read$models, `[[`, "", "subject") != "labels"
  if (length(chosen_by) == 1 && !any(scored)) {
    abort_isoroc(sprintf(
      "%s is for scores, and %s holds labels.",
      chosen_by,
      backtick(columns[[1]])
    ))
  }
  for (column in columns[scored]) {
    read$models[[column]]$subject <- c(names(chosen_by), "model")[[1]]
  }
  split <- fold_splitter(spec[["folds"]])
  deal <- function(rows) {
    usable <- weigh_labels(complete_cases(read$cases, rows))
    check_both_classes(usable)
    # Rows without a label have given the others their weights.
    split(labelled_units(usable))
  }
  list(models = read$models, deal = deal)
}
