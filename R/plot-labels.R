# Text that has to fit: labels, strips, captions and ticks. A plot does not know
# its size, so the widths are those that fit one of about 6 by 4 inches.

# Breaks labels into about `lines` of `width`. Each part of "glu, site = A",
# "ill: precision" or "a minus b" starts a line, and is shortened on its own.
wrap_labels <- function(labels, width = 28, lines = 4) {
  labels <- paste(as.character(labels))
  long <- which(nchar(labels) > width)
  if (length(long) == 0) {
    return(labels)
  }
  joints <- ", (?=[^,]+ = )|(?<=:) | (?=minus )"
  parts <- strsplit(labels[long], joints, perl = TRUE)
  whole <- lengths(parts) > lines
  parts[whole] <- labels[long][whole]
  room <- vapply(parts, FUN.VALUE = 0, function(own) {
    fits <- nchar(own) <= width
    width * ((lines - sum(fits)) %/% max(sum(!fits), 1))
  })
  label <- rep(seq_along(parts), lengths(parts))
  text <- break_lines(shorten(unlist(parts), pmax(room, width)[label]), width)
  replace(labels, long, vapply(split(text, label), paste, "", collapse = "\n"))
}

# At spaces, or else anywhere.
break_lines <- function(text, width) {
  line <- sprintf("\\S.{0,%d}(?=\\s|$)|\\S{%d}", width - 1, width)
  pieces <- regmatches(text, gregexpr(line, text, perl = TRUE))
  vapply(pieces, paste, "", collapse = "\n")
}

# The characters that fit across one of so many panels of facet_wrap().
panel_width <- function(panels) {
  c(56, 22, 16, 12, 10)[[min(ggplot2::wrap_dims(panels)[[2]], 5)]]
}

wrap_strips <- function(width = NULL, lines = NULL) {
  ggplot2::as_labeller(function(labels) {
    panels <- length(unique(labels))
    lines <- lines %||% if (panels > 3) 2 else 3
    wrap_labels(labels, width %||% panel_width(panels), lines)
  })
}

# For an axis title that holds the user's text.
axis_title <- function(...) break_lines(shorten(paste(...), 100), 40)

# A caption ends under the panel's right edge, and may be no wider than that.
plot_caption <- function(...) {
  lines <- character()
  for (sentence in c(...)) {
    joined <- paste(c(utils::tail(lines, 1), sentence), collapse = " ")
    fits <- nchar(joined) <= 50
    lines <- if (fits) c(utils::head(lines, -1), joined) else c(lines, sentence)
  }
  text <- paste(break_lines(lines, 50), collapse = "\n")
  ggplot2::labs(caption = if (nzchar(text)) text)
}

# Keys that are high enough to keep wrapped labels apart.
legend_for <- function(labels, ...) {
  lines <- max(lengths(strsplit(wrap_labels(labels), "\n", fixed = TRUE)), 1)
  ggplot2::guide_legend(
    keyheight = if (lines > 1) ggplot2::unit(0.8 * lines + 0.4, "lines"),
    ...
  )
}

# For a discrete axis, whose labels have a line each when there are many.
row_labels <- function(labels) {
  wrap_labels(labels, 28, lines = if (length(labels) > 8) 1 else 2)
}

# A y axis with a row for each member; a lone result's has no label.
row_axis <- function(...) {
  ggplot2::scale_y_discrete(
    breaks = function(rows) rows[nzchar(rows)],
    labels = row_labels,
    guide = sparse_axis(),
    ...
  )
}

sparse_axis <- function(...) ggplot2::guide_axis(check.overlap = TRUE, ...)

# Two ticks, clear of the panel's edges and so of its neighbour's ticks.
inner_breaks <- function(limits) {
  inner <- limits + c(1, -1) * diff(limits) / 10
  for (n in 2:6) {
    ticks <- pretty(inner, n)
    ticks <- ticks[ticks >= inner[[1]] & ticks <= inner[[2]]]
    if (length(ticks) >= 2) break
  }
  ticks[unique(c(1, length(ticks)))]
}

# The panels of `column`, and axes that are labelled by `x` and `y`. Several
# panels have the `few` ticks. The dots go to the x axis.
panels_by <- function(data, column, x, y = NULL, few = inner_breaks, ...) {
  breaks <- if (nlevels(data[[column]]) > 1) few else ggplot2::waiver()
  list(
    facet_by(data, column),
    ggplot2::scale_x_continuous(breaks = breaks, labels = x, ...),
    if (!is.null(y)) ggplot2::scale_y_continuous(labels = y),
    ggplot2::guides(x = sparse_axis(), y = sparse_axis())
  )
}

# The x axis of `panels` that each have their own range of `values`. Side by
# side, long ticks are turned. A panel of one value has that tick alone, and so
# none such as -5%.
panel_axis <- function(values, panels, labels, beside = TRUE) {
  known <- is.finite(values)
  ranges <- lapply(split(values[known], panels[known], drop = TRUE), range)
  flat <- unlist(Filter(function(ends) diff(ends) == 0, ranges))
  breaks <- function(limits) {
    # ggplot2 widens such a panel by 0.05 each way.
    own <- flat[
      abs(flat - mean(limits)) < 1e-9 & round(diff(limits), 9) %in% c(0, 0.1)
    ]
    if (length(own) > 0) {
      signif(own[[1]], 4)
    } else if (beside) {
      inner_breaks(limits)
    } else {
      # A tick at the very edge would be cut off.
      ticks <- pretty(limits)
      ticks[abs(ticks - mean(limits)) < 0.48 * diff(limits)]
    }
  }
  long <- beside && any(nchar(labels(unlist(lapply(ranges, breaks)))) > 5)
  ggplot2::scale_x_continuous(
    breaks = breaks,
    labels = labels,
    guide = sparse_axis(angle = if (long) 45)
  )
}

# Shares read as percentages, as in the printouts; ratios and costs as they are.
axis_labels <- function(metrics) {
  if (all(is_share(metrics))) format_preset else format_number
}

class_axis_labels <- function(classes) row_labels(reader_names(classes))
