# A caveat belongs to its result, and shows wherever that is described.

flat <- function(x) gsub("\\s+", " ", paste(format(x), collapse = " "))

caveats_of <- function(x) {
  text <- sentences_in(facts_of(x), "printout")
  unname(text[tag_of(text) == "caveat"])
}

# `report` is one that the result has a part in.
expect_caveats_everywhere <- function(x, report, label) {
  caveats <- caveats_of(x)
  expect_gt(length(caveats), 0, label = label)
  places <- list(
    printout = x,
    set = c(one = x, other = x),
    methods = methods_paragraph(x),
    report = report
  )
  for (place in names(places)) {
    found <- vapply(caveats, grepl, NA, flat(places[[place]]), fixed = TRUE)
    expect_equal(caveats[!found], character(), label = paste(label, place))
  }
}

test_that("every kind of rule, and its assessment, keeps its caveats", {
  kinds <- every_kind()
  for (name in names(kinds)) {
    data <- kinds[[name]]$data
    rule <- quietly(kinds[[name]]$make(data))
    data$truth[1:3] <- NA
    data$w <- rep_len(c(1, 2.5), nrow(data))
    on_data <- function(verb, ...) {
      quietly(verb(
        rule,
        data,
        ...,
        truth = "truth",
        weights = "w",
        cluster = "month",
        na_rm = TRUE
      ))
    }
    assessed <- on_data(assess)
    report <- on_data(render_report, path = NULL)
    expect_match(flat(assessed), "sums of weights.*few clusters.*3 rows were")
    expect_caveats_everywhere(assessed, report, name)
    if (length(caveats_of(rule)) > 0) {
      expect_caveats_everywhere(rule, report, paste(name, "rule"))
    }
  }
})

test_that("validations and comparisons keep their caveats", {
  withr::local_seed(1)
  data <- study(60)
  data$status[[1]] <- NA
  design <- function(hull) rule_reliable(hull, 0.99, 0.9)
  validate <- function(f, ...) {
    quietly(f(
      data,
      status,
      marker,
      design,
      ...,
      positive = "ill",
      na_rm = TRUE
    ))
  }
  for (x in list(
    validate(bootstrap_rule, times = 20),
    validate(cross_validate, folds = 3),
    cost_curve(study_hull("gappy", na_rm = TRUE))
  )) {
    expect_match(caveats_of(x), "dropped", all = FALSE)
    expect_caveats_everywhere(x, render_report(x, path = NULL), class(x)[[1]])
  }
  rules <- rule_cutoff(study_hull(c("marker", "weak")))
  expect_caveats_everywhere(
    compare_rules(rules, data, na_rm = TRUE),
    render_report(rules, data, NULL, na_rm = TRUE),
    "comparison"
  )
})

test_that("a report cites what its methods do, whatever its author writes", {
  rule <- rule_manual(study_hull(), 1.5, 0.5)
  details <- c(tests = "We did not use the index (Youden, 1950).")
  report <- render_report(rule, study(seed = 2), NULL, details = details)
  listed <- sub(".*# References", "", flat(report))
  expect_match(listed, "Clopper CJ.*DeLong ER")
  expect_no_match(listed, "Youden")
})

test_that("a selective rule's reported threshold splits the new cases", {
  cases <- function(n) {
    sure <- runif(n)
    call <- sample(c("a", "b", "c"), n, TRUE)
    truth <- ifelse(runif(n) < 0.5 + sure / 2, call, "a")
    data.frame(truth, call, sure)
  }
  withr::local_seed(1)
  rule <- rule_selective(
    cases(100),
    truth,
    prediction = call,
    score = sure,
    accuracy = 0.9
  )
  new <- cases(5000)
  text <- flat(render_report(rule, new, NULL))
  shown <- regmatches(text, gregexpr("(?<=>= )0[.][0-9]+", text, perl = TRUE))
  expect_length(unique(shown[[1]]), 1)
  expect_equal(
    new$sure >= as.double(shown[[1]][[1]]),
    predict(rule, new) != "abstain"
  )
})

test_that("validations take the reader's words", {
  withr::local_seed(1)
  old <- set_words("clinical")
  withr::defer(set_words(old))
  validate <- function(f, ...) {
    design <- function(hull) rule_reliable(hull, 0.8, 0.8)
    quietly(f(study(), status, c(marker, weak), design, ..., positive = "ill"))
  }
  folded <- validate(cross_validate, folds = 3)
  resampled <- validate(bootstrap_rule, times = 20)
  for (x in list(folded, folded[[1]], resampled, resampled[[1]])) {
    text <- paste(flat(x), methods_paragraph(x))
    expect_no_match(text, "[Aa]bst|cases|nswer")
  }
})
