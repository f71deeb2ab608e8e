# Known chances of a label, in the query that merges a table's rows.

# The name of the column of chances, if there is one.
chance_column <- function(spec, table) {
  selection <- spec$columns$labelled_prob
  if (is_unset(selection)) {
    return(NULL)
  }
  formula <- selected_formula(selection, table$sample)
  if (length(all.vars(formula)) > 0) {
    abort_isoroc(
      "Chances cannot be estimated from a formula in a database.",
      i = "Put each row's chance in a column, and name it as `labelled_prob`.",
      i = "Or fetch the rows with `dplyr::collect()`."
    )
  }
  if (is.null(formula)) select_column(table$sample, selection, "labelled_prob")
}

# What merge_cases() groups `by` and `totals` for the chances. Those within 1%
# of each other merge, since every row may have its own. With `exact_chances`,
# those of labelled rows stay apart.
sql_chances <- function(source) {
  if (is.null(source$chance)) {
    return(NULL)
  }
  weight <- source$weight %||% "1"
  level <- sprintf("FLOOR(-100 * %s(q))", source$db$log)
  exact <- isTRUE(source$exact_chances)
  list(
    by = c(
      "SIGN(q)",
      if (exact) sql_case(c("y IS NOT NULL", "q > 0"), c("q", level)),
      # A hull needs only their sums, and whether they differ.
      if (!exact) sql_case("q > 0", sprintf("FLOOR(%s / 100)", level))
    ),
    totals = c(
      q_low = "MIN(q)",
      q_high = "MAX(q)",
      inverse = sprintf("SUM(%s)", sql_case("q >= 1e-12", paste(weight, "/ q")))
    )
  )
}

# The one chance by which each merged row stands for as much as its rows do.
merged_chances <- function(found, name) {
  low <- read_label_chances(as.double(found$q_low), name)
  high <- read_label_chances(as.double(found$q_high), name)
  mean <- as.double(found[["weight"]] %||% found$n) / as.double(found$inverse)
  ifelse(is.na(mean), low, pmin(pmax(mean, low), high))
}
