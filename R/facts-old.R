# Kinds that do not give their facts yet.
#' @export
facts_of.default <- function(x, ...) {
  blocks <- document(x, ...)
  delayedAssign("row", synopsis(x, ...))
  name <- paste0("synopsis.", class(x)[[1]])
  joins <- !is.null(get0(name, topenv(), inherits = FALSE))
  new_facts(
    blocks[[1]]$text,
    blocks[-1],
    plural = if (joins) row$title,
    cells = row$row,
    legend = row$notes,
    lead = row$lead,
    needless = row$needless,
    score = row$score,
    compare = row$compare
  )
}

document <- function(x, ...) UseMethod("document")

synopsis <- function(x, ...) UseMethod("synopsis")

without_advice <- function(text) text[!is_advice(text)]

dropped_note <- function(n_dropped) {
  if (n_dropped > 0) "Rows with a missing value were dropped."
}

describe_clusters <- function(about) {
  sprintf("The clusters are by %s.", visible(about$columns$cluster))
}

describe_stacked <- function(about) {
  sprintf(
    "The column %s shows that rows are repeated.",
    sample_of(about)$stacked
  )
}

cascade_answer <- function(zone) (zone - 1L) %% 3L + 1L

is_two_class <- function(rule) has_one_score(rule)

pathway_of <- function(rule) {
  at <- ifelse(answers_given(rule)[1:2], 1:0, NA_real_)
  pathway <- new_result("rule", zones = fixed_zones(at[[1]], at[[2]]))
  shared <- c("goal", "conditions", "about", "counts", "n_dropped")
  pathway[shared] <- unclass(rule)[shared]
  pathway
}
