# What some cases say about a table of zones by classes: its cells, its
# independent units, and how much a unit that the sample missed might add to
# each cell. See cells.h.

sum_by <- function(x, group, size) cpp_sum_by(as.double(x), group, size)

# For each element that is not missing, the least of its group.
least_by <- function(x, group) {
  rising <- order(x)
  replace(x[rising][match(group, group[rising])], is.na(x), NA)
}

# Merges the rows that have the same `keys`. Each stands for some `rows` of the
# data, with a total `weight`. `typical` is their sum of squared weights over
# that total: 1 where weights are numbers of cases, for which it may be NULL.
merge_rows <- function(keys, weight = NULL, typical = NULL, rows = NULL) {
  keys <- vctrs::new_data_frame(compact(keys))
  id <- cpp_group_codes(keys, nrow(keys)) %||% vctrs::vec_group_id(keys)
  found <- cpp_merge_rows(id, rows, weight, typical)
  vctrs::new_data_frame(c(vctrs::vec_slice(keys, found$first), found[-1]))
}

# Merges again, by the `keys` that are named or given.
merge_again <- function(merged, keys, ...) {
  merge_rows(
    c(merged[intersect(keys, names(merged))], list(...)),
    merged$weight,
    merged$typical,
    merged$rows
  )
}

# The `zone` and `class` of the cells that a sample is judged on although it has
# no case in them.
spare_cells <- function(zones, n_classes) cpp_spare_cells(zones, n_classes)

# `merged` is from merge_rows(), with the keys `zone` and `class`, and perhaps
# `chance` (of a label), `cluster` and `shift_<zone>_<class>`. A row without a
# label has no class. The result's `cells` have a `zone`, a `class` and their
# estimated `cases`; the class is NA only in a zone that has no label at all.
estimate_cells <- function(merged, spare) cpp_estimate_cells(merged, spare)

# From 1, in the order in which they occur.
number_clusters <- function(cluster) {
  if (!is.null(cluster)) vctrs::vec_group_id(cluster)
}

zone_columns <- function(n) c("zone", sprintf("zone_%d", seq_len(n)[-1]))
