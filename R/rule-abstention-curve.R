#' The ROC curve of the cases that a rule answers
#'
#' Leaving out the cases between the thresholds cuts a part out of the ROC curve
#' and stretches the rest over ROC space (Theorem 2). The abstention curve is
#' the hull of the result, on the design data. Both thresholds fall on one
#' point, the rule's own.
#'
#' It is undefined if the rule answers no case of some class.
#'
#' @param rule A rule, or a [set][isoroc_set] of rules.
#' @param x,object An abstention curve.
#' @param ... Must be empty.
#' @return An abstention curve, or a set of them. `tidy()` has its vertices,
#'   `fpr` and `tpr`. `glance()` has the rule's own point, `fpr` and `tpr`; the
#'   abstained share of each class, `upr` and `unr`; the `skew` ratio of the
#'   answered cases; and the areas `auc_hull` and `auc_hull_original`.
#' @inherit rule_reliable references
#' @seealso [dominance()]
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' curve <- abstention_curve(rule_reliable(hull, pos = 0.8, neg = 0.9))
#' curve
#' autoplot(curve)
#' @export
abstention_curve <- function(rule, ...) {
  check_no_dots(...)
  check_rule(rule)
  map_set(rule, new_abstention_curve)
}

# All in rates. `upper` and `lower` are the thresholds' points, c(tpr, fpr).
new_abstention_curve <- function(rule) {
  sketch <- sketch_of(rule)
  if (length(sketch$answered$tp) == 0) {
    abort_degenerate(
      "There is no abstention curve: the rule answers no case of some class.",
      i = "A ROC curve needs cases of both classes."
    )
  }
  ends <- zone_ends(rule$counts)
  kept <- 1 - (ends$lower - ends$upper)
  new_result(
    "abstention_curve",
    curve = rates_of(sketch$answered),
    original = rates_of(sketch$hull),
    upper = ends$upper,
    lower = ends$lower,
    point = ends$upper / kept,
    skew = rule_conditions(rule)$skew * kept[[2]] / kept[[1]]
  )
}

sketch_of <- function(rule) {
  rule$sketch %||%
    abort_isoroc(
      "This needs the design scores' curve, and the rule has none.",
      i = if (has_design(rule)) {
        "A rule file leaves it out; `saveRDS()` keeps it."
      } else {
        sprintf("Give `rule_%s()` a `hull`.", rule$goal$method)
      }
    )
}

zone_ends <- function(counts) {
  total <- unname(count_totals(counts))
  total[total == 0] <- 1
  upper <- unname(counts[c("tp", "fp")])
  list(
    upper = upper / total,
    lower = (upper + unname(counts[c("up", "un")])) / total
  )
}

#' @rdname abstention_curve
#' @export
tidy.isoroc_abstention_curve <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(fpr = x$curve$fp, tpr = x$curve$tp)
}

#' @rdname abstention_curve
#' @export
glance.isoroc_abstention_curve <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  abstained <- x$lower - x$upper
  new_table(
    fpr = x$point[[2]],
    tpr = x$point[[1]],
    upr = abstained[[1]],
    unr = abstained[[2]],
    skew = x$skew,
    auc_hull = cpp_area(x$curve),
    auc_hull_original = cpp_area(x$original)
  )
}

#' @export
facts_of.isoroc_abstention_curve <- function(x, ...) {
  check_no_dots(...)
  summary <- glance(x)
  rates <- lapply(summary[c("upr", "unr", "tpr", "fpr")], format_percent)
  areas <- vapply(summary[c("auc_hull_original", "auc_hull")], format_auc, "")
  new_facts(
    say("Abstention curve: the ROC hull of the {answered} {design data}"),
    sentences = c(
      describe_abstained(summary),
      sprintf(
        "On the rest, its true positive rate is %s and its false %s %s.",
        rates$tpr,
        "positive rate",
        rates$fpr
      ),
      sprintf("The area under the hull goes from %s to %s.", areas[1], areas[2])
    ),
    plural = say("abstention curves, on the {design data}"),
    cells = c(rates, `Area before` = areas[[1]], `Area after` = areas[[2]])
  )
}

describe_abstained <- function(summary) {
  say(
    "The rule {abstains on} %s of the positives (upr) and %s of the %s (unr).",
    format_percent(summary$upr),
    format_percent(summary$unr),
    "negatives"
  )
}
