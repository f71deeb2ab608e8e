#' @rdname tradeoff_curve
#' @export
autoplot.isoroc_tradeoff <- function(object, ...) {
  check_no_dots(...)
  first <- first_member(object)
  points <- plot_data(object, tidy)
  plot <- if (first$is_map) plot_tradeoff_map else plot_tradeoff_curve
  plot(points, first) +
    plot_caption(
      fixed_targets_note(first),
      say("{Design data}. Targets out of reach are left out.")
    ) +
    ggplot2::labs(
      subtitle = if (!any(points$attained)) "All these targets are out of reach"
    )
}

# The targets that every point meets, beside those on the axes.
fixed_targets_note <- function(x) {
  fixed <- x$targets[!names(x$targets) %in% varying_sides(x)]
  if (length(fixed) > 0) {
    texts <- vapply(fixed, target_title, "", x$conditions, x$hull$about)
    sprintf("Held fixed: %s.", paste(texts, collapse = "; "))
  }
}

plot_tradeoff_curve <- function(points, first) {
  varying <- varying_sides(first)
  points$.target <- points[[paste0("target_", varying[[1]])]]
  title <- target_heading(first, varying[[1]])
  if (length(varying) == 2 && are_alike(first$targets)) {
    title <- paste("both classes:", tradeoff_metric(first, "pos"))
  } else if (length(varying) == 2) {
    title <- paste(title, "(the other varies too)")
  }
  points <- points[points$attained, ]
  points <- points[order(points$.target), ]
  # As in the paper, a curve starts at the best that needs no abstention.
  last <- !duplicated(points[c(".member", "abstention")], fromLast = TRUE)
  points <- points[points$abstention > 0 | last, ]
  joined <- vctrs::vec_duplicate_detect(points$.member)
  ggplot2::ggplot(points, ggplot2::aes(.data$abstention, .data$.target)) +
    series_layer(ggplot2::geom_path, points[joined, ], linewidth = 0.7) +
    series_layer(ggplot2::geom_point, points, size = 0.8) +
    series_scale(points) +
    facet_by(points, ".panel") +
    ggplot2::scale_x_continuous(
      breaks = x_breaks(points, ".panel"),
      labels = format_preset,
      guide = sparse_axis()
    ) +
    ggplot2::scale_y_continuous(
      labels = axis_labels(first$targets[[varying[[1]]]]$metric)
    ) +
    ggplot2::labs(x = word("Abstention"), y = axis_title("Target for", title))
}

plot_tradeoff_map <- function(points, first) {
  points$abstention[!points$attained] <- NA
  place <- function(side) {
    values <- sort(unique(first$targets[[side]]$value))
    edges <- (c(values[[1]], values) + c(values, max(values))) / 2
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
      labels = format_preset,
      na.value = "transparent",
      limits = c(0, 1)
    ) +
    ggplot2::scale_x_continuous(
      breaks = x_breaks(points, ".member"),
      labels = axis_labels(first$targets$pos$metric)
    ) +
    ggplot2::scale_y_continuous(
      labels = axis_labels(first$targets$neg$metric)
    ) +
    facet_by(points, ".member") +
    ggplot2::labs(
      x = axis_title("Target for", target_heading(first, "pos")),
      y = axis_title("Target for", target_heading(first, "neg")),
      fill = word("Abstention")
    )
}
