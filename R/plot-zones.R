# For rules without a curve: the three zones along the score.
plot_zones <- function(rules) {
  about <- first_member(rules)$about
  title <- shared_score_title(rules)
  lines <- plot_data(rules, threshold_lines)
  zones <- plot_data(rules, function(rule) {
    zones <- zone_picture(rule)$bounds
    zones$.xmin[is.na(zones$.xmin)] <- -Inf
    zones$.xmax[is.na(zones$.xmax)] <- Inf
    given <- sides %in% answered_sides(rule$zones)
    zones[c(given[[1]], TRUE, given[[2]]) & zones$.xmin < zones$.xmax, ]
  })
  labels <- lines[!is.na(lines$.label), ]
  labels$.hjust <- ifelse(labels$.is_upper, -0.1, 1.1)
  labels$.vjust <- rep(0.5, nrow(labels))
  ordinal <- !is.null(about$levels) && !is.null(title)
  scales <- if (is.null(title)) "free_x" else "fixed"
  ggplot2::ggplot(zones) +
    ggplot2::geom_rect(
      column_aes(c("xmin", "xmax"), ymin = 0, ymax = 1, fill = .data$.answer)
    ) +
    threshold_label_layer(labels, x = .data$.x, y = 0.5) +
    answer_scale("fill", about) +
    answer_scale("colour", about) +
    (if (ordinal) {
      list(
        level_scale(about$levels),
        ggplot2::expand_limits(x = c(0.5, length(about$levels) + 0.5))
      )
    } else {
      ggplot2::scale_x_continuous(expand = ggplot2::expansion(1))
    }) +
    ggplot2::scale_y_continuous(breaks = NULL, limits = c(-1, 2)) +
    facet_by(zones, ".member", ncol = 1, scales = scales) +
    ggplot2::labs(x = axis_title(title %||% "Score"), y = NULL)
}
