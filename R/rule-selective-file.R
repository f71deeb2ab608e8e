# A selective rule's file.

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

class_totals <- c("predicted", "answered", "right")

file_kind_selective <- function() {
  columns <- columns_schema(c("prediction", "score"))
  columns[c("truth", "probabilities")] <- list("text", optional("texts"))
  own <- list(
    accuracy = optional(in_range("chance")),
    step = optional(in_range("positive")),
    classes = c(
      list(target = in_range("share", "numbers")),
      rlang::rep_named(class_scores, list("numbers")),
      list(status = array_of(one_of(class_statuses))),
      list(reach = "numbers", needed = "numbers"),
      list(actual = optional(in_range("amount", "numbers"))),
      rlang::rep_named(class_totals, list(in_range("amount", "numbers")))
    ),
    certificate = optional(certificate_schema())
  )
  codes <- list(truth = codes_schema(), prediction = codes_schema())
  inputs <- list(labels = "texts", codes = optional(codes), columns = columns)
  inputs <- c(inputs, score_schema())
  list(
    class = "isoroc_selective_rule",
    schema = c(inputs, own, sample_schema()),
    write = function(rule) {
      rule_to_fields(
        rule,
        classes = orient_classes(rule$classes, rule$about),
        codes = lapply(rule$about$codes, codes_to_fields)
      )
    },
    read = selective_from_fields
  )
}

# Its own inverse. In a file `below` is on the side that gets no answer.
orient_classes <- function(classes, about) {
  replace(classes, class_scores, lapply(classes[class_scores], orient, about))
}

selective_from_fields <- function(fields) {
  about <- about_from_fields(fields)
  about$classes <- NULL
  about$labels <- fields$labels
  codes <- lapply(compact(fields$codes), codes_from_fields, about$labels)
  about$codes <- if (length(codes) > 0) codes
  check_selective_columns(about)
  rule <- new_result(
    "selective_rule",
    accuracy = fields$accuracy,
    step = fields$step,
    classes = classes_from_fields(fields$classes, about),
    about = about,
    n_dropped = fields$n_dropped
  )
  if (is.null(rule$accuracy)) {
    selective_request(rule$classes$target, NULL, NULL)
  } else if (vctrs::vec_unique_count(rule$classes$threshold) > 1) {
    stop("With `accuracy`, all classes must have the same threshold.")
  }
  rule$certificate <- certificate_from_fields(fields$certificate)
  rule
}

check_selective_columns <- function(about) {
  sizes <- lengths(about$columns[c("probabilities", "prediction", "score")])
  by_label <- all(sizes == c(0, 1, 1))
  by_probability <- all(sizes == c(length(about$labels), 0, 0)) &&
    about$direction == "higher" &&
    is.null(about$levels)
  if (!by_label && !by_probability) {
    stop(
      "`columns` must have a `prediction` and a `score`, or else ",
      "`probabilities` for each label, with no other direction or levels."
    )
  }
}

classes_from_fields <- function(fields, about) {
  fields <- compact(fields)
  if (any(lengths(fields) != length(about$labels))) {
    stop("Each array of `classes` must have a value for every label.")
  }
  if (anyNA(fields[class_totals], TRUE) || sum(fields$predicted) == 0) {
    stop("The counts in `classes` must be numbers, and not all 0.")
  }
  if (anyNA(fields$above[!is.na(fields$threshold)])) {
    stop_at("classes.above", "given for each threshold")
  }
  fields$status <- unlist(fields$status)
  classes <- new_table(!!!orient_classes(fields, about))
  check_positions(classes$threshold, about)
  classes
}
