# What a kind of rule implements, beside tidy(), glance(), autoplot(),
# facts_of() and its file. Its class ends in "_rule". Every verb follows, for
# sets too. The default methods serve a rule that has a positive class.

# What a heading calls it, such as "a cascade".
rule_name <- function(rule) UseMethod("rule_name")

# The labels of the classes that it can answer.
answer_labels <- function(rule) UseMethod("answer_labels")

#' @export
answer_labels.default <- function(rule) unname(labels_of(rule$about))

# A data frame with a column for each input that it decides on. `score` is the
# quosure of the user's choice of columns.
read_inputs <- function(rule, new_data, score) UseMethod("read_inputs")

# What its nodes look at, if that takes more of the rule than its columns and
# labels: rules that share those share one reading.
derive_inputs <- function(rule, inputs) UseMethod("derive_inputs")

#' @export
derive_inputs.default <- function(rule, inputs) inputs

# Both for a database: see db-inputs.R.
sql_inputs <- function(rule, sql) UseMethod("sql_inputs")

# How it decides: see rule-branches.R.
branches_of <- function(rule) UseMethod("branches_of")

# The rule with the thresholds and gaps of these branches. Only a kind whose
# thresholds are `movable` needs it.
with_branches <- function(rule, branches) UseMethod("with_branches")

#' @export
with_branches.default <- function(rule, branches) rule

# The design cases in each of its zones.
design_counts <- function(rule) UseMethod("design_counts")

# What it was asked to deliver, and what it does on the design data: see
# rule-claims.R.
claims_of <- function(rule) UseMethod("claims_of")

delivered_by <- function(rule) UseMethod("delivered_by")

# What is reported of it: see measure.R.
list_ratios <- function(rule, cells, answered = answers_given(rule)) {
  UseMethod("list_ratios")
}

# Of a set, these two say whether all its members have one. With a positive
# class come `conditions`, a `goal` and the 2 x 3 table of `counts`.
has_positive_class <- function(rule) all_have(rule, "conditions")

# With one score come `zones`, a ROC curve and an AUC.
has_one_score <- function(rule) all_have(rule, "zones")

all_have <- function(x, field) {
  members <- if (is_set(x)) unclass(x) else list(x)
  !any(vapply(members, function(one) is.null(.subset2(one, field)), NA))
}

# A rule from costs alone has none.
has_design <- function(rule) {
  !is.null(rule[["about"]]) && !anyNA(c(rule[["counts"]], rule[["flow"]]))
}

# Whether its stages are rules that were made by themselves.
is_chain <- function(rule) is.object(rule[["stages"]][[1]])

# The names of the columns that its costs depend on.
cost_columns <- function(rule) rownames(row_costs_of(rule))[-1]

# Its own, or those of the first of its stages that has some.
row_costs_of <- function(rule) {
  stages <- if (has_positive_class(rule)) rule[["stages"]]
  Find(Negate(is.null), lapply(c(list(rule), stages), `[[`, "row_costs"))
}

# An `about` for each score that the rule reads.
input_abouts <- function(rule) {
  unname(lapply(rule[["stages"]] %||% list(rule), `[[`, "about"))
}

check_any_rule <- function(rule, arg = "rule") {
  check_given(rule, arg)
  if (inherits(rule, "isoroc_classifier")) {
    abort_isoroc(
      sprintf("`%s` is a classifier: a fitted model, and a rule for it.", arg),
      i = "Of a classifier `x`, give `x$rule`. It reads the column `.score`.",
      i = paste(
        "A file or SQL holds no model. Where the rule runs, compute the score",
        "that `predict(x, new_data, type = \"score\")` gives."
      )
    )
  }
  if (!is_rule(rule)) check_rule(rule, arg)
}

decision_levels <- function(labels, abstain_label) {
  check_string(abstain_label, "abstain_label")
  if (abstain_label %in% labels) {
    abort_isoroc(
      sprintf(
        "%s is the label of a class, so it cannot also mean no answer.",
        quoted(abstain_label)
      ),
      i = "Set another abstention label, such as `abstain_label = \"review\"`."
    )
  }
  c(labels, abstain_label)
}

column_scores <- function(new_data, score, about) {
  unnamed <- is.null(about$columns$score) && rlang::quo_is_null(score)
  if (is.data.frame(new_data) && !(unnamed && ncol(new_data) == 1)) {
    column <- select_or_recall(new_data, score, "score", about$columns$score)
    return(read_rule_score(new_data[[column]], column, about))
  }
  if (!rlang::quo_is_null(score)) {
    abort_isoroc("`score` names a column, but `new_data` is not a data frame.")
  }
  read_rule_score(new_data, "new_data", about)
}

check_rule <- function(rule, arg = "rule") {
  check_given(rule, arg)
  if (is_rule(rule) && !has_one_score(rule)) {
    fault <- "`%s` must have two thresholds on one score, and %s has not."
    abort_isoroc(sprintf(fault, arg, rule_name(first_member(rule))))
  }
  is_plan <- inherits(rule, "isoroc_label_plan")
  makers <- c("`rule_reliable()` or another `rule_*()`", "`pick_rule(plan)`")
  check_result(rule, arg, "rule", makers[[1 + is_plan]])
}
