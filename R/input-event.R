#' An event by some time, where follow-up may end first
#'
#' Makes a column for `truth` from survival times. It is `TRUE` for an event at
#' or before the `horizon`, `FALSE` for a case that is known to have had none,
#' and censored where follow-up ended earlier. Censored rows need no `na_rm`:
#' the cases that were followed for longer stand for them.
#'
#' @section How censoring is allowed for:
#' A known outcome is weighted by the inverse of its chance of being seen, from
#' a Kaplan-Meier curve of censoring.
#'
#' * [assess()] makes a curve in each zone. A zone's risk is then exactly that
#'   of [survival::survfit()]: Kaplan and Meier's estimate, or Aalen and
#'   Johansen's with competing causes. Its intervals allow for the estimating.
#' * [compare_rules()] makes a curve for each combination of the rules' zones.
#'   In one that nobody outlasts, the last to be censored count as free of the
#'   event. Its intervals take the weights as known, which errs on the wide
#'   side.
#' * Hulls, and all that is made from them, have a curve in each bin of the
#'   score. The scores are halved again and again while each half has 10 cases
#'   that reach the horizon and `n^(2/3) / 2` rows. They are also cut wherever
#'   the share of censored rows clearly jumps. A certificate is approximate.
#'
#' So follow-up may depend on the score. Within a zone or bin, it must say
#' nothing more about the outcome, and the data cannot show whether it does. A
#' zone or bin whose follow-up ends before the horizon is an error.
#'
#' Coverage is asymptotic. In simulations with 1,000 rows, 300 samples a
#' setting, and follow-up that was alike or differed by zone, the 95% intervals
#' of [assess()] covered in 95% to 97% of samples.
#'
#' @param x Right-censored times, from [survival::Surv()]. With a factor as its
#'   status, the first level means censored and the others are causes.
#' @param horizon A time, in the units of `x`. Some case must be followed for
#'   that long.
#' @param event With several causes, the one that counts. A case that another
#'   cause reaches first is `FALSE`.
#' @param ... Must be empty.
#' @return A vector to keep in a data frame. Its positive class is `TRUE`, and
#'   `as.logical()` gives `NA` for the censored cases. A missing time or status
#'   is a missing value, which takes `na_rm = TRUE`.
#' @seealso [isoroc_labels], for labels that are missing for other reasons.
#' @examplesIf rlang::is_installed("survival")
#' patients <- survival::gbsg
#' years <- survival::Surv(patients$rfstime / 365.25, patients$status)
#' patients$relapse <- event_by(years, 5)
#' head(patients$relapse)
#'
#' hull <- roc_hull(patients[c(TRUE, FALSE), ], relapse, nodes)
#' rule <- rule_reliable(hull, pos = 0.7, neg = 0.6)
#' assess(rule, patients[c(FALSE, TRUE), ])
#' @export
event_by <- function(x, horizon, event = NULL, ...) {
  check_no_dots(...)
  check_given(x)
  check_given(horizon)
  if (!inherits(x, "Surv") || !attr(x, "type") %in% c("right", "mright")) {
    abort_isoroc(
      "`x` must be right-censored times, from `survival::Surv(time, status)`."
    )
  }
  horizon <- as_positive(horizon, "horizon")
  cause <- read_cause(event, attr(x, "states"))
  status <- unname(unclass(x)[, "status"])
  time <- replace(unname(unclass(x)[, "time"]), is.na(status), NA)
  check_follow_up(time, horizon)
  ended <- status > 0 & time <= horizon
  outcome <- ended & status == cause
  outcome[is.na(time) | (!ended & time < horizon)] <- NA
  # The time at which the outcome was settled, or lost.
  time[which(!ended & time >= horizon)] <- Inf
  vctrs::new_rcrd(
    list(outcome = outcome, time = time),
    horizon = horizon,
    class = "isoroc_event"
  )
}

# The status that counts, among any `causes`.
read_cause <- function(event, causes) {
  if (is.null(event) && length(causes) <= 1) {
    return(1)
  }
  if (is.null(causes)) {
    abort_isoroc("`event` picks a cause, which takes a factor as the status.")
  }
  if (is.null(event) || !read_label(event, "event") %in% causes) {
    abort_isoroc(
      sprintf("`event` must be %s.", enumerate(quoted(causes), "or")),
      i = "The first level of the status means censored. The others are causes."
    )
  }
  match(read_label(event, "event"), causes)
}

check_follow_up <- function(time, horizon) {
  if (any(time < 0, na.rm = TRUE)) {
    abort_isoroc("`x` must have times of 0 or more.")
  }
  longest <- max(time, 0, na.rm = TRUE)
  if (longest < horizon && !all(is.na(time))) {
    abort_isoroc(
      sprintf("`horizon` is %s, beyond all follow-up.", format(horizon)),
      i = sprintf("The longest is %s, in the units of `x`.", format(longest))
    )
  }
}

# A data frame's rows are taken by R's rules, which recycle a logical index.
#' @export
`[.isoroc_event` <- function(x, i, ...) vctrs::vec_slice(x, seq_along(x)[i])

#' @export
format.isoroc_event <- function(x, ...) {
  outcome <- as.logical(x)
  replace(as.character(outcome), is.na(outcome) & !is.na(x), "censored")
}

#' @export
as.logical.isoroc_event <- function(x, ...) vctrs::field(x, "outcome")

#' @export
as.character.isoroc_event <- function(x, ...) format(x)

#' @export
summary.isoroc_event <- function(object, ...) {
  summary(factor(format(object), c("FALSE", "TRUE", "censored")))
}

#' @importFrom vctrs vec_ptype_abbr
#' @export
vec_ptype_abbr.isoroc_event <- function(x, ...) "event"

#' @importFrom vctrs vec_ptype_full
#' @export
vec_ptype_full.isoroc_event <- function(x, ...) {
  paste("event by", format(attr(x, "horizon")))
}
