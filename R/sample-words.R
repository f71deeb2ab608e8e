# A sample's size and assumptions, in words. `x` is anything that has one.

# Such as "1,150 cases". A cluster's rows are not so many cases, or patients.
describe_size <- function(total, x) {
  size <- if (!has_counts(x)) {
    "sample size unknown"
  } else if (is_weighted(x)) {
    paste("total weight", format_count(sum(total)))
  } else if (is_clustered(x)) {
    count_of(sum(total), "row")
  } else {
    count_cases(sum(total))
  }
  clusters <- if (is_clustered(x)) count_of(count_clusters(x), "cluster")
  paste(c(size, clusters), collapse = " in ")
}

# What a table or an axis calls the totals.
size_heading <- function(x) {
  if (is_weighted(x)) {
    "Weight"
  } else if (is_clustered(x)) {
    "Rows"
  } else {
    word("Cases")
  }
}

unit_noun <- function(x) if (is_clustered(x)) "clusters" else word("cases")

# All that a result says of the sample that it was made from.
sample_sentences <- function(x, about = x[["about"]]) {
  c(
    method(describe_weights(about)),
    setting(sprintf("The clusters are by %s.", visible(about$columns$cluster))),
    caveat(sprintf(
      "The column %s shows that rows are repeated.",
      sample_of(about)$stacked
    )),
    describe_dropped(x$n_dropped %||% 0)
  )
}

describe_weights <- function(about) {
  column <- visible(reader_names(about$columns$weights))
  if (!is_weighted(about)) {
    say("Each row stood for the number of {cases} in %s.", column)
  } else if (length(column) > 0) {
    sprintf("Rows were weighted by %s.", column)
  } else {
    say("The counts were taken as weights, not as numbers of {cases}.")
  }
}

describe_dropped <- function(n_dropped) {
  if (n_dropped > 0) {
    caveat(
      count_of(n_dropped, "row was", "rows were"),
      "dropped for a missing value."
    )
  }
}
