# Chow's rule for many classes, in words.

#' @export
facts_of.isoroc_multiclass_rule <- function(x, ...) {
  check_no_dots(...)
  classes <- ncol(x$costs)
  fits <- classes <= 8
  costs <- cost_ranges(x)
  prices <- say(
    "An error costs %s, a right {answer} %s and {an abstention} %s.",
    costs[["error"]],
    costs[["right"]],
    costs[["abstention"]]
  )
  names(costs) <- paste(c("Error", "Right", word("Abstention")), "cost")
  new_facts(
    sprintf(
      "Chow's rule for %s%s",
      count_of(classes, "class", "classes"),
      if (fits) ", with these costs" else ""
    ),
    if (fits) format_cells(x$costs, format_number, zone_labels(x)),
    c(
      method(
        say(
          c(
            "Each {case} was given the one of %s classes that had the least",
            "expected cost under the model's probabilities, or was left",
            "{unclassified} if that cost less."
          ),
          format_count(classes)
        ),
        cite = "Chow, 1970"
      ),
      if (fits) {
        method(prices)
      } else {
        labels <- enumerate(quoted(reader_names(answer_labels(x))))
        c(
          sprintf("The classes are %s.", labels),
          setting(prices),
          advice("tidy() has every cost.")
        )
      },
      caveat(
        "The rule is the cheapest only if the probabilities are calibrated."
      )
    ),
    plural = "Chow's rules",
    cells = c(Classes = format_count(classes), costs)
  )
}

format_cells <- function(cells, show, zones = reader_names(rownames(cells))) {
  columns <- lapply(seq_len(ncol(cells)), function(i) show(cells[, i]))
  names(columns) <- paste("Truly", bare_label(reader_names(colnames(cells))))
  answers <- list(bare_label(zones))
  table_block(c(rlang::set_names(answers, word("Answer")), columns))
}

# Each kind of cost as a number, or a range.
cost_ranges <- function(rule) {
  costs <- rule$costs
  classes <- ncol(costs)
  right <- cbind(seq_len(classes), seq_len(classes))
  ranges <- list(
    error = range(replace(costs, right, NA)[-(classes + 1), ], na.rm = TRUE),
    right = range(costs[right]),
    abstention = range(costs[classes + 1, ])
  )
  vapply(ranges, FUN.VALUE = "", function(range) {
    paste(format_number(unique(range), 7), collapse = " to ")
  })
}
