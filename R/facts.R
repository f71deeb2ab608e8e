# The facts of a result are its one description. Its printout, its row in a set,
# its methods paragraph and its report each show some of them.

# The dots are the options of the kind's format() method.
facts_of <- function(x, ...) UseMethod("facts_of")

# Each fact is worked out only when it is asked for.
#
# * `title`, `tables`: a line of text, and a block or a list of them.
# * `sentences`: tagged ones, or a list of paragraphs of them.
# * `limits`: those of them that go with it wherever it is used.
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
  compare = NULL,
  limits = NULL
) {
  environment()
}

limits_of <- function(x) facts_of(x)$limits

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
