# Missing labels and weights in a table, against the same in memory.
con <- local_connection()

audit <- withr::with_seed(1, {
  y <- stats::rbinom(3000, 1, 0.4)
  s <- round(stats::rnorm(3000) + 2.5 * y, 3)
  chance <- round(0.15 + 0.8 * stats::plogis(s - 1), 4)
  data.frame(
    y = y,
    sampled = ifelse(stats::runif(3000) < chance, y, NA),
    lost = ifelse(stats::runif(3000) < 0.5, y, NA),
    s = s,
    minus = -s,
    chance = chance,
    half = 0.3,
    amount = sample(1:4, 3000, TRUE),
    g = c("a", "b")
  )
})
remote <- upload(con, audit)

certify <- function(hull) rule_reliable(hull, 0.8, 0.8, confidence = 0.9)

expect_same_certificate <- function(make) {
  hulls <- lapply(list(remote, audit), make)
  for (part in c("vertices", "weighing", "n_dropped")) {
    found <- lapply(hulls, function(x) lapply(members_of(x), `[[`, part))
    expect_equal(found[[1]], found[[2]], tolerance = 1e-11)
  }
  rules <- lapply(hulls, certify)
  expect_equal(glance(rules[[1]]), glance(rules[[2]]), tolerance = 1e-9)
  expect_identical(format(rules[[1]]), format(rules[[2]]))
  testthat::expect_lt(max(glance(rules[[1]])$abstention), 0.5)
}

test_that("chances and weights give the data frame's certificate", {
  expect_same_certificate(function(x) {
    roc_hull(dplyr::group_by(x, g), sampled, s, labelled_prob = chance)
  })
  expect_same_certificate(function(x) {
    roc_hull(x, y, minus, direction = "lower", weights = amount)
  })
  expect_same_certificate(\(x) roc_hull(x, lost, s, labelled_prob = half))
  expect_same_certificate(\(x) roc_hull(x, lost, s, labelled_prob = ~1))
  for (counts in c(TRUE, FALSE)) {
    expect_same_certificate(function(x) {
      roc_hull(
        x,
        sampled,
        s,
        weights = amount,
        frequency = counts,
        labelled_prob = chance
      )
    })
  }
})

test_that("a sorted or binned table is certified under chances too", {
  hull <- function(x) roc_hull(x, sampled, s, labelled_prob = chance)
  expected <- glance(certify(hull(audit)))$abstention
  for (sorted in c(Inf, 0)) {
    withr::local_options(isoroc.max_rows = 600, isoroc.max_sorted = sorted)
    binned <- hull(remote)
    expect_false(is.null(binned$bins))
    expect_equal(total_of(binned$vertices), total_of(hull(audit)$vertices))
    expect_equal(max(binned$weighing$high), max(audit$s))
    testthat::expect_lt(glance(certify(binned))$abstention, expected + 0.1)
  }
})

test_that("many groups share the query for their weights", {
  make <- function(x) {
    x <- dplyr::group_by(dplyr::mutate(x, k = floor(chance * 1e4) %% 24), k)
    quietly(roc_hull(x, sampled, s, labelled_prob = chance))
  }
  heaviest <- function(x) {
    vapply(members_of(make(x)), \(hull) max(hull$weighing$heaviest), 0)
  }
  skip_if(engine != "sqlite", "Engines differ in the remainder of a double.")
  expect_equal(heaviest(remote), heaviest(audit))
})

test_that("each row may have a chance of its own in an assessment", {
  rule <- rule_manual(NULL, 1.7005, 0.7005)
  assessed <- function(x) {
    glance(assess(rule, x, sampled, s, labelled_prob = chance))
  }
  withr::local_options(isoroc.max_rows = 2000)
  testthat::expect_gt(nrow(unique(audit[c("sampled", "chance")])), 2000)
  expect_equal(assessed(remote), assessed(audit))
})

test_that("missing labels are refused as in memory", {
  failure <- function(data, make) {
    conditionMessage(expect_error(make(data), class = "isoroc_error"))
  }
  for (make in list(
    \(x) roc_hull(x, lost, s),
    \(x) certify(roc_hull(x, lost, s, na_rm = TRUE)),
    \(x) roc_hull(x, sampled, s, na_rm = TRUE),
    \(x) roc_hull(x, sampled, s, labelled_prob = ~1),
    \(x) roc_hull(dplyr::mutate(x, p = 5), y, s, labelled_prob = p),
    function(x) {
      x <- dplyr::mutate(x, p = ifelse(is.na(lost), 0, chance))
      roc_hull(x, lost, s, labelled_prob = p)
    }
  )) {
    expect_identical(failure(remote, make), failure(audit, make))
  }
})

test_that("labels missing by chance are not taken for uneven ones", {
  hull <- roc_hull(audit, y, s)
  curve <- function(x) cost_curve(hull, x, truth = lost, na_rm = TRUE)
  expect_same_result(curve, remote, audit)
})

test_that("formulas and censored outcomes are refused", {
  rule <- rule_manual(NULL, 2, 1)
  by_score <- ~s
  expect_refusal(roc_hull(remote, lost, s, labelled_prob = ~s), "a database")
  expect_refusal(
    assess(rule, remote, lost, s, labelled_prob = by_score),
    "a database"
  )
  expect_refusal(roc_hull(remote, event_by(Surv(s, y), 5), s), "a database")
  censored <- dplyr::mutate(remote, y = event_by(Surv(s, y), 5))
  expect_refusal(roc_hull(censored, y, s), "a database")
})
