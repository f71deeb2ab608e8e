random_features <- function(n, p) {
  y <- rep_len(c(TRUE, FALSE), n)
  data.frame(
    y,
    data.frame(matrix(rnorm(n * p), n) + 0.8 * y) |> setNames(paste0("X", 1:p))
  )
}

# Equation 16 from a full matrix of distances.
brute_knn <- function(distances, y, k) {
  unname(apply(distances, 1, function(d) {
    sum(sort(d[!y])[1:k]) / sum(sort(d[y])[1:k])
  }))
}

test_that("the ratio is brute force's, and no row is its own neighbour", {
  withr::local_seed(1)
  for (p in c(1, 5)) {
    data <- random_features(90, p)
    train <- data[1:60, ]
    x <- scale(data[-1], colMeans(train[-1]), sapply(train[-1], sd))
    distances <- as.matrix(dist(x))[, 1:60]
    diag(distances) <- Inf
    model <- fit_knn(y ~ ., train)
    one_out <- sapply(1:10, function(k) {
      mean((brute_knn(distances[1:60, ], train$y, k) > 1) == train$y)
    })
    expect_equal(tidy(model)$accuracy, one_out)
    expected <- brute_knn(distances, train$y, which.max(one_out))
    expect_equal(predict(model), expected[1:60])
    expect_equal(predict(model, train), expected[1:60])
    expect_equal(predict(model, data[61:90, ]), expected[61:90])
  }
})

test_that("one neighbour decides as class::knn() does, across blocks", {
  skip_if_not_installed("class")
  withr::local_seed(2)
  data <- random_features(3000, 3)
  train <- data[1:2200, ]
  x <- predict(fit_standardizer(y ~ ., train), data)
  expect_equal(x[1:2200, ], scale(train[-1]), ignore_attr = TRUE)
  peer <- class::knn1(x[1:2200, ], x[-(1:2200), ], train$y)
  model <- fit_knn(y ~ ., train, k = 1)
  expect_equal(predict(model, data[-(1:2200), ]) > 1, as.logical(peer))
  expect_equal(
    predict(model) > 1,
    as.logical(class::knn.cv(x[1:2200, ], train$y))
  )
})

test_that("duplicate rows give 1, 0 or Inf, and never NaN", {
  data <- data.frame(
    y = c(1, 1, 0, 0, 1, 1, 0, 0),
    a = c(1, 1, 1, 1, 2, 2, 3, 3) / 7,
    b = 0.1 * c(1, 1, 1, 1, 5, 5, 9, 9)
  )
  expect_identical(
    predict(fit_knn(y ~ ., data, k = 1)),
    c(1, 1, 1, 1, Inf, Inf, 0, 0)
  )
  expect_equal(glance(fit_knn(y ~ ., data, k = 50))$k, 3)
})

test_that("the discriminant is MASS's", {
  peer <- predict(MASS::lda(type ~ ., MASS::Pima.tr), MASS::Pima.te)$x[, 1]
  ours <- predict(fit_lda(type ~ ., MASS::Pima.tr, "Yes"), MASS::Pima.te)
  expect_equal(ours, unname(peer) * sign(cor(peer, MASS::Pima.te$glu)))
  padded <- function(data) {
    transform(data, same = 1, twin = 2 * data$glu - data$bmi)
  }
  expect_equal(
    predict(
      fit_lda(type ~ ., padded(MASS::Pima.tr), "Yes"),
      padded(MASS::Pima.te)
    ),
    ours
  )
})

test_that("the discriminant copes with wide data and a separating column", {
  withr::local_seed(3)
  wide <- random_features(60, 200)
  model <- fit_lda(y ~ ., wide[1:30, ])
  expect_gt(
    glance(roc_hull_vec(wide$y[31:60], predict(model, wide[31:60, ])))$auc,
    0.95
  )
  perfect <- transform(random_features(30, 2), tell = as.numeric(y))
  expect_equal(predict(fit_lda(y ~ ., perfect)) > 0, perfect$y)
})

test_that("naive Bayes is e1071's on the same bins, missing values too", {
  skip_if_not_installed("e1071")
  withr::local_seed(4)
  data <- transform(
    random_features(200, 3),
    colour = sample(c("r", "g", "b", NA), 200, TRUE)
  )
  data$X1[1:9] <- NA
  binned <- data.frame(lapply(data, function(x) {
    if (is.numeric(x)) cut(x, 10) else factor(x)
  }))
  peer <- predict(
    e1071::naiveBayes(y ~ ., binned, laplace = 1),
    binned,
    type = "raw"
  )
  expect_equal(
    predict(fit_nb(y ~ ., data), data),
    log(peer[, "TRUE"] / peer[, "FALSE"])
  )
  expect_true(all(is.finite(predict(fit_nb(y ~ ., random_features(40, 3000))))))
})

test_that("every scorer copes with awkward features", {
  withr::local_seed(5)
  data <- transform(
    random_features(40, 2),
    kind = c("a", "b", NA, "c"),
    same = 3,
    none = NA,
    id = 1:40
  )
  data$X1[[3]] <- NA
  new <- transform(data[1:3, names(data) != "id"], kind = c("z", "a", NA))
  for (fit in list(
    fit_knn,
    fit_nb,
    fit_lda,
    function(...) fit_nb(..., lda = TRUE),
    function(...) fit_knn(..., lda = TRUE, folds = 5)
  )) {
    model <- fit(y ~ . - id, data)
    expect_warning(
      scores <- predict(model, new),
      "\"z\"",
      class = "isoroc_unseen"
    )
    expect_false(anyNA(scores))
    expect_length(predict(model, new[0, ]), 0)
    expect_output(print(model), "5 features")
    expect_draws(autoplot(model))
    expect_refusal(predict(model, new[-2]), "no column `X1`")
    expect_refusal(predict(model, transform(data, X2 = "high")), "not text")
    expect_refusal(fit(y ~ ., transform(data, X2 = Inf)), "infinite")
    expect_refusal(fit(y ~ X1 * X2, data), "interactions")
    expect_refusal(fit(y ~ nope, data), "does not work")
    expect_refusal(fit(y ~ ., transform(data, y = replace(y, 1, NA))), "na_rm")
    expect_equal(
      glance(fit(
        y ~ same,
        transform(data, y = replace(y, 1, NA)),
        na_rm = TRUE
      ))$n,
      39
    )
  }
})

reliable <- function(hull) quietly(rule_reliable(hull, accuracy = 0.8))

test_that("a classifier designs its rule on rows that their model never saw", {
  withr::local_seed(6)
  data <- transform(random_features(60, 1), id = 1:60, site = 1:3)
  fit <- function(formula, data) data
  leaked <- function(model, new) {
    expect_false(any(new$id %in% model$id) || "site" %in% names(model))
    new$X1
  }
  whole <- fit_classifier(y ~ ., data, reliable, fit, leaked, folds = site)
  expect_equal(tidy(as_roc_hull(whole)), tidy(roc_hull(data, y, X1)))
  expect_equal(nrow(whole$model), 60)
  split <- fit_classifier(y ~ ., data[-4], reliable, fit, leaked, holdout = 0.4)
  expect_equal(c(nrow(split$model), sum(counts_of(split))), c(36, 24))
  validated <- cross_validate_classifier(
    y ~ .,
    data,
    reliable,
    fit,
    leaked,
    folds = site
  )
  expect_equal(
    tidy(validated),
    tidy(cross_validate(data, y, X1, reliable, site))
  )
})

test_that("a classifier predicts and is assessed from features", {
  withr::local_seed(7)
  certified <- function(hull) rule_reliable(hull, neg = 0.7, confidence = 0.9)
  classifier <- fit_classifier(
    type ~ .,
    MASS::Pima.tr,
    certified,
    fit_nb,
    positive = "Yes",
    lda = TRUE
  )
  scored <- augment(classifier, MASS::Pima.te)
  expect_equal(scored$.score, predict(classifier$model, MASS::Pima.te))
  expect_equal(predict(classifier, MASS::Pima.te), scored$.decision)
  expect_equal(
    glance(assess(classifier, MASS::Pima.te))$tn,
    sum(scored$.decision == "No" & scored$type == "No")
  )
  expect_match(printed(classifier), "discriminant.*guarantee is approximate")
  expect_draws(autoplot(classifier))
  run <- function(...) {
    fit_classifier(type ~ ., MASS::Pima.tr, reliable, positive = "Yes", ...)
  }
  expect_refusal(run(ldaa = TRUE), "mean `lda`")
  expect_refusal(run(predict = function(model, new) 1), "1 score for 20 rows")
})

test_that("the training rows are known again in any order", {
  shuffled <- order(MASS::Pima.tr$age)
  for (lda in c(FALSE, TRUE)) {
    model <- fit_knn(type ~ ., MASS::Pima.tr, "Yes", lda = lda)
    expect_equal(
      predict(model, MASS::Pima.tr[shuffled, ]),
      predict(model)[shuffled]
    )
  }
  withr::local_seed(8)
  whole <- fit_classifier(type ~ ., MASS::Pima.tr, reliable, positive = "Yes")
  expect_match(printed(assess(whole, MASS::Pima.tr[shuffled, ])), "training")
  expect_false(grepl(
    "training",
    printed(assess(whole, MASS::Pima.te[1:200, ]))
  ))
})

test_that("features that are probably a slip are not taken in silence", {
  withr::local_seed(9)
  data <- transform(
    MASS::Pima.tr,
    text = replace(as.character(glu), 3, "?"),
    id = paste0("p", 1:200)
  )
  fit <- function(formula) fit_lda(formula, data, "Yes")
  expect_warning(fit(type ~ text), "cannot read \"\\?\"")
  for (format in c("%d,5", "%d%%", "<%d")) {
    data$typed <- sprintf(format, data$glu)
    expect_warning(fit(type ~ typed), "looks like numbers")
  }
  expect_warning(fit(type ~ id), "ID", class = "isoroc_category")
  expect_silent(fit(type ~ factor(text)))
  expect_length(
    capture_warnings(
      fit_classifier(
        type ~ bmi + text,
        data,
        reliable,
        fit_lda,
        positive = "Yes"
      )
    ),
    1
  )
  expect_refusal(fit(type ~ glu + type), "cannot be a feature too")
  expect_refusal(fit(type ~ glu + offset(bmi)), "offset")
  outside <- data$glu
  expect_refusal(predict(fit(type ~ outside), MASS::Pima.te), "a value a row")
  many <- data.frame(y = 0:1, id = paste0("p", 1:30000))
  expect_refusal(quietly(fit_lda(y ~ id, many)), "`id` has 30,000 levels")
})

test_that("levels are known again as logicals or numbers", {
  new <- data.frame(flag = c(TRUE, FALSE, NA, TRUE), code = c(1L, 2L) * 100000L)
  data <- data.frame(y = c(1, 0, 0, 1), lapply(new, factor))
  model <- fit_lda(y ~ ., data)
  expect_equal(predict(model, new), predict(model))
  far <- tidy(fit_nb(y ~ x, data.frame(x = 1e6 + 0:20, y = 0:20 > 9)))
  expect_equal(far$level[c(1, 10)], c("< 1000002", ">= 1000018"))
})

test_that("a saved model keeps what its formula names, and no more", {
  withr::local_seed(10)
  fit <- function() {
    private <- rnorm(1e5)
    power <- 2
    fit_classifier(
      type ~ I(glu^power),
      MASS::Pima.tr,
      reliable,
      fit_lda,
      positive = "Yes"
    )
  }
  whole <- fit()
  expect_lt(length(serialize(whole, NULL)), 3e5)
  expect_equal(cor(predict(whole$model, MASS::Pima.te), MASS::Pima.te$glu^2), 1)
})

test_that("a classifier's arguments go where they belong", {
  withr::local_seed(11)
  data <- transform(MASS::Pima.tr, site = 1:4)
  run <- function(...) {
    fit_classifier(type ~ . - site, data, reliable, positive = "Yes", ...)
  }
  expect_refusal(run(repeats = 3), "`repeats`")
  expect_refusal(run(weights = age), "counts cases")
  expect_refusal(
    run(fit = function(formula, data) fit_lda(formula, data), lda = TRUE),
    "neither this function nor `fit`"
  )
  expect_refusal(run(fit = function(...) fit_lda(...)), "named `positive`")
  expect_silent(whole <- run(folds = site))
  expect_equal(glance(whole$model)$n_features, 7)
  expect_refusal(predict(whole, newdata = data), "mean `new_data`")
})

test_that("rows of one fold stay together in the holdout and the inner folds", {
  withr::local_seed(1)
  data <- transform(normal_sample(120), unit = rep(1:12, 10))
  data$seen <- data$unit
  fit <- function(formula, data) list(units = unique(data$seen))
  overlaps <- 0
  score <- function(model, data) {
    overlaps <<- overlaps + sum(data$seen %in% model$units)
    data$s
  }
  run <- function(f, ...) {
    f(y ~ s, data, function(hull) rule_min_cost(hull, 0.2), fit, score, ...)
  }
  whole <- run(fit_classifier, folds = unit, holdout = 0.25)
  expect_equal(sum(counts_of(whole)), 30)
  run(cross_validate_classifier, folds = unit)
  run(cross_validate_classifier, folds = unit, holdout = 0.25)
  expect_equal(overlaps, 0)
  run(fit_classifier, holdout = 0.25)
  expect_gt(overlaps, 0)
  expect_refusal(run(fit_classifier, folds = 5, holdout = 0.25), "`folds` is")
  expect_refusal(run(cross_validate_classifier, folds = y), "three folds")
})

test_that("a dot stands for the same columns, in order, as in R's own terms", {
  withr::local_seed(1)
  data <- data.frame(
    matrix(runif(240), 20),
    `a b` = letters[1:2],
    check.names = FALSE
  )
  data <- data.frame(data[1:5], y = 0:1, data[-(1:5)], check.names = FALSE)
  names(data)[1:5] <- paste0("x", 1:5)
  for (formula in c(
    y ~ .,
    y ~ . - x2,
    y ~ x4 + . - `8`,
    y ~ log(x1) + .,
    y ~ x2
  )) {
    spelt <- reformulate(attr(terms(formula, data = data), "term.labels"), "y")
    expect_identical(tidy(fit_nb(formula, data)), tidy(fit_nb(spelt, data)))
    expect_identical(
      predict(fit_lda(formula, data), rev(data)),
      predict(fit_lda(spelt, data), data)
    )
  }
  expect_refusal(fit_nb(y ~ .^2, data[1:6]), "no interactions")
  expect_refusal(predict(fit_nb(y ~ ., data), data[-5]), "no column `x5`")
  names(data)[[5]] <- "x4"
  expect_refusal(fit_nb(y ~ ., data), "2 columns named `x4`")
})
