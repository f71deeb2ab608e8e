# Several targets, a budget with targets, a grid and one cut-off, against a
# search of all pairs of thresholds.

# Every rule with thresholds among `points`. NA is never; equal ones never
# abstain.
threshold_pairs <- function(
  data,
  points,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1
) {
  pairs <- expand.grid(pos = c(NA, points), neg = c(NA, points))
  pairs <- pairs[!(pairs$pos < pairs$neg) %in% TRUE, ]
  high <- outer(replace(pairs$pos, is.na(pairs$pos), Inf), data$s, "<=")
  low <- !high & outer(replace(pairs$neg, is.na(pairs$neg), -Inf), data$s, ">=")
  rate <- function(class, called) {
    rowMeans((if (called) high else !low)[, data$y == class, drop = FALSE])
  }
  p <- prevalence %||% mean(data$y)
  pairs <- data.frame(
    pairs,
    xa = rate(FALSE, TRUE),
    ya = rate(TRUE, TRUE),
    xb = rate(FALSE, FALSE),
    yb = rate(TRUE, FALSE),
    p,
    c = cost_fp / cost_fn * (1 - p) / p
  )
  pairs$abstention <- p *
    (pairs$yb - pairs$ya) +
    (1 - p) * (pairs$xb - pairs$xa)
  pairs$cost <- cost_fp * (1 - p) * pairs$xa + cost_fn * p * (1 - pairs$yb)
  pairs$rate <- pairs$cost / (1 - pairs$abstention)
  pairs
}

# Whether a side is answered, and meets all its targets.
side_meets <- function(pairs, targets, side) {
  x <- pairs[[if (side == "pos") "xa" else "xb"]]
  y <- pairs[[if (side == "pos") "ya" else "yb"]]
  ok <- if (side == "pos") x + y > 0 else x + y < 2
  for (target in targets) {
    plain <- target$metric %in% c("ppv", "npv")
    skew <- if (plain) (1 - pairs$p) / pairs$p else pairs$c
    target$metric <- if (plain) "precision" else target$metric
    ok <- ok & table_meets(target, side, x, y, skew) %in% TRUE
  }
  ok
}

random_targets <- function(side) {
  plain <- if (side == "pos") iso_ppv else iso_npv
  targets <- list(
    random_target(side),
    random_target(side),
    plain(runif(1, 0.4, 0.9))
  )
  targets <- targets[!duplicated(lapply(targets, `[[`, "metric"))]
  sample(targets, sample(length(targets), 1))
}

# Scores with two decimals, so that some lie on the grid and some between.
random_case <- function() {
  data <- random_sample(sample(4:25, 1))
  data$s <- round(data$s * 4) / 4 + sample(c(0, 0, 0.1), nrow(data), TRUE)
  step <- if (runif(1) < 0.7) sample(c(0.5, 1), 1)
  points <- if (is.null(step)) {
    unique(data$s)
  } else {
    seq(floor(min(data$s)) - 1, ceiling(max(data$s)) + 1, step)
  }
  conditions <- random_conditions()
  list(
    pairs = do.call(threshold_pairs, c(list(data, points), conditions)),
    design = function(f, ...) {
      rule <- suppressMessages(quietly(do.call(
        f,
        c(list(hull_of(data), ..., step = step), conditions)
      )))
      on_points <- if (is.null(step)) on_scores(rule) else rule
      thresholds <- unlist(glance(on_points)[1:2])
      expect_true(all(thresholds %in% c(points, NA, -Inf, Inf)))
      glance(rule)
    }
  )
}

test_that("several targets and a grid give the rule that abstains least", {
  withr::local_seed(1)
  for (i in seq_len(trials(120))) {
    case <- random_case()
    pos <- random_targets("pos")
    neg <- random_targets("neg")
    pairs <- case$pairs
    ok_pos <- side_meets(pairs, pos, "pos")
    ok_neg <- side_meets(pairs, neg, "neg")
    valid <- (ok_pos | pairs$xa + pairs$ya == 0) &
      (ok_neg | pairs$xb + pairs$yb == 2)
    pairs <- pairs[valid & ok_pos + ok_neg == max((ok_pos + ok_neg)[valid]), ]
    best <- pairs[order(round(pairs$abstention, 10), pairs$cost)[[1]], ]
    found <- case$design(rule_reliable, pos, neg)
    expect_equal(c(found$abstention, found$cost), c(best$abstention, best$cost))
  }
})

test_that("a budget with targets gives the cheapest answers that meet both", {
  withr::local_seed(2)
  feasible <- 0
  for (i in seq_len(trials(120))) {
    case <- random_case()
    pos <- if (runif(1) < 0.6) list(random_target("pos"))
    neg <- if (runif(1) < 0.6) list(random_target("neg"))
    budget <- runif(1, 0, 0.6)
    pairs <- case$pairs
    ok <- (is.null(pos) | side_meets(pairs, pos, "pos")) &
      (is.null(neg) | side_meets(pairs, neg, "neg"))
    found <- case$design(rule_max_abstention, budget, pos = pos, neg = neg)
    within <- ok & pairs$abstention <= budget
    if (any(within)) {
      feasible <- feasible + 1
      expect_equal(found$cost_classified, min(pairs$rate[within]))
      expect_lte(found$abstention, budget)
    } else if (any(ok)) {
      expect_equal(found$abstention, min(pairs$abstention[ok]))
    }
  }
  expect_gt(feasible, trials(60))
})

test_that("a cap and a price for abstaining are best on the grid", {
  withr::local_seed(3)
  for (i in seq_len(trials(80))) {
    case <- random_case()
    pairs <- case$pairs
    cap <- runif(1, 0.02, 0.4)
    within <- (pairs$rate <= cap) %in% TRUE & pairs$abstention < 1 - 1e-9
    expect_equal(
      case$design(rule_max_cost, cap)$abstention,
      min(pairs$abstention[within], 1)
    )
    price <- runif(1, 0.05, 0.6)
    expect_equal(
      case$design(rule_min_cost, price)$cost,
      min(pairs$cost + price * pairs$abstention)
    )
  }
})

test_that("a cut-off is the best single threshold", {
  withr::local_seed(4)
  for (i in seq_len(trials(60))) {
    case <- random_case()
    single <- case$pairs[(case$pairs$pos == case$pairs$neg) %in% TRUE, ]
    ends <- case$pairs[case$pairs$abstention == 0, ]
    single <- rbind(single, ends[ends$xa + ends$ya == 0, ][1, ])
    single <- single[!is.na(single$cost), ]
    expect_equal(
      suppressMessages(case$design(rule_cutoff))$cost,
      min(single$cost)
    )
    youden <- suppressMessages(case$design(rule_cutoff, "youden"))
    expect_equal(
      youden$sensitivity + youden$specificity - 1,
      max(single$ya - single$xa)
    )
    q <- runif(1, 0.5, 1)
    found <- suppressMessages(case$design(rule_cutoff, iso_sensitivity(q)))
    expect_equal(found$abstention, 0)
    expect_gte(found$sensitivity, q)
    expect_equal(found$specificity, max(1 - single$xa[single$ya >= q]))
    best <- max(single$ya[side_meets(single, list(iso_ppv(q)), "pos")], 0)
    if (best == 0) {
      expect_refusal(case$design(rule_cutoff, iso_ppv(q)), "No cut-off gives")
    } else {
      expect_equal(case$design(rule_cutoff, iso_ppv(q))$sensitivity, best)
    }
  }
})

test_that("a cut-off is refused a guarantee that it cannot have", {
  expect_refusal(
    rule_cutoff(pima_hull(), iso_sensitivity(0.999), confidence = 0.95),
    "No cut-off can be certified.*would certify a target of"
  )
  expect_refusal(
    rule_cutoff(pima_hull(), "youden", confidence = 0.9),
    "a target"
  )
})

test_that("Youden's cut-off is pROC's", {
  skip_if_not_installed("pROC")
  curve <- pROC::roc(type ~ glu, MASS::Pima.te, quiet = TRUE)
  peer <- pROC::coords(curve, "best", transpose = FALSE)
  ours <- glance(rule_cutoff(pima_hull(), "youden"))
  expect_equal(ours$threshold_pos, ceiling(peer$threshold))
  expect_equal(
    c(ours$sensitivity, ours$specificity),
    c(peer$sensitivity, peer$specificity)
  )
})

test_that("several randomised targets hold, and abstain no more", {
  withr::local_seed(5)
  for (i in seq_len(trials(40))) {
    hull <- hull_of(random_sample(30))
    targets <- lapply(sides, random_targets)
    rules <- lapply(c(FALSE, TRUE), function(randomize) {
      quietly(rule_reliable(
        hull,
        targets$pos,
        targets$neg,
        randomize = randomize
      ))
    })
    if (all(tidy(rules[[1]], "targets")$met)) {
      expect_true(all(tidy(rules[[2]], "targets")$met))
      expect_lte(
        glance(rules[[2]])$abstention,
        glance(rules[[1]])$abstention + 1e-12
      )
    }
  }
})

test_that("a multiple of the step is the double that R reads", {
  data <- data.frame(
    y = c(FALSE, FALSE, TRUE, TRUE),
    s = c(0.11, 0.29, 0.3, 0.77)
  )
  rule <- rule_reliable(hull_of(data), 1, 1, step = 0.1)
  expect_identical(glance(rule)$threshold_pos, 0.3)
  data$s <- -data$s
  rule <- rule_reliable(hull_of(data, direction = "lower"), 1, 1, step = 0.1)
  expect_identical(glance(rule)$threshold_pos, -0.3)
  expect_identical(multiples_of(1e-7, 1234567), 0.1234567)
  expect_identical(
    unlist(glance(rule_chow(0.18, step = 0.1))[1:2], use.names = FALSE),
    c(0.9, 0.1)
  )
  expect_refusal(rule_reliable(hull_of(data), 1, step = 1e-20), "too fine")
  expect_refusal(rule_reliable(study_hull("grade"), 0.8, step = 1), "ordinal")
})

# The fewest of n cases that an exact binomial bound certifies at `risk`.
most_misses <- function(n, sensitivity, risk) {
  sum(pbinom(0:n, n, 1 - sensitivity) <= risk) - 1
}

test_that("targets, a budget and the members of a joint set share one risk", {
  withr::local_seed(6)
  data <- normal_sample(3000)
  data$t <- data$s + rnorm(3000)
  data$u <- data$s + rnorm(3000)
  n <- sum(data$y)
  target <- iso_sensitivity(0.9)
  misses <- function(rule) glance(rule)$fn
  hulls <- roc_hull(data, y, c(s, t, u))
  design <- function(...) rule_reliable(neg = target, confidence = 0.9, ...)
  expect_equal(misses(design(hulls)), rep(most_misses(n, 0.9, 0.1), 3))
  expect_equal(
    misses(design(hulls, joint = TRUE)),
    rep(most_misses(n, 0.9, 0.1 / 3), 3)
  )
  two <- rule_reliable(
    hulls[[1]],
    neg = list(target, iso_npv(0.5)),
    confidence = 0.9
  )
  expect_equal(misses(two), most_misses(n, 0.9, 0.05))
  budget <- rule_max_abstention(
    hulls[[2]],
    0.01,
    neg = target,
    cost_fn = 0.01,
    confidence = 0.9
  )
  expect_equal(misses(budget), most_misses(n, 0.9, 0.05))
  expect_equal(
    misses(rule_cutoff(hulls[[1]], target, confidence = 0.9)) <=
      most_misses(n, 0.9, 0.1),
    TRUE
  )
})

test_that("a picked rule abstains least, and says if it is weakened", {
  hulls <- roc_hull(by_site(study(1200)), status, c(weak, marker), "ill")
  design <- function(joint) {
    rule_reliable(
      hulls,
      neg = iso_sensitivity(0.9),
      confidence = 0.95,
      joint = joint
    )
  }
  apart <- pick_rule(design(FALSE))
  expect_named(apart, c("north", "south"))
  expect_equal(glance(apart)$abstention, glance(design(FALSE))$abstention[3:4])
  expect_true(all(glance(apart)$approximate))
  expect_match(
    printed(apart[[1]]),
    "with 90% confidence.*weakened from 95%.*best of 2 rules"
  )
  together <- pick_rule(design(TRUE))
  expect_false(any(glance(together)$approximate))
  expect_match(printed(together[[1]]), "this rule jointly with the 3 others")
  # Two sets that were each certified jointly are not so together.
  twice <- c(first = design(TRUE)[1:2], second = design(TRUE)[3:4])
  expect_match(printed(twice), "each rule jointly with the 3 others designed")
  expect_refusal(pick_rule(apart), "no models")
  expect_refusal(rule_reliable(hulls, 0.8, joint = TRUE), "`confidence`")
})

test_that("a group with one class gets the rule that it can have", {
  data <- rbind(
    data.frame(normal_sample(300), g = "mixed"),
    data.frame(y = FALSE, s = seq(-3, 0, length.out = 1000), g = "clean")
  )
  hulls <- quietly(roc_hull(dplyr::group_by(data, g), y, s))
  rule <- rule_reliable(hulls["clean"], neg = 0.99, confidence = 0.95)[[1]]
  expect_equal(counts_of(rule)[c("tn", "un")], c(tn = 1000, un = 0))
  expect_equal(glance(rule)$confidence, 0.95)
  expect_warning(
    blind <- rule_reliable(hulls["clean"], neg = iso_sensitivity(0.9)),
    "needs cases of the other class",
    class = "isoroc_unattainable"
  )
  expect_equal(glance(blind)$abstention, 1)
  expect_equal(glance(rule_max_abstention(hulls["clean"], 0.1))$tn, 1000)
  expect_equal(glance(rule_min_cost(hulls["clean"], 0.1))$tn, 1000)
  clean <- hulls[["clean"]]
  for (rule in list(
    rule_max_cost(clean, 0.01),
    rule_max_cost(clean, 0.01, confidence = 0.95),
    rule_cutoff(clean),
    rule_cutoff(clean, iso_npv(0.99), confidence = 0.95),
    pick_rule(tradeoff_curve(clean, neg = c(0.9, 0.99), confidence = 0.95), 2)
  )) {
    expect_equal(glance(rule)$tn, 1000)
  }
  # No error in 1,000 leaves room for 3 in 1,000.
  expect_warning(
    rule_max_cost(clean, 0.002, confidence = 0.95),
    class = "isoroc_unattainable"
  )
  expect_refusal(rule_cutoff(clean, "youden"), "one class")
  expect_refusal(rule_cutoff(clean, iso_specificity(0.9)), "one class")
  expect_warning(
    stated <- rule_reliable(hulls, 0.6, prevalence = 0.2),
    "one class"
  )
  expect_named(stated, "mixed")
})

test_that("the prevalence may differ by group", {
  hulls <- study_hull(data = by_site())
  rules <- rule_reliable(hulls, 0.6, prevalence = c(south = 0.1, north = 0.3))
  expect_equal(glance(rules)$prevalence, c(0.3, 0.1))
  expect_equal(
    rules[["south"]],
    rule_reliable(hulls[["south"]], 0.6, prevalence = 0.1)
  )
})

test_that("a trade-off keeps its fixed targets and its grid at every point", {
  neg <- list(iso_sensitivity(0.9), iso_npv(c(0.8, 0.9, 0.97)))
  curve <- tradeoff_curve(study_hull(), 0.8, neg, step = 0.25, confidence = 0.8)
  expect_equal(tidy(curve)$target_neg, c(0.8, 0.9, 0.97))
  for (point in 1:3) {
    neg[[2]]$value <- tidy(curve)$target_neg[[point]]
    at <- function(confidence) {
      quietly(rule_reliable(
        study_hull(),
        0.8,
        rev(neg),
        step = 0.25,
        confidence = confidence
      ))
    }
    expect_equal(tidy(quietly(pick_rule(curve, point))), tidy(at(1 - 0.2 / 3)))
    expect_equal(unlist(tidy(curve)[point, cells]), counts_of(at(0.8)))
  }
  expect_refusal(
    tradeoff_curve(h1(), seq(0.5, 1, length.out = 1e6 + 1)),
    "1,000,000"
  )
})

test_that("several requirements are described", {
  hull <- study_hull(data = study(1500))
  rule_out <- list(iso_npv(0.97), iso_sensitivity(0.95))
  expect_transcript({
    rule_reliable(
      hull,
      iso_ppv(0.75),
      rule_out,
      0.2,
      confidence = 0.95,
      step = 0.1
    )
    rule_reliable(study_hull("weak"), neg = list(iso_npv(0.95), iso_f(0.6)))
    rule_reliable(
      study_hull(),
      neg = list(iso_npv(0.99), iso_sensitivity(0.95)),
      confidence = 0.95
    )
    rule_max_abstention(hull, 0.3, pos = 0.85, confidence = 0.9)
    methods_paragraph(rule_max_abstention(hull, 0.3, neg = rule_out))
    rule_max_abstention(hull, 0.03, pos = 0.95, neg = 0.95)
    rule_cutoff(hull, "youden")
    rule_cutoff(hull, iso_sensitivity(0.9), confidence = 0.95, step = 0.1)
    methods_paragraph(rule_cutoff(hull, iso_sensitivity(0.9), step = 0.1))
    rule_cutoff(
      study_hull(c("marker", "weak")),
      iso_npv(0.85),
      confidence = 0.9,
      joint = TRUE
    )
    tradeoff_curve(
      hull,
      neg = list(iso_sensitivity(0.9), iso_npv(c(0.9, 0.99)))
    )
    rule_reliable(hull, list(0.8, 0.9))
    rule_reliable(hull, iso_npv(0.9))
  })
})

test_that("a point of a joint trade-off is the joint rule", {
  hulls <- study_hull(c("marker", "weak"))
  target <- iso_sensitivity(c(0.8, 0.9))
  curves <- tradeoff_curve(hulls, neg = target, confidence = 0.9, joint = TRUE)
  rules <- rule_reliable(
    hulls,
    neg = iso_sensitivity(0.9),
    confidence = 0.9,
    joint = TRUE
  )
  # Two models and two points share the risk.
  strict <- rule_reliable(hulls, neg = iso_sensitivity(0.9), confidence = 0.975)
  expect_equal(tidy(pick_rule(curves, 2)), tidy(strict))
  expect_equal(glance(pick_rule(pick_rule(curves, 2)))$confidence, 0.9)
  expect_equal(tidy(curves)$fn[c(2, 4)], glance(rules)$fn)
})

test_that("a pick adds up the risks of all candidates, earlier picks' too", {
  design <- function(score, confidence) {
    rule_reliable(
      study_hull(score),
      neg = iso_sensitivity(0.8),
      confidence = confidence
    )
  }
  picked <- pick_rule(c(a = design("weak", 0.8), b = design("marker", 0.99)))
  expect_equal(glance(picked)$confidence, 0.79)
  again <- pick_rule(c(first = picked, other = design("noise", 0.95)))
  expect_equal(glance(again)$confidence, 0.74)
  expect_match(methods_paragraph(again), "74% confidence.*best of 3 rules")
})

test_that("a pick does not favour the rule with more targets", {
  many <- list(iso_npv(0.97), iso_sensitivity(0.97))
  rules <- c(
    many = rule_reliable(study_hull(), 0.9, many),
    few = rule_reliable(study_hull(), 0.8, 0.8)
  )
  expect_equal(pick_rule(rules), mark_picked(rules[["few"]]))
})

test_that("a set says which members a statement is about", {
  rules <- c(
    ours = rule_reliable(study_hull(), 0.8, 0.8, prevalence = 0.3),
    other = rule_manual(study_hull("weak"), 1, 0)
  )
  expect_match(printed(rules), "ours +marker.*other +weak")
  expect_match(
    printed(rules),
    "For ours: Target for.*prevalence of 30%.*For other:"
  )
})

test_that("certifiable() says which target stands in the way", {
  hull <- study_hull()
  both <- list(iso_npv(0.8), iso_sensitivity(0.9999))
  warning <- expect_warning(
    values <- certifiable(hull, neg = both)$value,
    "NPV can be certified together with sensitivity at least 99.99%",
    class = "isoroc_unattainable"
  )
  expect_equal(is.na(values), c(TRUE, FALSE))
  expect_equal(unname(warning$reach), certifiable(hull, neg = both[[1]])$value)
})

test_that("a shortfall names weights, and a promise what is left of it", {
  expect_warning(
    rule <- rule_reliable(
      study_hull(),
      0.9999,
      list(iso_npv(0.8), iso_sensitivity(0.8)),
      cost_fp = 3,
      confidence = 0.95
    ),
    "cost-weighted precision at least 99.99%.*a target of [0-9.]+%"
  )
  expect_match(printed(rule), "the 2 certified targets hold")
})
