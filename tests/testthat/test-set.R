skip_if_not_installed("dplyr")

by_age <- function(data) {
  dplyr::group_by(transform(data, older = data$age > 30), .data$older)
}

test_that("each member is what its model and group alone would give", {
  data <- by_age(MASS::Pima.te)
  rules <- rule_reliable(roc_hull(data, type, c(glu, bmi), "Yes"), 0.5, 0.7)
  summary <- glance(rules)
  expect_equal(summary$model, c("glu", "glu", "bmi", "bmi"))
  expect_equal(summary$older, c(FALSE, TRUE, FALSE, TRUE))
  expect_equal(names(tidy(rules))[1:3], c("model", "older", "zone"))
  alone <- roc_hull(MASS::Pima.te[data$older, ], type, bmi, "Yes")
  expect_identical(rules[["bmi, TRUE"]], rule_reliable(alone, 0.5, 0.7))
  expect_equal(glance(rules[3:4]), summary[3:4, ])
  expect_refusal(rules[9], "members")

  expect_equal(
    glance(assess(rules, MASS::Pima.te |> transform(older = age > 30)))[cells],
    summary[cells]
  )
  decided <- augment(rules, data)
  expect_equal(
    sum(decided$.decision_glu == "abstain"),
    sum(summary$up[1:2], summary$un[1:2])
  )
  expect_named(predict(rules, data), c("glu", "bmi"))
  expect_match(printed(rules, n = 2), "and 2 more")
})

test_that("a group with one class is named, and has no curve", {
  data <- data.frame(g = rep(c("a", "b"), each = 2), y = c(0, 1, 1, 1), s = 1:4)
  grouped <- dplyr::group_by(data, g)
  expect_warning(
    hulls <- roc_hull(grouped, y, s),
    "For g = b: There is only one class",
    class = "isoroc_one_class"
  )
  expect_equal(
    as.list(glance(hulls)[c("n_pos", "n_neg", "auc", "auc_hull")]),
    list(n_pos = 1:2, n_neg = 1:0, auc = c(1, NA), auc_hull = c(1, NA))
  )
  for (what in c("hull", "curve")) {
    points <- tidy(hulls[["b"]], what)
    expect_identical(range(points$tpr), c(0, 1))
    expect_true(all(is.na(points$fpr) & !is.nan(points$fpr)))
  }
  expect_match(printed(hulls[["b"]]), "One class has no ROC curve")
  for (verb in list(cost_curve, combine_hulls, autoplot)) {
    expect_warning(verb(hulls), "For g = b: There is only one class")
    expect_refusal(verb(hulls[["b"]]), "only one class")
  }
  expect_refusal(roc_hull(grouped[3:4, ], y, s), "For g = b")
  expect_refusal(roc_hull(grouped[0, ], y, s), "no rows")

  rules <- rule_reliable(hulls["a"], 1, 1)
  expect_warning(decided <- predict(rules, data), "no member for g = b")
  expect_equal(as.character(decided), c("0", "1", NA, NA))
  expect_warning(assess(rules, data), "2 rows: they are left out")
  expect_refusal(predict(rules, 1:3), "column `g`")
})

test_that("members' warnings keep their class and come as one", {
  data <- data.frame(g = rep(1:6, each = 2), y = 0:1, s = 1)
  hulls <- roc_hull(dplyr::group_by(data, g), y, s)
  warnings <- testthat::capture_warnings(rule_reliable(hulls, 0.9))
  expect_length(warnings, 1)
  expect_match(warnings, "Likewise for g = 4, g = 5 and g = 6")
  expect_warning(rule_reliable(hulls, 0.9), class = "isoroc_unattainable")
})

test_that("a set of rules meets further groups", {
  hulls <- roc_hull(MASS::Pima.tr, type, c(glu, bmi), "Yes")
  checked <- assess(rule_reliable(hulls, 0.4, 0.8), by_age(MASS::Pima.te))
  expect_equal(names(glance(checked))[1:3], c("model", "older", "tp"))
  expect_equal(sum(glance(checked)[cells]), 2 * 332)
})

test_that("names that clash and types that differ lose nothing", {
  data <- transform(
    MASS::Pima.te,
    auc = age > 30,
    grade = cut(glu, 3, ordered_result = TRUE),
    model = 1
  )
  expect_equal(
    names(glance(roc_hull(dplyr::group_by(data, auc), type, glu, "Yes")))[1],
    "auc_group"
  )
  expect_refusal(
    roc_hull(dplyr::group_by(data, model), type, c(glu, bmi), "Yes"),
    "Rename"
  )
  mixed <- tidy(roc_hull(data, type, c(grade, bmi), "Yes"))
  expect_true(all(c(levels(data$grade), "19.4") %in% mixed$threshold))
})

test_that("models are combined within each group", {
  hulls <- roc_hull(by_age(MASS::Pima.te), type, c(glu, bmi), "Yes")
  joint <- glance(combine_hulls(hulls))
  expect_equal(joint$older, c(FALSE, TRUE))
  expect_true(all(joint$auc_hull >= glance(hulls)$auc_hull))
})

test_that("grouped sets in several arguments are combined within each group", {
  data <- by_age(MASS::Pima.te)
  expect_equal(
    tidy(combine_hulls(
      roc_hull(data, type, glu, "Yes"),
      roc_hull(data, type, bmi, "Yes")
    )),
    tidy(combine_hulls(roc_hull(data, type, c(glu, bmi), "Yes")))
  )
  expect_equal(
    unique(
      tidy(combine_hulls(roc_hull(data, type, glu, "Yes")), "curve")$model
    ),
    c("older = FALSE", "older = TRUE")
  )
})

test_that("groups are matched by value", {
  data <- data.frame(y = 0:1, s = c(1, 2, 11, 12))
  same <- list(
    list(c(100000L, 3L), c(1e5, 3)),
    list(c(NA, "NA"), factor(c(NA, "NA"))),
    list(1:2, c("1", "2"))
  )
  for (keys in same) {
    design <- dplyr::group_by(transform(data, g = rep(keys[[1]], each = 2)), g)
    rules <- rule_reliable(roc_hull(design, y, s), 1, 1)
    decided <- predict(rules, transform(data, g = rep(keys[[2]], each = 2)))
    expect_equal(as.character(decided), c("0", "1", "0", "1"))
  }
})

test_that("models meet new data on the same rows, each with its own column", {
  rules <- rule_reliable(
    roc_hull(MASS::Pima.tr, type, c(glu, bmi), "Yes"),
    0.4,
    0.8
  )
  data <- MASS::Pima.te
  data$glu[1:50] <- NA
  data$bmi[51:60] <- NA
  expect_equal(
    rowSums(glance(assess(rules, data, na_rm = TRUE))[cells]),
    c(272, 272)
  )
  expect_refusal(assess(rules, data, score = glu), "several models")
  expect_refusal(predict(rules, data, score = glu), "several models")
  expect_refusal(predict(rules, 1:3), "several models")
})

test_that("a set is indexed and joined with its key, and never changed", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi, age), "Yes")
  expect_identical(c(hulls[1], hulls[2:3]), hulls)
  expect_identical(rev(hulls)[["glu"]], hulls[[1]])
  expect_identical(hulls[], hulls)
  expect_named(lapply(hulls, glance), c("glu", "bmi", "age"))
  expect_refusal(c(hulls, hulls[2]), "both have a member for bmi")
  expect_refusal(c(hulls, cost_curve(hulls)), "one kind")
  expect_refusal(c(hulls, 1), "one kind")
  expect_refusal(hulls[["nope"]], "members are")
  expect_refusal(hulls[[5]], "members are")
  expect_refusal(hulls[[1:2]], "one member")
  expect_refusal(hulls[1, ], "one index")
  expect_refusal(hulls[c(-1, 1)], "one index")
  expect_refusal(hulls$glu <- NULL, "changed in place")
  expect_refusal(hulls[[1]] <- hulls[[2]], "changed in place")
  expect_refusal(hulls[1:2] <- hulls[2:1], "changed in place")
  expect_refusal(names(hulls) <- 1:3, "changed in place")
})

test_that("a set prints with its members' options", {
  withr::local_seed(1)
  data <- transform(MASS::Pima.te, third = glu / 3, flat = 1)
  hulls <- roc_hull(data, type, c(third, flat), "Yes")
  rules <- map_set(quietly(rule_reliable(hulls, 0.8, 0.9)), on_scores)
  expect_match(printed(rules, digits = 8), ">= 50.333333 ")
  expect_match(
    printed(cost_curve(hulls), prevalence = 0.1),
    "Cost ratio.*none +none.*Lowest"
  )
  differences <- cost_difference(
    by_age(data),
    type,
    flat,
    glu,
    "Yes",
    times = 200
  )
  expect_match(
    printed(differences, prevalence = 0.1),
    "Cost ratio.*glu.*prevalence of 10%"
  )
  expect_refusal(format(hulls, digits = 3), "`digits`")
})

test_that("summary() and as.data.frame() give the printout and the table", {
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  expect_output(print(summary(rule)), "Reliable rule")
  expect_identical(as.data.frame(rule), as.data.frame(tidy(rule)))
  expect_refusal(roc_hull(0:1, 1:2), "roc_hull_vec")
})

test_that("c() makes a set of lone results", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  expect_identical(c(hulls[["glu"]], hulls[["bmi"]]), hulls)
  expect_identical(c(hulls[1], hulls[["bmi"]]), hulls)
  strict <- rule_reliable(hulls[["glu"]], 0.8, 0.9)
  fixed <- rule_manual(hulls[["glu"]], 140, 100)
  rules <- c(ours = strict, guideline = fixed)
  expect_identical(glance(rules)$model, c("ours", "guideline"))
  expect_named(c(strict, fixed), c("model_1", "model_2"))
  expect_identical(
    as.list(predict(rules, MASS::Pima.tr)),
    lapply(as.list(rules), predict, MASS::Pima.tr)
  )
  expect_identical(
    glance(assess(rules, MASS::Pima.tr)[["guideline"]]),
    glance(assess(fixed, MASS::Pima.tr))
  )
  mixed <- printed(c(rules, cheap = rule_min_cost(hulls[["glu"]], 0.2)))
  expect_match(mixed, "^A set of 3: rules")
  expect_no_match(mixed, "NA")
  expect_draws(autoplot(rules))
  expect_named(
    c(a = hulls, b = hulls),
    paste0(c("a", "a", "b", "b"), ": ", names(hulls))
  )

  expect_refusal(c(a = strict, a = fixed), "both have a member for a")
  expect_refusal(c(strict, hulls[[1]]), "one kind")
  expect_refusal(c(fit_lda(type ~ ., MASS::Pima.tr, "Yes")), "one kind")
  other <- roc_hull(MASS::Pima.te, type, age, "No", "lower")
  expect_refusal(c(hulls, other), "disagree on which class")
})

test_that("beside a grouped set, a lone rule stands for every group", {
  data <- transform(MASS::Pima.te, old = age > 30)
  hulls <- roc_hull(dplyr::group_by(data, old), type, glu, "Yes")
  own <- rule_reliable(hulls, 0.7, 0.8)
  fixed <- rule_manual(pima_hull(), 140, 100)
  expect_identical(
    as.list(predict(c(own = own, fixed = fixed), data)),
    list(own = predict(own, data), fixed = predict(fixed, data))
  )
  expect_refusal(c(hulls, all = pima_hull()), "same key columns")
})

test_that("`direction` can differ by score", {
  data <- transform(MASS::Pima.te, low = -bmi)
  both <- c(low = "lower", glu = "higher")
  hulls <- roc_hull(data, type, c(glu, low), "Yes", both)
  expect_identical(hulls[["glu"]], pima_hull())
  expect_identical(hulls[["low"]], roc_hull(data, type, low, "Yes", "lower"))
  expect_identical(roc_hull(data, type, glu, "Yes", both), pima_hull())
  seeded <- function(verb, ...) {
    withr::with_seed(1, tidy(verb(data, "type", ..., positive = "Yes")))
  }
  expect_identical(
    seeded(cost_difference, "glu", "low", direction = both, times = 200),
    seeded(cost_difference, "glu", "bmi", times = 200)
  )
  expect_identical(
    seeded(cost_curve_cv, c("glu", "low"), direction = both)$cost,
    seeded(cost_curve_cv, c("glu", "bmi"))$cost
  )
  refused <- function(direction, pattern) {
    expect_refusal(roc_hull(data, type, c(glu, low), "Yes", direction), pattern)
  }
  refused(c(low = "lower"), "no value for glu")
  refused(c("higher", "lower"), "must be \"higher\" or \"lower\"")
  refused(c(glu = "higher", low = "down"), "not \"down\"")
  refused(c(both, low = "higher"), "more than one value for low")
})

test_that("each member gets its own value of an argument", {
  key <- tibble::tibble(model = c("a", "a", "b", "b"), site = c(1, 2, 1, 2))
  values <- function(x, of = key) unlist(isoroc:::member_values(x, of, "p"))
  expect_equal(values(0.3), rep(0.3, 4))
  expect_equal(values(c(yes = 0.3)), rep(c(yes = 0.3), 4))
  expect_equal(values(c(b = 5, a = 7, unused = 9)), c(7, 7, 5, 5))
  expect_equal(values(tapply(c(4, 6, 8), c(2, 1, 1), mean)), c(7, 4, 7, 4))
  expect_equal(values(data.frame(key[4:1, ], x = 1:4)), 4:1)
  expect_refusal(values(c(`1` = 5, `3` = 7)), "no value for site = 2")
  expect_refusal(values(data.frame(site = 1:2, x = 1, y = 2)), "one column of")
  twins <- tibble::tibble(smoker = c("no", "yes"), drinker = c("yes", "no"))
  expect_refusal(values(c(no = 1, yes = 2), twins), "`smoker` or `drinker`")

  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  design <- function(hull, at) rule_min_cost(hull, 0.2, prevalence = at)
  rules <- isoroc:::map_set(hulls, design, at = c(bmi = 0.2, glu = 0.6))
  expect_equal(glance(rules)$prevalence, c(0.6, 0.2))
})

test_that("a set reports each member that is done", {
  skip_if_not_installed("cli", "3.4.0")
  withr::local_options(
    cli.progress_show_after = 0,
    cli.progress_handlers_only = "logger"
  )
  expect_output(
    roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes"),
    "2 terminated|2/2"
  )
  withr::local_options(knitr.in.progress = TRUE)
  expect_silent(roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes"))
})

test_that("a rule without design data takes the others' columns", {
  ours <- rule_reliable(pima_hull(weights = ped), 0.7, 0.9)
  fixed <- rule_manual(
    threshold_pos = 140,
    threshold_neg = 100,
    labels = c(pos = "Yes", neg = "No"),
    score = "glu"
  )
  expect_identical(
    glance(assess(c(fixed = fixed, ours = ours), MASS::Pima.tr)[["fixed"]]),
    glance(assess(fixed, MASS::Pima.tr, type, weights = ped))
  )
})

test_that("targets, costs and limits may be named by member", {
  skip_if_not_installed("dplyr")
  data <- withr::with_seed(1, cbind(two_stages(900), site = c("x", "y")))
  rates <- c(y = 0.8, x = 0.99)
  designs <- list(
    function(h, v) rule_reliable(h, pos = v, neg = iso_sensitivity(v)),
    function(h, v) rule_reliable(h, list(iso_ppv(v), iso_specificity(0.95))),
    function(h, v) rule_reliable(h, accuracy = v, cost_fp = 10 * v),
    function(h, v) rule_min_cost(h, 1 - v, cost_fn = 9 * v, benefit_tp = v),
    function(h, v) rule_chow(1 - v, hull = h, scale = "odds"),
    function(h, v) rule_max_abstention(h, 1 - v),
    function(h, v) rule_max_cost(h, 1 - v),
    function(h, v) rule_cutoff(h, iso_sensitivity(v)),
    function(h, v) rule_manual(h, 2, 1, pos = v)
  )
  hulls <- roc_hull(by_site(transform(data, dear = exp(data$dear))), ill, dear)
  for (design in designs) {
    rules <- design(hulls, rates)
    for (site in names(rates)) {
      expect_identical(rules[[site]], design(hulls[[site]], rates[[site]]))
    }
  }
  listed <- rule_reliable(hulls, list(x = iso_ppv(0.9), y = NULL), neg = 0.9)
  expect_identical(listed[["y"]], rule_reliable(hulls[["y"]], neg = 0.9))

  expect_refusal(rule_reliable(hulls, c(rates, z = 0.9)), '"z", which is no')
  expect_refusal(rule_max_cost(hulls, c(north = 0.1)), "must have no names")
  expect_refusal(rule_reliable(hulls, rates[1]), "no value for site = x")
  expect_refusal(rule_reliable(hulls, c(x = 0.9, y = 90)), "site = y: `pos`")
  costs <- c(fn = 3, fp = 2)
  expect_identical(
    rule_min_cost(hulls, c(neg = 0.1, pos = 0.2), cost_fn = costs["fn"]),
    rule_min_cost(hulls, c(0.2, 0.1), cost_fn = 3)
  )
})
