# A cascade's thresholds. cascade.h chooses the earlier stages' *gates*: the
# oriented scores `low` and `high` from which they answer, NA for never. Behind
# given gates the pathway is one score, and so an ordinary two-class problem.

choosing_share <- 1 / 5

oriented_scores <- function(cases) {
  Map(cases$scores, cases$direction, f = function(scores, direction) {
    orient(scores, list(direction = direction))
  })
}

# Whether a part of the cases can stand for the population.
is_usable <- function(cases, conditions) {
  seen <- class_weights(cases) > 0
  if (is_as_sampled(conditions)) any(seen) else all(seen)
}

# `problem` is any on all the cases, for its targets and its risk. `prices` ends
# with that of an abstention.
find_gates <- function(parts, problem, prices, steps) {
  cases <- labelled_only(parts$choosing)
  last <- length(steps)
  early <- seq_len(last - 1)
  if (!is_usable(cases, problem$conditions)) {
    return(list(low = NA_real_ * early, high = NA_real_ * early))
  }
  scores <- oriented_scores(cases)
  falling <- order(scores[[last]], decreasing = TRUE)
  stages <- lapply(seq_len(last), function(i) {
    grid <- if (!is.null(steps[[i]])) rev(grid_around(scores[[i]], steps[[i]]))
    values <- sort(unique(c(scores[[i]], grid)))
    list(
      values = values,
      ranks = match(scores[[i]][falling], values),
      grid = match(grid, values),
      price = prices[[i]]
    )
  })
  total <- class_weights(cases)
  resolved <- resolve_conditions(problem$conditions, total)
  planes <- function(side) {
    lapply(targets_on(problem$goal$targets, side), half_plane, resolved)
  }
  fields <- list(
    stages = stages,
    is_positive = cases$is_positive[falling],
    weights = case_weights(cases)[falling],
    resolved = resolved,
    pos = planes("pos"),
    neg = planes("neg"),
    cost_abstain = prices[[last + 1]],
    margin = likely_margin(problem),
    scale = sum(class_weights(parts$certifying)) / sum(total)
  )
  ranks <- cpp_find_gates(fields, thread_count())
  edges <- function(side, upper) {
    vapply(early, FUN.VALUE = 0, function(i) {
      values <- stages[[i]]$values
      at <- c(NA, values, NA)[[ranks[[side]][[i]] + 1]]
      shorten_threshold(at, values, upper, steps[[i]])
    })
  }
  list(low = edges("low", FALSE), high = edges("high", TRUE))
}

# The fields of cascade.h's Margin, set by simulation. A certificate that guards
# many thresholds at once asks more than a single test, and leans on the zone's
# first cases, which are the early stages'.
likely_margin <- function(problem) {
  if (is.null(problem$confidence)) {
    return(list(deviate = 0, caution = 0))
  }
  metrics <- vapply(problem$goal$targets, `[[`, "", "metric")
  single <- stats::qnorm(risk_share(problem), lower.tail = FALSE)
  if (all(is_one_rate(metrics))) {
    list(deviate = single, caution = 0)
  } else {
    list(deviate = single + 0.7, caution = 2)
  }
}

# A short number that splits the `scores` as `at` does, which goes with the
# higher ones if `upper`. Whole numbers are short, and safe in any storage.
shorten_threshold <- function(at, scores, upper, step) {
  if (!is.na(at) && !is.null(step)) {
    return(next_on_grid(at, if (upper) -1 else 1, step))
  }
  if (is.na(at) || all(scores == round(scores))) {
    return(at)
  }
  high <- if (upper) scores >= at else scores > at
  well_inside(at, max(scores[!high], -Inf), min(scores[high], Inf))
}

# A gate stays where it is: the certificate is for that very number.
settle_stage <- function(stage, cases, step = NULL) {
  scores <- oriented_scores(cases)[[1]]
  at <- thresholds_of(stage$zones)
  upper <- c(TRUE, never_abstains(stage$zones))
  moved <- unlist(Map(shorten_threshold, at, list(scores), upper, list(step)))
  at <- ifelse(at %in% stage$gate, at, moved)
  passes <- if (stage$passes) stage$gate
  list(zones = fixed_zones(at[[1]], at[[2]]), passes = passes)
}

# Where each case stands in the pathway's one score: by its `block`, and within
# that by the `score` of the stage that it ends at. The last stage is block 0,
# the one before it has blocks 1 and -1, and so on.
pathway_places <- function(scores, gates) {
  last <- length(scores)
  block <- integer(length(scores[[last]]))
  score <- scores[[last]]
  for (stage in rev(seq_len(last - 1))) {
    own <- scores[[stage]]
    high <- which(own >= gates$high[[stage]])
    low <- which(own <= gates$low[[stage]])
    block[high] <- last - stage
    block[low] <- stage - last
    score[c(high, low)] <- own[c(high, low)]
  }
  new_table(block = block, score = score)
}

# The `stages`, and the `goal` with whatever of it is out of reach.
solve_pathway <- function(cases, gates, request, steps) {
  places <- pathway_places(oriented_scores(cases), gates)
  ranks <- dense_ranks(places)
  places <- places[match(seq_len(max(ranks, 0)), ranks), ]
  goal <- request$goal
  if (is_usable(cases, request$conditions)) {
    merged <- with_models(cases, names(cases$scores)[[1]])
    merged$scores[[1]] <- as.double(ranks)
    merged$direction <- "higher"
    merged$levels[1] <- list(NULL)
    problem <- new_problem(quiet_hull(merged, one_class = TRUE), request)
    problem$grid <- pathway_grid(places, steps)
    found <- lapply(solve_problem(problem)$zones, unlist)
    at <- thresholds_of(found)
    inwards <- if (never_abstains(found)) ceiling else floor
    zones <- fixed_zones(ceiling(at[["pos"]]), inwards(at[["neg"]]))
    goal <- review_targets(goal, problem, zones)
  } else {
    zones <- fixed_zones(NA_real_, NA_real_)
    goal$reach <- goal$needed <- rlang::rep_named(names(goal$targets), NA_real_)
  }
  if (!is.null(goal$needed)) {
    # More cases would also choose other gates, so only 100% is hopeless.
    perfect <- vapply(goal$targets[names(goal$needed)], is_perfection, NA)
    goal$needed[goal$needed %in% Inf & !perfect] <- NA
    goal$needed <- signif(goal$needed / (1 - choosing_share), 2)
  }
  list(stages = stages_at(zones, places, gates), goal = goal)
}

# The thresholds that the stages' `steps` allow, as ranks of the `places`. One
# that lies between two places is half way between their ranks.
pathway_grid <- function(places, steps) {
  if (length(compact(steps)) == 0) {
    return(double())
  }
  blocks <- split(seq_len(nrow(places)), places$block)
  points <- lapply(blocks, function(ranks) {
    step <- steps[[length(steps) - abs(places$block[[ranks[[1]]]])]]
    if (is.null(step)) {
      return(ranks)
    }
    scores <- places$score[ranks]
    grid <- grid_around(scores, step)
    below <- findInterval(grid, scores, left.open = TRUE)
    ranks[[1]] + (below + findInterval(grid, scores) - 1) / 2
  })
  sort(unique(c(0, unlist(points), nrow(places) + 1)), decreasing = TRUE)
}

# Each stage's part of a rule on the ranks of the `places`.
stages_at <- function(zones, places, gates) {
  last <- length(gates$high) + 1
  mirrored <- new_table(block = -rev(places$block), score = -rev(places$score))
  pos <- side_thresholds(zones$pos[["threshold"]], places, gates$high)
  rank <- nrow(places) + 1 - zones$neg[["threshold"]]
  neg <- 0 - side_thresholds(rank, mirrored, -gates$low)
  neg <- ifelse((neg > pos) %in% TRUE, pos, neg)
  # A threshold beyond the opposite gate leaves nothing to pass on.
  closed <- (pos[-last] <= gates$low | neg[-last] >= gates$high) %in% TRUE
  unreached <- cumsum(c(FALSE, closed)) > 0
  pos[unreached] <- neg[unreached] <- NA
  final <- max(which(!is.na(pos) | !is.na(neg)), 1)
  lapply(seq_len(last), function(i) {
    list(
      zones = fixed_zones(pos[[i]], neg[[i]]),
      gate = c(low = gates$low[i], high = gates$high[i]),
      passes = i < final
    )
  })
}

# Each stage's threshold, if the `places` from `rank` up are answered. A stage
# keeps its gate unless the cut falls among its own cases, or before them.
side_thresholds <- function(rank, places, gates) {
  blocks <- rev(seq(0, length(gates)))
  if (is.na(rank)) {
    return(NA_real_ * blocks)
  }
  block <- places$block[[rank]]
  thresholds <- ifelse(blocks < abs(block), NA_real_, c(gates, NA))
  is_whole <- block > 0 && (rank == 1 || places$block[[rank - 1]] < block)
  if (!is_whole) {
    thresholds[blocks == abs(block)] <- places$score[[rank]]
  }
  thresholds
}
