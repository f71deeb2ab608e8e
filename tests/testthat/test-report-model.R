by_rates <- function(hull) {
  rule_reliable(hull, iso_specificity(0.8), iso_sensitivity(0.8))
}

logistic <- function(f, data = MASS::Pima.tr, ...) {
  f(
    type ~ glu + bmi,
    data,
    by_rates,
    glm,
    family = quasibinomial,
    positive = "Yes",
    folds = 3,
    ...
  )
}

table_in <- function(report, first) {
  tables <- Filter(function(block) block$type == "table", unclass(report))
  Find(function(x) names(x)[[1]] == first, lapply(tables, `[[`, "columns"))
}

# The items that a report's checklist leaves to the author.
left_in <- function(report) {
  items <- table_in(report, "Item")
  items$Item[startsWith(items$`Still to write`, "[Author: ")]
}

test_that("the checklist has each of TRIPOD+AI's 27 items", {
  items <- gsub("[a-g]", "", report_data("tripod.tsv")$item)
  ranges <- strsplit(unlist(strsplit(items, ", ")), "-")
  numbers <- lapply(ranges, function(ends) ends[[1]]:ends[[length(ends)]])
  expect_setequal(unlist(numbers), 1:27)
})

test_that("a model's report gives it in full, and marks what it lacks", {
  withr::local_seed(1)
  result <- logistic(bootstrap_classifier, times = 20)
  report <- render_report(
    result,
    path = NULL,
    characteristics = MASS::Pima.tr[c("type", "glu", "bmi")],
    details = c(model = "Both predictors were chosen beforehand.")
  )
  weights <- table_in(report, "Term")
  expect_equal(
    rlang::set_names(as.double(weights$Coefficient), weights$Term),
    coef(glm(type ~ glu + bmi, binomial, MASS::Pima.tr)),
    tolerance = 1e-4
  )
  expect_equal(
    table_in(report, "Characteristic")[[1]],
    c("Cases", "glu", "bmi")
  )
  text <- printed(report)
  expect_length(gregexpr("candidate predictors", text)[[1]], 1)
  expect_match(text, "Model building.*made anew.*Collins GS")
  done <- c("7, 9a", "20a, 21", "20b", "12g, 22", "23a")
  expect_length(intersect(left_in(report), done), 0)
  expect_true(all(c("10", "14") %in% left_in(report)))

  validation <- logistic(cross_validate_classifier, inner_folds = 2)
  expect_true(all(done %in% left_in(render_report(validation, path = NULL))))
  scorer <- fit_classifier(type ~ ., MASS::Pima.tr, by_rates, positive = "Yes")
  report <- render_report(scorer, MASS::Pima.te, NULL)
  expect_match(printed(report), "k = [0-9]+.*\\[Author: +give the model")
  expect_null(table_in(
    render_report(scorer$rule, augment(scorer, MASS::Pima.te), NULL),
    "Item"
  ))
})

test_that("a cross-validation's report has the verified numbers by zone", {
  withr::local_seed(2)
  data <- transform(MASS::Pima.te, p = ifelse(glu >= 120, 1, 0.5))
  data$type[runif(332) > data$p] <- NA
  expect_counts <- function(report, zones) {
    counts <- table(zones, is.na(data$type))["No", ]
    expected <- sprintf(
      '"No" had %d verified and %d unverified',
      counts[[1]],
      counts[[2]]
    )
    expect_match(printed(report), expected, fixed = TRUE)
  }
  rule <- by_rates(roc_hull(data, type, glu, "Yes", labelled_prob = p))
  validation <- cross_validate(
    data,
    type,
    glu,
    by_rates,
    3,
    positive = "Yes",
    labelled_prob = p
  )
  expect_counts(render_report(rule, validation, NULL), predict(rule, data))
  expect_counts(render_report(validation, path = NULL), predict(rule, data))

  glucose <- function(model, data) data$glu
  run <- function(f) logistic(f, data, predict = glucose, labelled_prob = p)
  report <- render_report(
    run(fit_classifier),
    run(cross_validate_classifier),
    NULL
  )
  expect_counts(report, predict(rule, data))
})

test_that("each row of a long table names its group", {
  rule <- by_rates(roc_hull(MASS::Pima.tr, type, glu, "Yes"))
  sites <- function(n) {
    data <- transform(MASS::Pima.te, site = seq_len(332) %% n)
    report <- render_report(rule, dplyr::group_by(data, site), NULL)
    table_in(report, "Site")$Site
  }
  expect_equal(sites(2), c("0", "", "", "1", "", ""))
  expect_equal(sites(18), as.character(rep(0:17, each = 3)))
})
