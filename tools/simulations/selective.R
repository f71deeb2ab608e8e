# How often selective rules and cascades miss their targets in the population,
# how much they answer, and what a cascade costs beside its last score alone.
# It writes the table that vignette("selective") shows, and fails if a certified
# rule's miss rate is significantly above 1 - confidence anywhere. With kernlab,
# it also prints how a cascade's cost on its spam data varies with the sample.
#
# Usage: Rscript tools/simulations/selective.R OUT.csv [SAMPLES]
library(isoroc)
options(isoroc.threads = 1)
arguments <- commandArgs(trailingOnly = TRUE)
samples <- as.integer(c(arguments[-1], 400)[[1]])
confidence <- 0.95
set.seed(1)

# Each population is a finite table, so that a rule's true figures are exact.
# Samples are drawn from it with replacement.
size <- 20000

# `right` gives the chance of a right label from an even score. The classes'
# shares fall as 1, 1/2, 1/3 and so on.
classes <- function(k, right, levels = size) {
  label <- sample(k, size, TRUE, 1 / seq_len(k))
  sure <- ceiling(stats::runif(size) * levels) / levels
  is_right <- stats::runif(size) < right(sure)
  data.frame(truth = ifelse(is_right, label, label %% k + 1L), label, sure)
}

# Every threshold of every class only just misses a precision of 0.9.
borderline <- function(k) {
  grid <- expand.grid(case = 1:100, sure = 1:100, label = seq_len(k))
  grid$truth <- ifelse(grid$case <= 89, grid$label, grid$label %% k + 1L)
  grid
}

# Normal scores. An even sequence stands in for random numbers, with which the
# table's own luck would move a cost by more than the samples' does.
stages <- function(shifts, correlation = 0, digits = 6) {
  even <- outer(seq_len(size), sqrt(c(2, 3, 5, 7, 11))) %% 1
  ill <- even[, 1] < 0.4
  shared <- sqrt(correlation) * stats::qnorm(even[, 2])
  scores <- lapply(seq_along(shifts), function(i) {
    own <- sqrt(1 - correlation) * stats::qnorm(even[, 2 + i])
    round(shifts[[i]] * ill + shared + own, digits)
  })
  data.frame(ill, stats::setNames(scores, paste0("s", seq_along(shifts))))
}

selective <- function(population, ...) {
  list(
    kind = "selective",
    sizes = c(500, 5000),
    sampled = identity,
    cost = function(...) c(NA, NA),
    population = population,
    design = function(data, confidence) {
      rule_selective(
        data,
        "truth",
        prediction = "label",
        score = "sure",
        confidence = confidence,
        ...
      )
    },
    misses = function(answers) {
      given <- answers != "abstain"
      right <- as.character(answers[given]) == population$truth[given]
      by <- if (is.null(list(...)$accuracy)) answers[given] else given[given]
      any(given) && any(tapply(right, by, mean) < 0.9 - 1e-12, na.rm = TRUE)
    }
  )
}

# The prices are the default ones. `...` names the columns that `sampled` adds.
cascade <- function(
  population,
  by_rate = TRUE,
  step = NULL,
  sampled = identity,
  ...
) {
  pos <- if (by_rate) iso_specificity(0.9) else 0.9
  neg <- if (by_rate) iso_sensitivity(0.9) else 0.9
  last <- ncol(population) - 1
  prices <- 5^(0:last)
  list(
    kind = "cascade",
    sizes = c(500, 2000, 5000),
    sampled = sampled,
    cost = function(decided, data, confidence) {
      hull <- roc_hull(data, "ill", !!paste0("s", last), ...)
      alone <- rule_reliable(
        hull,
        pos,
        neg,
        confidence = confidence,
        step = step
      )
      paid <- function(answers) prices[[last + 1]] * mean(answers == "abstain")
      c(
        mean(cumsum(prices)[decided$.stage]) + paid(decided$.decision),
        prices[[last]] + paid(predict(alone, population))
      )
    },
    population = population,
    design = function(data, confidence) {
      scores <- paste0("s", seq_len(last))
      rule_cascade(
        data,
        "ill",
        !!scores,
        pos,
        neg,
        confidence,
        step = step,
        ...
      )
    },
    misses = function(answers) {
      counts <- table(answers, population$ill)[1:2, c("TRUE", "FALSE")]
      errors <- c(counts[1, 2], counts[2, 1])
      among <- if (by_rate) table(population$ill) else rowSums(counts)
      any(errors > (0.1 + 1e-12) * among)
    }
  )
}

unevenly_labelled <- function(data) {
  data$chance <- ifelse(data$s1 > 1, 1, 0.5)
  data$ill[stats::runif(nrow(data)) > data$chance] <- NA
  data
}

in_pairs <- function(data) {
  data$pair <- seq_len(nrow(data))
  data[rep(seq_len(nrow(data) / 2), 2), ]
}

rising <- function(sure) 0.6 + 0.4 * sqrt(sure)
settings <- list(
  `3 classes` = selective(classes(3, rising), precision = 0.9),
  `10 classes` = selective(classes(10, rising), precision = 0.9),
  `3 classes, 8 scores` = selective(classes(3, rising, 8), precision = 0.9),
  `3 classes, all at 89%` = selective(borderline(3), precision = 0.9),
  `10 classes, accuracy` = selective(classes(10, rising), accuracy = 0.9),
  `2 stages, rates` = cascade(stages(c(1.5, 2.2))),
  `2 stages, precisions` = cascade(stages(c(1.5, 2.5), 0.5), FALSE),
  `2 stages, tied scores` = cascade(stages(c(2, 2.2), 0.5, 0)),
  `3 stages, step 0.1` = cascade(stages(c(1.2, 1.6, 2), 0.3), step = 0.1),
  `2 stages, weak first` = cascade(stages(c(0.5, 2.2))),
  `precisions, uneven labels` = cascade(
    stages(c(1.5, 2.2)),
    FALSE,
    sampled = unevenly_labelled,
    labelled_prob = "chance"
  ),
  `precisions, clusters` = cascade(
    stages(c(1.5, 2.2)),
    FALSE,
    sampled = in_pairs,
    cluster = "pair"
  )
)

# Advice on what falls short takes most of the time, and changes no rule.
utils::assignInNamespace(
  "values_in_reach",
  function(...) c(best = NA_real_, stricter = NA_real_),
  "isoroc"
)
utils::assignInNamespace(
  "sizes_needed",
  function(...) list(n = NA_real_),
  "isoroc"
)

run <- function(setting, n, confidence, samples) {
  population <- setting$population
  outcomes <- replicate(samples, {
    data <- vctrs::vec_slice(population, sample(nrow(population), n, TRUE))
    data <- setting$sampled(data)
    rule <- suppressWarnings(setting$design(data, confidence))
    decided <- suppressWarnings(augment(rule, population))
    c(
      setting$misses(decided$.decision),
      mean(decided$.decision != "abstain"),
      suppressWarnings(setting$cost(decided, data, confidence))
    )
  })
  rowMeans(outcomes)
}

results <- NULL
for (name in names(settings)) {
  for (n in settings[[name]]$sizes) {
    certified <- run(settings[[name]], n, confidence, samples)
    plain <- run(settings[[name]], n, NULL, ceiling(samples / 4))
    row <- data.frame(
      kind = settings[[name]]$kind,
      population = name,
      n,
      samples,
      missed = certified[[1]],
      answered = round(certified[[2]], 3),
      missed_uncertified = plain[[1]],
      answered_uncertified = round(plain[[2]], 3),
      cost = round(certified[[3]] / certified[[4]], 3),
      cost_uncertified = round(plain[[3]] / plain[[4]], 3)
    )
    print(row, row.names = FALSE)
    results <- rbind(results, row)
  }
}
utils::write.csv(results, arguments[[1]], row.names = FALSE)
most <- stats::qbinom(1 - 0.01 / nrow(results), samples, 1 - confidence)
stopifnot(all(round(results$missed * samples) <= most))

# Logistic models on six features and on all, fitted to 1,200 emails. The others
# are the population, from which 2,000 design each cascade.
spam_costs <- function(pos, neg) {
  spam <- get(utils::data("spam", package = "kernlab", envir = environment()))
  emails <- data.frame(log(spam[names(spam) != "type"] + 0.1), type = spam$type)
  set.seed(1)
  emails <- split(emails, sample(nrow(emails)) > 1200)
  few <- type ~ charExclamation + charDollar + remove + free + hp + capitalAve
  scores <- lapply(c(cheap = few, dear = type ~ .), function(formula) {
    model <- suppressWarnings(stats::glm(formula, "binomial", emails[[1]]))
    predict(model, emails[[2]])
  })
  population <- data.frame(scores, type = emails[[2]]$type)
  costs <- replicate(samples, {
    data <- population[sample(nrow(population), 2000, TRUE), ]
    rule <- suppressWarnings(
      rule_cascade(data, 3, 1:2, pos, neg, confidence, c(1, 20), 100, "spam")
    )
    hull <- roc_hull(data, "type", "dear", positive = "spam")
    alone <- suppressWarnings(
      rule_reliable(hull, pos, neg, confidence = confidence)
    )
    c(
      cascade = glance(assess(rule, population))$cost,
      alone = 20 + 100 * mean(predict(alone, population) == "abstain")
    )
  })
  c(
    rowMeans(costs),
    stats::quantile(costs["cascade", ], c(0.05, 0.95)),
    cheaper = mean(costs["cascade", ] < costs["alone", ])
  )
}

if (requireNamespace("kernlab", quietly = TRUE)) {
  print(rbind(
    rates = spam_costs(iso_specificity(0.95), iso_sensitivity(0.95)),
    precisions = spam_costs(0.95, 0.95)
  ))
}
