#' @rdname tidy.isoroc_cascade_rule
#' @export
autoplot.isoroc_cascade_rule <- function(object, ...) {
  check_no_dots(...)
  names <- zone_names(first_member(object)$about)
  fates <- make.unique(unname(c(names[sides], "next stage", names["abstain"])))
  bars <- plot_data(object, function(rule) {
    ending <- flow_shares(rule)
    passed <- c(shares_reaching(rule)[-1], 0)
    new_table(
      stage = rep(stage_titles(rule), 4),
      .fate = factor(rep(fates, each = nrow(ending)), fates),
      .length = c(ending[, 1:2], passed, ending[, 3])
    )
  })
  # A label needs a wider bar where panels stand side by side.
  fits <- bars$.length >= 0.08 * ceiling(sqrt(nlevels(bars$.member)))
  bars$.label <- ifelse(fits, format_percent(bars$.length), "")
  colours <- c(side_colours, "grey85", "grey55")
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
