# A selective rule's thresholds. Each is that of a one-sided two-class rule: the
# cases are those predicted as one class, and the positives are the right ones.

# `sharers` is the number of classes that share the rule's risk.
precision_problem <- function(hull, value, request, sharers) {
  own <- new_request(
    new_goal("reliable", targets = read_targets(value, NULL)),
    new_conditions(),
    request$confidence,
    step = request$step,
    n_joint = sharers * request$n_joint
  )
  new_problem(hull, own)
}

# A `table` with a row for each element of `rows` and of `targets`, and the
# abstention if they were `uncertified`. `open` is for an accuracy over labels
# that these same cases made known.
find_thresholds <- function(cases, rows, targets, request, open) {
  all <- list(cases = cases, rows = rows)
  tested <- if (open) without_first_hits(cases) else all
  confidence <- request$confidence
  weights <- case_weights(cases)
  sizes <- vapply(rows, function(own) sum(weights[own]), 0)
  wanted <- !is.na(targets) & sizes > 0
  sharing <- if (is.null(confidence)) {
    wanted
  } else {
    worth_risk(count_labelled(tested$cases, tested$rows), targets, request)
  }
  problem_of <- function(i, of = tested) {
    hull <- quiet_hull(slice_cases(of$cases, of$rows[[i]]), one_class = TRUE)
    precision_problem(hull, targets[[i]], request, max(sum(sharing), 1))
  }
  found <- matrix(NA_real_, 4, length(rows))
  solved <- map_progress(which(wanted), "Finding thresholds", function(i) {
    whole <- problem_of(i, all)
    solve_precision(whole, sharing[[i]], if (open) problem_of(i) else whole)
  })
  found[, wanted] <- as.double(unlist(solved))
  table <- new_table(
    target = targets,
    threshold = found[1, ],
    below = found[2, ],
    above = found[3, ],
    status = "answered",
    reach = NA_real_,
    needed = NA_real_
  )
  failed <- which(wanted & sharing & is.na(table$threshold))
  rare <- which(wanted & !sharing)
  table$status[is.na(table$threshold)] <- "no target"
  table$status[failed] <- "out of reach"
  if (!is.null(confidence)) {
    table$status[failed] <- "not certified"
    table$status[rare] <- "too rare"
    table$needed[rare] <- fewest_cases(targets[rare], request, sum(sharing))
    short <- vapply(rare, FUN.VALUE = NA, function(i) {
      is_clearly_short(slice_cases(cases, rows[[i]]), targets[[i]])
    })
    table$needed[rare[short]] <- Inf
    failed <- utils::head(failed[order(-sizes[failed])], most_advised)
  }
  for (i in failed) {
    problem <- problem_of(i)
    goal <- review_targets(problem$goal, problem, fixed_zones(NA, NA))
    table$reach[[i]] <- goal$reach[[1]]
    table$needed[[i]] <- goal$needed[[1]] %||% NA
  }
  answered <- sum(found[4, ], na.rm = TRUE) / sum(sizes)
  list(table = table, uncertified = 1 - answered)
}

# A rule answers only the labels that it has seen, so a label's first right
# answer says nothing of new cases. Given the surest right one of each label,
# the others are a random sample of all the errors and of some right answers
# that the rule gives. Those others can be tested.
without_first_hits <- function(cases) {
  hits <- which(as.logical(cases$is_positive) & case_weights(cases) > 0)
  surest_first <- cases$direction[[1]] == "higher"
  hits <- hits[order(cases$scores[[1]][hits], decreasing = surest_first)]
  label <- cases$extra$predicted[hits]
  unit <- case_units(cases)[hits]
  rest <- set_aside(cases, hits[unit == unit[match(label, label)]])
  list(cases = rest, rows = list(seq_along(rest$is_positive)))
}

# The threshold, its gap, and the cases that would be answered without a
# guarantee.
solve_precision <- function(problem, has_risk, tested) {
  plain <- solve_problem(without_guarantee(problem))
  threshold <- if (!has_risk) {
    NA_real_
  } else if (is.null(problem$confidence)) {
    plain$zones$pos$threshold
  } else {
    solve_problem(tested)$zones$pos$threshold
  }
  gap <- gaps_at(problem$hull, threshold)[1, ]
  c(threshold, gap, plain$counts$tp + plain$counts$fp)
}

# Whether a binomial test refutes the target, for all of a rare class's cases
# and for the surest half of them.
is_clearly_short <- function(cases, target) {
  counts <- case_weights(cases)
  if (is_weighted(cases)) {
    counts <- as.double(counts > 0)
  }
  scores <- orient(cases$scores[[1]], about_cases(cases))
  refutes <- function(own) {
    right <- sum(counts[own & as.logical(cases$is_positive)])
    stats::pbinom(right, sum(counts[own]), target) < 0.01
  }
  refutes(TRUE) && refutes(scores >= sort(scores)[[length(scores) %/% 2 + 1]])
}

# Whether so many cases would be certified if every one were right.
could_pass <- function(size, target, request, sharers) {
  about <- new_about(sample = new_sample("frequency"))
  hull <- hull_of_counts(0, size, 0, about, one_class = TRUE)
  solve_problem(precision_problem(hull, target, request, sharers))$counts$tp > 0
}

# The classes that share the risk: as many of the likeliest to pass as could
# all pass together. This looks at no true label, so it costs no risk.
worth_risk <- function(sizes, targets, request) {
  evidence <- -sizes * log(targets)
  ranked <- order(-evidence)[seq_len(sum(evidence > 0, na.rm = TRUE))]
  last_fits <- function(sharers) {
    last <- ranked[[sharers]]
    could_pass(sizes[[last]], targets[[last]], request, sharers)
  }
  sharers <- length(ranked)
  if (sharers > 0 && !last_fits(sharers)) {
    sharers <- last_passing(0, sharers - 1, last_fits)
  }
  seq_along(sizes) %in% ranked[seq_len(sharers)]
}

# For each target, the cases with which one more class could join the `sharers`.
fewest_cases <- function(targets, request, sharers) {
  risk <- (1 - request$confidence) / request$n_joint / (sharers + 1)
  distinct <- unique(targets)
  fewest <- vapply(distinct, FUN.VALUE = 0, function(target) {
    if (target == 1) {
      return(Inf)
    }
    # A single test needs this many, and no method as many as ten times that.
    least <- floor(log(risk) / log(target))
    fails <- function(size) !could_pass(size, target, request, sharers + 1)
    1 + last_passing(least, min(10 * least + 20, 1e15), fails)
  })
  fewest[match(targets, distinct)]
}
