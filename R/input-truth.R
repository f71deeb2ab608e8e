# True labels. `classes` is list(pos, neg): for each class its label, and then
# any other spelling that means the same, such as a haven value. Its attribute
# "levels" keeps the order that a factor had.

# Returns `classes`, whether both are seen, a byte for each row that says
# whether it is positive, and which rows are missing (NULL if none). Give
# `positive`, or known `classes`. `rows` may say how many rows each element
# stands for.
read_truth <- function(x, name, positive = NULL, classes = NULL, rows = NULL) {
  x <- unwrap_labels(x, name)
  # More than enough for two labels in every encoding, and a missing value.
  limit <- 12L
  threads <- thread_count()
  first <- cpp_first_distinct(x, limit, threads)
  labels <- label_text(x, first, name)
  seen <- unique(labels[!is.na(labels)])
  if (length(seen) > 2 || length(first) == limit) {
    abort_many_labels(x, name, rows %||% rep(1, length(x)))
  }

  spellings <- lapply(seen, function(label) {
    spellings_of(label, x[[first[match(label, labels)]]], is.factor(x))
  })
  classes <- classes %||% name_classes(spellings, positive, name, levels(x))
  side <- match_classes(spellings, classes, name)[match(labels, seen)]
  list(
    classes = classes,
    both_seen = length(seen) == 2,
    is_positive = cpp_flag_like(x, first[side %in% "pos"], threads),
    missing = if (anyNA(labels)) {
      as.logical(cpp_flag_like(x, first[is.na(labels)], threads))
    }
  )
}

unwrap_labels <- function(x, name) {
  if (inherits(x, "Surv")) {
    abort_isoroc(
      sprintf("`%s` has survival times, of which some may be censored.", name),
      i = sprintf("Make a truth of them: `event_by(%s, horizon)`.", name)
    )
  }
  x <- if (inherits(x, "isoroc_event")) as.logical(x) else unwrap(x, name)
  plain <- typeof(x) %in% c("logical", "integer", "double", "character")
  if (!plain || (is.object(x) && !is.factor(x))) {
    abort_must(name, "class labels: a factor, text, logicals or numbers", x)
  }
  x
}

label_text <- function(x, rows, name) {
  values <- x[rows]
  text <- value_text(values, name)
  value_labels <- attr(x, "labels", exact = TRUE)
  labelled <- match(values, value_labels, incomparables = NA)
  named <- !is.na(labelled)
  if (any(named)) {
    text[named] <- as_text(names(value_labels)[labelled[named]], name)
  }
  text
}

value_text <- function(x, name = "labels") {
  if (is.double(x)) {
    format_exact(x + 0)
  } else if (is.character(x) || is.factor(x)) {
    as_text(x, name)
  } else {
    as.character(x)
  }
}

spellings_of <- function(label, value, is_level = FALSE) {
  spellings <- c(label, if (!is_level) value_text(value))
  twins <- c("1" = "TRUE", "TRUE" = "1", "0" = "FALSE", "FALSE" = "0")
  spellings <- c(spellings, twins[spellings])
  unique.default(spellings[!is.na(spellings)])
}

abort_many_labels <- function(x, name, rows) {
  counted <- vctrs::vec_group_loc(as.vector(x))
  counted$count <- vapply(counted$loc, function(i) sum(rows[i]), 0)
  counted <- counted[order(-counted$count), ]
  counted <- counted[!is.na(counted$key), ]
  shown <- utils::head(counted, 100)
  labels <- label_text(x, match(shown$key, as.vector(x)), name)
  tidied <- tolower(trimws(labels))
  found <- format_count(nrow(counted))
  counts <- sprintf("%s (%s)", quoted(labels), format_count(shown$count))
  counts <- c(counts, character(nrow(counted) - nrow(shown)))
  abort_isoroc(
    sprintf("`%s` must have two labels, not %s.", name, found),
    x = sprintf("Its labels, with counts: %s.", enumerate(counts, max = 10)),
    i = if (anyDuplicated(tidied)) "Some differ only in case or spaces.",
    i = if (any(tidied == "")) {
      "A blank is a label; make it NA if it is missing."
    },
    i = if (is.numeric(x) && nrow(counted) > 10) {
      "Are the truth and the score the wrong way round?"
    }
  )
}

name_classes <- function(spellings, positive, name, levels) {
  labels <- vapply(spellings, `[[`, "", 1)
  has <- function(text) vapply(spellings, function(x) any(text %in% x), NA)
  binary <- all(has(c("1", "0")))
  if (is.null(positive) && !binary) {
    abort_isoroc(
      sprintf("Say which label of `%s` is positive, with `positive`.", name),
      i = list_labels(labels),
      class = "isoroc_no_positive"
    )
  }
  text <- if (is.null(positive)) "1" else read_label(positive, "positive")
  found <- if (text %in% labels) labels == text else has(text)
  # Data with one class may lack the positive one.
  may_lack <- length(labels) < 2 & (binary | text %in% levels)
  if (sum(found) != 1 && !may_lack) {
    given <- quoted(text)
    abort_isoroc(
      sprintf("`positive` is %s, which is not a label of `%s`.", given, name),
      i = list_labels(labels),
      i = suggest(text, labels, quoted)
    )
  }
  classes <- list(
    pos = unname(c(spellings[found], text)[[1]]),
    neg = unname(c(spellings[!found], NA_character_)[[1]])
  )
  # Or the negative one.
  if (anyNA(classes$neg) && length(labels) == 1) {
    twins <- c("1" = "0", "0" = "1", "TRUE" = "FALSE", "FALSE" = "TRUE")
    other <- if (length(levels) == 2) setdiff(levels, labels) else twins[labels]
    if (!anyNA(other)) classes$neg <- spellings_of(unname(other), NULL)
  }
  if (!is.null(levels)) {
    attr(classes, "levels") <- intersect(levels, labels)
  }
  classes
}

list_labels <- function(labels) {
  if (length(labels) == 1) {
    return(sprintf("It has only one class, %s.", quoted(labels)))
  }
  sprintf("Its labels are %s.", enumerate(quoted(labels)))
}

read_label <- function(x, arg) {
  if (!is.atomic(x) || length(x) != 1 || is.na(x)) {
    abort_must(arg, "one label", x)
  }
  value_text(unwrap(x, arg), arg)
}

# The side of each label. A class's own label comes before other spellings.
match_classes <- function(spellings, classes, name) {
  own <- class_labels(classes)
  vapply(spellings, FUN.VALUE = "", function(label) {
    found <- own %in% label[[1]]
    if (!any(found)) {
      found <- vapply(classes, function(class) any(label %in% class), NA)
    }
    if (sum(found) != 1) {
      abort_unknown_label(name, label[[1]], own, lacks_labels(classes))
    }
    names(own)[found]
  })
}

abort_unknown_label <- function(name, label, known, unnamed = FALSE) {
  abort_isoroc(
    sprintf("`%s` has the unknown label %s.", name, quoted(label)),
    i = sprintf("The classes are %s.", enumerate(quoted(known))),
    i = if (unnamed) {
      "The rule has no labels of yours: make it with `labels`."
    } else {
      suggest(label, known, quoted)
    }
  )
}

# The classes of a rule that was given no labels, which also match logical and
# 0/1 truth.
default_classes <- list(
  pos = c("positive", "TRUE", "1"),
  neg = c("negative", "FALSE", "0")
)

lacks_labels <- function(classes) identical(classes, default_classes)

class_labels <- function(classes) {
  c(pos = classes$pos[[1]], neg = classes$neg[[1]])
}
