# A count of new cases, by period.

periods_of <- function(count) sort(unique(count$merged$time), method = "radix")

# * `times`: the periods, in order.
# * `cases`: a matrix of zones by periods, as are the next three.
# * `heaviest`: the most cases that one label could stand for.
# * `unlabelled`: whether the zone has cases, but no label.
# * `unseen`: whether that is no accident, or some cases had no chance of one.
# * `labels`: the labelled rows, with their `period`, the cases that each label
#   `stands_for`, and their estimated number of `cases`.
read_periods <- function(count, na_rm) {
  if (has_fitted_chances(count)) {
    abort_isoroc(
      "A monitor needs known chances of a label, and cannot estimate them.",
      i = "Use `assess()` on the data grouped by period."
    )
  }
  merged <- count$merged
  times <- periods_of(count)
  check_periods(times, min(10000, 1e6 %/% length(list_zones(count$rules[[1]]))))
  period <- match(merged$time, times)
  found <- labels_by_zone(count, period)
  slot <- found$slot
  stands_for <- rep(1, nrow(merged))
  if (is_audit(count)) {
    odd <- check_chances(count, found, times)
    scale <- ifelse(odd, found$expected / found$labelled, 1)[slot]
    stands_for <- ifelse(merged$chance > 0, 1 / merged$chance, 0) * scale
  } else {
    check_whole_periods(count, period, found, na_rm)
  }
  has_label <- !is.na(merged$class)
  to_zone <- found$rows / found$total(stands_for * has_label)
  labels <- new_table(
    merged[c("zone", "class", "weight")],
    period = period,
    stands_for = stands_for,
    cases = merged$weight * stands_for * to_zone[slot]
  )
  rising <- order(stands_for)
  heaviest <- replace(found$rows * NA, slot[rising], stands_for[rising])
  list(
    times = times,
    cases = found$rows,
    heaviest = carry_forward(heaviest),
    unlabelled = found$rows > 0 & found$labelled == 0,
    unseen = found$never > 0 | (found$labelled == 0 & found$expected > 10),
    labels = labels[has_label, ]
  )
}

# A zone without cases keeps the weight that it last had.
carry_forward <- function(heaviest) {
  last <- rep(1, nrow(heaviest))
  for (j in seq_len(ncol(heaviest))) {
    last <- heaviest[, j] <- ifelse(is.na(heaviest[, j]), last, heaviest[, j])
  }
  heaviest
}

check_periods <- function(times, most) {
  if (length(times) > most) {
    abort_isoroc(
      sprintf(
        "`time` has %s distinct values, more than the limit of %s periods.",
        format_count(length(times)),
        format_count(most)
      ),
      i = "Give each row's day, week or month, not its moment."
    )
  }
}

# Without their chances, a period's labels must be all there or all to come.
check_whole_periods <- function(count, period, found, na_rm) {
  labelled <- colSums(found$labelled)
  cases <- colSums(found$rows)
  partly <- labelled > 0 & labelled < cases * (1 - 1e-12)
  if (any(partly) && !na_rm) {
    first <- which(partly)[[1]]
    abort_isoroc(
      sprintf(
        "In period %s, only %s of %s have a label.",
        format_time(periods_of(count)[first]),
        format_count(round(labelled[[first]])),
        count_of(round(cases[[first]]), "case")
      ),
      i = "Give each row's chance of getting a label as `labelled_prob`.",
      i = "If labels are missing by accident, set `na_rm = TRUE`."
    )
  }
  count$merged <- vctrs::vec_slice(count$merged, partly[period])
  check_even_by_zone(count)
}

# What a monitor ignores of how a rule's design data were drawn.
ignored_sampling <- function(about) {
  caveat(c(
    if (identical(sample_of(about)$sampling, "weights")) {
      say("Each {case} counts once, although the {design data} were weighted.")
    },
    if (!is.null(about$columns$cluster)) {
      "Rows are taken as independent: clusters make false alarms likelier."
    }
  ))
}
