# A cascade in words.

#' @export
facts_of.isoroc_cascade_rule <- function(x, digits = NULL, ...) {
  check_no_dots(...)
  names <- vapply(input_abouts(x), score_name, "")
  reached <- format_percent(shares_reaching(x))
  rule_facts(
    x,
    certified_name(x, sprintf("cascade of %d stages", length(names))),
    "cascades",
    new_document(stages_block(x), claims_block(x), alone_block(x)),
    c(
      describe_stages(x, names),
      describe_gates(x, names),
      method(
        say(
          c(
            "The thresholds were chosen to lower the cost of {a case},",
            "subject to %s over the whole pathway."
          ),
          describe_claimed(x)
        )
      ),
      if (has_promise(x)) {
        setting(say(c(
          "A random fifth of the {cases} chose the earlier stages, and the",
          "others certified the pathway."
        )))
      },
      describe_steps(x),
      describe_cascade_prices(x),
      describe_cheaper_alone(x),
      method(say(
        "Of the {cases} in the {design data}, %s.",
        enumerate(paste(reached, "reached", names)[-1], max = 10)
      ))
    ),
    rlang::set_names(reached, paste("Reach stage", seq_along(reached)))[-1],
    digits,
    legend = list_targets(x)
  )
}

stages_block <- function(rule) {
  table <- tidy(rule)
  titles <- paste(bare_label(answer_names(rule)), "if")
  ranges <- matrix(zone_ranges(rule), 3)
  table_block(
    rlang::list2(
      Stage = stage_titles(rule),
      !!titles[[1]] := ranges[1, ],
      !!titles[[2]] := ranges[2, ],
      Reached = format_percent(table$reached),
      !!word("Answered") := format_percent(table$answered),
      Right = format_count(table$tp + table$tn),
      Wrong = format_count(table$fp + table$fn)
    ),
    left = 3,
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
    say("{Cases} went through a cascade of %d stages.", length(names)),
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

describe_steps <- function(rule) {
  stepped <- Filter(function(stage) !is.null(stage$step), rule$stages)
  steps <- vapply(stepped, FUN.VALUE = "", function(stage) {
    paste(format_number(stage$step, 15), "for", score_name(stage$about))
  })
  if (length(steps) > 0) {
    listed <- enumerate(steps, max = 10)
    setting(sprintf("The thresholds are multiples of %s.", listed))
  }
}

alone_block <- function(rule) {
  table <- tidy(rule)
  summary <- glance(rule)
  table_block(
    compact(rlang::list2(
      `For these targets` = c(
        "the cascade",
        paste(stage_titles(rule), "alone")
      ),
      !!word("Abstains") := format_percent(
        c(summary$abstention, table$abstention_alone)
      ),
      !!say("Cost of {a case}") := if (!is.na(summary$cost)) {
        format_number(c(summary$cost, table$cost_alone))
      }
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
  best <- score_name(rule$stages[[which.min(alone)]]$about)
  if (min(alone) < own * (1 - 1e-9)) {
    c(
      caveat("At those prices,", best, "alone is cheaper than the cascade."),
      advice("rule_reliable() gives a rule on one score.")
    )
  }
}
