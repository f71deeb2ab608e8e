# A two-class rule in words.

# A goal's part of the facts: the rule's `name`, its `plural`, and `sentences`.
describe_goal <- function(goal, rule) UseMethod("describe_goal")

#' @export
facts_of.isoroc_rule <- function(x, digits = NULL, ...) {
  check_no_dots(...)
  about <- x$about
  goal <- describe_goal(x$goal, x)
  rule_facts(
    x,
    goal$name,
    goal$plural,
    new_document(design_block(x, digits), claims_block(x)),
    c(
      if (about$scored) describe_decisions(x, digits),
      if (is_randomised(x$zones)) {
        c(
          setting(describe_lots(x, digits)),
          caveat("Counts are expected counts.")
        )
      },
      goal$sentences,
      describe_f(x),
      describe_accuracy(x),
      describe_weighting(x),
      describe_step(x$goal),
      describe_count_error(x[["count_error"]])
    ),
    cells = if (about$scored) {
      ranges <- zone_ranges(x, digits, 1:2, " *")
      rlang::set_names(ranges, paste(bare_label(answer_names(x)[1:2]), "if"))
    },
    digits,
    legend = list_targets(x),
    score = score_name(about)
  )
}

design_block <- function(rule, digits) {
  about <- rule$about
  table <- design_table(rule)
  counts <- lapply(table[c("n_pos", "n_neg")], format_cells_of, rule)
  names(counts) <- truth_headings(labels_of(about), about$columns$truth)
  predictive <- replace(format_percent(table$predictive_value), 2, "")
  figures <- c(
    list(Share = format_percent(table$share)),
    if (has_counts(rule)) counts,
    list(`Predictive value` = predictive)
  )
  answers <- compact(rlang::list2(
    !!word("Answer") := bare_label(unname(zone_names(about))),
    !!score_title(about) := if (about$scored) {
      zone_ranges(rule, digits, c(1, 3, 2), " *")
    }
  ))
  table_block(
    c(answers, if (has_design(rule)) figures),
    length(answers),
    footnote = if (is_randomised(rule$zones)) "* By lot, as said below."
  )
}

describe_decisions <- function(rule, digits) {
  answers <- describe_answers(rule, digits)
  if (length(answers) == 0) {
    return(method(say("No {case} was classified.")))
  }
  method(say(
    "{Cases} were classified %s; %s left {unclassified}.",
    enumerate(answers),
    if (never_abstains(rule$zones)) "none was" else "the others were"
  ))
}

describe_f <- function(rule) {
  targets <- rule$goal$targets
  targets <- targets[!names(targets) %in% names(rule$goal$reach)]
  targets <- Filter(function(target) target$metric == "f", targets)
  if (length(targets) > 0 && has_design(rule)) {
    values <- vapply(
      targets,
      delivered_classified,
      0,
      rule$counts,
      rule$conditions
    )
    zones <- quoted(zone_names(rule$about)[target_sides(targets)])
    c(
      setting(say(
        "The F target counts {cases} left {unclassified} against recall."
      )),
      say(
        "On the {answered} {cases} alone, F is %s.",
        enumerate(paste(format_percent(values), "for", zones))
      )
    )
  }
}

# Equal precisions are how an accuracy is asked for (Theorem 9).
describe_accuracy <- function(rule) {
  targets <- rule$goal$targets
  asked <- are_alike(targets) && targets$pos$metric == "precision"
  if (asked && has_design(rule) && length(rule$goal$reach) < 2) {
    say(
      "The %s on the {answered} {cases} is %s.",
      mark_weighted("accuracy", "accuracy", rule$conditions),
      format_percent(
        measure_counts(rule$counts, rule$conditions)$accuracy,
        targets$pos$value
      )
    )
  }
}
