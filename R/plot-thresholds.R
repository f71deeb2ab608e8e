# Where a rule's thresholds go in a plot, and what they say.

# What each side's threshold is, in the printout's own text.
threshold_labels <- function(rule) {
  text <- zone_ranges(rule, zones = 1:2)
  replace(wrap_labels(text, lines = 1), !rule$about$scored, NA)
}

# In more panels than this, the labels would hide what they are about.
most_labelled <- 12

# The dots are further aesthetics.
threshold_label_layer <- function(labels, ...) {
  ggplot2::geom_label(
    column_aes(c("label", "hjust", "vjust"), colour = .data$.answer, ...),
    labels,
    size = 3,
    label.padding = ggplot2::unit(0.15, "lines"),
    show.legend = FALSE
  )
}

shared_score_title <- function(rules) {
  titles <- lapply(members_of(rules), function(rule) score_title(rule$about))
  if (length(unique(titles)) == 1) titles[[1]]
}

# How a rule's zones lie on the user's scale, and on the scores of any `sketch`:
# see zone_picture.h.
zone_picture <- function(rule, sketch = NULL) {
  curve <- sketch[["bins"]] %||% sketch$curve
  ends <- zone_ends(rule$counts)
  picture <- cpp_zone_picture(rule, curve, ends, n_bars, sketch_resolution)
  picture$bounds$.answer <- unname(zone_names(rule$about))
  picture
}

# Where the chance of each side's answer changes.
threshold_lines <- function(rule, sketch = NULL) {
  lines <- new_table(
    .answer = rep(zone_names(rule$about)[sides], each = 2),
    .is_upper = rep(orient(c(1, -1), rule$about) > 0, each = 2),
    .x = zone_picture(rule, sketch)$limits,
    .label = c(rbind(threshold_labels(rule), NA))
  )
  lines[!is.na(lines$.x), ]
}
