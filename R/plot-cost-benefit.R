# Decision curves: net benefit against the risk threshold.

plot_decision_curves <- function(curves, prevalence, note) {
  prevalence_of <- function(curve) prevalence %||% prevalence_of_curve(curve)
  rows <- decision_data(curves, prevalence_of, function(curve, prevalence) {
    risk <- drawn_risks(prevalence)
    benefit <- benefit_at(curve, risk, prevalence)
    new_table(threshold = risk, net_benefit = benefit)
  })
  prevalences <- vapply(members_of(curves), prevalence_of, 0)
  cost_canvas(rows, "net_benefit") +
    treatment_layers(curves, prevalence_of, useful_risks(rows)) +
    series_path(rows, "threshold", "net_benefit") +
    series_scale(rows) +
    facet_by(rows, ".panel") +
    plot_caption(
      sprintf("At a prevalence of %s.", format_prevalences(prevalences)),
      note
    )
}

# As plot_data(), for table_of(member, prevalence). "Treat all" depends on the
# prevalence, so members that differ in it do not share a panel.
decision_data <- function(x, prevalence_of, table_of) {
  data <- plot_data(x, function(member) {
    prevalence <- prevalence_of(member)
    new_table(table_of(member, prevalence), .prevalence = prevalence)
  })
  needed <- vctrs::vec_unique_count(data[c(".panel", ".prevalence")])
  if (needed > nlevels(data$.panel)) {
    data$.panel <- data$.member
  }
  data
}

# Even steps in PC(+) too, which is where a rare class's curve bends.
drawn_risks <- function(prevalence) {
  steps <- 1:400 / 400
  sort(unique(c(1 - steps, risk_of_pc(steps, prevalence))))
}

# From 0 to a little past the last threshold with a benefit that can be seen.
useful_risks <- function(rows) {
  seen <- rows$threshold[rows$net_benefit > rows$.prevalence / 50]
  c(0, min(1.15 * max(seen, 1.5 * rows$.prevalence), 1))
}

# The trivial classifiers, and a view that ends a little below "treat none".
treatment_layers <- function(x, prevalence_of, risks) {
  dashes <- c(`Treat all` = "42", `Treat none` = "13")
  lines <- decision_data(x, prevalence_of, function(member, prevalence) {
    risk <- drawn_risks(prevalence)
    new_table(
      .treated = rep(names(dashes), each = length(risk)),
      threshold = c(risk, risk),
      net_benefit = c(benefit_of_rates(1, 1, risk, prevalence), 0 * risk)
    )
  })
  list(
    ggplot2::geom_path(
      ggplot2::aes(
        .data$threshold,
        .data$net_benefit,
        linetype = .data$.treated,
        group = interaction(.data$.member, .data$.treated)
      ),
      lines,
      colour = "grey45",
      linewidth = 0.4
    ),
    named_scale("linetype", dashes, order = 1),
    ggplot2::coord_cartesian(risks, c(-0.15, 1) * max(lines$.prevalence))
  )
}
