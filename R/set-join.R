#' @rdname isoroc_set
#' @export
c.isoroc_result <- function(...) {
  parts <- compact(list(...))
  check_one_kind(parts)
  parts <- lend_names(parts)
  abouts <- lapply(do.call(c, unname(lapply(parts, members_of))), `[[`, "about")
  binary <- Filter(function(x) !is.null(x$classes$pos), abouts)
  if (length(binary) > 0) {
    common_classes(binary)
  }
  all_sets <- all(vapply(parts, is_set, NA))
  joined <- if (all_sets) join_sets(parts)
  # The names of sets tell apart only what their keys do not.
  told_apart <- !is.null(joined) && !has_twins(joined)
  if (!all_sets || any(nzchar(names(parts))) && !told_apart) {
    joined <- join_sets(as_models(parts))
  }
  if (is.null(joined)) {
    abort_isoroc(
      "`c()` joins sets with the same key columns.",
      i = "To hold any results together, use `list()`."
    )
  }
  if (has_twins(joined)) {
    key <- key_of(joined)
    twin <- key_labels(key)[vctrs::vec_duplicate_detect(key)][[1]]
    abort_isoroc(
      sprintf("Two arguments both have a member for %s.", twin),
      i = "Give each argument of `c()` a name of its own."
    )
  }
  joined
}

# A guideline that names no score or labels takes those of the other rules, if
# they agree.
lend_names <- function(parts) {
  members <- do.call(c, unname(lapply(parts, members_of)))
  abouts <- lapply(Filter(has_one_score, members), `[[`, "about")
  score <- unique(unlist(lapply(abouts, function(x) x$columns$score)))
  scales <- unique(lapply(abouts, `[`, c("direction", "levels")))
  agree <- length(score) == 1 && length(scales) == 1
  classes <- compact(lapply(members, function(x) x[["about"]]$classes))
  classes <- Find(Negate(lacks_labels), classes)
  borrow <- function(rule) borrow_names(rule, if (agree) score, classes)
  lapply(parts, function(x) if (has_one_score(x)) map_set(x, borrow) else x)
}

borrow_names <- function(rule, score, classes) {
  if (rule$goal$method != "manual" || has_design(rule)) {
    return(rule)
  }
  if (lacks_labels(rule$about$classes)) {
    rule$about$classes <- classes %||% default_classes
  }
  if (is.null(rule$about$columns$score) && !is.null(score)) {
    rule$about$columns$score <- score
    rlang::inform(
      c(
        sprintf("A rule names no score, so it takes the others' `%s`.", score),
        i = "To name one, give `rule_manual()` its `score`."
      ),
      class = "isoroc_message"
    )
  }
  rule
}

has_twins <- function(set) vctrs::vec_duplicate_any(key_of(set))

# Results of one kind can, and so can rules that give the same sort of answers.
can_share_set <- function(members) {
  agree <- function(f) length(unique(lapply(members, f))) == 1
  agree(kinds_of) ||
    all(vapply(members, is_rule, NA)) && agree(has_positive_class)
}

can_be_member <- function(x) {
  inherits(x, "isoroc_result") && !is.null(facts_of(first_member(x))$plural)
}

check_one_kind <- function(parts) {
  kinds <- unique(unlist(lapply(parts, kinds_of)))
  members <- do.call(c, unname(lapply(parts, members_of)))
  if (!can_share_set(members) || !can_be_member(parts[[1]])) {
    abort_isoroc(
      "`c()` joins results of one kind, such as hulls or rules.",
      x = sprintf("It was given %s.", enumerate(sprintf("<%s>", kinds))),
      i = "To hold any results together, use `list()`."
    )
  }
}

# NULL if their keys are not alike.
join_sets <- function(sets) {
  sets <- unname(sets)
  shapes <- lapply(sets, function(x) list(names(key_of(x)), groups_of(x)))
  if (length(unique(shapes)) == 1) {
    key <- stack_tables(lapply(sets, key_of))
    new_set(do.call(c, lapply(sets, members_of)), key, groups_of(sets[[1]]))
  }
}

# Each part as a set whose key starts with `model`, and has any groups.
as_models <- function(parts) {
  grouped <- Filter(function(x) length(groups_of(x)) > 0, parts)
  groups <- if (length(grouped) > 0) groups_of(grouped[[1]]) else character()
  every <- lapply(grouped, function(x) key_of(x)[groups_of(x)])
  every <- if (length(grouped) > 0) vctrs::vec_unique(stack_tables(every))
  Map(parts, model_names(parts), f = function(part, model) {
    key <- key_of(part)
    key <- new_table(model = model, key[names(key) != "model"])
    # A rule applies to any group, but other results are of their own cases.
    if (is.null(every) || length(groups_of(part)) > 0 || !is_rule(part)) {
      return(new_set(members_of(part), key, groups_of(part)))
    }
    own <- rep(seq_len(nrow(key)), each = nrow(every))
    key <- new_table(key[own, ], vctrs::vec_rep(every, nrow(key)))
    new_set(members_of(part)[own], key, groups)
  })
}

# For each part, the name of each member's model: from the argument, the key,
# the score column or, failing all, the position.
model_names <- function(parts) {
  scores <- vapply(parts, FUN.VALUE = "", function(part) {
    paste(first_member(part)[["about"]]$columns$score, collapse = " then ")
  })
  given <- rlang::names2(parts)
  unnamed <- scores[given == ""]
  lapply(seq_along(parts), function(i) {
    own <- key_of(parts[[i]])[["model"]]
    if (nzchar(given[[i]])) {
      if (is.null(own)) given[[i]] else paste0(given[[i]], ": ", own)
    } else if (!is.null(own)) {
      as.character(own)
    } else if (nzchar(scores[[i]]) && sum(unnamed == scores[[i]]) == 1) {
      scores[[i]]
    } else {
      paste0("model_", i)
    }
  })
}
