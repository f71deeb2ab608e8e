# The IDs of cases, which travel through spreadsheets.

# A spreadsheet keeps 15 digits of a number.
longest_id <- 1e15

is_blank_text <- function(x) !grepl("[^[:space:]]", x, useBytes = TRUE)

trim_spaces <- function(x) trimws(as_text(x, "batch"), whitespace = "[\\h\\v]")

# As text or numbers, of which none is blank.
read_ids <- function(x, name) {
  if (is.factor(x) || inherits(x, "integer64")) {
    x <- as.character(x)
  }
  x <- unwrap(x, name)
  if (!is.character(x) && !is.numeric(x) && !all(is.na(x))) {
    abort_must(name, "IDs: text or whole numbers", x)
  }
  x <- as.vector(x)
  if (anyNA(x) || (is.character(x) && !all(nzchar(x)))) {
    rows <- which(is.na(x) | x %in% "")
    abort_isoroc(sprintf("`%s` is blank in %s.", name, name_ids(rows, "row")))
  }
  x
}

read_pool_ids <- function(x, name) {
  if (cpp_are_plain_ids(x, longest_id)) {
    return(as.vector(x))
  }
  ids <- read_ids(x, name)
  if (is.double(ids) && any(abs(ids) >= longest_id | ids != trunc(ids))) {
    abort_isoroc(
      sprintf("`%s` must be text, or whole numbers of up to 15 digits.", name),
      i = "Other numbers do not come back from a spreadsheet as they were."
    )
  }
  if (anyDuplicated(ids) > 0) {
    abort_isoroc(
      sprintf("`%s` repeats %s.", name, name_ids(unique(ids[duplicated(ids)]))),
      i = "The pool needs one row for each case."
    )
  }
  ids
}

# Such as "the IDs 4 and 17".
name_ids <- function(ids, noun = "ID") {
  shown <- utils::head(ids, 10)
  text <- if (is.character(ids)) quoted(shown) else sprintf("%.15g", shown)
  sprintf(
    "the %s%s %s",
    noun,
    if (length(ids) > 1) "s" else "",
    enumerate(c(text, character(length(ids) - length(shown))), max = 10)
  )
}

# NA for an ID that is no number, or would lose digits as one.
id_numbers <- function(ids) {
  numbers <- suppressWarnings(as.double(ids))
  replace(numbers, which(abs(numbers) >= longest_id), NA)
}

# The place of each ID that came `back` among those that were `sent`. Text that
# is an ID of the `pool` means that case. Otherwise spaces around it are
# ignored, and equal numbers match, unless two of the first `n` that were sent
# are equal as numbers.
match_ids <- function(back, sent, pool = sent, n = length(sent)) {
  places <- rep(NA_integer_, length(back))
  loose <- seq_along(back)
  if (is.character(back) && is.character(sent)) {
    places <- match(back, sent)
    loose <- which(is.na(places))
    loose <- loose[if (length(loose) > 0) !back[loose] %in% pool]
  }
  if (length(loose) == 0) {
    return(places)
  }
  numbers <- id_numbers(sent)
  changed <- id_numbers(back[loose])
  first <- utils::head(numbers, n)
  alike <- intersect(first[duplicated(first, incomparables = NA)], changed)
  is_long <- is.numeric(back) && anyNA(changed)
  if (length(alike) > 0 || is_long) {
    abort_isoroc(
      if (is_long) {
        "IDs of over 15 digits came back as numbers, which lose digits."
      } else {
        sprintf("As numbers, %s are alike.", name_ids(sent[numbers %in% alike]))
      },
      i = "Keep the IDs as text, in the spreadsheet and when you read it."
    )
  }
  places[loose] <- match(changed, numbers, incomparables = NA)
  padded <- loose[is.na(changed)]
  if (length(padded) > 0) {
    bare <- trim_spaces(as.character(sent))
    twins <- bare[duplicated(bare)]
    places[padded] <- match(
      trim_spaces(back[padded]),
      bare,
      incomparables = twins
    )
  }
  places
}
