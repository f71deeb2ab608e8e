# A cascade's file: that of a two-class rule for its pathway, with stages in
# place of zones.

cascade_schema <- function() {
  pathway <- rule_schema()
  stage <- c(
    list(score = "text"),
    pathway[c("direction", "levels")],
    list(
      thresholds = numbers("pos", "neg"),
      passes = optional(numbers("low", "high")),
      price = optional(in_range("amount")),
      step = optional(in_range("positive")),
      counts = pathway$counts,
      abstention_alone = in_range("share")
    )
  )
  own <- c("direction", "levels", "scale", "zones", "counts", "count_error")
  c(
    list(
      stages = array_of(stage),
      cost_abstain = optional(in_range("positive"))
    ),
    pathway[!names(pathway) %in% own]
  )
}

# Its own inverse. In a file `low` is the lower number, whatever the direction.
orient_gate <- function(gate, about) {
  if (!is.null(gate) && about$direction == "lower") {
    gate[] <- 0 - rev(gate)
  }
  gate
}

cascade_to_fields <- function(rule) {
  fields <- rule_to_fields(rule)
  fields$columns$score <- NULL
  fields$cost_abstain <- rule$prices$abstention
  fields$stages <- lapply(seq_along(rule$stages), function(i) {
    stage <- rule$stages[[i]]
    about <- stage$about
    list(
      score = about$columns$score,
      direction = about$direction,
      levels = about$levels,
      thresholds = orient(thresholds_of(stage$zones), about),
      passes = orient_gate(stage$passes, about),
      price = rule$prices$stages[i],
      step = stage$step,
      counts = named_counts(rule$flow[i, , ]),
      abstention_alone = rule$alone[[i]]
    )
  })
  fields
}

cascade_from_fields <- function(fields) {
  each <- function(name) lapply(fields$stages, `[[`, name)
  scores <- unlist(each("score"))
  check_stages(scores)
  if (anyDuplicated(scores) > 0 || !is.null(each("passes")[[length(scores)]])) {
    stop("Each stage must have its own `score`, and the last no `passes`.")
  }
  check_choice(fields$goal$method, "goal.method", "reliable")
  counts <- do.call(rbind, each("counts"))
  as_positive(counts, "counts", zero = TRUE, several = TRUE)
  fields$counts <- colSums(counts)
  fields$direction <- "higher"
  fields$zones <- fixed_zones(1, 0)
  pathway <- rule_from_fields(fields)
  about <- pathway$about
  about$columns$score <- scores
  rule <- new_result(
    "cascade_rule",
    stages = Map(
      stage_from_fields,
      rlang::set_names(fields$stages, scores),
      list(about)
    ),
    goal = pathway$goal,
    conditions = pathway$conditions,
    prices = read_prices(unlist(each("price")), fields$cost_abstain, scores),
    about = about,
    alone = as_share(
      unlist(each("abstention_alone")),
      "abstention_alone",
      TRUE,
      TRUE,
      TRUE
    ),
    n_dropped = pathway$n_dropped,
    flow = array(counts[, table_cells], c(length(scores), 3, 2)),
    counts = pathway$counts
  )
  rule$certificate <- pathway$certificate
  format(rule)
  rule
}

stage_from_fields <- function(fields, about) {
  check_direction(fields$direction)
  about$direction <- fields$direction
  about["levels"] <- list(fields$levels)
  about$columns$score <- fields$score
  thresholds <- orient(fields$thresholds, about)
  zones <- fixed_zones(thresholds[["pos"]], thresholds[["neg"]])
  check_zones(zones, about)
  passes <- orient_gate(fields$passes, about)
  check_positions(passes, about)
  list(
    zones = zones,
    passes = passes,
    about = about,
    step = as_step(fields$step)
  )
}
