# A cascade in words.

#' @export
facts_of.isoroc_cascade_rule <- function(x, digits = NULL, ...) {
  check_no_dots(...)
  names <- stage_names(x)
  shares <- shares_reaching(x)
  reached <- format_percent(shares)
  rule_facts(
    x,
    certified_name(x, sprintf("cascade of %d stages", length(names))),
    "cascades",
    new_document(stages_block(x), claims_block(x), alone_block(x)),
    c(
      method(say(
        "{Cases} went through a cascade of %d stages.",
        length(names)
      )),
      if (is_chain(x)) describe_chain(x) else describe_designed(x, names),
      describe_cheaper_alone(x),
      if (has_design(x)) {
        method(say(
          "Of the {cases} in the {design data}, %s.",
          enumerate(paste(reached, "reached", names)[-1], max = 10)
        ))
      }
    ),
    rlang::set_names(reached, paste("Reach stage", seq_along(reached)))[-1],
    digits,
    legend = list_targets(x)
  )
}

describe_designed <- function(rule, names) {
  steps <- lapply(rule$stages, `[[`, "step")
  aim <- c(
    "The thresholds were chosen to lower the cost of {a case}, subject to %s",
    "over the whole pathway."
  )
  split <- c(
    "About %s of the {cases}, drawn at random, chose the earlier stages, and",
    "the others certified the pathway."
  )
  c(
    describe_stages(rule, names),
    describe_gates(rule, names),
    method(say(aim, describe_claimed(rule))),
    if (!is.null(rule$goal[["n_plans"]]) && has_promise(rule)) {
      method(say(c(
        "The earlier stages' thresholds were set by rank, each using a part of",
        "the errors that the guarantee allows, and all the {cases} certified",
        "the pathway."
      )))
    } else if (has_promise(rule)) {
      # Stored rules that do not say took a fifth.
      share <- format_percent(rule$goal[["choosing_share"]] %||% 0.2)
      setting(say(split, share))
    },
    describe_step(list(step = unlist(steps)), names[lengths(steps) > 0]),
    describe_cascade_prices(rule)
  )
}

describe_chain <- function(rule) {
  prices <- lapply(rule$prices, format_number, 7)
  stages <- enumerate(prices$stages, max = 10)
  c(
    method(say("Those left {unclassified} went on to the next stage.")),
    describe_parts(rule),
    setting(sprintf("The stages cost %s.", stages[length(prices) > 0])),
    setting(say("{An abstention} costs %s.", prices$abstention)),
    if (length(prices) > 0 && length(cost_columns(rule)) > 0) {
      caveat(
        "Costs here are those prices alone: assess() adds the costs by row."
      )
    },
    if (!has_design(rule) && !all(is.na(rule$alone))) {
      caveat(say("A rule's figures are from its own {design data}."))
    },
    if (!has_design(rule)) advice("assess() shows how the whole pathway does."),
    if (is_certified(rule)) {
      c(
        setting(
          "The guarantee follows from the rules' own, whose risks add up."
        ),
        if (!is.null(sample_of(rule)$lacking)) {
          caveat("It leaves out the rows that wait for a later score.")
        }
      )
    },
    if (!is_certified(rule) && any(vapply(rule$stages, has_promise, NA))) {
      c(
        caveat(
          "What is certified of a rule alone does not hold for the chain."
        ),
        advice("?chain_rules says how to certify each stage for its own cases.")
      )
    }
  )
}

# Each rule's own methods and settings, but not what it promises by itself, nor
# what the chain says of its own cases.
describe_parts <- function(rule) {
  said <- if (has_design(rule)) sample_sentences(rule)
  unlist(unname(Map(rule$stages, stage_names(rule), f = function(stage, name) {
    text <- paragraphs_in(facts_of(stage), "methods")[[1]]$text
    text <- text[!text %in% said]
    text <- text[order(match(tag_of(text), tag_of(text)))]
    # A place shows the sentences of some tags only.
    first <- !duplicated(tag_of(text))
    replace(text, first, sprintf("For %s: %s", name, text[first]))
  })))
}

stages_block <- function(rule) {
  table <- tidy(rule)
  counts <- stage_counts(rule)
  right <- rowSums(counts[names(counts) %in% c("tp", "tn", "n_right")])
  ranges <- if (all(vapply(stage_rules(rule), has_one_score, NA))) {
    own <- asplit(matrix(zone_ranges(rule), 3)[1:2, ], 1)
    rlang::set_names(own, paste(bare_label(answer_names(rule)[1:2]), "if"))
  }
  figures <- rlang::list2(
    Reached = format_percent(table$reached),
    !!word("Answered") := format_percent(table$answered),
    Right = format_count(right),
    Wrong = format_count(rowSums(counts) - right)
  )
  known <- if (has_design(rule)) {
    TRUE
  } else if (!is.na(table$reached[[2]])) {
    1
  }
  ranges <- ranges %||% list(Rule = vapply(stage_rules(rule), rule_name, ""))
  table_block(
    c(list(Stage = stage_titles(rule)), lapply(ranges, c), figures[known]),
    left = 1 + length(ranges),
    caption = say("The stages, with shares of all the {cases}.")
  )
}

describe_stages <- function(rule, names) {
  stages <- vapply(seq_along(names), FUN.VALUE = "", function(i) {
    answers <- describe_answers(rule, NULL, i)
    if (length(answers) > 0) {
      sprintf("Stage %d classified them %s.", i, enumerate(answers))
    } else {
      sprintf("Stage %d, %s, classified none.", i, names[[i]])
    }
  })
  method(c(
    stages,
    say("Those left {unclassified} went on to the next stage.")
  ))
}

# Where there is more to going on than getting no answer.
describe_gates <- function(rule, names) {
  branches <- branches_of(rule)
  gates <- branches[branches$zone %% 3 == 0 & !is.na(branches$threshold), ]
  gates <- gates[gates$node %in% gates$node[gates$live], ]
  tests <- split(
    rev(branch_tests(gates, rule, opposite = TRUE)),
    rev(gates$node)
  )
  final <- max(branches$node)
  setting(c(
    say(
      "The stage %s passes {a case} on only if %s.",
      names[as.integer(names(tests))],
      vapply(tests, paste, "", collapse = " and ")
    ),
    if (final < length(names)) {
      sprintf(
        "Nothing passes beyond %s, since that would gain nothing.",
        names[[final]]
      )
    }
  ))
}

alone_block <- function(rule) {
  table <- tidy(rule)
  summary <- glance(rule)
  costs <- c(summary$cost, table$cost_alone)
  if (all(is.na(c(summary$abstention, costs)))) {
    return(NULL)
  }
  table_block(
    compact(rlang::list2(
      !!(if (is_chain(rule)) "Compared" else "For these targets") := c(
        "the cascade",
        paste(stage_titles(rule), "alone")
      ),
      !!word("Abstains") := format_percent(
        c(summary$abstention, table$abstention_alone)
      ),
      !!say("Cost of {a case}") := if (!all(is.na(costs))) format_number(costs)
    )),
    caption = "The cascade beside a rule on each score alone."
  )
}

describe_cascade_prices <- function(rule) {
  prices <- rule$prices
  used <- format_number(design_prices(prices, length(rule$stages)), 7)
  last <- length(used)
  stages <- enumerate(used[-last], max = 10)
  taken <- "The design took the stages to cost %s, and {an abstention} %s."
  if (is.null(prices$stages)) {
    own <- advice("Give your own `price` and `cost_abstain`.")
    return(c(setting(say(taken, stages, used[[last]])), own))
  }
  given <- "The stages cost %s, and {an abstention} costs %s."
  c(
    setting(say(given, stages, used[[last]])),
    if (is.null(prices$abstention)) {
      unpaid <- "That last price is assumed, and the cost of {a case} omits it."
      c(setting(say(unpaid)), advice("Give your own `cost_abstain`."))
    }
  )
}

describe_cheaper_alone <- function(rule) {
  table <- tidy(rule)
  prices <- design_prices(rule$prices, nrow(table))
  stages <- prices[seq_len(nrow(table))]
  silence <- prices[[nrow(table) + 1]]
  alone <- stages + silence * table$abstention_alone
  own <- sum(stages * table$reached, silence * table$abstention)
  is_priced <- !is_chain(rule) || !is.null(rule$prices$abstention)
  if (is_priced && any(alone < own * (1 - 1e-9), na.rm = TRUE)) {
    best <- stage_names(rule)[[which.min(alone)]]
    c(
      caveat("At those prices,", best, "alone is cheaper than the cascade."),
      if (!is_chain(rule)) advice("rule_reliable() gives a rule on one score.")
    )
  }
}
