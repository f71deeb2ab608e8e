# Every reported figure is a ratio of sums over the cells of a table of zones by
# true classes. A rule's list_ratios() gives its ratio()s for some `cells`,
# which have the vectors `zone` and `class`; the class is NA where it is
# unknown. `answered` says which answers the rule gives. Rules, assessments,
# comparisons and monitors all take their figures from these.

# `top` and `bottom` are what a case of each cell adds to the numerator and the
# denominator. For many ratios at once, `of` says to which each cell belongs; a
# greater number means none. With `within_classes`, each cell counts as its
# share of its class. A `share` prints as a percentage. Tables show the ratios
# that have a `rank`, in its order. One that is `of_class` is about one of many
# classes. A target that is not `judged` is neither met nor missed.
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

# A table of the ratios themselves.
ratio_rows <- function(ratios) {
  fields <- setdiff(names(formals(ratio)), c("top", "bottom", "of"))
  columns <- lapply(rlang::set_names(fields), function(field) {
    values <- lapply(ratios, function(x) rep_len(x[[field]], length(x$metric)))
    unlist(values, use.names = FALSE)
  })
  new_table(!!!columns)
}

describe_ratios <- function(rule, answered = answers_given(rule)) {
  none <- list(zone = integer(), class = integer(), cases = double())
  ratio_rows(list_ratios(rule, none, answered))
}

# ratio_rows(), and the `terms` of them all: the cells that count, with their
# `top` and `bottom`. A ratio that needs an unknown class has none.
stack_ratios <- function(ratios, cells) {
  size <- length(cells$zone)
  counts <- vapply(ratios, function(x) length(x$metric), 0L)
  starts <- cumsum(counts) - counts
  parts <- Map(ratios, starts, f = function(x, start) {
    of <- rep_len(x$of %||% 1L, size)
    top <- rep_len(as.double(x$top), size)
    bottom <- rep_len(as.double(x$bottom), size)
    top[is.na(top) & bottom %in% 0] <- 0
    unknown <- of[is.na(top + bottom)]
    counted <- of <= length(x$metric) & !of %in% unknown & (top | bottom)
    if (anyNA(of) || (x$within_classes && anyNA(cells$class))) {
      counted <- FALSE
    }
    cell <- which(counted)
    list(
      ratio = as.integer(start + of[cell]),
      cell = cell,
      top = top[cell],
      bottom = bottom[cell]
    )
  })
  terms <- lapply(rlang::set_names(names(parts[[1]])), function(field) {
    unlist(lapply(parts, `[[`, field), use.names = FALSE)
  })
  c(as.list(ratio_rows(ratios)), list(terms = terms))
}

# Those of a stack that have these `ids`, in their order.
pick_ratios <- function(stack, ids) {
  rows <- match(ids, stack$metric)
  terms <- stack$terms
  terms$ratio <- match(terms$ratio, rows)
  c(
    lapply(stack[names(stack) != "terms"], `[`, rows),
    list(terms = lapply(terms, `[`, !is.na(terms$ratio)))
  )
}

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
    ratio(
      "accuracy",
      right,
      answered,
      target = accuracy,
      rank = 1
    ),
    ratio(
      "abstention",
      !answered,
      1,
      label = word("abstention"),
      rank = 5
    )
  )
}

# A number for each cell, from a matrix of zones by classes. Where the class is
# unknown, so is the number, unless it is the same for every class.
cell_values <- function(values, cells) {
  found <- values[cbind(cells$zone, cells$class)]
  for (i in which(is.na(cells$class))) {
    row <- values[cells$zone[[i]], ]
    found[[i]] <- if (isTRUE(all(row == row[[1]]))) row[[1]] else NA
  }
  found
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
