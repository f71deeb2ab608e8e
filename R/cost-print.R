#' @rdname tidy.isoroc_cost_curve
#' @export
format.isoroc_cost_curve <- function(x, prevalence = NULL, ...) {
  format.isoroc_result(x, prevalence, ...)
}

#' @rdname tidy.isoroc_cost_band
#' @export
format.isoroc_cost_band <- format.isoroc_cost_curve

#' @export
facts_of.isoroc_cost_curve <- function(x, prevalence = NULL, ...) {
  check_no_dots(...)
  summary <- glance(x)
  area <- format_cost(summary$area)
  range <- format_operating_range(summary, prevalence)
  gaps <- 1 - summary$pc_share / (summary$pc_max - summary$pc_min)
  gaps <- if (isTRUE(gaps > 1e-9)) format_percent(gaps)
  n_parts <- length(x[["parts"]])
  kind <- paste("Average of", count_of(n_parts, "cost curve"))
  new_facts(
    paste0(
      if (n_parts > 0) kind else "Cost curve",
      if (!is.null(x$about$columns$score)) paste(" of", score_name(x$about)),
      if (!is.null(x[["total"]])) {
        sprintf(" (%s)", describe_size(x$total, x$about))
      }
    ),
    format_choices(x, prevalence),
    c(
      sprintf("Its area, the mean cost over all PC(+), is %s.", area),
      if (is.na(summary$pc_min)) {
        "It has no operating range."
      } else {
        sprintf(
          "Its operating range is a PC(+) of %s.",
          paste(range, collapse = ", or a cost ratio of ")
        )
      },
      sprintf("It has gaps, which take up %s of that range.", gaps),
      cost_curve_method(),
      describe_models(x$about$columns$score),
      method(
        "In its operating range, a curve beats giving every",
        say("{case} the same {answer}.")
      ),
      describe_cost_data(x),
      if (n_parts > 0) method("The costs of", n_parts, "curves were averaged."),
      describe_choice(subject_of_curve(x), x[["folds"]]),
      if (is_in_sample(x)) {
        advice("Use `new_data` or `cost_curve_cv()` for a fair curve.")
      },
      pc_note(prevalence)
    ),
    plural = "cost curves",
    cells = c(
      Area = area,
      `Operating range` = paste0(range[[1]], if (!is.null(gaps)) ", with gaps"),
      range[-1]
    ),
    compare = function(curves, ...) {
      new_document(
        describe_cost_set(curves, key_of(curves)[["model"]]),
        format_lowest(curves, prevalence)
      )
    }
  )
}

format_operating_range <- function(summary, prevalence) {
  if (is.na(summary$pc_min)) {
    return(lapply(format_places(0, prevalence), function(place) "none"))
  }
  format_ranges(summary$pc_min, summary$pc_max, prevalence)
}

# The table of what is used where: the models if there are several, else the
# thresholds if there are few, else the costs at some points.
format_choices <- function(curve, prevalence) {
  ranges <- range_table(curve$pieces)
  rates <- function(lines) {
    list(FPR = format_percent(lines$fpr), FNR = format_percent(lines$fnr))
  }
  plain <- isTRUE(curve$of_labels) || all(is.na(ranges$threshold))
  if (!is.null(ranges[["model"]])) {
    trivial <- ranges$fpr + ranges$fnr == 1 & ranges$fpr %in% 0:1
    models <- bare_label(reader_names(ranges$model))
    runs <- runs_of(replace(models, trivial, "(trivial)"))
    choice <- list(`Best model` = runs$value)
    ranges <- c(ranges[runs$first, "pc_from"], ranges[runs$last, "pc_to"])
  } else if (nrow(ranges) <= 12 && !plain) {
    choice <- c(list(`Positive if` = describe_thresholds(curve)), rates(ranges))
  } else {
    pc <- c(0.1, 0.3, 0.5, 0.7, 0.9)
    where <- format_places(pc, prevalence)
    lines <- cpp_curve_at(curve, pc)
    return(table_block(
      c(where, list(Cost = format_cost(lines$cost)), rates(lines)),
      left = length(where),
      caption = "The cost, and the false positive and false negative rates."
    ))
  }
  where <- format_ranges(ranges$pc_from, ranges$pc_to, prevalence)
  table_block(
    c(where, choice),
    left = length(where) + 1,
    caption = "What is used at each PC(+)."
  )
}

# A threshold that was carried to other cases, or given, is shown as it is; one
# of a hull's own scores, as the shortest number that splits them alike.
describe_thresholds <- function(curve) {
  about <- curve$about
  thresholds <- orient(as.double(curve$pieces$threshold), about)
  if (curve$selection != "fixed" && is.null(about$levels)) {
    thresholds <- into_gaps(thresholds, curve$hull, shortest_split)
  }
  shown <- user_scores(thresholds, about)
  text <- paste(
    if (about$direction == "higher") ">=" else "<=",
    if (is.double(shown)) {
      with_unit(format_exact(shown), about)
    } else {
      bare_label(as.character(shown))
    }
  )
  everything <- is_in_sample(curve) & curve$pieces$fpr == 1
  text[which(everything | thresholds == lowest_score(about))] <- "always"
  replace(text, is.na(thresholds), "never")
}

# Which curve is lowest where, for curves of the same cases.
format_lowest <- function(curves, prevalence = NULL) {
  if (length(groups_of(curves)) > 0 || length(curves) > 50) {
    return(NULL)
  }
  lowest <- cpp_lowest(lapply(members_of(curves), `[[`, "pieces"))
  if (length(lowest$from) > 15) {
    return(paragraph(
      "The curves cross many times.",
      advice("See `autoplot()`, and `cost_difference()` for a test.")
    ))
  }
  names <- c(bare_label(reader_labels(key_of(curves))), "(a tie)")
  where <- format_ranges(lowest$from, c(lowest$from[-1], 1), prevalence)
  table_block(
    c(where, list(Lowest = names[lowest$source])),
    left = 3,
    caption = "The lowest curve at each PC(+), whether significantly or not."
  )
}
