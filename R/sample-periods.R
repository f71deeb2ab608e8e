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
  merged <- count$merged
  times <- periods_of(count)
  n_zones <- length(list_zones(count$rules[[1]]))
  check_periods(times, min(10000, 1e6 %/% n_zones))
  period <- match(merged$time, times)
  slot <- merged$zone + n_zones * (period - 1L)
  total <- function(x) {
    matrix(sum_by(x * merged$weight, slot, n_zones * length(times)), n_zones)
  }
  has_label <- !is.na(merged$class)
  chance <- merged[["chance"]] %||% rep(1, nrow(merged))
  cases <- total(1)
  labelled <- total(has_label)
  expected <- total(chance)
  stands_for <- ifelse(chance > 0, 1 / chance, 0)
  if (is.null(merged[["chance"]])) {
    check_whole_periods(count, period, colSums(labelled), colSums(cases), na_rm)
  } else {
    check_zero_chances(merged)
    odd <- is_unexpected(labelled, expected, total(chance * (1 - chance)))
    if (any(odd)) {
      first <- which(odd)[[1]]
      warn_of_unexpected(
        count$rules[[1]],
        row(odd)[[first]],
        labelled[[first]],
        expected[[first]],
        sprintf("In period %s, the", format_time(times[col(odd)[[first]]]))
      )
      stands_for <- stands_for * ifelse(odd, expected / labelled, 1)[slot]
    }
  }
  rising <- order(stands_for)
  heaviest <- replace(cases * NA, slot[rising], stands_for[rising])
  labels <- new_table(
    merged[c("zone", "class", "weight")],
    period = period,
    stands_for = stands_for,
    cases = merged$weight *
      stands_for *
      (cases / total(stands_for * has_label))[slot]
  )
  list(
    times = times,
    cases = cases,
    heaviest = carry_forward(heaviest),
    unlabelled = cases > 0 & labelled == 0,
    unseen = total(chance == 0) > 0 | (labelled == 0 & expected > 10),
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
check_whole_periods <- function(count, period, labelled, cases, na_rm) {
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
  warn_of_uneven_labels(count)
}

format_time <- function(time) {
  if (is.numeric(time)) format_exact(as.double(time)) else visible(time)
}
