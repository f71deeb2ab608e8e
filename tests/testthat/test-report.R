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
    "at least 90% of design samples",
    "by segment"
  )) {
    expect_match(html, part)
  }
  expect_length(gregexpr("<table", html)[[1]], 5)
  expect_length(gregexpr("<img", html)[[1]], 4)
})

test_that("a rule without design data gets a report, in Word too", {
  data <- data.frame(y = c(1, 1, 0, 0), p = c(0.9, 0.5, 0.5, 0.1))
  path <- withr::local_tempfile(fileext = ".docx")
  render_report(rule_chow(0.2), data, path, truth = y, score = p)
  expect_true("word/document.xml" %in% utils::unzip(path, list = TRUE)$Name)
  expect_refusal(render_report(rule_chow(0.2), data, "report.txt"), ".docx")
})

test_that("every kind of rule has a methods paragraph", {
  hull <- pima_hull()
  expect_match(
    methods_paragraph(rule_reliable(hull, 0.8, 0.9)),
    "\"Yes\" if glu >= 151.*not guaranteed"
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
