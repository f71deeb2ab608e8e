# A sample in a rule file.

sample_schema <- function() {
  list(
    sampling = one_of(samplings),
    n_dropped = in_range("amount"),
    n_clusters = optional(in_range("amount")),
    stacked = optional("text"),
    labelling = optional(one_of(labellings)),
    labelled_by = optional("text"),
    horizon = optional("number"),
    rows = optional(in_range("amount")),
    labelled = optional(in_range("amount")),
    lacking = optional(in_range("amount")),
    picked = optional("flag")
  )
}

# For the migration from each version of the file: the keys that the next one
# added, with their defaults.
add_sample_keys <- function(json, after) {
  since <- setdiff(names(sample_schema()), c("sampling", "n_dropped"))
  added <- lapply(list(since[1], since[-1]), rlang::rep_named, list(NULL))
  if ("sampling" %in% names(json)) add_keys(json, added[[after]]) else json
}

# A field of the sample is the key of the same name, but for `clusters`.
sample_to_fields <- function(x) {
  c(sample_of(x), list(n_clusters = count_clusters(x)))
}

sample_from_fields <- function(fields) {
  fields$clusters <- fields$n_clusters
  do.call(new_sample, fields[names(fields) %in% names(formals(new_sample))])
}
