# An assessment, from a count of new cases.

# `possible` says which zones can hold a case.
new_assessment <- function(count, level, possible = list_zones(rule)) {
  rule <- count$rules[[1]]
  by_loss <- count$merged
  count$merged <- without_losses(by_loss)
  imagined <- spare_cells(unname(which(possible)), length(answer_labels(rule)))
  estimated <- estimate_cells(count$merged, imagined)
  cells <- estimated$cells
  unlabelled <- cells$zone[is.na(cells$class)]
  # Reweighting needs the classes' totals.
  unused <- NULL
  if (length(unlabelled) > 0 && has_positive_class(rule)) {
    unused <- rule$conditions$prevalence
    rule$conditions <- at_prevalence(rule, NULL)
  }
  stack <- stack_ratios(rule, cells, answers_given(rule, possible))
  # The targets are for the stated prevalence, and then these figures are not.
  stack$judged <- stack$judged & is.null(unused)
  if (has_one_score(rule)) {
    rule$sketch <- NULL
    rule$about <- with_sampling(rule$about, count)
  }
  assessment <- new_result(
    if (has_one_score(rule)) "assessment" else "multiclass_assessment",
    rule = rule,
    cells = lapply(cells, `[`, cells$cases > 0),
    metrics = metric_rows(stack, count, estimated, level),
    level = level,
    n_dropped = count$n_dropped,
    n_unmatched = count[["n_unmatched"]],
    own_prevalence = count[["own_prevalence"]],
    sample = counted_sample(
      count,
      unlabelled_zones = unlabelled,
      possible = unname(possible),
      unused_prevalence = unused
    )
  )
  if (has_losses(by_loss)) {
    loss <- losses_of(by_loss, rule)
    money <- cpp_mean_loss(by_loss, loss, rule$conditions, level)
    money$method <- if (is.na(money$estimate)) NA else "approximate"
    assessment$metrics[stack$metric == "cost", names(money)] <- money
  }
  assessment
}

metric_rows <- function(stack, count, estimated, level) {
  found <- cpp_estimates(estimated, stack, level)
  is_exact <- found$follows_one_share & has_binomial_cells(count, estimated)
  method <- ifelse(is_exact, "exact", "approximate")
  rows <- new_table(
    metric = stack$metric,
    found[c("estimate", "lower", "upper")],
    target = stack$target,
    met = NA,
    method = replace(method, is.na(found$estimate), NA),
    verdict = NA_character_,
    found[c("numerator", "denominator")]
  )
  with_verdicts(rows, stack)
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
  count <- count_of_table(x$rule, counts, sample_of(x$rule), x$n_dropped)
  renewed <- new_assessment(count, x$level)
  if (is_weighted(x$rule)) {
    rows <- renewed$metrics
    old <- match(rows$metric, x$metrics$metric)
    rows[c("lower", "upper")] <- x$metrics[old, c("lower", "upper")]
    renewed$metrics <- with_verdicts(rows, describe_ratios(x$rule))
    renewed$sample$rows <- NA_real_
  }
  renewed
}
