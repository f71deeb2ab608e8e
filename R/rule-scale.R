# What a rule's scores are. Chow's rule is told; others go by their design data.

scale_names <- c(
  probability = "probability",
  odds = "odds",
  likelihood_ratio = "likelihood ratio"
)

# Probabilities that were rounded may pass 1 by a little.
scale_range <- function(about) {
  c(0, if (about$scale == "probability") 1.001 else Inf)
}

check_scale <- function(scores, about) {
  if (is.null(about$scale)) {
    return(invisible())
  }
  limits <- scale_range(about)
  bad <- which(scores < limits[[1]] | scores > limits[[2]])
  if (length(bad) > 0) {
    abort_isoroc(
      sprintf(
        "A score of %s is no %s.",
        describe_value(scores[[bad[[1]]]]),
        scale_names[[about$scale]]
      ),
      i = paste(
        "Set `scale`, undo any logarithm, or use `rule_min_cost()` for any",
        "scores."
      )
    )
  }
}

# `scores` are oriented, and hold the extremes of the design scores.
with_unit_range <- function(about, scores) {
  scores <- orient(scores[is.finite(scores)], about)
  fits <- all(scores >= 0 & scores <= 1) && any(scores > 0 & scores < 1)
  about$unit_range <- if (fits && about$scored && is.null(about$scale)) TRUE
  about
}

# New scores for a rule. Those far from a probability get a warning and no
# error, since a marker's design values may all have been below 1.
read_rule_score <- function(x, name, about) {
  scores <- read_new_score(x, name, about$levels)
  is_off <- function(x) is.finite(x) & (x < -0.001 | x > 1.001)
  # The ends are quicker to find than the scores that are off.
  suspect <- isTRUE(about$unit_range) &&
    (min(scores, 0, na.rm = TRUE) < 0 || max(scores, 0, na.rm = TRUE) > 1)
  if (suspect && any(is_off(scores))) {
    first <- format_number(scores[is_off(scores)][[1]])
    warn_isoroc(
      sprintf("`%s` has %s, but the design scores were 0 to 1.", name, first),
      i = "Such scores are decided as they stand.",
      i = "If they are percentages or log odds, turn them into probabilities.",
      class = "isoroc_off_range"
    )
  }
  scores
}
