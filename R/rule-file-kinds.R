# A rule of any kind, or a set with its key, as an object in a file.

# A kind of rule joins by defining `file_kind_NAME()`, where NAME is its `kind`
# in a file. That gives the rule's `class`, the `schema` of its fields, and the
# functions that `write` those fields and `read` them back. `read` checks that
# they fit together, and says with stop() what does not. Of kinds with one
# class, a rule has the first that it `fits`.
file_kinds <- function() {
  makers <- sort(grep("^file_kind_", names(topenv()), value = TRUE))
  kinds <- lapply(mget(makers, topenv()), function(make) make())
  rlang::set_names(kinds, sub("file_kind_", "", makers))
}

encode_rule <- function(rule, kinds) {
  fits <- function(kind) {
    inherits(rule, kind$class) && (kind$fits %||% is.list)(rule)
  }
  name <- names(kinds)[[Position(fits, kinds)]]
  kind <- kinds[[name]]
  c(list(kind = name), encode_field(kind$write(rule), kind$schema))
}

decode_rule <- function(json, kinds, path = NULL) {
  name <- if (is.list(json)) json[["kind"]]
  kind <- kinds[[decode_field(name, one_of(names(kinds)), c(path, "kind"))]]
  kind$read(decode_field(json, c(kind = "text", kind$schema), path))
}

key_type <- function(is, write, read) as.list(environment())

key_types <- list(
  text = key_type(is.character, identity, as.character),
  factor = key_type(is.factor, as.character, as.character),
  logical = key_type(is.logical, identity, as.logical),
  integer = key_type(rlang::is_bare_integer, identity, as.integer),
  number = key_type(rlang::is_bare_double, identity, as.double),
  integer64 = key_type(
    function(x) inherits(x, "integer64"),
    as.character,
    function(x) bit64::as.integer64(as.character(x))
  ),
  date = key_type(function(x) inherits(x, "Date"), as.character, as.Date),
  time = key_type(function(x) inherits(x, "POSIXct"), as.double, as.double)
)

set_schema <- function() {
  list(
    key = array_of(list(
      name = "text",
      group = "flag",
      type = one_of(names(key_types)),
      values = "values",
      codes = codes_schema(),
      levels = optional("texts"),
      ordered = optional("flag"),
      time_zone = optional("text")
    )),
    members = "values"
  )
}

encode_set <- function(set, kinds) {
  key <- Map(key_of(set), names(key_of(set)), f = function(x, name) {
    codes <- codes_of(x)
    if (!is.null(codes) || inherits(x, "haven_labelled")) {
      x <- as.vector(unclass(x))
    }
    type <- Find(function(type) key_types[[type]]$is(x), names(key_types)) %||%
      abort_must(name, "text, a factor, a number, a date or a time", x)
    list(
      name = name,
      group = name %in% groups_of(set),
      type = type,
      values = key_types[[type]]$write(x),
      codes = codes_to_fields(codes[is.finite(codes) | is.character(codes)]),
      levels = setdiff(levels(x), NA),
      ordered = if (is.factor(x)) is.ordered(x),
      time_zone = attr(x, "tzone")[1]
    )
  })
  list(
    kind = "set",
    key = encode_field(key, set_schema()$key),
    members = lapply(members_of(set), encode_rule, kinds)
  )
}

decode_set <- function(json, kinds) {
  fields <- decode_field(json, c(kind = "text", set_schema()), NULL)
  members <- lapply(seq_along(fields$members), function(i) {
    decode_rule(fields$members[[i]], kinds, c("members", i))
  })
  columns <- lapply(fields$key, decode_key)
  names(columns) <- vapply(fields$key, `[[`, "", "name")
  if (!identical(unique(lengths(columns)), max(length(members), 1L))) {
    stop("`key` must have a column, and each a value for every member.")
  }
  key <- new_table(!!!columns)
  if (anyDuplicated(names(key)) > 0 || vctrs::vec_duplicate_any(key)) {
    stop("`key` must tell its columns, and the members, apart.")
  }
  if (!can_share_set(members)) {
    stop("`members` must be rules that `c()` can join.")
  }
  new_set(members, key, names(key)[vapply(fields$key, `[[`, NA, "group")])
}

decode_key <- function(column) {
  given <- lapply(column$values, function(value) value %||% NA)
  values <- do.call(c, lapply(given, key_types[[column$type]]$read))
  if (column$type == "factor") {
    values <- factor(values, column$levels, ordered = isTRUE(column$ordered))
  }
  is_nan <- column$type == "number" & given %in% "NaN"
  if (!identical(is.na(values), is.na(given) | is_nan)) {
    stop("The key `", column$name, "` has a value that is not of its type.")
  }
  if (!is.null(column$codes)) {
    attr(values, "labels") <- codes_from_fields(column$codes)
  }
  if (column$type == "time") .POSIXct(values, column$time_zone) else values
}
