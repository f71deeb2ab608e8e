# The inputs of rules, in SQL. sql_inputs() gives a rule's `nodes`: for each
# input, a function of a node's branches and of what follows each, which gives a
# sql_first(). Any `guard` wraps the whole in R's checks on reading.

# `number` gives the SQL of the score that a node's branches compare.
sql_threshold_node <- function(sql, number) {
  function(branches, then) {
    last <- length(then)
    if (last == 1) {
      return(then[[1]])
    }
    own <- branches[-last, ]
    tests <- sql$compare(
      number(own),
      ifelse(xor(own$sign > 0, own$turned), ">=", "<="),
      ifelse(own$turned, 0 - own$threshold, own$threshold)
    )
    sql_first(tests, then[-last], then[[last]])
  }
}

sql_any_level <- function(sql, column, levels) {
  sql_chain(vapply(levels, sql$equals, "", column = column), " OR ")
}

# For a column of scores that is known to be there, and on the design's scale.
sql_known_score_node <- function(sql, column, about) {
  if (is.null(about$levels)) {
    return(sql_threshold_node(sql, function(branches) sql$number(column)))
  }
  scores <- orient(seq_along(about$levels), about)
  function(branches, then) {
    last <- length(then)
    tests <- vapply(seq_len(last - 1), FUN.VALUE = "", function(i) {
      sign <- branches$sign[[i]]
      passes <- sign * scores >= sign * branches$threshold[[i]]
      if (any(passes)) {
        sql_any_level(sql, column, about$levels[passes])
      } else {
        "1 = 0"
      }
    })
    sql_first(tests, then[-last], then[[last]])
  }
}

sql_score_guard <- function(sql, column, about, missing = NA) {
  function(first) {
    if (!is.null(about$levels)) {
      known <- sql_any_level(sql, column, about$levels)
      return(sql_first(
        c(sql$equals(column, NA), known),
        list(missing, first),
        0
      ))
    }
    number <- sql$number(column)
    off_scale <- if (!is.null(about$scale)) {
      sql$compare(number, c("<", ">"), scale_range(about))
    }
    refused <- rep(list(0), length(off_scale))
    sql_first(
      c(sql$missing(column), off_scale),
      c(list(missing), refused),
      first
    )
  }
}

sql_score_node <- function(sql, column, about) {
  function(branches, then) {
    guard <- sql_score_guard(sql, column, about, branches$end_if_missing[[1]])
    guard(sql_known_score_node(sql, column, about)(branches, then))
  }
}

# For a column of predicted `labels`, or of their `codes`. The last branch is
# for any other.
sql_label_node <- function(sql, column, labels, codes = NULL) {
  class <- match(names(codes) %||% labels, labels)
  values <- if (!is.null(codes)) {
    lapply(unname(codes), structure, labels = codes)
  } else if (all(labels %in% c("TRUE", "FALSE"))) {
    as.logical(labels)
  } else {
    labels
  }
  function(branches, then) {
    other <- then[[length(then)]]
    own <- which(!vapply(then[class], identical, NA, other))
    tests <- vapply(values[own], sql$equals, "", column = column)
    known <- sql_first(unname(tests), then[class[own]], other)
    sql_first(sql$equals(column, NA), NA, known)
  }
}

# For the first class with the greatest of these `numbers`.
sql_greatest_node <- function(sql, numbers) {
  function(branches, then) {
    last <- length(numbers)
    sql_first(
      numbers[-last],
      then[seq_len(last - 1)],
      then[[last]],
      sql$greatest(numbers)
    )
  }
}

# The checks of read_probabilities(), for the classes' `columns`.
sql_probability_guard <- function(sql, columns) {
  numbers <- vapply(columns, sql$number, "", USE.NAMES = FALSE)
  total <- sprintf("ABS(%s - 1)", sql_chain(numbers, " + "))
  off <- sql$compare(total, ">", rounding_tolerance(columns))
  faults <- list(
    vapply(columns, sql$missing, ""),
    c(paste(numbers, "< 0"), off)
  )
  function(first) {
    sql_first(vapply(faults, sql_chain, "", " OR "), c(NA, 0), first)
  }
}
