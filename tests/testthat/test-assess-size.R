skip_on_cran()

rates <- list(pos = iso_specificity(0.9), neg = iso_sensitivity(0.9))

certified_for <- function(hull, targets = rates, confidence = 0.95) {
  quietly(rlang::exec(rule_reliable, hull, !!!targets, confidence = confidence))
}

test_that("a size from an AUC has its power for a rule worth having", {
  withr::local_seed(1)
  plan <- cases_needed(
    auc = 0.9,
    pos = rates$pos,
    neg = rates$neg,
    prevalence = 0.3
  )
  shift <- sqrt(2) * qnorm(0.9)
  between <- function(low, high) {
    0.3 * diff(pnorm(c(low, high), shift)) + 0.7 * diff(pnorm(c(low, high)))
  }
  best <- between(shift - qnorm(0.9), qnorm(0.9))
  expect_equal(plan$best_abstention, rep(best, 2), tolerance = 0.02)
  expect_equal(1 - plan$max_abstention, 0.8 * (1 - plan$best_abstention))
  expect_equal(plan$n_pos, 0.3 * plan$n)
  grey <- replicate(150, {
    hull <- hull_of(normal_sample(plan$n[[1]], shift, prevalence = 0.3))
    rule <- glance(certified_for(hull))
    between(rule$threshold_neg, rule$threshold_pos)
  })
  expect_equal(mean(grey <= 1 - 0.8 * (1 - best)), 0.8, tolerance = 0.1)
  expect_lt(abs(mean(grey <= plan$abstention[[1]]) - 0.5), 0.12)
  expect_match(
    plan$protocol,
    sprintf(
      "study of %s cases.*power of 80%%.*80%% as many.*AUC of 0.9",
      format_count(plan$n[[1]])
    )
  )
  expect_output(print(plan), "n_pos.*A study of")
  expect_no_match(capture_output(print(plan["n"])), "A study of")
})

test_that("noise needs more cases than a marker, and less abstention more", {
  withr::local_seed(2)
  size <- function(hull, ...) cases_needed(hull, rates$pos, rates$neg, ...)$n[1]
  noise <- quietly(roc_hull_vec(MASS::Pima.te$type == "Yes", rnorm(332)))
  expect_gt(size(noise), 1.5 * size(roc_hull(MASS::Pima.te, type, glu, "Yes")))
  pilot <- hull_of(normal_sample(2000, 1))
  sizes <- vapply(c(0.7, 0.75, 0.8), FUN.VALUE = 0, function(most) {
    size(pilot, max_abstention = most)
  })
  expect_true(all(sizes[-3] / sizes[-1] > 1.2 & sizes[-3] / sizes[-1] < 5))
})

test_that("clusters are counted, and copies of a row add nothing", {
  withr::local_seed(3)
  data <- transform(normal_sample(400, 1.5), id = 1:400)
  plan <- function(...) cases_needed(roc_hull(...), rates$pos, rates$neg)
  copies <- plan(data[rep(1:400, 4), ], y, s, cluster = id)
  expect_equal(copies$n, signif(4 * copies$n_clusters, 2))
  expect_equal(copies$n_clusters, plan(data, y, s)$n, tolerance = 0.4)
  expect_match(copies$protocol, "study of [0-9,]+ rows in [0-9,]+ clusters")
  clusters <- paste(format_count(copies$n_clusters[[1]]), "clusters")
  expect_match(copies$protocol, paste0(clusters, ".*as many rows"))
  hull <- roc_hull(data[rep(1:400, 4), ], y, s, cluster = id)
  expect_warning(
    rule_reliable(hull, 0.75, confidence = 0.95),
    "about [0-9,]+ rows in [0-9,]+ clusters.*1,600 rows in 400 clusters"
  )
})

test_that("a pilot that cannot tell offers looks that share the risk", {
  plan <- cases_needed(
    pima_hull(),
    0.8,
    iso_sensitivity(0.9),
    confidence = 0.92
  )
  expect_equal(is.na(plan$n), c(TRUE, FALSE))
  expect_null(plan$looks[[2]])
  expect_equal(plan$looks[[1]], plan$n_low[[1]] * 1.5^(0:7), tolerance = 0.05)
  expect_match(plan$protocol[[1]], "cannot tell.*99% at each keeps 92%")
  # The other target is planned alone.
  alone <- cases_needed(
    pima_hull(),
    neg = iso_sensitivity(0.9),
    confidence = 0.92
  )
  expect_equal(plan$n[[2]], alone$n, tolerance = 0.2)
})

given <- rule_manual(
  threshold_pos = 1,
  threshold_neg = 0,
  score = s,
  pos = iso_ppv(0.7),
  neg = iso_sensitivity(0.95)
)

limits <- function(n) {
  list(lower = qbeta(0.025, 0:n, n:0 + 1), upper = qbeta(0.975, 0:n + 1, n:0))
}
met_by <- function(n, p, target) {
  sum(dbinom(0:n, n, p)[limits(n)$lower >= target])
}

narrow_by <- function(n, p) {
  sum(dbinom(0:n, n, p)[limits(n)$upper - limits(n)$lower <= 0.2])
}

test_that("a validation's size has exact power for the verdict of assess()", {
  plan <- cases_needed(
    given,
    expected = c(sensitivity = 0.98),
    prevalence = 0.1
  )
  power <- vapply(1:450, met_by, 0, 0.98, 0.95)
  expect_equal(plan$n_pos, max(which(power < 0.8)) + 1)
  expect_equal(plan$power, sum(dbinom(1:450, plan$n, 0.1) * power))
  verdict <- function(missed) {
    data <- data.frame(y = c(rep(TRUE, plan$n_pos), FALSE), s = 2)
    data$s[seq_len(missed)] <- -1
    rows <- tidy(assess(given, data, y))
    rows$verdict[rows$metric == "sensitivity"]
  }
  allowed <- sum(limits(plan$n_pos)$lower >= 0.95) - 1
  expect_equal(
    c(verdict(allowed), verdict(allowed + 1)),
    c("met", "inconclusive")
  )

  both <- c(sensitivity = 0.98, ppv = 0.8, share_pos = 0.05)
  plan <- cases_needed(given, expected = both, prevalence = 0.1)[1, ]
  misses <- 2 - met_by(plan$n_pos, 0.98, 0.95) - met_by(plan$n %/% 20, 0.8, 0.7)
  expect_true(misses < 0.2 && misses > 0.1)
})

test_that("a validation can be sized for the width of an interval", {
  for (p in c(0.9, 0.45)) {
    plan <- cases_needed(
      given,
      expected = c(specificity = p),
      width = 0.2,
      prevalence = 0.5,
      power = 0.9
    )
    power <- vapply(1:180, narrow_by, 0, p)
    expect_gte(plan$n_neg, max(which(power < 0.9)) + 1)
    expect_equal(
      plan$power,
      sum(dbinom(1:180, plan$n, 0.5) * power),
      tolerance = 1e-3
    )
    expect_lt(sum(dbinom(1:180, plan$n - 6, 0.5) * power), 0.9)
  }
})

test_that("every kind of rule can be validated", {
  power <- vapply(1:100, narrow_by, 0, 0.2)
  for (kind in every_kind()) {
    rule <- quietly(kind$make(kind$data))
    plan <- cases_needed(rule, expected = c(abstention = 0.2), width = 0.2)
    expect_equal(plan$n, max(which(power < 0.8)) + 1)
  }
  budget <- rule_max_abstention(pima_hull(), 0.3)
  plan <- cases_needed(budget, expected = c(abstention = 0.2))
  expect_gte(met_by(plan$n, 0.8, 0.7), 0.8)
  expect_match(plan$protocol, "abstention at most 30%")
})

test_that("a plan that cannot be made says why", {
  plan <- function(..., prevalence = 0.1) {
    cases_needed(given, prevalence = prevalence, ...)
  }
  expect_refusal(plan(), "should deliver")
  expect_refusal(plan(expected = 0.98), "should deliver")
  expect_refusal(plan(expected = c(sensitivity = 0.95)), "beat its target")
  expect_refusal(plan(expected = c(sensitivity = 0.95001)), "limit of")
  expect_refusal(plan(expected = c(npv = 0.99)), "no such target")
  expect_refusal(plan(expected = c(ppv = 0.8)), "`share_pos`")
  expect_refusal(
    plan(expected = c(sensitivity = 0.98), prevalence = NULL),
    "Give `prevalence`"
  )
  expect_refusal(plan(expected = c(ppv = 0.8), pos = 0.9), "`pos` is used only")
  expect_refusal(cases_needed(auc = 0.8, pos = 0.9), "`prevalence`")
  expect_refusal(
    cases_needed(auc = 0.5, pos = 0.9, prevalence = 0.1),
    "above 0.5"
  )
  expect_refusal(
    cases_needed(pima_hull(), 0.7, width = 0.1),
    "a rule to validate"
  )
  expect_refusal(
    cases_needed(pima_hull(), 0.7, of_best = 0.5, max_abstention = 0.5),
    "`of_best`"
  )
})

test_that("a validation's zones hold no more of a class than the study", {
  rule <- rule_reliable(pima_hull(), iso_ppv(0.7), iso_npv(0.9))
  plan <- function(rule, prevalence, ...) {
    cases_needed(rule, expected = c(...), prevalence = prevalence)
  }
  expect_refusal(plan(rule, 0.02, ppv = 0.8), "positives.*only 2.0%")
  expect_refusal(plan(rule, 0.02, npv = 0.95), "positives.*only 2.0%")
  expect_refusal(plan(rule, 0.98, npv = 0.95), "negatives.*only 2.0%")
  expect_refusal(plan(given, 0.1, ppv = 0.8, share_pos = 0.5), "are 40.0%")
  # The rule would find all the positives, and miss 2% of them too.
  all_found <- c(ppv = 0.8, share_pos = 0.125)
  expect_match(plan(given, 0.1, all_found)$protocol, "About 12.5% are")
  expect_refusal(plan(given, 0.1, all_found, sensitivity = 0.98), "are 10.2%")

  data <- MASS::Pima.te
  rates <- tapply(predict(rule, data) == "Yes", data$type, mean)
  share <- sum(rates * c(0.6, 0.4))
  found <- plan(rule, 0.4, ppv = 0.8)
  expect_equal(found$n, plan(given, 0.4, ppv = 0.8, share_pos = share)$n)
  expect_match(
    found$protocol,
    sprintf("About %.1f%% are expected in \"Yes\", going by", 100 * share)
  )
})

test_that("a rule from clusters or weights gets no binomial plan", {
  data <- transform(MASS::Pima.te, id = seq_len(332) %/% 4, w = 1 + npreg / 7)
  plan <- function(...) {
    hull <- roc_hull(data, type, glu, "Yes", ...)
    rule <- rule_reliable(hull, neg = iso_sensitivity(0.95))
    cases_needed(rule, expected = c(sensitivity = 0.98), prevalence = 0.1)
  }
  expect_refusal(plan(cluster = id), "clusters or weights")
  expect_refusal(plan(weights = w, frequency = FALSE), "clusters or weights")
  advised <- cases_needed(
    given,
    expected = c(sensitivity = 0.98),
    prevalence = 0.1
  )
  expect_equal(advised$n, plan()$n)
})

test_that("a validation's paragraph gives the source of its abstention", {
  text <- function(rule, ...) cases_needed(rule, ..., width = 0.2)$protocol
  rule <- rule_reliable(pima_hull(), rates$pos, rates$neg)
  expect_match(
    text(rule, expected = c(sensitivity = 0.9)),
    "44.3% are expected unclassified, going by .* independent cases.$"
  )
  expect_no_match(text(rule, expected = c(abstention = 0.3)), "are expected")
  single <- rule_cutoff(pima_hull(), rates$neg)
  expect_no_match(text(single, expected = c(sensitivity = 0.9)), "are expected")
})

test_that("a design's paragraph says all that set its size", {
  text <- function(...) cases_needed(...)$protocol[[1]]
  expect_match(
    text(pima_hull(), neg = rates$neg, of_best = 0, step = 5),
    "90%, in some zone, however small.*multiples of 5"
  )
  expect_match(
    text(pima_hull(), 0.6, skew = 1),
    "cohort with a prevalence of 32.83%.*skew ratio is 1"
  )
  both <- roc_hull(MASS::Pima.te, type, c(glu, bmi), "Yes")
  expect_match(
    text(both, iso_ppv(0.5), prevalence = 0.1, joint = TRUE),
    "mix of classes \\(32.8% \"Yes\"\\).*2 rules jointly"
  )
  assumed <- function(...) text(auc = 0.95, ..., prevalence = 0.4)
  expect_no_match(assumed(neg = rates$neg), "own prevalence")
  expect_match(assumed(neg = iso_npv(0.8)), "own prevalence")
  expect_refusal(assumed(neg = rates$neg, step = 5), "only with a pilot")
})
