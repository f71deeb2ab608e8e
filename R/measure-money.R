# What the cases cost, where that differs by row.

cost_keys <- function(columns) sprintf("cost:%s", columns)

loss_keys <- function(rule) sprintf("loss_%d_%s", rule, sides)

# The keys of a count, with what each rule's zone costs a row if it is of either
# class. All `rules` are charged the costs of the first that has some.
with_losses <- function(keys, zones, rules) {
  payer <- Find(function(rule) !is.null(rule[["row_costs"]]), rules)
  columns <- do.call(cbind, c(1, keys[cost_keys(cost_columns(payer))]))
  keys <- keys[!startsWith(names(keys), cost_keys(""))]
  for (i in seq_along(rules)[!is.null(payer) && is.null(keys[["time"]])]) {
    costs <- columns %*% payer$row_costs
    cell <- cbind(
      seq_along(zones[[i]]),
      zone_parts(zones[[i]], rules[[i]])$answer
    )
    keys[loss_keys(i)] <- list(costs[, 1:3][cell], costs[, 4:6][cell])
  }
  keys
}

without_losses <- function(merged) {
  is_loss <- startsWith(names(merged), "loss_")
  if (any(is_loss)) pool_rows(list(merged[!is_loss])) else merged
}

# Of the `rule` with this number, for each merged row and class; or NULL.
losses_of <- function(merged, rule) {
  if (all(loss_keys(rule) %in% names(merged))) {
    as.matrix(merged[loss_keys(rule)])
  }
}
