# What `confidence` adds to a rule: its certificate, which any kind of rule may
# have. The claims are the rule's targets and limit.
#
# * `confidence`: the chance that all of them hold.
# * `approximate`: names of `approximations`.
# * `uncertified`: the `counts` and `abstention` without the guarantee.
# * `allowed`: for a budget, the share of the sample that it allows.
# * `joint`: the number of rules for which it holds at once, if more than one.
# * `started`: its tests began at a threshold from other data.
# * `picked_from`, `picked_risk`: the number of rules of which this was the
#   best, and the sum of their risks.
new_certificate <- function(confidence, ...) {
  if (!is.null(confidence)) compact(list(confidence = confidence, ...))
}

# The one way in which a rule gets its certificate, if the `request` is for one.
# The `hull` is any of its design cases.
certify <- function(rule, request, hull, ...) {
  rule$certificate <- new_certificate(
    request$confidence,
    approximate = approximations_of(hull),
    ...,
    joint = if (request$n_joint > 1) request$n_joint,
    started = if (!is.null(request$start)) TRUE
  )
  rule
}

is_certified <- function(rule) !is.null(rule[["certificate"]])

# The chance of error that one rule has; NA without a certificate.
own_risk <- function(certificate) {
  (1 - (certificate$confidence %||% NA)) / (certificate$joint %||% 1)
}

has_promise <- function(rule) {
  is_certified(rule) && any(is_attained(claims_of(rule)))
}

# For glance().
certificate_columns <- function(rule) {
  certificate <- rule[["certificate"]]
  proved <- if (has_promise(rule)) proved_confidence(certificate) else NA_real_
  list(confidence = proved, approximate = is_approximate(certificate))
}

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
  ),
  weighted = "its test for unequal weights is tuned on the same cases",
  estimated = "the chances of a label were estimated",
  censored = "the chances of being followed for long enough were estimated"
)

# Without a certificate, it is the limits of the targets that are `strained`.
mark_approximate <- function(rule, reason) {
  if (is_certified(rule)) {
    rule$certificate$approximate <- union(rule$certificate$approximate, reason)
  } else if (has_one_score(rule)) {
    rule$goal$strained <- reason
  }
  rule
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
