# Thresholds as text, for every kind of rule and every place that shows them.

# The oriented thresholds, each as a short number from its gap.
short_thresholds <- function(branches, digits = NULL) {
  at <- branches$threshold
  drift <- branches$drift
  # One that is no design score has no known gap, or was put there on purpose.
  is_score <- at == branches$below | at == branches$above
  rows <- which(drift > 0 & (drift < Inf | is_score) & !is_by_lot(branches))
  at[rows] <- shortest_split(
    at[rows],
    branches$below[rows],
    branches$above[rows],
    branches$upper[rows],
    drift[rows],
    digits
  )
  at
}

# A new rule has taken those for its own. Only one that was stored earlier is
# shown otherwise than it is, and only where it is long.
shown_thresholds <- function(branches, digits = NULL) {
  at <- branches$threshold
  long <- which(is.finite(at))
  long <- long[as.double(sprintf("%.*g", digits %||% 4, at[long])) != at[long]]
  replace(at, long, short_thresholds(branches, digits)[long])
}

# For each branch a test, such as ">= 1.3", or its `opposite`. A strict bound
# that the user typed is kept as the next double, and shown as they typed it.
branch_tests <- function(branches, rule, digits = NULL, opposite = FALSE) {
  at <- shown_thresholds(branches, digits)
  abouts <- input_abouts(rule)[zone_parts(branches$zone, rule)$stage]
  beside <- ifelse(branches$upper, cpp_next_below(at), 0 - cpp_next_below(-at))
  text <- as.character(Map(score_text, at, abouts))
  other <- as.character(Map(score_text, beside, abouts))
  is_number <- vapply(abouts, function(about) is.null(about$levels), NA)
  typed <- branches$drift == 0 & is_number & nchar(other) + 3 < nchar(text)
  typed <- typed %in% TRUE
  rising <- xor(branches$sign > 0, opposite)
  paste0(
    ifelse(xor(rising, branches$turned), ">", "<"),
    ifelse(xor(branches$upper == rising, typed), "= ", " "),
    ifelse(typed, other, text),
    recycle0 = TRUE
  )
}

# An oriented score, in full.
score_text <- function(score, about) {
  score <- user_scores(score, about)
  if (is.double(score)) format_exact(score) else bare_label(as.character(score))
}

# The scores that end in each zone, or in these `zones`. A `mark` follows a test
# that is not enough, since a lot decides too.
zone_ranges <- function(rule, digits = NULL, zones = NULL, mark = "") {
  branches <- live_branches(rule)
  branches <- branches[is.na(branches$goto), ]
  zones <- zones %||% seq_along(list_zones(rule))
  first <- match(zones, branches$zone)
  text <- rep(if (nrow(branches) > 1) "otherwise" else "always", length(zones))
  is_answer <- zone_parts(zones, rule)$answer <= length(answer_labels(rule))
  tested <- which(branches$sign[first] != 0 & is_answer)
  own <- branches[first[tested], ]
  text[tested] <- paste0(
    branch_tests(own, rule, digits),
    ifelse(is_by_lot(own), mark, "")
  )
  replace(text, is.na(first), "never")
}

# Such as 'as "ill" if glu >= 144', for each answer that a stage gives.
describe_answers <- function(rule, digits, stage = 1) {
  about <- input_abouts(rule)[[stage]]
  ranges <- zone_ranges(rule, digits, 3L * (stage - 1L) + 1:2)
  where <- paste("if", score_name(about), with_unit(ranges, about))
  answers <- paste(
    "as",
    quoted(answer_names(rule)[1:2]),
    ifelse(ranges == "otherwise", ranges, where)
  )
  answers[ranges != "never"]
}

describe_lots <- function(rule, digits) {
  branches <- live_branches(rule)
  drawn <- branches[is_by_lot(branches), ]
  sure <- branches[!is_by_lot(branches) & branches$sign != 0, ]
  always <- sprintf(
    ", but always if %s %s",
    score_name(rule$about),
    branch_tests(sure, rule, digits)
  )
  always <- always[match(drawn$zone, sure$zone)]
  sprintf(
    "%s is answered by lot, with a chance of %s%s.",
    quoted(zone_labels(rule)[drawn$zone]),
    format_percent(drawn$lot_to - drawn$lot_from),
    replace(always, is.na(always) | !rule$about$scored, "")
  )
}

describe_rounding <- function(rule, digits) {
  branches <- live_branches(rule)
  rounded <- shown_thresholds(branches, digits) != branches$threshold
  if (any(rounded, na.rm = TRUE)) {
    c(setting("Thresholds are rounded."), advice("tidy() has them in full."))
  }
}
