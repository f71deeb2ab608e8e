# Only Chow's rule cares what its scores are.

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
