skip_on_cran()

skip_if_not_installed("dplyr")

report_on <- function(...) render_report(..., path = NULL)

blocks_of <- function(report, type) {
  Filter(function(block) block$type == type, report)
}

# The first table whose caption has these words, with plain spaces.
table_of <- function(report, caption) {
  found <- Find(
    function(block) grepl(caption, block$caption, fixed = TRUE),
    blocks_of(report, "table")
  )
  lapply(found$columns, chartr, old = "\u00a0", new = " ")
}

flow_text <- function(report) blocks_of(report, "figure")[[1]]$plot$data$text

text_of <- function(report) {
  gsub("\\s+", " ", paste(format(report), collapse = " "))
}

exact <- function(x, n) {
  limits <- 100 * stats::binom.test(x, n)$conf.int
  sprintf("%.1f%% to %.1f%%", limits[[1]], limits[[2]])
}

test_that("the tables have each site's own counts and intervals", {
  new <- study(500, seed = 2)
  rule <- rule_manual(study_hull(), 1.5, 0.5, prevalence = 0.1)
  report <- report_on(rule, by_site(new))
  zones <- table_of(report, "and by site")
  measures <- table_of(report, "Accuracy by site")
  for (site in c("north", "south")) {
    own <- new[new$site == site, ]
    zone <- factor(1 + (own$marker < 1.5) + (own$marker <= 0.5))
    counts <- table(zone, own$status)
    rows <- match(site, zones$Site) + 0:2
    expect_equal(zones$`Truly ill`[rows], as.character(counts[, "ill"]))
    expect_equal(zones$`Truly well`[rows], as.character(counts[, "well"]))

    npv <- which(measures$Measure == "NPV")
    npv <- npv[npv > match(site, measures$Site)][[1]]
    expect_equal(measures$Prevalence[npv + 0:1], c("10%", "observed"))
    missed <- prop.table(counts, 2)[3, ] * c(0.1, 0.9)
    expect_equal(
      measures$Estimate[[npv]],
      sprintf("%.1f%%", 100 * missed[["well"]] / sum(missed))
    )
    seen <- c(counts[3, "well"], sum(counts[3, ]))
    expect_equal(measures$`n/N`[[npv + 1]], paste(seen, collapse = "/"))
    expect_equal(
      measures$`95% interval`[[npv + 1]],
      exact(seen[[1]], seen[[2]])
    )
  }
})

test_that("the AUC is that of the new cases", {
  skip_if_not_installed("pROC")
  new <- study(500, seed = 2)
  rule <- rule_manual(study_hull("low", direction = "lower"), -1.5, -0.5)
  peer <- pROC::auc(new$status, new$marker, direction = ">", quiet = TRUE)
  limits <- confint(roc_hull(new, status, marker, rule$about$classes$pos))
  expect_match(
    text_of(report_on(rule, new)),
    sprintf(
      "AUC of low was %.3f (%.3f to %.3f)",
      peer[[1]],
      limits[[1]],
      limits[[2]]
    ),
    fixed = TRUE
  )
})

test_that("the flow diagram accounts for every row", {
  new <- study(500, seed = 2)
  new$status[c(3, 7)] <- NA
  new$site[101:110] <- "east"
  rules <- rule_manual(
    study_hull("gappy", na_rm = TRUE, data = by_site()),
    1.5,
    0.5
  )
  expect_warning(
    report <- report_on(rules, new, na_rm = TRUE, exclusions = c(Refused = 11)),
    "no member for site = east"
  )
  used <- new[new$site != "east" & !is.na(new$status) & !is.na(new$gappy), ]
  zone <- 1 + (used$gappy < 1.5) + (used$gappy <= 0.5)
  counts <- table(zone, used$status)
  lacking <- new$gappy[new$site != "east" & is.na(new$status)]
  lacking <- tabulate(1 + (lacking < 1.5) + (lacking <= 0.5), 3)
  expect_equal(
    chartr("\n", " ", flow_text(report)),
    c(
      "Considered 510 cases",
      "Excluded: 11 Refused: 11",
      "Eligible 499 cases",
      paste(
        "Excluded for a missing value: 4 (status: 2, gappy: 3)",
        "No result for their group, or no weight: 10"
      ),
      "Analysed 485 cases",
      paste0(c("ill: ", "abstain: ", "well: "), rowSums(counts)),
      paste("Verified:", rowSums(counts), "Unverified and excluded:", lacking),
      sprintf("Truly ill: %d Truly well: %d", counts[, 1], counts[, 2])
    )
  )
})

test_that("rules by group have the result of the whole pathway", {
  new <- study(500, seed = 2)
  rules <- rule_reliable(study_hull(data = by_site()), 0.9, 0.95)
  counts <- table(predict(rules, new), new$status)[
    c("ill", "abstain", "well"),
  ]
  zones <- table_of(report_on(rules, new), "the whole pathway")
  expect_null(zones[["Threshold"]])
  expect_equal(zones$`Truly ill`, as.character(counts[, "ill"]))
  expect_equal(zones$`Truly well`, as.character(counts[, "well"]))
})

every_report <- function() {
  withr::local_seed(1)
  data <- study()
  new <- study(500, seed = 2)
  hull <- study_hull()
  hulls <- study_hull(c("marker", "weak"))
  reliable <- function(hull) rule_reliable(hull, 0.9, 0.95)
  validate <- function(f, score, ...) {
    f(data, "status", !!score, reliable, positive = "ill", ...)
  }
  quietly(list(
    report_on(reliable(hull), by_site(new), weights = "w"),
    report_on(reliable(hulls), by_site(new)),
    report_on(reliable(study_hull("grade")), new[new$status == "ill", ]),
    report_on(reliable(study_hull("prob")), new, prevalence = 0.1),
    report_on(rule_reliable(hull, 0.999, 0.8, confidence = 0.9), new),
    report_on(
      rule_reliable(study_hull("coarse"), 0.9, 0.95, randomize = TRUE),
      new
    ),
    report_on(rule_min_cost(hulls, 0.2, cost_fn = 3), new),
    report_on(rule_max_abstention(hull, 0.2), new, cluster = "fold"),
    report_on(rule_max_cost(hull, 0.001, confidence = 0.9), new),
    report_on(
      fit_classifier(
        status ~ marker,
        data,
        reliable,
        fit_lda,
        positive = "ill"
      ),
      new
    ),
    report_on(reliable(hull), validate(cross_validate, "marker", folds = 3)),
    report_on(validate(cross_validate, c("marker", "weak"), folds = 3)),
    report_on(validate(bootstrap_rule, c("marker", "weak"), times = 20)),
    report_on(cost_curve(hulls)),
    report_on(cost_difference(
      data,
      "status",
      "marker",
      "weak",
      "ill",
      times = 200
    ))
  ))
}

test_that("every report is fit to print", {
  for (report in every_report()) {
    text <- text_of(report)
    talk <- "[a-z]\\(\\)|`|A set of|!!|\\bNA\\b|NaN|NULL"
    expect_equal(regmatches(text, regexpr(talk, text)), character())

    prose <- unlist(lapply(blocks_of(report, "paragraph"), `[[`, "text"))
    prose <- paste(prose, collapse = " ")
    for (type in c("Table", "Figure")) {
      blocks <- blocks_of(report, tolower(type))
      numbers <- vapply(blocks, `[[`, "", "number")
      expect_equal(numbers, sprintf("%s %d", type, seq_along(blocks)))
      expect_true(all(vapply(numbers, grepl, NA, prose, fixed = TRUE)))
      expect_equal(anyDuplicated(lapply(blocks, `[[`, "caption")), 0)
    }

    cited <- regmatches(prose, gregexpr("[(][A-Z][^()]*, [0-9]{4}[)]", prose))[[
      1
    ]]
    authors <- unique(sub("^[(](\\w+).*", "\\1", cited))
    listed <- sub(".*# References", "", text)
    expect_true(all(vapply(authors, grepl, NA, listed)))
  }
})

test_that("a printed threshold splits the new cases as the rule does", {
  design <- data.frame(y = c(0, 0, 1, 1), s = c(0.1, 0.21, 0.5837, 0.9))
  rule <- rule_reliable(roc_hull(design, y, s), 0.99, 0.99)
  new <- data.frame(y = rep_len(0:1, 201), s = 400:600 / 1000)
  report <- report_on(rule, new)
  shown <- table_of(report, "The results of the rule")$Threshold[[1]]
  expect_equal(eval(str2lang(paste("new$s", shown))), predict(rule, new) == "1")
  expect_match(text_of(report), paste("if s", shown), fixed = TRUE)
})

test_that("each site has pROC's AUCs, and their paired difference", {
  new <- study(500, seed = 2)
  rules <- rule_cutoff(study_hull(c("marker", "weak")))
  report <- report_on(rules, by_site(new))
  own <- table_of(report, "For weak: Accuracy by site")
  paired <- table_of(report, "Paired differences by site")
  for (i in 1:2) {
    site <- new[new$site == c("north", "south")[[i]], ]
    limits <- confint(roc_hull(
      site,
      status,
      weak,
      rules[[1]]$about$classes$pos
    ))
    expect_equal(
      own$`95% interval`[own$Measure == "AUC"][[i]],
      sprintf("%.3f to %.3f", limits[[1]], limits[[2]])
    )
    rows <- tidy(compare_rules(rules, site))
    limits <- rows[rows$metric == "auc", c("lower", "upper")]
    expect_equal(
      paired$`95% interval`[paired$Measure == "AUC"][[i]],
      sprintf("%+.3f to %+.3f", limits[[1]], limits[[2]])
    )
  }
})

test_that("groups with different scores have no AUC together", {
  rule_for <- function(site, score) {
    at <- data.frame(site, at = 1)
    labels <- c(pos = "ill", neg = "well")
    rule_manual(NULL, at, at, labels = labels, score = !!score)
  }
  rules <- c(rule_for("north", "marker"), rule_for("south", "weak"))
  report <- report_on(rules, study(), truth = status)
  auc <- function(caption) {
    with(table_of(report, caption), Estimate[Measure == "AUC"])
  }
  expect_equal(auc("accuracy of the whole pathway"), "-")
  expect_match(auc("Accuracy by site"), "^0[.]")
})

test_that("the characteristics are those of the analysed cases", {
  new <- transform(study(500, seed = 2), day = as.Date("2020-01-01") + 1:499)
  new$status[1:5] <- NA
  new$noise[5:9] <- NA
  used <- new[rep(6:499, new$times[6:499]), ]
  ill <- used[used$status == "ill", ]
  quartiles <- signif(quantile(ill$noise, 1:3 / 4, na.rm = TRUE, type = 2), 3)
  share <- function(x) sprintf("%d (%.1f%%)", sum(x), 100 * mean(x))
  rule <- rule_manual(study_hull(), 1.5, 0.5)
  described <- function(data, ...) {
    columns <- c("noise", "site", "day")
    report <- report_on(rule, data, ..., characteristics = !!columns)
    table_of(report, "in the analysis")
  }
  table <- described(
    by_site(new),
    na_rm = TRUE,
    weights = times,
    frequency = TRUE
  )
  expect_equal(table, described(used))
  expect_equal(
    table$`Truly ill`,
    c(
      format(nrow(ill)),
      sprintf("%s (%s to %s)", quartiles[[2]], quartiles[[1]], quartiles[[3]]),
      format(sum(is.na(ill$noise))),
      share(ill$site == "north"),
      share(ill$site == "south"),
      paste(range(ill$day), collapse = " to ")
    )
  )
  expect_equal(table$All[[3]], format(sum(is.na(used$noise))))

  # A row that lacks one score is in neither marker's cohort.
  cohort <- rbind(used, transform(used[1, ], weak = NA))
  cohort <- cohort[c("status", "site", "marker", "weak")]
  boot <- bootstrap_rule(
    cohort,
    status,
    c(marker, weak),
    rule_cutoff,
    20,
    positive = "ill",
    na_rm = TRUE
  )
  report <- report_on(boot, characteristics = cohort)
  expect_equal(table_of(report, "in the analysis")$All[2:3], table$All[4:5])
  expect_refusal(report_on(boot, characteristics = cohort[-1, ]), "other rows")
  expect_refusal(report_on(boot, characteristics = site), "data frame of its")
  report <- report_on(rule, cbind(used, pay = 9e6), characteristics = pay)
  expect_match(
    table_of(report, "in the analysis")$All,
    "^9,000,000 ",
    all = FALSE
  )
  used$id <- as.character(seq_len(nrow(used)))
  expect_refusal(report_on(rule, used, characteristics = id), "limit of 30")
  report <- report_on(
    rule,
    cbind(used, p = 1),
    labelled_prob = p,
    characteristics = site
  )
  expect_equal(table_of(report, "in the analysis")$All[2:3], table$All[4:5])
})

test_that("the author's paragraphs stand in their places", {
  details <- list(
    adverse_events = "None.",
    timing = "At most a day.",
    sample_size = "We planned 500.\n\nOne withdrew.",
    participants = "Consecutive adults."
  )
  rule <- rule_manual(study_hull(), 1.5, 0.5)
  boot <- bootstrap_rule(study(), status, marker, rule_cutoff, 20, 0.9, "ill")
  for (report in list(
    report_on(rule, study(), details = details),
    report_on(boot, details = unlist(details))
  )) {
    expect_match(
      text_of(report),
      paste0(
        "^# Methods ## Study design and participants Consecutive adults.*",
        "## Sample size We planned 500. One withdrew. # Results.*",
        "## Time between the tests At most a day.*## Adverse events None"
      )
    )
  }
  expect_refusal(
    report_on(boot, details = c(size = "500")),
    "timing.*not .size"
  )
  expect_refusal(report_on(boot, details = "500"), "name")
})

test_that("a table too wide for a page may break within its intervals", {
  lines_of <- function(n) {
    cells <- rep(list(unbroken("10.0% to 20.0%")), n)
    markdown_table(rlang::set_names(cells, letters[seq_len(n)]), 0)
  }
  expect_match(unescape(lines_of(3)[[3]]), "10.0%\u00a0to")
  expect_match(unescape(lines_of(8)[[3]]), "10.0% to")
})
