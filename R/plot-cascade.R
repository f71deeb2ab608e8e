#' @rdname tidy.isoroc_cascade_rule
#' @export
autoplot.isoroc_cascade_rule <- function(object, ...) {
  check_no_dots(...)
  if (any_member(object, Negate(has_design))) {
    return(autoplot(map_set(object, function(rule) {
      new_set(stage_rules(rule), new_table(model = names(rule$stages)))
    })))
  }
  first <- first_member(object)
  is_binary <- has_positive_class(first)
  given <- if (is_binary) answer_names(first)[1:2] else word("answered")
  silent <- utils::tail(answer_names(first), 1)
  fates <- make.unique(c(given, "next stage", silent))
  bars <- plot_data(object, function(rule) {
    table <- tidy(rule)
    answered <- if (is_binary) flow_shares(rule)[, 1:2] else table$answered
    new_table(
      stage = rep(stage_titles(rule), length(fates)),
      .fate = factor(rep(fates, each = nrow(table)), fates),
      .length = c(answered, table$reached[-1], 0, table$abstention)
    )
  })
  # A label needs a wider bar where panels stand side by side.
  fits <- bars$.length >= 0.08 * ceiling(sqrt(nlevels(bars$.member)))
  bars$.label <- ifelse(fits, format_percent(bars$.length), "")
  colours <- utils::tail(c(side_colours, "grey85", "grey55"), length(fates))
  fate_bars(bars, "stage", colours, word("Answer"), width = 0.7, alpha = 0.8) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$.label, group = .data$.fate),
      position = ggplot2::position_stack(vjust = 0.5, reverse = TRUE),
      size = 3
    ) +
    ggplot2::scale_x_continuous(labels = format_preset) +
    ggplot2::labs(x = say("Share of all the {cases}"), y = "Stage") +
    plot_caption(say("On the {design data}."))
}
