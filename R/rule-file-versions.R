# The header of a rule file. Only the newest version is written, and only it has
# a schema: an older file is migrated to it as parsed JSON.

file_header <- list(format = "isoroc-rule", version = 3)

encode_file <- function(rule) {
  encode <- if (is_set(rule)) encode_set else encode_rule
  c(file_header, encode(upgrade(rule), file_kinds()))
}

decode_file <- function(json) {
  if (!is.list(json) || !identical(json[["format"]], file_header$format)) {
    stop("It is not a rule file.")
  }
  version <- decode_field(json[["version"]], "number", "version")
  if (version > file_header$version) {
    stop(sprintf("It has version %s, and needs a newer isoroc.", version))
  }
  if (!version %in% seq_len(file_header$version)) {
    stop("Its `version` is not one that ever existed.")
  }
  json <- json[-match(names(file_header), names(json))]
  migrations <- list(from_file_1, from_file_2)
  for (migrate in migrations[seq_along(migrations) >= version]) {
    json <- migrate(json)
  }
  decode <- if (identical(json[["kind"]], "set")) decode_set else decode_rule
  decode(json, file_kinds())
}

# A key that version 3 adds gets its default here, by add_keys().
from_file_2 <- function(json) {
  if (!is.list(json)) {
    return(json)
  }
  for_goal <- c(
    "pool",
    "n_tied",
    "n_plans",
    "choosing_share",
    "risk_parts",
    "strained",
    "started"
  )
  json <- add_keys(json, rlang::rep_named(for_goal, list(NULL)), "goal")
  if ("accuracy" %in% names(json)) {
    json <- add_keys(json, list(actual = NULL), "classes")
  }
  for (key in intersect(c("members", "stages", "key"), names(json))) {
    if (is.list(json[[key]])) json[[key]] <- lapply(json[[key]], from_file_2)
  }
  # Each goes into the objects that have the key by which it is named here.
  added <- c(direction = "unit_range", accuracy = "codes", group = "codes")
  added <- unname(added[names(added) %in% names(json)])
  json <- add_keys(json, rlang::rep_named(added, list(NULL)))
  add_sample_keys(json, after = 2)
}
