#' Draw isometrics on a ROC plot
#'
#' An isometric joins the points of ROC space at which a metric has one value.
#' Points above and to the left of it do better.
#'
#' @param pos,neg [Targets][targets] for positive and for negative answers, or
#'   numbers for precisions. Several values draw a family. A target that fits
#'   one side only is drawn for that side.
#' @param prevalence,cost_fp,cost_fn,skew The operating conditions, as in
#'   [rule_reliable()]. By default, those of the hull or rule in the plot, or of
#'   the answered cases in that of an abstention curve. On any other plot, the
#'   default prevalence is 0.5.
#' @param x_axis `"fpr"`, or `"specificity"` for plots such as `pROC::ggroc()`.
#' @param ... Fixed aesthetics: `colour`, `linetype`, `linewidth` or `alpha`.
#' @return A ggplot2 layer. Positive isometrics are dashed and negative ones
#'   dot-dashed, unless you say otherwise.
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' autoplot(hull) + geom_isometric(pos = iso_f(c(0.5, 0.6, 0.7)))
#'
#' ggplot2::ggplot() + geom_isometric(pos = 1:9 / 10, neg = 1:9 / 10, skew = 1)
#' @export
geom_isometric <- function(
  pos = NULL,
  neg = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  x_axis = "fpr",
  ...
) {
  targets <- compact(list(pos = pos, neg = neg))
  if (length(targets) == 0) {
    abort_isoroc("Give a target: `pos` or `neg`.")
  }
  targets <- Map(targets, names(targets), f = function(target, side) {
    target <- as_any_target(target, side)
    fitting <- unname(sides_of(target))
    replace(target, "side", if (length(fitting) == 1) fitting else side)
  })
  conditions <- new_conditions(prevalence, cost_fp, cost_fn, skew)
  stated <- !missing(cost_fp) || !missing(cost_fn) || !is.null(prevalence)
  check_choice(x_axis, "x_axis", c("fpr", "specificity"))
  fixed <- fixed_aesthetics(...)

  # A layer for each side, so that their styles stay out of the plot's scales.
  layer <- function(side) {
    own <- targets[target_sides(targets) == side]
    segments <- function(plot_data) {
      lines <- sample_isometrics(plot_data, own, conditions, stated, skew)
      if (x_axis == "specificity") {
        lines[c("x", "xend")] <- 1 - lines[c("x", "xend")]
      }
      lines
    }
    style <- list(colour = side_colours[[side]], linetype = side_dashes[[side]])
    rlang::exec(
      ggplot2::geom_segment,
      ggplot2::aes(.data$x, .data$y, xend = .data$xend, yend = .data$yend),
      data = segments,
      inherit.aes = FALSE,
      !!!utils::modifyList(style, fixed)
    )
  }
  layers <- lapply(unique(target_sides(targets)), layer)
  if (length(layers) == 1) layers[[1]] else layers
}

side_dashes <- c(pos = "42", neg = "4212")

# Unless conditions were `stated`, each sample in the plot has its own.
sample_isometrics <- function(plot_data, targets, conditions, stated, skew) {
  samples <- plotted_samples(plot_data)
  lines <- lapply(vctrs::vec_chop(samples), function(sample) {
    if (!stated) {
      conditions$skew <- skew %||% sample$.skew
    }
    total <- c(sample$.prevalence, 1 - sample$.prevalence)
    frozen <- lapply(targets, freeze_target, sample$.cases)
    isometric_table(frozen, resolve_conditions(conditions, total))
  })
  with_key(samples, lines)
}

fixed_aesthetics <- function(colour, color, linetype, linewidth, alpha, ...) {
  check_no_dots(...)
  given <- compact(Filter(Negate(is.symbol), as.list(environment())))
  rlang::set_names(given, ggplot2::standardise_aes_names(names(given)))
}

# The conditions of each sample in a plot, with the columns that pick its panel.
plotted_samples <- function(data) {
  columns <- c(".member", ".prevalence", ".skew", ".cases")
  if (!is.data.frame(data) || !all(columns %in% names(data))) {
    return(new_table(.prevalence = 0.5, .skew = 1, .cases = NA_real_))
  }
  if (".precision" %in% names(data)) {
    abort_isoroc(
      "`geom_isometric()` draws on a ROC plot, not on one of `type = \"pr\"`.",
      i = "For a rule's own targets, use `show = \"targets\"`."
    )
  }
  first_rows(data)
}

# A row for each value of each target whose isometric passes through ROC space.
isometric_table <- function(targets, resolved) {
  ends_of <- function(value, target) {
    line <- half_plane(replace(target, "value", value), resolved)
    cpp_isometric(line, resolved$total, target$side == "pos")
  }
  lines <- lapply(targets, function(x) lapply(x$value, ends_of, x))
  stack_tables(unlist(lines, recursive = FALSE))
}
