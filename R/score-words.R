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
    weighted = if (is_weighted(job$cases)) job$fit$takes_weights,
    folds = count_units(run$cases$extra$folds) %||% job$folds$count,
    column = job$fold_column,
    clustered = is_clustered(job$cases),
    holdout = job$holdout
  )
}

scorer_words <- list(
  knn = c(
    kind = "a nearest-neighbour scorer, with k chosen by held-out accuracy",
    scale = "the ratio of the distances to the nearest negatives and positives"
  ),
  nb = c(kind = "naive Bayes on binned values", scale = "the log-odds"),
  lda = c(kind = "a linear discriminant", scale = "the discriminant")
)

model_kind <- function(model) {
  if (inherits(model, "workflow")) {
    model <- workflows::extract_fit_parsnip(model)
  }
  if (inherits(model, "isoroc_scorer")) {
    scorer_words[[model$method]][["kind"]]
  } else if (inherits(model, "model_fit")) {
    spec <- model$spec
    sprintf("parsnip's %s with the engine %s", class(spec)[[1]], spec$engine)
  } else if (class(model)[[1]] != "glm") {
    sprintf("a model of class <%s>", class(model)[[1]])
  } else if (model$family$link == "logit") {
    "logistic regression"
  } else {
    sprintf("a generalised linear model with a %s link", model$family$link)
  }
}

# NULL where only the author knows.
model_scale <- function(job, model) {
  is_scorer <- inherits(model, "isoroc_scorer")
  if (is_scorer && identical(job$predict, stats::predict)) {
    return(scorer_words[[model$method]][["scale"]])
  }
  if (!inherits(model, "glm")) {
    return(NULL)
  }
  rows <- utils::head(job$data, 20)
  link <- try(stats::predict(model, rows), silent = TRUE)
  are_scores <- function(x) {
    is.numeric(link) && isTRUE(all.equal(c(x), c(job$predict(model, rows))))
  }
  if (are_scores(link)) {
    if (model$family$link == "logit") "the log-odds" else "the linear predictor"
  } else if (are_scores(model$family$linkinv(link))) {
    "the predicted probability"
  }
}

# What a paper must say, and only its author can.
for_author <- function(text) method(sprintf("[Author: %s]", text))

describe_fitting <- function(fitting) {
  predictors <- visible(reader_names(fitting$predictors))
  dealt <- if (is.null(fitting$column)) {
    c(
      "stratified at random",
      if (isTRUE(fitting$clustered)) "by whole clusters"
    )
  } else {
    c("that followed", visible(fitting$column))
  }
  c(
    method(sprintf("The model was %s.", fitting$kind)),
    if (length(predictors) > 0) {
      method(sprintf(
        "Its candidate predictors were %s.",
        enumerate(predictors, max = 50)
      ))
    },
    if (!is.null(fitting$weighted)) {
      method(
        "It was fitted to the labelled rows,",
        if (fitting$weighted) "with their weights." else "unweighted."
      )
    },
    if (is.null(fitting$scale)) {
      for_author("say what the score is, such as a probability or log-odds.")
    } else {
      method(sprintf("The score was %s.", fitting$scale))
    },
    if (is.null(fitting$holdout)) {
      c(
        method(sprintf(
          "To choose the thresholds, the rows were split into %s folds %s.",
          format_count(fitting$folds),
          paste(dealt, collapse = " ")
        )),
        setting("Each row was scored by a model fitted without its fold."),
        method("The final model was then refitted on all the rows.")
      )
    } else {
      c(
        if (!is.na(fitting$holdout)) {
          method(
            "To choose the thresholds, a random",
            format_preset(fitting$holdout),
            "of the data was set aside, and the model was not refitted."
          )
        },
        setting(say("The {design data} are rows that the model never saw."))
      )
    }
  )
}
