# What a hull knows of the user's data, and hands on to everything made from it.
#
# The core sees oriented scores, for which higher means positive, and ordinal
# scores as the numbers of their levels. These functions translate.

# `scored` is FALSE for ROC points that came without thresholds.
new_about <- function(
  classes = list(pos = "positive", neg = "negative"),
  direction = "higher",
  levels = NULL,
  columns = list(),
  sample = new_sample(),
  scored = TRUE
) {
  list(
    classes = classes,
    direction = direction,
    levels = levels,
    columns = columns,
    sample = sample,
    scored = scored
  )
}

check_direction <- function(direction) {
  check_choice(direction, "direction", c("higher", "lower"))
}

# Its own inverse. Subtracting from zero gives no negative zero.
orient <- function(score, about) {
  if (about$direction == "lower") 0 - score else score
}

user_scores <- function(oriented, about) {
  if (!about$scored) {
    return(rep(NA_real_, length(oriented)))
  }
  score <- unname(orient(oriented, about))
  if (is.null(about$levels)) {
    return(score)
  }
  factor(about$levels[score], about$levels, ordered = TRUE)
}

labels_of <- function(about) class_labels(about$classes)

# The label of no answer, which no class has.
silent_label <- function(labels) {
  if (!"abstain" %in% labels) {
    "abstain"
  } else {
    utils::tail(make.unique(c(labels, "no answer")), 1)
  }
}

score_name <- function(about) {
  visible(reader_names(about$columns$score %||% "score"))
}

check_scored <- function(about) {
  if (!about$scored) {
    abort_isoroc(
      "This needs scores, and the hull came from ROC points without any.",
      i = "Give `as_roc_hull()` a `threshold` column."
    )
  }
}

check_some_rows <- function(n, n_dropped) {
  if (n == 0) {
    abort_degenerate(
      "There are no rows to use.",
      i = unname(describe_dropped(n_dropped))
    )
  }
}

check_two_classes <- function(sizes, about, n_dropped = 0) {
  if (all(sizes > 0)) {
    return(invisible())
  }
  check_some_rows(sum(sizes), n_dropped)
  abort_degenerate(
    describe_one_class(sizes, about),
    i = "A ROC curve needs cases of both classes.",
    i = unname(describe_dropped(n_dropped))
  )
}

describe_one_class <- function(sizes, about) {
  sprintf(
    "There is only one class: every case is %s.",
    quoted(labels_of(about)[sizes > 0])
  )
}

common_classes <- function(abouts) {
  classes <- lapply(abouts, `[[`, "classes")
  named <- Filter(function(x) !identical(x, new_about()$classes), classes)
  for (other in named[-1]) {
    if (any(other$pos %in% named[[1]]$neg)) {
      abort_isoroc(
        "The models disagree on which class is positive.",
        x = sprintf(
          "One has %s and another %s.",
          quoted(named[[1]]$pos[[1]]),
          quoted(other$pos[[1]])
        )
      )
    }
  }
  c(named, classes)[[1]]
}

# Those from which a rule reads its scores or predictions.
input_columns <- function(about) {
  unlist(about$columns[c("probabilities", "prediction", "score")])
}
