skip_on_cran()

# Where a rule's two thresholds lie on the curve of these cases.
threshold_ends <- function(rule, cases) {
  at <- glance(rule)
  above <- min(cases$s[cases$s > at$threshold_neg])
  roc_points(cases, c(at$threshold_pos, above))
}

answered <- function(rule, cases) {
  at <- glance(rule)
  cases[cases$s >= at$threshold_pos | cases$s <= at$threshold_neg, ]
}

# For each model, a rule that gives all three answers.
three_zone_rules <- function() rule_max_abstention(pima_hulls(), 0.4, 0.5)

expect_stretch <- function(lines, cases, from, to) {
  curve <- roc_points(cases)
  travelled <- rowSums(curve)
  part <- curve[travelled >= sum(from) & travelled <= sum(to), ]
  expect_line(lines, part$x, part$y, within = 0.001)
}

expect_rule_drawn <- function(view, rule, cases, panel = NULL) {
  line <- function(key, hue) marks(view, "line", key, panel, hue)
  ends <- threshold_ends(rule, cases)
  expect_roc_axes(view)
  expect_stretch(line("Yes", "warm"), cases, 0, ends[1, ])
  expect_stretch(line("abstain", "grey"), cases, ends[1, ], ends[2, ])
  expect_stretch(line("No", "cool"), cases, ends[2, ], 2)
  expect_marks(marks(view, "point", "Yes", panel), ends[1, ])
  expect_marks(marks(view, "point", "No", panel), ends[2, ])
  # Whoever retypes a label gets the rule's own answers.
  for (i in 1:2) {
    text <- marks(view, "text", c("Yes", "No")[[i]], panel)
    expect_marks(text, ends[i, ])
    at <- glance(rule)
    expect_identical(
      eval(str2lang(paste("s", text$label)), cases),
      list(cases$s >= at$threshold_pos, cases$s <= at$threshold_neg)[[i]]
    )
  }
}

test_that("a rule is its curve in three colours, with labelled thresholds", {
  for (rule in list(
    rule_reliable(pima_hull(), 0.8, 0.9),
    rule_min_cost(pima_hull(), 0.2),
    rule_manual(pima_hull(), 160, 90)
  )) {
    view <- look_at(autoplot(rule))
    expect_rule_drawn(view, rule, pima_cases())
    expect_setequal(view$legend, c("Answer", "Yes", "abstain", "No"))
    expect_length(unique(marks(view, "line")$stroke), 4)
    expect_match(view$notes, "Design data. Thresholds are of glu")
    said <- sprintf("Abstains on %.1f%%", 100 * glance(rule)$abstention)
    expect_match(view$notes, said)
  }
})

test_that("`show` adds the targets, the hull and the answered cases", {
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  view <- look_at(autoplot(rule, show = c("targets", "hull", "answered")))
  line <- function(key, ...) marks(view, "line", dashes = key, ...)
  expect_hull_line(line("Hull"), pima_cases())
  expect_hull_line(line("Answered cases only"), answered(rule, pima_cases()))
  pos <- line("Yes: precision at least 80%", hue = "warm")
  expect_line(pos, c(0, 109 / 223 / 4), 0:1)
  neg <- line("No: precision at least 90%", hue = "cool")
  expect_line(neg, 0:1, c(1 - 223 / 109 / 9, 1))
  expect_no_match(view$legend, "guarantee|cost-weighted")
  expect_refusal(autoplot(rule, show = "hul"), "`show` must be")
  expect_refusal(autoplot(rule, "pr", show = "answered"), "`show` must be")
  expect_refusal(autoplot(rule, "scores", show = "hull"), "used only with")
})

test_that("each rule of a set has its own panel", {
  rules <- three_zone_rules()
  view <- look_at(autoplot(rules))
  for (model in c("glu", "age")) {
    expect_rule_drawn(view, rules[[model]], pima_cases(model), model)
  }
})

test_that("several targets on a side, and a budget, are all shown", {
  targets <- list(iso_npv(0.8), iso_sensitivity(0.7))
  rule <- rule_max_abstention(pima_hull(), 0.3, neg = targets)
  view <- look_at(autoplot(rule, show = "targets"))
  line <- function(name) {
    key <- grep(name, view$legend, value = TRUE)
    marks(view, "line", dashes = key, hue = "cool")
  }
  expect_line(line("at least 80%"), 0:1, c(1 - 223 / 109 / 4, 1))
  expect_line(line("^sensitivity at least 70%"), 0:1, 0.7)
  expect_match(view$notes, "(budget: 30%)", fixed = TRUE)
})

test_that("a label's short threshold splits the scores as the rule does", {
  withr::local_seed(1)
  cases <- normal_sample(400)
  rule <- rule_reliable(hull_of(cases), 0.9, 0.9)
  labels <- marks(look_at(autoplot(rule)), "text")$label
  expect_lt(max(nchar(labels)), 12)
  said <- lapply(paste("s", labels), function(x) eval(str2lang(x), cases))
  answers <- predict(rule, cases$s)
  expect_identical(said, list(answers == "TRUE", answers == "FALSE"))
})

test_that("rules without design data show their zones along the score", {
  guideline <- rule_manual(
    threshold_pos = 140,
    threshold_neg = 100,
    strict = c(neg = TRUE),
    labels = c("Yes", "No"),
    score = "glu"
  )
  ours <- rule_manual(pima_hull(), 150, NA)
  view <- look_at(autoplot(c(ours = ours, guideline = guideline)))
  expect_identical(view$x, "glu")
  expect_marks(
    marks(view, "area"),
    panel = rep(c("guideline", "ours"), 3:2),
    fill = unname(view$keys$fill[c("No", "abstain", "Yes", "abstain", "Yes")]),
    xmin = c(-Inf, 100, 140, -Inf, 150),
    xmax = c(100, 140, Inf, 150, Inf)
  )
  expect_setequal(marks(view, "text")$label, c("< 100", ">= 140", ">= 150"))
})

test_that("a group with one class has a histogram, but no curve", {
  skip_if_not_installed("dplyr")
  data <- MASS::Pima.te
  data$site <- ifelse(data$type == "No" & data$age < 23, "school", "clinic")
  rules <- quietly(rule_reliable(
    roc_hull(dplyr::group_by(data, site), type, glu, positive = "Yes"),
    neg = 0.85
  ))
  view <- look_at(autoplot(rules))
  expect_match(view$notes, "only one class: site = school")
  expect_match(view$panels, "clinic")
  view <- look_at(autoplot(rules, "scores"))
  expect_match(view$panels, "school", all = FALSE)
  school <- data[data$site == "school", ]
  bars <- marks(look_at(autoplot(rules[["school"]], "scores")), "area", "No")
  expect_equal(
    sum(bars$ymax - bars$ymin),
    mean(predict(rules[["school"]], school) == "No")
  )
  expect_gt(nrow(marks(look_at(autoplot(rules[["school"]])), "area", "No")), 0)
})

test_that("costs tilt a target's line, and its name says so", {
  rule <- rule_reliable(pima_hull(), 0.8, cost_fn = 5)
  view <- look_at(autoplot(rule, show = "targets"))
  name <- grep("^Yes: .*cost-weighted", view$legend, value = TRUE)
  expect_line(marks(view, "line", dashes = name), c(0, 5 * 109 / 223 / 4), 0:1)
  expect_equal(nrow(marks(view, "point", hue = "cool")), 0)
})

test_that("a certified rule shows where it would lie without the guarantee", {
  withr::local_seed(1)
  cases <- normal_sample(600)
  rule <- rule_reliable(hull_of(cases), 0.9, 0.93, confidence = 0.9)
  plain <- rule_reliable(hull_of(cases), 0.9, 0.93)
  view <- look_at(autoplot(rule, show = "guarantee"))
  points <- marks(view, "point")
  hollow <- points$shape == view$keys$shape[["Without the guarantee"]]
  expect_marks(points[hollow, ], threshold_ends(plain, cases))
  expect_marks(points[!hollow, ], threshold_ends(rule, cases))
  shares <- 100 * c(glance(rule)$abstention, glance(plain)$abstention)
  said <- "Abstains on %.1f%% (uncertified: %.1f%%)"
  expect_match(view$notes, sprintf(said, shares[1], shares[2]), fixed = TRUE)
})

test_that("precision against recall is at the rule's prevalence", {
  cases <- pima_cases()
  rule <- rule_reliable(pima_hull(), 0.1, 0.997, prevalence = 0.01)
  view <- look_at(autoplot(rule, "pr", show = "targets"))
  expect_axes(view, "Recall (true positive rate)", "Precision")
  in_pr <- function(roc) {
    data.frame(x = roc$y, y = roc$y / (roc$y + 99 * roc$x))
  }
  expect_marks(marks(view, "point"), in_pr(threshold_ends(rule, cases)))
  expect_marks(marks(view, "horizontal"), yintercept = 0.01)
  lines <- marks(view, "line")
  curve <- lines[lines$linewidth == max(lines$linewidth), ]
  expect_lt(farthest(in_pr(roc_points(cases)[-1, ]), curve), 1e-9)
  target <- marks(view, "line", dashes = "Yes: precision at least 10%")
  expect_equal(range(target$y), c(0.1, 0.1))
  expect_error(look_at(autoplot(rule, "pr") + geom_isometric(0.5)), "ROC plot")
})

test_that("a randomised rule's thresholds lie where hull and target cross", {
  view <- look_at(autoplot(
    rule_reliable(pima_hull(), 0.8, 0.9, randomize = TRUE)
  ))
  pos <- marks(view, "point", hue = "warm")
  neg <- marks(view, "point", hue = "cool")
  expect_equal(109 * pos$y / (223 * pos$x), 4)
  expect_equal(223 * (1 - neg$x) / (109 * (1 - neg$y)), 9)
  hull <- upper_hull(roc_points(pima_cases()))
  part <- rbind(pos[c("x", "y")], hull, neg[c("x", "y")])
  part <- part[part$x >= pos$x & part$x <= neg$x, ]
  expect_line(marks(view, "line", "abstain"), part$x, part$y)
})

test_that("a rule from a file shows its three zones", {
  skip_if_not_installed("jsonlite")
  rule <- rule_reliable(pima_hull(), 0.8, 0.9)
  path <- withr::local_tempfile(fileext = ".json")
  write_rule(rule, path)
  view <- look_at(autoplot(read_rule(path)))
  corners <- rbind(0, threshold_ends(rule, pima_cases()), 1)
  for (i in 1:3) {
    line <- marks(view, "line", c("Yes", "abstain", "No")[[i]])
    expect_line(line, corners$x[i + 0:1], corners$y[i + 0:1])
  }
  expect_match(view$notes, "only these points")
})

test_that("Chow's rule shows the expected cost of each answer", {
  rule <- rule_chow(0.2, cost_fn = 4, labels = c("ill", "well"))
  view <- look_at(autoplot(rule))
  expect_axes(view, "Probability of ill", "Expected cost")
  expect_line(marks(view, "line", "ill", hue = "warm"), 0:1, c(1, 0))
  expect_line(marks(view, "line", "abstain", hue = "grey"), 0:1, 0.2)
  expect_line(marks(view, "line", "well", hue = "cool"), 0:1, c(0, 4))
  expect_marks(marks(view, "vertical"), xintercept = c(0.05, 0.8))
})

test_that("an abstention curve is the hull of the answered cases", {
  rules <- three_zone_rules()
  expect_curve <- function(view, model, panel = NULL) {
    cases <- pima_cases(model)
    rule <- rules[[model]]
    kept <- answered(rule, cases)
    expect_roc_axes(view)
    expect_hull_line(marks(view, "line", "Hull", panel), cases)
    expect_hull_line(marks(view, "line", "Answered cases only", panel), kept)
    expect_marks(
      marks(view, "point", panel = panel),
      roc_points(kept, glance(rule)$threshold_pos)
    )
    part <- marks(view, "line", "Abstention", panel)
    expect_marks(part[c(1, nrow(part)), ], threshold_ends(rule, cases))
  }
  expect_curve(look_at(autoplot(abstention_curve(rules[["glu"]]))), "glu")
  expect_curve(look_at(autoplot(dominance(rules[["glu"]]))), "glu")
  both <- look_at(autoplot(abstention_curve(rules)))
  expect_curve(both, "glu", "glu")
  expect_curve(both, "age", "age")
})

test_that("dominance shades where the curve is above and below the hull", {
  rules <- quietly(rule_reliable(pima_hulls(), 0.8, 0.9))
  view <- look_at(autoplot(dominance(rules)))
  expect_equal(
    hue_of(view$keys$fill[c("above", "equal", "below")]),
    c("cool", "grey", "warm")
  )
  ranges <- tidy(dominance(rules))
  for (own in split(ranges, ranges[c("model", "relation")], drop = TRUE)) {
    shaded <- marks(view, "area", own$relation[[1]], own$model[[1]])
    expect_marks(shaded, xmin = own$from, xmax = own$to)
  }
})

test_that("a classifier is drawn as its rule", {
  withr::local_seed(1)
  cases <- normal_sample(80)
  model <- fit_classifier(
    y ~ s,
    cases,
    function(hull) rule_min_cost(hull, 0.2),
    fit = fit_lda,
    folds = 2
  )
  at <- glance(model)
  view <- look_at(autoplot(model))
  expect_roc_axes(view)
  expect_marks(
    marks(view, "point"),
    x = c(at$fp, at$fp + at$un) / sum(!cases$y),
    y = c(at$tp, at$tp + at$up) / sum(cases$y)
  )
  expect_identical(look_at(autoplot(model, "scores"))$y, "Share of the class")
})
