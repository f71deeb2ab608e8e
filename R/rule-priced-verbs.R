# The verbs of a rule whose costs differ by row.

#' @export
rule_name.isoroc_priced_rule <- function(rule) "a rule with costs by row"

#' @export
read_inputs.isoroc_priced_rule <- function(rule, new_data, score) {
  columns <- rlang::set_names(cost_columns(rule))
  if (!is.data.frame(new_data)) {
    wanted <- paste("a data frame with", enumerate(backtick(columns)))
    abort_must("new_data", wanted, new_data)
  }
  scores <- column_scores(new_data, score, rule$about)
  check_scale(scores, rule$about)
  costs <- lapply(columns, read_cost_column, new_data, scores)
  vctrs::new_data_frame(c(list(score = scores), costs))
}

# A row without a score needs no cost.
read_cost_column <- function(column, data, scores) {
  check_column(data, column, paste("~", column))
  x <- unwrap(data[[column]], column)
  if (!is.numeric(x) && !is.logical(x)) {
    abort_must(column, "costs, as numbers", x)
  }
  x <- as.double(x)
  ends <- cpp_extremes(x, thread_count())
  suspect <- anyNA(x) || ends[[1]] < 0 || ends[[2]] == Inf
  bad <- if (suspect) which(!(is.finite(x) & x >= 0) & !is.na(scores))
  if (length(bad) > 0) {
    abort_isoroc(
      sprintf("`%s` must be finite costs of 0 or more.", column),
      x = sprintf(
        "%s not; the first is %s, in row %d.",
        count_of(length(bad), "is", "are"),
        describe_value(x[[bad[[1]]]]),
        bad[[1]]
      ),
      i = "Give those rows a cost, or leave them out."
    )
  }
  x
}

# The CostForms of row_costs.h, in rows. A hair gives a tie to answering, in any
# engine; and then to negative, but for Chow's rule.
cost_forms <- function(rule) {
  costs <- rule$row_costs
  above <- function(cell, right) costs[, cell] - costs[, right]
  fp <- above("fp", "tn")
  fn <- above("fn", "tp")
  up <- above("up", "tp")
  un <- above("un", "tn")
  less <- 1 - 1e-12
  rbind(
    (fp + fn) * if (is.null(rule$about$scale)) less else 1 / less,
    fp,
    (fp - un + up) * less,
    up,
    (fn - up + un) * less,
    un
  )
}

#' @export
derive_inputs.isoroc_priced_rule <- function(rule, inputs) {
  inputs <- as.list(inputs)
  if (isTRUE(rule$about$scale != "probability")) {
    inputs[[1]] <- 1 - 1 / (1 + unit_odds(rule) * inputs[[1]])
  }
  sign <- orient(1, rule$about)
  list(cpp_cheapest_answers(inputs, cost_forms(rule), rule[["steps"]], sign))
}

#' @export
branches_of.isoroc_priced_rule <- function(rule) {
  new_branches(1L, 1:3, by_class = TRUE)
}

#' @export
sql_inputs.isoroc_priced_rule <- function(rule, sql) {
  column <- sql$columns(rule$about$columns$score)
  columns <- vapply(
    cost_columns(rule),
    function(x) sql$column(x, paste("~", x)),
    ""
  )
  numbers <- vapply(columns, sql$number, "")
  forms <- apply(cost_forms(rule), 1, function(x) {
    terms <- paste0(sql$literal(x), c("", paste(" *", numbers)))
    sprintf("(%s)", paste(terms[x != 0 | all(x == 0)], collapse = " + "))
  })
  chances <- sql_step_chances(rule, sql, column)
  tests <- c(
    sprintf(
      "%1$s * %2$s > %3$s AND (1 - %1$s) * %4$s <= %5$s",
      chances[[1]],
      forms[[1]],
      forms[[2]],
      forms[[3]],
      forms[[4]]
    ),
    sprintf("%s * %s <= %s", chances[[2]], forms[[5]], forms[[6]])
  )
  faults <- c(
    vapply(columns, sql$missing, ""),
    unlist(lapply(numbers, sql$compare, c("<", ">="), c(0, Inf)))
  )
  list(
    nodes = list(function(branches, then) {
      sql_first(
        c(unname(faults), tests),
        c(rep(0, length(faults)), then[1:2]),
        then[[3]]
      )
    }),
    guard = sql_score_guard(sql, column, rule$about)
  )
}

# The two of ChanceSteps.
sql_step_chances <- function(rule, sql, column) {
  steps <- rule[["steps"]]
  about <- rule$about
  if (is.null(steps)) {
    score <- sql$number(column)
    if (about$scale != "probability") {
      odds <- sql$literal(unit_odds(rule))
      score <- sprintf("(1 - 1 / (1 + %s * %s))", odds, score)
    }
    return(c(score, score))
  }
  look_up <- function(sign, cuts, places) {
    branches <- new_branches(
      1L,
      places,
      turned = about$direction == "lower",
      sign = sign,
      threshold = c(cuts, NA)
    )
    first <- sql_known_score_node(sql, column, about)(branches, as.list(places))
    write_first(first, sql$literal(steps$chance))
  }
  places <- seq_along(steps$chance)
  c(look_up(1, steps$from, places), look_up(-1, rev(steps$up_to), rev(places)))
}

# The cost has no terms here: see measure-money.R.
#' @export
list_ratios.isoroc_priced_rule <- function(rule, cells, answered) {
  c(NextMethod(), list(price_ratio("cost", NA, 1)))
}
