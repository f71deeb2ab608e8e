# Snapshots of what users read. They go through exported functions only, and
# the text is put together here, since testthat, rlang and tibble each lay out
# code, conditions and tables differently from version to version.

# Runs the lines of a braced block as the console would, and pins the
# transcript. `own_words` hides the "x" bullets, for messages that quote another
# package there.
expect_transcript <- function(code, own_words = FALSE) {
  testthat::skip_on_cran()
  frame <- parent.frame()
  withr::local_seed(1)
  calls <- as.list(substitute(code))[-1]
  lines <- unlist(lapply(calls, transcribe, frame, own_words))
  version <- format(utils::packageVersion("isoroc"))
  lines <- gsub(version, "<version>", lines, fixed = TRUE)
  lines <- gsub(getwd(), ".", lines, fixed = TRUE)
  testthat::expect_snapshot_output(writeLines(lines[-1]))
}

transcribe <- function(call, frame, own_words) {
  note <- function(kind, restart = NULL) {
    function(condition) {
      writeLines(condition_lines(kind, condition, own_words))
      if (!is.null(restart)) invokeRestart(restart)
    }
  }
  output <- utils::capture.output(tryCatch(
    withCallingHandlers(
      {
        result <- withVisible(eval(call, frame))
        if (result$visible) print(result$value)
      },
      isoroc_warning = note("Warning", "muffleWarning"),
      isoroc_message = note("Message", "muffleMessage")
    ),
    isoroc_error = note("Error")
  ))
  code <- paste(trimws(deparse(call, width.cutoff = 500)), collapse = " ")
  c("", paste(">", code), output)
}

condition_lines <- function(kind, condition, own_words) {
  text <- trimws(conditionMessage(condition), "right")
  if (own_words) {
    text <- sub("(?s)\nx .*?(?=\ni |$)", "\nx <quoted>", text, perl = TRUE)
  }
  call <- conditionCall(condition)
  c(
    sprintf(
      "%s%s <%s>",
      kind,
      if (is.call(call)) sprintf(" in %s()", deparse(call[[1]])[[1]]) else "",
      toString(grep("^isoroc_", class(condition), value = TRUE))
    ),
    text
  )
}

# A line for each column: its name, its type, and its first and last values.
show_columns <- function(table) {
  cat(sprintf("<%s> of %d rows\n", class(table)[[1]], nrow(table)))
  for (name in names(table)) {
    column <- table[[name]]
    text <- if (is.numeric(column)) {
      sprintf("%.5g", round(signif(column, 10), 12) + 0)
    } else {
      encodeString(as.character(column), quote = "\"")
    }
    if (length(text) > 8) {
      text <- c(utils::head(text, 5), "...", utils::tail(text, 2))
    }
    cat(sprintf("  %s <%s>", name, class(column)[[1]]), text, fill = 1000)
  }
}

show_tables <- function(x) {
  show_columns(tidy(x))
  show_columns(glance(x))
}

# Character references as the reader sees them.
unescape <- function(text) {
  marks <- gregexpr("&#[0-9]+;", text)
  regmatches(text, marks) <- lapply(regmatches(text, marks), function(found) {
    intToUtf8(as.integer(gsub("\\D", "", found)), multiple = TRUE)
  })
  text
}

show_markdown <- function(x, show = unescape) {
  writeLines(show(trimws(knitr::knit_print(x))))
}

# Sets the words until the test ends.
local_words <- function(..., frame = parent.frame()) {
  old <- set_words(...)
  withr::defer(set_words(old), frame)
}

# Long fractions are cut short, since their last bits depend on the compiler.
show_json <- function(rule) {
  path <- withr::local_tempfile(fileext = ".json")
  write_rule(rule, path)
  lines <- readLines(path, encoding = "UTF-8")
  writeLines(sub("([.][0-9]{10})[0-9]+", "\\1...", lines))
}

# One study with every kind of column, and n - 1 rows. A share of a round number
# of cases, such as 41.75%, would be rounded by the last bit of its arithmetic.
study <- function(n = 400, seed = 1) {
  withr::local_seed(seed)
  ill <- runif(n) < 0.4
  marker <- round(rnorm(n) + 2 * ill, 3)
  data.frame(
    status = ifelse(ill, "ill", "well"),
    marker,
    weak = round(rnorm(n) + 0.8 * ill, 3),
    noise = round(rnorm(n), 3),
    low = -marker,
    prob = round(plogis(2 * marker - 2.4), 6),
    gappy = replace(marker, seq_len(n) %in% c(3, 30, 31), NA),
    grade = cut(
      marker,
      c(-Inf, 0, 1, 2, Inf),
      c("none", "mild", "marked", "severe"),
      ordered_result = TRUE
    ),
    coarse = round(marker),
    call = ifelse(marker > 1, "ill", "well"),
    site = rep_len(c("north", "south"), n),
    fold = rep_len(1:3, n),
    w = round(runif(n, 0.5, 2), 1),
    times = rep_len(1:3, n)
  )[-n, ]
}

study_hull <- function(score = "marker", ..., data = study()) {
  roc_hull(data, "status", !!score, positive = "ill", ...)
}

by_site <- function(data = study()) dplyr::group_by(data, .data$site)

# Probabilities of three classes, and labels drawn from them.
three_classes <- function(n = 90) {
  withr::local_seed(3)
  odds <- matrix(rexp(3 * n)^2, n, dimnames = list(NULL, c("a", "b", "c")))
  truth <- apply(odds, 1, function(row) sample(names(row), 1, prob = row))
  data.frame(odds / rowSums(odds), truth, site = c("north", "south"))
}

# Always SQLite, whichever engine the other database tests run on.
local_sqlite <- function(frame = parent.frame()) {
  testthat::skip_if_not_installed("dbplyr")
  testthat::skip_if_not_installed("RSQLite")
  con <- DBI::dbConnect(RSQLite::SQLite())
  withr::defer(DBI::dbDisconnect(con), frame)
  con
}
