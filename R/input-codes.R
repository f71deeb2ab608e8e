# One value may come in several forms: a haven column's code or its label, a
# number or its digits. `codes` are the stored values, named by their labels.

codes_of <- function(x) attr(x, "labels", exact = TRUE)

# A column of groups without the classes that only wrap its values.
bare_values <- function(x) {
  if (is.factor(x)) {
    return(as.character(x))
  }
  if (!inherits(x, "haven_labelled")) {
    return(x)
  }
  structure(as.vector(unclass(x)), labels = codes_of(x))
}

# Each value as text: in the form that is among the `known`, if one is.
spelled_like <- function(x, known) {
  if (is_words(x) && is.null(codes_of(x))) {
    return(as.character(x))
  }
  distinct <- vctrs::vec_unique(x)
  text <- as.character(distinct)
  digits <- if (rlang::is_bare_double(x)) {
    ifelse(distinct == round(distinct), sprintf("%.0f", distinct + 0), NA)
  }
  labels <- names(codes_of(x))[match(distinct, codes_of(x))]
  for (form in list(digits, labels)) {
    fits <- which(!is.na(form) & form %in% known)
    text[fits] <- form[fits]
  }
  text[vctrs::vec_match(x, distinct)]
}

# The codes of these `labels` in a column, or NULL if it holds them as text.
label_codes <- function(x, name, labels) {
  x <- unwrap(x, name)
  named <- codes_of(x)
  if (is.numeric(x) || !is.null(named)) {
    plain <- rlang::set_names(setdiff(labels, names(named)))
    if (is.numeric(x)) {
      plain <- suppressWarnings(vapply(plain, as.double, 0))
    }
    codes <- c(named[names(named) %in% labels], plain)
    codes[!is.na(codes)]
  }
}

# For each of the `labels`, its codes as text; NULL if there are none.
code_spellings <- function(codes, labels) {
  if (!is.null(codes)) split(value_text(codes), factor(names(codes), labels))
}
