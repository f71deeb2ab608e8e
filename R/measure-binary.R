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

# The cells of each measure's `top` and `bottom`, and how its classes are mixed:
# as "counted", at the "prevalence", by "cost", or as "rates". It is about the
# `zone` of one answer, and has a `rank` if the rule gives that answer.
new_measure <- function(label, top, bottom, mix, zone = NULL, rank = NA_real_) {
  as.list(environment())
}

binary_measures <- local({
  cells <- c("tp", "fn", "up", "fp", "tn", "un")
  in_zone <- list(
    pos = c("tp", "fp"),
    neg = c("fn", "tn"),
    abstain = c("up", "un")
  )
  by_zone <- function(name, zones, measure) {
    measures <- Map(measure, in_zone[zones], zones)
    stats::setNames(measures, paste0(name, "_", names(measures)))
  }
  c(
    by_zone("precision", c("pos", "neg"), function(own, zone) {
      right <- intersect(own, c("tp", "tn"))
      new_measure("{precision}", right, own, "cost", zone)
    }),
    list(
      sensitivity = new_measure(
        "sensitivity",
        c("tp", "up"),
        cells[1:3],
        "counted",
        "neg",
        1
      ),
      specificity = new_measure(
        "specificity",
        c("tn", "un"),
        cells[4:6],
        "counted",
        "pos",
        2
      ),
      accuracy = new_measure(
        "accuracy",
        c("tp", "tn"),
        cells[-c(3, 6)],
        "cost"
      ),
      abstention = new_measure(
        "{abstention}",
        in_zone$abstain,
        cells,
        "prevalence",
        "abstain",
        5
      ),
      ppv = new_measure("PPV", "tp", in_zone$pos, "prevalence", "pos", 3),
      npv = new_measure("NPV", "tn", in_zone$neg, "prevalence", "neg", 4),
      upr = new_measure("upr", "up", cells[1:3], "counted"),
      unr = new_measure("unr", "un", cells[4:6], "counted")
    ),
    by_zone("likelihood_ratio", names(in_zone), function(own, zone) {
      new_measure("likelihood ratio", own[[1]], own[[2]], "rates", zone)
    }),
    by_zone("share", c("pos", "neg"), function(own, zone) {
      new_measure("share", own, cells, "prevalence", zone)
    }),
    by_zone("risk", names(in_zone), function(own, zone) {
      new_measure("risk", own[[1]], own, "prevalence", zone)
    }),
    list(
      observed_prevalence = new_measure(
        "observed prevalence",
        cells[1:3],
        cells,
        "counted"
      )
    )
  )
})

mix_for <- function(mix, conditions) {
  switch(
    mix,
    prevalence = class_mix(conditions),
    cost = cost_mix(conditions),
    list(each = c(1, 1), within_classes = mix == "rates")
  )
}

# The same as matrices of cells by measures, with the two costs.
cell_flags <- local({
  cells <- c("tp", "fn", "up", "fp", "tn", "un")
  measures <- c(
    binary_measures,
    list(
      cost = new_measure(NULL, cells, cells, "prevalence"),
      cost_classified = new_measure(
        NULL,
        cells[c(2, 4)],
        cells[-c(3, 6)],
        "prevalence"
      )
    )
  )
  flags <- function(part) {
    vapply(measures, function(x) cells %in% x[[part]], logical(6))
  }
  list(
    top = flags("top"),
    bottom = flags("bottom"),
    mix = vapply(measures, `[[`, "", "mix")
  )
})

# The `top` and `bottom` of some measures, a column each, and whether each is
# `within_classes`.
measure_terms <- function(ids, conditions, extra_costs = NULL) {
  kinds <- cell_flags$mix[ids]
  mixes <- lapply(unique(kinds), mix_for, conditions)
  own <- match(kinds, unique(kinds))
  each <- vapply(mixes, function(mix) rep(mix$each, each = 3), double(6))[, own]
  top <- cell_flags$top[, ids, drop = FALSE] * each
  prices <- c(fn = conditions$cost_fn, fp = conditions$cost_fp, extra_costs)
  prices <- prices[table_cells]
  priced <- startsWith(ids, "cost")
  top[, priced] <- top[, priced] * replace(prices, is.na(prices), 0)
  list(
    top = top,
    bottom = cell_flags$bottom[, ids, drop = FALSE] * each,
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

# In the order of tidy().
listed_measures <- function(rule) {
  ids <- setdiff(names(binary_measures), c("upr", "unr"))
  costs <- c(
    if (!is.null(rule$goal$limit)) "cost_classified",
    if (!is.null(rule$goal$extra_costs)) "cost"
  )
  ids <- append(ids, costs, match("abstention", ids))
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
  terms$target <- unname(c(rule$goal$limit, NA_real_)[id])
  measure <- binary_measures[[id]]
  if (is.null(measure)) {
    return(rlang::exec(price_ratio, id, !!!terms, headline = TRUE))
  }
  label <- say(measure$label)
  if (measure$mix == "cost") {
    label <- mark_weighted(label, "accuracy", rule$conditions)
  }
  if (!is.null(measure$zone) && endsWith(id, measure$zone)) {
    label <- metric_title(label, id, measure$zone, rule$about)
  }
  # With equal costs a precision is a predictive value.
  twin <- paste0("precision_", measure$zone) %in%
    targeted &&
    id %in% c("ppv", "npv") &&
    has_equal_costs(rule$conditions)
  rlang::exec(
    ratio,
    id,
    !!!terms,
    at_most = id == "abstention",
    label = label,
    share = measure$mix != "rates",
    rank = if (all(answered[measure$zone]) && !twin) measure$rank else NA_real_,
    headline = id == "abstention" ||
      id %in% c("ppv", "npv") && length(targeted) == 0
  )
}
