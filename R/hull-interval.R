#' A confidence interval for the AUC
#'
#' DeLong's interval for the area under the ROC curve, as `pROC::ci.auc()` gives
#' it. Its coverage is asymptotic.
#'
#' Frequency weights count as that many cases. With `cluster`, each cluster's
#' terms are added up before they are squared, and the quantile is Student's,
#' with one degree of freedom fewer than there are clusters. Other weights need
#' `cluster`, if only a column of IDs: without it a hull keeps no case's own
#' weight. Cases in one of a database's bins count as tied.
#'
#' @section Coverage:
#' DeLong's interval is too narrow for few cases or a high AUC, and the logit
#' one is then better. These are the percentages of 2,000 simulated samples of
#' normal scores in which a 95% interval covered. The AUC is 0.86 and 30% of the
#' cases are positive, unless the row says otherwise.
#'
#' | Sample | `"delong"` | `"logit"` |
#' |---|--:|--:|
#' | 500 cases | 94.6 | 95.4 |
#' | 100 cases | 92.0 | 94.8 |
#' | 100 cases, AUC 0.96 | 87.2 | 94.3 |
#' | 500 cases, 10 positive | 86.2 | 91.0 |
#' | 500 cases with exponential weights | 93.1 | 94.2 |
#' | 100 clusters of 5, with a correlation of 0.5 | 93.6 | 94.2 |
#' | The same, without `cluster` | 75.3 | 76.3 |
#'
#' The script is `tools/simulations/bootstrap.R`, in the package's sources.
#'
#' @param object A hull, or a [set][isoroc_set] of hulls.
#' @param parm `"auc"`, the only parameter.
#' @param level The confidence level.
#' @param method `"delong"` for limits at equal distances from the AUC, cut off
#'   at 0 and 1. `"logit"` takes the same standard error to the log odds of the
#'   AUC.
#' @param ... Must be empty.
#' @return A matrix of the lower and the upper limit, with the row `"auc"`; for
#'   a set, with a row for each member. An AUC of 0 or 1, or a constant score,
#'   has no variance to estimate: both limits are then the AUC, with a warning.
#' @references DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988).
#'   Comparing the areas under two or more correlated receiver operating
#'   characteristic curves: a nonparametric approach. *Biometrics*, 44, 837-845.
#' @seealso [compare_rules()] and [bootstrap_rule()] for the difference between
#'   two AUCs.
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), positive = "Yes")
#' confint(hulls[["glu"]])
#' confint(hulls, method = "logit")
#' @export
confint.isoroc_hull <- function(
  object,
  parm = "auc",
  level = 0.95,
  method = "delong",
  ...
) {
  check_no_dots(...)
  check_result(object, "object", "hull", "`roc_hull()`")
  check_choice(parm, "parm", "auc")
  level <- as_share(level, "level")
  check_choice(method, "method", c("delong", "logit"))
  limits <- map_set(as_hull_arg(object), function(hull) {
    warn_if_stacked(hull$about)
    auc_interval(hull, level, method)[c("lower", "upper")]
  })
  matrix(
    unlist(members_of(limits)),
    ncol = 2,
    byrow = TRUE,
    dimnames = list(
      if (is_set(limits)) names(limits) else "auc",
      paste(format_number(50 * (1 + c(-level, level)), 10), "%")
    )
  )
}

#' @export
confint.isoroc_set <- confint.isoroc_hull

# c(estimate, lower, upper).
auc_interval <- function(hull, level = 0.95, method = "delong") {
  check_one_score(hull, "An interval for the AUC")
  auc <- auc_of(hull)
  error <- sqrt(auc_variance(label_free_hull(hull), auc))
  quantile <- stats::qt((1 + level) / 2, (count_clusters(hull) %||% Inf) - 1)
  reach <- c(lower = -1, upper = 1) * quantile * error
  if (error < 1e-14) {
    warn_isoroc(
      sprintf("The AUC of %s has an interval of no width.", format_number(auc)),
      i = "These cases show no variance, so it does not hold its level."
    )
  } else if (method == "logit") {
    reach <- stats::plogis(stats::qlogis(auc) + reach / auc / (1 - auc)) - auc
  }
  c(estimate = auc, pmin(pmax(auc + reach, 0), 1))
}

auc_variance <- function(hull, auc) {
  check_auc_units(hull)
  total <- total_of(hull$vertices)
  deviations <- lapply(cpp_placements(hull$tally), `-`, auc)
  clusters <- hull$clusters
  if (is.null(clusters)) {
    squares <- vapply(sides, FUN.VALUE = 0, function(side) {
      cumulative <- hull$tally[[paste0(side, "_cumulative")]]
      counts <- if (is.null(cumulative)) 1 else diff(c(0, cumulative))
      sum(counts * deviations[[side]]^2)
    })
    return(sum(squares / total / (total - 1)))
  }
  shares <- lapply(sides, function(side) {
    (clusters$weights[[side]] %||% 1) / total[[side]] * deviations[[side]]
  })
  cluster_variance(
    unlist(shares, use.names = FALSE),
    rep(c(TRUE, FALSE), lengths(deviations)),
    c(clusters$pos, clusters$neg)
  )
}

# The variance of a sum of `terms`, one for each row. With one row in each
# cluster it is DeLong's. A row may stand for several `copies`, each a cluster.
cluster_variance <- function(terms, positive, cluster, copies = NULL) {
  rows <- cbind(positive, !positive)
  sums <- rowsum(terms * rows / sqrt(copies %||% 1), cluster)
  units <- if (is.null(copies)) rowsum(rows + 0, cluster) > 0 else rows * copies
  units <- c(colSums(units), nrow(sums))
  products <- c(colSums(sums^2), 2 * sum(sums[, 1] * sums[, 2]))
  if (all(units > 1)) max(sum(products * units / (units - 1)), 0) else NA_real_
}

# c(estimate, lower, upper) for the AUC of one of the cases' scores, or of two:
# the second's less the first's. What the cases cannot tell is NA.
auc_of_cases <- function(cases, level, models = 1) {
  positive <- as.logical(cases$is_positive)
  if (all(positive) || !any(positive) || isTRUE(cases$is_mixed)) {
    return(c(estimate = NA_real_, lower = NA, upper = NA))
  }
  placed <- lapply(models, function(model) case_placements(cases, model))
  placed <- if (length(models) == 2) placed[[2]] - placed[[1]] else placed[[1]]
  shares <- (cases$weights %||% 1) / class_weights(cases)[2 - positive]
  auc <- sum((shares * placed)[positive])
  cluster <- cases$extra$cluster
  error <- sqrt(cluster_variance(
    shares * (placed - auc),
    positive,
    cluster %||% seq_along(positive),
    if (is.null(cluster) && has_frequencies(cases)) cases$weights
  ))
  freedom <- if (is.null(cluster)) Inf else length(unique(cluster)) - 1
  reach <- if (isTRUE(error > 1e-14)) {
    stats::qt((1 + level) / 2, freedom) * error
  }
  limits <- auc + c(lower = -1, upper = 1) * (reach %||% NA)
  c(estimate = auc, pmin(pmax(limits, 1 - length(models)), 1))
}

# For each case, the share of the other class that it is rightly ranked against.
case_placements <- function(cases, model) {
  about <- list(direction = cases$direction[[model]])
  ranked <- order(
    !as.logical(cases$is_positive),
    -orient(cases$scores[[model]], about)
  )
  placements <- cpp_placements(tally_cases(cases, model = model))
  replace(double(length(ranked)), ranked, c(placements$pos, placements$neg))
}

# The number of independent units that have a case of each class.
auc_units <- function(hull) {
  if (is.null(hull$clusters)) {
    return(total_of(hull$vertices))
  }
  vapply(hull$clusters[c("pos", "neg")], vctrs::vec_unique_count, 0)
}

check_auc_units <- function(hull) {
  if (is.null(hull$clusters) && !counts_cases(hull)) {
    abort_isoroc(
      "An interval for the AUC needs each case, and this hull has only totals.",
      i = "If the weights count cases, build it with `frequency = TRUE`.",
      i = "For other weights, give it a column of IDs as `cluster`."
    )
  }
  if (any(auc_units(hull) < 2)) {
    abort_degenerate(sprintf(
      "An interval for the AUC needs two %s of each class.",
      if (is.null(hull$clusters)) "cases" else "clusters with cases"
    ))
  }
}
