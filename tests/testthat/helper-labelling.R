# Populations that are least favourable to a certificate from unequal chances or
# weights. Each is a finite table, so whether a rule `misses` in it is exact. A
# row is labelled by its chance `p`. tools/simulations/labels.R runs them all.

# At any score, 11 rows of 100 are negative, and labelled by the chance `rare`.
# At the lowest scores, the others are negative too.
hidden_errors <- function(rare) {
  rows <- expand.grid(place = 1:100, s = 1:200 / 200)
  rows$y <- rows$place > 11 & rows$s > 0.05
  rows$p <- ifelse(rows$place > 11, 0.5, rare)
  rows$first <- rows$s + rev(rows$s) %% 0.1
  rows$label <- TRUE
  rows
}

# 11% of the positives have the lowest scores, where few rows are labelled.
hidden_positives <- function() {
  s <- c(1:8000 / 8000, 1 + 1:1780 / 1780, 1:220 / 22000)
  data.frame(s, y = seq_along(s) > 8000, p = ifelse(s > 0.5, 0.6, 0.03))
}

# A fiftieth of the positives have the lowest scores, and 11% of the money.
hidden_money <- function() {
  rows <- hidden_positives()[1:9780, ]
  large <- data.frame(s = 1:36 / 3600, y = TRUE, p = 1)
  rows <- rbind(rows, large)
  rows$amount <- ifelse(seq_len(nrow(rows)) > 9780, 220 / 36, 1)
  rows$p <- 1
  rows
}

binormal_strata <- function() {
  s <- c(qnorm(ppoints(14000)), 1.8 + qnorm(ppoints(6000)))
  data.frame(s, y = seq_along(s) > 14000, p = ifelse(s > 1.2, 0.6, 0.1))
}

# Each cluster has `rows` copies of one case, which are labelled one by one. A
# `stratified` sample has its share of every stratum, rounded up.
draw_labels <- function(population, n, rows = 1, stratified = FALSE) {
  id <- rep(seq_len(n / rows), each = rows)
  drawn <- sample(nrow(population), n / rows, TRUE)
  data <- vctrs::vec_slice(population, drawn[id])
  data$id <- id
  lot <- runif(n)
  if (stratified) {
    size <- ave(lot, data$p, FUN = length)
    lot <- ave(lot, data$p, FUN = rank) / size
    data$p <- ceiling(size * data$p) / size
  }
  data$y[lot > data$p] <- NA
  data
}

by_chances <- function(data, ...) {
  roc_hull(data, "y", "s", labelled_prob = "p", ...)
}

by_weights <- function(data) {
  data$w <- 1 / data$p
  roc_hull(data[!is.na(data$y), ], "y", "s", weights = "w")
}

misses_ppv <- function(answers, rows) {
  any(answers == "TRUE") && mean(rows$y[answers == "TRUE"]) < 0.9
}

misses_sensitivity <- function(answers, rows) {
  weights <- rows$amount %||% rep(1, nrow(rows))
  weighted.mean(answers[rows$y] == "FALSE", weights[rows$y]) > 0.1
}

labelling_settings <- function(confidence) {
  setting <- function(population, misses, design, ...) {
    draw <- function(n) draw_labels(population, n, ...)
    list(population = population, misses = misses, design = design, draw = draw)
  }
  for_ppv <- function(hull) rule_reliable(hull, 0.9, confidence = confidence)
  for_sensitivity <- function(hull) {
    rule_reliable(hull, neg = iso_sensitivity(0.9), confidence = confidence)
  }
  sloped <- hidden_errors(1)
  sloped$p <- 0.05 + 0.5 * sloped$s^2
  list(
    `PPV, chances rise with the score` = setting(sloped, misses_ppv, \(data) {
      for_ppv(by_chances(data))
    }),
    `PPV, errors seldom labelled` = setting(
      hidden_errors(0.02),
      misses_ppv,
      \(data) for_ppv(by_chances(data))
    ),
    `PPV, errors almost never labelled` = setting(
      hidden_errors(0.001),
      misses_ppv,
      \(data) for_ppv(by_chances(data))
    ),
    `PPV, errors seldom labelled, as weights` = setting(
      hidden_errors(0.02),
      misses_ppv,
      \(data) for_ppv(by_weights(data)),
      stratified = TRUE
    ),
    `PPV, clusters` = setting(
      hidden_errors(0.2),
      misses_ppv,
      \(data) for_ppv(by_chances(data, cluster = "id")),
      rows = 4
    ),
    `sensitivity, positives seldom labelled` = setting(
      hidden_positives(),
      misses_sensitivity,
      \(data) for_sensitivity(by_chances(data))
    ),
    `sensitivity, positives seldom labelled, as weights` = setting(
      hidden_positives(),
      misses_sensitivity,
      \(data) for_sensitivity(by_weights(data)),
      stratified = TRUE
    ),
    `sensitivity by money` = setting(
      hidden_money(),
      misses_sensitivity,
      \(data) for_sensitivity(roc_hull(data, "y", "s", weights = "amount"))
    ),
    `budget` = setting(
      binormal_strata(),
      \(answers, rows) mean(answers == "abstain") > 0.2,
      \(data) {
        rule_max_abstention(by_chances(data), 0.2, confidence = confidence)
      }
    ),
    `cap on errors` = setting(
      binormal_strata(),
      \(answers, rows) mean(answers == as.character(!rows$y)) > 0.1,
      \(data) rule_max_cost(by_chances(data), 0.1, confidence = confidence)
    ),
    `selective rule` = setting(hidden_errors(0.02), misses_ppv, \(data) {
      rule_selective(
        data,
        "y",
        prediction = "label",
        score = "s",
        accuracy = 0.9,
        confidence = confidence,
        labelled_prob = "p"
      )
    }),
    `cascade` = setting(hidden_errors(0.02), misses_ppv, \(data) {
      rule_cascade(
        data,
        "y",
        c("first", "s"),
        0.9,
        confidence = confidence,
        labelled_prob = "p"
      )
    })
  )
}

# The share of samples whose rule is certified, and misses.
labelling_miss_rate <- function(setting, n, samples) {
  population <- setting$population
  mean(replicate(samples, {
    rule <- suppressWarnings(setting$design(setting$draw(n)))
    !is.na(glance(rule)$confidence) &&
      setting$misses(predict(rule, population), population)
  }))
}
