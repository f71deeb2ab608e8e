#' The ROC curve and its convex hull
#'
#' A hull summarises a classifier's scores and the true labels. Rules and cost
#' curves are made from it, for any targets and conditions, without the data.
#'
#' The curve is exact. Each point is the rule "positive if score >= threshold"
#' (`<=` for `direction = "lower"`) at an observed score, so no threshold splits
#' a tie, and scores that differ in the last bit are not tied. Infinite scores
#' are ordinary scores. Use scores that are out of sample: a model flatters
#' itself on its training rows.
#'
#' A hull keeps the sorted scores: 8 bytes a case, or 16 with weights. With
#' `cluster` that is 12, or 28.
#'
#' @section Databases:
#' A lazy dbplyr table or an Arrow dataset is counted by its engine, in a few
#' queries that write nothing. Many distinct scores are counted in narrow bins;
#' every threshold is still a real score with exact counts, and `glance()` gives
#' bounds on what the bins lose. `vignette("databases")` has the limits.
#'
#' @param data A data frame or a lazy dbplyr table. Grouped data give a
#'   [set][isoroc_set].
#' @param truth The true labels, of two classes. A column for `roc_hull()`, and
#'   a vector for `roc_hull_vec()`.
#' @param score The scores: numbers, logicals or an ordered factor. For
#'   `roc_hull()`, a tidy selection of columns; several give a
#'   [set][isoroc_set].
#' @param positive The label of the positive class. Only logical and 0/1 truth
#'   can do without it. For a haven column, the label or its value.
#' @param direction `"higher"` if high scores point to the positive class,
#'   `"lower"` if low ones do. It is never guessed. Several scores can each have
#'   their own, by name: `c(tau = "higher", amyloid = "lower")`.
#' @param weights Case weights of 0 or more, or `NULL`: counts, sampling weights
#'   or [what is at stake][isoroc_labels]. A weight of 0 drops its row.
#' @param na_rm Whether to drop rows with a missing value; otherwise they are an
#'   error. With several scores a row is dropped for all, so that the models are
#'   compared on the same cases.
#' @param frequency Whether each weight is a number of independent cases, as in
#'   a table of counts. Exact intervals need that. By default only
#'   `hardhat::frequency_weights()` are.
#' @param cluster What several rows have in common that makes them dependent,
#'   such as the patient or the customer; or `NULL` for independent rows.
#'   Guarantees, intervals and folds then take the clusters as the units. Not
#'   for a database table.
#' @param labelled_prob Why some rows have no label (`NA`): a column of each
#'   row's known chance of one; a formula of the columns that the chance depends
#'   on, such as `~ glu + site`; or `~ 1`, if labels are missing by chance
#'   alone. See [isoroc_labels].
#' @param ... Must be empty.
#' @return A hull, or a [set][isoroc_set] of hulls. See [tidy.isoroc_hull()] for
#'   its tables and [autoplot.isoroc_hull()] for its plot.
#' @section Errors and warnings:
#' It is an error if there are more than two classes, if a score is text or an
#' unordered factor, or if a weight is negative or infinite. Scores that clearly
#' run against `direction` give a warning of class `isoroc_reversed`.
#'
#' A group with one class gives a warning of class `isoroc_one_class`, as do 30
#' or more cases of one class. The hull has an AUC of `NA`, and can have a rule;
#' whatever needs a ROC curve leaves it out.
#'
#' The predictions that tidymodels and caret collect repeat each case for every
#' candidate model and repetition. If their columns `.row`, `rowIndex`,
#' `.config` or `Resample` show that, a guarantee or interval is an
#' error of class `isoroc_stacked`. Filter the rows, or give `cluster`.
#' @references Provost, F. and Fawcett, T. (2001). Robust classification for
#'   imprecise environments. *Machine Learning*, 42(3), 203-231.
#' @seealso [as_roc_hull()] for other packages' curves, [rule_reliable()] for
#'   the next step.
#' @examples
#' hull <- roc_hull(MASS::Pima.te, truth = type, score = glu, positive = "Yes")
#' hull
#' tidy(hull)
#'
#' roc_hull_vec(truth = c(0, 0, 1, 1), score = c(1, 2, 2, 3))
#' @export
roc_hull <- function(
  data,
  truth,
  score,
  positive = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  data <- as_data(
    data,
    lazy = TRUE,
    hint = "For vectors, use `roc_hull_vec()`."
  )
  selections <- case_columns(truth, score, weights, cluster, labelled_prob)
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  if (is_lazy(data)) {
    if (!is_unset(spec$columns$cluster)) {
      abort_isoroc(
        "`cluster` needs each case, and a database sends only counts.",
        i = "Fetch the truth, score and cluster with `dplyr::collect()`."
      )
    }
    return(lazy_hulls(spec, data))
  }
  grouped <- inherits(data, "grouped_df")
  map_cases(spec, data, function(cases) {
    hull_of_cases(
      cases,
      one_class = grouped && cases$both_seen || can_certify_alone(cases)
    )
  })
}

#' @rdname roc_hull
#' @export
roc_hull_vec <- function(
  truth,
  score,
  positive = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster = NULL,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  check_given(truth)
  check_given(score)
  check_direction(direction)
  # The vectors stand in for columns, each under its argument's name.
  data <- list(truth = truth, score = score)
  data <- c(data, compact(mget(c("weights", "cluster", "labelled_prob"))))
  named <- as.list(rlang::set_names(names(data)))
  if (rlang::is_formula(labelled_prob)) {
    named$labelled_prob <- labelled_prob
  }
  selections <- rlang::quos(!!!named, labelled_prob = NULL, .homonyms = "first")
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  columns <- named[names(named) %in% c("truth", "score", "weights")]
  given <- given_columns(spec, data, columns)
  given$columns <- NULL
  cases <- weigh_labels(complete_cases(read_cases(spec, given)))
  hull_of_cases(cases, one_class = can_certify_alone(cases))
}
