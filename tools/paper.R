# Reruns Tables 3 to 7 of Vanderlooy et al. on the benchmark files in a folder.
# vignette("experiments") describes the protocols, the files and the columns.
#
# Usage: Rscript tools/paper.R FOLDER OUT.csv
library(isoroc)
options(isoroc.threads = 1)
arguments <- commandArgs(trailingOnly = TRUE)
presets <- 95:99 / 100
folds <- 10
repeats <- 10
positives <- c(
  heart_statlog = "present",
  house_votes = "republican",
  ionosphere = "g",
  monks3 = "1",
  sonar = "Rock",
  spect = "1",
  ada = "1",
  gina = "1",
  hiva = "1",
  sylva = "1",
  sylva_prior = "1"
)

fail <- function(...) stop(..., call. = FALSE)

# Table 3's row counts keep missing values, and drop repeated features.
read_benchmark <- function(file, positive) {
  data <- tryCatch(
    utils::read.csv(
      text = read_text(file),
      na.strings = c("NA", "?", ""),
      strip.white = TRUE,
      fill = FALSE
    ),
    condition = function(x) {
      fail("Cannot read ", file, ": ", conditionMessage(x))
    }
  )
  labels <- unique(data[["class"]])
  if (length(labels) != 2 || anyNA(labels) || !positive %in% labels) {
    fail(
      sprintf("%s needs a column `class` with two labels, ", file),
      sprintf("one of them %s, and none missing. ", positive),
      sprintf("It has: %s.", toString(utils::head(labels)))
    )
  }
  data$class <- data$class == positive
  # Numbers with a stray word among them would silently become categories.
  tryCatch(
    fit_standardizer(class ~ ., data),
    isoroc_category = function(x) fail(file, ": ", conditionMessage(x))
  )
  data[!duplicated(data[names(data) != "class"]), ]
}

read_text <- function(file) {
  lines <- readLines(file, warn = FALSE, encoding = "UTF-8")
  if (!all(validUTF8(lines))) {
    fail("line ", which(!validUTF8(lines))[[1]], " is not UTF-8.")
  }
  sub("^\ufeff", "", lines)
}

scorers <- list(
  knn = function(formula, data, ...) fit_knn(formula, data, folds = 10, ...),
  nb = fit_nb
)

# A row for each preset. `called` is TRUE, FALSE, or NA for no answer.
count <- function(protocol, truth, attained, called) {
  cells <- vapply(called, FUN.VALUE = double(4), function(answer) {
    tabulate(1 + 2 * (!answer) + (answer != truth), 4)
  })
  data.frame(
    protocol,
    preset = presets,
    attained,
    tp = cells[1, ],
    fp = cells[2, ],
    tn = cells[3, ],
    fn = cells[4, ],
    n = length(truth)
  )
}

# The discriminant has seen the test rows; thresholds are drawn by lot.
as_published <- function(fit, projected, test) {
  model <- fit(class ~ x, projected[!test, ])
  scores <- predict(model, projected[test, ])
  cbind(
    by_lot(predict(model), scores, projected$class, test),
    plain = plain_right(model, scores, projected$class[test])
  )
}

# The same with no scorer. The projection has no threshold of its own.
as_projected <- function(projected, test) {
  counts <- by_lot(projected$x[!test], projected$x[test], projected$class, test)
  cbind(scorer = "projection", counts, plain = NA)
}

by_lot <- function(training_scores, scores, truth, test) {
  hull <- roc_hull_vec(truth[!test], training_scores)
  rules <- lapply(presets, function(preset) {
    suppressWarnings(
      rule_reliable(hull, accuracy = preset, randomize = TRUE),
      classes = "isoroc_unattainable"
    )
  })
  called <- lapply(rules, function(rule) {
    c(TRUE, FALSE, NA)[predict(rule, scores)]
  })
  attained <- vapply(rules, function(rule) !anyNA(glance(rule)[1:2]), NA)
  count("paper", truth[test], attained, called)
}

# Everything is fitted inside the training fold, and scored out of sample there.
honestly <- function(fit, data, test) {
  silent <- function(hull) rule_manual(hull, NA, NA)
  classifier <- fit_classifier(
    class ~ .,
    data[!test, ],
    silent,
    fit,
    folds = 5,
    lda = TRUE
  )
  scores <- predict(classifier, data[test, ], type = "score")
  curves <- tradeoff_curve(
    as_roc_hull(classifier),
    accuracy = presets,
    confidence = c(NA, 0.95)
  )
  rows <- lapply(1:2, function(i) {
    points <- tidy(curves[[i]])
    called <- Map(
      points$threshold_pos,
      points$threshold_neg,
      f = function(pos, neg) {
        ifelse(
          (scores >= pos) %in% TRUE,
          TRUE,
          ifelse(scores <= neg, FALSE, NA)
        )
      }
    )
    count(
      c("honest", "certified")[[i]],
      data$class[test],
      points$attained,
      called
    )
  })
  cbind(
    do.call(rbind, rows),
    plain = plain_right(classifier$model, scores, data$class[test])
  )
}

# Table 3: the cases that the scorer gets right without abstaining.
plain_right <- function(model, scores, truth) {
  sum((scores > c(knn = 1, nb = 0)[[glance(model)$method]]) == truth)
}

run_repetition <- function(repetition, data, projected) {
  set.seed(repetition)
  fold <- isoroc:::stratified_folds(data$class, folds)
  runs <- expand.grid(
    fold = seq_len(folds),
    scorer = names(scorers),
    stringsAsFactors = FALSE
  )
  counts <- do.call(
    rbind,
    Map(runs$fold, runs$scorer, f = function(held, scorer) {
      test <- fold == held
      cbind(
        scorer,
        rbind(
          as_published(scorers[[scorer]], projected, test),
          honestly(scorers[[scorer]], data, test)
        )
      )
    })
  )
  # Its lots do not depend on how many the scorers drew.
  set.seed(repetition)
  for (held in seq_len(folds)) {
    counts <- rbind(counts, as_projected(projected, fold == held))
  }
  by <- c("scorer", "protocol", "preset")
  sums <- stats::aggregate(counts[setdiff(names(counts), by)], counts[by], sum)
  cbind(repetition, sums)
}

summarise <- function(runs) {
  right <- runs$tp + runs$tn
  answered <- right + runs$fp + runs$fn
  data.frame(
    runs[1, c("scorer", "protocol", "preset")],
    performance = sum(right) / sum(answered),
    efficiency = sum(answered) / sum(runs$n),
    class_difference = sum(runs$tp) /
      sum(runs$tp + runs$fp) -
      sum(runs$tn) / sum(runs$tn + runs$fn),
    sd = stats::sd(right / answered, na.rm = TRUE),
    attained = mean(runs$attained) / folds,
    accuracy = sum(runs$plain) / sum(runs$n)
  )
}

run_dataset <- function(data, dataset) {
  message("Running ", dataset)
  projected <- data.frame(
    class = data$class,
    x = predict(fit_lda(class ~ ., data))
  )
  cores <- if (.Platform$OS.type == "unix") 2 else 1
  runs <- parallel::mclapply(
    seq_len(repeats),
    run_repetition,
    data,
    projected,
    mc.cores = cores
  )
  for (run in runs) {
    if (inherits(run, "try-error")) fail(run)
  }
  runs <- do.call(rbind, runs)
  table <- do.call(
    rbind,
    lapply(
      split(runs, runs[c("preset", "protocol", "scorer")], drop = TRUE),
      summarise
    )
  )
  table[-(1:2)] <- lapply(table[-(1:2)], function(x) {
    round(replace(x, is.nan(x), NA), 4)
  })
  cbind(
    dataset,
    table,
    n = nrow(data),
    minority = round(min(mean(data$class), mean(!data$class)), 4)
  )
}

if (length(arguments) != 2) {
  fail("Usage: Rscript tools/paper.R FOLDER OUT.csv")
}
if (
  file.access(dirname(arguments[[2]]), 2) != 0 || dir.exists(arguments[[2]])
) {
  fail("Cannot write ", arguments[[2]], ".")
}
files <- list.files(arguments[[1]], "[.]csv([.]gz)?$", full.names = TRUE)
stems <- sub("[.]csv([.]gz)?$", "", basename(files))
known <- stems %in% names(positives) & !duplicated(stems)
if (!any(known)) {
  fail(
    sprintf("No benchmark file in %s. ", arguments[[1]]),
    sprintf("The names are %s.", toString(names(positives)))
  )
}
message("Not benchmarks of the paper, so skipped: ", toString(stems[!known]))
message("Absent, so not run: ", toString(setdiff(names(positives), stems)))
# All are read first, so that a bad file does not waste the others' runs.
datasets <- Map(read_benchmark, files[known], positives[stems[known]])
results <- do.call(rbind, Map(run_dataset, datasets, stems[known]))
utils::write.csv(results, arguments[[2]], row.names = FALSE, quote = FALSE)
