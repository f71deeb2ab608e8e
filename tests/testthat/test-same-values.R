# A value means the same in R, in a rule file and in SQL.
for (package in c("bit64", "dbplyr", "haven", "jsonlite", "RSQLite")) {
  skip_if_not_installed(package)
}

coded <- function(values) {
  function(i) {
    haven::labelled(values[i], rlang::set_names(values, c("x", "y", "z")))
  }
}

# For each type of column: how to make it from 1, 2 and 3, and then the other
# forms in which its values may come. A database holds the last.
column_types <- list(
  text = list(function(i) c("it's", "B", "b")[i]),
  haven = list(
    coded(c(3, 1, 1e5)),
    function(i) factor(c("x", "y", "z")[i]),
    function(i) c(3, 1, 1e5)[i]
  ),
  haven_text = list(
    coded(c("p", "q", "r")),
    function(i) c("x", "y", "z")[i],
    function(i) c("p", "q", "r")[i]
  ),
  whole = list(
    function(i) c(0, 100001, 2e5)[i],
    function(i) c("0", "100001", "200000")[i],
    function(i) bit64::as.integer64(c(0, 100001, 2e5))[i],
    function(i) c(0L, 100001L, 200000L)[i]
  ),
  wide = list(function(i) bit64::as.integer64("900719925474099300") + i),
  with_na = list(
    function(i) addNA(factor(c("NA", "b", NA)[i])),
    function(i) c("NA", "b", NA)[i]
  ),
  nan = list(function(i) c(0.1, NaN, NA)[i])
)

label_types <- c("text", "haven", "haven_text", "whole")

test_that("every kind of rule decides every type of column alike everywhere", {
  withr::local_seed(1)
  drivers <- list(RSQLite::SQLite())
  if (rlang::is_installed("duckdb")) {
    drivers <- c(drivers, duckdb::duckdb())
  }
  cons <- lapply(drivers, DBI::dbConnect, bigint = "integer64")
  withr::defer(lapply(cons, DBI::dbDisconnect))
  path <- withr::local_tempfile()
  n <- 150
  numbers <- data.frame(y = runif(n) < 0.5, g = sample(3, n, TRUE))
  numbers$s <- plogis(round(rnorm(n) + 2 * numbers$y))
  numbers$t <- rnorm(n) + 3 * numbers$y
  numbers$call <- sample(3, n, TRUE)
  numbers$k <- ifelse(runif(n) < numbers$s, numbers$call, sample(3, n, TRUE))
  kinds <- list(
    function(x) rule_reliable(roc_hull(x, y, s), 0.8, 0.7),
    function(x) rule_cascade(x, y, c(s, t), 0.9, 0.9),
    function(x) {
      rule_selective(x, k, prediction = call, score = s, precision = 0.8)
    }
  )
  for (type in names(column_types)) {
    columns <- c("g", if (type %in% label_types) c("k", "call"))
    forms <- lapply(column_types[[type]], function(form) {
      replace(numbers, columns, lapply(numbers[columns], form))
    })
    stored <- forms[[length(forms)]]
    # SQLite has no NaN.
    engines <- if (type == "nan") cons[-1] else cons
    lapply(engines, DBI::dbWriteTable, "cases", stored, overwrite = TRUE)
    for (make in kinds) {
      rule <- quietly(make(dplyr::group_by(forms[[1]], g)))
      # From plain numbers, which no reading can get wrong.
      plain <- quietly(make(dplyr::group_by(numbers, g)))
      expected <- as.character(predict(plain, numbers))
      if (length(columns) > 1 && !has_positive_class(rule)) {
        labels <- as.character(read_label_column(forms[[1]]$call, "call"))
        expected <- ifelse(expected == "abstain", expected, labels)
        seen <- lapply(forms, function(x) glance(assess(rule, x))$accuracy)
        expect_length(unique(seen), 1)
      }
      expect_gt(length(unique(expected)), 2)
      write_rule(rule, path)
      read <- read_rule(path)
      for (each in list(rule, read)) {
        for (form in forms) {
          expect_identical(
            as.character(predict(each, form)),
            expected,
            info = type
          )
        }
        for (con in engines) {
          query <- paste("SELECT", as_sql(each, con), "FROM cases")
          expect_identical(
            DBI::dbGetQuery(con, query)[[1]],
            expected,
            info = type
          )
        }
      }
    }
  }
})

test_that("64-bit IDs are clusters as their ranks are", {
  data <- data.frame(y = 0:1, s = sin(1:60), rank = rep(1:20, 3))
  data$id <- bit64::as.integer64("900719925474099300") + data$rank
  expect_identical(
    glance(quietly(roc_hull(data, y, s, cluster = id))),
    glance(quietly(roc_hull(data, y, s, cluster = rank)))
  )
})

test_that("a rule that would not be read back leaves the file as it was", {
  path <- withr::local_tempfile()
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  write_rule(rule, path)
  # Two days that are one as text.
  data <- data.frame(y = 0:1, s = 0:1, day = .Date(rep(c(1, 1.5), each = 2)))
  twins <- rule_reliable(roc_hull(dplyr::group_by(data, day), y, s), 1, 1)
  expect_refusal(write_rule(twins, path), "Cannot write")
  expect_identical(glance(read_rule(path)), glance(rule))
})

test_that("a link is written through, also before its target is there", {
  skip_on_os("windows")
  paths <- file.path(withr::local_tempdir(), c("target", "link", "loop"))
  file.symlink(c("target", "loop"), paths[2:3])
  write_rule(rule_chow(0.2), paths[[2]])
  expect_identical(Sys.readlink(paths[[2]]), "target")
  expect_s3_class(read_rule(paths[[1]]), "isoroc_rule")
  expect_refusal(write_rule(rule_chow(0.2), paths[[3]]), "circle")
})

test_that("a rule for probabilities warns of a percentage, from a file too", {
  data <- data.frame(y = rep(0:1, each = 5), s = 1:10 / 11, t = 1:10, call = 1)
  path <- withr::local_tempfile()
  rules <- list(
    rule_reliable(roc_hull(data, y, s), 1, 1),
    rule_cascade(data, y, c(s, t), 1, 1),
    rule_selective(data, y, prediction = call, score = s, accuracy = 1)
  )
  for (rule in rules) {
    write_rule(rule, path)
    for (each in list(rule, read_rule(path))) {
      expect_warning(predict(each, transform(data, s = 75)), "`s` has 75")
      expect_silent(predict(each, transform(data, s = c(0, 1, NA, Inf, 0.5))))
    }
  }
  expect_silent(predict(rule_reliable(roc_hull(data, y, t), 1, 1), 75))
})

test_that("a classifier's owner is told how to hand on its rule", {
  fitted <- quietly(fit_classifier(
    type ~ glu,
    MASS::Pima.tr,
    function(hull) rule_cutoff(hull, "youden"),
    positive = "Yes"
  ))
  expect_refusal(write_rule(fitted, tempfile()), "x\\$rule")
  expect_refusal(as_sql(fitted, dialect = "sqlite"), "x\\$rule")
  expect_match(as_sql(fitted$rule, dialect = "sqlite"), ".score", fixed = TRUE)
})
