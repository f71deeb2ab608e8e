# Errors and warnings. A message is a headline and bullets of plain text, so a
# user's labels are never read as markup.

abort_isoroc <- function(..., class = NULL, fields = list()) {
  lines <- c(...)
  class <- c(class, "isoroc_error")
  rlang::abort(lines, class, lines = lines, call = user_call(), !!!fields)
}

warn_isoroc <- function(..., class = NULL, fields = list()) {
  lines <- c(...)
  class <- c(class, "isoroc_warning")
  rlang::warn(lines, class, lines = lines, call = user_call(), !!!fields)
}

# For data that are well formed but have no result, such as one class only.
# In a set, only the member concerned is left out.
abort_degenerate <- function(...) {
  abort_isoroc(..., class = "isoroc_degenerate")
}

# The call by which the user entered the package. It follows callers, not the
# stack: in `rule_reliable(roc_hull(bad))` the blame goes to roc_hull().
user_call <- function() {
  package <- environment(user_call)
  parents <- sys.parents()
  frame <- entry <- sys.nframe()
  while (frame > 0 && parents[[frame]] < frame) {
    home <- environment(sys.function(frame)) %||% baseenv()
    if (identical(topenv(home), globalenv())) {
      break
    }
    if (identical(home, package)) {
      entry <- frame
    }
    frame <- parents[[frame]]
  }
  rlang::error_call(sys.frame(entry))
}

# A function that reports how many of `total` steps are done. The bar appears
# after a few seconds, and goes when the caller returns.
progress_bar <- function(name, total, frame = parent.frame()) {
  # knitr would put the bar into the document.
  if (isTRUE(getOption("knitr.in.progress"))) {
    return(function(done) invisible())
  }
  id <- cli::cli_progress_bar(
    name,
    total = total,
    auto_terminate = FALSE,
    .envir = frame
  )
  function(done) cli::cli_progress_update(id = id, set = done, .envir = frame)
}
