# A cascade's file: that of a two-class rule, with stages in place of zones.

file_kind_cascade <- function() {
  stage <- list(
    thresholds = numbers(unname(sides), optional("number")),
    passes = optional(numbers(c("low", "high"), optional("number"))),
    price = optional(in_range("amount")),
    step = optional(in_range("positive")),
    counts = counts_schema(),
    abstention_alone = in_range("share")
  )
  own <- list(
    stages = array_of(c(score = "text", score_schema(), stage)),
    cost_abstain = optional(in_range("positive"))
  )
  list(
    class = "isoroc_cascade_rule",
    schema = c(own, aim_schema("reliable"), sample_schema()),
    write = cascade_to_fields,
    read = cascade_from_fields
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
  stages <- Map(rule$stages, seq_along(rule$stages), f = function(stage, i) {
    rule_to_fields(
      stage,
      score = stage$about$columns$score,
      thresholds = orient(thresholds_of(stage$zones), stage$about),
      passes = orient_gate(stage$passes, stage$about),
      price = rule$prices$stages[i],
      counts = named_counts(rule$flow[i, , ]),
      abstention_alone = rule$alone[[i]]
    )
  })
  rule$about$columns$score <- NULL
  aim_to_fields(rule, stages = stages, cost_abstain = rule$prices$abstention)
}

cascade_from_fields <- function(fields) {
  each <- function(name) lapply(fields$stages, `[[`, name)
  scores <- unlist(each("score"))
  check_stages(scores)
  if (anyDuplicated(scores) > 0 || !is.null(each("passes")[[length(scores)]])) {
    stop("Each stage must have its own `score`, and the last no `passes`.")
  }
  counts <- do.call(rbind, each("counts"))
  check_design_counts(counts)
  rule <- aim_from_fields("cascade_rule", fields, colSums(counts))
  rule$about$columns$score <- scores
  stages <- lapply(fields$stages, stage_from_fields, rule$about)
  rule$stages <- rlang::set_names(stages, scores)
  rule$prices <- read_prices(unlist(each("price")), fields$cost_abstain, scores)
  rule$alone <- unlist(each("abstention_alone"))
  rule$flow <- array(counts[, table_cells], c(length(scores), 3, 2))
  rule
}

stage_from_fields <- function(fields, about) {
  about[c("direction", "levels")] <- fields[c("direction", "levels")]
  about$unit_range <- fields$unit_range
  about$columns$score <- fields$score
  zones <- fixed_zones(fields$thresholds[["pos"]], fields$thresholds[["neg"]])
  zones <- zones_from_fields(zones, about)
  passes <- orient_gate(fields$passes, about)
  check_positions(passes, about)
  list(zones = zones, passes = passes, about = about, step = fields$step)
}
