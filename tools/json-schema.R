# The JSON Schema of rule files, from the schemas that write and check them.
json_schema <- function() {
  isoroc <- asNamespace("isoroc")
  refer <- function(name) list(`$ref` = paste0("#/$defs/", name))
  nullable <- function(schema) list(anyOf = list(list(type = "null"), schema))
  object <- function(properties, required = names(properties)) {
    list(
      type = "object",
      properties = properties,
      required = I(as.character(required)),
      additionalProperties = FALSE
    )
  }
  convert <- function(field) {
    choices <- attr(field, "choices")
    text <- if (is.null(choices)) {
      list(type = "string")
    } else {
      list(enum = I(choices))
    }
    number <- refer(c(attr(field, "range"), "number")[[1]])
    schema <- if (!is.null(attr(field, "item"))) {
      list(type = "array", items = convert(attr(field, "item")))
    } else if (is.list(field)) {
      object(lapply(field, convert), isoroc$keys_of(NULL, field))
    } else {
      switch(
        field,
        text = text,
        flag = list(type = "boolean"),
        number = number,
        numbers = list(type = "array", items = nullable(number)),
        values = list(type = "array"),
        texts = list(
          type = "array",
          items = text,
          minItems = 1,
          uniqueItems = TRUE
        )
      )
    }
    if (is.null(attr(field, "optional"))) schema else nullable(schema)
  }
  header <- lapply(isoroc$file_header, function(value) list(const = value))

  kinds <- lapply(isoroc$file_kinds(), `[[`, "schema")
  members <- list(
    type = "array",
    minItems = 1,
    items = list(oneOf = lapply(names(kinds), refer))
  )
  kinds$set <- isoroc$set_schema()
  definitions <- Map(kinds, names(kinds), f = function(fields, kind) {
    properties <- c(list(kind = list(const = kind)), lapply(fields, convert))
    properties[names(properties) %in% c("members", "rules")] <- list(members)
    # A member of a set has no header.
    object(c(header, properties), names(properties))
  })
  list(
    `$schema` = "https://json-schema.org/draft/2020-12/schema",
    title = "An isoroc rule file",
    description = "The help page of write_rule() says what each key means.",
    required = I(c("format", "version")),
    oneOf = lapply(names(kinds), refer),
    `$defs` = c(
      list(
        number = list(
          anyOf = list(list(type = "number"), list(enum = c("Inf", "-Inf")))
        )
      ),
      lapply(isoroc$number_ranges, function(x) c(list(type = "number"), x)),
      definitions
    )
  )
}

write_json_schema <- function(package) {
  path <- file.path(package, "inst", "schema", "rule.json")
  jsonlite::write_json(json_schema(), path, auto_unbox = TRUE, pretty = 1)
}
