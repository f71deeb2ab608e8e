# The types of a JSON file's fields. A schema made of them drives writing,
# checking, and the JSON Schema that the package ships.
#
# A field is "text", "texts", "flag", "number", "numbers" (an array, with nulls)
# or "values" (an array of anything); one of the functions below; or a named
# list of fields.

optional <- function(field) `attr<-`(field, "optional", TRUE)

one_of <- function(choices, field = "text") `attr<-`(field, "choices", choices)

array_of <- function(field) `attr<-`(list(), "item", field)

# An object that is a named vector in R, with NA for null. If keys may be
# `absent`, it has only those that are there.
numbers <- function(keys, each, ..., absent = FALSE) {
  fields <- c(rlang::rep_named(keys, list(each)), list(...))
  structure(fields, vector = TRUE, absent = absent)
}

in_range <- function(range, field = "number") `attr<-`(field, "range", range)

# In the keywords of JSON Schema. A number in any of them is finite.
number_ranges <- list(
  finite = NULL,
  amount = c(minimum = 0),
  positive = c(exclusiveMinimum = 0),
  several = c(minimum = 2),
  share = c(minimum = 0, maximum = 1),
  chance = c(exclusiveMinimum = 0, maximum = 1),
  prevalence = c(exclusiveMinimum = 0, exclusiveMaximum = 1),
  confidence = c(minimum = 0.5, exclusiveMaximum = 1)
)

range_ends <- c(
  minimum = "at least",
  exclusiveMinimum = "above",
  maximum = "at most",
  exclusiveMaximum = "below"
)

keys_of <- function(x, field) {
  keys <- names(field)
  if (isTRUE(attr(field, "absent"))) keys[keys %in% names(x)] else keys
}

encode_field <- function(x, field) {
  if (is.null(x) || length(x) == 0 && !is.list(x)) {
    NULL
  } else if (!is.null(attr(field, "item"))) {
    lapply(unname(x), encode_field, attr(field, "item"))
  } else if (is.list(field)) {
    keys <- rlang::set_names(keys_of(x, field))
    lapply(keys, function(key) encode_field(x[[key]], field[[key]]))
  } else if (is.numeric(x)) {
    text <- replace(sprintf("\"%s\"", x), is.na(x), "null")
    text[is.finite(x)] <- cpp_exact_text(as.double(x[is.finite(x)]), FALSE)
    # Among groups, NaN is not NA.
    text <- toString(replace(text, field == "values" & is.nan(x), "\"NaN\""))
    `class<-`(if (field == "number") text else sprintf("[%s]", text), "json")
  } else if (field %in% c("texts", "values")) {
    I(unname(x))
  } else {
    unname(x)
  }
}

# `path` leads to `x` in the file. It is worked out only for an error.
decode_field <- function(x, field, path) {
  cpp_decode(x, field, number_ranges, function(fault, x, field, within) {
    stop_at(c(path, within), wanted_for(fault, x, field, c(path, within)))
  })
}

wanted_for <- function(fault, x, field, path) {
  choices <- attr(field, "choices")
  switch(
    fault,
    given = "given",
    text = "a string",
    texts = "an array of different strings",
    flag = "true or false",
    number = "a number",
    values = "an array",
    keys = wanted_keys(x, field, path),
    choices = {
      known <- enumerate(quoted(choices), "or", max = Inf)
      paste0(known, ", not ", quoted(setdiff(x, choices)[[1]]))
    },
    range = {
      limits <- number_ranges[[attr(field, "range")]]
      enumerate(c("finite", paste(range_ends[names(limits)], limits)))
    }
  )
}

stop_at <- function(path, wanted) {
  name <- if (length(path) > 0) backtick(paste(path, collapse = "."))
  stop(sprintf("%s must be %s.", name %||% "It", wanted))
}

# A key that is merely missing gets an error of its own.
wanted_keys <- function(x, field, path) {
  extra <- setdiff(names(x), names(field))
  if (!is.null(names(x)) && length(extra) == 0) {
    for (key in setdiff(keys_of(x, field), names(x))) {
      stop("The key `", paste(c(path, key), collapse = "."), "` is missing.")
    }
  }
  keys <- paste("an object with the keys", toString(names(field)))
  without <- if (length(extra) > 0) enumerate(quoted(extra))
  paste(c(keys, without), collapse = ", and without ")
}

# For a migration: gives parsed JSON, or the object `within` it, the keys of
# `defaults`. What is no object is left for decode_field() to refuse.
add_keys <- function(json, defaults, within = NULL) {
  if (!is.null(within)) {
    inner <- names(json) == within
    return(replace(json, inner, lapply(json[inner], add_keys, defaults)))
  }
  for (key in intersect(names(defaults), names(json))) {
    stop(sprintf("The key `%s` belongs to a later `version`.", key))
  }
  if (is.null(names(json))) json else c(json, defaults)
}

# Windows' editors save UTF-8 with a mark, or UTF-16.
parse_bytes <- function(bytes) {
  marks <- list(
    `UTF-8` = c(0xef, 0xbb, 0xbf),
    `UTF-16LE` = c(0xff, 0xfe),
    `UTF-16BE` = c(0xfe, 0xff)
  )
  found <- Filter(
    function(mark) identical(bytes[seq_along(mark)], as.raw(mark)),
    marks
  )
  if (length(found) > 0) {
    bytes <- bytes[-seq_along(found[[1]])]
  }
  text <- iconv(list(bytes), c(names(found), "UTF-8")[[1]], "UTF-8")
  if (is.na(text)) {
    stop("It is not UTF-8 text.")
  }
  # The parser recurses. Brackets in strings must not hide its depth.
  bare <- charToRaw(gsub('"(?:[^"\\\\]++|\\\\.)*+"', "", text, perl = TRUE))
  among <- function(brackets) as.integer(bare) %in% utf8ToInt(brackets)
  if (any(cumsum(among("[{") - among("]}")) > 50)) {
    stop("It is nested too deeply.")
  }
  jsonlite::parse_json(text)
}
