# What is promised of a rule on new cases, and what is not.

describe_promise <- function(rule) {
  claims <- claims_of(rule)
  if (!any(is_attained(claims))) {
    if (has_design(rule) && !any(is_missed(claims))) {
      return(caveat(say(
        "Figures on the {design data} are no promise for new data."
      )))
    }
    return(NULL)
  }
  if (!is_certified(rule)) {
    return(describe_limits(claims[is_attained(claims), ], rule))
  }
  certificate <- rule$certificate
  c(
    describe_certified(rule, name_certified(claims)),
    describe_evidence(rule, claims),
    if (has_positive_class(rule) && !is_for_pool(rule)) {
      describe_mix(rule, claims)
    },
    describe_assumptions(rule),
    describe_approximation(certificate)
  )
}

# For the `claims` that were met without a guarantee.
describe_limits <- function(claims, rule) {
  limits <- claim_limits(claims, rule)
  known <- claims[!is.na(limits), ]
  asked <- Map(with_reach, claimed_targets(known, rule), limits[!is.na(limits)])
  zones <- paste(" for", quoted(answer_names(rule)[known$answer]))
  zones[is.na(known$answer) | is_one_rate(known$metric)] <- ""
  half <- ": there, one that is only just met is missed about half the time"
  c(
    caveat(say(
      "Meeting a target on the {design data} is no promise for new data%s.",
      if (anyNA(limits)) half else ""
    )),
    # A report with an internal validation has better limits.
    aside = say(
      c(
        "With %s95%% confidence%s, the rule delivers %s on new {cases}. That",
        "assumes a random sample, out-of-sample scores and preset targets."
      ),
      if (is.null(rule[["goal"]]$strained)) "" else "approximately ",
      if (nrow(known) > 1) " for each" else "",
      enumerate(paste0(describe_targets(asked, rule), zones))[nrow(known) > 0]
    ),
    advice("For a promise, give `confidence`.")
  )
}

# Such as "the budget and both targets hold".
name_certified <- function(claims) {
  attained <- is_attained(claims)
  is_limit <- claims$metric %in% metrics_with("at_most")
  n <- sum(attained & !is_limit)
  limits <- c(abstention = "the budget", cost_classified = "the cap")
  limit <- limits[claims$metric[attained & is_limit]]
  targets <- if (all(attained | is_limit)) {
    c("the target", "both targets", paste("all", format_count(n), "targets"))
  } else {
    paste("the", c("certified target", rep(paste(n, "certified targets"), 2)))
  }
  paste(
    enumerate(c(unname(limit), targets[min(n, 3)])),
    if (sum(attained) == 1) "holds" else "hold"
  )
}

describe_certified <- function(rule, what, in_set = FALSE) {
  certificate <- rule$certificate
  say(
    "Certified: with %s confidence%s, %s %s.",
    format_preset(proved_confidence(certificate)),
    describe_scope(certificate, in_set),
    what,
    if (is_for_pool(rule)) "in the pool only" else say("on new {cases} too")
  )
}

describe_scope <- function(certificate, in_set = FALSE) {
  if (!is.null(certificate$joint) && !is_weakened(certificate)) {
    # A set may since have been cut down, or joined to others.
    others <- certificate$joint - 1
    sprintf(
      " for %s rule jointly with the %s designed with it",
      if (in_set) "each" else "this",
      if (others == 1) "other" else paste(format_count(others), "others")
    )
  } else if (in_set) {
    " for each rule by itself"
  } else {
    ""
  }
}

describe_evidence <- function(rule, claims) {
  certificate <- rule$certificate
  risks <- claims$risk[claims$risk > 0]
  method(c(
    sprintf(
      "The rule was certified for the %s with %s%s%s.",
      if (is_for_pool(rule)) "pool" else "sampled population",
      paste(format_preset(proved_confidence(certificate)), "confidence"),
      describe_scope(certificate),
      if (is.null(certificate$approximate)) ", by finite-sample bounds" else ""
    ),
    if (isTRUE(certificate$started)) {
      "The tests began at thresholds that were chosen on other data."
    },
    if (!is.null(rule[["goal"]]$risk_parts)) {
      metrics <- vapply(claimed_targets(claims, rule), metric_label, "")
      parts <- paste(format_preset(signif(claims$risk, 2)), "for the", metrics)
      parts <- enumerate(parts, max = Inf)
      sprintf("The two classes' sizes set the targets' risks, at %s.", parts)
    } else if (length(risks) > 1) {
      sprintf(
        "By Bonferroni's bound, each of the %s targets had a risk of %s.",
        format_count(length(risks)),
        format_preset(risks[[1]])
      )
    }
  ))
}

# The mix of classes that a guarantee is for.
describe_mix <- function(rule, claims) {
  if (all(claims$metric[is_attained(claims)] %in% metrics_with("any_mix"))) {
    return(setting("The guarantee holds at any prevalence."))
  }
  prevalence <- rule_conditions(rule)$prevalence
  label <- quoted(class_names(rule$about)[["pos"]])
  if (!is_as_sampled(rule$conditions)) {
    return(caveat(sprintf(
      "The guarantee is for a prevalence of %s (%s).",
      format_prevalence(prevalence),
      label
    )))
  }
  c(
    caveat("The guarantee is for the mix of classes that was sampled."),
    if (!is_planned(rule) && has_design(rule)) {
      sprintf("That mix is %s %s.", format_percent(prevalence), label)
    },
    if (!is_planned(rule) && !is_chain(rule)) {
      advice("If the classes were sampled apart, state `prevalence`.")
    }
  )
}

describe_approximation <- function(certificate) {
  caveat(c(
    if ("clustered" %in% certificate$approximate) {
      paste(
        "The guarantee is for a random row of a random cluster: each cluster",
        "counts once, however many rows it has."
      )
    },
    if (!is.null(certificate$approximate)) {
      reasons <- approximations[certificate$approximate]
      sprintf(
        "The guarantee is approximate, since %s.",
        paste(reasons, collapse = ", and since ")
      )
    },
    if (is_weakened(certificate)) {
      c(
        sprintf(
          "The guarantee is weakened from %s: this is the best of %d rules.",
          format_preset(certificate$confidence),
          certificate$picked_from
        ),
        advice("For the full confidence, design the set with `joint = TRUE`.")
      )
    }
  ))
}
