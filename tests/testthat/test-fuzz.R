# Each export gets a good call, and then that call with one argument replaced by
# something awkward. ISOROC_TRIALS sets the number of tries for each.

awkward <- list(
  NULL,
  NA,
  NA_real_,
  NaN,
  Inf,
  -1,
  0,
  1,
  0.5,
  2.5,
  1e12,
  1e-300,
  3L,
  "",
  "abstain",
  NA_character_,
  TRUE,
  c(0.6, 0.9),
  c(a = 0.5),
  double(),
  letters,
  factor("x"),
  ordered(1:2),
  list(),
  list(1, "a"),
  1i,
  as.raw(1),
  Sys.Date(),
  matrix(0.5, 2, 2),
  matrix(0.5),
  data.frame(),
  data.frame(y = c(0, 1), s = c(NA, 1)),
  data.frame(y = 0:1, s = Inf),
  mean,
  y ~ s,
  ~1,
  emptyenv(),
  iso_f(0.9),
  iso_likelihood_ratio(c(2, 5)),
  confusion(1, 0, 0, 1)
)

good_calls <- function(folder) {
  data <- transform(normal_sample(40), t = runif(40), w = 1:2, g = 1:2)
  hull <- hull_of(data[1:2])
  rule <- quietly(rule_reliable(hull, 0.9, 0.9))
  path <- file.path(folder, "rule.json")
  write_rule(rule, path)
  keep <- function(hull) rule_manual(hull, 1, 0)
  columns <- list(data = data, truth = "y", score = "s")
  target <- list(value = 0.9)
  request <- list(hull = hull, pos = 0.8, neg = 0.8)
  model <- list(formula = y ~ s + t, data = data)
  labelled <- list(
    data = transform(data, call = data$s > 1),
    truth = "y",
    prediction = "call",
    score = "t"
  )
  probable <- list(truth = factor(data$y), estimate = -data$s)
  pool <- data.frame(id = 1:300, s = 1:300)
  planned <- list(pool = pool, score = "s", id = "id", pos = 0.6, budget = 100)
  plan <- do.call(label_plan, planned)
  batch <- data.frame(next_cases(plan), y = TRUE)
  times <- structure(
    cbind(time = 1:4, status = c(1, 0, 1, 0)),
    type = "right",
    class = "Surv"
  )
  list(
    label_plan = planned,
    next_cases = list(plan = plan),
    add_labels = list(plan = plan, batch = batch, truth = "y"),
    event_by = list(x = times, horizon = 3),
    roc_hull = columns,
    roc_hull_vec = list(truth = data$y, score = data$s),
    as_roc_hull = list(
      x = data.frame(fpr = 0.1, tpr = 0.8),
      n_pos = 5,
      n_neg = 5
    ),
    combine_hulls = list(x = hull, other = hull),
    confusion = list(tp = 1, fn = 2, fp = 3, tn = 4),
    paired_confusion = list(pos = 1:4, neg = 1:4),
    iso_precision = target,
    iso_ppv = target,
    iso_npv = target,
    iso_f = target,
    iso_m_estimate = c(target, m = 2),
    iso_specificity = target,
    iso_sensitivity = target,
    iso_likelihood_ratio = target,
    geom_isometric = list(pos = 0.9),
    geom_conditions = list(prevalence = 0.1),
    rule_reliable = request,
    certifiable = request,
    cases_needed = request,
    cases_needed = list(hull = rule, expected = c(ppv = 0.9), width = 0.3),
    tradeoff_curve = request,
    tradeoff_map = list(hull = hull, pos = 7:8 / 10, neg = 7:8 / 10),
    pick_rule = list(x = tradeoff_curve(hull, 0.7), point = 1),
    rule_manual = list(hull = hull, threshold_pos = 1, threshold_neg = 0),
    rule_cutoff = list(hull = hull),
    round_rule = list(rule = rule),
    rule_min_cost = list(hull = hull, cost_abstain = 0.2),
    rule_chow = list(cost_abstain = 0.2),
    rule_max_abstention = list(hull = hull, max = 0.2),
    rule_max_cost = list(hull = hull, max = 0.2),
    rule_selective = c(labelled, precision = 0.8),
    risk_coverage = labelled,
    rule_cascade = list(
      data = data[1:12, ],
      truth = "y",
      score = c("t", "s"),
      pos = 0.8,
      neg = 0.8
    ),
    chain_rules = list(a = rule, b = keep(hull), price = 1:2, data = data),
    share_answered_vec = c(probable, pos = 0.8),
    cost_curve_area_vec = probable,
    cost_surface = list(hull = hull, resolution = 3),
    abstention_curve = list(rule = rule),
    dominance = list(rule = rule),
    predict.isoroc_result = list(object = rule, new_data = data),
    augment.isoroc_result = list(x = rule, new_data = data),
    assess = list(rule = rule, data = data),
    compare_rules = list(rules = c(a = rule, b = keep(hull)), data = data),
    monitor = list(rule = rule, data = data, time = "g"),
    cross_validate = c(columns, procedure = keep, folds = 2),
    bootstrap_rule = c(columns, procedure = keep, times = 20),
    confint.isoroc_hull = list(object = hull),
    cost_curve = list(x = hull),
    cost_curve_cv = c(columns, folds = 2),
    average_curves = list(x = list(hull, hull)),
    expected_cost = list(curve = hull, pc = 0.5),
    net_benefit = list(curve = hull, threshold = 0.5),
    net_benefit = list(curve = hull, threshold = 0.2),
    probability_cost = list(prevalence = 0.1),
    cost_ratio = list(pc = 0.5, prevalence = 0.1),
    cost_band = list(data = data, truth = "y", score = "s", times = 200),
    cost_difference = list(
      data = data,
      truth = "y",
      first = "s",
      second = "t",
      times = 200
    ),
    fit_knn = model,
    fit_nb = model,
    fit_lda = model,
    fit_standardizer = model,
    fit_classifier = c(model, procedure = keep, folds = 2),
    bootstrap_classifier = c(model, procedure = keep, folds = 2, times = 20),
    cross_validate_classifier = c(
      model,
      procedure = keep,
      folds = 2,
      inner_folds = 2
    ),
    as_sql = list(rule = rule, con = dbplyr::simulate_postgres()),
    write_rule = list(rule = rule, path = path),
    read_rule = list(path = path),
    set_words = list(words = "clinical"),
    methods_paragraph = list(rule = rule),
    render_report = list(rule = rule, data = data, path = "no.txt")
  )
}

function_named <- function(name) {
  parts <- strsplit(name, ".", fixed = TRUE)[[1]]
  if (length(parts) == 2) {
    utils::getS3method(parts[[1]], parts[[2]])
  } else {
    getExportedValue("isoroc", name)
  }
}

use_call <- function(name, arguments, excused) {
  withr::defer(set_words())
  result <- accepted(do.call(function_named(name), arguments), excused)
  if (inherits(result, "isoroc_result")) {
    accepted(check_printout(result))
  }
  result
}

test_that("every export takes its good call", {
  skip_if_not_installed("dbplyr")
  skip_if_not_installed("jsonlite")
  withr::local_seed(1)
  calls <- good_calls(withr::local_tempdir())
  # Rendering is slow, so this call is good up to the last check, of its path.
  expect_refusal(do.call(render_report, calls$render_report), "ending in .html")
  for (name in setdiff(names(calls), "render_report")) {
    result <- quietly(use_call(name, calls[[name]], excused = FALSE))
    expect_gt(length(result), 0, label = name)
  }
})

test_that("awkward input gives a result or an isoroc_error, at every export", {
  skip_on_cran()
  skip_if_not_installed("dbplyr")
  skip_if_not_installed("jsonlite")
  withr::local_seed(1)
  withr::local_dir(withr::local_tempdir())
  calls <- good_calls(".")
  generics <- c("augment", "autoplot", "glance", "tidy")
  # yardstick reads these two's columns, and hands them to the _vec() forms.
  metrics <- c("share_answered", "cost_curve_area")
  expect_setequal(
    setdiff(getNamespaceExports("isoroc"), names(calls)),
    c(generics, metrics)
  )
  faults <- character()
  for (name in names(calls)) {
    # What the user's own functions do with their input is not the package's
    # fault.
    slots <- setdiff(
      union(names(formals(function_named(name))), names(calls[[name]])),
      c("...", "procedure", "fit", "predict")
    )
    tries <- expand.grid(
      slot = slots,
      value = 0:length(awkward),
      stringsAsFactors = FALSE
    )
    for (i in utils::head(
      sample(nrow(tries)),
      trials(25)
    )) {
      arguments <- calls[[name]]
      # Value 0 leaves the argument out.
      arguments[tries$slot[[i]]] <- if (tries$value[[i]] > 0) {
        awkward[tries$value[[i]]]
      }
      shown <- substr(deparse(arguments[tries$slot[[i]]])[[1]], 1, 60)
      fault <- fault_in(use_call(name, arguments, excused = TRUE))
      faults <- c(faults, sprintf("%s %s: %s", name, shown, fault))
    }
  }
  expect_identical(faults, character())
})
