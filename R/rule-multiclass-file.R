# The file of Chow's rule for more than two classes.

file_kind_chow <- function() {
  row <- "numbers"
  list(
    class = "isoroc_multiclass_rule",
    schema = list(labels = "texts", costs = array_of(row), cost_abstain = row),
    write = chow_to_fields,
    read = chow_from_fields
  )
}

chow_to_fields <- function(rule) {
  rows <- asplit(rule$costs, 1)
  last <- length(rows)
  labels <- answer_labels(rule)
  list(labels = labels, costs = rows[-last], cost_abstain = rows[[last]])
}

chow_from_fields <- function(fields) {
  size <- length(fields$labels)
  sizes <- lengths(c(fields[c("costs", "cost_abstain")], fields$costs))
  if (size < 3 || any(sizes != size)) {
    stop("There must be three or more `labels`, and costs for each.")
  }
  costs <- do.call(rbind, fields$costs)
  rule_chow(fields$cost_abstain, labels = fields$labels, costs = costs)
}
