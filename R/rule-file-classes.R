# The files of rules for many classes: Chow's, and selective ones.

chow_schema <- function() {
  list(labels = "texts", costs = array_of("numbers"), cost_abstain = "numbers")
}

chow_to_fields <- function(rule) {
  rows <- lapply(seq_len(nrow(rule$costs)), function(i) rule$costs[i, ])
  last <- length(rows)
  list(
    labels = answer_labels(rule),
    costs = rows[-last],
    cost_abstain = rows[[last]]
  )
}

chow_from_fields <- function(fields) {
  size <- length(fields$labels)
  sizes <- lengths(c(fields[c("costs", "cost_abstain")], fields$costs))
  if (size < 3 || any(sizes != size)) {
    stop("There must be three or more `labels`, and costs for each.")
  }
  rule_chow(
    fields$cost_abstain,
    labels = fields$labels,
    costs = do.call(rbind, fields$costs)
  )
}

class_statuses <- c(
  "answered",
  "always right",
  "never predicted",
  "no target",
  "out of reach",
  "too rare",
  "not certified"
)

class_scores <- c("threshold", "below", "above")

class_figures <- c("target", class_scores, "reach", "needed")

class_sizes_fields <- c("predicted", "answered", "right")

selective_schema <- function() {
  by_class <- c(
    rlang::rep_named(class_figures, list("numbers")),
    rlang::rep_named(class_sizes_fields, list(in_range("amount", "numbers")))
  )
  by_class$target <- in_range("share", "numbers")
  named <- c("prediction", "score", "weights", "cluster")
  list(
    labels = "texts",
    columns = c(
      list(truth = "text", probabilities = optional("texts")),
      rlang::rep_named(named, list(optional("text")))
    ),
    direction = one_of(c("higher", "lower")),
    levels = optional("texts"),
    accuracy = optional(in_range("chance")),
    step = optional(in_range("positive")),
    classes = c(by_class, status = "values"),
    certificate = optional(list(
      confidence = in_range("confidence"),
      approximate = optional("texts"),
      uncertified = numbers("abstention"),
      joint = optional(in_range("several")),
      picked_from = optional(in_range("several")),
      picked_risk = optional("number")
    )),
    sampling = one_of(samplings),
    n_clusters = optional(in_range("amount")),
    n_dropped = in_range("amount")
  )
}

# Its own inverse. In a file `below` is on the side that gets no answer.
orient_classes <- function(classes, about) {
  classes[class_scores] <- lapply(classes[class_scores], orient, about)
  classes
}

selective_to_fields <- function(rule) {
  fields <- c(unclass(rule), rule$about, sample_to_fields(rule))
  fields$classes <- orient_classes(as.list(rule$classes), rule$about)
  if (is_certified(rule)) {
    fields$certificate$uncertified <- unlist(rule$certificate$uncertified)
  }
  fields
}

selective_from_fields <- function(fields) {
  check_direction(fields$direction)
  check_choice(fields$sampling, "sampling", samplings)
  about <- new_about(
    NULL,
    fields$direction,
    fields$levels,
    compact(fields$columns),
    new_sample(fields$sampling, fields$n_clusters)
  )
  about$classes <- NULL
  about$labels <- fields$labels
  check_selective_columns(about)
  rule <- new_result(
    "selective_rule",
    accuracy = if (!is.null(fields$accuracy)) {
      as_share(fields$accuracy, "accuracy", one = TRUE)
    },
    step = as_step(fields$step),
    classes = classes_from_fields(fields$classes, about),
    about = about,
    n_dropped = as_positive(fields$n_dropped, "n_dropped", zero = TRUE)
  )
  if (is.null(rule$accuracy)) {
    selective_request(rule$classes$target, NULL, NULL)
  } else if (vctrs::vec_unique_count(rule$classes$threshold) > 1) {
    stop("With `accuracy`, all classes must have the same threshold.")
  }
  certificate <- fields$certificate
  for (reason in certificate$approximate) {
    check_choice(reason, "certificate.approximate", names(approximations))
  }
  rule$certificate <- new_certificate(
    as_confidence(certificate$confidence),
    approximate = certificate$approximate,
    uncertified = as.list(certificate$uncertified),
    joint = certificate$joint,
    picked_from = certificate$picked_from,
    picked_risk = certificate$picked_risk
  )
  rule
}

check_selective_columns <- function(about) {
  sizes <- lengths(about$columns[c("probabilities", "prediction", "score")])
  by_label <- all(sizes == c(0, 1, 1))
  by_probability <- all(sizes == c(length(about$labels), 0, 0)) &&
    about$direction == "higher" &&
    is.null(about$levels)
  if (!by_label && !by_probability) {
    stop(paste(
      "`columns` must have a `prediction` and a `score`, or else",
      "`probabilities` for each label, with no other direction or levels."
    ))
  }
}

classes_from_fields <- function(fields, about) {
  if (any(lengths(fields) != length(about$labels))) {
    stop("Each array of `classes` must have a value for every label.")
  }
  for (status in unique(fields$status)) {
    check_choice(status, "classes.status", class_statuses)
  }
  fields$status <- unlist(fields$status)
  for (name in class_sizes_fields) {
    as_positive(fields[[name]], name, zero = TRUE, several = TRUE)
  }
  classes <- new_table(!!!orient_classes(fields, about))
  check_positions(classes$threshold, about)
  classes[c(class_figures, "status", class_sizes_fields)]
}

# For oriented thresholds.
check_positions <- function(thresholds, about) {
  places <- orient(thresholds[!is.na(thresholds)], about)
  if (!is.null(about$levels) && !all(places %in% seq_along(about$levels))) {
    stop("A threshold is not a position in `levels`.")
  }
}
