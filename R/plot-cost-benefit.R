# Decision curves: net benefit against the risk threshold.

plot_decision_curves <- function(curves, prevalence, note) {
  rows <- decision_data(curves, function(curve) {
    own <- prevalence %||% prevalence_of_curve(curve)
    risk <- drawn_risks(own)
    benefit <- benefit_at(curve, risk, own)
    new_table(threshold = risk, net_benefit = benefit, .prevalence = own)
  })
  prevalences <- format_prevalences(rows$.prevalence)
  cost_canvas(rows, "net_benefit") +
    treatment_layers(rows, useful_risks(rows)) +
    series_path(rows, "threshold", "net_benefit") +
    plot_caption(sprintf("At a prevalence of %s.", prevalences), note)
}

# As plot_data(), for tables with a `.prevalence`. "Treat all" depends on that,
# so members that differ in it do not share a panel.
decision_data <- function(x, table_of) {
  data <- plot_data(x, table_of)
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
treatment_layers <- function(rows, risks) {
  dashes <- c(`Treat all` = "42", `Treat none` = "13")
  members <- first_rows(rows)
  lines <- lapply(members$.prevalence, function(prevalence) {
    risk <- drawn_risks(prevalence)
    new_table(
      .linetype = rep(names(dashes), each = length(risk)),
      .x = c(risk, risk),
      .y = c(benefit_of_rates(1, 1, risk, prevalence), 0 * risk)
    )
  })
  lines <- with_key(members, lines)
  lines$.group <- interaction(lines$.member, lines$.linetype)
  mapping <- column_aes(c("x", "y", "linetype", "group"))
  list(
    ggplot2::geom_path(mapping, lines, colour = "grey45", linewidth = 0.4),
    named_scale("linetype", dashes, order = 1),
    ggplot2::coord_cartesian(risks, c(-0.15, 1) * max(rows$.prevalence))
  )
}
