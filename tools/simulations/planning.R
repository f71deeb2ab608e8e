# The power that studies have at the size that cases_needed() gives for a power
# of 80%. It writes the table that vignette("guarantee") shows, and fails if in
# any setting over 30% of the pilots lead to a study that fails.
#
# Usage: Rscript tools/simulations/planning.R OUT.csv [PILOTS]
library(isoroc)
source("tools/simulations/populations.R")
options(isoroc.threads = 1)
arguments <- commandArgs(trailingOnly = TRUE)
pilots <- as.integer(c(arguments[-1], 60)[[1]])
`%||%` <- rlang::`%||%`

# The constants of cases_needed() were chosen on the settings that are `tuned`,
# and the others were first run afterwards.
setting <- function(name, population, ..., tuned = FALSE) {
  list(name = name, population = population, request = list(...), tuned = tuned)
}
tuned <- function(...) setting(..., tuned = TRUE)
settings <- list(
  tuned("smooth: PPV 0.99", populations$smooth, pos = 0.99),
  tuned("rare positives: PPV 0.8", populations$rare_positives, pos = 0.8),
  tuned("heavy ties: PPV 0.98", populations$heavy_ties, pos = 0.98),
  tuned("noisy top: PPV 0.91", populations$noisy_top, pos = 0.91),
  tuned("wavy: PPV 0.94", populations$wavy, pos = 0.94),
  tuned("AUC 0.86: PPV 0.9", binormal(0.86, 0.3), pos = 0.9),
  tuned("AUC 0.86: NPV 0.99", binormal(0.86, 0.3), neg = 0.99),
  tuned("AUC 0.75: PPV 0.8", binormal(0.75, 0.4), pos = 0.8),
  tuned("AUC 0.8: NPV 0.98", binormal(0.8, 0.1), neg = 0.98),
  tuned("AUC 0.95: NPV 0.995", binormal(0.95, 0.2), neg = 0.995),
  tuned("AUC 0.85 unequal: NPV 0.92", binormal(0.85, 0.3, 1.5), neg = 0.92),
  tuned("AUC 0.9: F 0.78", binormal(0.9, 0.5), pos = iso_f(0.78)),
  tuned(
    "AUC 0.85: LR 12",
    binormal(0.85, 0.3),
    pos = iso_likelihood_ratio(12)
  ),
  tuned(
    "AUC 0.9: PPV 0.6 at 5%",
    binormal(0.9, 0.5),
    pos = 0.6,
    prevalence = 0.05
  ),
  tuned(
    "AUC 0.92: NPV 0.98 and sensitivity 0.98",
    binormal(0.92, 0.2),
    neg = list(0.98, iso_sensitivity(0.98))
  ),
  tuned(
    "AUC 0.92: PPV and NPV 0.9 abstaining 35%",
    binormal(0.92, 0.5),
    pos = 0.9,
    neg = 0.9,
    max_abstention = 0.35
  ),
  tuned(
    "AUC 0.9: sensitivity 0.95 abstaining 60%",
    binormal(0.9, 0.15),
    neg = iso_sensitivity(0.95),
    max_abstention = 0.6
  ),
  setting("AUC 0.7: PPV 0.75", binormal(0.7, 0.5), pos = 0.75),
  setting("AUC 0.93: PPV 0.85", binormal(0.93, 0.1), pos = 0.85),
  setting("AUC 0.8: NPV 0.9", binormal(0.8, 0.5), neg = 0.9),
  setting("AUC 0.82 unequal: NPV 0.92", binormal(0.82, 0.25, 1.3), neg = 0.92),
  setting("AUC 0.88 unequal: PPV 0.8", binormal(0.88, 0.4, 0.75), pos = 0.8),
  setting("AUC 0.85: F 0.69", binormal(0.85, 0.4), pos = iso_f(0.69)),
  setting(
    "AUC 0.9: negative LR 0.06",
    binormal(0.9, 0.3),
    neg = iso_likelihood_ratio(0.06)
  ),
  setting(
    "AUC 0.88: PPV 0.8 and NPV 0.95 abstaining 50%",
    binormal(0.88, 0.3),
    pos = 0.8,
    neg = 0.95,
    max_abstention = 0.5
  )
)

hull_from <- function(population, n) {
  repeat {
    data <- population$draw(n)
    if (length(unique(data$y)) == 2) break
  }
  suppressWarnings(roc_hull_vec(data$y, data$s))
}

# The steps of rule_reliable(), without its warnings.
succeeds <- function(hull, request) {
  targets <- isoroc:::read_targets(request$pos, request$neg)
  planned <- isoroc:::solved_measures(isoroc:::new_problem(
    hull,
    isoroc:::new_request(
      isoroc:::new_goal("reliable", targets = targets),
      isoroc:::new_conditions(request$prevalence),
      0.95
    )
  ))
  planned$abstention <= (request$max_abstention %||% (1 - 1e-9))
}

# The true power by size, in steps of a half, from 120 studies each.
power_curve <- function(setting) {
  curve <- data.frame(n = 130, power = 0)
  while (max(curve$power) < 0.95) {
    n <- round(1.5 * max(curve$n))
    studies <- replicate(
      120,
      succeeds(hull_from(setting$population, n), setting$request)
    )
    curve <- rbind(curve, list(n, max(mean(studies), curve$power)))
  }
  curve
}

judge <- function(setting, curve, size) {
  plans <- do.call(
    rbind,
    lapply(seq_len(pilots), function(i) {
      hull <- hull_from(setting$population, size)
      do.call(cases_needed, c(list(hull), setting$request))[1, ]
    })
  )
  found <- plans[is.finite(plans$n), ]
  truth <- exp(stats::approx(curve$power, log(curve$n), 0.8, ties = min)$y)
  power <- stats::approx(log(curve$n), curve$power, log(found$n), rule = 2)$y
  data.frame(
    setting = setting$name,
    tuned = setting$tuned,
    truth = signif(truth, 2),
    pilot = size,
    estimated = round(nrow(found) / pilots, 2),
    ruled_out = mean(plans$n %in% Inf),
    power = round(mean(power), 2),
    misled = round(sum(1 - power) / pilots, 2),
    median_ratio = signif(stats::median(found$n) / truth, 2),
    in_range = round(mean(found$n_low <= truth & truth <= found$n_high), 2)
  )
}

results <- do.call(
  rbind,
  lapply(seq_along(settings), function(i) {
    set.seed(i)
    curve <- power_curve(settings[[i]])
    do.call(
      rbind,
      lapply(c(200, 500, 2000), judge, setting = settings[[i]], curve = curve)
    )
  })
)
utils::write.csv(results, arguments[[1]], row.names = FALSE, quote = FALSE)
print(results[-2])
if (any(results$misled > 0.3)) {
  stop("Some pilots mislead more than 30% of the time.")
}
