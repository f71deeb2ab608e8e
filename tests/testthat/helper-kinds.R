# Each kind has its `data`, and a function that `make`s its rule from them.
every_kind <- function() {
  withr::local_seed(1)
  about <- data.frame(site = c("x", "y"), month = rep(1:3, each = 400))
  labels <- c("plain", "it's", "b\u00f6se <b>", "a{b}")
  classes <- cbind(many_classes(1200, digits = 1, labels = labels), about)
  classes$grade <- ordered(classes$sure)
  classes$doubt <- 1 - classes$sure
  stages <- cbind(two_stages(1200, 1, c(1.5, 2.2)), about)
  stages <- transform(
    stages,
    truth = stages$ill,
    grade = ordered(round(stages$cheap)),
    low = -stages$dear
  )
  kind <- function(data, make) list(data = data, make = make)
  list(
    two_class = kind(stages, function(data) {
      rule_reliable(roc_hull(data, "truth", "dear"), 0.9, 0.9)
    }),
    chow = kind(classes, function(data) {
      rule <- rule_chow(0.3, labels = labels)
      if (!inherits(data, "grouped_df")) {
        rule
      } else {
        c(strict = rule, lax = rule_chow(0.5, labels = labels))
      }
    }),
    precision = kind(classes, function(data) {
      rule_selective(
        data,
        "truth",
        !!labels,
        c(0.75, plain = NA),
        confidence = 0.8
      )
    }),
    accuracy = kind(classes, function(data) {
      rule_selective(
        data,
        "truth",
        prediction = "label",
        score = "doubt",
        accuracy = 0.85,
        step = 0.05,
        direction = "lower"
      )
    }),
    graded = kind(classes, function(data) {
      rule_selective(
        data,
        "truth",
        prediction = "label",
        score = "grade",
        precision = 0.85
      )
    }),
    logical = kind(
      transform(stages, call = stages$dear > 1, sure = abs(stages$dear - 1)),
      function(data) {
        rule_selective(
          data,
          "truth",
          prediction = "call",
          score = "sure",
          precision = 0.9
        )
      }
    ),
    cascade = kind(stages, function(data) {
      rate_cascade(data, confidence = 0.8, price = c(1, 9), cost_abstain = 50)
    }),
    priced = kind(transform(stages, amount = 1:1200 / 20), function(data) {
      hull <- roc_hull(data, "truth", "low", direction = "lower")
      rule_min_cost(hull, 2, cost_fp = 9, cost_fn = ~ 1 + amount)
    }),
    graded_priced = kind(transform(stages, fee = 1:3), function(data) {
      rule_min_cost(roc_hull(data, "truth", "grade"), ~fee, NULL, 9, 12)
    }),
    chain = kind(stages, function(data) {
      chain_rules(
        first = rule_reliable(roc_hull(data, "truth", "grade"), 0.8, 0.9),
        rule_manual(NULL, -1.5, -1, score = "low", direction = "lower"),
        price = c(1, 9)
      )
    }),
    chain_of_classes = kind(classes, function(data) {
      stage <- function(cases, confidence) {
        rule_selective(cases, "truth", !!labels, NULL, 0.75, confidence)
      }
      first <- function(cases, confidence) {
        rule_selective(
          cases,
          "truth",
          NULL,
          NULL,
          0.8,
          confidence,
          "label",
          "grade"
        )
      }
      withr::with_seed(
        1,
        chain_rules(a = first, b = stage, data = data, confidence = 0.6)
      )
    }),
    graded_cascade = kind(stages, function(data) {
      directions <- c(grade = "higher", low = "lower")
      rule_cascade(
        data,
        "truth",
        c("grade", "low"),
        0.9,
        0.95,
        direction = directions,
        prevalence = 0.3,
        step = c(NA, 0.25)
      )
    })
  )
}

for_every_rule <- function(check) {
  testthat::skip_if_not_installed("dplyr")
  kinds <- every_kind()
  for (name in names(kinds)) {
    data <- kinds[[name]]$data
    check(quietly(kinds[[name]]$make(data)), data, name)
    check(quietly(kinds[[name]]$make(by_site(data))), data, paste(name, "set"))
  }
}

decisions_in <- function(data) {
  lapply(data[grep("^[.](decision|stage)", names(data))], as.character)
}

# A rule as 0.2.0 made it, with design scores for thresholds.
on_scores <- function(rule) {
  branches <- branches_of(rule)
  branches$threshold <- ifelse(branches$upper, branches$above, branches$below)
  with_branches(rule, branches)
}

as_float <- function(x) {
  readBin(writeBin(x, raw(), size = 4), 0, length(x), size = 4)
}
