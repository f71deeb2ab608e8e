# Fails if the files of R/ do not call downwards: if a cycle of calls holds more
# than five of them, or if CONTRIBUTING.md does not name the family of one. Also
# fails if a shared file names a kind of rule, or reads a field of the sample.
longest_cycle <- 5

paths <- setdiff(Sys.glob("R/*.R"), "R/RcppExports.R")
files <- basename(paths)

# For each file, the expressions that it assigns, by name.
definitions <- lapply(paths, function(path) {
  assigns <- function(code) is.call(code) && identical(code[[1]], quote(`<-`))
  code <- Filter(assigns, as.list(parse(path, keep.source = FALSE)))
  names <- vapply(code, function(one) as.character(one[[2]]), "")
  stats::setNames(lapply(code, `[[`, 3), names)
})
home <- rep(files, lengths(definitions))
names(home) <- unlist(lapply(definitions, names))

# For each file, the names that it takes from the others.
borrowed <- lapply(definitions, function(own) {
  used <- lapply(own, function(code) {
    codetools::findGlobals(as.function(list(code), baseenv()))
  })
  setdiff(intersect(unlist(used), names(home)), names(own))
})
names(borrowed) <- files

reaches <- t(vapply(borrowed, function(x) files %in% home[x], files == ""))
for (via in seq_along(files)) {
  reaches <- reaches | outer(reaches[, via], reaches[via, ], `&`)
}
cycles <- unique(lapply(seq_along(files), function(i) {
  files[reaches[i, ] & reaches[, i]]
}))

describe_cycle <- function(cycle) {
  calls <- vapply(cycle, FUN.VALUE = "", function(file) {
    inside <- borrowed[[file]][home[borrowed[[file]]] %in% cycle]
    by_file <- vapply(split(inside, home[inside]), toString, "")
    paste0("  ", file, " -> ", names(by_file), ": ", by_file, collapse = "\n")
  })
  c(sprintf("A cycle of calls holds %d files:", length(cycle)), calls)
}

# A family is named in backticks, as `input-` or `check.R`.
guide <- paste(readLines("CONTRIBUTING.md"), collapse = " ")
named <- regmatches(guide, gregexpr("`(R/)?\\w+(-[^` ]*|\\.R)`", guide))[[1]]
family_of <- function(x) sub("[-.].*", "", basename(gsub("`", "", x)))
strays <- files[!family_of(files) %in% family_of(named)]

# For each kind of rule: how code would name it, and the files that may.
kinds <- list(
  two_class = c(
    named = "isoroc_rule$|is_two_class",
    files = "two-class|^rule(-methods)?[.]R|^plot-rule"
  ),
  cascade = c(named = "cascade", files = "cascade"),
  priced = c(named = "priced_rule", files = "priced|chow|min-cost"),
  selective = c(named = "selective", files = "selective"),
  multiclass = c(named = "multiclass_rule", files = "multiclass|chow")
)

# The names and strings of each file, but for whole sentences.
tokens <- lapply(paths, function(path) {
  data <- utils::getParseData(parse(path, keep.source = TRUE))
  data <- data[data$terminal & data$token != "COMMENT", ]
  data$text <- gsub("[\"`]", "", data$text)
  data[!grepl(" ", data$text), ]
})

exported <- parseNamespaceFile(basename(getwd()), "..")$exports

kinds_named <- function(file, tokens) {
  foreign <- Filter(function(kind) !grepl(kind[["files"]], file), kinds)
  pattern <- paste(vapply(foreign, `[[`, "", "named"), collapse = "|")
  # Any file may make a rule, as a user would.
  found <- tokens[grepl(pattern, tokens$text) & !tokens$text %in% exported, ]
  sprintf("R/%s:%d names a kind of rule: %s.", file, found$line1, found$text)
}

sample_fields <- c(
  "sampling",
  "clusters",
  "cluster",
  "weights",
  "stacked",
  "labelled",
  "labelling",
  "undeclared"
)

# `columns` has the names of such columns, which any file may use.
fields_read <- function(file, tokens) {
  before <- function(n) c(character(n), utils::head(tokens$text, -n))
  is_field <- before(1) %in% c("$", "[[") & before(2) != "columns"
  found <- tokens[is_field & tokens$text %in% sample_fields, ]
  if (!startsWith(file, "sample")) {
    sprintf("R/%s:%d reads the sample's %s.", file, found$line1, found$text)
  }
}

faults <- c(
  unlist(Map(kinds_named, files, tokens)),
  unlist(Map(fields_read, files, tokens)),
  unlist(lapply(cycles[lengths(cycles) > longest_cycle], describe_cycle)),
  sprintf("`%s` is defined twice.", names(home)[duplicated(names(home))]),
  sprintf("CONTRIBUTING.md does not name the family of R/%s.", strays)
)
writeLines(faults)
cat(sprintf("The longest cycle holds %d files.\n", max(lengths(cycles))))
quit(status = as.integer(length(faults) > 0))
