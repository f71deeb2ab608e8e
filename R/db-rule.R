#' A rule as SQL
#'
#' Gives a `CASE` expression that decides as [predict()][predict.isoroc_rule]
#' does on the same rows, once they are fetched into R. Thresholds have all
#' their digits, and scores of any numeric type are compared as the doubles that
#' R would receive. Groups and grades match as in R: text exactly, whatever its
#' collation, and timestamps to the microsecond.
#'
#' A `NULL` or NaN score gives `NULL`. So does what `predict()` would refuse:
#' text in a numeric SQLite column, a grade that the design data lacked, a score
#' that is off the scale of Chow's rule, or probabilities that do not sum to 1.
#'
#' @section Dialects:
#' * Run on the engine, and held against R row by row: `"sqlite"`, `"duckdb"`,
#'   `"postgres"`, `"mariadb"`, `"spark"` and `"trino"`. Trino was reached
#'   through its HTTP protocol, not through RPresto.
#' * Run only on a stand-in: `"redshift"`, on PostgreSQL with Redshift's driver
#'   and its default of 15 digits.
#' * Written from the engine's documentation and parsed by sqlglot, but never
#'   run: `"bigquery"`, `"snowflake"` and `"sqlserver"`.
#'
#' Any other engine is refused. With a dialect that was not run, compare the
#' decisions on a sample of your rows before you rely on them.
#'
#' SQL that is too large for its engine is refused. BigQuery and Trino take
#' about a million characters, and Redshift 16 million. Trino also limits one
#' expression, to about 70 classes, or 13 with a cost matrix. Groups multiply
#' a rule's size, and Trino may itself refuse a set of many.
#'
#' Names are quoted, so their case matters: in Snowflake a column is usually
#' `"SCORE"`. PostgreSQL, Redshift, MariaDB and Trino read a timestamp that has
#' no time zone in the session's. Rules for many classes need SQL Server 2022.
#' Redshift's manual does not say how NaN and infinities behave, so its dialect
#' assumes PostgreSQL's spelling of them.
#'
#' @param rule A rule that is not randomised, or a [set][isoroc_set] of them. A
#'   row whose group has no rule gives `NULL`.
#' @param con A DBI or Spark connection, a pool, or one of
#'   `dbplyr::simulate_*()`. Only its kind is used.
#' @param score The names of the columns that the rule reads, bare or as
#'   strings. By default, those that it was designed on.
#' @param dialect In place of `con`, the name of a dialect.
#' @inheritParams predict.isoroc_rule
#' @return One string, of dbplyr's class `sql`. For a set with several models, a
#'   named list with one for each.
#' @inherit rule_reliable references
#' @seealso `vignette("databases")`
#' @examplesIf rlang::is_installed("dbplyr")
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, 0.8, 0.9)
#' as_sql(rule, dialect = "postgres")
#' as_sql(rule, score = "glucose", dialect = "bigquery")
#' @export
as_sql <- function(
  rule,
  con = NULL,
  score = NULL,
  abstain_label = "abstain",
  dialect = NULL,
  ...
) {
  check_no_dots(...)
  check_any_rule(rule)
  check_installed("dbplyr", "to write SQL")
  table <- list(db = new_db(choose_dialect(con, dialect)))
  decisions <- sql_decisions(rule, table, rlang::enquo(score), abstain_label)
  for (limit in unique(compact(lapply(members_of(rule), limits_of)))) {
    rlang::inform(as.character(limit))
  }
  decisions <- lapply(decisions, `[[`, 1)
  if (is.null(names(decisions))) decisions[[1]] else decisions
}

choose_dialect <- function(con, dialect) {
  if (is.null(con) == is.null(dialect)) {
    abort_isoroc("Give either a connection as `con`, or a `dialect`.")
  }
  if (is.null(con)) {
    if (!rlang::is_string(dialect, names(dialects))) {
      known <- enumerate(quoted(names(dialects)), "or", max = Inf)
      abort_must("dialect", known, dialect)
    }
    return(dialect)
  }
  if (!inherits(con, c("DBIConnection", "spark_connection", "Pool"))) {
    hint <- if (is.character(con)) "Give the name of an engine as `dialect`."
    abort_must("con", "a database connection", con, i = hint)
  }
  from_engine(engine_of(con))
}

each_model <- function(x) {
  lapply(split_models(x), function(i) if (is_set(x)) x[i] else x)
}

# For each model, the decision and then any further columns, by name. The list
# has names if the key has models.
sql_decisions <- function(rules, table, score, abstain_label) {
  check_one_model(lapply(members_of(rules), `[[`, "about"), !is_unset(score))
  sql <- sql_pieces(table, score)
  lapply(each_model(rules), function(own) {
    first <- sql_by_group(own, sql, function(rule) sql_answers(rule, sql))
    levels <- decision_levels(answer_labels(first_member(own)), abstain_label)
    as_text(abstain_label, "abstain_label")
    decision <- write_first(first, sql_text(levels, table$db))
    also <- lapply(first$also, function(x) {
      write_first(x, sql_text(x$labels, table$db))
    })
    columns <- lapply(c(.decision = decision, also), check_sql_size, table$db)
    lapply(columns, dbplyr::sql)
  })
}

augment_lazy <- function(rules, data, score, abstain_label) {
  table <- open_table(data)
  for (group in groups_of(rules)) {
    check_column(table$sample, group, "new_data")
  }
  by_model <- sql_decisions(rules, table, score, abstain_label)
  columns <- do.call(c, unname(by_model))
  if (!is.null(names(by_model))) {
    models <- rep(names(by_model), lengths(by_model))
    names(columns) <- paste(names(columns), models, sep = "_")
  }
  check_new_columns(names(columns), names(table$sample))
  dplyr::mutate(data, !!!columns)
}
