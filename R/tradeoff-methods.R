#' @rdname tradeoff_curve
#' @export
tidy.isoroc_tradeoff <- function(x, ...) {
  check_no_dots(...)
  x$table
}

#' @rdname tradeoff_curve
#' @export
glance.isoroc_tradeoff <- function(x, ...) {
  check_no_dots(...)
  new_table(
    n_points = nrow(x$table),
    n_attained = sum(x$table$attained),
    confidence = x$confidence %||% NA_real_
  )
}

target_heading <- function(x, side) {
  paste0(
    bare_label(labels_of(x$hull$about)[[side]]),
    ": ",
    metric_label(x$targets[[side]])
  )
}

tradeoff_note <- function(x) {
  if (is.null(x$confidence)) {
    paste(
      "Without `confidence`, targets are met on the design data,",
      "which is no promise for new data."
    )
  } else {
    sprintf(
      "With `confidence`, each point by itself is certified at %s.",
      format_preset(x$confidence)
    )
  }
}

#' @export
format.isoroc_tradeoff <- function(x, ...) {
  check_no_dots(...)
  table <- x$table[x$table$attained, ]
  abstaining <- table[
    seq_len(nrow(table)) >= max(which(table$abstention == 0), 1) | x$is_map,
  ]
  shown <- abstaining[
    unique(round(seq(
      1,
      nrow(abstaining),
      length.out = min(nrow(abstaining), 10)
    ))),
  ]
  targeted <- names(Filter(Negate(is.null), x$targets))
  values <- lapply(targeted, function(side) {
    format_metric(
      shown[[paste0("target_", side)]],
      list(metric = x$targets[[side]]$metric)
    )
  })
  names(values) <- vapply(targeted, target_heading, "", x = x)
  blocks(
    sprintf(
      "Trade-off between targets and abstention for %s (%s)",
      score_name(x$hull$about),
      describe_size(total_of(x$hull$vertices), x$hull$about)
    ),
    if (nrow(shown) > 0) {
      format_table(
        left = 0,
        c(
          list(Point = format(shown$point)),
          values,
          list(Abstains = format_percent(shown$abstention))
        )
      )
    },
    paragraph(
      sprintf(
        paste(
          "Of %s, %s attained. tidy() has them all, and",
          "pick_rule() gives the rule for one."
        ),
        count_of(nrow(x$table), "point"),
        count_of(nrow(table), "is", "are")
      ),
      describe_conditions(x$conditions, x$hull$about),
      tradeoff_note(x)
    )
  )
}

#' @export
synopsis.isoroc_tradeoff <- function(x) {
  table <- x$table[x$table$attained, ]
  row <- c(
    Attained = sprintf("%d of %d", nrow(table), nrow(x$table)),
    `Strictest point` = "-",
    Abstains = "-"
  )
  if (nrow(table) > 0) {
    point <- strictest_point(x, 1)
    row[-1] <- c(point, format_percent(x$table$abstention[[point]]))
  }
  list(
    title = "trade-offs between targets and abstention",
    row = row,
    notes = tradeoff_note(x)
  )
}

#' @rdname tradeoff_curve
#' @export
autoplot.isoroc_tradeoff <- function(object, ...) {
  check_no_dots(...)
  first <- first_member(object)
  points <- plot_data(object, tidy)
  plot <- if (first$is_map) {
    plot_tradeoff_map(points, first)
  } else {
    plot_tradeoff_curve(points, first)
  }
  plot +
    ggplot2::labs(caption = "Design data. Targets out of reach are left out.") +
    plot_theme()
}

plot_tradeoff_curve <- function(points, first) {
  varying <- varying_sides(first)
  points$target <- points[[paste0("target_", varying[[1]])]]
  alike <- length(varying) == 2 &&
    identical(first$targets$pos, first$targets$neg)
  points <- points[points$attained, ]
  points <- points[order(points$target), ]
  # As in the paper, a curve starts at the best that needs no abstention.
  free <- points$abstention == 0
  points <- points[
    !free | !duplicated(points[c(".member", "abstention")], fromLast = TRUE),
  ]
  ggplot2::ggplot(
    points,
    ggplot2::aes(.data$abstention, .data$target, colour = .data$.member)
  ) +
    (if (anyDuplicated(points$.member)) {
      ggplot2::geom_path(
        ggplot2::aes(linetype = .data$.member),
        linewidth = 0.7
      )
    }) +
    ggplot2::geom_point(size = 0.6) +
    series_scales(points$.member) +
    ggplot2::scale_x_continuous("Abstention", labels = format_preset) +
    ggplot2::labs(
      y = paste(
        "Target for",
        if (alike) {
          paste("both classes:", metric_label(first$targets$pos))
        } else {
          paste0(
            target_heading(first, varying[[1]]),
            if (length(varying) == 2) " (the other varies too)"
          )
        }
      )
    )
}

plot_tradeoff_map <- function(points, first) {
  points$abstention[!points$attained] <- NA
  place <- function(side) {
    values <- sort(unique(first$targets[[side]]$value))
    edges <- c(
      values[[1]],
      (values[-1] + values[-length(values)]) / 2,
      values[[length(values)]]
    )
    cell <- match(points[[paste0("target_", side)]], values)
    list(edges[cell], edges[cell + 1])
  }
  points[c("left", "right")] <- place("pos")
  points[c("bottom", "top")] <- place("neg")
  ggplot2::ggplot(points) +
    ggplot2::geom_rect(ggplot2::aes(
      xmin = .data$left,
      xmax = .data$right,
      ymin = .data$bottom,
      ymax = .data$top,
      fill = .data$abstention
    )) +
    ggplot2::scale_fill_viridis_c(
      "Abstention",
      labels = format_preset,
      na.value = "transparent",
      limits = c(0, 1)
    ) +
    facet_by(points, ".member") +
    ggplot2::labs(
      x = paste("Target for", target_heading(first, "pos")),
      y = paste("Target for", target_heading(first, "neg"))
    )
}
