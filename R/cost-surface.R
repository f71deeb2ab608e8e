#' Abstention cost curves
#'
#' The least expected cost of a case, and the share of abstentions that goes
#' with it, for every pair of costs: the [rule_min_cost()] at each point of a
#' square. The volume under the surface sums a model up over all such costs.
#'
#' **Scaling.** A false negative costs 1; a false positive costs `cost_fp` and
#' an abstention `cost_abstain`, each from 0 to 1; right answers are free. Costs
#' are per case, at `prevalence`. So the square covers only false positives that
#' cost no more than false negatives; for the rest, make the other class the
#' positive one. This scaling is the package's own, and has not been checked
#' against Friedel, Rückert and Kramer's, so volumes may not compare with
#' theirs.
#'
#' The thresholds are chosen on the cases that measure them, so the costs are
#' optimistic.
#'
#' @param baseline A hull to subtract, for the difference between two models.
#'   Both are taken at one prevalence, by default that of `hull`.
#' @param resolution The number of grid points on each axis. The volume is exact
#'   whatever it is.
#' @param x,object A surface.
#' @param type `"cost"` or `"abstention"`.
#' @inheritParams rule_reliable
#' @return A surface, or a [set][isoroc_set] of them. `tidy()` has `cost_fp`,
#'   `cost_abstain`, `cost` and `abstention`; `glance()` has the `volume`. With
#'   a baseline, the last three are differences, and below 0 `hull` does better.
#'   `autoplot()` draws a heat map.
#' @references Friedel, C. C., Rückert, U. and Kramer, S. (2006). Cost curves
#'   for abstaining classifiers. *Proceedings of the ICML 2006 Workshop on ROC
#'   Analysis*, 33-40.
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, age), positive = "Yes")
#' cost_surface(hulls)
#' autoplot(cost_surface(hulls[["glu"]], baseline = hulls[["age"]]))
#' @export
cost_surface <- function(
  hull,
  baseline = NULL,
  prevalence = NULL,
  resolution = 101,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull)
  check_count(resolution, "resolution", min = 2, max = 1001)
  conditions <- new_conditions(prevalence)
  axis <- seq(0, 1, length.out = resolution)
  grid <- expand.grid(cost_fp = axis, cost_abstain = axis)
  if (!is.null(baseline)) {
    baseline <- as_hull_arg(baseline, "baseline")
    if (is_set(baseline)) {
      abort_isoroc("`baseline` must be one hull, not a set.")
    }
  }
  map_set(hull, function(hull) {
    own <- hull_conditions(conditions, hull)
    prevalence <- resolve_conditions(own, total_of(hull$vertices))$prevalence
    surface_of <- function(hull) {
      check_one_score(hull)
      cpp_cost_surface(
        hull$vertices,
        c(prevalence, 1 - prevalence) / unname(total_of(hull$vertices)),
        grid$cost_fp,
        grid$cost_abstain,
        thread_count(),
        progress_bar("Costs", nrow(grid))
      )
    }
    surface <- surface_of(hull)
    names <- score_name(hull$about)
    if (!is.null(baseline)) {
      joint_about(list(hull, baseline), same_cases = FALSE)
      surface <- Map(`-`, surface, surface_of(baseline))
      names <- union(names, c(score_name(baseline$about), "the baseline"))[1:2]
    }
    new_result(
      "cost_surface",
      table = new_table(grid, !!!surface[1:2]),
      volume = surface$volume,
      names = names
    )
  })
}

#' @rdname cost_surface
#' @export
tidy.isoroc_cost_surface <- function(x, ...) {
  check_no_dots(...)
  upgrade(x)$table
}

#' @rdname cost_surface
#' @export
glance.isoroc_cost_surface <- function(x, ...) {
  check_no_dots(...)
  new_table(volume = upgrade(x)$volume)
}

#' @export
facts_of.isoroc_cost_surface <- function(x, ...) {
  check_no_dots(...)
  volume <- format_cost(x$volume)
  baseline <- x$names[-1]
  plural <- say("{abstention} cost surfaces")
  new_facts(
    say(
      "{Abstention} cost surface of %s",
      paste(x$names, collapse = " minus ")
    ),
    sentences = c(
      say(
        "The volume, or mean %s of {a case} over all costs, is %s.",
        if (length(baseline) > 0) "difference in the cost" else "cost",
        volume
      ),
      sprintf(
        "The cheaper is %s on %s of the grid, and %s on %s.",
        x$names[[1]],
        format_percent(mean(x$table$cost < -1e-12)),
        baseline,
        format_percent(mean(x$table$cost > 1e-12))
      ),
      setting(
        "A false negative costs 1, and a false positive and",
        say("{an abstention} each from 0 to 1.")
      ),
      describe_choice("model")
    ),
    plural = paste(c(plural, baseline), collapse = ", minus that of "),
    cells = c(Volume = volume)
  )
}

#' @rdname cost_surface
#' @export
autoplot.isoroc_cost_surface <- function(object, type = "cost", ...) {
  check_no_dots(...)
  check_choice(type, "type", c("cost", "abstention"))
  grid <- plot_data(object, tidy)
  name <- c(cost = "Cost", abstention = word("Abstention"))[[type]]
  baseline <- first_member(object)$names[-1]
  ggplot2::ggplot(
    grid,
    ggplot2::aes(.data$cost_fp, .data$cost_abstain, fill = .data[[type]])
  ) +
    ggplot2::geom_raster() +
    (if (length(baseline) == 0) {
      ggplot2::scale_fill_viridis_c(labels = axis_labels(type))
    } else {
      ggplot2::scale_fill_gradient2(
        labels = axis_labels(type),
        limits = c(-1, 1) * max(abs(grid[[type]]), 1e-9),
        low = okabe_ito[["blue"]],
        high = okabe_ito[["vermilion"]]
      )
    }) +
    ggplot2::coord_equal(expand = FALSE) +
    panels_by(grid, ".member", ggplot2::waiver()) +
    ggplot2::labs(
      x = "Cost of a false positive",
      y = say("Cost of {an abstention}"),
      fill = name,
      subtitle = if (length(baseline) > 0) {
        model <- if (is_set(object)) "Each model" else object$names[[1]]
        wrap_labels(paste(model, "minus", baseline), 48)
      }
    ) +
    plot_caption("A false negative costs 1. In-sample.")
}
