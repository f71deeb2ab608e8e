# Where a sentence shows depends on its tag, which is its name:
#
# * finding: a figure of this result. So is a sentence without a tag.
#   One named "aside" is left out of a report with an internal validation.
# * setting: what was asked for or assumed. It must read well in any tense.
# * caveat: what limits the result. No place leaves it out.
# * method: how the result was made, in the past tense.
# * subject: a method that a set's key makes needless.
# * advice: what to type. It holds no user's text, so its backticks mark code.
shown_in <- list(
  printout = c("finding", "setting", "caveat", "advice"),
  set = c("setting", "caveat", "method", "advice"),
  methods = c("setting", "caveat", "method", "subject"),
  report = c("finding", "setting", "caveat")
)

# A tagger pastes its arguments together. It gives no sentence if one is empty,
# and keeps the tags of sentences that have them.
tagger <- function(tag) {
  function(..., cite = NULL) {
    text <- paste(..., recycle0 = TRUE)
    own <- tag
    if (!is.null(cite)) {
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
subject <- tagger("subject")
advice <- tagger("advice")

tag_of <- function(text) {
  tags <- rep("finding", length(text))
  for (tag in c(shown_in$set, "subject")) {
    tags[grepl(tag, names(text), fixed = TRUE)] <- tag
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
