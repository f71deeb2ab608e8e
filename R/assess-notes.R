# What is said beside an assessment's figures: its caveats and its methods.

rates_note <- function(rows, abstains) {
  rates <- intersect(c("sensitivity", "specificity"), rows$metric)
  if (length(rates) > 0 && abstains) {
    say("For %s, {an abstention} counts as right.", enumerate(rates))
  }
}

can_abstain <- function(x) {
  utils::tail(answers_given(x$rule, upgrade(x)$sample$possible), 1)
}

# Of many classes: how many have a target, and how many met it or missed it.
class_verdicts <- function(x) {
  rows <- described_metrics(x)
  verdicts <- rows$verdict[rows$of_class & !is.na(rows$target)]
  c(
    `Class targets` = length(verdicts),
    met = sum(verdicts %in% "met"),
    missed = sum(verdicts %in% "missed")
  )
}

describe_class_verdicts <- function(x) {
  counts <- class_verdicts(x)
  sprintf(
    "Of %s with a target, %s met it, %s missed it, and %s inconclusive.",
    count_of(counts[[1]], "class", "classes"),
    format_count(counts[["met"]]),
    format_count(counts[["missed"]]),
    count_of(counts[[1]] - sum(counts[-1]), "was", "were")
  )[counts[[1]] > 0]
}

# The classes that are not among the `rows` of a table.
describe_unlisted <- function(x, rows) {
  left_out <- sum(described_metrics(x)$of_class) - sum(rows$of_class %in% TRUE)
  if (left_out > 0) {
    c(
      describe_class_verdicts(x),
      paste(
        "The table leaves out",
        count_of(left_out, "class", "classes"),
        "that did better, or that the rule never gave."
      ),
      advice("tidy() has every class.")
    )
  }
}

assessment_caveats <- function(x) {
  rule <- x$rule
  c(
    if (has_positive_class(rule)) {
      c(
        setting(describe_weighting(rule)),
        setting(describe_conditions(rule$conditions, rule$about)),
        describe_shift(x),
        if (any(count_totals(answer_counts(x)) %in% 0)) {
          caveat(say(
            "With one class in the data, a {precision} is 0%%, 100%% or %s.",
            "undefined"
          ))
        }
      )
    },
    assessed_caveats(x),
    lacking_caveat(x),
    limits_of(rule),
    if (isTRUE(rule[["on_training_data"]])) {
      flattery_note("These look like the model's training data.")
    } else if (has_design_counts(x)) {
      flattery_note()
    }
  )
}

# What the way in which its cases came about means for an assessment.
assessed_caveats <- function(x) {
  sample <- x$sample
  unlabelled <- zone_titles(x$rule, sample$unlabelled_zones)
  caveat(c(
    if (is_weighted(x)) "Counts are sums of weights.",
    if (sample$expected) "Counts are expected counts.",
    if (isTRUE(count_labels(x) == 0)) {
      "Without labels, only the zones' shares are known."
    } else if (has_some_labels(x)) {
      c(
        "Counts by class are estimated from each zone's labels.",
        sprintf(
          "What needs labels in the zone %s is unknown, since it has none.",
          enumerate(unlabelled, "or")
        )[length(unlabelled) > 0]
      )
    },
    describe_fitted_chances(x),
    unused_prevalence_note(sample),
    if (isTRUE(count_clusters(x) < 20)) {
      "With so few clusters the intervals are rough."
    },
    stacked_caveat(x),
    describe_dropped(x$n_dropped),
    if (drops_unverified(x)) "Labels are taken to be missing by chance alone."
  ))
}

# Thresholds that no data chose cannot be flattered by any.
is_chosen <- function(rule) !isTRUE(rule$goal$method %in% c("manual", "chow"))

# For any kind of rule, from the weight of the cases in each `zone`.
has_design_zones <- function(rule, zone, weight) {
  design <- unname(design_zones(rule))
  length(design) > 0 &&
    is_chosen(rule) &&
    isTRUE(all.equal(sum_by(weight, zone, length(design)), design, 1e-12))
}

has_design_counts <- function(x) {
  rule <- x$rule
  if (is_chain(rule) && !has_design(rule)) {
    first <- rule$stages[[1]]
    zone <- pmin(x$cells$zone, n_answers(first))
    return(has_design_zones(first, zone, x$cells$cases))
  }
  if (!has_positive_class(rule)) {
    return(has_design_zones(rule, x$cells$zone, x$cells$cases))
  }
  is_chosen(rule) && isTRUE(all.equal(answer_counts(x), rule$counts, 1e-12))
}

flattery_note <- function(
  sign = say("The counts equal those of the {design data}.")
) {
  caveat(
    sign,
    say("If they are the same {cases}, the figures flatter the rule and the"),
    "intervals do not hold."
  )
}

# Precision moves with the prevalence, so a change of it explains a miss, and a
# stated one can hide it.
describe_shift <- function(assessment) {
  if (isTRUE(assessment[["own_prevalence"]])) {
    return(setting(
      "Shares and predictive values are at the data's own prevalence."
    ))
  }
  rule <- assessment$rule
  designed <- rule_conditions(rule)$prevalence
  found <- estimate_of(assessment, "observed_prevalence")
  shift <- abs(stats::qlogis(found) - stats::qlogis(designed))
  if (is_planned(rule) || !isTRUE(shift > 0.25)) {
    return(NULL)
  }
  if (!is.null(rule$conditions$prevalence)) {
    return(advice(
      "For the data's own prevalence, set `prevalence = \"observed\"`."
    ))
  }
  c(
    caveat(say(
      "The observed prevalence differs from the {design data}'s %s.",
      format_percent(designed)
    )),
    advice("To reweight to that, give it as `prevalence`.")
  )
}

assessment_methods <- function(x) {
  kinds <- x$metrics$method
  method(c(
    subject(describe_verification(x)),
    labelling_methods(x),
    sprintf(
      "Confidence intervals were two-sided, at a level of %s.",
      format_preset(x$level)
    ),
    if ("exact" %in% kinds) {
      method(
        "Plain proportions, and figures that follow from one alone, had exact",
        "intervals.",
        cite = "Clopper and Pearson, 1934"
      )
    },
    if ("approximate" %in% kinds) {
      others <- "Other estimates"
      tilted_method(if ("exact" %in% kinds) others else "Estimates", x)
    },
    if (!all(is.na(x$metrics$verdict))) {
      paste(
        "A target was met or missed if its whole interval lay on that side of",
        "it, and otherwise the result was inconclusive."
      )
    }
  ))
}

# The interval of interval.h is the package's own, so it has no source to cite.
tilted_method <- function(subject, x) {
  method(c(
    paste(
      subject,
      "had the approximate tilted intervals of isoroc, whose formulas are on",
      "its help page \"assess\": each limit adds one imagined",
      if (is_clustered(x)) "cluster," else say("{case},"),
      "and reweights the",
      unit_noun(x),
      "by their influence on the estimate."
    ),
    sprintf(
      paste(
        "The clusters were the independent units, and the limits were widened",
        "by Student's t with %s of freedom."
      ),
      count_of(max(count_clusters(x) - 1, 1), "degree")
    )[is_clustered(x)]
  ))
}
