grid <- 0:200 / 200

# The cost of "positive if score >= threshold" at each pc.
cost_of <- function(data, threshold, pc) {
  vapply(seq_along(pc), FUN.VALUE = 0, function(i) {
    called <- (data$s >= rep_len(threshold, length(pc))[[i]]) %in% TRUE
    pc[[i]] * mean(!called[data$y]) + (1 - pc[[i]]) * mean(called[!data$y])
  })
}

test_that("the envelope is the lowest of all cost lines", {
  withr::local_seed(1)
  for (i in seq_len(trials(60))) {
    data <- random_sample(60, weighted = i %% 2 == 0)
    cuts <- all_cuts(data)
    costs <- outer(1 - cuts$tp / max(cuts$tp), grid) +
      outer(cuts$fp / max(cuts$fp), 1 - grid)
    hull <- hull_of(data)
    curve <- cost_curve(hull)
    expect_equal(expected_cost(curve, grid), apply(costs, 2, min))
    corners <- tidy(curve)
    expect_equal(approx(corners$pc, corners$cost, grid)$y, apply(costs, 2, min))

    dx <- diff(tidy(hull)$fpr)
    dy <- diff(tidy(hull)$tpr)
    useful <- if (length(dx) > 1) range(dx / (dx + dy)) else c(NA_real_, NA)
    expect_equal(
      unlist(glance(curve)[1:3], use.names = FALSE),
      c(sum(dx * dy / (dx + dy)) / 2, useful)
    )
    expect_equal(nrow(tidy(curve, "lines")), nrow(cuts))
  }
})

test_that("the envelope is ROCR's", {
  skip_if_not_installed("ROCR")
  withr::local_seed(2)
  data <- normal_sample(40, shift = 1)
  peer <- ROCR::performance(ROCR::prediction(data$s, data$y), "ecost")
  expect_equal(
    expected_cost(hull_of(data), peer@x.values[[1]]),
    peer@y.values[[1]]
  )
})

test_that("the slides' three classifiers have their operating ranges", {
  slides <- list(
    one = confusion(4, 6, 3, 7),
    two = confusion(7, 3, 5, 5),
    three = confusion(6, 4, 2, 8)
  )
  ranges <- sapply(slides, function(x) unlist(glance(cost_curve(x))[2:3]))
  expect_equal(c(ranges), c(3 / 7, 7 / 13, 5 / 12, 5 / 8, 1 / 4, 2 / 3))
  expect_equal(expected_cost(slides$one, 0:1), c(0.3, 0.6))
  best <- cost_curve(do.call(combine_hulls, slides))
  expect_equal(glance(best)$area, 5 / 24)
  expect_match(printed(best), "0.250 to 0.667 +three")
  expect_equal(glance(cost_curve(h1()))$area, 1 / 8)
})

test_that("an AUC of 0.95 can lose to one of 0.75", {
  pc <- probability_cost(25 / 26)
  high <- hull_of(segment_sample(c(0, 4), c(90, 10)))
  low <- hull_of(segment_sample(c(1, 0, 3), c(0, 100, 0)))
  expect_equal(c(glance(high)$auc, glance(low)$auc), c(0.95, 0.75))
  expect_equal(
    104 * c(expected_cost(high, pc), expected_cost(low, pc)),
    c(4, 1)
  )
})

test_that("the duality runs both ways", {
  hull <- pima_hull()
  curve <- cost_curve(hull)
  expect_identical(as_roc_hull(curve), hull)
  vertices <- tidy(hull)
  tangents <- tidy(curve, "tangents")[-1, ]
  for (i in seq_len(nrow(tangents))) {
    gaps <- tangents$intercept[[i]] +
      tangents$slope[[i]] * vertices$fpr -
      vertices$tpr
    expect_equal(min(gaps), 0)
  }
})

test_that("conditions and probability costs convert both ways", {
  expect_equal(probability_cost(0.1, cost_fn = c(1, 9)), c(0.1, 0.5))
  expect_equal(cost_ratio(c(0, 0.5, 1), 0.1), c(0, 9, Inf))
  ranges <- tidy(cost_curve(h1()), "ranges", prevalence = 0.2)
  expect_equal(ranges$ratio_to, c(4, Inf))
  expect_match(printed(cost_curve(h1()), prevalence = 0.2), "0 to 4")
  expect_refusal(probability_cost(1:2 / 10, 1:3), "same length")
  expect_refusal(probability_cost(0.5, 0, 0), "costs anything")
  expect_refusal(expected_cost(h1(), 50), "write 0.5")
})

test_that("on new data the design thresholds are measured, jumps and all", {
  withr::local_seed(3)
  design <- normal_sample(60, shift = 0.5)
  new <- normal_sample(200, shift = 0.2)
  envelope <- tidy(cost_curve(hull_of(design)))
  curve <- cost_curve(hull_of(design), new)
  ranges <- tidy(curve, "ranges")
  chosen <- ranges$threshold[findInterval(grid, ranges$pc_from)]
  chosen[c(1, length(grid))] <- c(NA, -Inf)
  expect_equal(expected_cost(curve, grid), cost_of(new, chosen, grid))
  expect_true(anyDuplicated(tidy(curve)$pc) > 0)
  expect_true(any(expected_cost(curve, grid) > pmin(grid, 1 - grid)))
  expect_equal(tidy(cost_curve(hull_of(design), design))[1:2], envelope[1:2])
  own <- tidy(cost_curve(hull_of(design)), "ranges")
  expect_equal(ranges$pc_from, own$pc_from)
  expect_equal(
    outer(design$s, ranges$threshold, ">="),
    outer(design$s, own$threshold, ">=")
  )
  expect_match(printed(cost_curve(hull_of(design))), "In-sample")
  expect_false(glance(curve)$in_sample)

  flip <- function(data) transform(data, s = -s)
  lower <- cost_curve(hull_of(flip(design), direction = "lower"), flip(new))
  expect_equal(tidy(lower)[1:2], tidy(curve)[1:2])
  expect_refusal(cost_curve(hull_of(design), new[new$y, ]), "one class")
})

test_that("a joint hull measures each vertex with its own model", {
  hulls <- roc_hull(MASS::Pima.tr, type, c(glu, age, bmi), positive = "Yes")
  ranges <- tidy(cost_curve(combine_hulls(hulls), MASS::Pima.te), "ranges")
  ranges <- ranges[!is.na(ranges$model), ]
  negatives <- MASS::Pima.te[MASS::Pima.te$type == "No", ]
  expect_equal(
    ranges$fpr,
    unlist(
      Map(
        function(model, t) mean(negatives[[model]] >= t),
        ranges$model,
        ranges$threshold
      ),
      use.names = FALSE
    )
  )
  expect_gt(length(unique(ranges$model)), 1)
})

test_that("a printed set says which curve is lowest where", {
  curves <- cost_curve(roc_hull(
    data.frame(y = rep(0:1, each = 2), a = c(0, 0, 0, 1), b = c(0, 1, 1, 1)),
    y,
    c(a, b)
  ))
  expect_match(printed(curves), "0.000 to 0.500 +a +0.500 to 1.000 +b")
  expect_equal(expected_cost(curves, 0.25)$cost, c(0.125, 0.25))
})

test_that("each selection procedure uses its own thresholds", {
  withr::local_seed(4)
  data <- transform(normal_sample(300, prevalence = 0.3), s = plogis(s - 1))
  curves <- cost_curve(
    hull_of(data),
    selection = c("best", "fixed", "calibrated"),
    threshold = 0.6,
    calibrated_at = 0.3
  )
  expect_equal(expected_cost(curves$fixed, grid), cost_of(data, 0.6, grid))
  implied <- plogis(qlogis(0.3) - qlogis(grid))
  expect_equal(
    expected_cost(curves$calibrated, grid),
    cost_of(data, implied, grid)
  )
  expect_equal(glance(curves)$in_sample, c(TRUE, FALSE, FALSE))
  expect_refusal(
    cost_curve(pima_hull(), selection = "calibrated"),
    "from 65 to 197"
  )
  expect_refusal(cost_curve(pima_hull(), threshold = 100), "only with")
  expect_refusal(cost_curve(pima_hull(), selection = "worst"), "`selection`")
})

test_that("cross-validation pools the errors on the held-out folds", {
  withr::local_seed(5)
  data <- transform(normal_sample(90), fold = c("a", "b", "c"))
  errors <- lapply(split(data, data$fold), function(fold) {
    ranges <- tidy(
      cost_curve(hull_of(data[data$fold != fold$fold[[1]], ]), fold),
      "ranges"
    )
    at <- ranges[findInterval(grid, ranges$pc_from), ]
    grid *
      at$fnr *
      sum(fold$y) /
      sum(data$y) +
      (1 - grid) * at$fpr * sum(!fold$y) / sum(!data$y)
  })
  expect_equal(
    expected_cost(cost_curve_cv(data, y, s, fold), grid),
    Reduce(`+`, errors) * (grid > 0 & grid < 1)
  )
  one_out <- cost_curve_cv(data, y, s, folds = 90)
  expect_gt(glance(one_out)$area, glance(cost_curve(hull_of(data)))$area)
  expect_refusal(cost_curve_cv(data, y, s, y), "every case of a class")
  expect_refusal(cost_curve_cv(data, y, s, 91), "fewer rows")
  expect_refusal(
    cost_curve_cv(transform(data, fold = NA), y, s, fold),
    "none NA"
  )
})

test_that("the average pools the segments; the ROC average is no lower", {
  withr::local_seed(6)
  hulls <- replicate(5, hull_of(random_sample(50)), simplify = FALSE)
  both <- average_curves(hulls, method = c("cost", "roc"))
  expect_equal(
    expected_cost(both$cost, grid),
    rowMeans(sapply(hulls, expected_cost, grid))
  )
  steps <- do.call(
    rbind,
    lapply(hulls, function(x) diff(as.matrix(tidy(x)[4:5])) / 5)
  )
  steps <- steps[order(-steps[, "tpr"] / steps[, "fpr"]), ]
  pooled <- data.frame(apply(rbind(0, steps), 2, cumsum))
  expect_equal(height(tidy(as_roc_hull(both$cost)), grid), height(pooled, grid))

  vertical <- rowMeans(sapply(hulls, function(x) height(tidy(x), grid)))
  expect_equal(height(tidy(as_roc_hull(both$roc)), grid), vertical)
  gaps <- expected_cost(both$roc, grid) - expected_cost(both$cost, grid)
  expect_true(all(gaps > -1e-12) && any(gaps > 0.001))
})

test_that("averages keep models, or the given columns, apart", {
  skip_if_not_installed("dplyr")
  runs <- dplyr::group_by(
    MASS::Pima.te,
    size = rep(1:2, 166),
    run = rep(1:2, each = 166)
  )
  curves <- cost_curve(roc_hull(runs, type, c(glu, bmi), "Yes"))
  expect_equal(glance(average_curves(curves))$model, c("glu", "bmi"))
  learning <- glance(average_curves(curves, by = "size"))
  expect_equal(
    learning$area,
    c(tapply(glance(curves)$area, glance(curves)$size, mean)),
    ignore_attr = TRUE
  )
  expect_refusal(average_curves(curves, by = "nope"), "`by`")
})

test_that("cost curves draw", {
  hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  flat <- cost_curve(roc_hull_vec(0:1, c(0.3, 0.3)))
  expect_match(printed(flat), "no operating range")
  for (curve in list(
    flat,
    cost_curve(hulls),
    average_curves(hulls),
    cost_curve(confusion(1, 2, 3, 4))
  )) {
    for (area in sprintf("%.4f", glance(curve)$area)) {
      expect_output(print(curve), area, fixed = TRUE)
    }
    expect_draws(
      autoplot(curve, lines = TRUE, prevalence = 0.1) +
        geom_conditions(0.1, cost_fn = c(2, 9))
    )
  }
  marked <- autoplot(flat, axes = "error") + geom_conditions(0.1, cost_fn = 9)
  expect_equal(
    ggplot2::layer_data(marked, length(marked$layers))$xintercept,
    0.5
  )
  expect_equal(marked$labels$y, "Error rate")
})

test_that("models share their random folds", {
  withr::local_seed(1)
  data <- transform(normal_sample(200), twin = s, n = 1:2)
  curves <- cost_curve_cv(data, y, c(s, twin), 5, repeats = 2)
  expect_identical(tidy(curves$s), tidy(curves$twin))
  runs <- cross_validate(data, y, c(s, twin), function(x) rule_min_cost(x, 0.2))
  expect_identical(tidy(runs$s), tidy(runs$twin))
  expect_refusal(cost_curve_cv(data, y, s, weights = n), "counts cases")
})

test_that("gaps in an operating range are measured and named", {
  hull <- roc_hull(MASS::Pima.tr, type, bmi, "Yes")
  curve <- cost_curve(hull, MASS::Pima.te)
  pc <- (1:1e5 - 0.5) / 1e5
  below <- expected_cost(curve, pc) < pmin(pc, 1 - pc) - 1e-12
  expect_equal(glance(curve)$pc_share, mean(below), tolerance = 1e-3)
  expect_match(printed(curve), "It has gaps")
  expect_false(grepl("gaps", printed(cost_curve(hull))))
})

test_that("a named list of classifiers gives their lines", {
  lines <- cost_curve(list(
    a = confusion(8, 2, 3, 7),
    b = confusion(6, 4, 1, 9)
  ))
  expect_equal(expected_cost(lines, 0:1)$cost, c(0.3, 0.2, 0.1, 0.4))
  expect_refusal(cost_curve(list(h1(), h2())), "name of its own")
})

test_that("options that would mislead are refused", {
  expect_refusal(
    cost_curve(pima_hull(), selection = "fixed"),
    "Give `threshold`"
  )
  expect_refusal(autoplot(cost_curve(h1()), "error", prevalence = 0.1), "only")
  flipped <- roc_hull(MASS::Pima.te, type, glu, "No", "lower")
  expect_refusal(average_curves(list(pima_hull(), flipped)), "is positive")
})

test_that("an average takes bare names, and counts a dropped row once", {
  skip_if_not_installed("dplyr")
  data <- transform(MASS::Pima.te, run = 1:2, bmi = replace(bmi, 1:3, NA))
  data <- dplyr::group_by(data, run)
  hulls <- roc_hull(data, type, c(glu, bmi), "Yes", na_rm = TRUE)
  expect_equal(glance(average_curves(hulls, run))$n_dropped, c(2, 1))
  expect_equal(glance(average_curves(hulls, character()))$n_dropped, 3)
})

test_that("each model in a list is measured as it would be alone", {
  new <- transform(MASS::Pima.te, w = 1:2 / 3)
  hulls <- roc_hull(MASS::Pima.tr, type, c(glu, bmi), "Yes")
  bare <- lapply(MASS::Pima.tr[c("glu", "bmi")], function(score) {
    roc_hull_vec(MASS::Pima.tr$type, score, "Yes")
  })
  expect_equal(
    glance(cost_curve(bare, new, truth = type)),
    glance(cost_curve(hulls, new))
  )
  expect_refusal(cost_curve(bare, new, truth = type, score = glu), "several")
  beside <- function(other) cost_curve(list(a = hulls$glu, b = other), new)
  expect_refusal(beside(roc_hull(new, type, bmi, "No", "lower")), "is positive")
  expect_refusal(
    beside(roc_hull(new, type, bmi, "Yes", weights = w)),
    "same `weights`"
  )
})

test_that("a leaf that moves by a hair keeps its answer on new data", {
  leaves <- data.frame(y = rep(0:1, 50), fold = rep(1:5, each = 20))
  leaves$s <- ifelse(leaves$y == 1, 0.9, 0.1) + leaves$fold * 1e-4
  expect_equal(expected_cost(cost_curve_cv(leaves, y, s, fold), grid), 0 * grid)
  design <- roc_hull(leaves[leaves$fold == 3, ], y, s)
  expect_equal(tidy(cost_curve(design, leaves), "ranges")$threshold, 0.5)
})

test_that("the trivial classifiers stay trivial on new data", {
  design <- ranked_sample("-++-+--+")
  new <- data.frame(y = c(TRUE, FALSE), s = rep(c(-Inf, -5, 4, 99), each = 2))
  grades <- function(data) transform(data, s = ordered(s, c(-Inf, -5, 1:8, 99)))
  flip <- function(data) transform(data, s = -s)
  joint <- combine_hulls(a = hull_of(design), b = hull_of(design))
  for (curve in list(
    cost_curve(hull_of(design), new),
    cost_curve(hull_of(grades(design)), grades(new)),
    cost_curve(hull_of(flip(design), direction = "lower"), flip(new)),
    cost_curve(joint, new)
  )) {
    expect_equal(expected_cost(curve, c(0, 0.1, 0.9, 1)), c(0, 0.1, 0.1, 0))
  }
  expect_match(printed(cost_curve(hull_of(design), new)), "never.*always")

  perfect <- cost_curve(hull_of(ranked_sample("++--")), new)
  expect_equal(expected_cost(perfect, c(0, 0.5, 1)), c(0, 0.5, 0))
  expect_equal(tidy(perfect)$cost, c(0, 0.5, 0.5, 0))
  fixed <- cost_curve(hull_of(design), new, "fixed", 0)
  expect_equal(expected_cost(fixed, 0:1), c(0.5, 0.5))
})

test_that("a carried threshold stays in its gap, however odd that is", {
  gaps <- list(
    c(1, 1 + 2^-52),
    c(-Inf, 0),
    c(0, Inf),
    c(-1.7e308, 1.7e308),
    c(0, 5e-324),
    c(1 - 2e-12, 1 - 1e-12)
  )
  for (s in gaps) {
    data <- data.frame(y = c(FALSE, TRUE), s)
    expect_equal(expected_cost(cost_curve(hull_of(data), data), 0.5), 0)
  }
})

test_that("a printed threshold, typed again, gives the printed rates", {
  withr::local_seed(7)
  withr::local_options(width = 200)
  for (i in 1:10) {
    design <- transform(normal_sample(40), s = 5 + s * 10^-(i %% 5))
    new <- transform(normal_sample(400), s = 5 + s * 10^-(i %% 5))
    for (measured in list(NULL, new)) {
      curve <- cost_curve(hull_of(design), measured)
      data <- measured %||% design
      shown <- grep(">=", format(curve), value = TRUE)
      typed <- as.double(sub(".*>= (\\S+).*", "\\1", shown))
      ranges <- tidy(curve, "ranges")
      ranges <- ranges[ranges$fpr < 1 | ranges$fnr > 0, ]
      expect_equal(
        outer(data$s, typed, ">="),
        outer(data$s, ranges$threshold[is.finite(ranges$threshold)], ">=")
      )
    }
  }
})

test_that("random folds keep clusters whole", {
  withr::local_seed(8)
  data <- transform(normal_sample(12, prevalence = 0.5), id = 1:12)
  copies <- data[rep(1:12, 3), ]
  expect_equal(
    expected_cost(cost_curve_cv(copies, y, s, 12, cluster = id), grid),
    expected_cost(cost_curve_cv(data, y, s, id), grid)
  )
})

test_that("the thresholds of a published table are used as they stand", {
  table <- data.frame(
    threshold = c(160, 120),
    fpr = c(0.05, 0.3),
    tpr = c(0.4, 0.8)
  )
  new <- data.frame(y = c("positive", "negative"), glu = c(150, 100))
  curve <- cost_curve(as_roc_hull(table, 50, 100), new, truth = y, score = glu)
  expect_equal(tidy(curve, "ranges")$threshold, c(NA, 160, 120, -Inf))
})
