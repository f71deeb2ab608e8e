skip_on_cran()

# A file loses nothing that a rule says, and what is accepted works.
skip_if_not_installed("jsonlite")

released <- test_path("fixtures", "0.2.0")

json_of <- function(rule) {
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_rule(rule, path))
  jsonlite::read_json(path)
}

read_json_rule <- function(json) {
  path <- withr::local_tempfile(fileext = ".json")
  jsonlite::write_json(
    json,
    path,
    auto_unbox = TRUE,
    null = "null",
    digits = I(17)
  )
  read_rule(path)
}

released_json <- function(name) {
  jsonlite::read_json(file.path(released, paste0(name, ".json")))
}

caveats_of <- function(rules) {
  lapply(members_of(rules), function(rule) {
    text <- sentences_in(facts_of(rule), "printout")
    text[tag_of(text) == "caveat"]
  })
}

test_that("every kind of rule keeps its caveats, and is written in version 3", {
  skip_if_not_installed("bit64")
  results <- readRDS(file.path(released, "results.rds"))
  stems <- sub(".json", "", list.files(released, "json$"), fixed = TRUE)
  for (name in stems) {
    json <- json_of(results[[name]])
    expect_identical(json$version, 3L)
    expect_identical(
      caveats_of(read_json_rule(json)),
      caveats_of(results[[name]]),
      label = name
    )
  }
})

test_that("a file keeps all of the sample, for every kind that has one", {
  withr::local_seed(1)
  data <- data.frame(.row = 1:150, ill = c(TRUE, FALSE), w = 1:3)[c(1:150, 1), ]
  data$a <- c(NA, stats::rnorm(150, 2 * data$ill[-1]))
  data$b <- stats::rnorm(151, 3 * data$ill)
  data <- rbind(data, data)
  data$call <- data$a > 1
  data$sure <- abs(data$a - 1)
  designs <- list(
    function(...) rule_reliable(roc_hull(data, ill, a, ...), 0.8, 0.8),
    function(...) rule_cascade(data, ill, c(a, b), 0.8, 0.8, ...),
    function(...) {
      rule_selective(
        data,
        ill,
        prediction = call,
        score = sure,
        precision = 0.8,
        ...
      )
    }
  )
  for (design in designs) {
    rules <- suppressWarnings(c(
      stacked = design(na_rm = TRUE),
      weighted = design(weights = w, na_rm = TRUE),
      counted = design(weights = w, frequency = TRUE, na_rm = TRUE),
      clustered = design(cluster = .row, na_rm = TRUE)
    ))
    again <- read_json_rule(json_of(rules))
    said <- function(x) lapply(members_of(x), sample_sentences)
    expect_identical(said(again), said(rules))
    expect_match(said(again)[[1]], ".row shows that rows are rep", all = FALSE)
    expect_identical(caveats_of(again), caveats_of(rules))
    expect_identical(
      lapply(members_of(again), isoroc:::sample_of),
      lapply(members_of(rules), isoroc:::sample_of)
    )
  }
})

test_that("version 3 has every value of versions 1 and 2 in the same place", {
  skip_if_not_installed("bit64")
  flat <- function(json) unlist(json[names(json) != "version"])
  for (path in Sys.glob(test_path("fixtures", "*", "*.json"))) {
    old <- flat(jsonlite::read_json(path))
    new <- flat(json_of(read_rule(path)))
    expect_identical(new[names(old)], old[names(old)], label = path)
  }
})

test_that("a file has the keys of its own version", {
  first <- jsonlite::read_json(test_path("fixtures", "rule-v1.json"))
  second <- released_json("reliable_clustered")
  refused <- function(json, pattern) {
    expect_refusal(read_json_rule(json), pattern)
  }
  refused(c(first, n_clusters = 3), "`n_clusters` belongs to a later")
  refused(c(second, stacked = ".row"), "`stacked` belongs to a later")
  refused(replace(second, "version", 3), "`unit_range` is missing")
  refused(replace(second, "version", 4), "newer isoroc")
  refused(replace(first, "goal", 1), "`goal` must be an object")
})

# The file with `value` at the end of a `path` of keys and positions.
with_value <- function(json, path, value) {
  if (length(path) > 1) {
    value <- with_value(json[[path[[1]]]], path[-1], value)
  }
  replace(json, path[[1]], list(value))
}

test_that("values that do not fit together are refused, with the reason", {
  refused <- function(name, path, value, pattern) {
    json <- with_value(released_json(name), path, value)
    expect_refusal(read_json_rule(json), pattern)
  }
  goal <- function(name, key, ...) refused(name, c("goal", key), ...)
  both <- list(abstention = 0.1, cost_classified = 0.1)
  goal("max_cost", "limit", both, "one limit")
  goal("max_cost", c("ties", "pos"), NULL, "`goal.ties.pos` must be given")
  goal("min_cost", c("extra_costs", "up"), "Inf", "must be finite")
  goal("min_cost", "least_cost", 0.1, "`goal.limit` must be given")
  goal("min_cost", "reach", list(pos = 0.5), "named after the targets")
  goal("cutoff_youden", "criterion", "target", "`goal.targets` must be given")
  goal("reliable_uncertifiable", "needed", NULL, "`goal.needed` must be given")
  goal("reliable_best_of_set", "picked_from", NULL, "given together")
  goal("reliable_best_of_set", "picked_from", 2.5, "whole number")
  goal("reliable_certified", "approximate", list("a bit"), "not \"a bit\"")
  goal("cascade", "method", "manual", "must be \"reliable\"")
  refused("chow", "scale", NULL, "`scale` must be given")
  refused("reliable_ordinal", "scale", "odds", "has no `scale`")
  refused("reliable", "class_order", list("a", "b"), "the two labels")
  refused("reliable", c("counts", "tp"), NULL, "`counts` must be numbers")
  refused("cascade", list("stages", 1, "counts", "tp"), NULL, "`counts` must")
  refused("selective", list("classes", "right", 1), NULL, "must be numbers")
  refused("selective", list("classes", "status", 1), "fine", "not \"fine\"")
  refused("selective", list("classes", "above", 1), NULL, "each threshold")
})

# The path to every value, but to the first only of an array.
paths_in <- function(json, path = list()) {
  keys <- if (is.list(json)) names(json) %||% seq_len(min(length(json), 1))
  inner <- lapply(keys, function(key) paths_in(json[[key]], c(path, key)))
  c(if (length(path) > 0) list(path), unlist(inner, recursive = FALSE))
}

test_that("a changed file is refused, or else prints, predicts and assesses", {
  withr::local_seed(1)
  cases <- readRDS(file.path(released, "answers.rds"))$cases
  names <- c(
    "reliable_uncertifiable",
    "max_abstention_targets",
    "cascade_gated",
    "selective_by_class"
  )
  accepted <- 0
  for (name in names) {
    json <- released_json(name)
    own <- cases_for(name, cases)
    for (path in sample(paths_in(json), 25)) {
      value <- sample(list(NULL, 0, -1, "Inf"), 1)[[1]]
      rule <- tryCatch(
        read_json_rule(with_value(json, path, value)),
        isoroc_error = function(error) NULL
      )
      # Other names of columns or classes are for other data.
      if (!is.null(rule) && !any(c("columns", "score") %in% path)) {
        accepted <- accepted + 1
        expect_type(format(rule), "character")
        expect_length(predict(rule, own), nrow(own))
        expect_type(format(suppressWarnings(assess(rule, own))), "character")
      }
    }
  }
  expect_gt(accepted, 10)
})
