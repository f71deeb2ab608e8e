# The ratios of a rule that has a positive class. Here a table is six numbers,
# in the order of `table_cells`.

# What a case of each class stands for, if cells are shares `within_classes`.
class_mix <- function(conditions) {
  prevalence <- conditions$prevalence
  list(
    each = if (is.null(prevalence)) c(1, 1) else c(prevalence, 1 - prevalence),
    within_classes = !is.null(prevalence)
  )
}

# The same, times the cost of getting the case wrong.
cost_mix <- function(conditions) {
  if (!is.null(conditions$skew)) {
    return(list(each = c(1, conditions$skew), within_classes = TRUE))
  }
  mix <- class_mix(conditions)
  mix$each <- mix$each * c(conditions$cost_fn, conditions$cost_fp)
  mix
}

# The cells of a measure's `top` and `bottom`, and how its classes are mixed: as
# "counted", at the "prevalence", by "cost", or as "rates". By default its id
# is its `label`.
new_measure <- function(top, bottom, mix, label = NULL) {
  cells <- c("tp", "fn", "up", "fp", "tn", "un")
  flags <- function(text) text == "all" | cells %in% strsplit(text, " ")[[1]]
  top <- flags(top)
  bottom <- flags(bottom)
  mget(names(formals()))
}

# In the order of tidy().
binary_measures <- list(
  precision_pos = new_measure("tp", "tp fp", "cost", "{precision}"),
  precision_neg = new_measure("tn", "tn fn", "cost", "{precision}"),
  sensitivity = new_measure("tp up", "tp up fn", "counted"),
  specificity = new_measure("tn un", "tn un fp", "counted"),
  accuracy = new_measure("tp tn", "tp tn fp fn", "cost"),
  abstention = new_measure("up un", "all", "prevalence", "{abstention}"),
  cost_classified = new_measure("fp fn", "tp tn fp fn", "prevalence"),
  cost = new_measure("all", "all", "prevalence"),
  ppv = new_measure("tp", "tp fp", "prevalence", "PPV"),
  npv = new_measure("tn", "tn fn", "prevalence", "NPV"),
  upr = new_measure("up", "tp up fn", "counted"),
  unr = new_measure("un", "tn un fp", "counted"),
  likelihood_ratio_pos = new_measure("tp", "fp", "rates"),
  likelihood_ratio_neg = new_measure("fn", "tn", "rates"),
  likelihood_ratio_abstain = new_measure("up", "un", "rates"),
  share_pos = new_measure("tp fp", "all", "prevalence"),
  share_neg = new_measure("fn tn", "all", "prevalence"),
  risk_pos = new_measure("tp", "tp fp", "prevalence"),
  risk_neg = new_measure("fn", "fn tn", "prevalence"),
  risk_abstain = new_measure("up", "up un", "prevalence"),
  observed_prevalence = new_measure("tp up fn", "all", "counted"),
  sensitivity_classified = new_measure("tp", "tp fn", "counted"),
  sensitivity_worst_case = new_measure("tp", "tp up fn", "counted"),
  specificity_classified = new_measure("tn", "tn fp", "counted"),
  specificity_worst_case = new_measure("tn", "tn un fp", "counted")
)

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

mix_for <- function(mix, conditions) {
  switch(
    mix,
    prevalence = class_mix(conditions),
    cost = cost_mix(conditions),
    list(each = c(1, 1), within_classes = mix == "rates")
  )
}

# The `top` and `bottom` of some measures, a column each, and whether each is
# `within_classes`.
measure_terms <- function(ids, conditions, extra_costs = NULL) {
  field <- function(name, type) vapply(binary_measures[ids], `[[`, type, name)
  kinds <- field("mix", "")
  mixes <- lapply(unique(kinds), mix_for, conditions)
  own <- match(kinds, unique(kinds))
  each <- vapply(mixes, function(mix) rep(mix$each, each = 3), double(6))[, own]
  top <- field("top", logical(6)) * each
  prices <- c(fn = conditions$cost_fn, fp = conditions$cost_fp, extra_costs)
  prices <- prices[table_cells]
  priced <- startsWith(ids, "cost")
  top[, priced] <- top[, priced] * replace(prices, is.na(prices), 0)
  list(
    top = top,
    bottom = field("bottom", logical(6)) * each,
    within_classes = vapply(mixes, `[[`, NA, "within_classes")[own]
  )
}

# The same for a target's metric, from the core. Its constants are linear in the
# class totals, so they are the sum of what each case adds.
target_terms <- function(target, conditions) {
  metric <- metric_of(target)
  mix <- mix_for(metric$mix, conditions)
  with_totals <- function(total) {
    resolved <- list(total = total, weight = mix$each, share = mix$each)
    matrix(half_plane(target, resolved)$metric, 3)
  }
  constants <- rbind(with_totals(c(1, 0))[1, ], with_totals(c(0, 1))[1, ])
  parts <- constants[rep(1:2, each = 3), ]
  own <- if (target$side == "pos") c("tp", "fp") else c("tn", "fn")
  zone <- match(own, table_cells)
  parts[zone, ] <- parts[zone, ] + with_totals(c(1, 1))[2:3, ]
  if (is_greatest(target)) {
    parts <- parts[, 2:1]
  }
  list(
    top = parts[, 1],
    bottom = parts[, 2],
    within_classes = mix$within_classes
  )
}

#' @export
list_ratios.default <- function(rule, cells, answered = answers_given(rule)) {
  names(answered) <- zone_ids
  targets <- lapply(unname(rule$goal$targets), target_ratio, rule, answered)
  targeted <- vapply(targets, `[[`, "", "metric")
  ids <- setdiff(listed_measures(rule), targeted)
  terms <- measure_terms(ids, rule$conditions, rule$goal$extra_costs)
  others <- lapply(seq_along(ids), function(i) {
    own <- list(
      top = terms$top[, i],
      bottom = terms$bottom[, i],
      within_classes = terms$within_classes[[i]]
    )
    measure_ratio(ids[[i]], own, rule, answered, targeted)
  })
  cells$zone <- zone_parts(cells$zone, rule)$answer
  lapply(c(targets, others), function(x) {
    x$top <- cell_values(matrix(x$top, 3, 2), cells)
    x$bottom <- cell_values(matrix(x$bottom, 3, 2), cells)
    x
  })
}

listed_measures <- function(rule) {
  unpriced <- c(
    cost_classified = is.null(rule$goal$limit),
    cost = is.null(rule$goal$extra_costs)
  )
  ids <- setdiff(
    names(binary_measures),
    c("upr", "unr", names(which(unpriced)))
  )
  unique(append(ids, if (!has_equal_costs(rule$conditions)) c("ppv", "npv"), 2))
}

target_ratio <- function(target, rule, answered) {
  metric <- metric_of(target)
  # On new data `m_hat` holds, and `m` does not.
  label <- metric_label(target[names(target) != "m"])
  label <- mark_weighted(label, target$metric, rule$conditions)
  rlang::exec(
    ratio,
    paste(
      c(target$metric, if (length(metric$on) > 1) target$side),
      collapse = "_"
    ),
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
  measure <- binary_measures[[id]]
  zone <- zone_ids[endsWith(id, paste0("_", zone_ids))]
  name <- chartr("_", " ", sub("_(pos|neg|abstain)$", "", id))
  label <- say(measure$label %||% name)
  label <- mark_weighted(label, name, rule$conditions)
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
    share = measure$mix != "rates",
    rank = if (is_shown && !twin) match(id, names(ranked_measures)) else NA
  )
}
