# A parsnip model or a workflow, as the `fit` and `predict` of a classifier.

tidymodel_fit <- function(model) {
  load_methods(model)
  is_workflow <- inherits(model, "workflow")
  spec <- if (is_workflow) {
    in_tidymodels(workflows::extract_spec_parsnip(model))
  } else {
    model
  }
  if (spec$mode == "unknown" && !is_workflow) {
    model <- in_tidymodels(parsnip::set_mode(model, "classification"))
  } else if (spec$mode != "classification") {
    abort_must("fit", "a model for classification", spec$mode)
  }
  own_features <- is_workflow &&
    !inherits(try(workflows::extract_preprocessor(model), TRUE), "try-error")
  function(formula, data, ...) {
    if (own_features) {
      fitted <- in_tidymodels(generics::fit(model, data, ...))
      check_outcome(fitted, formula)
      return(fitted)
    }
    # tidymodels wants a factor.
    column <- all.vars(formula[[2]])[[1]]
    labels <- unwrap(truth_column(formula, data)[[1]], column)
    data <- with_labels(formula, data, as_class_factor(labels, column))
    formula[[2]] <- as.name(column)
    in_tidymodels(
      if (is_workflow) {
        generics::fit(workflows::add_formula(model, formula), data, ...)
      } else {
        generics::fit(model, formula, data, ...)
      }
    )
  }
}

# A factor with the two labels that the rule has, in a factor's own order.
as_class_factor <- function(x, name) {
  if (is.factor(x)) {
    return(droplevels(x))
  }
  first <- which(!duplicated(x))
  factor(label_text(x, first, name)[match(x, x[first])])
}

check_outcome <- function(workflow, formula) {
  outcome <- names(workflows::extract_mold(workflow)$outcomes)
  if (!identical(outcome, rlang::as_label(formula[[2]]))) {
    abort_isoroc(sprintf(
      "The workflow predicts %s, but the labels of `formula` are `%s`.",
      enumerate(backtick(outcome)),
      rlang::as_label(formula[[2]])
    ))
  }
}

# A saved classifier keeps this function, and with it only the label.
probability_of <- function(label) {
  column <- paste0(".pred_", label)
  function(model, data) {
    load_methods(model)
    in_tidymodels(stats::predict(model, data, type = "prob"))[[column]]
  }
}

# A new R session has not loaded the package that made a saved model.
load_methods <- function(model) {
  package <- if (inherits(model, "workflow")) "workflows" else "parsnip"
  check_installed(package, "for this model")
}

in_tidymodels <- function(code) {
  withCallingHandlers(code, error = function(error) {
    abort_isoroc("The model in `fit` failed.", x = conditionMessage(error))
  })
}
