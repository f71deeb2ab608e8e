# What a hull knows of the user's data, and hands on to everything made from it.
#
# The core sees oriented scores, for which higher means positive, and ordinal
# scores as the numbers of their levels. These functions translate.

# `sampling` is as in read_weights(), or "unknown" for rates without counts.
# `scored` is FALSE for ROC points that came without thresholds.
new_about <- function(
  classes = list(pos = "positive", neg = "negative"),
  direction = "higher",
  levels = NULL,
  columns = list(),
  sampling = "cases",
  scored = TRUE
) {
  list(
    classes = classes,
    direction = direction,
    levels = levels,
    columns = columns,
    sampling = sampling,
    scored = scored
  )
}

check_direction <- function(direction) {
  check_choice(direction, "direction", c("higher", "lower"))
}

# Its own inverse. Subtracting from zero gives no negative zero.
orient <- function(score, about) {
  if (about$direction == "lower") 0 - score else score
}

user_scores <- function(oriented, about) {
  if (!about$scored) {
    return(rep(NA_real_, length(oriented)))
  }
  score <- unname(orient(oriented, about))
  if (is.null(about$levels)) {
    return(score)
  }
  factor(about$levels[score], about$levels, ordered = TRUE)
}

user_counts <- function(counts, about) {
  if (about$sampling == "unknown") counts * NA_real_ else counts
}

labels_of <- function(about) class_labels(about$classes)

score_name <- function(about) visible(about$columns$score %||% "score")

# Such as "1,150 cases".
describe_size <- function(total, about) {
  switch(
    about$sampling,
    unknown = "sample size unknown",
    weights = paste("total weight", format_count(sum(total))),
    count_of(sum(total), "case")
  )
}

describe_dropped <- function(n_dropped) {
  if (n_dropped > 0) {
    sprintf(
      "%s dropped for a missing value.",
      count_of(n_dropped, "row was", "rows were")
    )
  }
}

# For a set, whose members may have lost different numbers.
dropped_note <- function(n_dropped) {
  if (n_dropped > 0) "Rows with a missing value were dropped."
}
