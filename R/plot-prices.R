# For a rule without design data: why its thresholds are where they are.
plot_prices <- function(rules) {
  about <- first_member(rules)$about
  lines <- plot_data(rules, function(rule) {
    new_table(
      .answer = rep(zone_names(rule$about), each = 2),
      .probability = rep(c(1, 0), 3),
      .cost = unlist(prices_of(rule$goal, rule$conditions))
    )
  })
  thresholds <- plot_data(rules, function(rule) {
    zones <- chow_zones(rule$goal, rule$conditions, "probability")
    new_table(.probability = stats::na.omit(thresholds_of(zones))[TRUE])
  })
  ggplot2::ggplot(lines, ggplot2::aes(.data$.probability, .data$.cost)) +
    dashed_lines(thresholds, "x", ".probability") +
    ggplot2::geom_path(ggplot2::aes(colour = .data$.answer), linewidth = 0.8) +
    answer_scale("colour", about) +
    facet_by(lines, ".member") +
    ggplot2::labs(
      x = axis_title("Probability of", bare_label(class_names(about)[["pos"]])),
      y = "Expected cost",
      caption = "The rule takes the lowest line."
    )
}
