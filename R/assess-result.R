# An assessment, from a count of new cases.

# `possible` says which zones can hold a case.
new_assessment <- function(count, level, possible = list_zones(rule)) {
  rule <- count$rules[[1]]
  merged <- count$merged
  n_classes <- length(answer_labels(rule))
  sample <- estimate_cells(
    merged,
    spare_cells(unname(which(possible)), n_classes)
  )
  cells <- sample$cells
  unlabelled_zones <- cells$zone[is.na(cells$class)]
  assessment <- new_result(
    if (is_two_class(rule)) "assessment" else "multiclass_assessment",
    level = level,
    n_dropped = count$n_dropped,
    sample = c(
      counted_sample(count),
      list(unlabelled_zones = unlabelled_zones, possible = unname(possible))
    )
  )
  # Reweighting needs the classes' totals.
  if (length(unlabelled_zones) > 0 && !is.null(rule[["conditions"]])) {
    assessment$sample$unused_prevalence <- rule$conditions$prevalence
    rule$conditions <- at_prevalence(rule, NULL)
  }
  if (is_two_class(rule)) {
    rule$sketch <- NULL
    rule$about$sample$sampling <- count$sample$sampling
    assessment$counts <- two_class_counts(cells)
  } else {
    assessment$cells <- lapply(cells, `[`, cells$cases > 0)
  }
  is_counted <- !is_weighted(count) && !count$expected
  assessment$own_prevalence <- count[["own_prevalence"]]
  assessment$rule <- rule
  assessment$metrics <- metric_rows(
    rule,
    sample,
    level,
    is_counted,
    answers_given(rule, possible)
  )
  # The targets are for the stated prevalence, and these figures are not.
  if (!is.null(assessment$sample$unused_prevalence)) {
    assessment$metrics$met[] <- NA
    assessment$metrics$verdict[] <- NA
  }
  assessment
}

two_class_counts <- function(cells) {
  counts <- matrix(
    sum_by(cells$cases, cells$zone + 3L * (cells$class - 1L), 6L),
    3
  )
  counts[cells$zone[is.na(cells$class)], ] <- NA
  named_counts(counts)
}

metric_rows <- function(rule, sample, level, is_counted, answered) {
  stack <- stack_ratios(list_ratios(rule, sample$cells, answered), sample$cells)
  found <- estimate_ratios(sample, list(stack), level)
  terms <- vctrs::new_data_frame(stack$terms)
  size <- length(stack$metric)
  total <- function(x) sum_by(x, terms$ratio, size)

  # With two kinds of cell a ratio rises or falls with one binomial share.
  kinds <- vctrs::vec_unique(terms[c("ratio", "top", "bottom")])
  is_exact <- tabulate(kinds$ratio, size) <= 2 &
    !stack$within_classes &
    (is_counted && !sample$is_audit && is.null(sample$clusters))

  unit <- replace(double(size), terms$ratio, terms$bottom)[terms$ratio]
  is_odd <- terms$bottom != unit | (terms$top != 0 & terms$top != unit)
  is_plain <- stack$share & !stack$within_classes & total(is_odd) == 0
  is_plain <- is_plain & total(1) > 0
  cases <- sample$cells$cases[terms$cell]

  with_verdicts(
    new_table(
      metric = stack$metric,
      !!!found[c("estimate", "lower", "upper")],
      target = stack$target,
      met = NA,
      method = replace(
        ifelse(is_exact, "exact", "approximate"),
        is.na(found$estimate),
        NA
      ),
      verdict = NA_character_,
      numerator = ifelse(is_plain, total(cases * (terms$top != 0)), NA_real_),
      denominator = ifelse(is_plain, total(cases), NA_real_)
    ),
    stack
  )
}

with_verdicts <- function(rows, ratios) {
  meets <- function(value) {
    ifelse(ratios$judged, meets_target(value, rows$target, ratios$at_most), NA)
  }
  rows$met <- meets(rows$estimate)
  ends <- meets(rows$lower) + meets(rows$upper)
  rows$verdict <- c("missed", "inconclusive", "met")[ends + 1]
  rows
}

# The first release kept fewer rows, and limits that could be too narrow. They
# follow anew from its counts, unless those are of weights.
#' @export
renew.isoroc_assessment <- function(x) {
  counts <- matrix(x$counts[table_cells], 3)
  renewed <- reassess(x, counts, x$rule, x$rule$about$sample$sampling)
  if (is_weighted(x$rule)) {
    rows <- renewed$metrics
    old <- match(rows$metric, x$metrics$metric)
    rows[c("lower", "upper")] <- x$metrics[old, c("lower", "upper")]
    renewed$metrics <- with_verdicts(rows, describe_ratios(x$rule))
    renewed$sample$rows <- NA_real_
  }
  renewed
}

#' @export
renew.isoroc_multiclass_assessment <- function(x) {
  reassess(x, x$counts, new_result("multiclass_rule", costs = x$costs), "cases")
}

reassess <- function(x, counts, rule, sampling) {
  kept <- counts > 0
  keys <- list(zone = row(counts)[kept], class = col(counts)[kept])
  count <- list(
    rules = list(rule),
    merged = merge_rows(keys, rows = counts[kept]),
    sample = new_sample(sampling),
    expected = is_two_class(rule) && is_randomised(rule$zones),
    n_dropped = x$n_dropped
  )
  new_assessment(count, x$level)
}
