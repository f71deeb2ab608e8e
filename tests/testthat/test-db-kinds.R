test_that("for every kind of rule, an engine decides and counts as R does", {
  skip_on_cran()
  con <- local_connection()
  for_every_rule(function(rule, data, name) {
    data$id <- seq_len(nrow(data))
    gappy <- data
    others <- c("id", "site", "month", "truth", "amount", "fee")
    inputs <- setdiff(names(data), others)
    for (i in seq_along(inputs)) {
      gappy[[inputs[[i]]]][seq(i, 200, by = 11)] <- NA
    }
    table <- upload(con, gappy)
    found <- dplyr::collect(augment(rule, table))
    expect_identical(
      decisions_in(found[order(found$id), ]),
      decisions_in(augment(rule, gappy)),
      label = name
    )
    expect_match(unlist(as_sql(rule, dialect = "postgres")), "^CASE")
    expect_equal(
      tidy(assess(rule, table, truth, na_rm = TRUE)),
      tidy(assess(rule, gappy, truth, na_rm = TRUE)),
      label = name
    )
  })
})

test_that("an engine breaks Chow's ties as R does, whatever the costs", {
  con <- local_connection()
  withr::local_seed(1)
  labels <- c("a", "b", "c")
  tenths <- expand.grid(a = 0:10, b = 0:10)
  tenths <- transform(tenths[rowSums(tenths) <= 10, ], c = 10 - a - b)
  table <- upload(con, cbind(tenths / 10, id = seq_len(nrow(tenths))))
  for (trial in 1:12) {
    # In whole numbers, the ties are exact. Every other matrix is a plain one.
    costs <- matrix(sample(2:7, 9, TRUE), 3, dimnames = list(labels, labels))
    if (trial %% 2 == 0) {
      costs[] <- rep(costs[1, ], each = 3)
    }
    diag(costs) <- -(trial %% 3)
    silence <- sample(1:2, 3, TRUE)
    expected <- as.matrix(tenths) %*% t(rbind(costs, silence))
    expected <- c(labels, "abstain")[apply(expected, 1, which.min)]
    rule <- rule_chow(silence / 10, costs = costs / 10)
    expect_identical(as.character(predict(rule, tenths / 10)), expected)
    found <- dplyr::collect(augment(rule, table))
    expect_identical(found$.decision[order(found$id)], expected)
  }
})

test_that("an engine and R refuse the same rows of probabilities", {
  con <- local_connection()
  rows <- data.frame(truth = "a", a = c(0.33, 0.33), b = 0.33, c = c(0.33, 0.3))
  rules <- list(
    rule_chow(0.3, labels = c("a", "b", "c")),
    rule_selective(many_classes(200, 3), truth, a:c, accuracy = 0.8)
  )
  for (rule in rules) {
    expect_equal(
      tidy(assess(rule, upload(con, rows[1, ]), truth)),
      tidy(assess(rule, rows[1, ], truth))
    )
    expect_refusal(assess(rule, rows, truth), "sum to 1")
    expect_refusal(assess(rule, upload(con, rows), truth), "sum to 1")
  }
})

test_that("the SQL for many classes grows with their number, and runs", {
  con <- local_connection()
  chow <- function(k) rule_chow(0.6, labels = sprintf("c%03d", seq_len(k)))
  size <- function(k) nchar(as_sql(chow(k), dialect = "postgres"))
  expect_lt(size(300) / size(30), 11)
  labels <- answer_labels(chow(130))
  data <- withr::with_seed(1, many_classes(20, 130, labels = labels))
  data[labels] <- data[labels]^4 / rowSums(data[labels]^4)
  found <- dplyr::collect(augment(
    chow(130),
    upload(con, cbind(data, id = 1:20))
  ))
  expect_identical(
    found$.decision[order(found$id)],
    as.character(predict(chow(130), data))
  )
  labels <- answer_labels(chow(201))
  costs <- abs(outer(
    rlang::set_names(1:201, labels),
    rlang::set_names(1:201, labels),
    "-"
  ))
  expect_refusal(
    as_sql(rule_chow(0.6, costs = costs), dialect = "postgres"),
    "limit is 200 classes"
  )
})

test_that("a cascade beside a single rule is reported on from a table", {
  con <- local_connection()
  data <- withr::with_seed(1, two_stages(600, 1))
  rules <- c(
    rate_cascade(data),
    rule_reliable(roc_hull(data, ill, dear), 0.9, 0.9)
  )
  expect_identical(
    format(render_report(rules, upload(con, data[1:400, ]), NULL)),
    format(render_report(rules, data[1:400, ], NULL))
  )
})
