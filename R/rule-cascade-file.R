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
    fits = Negate(is_chain),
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

# A chain's file holds its rules whole. The rest follows from them, but for the
# figures on its own data and what it claims.
file_kind_chain <- function() {
  certificate <- certificate_schema()
  certificate$uncertified <- NULL
  target <- attr(goal_schema()$further_targets, "item")
  own <- list(
    stages = "texts",
    rules = "values",
    price = optional(in_range("amount", "numbers")),
    cost_abstain = optional(in_range("positive")),
    columns = columns_schema(NULL),
    abstention_alone = in_range("share", "numbers"),
    flow = in_range("amount", "numbers"),
    method = optional(one_of(c("manual", "reliable"))),
    targets = optional(array_of(target)),
    proved = optional(in_range("chance", "numbers")),
    certificate = optional(certificate)
  )
  list(
    class = "isoroc_cascade_rule",
    schema = c(own, sample_schema()),
    write = function(rule) {
      rule_to_fields(
        rule,
        stages = names(rule$stages),
        rules = lapply(rule$stages, encode_rule, file_kinds()),
        price = rule$prices$stages,
        cost_abstain = rule$prices$abstention,
        abstention_alone = rule$alone,
        flow = c(rule$flow),
        method = rule[["goal"]]$method,
        targets = rule[["goal"]]$targets
      )
    },
    read = chain_from_fields
  )
}

chain_from_fields <- function(fields) {
  rules <- lapply(seq_along(fields$rules), function(i) {
    decode_rule(fields$rules[[i]], file_kinds(), c("rules", i))
  })
  size <- length(rules)
  if (any(lengths(fields[c("stages", "abstention_alone")]) != size)) {
    stop("`stages` and `abstention_alone` must have a value for each rule.")
  }
  names(rules) <- fields$stages
  rule <- new_chain(rules, fields$price, fields$cost_abstain)
  is_binary <- has_positive_class(rule)
  fits <- length(fields$flow) == length(rule$flow) &&
    length(fields$proved) %in% c(0, n_answers(rule) * !is_binary) &&
    is_binary != is.null(fields$method)
  if (!fits) {
    stop("`flow`, `proved` and `method` must fit the rules.")
  }
  rule$flow[] <- fields$flow
  rule$alone <- fields$abstention_alone
  rule$about$sample <- sample_from_fields(fields)
  rule$about$columns$truth <- fields$columns$truth
  rule$n_dropped <- fields$n_dropped
  rule$goal <- if (is_binary) {
    goal_from_fields(list(
      method = fields$method,
      further_targets = fields$targets
    ))
  }
  rule$proved <- fields$proved
  rule$certificate <- certificate_from_fields(fields$certificate)
  with_flow_counts(rule)
}
