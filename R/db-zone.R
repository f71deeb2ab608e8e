# A rule's decision in SQL. as_sql(), augment() on a table and the counting of a
# table follow from that.

# The `zone` of the first condition that holds, or of the first value that `of`
# equals. A zone is the number of one of decide()'s levels; NA for a missing
# input; 0 for one that predict() refuses; or another sql_first().
sql_first <- function(when, zone, otherwise = NA, of = NULL) {
  zone <- rep_len(as.list(zone), length(when))
  # One list of conditions, since SQL Server nests only ten.
  if (is.list(otherwise) && is.null(c(of, otherwise[["of"]]))) {
    when <- c(when, otherwise$when)
    zone <- c(zone, otherwise$zone)
    otherwise <- otherwise$otherwise
  }
  list(when = when, zone = zone, otherwise = otherwise, of = of)
}

# As one expression, in which zone i is `labels[i]`, or else its number.
write_first <- function(first, labels = NULL) {
  if (is.list(first)) {
    then <- vapply(first$zone, write_first, "", labels)
    otherwise <- write_first(first$otherwise, labels)
    # The last branches may add nothing.
    needed <- seq_len(max(0, which(then != otherwise)))
    sql_case(first$when[needed], then[needed], otherwise, first$of)
  } else if (is.na(first)) {
    "NULL"
  } else if (is.null(labels)) {
    sprintf("%d", as.integer(first))
  } else {
    c("NULL", labels)[[first + 1]]
  }
}

# The pieces, which take the user's names of columns. `table` may have nothing
# but a dialect. `score` is the quosure of the user's choice of columns.
sql_pieces <- function(table, score = rlang::quo(NULL)) {
  db <- table$db
  checked <- character()
  of_column <- function(piece, numeric = FALSE) {
    function(column, ...) {
      if (numeric && !is.null(table$sample) && !column %in% checked) {
        check_numeric_column(table, column)
        checked <<- c(checked, column)
      }
      piece(sql_name(column, db), ..., db, table$sample[[column]])
    }
  }
  list(
    columns = function(recalled) score_columns(table$sample, score, recalled),
    chosen = function(each) {
      if (!is_unset(score)) score_columns(table$sample, score, each)
    },
    recalling = function() sql_pieces(table),
    column = function(name, arg) {
      if (!is.null(table$sample)) {
        check_column(table$sample, name, arg)
      }
      name
    },
    has_classes = function(labels) {
      is_unset(score) && !is.null(class_columns(table$sample, labels))
    },
    number = of_column(sql_number, numeric = TRUE),
    missing = of_column(sql_is_missing),
    equals = of_column(sql_equals),
    compare = function(number, sign, x) sql_compare(number, sign, x, db),
    literal = function(x) sql_double(x, db),
    greatest = function(x) sql_chain(x, ", ", db$greatest)
  )
}

# The `terms` joined by an associative operator, or as the arguments of such a
# `call`. Engines limit an expression's depth and a call's arguments, so many
# terms go in groups.
sql_chain <- function(terms, separator, call = "", most = 50) {
  if (length(terms) > most) {
    groups <- split(terms, (seq_along(terms) - 1) %/% most)
    joined <- vapply(groups, sql_chain, "", separator, call)
    return(sql_chain(joined, separator, call))
  }
  text <- paste(terms, collapse = separator)
  if (length(terms) == 1) text else sprintf("%s(%s)", call, text)
}

# The columns that the user chose, or else those `recalled`. Of a list of
# alternatives, that is the first that the table has.
score_columns <- function(sample, score, recalled) {
  options <- compact(if (is.list(recalled)) recalled else list(recalled))
  first <- Find(length, options)
  columns <- if (is_unset(score)) {
    Find(function(x) all(x %in% names(sample)), options) %||% first
  } else if (is.null(sample)) {
    column_name(score)
  } else {
    select_columns(sample, score, "score")
  }
  wanted <- max(length(first), 1)
  if (is.null(columns)) {
    abort_isoroc("Say which column to use, with `score`.")
  }
  if (!is.character(columns) || anyNA(columns) || length(columns) != wanted) {
    wanted <- paste("the name of", count_of(wanted, "column"))
    abort_must("score", wanted, columns)
  }
  if (!is.null(sample)) {
    lapply(columns, check_column, data = sample, arg = "score")
  }
  columns
}

# For a result, or a set of them for the groups of one model: what first(member)
# gives for the member of a row's group, and NA if it has none.
sql_by_group <- function(x, sql, first) {
  firsts <- lapply(members_of(x), first)
  key <- key_of(x)[groups_of(x)]
  if (ncol(key) == 0) {
    return(firsts[[1]])
  }
  in_group <- vapply(seq_len(nrow(key)), FUN.VALUE = "", function(i) {
    paste(Map(sql$equals, names(key), key[i, ]), collapse = " AND ")
  })
  by_group <- sql_first(in_group, firsts)
  also <- rlang::set_names(as.character(names(firsts[[1]]$also)))
  by_group$also <- lapply(also, function(name) {
    own <- lapply(firsts, function(x) x$also[[name]])
    c(sql_first(in_group, own), list(labels = own[[1]]$labels))
  })
  by_group
}

# The twin of decide() and place(): a sql_first() of the pieces in `sql`, with
# each row's `ending`.
sql_branches <- function(rule, sql, ending = "answer") {
  branches <- with_ends(live_branches(rule), rule, ending)
  if (any(is_by_lot(branches))) {
    abort_isoroc(
      "A randomised rule has no SQL: it decides some cases at random.",
      i = paste(
        "An engine would draw anew on each query. Design it with `randomize =",
        "FALSE`."
      )
    )
  }
  inputs <- sql_inputs(rule, sql)
  nodes <- vctrs::vec_split(branches, branches$node)
  nodes <- nodes$val[match(seq_len(max(branches$node)), nodes$key)]
  stage_of <- zone_parts(branches$zone, rule)$stage
  roots <- c(tapply(branches$node, stage_of, min))
  # `rest` is what the next stage gives.
  write_node <- function(node, rest) {
    own <- nodes[[node]]
    then <- Map(own$end, own$goto, f = function(end, goto) {
      if (is.na(goto)) {
        end
      } else if (goto %in% roots) {
        rest
      } else {
        write_node(goto, rest)
      }
    })
    inputs$nodes[[own$input[[1]]]](own, then)
  }
  write_stage <- function(i, rest) {
    guard <- c(inputs[["guards"]], list(inputs[["guard"]]))[[i]] %||% identity
    if (!isTRUE(inputs$apart[i])) {
      return(guard(write_node(roots[[i]], rest)))
    }
    # Many of its branches may go on, and each would repeat the later stages.
    own <- branches[stage_of == i, ]
    ends <- unique(c(0, own$end))
    result <- write_first(guard(write_node(roots[[i]], -1)))
    sql_first(c(-1, ends), c(list(rest), ends), own$end_if_missing[[1]], result)
  }
  Reduce(write_stage, seq_along(roots), NA, right = TRUE)
}

# The decision. Its element `also` may name further columns for augment(), each
# a sql_first() with `labels`.
sql_answers <- function(rule, sql) {
  first <- sql_branches(rule, sql)
  stages <- names(rule[["stages"]])
  if (!is.null(stages)) {
    stage <- sql_branches(rule, sql, "stage")
    first$also <- list(.stage = c(stage, list(labels = stages)))
  }
  first
}
