# A rule whose costs differ by row, in words.

#' @export
facts_of.isoroc_priced_rule <- function(x, digits = NULL, ...) {
  check_no_dots(...)
  about <- x$about
  is_chow <- is.null(x[["steps"]])
  size <- if (!is_chow) describe_size(x$total, x)
  columns <- enumerate(visible(reader_names(cost_columns(x))))
  name <- if (is_chow) "Chow's rule" else "Least-cost rule"
  lines <- cost_lines(x)
  new_facts(
    paste0(
      name,
      " with costs by row",
      c(say(" ({design data}: %s)", size), "")[[1]]
    ),
    thresholds_block(x),
    c(
      method(
        say(c(
          "Each {case} was given the {answer} of least expected cost, at its",
          "own costs, or was left {unclassified} if that cost less."
        )),
        cite = if (is_chow) "Chow, 1970" else "Tortorella, 2005"
      ),
      method(sprintf(
        "Each score's chance of being positive came from the ROC hull of %s.",
        size
      )),
      setting(paste0(capitalise(enumerate(lines)), ".")),
      caveat(sprintf(
        "The rule takes %s to tell nothing about the class that %s does not.",
        columns,
        score_name(about)
      )),
      scale_caveat(about),
      describe_conditions(x$conditions, about, FALSE),
      sample_sentences(x),
      advice("assess() shows what it costs.")
    ),
    plural = "rules with costs by row",
    cells = c(`Costs by` = columns, Size = size),
    score = score_name(about)
  )
}

# Such as "a false negative costs 2 + 0.5 * amount", for each that is not 0.
cost_lines <- function(rule) {
  costs <- abs(rule$row_costs)
  terms <- c("", paste(" *", visible(reader_names(cost_columns(rule)))))
  lines <- apply(costs, 2, function(x) {
    text <- paste0(format_number(x, 7), terms)
    paste(sub("^1 [*] ", "", text[x != 0]), collapse = " + ")
  })
  silent <- paste(word("an abstention"), c("on a positive", "on a negative"))
  if (lines[["up"]] == lines[["un"]]) {
    silent[[1]] <- word("an abstention")
    lines[["un"]] <- ""
  }
  starts <- c(
    fp = "a false positive costs",
    fn = "a false negative costs",
    rlang::set_names(paste(silent, "costs"), c("up", "un")),
    tp = "a true positive gains",
    tn = "a true negative gains"
  )
  paste(starts, lines[names(starts)])[nzchar(lines[names(starts)])]
}

# For each column, a power of ten at which it costs about the least constant.
typical_values <- function(rule) {
  costs <- abs(rule$row_costs)
  least <- min(costs[1, costs[1, ] > 0], Inf)
  values <- 10^floor(log10(least / apply(costs[-1, , drop = FALSE], 1, max)))
  replace(values, !is.finite(values) | values == 0, 1)
}

# The rule on one score that it is, where its columns have these `values`.
rule_at_costs <- function(rule, values) {
  steps <- rule[["steps"]]
  zones <- if (is.null(steps)) {
    costs <- colSums(rule$row_costs * c(1, values))
    conditions <- list(cost_fp = costs[["fp"]], cost_fn = costs[["fn"]])
    prior <- rule$conditions$prevalence %||% prop.table(rule[["total"]])[1]
    goal <- list(extra_costs = costs)
    chow_zones(goal, conditions, rule$about$scale, prior)
  } else {
    inputs <- new_table(chance = steps$chance, !!!values)
    answer <- cpp_cheapest_answers(inputs, cost_forms(rule), NULL, 1)
    from <- c(NA, steps$from, -Inf)[[sum(answer == 1) + 1]]
    up_to <- c(NA, rev(steps$up_to), Inf)[[sum(answer == 2) + 1]]
    fixed_zones(from, if (all(answer != 3) && is.finite(from)) from else up_to)
  }
  method <- if (is.null(steps)) "chow" else "manual"
  own <- bare_rule(zones, new_goal(method), rule$conditions, rule$about)
  with_short_thresholds(own)
}

describe_held <- function(values) {
  held <- paste(
    visible(reader_names(names(values))),
    "at",
    format_count(values)
  )
  if (length(values) > 1) sprintf("With %s.", enumerate(held[-1]))
}

thresholds_block <- function(rule) {
  values <- typical_values(rule)
  amounts <- values[[1]] * 10^(0:4)
  ranges <- vapply(amounts, FUN.VALUE = character(2), function(amount) {
    own <- rule_at_costs(rule, replace(values, 1, amount))
    text <- zone_ranges(own, NULL, 1:2)
    replace(text, is.infinite(thresholds_of(own$zones)), "always")
  })
  columns <- list(format_count(amounts), ranges[1, ], ranges[2, ])
  names(columns) <- c(
    visible(reader_names(names(values)[[1]])),
    paste(bare_label(answer_names(rule)[1:2]), "if", score_title(rule$about))
  )
  table_block(
    columns,
    left = 3,
    footnote = describe_held(values),
    caption = "The thresholds at some values of the costs."
  )
}
