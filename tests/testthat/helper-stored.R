# What a user can ask of a stored result. tools/fixtures.R records a release's
# answers, and test-stored.R asks again. `cases` has the labels `y` and `kind`,
# the scores `a`, `b`, `grade` and `p`, and a probability for each `kind`.
# Only exported functions are used, since every release must understand them.

kind_of <- function(x) sub("^isoroc_", "", class(x)[[1]])

rule_questions <- rlang::exprs(
  predict = predict(x, cases),
  augment = augment(x, cases),
  assess = tidy(assess(x, cases)),
  assess_counts = glance(assess(x, cases)),
  sql = run_sql(as_sql(x, dialect = "sqlite"), cases)
)

# For each kind of result, calls on the result `x`.
questions <- list(
  paired = rlang::exprs(
    difference = tidy(cost_difference(x, times = 200, pc = 1:3 / 4))
  ),
  hull = rlang::exprs(
    curve = tidy(x, "curve"),
    reliable = glance(rule_reliable(x, 0.75, 0.8)),
    certified = glance(rule_reliable(x, 0.6, 0.7, confidence = 0.8)),
    certifiable = certifiable(x, 0.7, 0.7, confidence = 0.8),
    min_cost = glance(rule_min_cost(x, 0.2)),
    max_abstention = glance(rule_max_abstention(x, 0.3)),
    max_cost = glance(rule_max_cost(x, 0.15)),
    costs = tidy(cost_curve(x)),
    surface = glance(cost_surface(x, resolution = 3))
  ),
  rule = rlang::exprs(
    predict = predict(x, cases),
    augment = augment(x, cases),
    predict_p = predict(x, cases$p),
    assess_p = tidy(assess(x, cases, "y", "p")),
    assess = tidy(assess(x, cases, "y")),
    assess_counts = glance(assess(x, cases, "y")),
    dominance = tidy(dominance(x)),
    abstention = tidy(abstention_curve(x)),
    targets = tidy(x, "targets"),
    sql = run_sql(as_sql(x, dialect = "sqlite"), cases)
  ),
  cascade_rule = rule_questions,
  selective_rule = rule_questions,
  multiclass_rule = rlang::exprs(
    predict = predict(x, cases[c("u", "v", "w")]),
    augment = augment(x, cases),
    assess = tidy(assess(x, cases, "kind")),
    sql = run_sql(as_sql(x, dialect = "sqlite"), cases)
  ),
  by_group = rlang::exprs(
    names = names(x),
    member = glance(x[[2]]),
    overall = tidy(x, overall = TRUE)
  ),
  bootstrap = rlang::exprs(replicates = tidy(x, "replicates")),
  classifier = rlang::exprs(
    predict = predict(x, cases),
    augment = augment(x, cases[c("y", "a", "b")]),
    assess = tidy(assess(x, cases)),
    hull = tidy(as_roc_hull(x))
  ),
  scorer = rlang::exprs(predict = predict(x, cases), own = predict(x)),
  confusion = rlang::exprs(
    hull = tidy(as_roc_hull(x)),
    costs = tidy(cost_curve(x)),
    band = tidy(cost_band(x, times = 200, pc = 1:3 / 4))
  ),
  cost_curve = rlang::exprs(
    ranges = tidy(x, "ranges"),
    lines = tidy(x, "lines"),
    tangents = tidy(x, "tangents"),
    expected = expected_cost(x, 0:4 / 4),
    benefit = net_benefit(x, 1:3 / 4),
    hull = tidy(as_roc_hull(x))
  ),
  cost_band = rlang::exprs(ranges = tidy(x, "ranges")),
  cross_validation = rlang::exprs(repetitions = tidy(x, "repetitions")),
  dominance = rlang::exprs(theorems = tidy(x, "theorems")),
  tradeoff = rlang::exprs(picked = glance(pick_rule(x, 2))),
  set = rlang::exprs(
    names = names(x),
    member = glance(x[[2]]),
    part = glance(x[2:1]),
    reliable = glance(rule_reliable(x, 0.75, 0.8)),
    combined = tidy(combine_hulls(x)),
    averaged = tidy(average_curves(x)),
    assess = tidy(assess(x, cases)),
    predict = predict(x, cases),
    augment = augment(x, cases),
    sql = run_sql(as_sql(x, dialect = "sqlite"), cases)
  )
)

questions_for <- function(x) {
  c(
    if (inherits(x, "isoroc_result")) {
      list(tidy = quote(tidy(x)), glance = quote(glance(x)))
    },
    questions[[kind_of(x)]]
  )
}

# The decisions that SQLite gives, as the text of a query is free to change.
run_sql <- function(sql, cases) {
  force(sql)
  con <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  on.exit(DBI::dbDisconnect(con))
  DBI::dbWriteTable(con, "cases", as.data.frame(cases))
  DBI::dbGetQuery(con, paste("SELECT", toString(sql), "FROM cases")) |>
    unlist(use.names = FALSE)
}

cases_for <- function(name, cases) {
  if (grepl("stacked", name)) {
    cases$.config <- c("one", "two")
    cases$.pred_ill <- cases$p
  }
  cases
}

ask <- function(question, x, cases) {
  withr::local_seed(1)
  suppressMessages(
    suppressWarnings(eval(question), "isoroc_warning"),
    "isoroc_message"
  )
}
