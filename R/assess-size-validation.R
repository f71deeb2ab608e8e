# The size of a study that validates a given rule. validation_size.h has the
# power.

# The figures whose intervals are binomial, each with its side.
plain_figures <- c(
  c(sensitivity = "neg", specificity = "pos", ppv = "pos", npv = "neg"),
  c(accuracy = NA, abstention = NA)
)

# What gives the share of the cases that each is a proportion of.
figure_needs <- c(
  c(sensitivity = "prevalence", specificity = "prevalence"),
  c(ppv = "share_pos", npv = "share_neg", accuracy = "abstention")
)

read_validation <- function(expected, width, confidence, power) {
  figures <- rlang::names2(expected)
  known <- c(names(plain_figures), "share_pos", "share_neg")
  if (is.null(expected) || !all(figures %in% known) || anyDuplicated(figures)) {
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
  # assess() would allow for those, and binomial power does not.
  if (any(is_clustered(rule), is_weighted(rule))) {
    abort_isoroc(
      "No study can be planned for a rule designed with clusters or weights.",
      i = "For independent cases, plan for the same rule from `rule_manual()`."
    )
  }
  targets <- NA_real_
  figures <- intersect(names(plain_figures), names(asked$expected))
  if (is.na(asked$width)) {
    targets <- plain_targets(rule)
    figures <- intersect(figures, names(targets))
  }
  shares <- expected_shares(rule, as_prevalence(prevalence), asked$expected)
  rows <- new_table(
    side = plain_figures[figures],
    metric = figures,
    target = targets[figures],
    expected = asked$expected[figures]
  )
  turn <- function(x) ifelse(figures == "abstention", 1 - x, x)
  proportions <- new_table(
    !!!lapply(rows[c("expected", "target")], turn),
    width = asked$width,
    share = shares[figures],
    risk = (1 - asked$level) / 2
  )
  excess <- describe_excess(asked$expected[figures][names(shares)], shares)
  check_validation(proportions, figures, excess)
  found <- cpp_validation_size(proportions, asked$power)
  n <- found$n
  if (is.infinite(n)) {
    abort_isoroc("That would take more than the limit of 10,000,000 cases.")
  }
  n_pos <- round(n * shares[["sensitivity"]])
  rows <- new_table(rows, n = n, n_pos = n_pos, n_neg = n - n_pos)
  rows[c("n_low", "n_high", "n_cohort")] <- n
  rows[c("power", "abstention")] <- list(found$power, 1 - shares[["accuracy"]])
  text <- describe_validation(rows, rule, asked, shares)
  new_table(rows, protocol = paste(text, collapse = " "), cost_weighted = FALSE)
}

# By figure. With equal costs a precision is a predictive value.
plain_targets <- function(rule) {
  claims <- claims_of(rule)
  twin <- c(pos = "ppv", neg = "npv")[claims$side]
  figure <- ifelse(claims$metric == "precision", twin, claims$metric)
  is_plain <- !is_cost_weighted(claims$metric, rule[["conditions"]])
  rlang::set_names(claims$value, figure)[is_plain]
}

# For each of the `plain_figures`, the share of the cases that it is a
# proportion of. What the user does not say is as in the design data, or NA.
expected_shares <- function(rule, prevalence, expected) {
  prevalence <- prevalence %||% rule[["conditions"]]$prevalence
  ids <- c("observed_prevalence", "share_pos", "share_neg", "abstention")
  seen <- if (has_design(rule) && has_positive_class(rule)) {
    measure_counts(rule$counts, new_conditions(prevalence), ids = ids)
  } else if (has_design(rule)) {
    glance(rule)["abstention"]
  }
  own <- if (has_positive_class(rule)) prevalence
  known <- c(expected, observed_prevalence = own, unlist(seen))[ids]
  shares <- c(known[[1]], 1 - known[[1]], known[2:3], 1 - known[[4]], 1)
  rlang::set_names(shares, names(plain_figures))
}

check_validation <- function(rows, figures, excess) {
  lacks <- figure_needs[figures][!(rows$share > 0) %in% TRUE]
  weak <- figures[which(rows$expected <= rows$target)]
  faults <- c(
    "The rule has no such target. For an interval, give `width`."[!nrow(rows)],
    sprintf("Its `%s` must be expected to beat its target.", weak),
    "Give `prevalence`: the new study's."["prevalence" %in% lacks],
    sprintf("That takes a rule with such answers, and its `%s`.", lacks),
    excess
  )
  if (length(faults) > 0) {
    abort_isoroc("No study can be planned for `expected`.", x = faults[[1]])
  }
}

# The zones cannot hold more of a class than the study has. `expected` is in the
# order of `shares`.
describe_excess <- function(expected, shares) {
  right <- shares * expected
  wrong <- shares - right
  errors <- pmax(wrong[c("npv", "ppv")], wrong[1:2], 0, na.rm = TRUE)
  held <- pmax(right[c("ppv", "npv")], 0, na.rm = TRUE) + errors
  paste(
    sprintf("Its zones would hold %s that are", c("positives", "negatives")),
    format_percent(held),
    sprintf("of the study, which has only %s.", format_percent(shares[1:2])),
    "Give the new study's own figures, with `share_pos` or `share_neg`."
  )[which(held > shares[1:2] + 1e-9)]
}

describe_validation <- function(rows, rule, asked, shares) {
  targets <- Map(list, metric = rows$metric, value = rows$target)
  labels <- vapply(targets, metric_label, "")
  truths <- paste("a true", labels, "of", format_preset(rows$expected))
  zones <- c(shares[c("ppv", "npv")], 1 - shares["accuracy"])
  where <- c(paste("in", quoted(answer_names(rule)[1:2])), word("unclassified"))
  is_given <- figure_needs[names(zones)] %in% names(asked$expected)
  source <- ifelse(is_given, "", say(", going by the {design data}"))
  sizes <- paste("About", format_percent(zones), "are expected", where)
  is_news <- c(c("ppv", "npv") %in% rows$metric, !"abstention" %in% rows$metric)
  mix <- if (!all(is_one_rate(rows$metric))) ", and the study's own prevalence"
  c(
    describe_study(
      count_cases(rows$n[[1]]),
      rows[1, ],
      rule$about,
      asked$power
    ),
    if (is.na(asked$width)) {
      sprintf("to show %s,", enumerate(vapply(targets, describe_target, "")))
    } else {
      width <- format_number(100 * asked$width)
      sprintf(
        "to estimate %s to a width of %s points,",
        enumerate(labels),
        width
      )
    },
    sprintf("by exact two-sided %ss,", interval_heading(asked$level)),
    sprintf("given %s.", enumerate(truths)),
    paste0(sizes, source, ".")[which(is_news & zones > 0)],
    say("This assumes independent {cases}%s.", mix %||% "")
  )
}
