# The flow diagram: a column of `steps`, the `exclusions` beside the arrows
# between them, and then the `branches` side by side.
#
# A box is a vector of lines. `exclusions` has one for each step but the last,
# and each branch is a list of boxes, from the top down.
flow_figure <- function(flow, caption) {
  branches <- flow$branches
  places <- (seq_along(branches) - 0.5) / length(branches)
  width <- min(0.94 / length(branches), 0.4)
  trunk <- c(
    lapply(flow$steps, function(box) flow_row(list(box), 0.5, 0.44)),
    lapply(flow$exclusions, function(box) flow_row(list(box), 0.785, 0.42))
  )
  rows <- c(
    trunk[order(c(seq_along(flow$steps), seq_along(flow$exclusions)))],
    lapply(seq_along(branches[[1]]), function(i) {
      flow_row(lapply(branches, `[[`, i), places, width)
    })
  )
  # In lines of text, downwards. The fork needs room for its crossbar.
  heights <- vapply(rows, function(row) row$height[[1]], 0)
  gaps <- c(0.7, 2.4, 1.4)[2 + sign(seq_along(rows) - length(trunk))]
  tops <- heights + gaps - cumsum(heights + gaps)
  rows <- Map(new_table, rows, top = tops, bottom = tops - heights)
  figure_block(
    draw_flow(stack_tables(rows), flow_lines(rows, length(trunk))),
    caption,
    height = max(heights - tops) * 0.17 + 0.2
  )
}

# About this many letters fit across the figure.
flow_letters <- 100

flow_row <- function(boxes, x, width) {
  lines <- lapply(boxes, function(box) {
    wrap_sentences(typeset(box), own_lines = TRUE, width = flow_letters * width)
  })
  new_table(
    x = x,
    left = x - width / 2,
    right = x + width / 2,
    text = vapply(lines, paste, "", collapse = "\n"),
    height = max(lengths(lines)) + 0.9
  )
}

# The lines that lead to each row. Every second one of the `trunk` stands aside.
flow_lines <- function(rows, trunk) {
  line <- function(x, y, xend, yend, arrow = TRUE) {
    new_table(x = x, y = y, xend = xend, yend = yend, arrow = arrow)
  }
  stack_tables(lapply(seq_along(rows)[-1], function(i) {
    row <- rows[[i]]
    if (i < trunk && i %% 2 == 0) {
      middle <- (row$top + row$bottom) / 2
      return(line(0.5, middle, row$left, middle))
    }
    above <- rows[[if (i <= trunk) i - 2 else i - 1]]$bottom[[1]]
    if (i != trunk + 1) {
      return(line(row$x, above, row$x, row$top))
    }
    bar <- (above + row$top[[1]]) / 2
    vctrs::vec_rbind(
      line(0.5, above, 0.5, bar, arrow = FALSE),
      line(min(row$x), bar, max(row$x), bar, arrow = FALSE),
      line(row$x, bar, row$x, row$top)
    )
  }))
}

draw_flow <- function(boxes, lines) {
  ends <- ggplot2::aes(.data$x, .data$y, xend = .data$xend, yend = .data$yend)
  segments <- function(rows, ...) {
    ggplot2::geom_segment(ends, lines[rows, ], linewidth = 0.3, ...)
  }
  head <- ggplot2::arrow(length = ggplot2::unit(4, "pt"), type = "closed")
  corners <- ggplot2::aes(
    xmin = .data$left,
    xmax = .data$right,
    ymin = .data$bottom,
    ymax = .data$top
  )
  text <- ggplot2::aes(
    .data$x,
    .data$top - .data$height / 2,
    label = .data$text
  )
  ggplot2::ggplot(boxes) +
    segments(!lines$arrow) +
    segments(lines$arrow, arrow = head) +
    ggplot2::geom_rect(corners, fill = NA, colour = "black", linewidth = 0.3) +
    ggplot2::geom_text(text, size = 3, lineheight = 1.1) +
    ggplot2::scale_x_continuous(limits = c(0, 1), expand = c(0.005, 0)) +
    ggplot2::scale_y_continuous(expand = c(0, 0.5)) +
    ggplot2::theme_void()
}
