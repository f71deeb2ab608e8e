con <- local_connection()

mail <- withr::with_seed(1, {
  y <- runif(3000) < 0.4
  data.frame(
    y = ifelse(y, "it's \\ spam", "ham"),
    a = rnorm(3000) + 2 * y,
    b = round(rnorm(3000) - y, 1),
    w = sample(0:3, 3000, TRUE),
    g = sample(c("x", "y", NA), 3000, TRUE),
    id = 1:3000
  )
})
spam <- "it's \\ spam"
remote <- upload(con, mail)

expect_same <- function(make, lazy = remote, local = mail) {
  expect_same_result(make, lazy, local)
}

test_that("with few distinct scores the hull is the in-memory one", {
  expect_identical(
    tidy(roc_hull(remote, y, a, spam), "curve"),
    tidy(roc_hull(mail, y, a, spam), "curve")
  )
  expect_same(function(data) roc_hull(data, y, b, spam, "lower", weights = w))
  expect_same(function(data) {
    quietly(roc_hull(dplyr::group_by(data, g), y, c(a, b), spam))
  })
  expect_same(function(data) {
    rule_reliable(
      roc_hull(dplyr::filter(data, id > 100), y, a, spam),
      0.9,
      0.9,
      confidence = 0.9
    )
  })
  withr::local_options(isoroc.max_rows = 400)
  expect_same(function(data) roc_hull(data, y, b, spam, "lower"))
})

test_that("missing, infinite and oddly typed values are as in memory", {
  odd <- data.frame(
    y = c(0L, 1L, 0L, 1L, 1L, NA, 0L, 1L, 0L),
    s = storable(c(-Inf, 1, 2, Inf, NA, 3, NaN, -0, 0)),
    flag = c(FALSE, TRUE, NA)
  )
  lazy <- upload(con, odd)
  expect_refusal(roc_hull(lazy, y, s), "3 rows have.*1 in `y` and 2 in `s`")
  expect_same(function(data) roc_hull(data, y, s, na_rm = TRUE), lazy, odd)
  expect_same(
    function(data) quietly(roc_hull(data, y, c(s, flag), na_rm = TRUE)),
    lazy,
    odd
  )
  expect_same(
    function(data) quietly(roc_hull(data, flag, y, na_rm = TRUE)),
    lazy,
    odd
  )

  cast <- function(sql) dplyr::mutate(remote, s = dbplyr::sql(sql))
  wide <- if (engine == "mariadb") "SIGNED" else "BIGINT"
  narrow <- cast(sprintf(
    "CAST(b AS %s)",
    if (engine %in% c("spark", "mariadb")) "FLOAT" else "REAL"
  ))
  hull <- roc_hull(narrow, y, s, spam, "lower")
  expect_equal(
    tidy(hull),
    tidy(roc_hull(mail, y, b, spam, "lower")),
    tolerance = 1e-6
  )
  rule <- rule_reliable(hull, 0.8, 0.8)
  expect_equal(counts_of(assess(rule, narrow)), counts_of(rule))
  expect_equal(
    glance(quietly(roc_hull(
      cast(sprintf("CAST(id AS %s) * 4000000000", wide)),
      y,
      s,
      spam
    ))),
    glance(quietly(roc_hull(mail, y, id, spam)))
  )
  expect_refusal(
    roc_hull(
      cast(sprintf("CAST(id AS %s) + 9007199254740992", wide)),
      y,
      s,
      spam
    ),
    "2\\^53"
  )
})

test_that("bad columns get the in-memory errors", {
  expect_refusal(roc_hull(remote, y, g, spam), "not text")
  expect_refusal(roc_hull(remote, y, a), "`positive`")
  expect_refusal(
    roc_hull(remote, w, a),
    sprintf("\"0\" \\(%d\\)", sum(mail$w == 0))
  )
  expect_refusal(roc_hull(remote, y, nope, spam), "no column `nope`")
  expect_refusal(roc_hull(remote, y, a, spam, weights = b), "0 or more")
  expect_refusal(roc_hull(dplyr::filter(remote, id < 0), y, a, spam), "no rows")
  expect_refusal(cost_band(remote, y, a, spam), "collect")
  skip_if(engine != "sqlite", "Only SQLite mixes types in a column.")
  mixed <- dplyr::mutate(
    remote,
    a = dbplyr::sql("CASE WHEN id = 2999 THEN 'n/a' ELSE a END")
  )
  rule <- rule_reliable(roc_hull(mail, y, a, spam), 0.9, 0.9)
  expect_refusal(roc_hull(mixed, y, a, spam), "\"n/a\"")
  expect_refusal(assess(rule, mixed), "\"n/a\"")
  expect_refusal(augment(rule, mixed), "\"n/a\"")
})

test_that("binned scores give real thresholds, exact counts and a true bound", {
  withr::local_seed(2)
  y <- runif(20000) < 0.3
  z <- rnorm(20000) + 2 * y
  data <- data.frame(
    y = as.integer(y),
    normal = z,
    saturated = plogis(25 * (z - 1)),
    skewed = exp(9 * z),
    offset = 1e9 + z,
    lumpy = ifelse(abs(z - 1) < 0.2, 1.01, z)
  )
  lazy <- upload(con, data)
  withr::local_options(isoroc.max_rows = 4000, isoroc.max_sorted = 0)
  for (score in names(data)[-1]) {
    hull <- roc_hull(lazy, y, !!score)
    exact <- roc_hull(data, y, !!score)
    curve <- tidy(hull, "curve")
    expect_true(nrow(curve) > 1000 && nrow(curve) < 4000)
    expect_equal(nrow(merge(curve, tidy(exact, "curve"))), nrow(curve))
    bound <- glance(hull)$error_bound
    expect_true(bound > 0 && bound < 0.002)
    expect_true(all(
      height(tidy(hull), tidy(exact)$fpr + bound) + bound >=
        tidy(exact)$tpr - 1e-12
    ))

    rules <- list(
      rule_reliable(hull, 0.9, 0.95),
      rule_max_abstention(hull, 0.1),
      rule_min_cost(hull, 0.2),
      rule_reliable(hull, 0.9, 0.95, randomize = TRUE)
    )
    for (rule in rules) {
      expect_equal(counts_of(assess(rule, data)), counts_of(rule))
    }
    expect_lt(
      abs(
        glance(rules[[1]])$abstention -
          glance(rule_reliable(exact, 0.9, 0.95))$abstention
      ),
      0.003
    )
  }
  expect_match(printed(hull), "counted in bins. The exact hull is within")
  expect_identical(glance(hull)$abstention_bound, NA_real_)
  expect_equal(
    tidy(tradeoff_curve(hull, 0.9, 0.95))$threshold_neg,
    glance(rules[[1]])$threshold_neg
  )

  lower <- roc_hull(
    dplyr::group_by(dplyr::mutate(lazy, s = 0 - normal, g = lumpy == 1.01), g),
    y,
    s,
    direction = "lower"
  )
  rules <- quietly(rule_reliable(lower, 0.9, 0.9))
  expect_equal(
    glance(assess(rules, transform(data, s = -normal, g = lumpy == 1.01)))[
      cells
    ],
    glance(rules)[cells]
  )
})

test_that("one query bins smooth scores; pile-ups and sorted rows take more", {
  withr::local_seed(3)
  withr::local_options(isoroc.max_rows = 24000, isoroc.max_sorted = 0)
  data <- normal_sample(30000)
  data <- transform(data, y = as.integer(y), p = plogis(6 * s), e = exp(4 * s))
  smooth <- c("s", "p", "e")
  data$late <- ifelse(seq_len(30000) > 15000, 1 + data$s / 1e6, data$s)
  data$ranked <- sample(40, 30000, TRUE) + data$s / 1e7
  data$wild <- storable(sort(c(-Inf, Inf, sinh(40 * data$s[-(1:2)]))))
  data$g <- sample(2, 30000, TRUE)
  lazy <- upload(con, data)
  queried <- character()
  local_hook("count_cells", function() queried <<- c(queried, score))
  for (score in c(smooth, "late", "ranked", "wild")) {
    curve <- tidy(quietly(roc_hull(lazy, y, !!score)), "curve")
    exact <- tidy(quietly(roc_hull(data, y, !!score)), "curve")
    expect_equal(curve, exact[match(curve$threshold, exact$threshold), ])
    expect_lt(max(diff(curve$tp + curve$fp)), 30)
    expect_identical(sum(queried == score) == 1, score %in% smooth)
  }
  grouped <- function(data) {
    tidy(roc_hull(dplyr::group_by(data, g), y, late, weights = p), "curve")
  }
  curves <- grouped(lazy)
  both <- merge(curves, grouped(data), by = c("g", "threshold"))
  expect_equal(nrow(both), nrow(curves))
  expect_equal(c(both$tp.x, both$fp.x), c(both$tp.y, both$fp.y))
  expect_lt(max(diff(curves$tp + curves$fp)), 30)
})

test_that("assessments and cost curves are counted in the engine", {
  hulls <- quietly(roc_hull(
    dplyr::group_by(mail[1:1500, ], g),
    y,
    c(a, id),
    spam
  ))
  rules <- quietly(rule_reliable(hulls, 0.85, 0.9))
  expect_same(function(data) assess(rules, data))
  hull <- roc_hull(mail[1:1500, ], y, b, spam, "lower")
  lot <- rule_reliable(hull, 0.8, 0.8, randomize = TRUE)
  expect_same(function(data) assess(lot, dplyr::group_by(data, g), weights = w))
  expect_same(function(data) {
    cost_curve(hull, data, c("best", "fixed"), threshold = -0.5)
  })
})

test_that("SQL decides as predict() does, down to neighbouring doubles", {
  withr::local_seed(3)
  edges <- c(
    0.1 + 0.2,
    1 / 3,
    0,
    1e-300,
    as.double("0x1.e3cb331bc2cf1p-983"),
    1e300,
    rnorm(12) * 10^sample(-20:20, 12)
  )
  scores <- c(
    edges,
    cpp_next_below(edges),
    -cpp_next_below(-edges),
    NA,
    NaN,
    -Inf,
    Inf
  )
  scores <- storable(scores)
  data <- data.frame(id = seq_along(scores), s = scores)
  lazy <- dplyr::rename(upload(con, data), `odd "na'me` = "s")
  labels <- c("'; -- \\", "gu\u00e9ri \"${x}?\"")
  design <- data.frame(y = labels, `odd "na'me` = 2:1, check.names = FALSE)
  hull <- function(direction) {
    quietly(roc_hull(design, y, 2, labels[[1]], direction))
  }
  rules <- c(
    lapply(seq_len(length(edges) - 1), function(i) {
      pair <- sort(edges[i + 0:1])
      if (i %% 2 == 0) {
        rule_manual(hull("higher"), pair[2], pair[1])
      } else {
        rule_manual(hull("lower"), pair[1], pair[2])
      }
    }),
    Map(
      rule_manual,
      list(hull("higher")),
      c(Inf, NA, NA, 1 / 3),
      c(-Inf, 0, NA, 1 / 3)
    )
  )
  names(rules) <- paste0("d", seq_along(rules))
  decided <- dplyr::collect(dplyr::mutate(lazy, !!!lapply(rules, as_sql, con)))
  expect_equal(
    as.list(decided[order(decided$id), names(rules)]),
    lapply(rules, function(rule) as.character(predict(rule, scores)))
  )
})

test_that("augment() stays lazy, for sets and grades too", {
  decisions <- function(rule, data) {
    added <- dplyr::collect(augment(rule, data))
    lapply(
      added[order(added$id), grep("^.decision", names(added)), drop = FALSE],
      as.character
    )
  }
  rules <- quietly(rule_reliable(
    roc_hull(dplyr::group_by(mail, g), y, c(a, id), spam),
    0.9,
    0.9
  ))
  expect_s3_class(augment(rules, remote), "tbl_lazy")
  expect_equal(decisions(rules, remote), decisions(rules, mail))
  graded <- rule_manual(
    quietly(roc_hull(
      transform(mail, g = ordered(g)),
      y,
      g,
      spam,
      na_rm = TRUE
    )),
    "y",
    NA
  )
  expect_equal(decisions(graded, remote), decisions(graded, mail))
  expect_same(function(data) assess(graded, data, na_rm = TRUE))
  expect_refusal(
    as_sql(rule_reliable(h1(), 0.8, 0.8, randomize = TRUE), con),
    "at random"
  )
  expect_refusal(predict(graded, remote), "augment")
  models <- rule_manual(quietly(roc_hull(mail, y, c(a, b), spam)), 1, 0)
  decided <- dplyr::collect(dplyr::transmute(
    remote,
    id,
    !!!as_sql(models, con)
  ))
  expect_equal(
    as.list(decided[order(decided$id), -1]),
    lapply(predict(models, mail), as.character)
  )
})

test_that("nothing is written, and a lost connection is an error", {
  skip_if(engine == "spark", "A session has one Spark connection.")
  other <- connect()
  name <- new_table_name()
  lazy <- upload(other, mail, name)
  before <- DBI::dbListTables(other)
  # Someone else writes between the first query and the second.
  with_write <- function(statement) {
    local_hook("count_scores", function() DBI::dbExecute(other, statement))
    roc_hull(lazy, "y", "a", spam)
  }
  ways <- list(
    by_score = list(isoroc.max_rows = 5000),
    sorted = list(isoroc.max_rows = 500),
    unsorted = list(isoroc.max_rows = 500, isoroc.max_sorted = 0)
  )
  for (i in seq_along(ways)) {
    withr::with_options(ways[[i]], {
      roc_hull(lazy, y, a, spam)
      for (statement in c(
        "DELETE FROM %s WHERE id = %d",
        "UPDATE %s SET y = 'ham' WHERE id < 100 * %d"
      )) {
        expect_refusal(
          with_write(sprintf(statement, name, i)),
          "different rows"
        )
      }
    })
  }
  expect_identical(DBI::dbListTables(other), before)
  disconnect(other)
  expect_refusal(roc_hull(lazy, y, a, spam), "query failed")
})

test_that("groups are counted exactly while their scores fit", {
  withr::local_options(isoroc.max_rows = 250)
  expect_same(function(data) {
    roc_hull(dplyr::group_by(data, g), y, b, spam, "lower")
  })
  rules <- rule_manual(roc_hull(dplyr::group_by(mail, g), y, a, spam)[1], 1, 0)
  expect_warning(
    assess(rules, remote),
    paste(format_count(sum(!mail$g %in% "x")), "rows")
  )
})

test_that("a sorted table is binned as finely as a shuffled one", {
  withr::local_options(isoroc.max_rows = 2000, isoroc.max_sorted = 0)
  data <- withr::with_seed(4, normal_sample(20000))
  data$y <- as.integer(data$y)
  for (rows in list(seq_len(20000), order(data$s))) {
    hull <- roc_hull(upload(con, data[rows, ]), y, s)
    sizes <- with(tidy(hull, "curve"), diff(tp + fp))
    expect_lt(max(sizes), 20000 / 150)
  }
  expect_warning(
    rule <- rule_manual(hull, 1.5, 0.5),
    class = "isoroc_approximate"
  )
  expect_match(printed(rule), "counts are approximate")
  off <- counts_of(rule) - counts_of(assess(rule, data))
  expect_lte(sum(abs(off)) / 2, 20000 * rule$count_error)
})

test_that("SQL gives no decision where predict() gives an error", {
  lazy <- upload(con, data.frame(id = 1:4, p = c(-1, 0, 1, 50)))
  decided <- dplyr::collect(
    dplyr::mutate(lazy, d = !!as_sql(rule_chow(0.2), con, p))
  )
  expect_equal(decided$d[order(decided$id)], c(NA, "negative", "positive", NA))
})

test_that("rules by date find their rows", {
  data <- data.frame(
    y = 0:1,
    s = c(1, 2, 5, 6),
    day = as.Date("2020-01-01") + c(0, 0, 1, 1)
  )
  rules <- rule_reliable(roc_hull(dplyr::group_by(data, day), y, s), 1, 1)
  lazy <- upload(con, data)
  decided <- dplyr::collect(augment(rules, lazy))
  expect_equal(decided$.decision, as.character(decided$y))
})

test_that("SQLite's loose types change no label or group", {
  skip_if(engine != "sqlite", "Only SQLite has them.")
  DBI::dbExecute(
    con,
    "CREATE TABLE loose (y INTEGER, s REAL, g TEXT COLLATE NOCASE, z INTEGER)"
  )
  DBI::dbExecute(
    con,
    paste(
      "INSERT INTO loose VALUES (0, 1, 'a', 0), (1, 2, 'a', 1),",
      "(0, 5, 'A', ''), (1, 6, 'A', 'unknown')"
    )
  )
  loose <- dplyr::tbl(con, "loose")
  expect_refusal(roc_hull(loose, z, s), "mixes.*\"\" and \"unknown\"")
  expect_refusal(roc_hull(dplyr::group_by(loose, z), y, s), "mixes")
  bytes <- dplyr::mutate(loose, g = dbplyr::sql("CAST(g AS BLOB)"))
  expect_refusal(roc_hull(dplyr::group_by(bytes, g), y, s), "`g` must be text")
  rules <- rule_reliable(roc_hull(dplyr::group_by(loose, g), y, s), 1, 1)
  expect_setequal(names(rules), c("a", "A"))
  expect_equal(dplyr::pull(augment(rules, loose)), c("0", "1", "0", "1"))
})

test_that("limits on what R receives, and on frequencies, hold in the engine", {
  withr::local_options(isoroc.max_rows = 400)
  expect_refusal(roc_hull(remote, id, a, 1), "more than 100 rows")
  withr::with_options(
    list(isoroc.max_sorted = "all"),
    expect_refusal(roc_hull(remote, y, a, spam), "isoroc.max_sorted")
  )
  halves <- dplyr::mutate(remote, w = w * 0.5)
  expect_refusal(
    roc_hull(halves, y, b, spam, weights = w, frequency = TRUE),
    "whole numbers"
  )
})
