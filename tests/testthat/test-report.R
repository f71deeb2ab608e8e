skip_if_not_installed("rmarkdown")
skip_if_not(rmarkdown::pandoc_available(), "Reports need pandoc.")

test_that("a report has its parts, and labels stay text", {
  skip_if_not_installed("dplyr")
  label <- "<b>*ill*</b> | $x$ `r 1 + 1`"
  relabel <- function(data) {
    transform(data, type = ifelse(data$type == "Yes", label, "well"))
  }
  hull <- roc_hull(relabel(MASS::Pima.te), type, glu, label)
  rule <- rule_reliable(hull, 0.6, 0.75, confidence = 0.9)
  held_out <- dplyr::group_by(relabel(MASS::Pima.tr), older = age > 30)
  path <- withr::local_tempfile(fileext = ".html")
  render_report(rule, held_out, path, title = "<i>Title</i>")
  lines <- readLines(path)
  # The embedded scripts and pictures are long, and of no interest.
  body <- substr(lines[-seq_len(match("<body>", lines))], 1, 300)
  html <- gsub("\\s+", " ", paste(body, collapse = " "))
  expect_match(
    html,
    "<td[^>]*>&lt;b&gt;\\*ill\\*&lt;/b&gt; \\| \\$x\\$ `r 1 \\+ 1`</td>"
  )
  expect_false(grepl("<b>\\*ill|<i>Title", html))
  for (part in c(
    "Vanderlooy",
    "at least 90% of the samples",
    "Results by older"
  )) {
    expect_match(html, part)
  }
  expect_length(gregexpr("<table", html)[[1]], 6)
  expect_length(gregexpr("<img", html)[[1]], 4)
})

test_that("a rule without design data gets a report, in Word too", {
  skip_on_cran()
  data <- data.frame(y = c(1, 1, 0, 0), p = c(0.9, 0.5, 0.5, 0.1))
  path <- withr::local_tempfile(fileext = ".docx")
  render_report(rule_chow(0.2), data, path, truth = y, score = p)
  parts <- utils::unzip(path, exdir = withr::local_tempdir())
  expect_true("document.xml" %in% basename(parts))
  pictures <- grep("[.]png$", parts, value = TRUE)
  expect_length(pictures, 3)
  for (picture in pictures) {
    # A PNG file's fifth number is its width: 6.5 inches at 300 dpi.
    header <- readBin(picture, "integer", 5, endian = "big")
    expect_equal(header[[5]], 1950)
  }
  expect_refusal(render_report(rule_chow(0.2), data, "report.txt"), ".docx")
})

test_that("every kind of rule has a methods paragraph", {
  hull <- pima_hull()
  expect_match(
    methods_paragraph(rule_reliable(hull, 0.8, 0.9)),
    "\"Yes\" if glu >= 151.*no promise for new data"
  )
  expect_match(
    methods_paragraph(rule_max_cost(hull, 0.3, confidence = 0.9)),
    "Pietraszek.*90% confidence"
  )
  expect_output(
    print(methods_paragraph(rule_min_cost(hull, 0.3))),
    "Tortorella"
  )
})

test_that("the methods claim a guarantee only for what was certified", {
  hull <- pima_hull()
  nothing <- quietly(list(
    rule_reliable(hull, 0.99, 0.999, confidence = 0.95),
    rule_max_cost(hull, 0.01, confidence = 0.95)
  ))
  for (rule in nothing) {
    expect_match(methods_paragraph(rule), "^No case.*cannot be certified")
    text <- paste(methods_paragraph(rule), printed(rule))
    expect_false(grepl("was certified|Certified", text))
  }
  one_sided <- quietly(rule_reliable(hull, 0.99, 0.7, confidence = 0.95))
  expect_match(
    methods_paragraph(one_sided),
    paste(
      "^Cases were classified as \"No\" if .* subject to precision at least",
      "70% for \"No\", by.*\"Yes\".*cannot be certified.*was certified"
    )
  )
})

test_that("a guarantee that is only approximate says so everywhere", {
  skip_if_not_installed("jsonlite")
  withr::local_seed(1)
  certify <- function(hull) rule_reliable(hull, neg = 0.7, confidence = 0.9)
  fit <- function(...) {
    fit_classifier(
      type ~ .,
      MASS::Pima.te,
      certify,
      fit_lda,
      ...,
      positive = "Yes"
    )
  }
  curve <- tradeoff_curve(pima_hull(), neg = 7:8 / 10, confidence = 0.9)
  path <- withr::local_tempfile()
  rule <- fit()$rule
  write_rule(rule, path)
  expect_match(printed(read_rule(path)), "guarantee is approximate")
  expect_match(methods_paragraph(rule), "guarantee is approximate")
  expect_true(glance(rule)$approximate)
  # A pick shares its risk among the points.
  picked <- pick_rule(curve, max_abstention = 1)
  for (exact in list(fit(holdout = 0.7), pick_rule(curve, 1), picked)) {
    expect_false(grepl("approximate", methods_paragraph(exact)))
  }
})

test_that("the methods are prose, with the user's labels and enough digits", {
  data <- transform(
    MASS::Pima.te,
    type = ifelse(type == "Yes", "a\\b \"q\"", "well"),
    p = plogis((glu - 60) / 5)
  )
  hull <- roc_hull(data, type, p, "a\\b \"q\"")
  rule <- rule_reliable(hull, 0.85, 0.8)
  text <- methods_paragraph(rule)
  expect_match(text, "\"a\\b \"q\"\" if p >= 0.99999999", fixed = TRUE)
  expect_equal(nrow(data.frame(text)), 1)
  expect_false(grepl("rounded", methods_paragraph(rule, digits = 17)))
  by_lot <- methods_paragraph(
    rule_reliable(hull, 0.5, 0.97, prevalence = 0.1, randomize = TRUE)
  )
  expect_match(by_lot, "is answered by lot.*for a prevalence of 10%")
  expect_false(grepl("*", by_lot, fixed = TRUE))
})

test_that("a report keeps every segment, and ignores its caller's options", {
  skip_on_cran()
  skip_if_not_installed("dplyr")
  withr::local_seed(1)
  reliable <- function(hull) rule_reliable(hull, 0.6, 0.8)
  classifier <- fit_classifier(
    type ~ glu,
    MASS::Pima.tr,
    reliable,
    positive = "Yes"
  )
  outer <- knitr::opts_chunk$get()
  withr::defer(knitr::opts_chunk$restore(outer))
  knitr::opts_chunk$set(results = "hide")
  path <- withr::local_tempfile(fileext = ".md")
  segments <- dplyr::group_by(
    MASS::Pima.te,
    part = paste0("part", 10 + 1:332 %% 25)
  )
  render_report(classifier, segments, path, format = rmarkdown::md_document())
  in_tables <- grep(
    "^[^A-Za-z]*part[0-9]{2} *(<|\\||  |$)|>part[0-9]{2}<",
    readLines(path)
  )
  # Once by zone, and on each of its five rows in the long table of measures.
  expect_length(in_tables, (1 + 5) * 25)
  expect_equal(knitr::opts_chunk$get("results"), "hide")
  expect_refusal(
    render_report(classifier, MASS::Pima.te, file.path(path, "inside.html")),
    "folder does not exist"
  )
  expect_match(describe_alphabet("\u2265 \u00e9\u75c5"), "lack \"[^\"]+\"\\. ")
})

test_that("a report that fails leaves the old one as it was", {
  skip_on_cran()
  rule <- rule_manual(pima_hull(), 150, 100)
  folder <- withr::local_tempdir()
  path <- file.path(folder, "report.md")
  writeLines("The old report", path)
  broken <- rmarkdown::md_document()
  broken$post_processor <- function(metadata, input, output, ...) {
    unlink(output)
    output
  }
  expect_refusal(
    render_report(rule, MASS::Pima.tr, path, format = broken),
    "Cannot write the report"
  )
  expect_equal(readLines(path), "The old report")
  dir.create(file.path(folder, "folder.html"))
  expect_refusal(
    render_report(rule, MASS::Pima.tr, file.path(folder, "folder.html")),
    "It is a folder"
  )
  expect_equal(
    list.files(folder, all.files = TRUE, recursive = TRUE),
    "report.md"
  )
})

test_that("code of several words stays code in Markdown", {
  text <- c("a = `b = c`", advice("Set `joint = TRUE` if x = 1."))
  expect_equal(
    markdown_lines(list(paragraph(text))),
    "a &#61; &#96;b &#61; c&#96; Set `joint = TRUE` if x &#61; 1&#46;"
  )
})

test_that("a report on more classes than a table holds draws them", {
  withr::local_seed(1)
  labels <- letters[1:10]
  rule <- rule_chow(0.5, labels = labels)
  report <- render_report(rule, many_classes(300, 10), NULL, truth = truth)
  figures <- Filter(function(block) block$type == "figure", report)
  expect_true("GeomTile" %in% class(rev(figures)[[1]]$plot$layers[[1]]$geom))
})
