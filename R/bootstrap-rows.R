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
  own <- grep("^reached|^cost$", measure_rows(assessed)$metric, value = TRUE)
  wanted <- c(corrected_terms, "abstention", own)
  terms <- intersect(wanted, assessed$metrics$metric)
  figures <- function(rule, data) {
    own <- new_assessment(count_audit(spec, rule, data), level)
    rlang::set_names(estimate_of(own, terms), terms)
  }
  measure <- function(run) {
    c(figures(run$rule, run$data), test = figures(run$rule, data))
  }
  stratified <- stratified %||% is_stratified(first$rule, count$read)
  draw <- data_resampler(count$read, data, stratified)
  runs <- measure_resamples(first, draw, design, measure, draw_seeds(times))
  bootstrap <- new_result(
    "bootstrap",
    rule = count$rules[[1]],
    level = level,
    stratified = stratified,
    apparent = unlist(runs[1, terms]),
    replicates = runs[-1, terms],
    gaps = runs[-1, terms] - runs[-1, paste0("test.", terms)],
    short = runs$short[-1] == 1,
    assessed = assessed,
    n_dropped = count$n_dropped
  )
  limits <- metric_texts(assessed, terms)[c("lower", "upper")]
  bootstrap$terms <- table_of_terms(bootstrap, limits)
  bootstrap
}
