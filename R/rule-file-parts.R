# What the files of several kinds of rule share.

score_schema <- function() {
  list(
    direction = one_of(c("higher", "lower")),
    levels = optional("texts"),
    unit_range = optional("flag")
  )
}

codes_schema <- function() optional(list(labels = "values", values = "values"))

codes_to_fields <- function(codes) {
  if (length(codes) > 0) list(labels = names(codes), values = codes)
}

codes_from_fields <- function(fields, known = unlist(fields$labels)) {
  codes <- unlist(fields$values)
  labels <- unlist(fields$labels)
  sizes <- c(lengths(fields), length(labels))
  if (
    !is.character(labels) || any(sizes != length(codes), !labels %in% known)
  ) {
    stop("`codes` must have one value for each of its labels, which are known.")
  }
  rlang::set_names(if (is.numeric(codes)) as.double(codes) else codes, labels)
}

columns_schema <- function(inputs) {
  keys <- c("truth", inputs, "weights", "cluster")
  rlang::rep_named(keys, list(optional("text")))
}

# The dots replace the fields of their names.
rule_to_fields <- function(rule, ...) {
  c(list(...), unclass(rule), rule$about, sample_to_fields(rule))
}

about_from_fields <- function(fields, classes = NULL) {
  about <- new_about(
    classes,
    fields$direction %||% "higher",
    fields$levels,
    compact(fields$columns),
    sample_from_fields(fields)
  )
  about$unit_range <- fields$unit_range
  about
}

# The dots are further figures of the rule without its guarantee.
certificate_schema <- function(...) {
  list(
    confidence = in_range("confidence"),
    approximate = optional(one_of(names(approximations), "texts")),
    uncertified = list(..., abstention = in_range("finite")),
    joint = optional(in_range("several")),
    picked_from = optional(in_range("several")),
    picked_risk = optional(in_range("amount"))
  )
}

certificate_from_fields <- function(fields) {
  for (name in c("joint", "picked_from")) {
    if (!is.null(fields[[name]])) check_count(fields[[name]], name, min = 2)
  }
  if (is.null(fields$picked_from) != is.null(fields$picked_risk)) {
    stop("`picked_from` and `picked_risk` must be given together.")
  }
  if (!is.null(fields)) do.call(new_certificate, fields)
}

# For oriented thresholds.
check_positions <- function(thresholds, about) {
  places <- orient(thresholds[!is.na(thresholds)], about)
  if (!is.null(about$levels) && !all(places %in% seq_along(about$levels))) {
    stop("A threshold is not a position in `levels`.")
  }
}

# Its own inverse.
orient_zones <- function(zones, about) {
  lapply(zones, function(zone) replace(zone, 1:2, orient(zone[1:2], about)))
}

zones_from_fields <- function(fields, about) {
  zones <- orient_zones(fields, about)
  for (zone in zones) {
    if (zone[["chance"]] == 1 && !identical(zone[[1]], zone[["sure"]])) {
      stop("In a zone whose `chance` is 1, `sure` must equal `threshold`.")
    }
  }
  pos <- zones$pos[c("threshold", "sure")]
  neg <- zones$neg[c("threshold", "sure")]
  if (
    any(pos[[2]] < c(pos[[1]], neg[[2]]), neg[[2]] > neg[[1]], na.rm = TRUE)
  ) {
    stop("The thresholds are in the wrong order.")
  }
  check_positions(c(pos, neg)[is.finite(c(pos, neg))], about)
  zones
}
