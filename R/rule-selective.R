#' Accept a model's label only where it is right often enough
#'
#' For any number of classes. The rule gives the model's own label if the model
#' is sure enough of it, and otherwise no answer. How sure is the largest of the
#' `probabilities`, or any `score` that comes with a `prediction`. It need not
#' be calibrated.
#'
#' With `precision` each predicted class has a threshold of its own, and with
#' `accuracy` all share one. Each threshold is a [short number][round_rule] at
#' or just under the lowest observed score at which its target is met, so the
#' rule abstains least. A score that equals the threshold is answered.
#'
#' **Meeting a target on the design data is no promise for new data.** For a
#' promise, give `confidence`.
#'
#' @section The guarantee:
#' With `confidence = 0.95`, all the answered classes meet their targets in the
#' population at once, with a probability of at least 0.95 over the design
#' sample. The cases must be independent, the predictions out of sample, and new
#' cases from the same population, with the same mix of classes. Weights must be
#' frequencies.
#'
#' The classes share the risk of 0.05 equally. One that is predicted so seldom
#' that it would fail without a single error takes no share.
#' `vignette("selective")` has the proof. With `cluster` it is approximate.
#'
#' A rule from `prediction` answers only the labels that the design data have.
#' So that an `accuracy` holds for those, its test leaves out the surest right
#' answer of each label. With many labels that occur once or twice, this
#' certifies much less.
#'
#' @section Classes that are never answered:
#' These are normal results. The printout and the `status` of
#' [tidy()][tidy.isoroc_selective_rule] say which they are, and what would help.
#' Only a rule that answers nothing gives a warning, of class
#' `isoroc_unattainable`.
#'
#' @param data A data frame. Grouped data give a [set][isoroc_set].
#' @param truth The column of true labels.
#' @param probabilities A tidy selection of a column for each class, named by
#'   its label, by `.pred_` and its label, or by [make.names()] of it. Each row
#'   must sum to 1, but for rounding to two decimals. Of equally likely classes
#'   the prediction is the first, in the order of `truth`'s levels.
#' @param precision The least share of the answers of each class that are right:
#'   one number, or a vector named by class. An element without a name is for
#'   all other classes, and `NA` means never to answer a class.
#' @param accuracy In place of `precision`: the least share of all answers that
#'   are right.
#' @param prediction,score In place of `probabilities`: the column of predicted
#'   labels, and one of numbers or an ordered factor that says how sure each is.
#'   Several scores give a [set][isoroc_set], with one `prediction` for all or
#'   one for each.
#' @param direction `"higher"` if a high `score` means sure, and `"lower"` if a
#'   low one does, as for an entropy.
#' @inheritParams rule_reliable
#' @inheritParams roc_hull
#' @return A rule, or a [set][isoroc_set] of rules: see
#'   [tidy.isoroc_selective_rule()]. [predict()][predict.isoroc_rule] reads the
#'   columns that the design data had, and gives a factor of the labels and
#'   `"abstain"`. A predicted label that the rule does not know gets no answer,
#'   with a warning.
#' @seealso [risk_coverage()] to compare models, and [rule_chow()] for a rule
#'   from costs.
#' @inherit rule_chow references
#' @examples
#' model <- MASS::lda(Species ~ Sepal.Length + Sepal.Width, iris, CV = TRUE)
#' scored <- data.frame(iris[5], model$posterior)
#' rule <- rule_selective(scored, Species, setosa:virginica, precision = 0.85)
#' rule
#' table(predict(rule, scored), scored$Species)
#'
#' rule_selective(scored, Species, !Species, accuracy = 0.8, confidence = 0.9)
#' @export
rule_selective <- function(
  data,
  truth,
  probabilities = NULL,
  precision = NULL,
  accuracy = NULL,
  confidence = NULL,
  prediction = NULL,
  score = NULL,
  direction = "higher",
  weights = NULL,
  na_rm = FALSE,
  frequency = NULL,
  cluster = NULL,
  step = NULL,
  joint = FALSE,
  labelled_prob = NULL,
  ...
) {
  check_no_dots(...)
  data <- as_data(data)
  selections <- case_columns(
    truth,
    probabilities,
    prediction,
    score,
    weights,
    cluster,
    labelled_prob
  )
  spec <- case_spec(selections, positive = NULL, na_rm, frequency, direction)
  samples <- map_predictions(spec, data, function(cases, about) {
    new_result("sample", cases = cases, about = about)
  })
  design_rules(
    samples,
    function(accuracy) selective_request(precision, accuracy, confidence, step),
    mget("accuracy"),
    joint,
    function(sample, request) {
      design_selective(sample$cases, sample$about, request)
    }
  )
}

selective_request <- function(precision, accuracy, confidence, step = NULL) {
  if (is.null(precision) == is.null(accuracy)) {
    abort_isoroc(
      "Give one of `precision` and `accuracy`.",
      i = "`precision = 0.95` asks that 95% of each class's answers be right.",
      i = "`accuracy = 0.95` asks that of all answers together."
    )
  }
  if (is.null(precision)) {
    accuracy <- as_share(accuracy, "accuracy", one = TRUE)
  } else {
    if (!is.numeric(precision) || all(is.na(precision))) {
      abort_must("precision", "a number, or numbers named by class", precision)
    }
    asked <- precision[!is.na(precision) | is.nan(precision)]
    as_share(asked, "precision", one = TRUE, several = TRUE)
  }
  list(
    precision = precision,
    accuracy = accuracy,
    confidence = as_confidence(confidence),
    step = as_step(step),
    n_joint = 1
  )
}

# A target, or NA, for each of the `labels`.
class_targets <- function(precision, labels) {
  names <- as_text(rlang::names2(precision), "precision")
  unknown <- setdiff(names, c(labels, ""))
  if (length(unknown) > 0) {
    abort_isoroc(
      sprintf("`precision` names %s, which is no class.", quoted(unknown[[1]])),
      i = hint_at(unknown[[1]], labels, "The classes")
    )
  }
  if (anyDuplicated(names) > 0) {
    abort_isoroc(
      "`precision` must be one number, or name each class at most once.",
      i = sprintf("The classes are %s.", enumerate(quoted(labels)))
    )
  }
  place <- match(labels, names, nomatch = match("", names))
  if (anyNA(place)) {
    abort_isoroc(
      sprintf(
        "`precision` has no target for %s.",
        enumerate(quoted(labels[is.na(place)]))
      ),
      i = "Add a number without a name for the others, or NA to answer none."
    )
  }
  as.double(precision)[place]
}

# A selective rule has:
#
# * `accuracy`: the target for all answers, or NULL.
# * `step`: what the thresholds are multiples of, or NULL.
# * `classes`: for each predicted class, its `target`; its oriented `threshold`,
#   and the design scores next `below` and `above` that; the cases
#   `predicted` as it, of those the `answered`, and of those the `right`; its
#   `status`; and, for some that fall short, the best target within `reach` and
#   the cases `needed`. `actual` counts the cases that are of the class.
design_selective <- function(cases, about, request) {
  if (!is.null(request$confidence)) {
    check_certifiable(about, class_weights(cases))
  }
  size <- length(about$labels)
  predicted <- cases$extra$predicted
  if (is.null(request$accuracy)) {
    targets <- class_targets(request$precision, about$labels)
    by_class <- structure(predicted, levels = about$labels, class = "factor")
    rows <- split(seq_along(predicted), by_class)
  } else {
    targets <- request$accuracy
    rows <- list(seq_along(predicted))
  }
  open <- !is.null(request$accuracy) &&
    !is.null(request$confidence) &&
    is.null(about$columns$probabilities)
  found <- find_thresholds(cases, unname(rows), targets, request, open)
  classes <- vctrs::vec_recycle(found$table, size)
  classes[c("predicted", "answered", "right")] <- count_classes_answered(
    cases,
    classes$threshold,
    about
  )
  classes$actual <- weigh_by(cases, cases$extra$actual, size)
  classes$status[classes$predicted == 0] <- "never predicted"
  flawless <- classes$right == classes$predicted & classes$right > 0
  classes$status[flawless] <- "always right"
  if (!is.null(request$accuracy)) {
    classes$target <- NA_real_
  }
  if (!is.null(about$columns$score)) {
    about <- with_unit_range(about, orient(cases$scores[[1]], about))
  }
  rule <- new_result(
    "selective_rule",
    accuracy = request$accuracy,
    step = request$step,
    classes = classes,
    about = about,
    n_dropped = cases$n_dropped
  )
  rule <- certify(
    with_short_thresholds(rule),
    request,
    quiet_hull(cases, one_class = TRUE),
    uncertified = list(abstention = found$uncertified)
  )
  if (!answers_any(rule)) {
    warn_of_shortfall(rule)
  }
  rule
}

count_classes_answered <- function(cases, thresholds, about) {
  class <- cases$extra$predicted
  answered <- orient(cases$scores[[1]], about) >= thresholds[class]
  right <- answered & as.logical(cases$is_positive)
  lapply(list(TRUE, answered, right), function(counted) {
    weigh_by(cases, replace(class, !counted %in% TRUE, NA), length(thresholds))
  })
}
