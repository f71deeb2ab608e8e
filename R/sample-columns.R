# The further columns that a case can have, beside truth, scores and weights.

read_times <- function(x, name) {
  # Only such text sorts as time does.
  is_iso <- function(text) {
    all(grepl("^[0-9]{4}", text, useBytes = TRUE)) &&
      length(unique(nchar(text, "bytes"))) <= 1
  }
  sorts <- typeof(x) %in%
    c("integer", "double") ||
    (is.character(x) && is_iso(unique(x[!is.na(x)])))
  if (!sorts) {
    abort_must(
      name,
      "dates, numbers, a factor, or text such as \"2026-01\"",
      x,
      i = "The periods need an order. A factor's is that of its levels."
    )
  }
  if (is.factor(x) || is.character(x)) {
    check_time_order(x, name)
  }
  x
}

# An alphabetical order is taken as time only if the years, months and other
# numbers in the text bear it out.
check_time_order <- function(x, name) {
  text <- if (is.factor(x)) {
    used_levels(x)
  } else {
    sort(unique(x), method = "radix")
  }
  if (is.unsorted(text) && !identical(text, sort(text, method = "radix"))) {
    return(invisible())
  }
  keys <- vapply(text, time_key, "")
  if (is.unsorted(keys, strictly = !is.ordered(x))) {
    abort_isoroc(
      sprintf(
        "The periods of `%s` are in alphabetical order, not in time.",
        name
      ),
      x = sprintf("They begin %s.", toString(quoted(utils::head(text, 3)))),
      i = "Give dates, or numbers that rise with time."
    )
  }
}

# Text that sorts by year, month and any other number. It is empty if several
# numbers could each be the month.
time_key <- function(text) {
  words <- regmatches(text, gregexpr("[0-9]+|[A-Za-z]{3,}", text))[[1]]
  month <- match(tolower(substr(words, 1, 3)), tolower(month.abb))
  numbers <- grep("^[0-9]", words, value = TRUE)
  is_year <- nchar(numbers) == 4
  if (sum(!is_year) > 1 && !is_year[[1]]) {
    return("")
  }
  parts <- as.double(c(
    numbers[is_year],
    month[!is.na(month)],
    numbers[!is_year]
  ))
  paste(sprintf("%020.0f", parts), collapse = "")
}

read_label_chances <- function(x, name) {
  if (!is.numeric(x)) {
    abort_must(name, "chances from 0 to 1", x)
  }
  bad <- which(x < 0 | x > 1 | (x > 0 & x < 1e-12))
  if (length(bad) > 0) {
    abort_isoroc(
      sprintf("`%s` must be chances: 0, or from 1e-12 to 1.", name),
      x = sprintf("It has %s.", describe_value(x[[bad[[1]]]])),
      i = if (x[[bad[[1]]]] > 1) "For 5%, write 0.05."
    )
  }
  as.double(x)
}

read_fold_labels <- function(x, name) {
  if (!is.atomic(x) || anyNA(x)) {
    abort_isoroc(
      sprintf("`%s` must give every row a fold, and none NA.", name)
    )
  }
  x
}

read_clusters <- function(x, name) {
  if (!is.atomic(x) || is.complex(x) || is.raw(x)) {
    abort_must(name, "a vector that names each row's cluster", x)
  }
  if (is.character(x)) {
    x <- as_text(x, name)
  }
  dense_ranks(x)
}

# Codes from 1 that do not depend on the order of the rows.
dense_ranks <- function(x) {
  vctrs::vec_rank(x, ties = "dense", incomplete = "na")
}

# By argument, the function that checks a column's values. One that is named in
# case_spec() arrives in `cases$extra`, and stays with its rows. `na_rm` covers
# what it leaves missing.
extra_columns <- list(
  time = read_times,
  folds = read_fold_labels,
  row_weight = function(x, name) c(vctrs::vec_group_id(x)),
  cluster = read_clusters
)

select_extras <- function(spec, data) {
  columns <- NULL
  for (arg in names(extra_columns)) {
    if (!is_unset(spec$columns[[arg]])) {
      columns[arg] <- select_column(data, spec$columns[[arg]], arg)
    }
  }
  columns
}

# By argument; the attribute "columns" has the names that they had in `data`.
read_extras <- function(spec, data) {
  columns <- select_extras(spec, data)
  extra <- list()
  for (arg in names(columns)) {
    name <- columns[[arg]]
    x <- data[[name]]
    # Only equality matters, so an ID may be wider than a double.
    is_wide <- arg == "cluster" && inherits(x, "integer64")
    x <- unwrap(if (is_wide) dense_ranks(x) else x, name)
    extra[[arg]] <- extra_columns[[arg]](x, name)
  }
  attr(extra, "columns") <- as.list(columns)
  extra
}
