# The rows, counts and cases of several groups, as one.

pool_rows <- function(parts) {
  merged <- vctrs::vec_rbind(!!!parts)
  merge_again(merged, setdiff(names(merged), c("rows", "weight", "typical")))
}

# The count of several groups together.
pool_counts <- function(counts) {
  field <- function(name) lapply(counts, `[[`, name)
  count <- counts[[1]]
  count$rules[] <- lapply(seq_along(count$rules), function(i) {
    shared_part(lapply(field("rules"), `[[`, i))
  })
  count$verification <- Reduce(`+`, lapply(counts, verification_of))
  count$merged <- pool_rows(field("merged"))
  count$expected <- any(unlist(field("expected")))
  count$n_dropped <- sum(unlist(field("n_dropped")))
  count$sample$stacked <- unlist(lapply(field("sample"), `[[`, "stacked"))[1]
  lacking <- sum(unlist(lapply(field("sample"), `[[`, "lacking")))
  count$sample$lacking <- if (lacking > 0) lacking
  count$cases <- if (all(lengths(field("cases")) > 0)) {
    pool_cases(field("cases"))
  }
  count$read <- NULL
  count
}

pool_cases <- function(parts) {
  field <- function(name) lapply(parts, `[[`, name)
  cases <- parts[[1]]
  for (name in c("is_positive", "weights")) {
    cases[name] <- list(do.call(c, field(name)))
  }
  scales <- lapply(parts, function(x) list(names(x$scores), x$direction))
  # Such scores make no one ROC curve.
  cases$is_mixed <- length(unique(scales)) > 1 || isTRUE(cases$is_mixed)
  for (name in c("scores", "extra")) {
    cases[[name]] <- do.call(Map, c(c, field(name)))
  }
  cases$n_dropped <- sum(unlist(field("n_dropped")))
  cases$sample$clusters <- count_units(cases$extra$cluster)
  cases
}

# A rule that stands for several, with the targets and conditions of them all.
shared_part <- function(rules) {
  rule <- rules[[1]]
  if (!has_positive_class(rule)) {
    return(rule)
  }
  if (isTRUE(rule$goal[["pool"]]["groups"] == length(rules))) {
    rule$goal$pool <- NULL
  }
  differ <- function(part) vctrs::vec_unique_count(lapply(rules, part)) > 1
  if (differ(function(x) x$conditions)) {
    rule$conditions <- at_prevalence(rule, NULL)
    if (differ(function(x) at_prevalence(x, NULL))) {
      rule$conditions <- new_conditions()
      # Only a share of the cases means the same under any costs.
      is_share <- names(rule$goal$limit) == "abstention"
      rule$goal[c("targets", "extra_costs", "limit"[!isTRUE(is_share)])] <- NULL
    }
  }
  for (field in c("targets", "limit", "extra_costs")) {
    if (differ(function(x) x$goal[[field]])) {
      rule$goal[[field]] <- NULL
    }
  }
  rule
}
