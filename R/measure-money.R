# What the cases cost, where that differs by row.

cost_keys <- function(columns) sprintf("cost:%s", columns)

loss_keys <- function(rule) sprintf("loss_%d_%s", rule, sides)

# The keys of a count, with what each rule's zone costs a row if it is of either
# class. All `rules` are charged the costs of the first that has some.
with_losses <- function(keys, zones, rules) {
  payer <- Find(function(rule) !is.null(row_costs_of(rule)), rules)
  columns <- do.call(cbind, c(1, keys[cost_keys(cost_columns(payer))]))
  keys <- keys[!startsWith(names(keys), cost_keys(""))]
  for (i in seq_along(rules)[!is.null(payer) && is.null(keys[["time"]])]) {
    costs <- columns %*% row_costs_of(payer)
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

# What a case in each `zone` pays for the stages that it reaches, and for the
# `silence` of them all.
prices_paid <- function(rule, zone, silence = rule[["prices"]]$abstention) {
  ends <- zone_parts(zone, rule)
  stages <- cumsum(rule[["prices"]]$stages %||% double(max(ends$stage, 1)))
  stages[ends$stage] + (ends$answer == n_answers(rule)) * (silence %||% 0)
}

# What the `rule` with this `number` loses on each merged row if it is of either
# class: the costs by row, which price an abstention too, and the stages'
# prices.
losses_of <- function(merged, rule, number = 1) {
  zone <- merged[[zone_columns(number)[[number]]]]
  if (has_losses(merged)) {
    as.matrix(merged[loss_keys(number)]) + prices_paid(rule, zone, NULL)
  } else if (!is.null(rule[["prices"]]$stages)) {
    matrix(prices_paid(rule, zone), nrow(merged), 2)
  }
}

has_losses <- function(merged) all(loss_keys(1) %in% names(merged))
