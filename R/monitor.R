#' Follow a rule over time
#'
#' Raises an alarm when a rule's target, budget or cap on cost is shown to fail.
#' However often and however long you look, the chance of any false alarm is at
#' most `1 - confidence`. A new interval each month has no such limit: sooner or
#' later one misses. Run it on all the data since the rule was deployed. A
#' further period never changes what was said about the earlier ones.
#'
#' It says separately when the *shares have moved*: the shares of the cases that
#' get each answer, or none. That needs no labels, and so comes earlier. It
#' shows that the cases or their scores have changed, not that a target fails.
#'
#' For two classes, the shares also give the likeliest prevalence, and the
#' predictive values that follow from it. These need no labels, but assume that
#' only the mix of classes moved: each class must still get its answers as in
#' the design data. They raise no alarm.
#'
#' @section What is watched:
#' Targets are watched at the prevalence that the data have, whatever the rule
#' states, since that is what its users get. The rule's costs apply.
#'
#' The shares are compared with those of the design data. Where those cannot
#' serve, as for a stated prevalence, weights, clusters or further segments,
#' they are compared with the first period's. The chance of any false notice is
#' again at most `1 - confidence`. That is proved against a first period of
#' independent, unweighted cases, and otherwise simulated.
#'
#' Each member of a set takes a part of the risk, and each of its targets an
#' equal part of that. Segments that are there in the first period share 80% of
#' the risk, and the rest is kept for later ones.
#'
#' @section Labels:
#' A period without labels counts for the shares and for a budget. If only some
#' of a period's cases have labels, give `labelled_prob`, as in [assess()]. The
#' chances must be known: the proof does not allow for estimating them. Add
#' a period's labels when they are complete: those that come early are seldom a
#' fair sample. Labels that are added to a period do change what is said about
#' it.
#'
#' A target cannot be watched while a zone that it needs has no chance of a
#' label. If only some of the zone's cases have none, they are taken to be
#' right, and the target has no estimate. A likelihood ratio cannot be watched
#' under unequal chances, weights or clusters, since the class totals that it
#' divides by are then uncertain. The printout begins with what could not be
#' checked.
#'
#' For a rule among many classes, an answer to a true class that it does not
#' know is a wrong answer.
#'
#' @section The method:
#' Give each case an *excess* `x`, whose mean is at most 0 while the target
#' holds. For a precision of 0.9 it is 0.9 for a wrong answer and -0.1 for a
#' right one. For any small stake `s`, the product of `1 + s x` over a period's
#' cases has a mean of at most 1. The evidence is a weighted average of such
#' products, over nine stakes and over every period in which a failure may have
#' begun. It is a nonnegative supermartingale, so by Ville's inequality it
#' reaches `1 / risk` with a chance of at most `risk`.
#'
#' The proof needs cases that are independent within a period; the population
#' may change between periods.
#'
#' With `labelled_prob`, each excess is divided by its chance. The stakes are
#' set by the chances of earlier periods, and a case with a lower chance is
#' partly credited as right until a label corrects that. So the proof holds for
#' any chances. In an audit's first period, and in one in which its chances
#' change, the evidence grows more slowly.
#'
#' With `cluster`, each cluster is one bet on its total excess. It gives
#' evidence in its first period only, since its later rows depend on what was
#' seen. So if the same few clusters, such as hospitals, fill every period, make
#' them segments. With clusters or sampling weights, the stakes are set by the
#' largest cluster or weight so far, and are smaller while few have been seen.
#' The proof then needs size to be unrelated to errors, or the first period to
#' hold the largest; other cases are simulated. No method can allow for rare
#' clusters far larger than any that it has seen.
#'
#' @section Simulation:
#' `tools/simulations/monitor.R` in the sources follows each stream 100 times.
#' With a precision exactly at its target of 95% and 200 labels a period, 1% of
#' runs had a false alarm within 1,000 periods, where 5% may. With audits, two
#' chances in a zone, several targets, likelihood ratios, clusters or weights,
#' at most 2% had one, or a false notice that the shares moved.
#'
#' When that zone's errors rose from 4% to 12% in period 13, a monitor with
#' `confidence = 0.975` caught it within three periods in 99% of runs. It caught
#' a rise to 10% that soon in 73%, and one to 8% in 16%.
#'
#' @param data A data frame, or a lazy dbplyr table, which is counted in its
#'   database. Grouped data give a set, with a member for each segment.
#' @param time A column that gives each row's period, such as its month: dates,
#'   numbers, a factor, or text such as `"2026-01"`. A factor whose levels are
#'   merely alphabetical is refused. There can be 10,000 periods.
#' @param confidence The least chance that there is never a false alarm.
#' @param truth,score Columns of `data`; by default, those that the hull was
#'   built from. The data need no `truth` until labels arrive.
#' @param weights,cluster Columns of `data`, as in [assess()]. By default they
#'   are those that the hull was built with; `NULL` means none.
#' @param frequency Whether the weights are numbers of cases. By default they
#'   are, unless the hull had that column as sampling weights.
#' @param na_rm Whether to drop rows with a missing value. In a period that has
#'   some labels, the others are then taken to be missing by chance, as with
#'   `labelled_prob = ~ 1`. That is refused if their share differs by zone or
#'   score.
#' @param x,object A monitor.
#' @param drop By how much a target would have to be missed, such as 0.05, for
#'   the printout's size of an audit. By default, enough to double the errors.
#' @inheritParams assess
#' @return A monitor, or a set of them. `glance()` gives one row:
#' * `alarm`: the first `time` at which a target was shown to fail, or `NA`, and
#'   that target's `metric`.
#' * `moved`: the first `time` at which a share was shown to have moved, or
#'   `NA`.
#' * `n_periods`, `n`, `n_labelled`, `n_dropped` and `confidence`.
#'
#' `tidy()` has a row for each `time` and `metric`, whose `kind` is `"target"`,
#' `"share"`, or `"implied"` for the prevalence and predictive values that the
#' shares imply:
#' * `estimate`: from that period alone, and its `n` cases that count.
#' * `lower`, `upper`: a 95% interval for a target or share that is a
#'   proportion, from that period alone. It is exact for a simple sample, and
#'   otherwise approximate, from Kish's effective number of cases.
#' * `target`; or for a share, its `reference`.
#' * `evidence`: from all periods so far, on a scale on which 1 is enough.
#' * `alarm`: whether it has been enough, then or before.
#'
#' `autoplot()` draws the estimates and their intervals over time, with the
#' targets. An alarm is a red line, and a share that moved a blue one; in a set,
#' both have their member's colour. A target without an estimate has no panel.
#' @seealso `vignette("databases")`
#' @examples
#' set.seed(1)
#' draw <- function(n, shift = 2.5) {
#'   fraud <- runif(n) < 0.2
#'   data.frame(fraud, score = rnorm(n) + shift * fraud)
#' }
#' hull <- roc_hull(draw(5000), fraud, score)
#' rule <- rule_reliable(hull, pos = 0.9, neg = 0.98, confidence = 0.95)
#'
#' # From month 8 on, fraud is harder to see. A tenth of the cases get a label.
#' live <- draw(24000, shift = rep(c(2.5, 1.5), c(14000, 10000)))
#' live$month <- rep(1:12, each = 2000)
#' live$chance <- 0.1
#' live$fraud[runif(24000) > live$chance] <- NA
#'
#' watched <- monitor(rule, live, month, labelled_prob = chance)
#' watched
#' autoplot(watched)
#' @export
monitor <- function(
  rule,
  data,
  time,
  labelled_prob = NULL,
  confidence = 0.95,
  truth = NULL,
  score = NULL,
  weights,
  na_rm = FALSE,
  frequency = NULL,
  cluster,
  ...
) {
  check_no_dots(...)
  selections <- case_columns(
    truth,
    score,
    weights,
    labelled_prob,
    cluster,
    time
  )
  spec <- case_spec(selections, na_rm = na_rm, frequency = frequency)
  given <- read_rule_and_data(spec, rule, data)
  if (is_unset(spec$columns$time)) {
    abort_isoroc("Say which column gives each row's period, with `time`.")
  }
  confidence <- as_share(confidence, "confidence")
  counts <- count_periods(spec, given$rule, given$data)
  segments <- members_of(counts)
  allowances <- (1 - confidence) *
    if (is_set(counts)) segment_shares(segments) else 1
  as_designed <- all(groups_of(counts) %in% groups_of(given$rule))
  build_set(key_of(counts), groups_of(counts), function(i) {
    periods <- read_periods(segments[[i]], na_rm)
    new_monitor(
      segments[[i]],
      periods,
      allowances[[i]],
      as_designed,
      confidence
    )
  })
}

# A segment's allowance cannot depend on those that come after it.
segment_shares <- function(counts) {
  starts <- lapply(counts, function(count) periods_of(count)[1])
  starts <- vctrs::vec_c(!!!starts)
  wave <- match(starts, sort(unique(starts), method = "radix"))
  ifelse(wave == 1, 0.8, 0.2 / (wave * (wave - 1))) / tabulate(wave)[wave]
}

new_monitor <- function(count, periods, allowance, as_designed, confidence) {
  rule <- count$rules[[1]]
  design <- if (as_designed) design_zones(rule)
  stated <- rule[["conditions"]]$prevalence
  rule$sketch <- NULL
  if (has_positive_class(rule)) {
    rule$conditions <- at_prevalence(rule, NULL)
  }
  targets <- watch_targets(rule, periods, allowance)
  shares <- watch_shares(rule, periods, design, allowance)
  history <- vctrs::vec_rbind(
    !!!lapply(targets, `[[`, "history"),
    !!!shares,
    watch_mix(rule, periods)
  )
  history <- history[order(history$time), ]
  history$time <- periods$times[history$time]
  new_result(
    "monitor",
    rule = rule,
    history = history,
    targets = lapply(targets, function(x) x[names(x) != "history"]),
    from_design = !is.null(design),
    stated_prevalence = stated,
    n_periods = length(periods$times),
    n = round(sum(periods$rows$n)),
    n_labelled = round(sum(periods$rows$n[!is.na(periods$rows$class)])),
    sample = count$sample,
    notes = describe_periods(count, periods),
    n_dropped = count$n_dropped,
    n_unmatched = count[["n_unmatched"]],
    confidence = confidence
  )
}
