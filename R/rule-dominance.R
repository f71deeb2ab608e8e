#' Where abstaining improves the ROC curve
#'
#' Compares a rule's [abstention_curve()] with the original hull, exactly, and
#' says which of the paper's sufficient conditions for dominance apply.
#'
#' Let (`fpr_a`, `tpr_a`) and (`fpr_b`, `tpr_b`) be the points of the positive
#' and the negative threshold. The *covered part* is the range of false positive
#' rates outside them. The hull rises vertically to `tpr_0` and is level from
#' `fpr_0`. The abstention curve is at least as high as the hull:
#'
#' | | if | where |
#' |---|---|---|
#' | Theorem 4 | `unr <= upr` | up to `fpr_a / (1 - unr)` |
#' | Theorem 5 | `unr >= upr` | from there on |
#' | Theorem 6 | `unr > upr`, `tpr_a (unr - upr) <= tpr_0 unr` | covered part |
#' | Theorem 7 | `upr > unr`, `tnr_b (upr - unr) <= tnr_0 upr` | covered part |
#' | Corollary 1 | `unr = upr` | everywhere |
#' | Corollary 2 | the second inequalities of 6 and 7 | covered part |
#'
#' Here `tnr` is `1 - fpr`. Theorems 4 and 5 and Corollary 1 hold on more than
#' the paper states.
#'
#' The theorems assume that the points are on the hull, as a randomised rule's
#' are, and not below the top of its vertical part. A deterministic rule's
#' points often lie just under the hull. A theorem's condition can then hold
#' while the theorem does not apply; the exact comparison is right either way.
#'
#' @inheritParams abstention_curve
#' @param x,object A result of `dominance()`.
#' @param what `"ranges"` or `"theorems"`.
#' @return The comparison, or a set of them.
#'
#' `tidy()` has a row for each range of false positive rates: `from`, `to`, and
#' `relation`, which is `"above"`, `"equal"` or `"below"`. With
#' `what = "theorems"` it has `theorem`, whether its `condition` holds, and
#' whether it `applies`.
#'
#' `glance()` has `upr` and `unr`; `dominates` and `dominates_covered`, which
#' say that the curve is nowhere below the hull, or nowhere on the covered part;
#' and whether each of `theorem_4` to `theorem_7`, `corollary_1` and
#' `corollary_2` applies.
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' dominance(rule_reliable(hull, pos = 0.8, neg = 0.9, randomize = TRUE))
#' @export
dominance <- function(rule, ...) {
  check_no_dots(...)
  map_set(abstention_curve(rule), function(curve) {
    found <- cpp_dominance(curve)
    names <- c(paste("Theorem", 4:7), paste("Corollary", 1:2))
    table <- new_table(theorem = names, !!!found$theorems)
    new_result(
      "dominance",
      curve = curve,
      ranges = found$ranges,
      theorems = table
    )
  })
}

#' @rdname dominance
#' @export
tidy.isoroc_dominance <- function(x, what = "ranges", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("ranges", "theorems"))
  x[[what]]
}

#' @rdname dominance
#' @export
glance.isoroc_dominance <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  below <- x$ranges[x$ranges$relation == "below", ]
  uncovered <- below$from >= x$curve$upper[[2]] - 1e-12 &
    below$to <= x$curve$lower[[2]] + 1e-12
  applies <- as.list(x$theorems$applies)
  names(applies) <- sub(" ", "_", tolower(x$theorems$theorem))
  new_table(
    glance(x$curve)[c("upr", "unr")],
    dominates = nrow(below) == 0,
    dominates_covered = all(uncovered),
    !!!applies
  )
}

#' @export
facts_of.isoroc_dominance <- function(x, ...) {
  check_no_dots(...)
  summary <- glance(x)
  theorems <- x$theorems
  listed <- function(own) if (any(own)) enumerate(theorems$theorem[own])
  ends <- lapply(x$ranges[c("from", "to")], format_percent)
  yes_no <- function(flag) if (flag) "yes" else "no"
  new_facts(
    say("The abstention curve against the original hull, on the {design data}"),
    table_block(
      list(
        `False positive rate` = paste(ends$from, "to", ends$to),
        `Abstention curve` = x$ranges$relation
      ),
      left = 2
    ),
    c(
      describe_abstained(summary),
      sprintf("What applies: %s.", listed(theorems$applies)),
      if (!any(theorems$applies)) "None of the paper's theorems applies.",
      sprintf(
        "The condition of %s holds, but a threshold lies under the hull.",
        listed(theorems$condition & !theorems$applies)
      )
    ),
    say("abstention curves against their hulls, on the {design data}"),
    c(
      lapply(summary[c("upr", "unr")], format_percent),
      Dominates = yes_no(summary$dominates),
      `On the covered part` = yes_no(summary$dominates_covered)
    )
  )
}
