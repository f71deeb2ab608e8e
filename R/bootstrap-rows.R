# The bootstrap of a procedure that takes rows, and may give any kind of rule.

bootstrap_rows <- function(spec, data, procedure, times, level, stratified) {
  # What the rule was designed with is recalled, unless the user says otherwise.
  for (arg in c("weights", "cluster")) {
    if (is_unset(spec$columns[[arg]])) spec$columns[[arg]] <- rlang::quo()
  }
  spec$columns$score <- rlang::quo(NULL)
  design <- function(data) {
    rule <- procedure(data)
    if (is_set(rule) || !is_rule(rule)) {
      abort_must("procedure(data)", "one rule", rule)
    }
    list(rule = rule, data = data)
  }
  groups <- data_groups(data)
  data <- tibble::as_tibble(as.list(data))
  build_set(groups$key, names(groups$key), function(i) {
    own <- vctrs::vec_slice(data, groups$rows[[i]] %||% TRUE)
    new_row_bootstrap(spec, design(own), design, times, level, stratified)
  })
}

new_row_bootstrap <- function(spec, first, design, times, level, stratified) {
  data <- first$data
  count <- count_audit(spec, first$rule, data, keep_cases = TRUE)
  assessed <- new_assessment(count, level)
  rows <- measure_rows(assessed)$metric
  shown <- c(
    corrected_terms,
    "abstention",
    grep("^reached|^cost$", rows, value = TRUE)
  )
  rows <- metric_texts(assessed, intersect(shown, assessed$metrics$metric))
  figures <- function(rule, data) {
    own <- new_assessment(count_audit(spec, rule, data), level)
    rlang::set_names(estimate_of(own, rows$metric), rows$metric)
  }
  measure <- function(run) {
    own <- figures(run$rule, run$data)
    c(short = isTRUE(run$short), own, own - figures(run$rule, data))
  }
  stratified <- stratified %||% is_stratified(first$rule, count$read)
  draw <- data_resampler(count$read, data, stratified)
  runs <- measure_resamples(
    first,
    function() design(draw()),
    measure,
    draw_seeds(times)
  )
  part <- function(i) {
    rlang::set_names(
      runs[-1, 1 + seq_len(nrow(rows)) + i * nrow(rows)],
      rows$metric
    )
  }
  terms <- corrected_for(rows, rows$estimate, part(1))
  terms$n_undefined <- colSums(is.na(part(0)[!is.na(runs$short[-1]), ]))
  bootstrap <- new_result(
    "bootstrap",
    rule = count$rules[[1]],
    level = level,
    stratified = stratified,
    terms = terms,
    replicates = part(0),
    short = runs$short[-1] == 1,
    assessed = assessed,
    n_dropped = count$n_dropped
  )
  class(bootstrap) <- c("isoroc_row_bootstrap", class(bootstrap))
  bootstrap
}

# Its terms, with what the assessment says of each.
row_terms <- function(x) {
  rows <- metric_texts(x$assessed, x$terms$term)
  rows[names(x$terms)] <- x$terms
  metric_texts(x$assessed, rows$metric, rows)
}

#' @export
facts_of.isoroc_row_bootstrap <- function(x, ...) {
  check_no_dots(...)
  rows <- row_terms(x)
  columns <- list(
    rows$label,
    rows$text,
    rows$interval,
    format_ratio(rows$apparent, rows)
  )
  names(columns) <- c("", "Estimate", interval_heading(x$level), "Uncorrected")
  new_facts(
    sprintf(
      "Bootstrap of %s (%s, %s resamples)",
      rule_name(x$rule),
      describe_size(x$assessed$sample$weight, x$assessed),
      format_count(length(x$short))
    ),
    table_block(columns),
    c(
      bootstrap_methods(x),
      describe_correction(x, "All rows are"),
      rates_note(rows, can_abstain(x$assessed)),
      describe_resamples(x),
      assessed_caveats(x$assessed),
      lacking_caveat(x$assessed)
    ),
    plural = "bootstraps",
    cells = rlang::set_names(rows$text, rows$label),
    legend = advice("Print a member for its intervals.")
  )
}

#' @export
report_results.isoroc_row_bootstrap <- function(x, ...) {
  report_results.default(x)
}
