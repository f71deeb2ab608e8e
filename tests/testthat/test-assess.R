pima_rule <- function(...) {
  hull <- roc_hull(MASS::Pima.tr, "type", "glu", positive = "Yes")
  rule_reliable(hull, ...)
}

row_of <- function(assessment, metric) {
  table <- tidy(assessment)
  unlist(
    table[table$metric == metric, c("estimate", "lower", "upper")],
    use.names = FALSE
  )
}

test_that("on the design data it repeats the rule's own figures", {
  for (randomize in c(FALSE, TRUE)) {
    rule <- pima_rule(
      0.6,
      0.93,
      prevalence = 0.2,
      cost_fn = 2,
      randomize = randomize
    )
    checked <- assess(rule, MASS::Pima.tr)
    shared <- setdiff(names(glance(checked)), "n_dropped")
    expect_equal(glance(checked)[shared], glance(rule)[shared])
    expect_match(printed(checked), "flatter the rule")
  }
})

test_that("exact intervals are binom.test()'s", {
  rule <- pima_rule(0.7, iso_sensitivity(0.9))
  checked <- assess(rule, MASS::Pima.te, level = 0.9)
  n <- glance(checked)
  expect_equal(
    unname(counts_of(checked)),
    c(table(predict(rule, MASS::Pima.te), MASS::Pima.te$type))[c(
      4,
      1,
      2,
      5,
      6,
      3
    )]
  )
  exact <- function(k, n) c(k / n, binom.test(k, n, conf.level = 0.9)$conf.int)
  expect_equal(row_of(checked, "precision_pos"), exact(n$tp, n$tp + n$fp))
  expect_equal(row_of(checked, "sensitivity"), exact(109 - n$fn, 109))
  expect_equal(row_of(checked, "abstention"), exact(n$up + n$un, 332))
  expect_equal(
    row_of(checked, "accuracy"),
    exact(n$tp + n$tn, 332 - n$up - n$un)
  )
  expect_equal(tidy(checked)$target[1:3], c(0.7, 0.9, NA))
  expect_equal(
    tidy(checked)$met[1:2],
    tidy(checked)$estimate[1:2] >= c(0.7, 0.9)
  )
})

test_that("a stated prevalence reweights, and its intervals cover", {
  withr::local_seed(1)
  hull <- hull_of(normal_sample(2000))
  rule <- rule_reliable(
    hull,
    iso_f(0.55, 0.5),
    iso_likelihood_ratio(0.1),
    prevalence = 0.1
  )
  a <- glance(rule)$threshold_pos
  b <- glance(rule)$threshold_neg
  y <- 1 - pnorm(c(a, b), 2)
  x <- 1 - pnorm(c(a, b))
  truth <- c(
    f_pos = table_metric(iso_f(1, 0.5), "pos", x[1], y[1], 9),
    likelihood_ratio_neg = (1 - y[2]) / (1 - x[2]),
    precision_pos = y[1] / (y[1] + 9 * x[1]),
    abstention = 0.1 * diff(y) + 0.9 * diff(x)
  )
  covered <- replicate(100, {
    table <- tidy(assess(
      rule,
      normal_sample(400, prevalence = 0.5),
      level = 0.9
    ))
    table <- table[match(names(truth), table$metric), ]
    table$lower <= truth & truth <= table$upper
  })
  expect_true(all(rowMeans(covered) >= 0.85))
  expect_lt(mean(covered), 0.99)
})

test_that("frequencies count as cases, and other weights do not", {
  data <- transform(MASS::Pima.te, w = 10)
  rule <- pima_rule(0.7, 0.9)
  counted <- assess(rule, data, weights = w, frequency = TRUE)
  expect_equal(tidy(counted), tidy(assess(rule, data[rep(1:332, 10), ])))
  weighted <- assess(rule, data, weights = w)
  expect_equal(
    row_of(weighted, "sensitivity"),
    row_of(assess(rule, data), "sensitivity")
  )
  expect_true(all(tidy(weighted)$method == "approximate"))

  rule <- rule_reliable(roc_hull(data, type, glu, "Yes", weights = w), 0.7, 0.9)
  expect_equal(sum(counts_of(assess(rule, data))), 3320)
  expect_refusal(assess(rule, MASS::Pima.te), "weighted by `w`")
  expect_equal(sum(counts_of(assess(rule, MASS::Pima.te, weights = NULL))), 332)
})

test_that("a group with one class is assessed as far as it can be", {
  skip_if_not_installed("dplyr")
  data <- dplyr::group_by(transform(MASS::Pima.te, g = type), g)
  expect_silent(checked <- assess(pima_rule(0.7, 0.9), data))
  summary <- glance(checked)
  expect_equal(summary$precision_pos, c(0, 1))
  expect_equal(is.na(summary$sensitivity), c(TRUE, FALSE))
  expect_false(anyNA(summary$abstention))
  stated <- assess(pima_rule(0.5, 0.9, prevalence = 0.2), data)
  expect_identical(glance(stated)$precision_pos, c(NA_real_, NA_real_))
  expect_match(printed(stated), "one class")
  expect_draws(autoplot(stated))
  expect_setequal(ggplot2::layer_data(autoplot(stated), 4)$label, "not defined")
})

test_that("new data are checked as the design data are", {
  rule <- pima_rule(0.7, 0.9)
  data <- data.frame(type = c("Yes", "No"), glu = c(150, NA))
  expect_refusal(assess(rule, data), "na_rm")
  expect_equal(glance(assess(rule, data, na_rm = TRUE))$n_dropped, 1)
  expect_refusal(assess(rule, transform(data, type = "yes")), "mean \"Yes\"")
  expect_refusal(assess(rule, data[0, ]), "no rows")
  expect_refusal(assess(rule, data, level = 95), "write 0.95")
  expect_refusal(assess(pima_hull(), data), "result of `rule_reliable")
  from_vectors <- rule_reliable(roc_hull_vec(0:1, 1:2), 1, 1)
  expect_refusal(assess(from_vectors, data), "with `truth`")
})

test_that("a class that is never answered gets no verdict", {
  data <- ranked_sample("-++--")
  rule <- quietly(rule_reliable(hull_of(data), iso_specificity(1), 0.5))
  expect_equal(tidy(assess(rule, data))$met[1:2], c(NA, TRUE))
})

test_that("a change of prevalence is pointed out", {
  rule <- pima_rule(0.7, 0.9)
  rare <- MASS::Pima.te[MASS::Pima.te$type == "No" | 1:332 < 60, ]
  expect_match(
    printed(assess(rule, rare)),
    "differs from the design data's 34.0%"
  )
  expect_equal(glance(assess(rule, rare, prevalence = 0.34))$prevalence, 0.34)
})

test_that("rules by group are assessed within further groups", {
  skip_if_not_installed("dplyr")
  data <- transform(MASS::Pima.te, old = age > 30, heavy = bmi > 33)
  hulls <- roc_hull(dplyr::group_by(data, old), type, glu, "Yes")
  rules <- rule_reliable(hulls, 0.7, 0.85)
  found <- glance(assess(rules, dplyr::group_by(data, old, heavy)))
  decided <- transform(
    data,
    hit = type == "Yes" & predict(rules, data) == "Yes"
  )
  expected <- stats::aggregate(hit ~ heavy + old, decided, sum)
  expect_equal(found$old, expected$old)
  expect_equal(found$heavy, expected$heavy)
  expect_equal(found$tp, expected$hit)
})

# Scores of 3 are called positive, of 2 abstained on, and of 1 called negative.
graded_rule <- function(...) {
  rule_reliable(hull_of(segment_sample(c(0, 50, 500), c(500, 50, 0))), ...)
}

test_that("a verdict needs the whole interval", {
  verdicts <- function(wrong, ...) {
    data <- segment_sample(c(wrong, 10, 50), c(590 - wrong, 10, 0))
    rows <- tidy(assess(graded_rule(0.97, 0.97), data, ...))
    list(rows$met[[1]], rows$verdict[[1]])
  }
  expect_equal(verdicts(5), list(TRUE, "met"))
  expect_equal(verdicts(15), list(TRUE, "inconclusive"))
  expect_equal(verdicts(19), list(FALSE, "inconclusive"))
  expect_equal(verdicts(30), list(FALSE, "missed"))
  expect_equal(verdicts(22, level = 0.5), list(FALSE, "missed"))

  # For these, less is better.
  data <- segment_sample(c(5, 100, 500), c(500, 100, 5))
  verdict_of <- function(rule, metric) {
    rows <- tidy(assess(rule, data))
    rows$verdict[rows$metric == metric]
  }
  rule <- graded_rule(neg = iso_likelihood_ratio(0.05))
  expect_equal(verdict_of(rule, "likelihood_ratio_neg"), "met")
  budget <- rule_max_abstention(
    hull_of(segment_sample(c(0, 50, 500), c(500, 50, 0))),
    0.1
  )
  expect_equal(verdict_of(budget, "abstention"), "missed")
  expect_equal(verdict_of(budget, "accuracy"), NA_character_)
})

test_that("each zone has its share, risk and likelihood ratio", {
  data <- segment_sample(c(6, 25, 89), c(52, 17, 11))
  rows <- tidy(assess(graded_rule(0.97, 0.97), data))
  of <- function(ids) rows[match(ids, rows$metric), ]
  zones <- c("pos", "abstain", "neg")
  shares <- of(c("share_pos", "abstention", "share_neg"))
  expect_equal(shares$numerator, c(58, 42, 100))
  expect_equal(shares$denominator, rep(200, 3))
  expect_equal(of(paste0("risk_", zones))$estimate, c(52 / 58, 17 / 42, 0.11))
  expect_equal(
    of(paste0("likelihood_ratio_", zones))$estimate,
    (c(52, 17, 11) / 80) / (c(6, 25, 89) / 120)
  )
  stated <- tidy(assess(graded_rule(0.97, 0.97), data, prevalence = 0.1))
  has_counts <- stated$metric[!is.na(stated$numerator)]
  expect_setequal(
    has_counts,
    c(rate_ids, "observed_prevalence")
  )
})

test_that("a zone without errors has an unbounded likelihood ratio", {
  data <- segment_sample(c(0, 25, 89), c(52, 17, 0))
  checked <- assess(graded_rule(0.97, 0.97), data)
  positive <- row_of(checked, "likelihood_ratio_pos")
  expect_equal(positive[c(1, 3)], c(Inf, Inf))
  # A little below what the exact limit of the false positive rate alone gives.
  share <- positive[[2]] / (52 / 69 / qbeta(0.975, 1, 114))
  expect_true(share > 0.9 && share < 1)
  expect_equal(row_of(checked, "likelihood_ratio_neg")[1:2], c(0, 0))
})

test_that("cut-offs fixed beforehand are not said to be flattered", {
  manual <- assess(rule_manual(pima_hull(), 140, 100), MASS::Pima.te)
  expect_equal(counts_of(manual), counts_of(rule_manual(pima_hull(), 140, 100)))
  expect_false(grepl("flatter|hold", printed(manual)))
})

test_that("a sum of weights is not called cases", {
  skip_if_not_installed("dplyr")
  data <- transform(MASS::Pima.te, w = 10, old = age > 30)
  text <- printed(assess(pima_rule(0.7, 0.9), data, weights = w))
  expect_match(text, "332 rows, weighted to 3,320")
  grouped <- assess(
    pima_rule(0.7, 0.9),
    dplyr::group_by(data, old),
    weights = w
  )
  expect_match(printed(grouped), "old +Weight")
})

test_that("the size of the weights does not matter", {
  data <- transform(MASS::Pima.te, w = age)
  limits <- function(scale, ...) {
    data$w <- data$w * scale
    tidy(assess(pima_rule(0.7, 0.9), data, weights = w, ...))[2:4]
  }
  for (scale in c(1e-250, 1e250)) {
    expect_equal(limits(scale), limits(1))
    expect_equal(limits(scale, cluster = npreg), limits(1, cluster = npreg))
  }
})

test_that("copies of a row within its cluster add nothing", {
  data <- transform(MASS::Pima.te, id = seq_along(glu))
  rule <- pima_rule(0.7, 0.9)
  once <- tidy(assess(rule, data, cluster = id))
  copied <- assess(rule, data[rep(1:332, 5), ], cluster = id)
  expect_equal(tidy(copied)[2:4], once[2:4])
  expect_equal(once[2:4], tidy(assess(rule, data))[2:4], tolerance = 0.01)
  expect_true(all(once$method == "approximate"))
  expect_match(printed(copied), "1,660 rows in 332 clusters")

  hull <- roc_hull(data, type, glu, "Yes", cluster = id)
  recalled <- assess(rule_manual(hull, 140, 100), data[rep(1:332, 5), ])
  expect_match(printed(recalled), "332 clusters")
})

test_that("the overall rows are those of all groups together", {
  skip_if_not_installed("dplyr")
  data <- transform(MASS::Pima.te, old = age > 30)
  by_age <- dplyr::group_by(data, old)
  rule <- pima_rule(0.7, 0.9)
  # These clusters reach across the groups.
  checked <- assess(rule, by_age, cluster = npreg)
  rows <- tidy(checked, overall = TRUE)
  expect_equal(
    rows[rows$overall, -(1:2)],
    tidy(assess(rule, data, cluster = npreg))
  )
  expect_equal(rows[!rows$overall, -2], tidy(checked))
  expect_equal(glance(checked, overall = TRUE)$old, c(FALSE, TRUE, NA))
  expect_match(printed(checked, n = 1), "Overall +332")
  expect_refusal(tidy(checked, overall = NA), "overall")

  rules <- rule_reliable(roc_hull(by_age, type, c(glu, bmi), "Yes"), 0.6, 0.85)
  pathway <- glance(assess(rules, data), overall = TRUE)
  expect_equal(pathway$model[pathway$overall], c("glu", "bmi"))
  hits <- predict(rules, data) == "Yes" & data$type == "Yes"
  expect_equal(pathway$tp[pathway$overall], unname(colSums(hits)))
})

test_that("each group can have its own prevalence", {
  skip_if_not_installed("dplyr")
  data <- dplyr::group_by(transform(MASS::Pima.te, old = age > 30), old)
  rule <- pima_rule(0.5, 0.95, prevalence = 0.1)
  observed <- glance(assess(rule, data, prevalence = "observed"))
  expect_equal(observed$npv, observed$tn / (observed$tn + observed$fn))
  given <- c(`TRUE` = 0.3, `FALSE` = 0.2)
  expect_equal(
    glance(assess(rule, data, prevalence = given))$prevalence,
    c(0.2, 0.3)
  )
  expect_refusal(assess(rule, data, prevalence = "own"), "observed")
})

audit_sample <- function() {
  data <- segment_sample(c(100, 300, 5000), c(900, 200, 100))
  data$chance <- c(0.02, 1, 0.1)[data$s]
  place <- stats::ave(data$s, data$s, data$y, FUN = seq_along)
  data$y[place %% (1 / data$chance) != 0] <- NA
  data
}

test_that("an audit's labels stand for their zones", {
  rule <- graded_rule(0.97, 0.97)
  data <- audit_sample()
  checked <- expect_silent(assess(rule, data, labelled_prob = chance))
  whole <- assess(rule, segment_sample(c(100, 300, 5000), c(900, 200, 100)))
  expect_equal(glance(checked), glance(whole))
  expect_equal(row_of(checked, "abstention"), row_of(whole, "abstention"))
  expect_equal(row_of(checked, "ppv")[2:3], c(binom.test(90, 100)$conf.int))
  expect_match(printed(checked), "6,600 cases, 702 labels")

  data$chance[data$s == 3] <- 0.5
  expect_warning(
    scaled <- assess(rule, data, labelled_prob = chance),
    "100 labels, where `labelled_prob` implies about 500"
  )
  expect_equal(glance(scaled), glance(whole))
})

test_that("labels that are missing by design are not dropped", {
  rule <- graded_rule(0.97, 0.97)
  data <- audit_sample()
  expect_refusal(assess(rule, data), "labelled_prob")
  expect_error(
    assess(rule, data, na_rm = TRUE),
    "labelled_prob",
    class = "isoroc_labels_uneven"
  )
  even <- segment_sample(c(100, 300, 5000), c(900, 200, 100))
  even$y[c(TRUE, FALSE)] <- NA
  expect_silent(assess(rule, even, na_rm = TRUE))
})

test_that("what needs the labels of a zone that has none is unknown", {
  rule <- graded_rule(0.97, 0.97)
  known <- function(data, ...) {
    rows <- tidy(assess(rule, data, labelled_prob = chance, ...))
    rows$metric[!is.na(rows$estimate)]
  }
  shares <- c("share_pos", "share_neg", "abstention")
  data <- audit_sample()
  expect_setequal(known(data[c("s", "chance")]), shares)
  expect_setequal(known(transform(data, y = NA), prevalence = 0.1), shares)
  unlabelled <- assess(rule, transform(data, y = NA), labelled_prob = chance)
  expect_equal(glance(unlabelled)$abstention, 500 / 6600)

  data[data$s == 3, c("y", "chance")] <- list(NA, 0)
  expect_refusal(known(data), 'zone "TRUE" can never be labelled')
  data$chance[data$s == 3] <- 0.001
  expect_setequal(
    known(data),
    c(shares, "precision_neg", "npv", "risk_neg", "risk_abstain")
  )
})

test_that("chances of a label are checked", {
  rule <- graded_rule(0.97, 0.97)
  refused <- function(chance, pattern) {
    data <- audit_sample()
    data$chance <- chance
    expect_refusal(assess(rule, data, labelled_prob = chance), pattern)
  }
  data <- audit_sample()
  refused(5, "write 0.05")
  refused("0.1", "chances from 0 to 1")
  refused(0, "is 0 for a row that has a label")
  refused(replace(data$chance, 1, 0), "can never be labelled")
  refused(replace(data$chance, 1, NA), "na_rm")
})

test_that("a database counts an audit, and clusters, as R does", {
  con <- local_connection()
  data <- transform(
    audit_sample(),
    w = 1 + seq_along(s) %% 3,
    id = seq_along(s) %% 70
  )
  table <- upload(con, data)
  rule <- graded_rule(0.97, 0.97)
  for (cluster in list(NULL, "id")) {
    rows <- lapply(list(data, table), function(x) {
      tidy(assess(
        rule,
        x,
        weights = w,
        labelled_prob = chance,
        cluster = !!cluster
      ))
    })
    expect_equal(rows[[2]], rows[[1]])
  }
  blind <- assess(rule, dplyr::select(table, s, chance), labelled_prob = chance)
  expect_equal(glance(blind)$abstention, 500 / 6600)
})

test_that("many classes take weights, clusters and audits as two do", {
  data <- three_classes(300)
  data$w <- 1 + seq_len(300) %% 4
  data$id <- seq_len(300) %% 60
  rule <- rule_chow(0.3, labels = c("a", "b", "c"))
  decided <- predict(rule, data)
  data$chance <- ifelse(decided == "abstain", 1, 0.5)
  data$truth[decided != "abstain" & seq_len(300) %% 2 == 0] <- NA
  # The same rows, as a problem of "a" against the rest.
  two <- transform(data, y = truth == "a", s = c(3, 1, 1, 2)[decided])
  many <- assess(rule, data, truth, weights = w, labelled_prob = chance)
  few <- assess(
    graded_rule(0.97, 0.97),
    two,
    weights = w,
    labelled_prob = chance
  )
  expect_equal(
    row_of(many, "precision_a"),
    row_of(few, "ppv"),
    tolerance = 0.01
  )
  expect_equal(
    row_of(many, "abstention"),
    row_of(few, "abstention"),
    tolerance = 0.01
  )

  data <- transform(three_classes(300), id = 1:300)
  once <- assess(rule, data, truth, cluster = id)
  twice <- assess(rule, rbind(data, data), truth, cluster = id)
  expect_equal(tidy(twice)[2:4], tidy(once)[2:4])
})

test_that("a thousand classes get exact limits and a short printout", {
  withr::local_seed(1)
  labels <- sprintf("k%d", 1:1000)
  zone <- sample(1001L, 20000, replace = TRUE)
  class <- ifelse(
    runif(20000) < 0.8 & zone <= 1000,
    zone,
    sample(1000L, 20000, TRUE)
  )
  count <- list(
    rules = list(rule_chow(0.3, labels = labels)),
    merged = merge_rows(list(zone = zone, class = class)),
    sample = new_sample(),
    expected = FALSE,
    n_dropped = 0
  )
  checked <- new_assessment(count, 0.95)
  for (k in c(1, 500, 1000)) {
    test <- binom.test(sum(zone == k & class == k), sum(zone == k))
    expect_equal(
      row_of(checked, paste0("precision_k", k)),
      unname(c(test$estimate, test$conf.int))
    )
  }
  expect_lt(length(format(checked)), 30)
})

test_that("every target of a side, and a budget beside them, gets its row", {
  rule <- pima_rule(
    list(iso_ppv(0.6), iso_f(0.5)),
    list(iso_npv(0.9), iso_sensitivity(0.95)),
    cost_fn = 2
  )
  rows <- tidy(assess(rule, MASS::Pima.tr))
  expect_equal(
    rows$metric[1:4],
    c("ppv", "f_pos", "npv", "sensitivity")
  )
  expect_equal(rows$estimate[1:4], tidy(rule, "targets")$delivered)
  expect_equal(which(rows$met), 1:4)
  expect_equal(anyDuplicated(rows$metric), 0)

  budget <- rule_max_abstention(pima_hull(), 0.5, pos = 0.7)
  rows <- tidy(assess(budget, MASS::Pima.te))
  judged <- rows[!is.na(rows$verdict), ]
  expect_equal(judged$metric, c("precision_pos", "abstention"))
  expect_equal(judged$target, c(0.7, 0.5))
})

test_that("a set of cut-offs prints their sensitivity and specificity", {
  skip_if_not_installed("dplyr")
  new <- study(500, seed = 2)
  hull <- study_hull()
  for (rule in list(rule_cutoff(hull, iso_ppv(0.8)), rule_manual(hull, 1, 1))) {
    text <- printed(assess(rule, by_site(new)))
    rates <- 100 * glance(assess(rule, new))[c("sensitivity", "specificity")]
    expect_match(
      text,
      sprintf("Overall .*%.1f%% +%.1f%%", rates[[1]], rates[[2]])
    )
    expect_false(grepl("abstention", text))
  }
})

test_that("whoever asks for the observed prevalence gets no advice on it", {
  rule <- rule_reliable(study_hull(), 0.9, 0.9)
  new <- study(500, seed = 2)
  new <- new[new$status == "well" | new$fold == 1, ]
  expect_match(printed(assess(rule, new)), "`prevalence`")
  own <- printed(assess(rule, new, prevalence = "observed"))
  expect_false(grepl("`prevalence", own))
})

test_that("a set of unlike rules prints no sparse column", {
  hull <- study_hull()
  rules <- c(
    reliable = rule_reliable(hull, 0.9, 0.9),
    youden = rule_cutoff(hull, "youden"),
    costs = rule_min_cost(hull, 0.2),
    staged = rule_cascade(
      study(),
      status,
      c(weak, marker),
      0.9,
      0.9,
      positive = "ill"
    )
  )
  assessed <- assess(rules, study(500, seed = 2))
  lines <- format(assessed)
  expect_false(any(grepl(" -( |$)", lines)))
  rates <- glance(assessed[1:3])[
    c("sensitivity", "specificity", "ppv", "npv", "abstention")
  ]
  for (i in 1:3) {
    cells <- paste(sprintf("%.1f%%", 100 * unlist(rates[i, ])), collapse = " +")
    expect_match(
      lines,
      paste0(names(rules)[[i]], " +499 +", cells),
      all = FALSE
    )
  }
})
