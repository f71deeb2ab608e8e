# Drivers that do not hand over just what the engine holds.
con <- local_connection()

# A forest of 30 trees: many ties, on scores that need 17 digits.
votes <- withr::with_seed(1, {
  y <- stats::rbinom(600, 1, 0.4)
  data.frame(y, s = round(30 * stats::plogis(stats::rnorm(600) + 2 * y)) / 30)
})
remote <- upload(con, votes)

# Until the caller ends, the answer to each query passes through `change`.
local_driver <- function(change, frame = parent.frame()) {
  original <- plain_text
  replace_with <- function(f) {
    utils::assignInNamespace("plain_text", f, "isoroc")
  }
  replace_with(function(data) original(change(data)))
  withr::defer(replace_with(original), frame)
}

test_that("a driver that sends 15 digits moves no row to another zone", {
  hull <- roc_hull(votes, y, s)
  rules <- lapply(c(16, 17, 19, 20), \(k) rule_manual(hull, k / 30, 13 / 30))
  drawn <- rule_reliable(hull, 0.8, 0.9, randomize = TRUE)
  expect_true(is_randomised(drawn$zones))
  local_driver(function(data) {
    doubles <- vapply(data, is.double, NA) & !vapply(data, is.object, NA)
    data[doubles] <- lapply(data[doubles], signif, 15)
    data
  })
  for (rule in c(rules, list(drawn))) {
    expect_equal(glance(assess(rule, remote))[cells], glance(rule)[cells])
  }
  expect_same_result(\(x) cost_curve(hull, x), remote, votes)
})

test_that("a table's order is left out of its queries, unless it picks rows", {
  sorted <- dplyr::arrange(remote, s)
  expect_false(grepl("ORDER BY", open_table(sorted)$from))
  expect_same_result(\(x) roc_hull(x, y, s), sorted, votes)
  lowest <- utils::head(sorted, sum(votes$s < 0.75))
  expect_same_result(\(x) roc_hull(x, y, s), lowest, votes[votes$s < 0.75, ])
})
