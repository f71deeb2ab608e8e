# Working through the members of a set, and passing on what they signal.

# The one way in which a verb reaches the members of a set. The dots are named
# arguments that may differ by member; `f` gets each member's own.
map_set <- function(x, f, ...) {
  if (!is_set(x)) {
    return(f(first_member(x), ...))
  }
  members <- members_of(x)
  values <- Map(member_values, list(...), list(key_of(x)), names(list(...)))
  build_set(key_of(x), groups_of(x), function(i) {
    rlang::exec(f, members[[i]], !!!lapply(values, `[[`, i))
  })
}

# f(member, what ask() makes of that member's values of the arguments `given`).
# If they are alike it is asked once, so that a fault in them names no member.
map_asked <- function(x, given, ask, f) {
  if (is_set(x)) {
    own <- Map(member_values, given, list(key_of(x)), names(given))
    if (any(lengths(lapply(own, unique)) > 1)) {
      each <- function(member, ...) f(member, ask(...))
      return(rlang::exec(map_set, x, each, !!!given))
    }
    given <- lapply(own, `[[`, 1)
  }
  asked <- rlang::exec(ask, !!!given)
  map_set(x, function(member) f(member, asked))
}

# As lapply(), with a progress bar if it takes long.
map_progress <- function(x, name, f) {
  report <- progress_bar(name, length(x))
  lapply(seq_along(x), function(i) {
    value <- f(x[[i]])
    report(i)
    value
  })
}

# The set of make(i) for each row of `key`; with no key columns, the one result.
# A member may itself be a set, whose key then follows the outer one. Whatever a
# member signals is passed on with the member's name.
build_set <- function(key, groups, make) {
  if (ncol(key) == 0) {
    return(make(1L))
  }
  if (nrow(key) == 0) {
    abort_degenerate("There are no rows, and so no groups.")
  }
  members <- vector("list", nrow(key))
  caught <- list()
  report <- progress_bar("Working through the set", nrow(key))
  for (i in seq_along(members)) {
    attempt <- catch_conditions(make(i))
    report(i)
    members[i] <- list(attempt$value)
    for (condition in attempt$conditions) {
      condition$member <- key_labels(vctrs::vec_slice(key, i))
      is_error <- inherits(condition, "isoroc_error")
      if (is_error && !inherits(condition, "isoroc_degenerate")) {
        relay(list(condition), abort_isoroc)
      }
      caught[[length(caught) + 1]] <- condition
    }
  }
  kept <- !vapply(members, is.null, NA)
  relay_by_kind(caught, any(kept))
  flatten_set(members[kept], vctrs::vec_slice(key, kept), groups)
}

# The `value` of some code, or NULL after an error, and the package's own
# `conditions`, which go no further.
catch_conditions <- function(code) {
  conditions <- list()
  note <- function(condition) {
    conditions[[length(conditions) + 1]] <<- condition
    NULL
  }
  value <- tryCatch(
    withCallingHandlers(code, isoroc_warning = function(warning) {
      note(warning)
      invokeRestart("muffleWarning")
    }),
    isoroc_error = note
  )
  list(value = value, conditions = conditions)
}

relay_by_kind <- function(conditions, any_kept) {
  kinds <- vapply(conditions, function(condition) class(condition)[[1]], "")
  for (kind in unique(kinds)) {
    alike <- conditions[kinds == kind]
    if (kind != "isoroc_degenerate") {
      relay(alike, warn_isoroc)
    } else if (any_kept) {
      relay(alike, warn_isoroc, "The set holds the other results.")
    } else {
      relay(alike, abort_isoroc)
    }
  }
}

# Signals conditions of one kind as one, which spells out the first few.
relay <- function(conditions, signal, note = NULL) {
  members <- vapply(conditions, `[[`, "", "member")
  shown <- seq_len(min(3, length(conditions)))
  lines <- unlist(lapply(shown, function(i) {
    lines <- conditions[[i]]$lines
    lines[[1]] <- sprintf("For %s: %s", members[[i]], lines[[1]])
    lines
  }))
  others <- unique(members[-shown])
  classes <- grep("^isoroc_", class(conditions[[1]]), value = TRUE)
  signal(
    lines,
    if (length(others) > 0) {
      sprintf("Likewise for %s.", enumerate(others, max = 20))
    },
    i = note,
    fields = if (!is.null(conditions[[1]]$reach)) {
      list(reach = rlang::set_names(lapply(conditions, `[[`, "reach"), members))
    },
    class = utils::head(classes, -1)
  )
}

flatten_set <- function(members, key, groups) {
  if (!is_set(members[[1]])) {
    return(new_set(members, key, groups))
  }
  key <- with_key(key, lapply(members, key_of))
  groups <- union(groups, groups_of(members[[1]]))
  new_set(do.call(c, lapply(members, members_of)), key, groups)
}
