#' Tables of a cost curve
#'
#' PC(+) combines the prevalence with the costs of the two errors; with equal
#' costs it is the prevalence. In its *operating range*, a curve beats giving
#' every case the same answer. Print with a `prevalence` to read PC(+) as the
#' cost of a miss over that of a false alarm.
#'
#' @param x,curve A cost curve. `expected_cost()` also takes a hull, for its
#'   lower envelope, or a [confusion()].
#' @param what Which table: see below.
#' @param prevalence A prevalence at which to read each range of PC(+) back as
#'   ratios `cost_fn / cost_fp`.
#' @param pc Probability costs: see [probability_cost()].
#' @param ... Must be empty.
#' @return `tidy()` gives a tibble. For the curve of [combine_hulls()], each
#'   table with `threshold` also has `model`.
#' * `"corners"`: `pc`, `cost`, and the `threshold` that is used from there on,
#'   which is `NA` for "never positive" and for an average. A jump has two rows.
#'   Out of sample a curve may jump at either end too, to a trivial classifier's
#'   cost of 0; that row has no threshold.
#' * `"ranges"`: a row for each threshold in use, with `pc_from`, `pc_to`, `fpr`
#'   and `fnr`, and with a prevalence, `ratio_from` and `ratio_to`.
#' * `"lines"`: the cost line of every threshold, used or not. It runs from
#'   `fpr` to `fnr`, and beats the trivial classifiers from `pc_min` to
#'   `pc_max`. For a curve that was measured on other data, the lines in use.
#' * `"tangents"`: each corner as its line of equal cost in ROC space,
#'   `tpr = intercept + slope * fpr`. For an envelope, these are the hull's
#'   segments.
#'
#' `glance()` has the `area` under the curve, which is the mean cost over all
#' PC(+); the operating range, `pc_min` to `pc_max`, or `NA` if there is none;
#' `in_sample`, which says that the thresholds were chosen on the cases that
#' measure them; `pc_share`, the share of all PC(+) at which the curve beats
#' both trivial classifiers; and `n_dropped`. Out of sample the operating range
#' may have gaps, and then `pc_share` is less than its width.
#'
#' `expected_cost()` gives the normalised expected cost at each `pc`. For a set,
#' it gives a tibble of the key, `pc` and `cost`.
#' @inherit cost_curve references
#' @examples
#' curve <- cost_curve(roc_hull(MASS::Pima.te, type, glu, positive = "Yes"))
#' tidy(curve, "ranges", prevalence = 0.1)
#' glance(curve)
#' expected_cost(curve, probability_cost(prevalence = 0.1, cost_fn = 5))
#' @export
tidy.isoroc_cost_curve <- function(
  x,
  what = "corners",
  prevalence = NULL,
  ...
) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("corners", "ranges", "lines", "tangents"))
  if (what != "ranges" && !is.null(prevalence)) {
    abort_isoroc("`prevalence` is used only with `what = \"ranges\"`.")
  }
  switch(
    what,
    corners = curve_corners(x),
    ranges = with_cost_ratios(range_table(x$pieces), prevalence),
    lines = cost_line_table(x),
    tangents = cpp_cost_corners(x)[c("pc", "cost", "slope", "intercept")]
  )
}

choice_columns <- function(table) {
  table[intersect(c("threshold", "model"), names(table))]
}

range_table <- function(pieces) {
  new_table(
    pc_from = pieces$from,
    pc_to = c(pieces$from[-1], 1),
    choice_columns(pieces),
    pieces[c("fpr", "fnr")]
  )
}

curve_corners <- function(curve) {
  corners <- cpp_cost_corners(curve)
  new_table(corners[1:2], choice_columns(curve$pieces)[corners$piece, ])
}

cost_line_table <- function(curve, resolution = 0) {
  lines <- curve$pieces
  if (curve$selection != "fixed" && !is.null(curve$hull)) {
    lines <- curve_table(curve$hull, resolution)
    lines$fnr <- 1 - lines$tpr
  }
  ranges <- cpp_line_ranges(lines$fpr, lines$fnr)
  new_table(choice_columns(lines), lines[c("fpr", "fnr")], !!!ranges)
}

is_in_sample <- function(curve) {
  curve$basis == "design" && curve$selection == "best"
}

#' @rdname tidy.isoroc_cost_curve
#' @export
glance.isoroc_cost_curve <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  summary <- cpp_cost_summary(x$pieces)
  summary <- append(summary, list(in_sample = is_in_sample(x)), after = 3)
  new_table(!!!summary, n_dropped = x$n_dropped)
}

#' @rdname tidy.isoroc_cost_curve
#' @export
expected_cost <- function(curve, pc, ...) {
  check_no_dots(...)
  check_given(curve)
  check_given(pc)
  pc <- as_pc(pc)
  read_curves(curve, list(pc = pc), "cost", function(x) {
    cpp_curve_at(x, pc)$cost
  })
}

# value_of() one curve; or for a set, a table of the key, `at` and the values
# under `name`.
read_curves <- function(curve, at, name, value_of) {
  if (inherits(first_member(curve), c("isoroc_hull", "isoroc_confusion"))) {
    curve <- cost_curve(curve)
  }
  if (inherits(first_member(curve), "isoroc_cost_band")) {
    abort_isoroc(
      "`curve` must be a result of `cost_curve()`, not a band.",
      i = "Read a band with `tidy(band)` or `tidy(band, \"net_benefit\")`."
    )
  }
  check_result(curve, "curve", "cost_curve", "`cost_curve()`")
  if (!is_set(curve)) {
    return(value_of(curve))
  }
  table_of <- function(one) {
    new_table(!!!at, !!!rlang::set_names(list(value_of(one)), name))
  }
  with_key(key_of(curve), lapply(members_of(curve), table_of))
}
