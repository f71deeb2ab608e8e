# What a rule was asked for and does not attain, in words: a caveat for each
# answer that it lacks, and what would help.

# Advice on a target that was not certified takes dozens of further solutions,
# so of many classes only the largest few get it.
most_advised <- 3

warn_of_shortfall <- function(rule) {
  text <- describe_shortfall(rule)
  if (length(text) > 0) {
    warn_isoroc(
      as_bullets(text),
      class = "isoroc_unattainable",
      fields = list(reach = reach_of(rule[["goal"]]))
    )
  }
}

describe_shortfall <- function(rule) {
  claims <- claims_of(rule)
  if (!any(is_missed(claims))) {
    return(NULL)
  }
  claims <- claims[is_missed(claims), ]
  claims <- claims[order(-claims$size), ]
  claims$status[claims$unseen & claims$size > 0] <- "unseen"
  of_status <- function(status) claims[claims$status %in% status, ]
  failed <- of_status(c("out of reach", "not certified"))
  overrun <- failed[failed$name == "abstention", ]
  failed <- failed[failed$name != "abstention", ]
  by_answer <- vctrs::vec_split(failed, failed$answer)$val
  add_cases <- say("Add {cases} of such a class, or give it a target of NA.")
  advised <- seq_along(by_answer) <= most_advised
  c(
    unlist(lapply(by_answer[advised], describe_missed, rule)),
    list_classes(
      "Likewise for",
      vctrs::vec_rbind(!!!by_answer[!advised]),
      rule
    ),
    describe_too_rare(of_status("too rare"), rule),
    list_classes("Never the true class:", of_status("unseen"), rule, add_cases),
    list_classes("Never predicted:", of_status("never predicted"), rule),
    if (nrow(overrun) > 0) describe_overrun(overrun, rule)
  )
}

list_classes <- function(start, claims, rule, help = NULL) {
  if (nrow(claims) > 0) {
    names <- quoted(answer_names(rule)[claims$answer])
    names <- enumerate(names, max = if (length(names) > 20) 3 else 6)
    c(caveat(start, paste0(names, ".")), help)
  }
}

describe_too_rare <- function(claims, rule) {
  if (nrow(claims) == 0) {
    return(NULL)
  }
  by_class <- !anyNA(claims$answer)
  is_short <- claims$needed == Inf & claims$value < 1
  needed <- min(claims$needed)
  c(
    if (by_class) {
      list_classes("Too rare to certify:", claims[!is_short, ], rule)
    } else {
      caveat(say(
        "The {cases} are too few to certify: the rule gives no {answer}."
      ))
    },
    if (is.finite(needed) && by_class) {
      paste(
        sprintf("A class needs at least %s predictions,", format_count(needed)),
        "even if all are right: label more, merge classes, or lower the target."
      )
    } else if (is.finite(needed)) {
      sprintf("The target takes at least %s.", count_cases(needed))
    },
    if (any(claims$value == 1)) "No sample can certify 100%.",
    if (by_class) list_classes("Too often wrong:", claims[is_short, ], rule),
    if (any(is_short)) needs_better_model
  )
}

needs_better_model <- "That takes a better model, or a lower target."

describe_overrun <- function(claim, rule) {
  budget <- format_preset(claim$value)
  least <- format_percent(claim$reach, claim$value)
  allowed <- format_percent(pmax(rule$certificate$allowed, 0))
  c(
    caveat(
      "The budget of",
      budget,
      "cannot be kept together with the targets."
    ),
    say(
      "The rule {abstains on} %s of the {cases}%s, the least that they allow.",
      least,
      if (is.null(rule$goal[["pool"]])) "" else " of all groups together"
    ),
    sprintf("A guarantee for the budget needs %s or less.", allowed)
  )
}

# For the `claims` about one answer.
describe_missed <- function(claims, rule) {
  targets <- claimed_targets(claims, rule)
  several <- length(targets) > 1
  answer <- claims$answer[[1]]
  label <- quoted(answer_names(rule)[answer])
  asked <- describe_targets(targets, rule)
  options <- lapply(seq_along(targets), function(i) {
    describe_options(claims[i, ], targets[[i]], rule)
  })
  # The cases needed are those of the whole side.
  shared <- Reduce(intersect, lapply(options, `[`, -1))
  own <- vapply(options, FUN.VALUE = "", function(text) {
    paste(setdiff(text, shared), collapse = " ")
  })
  metrics <- vapply(targets, metric_label, "")
  c(
    caveat(sprintf(
      "The %s%s, %s, cannot be %s%s: the rule %s.",
      if (several) "targets" else "target",
      if (is.na(answer)) "" else paste(" for", label),
      enumerate(asked),
      if (is_certified(rule)) "certified" else "met",
      if (several) " together" else "",
      if (is.na(answer)) {
        say("gives no {answer}")
      } else {
        paste("never answers", label)
      }
    )),
    if (several) sprintf("For the %s, with the rest kept: %s", metrics, own),
    if (several) shared else options[[1]]
  )
}

# What would help a target, while the others stay as they are.
describe_options <- function(claim, target, rule) {
  if (is_planned(rule)) {
    return(advice("The plan's printout says whether more labels may help."))
  }
  reach <- claim$reach
  of_side <- !is.na(claim$side)
  if (all(of_side, is.na(reach)) && !has_both_counts(rule)) {
    return(say("That needs {cases} of the other class, and there are none."))
  }
  crowded <- of_side && is_reached(reach, target)
  if (is_certified(rule) && crowded) {
    "It can be certified alone, but the other target leaves no room."
  } else if (is_certified(rule)) {
    describe_uncertified(claim, target, rule)
  } else if (is.na(reach)) {
    "No value is within reach."
  } else {
    others <- setdiff(target_sides(rule[["goal"]]$targets), claim$side)
    beside <- any(answers_given(rule)[match(others, sides)])
    sprintf(
      if (crowded) {
        "The other target leaves no room. Alone, %s is within reach."
      } else if (beside) {
        "The best value within reach, beside the other target, is %s."
      } else {
        "The best value within reach is %s."
      },
      format_reach(reach, target)
    )
  }
}

format_reach <- function(value, target = bare_metric("precision")) {
  format_value(with_reach(target, value)$value, target)
}

# The target with a `value` that is rounded towards the easy side, so that it
# stays true, and can be given as the next target.
with_reach <- function(target, value) {
  sign <- if (is_at_most(target)) -1 else 1
  if (is.finite(value) && value > 0) {
    unit <- 10^(ceiling(log10(value)) - 4)
    value <- sign * floor(sign * value / unit + 1e-9) * unit
  }
  replace(target, "value", value)
}

describe_uncertified <- function(claim, target, rule) {
  hints <- rule[["goal"]]$hints[[claim$name]]
  reach <- if (!is.na(claim$reach)) format_reach(claim$reach, target)
  luck <- "Since counts are whole, the stricter target of %s happens to pass."
  c(
    if (is.null(reach)) "These data certify no value of it.",
    sprintf("These data would certify a target of %s.", reach),
    if (!is.null(reach) && !is.null(rule$goal[["choosing_share"]])) {
      "A new target also moves the earlier stages, so it may have to be easier."
    },
    if (isTRUE(hints$stricter > 0)) {
      sprintf(luck, format_value(hints$stricter, target))
    },
    if (!metric_of(target)$at_most) describe_needed(claim, target, rule),
    describe_size_range(hints$n, hints$n_low, hints$n_high, rule)
  )
}

describe_needed <- function(claim, target, rule) {
  if (is.finite(claim$needed)) {
    by_class <- is.na(claim$side) && !is.na(claim$answer)
    noun <- if (by_class) "predictions of it" else say("labelled {cases}")
    sprintf(
      "The stated target would take about %s: a rough estimate from these %s.",
      describe_planned(claim$needed, rule, claim$size, noun),
      describe_planned(claim$size, rule, claim$size, NULL)
    )
  } else if (is.na(claim$needed)) {
    say("They cannot tell if more {cases} would certify the stated target.")
  } else if (is_perfection(target)) {
    "More data will not help: no sample can certify 100%."
  } else {
    c(
      "More data will not help: every sizeable zone falls clearly short of it.",
      needs_better_model
    )
  }
}

describe_size_range <- function(n, low, high, rule) {
  if (!isTRUE(is.finite(low) && low < high)) {
    return(NULL)
  }
  unit <- if (is_clustered(rule)) "rows" else word("cases")
  ends <- paste(format_count(c(low, high)), unit)
  if (is.na(n)) {
    sprintf("If so, it would probably take at least %s.", ends[[1]])
  } else if (is.infinite(high)) {
    few <- sprintf("As few as %s may do,", ends[[1]])
    paste(few, "but it may also be that no number does.")
  } else {
    sprintf("The plausible range is %s to %s.", format_count(low), ends[[2]])
  }
}
