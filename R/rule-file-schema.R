# The layout of a rule file, which drives both writing and checking.
#
# A field is "text", "texts", "flag" or "number"; numbers() for a named vector;
# or a list of fields. A "?" or optional() allows null.

optional <- function(field) structure(field, optional = TRUE)

# Those that may be `absent` have no key; the others may be null, for NA.
numbers <- function(..., absent = FALSE) {
  structure(list(), keys = c(...), absent = absent)
}

rule_schema <- function() {
  counts <- numbers("tp", "fp", "tn", "fn", "up", "un")
  zone <- numbers("threshold", "sure", "chance")
  by_side <- optional(numbers("pos", "neg", absent = TRUE))
  target <- optional(list(
    metric = "text",
    value = "number",
    alpha = "number?",
    m = "number?",
    m_hat = "number?"
  ))
  list(
    format = "text",
    version = "number",
    direction = "text",
    levels = "texts?",
    scale = "text?",
    classes = list(pos = "texts", neg = "texts"),
    class_order = "texts?",
    columns = list(truth = "text?", score = "text?", weights = "text?"),
    zones = list(pos = zone, neg = zone),
    conditions = list(
      prevalence = "number?",
      cost_fp = "number",
      cost_fn = "number",
      skew = "number?"
    ),
    goal = list(
      method = "text",
      targets = optional(list(pos = target, neg = target)),
      extra_costs = optional(numbers("tp", "tn", "up", "un")),
      limit = optional(numbers("abstention", "cost_classified", absent = TRUE)),
      confidence = "number?",
      approximate = "texts?",
      case = "number?",
      reach = by_side,
      needed = by_side,
      uncertified = optional(list(counts = counts, abstention = "number")),
      pays = "flag?",
      allowed = "number?",
      least_cost = "number?",
      ties = by_side
    ),
    counts = counts,
    count_error = "number?",
    sampling = "text",
    n_dropped = "number"
  )
}

encode_field <- function(x, field) {
  keys <- attr(field, "keys")
  if (is.null(x) || length(x) == 0 && !is.list(x)) {
    NULL
  } else if (!is.null(keys)) {
    lapply(as.list(x), encode_number)
  } else if (is.list(field)) {
    Map(
      function(name, inner) encode_field(x[[name]], inner),
      names(field),
      field
    )
  } else {
    switch(
      sub("?", "", field, fixed = TRUE),
      number = encode_number(x),
      texts = I(unname(x)),
      unname(x)
    )
  }
}

encode_number <- function(x) {
  if (!is.finite(x)) {
    return(if (!is.na(x)) as.character(x))
  }
  texts <- sprintf("%.*g", 15:17, as.double(x))
  exact <- vapply(texts, function(text) jsonlite::parse_json(text) == x, NA)
  structure(texts[exact][[1]], class = "json")
}

decode_field <- function(x, field, path) {
  wrong <- function(wanted) {
    name <- if (length(path) > 0) backtick(paste(path, collapse = "."))
    stop(sprintf("%s must be %s.", name %||% "It", wanted))
  }
  if (is.null(x)) {
    return(if (!is_optional(field)) wrong("given"))
  }
  if (is.character(field)) {
    return(decode_scalar(x, sub("?", "", field, fixed = TRUE), wrong))
  }
  keys <- attr(field, "keys") %||% names(field)
  if (isTRUE(attr(field, "absent"))) {
    keys <- intersect(keys, names(x))
  }
  if (!is.list(x) || !identical(sort(rlang::names2(x)), sort(keys))) {
    wrong(describe_keys(attr(field, "keys") %||% keys, names(x)))
  }
  keys <- rlang::set_names(keys)
  if (length(field) == 0) {
    return(vapply(
      keys,
      function(key) {
        decode_field(x[[key]], "number?", c(path, key)) %||% NA_real_
      },
      0
    ))
  }
  lapply(keys, function(key) decode_field(x[[key]], field[[key]], c(path, key)))
}

is_optional <- function(field) {
  isTRUE(attr(field, "optional")) || is.character(field) && endsWith(field, "?")
}

describe_keys <- function(keys, found) {
  extra <- setdiff(found, keys)
  paste0(
    "an object with the keys ",
    toString(keys),
    if (length(extra) > 0) paste(", and without", enumerate(quoted(extra)))
  )
}

decode_scalar <- function(x, type, wrong) {
  switch(
    type,
    number = if (
      is.numeric(x) || isTRUE(x %in% c("Inf", "-Inf") && !is.list(x))
    ) {
      as.double(x)
    } else {
      wrong("a number")
    },
    text = if (rlang::is_string(x)) x else wrong("a string"),
    flag = if (rlang::is_bool(x)) x else wrong("true or false"),
    texts = {
      strings <- is.list(x) &&
        length(x) > 0 &&
        all(vapply(x, rlang::is_string, NA))
      if (strings && !anyDuplicated(x)) {
        unlist(x, use.names = FALSE)
      } else {
        wrong("an array of different strings")
      }
    }
  )
}

# Its own inverse.
orient_zones <- function(zones, about) {
  lapply(zones, function(zone) replace(zone, 1:2, orient(zone[1:2], about)))
}

rule_to_fields <- function(rule) {
  c(
    list(
      format = "isoroc-rule",
      class_order = attr(rule$about$classes, "levels"),
      zones = orient_zones(rule$zones, rule$about)
    ),
    rule$about,
    list(count_error = rule[["count_error"]]),
    unclass(rule)[c("version", "conditions", "goal", "counts", "n_dropped")]
  )
}

rule_from_fields <- function(fields) {
  check_direction(fields$direction)
  check_choice(
    fields$sampling,
    "sampling",
    c("cases", "frequency", "weights", "unknown")
  )
  about <- new_about(
    fields$classes,
    fields$direction,
    fields$levels,
    fields$columns,
    fields$sampling
  )
  about$scale <- fields$scale
  attr(about$classes, "levels") <- fields$class_order
  rule <- new_result(
    "rule",
    zones = orient_zones(fields$zones, about),
    goal = goal_from_fields(fields$goal),
    conditions = do.call(new_conditions, fields$conditions),
    about = about,
    counts = fields$counts,
    n_dropped = as_positive(fields$n_dropped, "n_dropped", zero = TRUE)
  )
  if (!is.null(fields$count_error)) {
    rule$count_error <- as_share(fields$count_error, "count_error", one = TRUE)
  }
  if (anyDuplicated(labels_of(about))) {
    stop("The two classes have the same label.")
  }
  if (rule$goal$method != "chow" || !all(is.na(rule$counts))) {
    as_positive(rule$counts, "counts", zero = TRUE, several = TRUE)
  }
  check_zones(rule$zones, about)
  # Whatever else does not fit together shows when the rule is described.
  format(rule)
  rule
}

goal_from_fields <- function(fields) {
  needs <- list(
    reliable = "targets",
    manual = NULL,
    min_cost = c("extra_costs", "pays"),
    chow = c("extra_costs", "pays"),
    bounded = c("limit", "ties")
  )
  check_choice(fields$method, "goal.method", names(needs))
  goal <- do.call(new_goal, compact(fields))
  for (name in setdiff(needs[[goal$method]], names(goal))) {
    stop(sprintf("`goal.%s` must be given.", name))
  }
  goal$confidence <- as_confidence(goal$confidence)
  for (reason in goal$approximate) {
    check_choice(reason, "goal.approximate", names(approximations))
  }
  if (!is.null(goal$case)) {
    goal$case <- match(goal$case, 1:3)
  }
  if (!is.null(goal$targets)) {
    goal$targets <- Map(target_from_fields, goal$targets, sides)
  }
  goal
}

target_from_fields <- function(fields, side) {
  if (is.null(fields)) {
    return(NULL)
  }
  check_choice(fields$metric, "metric", names(metric_names))
  parameters <- compact(fields[c("alpha", "m", "m_hat")])
  for (name in c(f = "alpha", m_estimate = "m_hat")[fields$metric]) {
    if (!is.na(name)) as_positive(parameters[[name]], name, zero = TRUE)
  }
  as_target(
    new_target(
      fields$metric,
      fields$value,
      if (length(parameters) > 0) parameters
    ),
    side
  )
}

check_zones <- function(zones, about) {
  for (zone in zones) {
    as_share(zone[["chance"]], "chance", one = TRUE)
    if (
      zone[["chance"]] == 1 && !identical(zone[["sure"]], zone[["threshold"]])
    ) {
      stop("In a zone whose `chance` is 1, `sure` must equal `threshold`.")
    }
  }
  crossed <- c(
    zones$pos[[2]] < zones$pos[[1]],
    zones$neg[[2]] > zones$neg[[1]],
    zones$pos[[2]] < zones$neg[[2]]
  )
  if (any(crossed, na.rm = TRUE)) {
    stop("The thresholds are in the wrong order.")
  }
  edges <- orient(c(zones$pos[1:2], zones$neg[1:2]), about)
  if (
    !is.null(about$levels) &&
      !all(edges[is.finite(edges)] %in% seq_along(about$levels))
  ) {
    stop("A threshold is not a position in `levels`.")
  }
}
