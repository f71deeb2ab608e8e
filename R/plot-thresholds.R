# Where a rule's thresholds go in a plot, and what they say.

# What each side's threshold is, in the printout's own text.
threshold_labels <- function(rule) {
  text <- zone_ranges(rule, zones = 1:2)
  replace(wrap_labels(text, lines = 1), !rule$about$scored, NA)
}

# In more panels than this, the labels would hide what they are about.
most_labelled <- 12

threshold_label_layer <- function(labels, place = ggplot2::aes()) {
  style <- ggplot2::aes(
    label = .data$.label,
    colour = .data$.answer,
    hjust = .data$.hjust,
    vjust = .data$.vjust
  )
  ggplot2::geom_label(
    utils::modifyList(style, place),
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

# The oriented scores at which the chance of each side's answer changes. Where
# each value has a bar, they lie between two bars: see kept_scores().
zone_limits <- function(rule, kept) {
  zones <- rule$zones
  limits <- lapply(zones, function(zone) zone[c("threshold", "sure")])
  single <- never_abstains(zones) && !is_randomised(zones)
  if (!is.null(kept$step)) {
    limits$pos <- between_bars(limits$pos, kept, 1)
    limits$neg <- between_bars(limits$neg, kept, -1)
  }
  if (single) {
    limits$neg <- limits$pos
  }
  lapply(limits, function(x) {
    replace(pmin(pmax(x, -1e300), 1e300), !is.finite(x), NA)
  })
}

# Where a zone that runs `towards` 1 or -1 from these thresholds begins. It
# compares with a value as it was observed, since the grid's may be a hair off.
between_bars <- function(thresholds, kept, towards) {
  place <- function(x) round((x - kept$score[[1]]) / kept$step)
  score <- function(place) kept$score[[1]] + place * kept$step
  nearest <- place(thresholds)
  value <- kept$score[match(nearest, place(kept$score))]
  value <- ifelse(is.na(value), score(nearest), value)
  inside <- towards * (value - thresholds) >= 0
  score(nearest + towards * ifelse(inside, -0.5, 0.5))
}

# The lowest and the highest score of each of the three zones, NA for no end.
zone_bounds <- function(rule, kept) {
  limits <- zone_limits(rule, kept)
  bounds <- list(
    c(limits$pos[["threshold"]], limits$neg[["sure"]], NA),
    c(NA, limits$pos[["sure"]], limits$neg[["threshold"]])
  )
  bounds <- lapply(bounds, orient, rule$about)
  lower <- rule$about$direction == "lower"
  list(from = bounds[[1 + lower]], to = bounds[[2 - lower]])
}

threshold_lines <- function(rule, kept) {
  limits <- zone_limits(rule, kept)
  lines <- new_table(
    .answer = rep(zone_names(rule$about)[sides], each = 2),
    .is_upper = rep(orient(c(1, -1), rule$about) > 0, each = 2),
    .score = orient(unlist(limits[sides]), rule$about),
    .label = c(rbind(threshold_labels(rule), NA))
  )
  lines[!is.na(lines$.score), ]
}
