# A sample in a rule file.

sample_to_fields <- function(x) {
  list(sampling = sample_of(x)$sampling, n_clusters = count_clusters(x))
}
