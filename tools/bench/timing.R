# What the benchmarks share. Each figure is a ratio within one run.
library(isoroc)
set.seed(1)

clock <- function() as.double(Sys.time())

seconds <- function(code, times = 5) {
  code <- substitute(code)
  frame <- parent.frame()
  stats::median(replicate(times, {
    gc()
    start <- clock()
    eval(code, frame)
    clock() - start
  }))
}

# Prints a row, and puts it in the table that ISOROC_BENCH_ROWS names, in place
# of any earlier measurement.
report <- function(work, against, ours, theirs, target = NA) {
  ratio <- ours / theirs
  cat(sprintf(
    "%-62s %-30s %7.3f s %7.3f s  ratio %6.3f  target %5.2f%s\n",
    work,
    against,
    ours,
    theirs,
    ratio,
    target,
    if (isTRUE(ratio > target)) "  MISSED" else ""
  ))
  path <- Sys.getenv("ISOROC_BENCH_ROWS")
  if (nzchar(path)) {
    key <- sprintf('"%s",', gsub('"', '""', c(work, against)))
    key <- paste(key, collapse = "")
    rows <- readLines(path)
    place <- c(which(startsWith(rows, key)), length(rows) + 1)[[1]]
    rows[[place]] <- paste0(key, signif(ours, 2), ",", signif(ratio, 2))
    writeLines(rows, path)
  }
}

# In bytes, from Linux's own account, which sees C++ as well as R.
resident <- function(field) {
  line <- grep(paste0("^", field), readLines("/proc/self/status"), value = TRUE)
  1024 * as.double(gsub("\\D", "", line))
}

extra_peak <- function(code) {
  gc()
  writeLines("5", "/proc/self/clear_refs")
  before <- resident("VmRSS")
  force(code)
  resident("VmHWM") - before
}

cases <- function(n, prevalence = 0.4) {
  y <- stats::runif(n) < prevalence
  list(y = y, s = stats::rnorm(n) + 2 * y)
}

to_rule <- function(data, ...) {
  hull <- roc_hull_vec(data$y, data$s, weights = data$w, ...)
  suppressWarnings(
    rule_reliable(hull, 0.95, 0.95),
    classes = "isoroc_unattainable"
  )
}
