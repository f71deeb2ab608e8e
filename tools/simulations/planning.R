# The power that studies have at the size that cases_needed() gives for a power
# of 80%. Its help page quotes the results. This fails if the power from an AUC
# is outside 75% to 90%, or if in any setting over 30% of the pilots lead to a
# study that fails.
#
# Usage: Rscript tools/simulations/planning.R [STUDIES] [PILOTS]
library(isoroc)
source("tools/simulations/populations.R")
options(isoroc.threads = 1, width = 120)
arguments <- commandArgs(trailingOnly = TRUE)
studies <- as.integer(c(arguments, 500)[[1]])
pilots <- as.integer(c(arguments[-1], 30)[[1]])

hull_from <- function(population, n) {
  repeat {
    data <- population$draw(n)
    if (length(unique(data$y)) == 2) break
  }
  suppressWarnings(roc_hull_vec(data$y, data$s))
}

# The thresholds of rule_reliable(), without the time for its advice.
thresholds <- function(hull, request, confidence = NULL) {
  targets <- isoroc:::read_targets(request$pos, request$neg)
  goal <- isoroc:::new_goal("reliable", targets = targets)
  asked <- isoroc:::new_request(goal, isoroc:::new_conditions(), confidence)
  zones <- isoroc:::solve_problem(isoroc:::new_problem(hull, asked))$zones
  c(pos = zones$pos$threshold, neg = zones$neg$threshold)
}

# In the population. A rule that lacks an answer is worth nothing.
answered <- function(at, population, request) {
  above <- function(threshold, strict) {
    rates <- population$rates(threshold, strict)
    population$prevalence * rates$tpr + (1 - population$prevalence) * rates$fpr
  }
  asked <- c("pos", "neg") %in% names(request)
  shares <- c(above(at[["pos"]], FALSE), 1 - above(at[["neg"]], TRUE))[asked]
  if (anyNA(shares)) 0 else min(sum(shares), 1)
}

# The least share that a rule worth having answers.
least_answered <- function(population, request) {
  if (!is.null(request$max_abstention)) {
    return(1 - request$max_abstention)
  }
  curve <- data.frame(
    population$rates(population$cuts),
    threshold = population$cuts
  )
  curve[1:2] <- lapply(curve[1:2], function(x) pmin(pmax(x, 0), 1))
  mix <- c(population$prevalence, 1 - population$prevalence)
  hull <- as_roc_hull(curve, n_pos = mix[[1]], n_neg = mix[[2]])
  0.8 * answered(thresholds(hull, request), population, request)
}

power_at <- function(n, population, request, least, studies) {
  mean(replicate(studies, {
    at <- thresholds(hull_from(population, n), request, 0.95)
    answered(at, population, request) >= least
  }))
}

rates <- list(pos = iso_specificity(0.9), neg = iso_sensitivity(0.9))
sensitive <- list(neg = iso_sensitivity(0.95))

# An AUC, a prevalence and a request.
assumed <- list(
  `NPV 98%` = list(0.85, 0.1, list(neg = 0.98)),
  `NPV 98%, abstaining 70%` = list(
    0.85,
    0.1,
    list(neg = 0.98, max_abstention = 0.7)
  ),
  `sensitivity 95%` = list(0.85, 0.1, sensitive),
  `sensitivity 95%` = list(0.95, 0.4, sensitive),
  `both rates 90%` = list(0.75, 0.3, rates),
  `both rates 90%` = list(0.9, 0.3, rates),
  `PPV 80%` = list(0.9, 0.3, list(pos = 0.8)),
  `PPV and NPV 90%` = list(0.92, 0.5, list(pos = 0.9, neg = 0.9)),
  `likelihood ratio 5` = list(0.9, 0.3, list(pos = iso_likelihood_ratio(5)))
)
from_auc <- function(setting, name) {
  set.seed(1)
  population <- binormal(setting[[1]], setting[[2]])
  request <- setting[[3]]
  given <- list(auc = setting[[1]], prevalence = setting[[2]])
  n <- do.call(cases_needed, c(given, request))$n[[1]]
  least <- least_answered(population, request)
  data.frame(
    name,
    given,
    n,
    power = power_at(n, population, request, least, studies)
  )
}
sized <- do.call(rbind, Map(from_auc, assumed, names(assumed)))
print(sized, row.names = FALSE)

piloted <- list(
  `AUC 0.8, both rates 90%` = list(binormal(0.8, 0.3), rates),
  `the same, abstaining 60%` = list(
    binormal(0.8, 0.3),
    c(rates, max_abstention = 0.6)
  ),
  `AUC 0.9, sensitivity 95%` = list(binormal(0.9, 0.15), sensitive),
  `AUC 0.86, PPV 80%` = list(binormal(0.86, 0.3), list(pos = 0.8)),
  `unequal spreads, NPV 92%` = list(binormal(0.85, 0.3, 1.5), list(neg = 0.92)),
  `12 levels, PPV 90%` = list(populations$heavy_ties, list(pos = 0.9)),
  `noisy top, PPV 88%` = list(populations$noisy_top, list(pos = 0.88))
)
from_pilots <- function(setting, name, pilot) {
  set.seed(pilot)
  population <- setting[[1]]
  request <- setting[[2]]
  sizes <- replicate(pilots, {
    do.call(cases_needed, c(list(hull_from(population, pilot)), request))$n[[1]]
  })
  found <- sizes[is.finite(sizes)]
  least <- least_answered(population, request)
  # A larger study has no less power.
  power <- vapply(pmin(found, 2e5), power_at, 0, population, request, least, 6)
  data.frame(
    name,
    pilot,
    sized = length(found) / pilots,
    ruled_out = mean(sizes %in% Inf),
    n = stats::median(found),
    power = mean(power),
    misled = sum(1 - power) / pilots
  )
}
planned <- do.call(
  rbind,
  c(
    Map(from_pilots, piloted, names(piloted), 300),
    Map(from_pilots, piloted, names(piloted), 2000)
  )
)
print(planned, row.names = FALSE, digits = 2)

if (any(sized$power < 0.75 | sized$power > 0.9, planned$misled > 0.3)) {
  stop("Some sizes do not have their power.")
}
