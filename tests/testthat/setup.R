withr::local_options(
  # On a busy machine a progress bar would turn up in any test's output.
  cli.progress_show_after = Inf,
  # Thousands of refusals are expected, and their backtraces are slow. testthat
  # makes its own for an error that it did not expect.
  `rlang:::disable_trace_capture` = TRUE,
  .local_envir = testthat::teardown_env()
)
