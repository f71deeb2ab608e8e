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

# The mean `loss` with its limits. Rows of a zone and class whose losses are
# within a few percent share a cell, so that it is a ratio like any other. Each
# zone and class also has a cell for a heavy loss that the sample missed.
estimate_money <- function(merged, zone, loss, conditions, level) {
  own <- loss[cbind(seq_along(zone), merged$class)]
  alike <- new_table(zone, merged$class, sign(own), round(8 * log2(abs(own))))
  kind <- replace(vctrs::vec_group_id(unname(alike)), is.na(own), NA)
  first <- match(seq_len(max(kind, 0, na.rm = TRUE)), kind)
  labels <- merged$weight / (merged[["chance"]] %||% 1)
  mean_by <- function(x, weight, group, size) {
    sum_by(x * weight, group, size) / sum_by(weight, group, size)
  }
  heavy <- expand.grid(zone = unique(zone), class = 1:2, sign = c(1, -1))
  heavy$loss <- unlist(Map(
    rep(1:2, 2),
    rep(c(1, -1), each = 2),
    f = function(class, sign) {
      x <- pmax(sign * loss[, class], 0)
      sign * mean_by(x, x * merged$weight, zone, max(zone))[unique(zone)]
    }
  ))
  heavy <- heavy[!is.nan(heavy$loss), ]
  classes <- c(merged$class[first], heavy$class)
  losses <- c(mean_by(own, labels, kind, length(first)), heavy$loss)
  estimated <- estimate_cells(
    merge_again(merged, c("chance", "cluster"), zone = zone, class = kind),
    list(zone = heavy$zone, class = length(first) + seq_len(nrow(heavy)))
  )
  cells <- estimated$cells
  paid <- losses[cells$class]
  cells$class <- classes[cells$class]
  estimated$units$truth <- c(1L, classes + 1L)[estimated$units$truth]
  mix <- class_mix(conditions)
  each <- mix$each[cells$class]
  cost <- ratio("cost", paid * each, each, within_classes = mix$within_classes)
  found <- estimate_ratios(
    estimated,
    list(stack_ratios(list(cost), cells)),
    level
  )
  new_table(!!!found[c("estimate", "lower", "upper")])
}
