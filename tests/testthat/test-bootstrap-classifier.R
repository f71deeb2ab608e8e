two_rates <- function(hull) {
  rule_reliable(hull, iso_specificity(0.8), iso_sensitivity(0.8))
}

# A model that is the column `s`, and keeps the rows that it was fitted on.
keep_rows <- function(formula, data, weights = NULL) {
  list(data = data, weights = weights)
}
read_s <- function(model, data) data$s

refitted <- function(data, ..., fit = keep_rows, predict = read_s) {
  bootstrap_classifier(
    y ~ s,
    data,
    two_rates,
    fit,
    20,
    predict = predict,
    folds = 2,
    ...
  )
}

test_that("estimates follow from the cases that the resamples left out", {
  withr::local_seed(1)
  data <- transform(normal_sample(80, 1), id = 1:80)
  fitted <- list()
  result <- refitted(data, fit = function(formula, data) {
    fitted[[length(fitted) + 1]] <<- data$id
  })
  expect_length(fitted, 3 * 21)
  figures <- function(rule, rows) {
    auc <- glance(roc_hull(rows, y, s))$auc
    unlist(c(glance(assess(rule, rows))[c("abstention", "ppv")], auc = auc))
  }
  apparent <- figures(two_rates(roc_hull(data, y, s)), data)
  gaps <- vapply(fitted[3 * 2:21], FUN.VALUE = double(3), function(ids) {
    rule <- two_rates(roc_hull(data[ids, ], y, s))
    own <- replace(apparent, 1, figures(rule, data[ids, ])[[1]])
    own - figures(rule, data[-ids, ])
  })
  rows <- tidy(result)[match(names(apparent), tidy(result)$term), ]
  expect_equal(rows$apparent, apparent, ignore_attr = TRUE)
  expect_equal(rows$estimate, apparent - rowMeans(gaps), ignore_attr = TRUE)
  expect_named(
    tidy(result),
    names(tidy(bootstrap_rule(data, y, s, two_rates, 20)))
  )
  expect_draws(autoplot(result))
})

test_that("no model scores a case or a cluster that it was fitted on", {
  withr::local_seed(2)
  data <- transform(normal_sample(60), id = 1:60, ward = 1:20, site = 1:4)
  overlaps <- function(unit, ...) {
    data$seen <- data[[unit]]
    count <- 0
    refitted(data, ..., predict = function(model, data) {
      count <<- count + sum(data$seen %in% model$data$seen)
      data$s
    })
    count
  }
  expect_equal(overlaps("id"), 0)
  expect_equal(overlaps("ward", cluster = ward), 0)
  expect_gt(overlaps("ward"), 0)
})

test_that("a model that fits noise by heart gets an AUC near a half", {
  withr::local_seed(3)
  design <- function(data) do.call(cbind, c(1, .subset(data, -1)))
  aucs <- replicate(6, {
    data <- data.frame(y = 1:100 <= 40, matrix(rnorm(3000), 100))
    result <- quietly(bootstrap_classifier(
      y ~ .,
      data,
      two_rates,
      function(formula, data) .lm.fit(design(data), data$y + 0)$coefficients,
      20,
      predict = function(model, data) c(design(data) %*% model),
      folds = 3
    ))
    unlist(tidy(result)[4, c("estimate", "lower", "upper")])
  })
  expect_lt(abs(mean(aucs["estimate", ]) - 0.5), 0.05)
  expect_true(all(aucs["lower", ] < 0.5 & aucs["upper", ] > 0.5))
})

test_that("its classifier is that of fit_classifier(), and is described", {
  run <- function(f, ...) {
    withr::local_seed(4)
    f(
      type ~ glu + log(bmi),
      MASS::Pima.tr,
      two_rates,
      glm,
      family = binomial,
      positive = "Yes",
      folds = 2,
      ...
    )
  }
  result <- run(bootstrap_classifier, times = 20)
  whole <- run(fit_classifier)
  expect_equal(tidy(result$classifier), tidy(whole))
  for (x in list(result, whole)) {
    expect_match(
      methods_paragraph(x),
      "logistic regression.*glu and log\\(bmi\\).*log-odds.*2 folds.*refitted"
    )
  }
  scored <- function(f) methods_paragraph(run(fit_classifier, predict = f))
  expect_match(
    scored(function(model, data) predict(model, data, type = "response")),
    "score was the predicted probability"
  )
  expect_match(scored(function(model, data) data$glu), "\\[Author: say what")
  expect_no_match(printed(result), "taken as given")
})

test_that("a classifier takes every kind of sample, as a hull does", {
  skip_if_not_installed("survival")
  withr::local_seed(5)
  data <- transform(normal_sample(200, 1), w = 1:2)
  data$p <- ifelse(data$s > 0.5, 1, 0.6)
  partly <- transform(data, y = replace(y, runif(200) > p, NA))
  time <- runif(200) + !data$y
  end <- rexp(200, 0.3)
  followed <- data
  followed$y <- event_by(survival::Surv(pmin(time, end), time <= end), 1)
  same_as_hull <- function(data, ...) {
    result <- refitted(data, ...)
    hull <- roc_hull(data, y, s, ...)
    expect_equal(tidy(result$rule), tidy(two_rates(hull)))
    expect_equal(tidy(result)$apparent[[4]], glance(hull)$auc)
    expect_equal(glance(result)$n_failed, 0)
    result$classifier$model
  }
  model <- same_as_hull(data, weights = w, frequency = TRUE)
  expect_equal(c(nrow(model$data), length(model$weights)), c(300, 0))
  model <- same_as_hull(data, weights = w, frequency = FALSE)
  expect_equal(model$weights, data$w / 1.5)
  expect_named(model$data, c("y", "s", "p"))
  model <- same_as_hull(partly, labelled_prob = p)
  inverse <- 1 / partly$p[!is.na(partly$y)]
  expect_equal(model$weights, inverse / mean(inverse))
  same_as_hull(partly, labelled_prob = ~ I(s > 0.5))
  model <- same_as_hull(followed)
  expect_identical(model$data$y, c(na.omit(as.logical(followed$y))))
  expect_refusal(refitted(partly, na_rm = TRUE), "differs.*of `s`")
})

test_that("a resample in which the model fails is counted, with a reason", {
  withr::local_seed(6)
  data <- transform(normal_sample(60), rare = 1:60 <= 6)
  calls <- 0
  result <- refitted(data, fit = function(formula, data) {
    calls <<- calls + 1
    if (calls %in% 4:5) stop("no rare level")
  })
  expect_equal(glance(result)$n_failed, 2)
  expect_match(printed(result), "2 resamples there was no rule.*no rare level")
  report <- printed(render_report(result, path = NULL))
  expect_match(report, "2 resamples there was no rule")
  expect_no_match(report, "no rare level")
  expect_error(refitted(data, fit = function(...) stop("broken")), "broken")
})
