# The flow diagram: a column of `steps`, the `exclusions` beside the arrows
# between them, and then the `branches` side by side. See flow_layout.h.
#
# A box is a vector of lines. `exclusions` has one for each step but the last,
# and each branch is a list of boxes, from the top down.
flow_figure <- function(flow, caption) {
  branches <- length(flow$branches)
  ranks <- c(seq_along(flow$steps), seq_along(flow$exclusions))
  trunk <- c(flow$steps, flow$exclusions)[order(ranks)]
  forked <- do.call(rbind, flow$branches)
  width <- c(
    rep_len(c(0.44, 0.42), length(trunk)),
    rep(min(0.94 / branches, 0.4), length(forked))
  )
  # About 100 letters fit across the figure.
  text <- lapply(c(trunk, forked), typeset)
  lines <- Map(wrap_sentences, text, own_lines = TRUE, width = 100 * width)
  sizes <- list(lines = lengths(lines), width = width)
  layout <- cpp_flow_layout(sizes, length(trunk), branches)
  boxes <- layout$boxes
  boxes$text <- vapply(lines, paste, "", collapse = "\n", USE.NAMES = FALSE)
  height <- max(boxes$height / 2 - boxes$y) * 0.17 + 0.2
  figure_block(draw_flow(boxes, layout$arrows), caption, height)
}

draw_flow <- function(boxes, arrows) {
  path <- ggplot2::aes(group = .data$arrow)
  head <- ggplot2::arrow(length = ggplot2::unit(4, "pt"), type = "closed")
  size <- ggplot2::aes(width = .data$width, height = .data$height)
  text <- ggplot2::aes(label = .data$text)
  ggplot2::ggplot(boxes, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_path(path, arrows, linewidth = 0.3, arrow = head) +
    ggplot2::geom_tile(size, fill = NA, colour = "black", linewidth = 0.3) +
    ggplot2::geom_text(text, size = 3, lineheight = 1.1) +
    ggplot2::scale_x_continuous(limits = c(0, 1), expand = c(0.005, 0)) +
    ggplot2::scale_y_continuous(expand = c(0, 0.5)) +
    ggplot2::theme_void()
}
