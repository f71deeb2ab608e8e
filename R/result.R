# What every result shares. A kind of result defines facts_of(), tidy(),
# glance() and autoplot(); print(), plot() and sets follow.

layout_version <- 3L

new_result <- function(kind, ...) {
  result <- list(version = layout_version, ...)
  class(result) <- c(paste0("isoroc_", kind), "isoroc_result")
  result
}

compact <- function(x) x[!vapply(x, is.null, NA)]

# Of whole numbers from `low` to `high`, one that passes and whose successor
# does not; or `low`, which is never tried.
last_passing <- function(low, high, passes) {
  while (low < high) {
    middle <- ceiling((low + high) / 2)
    if (passes(middle)) low <- middle else high <- middle - 1
  }
  low
}

# tibble() without its quoting, which costs more than a small hull does.
new_table <- function(...) {
  columns <- lapply(
    vctrs::df_list(..., .name_repair = "minimal"),
    vctrs::vec_set_names,
    NULL
  )
  tibble::new_tibble(columns, nrow = vctrs::vec_size(columns[[1]]))
}

# Stacks tables. A column that mixes types, as the thresholds of a numeric and
# an ordinal score do, becomes text that loses no digit.
stack_tables <- function(tables) {
  for (name in names(tables[[1]])) {
    types <- lapply(tables, function(table) levels(table[[name]]))
    if (length(unique(types)) > 1) {
      tables <- lapply(tables, function(table) {
        column <- table[[name]]
        as_text <- if (is.double(column)) format_exact else as.character
        if (!is.null(column)) {
          table[[name]] <- as_text(column)
        }
        table
      })
    }
  }
  vctrs::vec_rbind(!!!unname(tables))
}
