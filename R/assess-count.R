# New cases, counted by the zones in which rules place them.

# Rules that are to meet the same cases.
new_lineup <- function(rules) {
  structure(list(members = rules), class = "isoroc_lineup")
}

rules_in <- function(x) if (inherits(x, "isoroc_lineup")) x$members else list(x)

# Whether a rule, a lineup or a set of those has only two-class rules.
has_one_score_each <- function(x) {
  rules <- do.call(c, lapply(members_of(x), rules_in))
  all(vapply(rules, is_two_class, NA))
}

# The set of counts for each rule or lineup of `x`, and each group of `data`. A
# count has its `rules`, the cases' `sampling` and `n_dropped`, and the rows
# `merged` by `class`, by any extra column, and by the zone that each rule gives
# them: `zone`, then `zone_2` and so on.
count_new_cases <- function(spec, x, data) {
  if (!has_one_score_each(x)) {
    return(count_classes(spec, x, data))
  }
  edges_of <- function(member) {
    lapply(rules_in(member), function(rule) {
      list(at_least = rule$zones$pos[1:2], above = rule$zones$neg[1:2])
    })
  }
  map_new_cases(spec, x, data, edges_of, function(member, cases) {
    warn_if_stacked(cases)
    rules <- rules_in(member)
    lots <- Map(rules, cases$scores, f = function(rule, scores) {
      check_scale(scores, rule$about)
      place(rule, scores)
    })
    rules <- Map(rules, names(cases$scores), f = function(rule, column) {
      rule$about$columns$score <- column
      rule$about$columns$truth <- cases$columns$truth
      rule
    })
    class <- 2L - as.integer(cases$is_positive)
    class[cases[["unlabelled"]]] <- NA
    new_count(rules, lots, class, cases)
  })
}

new_count <- function(rules, lots, class, cases) {
  weights <- cases$weights
  typical <- if (is_weighted(cases)) {
    if (is.null(cases$squares)) weights else cases$squares / weights
  }
  extra <- cases$extra
  names(extra)[names(extra) == "labelled_prob"] <- "chance"
  ways <- as.matrix(expand.grid(lapply(lots, seq_along)))
  parts <- lapply(seq_len(nrow(ways)), function(way) {
    fallen <- Map(`[[`, lots, ways[way, ])
    zones <- lapply(fallen, `[[`, "zone")
    names(zones) <- zone_columns(length(rules))
    keys <- c(zones, list(class = class), extra)
    merged <- merge_rows(keys, weights, typical, cases$rows)
    chance <- prod(vapply(fallen, `[[`, 0, "chance"))
    merged$weight <- chance * merged$weight
    merged$rows <- chance * merged$rows
    merged
  })
  list(
    rules = rules,
    merged = if (length(parts) == 1) parts[[1]] else pool_rows(parts),
    sampling = cases$sample$sampling,
    expected = length(parts) > 1,
    n_dropped = cases$n_dropped
  )
}

zone_columns <- function(n) c("zone", sprintf("zone_%d", seq_len(n)[-1]))

pool_rows <- function(parts) {
  merged <- vctrs::vec_rbind(!!!parts)
  merge_again(merged, setdiff(names(merged), c("rows", "weight", "typical")))
}

# For any kind of rule, from its read_inputs().
count_classes <- function(spec, x, data) {
  check_flag(spec$na_rm, "na_rm")
  first <- rules_in(first_member(x))[[1]]
  recalled <- first[["about"]]$columns
  check_truth_known(spec, recalled)
  table <- if (is_lazy(data)) open_table(data)
  sample <- table$sample %||% data
  column <- select_or_recall(
    sample,
    spec$columns$truth,
    "truth",
    recalled$truth
  )
  spec <- recall_optional(spec, sample, list(first[["about"]]))
  weights <- select_optional(sample, spec$columns$weights, "weights")
  merged <- NULL
  if (is_lazy(data)) {
    columns <- list(truth = column, weights = weights)
    merged <- merge_by_zones(spec, x, data, table, columns, rules_in)
    data <- merged$data
  }
  sizes <- merged$rows %||% rep(1, nrow(data))
  class <- read_classes(data[[column]], column, first)
  frequency <- spec$frequency %||% were_frequencies(weights, first[["about"]])
  weights <- read_weights(.subset(data, weights), frequency)
  extra <- read_extras(spec, data)
  if (is.null(extra$cluster)) {
    warn_if_stacked(list(
      sample = list(stacked = stacked_by(origin_column(data)))
    ))
  }
  given <- c(
    if (!keeps_unlabelled(spec, is.na(class))) rlang::list2(!!column := class),
    weights$column,
    extra
  )
  rows <- member_rows(x, data, "data", "they are left out.", sizes)
  groups <- data_groups(data, ignore = groups_of(x))
  members <- members_of(x)
  build_set(key_of(x), groups_of(x), function(i) {
    rules <- rules_in(members[[i]])
    own <- rows[[i]] %||% seq_along(class)
    own_data <- if (is.null(rows[[i]])) data else vctrs::vec_slice(data, own)
    lots <- if (is.null(merged)) {
      lapply(rules, function(rule) {
        place(rule, read_inputs(rule, own_data, spec$columns$score))
      })
    } else {
      lapply(merged$zones[[i]], function(zone) {
        list(list(zone = zone[own], chance = 1))
      })
    }
    zones <- lapply(lots, function(ways) ways[[1]]$zone)
    missing <- c(
      lapply(given, function(values) is.na(values[own])),
      rlang::list2(!!input_name(rules) := Reduce(`|`, lapply(zones, is.na)))
    )
    if (any(vapply(missing, any, NA)) && !spec$na_rm) {
      may_audit <- "labelled_prob" %in% names(spec$columns)
      abort_missing(
        Filter(any, missing),
        sizes[own],
        may_audit && any(missing[[column]])
      )
    }
    complete <- !Reduce(`|`, missing)
    inside <- groups_within(groups, rows[[i]])
    build_set(inside$key, names(inside$key), function(group) {
      at <- match(inside$rows[[group]] %||% own, own)
      n_dropped <- sum(sizes[own[at]][!complete[at]])
      at <- at[complete[at]]
      if (length(weights$column) > 0) {
        at <- at[weights$column[[1]][own[at]] > 0]
      }
      check_some_rows(length(at), n_dropped)
      cases <- list(
        weights = (weights$column[[1]] %||% merged$rows)[own[at]],
        rows = merged$rows[own[at]],
        squares = merged$squares[own[at]],
        sample = new_sample(weights$sampling),
        extra = lapply(extra, `[`, own[at]),
        n_dropped = as.double(n_dropped)
      )
      kept <- lapply(lots, lapply, function(way) {
        list(zone = way$zone[at], chance = way$chance)
      })
      new_count(rules, kept, class[own[at]], cases)
    })
  })
}

# What a message calls all that some rules decide on.
input_name <- function(rules) {
  columns <- unique(unlist(lapply(rules, function(rule) {
    rule[["about"]]$columns[c("prediction", "score")]
  })))
  paste(columns %||% "probabilities", collapse = "` or `")
}

# The number of each row's label.
read_classes <- function(values, column, rule) {
  values <- read_label_column(values, column)
  labels <- answer_labels(rule)
  found <- match_labels(levels(values), labels, rule[["about"]]$classes)
  unknown <- intersect(levels(values)[is.na(found)], used_levels(values))
  if (length(unknown) > 0) {
    abort_isoroc(
      sprintf("`%s` has the unknown label %s.", column, quoted(unknown[[1]])),
      i = sprintf("The classes are %s.", enumerate(quoted(labels)))
    )
  }
  found[values]
}

# The `rule` and `data` that a verb works on: for a classifier, its rule and the
# data with its scores.
read_rule_and_data <- function(spec, rule, data) {
  check_given(rule)
  if (inherits(rule, "isoroc_classifier")) {
    data <- as_data(data)
    rule <- upgrade(rule)
    rule$rule$on_training_data <- is_training_data(rule, data)
    has_truth <- all(all.vars(rule$formula[[2]]) %in% names(data))
    data <- with_scores(rule, data, has_truth && is_unset(spec$columns$truth))
    return(list(rule = rule$rule, data = data))
  }
  check_any_rule(rule)
  data <- as_data(data, lazy = TRUE)
  if (inherits(first_member(rule), "isoroc_multiclass_rule")) {
    check_unused(spec$columns["score"], "two-class rules")
  }
  list(rule = lend_columns(spec, rule), data = data)
}

# In a set, a rule that came from no data frame, as a guideline's does, is
# measured on the others' columns. Which score it is for is never guessed.
lend_columns <- function(spec, rules) {
  knows <- function(rule) !is.null(rule$about$columns$truth)
  lender <- Find(knows, members_of(rules))
  if (is.null(lender) || all(vapply(members_of(rules), knows, NA))) {
    return(rules)
  }
  lent <- lender$about$columns
  lends_score <- is_two_class(lender) && !is_unset(spec$columns$score)
  lent <- lent[
    names(lent) %in% c("truth", "weights", "cluster", if (lends_score) "score")
  ]
  map_set(rules, function(rule) {
    if (!knows(rule)) {
      own <- compact(rule$about$columns)
      rule$about$columns <- replace(lent, names(own), own)
      rule$about$sample <- lender$about$sample
    }
    rule
  })
}

check_truth_known <- function(spec, recalled) {
  if (is_unset(spec$columns$truth) && is.null(recalled$truth)) {
    abort_isoroc("Say which column to use, with `truth`.")
  }
}

# TRUE if the design data's cases were counted by this column; else NULL.
were_frequencies <- function(column, about) {
  counted <- !is.null(about) && has_frequencies(about)
  if (counted && identical(column, about$columns$weights)) TRUE
}
