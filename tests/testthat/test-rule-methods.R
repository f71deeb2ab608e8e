test_that("the printout gives the zones, the rule-outs and the caveat", {
  text <- printed(rule_reliable(pima_hull(), 0.8, 0.9))
  expect_match(text, "Yes +>= 151 +18.1% +48 +12 +80.0%")
  expect_match(text, "rules out [0-9]+ of the 109 \"Yes\" cases")
  expect_match(text, "no promise for new data")
  expect_false(grepl("rounded", text))
})

test_that("a stored threshold says if it is rounded; 17 digits are exact", {
  rule <- rule_reliable(roc_hull_vec(c(0, 1, 0, 1), 1 + 1:4 * 1e-9 / 3), 1, 1)
  rule <- on_scores(rule)
  expect_match(printed(rule), ">= 1.0000000013 .*<= 1.0000000004 .*rounded")
  text <- printed(rule, digits = 17)
  shown <- as.numeric(sub(".*>= (\\S+).*", "\\1", text))
  expect_identical(shown, glance(rule)$threshold_pos)
  expect_false(grepl("rounded", text))
})

test_that("a share never looks like a mark that it is not", {
  expect_equal(
    format_percent(c(0.94999, 0.95, 1e-5, 0), 0.95),
    c("94.999%", "95.0%", "0.001%", "0.0%")
  )
})

test_that("a randomised rule prints its lots", {
  text <- printed(rule_reliable(h1(), 0.8, 0.8, randomize = TRUE))
  expect_match(text, "chance of 33.3%, but always if s >= 3")
  expect_match(text, "expected counts")
})

test_that("glance() starts with the documented columns, as doubles", {
  summary <- glance(rule_reliable(h1(), 0.8, 0.8))
  expect_equal(
    names(summary)[1:17],
    c(
      "threshold_pos",
      "threshold_neg",
      cells,
      "abstention",
      "precision_pos",
      "precision_neg",
      "upr",
      "unr",
      "cost",
      "cost_classified",
      "case",
      "confidence"
    )
  )
  expect_type(summary$tp, "double")
})

test_that("a rule is small, and survives saving", {
  withr::local_seed(1)
  rule <- rule_reliable(hull_of(normal_sample(3e5)), 0.95, 0.95)
  bytes <- serialize(rule, NULL)
  expect_lt(length(bytes), 50000)
  expect_identical(unserialize(bytes), rule)
})

test_that("predict() tells a missing score from an abstention", {
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  expected <- factor(
    c("Yes", "abstain", "No", NA, NA, "Yes", "No"),
    c("Yes", "No", "abstain")
  )
  scores <- c(190, 130, 80, NA, NaN, Inf, -Inf)
  expect_identical(predict(rule, scores), expected)
  expect_identical(predict(rule, data.frame(glu = scores)), expected)
  expect_identical(predict(rule, data.frame(x = scores), score = x), expected)
  expect_identical(augment(rule, data.frame(glu = scores))$.decision, expected)
  expect_identical(predict(rule, double()), expected[0])
  expect_refusal(predict(rule, data.frame(x = 1)), "no column `glu`")
  expect_refusal(
    augment(rule, data.frame(glu = 1, .decision = 1)),
    "already has"
  )
  expect_refusal(predict(rule), "`new_data` is missing")
})

test_that("a class called abstain does not clash", {
  rule <- rule_reliable(
    roc_hull_vec(c("vote", "abstain"), 1:2, "abstain"),
    1,
    1
  )
  expect_refusal(predict(rule, 1), "abstain_label")
  expect_equal(
    levels(predict(rule, 1, abstain_label = "?")),
    c("abstain", "vote", "?")
  )
  expect_equal(tidy(rule)$decision, c("abstain", "no answer", "vote"))
})
