# A rule's zones on each class's scores.

plot_rule_scores <- function(rules) {
  abouts <- lapply(members_of(rules), `[[`, "about")
  lapply(abouts, check_scored)
  about <- abouts[[1]]
  shares <- plot_data(rules, score_shares)
  lines <- plot_data(rules, function(x) threshold_lines(x, sketch_of(x)))
  levels <- unique(lapply(abouts, `[[`, "levels"))
  ordinal <- all(lengths(levels) > 0)
  axis <- score_axis(shares, lines$.x, is_set(rules))
  labels <- line_labels(lines[!is.na(lines$.label), ], shares, axis)
  if (is_set(rules)) {
    # One panel for both classes lets each rule have its own axes.
    shares$.weight <- shares$.weight * c(1, -1)[shares$.class]
  }
  strips <- wrap_strips(18, 4)
  truths <- shorten(levels(shares$.truth)[1:2], 42)
  columns <- c("x", "xmin", "xmax", "weight")
  ggplot2::ggplot(shares) +
    geom_zone_bars(
      column_aes(columns, fill = .data$.answer, group = .data$.member),
      width = if (ordinal) 1,
      colour = "white",
      linewidth = 0.15
    ) +
    dashed_lines(first_rows(lines, ".x"), "x", ".x") +
    (if (nlevels(shares$.member) <= most_labelled) labels) +
    (if (is_set(rules)) {
      list(
        ggplot2::geom_hline(yintercept = 0, linewidth = 0.3),
        facet_by(shares, ".member", scales = "free")
      )
    } else {
      ggplot2::facet_grid(.truth ~ ., scales = "free", labeller = strips)
    }) +
    answer_scale("fill", about) +
    answer_scale("colour", about) +
    (if (ordinal && length(levels) == 1) {
      level_scale(about$levels)
    } else {
      score_scale(axis)
    }) +
    ggplot2::scale_y_continuous(
      breaks = function(limits) {
        Filter(function(y) abs(y) <= 1, pretty(limits, 3))
      },
      minor_breaks = NULL,
      labels = function(y) format_preset(abs(y)),
      expand = ggplot2::expansion(c(0.02, 0.35)),
      guide = sparse_axis()
    ) +
    ggplot2::labs(
      x = axis_title(shared_score_title(rules) %||% "Score"),
      y = "Share of the class"
    ) +
    plot_caption(
      if (is_set(rules)) sprintf(c("Up: %s.", "Down: %s."), truths),
      say("{Design data}."),
      if (!ordinal) "End bars hold any outliers.",
      if (is_randomised(first_member(rules)$zones)) {
        say("Between paired lines, the {answer} is drawn at random.")
      }
    )
}

# In the top panel, each on its own zone's side of the line if there is room.
line_labels <- function(lines, shares, axis) {
  lines$.truth <- in_order(levels(shares$.truth))[rep(1, nrow(lines))]
  scores <- split(axis$transform(shares$.x), shares$.member)
  place <- cpp_places_across(axis$transform(lines$.x), lines$.member, scores)
  needed <- pmin(nchar(lines$.label) / panel_width(nlevels(lines$.member)), 0.5)
  right <- ifelse(lines$.is_upper, place < 1 - needed, place < needed)
  lines$.hjust <- ifelse(right, -0.05, 1.05)
  lines$.vjust <- ifelse(lines$.is_upper, 2.3, 1.2)
  threshold_label_layer(lines, x = .data$.x, y = Inf)
}

# The share `.weight` of each class that has each score `.x` and answer.
score_shares <- function(rule) {
  about <- rule$about
  picture <- zone_picture(rule, sketch_of(rule))
  truths <- truth_headings(labels_of(about), about$columns$truth)
  new_table(
    picture$shares,
    picture$bounds[picture$shares$.zone, ],
    .truth = in_order(truths)[picture$shares$.class],
    .by_value = picture$by_value
  )
}
