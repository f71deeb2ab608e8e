# A selective rule in words.

#' @rdname tidy.isoroc_selective_rule
#' @export
format.isoroc_selective_rule <- function(x, n = 30, digits = NULL, ...) {
  format.isoroc_result(x, n, digits, ...)
}

#' @export
facts_of.isoroc_selective_rule <- function(x, n = 30, digits = NULL, ...) {
  check_no_dots(...)
  n <- as_numbers(n, "n", "a number of 1 or more", function(n) n >= 1)
  summary <- glance(x)
  classes <- count_of(summary$n_classes, "class", "classes")
  given <- format_count(c(summary$n_classes_answered, summary$n_classes))
  rule_facts(
    x,
    certified_name(x, paste("selective rule for", classes)),
    "selective rules",
    classes_block(x, n, digits),
    c(
      describe_selection(x, digits),
      setting(sprintf("The target is %s.", describe_asked(x))),
      describe_step(x)
    ),
    c(
      Threshold = if (!is.null(x$accuracy)) zone_ranges(x, digits, 1),
      `Classes given` = paste(given, collapse = " of ")
    ),
    digits,
    summary = summary
  )
}

classes_block <- function(rule, n, digits) {
  table <- tidy(rule)
  shown <- sort(utils::head(order(-table$n_predicted), min(n, nrow(table))))
  hidden <- nrow(table) - length(shown)
  table <- table[shown, ]
  by_class <- is.null(rule$accuracy)
  columns <- rlang::list2(
    Class = shorten(bare_label(reader_names(table$class))),
    Threshold = if (by_class) zone_ranges(rule, digits, shown),
    Target = if (length(unique(rule$classes$target)) > 1) {
      replace(format_preset(table$target), is.na(table$target), "-")
    },
    Predicted = format_count(table$n_predicted),
    !!word("Answered") := format_percent(1 - table$abstention),
    Right = format_percent(table$precision, unique(table$target)),
    Note = if (by_class || answers_any(rule)) {
      replace(table$status, table$status == "answered", "")
    }
  )
  columns <- Filter(function(column) any(nzchar(column)), columns)
  table_block(
    columns,
    left = 1 + by_class,
    footnote = if (hidden > 0) {
      sprintf(
        "... and %s: see tidy().",
        count_of(hidden, "smaller class", "smaller classes")
      )
    },
    caption = say(
      "What the rule does with the {cases} predicted as each class."
    )
  )
}

# Such as "precision at least 95% for each class".
describe_asked <- function(rule) {
  targets <- rule$classes$target
  if (!is.null(rule$accuracy)) {
    return(paste("accuracy at least", format_preset(rule$accuracy)))
  }
  asked <- format_preset(unique(range(targets, na.rm = TRUE)))
  say(
    "{precision} at least %s %s",
    paste(asked, collapse = " to "),
    if (length(unique(targets)) == 1) "for each class" else "by class"
  )
}

describe_selection <- function(rule, digits) {
  about <- rule$about
  answered <- which(!is.na(rule$classes$threshold))
  if (length(answered) == 0) {
    return(method(say("No {case} was classified.")))
  }
  score <- if (!is.null(about$columns$score)) score_name(about)
  score <- score %||% "its probability"
  tests <- with_unit(
    zone_ranges(rule, digits, utils::head(answered, 10)),
    about
  )
  names <- quoted(reader_names(about$labels))[answered]
  listed <- if (length(answered) <= 10) {
    sprintf(" (%s)", enumerate(paste(tests, "for", names), max = 10))
  }
  by_class <- is.null(rule$accuracy)
  c(
    sprintf(
      "The rule gives the predicted class if %s %s.",
      score,
      if (by_class) "passes that class's threshold" else paste("is", tests[[1]])
    ),
    method(
      say(
        c(
          "{Cases} were given their predicted class, one of %s, if %s %s; the",
          "others were left {unclassified}."
        ),
        format_count(length(about$labels)),
        score,
        if (by_class) {
          paste0("passed a threshold for that class", listed)
        } else {
          paste("was", tests[[1]])
        }
      ),
      cite = "Chow, 1970"
    )
  )
}
