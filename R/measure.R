# Every reported figure is a ratio of sums over the cells of a table of zones by
# true classes. A rule's list_ratios() gives its ratio()s for some `cells`,
# which have the vectors `zone` and `class`; the class is NA where it is
# unknown. `answered` says which answers the rule gives. Rules, assessments,
# comparisons and monitors all take their figures from these.

# `top` and `bottom` are what a case of each cell adds to the numerator and the
# denominator. Either may be a matrix of zones, or of answers, by classes: where
# the class is unknown, so is its number, unless that is the same for them all.
# For many ratios at once, `of` says to which each cell belongs; a greater
# number means none. With `within_classes`, each cell counts as its share of its
# class. A `share` prints as a percentage. Tables show the ratios that have a
# `rank`, in its order. One that is `of_class` is about one of many classes. A
# target that is not `judged` is neither met nor missed.
ratio <- function(
  metric,
  top,
  bottom,
  of = NULL,
  target = NA_real_,
  at_most = FALSE,
  label = metric,
  within_classes = FALSE,
  share = TRUE,
  rank = NA_real_,
  of_class = FALSE,
  judged = TRUE
) {
  rank <- ifelse(is.na(target), rank, 0)
  as.list(environment())
}

# A row for each of a rule's ratios, with a table of its `terms`: the cells that
# count, with their `top` and `bottom`. If it needs an unknown class, none do.
stack_ratios <- function(rule, cells, answered = answers_given(rule)) {
  cpp_stack_ratios(list_ratios(rule, cells, answered), cells)
}

describe_ratios <- function(rule, ...) stack_ratios(rule, NULL, ...)

# For a rule whose zones are the classes, and then no answer. `precision` has a
# target, or NA, for each class.
class_ratios <- function(
  rule,
  cells,
  precision = NA_real_,
  accuracy = NA_real_
) {
  labels <- answer_labels(rule)
  right <- cells$zone == cells$class
  answered <- cells$zone <= length(labels)
  list(
    ratio(
      paste0("precision_", labels),
      right,
      1,
      of = cells$zone,
      target = unname(precision),
      label = paste0(bare_label(reader_names(labels)), ": ", word("precision")),
      rank = 9,
      of_class = TRUE
    ),
    ratio("accuracy", right, answered, target = accuracy, rank = 1),
    ratio("abstention", !answered, 1, label = word("abstention"), rank = 5)
  )
}

price_ratio <- function(metric, top, bottom, ...) {
  labels <- c(
    cost = say("cost of {a case}"),
    cost_classified = if (word("answer") == "answer") {
      "cost of an answer"
    } else {
      say("cost per {answer}")
    }
  )
  ratio(
    metric,
    top,
    bottom,
    at_most = TRUE,
    label = labels[[metric]],
    share = FALSE,
    rank = if (metric == "cost") 7 else 6,
    ...
  )
}

# Whether each value is on the right side of its target, but for rounding.
meets_target <- function(value, target, at_most) {
  ifelse(at_most, -1, 1) * (value - target) >= -1e-12 * pmax(target, 1)
}
