# Running a user's procedure, once or on many resamples.

apply_procedure <- function(procedure, hull) {
  rule <- procedure(hull)
  if (is_set(rule) || !is_rule(rule) || !has_one_score(rule)) {
    abort_isoroc(
      sprintf("`procedure` must return a rule, not %s.", describe_value(rule)),
      i = if (is_rule(rule)) "It must have two thresholds on the hull's score.",
      i = if (is_rule(rule) && !is_set(rule)) {
        "`bootstrap_rule()` takes any other rule from a `function(data)`."
      }
    )
  }
  if (!has_design(rule)) {
    # A rule from costs alone must suit these scores, and takes their names.
    rule$about <- chow_about(hull, rule$about$scale, NULL)
  }
  scale <- c("direction", "levels")
  if (!identical(rule$about[scale], hull$about[scale])) {
    abort_isoroc(paste(
      "`procedure` must return a rule for the scores of the hull that it is",
      "given."
    ))
  }
  rule
}

# The list that `code` gives, and whether it fell `short` of a target, in place
# of the warning. `quiet` holds back the package's messages.
count_shortfall <- function(code, quiet) {
  short <- FALSE
  run <- withCallingHandlers(
    code,
    isoroc_unattainable = function(warning) {
      short <<- TRUE
      invokeRestart("muffleWarning")
    },
    isoroc_degenerate = function(error) {
      short <<- TRUE
      tryInvokeRestart("answer_nothing")
    },
    isoroc_message = function(message) {
      if (quiet) invokeRestart("muffleMessage")
    }
  )
  c(run, list(short = short))
}

# Each fold or resample would repeat what the first one says.
warn_once <- function(code) {
  warned <- character()
  withCallingHandlers(code, warning = function(warning) {
    headline <- c(warning$lines, conditionMessage(warning))[[1]]
    if (headline %in% warned) {
      tryInvokeRestart("muffleWarning")
    }
    warned <<- c(warned, headline)
  })
}

# For a report, which says how many cases of each zone were verified.
assess_design <- function(rule, cases, level = 0.95) {
  if (any(cases$unlabelled)) {
    catch_conditions(
      assess_counts(settle_count(count_of_cases(rule, cases)), level)
    )$value
  }
}
