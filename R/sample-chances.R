# Chances of a label that are estimated: from a formula, or from follow-up.
#
# A fit has each row's `chance`, and a function `shift`. That takes a matrix
# which flags the labelled rows of some cells, and gives how much a unit of each
# row's weight moves each cell's weighted total, by way of the chances.

has_fitted_chances <- function(x) {
  isTRUE(labelling_of(x) %in% c("estimated", "censored"))
}

# `zones` has each row's zone under any rules that are being measured.
fit_chances <- function(cases, zones = list()) {
  unlabelled <- unlabelled_rows(cases)
  weights <- cases$weights %||% rep(1, length(unlabelled))
  if (is_weighted(cases)) {
    # Scaled to the effective size, for the tests of a step.
    weights <- weights / max(weights)
    weights <- weights * sum(weights) / sum(weights^2)
  }
  rows <- new_table(unlabelled = unlabelled, weights = weights)
  rows$followed <- cases$extra$followed
  scores <- complete_scores(cases)
  if (labelling_of(cases) == "estimated") {
    design <- cases$design[cases$extra$design_row, , drop = FALSE]
    fit <- fit_verification(rows, design, scores, zones)
    # A zone's own term must not write off a few rows that chance passed over.
    is_few <- any(fit$chance == 0) && sum(weights[fit$chance == 0]) < 10
    return(if (is_few) fit_verification(rows, design, scores, list()) else fit)
  }
  strata <- if (length(zones) > 0) {
    vctrs::vec_group_loc(vctrs::new_data_frame(zones))$loc
  } else {
    follow_up_bins(rows, scores)
  }
  fit_censoring(rows, strata)
}

unlabelled_rows <- function(cases) {
  cases$unlabelled %||% logical(length(cases$is_positive %||% cases$truth))
}

# The scores that every case has, by name.
complete_scores <- function(cases) {
  inputs <- Filter(is.data.frame, inputs_of(cases))
  is_score <- function(x) is.numeric(x) && is.null(dim(x)) && !anyNA(x)
  Filter(
    is_score,
    lapply(inputs, function(x) as.list(x)[["score"]] %||% x[[1]])
  )
}

# The clearest step in the `residual`s along one of some `columns`, as flags for
# the rows above it; NULL if chance could explain it. This is the score test of
# adding the step to a model that has the terms in `design`.
clearest_step <- function(columns, residual, variance, design) {
  parts <- qr(sqrt(variance) * design)
  basis <- sqrt(variance) * qr.Q(parts)[, seq_len(parts$rank), drop = FALSE]
  step <- NULL
  # Chance alone passes this about once in 300 columns.
  best <- 16
  for (x in columns) {
    rising <- order(x)
    spread <- cumsum(variance[rising])
    for (term in seq_len(ncol(basis))) {
      spread <- spread - cumsum(basis[rising, term])^2
    }
    usable <- spread > 1 & !duplicated(x[rising], fromLast = TRUE)
    statistic <- ifelse(usable, cumsum(residual[rising])^2 / spread, 0)
    if (max(statistic) > best) {
      best <- max(statistic)
      step <- x > x[rising][which.max(statistic)]
    }
  }
  step
}

# A logistic regression with a term for each zone. Cases are often verified from
# some cut-off on, which no slope fits: so it gains any step that is clear.
fit_verification <- function(rows, design, scores, zones) {
  labelled <- !rows$unlabelled
  smooth <- Filter(function(x) any(x != 0 & x != 1), asplit(design, 2))
  columns <- unique(unname(c(scores, lapply(smooth, as.vector))))
  flags <- lapply(zones, function(zone) outer(zone, unique(zone), `==`))
  design <- do.call(cbind, c(1, flags, list(design)))
  # At so fine a tolerance, glm.fit() would not see which terms are redundant.
  parts <- qr(design)
  design <- design[, parts$pivot[seq_len(parts$rank)], drop = FALSE]
  for (attempt in 0:8) {
    chance <- fit_logistic(design, labelled, rows$weights)
    variance <- rows$weights * chance * (1 - chance)
    residual <- labelled - chance
    step <- clearest_step(columns, rows$weights * residual, variance, design)
    if (is.null(step) || attempt == 8) {
      break
    }
    design <- cbind(design, step)
  }
  list(
    chance = replace(chance, chance < 1e-7 & !labelled, 0),
    shift = function(cells) {
      -residual * stats::lm.wfit(design, cells / chance^2, variance)$fitted
    }
  )
}

# It would warn of chances of 0 or 1. The first are refused, the second common.
fit_logistic <- function(design, labelled, weights) {
  if (all(labelled == labelled[[1]])) {
    return(pmin(pmax(labelled, 1e-13), 1 - 1e-13))
  }
  fit <- suppressWarnings(stats::glm.fit(
    design,
    labelled,
    weights,
    mustart = (labelled + 0.5) / 2,
    family = stats::quasibinomial(),
    control = list(epsilon = 1e-12, maxit = 50)
  ))
  unname(fit$fitted.values)
}

# Whether the last of these rows to leave has a known outcome.
reaches_horizon <- function(rows) {
  !any(rows$unlabelled[rows$followed == max(rows$followed)])
}

abort_follow_up <- function(where) {
  abort_degenerate(
    sprintf("Follow-up ends before the horizon %s.", where),
    x = "No outcome that is known can speak for the censored cases there.",
    i = "Choose an earlier `horizon` in `event_by()`."
  )
}

# The row numbers in each bin of the `scores`.
follow_up_bins <- function(rows, scores) {
  if (!reaches_horizon(rows)) {
    abort_follow_up("for all these cases")
  }
  least <- sum(rows$weights)^(2 / 3) / 2
  is_ample <- function(part) {
    sum(part$weights) >= least &&
      sum(part$weights[part$followed == Inf]) >= 10
  }
  divide <- function(at, depth) {
    own <- vctrs::vec_slice(rows, at)
    columns <- lapply(scores, `[`, at)
    above <- follow_up_step(own, columns)
    if (is.null(above)) {
      x <- columns[[depth %% length(columns) + 1]]
      above <- upper_half(x, own$weights)
      if (!is_ample(own[above, ]) || !is_ample(own[!above, ])) {
        return(list(at))
      }
    }
    c(divide(at[!above], depth + 1), divide(at[above], depth + 1))
  }
  all <- seq_len(nrow(rows))
  if (length(scores) > 0) divide(all, 0) else list(all)
}

# As near to a half as ties allow.
upper_half <- function(x, weights) {
  rank <- dense_ranks(x)
  below <- cumsum(sum_by(weights, rank, max(rank)))
  rank > which.min(abs(below - sum(weights) / 2))
}

# Where nearly all cases have the event early, the few others may all be
# censored, as may a short run by chance. Then we neither refuse nor cut.
follow_up_step <- function(rows, columns) {
  lost <- function(part) sum(part$weights[part$unlabelled])
  share <- lost(rows) / sum(rows$weights)
  above <- clearest_step(
    columns,
    rows$weights * (rows$unlabelled - share),
    rows$weights * share * (1 - share),
    1
  )
  parts <- if (!is.null(above)) list(rows[!above, ], rows[above, ])
  short <- Filter(Negate(reaches_horizon), parts)
  for (part in short) {
    if (lost(part) > max(20, sum(part$weights) / 4)) {
      abort_follow_up(paste(
        "for",
        count_of(nrow(part), "row"),
        "of like scores"
      ))
    }
  }
  if (length(short) == 0) above
}

# A Kaplan-Meier curve of censoring in each of the `strata`. Where one does not
# reach the horizon, its last rows are `extended`: taken to have got there.
fit_censoring <- function(rows, strata) {
  curves <- lapply(strata, function(at) {
    censoring_curve(vctrs::vec_slice(rows, at))
  })
  in_place <- function(parts) vctrs::list_unchop(parts, indices = strata)
  list(
    chance = in_place(lapply(curves, `[[`, "chance")),
    extended = in_place(lapply(curves, `[[`, "extended")),
    shift = function(cells) {
      in_place(Map(curves, strata, f = function(curve, at) {
        curve$shift(cells[at, , drop = FALSE])
      }))
    }
  )
}

censoring_curve <- function(rows) {
  # At one time, events come before censoring.
  rank <- dense_ranks(rows[c("followed", "unlabelled")])
  size <- max(rank)
  beyond <- function(x) c(rev(cumsum(rev(sum_by(x, rank, size))))[-1], 0)
  censored <- rows$unlabelled & rank < size
  lost <- sum_by(rows$weights * censored, rank, size)
  left <- pmax(beyond(rows$weights), .Machine$double.xmin)
  hazard <- lost / (lost + left)
  seen <- c(1, cumprod(left / (lost + left)))
  # A censored row might have weighed as much as one that reached the horizon.
  chance <- seen[ifelse(censored, size, rank)]
  shift_one <- function(cell) {
    later <- beyond(rows$weights * cell / chance) / left
    censored * later[rank] - cumsum(hazard * later)[rank]
  }
  list(
    chance = chance,
    extended = rows$unlabelled & !censored,
    shift = function(cells) matrix(apply(cells, 2, shift_one), length(rank))
  )
}
