# How each kind of result starts its printout.
printed_titles <- c(
  abstention_curve = "^Abstention curve",
  assessment = "^Assessment of",
  bootstrap = "^Bootstrap of",
  classifier = "^(Nearest|Linear|Naive)",
  comparison = "^Comparison of",
  confusion = "^Confusion",
  cost_band = "^(Cost|Net benefit) of",
  cost_curve = "[Cc]ost curve",
  cost_surface = "cost surface",
  cross_validation = "^Cross-validation",
  dominance = "^The abstention curve against",
  hull = "ROC hull",
  label_plan = "^Labelling plan",
  monitor = "^Monitor of",
  rule = "[Rr]ule|[Cc]ut-off",
  priced_rule = "with costs by row",
  risk_coverage = "^Risk-coverage curve",
  selective_rule = "[Ss]elective rule",
  cascade_rule = "[Cc]ascade of",
  scorer = "^(Nearest|Linear|Naive|Standard)",
  set = "^A set of",
  tradeoff = "^Trade-off"
)

# The column of glance() that a printout must state.
printed_figures <- c(
  assessment = "abstention",
  cost_curve = "area",
  cost_surface = "volume",
  hull = "auc_hull",
  risk_coverage = "area",
  rule = "abstention",
  selective_rule = "abstention",
  cascade_rule = "abstention"
)

# Whether the text has this value, to the last of its three or more decimals.
states <- function(text, value) {
  found <- unlist(regmatches(
    text,
    gregexpr("-?[0-9]+[.]([0-9]+%|[0-9]{3,})", text)
  ))
  digits <- sub("%", "", found)
  unit <- ifelse(endsWith(found, "%"), 0.01, 1)
  last <- unit * 10^-nchar(sub(".*[.]", "", digits))
  any(abs(as.double(digits) * unit - value) <= last)
}

# Stops unless the printout names its kind, and agrees with glance().
check_printout <- function(result) {
  kind <- sub("isoroc_", "", class(result))
  kind <- intersect(kind, names(printed_titles))[[1]]
  lines <- utils::capture.output(print(result))
  figure <- if (kind %in% names(printed_figures)) {
    glance(result)[[printed_figures[[kind]]]]
  }
  if (identical(printed_figures[kind][[1]], "abstention") && figure %in% 0) {
    # A single cut-off has no abstention to speak of.
    figure <- NULL
  }
  if (
    !grepl(printed_titles[[kind]], lines[[1]]) ||
      any(grepl("NaN|NA%|%[sd]\\b|character\\(0\\)", lines)) ||
      (isTRUE(is.finite(figure)) && !states(lines, figure))
  ) {
    stop("Misprinted:\n", paste(lines, collapse = "\n"))
  }
  stopifnot(is.data.frame(tidy(result)), nrow(glance(result)) > 0)
}

# The value of valid code. A refusal becomes a plain error, and so a fault,
# unless it is `excused`: then the value is NULL.
accepted <- function(code, excused = FALSE) {
  tryCatch(code, isoroc_error = function(error) {
    if (!excused) stop("Refused: ", conditionMessage(error))
  })
}
