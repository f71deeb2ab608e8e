# A count of new cases, by period.

periods_of <- function(count) sort(unique(count$merged$time), method = "radix")

# The set of such counts. Weights are numbers of cases, unless the user or the
# rule says otherwise. If not, rows of unequal weight are kept apart.
count_periods <- function(spec, rule, data) {
  abouts <- do.call(c, lapply(members_of(rule), abouts_of))
  own <- lapply(Filter(is_weighted, abouts), function(x) x$columns$weights)
  weights <- spec$columns$weights
  if (rlang::quo_is_missing(weights)) {
    weights <- rlang::quo(!!recall(abouts, "weights"))
  }
  named <- if (!is_unset(weights)) literal_names(weights, colnames(data))
  spec$frequency <- spec$frequency %||% !any(named %in% unlist(own))
  if (isFALSE(spec$frequency) && all(named %in% colnames(data))) {
    spec$columns$row_weight <- weights
  }
  spec$unlabelled <- TRUE
  map_audit(spec, rule, data, function(rule, cases) {
    check_period_labelling(cases)
    count_with_new_classes(rule, cases)
  })
}

# Periods may differ in their scores and in their shares of labels, so the two
# are compared in one period: the one with most labels that lacks some.
check_period_labelling <- function(cases) {
  if (has_fitted_chances(cases)) {
    abort_isoroc(
      "A monitor needs known chances of a label: no formula, and no censoring.",
      i = "Use `assess()` on the data grouped by period."
    )
  }
  period <- vctrs::vec_group_id(cases$extra$time)
  lacking <- unlabelled_rows(cases)
  labels <- tabulate(period[!lacking & period %in% period[lacking]])
  check_even_audit(slice_cases(cases, which(period == which.max(labels))))
}

# Every answer to a class that the rule does not know is wrong, so such a case
# counts under a known class that is not its answer. A label that is only spelt
# otherwise is still refused.
count_with_new_classes <- function(rule, cases) {
  labels <- answer_labels(rule)
  plain <- function(text) tolower(trimws(text))
  seen <- if (!is.null(cases[["truth"]])) used_levels(cases[["truth"]])
  unknown <- is.na(match_labels(seen, labels, rule[["about"]]$classes))
  new <- seen[unknown & !plain(seen) %in% c("", plain(labels))]
  if (length(new) == 0) {
    return(count_of_cases(rule, cases))
  }
  cases$extra$is_new <- cases$truth %in% new
  levels(cases$truth)[levels(cases$truth) %in% new] <- labels[[1]]
  count <- count_of_cases(rule, cases)
  count$merged$class[count$merged$is_new & count$merged$zone == 1] <- 2L
  c(count, list(new_classes = new))
}

# * `times`: the periods, in order.
# * `rows`: see period_rows().
# * `cases`: a matrix of zones by periods.
# * `overdue`: likewise, whether the zone should have had a label.
# * `has_chances`: whether the chances of a label are known.
read_periods <- function(count, na_rm) {
  times <- periods_of(count)
  zones <- length(list_zones(count$rules[[1]]))
  check_limit(
    length(times),
    min(10000, 1e6 %/% zones),
    "periods in `time`",
    i = "Give each row's day, week or month, not its moment."
  )
  period <- match(count$merged$time, times)
  found <- labels_by_zone(count, period)
  share <- (colSums(found$labelled) / colSums(found$rows))[col(found$rows)]
  rows <- period_rows(count, period)
  overdue <- share == 0
  if (is_audit(count)) {
    # The rows of a cluster may get their labels together.
    sizes <- sum_by(rows$n / rows$copies, rows$unit, max(rows$unit))[rows$unit]
    together <- cummax(vapply(split(sizes, period), max, 0))[col(found$rows)]
    found$variance <- found$variance * together
    overdue <- found$expected > 10 * together
    odd <- check_chances(count, found, times)
    scale <- ifelse(odd, found$expected / found$labelled, 1)[found$slot]
    rows$inflated <- rows$stands_for <- scale / count$merged$chance
  } else {
    check_whole_periods(count, found, share, na_rm)
    rows$inflated <- 1 / share[found$slot]
  }
  list(
    times = times,
    rows = rows,
    cases = matrix(sum_by(rows$weight, found$slot, length(share)), zones),
    overdue = matrix(overdue, zones),
    has_chances = is_audit(count)
  )
}

# As the AuditRow of audit.h.
period_rows <- function(count, period) {
  merged <- count$merged
  cluster <- number_clusters(merged[["cluster"]]) %||% seq_along(period)
  n <- if (is_weighted(count)) merged$rows else merged$weight
  new_table(
    merged[c("zone", "class", "weight")],
    period = period,
    n = n,
    unit = c(vctrs::vec_group_id(new_table(cluster = cluster, time = period))),
    copies = if (is_clustered(count)) 1 else n,
    is_fresh = period == least_by(period, cluster),
    is_case = is_plain_sample(count),
    stands_for = 1
  )
}

# Without their chances, a period's labels must be all there or all to come, or
# else be missing by chance. `share` is the period's, for each of its zones.
check_whole_periods <- function(count, found, share, na_rm) {
  partly <- share > 0 & share < 1 - 1e-12
  if (!any(partly)) {
    return(invisible())
  }
  if (!na_rm && !identical(labelling_of(count), "chance")) {
    first <- col(found$rows)[partly][[1]]
    abort_isoroc(
      sprintf(
        "In period %s, only %s of %s have a label.",
        format_time(periods_of(count)[first]),
        format_count(round(sum(found$labelled[, first]))),
        count_of(round(sum(found$rows[, first])), "case")
      ),
      labelling_choices[c(1, 4)]
    )
  }
  # Periods count by their labels, since their shares of labels may differ.
  rows <- rowSums(found$rows * partly * share) / max(share[partly])
  labelled <- pmin(rowSums(found$labelled * partly), rows)
  check_even_by_zone(count, rows, labelled)
}

# What a monitor says of how its `periods` came about.
describe_periods <- function(count, periods) {
  rows <- periods$rows
  repeated <- round(sum(rows$n[!rows$is_fresh]))
  new <- count[["new_classes"]]
  slots <- vctrs::vec_group_id(rows[c("zone", "period")])
  is_never <- is.infinite(rows$stands_for)
  c(
    if (!is_plain_sample(count)) {
      caveat(
        "That allows for",
        if (is_clustered(count)) "the clusters," else "the weights,",
        "if none is much larger than those seen."
      )
    },
    if (repeated > 0) {
      caveat(
        "A cluster gives evidence in its first period only, which leaves out",
        paste0(count_of(repeated, "row"), ".")
      )
    },
    if (any(slots[is_never] %in% slots[!is_never])) {
      caveat(say("No alarm can come from {cases} with no chance of a label."))
    },
    if (length(new) > 0) {
      caveat(sprintf(
        "Answers count as wrong for the unknown true class %s.",
        enumerate(quoted(new))
      ))
    }
  )
}
