# Writes rule files of every kind, with rows and predict()'s decisions for them,
# for check.py.
#
# Usage: Rscript tools/reader/check.R FOLDER

library(isoroc)
folder <- commandArgs(trailingOnly = TRUE)[[1]]
for (part in file.path(folder, c("rules", "cases"))) {
  unlink(part, recursive = TRUE)
  dir.create(part, recursive = TRUE)
}
rule_path <- function(name) file.path(folder, "rules", paste0(name, ".json"))

# Doubles keep every digit. Python's JSON has infinities and NaN.
as_column <- function(x) {
  if (inherits(x, c("factor", "Date", "integer64"))) {
    return(I(as.character(x)))
  }
  if (!is.double(x)) {
    return(I(x))
  }
  text <- sub("Inf", "Infinity", sprintf("%.17g", as.double(x)))
  text[text == "NA"] <- "null"
  structure(paste0("[", toString(text), "]"), class = "json")
}

as_decisions <- function(decided, model = NULL) {
  list(
    model = model,
    labels = as_column(decided),
    abstains = I(decided %in% "no answer")
  )
}

write_cases <- function(name, rule, rows, new_data = rows) {
  set.seed(1)
  u <- runif(nrow(rows))
  set.seed(1)
  # Rows of a group without a rule are there on purpose, and give a warning.
  decided <- suppressWarnings(
    predict(rule, new_data, abstain_label = "no answer")
  )
  decisions <- if (is.data.frame(decided)) {
    unname(Map(as_decisions, decided, names(decided)))
  } else {
    list(as_decisions(decided))
  }
  jsonlite::write_json(
    list(
      rows = lapply(rows, as_column),
      u = as_column(u),
      decisions = decisions
    ),
    file.path(folder, "cases", paste0(name, ".json")),
    auto_unbox = TRUE,
    null = "null",
    na = "null",
    json_verbatim = TRUE
  )
}

write_both <- function(name, rule, rows, ...) {
  suppressMessages(write_rule(rule, rule_path(name)))
  write_cases(name, rule, rows, ...)
}

# The numbers themselves, and a hair to each side.
around <- function(x) {
  c(x, x * (1 + 2^-52), x * (1 - 2^-52), -Inf, Inf, NA, NaN)
}

# To the design rows come rows in which one column is missing, infinite or a
# hair off, or rounded, so that it hits the short thresholds.
with_edges <- function(data, columns, extremes = c(-Inf, Inf)) {
  edges <- lapply(columns, function(column) {
    rows <- data[1:120, ]
    x <- rows[[column]]
    if (is.double(x) && length(extremes)) {
      x <- x * (1 + c(-1, 1) * 2^-52)
      x[21:40] <- extremes
    }
    x[1:20] <- NA
    rows[[column]] <- x
    if (is.double(x) && length(extremes)) {
      for (digits in 1:2) {
        rows <- rbind(rows, replace(data, column, round(data[column], digits)))
      }
    }
    rows
  })
  do.call(rbind, c(list(data), edges))
}

# Two classes ------------------------------------------------------------------

set.seed(1)
n <- 600
labels <- c("b\u00f6se \"<b>\"", "abstain", "Inf", "it's \\ {x}\n")
ill <- rep(c(TRUE, FALSE), n / 2)
two <- data.frame(
  truth = ifelse(ill, labels[[1]], labels[[2]]),
  fine = rnorm(n, 2.5 * ill),
  coarse = round(rnorm(n, 2 * ill)),
  low = -round(rnorm(n, 2 * ill)) / 3,
  site = rep(c("x", "y"), each = n / 2),
  patient = rep(seq_len(n / 2), each = 2)
)
two$grade <- ordered(two$coarse)
levels(two$grade) <- rev(letters)[seq_len(nlevels(two$grade))]
two$flag <- two$fine > 1
two$amount <- seq_len(n) %% 41
rows <- with_edges(two, c("fine", "coarse", "low", "grade", "flag"))
# A set draws member by member, which is then the order of the rows.
rows <- rows[order(rows$site), ]

hull <- function(score, ..., data = two) {
  roc_hull(data, "truth", !!score, positive = labels[[1]], ...)
}
lower <- hull("low", direction = "lower")
cascade <- function(score, ..., data = two) {
  rule_cascade(data, "truth", !!score, ..., positive = labels[[1]])
}
by_site <- dplyr::group_by(two, site)

rules <- list(
  reliable = rule_reliable(hull("fine"), 0.95, 0.95),
  clustered = rule_reliable(hull("fine", cluster = "patient"), 0.95, 0.95),
  cutoff = rule_cutoff(hull("fine"), "youden"),
  lower = rule_reliable(lower, 0.9, 0.9),
  one_sided = rule_reliable(hull("fine"), neg = 0.95),
  ordinal = rule_reliable(hull("grade"), 0.9, 0.9),
  logical_score = rule_cutoff(hull("flag"), "youden"),
  randomised = rule_reliable(hull("coarse"), 0.9, 0.9, randomize = TRUE),
  randomised_lower = rule_reliable(lower, 0.9, 0.9, randomize = TRUE),
  randomised_narrow = rule_max_abstention(lower, 0.05, randomize = TRUE),
  randomised_top = rule_reliable(
    hull("flag"),
    iso_specificity(0.95),
    iso_sensitivity(0.99),
    randomize = TRUE
  ),
  randomised_set = rule_reliable(
    hull("coarse", data = by_site),
    0.9,
    0.9,
    randomize = TRUE
  ),
  models = rule_reliable(hull(c("fine", "grade")), 0.9, 0.9),
  models_by_site = rule_reliable(
    hull(c("fine", "coarse"), data = by_site),
    0.9,
    0.9
  )[-1],
  cascade = cascade(c("coarse", "fine"), 0.95, 0.95),
  cascade_mixed = cascade(
    c("grade", "low", "fine"),
    0.97,
    0.97,
    direction = c(grade = "higher", low = "lower", fine = "higher")
  ),
  cascade_priced = cascade(
    c("low", "fine"),
    neg = 0.97,
    direction = c(low = "lower", fine = "higher"),
    price = c(1, 20),
    cost_abstain = 50
  ),
  cascade_certified = cascade(c("coarse", "fine"), 0.9, 0.9, confidence = 0.8),
  cascade_step = cascade(c("coarse", "fine"), 0.95, 0.95, step = c(NA, 0.1)),
  cascade_beside_rule = c(
    cascade(c("coarse", "fine"), 0.95, 0.95),
    rule_reliable(hull("fine"), 0.95, 0.95)
  ),
  cascade_set = cascade(c("coarse", "fine"), 0.95, 0.95, data = by_site),
  priced = rule_min_cost(hull("fine"), 2, NULL, 9, ~amount),
  priced_lower = rule_min_cost(lower, ~ 1 + amount / 20, 0.3, ~amount, 10, 1),
  priced_ordinal = rule_min_cost(hull("grade"), c(1, 2), NULL, 9, ~amount),
  chain = chain_rules(
    rule_reliable(hull("grade"), 0.95, 0.95),
    rule_min_cost(lower, 1, NULL, 9, ~amount),
    rule_reliable(hull("fine"), 0.95, 0.95)
  )
)
for (name in names(rules)) {
  write_both(name, rules[[name]], rows)
}

# These designs send on all that they do not answer, so one is narrowed here.
file <- jsonlite::read_json(rule_path("cascade_mixed"))
file$stages[[1]]$passes <- list(low = 4, high = 7)
file$stages[[2]]$passes <- list(low = -0.5, high = 0)
path <- rule_path("cascade_narrow")
jsonlite::write_json(file, path, auto_unbox = TRUE, null = "null", digits = NA)
write_cases("cascade_narrow", read_rule(path), rows)

manual <- function(pos, neg, ...) {
  rule_manual(threshold_pos = pos, threshold_neg = neg, ...)
}
rules <- list(
  strict = manual(1.3, 0, strict = TRUE),
  strict_lower = manual(0, 1.3, strict = TRUE, direction = "lower"),
  touching = manual(1.3, 1.3),
  infinite = manual(Inf, -Inf),
  always = manual(-Inf, NA)
)
scores <- c(around(c(0, 0.5, 1.3)), -2^-1074, 2^-1074)
for (name in names(rules)) {
  write_both(name, rules[[name]], data.frame(score = scores), scores)
}

chances <- expand.grid(score = c(0:20 / 20, NA), amount = 0:20)
for (scale in c("probability", "odds", "likelihood_ratio")) {
  rule <- rule_chow(2, 10, ~amount, scale = scale, prevalence = 0.8)
  rule$about$columns$score <- "score"
  write_both(paste0("priced_", scale), rule, chances)
}

# Keys: the last value of each has no rule -------------------------------------

keys <- list(
  text = c(labels, "NA", "", NA, "other"),
  factor = factor(c("b", "a", NA, "c")),
  ordered = ordered(c("b", "a", NA, "c")),
  logical = c(TRUE, NA, FALSE),
  integer = c(-1L, 0L, NA, 7L),
  number = c(0.1 + 0.2, 1, -Inf, Inf, NA, NaN, 0.3),
  integer64 = bit64::as.integer64(
    c("9007199254740993", "-1", NA, "9007199254740992")
  ),
  date = as.Date(c("2024-01-31", "1969-12-31", NA, "2024-02-01")),
  time = .POSIXct(c(1706659200.25, -1, NA, 1706659200), tz = "Asia/Tokyo")
)
for (type in names(keys)) {
  key <- keys[[type]]
  members <- seq_len(length(key) - 1)
  rule <- manual(
    data.frame(key = key[members], threshold = members),
    0,
    score = "x"
  )
  grid <- expand.grid(key = seq_along(key), x = c(0, seq_along(key), NA))
  grid$key <- key[grid$key]
  write_both(paste0("key_", type), rule, grid)
}

grid <- expand.grid(a = c("x", "y", NA), b = 1:2, x = 0:4)
two_keys <- data.frame(grid[c(1, 3, 5), 1:2], threshold = 1:3)
write_both("two_keys", manual(two_keys, 0, score = "x"), grid)

# Many classes -----------------------------------------------------------------

# Tenths make ties, between classes and with abstaining.
truth <- rep_len(seq_along(labels), n)
tenths <- vapply(
  truth,
  function(class) rmultinom(1, 10, 1 + 1.5 * (seq_along(labels) == class)),
  numeric(4)
)
many <- stats::setNames(data.frame(t(tenths) / 10), labels)
many$truth <- factor(labels[truth], labels)
many$label <- labels[apply(tenths, 2, which.max)]
many$sure <- apply(tenths, 2, max) / 10
many$doubt <- 1 - many$sure
many$grade <- ordered(many$sure)
many$site <- two$site

selective <- function(..., data = many) rule_selective(data, "truth", ...)
predicted <- function(score, ...) {
  selective(prediction = "label", score = !!score, ...)
}
costs <- matrix(
  c(0, 1, 2, 3, 4, 0, 1, 1, 1, 2, 0, 1, 3, 1, 1, 0),
  nrow = 4,
  dimnames = list(labels, labels)
)
rules <- list(
  precision = selective(!!labels, c(0.8, abstain = NA)),
  accuracy = selective(!!labels, accuracy = 0.8, confidence = 0.8),
  selective_set = selective(!!labels, 0.8, data = dplyr::group_by(many, site)),
  chow = rule_chow(0.6, labels = labels),
  chow_costs = rule_chow(c(0.2, 0.4, 0.6, 0.8), costs = costs),
  chow_tiny = rule_chow(1e-14, costs = 1e-14 * costs),
  chow_set = c(
    strict = rule_chow(0.3, labels = labels),
    lax = rule_chow(0.7, labels = labels)
  )
)
every_split <- function(parts) {
  grid <- expand.grid(rep(list(0:parts), 4))
  grid <- stats::setNames(grid[rowSums(grid) == parts, ] / parts, labels)
  grid$site <- rep_len(c("x", "y"), nrow(grid))
  with_edges(grid, labels[1:2], extremes = NULL)
}
rows <- every_split(10)
# Rounded probabilities need not sum to 1.
rounded <- rows
rounded[[labels[[4]]]] <- rounded[[labels[[4]]]] + 0.0005
rows <- rbind(rows, rounded)
for (name in names(rules)) {
  write_both(name, rules[[name]], rows)
}

# A relative tolerance is none at a cost of 0, so these rows add up exactly.
benefits <- rule_chow(0, costs = costs - diag(c(0, 1, 1, 2)))
write_both("chow_benefits", benefits, every_split(8))

rules <- list(
  doubt = predicted("doubt", precision = 0.85, direction = "lower"),
  graded = predicted("grade", precision = 0.85),
  selective_models = predicted(c("sure", "grade"), accuracy = 0.85)
)
rules$chain_of_classes <- chain_rules(
  predicted("grade", precision = 0.95),
  predicted("sure", accuracy = 0.8)
)
rows <- with_edges(many, c("label", "sure", "doubt", "grade"))
rows$label[1:20] <- "unlisted"
for (name in names(rules)) {
  write_both(name, rules[[name]], rows)
}

calls <- data.frame(truth = ill, label = two$flag, sure = abs(two$fine - 1))
write_both(
  "logical_labels",
  predicted("sure", precision = 0.95, data = calls),
  with_edges(calls, c("label", "sure"))
)

# Files as they were released --------------------------------------------------

fixtures <- "tests/testthat/fixtures"
two_class <- c("reliable*", "manual*", "max_*", "min_*", "chow*", "cutoff*")
released <- Sys.glob(file.path(
  fixtures,
  c("rule-v1.json", paste0("*/", two_class, ".json"))
))
stopifnot(length(released) > 0)
for (path in released) {
  stem <- tools::file_path_sans_ext(basename(path))
  name <- paste("released", basename(dirname(path)), stem, sep = "_")
  file.copy(path, rule_path(name))
  file <- jsonlite::read_json(path, simplifyVector = TRUE)
  bounds <- as.double(unlist(lapply(file$zones, `[`, c("threshold", "sure"))))
  scores <- if (is.null(file$levels)) {
    around(c(rep(bounds, 10), mean(bounds)))
  } else {
    ordered(c(file$levels, NA), file$levels)
  }
  if (!is.null(file$scale)) {
    scores <- pmin(pmax(scores, 0), if (file$scale == "probability") 1 else Inf)
  }
  rows <- data.frame(scores)
  names(rows) <- c(file$columns$score, "score")[[1]]
  rule <- read_rule(path)
  write_cases(name, rule, rows, scores)
  write_both(sub("released", "rewritten", name), rule, rows, scores)
}
