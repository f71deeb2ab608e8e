#' A confidence interval for the AUC
#'
#' An interval for the area under the ROC curve, from DeLong's variance. Its
#' coverage is asymptotic, and simulated for small samples.
#'
#' The default, `"score"`, also holds for few cases, a high AUC and separated
#' classes. It is Wilson's interval for a share \eqn{A}, the AUC, of
#' \deqn{n = (A (1 - A) + 2 / m) / (V + 2 / m^2)} trials. \eqn{V} is DeLong's
#' variance, and \eqn{m = 3 P N / (P + N + 1)} is the number of trials that an
#' AUC of one half is worth, with \eqn{P} positives and \eqn{N} negatives. The
#' quantile is Student's, with \eqn{\min(P, N) - 1} degrees of freedom. With
#' weights or clusters, \eqn{P} and \eqn{N} are Kish's effective numbers of
#' units. This is the package's own interval, and tends to DeLong's in large
#' samples. Reports, comparisons and the bootstrap use it.
#'
#' Frequency weights count as that many cases. With other weights each row is
#' one case, whose term is weighted. With `cluster`, each cluster's terms are
#' added up before they are squared; `"delong"` and `"logit"` then have one
#' degree of freedom fewer than there are clusters. Chances of a label count as
#' known, even if they were estimated. Cases in one of a database's bins count
#' as tied. A database's hull keeps no row's own weight, so its weights must be
#' frequencies.
#'
#' @section Coverage:
#' DeLong's interval is too narrow for few cases or a high AUC. These are the
#' percentages of 300 to 500 simulated samples of normal scores in which a 95%
#' interval covered, with standard errors of about 1 point. The AUC is 0.86 and
#' 30% of the cases are positive, unless the row says otherwise. The last column
#' is for the difference of two AUCs in [compare_rules()].
#'
#' | Sample | `"score"` | `"delong"` | `"logit"` | Difference |
#' |---|--:|--:|--:|--:|
#' | 500 cases | 95.8 | 95.0 | 95.5 | 97.0 |
#' | 100 cases | 98.2 | 93.8 | 97.0 | 97.8 |
#' | 100 cases, 10 positive | 99.7 | 87.3 | 92.7 | 96.7 |
#' | The same, AUC 0.99 | 100 | 66.0 | 80.0 | 98.0 |
#' | 500 cases with exponential weights | 95.3 | 94.3 | 95.0 | 96.3 |
#' | 100 clusters of 5, correlation 0.5 | 97.0 | 92.0 | 93.3 | 97.0 |
#' | 500 cases, a quarter of low scores labelled | 95.4 | 93.4 | 95.0 | |
#' | The same, with estimated chances | 94.5 | 92.5 | 94.5 | |
#'
#' The script is `tools/simulations/bootstrap.R`, in the package's sources.
#'
#' @param object A hull, or a [set][isoroc_set] of hulls.
#' @param parm `"auc"`, the only parameter.
#' @param level The confidence level.
#' @param method `"score"`; `"delong"` for limits at equal distances from the
#'   AUC, as `pROC::ci.auc()` gives them; or `"logit"`, which takes the same
#'   standard error to the log odds of the AUC.
#' @param ... Must be empty.
#' @return A matrix of the lower and the upper limit, with the row `"auc"`; for
#'   a set, with a row for each member. An AUC of 0 or 1, or a constant score,
#'   has no variance to estimate: `"delong"` and `"logit"` then give `NA`, with
#'   a warning.
#' @references DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988).
#'   Comparing the areas under two or more correlated receiver operating
#'   characteristic curves: a nonparametric approach. *Biometrics*, 44, 837-845.
#' @seealso [compare_rules()] and [bootstrap_rule()] for the difference between
#'   two AUCs.
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), positive = "Yes")
#' confint(hulls[["glu"]])
#' confint(hulls, method = "delong")
#' @export
confint.isoroc_hull <- function(
  object,
  parm = "auc",
  level = 0.95,
  method = "score",
  ...
) {
  check_no_dots(...)
  check_result(object, "object", "hull", "`roc_hull()`")
  check_choice(parm, "parm", "auc")
  level <- as_share(level, "level")
  check_choice(method, "method", c("score", "delong", "logit"))
  limits <- map_set(as_hull_arg(object), function(hull) {
    check_not_stacked(hull$about)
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
auc_interval <- function(hull, level = 0.95, method = "score") {
  check_one_score(hull, "An interval for the AUC")
  auc <- auc_of_hull(label_free_hull(hull), level, method)
  if (anyNA(auc)) {
    warn_isoroc(
      sprintf("The AUC of %s has no interval.", format_number(auc[[1]])),
      i = "These cases show no variance from which to work one out.",
      i = "The default, `method = \"score\"`, needs none."
    )
  }
  auc
}
