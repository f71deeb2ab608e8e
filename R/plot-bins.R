# A histogram whose bars end at the thresholds. It is a ggplot2 stat, so that
# the bars are made on whichever scale the plot ends up with. See histogram.h.

n_bars <- 30

# Each row has a score `x`, its `weight`, and the limits `xmin` and `xmax` of
# its zone, NA where it has none. The panels of one `group` share their edges.
# Negative weights are stacked downwards.
geom_zone_bars <- function(mapping, width = NULL, ...) {
  stat <- ggplot2::ggproto(
    "StatZoneBars",
    ggplot2::Stat,
    required_aes = c("x", "weight"),
    compute_layer = function(self, data, params, layout) {
      data <- ggplot2::remove_missing(data, vars = "x", name = "autoplot")
      # A reversed scale swaps a zone's limits.
      if (diff(layout$panel_scales_x[[1]]$transform(c(0.25, 0.5))) < 0) {
        data[c("xmin", "xmax")] <- data[c("xmax", "xmin")]
      }
      groups <- unname(split(data, data$group))
      vctrs::vec_rbind(!!!lapply(groups, zone_bars, width))
    }
  )
  ggplot2::layer(
    geom = "rect",
    stat = stat,
    position = "identity",
    mapping = mapping,
    params = list(...)
  )
}

zone_bars <- function(data, width) {
  looks <- data[!names(data) %in% c("x", "weight", "xmin", "xmax")]
  bars <- cpp_zone_bars(data, vctrs::vec_group_id(looks), n_bars, width)
  cbind(vctrs::vec_slice(looks, bars$row), bars$edges)
}
