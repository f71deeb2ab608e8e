# What a rule says of itself is what it does. Its printed thresholds and its
# file are read here as a user would read them, without the package, and must
# decide as predict() does on, beside and between the thresholds.

# Whole numbers, so that no threshold is printed rounded.
design <- withr::with_seed(1, {
  ill <- runif(600) < 0.4
  whole <- function(shift) {
    pmin(pmax(round(2 * (rnorm(600) + shift * ill)), -3), 7)
  }
  data.frame(y = ifelse(ill, "ill", "well"), a = whole(1.5), b = whole(2))
})

with_variants <- function(data) {
  grade <- function(x) {
    ordered(LETTERS[pmin(pmax(floor(x), -3), 7) + 4], LETTERS[1:11])
  }
  cbind(
    data,
    minus_a = -data$a,
    minus_b = -data$b,
    grade_a = grade(data$a),
    grade_b = grade(data$b)
  )
}

design <- with_variants(design)
# The larger `b` is, the likelier this label is right.
design$label <- "ill"
design$label[design$y == "well" & design$a < 0 | design$a == 0] <- "well"

probes <- with_variants(expand.grid(
  a = -16:32 / 4,
  b = -16:32 / 4,
  label = c("ill", "well"),
  stringsAsFactors = FALSE
))

forms <- list(
  higher = list(scores = c("a", "b"), direction = "higher"),
  lower = list(scores = c("minus_a", "minus_b"), direction = "lower"),
  ordinal = list(scores = c("grade_a", "grade_b"), direction = "higher")
)

two_class_rules <- function(form) {
  score <- form$scores[[2]]
  hull <- roc_hull(design, "y", !!score, "ill", direction = form$direction)
  at <- function(b) design[[score]][match(b, design$b)]
  at <- if (is.factor(at(0))) c("H", "E") else c(at(4), at(1))
  list(
    reliable = rule_reliable(hull, 0.9, 0.95),
    one_sided = rule_reliable(hull, neg = 0.95),
    cutoff = rule_cutoff(hull, "youden"),
    manual = rule_manual(hull, at[[1]], at[[2]]),
    strict = rule_manual(hull, at[[1]], at[[2]], strict = TRUE),
    no_gap = rule_manual(hull, at[[1]], at[[1]], strict = c(pos = TRUE))
  )
}

cascades <- function(form) {
  cascade <- function(pos, neg, ..., data = design) {
    quietly(rule_cascade(
      data,
      "y",
      !!form$scores,
      pos,
      neg,
      positive = "ill",
      direction = form$direction,
      ...
    ))
  }
  # Certifying may narrow the first stage, which then abstains on some cases.
  certified <- function(n) {
    cascade(0.85, 0.9, confidence = 0.8, data = design[seq_len(n), ])
  }
  is_gated <- function(n) {
    decided <- augment(certified(n), design)
    early <- decided$.stage == form$scores[[1]]
    !all(early) && any(decided$.decision[early] == "abstain")
  }
  n <- Find(is_gated, 600:300) %||% stop("No sample gives such a cascade.")
  list(
    abstaining = cascade(0.93, 0.95),
    never_abstaining = cascade(0.85, 0.88, price = 1:2, cost_abstain = 1000),
    gated = certified(n)
  )
}

selective_rules <- function(form) {
  selective <- function(...) {
    rule_selective(
      design,
      "y",
      prediction = "label",
      score = !!form$scores[[2]],
      direction = form$direction,
      ...
    )
  }
  list(
    by_class = selective(precision = c(ill = 0.9, well = 0.5)),
    one_class = selective(precision = c(ill = 0.9, well = NA)),
    shared = selective(accuracy = 0.85)
  )
}

rules <- lapply(forms, function(form) {
  list(
    two_class = two_class_rules(form),
    cascade = cascades(form),
    selective = selective_rules(form)
  )
})

for_each <- function(kinds, check) {
  for (form in names(forms)) {
    chosen <- do.call(c, rules[[form]][kinds])
    for (name in names(chosen)) {
      check(chosen[[name]], forms[[form]]$scores, paste(form, name))
    }
  }
}

expect_decisions <- function(decisions, rule, ...) {
  predicted <- as.character(predict(rule, probes))
  expect_identical(
    sum(decisions != predicted),
    0L,
    label = paste(...)
  )
}

# Printed thresholds ----

bound <- "[<>]=? (?:[A-K]\\b|-?[0-9]+(?:[.][0-9]+)?)"

found <- function(pattern, text) {
  as.character(unlist(regmatches(text, gregexpr(pattern, text, perl = TRUE))))
}

# Whether each score passes all the tests, such as ">= 3", and there is one.
passes <- function(scores, tests) {
  results <- lapply(strsplit(tests, " "), function(test) {
    value <- if (is.factor(scores)) test[[2]] else as.numeric(test[[2]])
    match.fun(test[[1]])(scores, value)
  })
  Reduce(`&`, results, rep(length(tests) > 0, length(scores)))
}

# A score that passes both tests has been promised two answers.
answers <- function(scores, ill, well) {
  ill <- passes(scores, found(bound, ill))
  well <- passes(scores, found(bound, well))
  c("abstain", "ill", "well", "both")[1 + ill + 2 * well]
}

# The tests in the row of a table that starts with this word.
row_tests <- function(lines, first) {
  row <- grep(sprintf("^  %s  ", first), lines, value = TRUE)[[1]]
  found(paste0(bound, "|never|(?<=  )-(?= |$)"), row)
}

sentence_test <- function(text, label, score) {
  found(sprintf('"%s" if %s %s', label, score, bound), text)
}

in_one_line <- function(text) gsub("\\s+", " ", paste(text, collapse = " "))

test_that("a two-class rule decides as it prints, in a set and a paragraph", {
  for_each("two_class", function(rule, scores, name) {
    lines <- format(rule)
    row <- row_tests(format(c(one = rule, two = rule)), "one")
    text <- in_one_line(methods_paragraph(rule))
    said <- list(
      printout = list(row_tests(lines, "ill")[1], row_tests(lines, "well")[1]),
      set = as.list(row[1:2]),
      paragraph = lapply(
        c("ill", "well"),
        sentence_test,
        text = text,
        scores[2]
      )
    )
    for (where in names(said)) {
      tests <- said[[where]]
      decisions <- answers(probes[[scores[[2]]]], tests[[1]], tests[[2]])
      expect_decisions(decisions, rule, name, where)
    }
  })
})

# `tests` gives a stage's tests for "ill" and "well". Gates are in the `text`.
through_stages <- function(scores, tests, text) {
  stage <- function(score) {
    answers(probes[[score]], tests(score)[[1]], tests(score)[[2]])
  }
  first <- stage(scores[[1]])
  gate <- found(sprintf("on only if %1$s( and %1$s)?", bound), text)
  open <- length(gate) == 0 | passes(probes[[scores[[1]]]], found(bound, gate))
  ifelse(first == "abstain" & open, stage(scores[[2]]), first)
}

test_that("a cascade decides as it prints, and as its paragraph says", {
  for_each("cascade", function(rule, scores, name) {
    lines <- format(rule)
    in_table <- function(score) row_tests(lines, score)
    decisions <- through_stages(scores, in_table, in_one_line(lines))
    expect_decisions(decisions, rule, name, "printout")

    text <- in_one_line(methods_paragraph(rule))
    in_text <- function(score) {
      lapply(c("ill", "well"), sentence_test, text = text, score)
    }
    decisions <- through_stages(scores, in_text, text)
    expect_decisions(decisions, rule, name, "paragraph")
  })
})

test_that("the cascades here have a last stage with a gap, and one without", {
  for (form in rules) {
    abstains <- function(rule) any(predict(rule, probes) == "abstain")
    expect_true(abstains(form$cascade$abstaining))
    expect_false(abstains(form$cascade$never_abstaining))
    stages <- augment(form$cascade$never_abstaining, probes)$.stage
    expect_length(unique(stages), 2)
  }
})

test_that("a selective rule decides as it prints, and as its paragraph says", {
  for_each("selective", function(rule, scores, name) {
    lines <- format(rule)
    text <- in_one_line(methods_paragraph(rule))
    said <- if (endsWith(name, "shared")) {
      list(
        printout = function(label) found(bound, in_one_line(lines))[[1]],
        set = function(label) {
          row_tests(format(c(one = rule, two = rule)), "one")
        },
        paragraph = function(label) found(bound, text)[[1]]
      )
    } else {
      list(
        printout = function(label) row_tests(lines, label),
        paragraph = function(label) {
          found(sprintf('%s for "%s"', bound, label), text)
        }
      )
    }
    for (where in names(said)) {
      given <- function(label) {
        tests <- found(bound, said[[where]](label))
        probes$label == label & passes(probes[[scores[[2]]]], tests)
      }
      decisions <- ifelse(given("ill") | given("well"), probes$label, "abstain")
      expect_decisions(decisions, rule, name, where)
    }
  })
})

# Files, by the instructions in ?write_rule ----

file_scores <- function(fields, column) {
  scores <- probes[[column]]
  if (is.null(fields$levels)) scores else match(scores, unlist(fields$levels))
}

meets <- function(scores, threshold, upwards) {
  if (is.null(threshold)) {
    return(rep(FALSE, length(scores)))
  }
  if (upwards) scores >= threshold else scores <= threshold
}

file_answers <- function(scores, pos, neg, direction, classes) {
  ifelse(
    meets(scores, pos, direction == "higher"),
    classes$pos[[1]],
    ifelse(
      meets(scores, neg, direction == "lower"),
      classes$neg[[1]],
      "abstain"
    )
  )
}

readers <- list(
  two_class = function(file) {
    file_answers(
      file_scores(file, file$columns$score),
      file$zones$pos$threshold,
      file$zones$neg$threshold,
      file$direction,
      file$classes
    )
  },
  cascade = function(file) {
    decisions <- rep("abstain", nrow(probes))
    going <- TRUE
    for (stage in file$stages) {
      scores <- file_scores(stage, stage$score)
      at <- stage$thresholds
      own <- file_answers(scores, at$pos, at$neg, stage$direction, file$classes)
      decisions[going] <- own[going]
      going <- going &
        own == "abstain" &
        !is.null(stage$passes) &
        scores > (stage$passes$low %||% -Inf) &
        scores < (stage$passes$high %||% Inf)
    }
    decisions
  },
  selective = function(file) {
    scores <- file_scores(file, file$columns$score)
    labels <- probes[[file$columns$prediction]]
    given <- Map(file$labels, file$classes$threshold, f = function(label, at) {
      labels == label & meets(scores, at, file$direction == "higher")
    })
    ifelse(Reduce(`|`, given), labels, "abstain")
  }
)

file_of <- function(rule) {
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_rule(rule, path))
  jsonlite::read_json(path)
}

test_that("a file decides as its rule does, alone and in a set", {
  skip_if_not_installed("jsonlite")
  for (kind in names(readers)) {
    for_each(kind, function(rule, scores, name) {
      expect_decisions(readers[[kind]](file_of(rule)), rule, name, "file")
      member <- file_of(c(one = rule, two = rule))$members[[2]]
      expect_decisions(readers[[kind]](member), rule, name, "member")
    })
  }
})

test_that("a file of Chow's rule has a row of costs for each answer", {
  skip_if_not_installed("jsonlite")
  labels <- c("u", "v", "w")
  costs <- matrix(
    c(0, 1, 5, 3, 0, 1, 1, 2, 0),
    3,
    dimnames = list(labels, labels)
  )
  rule <- rule_chow(0.6, costs = costs)
  file <- file_of(rule)
  chances <- withr::with_seed(1, prop.table(matrix(rexp(900)^2, 300), 1))
  colnames(chances) <- unlist(file$labels)
  losses <- chances %*% sapply(c(file$costs, list(file$cost_abstain)), unlist)
  expect_identical(
    c(colnames(chances), "abstain")[max.col(-losses, "first")],
    as.character(predict(rule, chances))
  )
})
