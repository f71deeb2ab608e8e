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
    thresholds[member == i] <- into_gaps(thresholds[member == i], models[[i]])
  }
  last <- length(thresholds)
  replace(thresholds, last, lowest_score(models[[member[[last]]]]$about))
}

# The numbers of fewest digits that split a hull's scores as `thresholds` do.
shortened_thresholds <- function(thresholds, hull) {
  if (!is.null(hull$about$levels)) {
    return(thresholds)
  }
  below <- scores_below(hull, thresholds)
  known <- which(!is.na(below))
  at <- thresholds[known]
  replace(thresholds, known, shortest_split(at, below[known], at))
}

into_gaps <- function(thresholds, hull) {
  below <- scores_below(hull, thresholds)
  known <- which(is.finite(below) & is.finite(thresholds))
  at <- thresholds[known]
  moved <- if (is.null(hull$about$levels)) {
    well_inside(at, below[known], at, leeway = 1 / 20)
  } else {
    floor((below[known] + at) / 2) + 1
  }
  replace(thresholds, known, moved)
}

# The highest design score below each threshold, or NA if none is known.
scores_below <- function(hull, thresholds) {
  if (is.null(hull$tally) || isTRUE(hull$gaps_unknown)) {
    return(rep(NA_real_, length(thresholds)))
  }
  gaps_at(hull, thresholds)[, "below"]
}

# The oriented threshold that `hull` carries to other cases at each `pc`.
thresholds_at <- function(hull, pc) {
  envelope <- cpp_envelope(hull$vertices)
  vertex <- envelope$source[findInterval(pc, envelope$from)]
  # At PC(+) = 0 a miss is free, and at 1 a false alarm is: no cases are needed
  # to see that a trivial classifier costs nothing there.
  vertex[pc == 0] <- NA
  replace(carried_thresholds(hull)[vertex], pc == 1, lowest_score(hull$about))
}
