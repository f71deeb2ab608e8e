# The verbs of a selective rule.

#' @export
rule_name.isoroc_selective_rule <- function(rule) "a selective rule"

#' @export
answer_labels.isoroc_selective_rule <- function(rule) rule$about$labels

# Each case's predicted `class`, where one past the last is any unknown label,
# and its `score`.
#' @export
read_inputs.isoroc_selective_rule <- function(rule, new_data, score) {
  about <- rule$about
  columns <- about$columns
  if (!is.null(columns$probabilities)) {
    check_unused(list(score = score), "a rule that was designed from one")
    top <- read_likeliest(
      new_data,
      about$labels,
      "new_data",
      columns$probabilities
    )
    return(vctrs::new_data_frame(top))
  }
  check_data(new_data, "new_data")
  check_column(new_data, columns$prediction, "prediction")
  predicted <- read_label_column(
    new_data[[columns$prediction]],
    columns$prediction
  )
  spellings <- code_spellings(about$codes$prediction, about$labels)
  found <- match_labels(levels(predicted), about$labels, spellings)
  unknown <- intersect(levels(predicted)[is.na(found)], used_levels(predicted))
  warn_of_new_labels(unknown, columns)
  vctrs::new_data_frame(list(
    class = replace(found, is.na(found), length(about$labels) + 1L)[predicted],
    score = column_scores(new_data, score, about)
  ))
}

warn_of_new_labels <- function(labels, columns) {
  if (length(labels) > 0) {
    warn_isoroc(
      sprintf(
        "`%s` has %s that the rule does not know: %s.",
        columns$prediction,
        if (length(labels) == 1) "a label" else "labels",
        enumerate(quoted(labels))
      ),
      i = "Such cases get no answer.",
      class = "isoroc_new_labels"
    )
  }
}

#' @export
sql_inputs.isoroc_selective_rule <- function(rule, sql) {
  about <- rule$about
  recalled <- about$columns$probabilities
  if (!is.null(recalled)) {
    columns <- sql$columns(c(list(recalled), column_spellings(about$labels)))
    numbers <- vapply(columns, sql$number, "", USE.NAMES = FALSE)
    own_number <- function(branches) numbers[branches$zone]
    return(list(
      nodes = list(
        sql_greatest_node(sql, numbers),
        sql_threshold_node(sql, own_number)
      ),
      guard = sql_probability_guard(sql, columns)
    ))
  }
  score <- sql$columns(about$columns$score)
  label <- sql$column(about$columns$prediction, "prediction")
  list(
    nodes = list(
      sql_label_node(sql, label, about$labels, about$codes$prediction),
      sql_known_score_node(sql, score, about)
    ),
    guard = sql_score_guard(sql, score, about)
  )
}

# The predicted class leads to its threshold's node, and any other label to one
# that has none.
#' @export
branches_of.isoroc_selective_rule <- function(rule) {
  classes <- rule$classes
  class <- seq_len(nrow(classes))
  none <- nrow(classes) + 1L
  silent <- rep(none, none)
  own_node <- replace(c(class, none), is.na(classes$threshold), none) + 1L
  movable <- is.null(c(rule$about$levels, rule$step))
  vctrs::vec_rbind(
    new_branches(
      class + 1L,
      class,
      input = 2L,
      turned = rule$about$direction == "lower",
      sign = 1,
      threshold = classes$threshold,
      below = classes$below,
      above = classes$above,
      movable = movable,
      drift = if (movable) Inf else 0
    ),
    new_branches(seq_len(none) + 1L, silent, input = 2L),
    new_branches(1L, silent, by_class = TRUE, goto = own_node)
  )
}

#' @export
with_branches.isoroc_selective_rule <- function(rule, branches) {
  fields <- c("threshold", "below", "above")
  rule$classes[fields] <- branches[seq_len(nrow(rule$classes)), fields]
  rule
}

#' @export
design_counts.isoroc_selective_rule <- function(rule) {
  classes <- rule$classes
  c(classes$answered, sum(classes$predicted - classes$answered))
}

#' @export
claims_of.isoroc_selective_rule <- function(rule) {
  classes <- rule$classes
  classes$status[!is.na(classes$threshold)] <- "met"
  overall <- !is.null(rule$accuracy)
  rows <- which(!is.na(classes$target))
  if (overall) {
    rows <- which.max(classes$predicted)
  }
  own <- classes[rows, ]
  zone <- if (overall) lapply(classes[c("right", "answered")], sum) else own
  # Without probabilities, it answers only the labels that these cases showed.
  if (overall && is.null(rule$about$columns$probabilities)) {
    zone$right <- NA
  }
  new_claims(
    rule,
    if (overall) "accuracy" else "precision",
    rule$accuracy %||% own$target,
    own$status,
    name = "class",
    answer = if (overall) NA_integer_ else rows,
    reach = own$reach,
    needed = own$needed,
    hits = zone$right,
    errors = zone$answered - zone$right,
    unseen = if (overall) FALSE else (own[["actual"]] %||% NA) %in% 0,
    size = if (overall) sum(classes$predicted) else own$predicted,
    tested = !own$status %in% c("too rare", "never predicted")
  )
}

#' @export
delivered_by.isoroc_selective_rule <- function(rule) {
  if (is.null(rule$accuracy)) {
    tidy(rule)$precision[!is.na(rule$classes$target)]
  } else {
    glance(rule)$accuracy
  }
}

#' @export
list_ratios.isoroc_selective_rule <- function(
  rule,
  cells,
  answered = answers_given(rule)
) {
  answered <- utils::head(answered, -1)
  class_ratios(
    rule,
    cells,
    replace(rule$classes$target, !answered, NA),
    if (any(answered)) rule$accuracy %||% NA_real_ else NA_real_
  )
}
