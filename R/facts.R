# The facts of a result are its one description. Its printout, its row in a set,
# its methods paragraph and its report each show some of them.

# The dots are the options of the kind's format() method.
facts_of <- function(x, ...) UseMethod("facts_of")

# Each fact is worked out only when it is asked for.
#
# * `title`, `tables`: a line of text, and a block or a list of them.
# * `sentences`: tagged ones, or a list of paragraphs of them.
#
# A kind that can be a member of a set also has:
#
# * `plural`: the set's title.
# * `cells`: its row, as named text; and the `legend` that explains them.
# * `lead`: cells for a table in front.
# * `needless`: names of cells to leave out, unless another member needs them.
# * `score`: shown if the members' differ.
# * `compare`: a function of the whole set and the options, which gives blocks.
new_facts <- function(
  title,
  tables = NULL,
  sentences = NULL,
  plural = NULL,
  cells = NULL,
  legend = NULL,
  lead = NULL,
  needless = NULL,
  score = NULL,
  compare = NULL
) {
  environment()
}

# Where a sentence shows depends on its tag, which is its name:
#
# * finding: a figure of this result. So is a sentence without a tag.
# * setting: what was asked for or assumed. It must read well in any tense.
# * caveat: what limits the result. No place leaves it out.
# * method: how the result was made, in the past tense.
# * advice: what to type. It holds no user's text, so its backticks mark code.
shown_in <- list(
  printout = c("finding", "setting", "caveat", "advice"),
  set = c("setting", "caveat", "method", "advice"),
  methods = c("setting", "caveat", "method"),
  report = c("finding", "setting", "caveat")
)

# A tagger pastes its arguments together. It gives no sentence if one is empty,
# and keeps the tags of sentences that have them.
tagger <- function(tag) {
  function(..., cite = NULL) {
    text <- paste(..., recycle0 = TRUE)
    own <- tag
    if (!is.null(cite)) {
      stopifnot(cite %in% names(references))
      sources <- paste(cite, collapse = "; ")
      text <- sub("[.]$", sprintf(" (%s).", sources), text)
      own <- sprintf("%s (%s)", tag, sources)
    }
    tags <- if (...length() == 1) rlang::names2(c(..1, character())) else ""
    tags <- rep_len(replace(tags, tags == "", own), length(text))
    if (length(text) > 0) rlang::set_names(text, tags)
  }
}

setting <- tagger("setting")
caveat <- tagger("caveat")
method <- tagger("method")
advice <- tagger("advice")

tag_of <- function(text) {
  tags <- rep("finding", length(text))
  for (tag in shown_in$set) {
    tags[grepl(tag, rlang::names2(text), fixed = TRUE)] <- tag
  }
  tags
}

is_advice <- function(text) tag_of(text) == "advice"

shown <- function(text, place) text[tag_of(text) %in% shown_in[[place]]]

# The names of the `references` that some sentences cite.
cited_in <- function(text) {
  sources <- grep("(", names(text), fixed = TRUE, value = TRUE)
  unique(unlist(strsplit(sub(".*[(](.*)[)].*", "\\1", sources), "; ")))
}

# Sentences as the headline and bullets of a warning.
as_bullets <- function(text) {
  rlang::set_names(text, ifelse(tag_of(text) == "caveat", "", "i"))
}

# The paragraphs of some facts, with the sentences that show in this `place`.
paragraphs_in <- function(facts, place) {
  blocks <- facts$sentences
  blocks <- new_document(if (is.list(blocks)) blocks else paragraph(blocks))
  compact(lapply(blocks, function(block) {
    text <- shown(block$text, place)
    if (length(text) > 0) {
      paragraph(block$lead, text, own_lines = block$own_lines)
    }
  }))
}

sentences_in <- function(facts, place) {
  unlist(lapply(paragraphs_in(facts, place), `[[`, "text"))
}

# A result's printout, as blocks.
printout_of <- function(x, ..., place = "printout") {
  facts <- facts_of(upgrade(x), ...)
  new_document(
    heading(facts$title),
    facts$tables,
    paragraphs_in(facts, place)
  )
}

# The same with every member of a set, for a page.
whole_printout <- function(x, place = "printout") {
  if (is_set(x)) {
    printout_of(x, n = Inf, place = place)
  } else {
    printout_of(x, place = place)
  }
}
