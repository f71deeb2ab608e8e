skip_if_not_installed("jsonlite")

saved <- function(rule, frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".json", .local_envir = frame)
  write_rule(rule, path)
  path
}

test_that("every kind of rule reads back the same", {
  withr::local_seed(1)
  labels <- c("gu\u00e9ri \"<b>\"", "\\n")
  data <- transform(
    normal_sample(500),
    y = labels[2 - y],
    p = plogis(s),
    grade = cut(-s, 6, ordered_result = TRUE)
  )
  data$s[1:2] <- c(Inf, NA)
  hull <- roc_hull(data, y, s, labels[[1]], na_rm = TRUE)
  rules <- quietly(list(
    rule_reliable(
      hull,
      iso_f(0.8, 0.5),
      iso_m_estimate(0.9, m = 3),
      cost_fp = 1 / 3
    ),
    rule_reliable(
      hull,
      0.99,
      iso_likelihood_ratio(0.3),
      confidence = 0.9,
      prevalence = 0.1
    ),
    rule_reliable(hull, 0.95, 0.95, skew = 2, randomize = TRUE),
    rule_reliable(roc_hull(data, y, grade, labels[[1]], "lower"), 0.9, 0.9),
    rule_manual(hull, Inf, NA),
    rule_min_cost(hull, c(0.1, 0.2), benefit_tp = 1),
    rule_max_abstention(hull, 0.2, confidence = 0.9),
    rule_max_cost(hull, 0.001, confidence = 0.9),
    rule_chow(0.1, hull = roc_hull(data, y, p, labels[[1]]))
  ))
  for (rule in rules) {
    path <- saved(rule)
    again <- read_rule(path)
    expect_lt(file.size(path), 2500)
    expect_identical(again$zones, rule$zones)
    expect_identical(glance(again), glance(rule))
    # Without the design scores, thresholds are shown in full.
    rule$gaps <- NULL
    expect_identical(format(again), format(rule))
    expect_identical(
      format(assess(again, data, na_rm = TRUE)),
      format(assess(rule, data, na_rm = TRUE))
    )
  }
  expect_identical(
    format(read_rule(saved(rule_chow(0.1)))),
    format(rule_chow(0.1))
  )
  expect_draws(autoplot(again))
  expect_refusal(autoplot(again, "scores"), "saveRDS")
})

test_that("any double survives", {
  withr::local_seed(2)
  for (x in c(
    5e-324,
    .Machine$double.xmax,
    2^53 + 2,
    2^31,
    rnorm(40) * 10^sample(-300:300, 40)
  )) {
    expect_identical(
      glance(read_rule(saved(rule_manual(h1(), x, NA))))$threshold_pos,
      x
    )
  }
})

fixture <- test_path("fixtures", "rule-v1.json")

read_text <- function(text, prefix = raw(), encoding = "UTF-8") {
  path <- withr::local_tempfile()
  writeBin(c(prefix, iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]]), path)
  read_rule(path)
}

test_that("what was stored in version 1 still opens", {
  stored <- readRDS(test_path("fixtures", "objects-v1.rds"))
  for (rule in list(read_rule(fixture), stored$rule)) {
    expect_equal(
      as.character(predict(rule, c(60, 130, 190))),
      c("No", "abstain", "Yes")
    )
    expect_equal(counts_of(assess(rule, MASS::Pima.te)), counts_of(rule))
    expect_match(printed(rule), "90% confidence")
  }
  # The bounds have changed since, so a new rule need not be the stored one.
  certify <- function(hull) {
    glance(rule_reliable(hull, 0.65, iso_sensitivity(0.85), confidence = 0.9))
  }
  expect_equal(certify(stored$hull), certify(pima_hull()))
  expect_equal(
    vapply(stored, function(result) capture.output(result)[[1]], ""),
    c(
      hull = "ROC hull of glu",
      rule = "Certified rule (design data: 332 cases)",
      rules = "A set of 2: least-cost rules",
      assessment = "Assessment of a rule on glu (200 cases)",
      curve = "A set of 2: cost curves",
      band = "Cost of prediction (20 cases)",
      tradeoff = "Trade-off between targets and abstention for glu (332 cases)",
      dominance = paste(
        "The abstention curve against the original hull,",
        "on the design data"
      )
    )
  )
  for (result in stored) {
    expect_s3_class(tidy(result), "tbl_df")
    expect_draws(autoplot(result))
  }
})

test_that("binned hulls that were stored in version 1 give the same rules", {
  for (file in c("binned-v1.rds", "sorted-v1.rds")) {
    stored <- readRDS(test_path("fixtures", file))
    summary <- glance(stored$hull)
    expect_equal(summary[names(stored$summary)], stored$summary)
    expect_identical(is.na(summary$abstention_bound), file == "binned-v1.rds")
    expect_match(printed(stored$hull), "counted in bins")
    curve <- tradeoff_curve(stored$hull, 0.8, 0.8, confidence = c(NA, 0.9))
    # The counts pin the cuts, within which thresholds are now short.
    cuts <- !startsWith(names(stored$rules), "threshold_")
    expect_equal(tidy(curve)[1, cuts], stored$rules[1, cuts])
    # The bounds have changed since, and may certify other cuts.
    expect_equal(tidy(curve)$attained, stored$rules$attained)
  }
})

test_that("a file that was saved again reads the same", {
  text <- paste(readLines(fixture), collapse = "\r\n")
  rule <- read_rule(fixture)
  expect_identical(read_text(text, as.raw(c(0xef, 0xbb, 0xbf))), rule)
  expect_identical(read_text(text, as.raw(c(0xff, 0xfe)), "UTF-16LE"), rule)
  reverse <- function(x) if (is.null(names(x))) x else lapply(rev(x), reverse)
  shuffled <- jsonlite::toJSON(
    reverse(jsonlite::parse_json(text)),
    auto_unbox = TRUE,
    null = "null",
    digits = NA
  )
  expect_identical(format(read_text(shuffled)), format(rule))
})

test_that("a damaged, oversized or newer file is refused", {
  text <- paste(readLines(fixture), collapse = "\n")
  refused <- function(from, to, pattern) {
    expect_refusal(read_text(sub(from, to, text)), pattern)
  }
  refused("\"version\": 1", "\"version\": 4", "newer isoroc")
  refused("\"version\": 1", "\"version\": 0", "ever existed")
  refused("\"higher\"", "1", "`direction` must be a string")
  refused("\"No\"", "\"Yes\"", "same label")
  refused("isoroc-rule", "other", "not a rule file")
  refused("\"higher\"", "\"up\"", "`direction`")
  refused("\"higher\"", "\"lower\"", "wrong order")
  refused(
    "\"threshold\": [0-9]+",
    "\"threshold\": \"high\"",
    "`zones.pos.threshold` must be a number"
  )
  refused("\"threshold\": [0-9]+", "\"threshold\": 190", "must equal")
  refused("\"threshold\"", "\"treshold\"", "keys threshold")
  refused("\"tp\": ", "\"tp\": 1, \"tp\": ", "keys tp")
  refused(
    "\"version\"",
    "\"note\": 1, \"version\"",
    "It must.*without \"note\""
  )
  refused("\"value\": 0.65", "\"value\": 65", "`value`")
  refused("\"chance\": 1", "\"chance\": 1.5", "above 0 and at most 1")
  refused("\"chance\": 1", "\"chance\": null", "`zones.pos.chance` must be")
  refused("\"cost_fp\": 1", "\"cost_fp\": \"Inf\"", "must be finite")
  refused("\"tp\": ", "\"tp\": -", "counts.tp` must.*at least 0")
  for (size in c(0, 50, 500)) {
    expect_refusal(read_text(substr(text, 1, size)), "Cannot read")
  }
  expect_refusal(read_text(strrep("[", 1e5)), "too deeply")
  expect_refusal(read_text(strrep(" ", 2.1e7)), "20 MB")
  expect_refusal(
    read_rule(test_path("fixtures", "objects-v1.rds")),
    "Cannot read"
  )
  expect_refusal(read_rule(tempfile()), "no file")
})

test_that("a failed write leaves what was there", {
  skip_on_cran()
  folder <- withr::local_tempdir()
  path <- file.path(folder, "rule.json")
  file.copy(fixture, path)
  huge <- rule_manual(roc_hull_vec(c("a", strrep("b", 2.1e7)), 2:1, "a"), 2, 1)
  expect_refusal(write_rule(huge, path), "20 MB")
  expect_refusal(write_rule(read_rule(path), folder), "Cannot write")
  expect_refusal(
    write_rule(read_rule(path), file.path(path, "inside")),
    "Cannot write"
  )
  expect_identical(readLines(path), readLines(fixture))
  expect_equal(list.files(folder, all.files = TRUE, no.. = TRUE), "rule.json")
})

test_that("a write follows a link, and keeps the file's permissions", {
  skip_on_os("windows")
  paths <- file.path(withr::local_tempdir(), c("rule.json", "current.json"))
  file.copy(fixture, paths[[1]])
  Sys.chmod(paths[[1]], "600")
  file.symlink(paths[[1]], paths[[2]])
  write_rule(rule_manual(h1(), 3, 1), paths[[2]])
  expect_equal(glance(read_rule(paths[[1]]))$threshold_pos, 3)
  expect_equal(format(file.mode(paths[[1]])), "600")
  expect_refusal(write_rule(read_rule(fixture), ""), "name of a file")
})

version_of <- function(rule) jsonlite::read_json(saved(rule))$version

test_that("every goal is written in the newest version, and reads back", {
  hull <- study_hull()
  hulls <- study_hull(c("marker", "weak"))
  rule_out <- list(iso_sensitivity(0.9), iso_npv(0.999), iso_f(0.5))
  first <- list(
    round_rule(rule_reliable(hull, 0.8, 0.8, confidence = 0.9)),
    rule_manual(NULL, 2.67, 1.3, strict = TRUE, neg = 0.9),
    rule_max_abstention(hull, 0.3, pos = 0.8)
  )
  second <- quietly(list(
    rule_reliable(hull, iso_ppv(0.8)),
    rule_reliable(hull, list(0.8, iso_f(0.7)), rule_out, confidence = 0.9),
    rule_reliable(hull, 0.8, step = 0.5),
    rule_max_abstention(hull, 0.01, pos = 0.95, neg = 0.95),
    rule_cutoff(hull, "youden"),
    pick_rule(rule_reliable(hulls, 0.7, confidence = 0.9)),
    pick_rule(rule_reliable(hulls, 0.7, confidence = 0.9, joint = TRUE)),
    rule_reliable(study_hull(cluster = "times"), 0.8)
  ))
  expect_equal(vapply(c(first, second), version_of, 0), rep(3, 11))
  for (rule in c(first, second)) {
    again <- read_rule(saved(rule))
    rule$gaps <- NULL
    expect_identical(format(again), format(rule))
    expect_identical(glance(again), glance(rule))
    expect_identical(tidy(again, "targets"), tidy(rule, "targets"))
  }
})

test_that("a set keeps its key, whatever the type", {
  data <- study()
  pair <- 1 + seq_len(nrow(data)) %% 2
  keys <- list(
    c("a \"b\" [", NA),
    factor(c("x", "y"), c("z", "y", "x"), ordered = TRUE),
    c(TRUE, NA),
    2:1,
    c(0.1 + 0.2, Inf),
    as.Date(c("2024-01-31", NA)),
    .POSIXct(c(1e9 + 0.25, 1e9), "Asia/Tokyo")
  )
  for (key in keys) {
    data$g <- key[pair]
    hulls <- study_hull(c("marker", "weak"), data = dplyr::group_by(data, g))
    rules <- rule_reliable(hulls, 0.6, 0.7)
    again <- read_rule(saved(rules))
    expect_identical(glance(again), glance(rules))
    expect_identical(predict(again, data), predict(rules, data))
  }
  text <- paste(readLines(saved(rules)), collapse = "\n")
  refused <- function(from, to, pattern) {
    expect_refusal(read_text(sub(from, to, text)), pattern)
  }
  refused("\"marker\", ", "", "a value for every member")
  refused("\"weak\", \"weak\"", "\"marker\", \"marker\"", "apart")
  refused("\"two_class\"", "\"other\"", "`members.1.kind`")
  refused("\"scale\": null,", "", "`members.1.scale` is missing")
})
