#' Tables of a cost curve
#'
#' @param x,curve A cost curve. `expected_cost()` also takes a hull, for its
#'   lower envelope, or a [confusion()].
#' @param what Which table: see below.
#' @param prevalence A prevalence at which to read each range of PC(+) back as
#'   ratios `cost_fn / cost_fp`.
#' @param pc Probability costs: see [probability_cost()].
#' @param ... Must be empty.
#' @return `tidy()` gives a tibble. For the curve of [combine_hulls()], each
#'   table with `threshold` also has `model`.
#' * `"corners"`: `pc`, `cost`, and the `threshold` that is used from there on,
#'   which is `NA` for "never positive" and for an average. A jump has two rows.
#' * `"ranges"`: a row for each threshold in use, with `pc_from`, `pc_to`, `fpr`
#'   and `fnr`, and with a prevalence, `ratio_from` and `ratio_to`.
#' * `"lines"`: the cost line of every threshold, used or not. It runs from
#'   `fpr` to `fnr`, and beats the trivial classifiers from `pc_min` to
#'   `pc_max`. For a curve that was measured on other data, the lines in use.
#' * `"tangents"`: each corner as its line of equal cost in ROC space,
#'   `tpr = intercept + slope * fpr`. For an envelope, these are the hull's
#'   segments.
#'
#' `glance()` has the `area` under the curve, which is the mean cost over all
#' PC(+); the operating range, `pc_min` to `pc_max`, or `NA` if there is none;
#' and `in_sample`, which says that the thresholds were chosen on the cases that
#' measure them.
#'
#' `expected_cost()` gives the normalised expected cost at each `pc`. For a set,
#' it gives a tibble of the key, `pc` and `cost`.
#' @inherit cost_curve references
#' @examples
#' curve <- cost_curve(roc_hull(MASS::Pima.te, type, glu, positive = "Yes"))
#' tidy(curve, "ranges", prevalence = 0.1)
#' glance(curve)
#' expected_cost(curve, probability_cost(prevalence = 0.1, cost_fn = 5))
#' @export
tidy.isoroc_cost_curve <- function(
  x,
  what = "corners",
  prevalence = NULL,
  ...
) {
  check_no_dots(...)
  check_choice(what, "what", c("corners", "ranges", "lines", "tangents"))
  if (what != "ranges" && !is.null(prevalence)) {
    abort_isoroc("`prevalence` is used only with `what = \"ranges\"`.")
  }
  switch(
    what,
    corners = corner_table(x$pieces),
    ranges = with_cost_ratios(range_table(x$pieces), prevalence),
    lines = cost_line_table(x),
    tangents = tangent_table(corner_table(x$pieces))
  )
}

choice_columns <- function(table) {
  table[intersect(c("threshold", "model"), names(table))]
}

range_table <- function(pieces) {
  new_table(
    pc_from = pieces$from,
    pc_to = c(pieces$from[-1], 1),
    choice_columns(pieces),
    pieces[c("fpr", "fnr")]
  )
}

corner_table <- function(pieces) {
  cost <- function(pc) pieces$fnr * pc + pieces$fpr * (1 - pc)
  to <- c(pieces$from[-1], 1)
  start <- cost(pieces$from)
  jumps <- c(abs(cost(to)[-length(to)] - start[-1]) > 1e-12, TRUE)
  kept <- rbind(TRUE, jumps)
  new_table(
    pc = rbind(pieces$from, to)[kept],
    cost = rbind(start, cost(to))[kept],
    choice_columns(pieces)[col(kept)[kept], ]
  )
}

tangent_table <- function(corners) {
  pc <- corners$pc
  new_table(
    corners[c("pc", "cost")],
    slope = (1 - pc) / pc,
    intercept = ifelse(pc > 0, 1 - corners$cost / pc, NA_real_)
  )
}

cost_line_table <- function(curve, resolution = 0) {
  lines <- curve$pieces
  if (curve$selection != "fixed" && !is.null(curve$hull)) {
    lines <- curve_table(curve$hull, resolution)
    lines$fnr <- 1 - lines$tpr
    lines$from <- 0
  }
  new_table(
    choice_columns(lines),
    lines[c("fpr", "fnr")],
    !!!cpp_operating_range(lines, by_line = TRUE)
  )
}

is_in_sample <- function(curve) {
  curve$basis == "design" && curve$selection == "best"
}

#' @rdname tidy.isoroc_cost_curve
#' @export
glance.isoroc_cost_curve <- function(x, ...) {
  check_no_dots(...)
  new_table(
    area = cpp_cost_area(x$pieces),
    !!!cpp_operating_range(x$pieces, by_line = FALSE),
    in_sample = is_in_sample(x)
  )
}

#' @rdname tidy.isoroc_cost_curve
#' @export
expected_cost <- function(curve, pc, ...) {
  check_no_dots(...)
  check_given(curve)
  check_given(pc)
  pc <- as_pc(pc)
  if (inherits(first_member(curve), c("isoroc_hull", "isoroc_confusion"))) {
    curve <- cost_curve(curve)
  }
  check_result(curve, "curve", "cost_curve", "`cost_curve()`")
  costs <- lapply(members_of(curve), function(one) cpp_cost_at(one$pieces, pc))
  if (!is_set(curve)) {
    return(costs[[1]])
  }
  with_key(
    key_of(curve),
    lapply(costs, function(cost) new_table(pc = pc, cost = cost))
  )
}

#' @rdname tidy.isoroc_cost_curve
#' @export
format.isoroc_cost_curve <- function(x, prevalence = NULL, ...) {
  check_no_dots(...)
  summary <- glance(x)
  blocks(
    paste0(
      if (!is.null(x$parts)) {
        sprintf("Average of %s", count_of(length(x$parts), "cost curve"))
      } else {
        "Cost curve"
      },
      if (!is.null(x$about$columns$score)) paste(" of", score_name(x$about))
    ),
    format_choices(x, prevalence),
    paragraph(
      sprintf(
        "The mean cost over all conditions (the area) is %.4f.",
        summary$area
      ),
      describe_operating_range(summary, prevalence),
      pc_note
    ),
    paragraph(describe_basis(x), describe_dropped(x$n_dropped))
  )
}

describe_operating_range <- function(summary, prevalence) {
  if (is.na(summary$pc_min)) {
    return(
      "It never beats both trivial classifiers: it has no operating range."
    )
  }
  range <- format_ranges(
    new_table(pc_from = summary$pc_min, pc_to = summary$pc_max),
    prevalence
  )
  sprintf(
    paste(
      "Its operating range, outside which a trivial",
      "classifier does as well, is %s."
    ),
    paste(names(range), "from", range, collapse = ", or ")
  )
}

# The table of what is used where: the models if there are several, else the
# thresholds if there are few.
format_choices <- function(curve, prevalence) {
  ranges <- range_table(curve$pieces)
  if (!is.null(ranges[["model"]])) {
    trivial <- ranges$fpr + ranges$fnr == 1 & ranges$fpr %in% 0:1
    choice <- list(
      `Best model` = ifelse(trivial, "(trivial)", bare_label(ranges$model))
    )
    runs <- rle(choice[[1]])
    last <- cumsum(runs$lengths)
    ranges <- new_table(
      pc_from = ranges$pc_from[last - runs$lengths + 1],
      pc_to = ranges$pc_to[last]
    )
    choice[[1]] <- runs$values
  } else if (nrow(ranges) > 12 || all(is.na(ranges$threshold))) {
    return(NULL)
  } else {
    choice <- list(
      `Positive if` = describe_thresholds(ranges$threshold, curve$about),
      FPR = format_percent(ranges$fpr),
      FNR = format_percent(ranges$fnr)
    )
  }
  where <- format_ranges(ranges, prevalence)
  c(
    format_table(c(where, choice), left = length(where) + 1),
    if (any(endsWith(choice[[1]], " *"))) "  * Rounded; tidy() has it in full."
  )
}

describe_thresholds <- function(thresholds, about) {
  shown <- format_scores(thresholds, digits = 4)
  text <- paste0(
    if (about$direction == "higher") ">= " else "<= ",
    shown$text,
    ifelse(shown$rounded, " *", "")
  )
  replace(text, is.na(thresholds), "never")
}

describe_basis <- function(curve) {
  if (is_in_sample(curve)) {
    return(paste(
      paste(
        "In-sample: the thresholds were chosen on the",
        "cases that measure them, so"
      ),
      paste(
        "the costs are too low. Use `new_data` or",
        "cost_curve_cv() for a fair curve."
      )
    ))
  }
  paste(
    switch(
      curve$selection,
      best = "The best thresholds on the design data,",
      fixed = "One fixed rule,",
      calibrated = "The thresholds that calibrated probabilities imply,"
    ),
    switch(
      curve$basis,
      design = "measured on the given cases.",
      new = "measured on new data.",
      folds = "measured by cross-validation."
    )
  )
}

#' @export
synopsis.isoroc_cost_curve <- function(x) {
  summary <- glance(x)
  list(
    title = "cost curves",
    row = c(
      Area = sprintf("%.4f", summary$area),
      `Operating range` = if (is.na(summary$pc_min)) {
        "none"
      } else {
        sprintf("%.3f to %.3f", summary$pc_min, summary$pc_max)
      }
    ),
    compare = format_lowest,
    notes = c(
      pc_note,
      if (x$selection == "best") describe_basis(x),
      dropped_note(x$n_dropped)
    )
  )
}

# Which curve is lowest where, for curves of the same cases.
format_lowest <- function(curves) {
  if (length(groups_of(curves)) > 0 || length(curves) > 50) {
    return(NULL)
  }
  lowest <- cpp_lowest(lapply(members_of(curves), `[[`, "pieces"))
  if (length(lowest$from) > 15) {
    return("The curves cross many times: see autoplot().")
  }
  names <- c(bare_label(key_labels(key_of(curves))), "(a tie)")
  ranges <- new_table(pc_from = lowest$from, pc_to = c(lowest$from[-1], 1))
  format_table(
    c(format_ranges(ranges), list(Lowest = names[lowest$source])),
    left = 2
  )
}
