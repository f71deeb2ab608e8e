#' A rule with thresholds of your own
#'
#' Makes a rule from given thresholds, such as those of a guideline, so that it
#' can be printed, plotted, applied and assessed like any other.
#'
#' @param hull A hull or a [set][isoroc_set], which gives the rule its labels,
#'   columns, direction, counts and plots; or `NULL`.
#' @param threshold_pos,threshold_neg A case is called positive if its score is
#'   at least `threshold_pos`, and otherwise negative if it is at most
#'   `threshold_neg` (mirrored for `direction = "lower"`). Equal thresholds
#'   never abstain. `NA` or `NULL` means never to answer that class. For an
#'   ordinal score, give levels.
#'
#'   They may differ by member of a set: see [isoroc_set]. Without a hull, a
#'   data frame of group columns and then one of thresholds gives a rule for
#'   each group.
#' @param pos,neg [Targets][targets] that [assess()] holds the rule against.
#'   They do not move the thresholds.
#' @param strict Whether a score that equals a threshold is left out of its
#'   zone, as in "< 1.30": one value for both, or `c(pos = , neg = )`. The rule
#'   keeps the next double in its place.
#' @param labels Without a hull, the two class labels: `c(pos = , neg = )`. The
#'   default suits logical and 0/1 truth.
#' @param score Without a hull, the name of the score column, bare or as a
#'   string. If it is not given, tell `predict()` and [assess()]. When `c()`
#'   joins it to other rules, a rule without `score` or `labels` takes theirs.
#' @param direction Without a hull, `"higher"` (the default) or `"lower"`: which
#'   scores are positive.
#' @inheritParams rule_reliable
#' @inherit rule_reliable return references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule_manual(hull, threshold_pos = 160, threshold_neg = 100)
#'
#' # Rule out below 100, and rule in from 160
#' fixed <- rule_manual(
#'   threshold_pos = 160,
#'   threshold_neg = 100,
#'   strict = c(neg = TRUE),
#'   labels = c(pos = "Yes", neg = "No"),
#'   neg = iso_npv(0.85),
#'   score = glu
#' )
#' assess(fixed, MASS::Pima.te, truth = type)
#' @export
rule_manual <- function(
  hull = NULL,
  threshold_pos,
  threshold_neg,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  pos = NULL,
  neg = NULL,
  strict = FALSE,
  labels = NULL,
  score = NULL,
  direction = NULL,
  ...
) {
  check_no_dots(...)
  if (is.numeric(hull)) {
    abort_isoroc(
      "The first argument is `hull`, and it was given a number.",
      i = "Without a hull, name them: `threshold_pos` and `threshold_neg`."
    )
  }
  if (!is.null(hull)) {
    hull <- as_hull_arg(hull, one_class = TRUE)
  }
  check_given(threshold_pos)
  check_given(threshold_neg)
  strict <- read_strict(strict)
  labels <- read_two_labels(labels)
  score <- column_name(rlang::enquo(score))
  given <- mget(c(manual_args, condition_args, "skew"))
  ask <- function(threshold_pos, threshold_neg, pos, neg, ...) {
    c(mget(manual_args), list(conditions = new_conditions(...)))
  }
  if (!is.null(hull)) {
    check_unused(list(score = score, direction = direction), "`hull = NULL`")
    return(map_asked(hull, given, ask, function(hull, asked) {
      check_one_score(hull)
      check_scored(hull$about)
      check_hull_labels(labels, hull$about)
      size <- user_counts(sum(total_of(hull$vertices)), hull$about)
      zones <- manual_zones(asked, strict, hull$about)
      conditions <- hull_conditions(asked$conditions, hull)
      new_rule(hull, zones, conditions, manual_goal(asked, size), FALSE)
    }))
  }
  map_asked(tabled_groups(given), given, ask, function(group, asked) {
    grades <- levels(Find(is.ordered, asked))
    about <- manual_about(labels, score, direction %||% "higher", grades)
    zones <- manual_zones(asked, strict, about)
    bare_rule(zones, manual_goal(asked, NA), asked$conditions, about)
  })
}

manual_args <- c("threshold_pos", "threshold_neg", "pos", "neg")

manual_goal <- function(asked, size) {
  targets <- read_sides(asked$pos, asked$neg)
  goal <- new_goal("manual")
  goal$targets <- if (!is.null(targets)) lapply(targets, freeze_target, size)
  goal
}

# An empty member for each group of the first data frame among the arguments.
tabled_groups <- function(given) {
  table <- Find(is.data.frame, given)
  if (is.null(table)) {
    return(list())
  }
  if (ncol(table) < 2) {
    abort_isoroc("A data frame of thresholds needs group columns before them.")
  }
  key <- new_table(!!!.subset(table, -ncol(table)))
  build_set(key, names(key), function(i) list())
}

read_strict <- function(strict) {
  named <- rlang::is_named(strict) && all(names(strict) %in% sides)
  plain <- is.null(names(strict)) && length(strict) %in% 1:2
  if (!is.logical(strict) || anyNA(strict) || !(named || plain)) {
    abort_must("strict", "TRUE, FALSE or `c(pos = , neg = )`", strict)
  }
  replace(c(pos = FALSE, neg = FALSE), names(strict) %||% sides, strict)
}

read_two_labels <- function(labels) {
  if (is.null(labels)) {
    return(NULL)
  }
  if (length(labels) != 2 || !setequal(names(labels) %||% sides, sides)) {
    abort_must("labels", "two labels, as `c(pos = , neg = )`", labels)
  }
  ordered <- if (rlang::is_named(labels)) labels[sides] else labels
  unname(read_class_labels(ordered))
}

manual_about <- function(labels, score, direction, grades) {
  check_direction(direction)
  if (!is.null(score)) {
    check_string(score, "score")
  }
  columns <- compact(list(score = score))
  new_about(classes_from(labels), direction, grades, columns)
}

manual_zones <- function(asked, strict, about) {
  pos <- read_threshold(asked$threshold_pos, "threshold_pos", about)
  neg <- read_threshold(asked$threshold_neg, "threshold_neg", about)
  if (isTRUE(pos < neg)) {
    bound <- if (about$direction == "higher") "least" else "most"
    abort_isoroc(
      sprintf("`threshold_pos` must be at %s `threshold_neg`.", bound),
      i = sprintf("The rule has `direction = \"%s\"`.", about$direction)
    )
  }
  single <- isTRUE(pos == neg) && !all(strict)
  if (strict[["pos"]]) {
    pos <- next_score(pos, 1, about)
  }
  if (strict[["neg"]]) {
    neg <- next_score(neg, -1, about)
  }
  fixed_zones(pos, if (single && !is.na(pos)) pos else neg)
}

# The oriented score just beyond this one, `towards` 1 or -1; NA if none is.
next_score <- function(score, towards, about) {
  if (is.null(about$levels)) {
    beyond <- -towards * cpp_next_below(-towards * score) + 0
    return(if (isTRUE(beyond != score)) beyond else NA_real_)
  }
  known <- orient(score + towards, about) %in% seq_along(about$levels)
  if (known) score + towards else NA_real_
}

#' @export
describe_goal.isoroc_goal_manual <- function(goal, rule) {
  list(
    name = "Manual rule",
    plural = "manual rules",
    sentences = method("The thresholds were specified by the analyst.")
  )
}
