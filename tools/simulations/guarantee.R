# How often rules miss what was asked, and how much they answer. It writes the
# table that vignette("proofs") shows, and fails if a certified rule, or the
# limit of an uncertified one, misses significantly more often than it may.
#
# Usage: Rscript tools/simulations/guarantee.R OUT.csv [SAMPLES] [SCORES.csv]
#
# SCORES.csv has real scores in `score` and 0/1 labels in `class`. If it is
# given, it is one more population. Set MC_CORES for more than one process.
library(isoroc)
source("tools/simulations/populations.R")
source("tools/simulations/rivals.R")
options(isoroc.threads = 1)
arguments <- commandArgs(trailingOnly = TRUE)
samples <- as.integer(c(arguments[-1], 300)[[1]])
if (length(arguments) > 2) {
  real <- utils::read.csv(arguments[[3]])
  populations$real_scores <- empirical_population(real$class == 1, real$score)
}
populations$prevalence_2 <- binormal(0.99, 0.02)
risk <- 0.05

# These are tried with the `further` requests only.
further_populations <- list(
  three_levels = population(logistic, levels = 3),
  twenty_levels = population(logistic, levels = 20),
  many_levels = population(logistic, levels = 25),
  noisy_levels = population(noisy_top, levels = 12),
  borderline_levels = population(function(u) 0.8999 * (u > 0.3), levels = 10)
)

# `posed` is what the rule functions would make of it. A stated prevalence goes
# with a case-control sample.
request <- function(
  pos = NULL,
  neg = NULL,
  limit = NULL,
  prevalence = NULL,
  cost_fp = 1,
  step = NULL,
  rules = 1,
  start = FALSE,
  sampling = if (is.null(prevalence)) "cohort" else "case_control",
  goal = isoroc:::new_goal("reliable", limit = limit)
) {
  goal$targets <- goal$targets %||% isoroc:::read_sides(pos, neg)
  conditions <- isoroc:::new_conditions(prevalence, cost_fp)
  list(
    targets = goal$targets,
    limit = as.list(limit),
    prevalence = prevalence,
    cost_fp = cost_fp,
    rules = rules,
    start = start,
    sampling = sampling,
    posed = isoroc:::new_request(goal, conditions, 1 - risk, FALSE, step, rules)
  )
}
m_estimate <- iso_m_estimate(0.88, m_hat = 0.02)
requests <- list(
  one_sided = request(0.9),
  precision = request(0.9, 0.9),
  costs = request(0.82, 0.945, cost_fp = 2),
  case_control = request(0.8, 0.95, prevalence = 0.3),
  f = request(iso_f(0.8, 0.5), iso_f(0.8, 0.5)),
  f_case_control = request(iso_f(0.8), prevalence = 0.5),
  m_estimate = request(m_estimate, m_estimate),
  sensitivity = request(iso_specificity(0.95), iso_sensitivity(0.95)),
  likelihood_ratio = request(
    iso_likelihood_ratio(9),
    iso_likelihood_ratio(1 / 9)
  ),
  several = request(
    list(0.9, iso_specificity(0.95)),
    list(0.9, iso_sensitivity(0.95))
  ),
  step = request(0.9, 0.9, step = 0.02),
  joint = request(0.9, rules = 5),
  cutoff = request(goal = isoroc:::cutoff_goal(iso_ppv(0.9))),
  cluster = request(0.9, sampling = "clusters"),
  cluster_ratio = request(iso_likelihood_ratio(9), sampling = "clusters"),
  cluster_rate = request(neg = iso_sensitivity(0.95), sampling = "clusters"),
  budget = request(limit = c(abstention = 0.3)),
  budget_targets = request(0.8, 0.8, limit = c(abstention = 0.5)),
  cost_cap = request(limit = c(cost_classified = 0.1)),
  start = request(0.9, start = TRUE),
  start_case_control = request(0.8, 0.95, prevalence = 0.3, start = TRUE),
  start_cluster = request(0.9, sampling = "clusters", start = TRUE)
)
further <- c("one_sided", "start")

# A sample of these has so many positives.
rare_rates <- lapply(c(positives_30 = 30, positives_50 = 50), function(count) {
  request(iso_specificity(0.9), iso_sensitivity(0.9), sampling = paste(count))
})
requests$cutoff$targets$pos$metric <- "precision"

draw_hull <- function(population, n, sampling) {
  repeat {
    data <- if (sampling == "clusters") {
      draw_clusters(population, n)
    } else if (sampling %in% c("cohort", "case_control")) {
      population$draw(n, sampling == "case_control")
    } else {
      population$draw(n, TRUE, as.double(sampling))
    }
    first <- !duplicated(data$id %||% seq_len(n))
    if (length(unique(data$y[first])) == 2) break
  }
  suppressWarnings(list(
    hull = roc_hull_vec(data$y, data$s, cluster = data$id),
    one_row = if (!is.null(data$id)) roc_hull_vec(data$y[first], data$s[first])
  ))
}

# The rule functions' own steps, without their checks and warnings.
pose <- function(hull, request) {
  isoroc:::core_problem(isoroc:::new_problem(hull, request$posed))
}

# The thresholds, whether the rule claims to keep its budget, and without a
# guarantee the limit of the first target of its positive answers.
solve <- function(core) {
  solution <- isoroc:::cpp_solve(core, 1, 1, 1)
  counts <- unlist(solution$counts)
  zone <- counts[c("tp", "fp")]
  c(
    solution$zones$pos$threshold,
    solution$zones$neg$threshold,
    sum(counts[c("up", "un")]) / sum(counts) <= max(solution$budget, 0) + 1e-12,
    if (is.null(core$risk) && length(core$pos) > 0 && sum(zone) > 0) {
      isoroc:::cpp_claimable(core$pos[[1]], core$resolved, zone, FALSE, risk)
    } else {
      NA
    }
  )
}

methods <- list(
  isoroc = function(drawn, request) {
    core <- drawn$core
    solve(
      if (request$start) replace(core, "start", list(drawn$start)) else core
    )
  },
  one_row = function(drawn, request) solve(pose(drawn$one_row, request)),
  paper = function(drawn, request) {
    solve(replace(drawn$core, "risk", list(NULL)))
  },
  ceiling = function(drawn, request) {
    c(cut_by_cut(drawn$grid, request, risk), NA, NA)
  },
  bonferroni = function(drawn, request) {
    c(cut_by_cut(cut_grid(drawn$hull, 100), request, risk / 100), NA, NA)
  }
)

methods_for <- function(name, request) {
  if (request$start) {
    return("isoroc")
  }
  c(
    "isoroc",
    "paper",
    if (request$sampling == "clusters") "one_row",
    if (length(request$limit) == 0) "ceiling",
    if (name == "one_sided") "bonferroni"
  )
}

# Whether rules miss what they claim, the share that they answer, and the same
# for the limits that they state. `chosen` has a column for each rule.
judge <- function(chosen, population, request) {
  prevalence <- request$prevalence %||% population$prevalence
  rates <- function(threshold, strict) {
    cuts <- range(population$cuts)
    outside <- threshold < cuts[[1]] | threshold > ceiling(cuts[[2]])
    lapply(population$rates(threshold, strict), function(rate) {
      ifelse(outside, as.numeric(threshold < cuts[[1]]), rate)
    })
  }
  pos <- chosen[1, ]
  neg <- chosen[2, ]
  single <- (pos == neg) %in% TRUE
  upper <- rates(pos, FALSE)
  lower <- Map(function(a, b) ifelse(single, a, b), upper, rates(neg, TRUE))
  wrong <- function(side, rates) {
    !(meets(request, side, rates, prevalence) %||% TRUE) %in% c(TRUE, NA)
  }
  # The share of the population that is of each class, in each zone.
  cells <- cbind(upper$tpr, 1 - lower$tpr, upper$fpr, 1 - lower$fpr)
  cells <- t(t(cells) * rep(c(prevalence, 1 - prevalence), each = 2))
  answered <- rowSums(cells, na.rm = TRUE)
  errors <- rowSums(cells[, 2:3, drop = FALSE], na.rm = TRUE)
  miss <- wrong("pos", upper) |
    wrong("neg", lower) |
    chosen[3, ] %in% TRUE & 1 - answered > (request$limit$abstention %||% 2) |
    errors > (request$limit$cost_classified %||% 2) * answered
  # Rules that keep the confidence together miss together.
  miss <- colSums(matrix(miss, request$rules)) > 0
  if (!is.null(request$posed$goal$criterion)) {
    answered <- rowSums(cells[, c(1, 3), drop = FALSE], na.rm = TRUE)
  }
  limits <- if (request$sampling == "clusters") NA_real_ else chosen[4, ]
  too_high <- vapply(which(!is.na(limits)), FUN.VALUE = NA, function(i) {
    request$targets <- list(replace(request$targets$pos, "value", limits[[i]]))
    !meets(request, "pos", lapply(upper, `[`, i), prevalence)
  })
  data.frame(
    samples = length(miss),
    miss = round(mean(miss), 4),
    answered = round(mean(answered), 4),
    limit = round(stats::median(limits, na.rm = TRUE), 4),
    limit_miss = if (length(too_high) > 0) {
      sum(too_high) / length(limits)
    } else {
      NA
    }
  )
}

# The share that the rule which knows the population answers.
best_possible <- function(population, request) {
  if (length(request$limit) > 0) {
    return(NA)
  }
  cuts <- sort(population$cuts, decreasing = TRUE)
  prevalence <- request$prevalence %||% population$prevalence
  rates <- lapply(population$rates(cuts), function(rate) c(0, rate))
  above <- prevalence * rates$tpr + (1 - prevalence) * rates$fpr
  pair <- closest_pair(
    above,
    meets(request, "pos", rates, prevalence),
    meets(request, "neg", rates, prevalence)
  )
  round(1 - diff(above[pair]), 4)
}

# The `requests` share their samples, and each sample is the start of the one
# before. Methods that promise nothing are run on the first hundred.
simulate <- function(population, n, requests, samples) {
  sampling <- vapply(requests, `[[`, "", "sampling")
  cells <- do.call(
    rbind,
    lapply(names(requests), function(target) {
      data.frame(target, method = methods_for(target, requests[[target]]))
    })
  )
  always <- cells$method %in% c("isoroc", "one_row")
  chosen <- array(NA_real_, c(4, samples, nrow(cells)))
  draws <- replicate(samples, simplify = FALSE, {
    kinds <- rlang::set_names(unique(sampling))
    lapply(kinds, function(kind) draw_hull(population, n, kind))
  })
  for (i in seq_len(samples)) {
    drawn <- Map(
      draws[[i]],
      draws[[i %% samples + 1]],
      f = function(own, other) {
        own$start <- isoroc:::cpp_curve(
          other$hull$tally,
          isoroc:::sketch_resolution
        )
        c(own, list(grid = if (i <= 100) cut_grid(own$hull, 500)))
      }
    )
    for (target in names(requests)) {
      own <- drawn[[sampling[[target]]]]
      own$core <- pose(own$hull, requests[[target]])
      for (cell in which(cells$target == target & (always | i <= 100))) {
        method <- methods[[cells$method[[cell]]]]
        chosen[, i, cell] <- method(own, requests[[target]])
      }
    }
  }
  best <- vapply(requests, best_possible, 0, population = population)
  judged <- lapply(seq_len(nrow(cells)), function(cell) {
    kept <- seq_len(if (always[[cell]]) samples else min(samples, 100))
    judge(chosen[, kept, cell], population, requests[[cells$target[[cell]]]])
  })
  data.frame(n, cells, do.call(rbind, judged), best = best[cells$target])
}

# The least favourable population depends on the request. For one without a
# line of its own, it is that of a precision of 0.9.
borderline_plane <- function(request) {
  target <- request$targets$pos
  if (is.null(target) || target$metric == "specificity") {
    return(c(0, 1, -9))
  }
  plane_of(target, request, request$prevalence %||% 0.5)
}

simulate_run <- function(name, n) {
  if (n > 2000) {
    requests <- Filter(function(x) x$sampling != "clusters", requests)
    samples <- 5 * ceiling(samples / 25)
  }
  rows <- if (name == "least_favourable") {
    planes <- lapply(requests, borderline_plane)
    alike <- split(
      requests,
      vapply(planes, function(x) toString(x / x[[2]]), "")
    )
    do.call(
      rbind,
      lapply(alike, function(own) {
        simulate(
          least_favourable(borderline_plane(own[[1]])),
          n,
          own,
          2 * samples
        )
      })
    )
  } else if (name == "rare_rates") {
    # The classes' scores are two standard deviations apart.
    simulate(binormal(stats::pnorm(sqrt(2)), 0.06), n, rare_rates, 4 * samples)
  } else if (name %in% names(further_populations)) {
    simulate(further_populations[[name]], n, requests[further], samples)
  } else {
    simulate(populations[[name]], n, requests, samples)
  }
  data.frame(population = name, rows)
}

grid_of <- function(n, name) {
  expand.grid(n = n, name = name, stringsAsFactors = FALSE)
}
runs <- rbind(
  grid_of(c(200, 500, 2000, 20000), c("least_favourable", names(populations))),
  grid_of(c(200, 500, 2000), names(further_populations)),
  grid_of(500, "rare_rates")
)
results <- do.call(
  rbind,
  parallel::mclapply(
    seq_len(nrow(runs)),
    mc.cores = as.integer(Sys.getenv("MC_CORES", "1")),
    mc.preschedule = FALSE,
    function(i) {
      set.seed(i)
      simulate_run(runs$name[[i]], runs$n[[i]])
    }
  )
)
utils::write.csv(results, arguments[[1]], row.names = FALSE, quote = FALSE)

limits <- results[!is.na(results$limit_miss), ]
limits$miss <- limits$limit_miss
ours <- rbind(results[results$method == "isoroc", ], limits)
# An exact bound sits at the level itself, so the test allows for the many
# cells.
misses <- round(ours$miss * ours$samples)
chance <- stats::pbinom(misses - 1, ours$samples, risk, lower.tail = FALSE)
above <- chance < 0.05 / nrow(ours)
cat(sprintf(
  "%d of %d cells are significantly above the risk. The nearest to that:\n",
  sum(above),
  nrow(ours)
))
print(ours[order(chance)[1:5], ], row.names = FALSE)
quit(status = as.integer(any(above)))
