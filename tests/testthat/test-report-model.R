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

test_that("a cohort's report says what its counts are, and has one limit", {
  withr::local_seed(3)
  captions <- function(report) {
    texts <- lapply(unclass(report), `[[`, "caption")
    vapply(compact(texts), paste, "", collapse = " ")
  }
  result <- logistic(bootstrap_classifier, times = 20)
  report <- render_report(result, path = NULL)
  expect_equal(grep("out-of-fold", captions(report)), c(1, 3, 4, 6))
  expect_no_match(captions(report), "can differ")
  expect_match(printed(result$rule), "the rule delivers")
  expect_no_match(printed(report), "the rule delivers")
  expect_refusal(cases_needed(result, expected = c(ppv = 0.8)), "\\$classifier")

  data <- transform(MASS::Pima.te, p = ifelse(glu >= 120, 1, 0.5))
  resampled <- function(...) {
    x <- bootstrap_rule(data, type, glu, by_rates, 20, positive = "Yes", ...)
    render_report(x, path = NULL)
  }
  expect_no_match(printed(resampled()), "the rule delivers|out-of-fold")
  data$type[runif(332) > data$p] <- NA
  expect_match(captions(resampled(labelled_prob = p))[[2]], "within each zone")
})

test_that("missing predictors are named, and the rows that were used", {
  withr::local_seed(4)
  data <- MASS::Pima.te
  data$bmi[1:40] <- NA
  expect_refusal(logistic(fit_classifier, data), "bmi in 40 rows. Drop")
  filled <- function(model, data) predict(model, replace(data, is.na(data), 33))
  text <- function(f, ...) {
    methods_paragraph(logistic(f, data, predict = filled, ...))
  }
  expect_match(text(fit_classifier), "bmi in 40 rows.*refitted on the 292 rows")
  expect_match(
    text(cross_validate_classifier, inner_folds = 2),
    "refitted on the rows that it could use"
  )
  scorer <- fit_classifier(type ~ ., data, by_rates, fit_nb, positive = "Yes")
  expect_match(methods_paragraph(scorer), "missing for bmi in 40 rows")
})

test_that("what coefficients and a name cannot tell is left to the author", {
  withr::local_seed(5)
  fitted <- function(formula, ...) {
    fit_classifier(formula, MASS::Pima.tr, by_rates, ..., positive = "Yes")
  }
  for (formula in c(type ~ poly(glu, 2), type ~ scale(glu), type ~ log(glu))) {
    model <- fitted(formula, glm, family = binomial)
    report <- render_report(model, MASS::Pima.te, NULL)
    is_open <- !"log" %in% all.names(formula)
    expect_equal("12g, 22" %in% left_in(report), is_open)
    expect_equal(grepl("give the model in full", printed(report)), is_open)
  }
  expect_no_match(methods_paragraph(model), "Author")
  own <- fitted(type ~ glu, function(f, rows) glm(f, binomial, rows))
  expect_match(methods_paragraph(own), "Author: give each step of the fitting")
})

test_that("the data go to the argument of that name", {
  withr::local_seed(6)
  data <- transform(MASS::Pima.tr, type = as.double(type == "Yes"))
  model <- fit_classifier(type ~ glu, data, by_rates, glm)$model
  expect_equal(coef(model), coef(lm(type ~ glu, data)))
})

test_that("an AUC has the digits that tell it from 1", {
  expect_equal(
    vapply(c(0.027, 0.9994, 0.9995981, 0.999987, 1), format_auc, ""),
    c("0.027", "0.999", "0.9996", "0.99999", "1.000")
  )
})
