# A set's facts, from those of its first `n` members.

#' @rdname isoroc_set
#' @export
format.isoroc_set <- function(x, n = 20, ...) {
  format.isoroc_result(x, n, ...)
}

#' @export
facts_of.isoroc_set <- function(x, n = 20, ...) {
  n <- as_numbers(n, "n", "a number of 1 or more", function(n) n >= 1)
  listed <- x[seq_len(min(n, length(x)))]
  members <- lapply(members_of(listed), facts_of, ...)
  each <- function(name) lapply(members, `[[`, name)
  plurals <- unique(unlist(each("plural")))
  if (length(plurals) > 1 && is_rule(x)) {
    plurals <- "rules"
  }
  compare <- members[[1]]$compare
  delayedAssign("whole", new_document(if (!is.null(compare)) compare(x, ...)))
  new_facts(
    sprintf("A set of %d: %s", length(x), plurals[[1]]),
    new_document(
      member_tables(each, reader_key(key_of(listed)), length(x)),
      whole[block_types(whole) != "paragraph"]
    ),
    c(
      whole[block_types(whole) == "paragraph"],
      shared_paragraphs(
        lapply(members, function(facts) {
          c(facts$legend, sentences_in(facts, "set"))
        }),
        reader_labels(key_of(listed))
      ),
      new_document(paragraph(describe_unmatched(x)))
    )
  )
}

# `each` gives a fact of the members that are listed, of `size` in all.
member_tables <- function(each, key, size) {
  rows <- stack_cells(each("cells"))
  hidden <- size - nrow(rows)
  # Members that were made in different ways have different cells.
  rows <- lapply(rows, function(cells) replace(cells, is.na(cells), "-"))
  rows[Reduce(intersect, each("needless"))] <- NULL
  scores <- unlist(each("score"))
  if (length(unique(scores)) > 1 && !list(scores) %in% key) {
    key <- c(key, list(Score = scores))
  }
  # A table for the members that have the same cells, so that none is sparse.
  leads <- each("lead")
  alike <- vctrs::vec_group_loc(lapply(leads, names))
  more <- if (hidden > 0) sprintf("... and %d more: see glance().", hidden)
  new_document(
    lapply(alike$loc[lengths(alike$key) > 0], function(own) {
      columns <- c(lapply(key, `[`, own), stack_cells(leads[own]))
      table_block(columns, length(key))
    }),
    table_block(c(key, rows), left = length(key), footnote = more)
  )
}

stack_cells <- function(rows) {
  stack_tables(lapply(rows, function(cells) new_table(!!!cells)))
}

# Each sentence once, under the `labels` of the members that have it. Those of
# all members come first, but for their caveats and advice, which come last.
shared_paragraphs <- function(by_member, labels) {
  text <- c(character(), unlist(by_member))
  member <- rep(seq_along(by_member), lengths(by_member))
  found <- vctrs::vec_group_loc(as.character(text))$loc
  owners <- lapply(found, function(places) unique(member[places]))
  text <- text[!duplicated(text)]
  of_all <- lengths(owners) == length(labels)
  closing <- of_all & tag_of(text) %in% c("caveat", "advice")
  some <- vctrs::vec_split(text[!of_all], owners[!of_all])
  new_document(
    paragraph(text[of_all & !closing]),
    Map(some$val, some$key, f = function(own, members) {
      names <- enumerate(visible(labels[members]))
      paragraph(own, lead = sprintf("For %s:", names))
    }),
    paragraph(
      if (nrow(some) > 0 && !all(is_advice(text[closing]))) method("For all:"),
      text[closing]
    )
  )
}

describe_unmatched <- function(x) {
  n <- count_unmatched(x)
  if (!is.null(n)) {
    rows <- count_of(n, "row was", "rows were")
    caveat(rows, "left out, since the set has no member for their group.")
  }
}
