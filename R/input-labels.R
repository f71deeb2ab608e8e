# Labels of any number of classes.

# A column of labels, as a factor in their own order.
read_label_column <- function(x, name) {
  x <- unwrap_labels(x, name)
  if (is.factor(x)) {
    text <- as_text(levels(x), name)
    codes <- as.integer(x)
  } else {
    values <- as.vector(x)
    first <- which(!duplicated(values) & !is.na(values))
    check_label_count(length(first), name)
    first <- first[order(values[first], method = "radix")]
    text <- label_text(x, first, name)
    codes <- match(values, values[first])
  }
  labels <- unique(text[!is.na(text)])
  check_label_count(length(labels), name)
  structure(match(text, labels)[codes], levels = labels, class = "factor")
}

# As read_truth(), for any number of classes.
read_any_truth <- function(x, name) {
  truth <- read_label_column(x, name)
  list(truth = truth, missing = if (anyNA(truth)) is.na(truth))
}

check_label_count <- function(n, name) {
  what <- sprintf("labels in `%s`", name)
  check_limit(n, 1e5, what, i = "Is it a column of scores or of IDs?")
}

used_levels <- function(x) levels(x)[tabulate(x, nlevels(x)) > 0]

recode <- function(x, labels) match(levels(x), labels)[as.integer(x)]

# The place of each `text` among the `labels`. It may be another of a label's
# `spellings`, as 1 is of TRUE.
match_labels <- function(text, labels, spellings = NULL) {
  twins <- if (length(labels) == 2) lapply(labels, spellings_of, NULL)
  forms <- c(as.list(labels), spellings, twins)
  places <- rep(rep_len(seq_along(labels), length(forms)), lengths(forms))
  known <- unlist(forms)
  found <- match(text, known)
  if (anyNA(found)) {
    lost <- is.na(found)
    found[lost] <- match(number_text(text[lost]), number_text(known))
  }
  places[found]
}

# factor() writes 100000 as "1e+05". This gives such a label in one form.
number_text <- function(text) {
  is_short <- grepl("^-?[0-9]([.][0-9]+)?e[+][0-9]{2}$", text)
  replace(text, is_short, sprintf("%.0f", as.double(text[is_short])))
}
