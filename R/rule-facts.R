# The facts that every rule from data has. A kind adds its `name`, its `tables`
# and `sentences`, and its own `cells`. `summary` is its glance().
rule_facts <- function(
  rule,
  name,
  plural,
  tables,
  sentences,
  cells,
  digits = NULL,
  legend = NULL,
  score = NULL,
  summary = glance(rule)
) {
  check_count(digits %||% 1, "digits", max = 22)
  delayedAssign("size", describe_size(design_counts(rule), rule))
  designed <- has_design(rule)
  new_facts(
    paste0(name, if (designed) say(" ({design data}: %s)", size)),
    tables,
    new_document(
      paragraph(
        if (designed) describe_outcome(rule, summary),
        sentences,
        if (designed) describe_design(rule, summary, size),
        if (has_positive_class(rule)) {
          describe_conditions(rule$conditions, rule$about, designed)
        },
        sample_sentences(rule),
        describe_rounding(rule, digits)
      ),
      paragraph(describe_shortfall(rule)),
      paragraph(describe_promise(rule), own_lines = is_certified(rule))
    ),
    plural,
    c(
      cells,
      rule_cells(rule, summary),
      Certified = if (is_certified(rule)) certified_part(rule)
    ),
    c(
      legend,
      if (has_positive_class(rule)) {
        say(
          "Missed is the share of %s {cases} that a rule wrongly {rules out}.",
          quoted(class_names(rule$about)[["pos"]])
        )
      },
      if (has_promise(rule)) {
        describe_certified(rule, "what is certified holds", TRUE)
      }
    ),
    score = score,
    limits = pool_caveat(rule)
  )
}

# Such as "Certified cascade", from "cascade".
certified_name <- function(rule, name, otherwise = name) {
  capitalise(if (has_promise(rule)) paste("certified", name) else otherwise)
}

describe_design <- function(rule, summary, size) {
  restated <- !is.null(rule[["conditions"]]$prevalence)
  method(say(
    "In the {design data} (%s%s), %s%s were left {unclassified}.",
    size,
    if (restated) ", weighted to the stated prevalence" else "",
    if (is.null(rule[["count_error"]])) "" else "about ",
    say("%s of the {cases}", format_percent(summary$abstention))
  ))
}

describe_outcome <- function(rule, summary) {
  abstention <- summary$abstention
  uncertified <- rule[["certificate"]]$uncertified$abstention
  c(
    say(
      "It {abstains on} %s of the {cases}%s.",
      if (isTRUE(abstention == 0)) "none" else format_percent(abstention),
      if (isTRUE(uncertified != abstention)) {
        sprintf(" (%s without the guarantee)", format_percent(uncertified))
      } else {
        ""
      }
    ),
    if (has_positive_class(rule)) {
      describe_ruled_out(rule, 1 - summary$sensitivity)
    } else if (!is.na(summary$accuracy)) {
      sprintf(
        "Of its answers, %s are right.",
        format_percent(summary$accuracy)
      )
    }
  )
}

describe_ruled_out <- function(rule, share) {
  positive <- quoted(class_names(rule$about)[["pos"]])
  counts <- format_count(c(rule$counts[["fn"]], count_totals(rule$counts)))
  share <- format_percent(share[!is.na(share)])
  if (counts_cases(rule)) {
    template <- "It wrongly {rules out} %s of the %s %s {cases} (%s)."
    say(template, counts[[1]], counts[[2]], positive, share)
  } else {
    by <- if (has_estimated_counts(rule)) "By estimate, it" else "By weight, it"
    start <- if (is_weighted(rule)) by else "It"
    say("%s wrongly {rules out} %s of the %s {cases}.", start, share, positive)
  }
}

rule_cells <- function(rule, summary) {
  binary <- has_positive_class(rule)
  priced <- c(rule[["goal"]]$extra_costs, rule[["prices"]]$stages)
  c(
    rlang::set_names(format_percent(summary$abstention), word("Abstains")),
    PPV = if (binary) format_percent(summary$ppv),
    NPV = if (binary) format_percent(summary$npv),
    Missed = if (binary) format_percent(1 - summary$sensitivity),
    Accuracy = if (!binary) {
      format_percent(summary$accuracy, rule[["accuracy"]])
    },
    Cost = if (!is.null(priced)) format_number(summary$cost),
    `Cost an answer` = if (!is.null(rule[["goal"]]$limit)) {
      format_number(summary$cost_classified)
    }
  )
}

# What of a rule is certified, in a word.
certified_part <- function(rule) {
  claims <- claims_of(rule)
  attained <- is_attained(claims)
  answers <- unique(claims$answer[attained])
  if (!any(attained)) {
    "nothing"
  } else if (all(attained)) {
    "in full"
  } else if (length(answers) == 1 && !anyNA(claims$answer)) {
    paste(bare_label(answer_names(rule)[[answers]]), "only")
  } else {
    "in part"
  }
}

# For a set, whose rows have no table of targets.
list_targets <- function(rule) {
  claims <- claims_of(rule)
  targets <- claimed_targets(claims, rule)
  zones <- character(length(targets))
  zones[!is.na(claims$side)] <- for_zones(rule$goal$targets, rule$about)
  groups <- format_count(rule[["goal"]][["pool"]][["groups"]])
  together <- sprintf(" for the %s groups that were designed together", groups)
  zones[is.na(claims$side)] <- c(together, "")[[1]]
  sprintf("Target%s: %s.", zones, describe_targets(targets, rule))
}
