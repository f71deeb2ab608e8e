# Writes tests/testthat/fixtures/VERSION/: a result of every kind, a file of
# every kind of rule and set, and what the package answered about each. Run it
# once, from the root, with the release installed that names the folder.
library(isoroc)
helper <- new.env()
source("tests/testthat/helper-stored.R", helper)

folder <- file.path("tests/testthat/fixtures", packageVersion("isoroc"))
if (dir.exists(folder)) {
  stop(folder, " exists, and fixtures are never written again.")
}

draw_cases <- function(n) {
  ill <- runif(n) < 0.4
  a <- round(rnorm(n) + 2 * ill, 1)
  kind <- sample(3, n, replace = TRUE)
  odds <- exp(matrix(rnorm(3 * n), n) + 2 * outer(kind, 1:3, "=="))
  shares <- round(odds / rowSums(odds) * 0.98, 2)
  data.frame(
    y = factor(ifelse(ill, "ill", "well"), c("well", "ill")),
    a = a,
    b = round(rnorm(n) + ill, 1),
    minus = -a,
    grade = cut(a, c(-Inf, 0:2, Inf), LETTERS[1:4], ordered_result = TRUE),
    p = round(plogis(2 * a - 2.4), 2),
    count = sample(3, n, replace = TRUE),
    site = rep_len(c("north", "south"), n),
    kind = c("u", "v", "w")[kind],
    u = shares[, 1],
    v = shares[, 2],
    w = 1 - shares[, 1] - shares[, 2],
    label = c("u", "v", "w")[max.col(shares, "first")],
    sure = apply(shares, 1, max),
    patient = rep(seq_len(n / 2), each = 2),
    month = rep(1:2, each = n / 2)
  )
}

# Columns that follow from the others, and a group of each type that a file has.
add_columns <- function(data) {
  north <- data$site == "north"
  midnight <- as.POSIXct("2024-01-31", tz = "Europe/Amsterdam")
  dplyr::mutate(
    data,
    low = -data$b,
    doubt = 1 - data$sure,
    rank = cut(data$sure, c(0, 5:8 / 10, 1), 1:5, ordered_result = TRUE),
    call = data$a > 1,
    margin = round(abs(data$a - 1), 1),
    ill = data$y == "ill",
    chance = ifelse(data$a > 1, 1, 0.5),
    audited = replace(data$y, data$a <= 1 & north, NA),
    audited_kind = replace(data$kind, data$a <= 1 & north, NA),
    key_text = ifelse(north, "b\u00f6se \"it's\"", NA),
    key_factor = factor(data$site, c("south", "unused", "north")),
    key_ordered = ordered(data$site, c("south", "north")),
    key_logical = north,
    key_integer = north + 1L,
    key_number = north + 0.1,
    key_integer64 = bit64::as.integer64("9007199254740993") + north,
    key_date = as.Date("2024-01-31") + north,
    key_time = midnight + 1.5 * north
  )
}

set.seed(1)
design <- add_columns(draw_cases(600))
few <- design[1:80, c("y", "a", "b", "site")]
cases <- add_columns(draw_cases(120))
by_site <- dplyr::group_by(design, site)

hull <- roc_hull(design, y, a, "ill")
hulls <- roc_hull(design, y, c(a, b), "ill")
grouped <- roc_hull(by_site, y, a, "ill")
lower <- roc_hull(design, y, minus, "ill", direction = "lower")
ordinal <- roc_hull(design, y, grade, "ill")
weighted <- roc_hull(design, y, a, "ill", weights = count, frequency = FALSE)
counted <- roc_hull(design, y, a, "ill", weights = count, frequency = TRUE)
clustered <- roc_hull(design, y, a, "ill", cluster = patient)
risks <- roc_hull(design, y, p, "ill")

# Predictions of two models, one below the other, as tune collects them.
stacked <- dplyr::bind_rows(
  one = data.frame(y = design$y, .pred_ill = design$p, .row = 1:600),
  two = data.frame(y = design$y, .pred_ill = plogis(design$b), .row = 1:600),
  .id = ".config"
)
stacked <- roc_hull(dplyr::group_by(stacked, .config), y, .pred_ill, "ill")

con <- DBI::dbConnect(RSQLite::SQLite())
many <- draw_cases(1500)[c("y", "a")]
many$fine <- many$a + round(runif(1500) / 10, 4)
remote <- dplyr::copy_to(con, many)
database <- list(
  hull_database = roc_hull(remote, y, a, "ill"),
  hull_sorted = withr::with_options(
    list(isoroc.max_rows = 200),
    roc_hull(dplyr::transmute(remote, y, a = fine), y, a, "ill")
  ),
  hull_binned = withr::with_options(
    list(isoroc.max_rows = 200, isoroc.max_sorted = 0),
    roc_hull(dplyr::transmute(remote, y, a = fine), y, a, "ill")
  )
)
DBI::dbDisconnect(con)

reliable <- function(hull) rule_reliable(hull, 0.8, 0.85)
tradeoff <- tradeoff_curve(hull, 7:9 / 10, 0.9, confidence = 0.8)
labels <- c("ill", "well")
uvw <- c("u", "v", "w")
joint <- rule_reliable(hulls, 0.7, 0.7, confidence = 0.8, joint = TRUE)
separate <- rule_reliable(hulls, 0.7, 0.7, confidence = 0.8)
selective <- function(...) rule_selective(design, "kind", ...)

cascade <- function(scores, ..., data = design) {
  rule_cascade(data, "y", !!scores, 0.85, 0.9, positive = "ill", ...)
}

# Certifying may narrow a first stage, and then its gates lie inside its zones.
gated_cascade <- function(scores, ...) {
  for (left_out in 1:200) {
    rule <- suppressWarnings(
      cascade(scores, confidence = 0.8, ..., data = design[-(1:left_out), ])
    )
    decided <- augment(rule, cases)
    early <- decided$.stage == scores[[1]]
    if (!all(early) && any(decided$.decision[early] == "abstain")) {
      return(rule)
    }
  }
  stop("No first stage was narrowed.")
}

rules <- list(
  reliable = rule_reliable(hull, 0.9, 0.95),
  reliable_certified = rule_reliable(hull, 0.8, 0.85, confidence = 0.9),
  reliable_uncertifiable = suppressWarnings(
    rule_reliable(hull, 0.97, 0.85, confidence = 0.9)
  ),
  reliable_randomised = rule_reliable(hull, 0.9, 0.95, randomize = TRUE),
  reliable_conditions = rule_reliable(
    lower,
    iso_f(0.7, alpha = 0.5),
    iso_m_estimate(0.9, m = 5),
    prevalence = 0.3,
    cost_fn = 2
  ),
  reliable_ordinal = rule_reliable(
    ordinal,
    iso_likelihood_ratio(8),
    iso_sensitivity(0.95)
  ),
  reliable_accuracy = rule_reliable(weighted, accuracy = 0.92, skew = 2),
  reliable_picked = pick_rule(tradeoff, max_abstention = 0.5),
  reliable_binned = rule_reliable(database$hull_binned, iso_specificity(0.95)),
  manual = rule_manual(hull, 1.5, 0.5),
  manual_binned = rule_manual(database$hull_binned, 1.5, 0.5),
  min_cost = rule_min_cost(hull, 0.3, cost_fn = 2, benefit_tp = 0.1),
  chow = rule_chow(0.2, cost_fn = 2, labels = labels),
  chow_hull = rule_chow(0.2, hull = risks),
  max_abstention = rule_max_abstention(hull, 0.2),
  max_abstention_certified = rule_max_abstention(hull, 0.3, confidence = 0.9),
  max_abstention_randomised = rule_max_abstention(hull, 0.2, randomize = TRUE),
  max_cost = rule_max_cost(hull, 0.1, cost_fn = 2),
  max_cost_certified = rule_max_cost(hull, 0.2, confidence = 0.9),
  max_cost_randomised = rule_max_cost(hull, 0.08, randomize = TRUE),
  reliable_step = rule_reliable(hull, 0.8, 0.85, confidence = 0.9, step = 0.5),
  reliable_further = rule_reliable(
    hull,
    list(iso_ppv(0.8), iso_specificity(0.95)),
    list(iso_npv(0.9), iso_sensitivity(0.95))
  ),
  reliable_one_sided = rule_reliable(lower, neg = iso_sensitivity(0.95)),
  reliable_counted = rule_reliable(counted, 0.8, 0.85, confidence = 0.9),
  reliable_clustered = rule_reliable(clustered, 0.8, 0.85, confidence = 0.9),
  reliable_rounded = round_rule(rule_reliable(risks, 0.9, 0.9)),
  reliable_best_of_set = pick_rule(joint),
  reliable_best_of_separate = suppressWarnings(pick_rule(separate)),
  manual_strict = rule_manual(
    threshold_pos = -1.5,
    threshold_neg = -0.5,
    strict = TRUE,
    neg = iso_npv(0.85),
    labels = labels,
    score = minus,
    direction = "lower"
  ),
  manual_ordinal = rule_manual(ordinal, "C", "B", strict = c(neg = TRUE)),
  chow_odds = rule_chow(0.2, labels = labels, scale = "odds"),
  max_abstention_targets = rule_max_abstention(hull, 0.3, pos = 0.9),
  cutoff_youden = rule_cutoff(hull, "youden"),
  cutoff_cost = rule_cutoff(lower, prevalence = 0.2, cost_fn = 3),
  cutoff_ordinal = rule_cutoff(ordinal, iso_specificity(0.9)),
  cutoff_certified = rule_cutoff(
    hull,
    iso_sensitivity(0.9),
    confidence = 0.9,
    step = 0.5
  ),
  cascade = cascade(c("b", "a"), price = c(1, 9), cost_abstain = 50),
  cascade_certified = cascade(c("b", "a"), confidence = 0.8),
  cascade_lower = cascade(c("low", "minus"), direction = "lower"),
  cascade_gated = gated_cascade(c("b", "a")),
  cascade_gated_lower = gated_cascade(c("low", "minus"), direction = "lower"),
  cascade_ordinal = cascade(c("b", "grade"), prevalence = 0.3),
  cascade_stepped = cascade(
    c("grade", "low", "a"),
    direction = c(grade = "higher", low = "lower", a = "higher"),
    step = c(NA, 0.5, 0.25)
  ),
  cascade_weighted = cascade(c("b", "a"), weights = count, frequency = FALSE),
  cascade_clustered = cascade(c("b", "a"), confidence = 0.8, cluster = patient),
  selective = selective(u:w, precision = 0.9),
  selective_by_class = selective(u:w, c(0.8, v = NA), confidence = 0.8),
  selective_accuracy = selective(u:w, accuracy = 0.9, confidence = 0.8),
  selective_lower = selective(
    prediction = label,
    score = doubt,
    accuracy = 0.9,
    direction = "lower",
    step = 0.05
  ),
  selective_ordinal = selective(NULL, 0.9, prediction = label, score = rank),
  selective_logical = rule_selective(
    design,
    ill,
    precision = 0.9,
    prediction = call,
    score = margin
  ),
  selective_weighted = selective(u:w, 0.9, weights = count, frequency = FALSE),
  selective_clustered = selective(u:w, 0.8, NULL, 0.8, cluster = patient),
  multiclass = rule_chow(0.3, labels = c("u", "v", "w")),
  multiclass_costs = rule_chow(
    0.4,
    costs = matrix(c(0, 1, 2, 3, 0, 1, 1, 2, 0), 3, dimnames = list(uvw, uvw))
  )
)

keys <- grep("^key_", names(design), value = TRUE)
sets <- c(
  list(
    set_rules = reliable(hulls),
    set_joint = joint,
    set_stacked = reliable(stacked),
    set_models_by_group = reliable(roc_hull(by_site, y, c(a, b), "ill")),
    set_cascades = rule_cascade(
      by_site,
      y,
      c(b, a),
      0.9,
      0.9,
      positive = "ill"
    ),
    set_selective = rule_selective(by_site, kind, u:w, 0.9),
    set_multiclass = c(even = rules$multiclass, costs = rules$multiclass_costs),
    set_mixed = c(one = rules$reliable, two = rules$cascade)
  ),
  lapply(rlang::set_names(keys, paste0("set_", keys)), function(key) {
    reliable(roc_hull(dplyr::group_by(design, .data[[key]]), y, a, "ill"))
  })
)

audit <- function(rule, truth) {
  assess(rule, cases, !!truth, labelled_prob = "chance")
}
pc <- 0:10 / 10

results <- c(
  list(
    hull = hull,
    hull_lower = lower,
    hull_ordinal = ordinal,
    hull_weighted = weighted,
    hull_combined = combine_hulls(hulls),
    hull_points = as_roc_hull(data.frame(fpr = 1:2 / 10, tpr = c(0.6, 0.8)))
  ),
  database,
  rules,
  sets,
  list(
    hull_counted = counted,
    hull_clustered = clustered,
    multiclass_assessment = assess(rules$multiclass, cases, kind),
    assessment_selective = assess(rules$selective_by_class, cases),
    assessment_selective_audit = audit(rules$selective, "audited_kind"),
    assessment_selective_clusters = assess(rules$selective_clustered, cases),
    assessment_cascade = assess(rules$cascade, cases),
    assessment_cascade_audit = audit(rules$cascade, "audited"),
    assessment_cutoff = assess(rules$cutoff_certified, cases),
    assessment_audit = audit(rules$reliable, "audited"),
    assessment_clusters = assess(rules$reliable_clustered, cases),
    assessment_weighted = assess(rules$reliable_accuracy, cases),
    assessment_prevalence = assess(rules$reliable, cases, prevalence = 0.1),
    assessment_by_group = assess(rules$reliable, dplyr::group_by(cases, site)),
    assessment_own_groups = assess(sets$set_key_factor, cases),
    assessment_mixed = assess(sets$set_mixed, cases),
    comparison = compare_rules(sets$set_rules, cases),
    comparison_clusters = compare_rules(
      sets$set_mixed,
      cases,
      cluster = patient
    ),
    bootstrap = bootstrap_rule(design, y, a, reliable, 200, positive = "ill"),
    monitor = monitor(rules$reliable_certified, cases, month),
    monitor_audit = monitor(
      rules$reliable,
      cases,
      month,
      chance,
      truth = audited
    ),
    monitor_cascade = monitor(rules$cascade, cases, month),
    monitor_selective = monitor(rules$selective, cases, month),
    risk_coverage = risk_coverage(design, kind, u:w, accuracy = 0.9),
    risk_coverage_certified = risk_coverage(design, kind, u:w, 0.8, NULL, 0.8),
    cost_curve_calibrated = cost_curve(risks, selection = "calibrated"),
    cost_band_folds = cost_band(
      design,
      y,
      a,
      "ill",
      folds = 3,
      times = 200,
      pc = pc,
      cluster = patient
    ),
    cost_band_confusion = cost_band(
      confusion(78, 22, 40, 60),
      times = 200,
      pc = pc
    ),
    tradeoff_joint = tradeoff_curve(
      hull,
      7:8 / 10,
      0.8,
      confidence = 0.8,
      joint = TRUE
    ),
    target = iso_f(0.7, alpha = 0.5),
    paragraph = methods_paragraph(rules$reliable_certified),
    report = render_report(rules$reliable_certified, cases, NULL),
    assessment = assess(rules$reliable_certified, cases),
    assessment_costs = assess(rules$min_cost, cases),
    assessment_cap = assess(rules$max_cost, cases),
    abstention_curve = abstention_curve(rules$reliable),
    dominance = dominance(rules$reliable),
    tradeoff = tradeoff,
    tradeoff_map = tradeoff_map(hull, 7:9 / 10, 8:9 / 10),
    cross_validation = cross_validate(design, y, a, reliable, 3, 2, "ill"),
    confusion = confusion(tp = 78, fn = 22, fp = 40, tn = 60),
    paired = paired_confusion(c(60, 10, 0, 30), c(30, 10, 0, 60)),
    cost_curve = cost_curve(hull),
    cost_curve_new = cost_curve(hull, cases),
    cost_curve_cv = cost_curve_cv(design, y, a, folds = 3, positive = "ill"),
    cost_curve_average = average_curves(cost_curve(grouped)),
    cost_band = cost_band(design, y, a, design = hull, times = 200, pc = pc),
    cost_difference = cost_difference(
      design,
      y,
      a,
      b,
      design = hulls,
      times = 200,
      pc = pc
    ),
    cost_surface = cost_surface(hull, resolution = 5),
    cost_surface_difference = cost_surface(hull, hulls[["b"]], resolution = 5),
    knn = fit_knn(y ~ a + b, few, "ill", k = c(3, 5)),
    nb = fit_nb(y ~ a + b + site, few, "ill", bins = 4, lda = FALSE),
    lda = fit_lda(y ~ a + b, few, "ill"),
    knn_lda = fit_knn(y ~ a + b, few, "ill", k = 5, lda = TRUE),
    standardizer = fit_standardizer(y ~ a + b, few),
    classifier = fit_classifier(y ~ a + b, few, reliable, positive = "ill"),
    classifier_certified = fit_classifier(
      y ~ a + b,
      design,
      function(hull) rule_reliable(hull, 0.7, 0.7, confidence = 0.8),
      fit = fit_lda,
      positive = "ill",
      holdout = 0.5
    ),
    classifier_glm = fit_classifier(
      y ~ a + b,
      few,
      reliable,
      fit = function(formula, data) glm(formula, binomial, data),
      positive = "ill",
      folds = 3
    ),
    classifier_validation = cross_validate_classifier(
      y ~ a + b,
      design,
      reliable,
      fit = fit_lda,
      positive = "ill",
      folds = 3
    ),
    set_hulls = hulls,
    set_groups = grouped,
    set_stacked_hulls = stacked,
    set_assessments = assess(reliable(hulls), cases),
    set_curves = cost_curve(grouped)
  )
)

# A question that the release refuses is left out: a later one may answer it.
answers_of <- function(x, name) {
  cases <- helper$cases_for(name, cases)
  answers <- lapply(helper$questions_for(x), function(question) {
    tryCatch(helper$ask(question, x, cases), isoroc_error = function(e) NULL)
  })
  Filter(Negate(is.null), answers)
}

dir.create(folder)
filed <- c(rules, sets)
paths <- file.path(folder, paste0(names(filed), ".json"))
invisible(suppressMessages(Map(write_rule, filed, paths)))
saveRDS(results, file.path(folder, "results.rds"), compress = "xz")
saveRDS(
  list(
    design = design,
    cases = cases,
    results = Map(answers_of, results, names(results)),
    files = lapply(rlang::set_names(paths, basename), function(path) {
      answers_of(read_rule(path), basename(path))
    })
  ),
  file.path(folder, "answers.rds"),
  compress = "xz"
)
