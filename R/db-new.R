# New cases in a lazy table, merged as far as earlier results cannot tell them
# apart.

# merge_cases() by the groups of `x` and of the table, any extra columns, and
# for each model a list of functions, which give a member's sql_first().
merge_new_cases <- function(spec, x, data, table, columns, sql, cells) {
  for (group in groups_of(x)) {
    check_column(table$sample, group, "data")
  }
  groups <- union(groups_of(x), dplyr::group_vars(data))
  extras <- select_extras(spec, table$sample)
  keys <- unique(c(groups, unname(extras), columns$grades))
  models <- rep(each_model(x), lengths(cells))
  cells <- Map(models, unlist(cells), f = function(model, cell) {
    first <- sql_by_group(model, sql, cell)
    if (length(groups_of(x)) > 0) {
      first$otherwise <- no_group
    }
    check_sql_size(write_first(first), table$db)
  })
  cells <- as.character(cells)
  source <- lazy_source(spec, table, columns, keys, cells)
  source$exact_chances <- TRUE
  merged <- merge_cases(spec, source)
  Map(check_groups_found, models, merged$cells, list(merged$data))
  merged$data <- dplyr::grouped_df(merged$data, groups)
  merged$sample <- table$sample
  merged
}

no_group <- -1L

# Merged between the thresholds that matter to each member in its own group.
# `uses(member)` has an element for each use of a score, named by its column:
# its `about`, and its `edges`: oriented thresholds, `at_least` and `above`.
merge_by_edges <- function(spec, x, data, table, columns, uses) {
  every <- do.call(c, lapply(members_of(x), uses))
  graded <- Filter(function(use) !is.null(use$about$levels), every)
  columns$grades <- unique(names(graded))
  columns$score <- setdiff(columns$score, columns$grades)
  sql <- sql_pieces(table)
  # The cells of all members are numbered in one sequence, that of `bounds`.
  bounds <- new_table(column = character(), low = double(), high = double())
  cells <- lapply(each_model(x), function(model) {
    used <- unlist(lapply(members_of(model), function(one) names(uses(one))))
    lapply(intersect(columns$score, used), function(column) {
      function(member) {
        own <- uses(member)
        lows <- lowest_passing(own[names(own) == column])
        last <- nrow(bounds) + length(lows) + 1
        own <- new_table(
          low = c(lows, -Inf),
          high = c(Inf, cpp_next_below(lows))
        )
        bounds <<- vctrs::vec_rbind(bounds, cbind(column, own))
        tests <- sql$compare(sql$number(column), ">=", lows)
        sql_first(tests, last - rev(seq_along(lows)), last)
      }
    })
  })
  merged <- merge_new_cases(spec, x, data, table, columns, sql, cells)
  # A driver that rounds may send a score across an edge: the cell holds.
  for (cell in merged$cells) {
    rows <- which(cell > 0)
    own <- bounds[cell[rows], ]
    for (column in unique(own$column)) {
      scores <- merged$data[[column]][rows]
      merged$data[[column]][rows] <- pmin(pmax(scores, own$low), own$high)
    }
  }
  merged
}

# For each edge from the top, the lowest score above it.
lowest_passing <- function(uses) {
  lows <- lapply(uses, function(use) {
    values <- unname(c(use$edges[["above"]], use$edges$at_least))
    strict <- seq_along(values) <= length(use$edges[["above"]])
    strict <- strict == (use$about$direction == "higher")
    values <- orient(as.double(values), use$about)
    ifelse(strict, 0 - cpp_next_below(0 - values), values)[
      !(strict & values == Inf)
    ]
  })
  sort(unique(as.double(unlist(lows))), decreasing = TRUE)
}

# Merged by the zones in which the engine places them. Adds each rule's `zones`.
merge_by_zones <- function(spec, x, data, table, columns) {
  sql <- sql_pieces(table, spec$columns$score)
  models <- split_models(x)
  zone_of <- function(rule) sql_branches(rule, sql, "zone")
  cells <- rep(list(list(zone_of)), length(models))
  merged <- merge_new_cases(spec, x, data, table, columns, sql, cells)
  refused <- Reduce(`|`, lapply(merged$cells, `%in%`, 0))
  if (any(refused)) {
    rows <- count_of(sum(merged$rows[refused]), "row has", "rows have")
    abort_isoroc(
      sprintf("%s values that the rule cannot take.", rows),
      i = "Probabilities must be 0 or more, and sum to 1.",
      i = "Grades must be among those of the design data.",
      i = "Costs must be finite numbers of 0 or more."
    )
  }
  own <- rep(unname(merged$cells), lengths(models))
  merged$zones <- own[order(unlist(models))]
  merged
}

# A group that R finds and the engine did not would have all its rows merged.
check_groups_found <- function(model, cell, data) {
  groups <- groups_of(model)
  lost <- data[cell %in% no_group, groups, drop = FALSE]
  if (nrow(lost) > 0 && !all(is.na(match_keys(key_of(model)[groups], lost)))) {
    named <- enumerate(backtick(groups))
    abort_isoroc(
      sprintf("The engine and R compare the groups in %s differently.", named),
      i = "Cast them to text, in the table and in the design data."
    )
  }
}
