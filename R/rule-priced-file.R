# The file of a rule whose costs differ by row.

file_kind_priced <- function() {
  own <- list(
    scale = optional(one_of(names(scale_names))),
    steps = optional(list(
      chance = in_range("share", "numbers"),
      from = optional("numbers"),
      up_to = optional("numbers")
    )),
    total = optional(in_range("amount", "numbers")),
    cost_columns = "texts",
    costs = rlang::rep_named(table_cells, list(in_range("finite", "numbers")))
  )
  list(
    class = "isoroc_priced_rule",
    schema = c(score_schema(), own, aim_schema("priced"), sample_schema()),
    write = function(rule) {
      aim_to_fields(
        rule,
        steps = orient_steps(rule[["steps"]], rule$about),
        cost_columns = cost_columns(rule),
        costs = asplit(rule$row_costs, 2)
      )
    },
    read = priced_from_fields
  )
}

# Its own inverse.
orient_steps <- function(steps, about) {
  cuts <- lapply(steps[c("from", "up_to")], function(x) {
    orient(as.double(x), about)
  })
  if (!is.null(steps)) c(steps["chance"], cuts)
}

priced_from_fields <- function(fields) {
  rule <- aim_from_fields("priced_rule", fields, named_counts(rep(NA_real_, 6)))
  terms <- c("constant", fields$cost_columns)
  costs <- unlist(fields$costs) *
    rep(c(-1, 1, 1, 1, -1, 1), lengths(fields$costs))
  if (any(lengths(fields$costs) != length(terms)) || !isTRUE(all(costs >= 0))) {
    stop("`costs` must have a constant and each slope, and gain only if right.")
  }
  steps <- orient_steps(fields$steps, rule$about)
  sizes <- lengths(steps) + c(0, 1, 1)
  in_order <- !any(vapply(steps, function(x) is.unsorted(-x), NA))
  if (
    is.null(steps) == is.null(fields$scale) ||
      any(sizes != sizes[1], !isTRUE(in_order))
  ) {
    stop("There must be a `scale`, or `steps` in order with a cut between two.")
  }
  rule$about$scale <- fields$scale
  rule$row_costs <- `rownames<-`(do.call(cbind, fields$costs), terms)
  rule$total <- fields$total
  rule$steps <- steps
  rule
}
