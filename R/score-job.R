# A job is what a classifier is made from: the `formula`, the `cases`, their
# rows of the `data`, the `folds` or `holdout`, and the user's three steps.

# Their fit(formula, data, weights) is the user's, with its further arguments.
job_steps <- function(procedure, fit, predict, positive, ...) {
  check_function(procedure, "procedure")
  check_function(predict, "predict")
  is_tidy <- inherits(fit, c("model_spec", "workflow"))
  if (is_tidy) {
    fit <- tidymodel_fit(fit)
  }
  if (!is.function(fit)) {
    abort_must("fit", "a function, a parsnip model or a workflow", fit)
  }
  takes <- names(formals(args(fit)))
  unknown <- setdiff(rlang::names2(substitute(list(...))[-1]), takes)
  if (length(unknown) > 0 && !"..." %in% takes) {
    abort_isoroc(sprintf(
      "`%s` is an argument of neither this function nor `fit`.",
      unknown[[1]]
    ))
  }
  run <- function(formula, data, weights) {
    # As values, since glm() would look for a name among the data.
    given <- c(list(positive = positive), compact(list(weights = weights)))
    given <- given[names(given) %in% takes]
    # By name, since glm() would take the data for its family, and print them.
    rows <- if ("data" %in% takes) alist(data = data) else alist(data)
    tryCatch(
      rlang::inject(fit(formula, !!!rows, !!!given, ...)),
      isoroc_no_positive = function(error) {
        if ("positive" %in% takes) {
          stop(error)
        }
        abort_isoroc(
          "`fit` needs to know the positive class.",
          i = "Give it an argument named `positive`, and it gets the label."
        )
      }
    )
  }
  steps <- list(procedure = procedure, fit = run, predict = predict)
  steps$is_custom <- !is_tidy && !isNamespace(environment(fit))
  c(steps, is_tidy = is_tidy, takes_weights = "weights" %in% takes)
}

read_job <- function(spec, formula, data, steps, holdout = NULL, repeats = 1) {
  check_formula(formula, sides = 2)
  data <- as_data(data)
  check_direction(spec$direction)
  if (inherits(data, "grouped_df")) {
    abort_isoroc(
      "`data` is grouped, and a classifier is for one sample: ungroup it."
    )
  }
  spec <- with_folds(spec, data, repeats)
  cases <- unscored_cases(spec, formula, data)
  check_nested(cases, spec$folds$column)
  check_weights_declared(cases)
  # Folds, clusters and weights are no features, but `. - fold` needs its
  # column.
  roles <- c(
    select_extras(spec, data),
    cases$columns$weights,
    if (identical(labelling_of(cases), "known")) sample_of(cases)$labelled_by
  )
  data <- data[!names(data) %in% setdiff(roles, all.vars(formula))]
  predictors <- predictor_names(formula, data)
  if (any(cases$unlabelled) && !has_fitted_chances(cases)) {
    # Rows about to be dropped get no score, so the predictors must vouch.
    numbers <- Filter(is.numeric, .subset(data, names(data) %in% predictors))
    cases$scores <- lapply(utils::head(numbers, 20), `[`, cases$extra$row)
  }
  cases <- one_row_each(weigh_labels(cases))
  check_both_classes(cases)
  if (steps$is_tidy && identical(steps$predict, stats::predict)) {
    steps$predict <- probability_of(cases$classes$pos[[1]])
    steps$scale <- "the predicted probability"
  }
  rows <- unique(cases$extra$row)
  cases$extra$row <- match(cases$extra$row, rows)
  data <- data[rows, , drop = FALSE]
  rlang::list2(
    !!!steps,
    formula = formula,
    predictors = predictors,
    gaps = describe_missing_in(data, c(predictors, all.vars(formula[[3]]))),
    cases = cases,
    folds = spec$folds,
    holdout = as_prevalence(holdout, "holdout"),
    data = data
  )
}
