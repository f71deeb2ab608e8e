# The verbs of a rule with two thresholds on one score.

#' @export
rule_name.isoroc_rule <- function(rule) "a rule"

#' @export
read_inputs.isoroc_rule <- function(rule, new_data, score) {
  about <- rule$about
  check_scored(about)
  labels <- labels_of(about)
  by_class <- identical(about$scale, "probability") && rlang::quo_is_null(score)
  if (by_class && !is.null(class_columns(new_data, labels))) {
    scores <- read_probabilities(new_data, labels, "new_data")[, 1]
  } else {
    scores <- column_scores(new_data, score, about)
    check_scale(scores, about)
  }
  vctrs::new_data_frame(list(score = scores))
}

#' @export
sql_inputs.isoroc_rule <- function(rule, sql) {
  about <- rule$about
  check_scored(about)
  labels <- answer_labels(rule)
  if (identical(about$scale, "probability") && sql$has_classes(labels)) {
    columns <- sql$columns(column_spellings(labels))
    return(list(
      nodes = list(sql_score_node(sql, columns[[1]], about)),
      guard = sql_probability_guard(sql, columns)
    ))
  }
  column <- sql$columns(about$columns$score)
  list(nodes = list(sql_score_node(sql, column, about)))
}

#' @export
branches_of.isoroc_rule <- function(rule) {
  goal <- rule$goal
  gaps <- rule[["gaps"]]
  gap <- function(name) {
    edges <- if (never_abstains(rule$zones)) c(1, 2, 1, 1) else 1:4
    if (is.null(gaps)) NA_real_ else c(gaps[edges, name], NA, NA, NA)
  }
  is_manual <- goal$method == "manual"
  drift <- if (is_manual || !is.null(goal$step)) 0 else Inf
  if (goal$method == "chow" && drift > 0) {
    # No score chose it, so it must stay close to what the costs say.
    at <- c(zone_edges(rule$zones), 0, 0, 0)
    drift <- pmin(abs(at), abs(at - 1)) / 2000
    drift <- drift * (!is.null(gaps) || !has_design(rule))
  }
  is_fixed <- !is.null(c(rule$about$levels, goal$step))
  two_sided_branches(
    rule,
    below = gap("below"),
    above = gap("above"),
    movable = !is_fixed && (has_design(rule) || !is_manual),
    drift = drift
  )
}

#' @export
with_branches.isoroc_rule <- function(rule, branches) {
  before <- zone_edges(rule$zones)
  # One threshold may serve both sides, and then has the positive side's rows.
  rows <- 1:4
  if (never_abstains(rule$zones)) {
    rows[3:4] <- match(before[3:4], before[1:2], nomatch = 1)
  }
  # So it does if two that share a gap have met.
  if (isTRUE(branches$threshold[[4]] >= branches$threshold[[2]])) {
    rows[3:4] <- 1:2
  }
  edges <- ifelse(is.finite(before), branches$threshold[rows], before)
  rule$zones$pos[1:2] <- edges[1:2]
  rule$zones$neg[1:2] <- edges[3:4]
  gaps <- cbind(below = branches$below[rows], above = branches$above[rows])
  rule$gaps <- if (!all(is.na(gaps))) gaps
  rule
}

#' @export
design_counts.isoroc_rule <- function(rule) {
  rowSums(matrix(rule$counts[table_cells], 3))
}
