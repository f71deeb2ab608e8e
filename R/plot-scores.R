# A rule's zones on each class's scores.

plot_rule_scores <- function(rules) {
  abouts <- lapply(members_of(rules), `[[`, "about")
  about <- abouts[[1]]
  check_scored(about)
  bars <- plot_data(rules, histogram_bars)
  edges <- plot_data(rules, function(rule) {
    edges <- orient(
      c(thresholds_of(rule$zones), vapply(rule$zones, `[[`, 0, "sure")),
      rule$about
    )
    if (!is.null(rule$about$levels)) {
      edges <- NULL
    }
    new_table(score = unique(as.double(edges[is.finite(edges)])))
  })
  one_scale <- length(unique(lapply(abouts, `[`, c("levels", "columns")))) == 1
  clipped <- vapply(
    members_of(rules),
    function(x) x$sketch$histogram$clipped,
    NA
  )
  ggplot2::ggplot(bars) +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$from,
        xmax = .data$to,
        ymin = .data$bottom,
        ymax = .data$top,
        fill = .data$answer
      ),
      colour = "white",
      linewidth = 0.15
    ) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$score),
      edges,
      linetype = "42",
      linewidth = 0.4
    ) +
    ggplot2::facet_grid(
      if (is_set(rules)) truth ~ .member else truth ~ .,
      scales = "free",
      labeller = ggplot2::label_wrap_gen(20)
    ) +
    ggplot2::scale_fill_manual(
      "Answer",
      values = answer_colours(),
      limits = decision_labels(about)
    ) +
    ggplot2::scale_y_continuous(labels = format_preset) +
    (if (
      all(vapply(members_of(rules), function(x) x$sketch$histogram$log, NA))
    ) {
      ggplot2::scale_x_log10()
    }) +
    (if (one_scale && !is.null(about$levels)) {
      ggplot2::scale_x_continuous(
        breaks = seq_along(about$levels),
        labels = about$levels
      )
    }) +
    ggplot2::labs(
      x = if (one_scale) about$columns$score %||% "Score" else "Score",
      y = "Share of the class",
      subtitle = price_subtitle(rules),
      caption = paste(
        "Design data.",
        if (any(clipped)) "The end bars include the outliers.",
        if (is_randomised(first_member(rules)$zones)) {
          "Between paired lines, answers go by lot."
        }
      )
    ) +
    plot_theme()
}

# A bar for each class and bin, in a stack of the three answers.
histogram_bars <- function(rule) {
  histogram <- sketch_of(rule)$histogram
  edges <- orient(histogram$edges, rule$about)
  cells <- list(c("tp", "up", "fn"), c("fp", "un", "tn"))
  labels <- paste("Truly", labels_of(rule$about))
  bars <- stack_tables(Map(cells, labels, f = function(cells, label) {
    shares <- lapply(histogram$counts[cells], `/`, sum(rule$counts[cells]))
    top <- unlist(Reduce(`+`, shares, accumulate = TRUE))
    new_table(
      truth = factor(label, labels),
      answer = rep(decision_labels(rule$about), each = length(edges) - 1),
      from = rep(edges[-1], 3),
      to = rep(edges[-length(edges)], 3),
      bottom = top - unlist(shares),
      top = top
    )
  }))
  bars[bars$top > bars$bottom, ]
}
