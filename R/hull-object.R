# Making a hull, and reading what it holds.

# `one_class` allows that, as for a group of data that have both classes.
hull_of_cases <- function(cases, one_class = FALSE) {
  hull <- quiet_hull(cases, one_class)
  if (has_both_classes(hull)) warn_if_reversed(hull) else warn_one_class(hull)
}

# Without the warnings, which a resample would only repeat.
quiet_hull <- function(cases, one_class = FALSE) {
  kept <- tally_with_units(cases)
  hull <- new_hull(kept$tally, about_cases(cases), cases$n_dropped, one_class)
  replace(hull, names(kept), kept)
}

# Top scores that are all right can certify a precision. A handful of cases of
# one class cannot, and are likelier a slip.
can_certify_alone <- function(cases) {
  !anyNA(class_labels(cases$classes)) && sum(class_counts(cases)) >= 30
}

has_both_classes <- function(hull) all(total_of(hull$vertices) > 0)

warn_one_class <- function(hull) {
  warn_isoroc(
    describe_one_class(total_of(hull$vertices), hull$about),
    i = "It can have a rule, but it has no ROC curve.",
    class = c("isoroc_one_class", "isoroc_degenerate")
  )
  hull
}

# The weight of each class at each of some distinct oriented scores.
hull_of_counts <- function(scores, pos, neg, about, ...) {
  cases <- complete_cases(list(
    scores = list(c(scores, scores)),
    weights = c(pos, neg),
    is_positive = rep(as.raw(1:0), each = length(scores))
  ))
  new_hull(tally_cases(cases, "higher"), about, ...)
}

warn_if_reversed <- function(hull) {
  if (looks_reversed(hull)) {
    warn_isoroc(
      sprintf(
        "The AUC of %s is %s: worse than chance.",
        score_name(hull$about),
        format_number(auc_of(hull))
      ),
      i = direction_hint(hull$about),
      class = "isoroc_reversed"
    )
  }
  hull
}

# `vertices` holds oriented thresholds and counts; its last row is the totals.
new_hull <- function(tally, about, n_dropped = 0, one_class = FALSE) {
  sizes <- class_sizes(tally)
  if (!one_class || sum(sizes) == 0) {
    check_two_classes(sizes, about, n_dropped)
  }
  new_result(
    "hull",
    tally = tally,
    vertices = cpp_hull(tally, thread_count()),
    about = about,
    n_dropped = n_dropped
  )
}

class_sizes <- function(tally) lengths(tally[c("pos", "neg")])

# The class totals, c(pos, neg), of a line of counts that ends at them.
total_of <- function(line) {
  c(pos = line$tp[[length(line$tp)]], neg = line$fp[[length(line$fp)]])
}

rates_of <- function(line, total = total_of(line)) {
  total[total == 0] <- 1
  list(tp = line$tp / total[["pos"]], fp = line$fp / total[["neg"]])
}

# Worked out on request: it takes a pass over all cases, and no rule needs it.
auc_of <- function(hull) {
  tally <- label_free_hull(hull)$tally
  if (is.null(tally) || !has_both_classes(hull)) {
    return(NA_real_)
  }
  cpp_auc(tally, thread_count())
}

area_of <- function(hull) {
  if (has_both_classes(hull)) cpp_area(hull$vertices) else NA_real_
}

# No threshold beats chance, or the AUC is three standard errors below it.
looks_reversed <- function(hull) {
  # The AUC is at least twice the hull's area, less 1.
  if (cpp_area(hull$vertices) >= 0.75) {
    return(FALSE)
  }
  sizes <- as.double(class_sizes(hull$tally))
  if (!is_weighted(hull)) {
    sizes <- unname(total_of(hull$vertices))
  }
  noise <- sqrt((sum(sizes) + 1) / (12 * prod(sizes)))
  shortfall <- 0.5 - auc_of(hull)
  shortfall > 1e-9 && (length(hull$vertices$tp) == 2 || shortfall > 3 * noise)
}

direction_hint <- function(about) {
  other <- setdiff(c("higher", "lower"), about$direction)
  sprintf(
    "If %s scores mean %s, set `direction = \"%s\"`.",
    other,
    quoted(labels_of(about)[["pos"]]),
    other
  )
}

check_one_score <- function(hull, what = "A rule") {
  if (is.null(hull$tally)) {
    abort_isoroc(
      paste(what, "needs the hull of one score, not of several classifiers."),
      i = "Give it the set of the models' own hulls, and compare the results."
    )
  }
}

# A sorted table's hull has cuts that the labels chose. This is the hull of the
# wider bins in `hull$label_free`, whose edges owe nothing to the labels' order.
label_free_hull <- function(hull) {
  hull$abstention_bound <- NULL
  replace(hull, names(hull$label_free), hull$label_free)
}
