# A two-class rule's file.

file_kind_two_class <- function() {
  edges <- c("threshold", "sure")
  zone <- numbers(edges, optional("number"), chance = in_range("chance"))
  own <- list(
    scale = optional(one_of(names(scale_names))),
    zones = list(pos = zone, neg = zone),
    counts = counts_schema(),
    count_error = optional(in_range("chance"))
  )
  list(
    class = "isoroc_rule",
    schema = c(score_schema(), own, aim_schema(), sample_schema()),
    write = two_class_to_fields,
    read = two_class_from_fields
  )
}

two_class_to_fields <- function(rule) {
  check_scored(rule$about)
  aim_to_fields(rule, zones = orient_zones(rule$zones, rule$about))
}

two_class_from_fields <- function(fields) {
  method <- fields$goal$method
  if (!method %in% c("chow", "manual") || !all(is.na(fields$counts))) {
    check_design_counts(fields$counts)
  }
  if (method == "chow" && is.null(fields$scale)) {
    stop_at("scale", "given")
  }
  if (!is.null(fields$scale) && !is.null(fields$levels)) {
    stop("A score with `levels` has no `scale`.")
  }
  rule <- aim_from_fields("rule", fields, fields$counts)
  rule$about$scale <- fields$scale
  rule$zones <- zones_from_fields(fields$zones, rule$about)
  rule$count_error <- fields$count_error
  rule
}

# A file of version 1 holds one two-class rule.
from_file_1 <- function(json) {
  for_goal <- c("further_targets", "criterion", "step", "least_abstention")
  for_certificate <- c("joint", "picked_from", "picked_risk")
  defaults <- rlang::rep_named(c(for_goal, for_certificate), list(NULL))
  json <- add_keys(json, defaults, within = "goal")
  json <- add_keys(json, list(cluster = NULL), within = "columns")
  add_sample_keys(add_keys(json, list(kind = "two_class")), after = 1)
}
