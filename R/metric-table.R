# All that R knows of each metric. metric.h has its half-plane, under the name
# `core`, and claim.h the bound that certifies it.

# * `on`: the sides on which it can be a target.
# * `share`: it runs from 0 to 1, and prints as a percentage.
# * `weighted`: with unequal costs, it counts each case by its cost.
# * `any_mix`: it is the same at any prevalence.
# * `one_rate`: it is the error rate of one class, and so names its own side.
# * `parameters`: the fields of a target that go with it. The core takes the
#   first that is there, and a label shows the last.
# * `at_most`: it is a limit.
new_metric <- function(
  label,
  core = if (!is.null(on)) label,
  on = c("pos", "neg"),
  share = TRUE,
  weighted = FALSE,
  one_rate = FALSE,
  any_mix = one_rate,
  parameters = NULL,
  at_most = FALSE
) {
  as.list(environment())
}

metric_table <- list(
  precision = new_metric("precision", weighted = TRUE),
  ppv = new_metric("PPV", "precision", "pos"),
  npv = new_metric("NPV", "precision", "neg"),
  f = new_metric("F", "f", weighted = TRUE, parameters = "alpha"),
  m_estimate = new_metric(
    "m-estimate",
    "m_estimate",
    weighted = TRUE,
    parameters = c("m_hat", "m")
  ),
  specificity = new_metric("specificity", on = "pos", one_rate = TRUE),
  sensitivity = new_metric(
    "sensitivity",
    "specificity",
    "neg",
    one_rate = TRUE
  ),
  likelihood_ratio = new_metric(
    "likelihood ratio",
    "likelihood_ratio",
    share = FALSE,
    any_mix = TRUE
  ),
  accuracy = new_metric("accuracy", on = NULL, weighted = TRUE),
  abstention = new_metric("{abstention}", on = NULL, at_most = TRUE),
  cost_classified = new_metric(
    "cost per {answer}",
    on = NULL,
    share = FALSE,
    at_most = TRUE
  ),
  cost = new_metric("cost", on = NULL, share = FALSE, at_most = TRUE)
)

# The names of the metrics that have a property.
metrics_with <- function(property) {
  has <- function(value) !is.null(value) && !isFALSE(value)
  names(Filter(has, lapply(metric_table, `[[`, property)))
}

metric_of <- function(target) metric_table[[target$metric]]

is_ratio <- function(target) !metric_of(target)$share

is_one_rate <- function(metric) metric %in% metrics_with("one_rate")

# `ids` start with the name of a metric, as "cost_classified" does.
is_share <- function(ids) {
  others <- setdiff(names(metric_table), metrics_with("share"))
  !vapply(ids, function(id) any(startsWith(id, others)), NA, USE.NAMES = FALSE)
}

is_cost_weighted <- function(metric, conditions) {
  metric %in% metrics_with("weighted") & !has_equal_costs(conditions)
}

# `text` starts with the metric's name.
mark_weighted <- function(text, metric, conditions) {
  paste0(if (is_cost_weighted(metric, conditions)) "cost-weighted ", text)
}

parameters_of <- function(target) {
  parameters <- metric_of(target)$parameters
  target[parameters[parameters %in% names(target)]]
}

metric_label <- function(target) {
  parameter <- utils::tail(parameters_of(target), 1)
  paste0(
    if (target$metric == "precision") {
      word("precision")
    } else {
      say(metric_of(target)$label)
    },
    sprintf(" (%s = %s)", names(parameter), format_number(unlist(parameter), 4))
  )
}

format_metric <- function(value, target) {
  if (is_share(target$metric)) {
    format_percent(value, target$value)
  } else {
    format_number(value)
  }
}
