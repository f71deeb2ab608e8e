# Small, awkward but well-formed samples go through every verb, and whatever
# comes out through the next. A verb may refuse only a sample that lacks what it
# needs. ISOROC_TRIALS sets the number of samples.

awkward_sample <- function() {
  n <- sample(c(2, 3, 6, 25, 80), 1)
  pick <- function(...) sample(list(...), 1)[[1]]
  draw <- function(values) values[sample.int(length(values), n, TRUE)]
  y <- c(TRUE, FALSE, runif(n - 2) < pick(0.02, 0.5, 0.98))
  score <- function() {
    pick(
      rnorm(n) + 3 * y,
      as.double(y),
      1 - y,
      rep(0.3, n),
      draw(c(-Inf, Inf, 0, 1)),
      draw(c(-1e308, 1e308, 5e-324, -0)),
      1 + draw(0:2) * 2^-52,
      plogis(40 * (rnorm(n) + y)),
      replace(runif(n), n, NA),
      ordered(draw(c("low", "<b>", "")), c("low", "<b>", "")),
      draw(c(TRUE, FALSE))
    )
  }
  data.frame(
    y,
    s = score(),
    t = score(),
    w = pick(1, 1, 1, draw(0:2), draw(c(1e-9, 1e9)), runif(n)),
    g = pick(1, draw(c("a", NA)))
  )
}

# Calls, to be evaluated where `data`, `hull`, `target` and `p` are known.
awkward_verbs <- alist(
  hull,
  combine_hulls(hull),
  rule_reliable(hull, target(), target(), prevalence = p),
  rule_reliable(hull, iso_specificity(0.9), cost_fn = 1e6, randomize = TRUE),
  rule_reliable(hull, target(), iso_sensitivity(0.5), confidence = 0.6),
  rule_reliable(hull, iso_ppv(0.6), list(iso_npv(0.6), iso_sensitivity(0.5))),
  round_rule(rule_reliable(hull, target(), target())),
  rule_cutoff(hull, "youden"),
  rule_cutoff(hull, iso_sensitivity(0.5), p),
  rule_max_abstention(hull, runif(1), pos = target()),
  rule_min_cost(hull, runif(1), p),
  rule_max_abstention(hull, runif(1), p, confidence = 0.6),
  rule_max_cost(hull, runif(1), p, randomize = TRUE),
  rule_max_cost(hull, runif(1), p, confidence = 0.6),
  rule_manual(hull, data$s[[1]], NA),
  rule_chow(0.2, hull = hull),
  certifiable(hull, target()),
  cases_needed(hull, neg = target()),
  tradeoff_curve(hull, accuracy = c(0.5, 1), confidence = c(NA, 0.6)),
  tradeoff_map(hull, c(0.5, 1), c(0.5, 1)),
  cost_surface(hull, resolution = 2),
  cost_curve(hull, data, na_rm = TRUE),
  average_curves(hull),
  cost_curve_cv(data, y, s, 2, na_rm = TRUE),
  cost_band(data, y, s, times = 50, na_rm = TRUE),
  cost_difference(data, y, s, t, times = 50, na_rm = TRUE),
  cross_validate(data, y, s, function(x) rule_min_cost(x, 0.3), 2),
  bootstrap_rule(
    data,
    y,
    s,
    function(x) rule_min_cost(x, 0.3),
    20,
    na_rm = TRUE
  ),
  compare_rules(
    c(a = rule_cutoff(one(hull)), b = rule_min_cost(one(hull), 0.3)),
    data,
    na_rm = TRUE
  ),
  monitor(
    rule_reliable(hull, target()),
    cbind(data, day = 1),
    day,
    na_rm = TRUE
  ),
  fit_nb(y ~ s + t + g, data),
  fit_lda(y ~ s + t + g, data),
  fit_classifier(y ~ s + t, data, function(x) rule_min_cost(x, 0.3), folds = 2)
)

one <- function(x) if (inherits(x, "isoroc_set")) x[[1]] else x

# The fewest cases that a class has in any group, among these rows.
rarest_class <- function(data, rows = TRUE) {
  group <- factor(dplyr::group_indices(data))
  min(table(group[rows], factor(data$y, c(TRUE, FALSE))[rows]))
}

# Whether the sample lacks something that the call needs.
is_unfit <- function(verb, data, scores) {
  complete <- function(columns) stats::complete.cases(data[columns])
  is_huge <- function(x) is.numeric(x) && any(abs(x) > 1e300, na.rm = TRUE)
  is_probability <- function(x) {
    !is.factor(x) && all(x >= 0 & x <= 1, na.rm = TRUE)
  }
  huge <- is_huge(data$s) || is_huge(data$t)
  weighted <- any(data$w != 1)
  switch(
    as.character(as.list(verb)[[1]]),
    certifiable = ,
    cases_needed = weighted,
    rule_manual = length(unique(lapply(data[scores], levels))) > 1,
    rule_chow = !all(vapply(data[scores], is_probability, NA)),
    cost_curve_cv = rarest_class(data, complete("s")) < 2,
    cross_validate = anyNA(data$s) || rarest_class(data) < 2,
    bootstrap_rule = rarest_class(data, complete("s")) < 1,
    compare_rules = rarest_class(data, complete(scores) & data$w > 0) < 1,
    cost_difference = rarest_class(data, complete(c("s", "t"))) < 1,
    fit_nb = ,
    fit_lda = huge,
    fit_classifier = huge ||
      dplyr::is_grouped_df(data) ||
      rarest_class(data) < 2,
    weighted && "confidence" %in% names(verb)
  )
}

use_result <- function(result, data, draw) {
  if (!inherits(result, "isoroc_result")) {
    stopifnot(is.data.frame(result), nrow(result) > 0)
    return()
  }
  check_printout(result)
  if (draw) {
    ggplot2::ggplot_build(autoplot(result))
  }
  first <- one(result)
  if (inherits(first, "isoroc_rule")) {
    stopifnot(
      NROW(predict(result, data)) == nrow(data),
      grepl("[0-9]", paste(methods_paragraph(first), collapse = " "))
    )
    use_result(assess(result, data, na_rm = TRUE), data, draw)
    n <- glance(result)
    lacks_class <- any(n$tp + n$fn == 0, n$fp + n$tn == 0)
    curve <- accepted(dominance(result), excused = lacks_class)
    if (!is.null(curve)) use_result(curve, data, draw)
  }
}

test_that("every verb takes the awkward samples that have what it needs", {
  skip_on_cran()
  skip_if_not_installed("dplyr")
  withr::local_pdf(NULL)
  faults <- character()
  unused <- awkward_verbs
  n_samples <- max(4, trials(12))
  for (seed in seq_len(max(12, n_samples))) {
    # Further samples are only for the verbs that none has suited yet.
    verbs <- if (seed <= n_samples) awkward_verbs else unused
    withr::local_seed(seed)
    data <- awkward_sample()
    if (seed %% 4 == 0) {
      data <- dplyr::group_by(data, g)
    }
    p <- if (seed %% 2 == 0) 10^-runif(1, 0, 9)
    target <- function() {
      value <- sample(c(1e-9, 0.5, 0.9, 1), 1)
      sample(list(value, iso_f(value), iso_m_estimate(value, m = 2)), 1)[[1]]
    }
    scores <- c("s", if (seed %% 3 == 0) "t")
    weights <- if (any(data$w != 1)) "w"
    counted <- stats::complete.cases(data[scores]) & data$w > 0
    hull <- accepted(
      quietly(roc_hull(data, y, !!scores, weights = !!weights, na_rm = TRUE)),
      excused = rarest_class(data, counted) == 0
    )
    # Groups of one class can have only some rules.
    classes <- split(data$y[counted], dplyr::group_indices(data)[counted])
    no_curve <- all(lengths(lapply(classes, unique)) < 2)
    for (verb in if (!is.null(hull)) verbs) {
      fault <- fault_in({
        result <- accepted(eval(verb), no_curve || is_unfit(verb, data, scores))
        if (!is.null(result)) {
          accepted(use_result(result, data, runif(1) < 0.15), no_curve)
          unused <- Filter(function(x) !identical(x, verb), unused)
        }
      })
      faults <- c(faults, sprintf("%d %s: %s", seed, deparse(verb)[[1]], fault))
    }
  }
  expect_identical(faults, character())
  expect_identical(unused, list())
})
