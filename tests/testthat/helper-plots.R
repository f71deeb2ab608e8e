# Reads a plot as its viewer would: marks are found by kind, legend entry, panel
# and hue, so that a plot can be restyled and its layers reordered.

look_at <- function(plot) {
  withr::local_pdf(NULL)
  testthat::expect_silent({
    built <- ggplot2::ggplot_build(plot)
    page <- ggplot2::ggplot_gtable(built)
  })
  words <- function(part) words_in(page$grobs[grepl(part, page$layout$name)])
  list(
    marks = all_marks(built),
    keys = legend_keys(built, words("^guide-box")),
    scales = built$plot$scales,
    axes = built$layout$panel_params[[1]],
    panels = panel_names(built),
    x = words("^xlab-b"),
    y = words("^ylab-l"),
    top = words("^xlab-t"),
    legend = words("^guide-box"),
    notes = paste(words("title|caption"), collapse = " ")
  )
}

unwrapped <- function(text) gsub("\\s+", " ", as.character(unlist(text)))

words_in <- function(grobs) {
  unwrapped(lapply(grobs, function(grob) {
    if (inherits(grob, "text")) {
      grob$label
    } else {
      words_in(c(grob[["grobs"]], grob[["children"]]))
    }
  }))
}

panel_names <- function(built) {
  facet <- built$layout$facet_params
  columns <- names(c(facet[["facets"]], facet[["rows"]], facet[["cols"]]))
  if (length(columns) == 0) {
    return("")
  }
  strips <- match.fun(facet$labeller)(built$layout$layout[columns])
  do.call(paste, c(unname(lapply(strips, unwrapped)), sep = " / "))
}

mark_kinds <- c(
  GeomPath = "line",
  GeomSegment = "line",
  GeomPoint = "point",
  GeomPointrange = "point",
  GeomRibbon = "ribbon",
  GeomRect = "area",
  GeomTile = "area",
  GeomRaster = "area",
  GeomText = "text",
  GeomLabel = "text",
  GeomErrorbar = "mark",
  GeomVline = "vertical",
  GeomHline = "horizontal",
  GeomBoxplot = "box"
)

# A row for each mark, or each vertex of one. A line's rows share a `stroke`.
all_marks <- function(built) {
  panels <- panel_names(built)
  layers <- lapply(seq_along(built$data), function(i) {
    rows <- built$data[[i]]
    geom <- intersect(class(built$plot$layers[[i]]$geom), names(mark_kinds))
    if (nrow(rows) == 0 || length(geom) == 0) {
      return(NULL)
    }
    panel <- as.integer(rows$PANEL)
    rows <- rows[!vapply(rows, is.list, NA)]
    styles <- c("colour", "fill", "linetype", "shape", "label")
    rows[] <- Map(rows, names(rows), f = function(column, name) {
      if (name %in% styles) as.character(column) else as.double(column)
    })
    rows$kind <- mark_kinds[[geom[[1]]]]
    rows$panel <- panels[panel]
    rows$stroke <- paste(i, panel, rows$group)
    if (geom[[1]] == "GeomSegment") {
      rows$stroke <- paste(i, seq_len(nrow(rows)))
      ends <- rows
      ends[c("x", "y")] <- rows[c("xend", "yend")]
      rows <- rbind(rows, ends)
    }
    rows
  })
  vctrs::vec_rbind(!!!layers)
}

# For each aesthetic, its values, named by the legend entries that are shown.
legend_keys <- function(built, shown) {
  aesthetics <- rlang::set_names(c("colour", "fill", "shape", "linetype"))
  lapply(aesthetics, function(aesthetic) {
    scale <- built$plot$scales$get_scales(aesthetic)
    if (!is.null(scale) && scale$is_discrete() && !scale$is_empty()) {
      keys <- as.character(scale$map(scale$get_breaks()))
      names(keys) <- unwrapped(scale$get_labels())
      keys[names(keys) %in% shown]
    }
  })
}

# "warm" for reds and oranges, "cool" for blues and greens, or else "grey".
hue_of <- function(colour) {
  rgb <- grDevices::col2rgb(colour)
  lead <- unname(rgb["red", ] - rgb["blue", ])
  c("cool", "grey", "warm")[2 + sign(lead) * (abs(lead) > 10)]
}

lightness_of <- function(colour) unname(colSums(grDevices::col2rgb(colour)))

paint_of <- function(marks) {
  paint <- marks[["fill"]] %||% rep(NA, nrow(marks))
  ifelse(is.na(paint) | marks$kind == "text", marks$colour, paint)
}

marks <- function(
  view,
  kind,
  key = NULL,
  panel = NULL,
  hue = NULL,
  dashes = NULL
) {
  rows <- view$marks[view$marks$kind == kind, ]
  if (!is.null(key)) {
    keys <- c(view$keys$colour, view$keys$fill)
    rows <- rows[paint_of(rows) %in% keys[names(keys) == key], ]
  }
  if (!is.null(dashes)) {
    rows <- rows[rows$linetype %in% view$keys$linetype[[dashes]], ]
  }
  if (!is.null(panel)) {
    rows <- rows[rows$panel == panel, ]
  }
  if (!is.null(hue)) {
    rows <- rows[hue_of(paint_of(rows)) == hue, ]
  }
  rows
}

# The places of an axis's ticks, named by their labels.
ticks <- function(view, axis) {
  scale <- view$axes[[axis]]
  places <- scale$get_breaks()
  if (scale$is_discrete()) {
    places <- seq_along(places)
  }
  places <- rlang::set_names(as.double(places), unwrapped(scale$get_labels()))
  places[!is.na(places)]
}

# The colours that the legend of a continuous fill gives to these values.
fill_for <- function(view, values) view$scales$get_scales("fill")$map(values)

# How far the farthest vertex of one line is from another line.
farthest <- function(from, to) {
  dx <- c(diff(to$x), 0)
  dy <- c(diff(to$y), 0)
  max(mapply(from$x, from$y, FUN = function(x, y) {
    along <- ((x - to$x) * dx + (y - to$y) * dy) / pmax(dx^2 + dy^2, 1e-300)
    along <- pmin(pmax(along, 0), 1)
    sqrt(min((to$x + along * dx - x)^2 + (to$y + along * dy - y)^2))
  }))
}

# Expects a line of this course among the marks, and returns it.
expect_line <- function(marks, x, y, within = 1e-8) {
  wanted <- data.frame(x, y)
  lines <- split(marks, marks$stroke)
  gaps <- vapply(
    lines,
    function(line) max(farthest(line, wanted), farthest(wanted, line)),
    0
  )
  testthat::expect_lt(min(gaps, Inf), within, label = "The nearest line's gap")
  invisible(if (length(lines) > 0) lines[[which.min(gaps)]])
}

# Expects just these marks, in any order. The dots are columns of theirs.
expect_marks <- function(marks, ...) {
  wanted <- data.frame(...)
  sorted <- function(rows) {
    keys <- lapply(rows, function(x) if (is.numeric(x)) round(x, 9) else x)
    lapply(rows, function(x) unname(x[do.call(order, unname(keys))]))
  }
  expect_equal(sorted(marks[names(wanted)]), sorted(wanted))
}

expect_axes <- function(view, x, y) {
  expect_identical(list(x = view$x, y = view$y), list(x = x, y = y))
}

expect_roc_axes <- function(view) {
  expect_axes(view, "False positive rate", "True positive rate")
}

# The cases that the plots show, and their ROC geometry by plain counting.

pima_cases <- function(score = "glu", data = MASS::Pima.te) {
  data.frame(y = data$type == "Yes", s = data[[score]])
}

pima_hulls <- function() {
  roc_hull(MASS::Pima.te, "type", c("glu", "age"), positive = "Yes")
}

roc_points <- function(cases, thresholds = NULL) {
  thresholds <- thresholds %||% c(Inf, sort(unique(cases$s), TRUE))
  rate <- function(s) vapply(thresholds, function(t) mean(s >= t), 0)
  data.frame(x = rate(cases$s[!cases$y]), y = rate(cases$s[cases$y]))
}

upper_hull <- function(points) {
  points <- unique(rbind(points, c(1, 0)))
  points <- points[grDevices::chull(points), ]
  points <- points[points$y >= points$x, ]
  points[order(points$x, points$y), ]
}

expect_hull_line <- function(marks, cases) {
  hull <- upper_hull(roc_points(cases))
  expect_line(marks, hull$x, hull$y)
}

expect_curve_line <- function(marks, cases) {
  curve <- roc_points(cases)
  expect_line(marks, curve$x, curve$y, within = 0.001)
}
