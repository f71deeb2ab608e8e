# The verbs of a cascade, which are those of its stages in turn.

# Each stage as a rule by itself. `columns` may name other scores for them.
stage_rules <- function(rule, columns = list(NULL)) {
  Map(rule$stages, columns, f = function(stage, column) {
    if (!is.object(stage)) {
      goal <- new_goal("manual")
      own <- bare_rule(stage$zones, goal, new_conditions(), stage$about)
      stage <- replace(own, "passes", list(stage$passes))
    }
    if (!is.null(column)) {
      stage$about$columns$score <- column
    }
    stage
  })
}

#' @export
rule_name.isoroc_cascade_rule <- function(rule) "a cascade"

#' @export
answer_labels.isoroc_cascade_rule <- function(rule) {
  rule$about[["labels"]] %||% NextMethod()
}

# Those of all the stages side by side, with the `stage` of each.
#' @export
read_inputs.isoroc_cascade_rule <- function(rule, new_data, score) {
  check_data(new_data, "new_data")
  columns <- if (!is_unset(score)) select_columns(new_data, score, "score")
  if (!length(columns) %in% c(0, length(rule$stages))) {
    abort_isoroc(sprintf(
      "`score` must select a column for each of the %d stages, not %d.",
      length(rule$stages),
      length(columns)
    ))
  }
  stages <- stage_rules(rule, columns %||% list(NULL))
  inputs <- Map(stages, seq_along(stages), f = function(stage, i) {
    read <- input_columns(stage[["about"]])
    # No case may have come this far yet.
    if (i > 1 && !any(read %in% names(new_data))) {
      absent <- setdiff(c(read, cost_columns(stage)), names(new_data))
      new_data[absent] <- list(rep(NA_real_, nrow(new_data)))
    }
    as.list(read_inputs(stage, new_data, rlang::quo(NULL)))
  })
  stage <- rep(seq_along(inputs), lengths(inputs))
  vctrs::new_data_frame(
    do.call(c, unname(inputs)),
    nrow(new_data),
    stage = stage
  )
}

#' @export
derive_inputs.isoroc_cascade_rule <- function(rule, inputs) {
  own <- split(as.list(inputs), attr(inputs, "stage") %||% seq_along(inputs))
  do.call(c, unname(Map(derive_inputs, stage_rules(rule), own)))
}

# A stage that looks at more than one score is `apart`: see sql_branches().
#' @export
sql_inputs.isoroc_cascade_rule <- function(rule, sql) {
  stages <- stage_rules(rule, sql$chosen(names(rule$stages)) %||% list(NULL))
  own <- unname(lapply(stages, sql_inputs, sql$recalling()))
  list(
    nodes = do.call(c, lapply(own, `[[`, "nodes")),
    guards = lapply(own, `[[`, "guard"),
    apart = !vapply(stages, has_one_score, NA)
  )
}

# Those of each stage that a case can reach. What is left without an answer goes
# on, if the stage `passes` cases on.
#' @export
branches_of.isoroc_cascade_rule <- function(rule) {
  labels <- answer_labels(rule)
  size <- n_answers(rule)
  found <- NULL
  for (stage in stage_rules(rule)) {
    own <- branches_of(stage)
    answer <- c(match(answer_labels(stage), labels), size)[own$zone]
    before <- max(found$node, 0L)
    own$zone <- answer + size * max(zone_parts(found$zone, rule)$stage, 0L)
    own$input <- own$input + max(found$input, 0L)
    own$node <- own$node + before
    own$goto <- own$goto + before
    goes_on <- answer == size & own$sign == 0 & is.na(own$goto)
    goes_on <- goes_on & !is.null(stage[["passes"]])
    own$goto[goes_on] <- max(own$node) + 1L
    # Which cases reach a later stage hangs on these very thresholds.
    own$movable <- FALSE
    found <- vctrs::vec_rbind(found, own)
    if (!any(goes_on)) break
  }
  found
}

#' @export
design_counts.isoroc_cascade_rule <- function(rule) {
  c(t(rowSums(rule$flow, dims = 2)))
}

# Those of the whole pathway, and then of its stages.
#' @export
list_ratios.isoroc_cascade_rule <- function(rule, cells, answered) {
  zones <- zones_of(rule)
  stage <- zone_parts(seq_len(nrow(zones)), rule)$stage
  mix <- class_mix(rule[["conditions"]])
  each <- rep_len(mix$each, n_answers(rule) - 1)
  # `top` and `bottom` have a number for each zone, `classes` for each class.
  at_mix <- function(make, metric, top, bottom = 1, classes = 1, ...) {
    make(
      metric,
      outer(rep_len(top, nrow(zones)), classes * each),
      outer(rep_len(bottom, nrow(zones)), each),
      within_classes = mix$within_classes,
      ...
    )
  }
  ends <- range(stage[zones$possible])
  reaching <- lapply(seq_along(rule$stages)[-1], function(i) {
    # Otherwise the rule itself makes it all cases, or none.
    varies <- ends[[1]] < i && i <= ends[[2]]
    at_mix(
      ratio,
      paste0("reached_", i),
      stage >= i,
      label = paste("reaches", stage_names(rule)[[i]]),
      rank = if (varies) 6 else NA_real_
    )
  })
  cost <- if (!is.null(c(rule$prices$stages, row_costs_of(rule)))) {
    list(at_mix(price_ratio, "cost", prices_paid(rule, seq_along(stage))))
  }
  if (!has_positive_class(rule)) {
    cells$zone <- zones$answer[cells$zone]
    proved <- c(rule[["proved"]], rep(NA_real_, n_answers(rule)))
    last <- n_answers(rule)
    own <- class_ratios(rule, cells, proved[seq_len(last - 1)], proved[[last]])
    return(c(own, reaching, cost))
  }
  risks <- lapply(seq_len(nrow(zones)), function(i) {
    own <- seq_len(nrow(zones)) == i
    label <- paste0(bare_label(zones$label[[i]]), ": risk")
    at_mix(ratio, paste0("risk_", zones$id[[i]]), own, own, 1:0, label = label)
  })
  c(NextMethod(), reaching, cost, risks)
}
