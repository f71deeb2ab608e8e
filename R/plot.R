# What the plots share. Each is an ordinary ggplot: it sets no theme, has its
# titles in labs(), and keeps a set's key columns in the data of every layer.

# Okabe and Ito's colours, which colour-blind readers can tell apart.
okabe_ito <- c(
  blue = "#0072B2",
  vermilion = "#D55E00",
  green = "#009E73",
  purple = "#CC79A7",
  orange = "#E69F00",
  sky = "#56B4E9",
  black = "#000000",
  grey = "#999999"
)

side_colours <- c(pos = okabe_ito[["vermilion"]], neg = okabe_ito[["blue"]])

in_order <- function(x) factor(x, unique(x))

# Stacks table_of(member) over a result or a set. Each row gets the key's
# columns, the whole key as its `.member`, and that split in two: the `.series`,
# for colour, and the `.panel`. Models go in one panel; without models, groups
# do.
plot_data <- function(x, table_of) {
  key <- key_of(x)
  in_series <- names(key) == "model" | !"model" %in% names(key)
  labels <- new_table(
    .member = in_order(reader_labels(key)),
    .series = in_order(reader_labels(key[in_series])),
    .panel = in_order(reader_labels(key[!in_series]))
  )
  if ("model" %in% names(key)) {
    # So that the user's own facets and scales keep the models' order.
    key$model <- in_order(key$model)
  }
  tables <- lapply(members_of(x), table_of)
  rows <- rep(seq_along(tables), vapply(tables, nrow, 0L))
  data <- with_key(key, tables)
  data[names(labels)] <- vctrs::vec_slice(labels, rows)
  data
}

# The first row of each member, and of each value of any columns `by`.
first_rows <- function(data, by = NULL) {
  data[!duplicated(data[c(".member", by)]), ]
}

# Maps each of these `aesthetics` to the column of its name, as `xmin` to
# `.xmin`. The dots are further mappings.
column_aes <- function(aesthetics, ...) {
  columns <- rlang::data_syms(paste0(".", aesthetics))
  ggplot2::aes(!!!rlang::set_names(columns, aesthetics), ...)
}

facet_by <- function(data, column, strips = wrap_strips(), ...) {
  if (any(data[[column]] != "")) {
    ggplot2::facet_wrap(column, labeller = strips, ...)
  }
}

# Series differ in colour alone, so that one scale of the user's restyles lines,
# points and ribbons, under one legend. A lone result leaves that scale free.
has_series <- function(data) any(levels(data$.series) != "")

series_layer <- function(geom, data, mapping = ggplot2::aes(), ...) {
  own <- ggplot2::aes(group = .data$.member, colour = .data$.series)
  if (!has_series(data)) {
    own$colour <- NULL
  }
  geom(mapping = utils::modifyList(own, mapping), data = data, ...)
}

series_ribbon <- function(data, mapping, alpha = 0.2) {
  if (has_series(data)) {
    mapping$fill <- ggplot2::aes(fill = ggplot2::after_scale(.data$colour))$fill
  }
  series_layer(ggplot2::geom_ribbon, data, mapping, alpha = alpha, linetype = 0)
}

# Colours go by the order of the levels, also where a series has nothing to
# draw. Series that each have a panel need no legend.
series_scale <- function(data) {
  if (has_series(data)) {
    unlisted <- identical(data$.panel, data$.series) ||
      nlevels(data$.series) > 30
    list(
      ggplot2::scale_colour_discrete(
        type = list(unname(okabe_ito)),
        drop = FALSE,
        labels = wrap_labels,
        guide = if (unlisted) "none" else legend_for(levels(data$.series))
      ),
      ggplot2::labs(colour = NULL)
    )
  }
}

# A scale of named `values`, whose legend has those in use. Without limits of
# its own, ggplot2 4 warns if there are none.
named_scale <- function(aesthetic, values, title = NULL, order = 0) {
  list(
    ggplot2::scale_discrete_manual(
      aesthetic,
      values = values,
      limits = function(used) intersect(names(values), as.character(used)),
      labels = wrap_labels,
      guide = legend_for(names(values), order = order)
    ),
    ggplot2::labs(!!!rlang::set_names(list(title), aesthetic))
  )
}

answer_scale <- function(aesthetic, about, ...) {
  colours <- c(side_colours[["pos"]], "grey55", side_colours[["neg"]])
  names(colours) <- zone_names(about)
  named_scale(aesthetic, colours, word("Answer"), ...)
}

# Marks in the colour and shape of each row's `verdict`, from an assessment.
verdict_layers <- function(geom, rows, ..., mapping = ggplot2::aes()) {
  shapes <- c(Met = 16, Inconclusive = 1, Missed = 17, `No target` = 15)
  colours <- c(okabe_ito[c("blue", "orange", "vermilion")], "grey30")
  known <- names(colours) <- names(shapes)
  rows$.verdict <- factor(known[match(rows$verdict, tolower(known), 4)], known)
  own <- ggplot2::aes(colour = .data$.verdict, shape = .data$.verdict)
  list(
    geom(utils::modifyList(own, mapping), rows, ...),
    named_scale("colour", colours),
    named_scale("shape", shapes)
  )
}

# In place of an estimate, at the left of its row.
undefined_layer <- function(rows) {
  ggplot2::geom_text(
    ggplot2::aes(x = -Inf, label = "not defined"),
    rows[is.na(rows$estimate), ],
    hjust = -0.1,
    size = 3,
    colour = "grey35"
  )
}

# Such as "ill: precision at least 80%".
target_title <- function(target, conditions, about) {
  text <- mark_weighted(describe_target(target), target$metric, conditions)
  metric_title(text, target$metric, target$side, about)
}

# Dashed lines across a panel, where `column` is on the `axis`, "x" or "y".
dashed_lines <- function(data, axis, column, ...) {
  geom <- if (axis == "x") ggplot2::geom_vline else ggplot2::geom_hline
  place <- rlang::exprs(!!paste0(axis, "intercept") := .data[[column]])
  geom(ggplot2::aes(!!!place), data, linetype = "42", linewidth = 0.4, ...)
}

# Lines from the left edge of the unit square, at `y`, to the opposite corner.
diagonals <- function(y, ...) {
  ggplot2::annotate("segment", x = 0, xend = 1, y = y, yend = 1 - y, ...)
}

# A bar for each `row`, whose length `.length` is split by `.fate`.
fate_bars <- function(bars, row, colours, title, labels = row_labels, ...) {
  names(colours) <- levels(bars$.fate)
  ggplot2::ggplot(bars, ggplot2::aes(.data$.length, .data[[row]])) +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$.fate),
      position = ggplot2::position_stack(reverse = TRUE),
      orientation = "y",
      ...
    ) +
    named_scale("fill", colours, title) +
    ggplot2::scale_y_discrete(
      limits = rev(unique(bars[[row]])),
      labels = labels
    ) +
    facet_by(bars, ".member")
}

any_member <- function(x, test) any(vapply(members_of(x), test, NA))
