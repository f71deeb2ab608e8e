skip_if_not_installed("MASS")

# The report's text, and that of its flow diagram.
written_up <- function(...) {
  report <- render_report(..., path = NULL)
  flow <- Find(function(block) block$type == "figure", report)
  text <- paste(format(report), collapse = " ")
  list(text = gsub("\\s+", " ", text), flow = flow$plot$data$text)
}

two_cuts <- function(hull) rule_manual(hull, 155, 99)

glucose_cuts <- function() {
  two_cuts(roc_hull(MASS::Pima.tr, "type", "glu", "Yes"))
}

# Every high glucose is verified, and every third of the others.
partly_verified <- function() {
  data <- MASS::Pima.te
  data$chance <- ifelse(data$glu > 120, 1, 1 / 3)
  data$type[data$glu <= 120 & seq_len(nrow(data)) %% 3 != 0] <- NA
  data
}

test_that("a report has each zone's numbers verified and unverified", {
  withr::local_seed(1)
  data <- partly_verified()
  low <- data$type[data$glu <= 99]
  n <- c(sum(!is.na(low)), sum(is.na(low)), table(low)[c("Yes", "No")])
  reports <- list(
    known = written_up(glucose_cuts(), data, labelled_prob = chance),
    estimated = written_up(glucose_cuts(), data, labelled_prob = ~glu),
    cohort = written_up(bootstrap_rule(
      data,
      type,
      glu,
      two_cuts,
      times = 20,
      positive = "Yes",
      labelled_prob = chance
    ))
  )
  boxes <- c(
    sprintf("Verified: %d\nUnverified: %d", n[[1]], n[[2]]),
    sprintf("Of those verified\ntype = Yes: %d\ntype = No: %d", n[[3]], n[[4]])
  )
  for (report in reports) {
    expect_equal(setdiff(boxes, report$flow), character())
    expect_match(
      report$text,
      sprintf("\"No\" had %d verified and %d unverified", n[[1]], n[[2]])
    )
    expect_no_match(report$text, "total weight")
  }
  expect_match(reports$known$text, "was known, and given by chance")
  expect_match(reports$estimated$text, "Begg CB, Greenes RA")
  expect_match(reports$estimated$text, "The AUC of glu was")
})

test_that("a report has each zone's numbers censored", {
  skip_if_not_installed("survival")
  data <- survival::gbsg
  data$relapse <- event_by(survival::Surv(data$rfstime, data$status), 1825)
  rule <- rule_manual(threshold_pos = 7, threshold_neg = 2, score = nodes)
  report <- written_up(rule, data, truth = relapse)
  lost <- data$rfstime < 1825 & data$status == 0
  high <- lost[data$nodes >= 7]
  box <- sprintf("Verified: %d\nCensored: %d", sum(!high), sum(high))
  expect_true(box %in% report$flow)
  expect_match(report$text, sprintf("686 cases, %d censored", sum(lost)))
  expect_match(report$text, sprintf("verified and %d censored", sum(high)))
  expect_match(report$text, "Kaplan EL, Meier P")
})

test_that("a report drops the unverified only if they are spread evenly", {
  rule <- glucose_cuts()
  uneven <- partly_verified()
  refusal <- "isoroc_labels_uneven"
  expect_error(written_up(rule, uneven, na_rm = TRUE), class = refusal)
  expect_error(written_up(rule, uneven, labelled_prob = ~1), class = refusal)

  even <- MASS::Pima.te
  even$type[seq(1, 332, 9)] <- NA
  report <- written_up(rule, even, labelled_prob = ~1)
  high <- is.na(even$type[even$glu >= 155])
  box <- "Verified: %d\nUnverified and excluded: %d"
  expect_true(sprintf(box, sum(!high), sum(high)) %in% report$flow)
  expect_match(report$text, "missing by chance alone")
})

test_that("a cohort's characteristics take its chances of a label", {
  withr::local_seed(1)
  data <- partly_verified()[c("type", "glu", "chance")]
  validation <- cross_validate(
    data,
    type,
    glu,
    two_cuts,
    positive = "Yes",
    labelled_prob = chance
  )
  rule <- two_cuts(roc_hull(data, type, glu, "Yes", labelled_prob = chance))
  report <- written_up(
    rule,
    validation,
    characteristics = data,
    labelled_prob = chance
  )
  ill <- weighted.mean(data$type == "Yes", 1 / data$chance, na.rm = TRUE)
  counts <- round(332 * c(ill, 1 - ill))
  expect_match(report$text, paste("Cases 332", counts[[1]], counts[[2]]))
})
