two_markers <- function(n = 800) {
  y <- rbinom(n, 1, 0.4)
  data.frame(
    y = y,
    a = rnorm(n, 1.2 * y),
    b = rnorm(n, 2.5 * y),
    w = ifelse(y == 1, 1, 5) * runif(n, 0.5, 1.5),
    copies = sample(3, n, replace = TRUE),
    id = rep(seq_len(n / 4), 4)
  )
}

# A rule of each kind that has a positive class, designed with the dots.
by_sides <- function(data, ...) {
  quietly(list(
    single = rule_reliable(roc_hull(data, "y", "b", ...), 0.9, 0.9),
    cascade = rule_cascade(data, "y", c("a", "b"), 0.9, 0.9, ...)
  ))
}

test_that("rules that were sampled differently are refused in any order", {
  withr::local_seed(1)
  data <- two_markers()
  plain <- by_sides(data)
  others <- list(
    weights = by_sides(data, weights = w),
    cluster = by_sides(data, cluster = id)
  )
  for (arg in names(others)) {
    for (one in plain) {
      for (other in others[[arg]]) {
        message <- sprintf("not all built with the same `%s`", arg)
        expect_error(assess(c(x = one, z = other), data), message)
        expect_error(assess(c(z = other, x = one), data), message)
        expect_error(compare_rules(c(x = one, z = other), data), message)
      }
    }
  }
})

test_that("what weights stand for is recalled from all the members", {
  withr::local_seed(1)
  data <- two_markers()
  counted <- by_sides(data, weights = copies, frequency = TRUE)
  weighted <- by_sides(data, weights = copies, frequency = FALSE)
  mixed <- c(x = counted$cascade, z = weighted$single)
  expect_error(assess(mixed, data), "same `frequency`")
  expect_error(assess(mixed[2:1], data), "same `frequency`")

  repeated <- data[rep(seq_len(nrow(data)), data$copies), ]
  guideline <- rule_manual(threshold_pos = 2, threshold_neg = 0, score = b)
  rules <- c(guideline = guideline, ours = counted$cascade)
  expect_equal(
    tidy(assess(rules, data)),
    tidy(assess(rules, repeated, weights = NULL))
  )
})

test_that("a rule is assessed alike alone and at any place in a set", {
  withr::local_seed(1)
  rules <- by_sides(two_markers(), weights = w, cluster = id)
  new <- two_markers()
  alone <- lapply(rules, function(rule) tidy(assess(rule, new)))
  for (order in list(1:2, 2:1)) {
    together <- assess(do.call(c, rules[order]), new)
    for (name in names(rules)) {
      expect_equal(tidy(together[[name]]), alone[[name]])
      expect_equal(count_clusters(together[[name]]), 200)
    }
  }
  called <- predict(rules$single, new) == "0"
  expect_equal(
    glance(assess(rules$single, new))$npv,
    weighted.mean(new$y[called] == 0, new$w[called])
  )
})

test_that("rules with their classes in another order share a set", {
  withr::local_seed(1)
  data <- data.frame(truth = sample(c("a", "b", "c"), 300, replace = TRUE))
  odds <- matrix(rexp(900), 300) + 2 * outer(data$truth, letters[1:3], `==`)
  data[letters[1:3]] <- odds / rowSums(odds)
  rules <- c(
    up = rule_chow(0.4, labels = c("a", "b", "c")),
    down = rule_chow(0.4, labels = c("c", "b", "a"))
  )
  found <- glance(assess(rules, data, truth))
  alone <- glance(assess(rules[["down"]], data, truth))
  expect_equal(found$accuracy, rep(alone$accuracy, 2))
})

test_that("stacked predictions are judged within each group", {
  withr::local_seed(1)
  data <- two_markers()
  stacked <- rbind(cbind(data, .config = "m1"), cbind(data, .config = "m2"))
  for (rule in by_sides(data)) {
    expect_error(assess(rule, stacked), class = "isoroc_stacked")
    expect_silent(assess(rule, dplyr::group_by(stacked, .config)))
  }
})

test_that("all models see the rows that each of them can place", {
  withr::local_seed(1)
  rules <- by_sides(two_markers())
  new <- two_markers()
  new$a[1:3] <- NA
  both <- do.call(c, rules)
  expect_equal(glance(assess(both, new, na_rm = TRUE))$n_dropped, c(3, 3))
  expect_error(assess(both, new), "3 rows have a missing value")

  # A score that no case reaches is not needed.
  new <- two_markers()
  ended <- augment(rules$cascade, new)$.stage == "a"
  expect_true(any(ended))
  gappy <- transform(new, b = replace(b, ended, NA))
  expect_equal(
    tidy(assess(rules$cascade, gappy)),
    tidy(assess(rules$cascade, new))
  )
})

test_that("one reading gives assessments, a comparison and the cases", {
  withr::local_seed(1)
  rules <- quietly(rule_reliable(roc_hull(two_markers(), y, c(a, b)), 0.8, 0.9))
  new <- two_markers()
  new$y[2] <- new$a[5] <- NA
  columns <- rlang::quos(truth = NULL, score = NULL, weights = NULL)
  counts <- count_audit(case_spec(columns, na_rm = TRUE), rules, new, TRUE)
  expect_equal(assess_counts(counts, 0.95), assess(rules, new, na_rm = TRUE))
  expect_equal(
    compare_counts(counts, 0.95),
    compare_rules(rules, new, na_rm = TRUE)
  )
  cases <- counts[["b"]]$cases
  kept <- setdiff(seq_len(nrow(new)), c(2, 5))
  expect_equal(cases$extra$row, kept)
  expect_equal(cases$scores, list(b = new$b[kept]))
  expect_equal(cases$n_dropped, 2)
  expect_equal(
    tidy(assess_counts(count_of_cases(rules[["b"]], cases), 0.95)),
    tidy(assess(rules[["b"]], new[kept, ]))
  )
})

test_that("an engine counts by scores where it cannot by zones", {
  withr::local_seed(1)
  data <- two_markers()
  data$b <- round(data$b)
  table <- upload(local_connection(), data)
  hull <- roc_hull(data, y, b)
  at_random <- rule_reliable(hull, 0.9, 0.9, randomize = TRUE)
  cutoffs <- lapply(seq(0, 3, length.out = 31), function(at) {
    rule_manual(threshold_pos = at, threshold_neg = -1, score = b)
  })
  many <- do.call(c, rlang::set_names(cutoffs, paste0("at_", 1:31)))
  for (rules in list(at_random, many)) {
    expect_true(counts_by_edges(rules))
    expect_same_result(function(x) assess(rules, x, y), table, data)
  }
})
