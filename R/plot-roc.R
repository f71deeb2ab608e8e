# ROC space, and the same points as precision against recall (`type` "pr").

# As plot_data(), with the conditions that `resolve` gives each member.
# geom_isometric() and the precisions read those from a plot's data.
roc_data <- function(x, resolve, table_of) {
  plot_data(x, function(member) {
    resolved <- resolve(member)
    known <- !is.null(resolved$total) && has_counts(member)
    new_table(
      table_of(member),
      .prevalence = resolved$prevalence,
      .skew = resolved$skew,
      .cases = if (known) sum(resolved$total) else NA_real_
    )
  })
}

line_table <- function(element, rates) {
  new_table(.element = element, fpr = rates$fp, tpr = rates$tp)
}

# An empty plot, with the line of a score that tells nothing.
roc_canvas <- function(data, type = "roc", top = 1) {
  plot <- if (type == "roc") {
    ggplot2::ggplot(data, ggplot2::aes(.data$fpr, .data$tpr)) +
      diagonals(0, colour = "grey70", linewidth = 0.3) +
      ggplot2::labs(x = "False positive rate", y = "True positive rate")
  } else {
    ggplot2::ggplot(data, ggplot2::aes(.data$.recall, .data$.precision)) +
      ggplot2::geom_hline(
        ggplot2::aes(yintercept = .data$.prevalence),
        first_rows(data),
        colour = "grey70",
        linewidth = 0.3
      ) +
      ggplot2::labs(x = "Recall (true positive rate)", y = word("Precision"))
  }
  # "1.00" would run into the next panel's "0.00".
  axis <- function(scale) {
    scale(labels = format_number, minor_breaks = NULL, guide = sparse_axis())
  }
  plot +
    axis(ggplot2::scale_x_continuous) +
    axis(ggplot2::scale_y_continuous) +
    ggplot2::coord_fixed(1 / top, xlim = c(0, 1), ylim = c(0, top))
}

# Rare positives have low precisions, which an axis up to 1 would flatten.
top_for <- function(type, ...) if (type == "pr") min(1.1 * max(...), 1) else 1

canvas_note <- function(type) {
  if (type == "pr") "Grey line: the prevalence."
}

# Points for a canvas of this type. At the origin, precision is not defined.
points_for <- function(type, points) {
  if (type == "roc") {
    return(points)
  }
  hits <- points$.prevalence * points$tpr
  points$.recall <- points$tpr
  points$.precision <- hits / (hits + (1 - points$.prevalence) * points$fpr)
  points[!is.na(points$.precision), ]
}

# Likewise for lines, one for each member and value of the columns `by`. What is
# straight in ROC space is curved in the other, and so is cut into short steps.
lines_for <- function(type, lines, by = NULL) {
  lines$.line <- c(vctrs::vec_group_id(lines[c(".member", by)]))
  if (type == "pr") {
    steps <- cpp_short_steps(lines)
    lines <- lines[steps$row, ]
    lines[c("fpr", "tpr")] <- steps[c("fpr", "tpr")]
  }
  points_for(type, lines)
}
