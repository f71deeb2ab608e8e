# The layout of a two-class rule's file. Version 2 only adds to version 1.

# The fields that each goal cannot do without.
goal_needs <- list(
  reliable = "targets",
  manual = NULL,
  min_cost = c("extra_costs", "pays"),
  chow = c("extra_costs", "pays"),
  bounded = c("limit", "ties"),
  cutoff = "criterion"
)

rule_schema <- function(version = 2) {
  new <- function(...) if (version >= 2) list(...)
  amount <- optional(in_range("amount"))
  counts <- numbers("tp", "fp", "tn", "fn", "up", "un", each = amount)
  zone <- numbers("threshold", "sure", chance = in_range("chance"))
  target_names <- c(sides, if (version >= 2) outer(sides, 2:6, paste0))
  by_target <- optional(numbers(unname(target_names), absent = TRUE))
  metrics <- setdiff(metrics_with("core"), if (version < 2) c("ppv", "npv"))
  target <- list(
    metric = one_of(metrics),
    value = in_range("positive"),
    alpha = amount,
    m = amount,
    m_hat = amount
  )
  methods <- setdiff(names(goal_needs), if (version < 2) "cutoff")
  c(
    list(
      direction = one_of(c("higher", "lower")),
      levels = optional("texts"),
      scale = optional(one_of(names(scale_names))),
      classes = list(pos = "texts", neg = "texts"),
      class_order = optional("texts"),
      columns = c(
        list(
          truth = optional("text"),
          score = optional("text"),
          weights = optional("text")
        ),
        new(cluster = optional("text"))
      ),
      zones = list(pos = zone, neg = zone),
      conditions = list(
        prevalence = optional(in_range("prevalence")),
        cost_fp = in_range("positive"),
        cost_fn = in_range("positive"),
        skew = optional(in_range("positive"))
      ),
      goal = c(
        list(
          method = one_of(methods),
          targets = optional(list(
            pos = optional(target),
            neg = optional(target)
          )),
          extra_costs = optional(numbers("tp", "tn", "up", "un")),
          limit = optional(numbers(
            "abstention",
            "cost_classified",
            absent = TRUE
          )),
          confidence = optional(in_range("confidence")),
          approximate = optional("texts"),
          case = optional("number"),
          reach = by_target,
          needed = by_target,
          uncertified = optional(list(counts = counts, abstention = "number")),
          pays = optional("flag"),
          allowed = optional("number"),
          least_cost = optional("number"),
          ties = optional(numbers("pos", "neg", absent = TRUE))
        ),
        new(
          further_targets = optional(array_of(c(
            list(side = one_of(unname(sides))),
            target
          ))),
          criterion = optional(one_of(c("cost", "youden", "target"))),
          step = optional(in_range("positive")),
          least_abstention = optional("number"),
          joint = optional(in_range("several")),
          picked_from = optional(in_range("several")),
          picked_risk = optional("number")
        )
      ),
      counts = counts,
      count_error = optional(in_range("chance")),
      sampling = one_of(samplings),
      n_dropped = in_range("amount")
    ),
    new(n_clusters = optional(in_range("amount")))
  )
}
