# The results in a report of cost curves or bands. `x` is one result or a set.

#' @export
report_results.isoroc_cost_curve <- function(x, ...) {
  title <- if (is_set(x)) "Cost curves" else facts_of(x)$title
  caption <- "Each curve's mean cost (its area) and operating range."
  new_document(
    printout_blocks(x, caption),
    figure_block(autoplot(x), paste0(title, "."))
  )
}

#' @export
report_results.isoroc_cost_band <- function(x, ...) {
  first <- first_member(x)
  measure <- band_view(first)$measure
  subject <- if (is_difference(first)) {
    sprintf("Difference in %s (%s)", measure, shared_subject(first))
  } else {
    capitalise(measure)
  }
  caption <- sprintf("%s, with its %s.", subject, band_name(first))
  panels <- if (is_difference(first)) length(members_of(x)) else 1
  height <- min(2 + 2 * ggplot2::wrap_dims(panels)[[1]], 9)
  new_document(
    printout_blocks(x, caption),
    figure_block(autoplot(x), paste0(subject, "."), height)
  )
}
