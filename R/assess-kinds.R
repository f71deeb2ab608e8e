# What assess(), monitor() and compare_rules() report of selective rules and of
# cascades.

# A count in which each cascade is its pathway, whose zones are its answers.
count_by_answer <- function(count) {
  columns <- zone_columns(length(count$rules))
  for (i in which(vapply(count$rules, inherits, NA, "isoroc_cascade_rule"))) {
    count$rules[[i]] <- pathway_of(count$rules[[i]])
    count$merged[[columns[[i]]]] <- cascade_answer(count$merged[[columns[[i]]]])
  }
  count
}
