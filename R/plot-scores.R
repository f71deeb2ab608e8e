# A rule's zones on each class's scores.

plot_rule_scores <- function(rules) {
  abouts <- lapply(members_of(rules), `[[`, "about")
  lapply(abouts, check_scored)
  about <- abouts[[1]]
  shares <- plot_data(rules, score_shares)
  lines <- plot_data(rules, function(x) threshold_lines(x, kept_scores(x)))
  levels <- unique(lapply(abouts, `[[`, "levels"))
  ordinal <- all(lengths(levels) > 0)
  axis <- if (any(shares$.by_value)) {
    scales::identity_trans()
  } else {
    score_axis(split(shares, shares$.member), lines$.score)
  }
  labels <- line_labels(lines[!is.na(lines$.label), ], shares, axis)
  if (is_set(rules)) {
    # One panel for both classes lets each rule have its own axes.
    shares$.share <- shares$.share * c(1, -1)[shares$.class]
  }
  strips <- wrap_strips(18, 4)
  truths <- shorten(levels(shares$.truth)[1:2], 42)
  ggplot2::ggplot(shares) +
    geom_zone_bars(
      ggplot2::aes(
        .data$.score,
        xmin = .data$.from,
        xmax = .data$.to,
        weight = .data$.share,
        fill = .data$.answer,
        group = .data$.member
      ),
      width = if (ordinal) 1,
      colour = "white",
      linewidth = 0.15
    ) +
    dashed_lines(first_rows(lines, ".score"), "x", ".score") +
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
      score_scale(axis, is_set(rules))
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
  place <- vapply(seq_len(nrow(lines)), FUN.VALUE = 0, function(i) {
    at <- axis$transform(lines$.score[[i]])
    scores <- shares$.score[shares$.member == lines$.member[[i]]]
    span <- cpp_spread_of(axis$transform(scores))$span
    scales::rescale(at, from = range(span, at))
  })
  needed <- pmin(nchar(lines$.label) / panel_width(nlevels(lines$.member)), 0.5)
  right <- ifelse(lines$.is_upper, place < 1 - needed, place < needed)
  lines$.hjust <- ifelse(right, -0.05, 1.05)
  lines$.vjust <- ifelse(lines$.is_upper, 2.3, 1.2)
  threshold_label_layer(lines, ggplot2::aes(.data$.score, Inf))
}

score_scale <- function(axis, side_by_side) {
  linear <- axis$name == "identity"
  # ggplot2 3.5 gave this argument a new name.
  known <- names(formals(ggplot2::scale_x_continuous))
  name <- intersect(c("transform", "trans"), known)[[1]]
  rlang::exec(
    ggplot2::scale_x_continuous,
    !!name := axis,
    breaks = if (!linear) {
      function(limits) axis$breaks(limits, if (side_by_side) 4 else 9)
    } else if (side_by_side) {
      inner_breaks
    } else {
      pretty
    },
    minor_breaks = NULL,
    guide = sparse_axis()
  )
}

# The scores that a rule keeps, oriented and falling, with the weight of each
# class at or above them. Infinite ones move to the nearest finite score.
# `step` is given if they are so few that each gets a bar.
kept_scores <- function(rule) {
  sketch <- sketch_of(rule)
  curve <- sketch[["bins"]] %||% sketch$curve
  score <- curve$threshold[-1]
  finite <- score[is.finite(score)]
  ends <- if (length(finite) > 0) range(finite) else c(-1, 1)
  score <- pmin(pmax(score, ends[[1]], -1e300), ends[[2]], 1e300)
  ordinal <- !is.null(rule$about$levels)
  step <- if (ordinal) 1 else cpp_spread_of(score)$step
  few <- ordinal || isTRUE(diff(ends) / step <= n_bars)
  curve <- list(score = score, tp = curve$tp, fp = curve$fp)
  c(if (is.null(step)) spread_scores(curve) else curve, step = if (few) step)
}

# A short piece of a thinned curve stands for the scores up to the next one.
spread_scores <- function(curve) {
  rates <- rates_of(curve)
  steps <- c(ifelse(diff(rates$tp + rates$fp) < sketch_resolution, 4, 1), 1)
  scores <- in_steps(c(curve$score[[1]], curve$score), steps)
  c(list(score = scores[-1]), lapply(curve[c("tp", "fp")], in_steps, steps))
}

# The share of each class that has each score and answer.
score_shares <- function(rule) {
  about <- rule$about
  kept <- kept_scores(rule)
  bounds <- zone_bounds(rule, kept)
  truths <- truth_headings(labels_of(about), about$columns$truth)
  zone <- rep(1:3, each = length(kept$score))
  shares <- stack_tables(lapply(1:2, function(class) {
    new_table(
      .class = class,
      .truth = in_order(truths)[class],
      .score = rep(orient(kept$score, about), 3),
      .answer = zone_names(about)[zone],
      .share = zone_shares(rule, kept, class),
      .from = bounds$from[zone],
      .to = bounds$to[zone],
      .by_value = !is.null(kept$step)
    )
  }))
  shares[shares$.share > 1e-14, ]
}

# For one class, its share at each kept score in the first zone, then in the
# second and the third.
zone_shares <- function(rule, kept, class) {
  reached <- rates_of(kept)[[class]]
  if (!is_randomised(rule$zones)) {
    ends <- c(0, vapply(zone_ends(rule$counts), `[[`, 0, class), 1)
    within <- function(i) diff(pmin(pmax(reached, ends[[i]]), ends[[i + 1]]))
    return(unlist(lapply(1:3, within)))
  }
  chance <- function(zone, sign) {
    beyond <- function(edge) (sign * (kept$score - zone[[edge]]) >= 0) %in% TRUE
    pmax(beyond("sure"), zone[["chance"]] * beyond("threshold"))
  }
  pos <- chance(rule$zones$pos, 1)
  neg <- pmin(1 - pos, chance(rule$zones$neg, -1))
  diff(reached) * c(pos, 1 - pos - neg, neg)
}
