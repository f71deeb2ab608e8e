# What a chain can claim, and stages that are designed so that it can.

# The `parts` as rules, and for each the rule that it would be `alone`.
design_parts <- function(parts, data, confidence, columns) {
  alone <- parts
  made <- which(vapply(parts, is.function, NA))
  drawn <- each <- NULL
  if (!is.null(confidence)) {
    each <- shared_confidence(confidence, parts[-made], length(made))
    # Few cases reach a later stage, so it draws more.
    drawn <- made[random_parts(columns, data, seq_along(made))]
  }
  reaching <- seq_len(nrow(data))
  for (i in seq_len(max(made, 0))) {
    name <- part_names(parts)[[i]]
    if (i %in% made) {
      own <- reaching[(drawn[reaching] %||% i) == i]
      alone[i] <- list(
        catch_conditions(
          design_part(parts[[i]], name, data, each, columns)
        )$value
      )
      cases <- vctrs::vec_slice(data, own)
      parts[[i]] <- design_part(parts[[i]], name, cases, each, columns)
    }
    if (i < max(made)) {
      cases <- vctrs::vec_slice(data, reaching)
      passed <- passed_on(
        parts[[i]],
        name,
        cases,
        !is.null(each) & !i %in% made
      )
      reaching <- reaching[passed]
    }
  }
  # The first stage passes on what it does, whatever it would do on more cases.
  list(parts = parts, alone = c(parts[1], alone[-1]))
}

shared_confidence <- function(confidence, given, size) {
  risk_of <- function(rule) if (is_certified(rule)) chained_risk(rule) else 0
  spent <- lapply(given, function(x) max(vapply(members_of(x), risk_of, 0)))
  left <- round(1 - confidence - sum(unlist(spent)), 12)
  if (left <= 0) {
    abort_isoroc(
      "The rules that are given leave no risk for the other stages.",
      i = "Certify them with a higher confidence than the chain's."
    )
  }
  1 - left / size
}

design_part <- function(design, name, cases, confidence, columns) {
  if (nrow(cases) == 0) {
    abort_degenerate(sprintf("No case reaches `%s`: leave it out.", name))
  }
  takes_risk <- length(formals(design)) > 1
  if (!is.null(confidence) && !takes_risk) {
    abort_must(name, "a function of `cases` and `confidence`", design)
  }
  rule <- if (takes_risk) design(cases, confidence) else design(cases)
  check_any_rule(rule, sprintf("%s(cases)", name))
  if (!is.null(confidence)) {
    check_split_whole(first_member(rule)[["about"]], columns)
  }
  is_larger <- function(own) {
    counted <- has_design(own) && is.null(own$about$columns$weights)
    counted && sum(design_counts(own)) > nrow(cases) + 0.5
  }
  if (any_member(rule, is_larger)) {
    abort_isoroc(
      sprintf("`%s` must design its rule on the `cases` that it gets.", name),
      x = sprintf("It got %s, and its rule has more.", count_cases(nrow(cases)))
    )
  }
  rule
}

# The rows of `cases` on which a rule abstains. If they `must_be_new`, they
# cannot be those that chose its thresholds.
passed_on <- function(rule, name, cases, must_be_new) {
  rule <- map_set(rule, function(one) {
    if (is.null(one[["stages"]])) as_stages(one, name)[[1]] else one
  })
  silent <- silent_label(answer_labels(first_member(rule)))
  answer <- as.integer(predict(rule, cases, abstain_label = silent))
  if (must_be_new && !is_set(rule) && has_design_zones(rule, answer, 1)) {
    abort_isoroc(
      sprintf("`%s` seems to have been designed on `data`.", name),
      i = "Give other cases, or give that stage as a function too."
    )
  }
  which(answer == n_answers(first_member(rule)))
}

chained_risk <- function(rule) {
  rule$certificate$picked_risk %||% own_risk(rule$certificate)
}

# For each of the chain's answers, the `precision` and the `rate` that a part
# certifies: NA if none, and 1 if it never gives it. The rate of an answer is
# the share of the other class that does not get it.
certified_values <- function(rule, chain, on_reaching) {
  labels <- answer_labels(chain)
  claims <- claims_of(rule)
  holds <- !is_for_pool(rule) && !is.na(on_reaching)
  claims <- claims[claims$status == "certified" & holds, ]
  conditions <- rule[["conditions"]] %||% new_conditions()
  if (!isTRUE(on_reaching) || !is_as_sampled(conditions)) {
    claims <- claims[is_one_rate(claims$metric), ]
  }
  own <- answer_labels(rule)
  if (has_positive_class(rule) && lacks_labels(rule$about$classes)) {
    own <- answer_labels(Find(has_positive_class, chain$stages))
  }
  given <- own[utils::head(answers_given(rule), -1)]
  values_of <- function(metrics) {
    vapply(labels, FUN.VALUE = 0, USE.NAMES = FALSE, function(label) {
      about_it <- claims$metric %in% metrics & own[claims$answer] %in% label
      if (label %in% given) sort(claims$value[about_it], TRUE)[1] else 1
    })
  }
  plain <- c("ppv", "npv", if (has_equal_costs(conditions)) "precision")
  precision <- values_of(plain)
  list(
    precision = precision,
    rate = values_of(c("sensitivity", "specificity")),
    accuracy = c(claims$value[claims$metric == "accuracy"], min(precision))[1]
  )
}

# The chain with the `stated` targets, or else with what its parts certify.
with_claims <- function(chain, parts, on_reaching, stated) {
  values <- Map(certified_values, parts, list(chain), on_reaching)
  across <- function(name, f) unname(Reduce(f, lapply(values, `[[`, name)))
  given <- utils::head(answers_given(chain), -1)
  precision <- replace(across("precision", pmin), !given, NA)
  if (has_positive_class(chain)) {
    rate <- round(across("rate", function(a, b) a + b - 1), 12)
    rate <- replace(rate, !given | rate <= 0, NA)
    metrics <- c("ppv", "specificity", "npv", "sensitivity")
    proved <- rlang::set_names(c(rbind(precision, rate)), metrics)
    proved <- proved[!is.na(proved)]
    is_given <- !is.null(stated) || !any(vapply(chain$stages, is_chosen, NA))
    chain$goal <- new_goal(if (is_given) "manual" else "reliable")
  } else {
    check_unused(list(`pos` = stated), "two classes")
    accuracy <- if (anyNA(precision[given])) across("accuracy", pmin) else NA
    proved <- c(precision, accuracy)
  }
  certified <- Filter(is_certified, parts)
  confidence <- round(1 - sum(vapply(certified, chained_risk, 0)), 12)
  if (!is.null(stated) || all(is.na(proved)) || confidence < 0.5) {
    chain$goal$targets <- lapply(stated, freeze_target, NA)[!is.null(stated)]
    return(chain)
  }
  if (has_positive_class(chain)) {
    targets <- Map(new_target, names(proved), proved)
    targets <- lapply(targets, function(x) as_target(x, sides_of(x)))
    chain$goal <- new_goal("reliable", targets = name_targets(targets))
  } else {
    chain$proved <- proved
  }
  reasons <- lapply(certified, function(x) x$certificate$approximate)
  chain$certificate <- new_certificate(
    confidence,
    approximate = unique(unlist(reasons))
  )
  chain
}

# Among many classes, `proved` has the precision of each, and the accuracy.
#' @export
claims_of.isoroc_cascade_rule <- function(rule) {
  if (has_positive_class(rule)) {
    claims <- NextMethod()
  } else {
    own <- which(!is.na(rule[["proved"]]))
    by_class <- own < n_answers(rule)
    claims <- new_claims(
      rule,
      c("accuracy", "precision")[by_class + 1],
      as.double(rule[["proved"]][own]),
      rep("met", length(own)),
      name = "class",
      answer = replace(own, !by_class, NA)
    )
  }
  # A chain's risk lies with its rules.
  claims$risk <- claims$risk * !is_chain(rule)
  claims
}

#' @export
delivered_by.isoroc_cascade_rule <- function(rule) {
  if (has_positive_class(rule)) {
    return(NextMethod())
  }
  counts <- colSums(rule$flow)[-n_answers(rule), , drop = FALSE]
  counts <- rbind(counts, colSums(counts))
  share_of(counts[, 1], rowSums(counts))[!is.na(rule[["proved"]])]
}
