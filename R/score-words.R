# How a classifier's model was made, in words.

# What a result keeps of a job, and of a `run` of train_classifier().
fitting_of <- function(job, run) {
  model <- run$model
  list(
    kind = model_kind(model),
    predictors = if (inherits(model, "workflow")) {
      names(workflows::extract_mold(model)$predictors)
    } else {
      job$predictors
    },
    scale = job[["scale"]] %||% model_scale(job, model),
    weighted = if (is_weighted(job$cases)) job$takes_weights,
    folds = count_units(run$cases$extra$folds) %||% job$folds$count,
    column = job$folds$column,
    clustered = is_clustered(job$cases),
    holdout = job$holdout,
    is_custom = job$is_custom,
    gaps = job$gaps,
    n_used = if (inherits(model, "lm")) stats::nobs(model)
  )
}

describe_missing_in <- function(data, columns) {
  count <- function(x) sum(rowSums(as.matrix(is.na(x))) > 0)
  n <- vapply(.subset(data, names(data) %in% columns), count, 0)
  rows <- vapply(n[n > 0], count_of, "", "row")
  each <- paste(visible(reader_names(names(rows))), "in", rows)
  if (any(n > 0)) sprintf("Values were missing for %s.", enumerate(each))
}

scorer_kinds <- c(
  knn = "a nearest-neighbour scorer, with k chosen by held-out accuracy",
  nb = "naive Bayes on binned values",
  lda = "a linear discriminant"
)

scorer_scales <- c(
  knn = "the ratio of the distances to the nearest negatives and positives",
  nb = "the log-odds",
  lda = "the discriminant"
)

model_kind <- function(model) {
  if (inherits(model, "workflow")) {
    model <- workflows::extract_fit_parsnip(model)
  }
  if (inherits(model, "isoroc_scorer")) {
    scorer_kinds[[model$method]]
  } else if (inherits(model, "model_fit")) {
    spec <- model$spec
    sprintf("parsnip's %s with the engine %s", class(spec)[[1]], spec$engine)
  } else if (class(model)[[1]] != "glm") {
    sprintf("a fit of the R class \"%s\"", class(model)[[1]])
  } else if (model$family$link == "logit") {
    "a logistic regression"
  } else {
    sprintf("a generalised linear model with a %s link", model$family$link)
  }
}

# NULL where only the author knows.
model_scale <- function(job, model) {
  is_plain <- identical(job$predict, stats::predict)
  if (inherits(model, "isoroc_scorer") && is_plain) {
    return(scorer_scales[[model$method]])
  }
  rows <- utils::head(job$data, 20)
  link <- if (inherits(model, "glm")) try(stats::predict(model, rows), TRUE)
  are_scores <- function(x) isTRUE(all.equal(c(x), c(job$predict(model, rows))))
  if (is.numeric(link) && are_scores(link)) {
    if (model$family$link == "logit") "the log-odds" else "the linear predictor"
  } else if (is.numeric(link) && are_scores(model$family$linkinv(link))) {
    "the predicted probability"
  }
}

# What a paper must say, and only its author can.
for_author <- function(text) method(sprintf("[Author: %s]", text))

# A sentence is left out where the `fitting` lacks its part.
describe_fitting <- function(fitting) {
  predictors <- visible(reader_names(fitting$predictors))
  predictors <- if (length(predictors) > 0) enumerate(predictors, max = 50)
  weighted <- c("unweighted", "with their weights")[fitting$weighted + 1]
  c(
    method(sprintf("The model was %s.", fitting$kind)),
    method(sprintf("Its candidate predictors were %s.", predictors)),
    method(sprintf("It was fitted to the labelled rows, %s.", weighted)),
    for_author("give each step of the fitting."[isTRUE(fitting$is_custom)]),
    method(fitting$gaps),
    for_author("say how they were handled."[!is.null(fitting$gaps)]),
    method(sprintf("The score was %s.", fitting$scale)) %||%
      for_author("say what the score is, such as a probability or log-odds."),
    if (is.null(fitting$holdout)) describe_folds(fitting),
    method(sprintf(
      "A random %s of the data was set aside, and the model was not refitted.",
      if (is.numeric(fitting$holdout)) format_preset(fitting$holdout)
    )),
    if (!is.null(fitting$holdout)) {
      setting(say("The {design data} are rows that the model never saw."))
    }
  )
}

describe_folds <- function(fitting) {
  kept <- if (isTRUE(fitting$clustered)) " of whole clusters" else ""
  by <- c(sprintf("by %s", visible(fitting$column)), "at random, by class,")
  used <- paste(c("the", format_count(fitting$n_used)), collapse = " ")
  rows <- if (!is.null(fitting$gaps)) paste(used, "rows that it could use.")
  c(
    method(sprintf(
      "For the thresholds, the training rows were split %s into %s folds%s.",
      by[[1]],
      format_count(fitting$folds),
      kept
    )),
    setting("Each row was scored by a model fitted without its fold."),
    method("The final model was then refitted on", rows %||% "all the rows.")
  )
}
