#' @rdname isoroc_row_costs
#' @export
autoplot.isoroc_priced_rule <- function(object, at = NULL, ...) {
  check_no_dots(...)
  first <- first_member(object)
  about <- first$about
  at <- Map(as_positive, at, names(at), several = TRUE)
  lapply(names(at), check_choice, "names(at)", cost_columns(first))
  values_of <- function(rule) {
    values <- typical_values(rule)
    given <- intersect(names(at), names(values))
    replace(values, given, vapply(at[given], `[[`, 0, 1))
  }
  zones <- plot_data(object, function(rule) {
    values <- values_of(rule)
    span <- range(at[[names(values)[[1]]]] %||% (values[[1]] * c(1, 1e4)))
    amounts <- exp(seq(log(span[[1]]), log(span[[2]]), length.out = 120))
    edges <- vapply(amounts, FUN.VALUE = double(2), function(amount) {
      own <- rule_at_costs(rule, replace(values, 1, amount))
      edges <- thresholds_of(own$zones)
      edges <- ifelse(is.na(edges), c(Inf, -Inf), edges)
      cummin(edges + c(-0.5, 0.5) * !is.null(about$levels))
    })
    new_table(
      .answer = rep(zone_names(rule$about), each = length(amounts)),
      .amount = rep(amounts, 3),
      .from = orient(c(edges[1, ], edges[2, ], -Inf * amounts), rule$about),
      .to = orient(c(Inf * amounts, edges[1, ], edges[2, ]), rule$about)
    )
  })
  ggplot2::ggplot(zones) +
    ggplot2::geom_ribbon(
      ggplot2::aes(
        y = .data$.amount,
        xmin = .data$.from,
        xmax = .data$.to,
        fill = .data$.answer
      ),
      orientation = "y"
    ) +
    answer_scale("fill", about) +
    (if (!is.null(about$levels)) level_scale(about$levels)) +
    ggplot2::scale_y_log10(labels = format_count, expand = c(0, 0)) +
    facet_by(zones, ".member", scales = "free") +
    ggplot2::labs(
      x = axis_title(shared_score_title(object) %||% "Score"),
      y = axis_title(visible(reader_names(cost_columns(first)[[1]])))
    ) +
    plot_caption(describe_held(values_of(first)))
}
