# Rules of every kind, and tables from every source, against the same in memory.
con <- local_connection()

decided_in <- function(rule, lazy, ...) {
  decided <- dplyr::collect(augment(rule, lazy, ...))
  decided$.decision[order(decided$id)]
}

# Tenths, so that costs and probabilities tie.
classes <- withr::with_seed(1, {
  tenths <- t(stats::rmultinom(1500, 10, c(1, 1, 1)))
  data.frame(
    id = 1:1500,
    y = apply(tenths, 1, function(p) sample(c("a", "b", "c"), 1, prob = p^2)),
    .pred_a = replace(tenths[, 1] / 10, 1:2, storable(c(NA, NaN))),
    .pred_b = tenths[, 2] / 10,
    .pred_c = tenths[, 3] / 10,
    g = sample(c("x", "X"), 1500, TRUE),
    w = sample(0:3, 1500, TRUE) / 2
  )
})
remote <- upload(con, classes)

test_that("Chow's rule for many classes is applied and assessed there", {
  for (cost in c(0.3, 0.4, 0.5)) {
    rule <- rule_chow(cost, labels = c("a", "b", "c"))
    expected <- as.character(predict(rule, classes))
    expect_setequal(expected, c("a", "b", "c", "abstain", NA))
    expect_identical(decided_in(rule, remote), expected)
  }
  assessed <- function(data) {
    assess(rule, dplyr::group_by(data, g), y, weights = w, na_rm = TRUE)
  }
  expect_same_result(assessed, remote, classes)
  expect_same_result(\(x) assess(rule, x, y, na_rm = TRUE), remote, classes)
  expect_refusal(assess(rule, remote, y), "2 rows have a missing value")

  doubled <- dplyr::mutate(remote, .pred_b = 2 * .pred_b)
  expect_identical(
    is.na(decided_in(rule, doubled)),
    classes$.pred_b > 0 | is.na(classes$.pred_a)
  )
  expect_refusal(assess(rule, doubled, y, na_rm = TRUE), "sum to 1")
})

test_that("Chow's rule for two classes finds their columns", {
  data <- transform(classes, .pred_b = .pred_b + .pred_c)
  rule <- rule_chow(0.3, labels = c("a", "b"))
  expect_identical(
    decided_in(rule, upload(con, data)),
    as.character(predict(rule, data))
  )
})

test_that("each of 300 groups is cut at its own thresholds", {
  skip_on_cran()
  data <- withr::with_seed(2, normal_sample(12000))
  data <- transform(data, y = as.integer(y), g = sprintf("g%d", 1:300))
  rules <- quietly(rule_max_abstention(
    roc_hull(dplyr::group_by(data, g), y, s),
    0.3
  ))
  withr::local_options(isoroc.max_rows = 300 * 6)
  counted <- quietly(assess(rules, upload(con, data)))
  expect_equal(glance(counted)[cells], glance(rules)[cells])
  expect_length(counted, 300)
})

test_that("an audit is assessed, compared and monitored there", {
  cells <- changing(usual_cells, usual_cells * c(1, 1, 1, 9, 1, 1), 3, 4)
  data <- withr::with_seed(1, draw_stream(cells, 1000, c(0.5, 0.1, 1)))
  data <- data[rep(seq_len(nrow(data)), data$n), names(data) != "n"]
  data <- transform(data, site = c("a", "b"), id = seq_along(s) %% 70)
  lazy <- upload(con, data)
  rule <- stream_rule(pos = 0.95)
  watched <- function(x) {
    monitor(rule, dplyr::group_by(x, site), period, chance, weights = NULL)
  }
  expect_same_result(watched, lazy, data)
  expect_equal(glance(watched(data))$alarm, c(3, 3))
  audited <- function(x) {
    assess(rule, x, weights = period, labelled_prob = chance, cluster = id)
  }
  expect_same_result(audited, lazy, data)
  blind <- function(x) assess(rule, dplyr::select(x, s), weights = NULL)
  expect_same_result(blind, lazy, data)
  rules <- c(wide = rule_manual(NULL, 3, 1), narrow = rule_manual(NULL, 2, 1))
  compared <- function(x) {
    compare_rules(rules, dplyr::filter(x, !is.na(y)), y, s, cluster = id)
  }
  expect_same_result(compared, lazy, data)
})

test_that("a group of one class has a hull", {
  data <- data.frame(y = c(0L, 1L, 0L, 0L), s = 1:4, g = c(1L, 1L, 2L, 2L))
  hulls <- function(data) roc_hull(dplyr::group_by(data, g), y, s)
  expect_warning(lazy <- hulls(upload(con, data)), class = "isoroc_one_class")
  expect_equal(glance(lazy), glance(quietly(hulls(data))))
})

test_that("groups match across types as they do in R", {
  data <- data.frame(id = 1:4, y = 0:1, s = c(1, 2, 5, 6), g = c(1, 1, 2, 2))
  moments <- as.POSIXct("2024-03-31 03:30:00", "Europe/Berlin") + data$g
  design <- function(keys) {
    data$g <- keys
    rule_reliable(roc_hull(dplyr::group_by(data, g), y, s), 1, 1)
  }
  texts <- upload(con, transform(data, g = as.character(g)))
  expected <- as.character(data$y)
  expect_identical(decided_in(design(data$g), texts), expected)
  numbers <- upload(con, data)
  expect_identical(decided_in(design(factor(data$g)), numbers), expected)
  timed <- upload(con, transform(data, g = .POSIXct(moments, "UTC")))
  expect_identical(decided_in(design(moments), timed), expected)
})

test_that("a bound that is strict at 0 stays so", {
  data <- data.frame(id = 1:3, y = c(0L, 0L, 1L), s = c(-1e-300, 0, 1e-300))
  rule <- rule_manual(roc_hull(data, y, s), 2^-1074, -2^-1074)
  expect_identical(decided_in(rule, upload(con, data)), c("0", "abstain", "1"))
  expect_match(as_sql(rule, con), " > .* < ")
})

test_that("a value that goes missing between queries never reaches the core", {
  skip_if(engine == "spark", "Its views cannot be changed.")
  data <- withr::with_seed(3, normal_sample(1000))
  data <- transform(data, y = as.integer(y), id = 1:1000)
  lost <- if (engine %in% c("duckdb", "postgres")) "'NaN'" else "NULL"
  for (limits in list(c(5000, 0), c(200, Inf), c(200, 0))) {
    withr::local_options(
      isoroc.max_rows = limits[1],
      isoroc.max_sorted = limits[2]
    )
    name <- new_table_name()
    lazy <- write_table(con, name, data)
    local({
      local_hook("count_scores", function() {
        update <- "UPDATE %s SET s = %s WHERE id > 990"
        DBI::dbExecute(con, sprintf(update, name, lost))
      })
      expect_refusal(roc_hull(lazy, y, s), "different rows")
    })
  }
})

test_that("Parquet files are counted where they lie", {
  skip_if(engine != "duckdb", "They are read by DuckDB.")
  data <- withr::with_seed(4, normal_sample(3000))
  data <- transform(data, id = 1:3000, y = as.integer(y), g = c("a", "b"))
  data$s[1:3] <- c(NA, NaN, Inf)
  folder <- withr::local_tempdir()
  arrow::write_dataset(data, folder, partitioning = "g")
  files <- arrow::open_dataset(folder)
  hull <- function(data) roc_hull(data, y, s, na_rm = TRUE)
  rule <- rule_reliable(hull(data), 0.9, 0.9)
  by_group <- function(data) dplyr::group_by(dplyr::filter(data, id > 1), g)
  for (source in list(files, arrow::arrow_table(data))) {
    expect_same_result(hull, source, data)
    expect_same_result(hull, by_group(source), by_group(data))
    expect_same_result(\(x) assess(rule, x, na_rm = TRUE), source, data)
    expect_identical(
      decided_in(rule, source),
      as.character(predict(rule, data))
    )
  }
  for (sorted in c(0, Inf)) {
    withr::local_options(isoroc.max_rows = 1000, isoroc.max_sorted = sorted)
    curve <- tidy(hull(files), "curve")
    expect_equal(nrow(merge(curve, tidy(hull(data), "curve"))), nrow(curve))
  }
  expect_refusal(cost_band(files, y, s), "collect")
})

test_that("a dtplyr table is a data frame, with its groups", {
  skip_if_not_installed("dtplyr")
  data <- transform(withr::with_seed(5, normal_sample(200)), g = 1:2)
  grouped <- function(data) dplyr::group_by(dplyr::filter(data, s < 9), g)
  # As the user would call it: data.table looks at who calls.
  lazy <- grouped(do.call(dtplyr::lazy_dt, list(data), envir = globalenv()))
  hulls <- roc_hull(lazy, y, s)
  expect_identical(hulls, roc_hull(grouped(data), y, s))
  rules <- rule_reliable(hulls, 0.8, 0.8)
  expect_identical(predict(rules, lazy), predict(rules, data))
  expect_identical(augment(rules, lazy)$.decision, predict(rules, data))
  expect_same_result(function(x) assess(rules, x), lazy, grouped(data))
  banded <- function(x) withr::with_seed(1, cost_band(x, y, s))
  expect_same_result(banded, lazy, grouped(data))
})
