# What `confidence` adds to a rule: its certificate, which any kind of rule may
# have. The claims are the rule's targets and limit.
#
# * `confidence`: the chance that all of them hold.
# * `approximate`: names of `approximations`.
# * `uncertified`: the `counts` and `abstention` without the guarantee.
# * `allowed`: for a budget, the share of the sample that it allows.
# * `joint`: the number of rules for which it holds at once, if more than one.
# * `picked_from`, `picked_risk`: the number of rules of which this was the
#   best, and the sum of their risks.
new_certificate <- function(confidence, ...) {
  if (!is.null(confidence)) compact(list(confidence = confidence, ...))
}

is_certified <- function(rule) !is.null(rule$certificate)

as_confidence <- function(confidence, randomize = FALSE) {
  if (is.null(confidence)) {
    return(NULL)
  }
  confidence <- as_numbers(
    as_share(confidence, "confidence"),
    "confidence",
    "at least 0.5, such as 0.95",
    function(x) x >= 0.5
  )
  if (randomize) {
    abort_isoroc("A guarantee is for real thresholds: set `randomize = FALSE`.")
  }
  confidence
}

# The ways in which the package itself can strain the guarantee's assumptions.
approximations <- c(
  cross_fitted = paste(
    "the design scores came from models fitted on folds of the data, and not",
    "from the final model"
  ),
  picked = "the targets were chosen on the same cases",
  clustered = paste(
    "its bounds for clusters rest in part on large samples and simulation, not",
    "on a proof"
  )
)

is_for_clusters <- function(certificate) {
  "clustered" %in% certificate$approximate
}

independent_units <- function(certificate) {
  if (is_for_clusters(certificate)) "clusters" else word("cases")
}

mark_approximate <- function(rule, reason) {
  if (is_certified(rule)) {
    rule$certificate$approximate <- union(rule$certificate$approximate, reason)
  }
  rule
}

describe_approximation <- function(certificate) {
  c(
    if (is_for_clusters(certificate)) {
      paste(
        "The guarantee is for a random row of a random cluster: each cluster",
        "counts once, however many rows it has."
      )
    },
    if (!is.null(certificate$approximate)) {
      sprintf(
        "The guarantee is approximate, since %s.",
        paste(
          approximations[certificate$approximate],
          collapse = ", and since "
        )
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
  )
}

is_approximate <- function(certificate) {
  !is.null(certificate$approximate) || is_weakened(certificate)
}

is_weakened <- function(certificate) {
  isTRUE(certificate$picked_risk > 1 - certificate$confidence + 1e-12)
}

proved_confidence <- function(certificate) {
  if (!is_weakened(certificate)) {
    return(certificate$confidence)
  }
  max(round(1 - certificate$picked_risk, 12), 0)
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

describe_promise <- function(what, certificate, in_set = FALSE) {
  c(
    say(
      "Certified: with %s confidence%s, %s on new {cases} too.",
      format_preset(proved_confidence(certificate)),
      describe_scope(certificate, in_set),
      what
    ),
    sprintf(
      "This assumes independent %s, out-of-sample scores and no drift.",
      independent_units(certificate)
    ),
    describe_approximation(certificate)
  )
}

describe_price <- function(certificate) {
  say(
    "Without the guarantee it would {abstain on} %s.",
    format_percent(certificate$uncertified$abstention)
  )
}

# What follows a sentence about requirements that were met.
describe_evidence <- function(certificate) {
  if (is.null(certificate)) {
    return(say(c(
      "This was required of the {design data} only, and is not guaranteed for",
      "new {cases}."
    )))
  }
  c(
    "This was certified for the sampled population with",
    format_preset(proved_confidence(certificate)),
    paste0("confidence", describe_scope(certificate), ","),
    if (is_for_clusters(certificate)) {
      "by bounds"
    } else {
      "by finite-sample bounds"
    },
    sprintf(
      "that assume independent %s and out-of-sample scores.",
      independent_units(certificate)
    ),
    describe_approximation(certificate)
  )
}
