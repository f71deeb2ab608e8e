# A sample says how some cases came about. The cases carry it, and so does every
# result that is made from them. Only the files of this family read its fields:
# all others ask.
#
# * `sampling`: a row is one case ("cases"), stands for that many cases
#   ("frequency"), or merely matters that much ("weights"). It is "unknown" for
#   rates without counts, and "chances" where the weights only undo unequal
#   chances of a label.
# * `clusters`: their number, if the rows come in clusters.
# * `stacked`: the name of a column that shows that cases are repeated.
# * `labelling`, `labelled_by`: see `labellings`. With them come the
#   numbers of `rows` and of those `labelled`, and the `horizon` of an event.
# * `lacking`: the rows of a pathway that lack a later score, or the cases of
#   a plan that nobody could label.
# * `picked`: TRUE if these cases also chose the rule among several.
new_sample <- function(
  sampling = "cases",
  clusters = NULL,
  stacked = NULL,
  labelling = NULL,
  labelled_by = NULL,
  horizon = NULL,
  rows = NULL,
  labelled = NULL,
  lacking = NULL,
  picked = NULL
) {
  compact(mget(names(formals())))
}

samplings <- c("cases", "frequency", "weights", "chances", "unknown")

# Of cases, of an `about`, or of a result.
sample_of <- function(x) x[["sample"]] %||% x[["about"]][["sample"]]

has_counts <- function(x) sample_of(x)$sampling != "unknown"

is_weighted <- function(x) sample_of(x)$sampling %in% c("weights", "chances")

# Whether the totals are numbers of cases.
counts_cases <- function(x) sample_of(x)$sampling %in% c("cases", "frequency")

has_frequencies <- function(x) sample_of(x)$sampling == "frequency"

count_clusters <- function(x) sample_of(x)$clusters

is_clustered <- function(x) !is.null(count_clusters(x))

# Whether the totals are numbers of independent cases.
is_plain_sample <- function(x) counts_cases(x) && !is_clustered(x)

user_counts <- function(counts, x) {
  if (has_counts(x)) counts else counts * NA_real_
}

case_weights <- function(cases) {
  cases$weights %||% rep(1, length(cases$is_positive))
}

# About how many independent cases a weight of 1 is worth.
weight_worth <- function(cases) {
  if (is_plain_sample(cases)) {
    return(1)
  }
  units <- rowsum(case_weights(cases), case_units(cases), reorder = FALSE)
  sum(units) / sum(units^2)
}

# Each row's independent unit: its cluster, or else itself.
case_units <- function(cases) {
  cases$extra$cluster %||% seq_along(cases$is_positive)
}

# The weight of the cases in each of the groups from 1 to `size`. A group of NA
# is none.
weigh_by <- function(cases, group, size) {
  sum_by(cases$weights %||% 1, as.integer(group), size)
}

class_counts <- function(cases) {
  positives <- sum(as.logical(cases$is_positive))
  c(positives, length(cases$is_positive) - positives - sum(cases$unlabelled))
}

class_weights <- function(cases) {
  positive <- as.logical(cases$is_positive)
  weights <- case_weights(cases)
  c(pos = sum(weights[positive]), neg = sum(weights[!positive]))
}

# For a stored result of layout 2, or its `about`, whose fields lie loose.
gather_sample <- function(x) {
  loose <- c("sampling", "n_clusters", "stacked")
  if (!is.null(x[["sampling"]])) {
    x$sample <- do.call(new_sample, unname(unclass(x)[loose]))
    x[loose] <- NULL
  }
  x
}

inputs_of <- function(cases) {
  cases$inputs %||% lapply(cases$scores, function(x) new_table(score = x))
}

# Why some cases have no label, and what the labelled ones then stand for. The
# sample's `labelling` is:
#
# * "known": each row's chance of a label is in a column.
# * "estimated": that chance depends on the columns of a formula.
# * "censored": the truth is an event by some time, and follow-up may end first.
# * "chance": the user says that labels are missing by chance alone.
# * "unexplained": the user only asked to drop such rows.
# * "plan_new", "plan_pool": label_plan() chose the rows to label, for a promise
#   on new cases or on its pool alone.
labellings <- c(
  "known",
  "estimated",
  "censored",
  "chance",
  "unexplained",
  "plan_new",
  "plan_pool"
)

planned_sample <- function(holds_for, ...) {
  new_sample("chances", labelling = paste0("plan_", holds_for), ...)
}

is_planned <- function(x) {
  isTRUE(labelling_of(x) %in% c("plan_new", "plan_pool"))
}

is_for_pool <- function(x) identical(labelling_of(x), "plan_pool")

labelling_of <- function(x) sample_of(x)$labelling
