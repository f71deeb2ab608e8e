#' Plot a rule
#'
#' Shows a rule on its design data, in the colours of its three answers and with
#' its thresholds labelled. `plot()` draws the same at once.
#'
#' A rule without design data shows its zones along the score, or for
#' [rule_chow()] the expected cost of each answer. A group with only one class
#' has a histogram but no curve, and is left out of a set's curves.
#'
#' The bars of `type = "scores"` end at the thresholds. The axis is logarithmic
#' for a skewed score, and in log odds for probabilities that crowd near 0 and
#' 1. Add a scale, such as `ggplot2::scale_x_log10()` or
#' `ggplot2::scale_x_continuous()`, to choose for yourself: the bars are then
#' made on that scale. A rule keeps only a summary of its scores: with weights,
#' or more than 250 cases in a class, a bar can be off by 0.8% of that class.
#'
#' @param object A rule, or a [set][isoroc_set] of rules, each in its own panel.
#'   Thresholds are labelled in up to 12 panels.
#' @param type
#'   * `"roc"`: the ROC curve.
#'   * `"pr"`: precision against recall, at the rule's prevalence. Use it when
#'     positives are rare, and the thresholds lie against the ROC plot's axis.
#'   * `"scores"`: a histogram of each class's scores. In a set's panels, the
#'     positives' bars point up and the negatives' down.
#' @param show What to add to a curve; any of
#'   * `"targets"`: the isometric of each target, the line on which it is just
#'     met;
#'   * `"hull"`: the convex hull;
#'   * `"answered"`: the [abstention_curve()], for `type = "roc"`;
#'   * `"guarantee"`: where the thresholds of a certified rule would lie without
#'     its guarantee.
#' @param ... Must be empty.
#' @return A ggplot, which you can [restyle][isoroc_plots].
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.8, neg = 0.9)
#' autoplot(rule)
#' autoplot(rule, type = "pr", show = "targets")
#' autoplot(rule, type = "scores")
#' @export
autoplot.isoroc_rule <- function(object, type = "roc", show = NULL, ...) {
  check_no_dots(...)
  check_choice(type, "type", c("roc", "pr", "scores"))
  check_extras(show, type)
  rules <- members_of(object)
  bare <- !vapply(rules, has_design, NA)
  if (type != "roc" || !is.null(show)) {
    # For its refusal.
    lapply(rules[bare], sketch_of)
  }
  fits <- type == "scores" | vapply(rules, has_both_counts, NA)
  if (all(bare) && all(vapply(rules, is_chow, NA))) {
    return(plot_prices(object))
  }
  if (any(bare) || !any(fits)) {
    return(plot_zones(object))
  }
  drawn <- if (all(fits)) object else object[fits]
  plot <- if (type == "scores") {
    plot_rule_scores(drawn)
  } else {
    plot_rule_curve(drawn, type, show)
  }
  plot + ggplot2::labs(subtitle = rule_subtitle(object, fits))
}

check_extras <- function(show, type) {
  if (type == "scores") {
    check_unused(list(show = show), "`type = \"roc\"` or `type = \"pr\"`")
  } else if (!is.null(show)) {
    extras <- c("targets", "hull", if (type == "roc") "answered", "guarantee")
    as_choices(show, "show", extras)
  }
}

is_chow <- function(rule) rule$goal$method == "chow"

rule_subtitle <- function(rule, drawn) {
  if (is_set(rule)) {
    left_out <- enumerate(reader_labels(key_of(rule))[!drawn], max = 4)
    text <- paste("Left out, with only one class:", left_out)
    return(if (!all(drawn)) wrap_labels(text, 55))
  }
  plain <- rule$certificate$uncertified
  if (never_abstains(rule$zones) && !isTRUE(plain$abstention > 0)) {
    return(NULL)
  }
  notes <- c(
    if (!is.null(rule$goal$limit) && !limits_cost(rule$goal)) {
      paste(
        if (is.null(rule$goal[["pool"]])) "budget:" else "shared budget:",
        format_preset(rule$goal$limit)
      )
    },
    if (is_for_pool(rule)) "pool only",
    sprintf("uncertified: %s", format_percent(plain$abstention))
  )
  share <- format_percent(glance(rule)$abstention, rule$goal$limit)
  paste0(
    say("{Abstains on} %s", share),
    if (length(notes) > 0) sprintf(" (%s)", paste(notes, collapse = "; "))
  )
}

plot_rule_curve <- function(rules, type, show) {
  with_conditions <- function(table) roc_data(rules, rule_conditions, table)
  lines <- lines_for(type, with_conditions(zone_lines), ".element")
  points <- points_for(type, with_conditions(threshold_points))
  by_answer <- ggplot2::aes(colour = .data$.answer)
  extras <- with_conditions(function(rule) extra_lines(rule, show))
  extras <- lines_for(type, extras, ".element")
  # A target's line is in view, but need not be so all the way up.
  lowest <- if (type == "pr") tapply(extras$.precision, extras$.line, min)
  top <- top_for(type, lines$.precision, lowest)
  roc_canvas(lines, type, top) +
    extra_line_layers(extras) +
    ggplot2::geom_path(
      ggplot2::aes(colour = .data$.element, group = .data$.line),
      linewidth = 1.1,
      show.legend = c(colour = TRUE, linetype = FALSE, shape = FALSE)
    ) +
    ggplot2::geom_point(by_answer, points, size = 2.8, show.legend = FALSE) +
    (if ("guarantee" %in% show) uncertified_layers(rules, type)) +
    (if (nlevels(lines$.member) <= most_labelled) {
      point_labels(points, type, top)
    }) +
    answer_scale("colour", first_member(rules)$about, order = 1) +
    facet_by(lines, ".member") +
    plot_caption(say("{Design data}."), curve_notes(rules), canvas_note(type))
}

curve_notes <- function(rules) {
  title <- shared_score_title(rules)
  c(
    if (!is.null(title) && !is.null(first_member(rules)$about$columns$score)) {
      sprintf("Thresholds are of %s.", title)
    },
    if (any_member(rules, function(rule) is.null(rule$sketch))) {
      "A rule file holds only these points of the curve."
    },
    if (any_member(rules, function(rule) is_randomised(rule$zones))) {
      "A randomised rule lies on the hull."
    }
  )
}

# The stretch of the curve that gets each answer.
zone_lines <- function(rule) {
  line <- rule$sketch[[if (is_randomised(rule$zones)) "hull" else "curve"]]
  parts <- cpp_zone_lines(line, zone_ends(rule$counts))
  new_table(.element = zone_names(rule$about)[parts$zone], parts[-1])
}

end_points <- function(counts) {
  ends <- zone_ends(counts)
  new_table(tpr = vapply(ends, `[[`, 0, 1), fpr = vapply(ends, `[[`, 0, 2))
}

threshold_points <- function(rule) {
  points <- new_table(
    end_points(rule$counts),
    .answer = zone_names(rule$about)[sides],
    .label = threshold_labels(rule)
  )
  points[sides %in% answered_sides(rule$zones), ]
}

point_labels <- function(points, type, top) {
  points <- points[!is.na(points$.label), ]
  x <- points[[if (type == "roc") "fpr" else ".recall"]]
  y <- points[[if (type == "roc") "tpr" else ".precision"]] / top
  alone <- nlevels(points$.member) == 1
  turn <- if (alone) c(roc = 0.7, pr = 0.3)[[type]] else 0.5
  points[c(".hjust", ".vjust")] <- cpp_label_anchors(x, y, points$.member, turn)
  threshold_label_layer(points)
}

# The lines that `show` asks for. Only a target's has an `.answer`.
extra_lines <- function(rule, show) {
  curve <- function(name, part) {
    line <- sketch_of(rule)[[part]]
    if (length(line$tp) > 0) line_table(name, rates_of(line))
  }
  vctrs::vec_rbind(
    new_table(line_table("", list(tp = 0, fp = 0)), .answer = "")[0, ],
    if ("hull" %in% show) curve("Hull", "hull"),
    if ("answered" %in% show) curve(say("{Answered} {cases} only"), "answered"),
    !!!if ("targets" %in% show) {
      unname(lapply(rule$goal$targets, target_line, rule))
    }
  )
}

target_line <- function(target, rule) {
  line <- isometric_table(list(target), rule_conditions(rule))
  new_table(
    line_table(
      target_title(target, rule$conditions, rule$about),
      list(fp = c(line$x, line$xend), tp = c(line$y, line$yend))
    ),
    .answer = zone_names(rule$about)[[target$side]]
  )
}

extra_line_layers <- function(lines) {
  if (nrow(lines) == 0) {
    return(NULL)
  }
  names <- setdiff(lines$.element, "Hull")
  dashes <- rep_len(c("42", "12", "4212", "82", "8222", "22"), length(names))
  path <- function(lines, ...) {
    ggplot2::geom_path(
      ggplot2::aes(linetype = .data$.element, group = .data$.line, ...),
      lines,
      linewidth = 0.45,
      show.legend = c(colour = FALSE)
    )
  }
  list(
    path(lines[is.na(lines$.answer), ]),
    path(lines[!is.na(lines$.answer), ], colour = .data$.answer),
    named_scale("linetype", c(Hull = "solid", rlang::set_names(dashes, names)))
  )
}

uncertified_layers <- function(rules, type) {
  points <- roc_data(rules, rule_conditions, function(rule) {
    counts <- rule$certificate$uncertified$counts
    points <- end_points(counts %||% rule$counts)
    points[!is.null(counts) & !rowSums(points) %in% c(0, 2), ]
  })
  points <- points_for(type, points)
  points$.shape <- "Without the guarantee"
  list(
    ggplot2::geom_point(column_aes("shape"), points, size = 2.8),
    named_scale("shape", c(`Without the guarantee` = 1))
  )
}
