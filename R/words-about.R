# What the reader calls the parts of a result. Each takes its `about`. The names
# of classes and zones are raw text, for quoted() or bare_label().

class_names <- function(about) reader_names(labels_of(about))

# For `pos`, `abstain` and `neg`.
zone_names <- function(about) {
  names <- class_names(about)
  current_words()$zones %||%
    c(names["pos"], abstain = silent_label(names), names["neg"])
}

# Headings for the counts of each class. A label such as TRUE or "No" means
# nothing without its column.
truth_headings <- function(labels, column = NULL) {
  labels <- reader_names(labels)
  mute <- tolower(labels) %in%
    c("true", "false", "yes", "no", "y", "n") |
    !is.na(suppressWarnings(as.double(labels)))
  if (all(mute)) {
    column <- visible(reader_names(column %||% "truth"))
    # A formula's left side may be a comparison.
    paste(column, if (grepl("[=<>]", column)) "is" else "=", labels)
  } else {
    paste("Truly", bare_label(labels))
  }
}

# For a column's heading or an axis, such as "glucose (mg/dL)".
score_title <- function(about, name = score_name(about)) {
  unit <- unit_of(about$columns$score)
  paste(c(name, sprintf("(%s)", unit)), collapse = " ")
}

# For scores in a sentence, such as ">= 144 mg/dL".
with_unit <- function(text, about) {
  unit <- unit_of(about$columns$score)
  if (is.null(unit)) text else paste(text, unit)
}

# These need no zone to name them, and "alive: sensitivity" would read as that
# of the wrong class.
is_of_rule <- function(metric) {
  metric %in% c("sensitivity", "specificity", "ppv", "npv")
}

# The `label` of a metric on one side, such as "ill: precision".
metric_title <- function(label, metric, side, about) {
  zone <- bare_label(unname(zone_names(about)[side]))
  ifelse(is_of_rule(metric), label, paste0(zone, ": ", label))
}


# For each target, such as ' for "ill"'.
for_zones <- function(targets, about) {
  vapply(targets, FUN.VALUE = "", USE.NAMES = FALSE, function(target) {
    zone <- quoted(zone_names(about)[[target$side]])
    if (is_of_rule(target$metric)) "" else paste(" for", zone)
  })
}
