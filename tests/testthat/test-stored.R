# What each release stored still opens, and answers as it did in that release.
# tools/fixtures.R wrote the files, and helper-stored.R has the questions.
skip_if_not_installed("dbplyr")
skip_if_not_installed("RSQLite")
skip_if_not_installed("bit64")

releases <- lapply(rlang::set_names(c("0.1.0", "0.2.0")), function(version) {
  folder <- test_path("fixtures", version)
  list(
    folder = folder,
    results = readRDS(file.path(folder, "results.rds")),
    recorded = readRDS(file.path(folder, "answers.rds"))
  )
})

# An interval may be corrected, and with it what is read from the interval.
interval_columns <- c("lower", "upper", "method", "significant")

row_keys <- function(table) {
  rounded <- lapply(table, function(x) if (is.numeric(x)) signif(x, 6) else x)
  do.call(paste, unname(rounded))
}

# A table may gain columns and rows. It keeps those that it had.
expect_released_table <- function(answer, released, label) {
  lost <- setdiff(names(released), names(answer))
  expect_equal(lost, character(), label = paste("Lost from", label))
  fixed <- setdiff(names(released), interval_columns)
  if (nrow(answer) > nrow(released)) {
    rows <- match(row_keys(released[fixed]), row_keys(answer[fixed]))
    answer <- answer[rows, ]
  }
  # In a mixed set, some kinds of rule lacked this column.
  if ("approximate" %in% fixed) {
    released$approximate[is.na(released$approximate)] <- FALSE
  }
  # And these, which a cascade now has.
  for (count in intersect(fixed, c("tp", "fp", "tn", "fn", "up", "un"))) {
    answer[[count]][is.na(released[[count]])] <- NA
  }
  expect_equal(answer[fixed], released[fixed], label = label)
  if ("lower" %in% names(released)) {
    covers <- function(x) x$lower <= x$estimate & x$estimate <= x$upper
    covered <- covers(answer)[which(covers(released))]
    expect_true(all(covered), label = paste("The limits in", label))
  }
}

# A later release may certify more, or find other ranges significant.
may_improve <- function(x, question) {
  question %in%
    switch(
      kind_of(x),
      hull = c("certified", "certifiable"),
      cost_band = "ranges"
    )
}

# A rule that is made today has the same counts, and short thresholds.
is_designed_anew <- function(x, question) {
  made <- c("reliable", "min_cost", "max_abstention", "max_cost", "picked")
  question %in% made && kind_of(x) %in% c("hull", "set", "tradeoff")
}

# 0.1.0 recorded the text of its SQL for three engines, on a score named `s`.
engines <- c("sqlite", "postgres", "dbi")

expect_released_sql <- function(x, released, cases, name) {
  scores <- list(cases$a, cases$minus, cases$p, cases$grade)
  scores <- if (grepl("ordinal", name)) scores[[4]] else unlist(scores[-4])
  cases <- data.frame(s = scores)
  sql <- suppressMessages(as_sql(x, score = "s", dialect = "sqlite"))
  expect_identical(
    run_sql(sql, cases),
    run_sql(released, cases),
    label = paste("The SQL of the stored", name)
  )
}

expect_answers <- function(x, answers, name, cases) {
  questions <- questions_for(x)
  cases <- cases_for(name, cases)
  if (!is.null(answers$sqlite)) {
    expect_released_sql(x, answers$sqlite, cases, name)
  }
  for (question in setdiff(names(answers), engines)) {
    released <- answers[[question]]
    if (question == "picked") {
      # Its rule is still the listed one, which makes no allowance for the pick.
      released$approximate <- !is.na(released$confidence)
    }
    answer <- ask(questions[[question]], x, cases)
    label <- sprintf("`%s` of the stored %s", question, name)
    if (is_designed_anew(x, question)) {
      released <- released[!startsWith(names(released), "threshold_")]
    }
    if (identical(answer, released)) {
      testthat::succeed()
    } else if (may_improve(x, question)) {
      expect_released_table(answer[0, ], released[0, ], label)
    } else if (is.data.frame(released)) {
      expect_released_table(answer, released, label)
    } else {
      expect_equal(answer, released, label = label)
    }
  }
}

through_file <- function(rule) {
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_rule(rule, path))
  read_rule(path)
}

is_result <- function(x) inherits(x, "isoroc_result")

# The first result of each class, and the first set of each class of member.
one_of_each <- function(results) {
  results <- Filter(is_result, results)
  classes <- lapply(results, function(x) {
    c(class(x), if (inherits(x, "isoroc_set")) class(x[[1]]))
  })
  results[!duplicated(classes)]
}

for (version in names(releases)) {
  folder <- releases[[version]]$folder
  results <- releases[[version]]$results
  recorded <- releases[[version]]$recorded
  cases <- recorded$cases

  for (name in names(Filter(length, recorded$results))) {
    test_that(paste("the", name, "of", version, "answers as it did"), {
      expect_answers(results[[name]], recorded$results[[name]], name, cases)
    })
  }

  for (file in names(recorded$files)) {
    test_that(paste(file, "of", version, "answers as it did, rewritten too"), {
      skip_on_cran()
      skip_if_not_installed("jsonlite")
      rule <- read_rule(file.path(folder, file))
      saved <- results[[sub(".json", "", file, fixed = TRUE)]]
      rules <- list(rule, through_file(rule), through_file(saved))
      for (each in unique(rules)) {
        expect_answers(each, recorded$files[[file]], file, cases)
      }
      if (version == "0.1.0") {
        expect_identical(format(rule), format(saved))
      }
    })
  }

  test_that(paste("a hull of", version, "certifies what a new one does"), {
    design <- recorded$design
    hulls <- list(
      hull = roc_hull(design, y, a, "ill"),
      hull_lower = roc_hull(design, y, minus, "ill", direction = "lower"),
      hull_ordinal = roc_hull(design, y, grade, "ill")
    )
    for (name in names(hulls)) {
      for (asked in questions$hull[c("certified", "certifiable")]) {
        expect_equal(ask(asked, results[[name]]), ask(asked, hulls[[name]]))
      }
    }
  })

  test_that(paste("the results of", version, "have plots"), {
    skip_on_cran()
    for (result in one_of_each(results)) {
      expect_builds(autoplot(result))
    }
    expect_draws(autoplot(results$reliable_randomised, type = "scores"))
  })

  test_that(paste("a rule of", version, "gets a report"), {
    skip_on_cran()
    skip_if_not_installed("rmarkdown")
    skip_if_not(rmarkdown::pandoc_available())
    path <- withr::local_tempfile(fileext = ".md")
    render_report(
      results$reliable_certified,
      cases,
      path,
      format = rmarkdown::md_document()
    )
    expect_match(paste(readLines(path), collapse = " "), "90% confidence")
  })
}

test_that("stored results print as they did", {
  skip_on_cran()
  results <- Filter(is_result, releases[["0.1.0"]]$results)
  for (name in names(results)) {
    expect_snapshot(cat(name, format(results[[name]]), sep = "\n"))
  }
})

test_that("stored rules are described as they were", {
  results <- releases[["0.1.0"]]$results
  for (name in c("reliable_certified", "min_cost", "max_cost_randomised")) {
    expect_snapshot(
      methods_paragraph(results[[name]]),
      transform = function(lines) sub("[0-9]+([.][0-9]+){2,}", "X", lines)
    )
  }
})

test_that("all that 0.2.0 stored prints, and its rules have a paragraph", {
  skip_on_cran()
  release <- releases[["0.2.0"]]
  for (name in names(release$results)) {
    x <- release$results[[name]]
    expect_output(print(x), "[a-z]", label = name)
    if (paste0(name, ".json") %in% names(release$recorded$files)) {
      expect_match(
        methods_paragraph(x),
        "classified",
        all = FALSE,
        label = name
      )
    }
  }
  expect_match(printed(release$results$report), "Methods.*90% confidence")
})

# With a later version in the result, and in every result that it holds.
from_the_future <- function(x) {
  if (!is.list(x) || is.data.frame(x)) {
    return(x)
  }
  fields <- lapply(unclass(x), from_the_future)
  if (is_result(x) && !is.null(fields$version)) {
    fields$version <- 99L
  }
  `attributes<-`(fields, attributes(x))
}

test_that("every verb refuses a result of a newer layout", {
  skip_on_cran()
  release <- releases[["0.2.0"]]
  for (name in names(one_of_each(release$results))) {
    x <- from_the_future(release$results[[name]])
    asked <- questions_for(x)[names(release$recorded$results[[name]])]
    verbs <- c(asked, quote(format(x)), quote(autoplot(x)))
    for (verb in verbs[names(verbs) != "names"]) {
      expect_error(
        ask(verb, x, release$recorded$cases),
        "needs a newer isoroc",
        class = "isoroc_error",
        label = paste(deparse1(verb), "of", name)
      )
    }
  }
})
