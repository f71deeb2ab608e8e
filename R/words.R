#' Use your readers' words
#'
#' `set_words()` sets the words of every printout, plot, methods paragraph and
#' report, for the rest of the session. It changes only what is shown: the
#' columns of `tidy()` and `glance()`, predictions, SQL and rule files keep the
#' names and labels of your data.
#'
#' The `"clinical"` words name the zones "rule in", "grey zone" and "rule out",
#' and speak of patients, predictive values and the derivation data.
#'
#' @param words The words to start from: `"default"`, `"clinical"`, or the
#'   result of an earlier call. The other arguments replace some of them.
#' @param zones Three names: of the positive zone, the zone without an answer,
#'   and the negative zone. By default they are the two classes and "abstain".
#' @param noun What a row is, such as `"order"`. Give the plural too if it is
#'   not made with an s, as in `c("woman", "women")`.
#' @param labels What to call columns and classes, named by what the data call
#'   them, such as `c(glu = "glucose", Yes = "diabetes")`.
#' @param units The units of scores, named by column, such as
#'   `c(glu = "mg/dL")`.
#' @param terms Other words, named by those that they replace, such as
#'   `c("abstains on" = "sends to review")`. The terms are "case", "cases",
#'   "a case", "design data", "precision", "abstention", "an abstention",
#'   "abstains" (a column's heading), "abstains on", "abstain on",
#'   "unclassified", "answer", "answered" and "rules out".
#' @return The words that were in use before, invisibly. `set_words()` with no
#'   argument goes back to the default.
#' @examples
#' old <- set_words(
#'   "clinical",
#'   labels = c(glu = "glucose", Yes = "diabetic", No = "not diabetic"),
#'   units = c(glu = "mg/dL")
#' )
#' hull <- roc_hull(MASS::Pima.tr, type, glu, positive = "Yes")
#' rule_reliable(hull, pos = 0.7, neg = 0.9)
#'
#' set_words(
#'   zones = c("block", "review", "allow"),
#'   noun = "order",
#'   terms = c("abstains on" = "sends to review", "rules out" = "allows")
#' )
#' rule_reliable(hull, pos = 0.7, neg = 0.9)
#'
#' set_words(old)
#' @export
set_words <- function(
  words = "default",
  zones = NULL,
  noun = NULL,
  labels = NULL,
  units = NULL,
  terms = NULL
) {
  if (!inherits(words, "isoroc_words")) {
    check_choice(words, "words", names(shipped_words))
    words <- shipped_words[[words]]
  }
  if (!is.null(zones)) {
    words$zones <- read_zone_names(zones)
  }
  words$terms <- replace_named(words$terms, noun_terms(noun))
  words$terms <- replace_named(words$terms, read_terms(terms))
  words$labels <- replace_named(words$labels, read_named(labels, "labels"))
  words$units <- replace_named(words$units, read_named(units, "units"))
  old <- current_words()
  options(isoroc.words = words)
  invisible(old)
}

# The terms that can be changed, each with its clinical counterpart.
clinical_terms <- c(
  case = "patient",
  cases = "patients",
  `a case` = "a patient",
  `design data` = "derivation data",
  precision = "predictive value",
  abstention = "grey zone",
  `an abstention` = "a grey-zone result",
  abstains = "grey zone",
  `abstains on` = "is indeterminate for",
  `abstain on` = "be indeterminate for",
  unclassified = "in the grey zone",
  answer = "result",
  answered = "classified",
  `rules out` = "rules out"
)

new_words <- function(terms, zones = NULL) {
  words <- list(terms = terms, zones = zones, labels = NULL, units = NULL)
  structure(words, class = "isoroc_words")
}

shipped_words <- list(
  default = new_words(rlang::set_names(names(clinical_terms))),
  clinical = new_words(
    clinical_terms,
    c(pos = "rule in", abstain = "grey zone", neg = "rule out")
  )
)

current_words <- function() getOption("isoroc.words", shipped_words$default)

replace_named <- function(x, new) c(x[!names(x) %in% names(new)], new)

are_words <- function(x) {
  is.character(x) && !anyNA(x) && all(validEnc(x)) && all(nzchar(trimws(x)))
}

read_zone_names <- function(zones) {
  places <- c("pos", "abstain", "neg")
  if (!are_words(zones) || length(zones) != 3 || anyDuplicated(zones) > 0) {
    abort_must("zones", "three different names", zones)
  }
  if (is.null(names(zones))) {
    return(rlang::set_names(zones, places))
  }
  if (!setequal(names(zones), places)) {
    names <- enumerate(quoted(places))
    abort_isoroc(sprintf("`zones` must have the names %s, or none.", names))
  }
  zones[places]
}

noun_terms <- function(noun) {
  if (is.null(noun)) {
    return(NULL)
  }
  if (!are_words(noun) || !length(noun) %in% 1:2) {
    abort_must("noun", "a word, or a word and its plural", noun)
  }
  one <- noun[[1]]
  vowel <- tolower(substr(one, 1, 1)) %in% c("a", "e", "i", "o")
  c(
    case = one,
    cases = if (length(noun) == 2) noun[[2]] else paste0(one, "s"),
    `a case` = paste(if (vowel) "an" else "a", one)
  )
}

read_named <- function(x, arg) {
  named <- are_words(x) && rlang::is_named(x) && anyDuplicated(names(x)) == 0
  if (!is.null(x) && !named) {
    abort_must(arg, "named text, with no blank and no name twice", x)
  }
  x
}

read_terms <- function(terms) {
  known <- names(clinical_terms)
  unknown <- setdiff(names(read_named(terms, "terms")), known)
  if (length(unknown) > 0) {
    abort_isoroc(
      sprintf("`terms` names %s, which is no term.", quoted(unknown[[1]])),
      i = hint_at(unknown[[1]], known, "The terms", max = Inf)
    )
  }
  terms
}

capitalise <- function(text) {
  paste0(toupper(substr(text, 1, 1)), substring(text, 2))
}

# The reader's word for each term, with a capital where the term has one.
word <- function(term) {
  lower <- tolower(term)
  text <- visible(vapply(lower, getElement, "", object = current_words()$terms))
  capital <- term != lower
  if (any(capital)) replace(text, capital, capitalise(text[capital])) else text
}

# sprintf() for a template with terms in braces, as in "%s of the {cases}". The
# template is the package's; the user's text comes in only through the dots.
say <- function(template, ...) {
  parts <- strsplit(paste(template, collapse = " "), "[{}]", perl = TRUE)[[1]]
  if (length(parts) > 1) {
    is_term <- seq_along(parts) %% 2 == 0
    parts[is_term] <- gsub("%", "%%", word(parts[is_term]), fixed = TRUE)
  }
  sprintf(paste(parts, collapse = ""), ...)
}

# Such as "1,150 patients".
count_cases <- function(n) count_of(n, word("case"), word("cases"))

# What the reader calls these columns or class labels.
reader_names <- function(names) {
  labels <- c(current_words()$labels, .score = "model score")
  found <- match(names, names(labels))
  replace(names, !is.na(found), labels[found[!is.na(found)]])
}

unit_of <- function(column) {
  units <- current_words()$units
  if (isTRUE(column %in% names(units))) visible(units[[column]])
}
