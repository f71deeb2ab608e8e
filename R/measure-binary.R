# The ratios of a rule that has a positive class. measures.h defines them.

# What a case of each class stands for, if cells are shares `within_classes`.
class_mix <- function(conditions) {
  terms <- measure_terms("abstention", conditions %||% new_conditions())[[1]]
  list(each = terms$bottom[1, ], within_classes = terms$within_classes)
}

# The two rates, each with the three ways of counting an abstention.
rate_ids <- paste0(
  rep(c("sensitivity", "specificity"), each = 3),
  c("", "_classified", "_worst_case")
)

rate_labels <- function() {
  ways <- c("as right", "left out", "as wrong")
  say("%s ({abstention} %s)", sub("_.*", "", rate_ids), ways)
}

# Tables show these in their order, each if the rule gives that answer.
ranked_measures <- c(
  sensitivity = "neg",
  specificity = "pos",
  ppv = "pos",
  npv = "neg",
  abstention = "abstain"
)

# For each of these measures: its `top` and `bottom`, and whether it is
# `within_classes`.
measure_terms <- function(ids, conditions, extra_costs = NULL) {
  cpp_measure_terms(conditions, extra_costs)[ids]
}

# The same for a target's metric.
target_terms <- function(target, conditions) {
  cpp_target_terms(core_target(target), target$side == "neg", conditions)
}

#' @export
list_ratios.default <- function(rule, cells, answered = answers_given(rule)) {
  names(answered) <- zone_ids
  targets <- lapply(unname(rule$goal$targets), target_ratio, rule, answered)
  targeted <- vapply(targets, `[[`, "", "metric")
  terms <- cpp_measure_terms(rule$conditions, rule$goal$extra_costs)
  ids <- setdiff(listed_measures(rule, names(terms)), targeted)
  others <- lapply(ids, function(id) {
    measure_ratio(id, terms[[id]], rule, answered, targeted)
  })
  c(targets, others)
}

# Of these `ids`, those that tidy() has, in its order.
listed_measures <- function(rule, ids) {
  unpriced <- c(
    cost_classified = is.null(rule$goal$limit),
    cost = is.null(rule$goal$extra_costs)
  )
  ids <- setdiff(ids, c("upr", "unr", names(which(unpriced))))
  unique(append(ids, if (!has_equal_costs(rule$conditions)) c("ppv", "npv"), 2))
}

target_ratio <- function(target, rule, answered) {
  metric <- metric_of(target)
  # On new data `m_hat` holds, and `m` does not.
  label <- metric_label(target[names(target) != "m"])
  label <- mark_weighted(label, target$metric, rule$conditions)
  id <- c(target$metric, if (length(metric$on) > 1) target$side)
  rlang::exec(
    ratio,
    paste(id, collapse = "_"),
    !!!target_terms(target, rule$conditions),
    target = target$value,
    at_most = is_greatest(target),
    label = metric_title(label, target$metric, target$side, rule$about),
    share = metric$share,
    judged = answered[[target$side]]
  )
}

measure_ratio <- function(id, terms, rule, answered, targeted) {
  # A budget that groups share is no target of any one of them.
  limit <- if (is.null(rule$goal[["pool"]])) rule$goal$limit
  terms$target <- unname(c(limit, NA_real_)[id])
  if (startsWith(id, "cost")) {
    return(rlang::exec(price_ratio, id, !!!terms))
  }
  zone <- zone_ids[endsWith(id, paste0("_", zone_ids))]
  name <- chartr("_", " ", sub("_(pos|neg|abstain)$", "", id))
  label <- if (name %in% names(metric_table)) metric_label(list(metric = name))
  label <- mark_weighted(label %||% name, name, rule$conditions)
  if (length(zone) > 0) {
    label <- metric_title(label, id, zone, rule$about)
  }
  # With equal costs a precision is a predictive value.
  twin <- c(ppv = "precision_pos", npv = "precision_neg")[id] %in%
    targeted &&
    has_equal_costs(rule$conditions)
  is_shown <- isTRUE(answered[ranked_measures[id]])
  rlang::exec(
    ratio,
    id,
    !!!terms,
    at_most = id == "abstention",
    label = label,
    share = name != "likelihood ratio",
    rank = if (is_shown && !twin) match(id, names(ranked_measures)) else NA
  )
}
