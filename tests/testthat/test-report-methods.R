skip_if_not_installed("MASS")

report_words <- function(...) {
  lines <- format(render_report(..., path = NULL))
  gsub("[[:space:]\u00a0]+", " ", paste(lines, collapse = " "))
}

times_said <- function(text, words) {
  sum(gregexpr(words, text, fixed = TRUE)[[1]] > 0)
}

glucose_procedure <- function(hull) rule_reliable(hull, 0.7, 0.9)

glucose_rule <- function() {
  glucose_procedure(roc_hull(MASS::Pima.tr, "type", "glu", "Yes"))
}

test_that("both rates come in three ways, each under its own name", {
  rule <- glucose_rule()
  checked <- assess(rule, MASS::Pima.te)
  rows <- tidy(checked)
  rows <- rows[match(rate_ids, rows$metric), ]
  right <- c(100, 45, 45, 217, 90, 90)
  of <- c(109, 54, 109, 223, 96, 223)
  expect_equal(rows$estimate, right / of)
  expect_equal(rows$lower, qbeta(0.025, right, of - right + 1))
  labels <- sprintf(
    "%s (abstention %s) %d/%d",
    rep(c("sensitivity", "specificity"), each = 3),
    c("as right", "left out", "as wrong"),
    right,
    of
  )
  printout <- gsub(" +", " ", paste(format(checked), collapse = " "))
  for (text in c(printout, report_words(rule, MASS::Pima.te))) {
    for (label in labels) {
      expect_match(text, label, fixed = TRUE)
    }
  }
})

test_that("a rule shows only the rates that can vary", {
  hull <- roc_hull(MASS::Pima.tr, type, glu, "Yes")
  shown <- function(...) {
    rate_rows(assess(rule_manual(hull, ...), MASS::Pima.te))$metric
  }
  expect_length(shown(120, 120), 0)
  expect_equal(shown(150, NA), c("sensitivity_worst_case", "specificity"))
  expect_equal(shown(NA, 100), c("sensitivity", "specificity_worst_case"))
})

test_that("a cohort's report has the three ways, and each caveat once", {
  set.seed(1)
  data <- MASS::Pima.tr
  data$glu[1:3] <- NA
  validate <- function(f, ...) {
    f(data, type, glu, glucose_procedure, ..., positive = "Yes", na_rm = TRUE)
  }
  hull <- roc_hull(data, type, glu, "Yes", na_rm = TRUE)
  texts <- c(
    report_words(validate(bootstrap_rule, times = 20)),
    report_words(glucose_procedure(hull), validate(cross_validate))
  )
  for (text in texts) {
    expect_match(text, "specificity (abstention as wrong)", fixed = TRUE)
    expect_equal(times_said(text, "3 rows were dropped"), 1)
    expect_equal(times_said(text, "is no promise for new data"), 1)
  }
})

test_that("a study's report has each caveat once", {
  skip_if_not_installed("dplyr")
  data <- MASS::Pima.te
  data$glu[1:3] <- NA
  data$ward <- seq_len(nrow(data)) %% 5
  text <- report_words(
    glucose_rule(),
    dplyr::group_by(data, old = age > 30),
    cluster = ward,
    na_rm = TRUE
  )
  expect_equal(times_said(text, "is no promise for new data"), 1)
  expect_equal(times_said(text, "With so few clusters"), 1)
  expect_match(text, "Student's t with 4 degrees of freedom")
  expect_no_match(text, "Korn")
})

# The steps on the help page of assess(). `units` has a row for each unit and a
# column for each cell, and `sizes` the imagined unit's size in each cell.
tilted_limit <- function(figure, units, sizes, risk) {
  slopes <- function(table) {
    steps <- diag(1e-4, length(table))
    apply(steps, 1, function(h) (figure(table + h) - figure(table - h)) / 2e-4)
  }
  copies <- rep(1, nrow(units))
  for (quarter in 1:4) {
    cell <- which.max(slopes(colSums(units * copies)) * sizes)
    units <- rbind(units, sizes * (seq_along(sizes) == cell))
    copies <- c(copies, 1 / 4)
  }
  u <- c(units %*% slopes(colSums(units * copies)))
  m <- sum(copies * abs(u)) / 2
  ab <- m^2 / c(sum((copies * u^2)[u > 0]), sum((copies * u^2)[u < 0]))
  ab <- pmax(ab, 1)
  solve_tilt <- function(u, f) {
    weights <- function(t) (1 - t * u)^-2
    ends <- c(0, 0.999999 / max(u))
    weights(uniroot(function(t) f(weights(t)), ends, tol = 1e-10)$root)
  }
  distance <- function(w, n) sum(n * (w - 1 - log(w)))
  share <- qbeta(1 - risk, ab[[1]], ab[[2]])
  two <- solve_tilt(c(1, -1) / ab, function(w) (w * ab)[[1]] / w %*% ab - share)
  w <- solve_tilt(u, function(w) distance(w, copies) - distance(two, ab))
  figure(colSums(units * copies * w))
}

tilted_limits <- function(figure, ...) {
  c(-tilted_limit(function(x) -figure(x), ...), tilted_limit(figure, ...))
}

test_that("the help page's steps give the tilted intervals", {
  rule <- glucose_rule()
  data <- MASS::Pima.te
  zone <- ifelse(data$glu >= 155, 1, ifelse(data$glu <= 99, 2, 3))
  cell <- factor(zone + 3 * (data$type == "No"), 1:6)
  limits_of <- function(id, ...) {
    rows <- tidy(assess(rule, data, ...))
    unname(unlist(rows[rows$metric == id, c("lower", "upper")]))
  }

  odds <- function(x) x[[1]] / sum(x[1:3]) / (x[[4]] / sum(x[4:6]))
  expect_equal(
    limits_of("likelihood_ratio_pos"),
    tilted_limits(odds, diag(6)[cell, ], rep(1, 6), 0.025),
    tolerance = 1e-6
  )

  data$site <- data$age %% 18
  units <- unclass(table(data$site, cell))
  lean <- function(s, wider) {
    s <- s[s > 0]
    typical <- sum(s^2) / sum(s)
    heavy <- typical * min((typical / mean(s))^2, 2)
    heavy * max(wider / heavy, 1)^(3 / (3 + length(s)))
  }
  whole <- lean(rowSums(units), 0)
  sizes <- vapply(1:6, FUN.VALUE = 0, function(j) {
    lean(units[, j], lean(rowSums(units[, if (j <= 3) 1:3 else 4:6]), whole))
  })
  rate <- function(x) 1 - x[[2]] / sum(x[1:3])
  expect_equal(
    limits_of("sensitivity", cluster = site),
    tilted_limits(rate, units, sizes, pnorm(qt(0.025, 17) * sqrt(18 / 17))),
    tolerance = 1e-6
  )
})
