#' Apply a rule to new cases
#'
#' On the design data a deterministic rule reproduces the counts of `glance()`
#' exactly. A randomised rule draws one uniform number for each case, and
#' follows `set.seed()`.
#'
#' With a [set][isoroc_set] of rules, each row goes to the rule of its group. A
#' row whose group has no rule gets `NA`, with a warning. A group or a predicted
#' label from a haven column is known by its code and by its label.
#'
#' If the design scores all lay from 0 to 1, as probabilities do, a new score
#' outside that range gives a warning. SQL cannot warn, and decides it as R
#' does.
#'
#' @param object,x A rule, or a set of rules.
#' @param new_data A data frame or, for `predict()`, a vector of scores.
#'   `augment()` also takes a lazy dbplyr table, and adds [as_sql()] to its
#'   query. Ordinal scores are matched to the design levels by label.
#' @param score The column of scores. By default, the one that the hull was
#'   built from.
#' @param abstain_label The label for no answer. It must differ from both
#'   classes' labels.
#' @param type `"factor"`, or `"class_pred"` for a `probably::class_pred()`, in
#'   which abstentions are equivocal. Its levels are in the order of the design
#'   data's, so that yardstick's metrics take it.
#' @param ... Must be empty.
#' @return `predict()` gives a factor whose levels are the positive label, the
#'   negative label and `abstain_label`. A missing score gives `NA`, which is
#'   not an abstention. For a set with several models it gives a tibble with one
#'   such column for each.
#'
#'   `augment()` gives `new_data` with the further column `.decision`, or one
#'   column `.decision_<model>` for each model. A
#'   [cascade][tidy.isoroc_cascade_rule] adds `.stage` too.
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.tr, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.7, neg = 0.9)
#' predict(rule, c(85, 130, 190, NA))
#' head(augment(rule, MASS::Pima.te, abstain_label = "retest"))
#' @name predict.isoroc_rule
#' @aliases augment.isoroc_rule
#' @export
predict.isoroc_result <- function(
  object,
  new_data,
  score = NULL,
  abstain_label = "abstain",
  type = "factor",
  ...
) {
  check_no_dots(...)
  check_any_rule(object, "object")
  check_given(new_data)
  if (is_lazy(new_data) || is_arrow(new_data)) {
    abort_isoroc("For a database table, use `augment()`, which stays lazy.")
  }
  if (inherits(new_data, "dtplyr_step")) {
    new_data <- as_data(new_data)
  }
  score <- rlang::enquo(score)
  decisions <- decide_rows(object, new_data, score, abstain_label, type)
  decisions <- lapply(decisions, `[[`, ".decision")
  if (is.null(names(decisions))) decisions[[1]] else new_table(!!!decisions)
}

#' @rdname predict.isoroc_rule
#' @export
augment.isoroc_result <- function(
  x,
  new_data,
  score = NULL,
  abstain_label = "abstain",
  type = "factor",
  ...
) {
  check_no_dots(...)
  check_any_rule(x, "x")
  score <- rlang::enquo(score)
  new_data <- as_data(new_data, "new_data", lazy = TRUE)
  if (is_lazy(new_data)) {
    check_choice(type, "type", "factor")
    return(augment_lazy(x, new_data, score, abstain_label))
  }
  decisions <- decide_rows(
    x,
    new_data,
    score,
    abstain_label,
    type,
    further = TRUE
  )
  for (name in unique(unlist(lapply(decisions, names)))) {
    values <- compact(lapply(decisions, `[[`, name))
    models <- names(values)
    columns <- if (is.null(models)) name else paste0(name, "_", models)
    check_new_columns(columns, names(new_data))
    for (i in seq_along(columns)) {
      new_data[[columns[[i]]]] <- values[[i]]
    }
  }
  new_data
}

check_new_columns <- function(columns, taken) {
  if (any(columns %in% taken)) {
    first <- intersect(columns, taken)[[1]]
    abort_isoroc(
      sprintf("`new_data` already has the column `%s`.", first),
      i = "Rename or remove it, so that it is not overwritten."
    )
  }
}

# For each model a list of its `.decision` and, if wanted, `further` columns.
# The outer list has names if the key has models.
decide_rows <- function(
  rules,
  new_data,
  score,
  abstain_label,
  type,
  further = FALSE
) {
  check_choice(type, "type", c("factor", "class_pred"))
  members <- members_of(rules)
  rows <- member_rows(rules, new_data, "new_data", "the decision is NA.")
  one_score <- !is.data.frame(new_data) || !rlang::quo_is_null(score)
  check_one_model(lapply(members, `[[`, "about"), one_score)
  decisions <- lapply(split_models(rules), function(model) {
    first <- members[[model[[1]]]]
    levels <- decision_levels(answer_labels(first), abstain_label)
    inputs <- read_inputs(first, new_data, score)
    columns_of <- function(rule, inputs) {
      stages <- if (further) names(rule[["stages"]])
      compact(list(
        .decision = decide(rule, inputs, levels),
        .stage = if (!is.null(stages)) decide(rule, inputs, stages, "stage")
      ))
    }
    if (is.null(rows[[1]])) {
      return(columns_of(first, inputs))
    }
    parts <- lapply(model, function(i) {
      own <- vctrs::vec_slice(inputs, rows[[i]])
      vctrs::new_data_frame(columns_of(members[[i]], own))
    })
    place <- match(seq_len(NROW(inputs)), unlist(rows[model]))
    as.list(vctrs::vec_slice(vctrs::vec_rbind(!!!parts), place))
  })
  if (type == "factor") {
    return(decisions)
  }
  # In the order of the truth's own levels, which yardstick insists on.
  classes <- members[[1]]$about$classes
  labels <- if (is.null(classes)) {
    answer_labels(members[[1]])
  } else {
    attr(classes, "levels") %||% sort(class_labels(classes), method = "radix")
  }
  lapply(decisions, function(columns) {
    columns$.decision <- as_class_pred(columns$.decision, labels)
    columns
  })
}

as_class_pred <- function(decisions, labels) {
  check_installed("probably", "for `type = \"class_pred\"`")
  abstained <- which(as.integer(decisions) == nlevels(decisions))
  probably::class_pred(factor(decisions, unname(labels)), which = abstained)
}

# The members of each model; the list has names if the key has models.
split_models <- function(rules) {
  if (!is_set(rules)) {
    return(list(1L))
  }
  key <- key_of(rules)
  models <- vctrs::vec_group_loc(key[setdiff(names(key), groups_of(rules))])
  labels <- if (ncol(models$key) > 0) key_labels(models$key)
  rlang::set_names(as.list(models$loc), labels)
}
