# What a rule was asked to deliver: a row for each target, class target, budget
# or cap.
#
# * `name`, `metric`, `value`, `side`: as a goal has them.
# * `answer`: the number of the answer that it is about; NA for all together.
# * `status`: "met" or "certified"; "stated", if it did not choose the
#   thresholds; or else why it is not attained.
# * `reach`, `needed`: then the best value within reach, and the cases that it
#   would take, judged from these `size`.
# * `unseen`: no design case is of the class that it is about.
# * `hits`, `errors`: in its zone, if that is one threshold's on a fixed score.
# * `risk`: its share of the chance that the certificate is wrong. The claims
#   that were `tested` have equal ones, unless the goal keeps those of risk.h.
new_claims <- function(rule, metric, value, status, ..., tested = TRUE) {
  claims <- list(metric = metric, value = value, status = status, ...)
  unset <- list(side = NA_character_, answer = NA_integer_, unseen = FALSE)
  claims <- utils::modifyList(c(unset, needed = NA_real_, hits = NA), claims)
  claims <- lapply(claims, rep_len, length(value))
  certificate <- rule[["certificate"]]
  tested <- rep_len(tested, length(value))
  parts <- rule[["goal"]]$risk_parts %||% (tested / max(sum(tested), 1))
  claims$risk <- own_risk(certificate) * rep_len(parts, length(value))
  if (!is.null(certificate)) {
    claims$status[status == "met"] <- "certified"
  }
  vctrs::new_data_frame(claims)
}

#' @export
claims_of.default <- function(rule) {
  goal <- rule[["goal"]]
  field <- function(name) unlist(lapply(goal$targets, `[[`, name))
  names <- as.character(c(names(goal$targets), names(goal$limit)))
  reach <- c(
    goal$reach,
    cost_classified = goal$least_cost,
    abstention = goal$least_abstention
  )
  status <- ifelse(
    names %in% names(reach),
    if (is_certified(rule)) "not certified" else "out of reach",
    if (identical(goal$method, "manual")) "stated" else "met"
  )
  side <- c(field("side"), NA_character_)
  is_cut <- has_one_score(rule) && !is_randomised(rule$zones)
  counts <- c(if (is_cut) rule$counts, NA_real_)
  new_claims(
    rule,
    as.character(c(field("metric"), names(goal$limit))),
    as.double(c(field("value"), goal$limit)),
    as.character(status),
    name = names,
    side = side,
    answer = match(side, sides),
    reach = c(reach, NA_real_)[names],
    needed = c(goal$needed, NA_real_)[names],
    hits = unname(counts[c(pos = "tp", neg = "tn")[side]]),
    errors = unname(counts[c(pos = "fp", neg = "fn")[side]]),
    size = sum(rule[["counts"]])
  )
}

#' @export
delivered_by.default <- function(rule) {
  goal <- rule[["goal"]]
  targets <- lapply(unname(goal$targets), target_terms, rule$conditions)
  limits <- if (length(goal$limit) > 0) {
    measure_terms(names(goal$limit), rule$conditions)
  }
  values <- as.double(values_on(c(targets, limits), rule[["counts"]]))
  pooled <- goal[["pool"]]["abstention"]
  replace(values, length(targets) + seq_along(pooled), pooled)
}

is_attained <- function(claims) claims$status %in% c("met", "certified")

is_missed <- function(claims) !is_attained(claims) & claims$status != "stated"

# Each claim as a target, with any parameters of its metric.
claimed_targets <- function(claims, rule) {
  lapply(seq_len(nrow(claims)), function(i) {
    rule[["goal"]]$targets[[claims$name[[i]]]] %||%
      list(metric = claims$metric[[i]], value = claims$value[[i]])
  })
}

# The claims, with what is `delivered` on the design data and if they are `met`.
measured_claims <- function(rule) {
  claims <- claims_of(rule)
  claims$delivered <- delivered_by(rule)
  at_most <- vapply(claimed_targets(claims, rule), is_at_most, NA)
  met <- meets_target(claims$delivered, claims$value, at_most)
  claims$met <- met & !is_missed(claims)
  claims
}

# For tidy(). A budget and a cap are no targets there.
target_table <- function(rule) {
  claims <- measured_claims(rule)
  claims <- claims[!claims$metric %in% metrics_with("at_most"), ]
  classified <- claims$delivered
  of_side <- !is.na(claims$side)
  classified[of_side] <- vapply(
    rule[["goal"]]$targets,
    function(target) delivered_classified(target, rule$counts, rule$conditions),
    0
  )
  new_table(
    side = claims$side,
    class = if (!has_positive_class(rule)) answer_labels(rule)[claims$answer],
    metric = claims$metric,
    target = claims$value,
    delivered = claims$delivered,
    delivered_classified = classified,
    met = claims$met,
    certified = claims$status == "certified",
    cost_weighted = is_cost_weighted(claims$metric, rule[["conditions"]]),
    limit = claim_limits(claims, rule)
  )
}

# What each claim that was met without a guarantee can claim for new cases, with
# 95% confidence; NA where limit.h does not apply.
claim_limits <- function(claims, rule) {
  valid <- claims$status == "met" & !is.na(claims$hits) & is_random_sample(rule)
  limit_of <- function(i, target) {
    if (has_positive_class(rule)) {
      resolved <- rule_conditions(rule)
    } else {
      target$metric <- "precision"
      resolved <- resolve_conditions(new_conditions(), c(claims$size[[i]], 0))
    }
    zone <- c(claims$hits[[i]], claims$errors[[i]])
    negative <- identical(target$side, "neg")
    limit <- cpp_claimable(core_target(target), resolved, zone, negative, 0.05)
    core_value(limit, target)
  }
  limits <- Map(limit_of, which(valid), claimed_targets(claims, rule)[valid])
  replace(rep(NA_real_, nrow(claims)), valid, as.double(limits))
}

claims_block <- function(rule) {
  claims <- measured_claims(rule)
  if (nrow(claims) == 0) {
    return(NULL)
  }
  targets <- claimed_targets(claims, rule)
  answers <- c(bare_label(answer_names(rule))[claims$answer])
  delivered <- paste0(
    unlist(Map(format_metric, claims$delivered, targets)),
    ifelse(is.na(claims$met), "", ifelse(claims$met, " met", " missed"))
  )
  certified <- is_certified(rule)
  where <- if (is_for_pool(rule)) "In the pool" else "On new data"
  unanswered <- is_missed(claims) & claims$name != "abstention"
  delivered[unanswered] <- if (certified) "-" else "out of reach"
  whole <- if (is.null(rule[["goal"]][["pool"]])) "all" else "all groups"
  table_block(
    compact(rlang::list2(
      !!word("Answer") := replace(answers, is.na(claims$answer), whole),
      Target = describe_targets(targets, rule),
      `In this sample` = if (has_design(rule)) delivered,
      !!where := if (certified) claims$status
    )),
    left = 2,
    caption = "The targets that the thresholds were to meet."
  )
}

# Such as 'precision at least 90% for "ill"', for each target of a side.
describe_claimed <- function(rule, keep = is_attained) {
  claims <- claims_of(rule)
  targets <- claimed_targets(claims[keep(claims) & !is.na(claims$side), ], rule)
  if (length(targets) > 0) {
    text <- describe_targets(targets, rule)
    enumerate(paste0(text, for_zones(targets, rule$about)), max = Inf)
  }
}
