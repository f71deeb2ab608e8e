# Rules for many classes.
source("tools/bench/timing.R")

# A model whose probabilities are mostly on the true class.
scored <- function(n, k) {
  labels <- sprintf("c%04d", seq_len(k))
  truth <- sample(k, n, TRUE)
  odds <- matrix(stats::runif(n * k), n, dimnames = list(NULL, labels))
  favoured <- ifelse(stats::runif(n) < 0.9, truth, sample(k, n, TRUE))
  odds[cbind(seq_len(n), favoured)] <- k *
    stats::rexp(n) *
    (1 + 9 * (favoured == truth))
  data.frame(truth = factor(labels[truth], labels), odds / rowSums(odds))
}

data <- scored(1e6, 100)
table <- as.matrix(data[-1])
largest <- seconds(max.col(table), 3)
first <- seconds(max.col(table, "first"), 3)
rm(table)
for (confidence in list(NULL, 0.95)) {
  took <- seconds(
    rule_selective(data, truth, !truth, 0.95, confidence = confidence),
    3
  )
  work <- "`rule_selective()`, 1e6 rows, 100 classes"
  work <- paste0(work, if (!is.null(confidence)) ", certified")
  report(work, "`max.col()`", took, largest, 3)
  report(work, "`max.col(x, \"first\")`", took, first, 3)
}

verbs <- function(data) {
  rules <- list(
    `Chow's rule` = rule_chow(0.3, labels = levels(data$truth)),
    `Selective rule` = rule_selective(data, "truth", !"truth", 0.95)
  )
  unlist(lapply(rules, function(rule) {
    c(
      prediction = seconds(predict(rule, data), 3),
      assessment = seconds(assess(rule, data, "truth"), 3)
    )
  }))
}
few <- verbs(scored(5e4, 100))
many <- verbs(scored(5e4, 1000))
for (name in names(few)) {
  report(
    paste0(sub(".", ": ", name, fixed = TRUE), ", 1,000 classes"),
    "100 classes",
    many[[name]],
    few[[name]],
    15
  )
}
