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
    title <- paste("both classes:", target_heading(first, "pos", FALSE))
  } else if (length(varying) == 2) {
    title <- paste(title, "(the other varies too)")
  }
  points <- points[points$attained, ]
  points <- points[order(points$.target), ]
  # As in the paper, a curve starts at the best that needs no abstention.
  last <- !duplicated(points[c(".member", "abstention")], fromLast = TRUE)
  points <- points[points$abstention > 0 | last, ]
  labels <- axis_labels(first$targets[[varying[[1]]]]$metric)
  joined <- vctrs::vec_duplicate_detect(points$.member)
  ggplot2::ggplot(points, ggplot2::aes(.data$abstention, .data$.target)) +
    series_layer(ggplot2::geom_path, points[joined, ], linewidth = 0.7) +
    series_layer(ggplot2::geom_point, points, size = 0.8) +
    series_scale(points) +
    panels_by(points, ".panel", format_preset, labels) +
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
  corners <- c("xmin", "xmax", "ymin", "ymax")
  points[paste0(".", corners)] <- c(place("pos"), place("neg"))
  labels <- lapply(first$targets, function(target) axis_labels(target$metric))
  ggplot2::ggplot(points) +
    ggplot2::geom_rect(column_aes(corners, fill = .data$abstention)) +
    ggplot2::scale_fill_viridis_c(
      labels = format_preset,
      na.value = "transparent",
      limits = c(0, 1)
    ) +
    panels_by(points, ".member", labels$pos, labels$neg) +
    ggplot2::labs(
      x = axis_title("Target for", target_heading(first, "pos")),
      y = axis_title("Target for", target_heading(first, "neg")),
      fill = word("Abstention")
    )
}
