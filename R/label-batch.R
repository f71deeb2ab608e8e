#' Send cases out to be labelled, and take their labels back
#'
#' `next_cases()` gives the next batch of a [label_plan()], and the same one
#' until labels are added. `add_labels()` returns the plan with those labels.
#'
#' A batch shows no score, and is in random order. It may come back in any
#' order, with further columns, and with IDs that a spreadsheet has turned from
#' text into numbers or back, or padded with spaces, unless that makes two of
#' them alike. Labels may differ in case, as `true` does from `TRUE`. A row that
#' is blank, repeated, missing or not of this batch is an error that names it.
#'
#' Every row must come back, so a sheet that is cut off is an error too. If a
#' batch is more than you can label, ask for a smaller one before you start: it
#' is the end of the larger one. Do not let the cases decide its size, since
#' leaving out the hard ones would bias the result.
#'
#' @param plan A result of [label_plan()].
#' @param n The number of cases. By default it is the plan's own next round,
#'   which has no rows once the budget is spent or more labels will not help.
#'   With a number you can go on past that, until the pool is used up. Until the
#'   pilot's labels have shown where to look, the plan gives out no more than
#'   the pilot or a fifth of the budget, and says so.
#' @param batch A data frame with the plan's ID column and the labels.
#' @param truth The column of labels.
#' @param unknown The IDs of any cases that nobody can label. Their rows stay in
#'   the batch, with a blank label. Each counts against the rule, as whichever
#'   class is worse for a target.
#' @param ... Must be empty.
#' @return `next_cases()` gives a tibble with the ID column, and `add_labels()`
#'   a plan.
#' @examples
#' set.seed(1)
#' pool <- data.frame(case = sprintf("%05d", 1:20000), score = runif(20000))
#' plan <- label_plan(pool, score, case, pos = 0.8, budget = 200)
#'
#' file <- tempfile(fileext = ".csv")
#' write.csv(next_cases(plan), file, row.names = FALSE)
#'
#' # The IDs come back as numbers, and one case has no label
#' sheet <- read.csv(file)
#' sheet$spam <- runif(nrow(sheet)) < pool$score[sheet$case]
#' sheet$spam[3] <- NA
#' add_labels(plan, sheet, spam, unknown = sheet$case[3])
#' @export
next_cases <- function(plan, n = NULL, ...) {
  check_no_dots(...)
  plan <- as_label_plan(plan)
  outlook <- plan$state$outlook
  n <- n %||% outlook$round
  check_count(n, "n", min = 0)
  if (outlook$longest_batch < min(n, length(plan$ids) - length(plan$asked))) {
    n <- outlook$longest_batch
    text <- "Only %s for now: their labels show where the others should go."
    rlang::inform(sprintf(text, count_cases(n)), class = "isoroc_message")
  }
  # With the last draw first, a sheet that is cut off is no smaller batch.
  new_table(!!plan$id := plan$ids[rev(next_rows(plan, n))])
}

#' @rdname next_cases
#' @export
add_labels <- function(plan, batch, truth, unknown = NULL, ...) {
  check_no_dots(...)
  plan <- as_label_plan(plan)
  batch <- as_data(batch, "batch")
  truth <- select_column(batch, rlang::enquo(truth), "truth")
  ids <- batch_ids(batch, plan$id)
  if (length(ids) == 0) {
    return(plan)
  }
  turns <- match_batch(ids, plan)
  rows <- next_rows(plan, length(ids))
  sent <- plan$ids[rows]
  is_unknown <- flag_unknown(unknown, sent)
  labels <- unwrap_labels(batch[[truth]], truth)
  labels <- label_text(labels, order(turns), truth)
  codes <- batch_codes(labels, is_unknown, sent, plan$about, truth)
  advance_plan(plan, codes, rows)
}

next_rows <- function(plan, n) plan$rows[cpp_plan_draws(plan$state, n) + 1]

batch_ids <- function(batch, name) {
  # read.csv() mends names that are not syntactic.
  column <- intersect(c(name, make.names(name)), names(batch))
  if (length(column) == 0) {
    abort_isoroc(sprintf("`batch` lacks the plan's ID column, `%s`.", name))
  }
  read_ids(batch[[column[[1]]]], name)
}

# The turn in which each of the `ids` was drawn. They must be the first draws.
match_batch <- function(ids, plan) {
  n <- length(ids)
  # The further draws tell a batch with gaps from one with strays.
  drawn <- plan$ids[next_rows(plan, 2 * n + plan$state$setup$budget)]
  turns <- match_ids(ids, drawn, plan$ids, n)
  if (anyNA(turns)) {
    abort_strays(ids[is.na(turns)], plan)
  }
  if (anyDuplicated(turns) > 0) {
    twice <- unique(drawn[turns[duplicated(turns)]])
    abort_isoroc(sprintf("`batch` repeats %s.", name_ids(twice)))
  }
  if (any(turns > n)) {
    gaps <- drawn[setdiff(seq_len(max(turns)), turns)]
    abort_isoroc(
      sprintf("`batch` lacks %s.", name_ids(gaps)),
      i = "Every case of a batch must come back, and no other.",
      i = unknown_hint
    )
  }
  turns
}

unknown_hint <- paste(
  "If nobody can label a case, keep its row and give its ID in `unknown`.",
  "It then counts against the rule."
)

abort_strays <- function(ids, plan) {
  rows <- match_ids(ids, plan$ids, n = 0)
  kinds <- list(
    `Not in the pool` = is.na(rows),
    `Already labelled` = rows %in% plan$asked,
    `Not asked for` = !rows %in% c(NA, plan$asked)
  )
  found <- vapply(Filter(any, kinds), function(own) name_ids(ids[own]), "")
  abort_isoroc(
    "`batch` has rows that are not of this plan's next batch.",
    rlang::set_names(sprintf("%s: %s.", names(found), found), "x"),
    i = "`next_cases()` gives the batch again."
  )
}

flag_unknown <- function(unknown, sent) {
  unknown <- read_ids(unknown %||% character(), "unknown")
  turns <- match_ids(unknown, sent)
  if (anyNA(turns)) {
    strays <- name_ids(unknown[is.na(turns)])
    abort_isoroc(sprintf("`unknown` has %s, not in the batch.", strays))
  }
  seq_along(sent) %in% turns
}

# As numbers of `Label` in label_curve.h.
batch_codes <- function(labels, is_unknown, ids, about, name) {
  side <- match_labels(labels, labels_of(about), about$classes)
  plain <- toupper(labels_of(about))
  loose <- is.na(side) & !anyDuplicated(plain)
  side[loose] <- match_labels(toupper(trim_spaces(labels[loose])), plain)
  is_blank <- is_blank_text(labels)
  refuse <- function(rows, problem, ...) {
    if (any(rows)) {
      abort_isoroc(
        sprintf("`%s` %s for %s.", name, problem, name_ids(ids[rows])),
        ...
      )
    }
  }
  refuse(is_blank & !is_unknown, "is blank", i = unknown_hint)
  odd <- is.na(side) & !is_unknown
  refuse(
    odd,
    paste("is", enumerate(quoted(unique(labels[odd])), "or")),
    i = sprintf(
      "The plan's labels are %s.",
      enumerate(quoted(labels_of(about)))
    )
  )
  refuse(
    !is.na(side) & is_unknown,
    "has a label",
    i = "`unknown` is for cases without one."
  )
  ifelse(is_unknown, 2L, 2L - side)
}
