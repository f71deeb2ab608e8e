# What a kind of rule reports: ratios of sums over the cells of its table of
# zones by true classes. assess(), compare_rules() and monitor() follow.

# A list of ratio()s. `cells` has the vectors `zone`, which numbers
# list_zones(), and `class`, which is NA where it is unknown. They may be empty.
list_ratios <- function(rule, cells) UseMethod("list_ratios")

# For each zone, by its label, whether a case can fall in it. No answer is last.
list_zones <- function(rule) UseMethod("list_zones")

# Each of list_zones() in the reader's words.
zone_labels <- function(rule) UseMethod("zone_labels")

# Each case's `zone`, in a list with an element for each way in which the rule's
# lots can fall, which has its `chance` too.
place <- function(rule, inputs) UseMethod("place")

# `top` and `bottom` are what a case of each cell adds to the numerator and the
# denominator. For many ratios at once, `of` says to which each cell belongs; a
# greater number means none. With `within_classes`, each cell counts as its
# share of its class. A `share` prints as a percentage, and a `headline` in
# every summary. A target that is not `judged` is neither met nor missed.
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
  headline = !is.na(target),
  judged = TRUE
) {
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

describe_ratios <- function(rule) {
  none <- list(zone = integer(), class = integer(), cases = double())
  ratio_rows(list_ratios(rule, none))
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

#' @export
list_zones.default <- function(rule) {
  labels <- answer_labels(rule)
  rlang::rep_named(c(labels, silent_label(labels)), TRUE)
}

#' @export
zone_labels.default <- function(rule) {
  labels <- reader_names(answer_labels(rule))
  c(labels, current_words()$zones[["abstain"]] %||% silent_label(labels))
}

#' @export
place.default <- function(rule, inputs) {
  decisions <- decide(rule, inputs, names(list_zones.default(rule)))
  list(list(zone = as.integer(decisions), chance = 1))
}

#' @export
list_ratios.default <- function(rule, cells) class_ratios(rule, cells)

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
      label = paste0(bare_label(reader_names(labels)), ": ", word("precision"))
    ),
    ratio("accuracy", right, answered, target = accuracy, headline = TRUE),
    ratio(
      "abstention",
      !answered,
      1,
      label = word("abstention"),
      headline = TRUE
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
    ...
  )
}

# How many design cases each zone had, if those are a sample of what the rule
# will meet.
design_zones <- function(rule) UseMethod("design_zones")

#' @export
design_zones.default <- function(rule) NULL

#' @export
design_zones.isoroc_rule <- function(rule) {
  if (has_design(rule) && is_own_reference(rule)) {
    rowSums(matrix(rule$counts[table_cells], 3))
  }
}

is_own_reference <- function(rule) {
  is_plain_sample(rule) &&
    is.null(rule$conditions$prevalence) &&
    is.null(rule[["count_error"]])
}
