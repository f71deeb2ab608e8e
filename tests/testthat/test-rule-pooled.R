skip_if_not_installed("dplyr")

# Every pair of cuts of one group: its abstentions and the cost of its errors.
group_options <- function(data, cost_fp, specificity) {
  cuts <- c(Inf, sort(unique(data$score), decreasing = TRUE))
  pairs <- expand.grid(upper = cuts, lower = cuts)
  pairs <- pairs[pairs$upper >= pairs$lower, ]
  total <- function(zone, class) c(zone %*% (data$w * (data$truth %in% class)))
  pos <- outer(pairs$upper, data$score, "<=")
  neg <- outer(pairs$lower, data$score, ">")
  options <- data.frame(
    silent = total(!pos & !neg, c(TRUE, FALSE)),
    cost = cost_fp * total(pos, FALSE) + total(neg, TRUE)
  )
  if (is.null(specificity)) {
    return(options)
  }
  allowed <- (1 - specificity) * sum(data$w[!data$truth]) + 1e-9
  meets <- total(pos, FALSE) <= allowed & rowSums(pos) > 0
  options[if (any(meets)) meets else rowSums(pos) == 0, ]
}

test_that("a pooled budget costs what brute force finds", {
  withr::local_seed(1)
  for (trial in seq_len(trials(240))) {
    sites <- letters[seq_len(sample(2:3, 1))]
    data <- do.call(
      rbind,
      lapply(sites, function(site) {
        truth <- c(TRUE, FALSE, runif(sample(2:6, 1)) < 0.5)
        score <- round(rnorm(length(truth), runif(1, 0, 2) * truth), 1)
        w <- if (trial %% 2 == 0) runif(length(truth), 0.5, 2) else 1
        data.frame(site, truth, score, w)
      })
    )
    cost_fp <- rlang::set_names(sample(c(0.5, 1, 3), length(sites)), sites)
    specificity <- if (trial %% 3 == 0) 0.7
    budget <- sample(c(0, 0.1, 0.2, 0.4, 0.8), 1)
    options <- Map(
      group_options,
      split(data, data$site),
      cost_fp,
      list(specificity)
    )
    add <- function(name) {
      Reduce(function(a, b) c(outer(a, b, "+")), lapply(options, `[[`, name))
    }
    within <- add("silent") <= budget * sum(data$w) + 1e-9
    least <- min(add("cost")[within])
    rules <- quietly(rule_max_abstention(
      roc_hull(by_site(data), truth, score, weights = w),
      budget,
      cost_fp = cost_fp,
      pos = if (!is.null(specificity)) iso_specificity(specificity),
      pooled = TRUE
    ))
    answers <- quietly(predict(rules, data))
    errors <- (answers == "TRUE" & !data$truth) *
      cost_fp[data$site] +
      (answers == "FALSE" & data$truth)
    expect_equal(sum(errors * data$w), least)
    expect_equal(
      sum(data$w[answers == "abstain"]),
      min(add("silent")[within & add("cost") <= least + 1e-9])
    )
  }
})

segments <- function(n, shifts = c(easy = 3.5, hard = 1.2)) {
  site <- rep(names(shifts), each = n)
  truth <- runif(length(site)) < 0.3
  data.frame(site, truth, score = rnorm(length(site), shifts[site] * truth))
}

test_that("the reviews go where they help, and the whole is what is judged", {
  withr::local_seed(2)
  data <- segments(2000)
  hulls <- roc_hull(by_site(data), truth, score)
  pooled <- rule_max_abstention(hulls, 0.1, pooled = TRUE)
  apart <- rule_max_abstention(hulls, 0.1)
  errors <- function(rules) sum(glance(rules)[c("fp", "fn")])
  expect_lt(errors(pooled), errors(apart))
  expect_gt(glance(pooled[["hard"]])$abstention, 0.15)
  share <- mean(predict(pooled, data) == "abstain")
  expect_lte(share, 0.1)
  expect_match(printed(pooled), paste("together", format_percent(share)))
  expect_match(
    printed(pooled[["hard"]]),
    paste(format_percent(share, 0.1), "met")
  )

  rows <- tidy(assess(pooled, segments(2000)), overall = TRUE)
  expect_identical(rows$target[rows$metric == "abstention"], c(NA, NA, 0.1))

  skip_if_not_installed("jsonlite")
  path <- withr::local_tempfile(fileext = ".json")
  write_rule(pooled, path)
  expect_identical(format(read_rule(path)), format(pooled))
})

test_that("targets come before a pooled budget, with a warning", {
  withr::local_seed(3)
  hulls <- roc_hull(by_site(segments(500)), truth, score)
  targets <- list(pos = iso_specificity(0.95), neg = iso_sensitivity(0.95))
  expect_warning(
    rules <- rlang::inject(
      rule_max_abstention(hulls, 0.01, !!!targets, pooled = TRUE)
    ),
    "budget of 1% cannot be kept"
  )
  least <- rlang::inject(rule_reliable(hulls, !!!targets))
  expect_equal(glance(rules)$abstention, glance(least)$abstention)
  pooled <- function(...) rule_max_abstention(..., pooled = TRUE)
  expect_refusal(pooled(hulls[[1]], 0.1), "needs groups")
  expect_refusal(pooled(hulls, c(easy = 0.1, hard = 0.2)), "one `max`")
  expect_refusal(pooled(hulls, 0.1, randomize = TRUE), "no `randomize`")
})

test_that("a certified pooled budget holds in the population", {
  skip_on_cran()
  withr::local_seed(4)
  shifts <- c(a = 1, b = 1.2, c = 1.5, d = 2)
  true_share <- function(rules) {
    edges <- glance(rules)
    below <- function(x) 0.7 * pnorm(x) + 0.3 * pnorm(x, shifts)
    upper <- replace(edges$threshold_pos, is.na(edges$threshold_pos), Inf)
    lower <- replace(edges$threshold_neg, is.na(edges$threshold_neg), -Inf)
    mean(below(upper) - below(lower))
  }
  shares <- replicate(trials(40), {
    hulls <- roc_hull(by_site(segments(1500, shifts)), truth, score)
    rules <- rule_max_abstention(hulls, 0.2, confidence = 0.9, pooled = TRUE)
    expect_equal(glance(rules)$confidence, rep(0.9, 4))
    true_share(rules)
  })
  expect_lte(max(shares), 0.2)
  expect_gt(mean(shares), 0.14)
})
