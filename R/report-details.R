# What a report cannot work out from truth and score: the author's paragraphs,
# and the table of the participants' characteristics.

detail_titles <- c(
  participants = "Study design and participants",
  tests = "Index test and reference standard",
  model = "Model building",
  sample_size = "Sample size",
  timing = "Time between the tests",
  adverse_events = "Adverse events"
)

read_details <- function(details) {
  if (is.list(details) && all(vapply(details, rlang::is_string, NA))) {
    details <- unlist(details)
  }
  for (name in names(read_named(details, "details"))) {
    check_choice(name, "names(details)", names(detail_titles))
  }
  details
}

# The dots name the sections.
detail_sections <- function(details, ...) {
  sections <- lapply(intersect(c(...), names(details)), function(name) {
    text <- strsplit(trimws(details[[name]]), "\\n\\s*\\n")[[1]]
    new_document(
      section(detail_titles[[name]], 2),
      lapply(visible(gsub("\\s+", " ", text)), paragraph)
    )
  })
  do.call(c, sections)
}

study_characteristics <- function(study, data, selection) {
  cases <- described_cases(study$cases)
  columns <- select_columns(data, selection, "characteristics")
  characteristics_table(.subset(data, columns), cases)
}

described_cases <- function(cases) {
  if (is.null(cases)) {
    abort_isoroc(paste(
      "`characteristics` needs a rule for two classes, and a data frame whose",
      "labels can speak for every score."
    ))
  }
  first_member(whole_of(cases))
}

cohort_characteristics <- function(rules, extras) {
  selection <- extras$characteristics
  data <- tryCatch(rlang::eval_tidy(selection), error = function(error) NULL)
  if (!is.data.frame(data)) {
    abort_isoroc(
      "For one cohort, `characteristics` must be a data frame of its rows.",
      i = "Give it the truth, the scores and the columns to describe."
    )
  }
  options <- list(na_rm = TRUE, labelled_prob = extras$labelled_prob)
  spec <- rlang::inject(study_spec(!!!options))
  given <- read_rule_and_data(spec, rules, data)
  rules <- given$rule
  counts <- count_audit(spec, rules, given$data, TRUE)
  cases <- described_cases(study_cases(counts))
  designed <- first_member(across_groups(rules, function(own) {
    list(total = sum(unlist(lapply(own, `[[`, "counts"))))
  }))
  size <- sum(class_weights(cases))
  if (!is.na(designed$total) && !isTRUE(all.equal(size, designed$total))) {
    abort_isoroc("`characteristics` has other rows than the cohort.")
  }
  roles <- c(
    cases$columns[c("truth", "weights", "cluster")],
    if (identical(labelling_of(cases), "known")) sample_of(cases)$labelled_by
  )
  characteristics_table(.subset(data, !names(data) %in% roles), cases)
}

characteristics_table <- function(columns, cases) {
  positive <- as.logical(cases$is_positive)
  weights <- case_weights(cases)
  count <- function(n) format_cells_of(n, cases)
  parts <- list(weights, weights * positive, weights * !positive)
  rows <- Map(columns, names(columns), f = function(x, name) {
    values <- read_characteristic(x, name, cases$extra$row)
    describe_column(values, name, parts, count)
  })
  sizes <- c(size_heading(cases), count(vapply(parts, sum, 0)))
  cells <- do.call(rbind, c(list(sizes), unname(rows)))
  truths <- truth_headings(class_labels(cases$classes), cases$columns$truth)
  colnames(cells) <- c("Characteristic", "All", truths)
  table_block(
    lapply(asplit(cells, 2), as.character),
    footnote = c(
      "Measurements are given as the median and quartiles, and categories as",
      "the number and share of those with a value.",
      if (has_some_labels(cases)) "All are estimates, from those verified."
    ),
    caption = say("The {cases} in the analysis, by the reference standard.")
  )
}

# Numbers that only code categories become a factor.
read_characteristic <- function(x, name, rows) {
  x <- unwrap(x, name)
  if (!is.atomic(x) || is.complex(x) || is.raw(x)) {
    abort_must(name, "numbers, dates or categories", x)
  }
  labels <- attr(x, "labels")
  x <- x[rows]
  if (length(labels) > 0 && all(x %in% c(labels, NA))) {
    factor(x, labels, names(labels))
  } else if (is.character(x) || !is.object(x) && all(x %in% c(0, 1, NA))) {
    factor(x)
  } else {
    x
  }
}

# A matrix of text. `parts` has the weight of each case in each column of the
# table, and `count` formats the numbers of cases.
describe_column <- function(x, name, parts, count) {
  title <- visible(reader_names(name))
  if (is.factor(x)) {
    x <- droplevels(x)
    check_limit(nlevels(x), 30, sprintf("categories of `%s` to describe", name))
    label <- sprintf("%s: %s", title, visible(reader_names(levels(x))))
    summarise <- function(weights) {
      n <- sum_by(weights, as.integer(x), nlevels(x))
      sprintf("%s (%s)", count(n), format_percent(n / sum(weights)))
    }
  } else if (inherits(x, c("Date", "POSIXct"))) {
    label <- paste0(title, ", first to last")
    summarise <- function(weights) {
      paste(format(range(x[weights > 0]), "%Y-%m-%d"), collapse = " to ")
    }
  } else {
    unit <- if (inherits(x, "difftime")) units(x) else unit_of(name)
    label <- paste(c(title, sprintf("(%s)", unit)), collapse = " ")
    summarise <- function(weights) format_quartiles(x, weights)
  }
  rbind(
    summary_rows(label, lapply(parts, `*`, !is.na(x)), summarise),
    if (anyNA(x)) {
      lacking <- function(weights) count(sum(weights[is.na(x)]))
      summary_rows(paste0(title, ": missing"), parts, lacking)
    }
  )
}

summary_rows <- function(labels, parts, summarise) {
  cells <- vapply(parts, FUN.VALUE = labels, function(weights) {
    if (any(weights > 0)) summarise(weights) else rep("-", length(labels))
  })
  matrix(c(labels, cells), ncol = 4)
}

# For counts, they are quantile(type = 2) of the repeated values.
format_quartiles <- function(x, weights) {
  x <- as.double(x)
  ranked <- intersect(order(x), which(weights > 0))
  reached <- cumsum(weights[ranked]) / sum(weights)
  value_at <- function(shares) x[ranked][findInterval(shares, reached) + 1]
  values <- value_at(1:3 / 4 - 1e-12) / 2 + value_at(1:3 / 4 + 1e-12) / 2
  is_large <- !is.na(values) & abs(values) >= 1e4
  text <- ifelse(is_large, format_count(round(values)), format_number(values))
  sprintf("%s (%s)", text[[2]], unbroken(paste(text[-2], collapse = " to ")))
}
