# Coverage of the 95% intervals of bootstrap_rule(), bootstrap_classifier(),
# confint(), a difference of AUCs and net benefit, in percent. Their help pages
# quote the results.
#
# Usage: Rscript tools/simulations/bootstrap.R [SAMPLES] [TIMES] [PATTERN]
#
# A PATTERN keeps the cells whose names match it.
#
# Scores are normal with unit variance. The positives' are shifted by 1.5 for
# one marker and by 1 for a second, whose noise has a correlation of 0.5 with
# the first's. So every true value is known exactly.
library(isoroc)
options(isoroc.threads = 1, cli.progress_show_after = Inf, width = 120)
given <- commandArgs(trailingOnly = TRUE)
samples <- as.integer(c(given, 200)[[1]])
times <- as.integer(c(given[-1], 39)[[1]])
pattern <- c(given[-(1:2)], "")[[1]]

# A cluster has `size` rows of one class, whose noise has a correlation of 0.5.
# In a `cohort` the number of positives is random. With a `chance` below 1, only
# that share of the scores below 1 gets a label. If `censored`, the truth is an
# event by time 1, and follow-up ends sooner for high scores.
draw <- function(
  n,
  prevalence,
  size = 1,
  cohort = FALSE,
  shift = 1.5,
  chance = 1,
  censored = FALSE
) {
  units <- n / size
  y <- (if (cohort) stats::runif(units) else stats::ppoints(units)) < prevalence
  id <- rep(seq_len(units), each = size)
  noise <- function() (stats::rnorm(units)[id] + stats::rnorm(n)) / sqrt(2)
  common <- noise()
  score <- function(shift) (common + noise()) / sqrt(2) + shift * y[id]
  data <- data.frame(y = y[id], a = score(shift), b = score(1), id)
  data$w <- stats::rexp(n)
  data$chance <- ifelse(data$a < 1, chance, 1)
  data$y[stats::runif(n) > data$chance] <- NA
  if (sum(data$y, na.rm = TRUE) < 2) {
    return(Recall(n, prevalence, size, cohort, shift, chance, censored))
  }
  if (censored) {
    time <- stats::runif(n) + !data$y
    end <- stats::rexp(n, 0.2 + 0.6 * stats::plogis(data$a - 1))
    data$y <- event_by(survival::Surv(pmin(time, end), time <= end), 1)
  }
  data
}

# A zone that is never used has a threshold of NA.
true_terms <- function(pos, neg, prevalence, shift) {
  edges <- c(if (is.na(neg)) -Inf else neg, if (is.na(pos)) Inf else pos)
  ill <- prevalence * diff(c(0, stats::pnorm(edges - shift), 1))
  well <- (1 - prevalence) * diff(c(0, stats::pnorm(edges), 1))
  abstention <- ill[[2]] + well[[2]]
  c(
    threshold_pos = pos,
    threshold_neg = neg,
    abstention = abstention,
    auc = stats::pnorm(shift / sqrt(2)),
    ppv = ill[[3]] / (ill[[3]] + well[[3]]),
    npv = well[[1]] / (ill[[1]] + well[[1]]),
    sensitivity = 1 - ill[[1]] / prevalence,
    specificity = 1 - well[[3]] / (1 - prevalence),
    accuracy = (ill[[3]] + well[[1]]) / (1 - abstention)
  )
}

# Each has the `procedure`, and its `thresholds` for the population.
goals <- list(
  rates = list(
    procedure = function(hull) {
      rule_reliable(hull, iso_specificity(0.9), iso_sensitivity(0.9))
    },
    thresholds = function(prevalence, shift) {
      c(stats::qnorm(0.9), shift - stats::qnorm(0.9))
    }
  ),
  predictive = list(
    procedure = function(hull) rule_reliable(hull, 0.85, 0.95),
    thresholds = function(prevalence, shift) {
      solve <- function(term, value) {
        gap <- function(x) true_terms(x, x, prevalence, shift)[[term]] - value
        stats::uniroot(gap, c(-4, 5), tol = 1e-9)$root
      }
      c(solve("ppv", 0.85), solve("npv", 0.95))
    }
  ),
  # Near the prevalence, a precision is sensitive to the sample's class mix.
  modest = list(
    procedure = function(hull) rule_reliable(hull, pos = 0.4),
    thresholds = function(prevalence, shift) {
      gap <- function(x) true_terms(x, x, prevalence, shift)[["ppv"]] - 0.4
      c(stats::uniroot(gap, c(-4, 5), tol = 1e-9)$root, NA)
    }
  ),
  one = list(
    procedure = function(hull) rule_cutoff(hull, "youden"),
    thresholds = function(prevalence, shift) rep(shift / 2, 2)
  ),
  sensitive = list(
    procedure = function(hull) rule_cutoff(hull, iso_sensitivity(0.9)),
    thresholds = function(prevalence, shift) rep(shift - stats::qnorm(0.9), 2)
  )
)

# The population's rule for the first four terms, and the sample's for the rest.
estimands <- function(result, goal, prevalence, shift) {
  at <- function(x) true_terms(x[[1]], x[[2]], prevalence, shift)
  best <- at(goal$thresholds(prevalence, shift))
  c(best[1:4], at(tidy(result)$estimate)[-(1:4)])
}

covered <- function(rows, true) {
  true <- true[rows$term]
  rows$lower - 1e-9 <= true & true <= rows$upper + 1e-9
}

simulate <- function(
  goal,
  n,
  prevalence = 0.3,
  ...,
  sample = NULL,
  pair = FALSE
) {
  set.seed(1)
  goal <- goals[[goal]]
  scores <- c("a", if (pair) "b")
  options <- list(...)
  found <- replicate(samples, {
    data <- do.call(draw, c(list(n, prevalence), sample))
    result <- suppressWarnings(
      rlang::inject(
        bootstrap_rule(data, "y", !!scores, goal$procedure, times, !!!options)
      ),
      classes = "isoroc_warning"
    )
    first <- if (pair) result[["a"]] else result
    true <- estimands(first, goal, prevalence, c(sample$shift, 1.5)[[1]])
    c(
      covered(tidy(first), true),
      difference = if (pair) {
        other <- estimands(result[["b"]], goal, prevalence, 1)
        covered(tidy(result, "differences"), other - true)
      }
    )
  })
  round(100 * rowMeans(found, na.rm = TRUE), 1)
}

# The AUC's interval needs no resamples, so it can have 20 times the samples.
only_auc <- function(n, prevalence = 0.3, ..., sample = NULL) {
  set.seed(2)
  options <- list(...)
  true <- stats::pnorm(c(sample$shift, 1.5)[[1]] / sqrt(2))
  found <- replicate(20 * samples, {
    data <- do.call(draw, c(list(n, prevalence), sample))
    hull <- rlang::inject(roc_hull(data, "y", "a", !!!options))
    findInterval(true, confint(hull)) == 1
  })
  round(100 * mean(found), 1)
}

# Arguments of draw(), and of roc_hull_vec().
auc_coverage <- function(
  ...,
  shift = 1.5,
  clustered = FALSE,
  weighted = FALSE,
  chances = NULL
) {
  set.seed(1)
  sample <- list(..., shift = shift)
  found <- replicate(5 * samples, {
    data <- do.call(draw, sample)
    hulls <- suppressWarnings(roc_hull(
      data,
      "y",
      c("a", "b"),
      weights = !!(if (weighted) "w"),
      cluster = !!(if (clustered) "id"),
      labelled_prob = !!chances
    ))
    true <- stats::pnorm(c(shift, 1) / sqrt(2))
    # An interval that is missing has not covered.
    holds <- function(limits, x) isTRUE(limits[[1]] <= x && x <= limits[[2]])
    methods <- c("score", "delong", "logit")
    own <- vapply(methods, FUN.VALUE = NA, function(method) {
      holds(suppressWarnings(confint(hulls[["a"]], method = method)), true[[1]])
    })
    c(
      own,
      difference = if (is.null(chances)) {
        rows <- tidy(suppressWarnings(compare_rules(
          rule_manual(hulls, 1, 0),
          data
        )))
        holds(rows[rows$metric == "auc", c("lower", "upper")], diff(true))
      }
    )
  })
  round(100 * rowMeans(found), 1)
}

# Of the simultaneous bands for the net benefit of true probabilities, and for
# the difference from those of the second marker. Only a cohort has its own
# prevalence.
benefit_coverage <- function(
  n,
  prevalence,
  ...,
  cohort = TRUE,
  options = NULL
) {
  set.seed(1)
  sample <- list(n, if (cohort) prevalence else 0.5, ..., cohort = cohort)
  shifts <- c(a = c(sample$shift, 1.5)[[1]], b = 1)
  risk <- c(0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
  true <- lapply(shifts, function(shift) {
    cut <- (stats::qlogis(risk) - stats::qlogis(prevalence)) / shift + shift / 2
    prevalence *
      stats::pnorm(shift - cut) -
      (1 - prevalence) * stats::pnorm(-cut) * risk / (1 - risk)
  })
  options <- c(
    options,
    list(selection = "calibrated", risk = risk, times = 1000)
  )
  options$prevalence <- if (!cohort) prevalence
  found <- replicate(2 * samples, {
    data <- do.call(draw, sample)
    data[c("a", "b")] <- Map(data[c("a", "b")], shifts, f = function(x, shift) {
      stats::plogis(stats::qlogis(prevalence) + shift * (x - shift / 2))
    })
    holds <- function(true, f, ...) {
      band <- tidy(suppressWarnings(rlang::inject(f(
        data,
        "y",
        ...,
        !!!options
      ))))
      all(band$lower <= true & true <= band$upper)
    }
    c(
      band = holds(true$a, cost_band, "a"),
      difference = holds(true$b - true$a, cost_difference, "a", "b")
    )
  })
  round(100 * rowMeans(found), 1)
}

# Of the threshold and the abstention for a precision of 77%, which this score
# has only in its top fifth, and all but regains much further down.
wavy_coverage <- function(n) {
  set.seed(1)
  risk <- function(s) {
    c(0.2, 0.8, 0.55, 0.98)[findInterval(s, c(0, 0.4, 0.75, 0.9))]
  }
  edge <- 0.9 - 0.1 * (0.98 - 0.77) / (0.77 - 0.55)
  procedure <- function(hull) rule_reliable(hull, pos = 0.77)
  found <- replicate(samples, {
    s <- stats::runif(n)
    data <- data.frame(s, y = stats::runif(n) < risk(s))
    result <- suppressWarnings(bootstrap_rule(data, "y", "s", procedure, times))
    covered(tidy(result)[c(1, 3), ], c(threshold_pos = edge, abstention = edge))
  })
  round(100 * rowMeans(found), 1)
}

# Of the AUC and of net benefit by a horizon of 1, when follow-up ends sooner
# for high scores.
censored_coverage <- function(n) {
  set.seed(1)
  risk <- c(0.1, 0.3, 0.5)
  cut <- (stats::qlogis(risk) - stats::qlogis(0.3)) / 1.5 + 0.75
  benefit <- 0.3 *
    stats::pnorm(1.5 - cut) -
    0.7 * stats::pnorm(-cut) * risk / (1 - risk)
  found <- replicate(2 * samples, {
    data <- draw(n, 0.3, cohort = TRUE)
    data$a <- stats::plogis(stats::qlogis(0.3) + 1.5 * (data$a - 0.75))
    time <- stats::runif(n) + !data$y
    end <- stats::rexp(n, 0.2 + 0.6 * data$a)
    data$y <- event_by(survival::Surv(pmin(time, end), time <= end), 1)
    band <- tidy(cost_band(
      data,
      "y",
      "a",
      selection = "calibrated",
      risk = risk,
      times = 1000
    ))
    limits <- confint(roc_hull(data, "y", "a"))
    c(
      auc = findInterval(stats::pnorm(1.5 / sqrt(2)), limits) == 1,
      band = all(band$lower <= benefit & benefit <= band$upper)
    )
  })
  round(100 * rowMeans(found), 1)
}

# Of bootstrap_classifier(), for what its classifier delivers on 20,000 new
# cases, and the mean error of its estimates. The first of the predictors have
# these `shifts`, and the others are noise.
classifier_coverage <- function(
  n,
  shifts,
  width = 15,
  goal = "rates",
  fit = fit_logistic,
  predict = predict_logistic
) {
  set.seed(1)
  shifts <- c(shifts, double(width - length(shifts)))
  patients <- function(n) {
    y <- stats::runif(n) < 0.36
    data.frame(y, matrix(stats::rnorm(n * width), n) + outer(y, shifts))
  }
  new <- patients(20000)
  found <- replicate(samples, {
    result <- suppressWarnings(bootstrap_classifier(
      y ~ .,
      patients(n),
      goals[[goal]]$procedure,
      fit,
      times,
      predict = predict,
      folds = 5
    ))
    new$.score <- stats::predict(result$classifier, new, type = "score")
    true <- unlist(glance(assess(result$rule, new))[-1])
    true[["auc"]] <- glance(suppressWarnings(roc_hull(new, "y", ".score")))$auc
    rows <- tidy(result)[-(1:2), ]
    cbind(
      covered = covered(rows, true),
      error = rows$estimate - true[rows$term]
    )
  })
  t(round(100 * apply(found, 1:2, mean, na.rm = TRUE), 1))
}

# As glm(), without its time for formulas.
design_of <- function(data) do.call(cbind, c(1, .subset(data, -1)))
fit_logistic <- function(formula, data) {
  stats::glm.fit(design_of(data), data$y, family = stats::binomial())$coef
}
predict_logistic <- function(model, data) c(design_of(data) %*% model)

cohort <- list(cohort = TRUE)
verified <- list(cohort = TRUE, chance = 0.25)
followed <- list(cohort = TRUE, censored = TRUE)
excellent <- sqrt(2) * stats::qnorm(0.99)
cells <- alist(
  `AUC, 500` = auc_coverage(500, 0.3),
  `AUC, 100` = auc_coverage(100, 0.3),
  `AUC of 0.96, 100` = auc_coverage(100, 0.3, shift = 2.5),
  `AUC of 0.99, 60` = auc_coverage(60, 0.5, shift = excellent),
  `AUC, 100, 10 positive` = auc_coverage(100, 0.1),
  `AUC of 0.99, 100, 10 positive` = auc_coverage(100, 0.1, shift = excellent),
  `AUC, 100 clusters of 5` = auc_coverage(500, 0.3, 5, clustered = TRUE),
  `AUC, clusters ignored` = auc_coverage(500, 0.3, 5),
  `AUC, 500, weighted` = auc_coverage(500, 0.3, weighted = TRUE),
  `AUC, 500, known chances` = auc_coverage(
    500,
    0.3,
    cohort = TRUE,
    chance = 0.25,
    chances = "chance"
  ),
  `AUC, 500, estimated chances` = auc_coverage(
    500,
    0.3,
    cohort = TRUE,
    chance = 0.25,
    chances = ~ I(a < 1)
  ),
  `only AUC, 500` = only_auc(500),
  `only AUC of 0.75, cohort of 500` = only_auc(
    500,
    sample = c(cohort, shift = 0.95)
  ),
  `only AUC, 100 clusters of 5` = only_auc(
    500,
    cluster = "id",
    sample = list(size = 5)
  ),
  `only AUC, weighted` = only_auc(500, weights = "w"),
  `only AUC, known chances` = only_auc(
    500,
    labelled_prob = "chance",
    sample = verified
  ),
  `only AUC, estimated chances` = only_auc(
    500,
    labelled_prob = ~ I(a < 1),
    sample = verified
  ),
  `only AUC, censored` = only_auc(500, sample = followed),
  `benefit, cohort of 500` = benefit_coverage(500, 0.3),
  `benefit, 10 positive in 100` = benefit_coverage(100, 0.1),
  `benefit, AUC of 0.99` = benefit_coverage(200, 0.3, shift = excellent),
  `benefit, case-control` = benefit_coverage(200, 0.1, cohort = FALSE),
  `benefit, 100 clusters of 5` = benefit_coverage(
    500,
    0.3,
    5,
    options = list(cluster = "id")
  ),
  `benefit, known chances` = benefit_coverage(
    500,
    0.3,
    chance = 0.25,
    options = list(labelled_prob = "chance")
  ),
  `rates, 500, two markers` = simulate("rates", 500, pair = TRUE),
  `rates, 100, two markers` = simulate("rates", 100, pair = TRUE),
  `rates, 100, 10 positive` = simulate("rates", 100, 0.1),
  `rates, 100 clusters of 5` = simulate(
    "rates",
    500,
    cluster = "id",
    sample = list(size = 5)
  ),
  `rates, 500, weighted` = simulate("rates", 500, weights = "w"),
  `rates, 500, known chances` = simulate(
    "rates",
    500,
    labelled_prob = "chance",
    sample = verified
  ),
  `rates, 500, estimated chances` = simulate(
    "rates",
    500,
    labelled_prob = ~ I(a < 1),
    sample = verified
  ),
  `rates, 500, censored` = simulate("rates", 500, sample = followed),
  `predictive, cohort of 500` = simulate("predictive", 500, sample = cohort),
  `PPV of 40%, cohort of 500` = simulate(
    "modest",
    500,
    sample = c(cohort, shift = 0.95)
  ),
  `PPV of 40%, 10 positive in 100` = simulate(
    "modest",
    100,
    0.1,
    sample = cohort
  ),
  `PPV that falls and rises, 600` = wavy_coverage(600),
  `censored, 500` = censored_coverage(500),
  `classifier, noise, 113` = classifier_coverage(113, 0),
  `classifier, signal, 100` = classifier_coverage(100, c(1, 0.7, 0.5)),
  `classifier, 3 predictors, 300` = classifier_coverage(300, c(1, 0.7, 0.5), 3),
  `classifier, Youden, noise, 100` = classifier_coverage(100, 0, goal = "one"),
  `classifier, neighbours, 100` = classifier_coverage(
    100,
    c(1, 0.7, 0.5),
    5,
    fit = fit_knn,
    predict = stats::predict
  ),
  `Youden, 500` = simulate("one", 500),
  `Youden, 100, 10 positive` = simulate("one", 100, 0.1),
  `Youden, 60, AUC of 0.99` = simulate(
    "one",
    60,
    0.5,
    sample = list(shift = excellent)
  ),
  `one cut-off for sensitivity, 100` = simulate("sensitive", 100)
)
for (name in grep(pattern, names(cells), value = TRUE)) {
  cat(name, "\n")
  print(eval(cells[[name]]))
}
