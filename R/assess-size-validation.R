# The size of a study that validates a given rule. validation_size.h has the
# power.

validation_args <- c(
  "hull",
  "prevalence",
  "confidence",
  "power",
  "expected",
  "width"
)

# The figures whose intervals are binomial: each one's side, and the share of
# the cases that it is a proportion of.
plain_figures <- data.frame(
  metric = c(
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "accuracy",
    "abstention"
  ),
  side = c("neg", "pos", "pos", "neg", NA, NA),
  of = c("prevalence", "others", "share_pos", "share_neg", "answered", "all")
)

read_validation <- function(expected, width, confidence, power) {
  figures <- rlang::names2(expected)
  known <- c(plain_figures$metric, "share_pos", "share_neg")
  is_named <- all(figures %in% known) && anyDuplicated(figures) == 0
  if (!is_named || !any(figures %in% plain_figures$metric)) {
    abort_isoroc(
      "Say what the rule should deliver: `expected = c(sensitivity = 0.98)`.",
      i = sprintf("Its names are among %s.", enumerate(known, max = Inf))
    )
  }
  expected <- as_share(unname(expected), "expected", TRUE, TRUE, several = TRUE)
  list(
    expected = rlang::set_names(expected, figures),
    width = as_prevalence(width, "width") %||% NA_real_,
    level = as_share(confidence, "confidence"),
    power = power
  )
}

validation_plan <- function(rule, prevalence, asked) {
  figures <- plain_figures[plain_figures$metric %in% names(asked$expected), ]
  shares <- expected_shares(rule, as_prevalence(prevalence), asked$expected)
  rows <- new_table(
    figures[c("side", "metric")],
    target = if (is.na(asked$width)) {
      plain_targets(rule)[figures$metric]
    } else {
      NA_real_
    },
    expected = asked$expected[figures$metric]
  )
  turn <- function(x) ifelse(rows$metric == "abstention", 1 - x, x)
  proportions <- new_table(
    !!!lapply(rows[c("expected", "target")], turn),
    width = asked$width,
    share = shares[figures$of],
    risk = (1 - asked$level) / 2
  )
  check_validation(proportions, figures)
  found <- cpp_validation_size(proportions, asked$power)
  if (is.infinite(found$n)) {
    abort_isoroc("That would take more than the limit of 10,000,000 cases.")
  }
  n_pos <- round(found$n * shares[["prevalence"]])
  rows <- new_table(
    rows,
    n = found$n,
    n_pos = n_pos,
    n_neg = found$n - n_pos,
    !!!rlang::rep_named(c("n_low", "n_high", "n_cohort"), list(found$n)),
    power = found$power,
    abstention = 1 - shares[["answered"]]
  )
  protocol <- paste(describe_validation(rows, rule, asked), collapse = " ")
  new_table(rows, protocol = protocol, cost_weighted = FALSE)
}

# By figure. With equal costs a precision is a predictive value.
plain_targets <- function(rule) {
  claims <- claims_of(rule)
  twin <- c(pos = "ppv", neg = "npv")[claims$side]
  figure <- ifelse(claims$metric == "precision", twin, claims$metric)
  is_plain <- !is_cost_weighted(claims$metric, rule[["conditions"]])
  rlang::set_names(claims$value, figure)[is_plain]
}

# What the user does not say follows from the rule's design data, or is NA.
expected_shares <- function(rule, prevalence, expected) {
  prevalence <- prevalence %||% rule[["conditions"]]$prevalence
  seen <- if (has_design(rule) && has_positive_class(rule)) {
    ids <- c("share_pos", "share_neg", "abstention", "observed_prevalence")
    measure_counts(rule$counts, new_conditions(prevalence), ids = ids)
  } else if (has_design(rule)) {
    glance(rule)["abstention"]
  }
  known <- c(expected, unlist(seen), abstention = NA)
  own <- c(prevalence, known["observed_prevalence"])[[1]]
  own <- if (has_positive_class(rule)) own else NA
  answered <- 1 - known[["abstention"]]
  c(known, prevalence = own, others = 1 - own, answered = answered, all = 1)
}

check_validation <- function(rows, figures) {
  needs <- c(
    prevalence = "prevalence",
    others = "prevalence",
    answered = "abstention"
  )
  needs <- ifelse(figures$of %in% names(needs), needs[figures$of], figures$of)
  faults <- sprintf(
    "That takes a rule that gives such answers, and its `%s`.",
    needs
  )
  faults[rows$share > 0] <- NA
  faults[
    rows$expected <= rows$target
  ] <- "It must be expected to beat its target."
  faults[is.na(rows$target) & is.na(rows$width)] <-
    "The rule has no such target. For an interval alone, give its `width`."
  for (i in utils::head(which(!is.na(faults)), 1)) {
    headline <- sprintf(
      "No study can be planned for `%s`.",
      figures$metric[[i]]
    )
    abort_isoroc(headline, x = faults[[i]])
  }
}

describe_validation <- function(rows, rule, asked) {
  targets <- Map(list, metric = rows$metric, value = rows$target)
  labels <- vapply(targets, metric_label, "")
  row <- rows[1, ]
  c(
    sprintf(
      "%s has a power of at least %s to %s, by exact two-sided %ss, given %s.",
      describe_study(count_cases(row$n), row, rule$about),
      format_preset(asked$power),
      if (is.na(asked$width)) {
        paste("show", enumerate(vapply(targets, describe_target, "")))
      } else {
        width <- format_number(100 * asked$width)
        sprintf("estimate %s to a width of %s points", enumerate(labels), width)
      },
      interval_heading(asked$level),
      enumerate(paste("a true", labels, "of", format_preset(rows$expected)))
    ),
    if (!is.na(row$abstention)) {
      say(
        "About %s are expected {unclassified}.",
        format_percent(row$abstention)
      )
    },
    say("This assumes independent {cases}, and the study's own prevalence.")
  )
}
