# The thresholds of a lower envelope, as they are carried to other cases.

# The number of each vertex's model: 1, except in a joint hull.
vertex_models <- function(hull) {
  rep_len(hull$vertices$member %||% 1, length(hull$vertices$tp))
}

# The oriented threshold of each vertex of a hull, for use on other cases. It is
# a short number in the middle of the gap below the vertex's lowest score, so
# that a score which moves by a hair keeps its answer. The last vertex is the
# trivial classifier that calls everything positive.
carried_thresholds <- function(hull) {
  thresholds <- hull$vertices$threshold
  models <- unname(hull$members %||% list(hull))
  member <- vertex_models(hull)
  for (i in unique(member)) {
    own <- member == i
    move <- if (is.null(models[[i]]$about$levels)) {
      middle_score
    } else {
      middle_level
    }
    thresholds[own] <- into_gaps(thresholds[own], models[[i]], move)
  }
  last <- length(thresholds)
  replace(thresholds, last, lowest_score(models[[member[[last]]]]$about))
}

# Moves each threshold `at` whose gap is known to move(at, below, at), where
# `below` is the highest design score under it.
into_gaps <- function(thresholds, hull, move) {
  if (is.null(hull$tally) || isTRUE(hull$gaps_unknown)) {
    return(thresholds)
  }
  below <- gaps_at(hull, thresholds)[, "below"]
  known <- which(is.finite(below) & is.finite(thresholds))
  at <- thresholds[known]
  replace(thresholds, known, move(at, below[known], at))
}

middle_level <- function(at, below, above) floor((below + above) / 2) + 1

middle_score <- function(...) well_inside(..., leeway = 1 / 20)

# The oriented threshold that `hull` carries to other cases at each `pc`.
thresholds_at <- function(hull, pc) {
  envelope <- cpp_envelope(hull$vertices)
  vertex <- envelope$source[findInterval(pc, envelope$from)]
  # At PC(+) = 0 a miss is free, and at 1 a false alarm is: no cases are needed
  # to see that a trivial classifier costs nothing there.
  vertex[pc == 0] <- NA
  replace(carried_thresholds(hull)[vertex], pc == 1, lowest_score(hull$about))
}
