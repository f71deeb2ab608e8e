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
  local_replaced("plain_text", \(data) original(change(data)), frame)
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

test_that("a driver may give tibbles", {
  local_driver(dplyr::as_tibble)
  expect_silent(roc_hull(remote, y, s))
})

test_that("levels that look like numbers match a column of any type", {
  data <- transform(votes, id = 1:600, whole = 1:3, real = c(0.5, 2))
  data$text <- as.character(data$whole)
  lazy <- upload(con, data)
  for (group in c("whole", "real", "text")) {
    design <- replace(data, group, list(factor(data[[group]])))
    hulls <- roc_hull(dplyr::grouped_df(design, group), y, s)
    rules <- quietly(rule_reliable(hulls, 0.8, 0.8))
    found <- dplyr::collect(dplyr::mutate(lazy, z = !!as_sql(rules, con)))
    expected <- as.character(predict(rules, design))
    expect_identical(found$z[order(found$id)], expected)
  }
})
