skip_on_cran()

# All that a reader sees of a result: its printout, and the text of its plot.
shown_text <- function(result) {
  grob_text <- function(grob) {
    c(
      if (is.character(grob[["label"]])) grob[["label"]],
      unlist(lapply(c(grob[["grobs"]], grob[["children"]]), grob_text))
    )
  }
  withr::local_pdf(NULL)
  plot <- grob_text(ggplot2::ggplotGrob(autoplot(result)))
  gsub("\\s+", " ", paste(c(format(result), plot), collapse = " "))
}

clinical_results <- function() {
  withr::local_seed(1)
  data <- study()
  new <- study(500, seed = 2)
  hull <- study_hull()
  hulls <- study_hull(c("marker", "weak"))
  design <- function(hull) rule_reliable(hull, 0.9, iso_sensitivity(0.95))
  rule <- design(hull)
  quietly(list(
    hull,
    hulls,
    rule,
    design(hulls),
    rule_reliable(hull, accuracy = 0.85, confidence = 0.9),
    rule_reliable(hull, 0.999, 0.8, confidence = 0.9),
    rule_min_cost(hull, 0.2),
    rule_max_abstention(hull, 0.2),
    rule_max_cost(hull, 0.05),
    rule_manual(hull, 1.5, 0.5),
    assess(rule, new),
    assess(design(hulls), new),
    compare_rules(design(hulls), new),
    tradeoff_curve(hull, accuracy = 17:19 / 20),
    cross_validate(data, "status", "marker", design, 3, positive = "ill"),
    bootstrap_rule(data, "status", "marker", design, 20, positive = "ill")
  ))
}

test_that("the clinical words reach every printout and plot of a study", {
  results <- clinical_results()
  local_words("clinical", labels = c(marker = "troponin", ill = "infarct"))
  unwanted <- "\\b(cases?|abst[ae]\\w*|precision|design data|marker|ill)\\b"
  for (result in results) {
    text <- shown_text(result)
    found <- gregexpr(paste0(".{0,20}", unwanted, ".{0,20}"), text, TRUE)
    expect_equal(regmatches(text, found)[[1]], character())
  }
  for (result in Filter(is_any_rule, results)) {
    text <- methods_paragraph(result)
    found <- gregexpr(paste0(".{0,20}", unwanted, ".{0,20}"), text, TRUE)
    expect_equal(regmatches(text, found)[[1]], character())
  }
})

test_that("words change nothing but what is shown", {
  data_of <- function() {
    results <- clinical_results()
    list(
      lapply(results, tidy),
      lapply(results, glance),
      predict(results[[4]], study())
    )
  }
  plain <- data_of()
  local_words(
    "clinical",
    labels = c(marker = "troponin", weak = "age", ill = "infarct")
  )
  expect_identical(data_of(), plain)
})

test_that("a label that means nothing alone is shown with its column", {
  data <- transform(study(), died = status == "ill")
  rule <- rule_reliable(roc_hull(data, died, marker), 0.9, 0.9)
  for (result in list(rule, assess(rule, data))) {
    expect_match(printed(result), "died = TRUE +died = FALSE")
  }
  expect_match(shown_text(rule), "died = TRUE")
})

test_that("sensitivity is not put down to the negative class", {
  rule <- rule_reliable(
    study_hull(),
    iso_specificity(0.9),
    iso_sensitivity(0.9)
  )
  curve <- tradeoff_curve(study_hull(), neg = iso_sensitivity(c(0.9, 0.95)))
  for (result in list(assess(rule, study(500, 2)), curve)) {
    expect_match(shown_text(result), "sensitivity")
    expect_false(grepl(
      "well:? sensitivity|ill:? specificity",
      shown_text(result)
    ))
  }
  expect_match(
    methods_paragraph(rule),
    "subject to specificity at least 90% and sensitivity at least 90%."
  )
})

test_that("words can be set, added to and put back", {
  local_words()
  expect_transcript({
    rule <- rule_reliable(study_hull(), 0.9, 0.95)
    default <- set_words(
      zones = c("block", "review", "allow"),
      noun = "order",
      terms = c(`abstains on` = "sends to review", `rules out` = "allows")
    )
    rule
    orders <- set_words(
      "clinical",
      noun = c("woman", "women"),
      labels = c(marker = "100% {glu}", ill = "diabetic"),
      units = c(marker = "%")
    )
    rule
    methods_paragraph(rule)
    set_words(orders, noun = "50% item")
    rule_min_cost(study_hull(), 0.2)
    set_words(default)
    rule
  })
})

test_that("wrong words are explained, and change nothing", {
  local_words("clinical")
  before <- printed(study_hull())
  expect_transcript({
    set_words("clinic")
    set_words(zones = c("in", "out"))
    set_words(zones = c("in", "in", "out"))
    set_words(zones = c(a = "in", b = "grey", c = "out"))
    set_words(noun = NA_character_)
    set_words(labels = "glucose")
    set_words(units = c(glu = 1))
    set_words(terms = c(precison = "PPV"))
    set_words(terms = c(hull = "curve"))
  })
  expect_equal(printed(study_hull()), before)
})

test_that("no snapshot shows a term that was left in its braces", {
  lines <- unlist(lapply(Sys.glob(test_path("_snaps", "*.md")), readLines))
  skip_if(length(lines) == 0, "The snapshots are not here.")
  terms <- paste0("{", names(clinical_terms), "}")
  found <- vapply(terms, FUN.VALUE = NA, function(term) {
    any(grepl(term, tolower(lines), fixed = TRUE))
  })
  expect_equal(terms[found], character())
})
