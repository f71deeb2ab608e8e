#' @rdname cross_validate
#' @param what `"folds"` or `"repetitions"`.
#' @export
tidy.isoroc_cross_validation <- function(x, what = "folds", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("folds", "repetitions"))
  rows_of <- function(counts) {
    stack_tables(lapply(seq_len(ncol(counts)), function(i) {
      count_row(x$rule, counts[, i])
    }))
  }
  if (what == "repetitions") {
    pooled <- t(rowsum(t(x$counts), x$splits$repetition))
    return(new_table(repetition = seq_len(ncol(pooled)), rows_of(pooled)))
  }
  new_table(
    x$splits,
    threshold_pos = user_scores(x$thresholds["pos", ], x$rule$about),
    threshold_neg = user_scores(x$thresholds["neg", ], x$rule$about),
    rows_of(x$counts)
  )
}

mean_counts <- function(x) rowSums(x$counts) / max(x$splits$repetition)

# Each side's target, or else its precision.
shown_targets <- function(rule) {
  lapply(sides, function(side) {
    rule$goal$targets[[side]] %||% bare_metric("precision", side)
  })
}

#' @rdname cross_validate
#' @export
glance.isoroc_cross_validation <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  counts <- mean_counts(x)
  pooled <- count_row(x$rule, counts)
  values <- lapply(
    shown_targets(x$rule),
    delivered,
    counts,
    rule_conditions(x$rule, counts)
  )
  spread <- function(values) stats::sd(values[is.finite(values)])
  new_table(
    pooled,
    efficiency = 1 - pooled$abstention,
    delivered_pos = values$pos,
    delivered_neg = values$neg,
    accuracy_sd = spread(tidy(x, "repetitions")$accuracy),
    threshold_pos_sd = spread(x$thresholds["pos", ]),
    threshold_neg_sd = spread(x$thresholds["neg", ]),
    n_rules = ncol(x$counts),
    n_unattainable = x$n_unattainable,
    n_dropped = x$n_dropped
  )
}

#' @export
document.isoroc_cross_validation <- function(x, ...) {
  check_no_dots(...)
  about <- x$rule$about
  summary <- glance(x)
  targets <- shown_targets(x$rule)
  repeats <- max(x$splits$repetition)
  new_document(
    heading(sprintf(
      "Cross-validation of a rule on %s (%s, %s%s)",
      score_name(about),
      describe_size(mean_counts(x), about),
      count_of(summary$n_rules / repeats, "fold"),
      if (repeats > 1) sprintf(", %d times", repeats) else ""
    )),
    table_block(
      left = 2,
      rlang::list2(
        !!word("Answer") := bare_label(unname(zone_names(about)[sides])),
        Metric = unlist(lapply(targets, function(target) {
          text <- if (is.na(target$value)) {
            metric_label(target)
          } else {
            describe_target(target)
          }
          mark_weighted(text, target$metric, x$rule$conditions)
        })),
        `Held out` = unlist(Map(
          format_metric,
          summary[c("delivered_pos", "delivered_neg")],
          targets
        ))
      ),
      caption = "Performance on the held-out folds."
    ),
    paragraph(
      if (is.na(summary$accuracy)) {
        say("The rules answer none of the held-out {cases}.")
      } else {
        say(
          "The rules answer %s of the held-out {cases}. Their %s is %s%s.",
          format_percent(summary$efficiency),
          mark_weighted("accuracy", "accuracy", x$rule$conditions),
          format_percent(summary$accuracy),
          if (is.na(summary$accuracy_sd)) {
            ""
          } else {
            sprintf(
              " (sd %.2f points between repetitions)",
              100 * summary$accuracy_sd
            )
          }
        )
      },
      if (x$n_unattainable > 0) {
        sprintf(
          "In %d of the %d folds a target was out of reach.",
          x$n_unattainable,
          summary$n_rules
        )
      },
      describe_clusters(about),
      describe_conditions(x$rule$conditions, about),
      describe_dropped(x$n_dropped)
    ),
    paragraph(cross_validation_note)
  )
}

cross_validation_note <- c(
  "These are averages, and no promise for one rule.",
  paste(
    "They have no intervals: the folds' rules share most of their data, so",
    "their spread understates the uncertainty."
  ),
  advice = "For intervals, those of the thresholds too, use bootstrap_rule()."
)

#' @export
synopsis.isoroc_cross_validation <- function(x, ...) {
  summary <- glance(x)
  list(
    title = "cross-validations",
    row = c(
      rlang::set_names(
        format_percent(unlist(summary[c(
          "efficiency",
          "accuracy",
          "ppv",
          "npv"
        )])),
        c("Answered", "Accuracy", "PPV", "NPV")
      ),
      `Out of reach` = sprintf("%d of %d", x$n_unattainable, summary$n_rules)
    ),
    notes = c(
      if (is_cost_weighted("accuracy", x$rule$conditions)) {
        "The accuracy is cost-weighted; PPV and NPV are not."
      },
      cross_validation_note,
      dropped_note(x$n_dropped)
    )
  )
}

#' @export
method_sentences.isoroc_cross_validation <- function(x, ...) {
  x <- first_member(x)
  repeats <- max(x$splits$repetition)
  c(
    sprintf(
      "The procedure was cross-validated in %s%s%s.",
      count_of(nrow(x$splits) / repeats, "fold"),
      if (!is_clustered(x$rule)) "" else " of whole clusters",
      if (repeats > 1) {
        sprintf(", drawn %s times", format_count(repeats))
      } else {
        ""
      }
    ),
    paste(
      "A rule was designed on all folds but one and applied to that one, and",
      "the counts of the held-out folds were pooled."
    )
  )
}
