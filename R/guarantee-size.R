# The size that would certify some zone for the side of the target `name`,
# judged from the problem's hull as a pilot: `n`, `n_low` and `n_high` rows.
sizes_needed <- function(name, problem) {
  negative <- problem$goal$targets[[name]]$side == "neg"
  cpp_zone_sizes(core_study(problem, 0.8), negative)
}

# A study has the hull's mix of classes, if that has counts.
core_study <- function(problem, power) {
  resolved <- problem$resolved
  mix <- resolved$total * if (has_counts(problem$hull)) 1 else resolved$share
  m <- vapply(sides, FUN.VALUE = 0, function(side) {
    sum(unlist(lapply(targets_on(problem$goal$targets, side), `[[`, "m")))
  })
  study <- list(mix = prop.table(mix), power = power, fixed_m = m)
  c(core_problem(problem), study)
}

is_perfection <- function(target) target$value == 1 && !is_ratio(target)

# For `n` rows like those of `x`, of which there are `size`. `units` is their
# number of clusters, where that is known.
describe_planned <- function(n, x, size, noun = word("cases"), units = NULL) {
  if (is_clustered(x)) {
    clusters <- signif(n / size * count_clusters(x), if (n == size) 15 else 2)
    noun <- paste("rows in", count_of(units %||% clusters, "cluster"))
  }
  paste(c(format_count(n), noun), collapse = " ")
}
