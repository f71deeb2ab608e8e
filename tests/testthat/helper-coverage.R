# Populations whose every figure is known, ways of sampling them, and how often
# the intervals of assess() cover. tools/simulations/intervals.R runs them all.

# Negatives score N(0, 1) and positives N(2, 1), in the grades 1 to 10.
grade_edges <- c(-Inf, seq(-1, 3, 0.5), Inf)

grade_shares <- function() {
  cbind(diff(pnorm(grade_edges, 2)), diff(pnorm(grade_edges)))
}

# Thresholds in grades.
coverage_thresholds <- list(
  two_sided = c(8, 4),
  rule_in = c(8, NA),
  rule_out = c(NA, 3),
  one_threshold = c(6, 6)
)

# A rule with a row of every kind.
coverage_rule <- function(thresholds, prevalence = NULL) {
  hull <- roc_hull(data.frame(y = c(TRUE, FALSE), s = c(10, 1)), "y", "s")
  rule <- rule_manual(hull, thresholds[1], thresholds[2], prevalence, 1, 3)
  on_side <- function(target, side) replace(target, "side", side)
  rule$goal$targets <- list(
    on_side(iso_f(0.5), "pos"),
    on_side(iso_f(0.5, 2), "neg"),
    on_side(iso_m_estimate(0.5, m_hat = 0.02), "pos"),
    on_side(iso_m_estimate(0.5, m_hat = 0.02), "neg")
  )
  rule$goal$limit <- c(abstention = 0.5)
  rule$goal$extra_costs <- c(tp = -0.1, tn = 0, up = 0.4, un = 0.2)
  rule
}

zone_of_grade <- function(thresholds) {
  zone <- rep(3L, 10)
  zone[which(1:10 <= thresholds[2])] <- 2L
  replace(zone, which(1:10 >= thresholds[1]), 1L)
}

# The rows of that rule, from their definitions. `rates` has each class's shares
# of the three zones.
true_rows <- function(rates, prevalence, observed = prevalence) {
  pos <- rates[, 1] * prevalence
  neg <- rates[, 2] * (1 - prevalence)
  # A missed positive costs 3.
  p <- 3 * pos
  all <- sum(p, neg)
  ids <- c("pos", "neg", "abstain")
  c(
    f_pos = 2 * p[1] / (sum(p) + p[1] + neg[1]),
    f_neg = 5 * neg[2] / (4 * sum(neg) + neg[2] + p[2]),
    m_estimate_pos = (p[1] + 0.02 * sum(p)) / (p[1] + neg[1] + 0.02 * all),
    m_estimate_neg = (neg[2] + 0.02 * sum(neg)) / (p[2] + neg[2] + 0.02 * all),
    precision_pos = p[1] / (p[1] + neg[1]),
    precision_neg = neg[2] / (p[2] + neg[2]),
    ppv = pos[1] / (pos[1] + neg[1]),
    npv = neg[2] / (pos[2] + neg[2]),
    sensitivity = 1 - rates[2, 1],
    specificity = 1 - rates[1, 2],
    accuracy = (p[1] + neg[2]) / sum(p[1:2], neg[1:2]),
    abstention = pos[3] + neg[3],
    cost_classified = (p[2] + neg[1]) / sum(pos[1:2], neg[1:2]),
    cost = p[2] + neg[1] - 0.1 * pos[1] + 0.4 * pos[3] + 0.2 * neg[3],
    setNames(rates[, 1] / rates[, 2], paste0("likelihood_ratio_", ids)),
    setNames((pos + neg)[1:2], paste0("share_", ids[1:2])),
    setNames(pos / (pos + neg), paste0("risk_", ids)),
    observed_prevalence = observed,
    sensitivity_classified = rates[1, 1] / sum(rates[1:2, 1]),
    sensitivity_worst_case = rates[1, 1],
    specificity_classified = rates[2, 2] / sum(rates[1:2, 2]),
    specificity_worst_case = rates[2, 2]
  )
}

zone_rates <- function(zone) outer(1:3, zone, `==`) %*% grade_shares()

# Each takes the population's strata (`s`, `y`, their `zone` and `share`) and
# gives the strata that are sampled, with any weight `w` or `chance` of a label.
with_weights <- function(strata, weights) {
  cbind(strata[rep(1:20, length(weights)), ], w = rep(weights, each = 20))
}

sampled_with <- function(strata, chance) {
  strata$share <- strata$share * chance
  cbind(strata, w = 1 / chance)
}

audited_with <- function(strata, chance) {
  strata$chance <- ifelse(strata$zone == 3, 1, chance)
  unlabelled <- replace(strata, "y", NA)
  unlabelled$share <- strata$share * (1 - strata$chance)
  strata$share <- strata$share * strata$chance
  rbind(strata, unlabelled)
}

balance <- function(strata) 1 / ave(strata$share, strata$y, FUN = sum)

samplings <- list(
  cohort = identity,
  stated_cohort = identity,
  stated_case_control = function(x) sampled_with(x, balance(x))[names(x)],
  harmless_weights = function(x) with_weights(x, c(0.9, 1, 1.1)),
  skewed_weights = function(x) with_weights(x, exp(qnorm(ppoints(20)))),
  weights_by_class = function(x) sampled_with(x, balance(x)),
  weights_by_score = function(x) sampled_with(x, pmin(2^(x$s - 8), 1)),
  stated_by_score = function(x) sampled_with(x, pmin(2^(x$s - 8), 1)),
  audit_1 = function(x) audited_with(x, 0.01),
  audit_10 = function(x) audited_with(x, 0.1),
  audit_by_score = function(x) audited_with(x, x$s / 100)
)

# A function that draws a sample, as strata with their numbers of `rows`.
sampler <- function(sampling, zone, prevalence, n) {
  if (startsWith(sampling, "clusters")) {
    correlation <- if (sampling == "clusters_alike") 0.9 else 0.3
    return(function() draw_clusters(zone, prevalence, n, correlation))
  }
  strata <- samplings[[sampling]](data.frame(
    s = 1:10,
    y = rep(c(TRUE, FALSE), each = 10),
    zone,
    share = c(grade_shares() %*% diag(c(prevalence, 1 - prevalence)))
  ))
  function() {
    rows <- rmultinom(1, n, strata$share)[, 1]
    c(lapply(strata, `[`, rows > 0), list(rows = rows[rows > 0]))
  }
}

# Patients with five rows on average, one class, and correlated scores.
draw_clusters <- function(zone, prevalence, n, correlation) {
  size <- n %/% 5
  cluster <- rep(seq_len(size), 1 + rgeom(size, 0.2))
  y <- (runif(size) < prevalence)[cluster]
  noise <- sqrt(correlation) *
    rnorm(size)[cluster] +
    sqrt(1 - correlation) * rnorm(length(y))
  s <- findInterval(2 * y + noise, grade_edges)
  list(
    s = s,
    y = y,
    zone = zone[s],
    cluster = cluster,
    rows = rep(1, length(y))
  )
}

# assess()'s steps after reading the data, which takes most of its time.
sample_of <- function(drawn, spare) {
  keys <- list(
    zone = drawn$zone,
    class = 2L - drawn$y,
    chance = drawn$chance,
    cluster = drawn$cluster
  )
  weight <- if (!is.null(drawn$w)) drawn$w * drawn$rows
  estimate_cells(merge_rows(keys, weight, drawn$w, drawn$rows), spare)
}

# For each row: in how many samples it was `defined`, the share of those that it
# `covered`, and its median `width`.
simulate_coverage <- function(sampling, rule, prevalence, n, times) {
  thresholds <- coverage_thresholds[[rule]]
  zone <- zone_of_grade(thresholds)
  stated <- if (startsWith(sampling, "stated")) prevalence
  observed <- if (sampling == "stated_case_control") 0.5 else prevalence
  truth <- true_rows(zone_rates(zone), prevalence, observed)
  rule <- coverage_rule(thresholds, stated)
  spare <- spare_cells(sort(unique(zone)), 2L)
  draw <- sampler(sampling, zone, prevalence, n)
  stacks <- list()
  limits <- sapply(seq_len(times), simplify = "array", function(i) {
    sample <- sample_of(draw(), spare)
    cells <- sample$cells
    shape <- toString(cells$zone)
    stacks[[shape]] <<- stacks[[shape]] %||%
      stack_ratios(rule, cells)
    found <- cpp_estimates(sample, stacks[[shape]], 0.95)
    cbind(found$lower, found$upper)
  })
  truth <- truth[stacks[[1]]$metric]
  covers <- limits[, 1, ] <= truth + 1e-12 & truth - 1e-12 <= limits[, 2, ]
  data.frame(
    metric = names(truth),
    defined = rowSums(!is.na(covers)),
    covered = rowMeans(covers, na.rm = TRUE),
    width = apply(limits[, 2, ] - limits[, 1, ], 1, median, na.rm = TRUE)
  )
}

# Weighted, clustered and audited cases, on which the survey package was run.
survey_cases <- function() {
  withr::local_seed(1)
  zone <- zone_of_grade(coverage_thresholds$two_sided)
  drawn <- draw_clusters(zone, 0.4, 30000, 0.5)
  data <- data.frame(s = drawn$s, y = drawn$y, id = drawn$cluster)
  data$w <- runif(nrow(data), 0.5, 2) * (11 - data$s)
  data$chance <- ifelse(drawn$zone == 3, 1, 0.15 + data$s / 50)
  data$labelled <- runif(nrow(data)) < data$chance
  data
}

# The same for compare_rules(), with a two-sided rule against `other`
# thresholds. The second rule's grade is the first's with the chance
# `agreement`, and otherwise drawn anew.
simulate_paired <- function(other, agreement, prevalence, stated, n, times) {
  thresholds <- list(coverage_thresholds$two_sided, other)
  zones <- lapply(thresholds, zone_of_grade)
  rules <- lapply(thresholds, function(x) {
    without_goal(coverage_rule(x), if (stated) prevalence)
  })
  if (agreement < 1) {
    rules[[2]]$about$columns$score <- "other"
  }
  ids <- compared_metrics(rules)
  truths <- lapply(zones, function(zone) {
    rates <- zone_rates(zone)
    truth <- true_rows(rates, prevalence)
    cases <- rates %*% diag(c(prevalence, 1 - prevalence))
    truth[["accuracy"]] <- (cases[1, 1] + cases[2, 2]) / sum(cases[1:2, ])
    truth[ids]
  })
  strata <- expand.grid(first = 1:10, second = 1:10, class = 1:2)
  sampled <- if (stated) c(0.5, 0.5) else c(prevalence, 1 - prevalence)
  grade <- function(s) grade_shares()[cbind(s, strata$class)]
  share <- sampled[strata$class] *
    grade(strata$first) *
    (agreement *
      (strata$first == strata$second) +
      (1 - agreement) * grade(strata$second))
  spare <- spare_pairs(rules)
  keys <- list(
    zone = zones[[1]][strata$first] + 3L * (zones[[2]][strata$second] - 1L),
    class = strata$class
  )
  stacks <- NULL
  truth <- truths[[2]] - truths[[1]]
  covers <- vapply(
    seq_len(times),
    FUN.VALUE = logical(length(ids)),
    function(i) {
      rows <- rmultinom(1, n, share)[, 1]
      merged <- merge_rows(lapply(keys, `[`, rows > 0), rows = rows[rows > 0])
      sample <- estimate_cells(merged, spare)
      stacks <<- stacks %||% paired_stacks(rules, sample$cells)
      found <- cpp_differences(sample, stacks, 0.95)
      found$lower <= truth + 1e-12 & truth - 1e-12 <= found$upper
    }
  )
  data.frame(
    metric = ids,
    defined = rowSums(!is.na(covers)),
    covered = rowMeans(covers, na.rm = TRUE)
  )
}
