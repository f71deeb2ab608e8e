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

# The corners of the arrow to each box. Every second row of the `trunk` stands
# aside, and the row after the trunk forks.
flow_lines <- function(rows, trunk) {
  stack_tables(lapply(seq_along(rows)[-1], function(i) {
    row <- rows[[i]]
    top <- row$top[[1]]
    if (i < trunk && i %% 2 == 0) {
      x <- rbind(0.5, row$left)
      y <- (top + row$bottom) / 2
    } else {
      above <- rows[[if (i <= trunk) i - 2 else i - 1]]$bottom[[1]]
      start <- if (i == trunk + 1) 0.5 else row$x
      x <- rbind(start, start, row$x, row$x)
      y <- rep(above + (top - above) * c(0, 0.5, 0.5, 1), nrow(row))
    }
    new_table(x = c(x), y = y, line = paste(i, col(x)))
  }))
}

draw_flow <- function(boxes, lines) {
  path <- ggplot2::aes(.data$x, .data$y, group = .data$line)
  head <- ggplot2::arrow(length = ggplot2::unit(4, "pt"), type = "closed")
  corners <- ggplot2::aes(
    xmin = .data$left,
    xmax = .data$right,
    ymin = .data$bottom,
    ymax = .data$top
  )
  boxes$y <- boxes$top - boxes$height / 2
  text <- ggplot2::aes(.data$x, .data$y, label = .data$text)
  ggplot2::ggplot(boxes) +
    ggplot2::geom_path(path, lines, linewidth = 0.3, arrow = head) +
    ggplot2::geom_rect(corners, fill = NA, colour = "black", linewidth = 0.3) +
    ggplot2::geom_text(text, size = 3, lineheight = 1.1) +
    ggplot2::scale_x_continuous(limits = c(0, 1), expand = c(0.005, 0)) +
    ggplot2::scale_y_continuous(expand = c(0, 0.5)) +
    ggplot2::theme_void()
}
