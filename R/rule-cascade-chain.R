#' A pathway from rules that exist
#'
#' Each rule passes the cases that it does not answer to the next: a guideline's
#' first test and then its second, or a small model and then a large one. The
#' result is a [cascade][tidy.isoroc_cascade_rule], whose thresholds are those
#' of its rules. To have the thresholds chosen for the whole pathway, use
#' [rule_cascade()].
#'
#' A later rule needs its columns only for the cases that reach it. A case that
#' reaches it without them waits: [predict()][predict.isoroc_rule] gives `NA`,
#' and [assess()] counts a wrong answer.
#'
#' @section What a chain can claim:
#' Both stages add errors, so a chain has only the certificate that follows from
#' those of its rules. Its risk is the sum of theirs.
#'
#' * **Sensitivities, and specificities:** the errors add up. Two of 90% certify
#'   80%.
#' * **A precision, PPV, NPV or accuracy** holds for the chain if each rule that
#'   gives that answer was certified for it *on the cases that reach it*. The
#'   least of their targets then holds. A model that is right for 95% of all
#'   cases is right less often for the hard ones that are passed to it.
#'
#' For the second, give each stage as a function of `cases` and `confidence`
#' that designs its rule. They share the risk equally. Which cases reach a stage
#' depends on the labels that chose the thresholds before it, so `data` is split
#' at random: of two functions, the first gets a third of the cases, and the
#' second gets those of the others that reach it. The split follows
#' `set.seed()`; trying seeds until one pleases voids the guarantee.
#'
#' A precision at a stated `prevalence`, or with unequal costs, does not carry
#' over.
#'
#' @param ... From 2 to 10 rules of any kind, or [sets][isoroc_set] with the
#'   same members, in the order of the pathway. Their names name the stages. A
#'   manual rule that has no `score` reads the column of its name. With `data`,
#'   any may be a function that makes the rule from the cases that reach it.
#' @param price What each stage costs for a case, in their order or by name.
#' @param cost_abstain What a case costs that no stage answers.
#' @param pos,neg For two classes, [targets] that [assess()] holds the pathway
#'   against. They take the place of any certificate.
#' @param data Labelled cases, on which to design the stages that are functions
#'   and to count where the cases go. Without them, the printout knows only the
#'   share that the first rule passes on.
#' @param confidence The confidence that the stages share; or `NULL`, and then
#'   the functions get only `cases`. A rule that is given beside them must come
#'   from other cases than `data`.
#' @param truth,cluster,labelled_prob As for [assess()], on `data`. Clusters
#'   stay whole when the cases are split.
#' @return A cascade, or a set of them: see [tidy.isoroc_cascade_rule()].
#' @examples
#' yes_no <- c(pos = "Yes", neg = "No")
#' pathway <- chain_rules(
#'   glu = rule_manual(NULL, 160, 100, labels = yes_no),
#'   bmi = rule_manual(NULL, 38, 27, labels = yes_no),
#'   price = c(1, 10)
#' )
#' pathway
#' assess(pathway, MASS::Pima.te, truth = type)
#'
#' # Each stage is certified on the cases that reach it.
#' set.seed(1)
#' cases <- data.frame(ill = runif(6000) < 0.4)
#' cases$swab <- rnorm(6000, 1.5 * cases$ill)
#' cases$scan <- rnorm(6000, 3 * cases$ill)
#' on <- function(score) {
#'   function(cases, confidence) {
#'     hull <- roc_hull(cases, ill, !!score)
#'     rule_reliable(hull, 0.9, 0.9, confidence = confidence)
#'   }
#' }
#' chain_rules(on("swab"), on("scan"), data = cases, confidence = 0.95)
#' @export
chain_rules <- function(
  ...,
  price = NULL,
  cost_abstain = NULL,
  pos = NULL,
  neg = NULL,
  data = NULL,
  confidence = NULL,
  truth = NULL,
  cluster,
  labelled_prob = NULL
) {
  parts <- rlang::list2(...)
  check_stages(parts, "`chain_rules()` takes from 2 to %d rules, not %s.")
  is_made <- vapply(parts, is.function, NA)
  Map(check_any_rule, parts[!is_made], part_names(parts)[!is_made])
  columns <- case_columns(truth, cluster, labelled_prob)
  if (!any(is_made)) {
    check_unused(list(confidence = confidence), "a stage that is a function")
  }
  made <- list(parts = parts, alone = parts)
  if (is.null(data)) {
    check_unused(
      c(as.list(columns), `function` = any(is_made)[any(is_made)]),
      "`data`"
    )
  } else {
    data <- as_data(data)
    made <- design_parts(parts, data, as_confidence(confidence), columns)
  }
  chain <- map_parts(c(made$parts, made$alone), function(own) {
    parts <- own[seq_along(parts)]
    chain <- new_chain(parts, price, cost_abstain)
    chain$alone <- unlist(Map(abstention_alone, own[-seq_along(parts)], parts))
    # The first stage is reached by every case.
    on_reaching <- is_made & !is.null(confidence) | seq_along(parts) == 1
    # Without a split, a later stage's cases were chosen by their own labels.
    on_reaching[is_made & !on_reaching] <- NA
    with_claims(chain, parts, on_reaching, read_sides(pos, neg))
  })
  if (is.null(data)) chain else with_flow(chain, data, columns)
}

part_names <- function(parts) {
  names <- rlang::names2(parts)
  ifelse(nzchar(names), names, paste0("..", seq_along(parts)))
}

# f(a list with one member of each part). A lone rule stands for every member.
map_parts <- function(parts, f) {
  whole <- Find(is_set, parts) %||% parts[[1]]
  key <- key_of(whole)
  members <- lapply(parts, function(part) {
    own <- key_of(part)
    alike <- identical(names(own), names(key)) && nrow(own) == nrow(key)
    place <- if (!is_set(part)) {
      1
    } else if (alike) {
      match_keys(key, own)
    } else {
      NA
    }
    if (anyNA(place)) {
      abort_isoroc("The sets in a chain must have the same members.")
    }
    rep_len(members_of(part)[place], nrow(key))
  })
  build_set(key, groups_of(whole), function(i) f(lapply(members, `[[`, i)))
}

# For each stage of the `part`.
abstention_alone <- function(alone, part) {
  stages <- part[["stages"]]
  share <- if (is.null(stages) && !is.null(alone)) glance(alone)[["abstention"]]
  rep(share %||% NA_real_, max(length(stages), 1))
}

# A chain is a cascade whose stages are whole rules, and that may lack a `flow`.
new_chain <- function(parts, price, cost_abstain) {
  stages <- do.call(c, unname(Map(as_stages, parts, rlang::names2(parts))))
  check_stages(stages, "A chain has at most %d stages, not %s.")
  if (anyDuplicated(names(stages)) > 0) {
    twice <- quoted(names(stages)[[anyDuplicated(names(stages))]])
    abort_isoroc(sprintf("Two stages are called %s: name each rule.", twice))
  }
  stages <- with_shared_labels(stages)
  for (i in seq_along(stages)[-1] - 1) {
    stages[[i]]$passes <- c(low = NA_real_, high = NA_real_)
  }
  chain <- new_result(
    "cascade_rule",
    stages = stages,
    prices = read_prices(price, cost_abstain, names(stages)),
    about = chain_about(stages),
    n_dropped = 0
  )
  chain$flow <- array(NA_real_, c(length(stages), n_answers(chain), 2))
  if (!is.null(chain$about$classes)) {
    chain$conditions <- new_conditions(stages[[1]]$conditions$prevalence)
    chain$counts <- named_counts(colSums(chain$flow))
  }
  chain
}

# A named list of rules that have no stages of their own.
as_stages <- function(rule, name) {
  if (any(is_by_lot(branches_of(rule)))) {
    abort_isoroc("A chain is for real thresholds: set `randomize = FALSE`.")
  }
  if (!is.null(rule[["stages"]])) {
    silent <- matrix(list_zones(rule), n_answers(rule))[n_answers(rule), ]
    if (any(utils::head(silent, -1))) {
      abort_isoroc("A cascade that abstains before its end cannot be chained.")
    }
    stages <- lapply(stage_rules(rule), replace, "passes", NULL)
    return(stages)
  }
  lacks_score <- has_positive_class(rule) && is.null(rule$about$columns$score)
  if (lacks_score && nzchar(name)) {
    rule$about$columns$score <- name
  }
  name <- c(name[nzchar(name)], rule[["about"]]$columns$score)[1]
  if (is.na(name)) {
    abort_isoroc(
      "A rule in the chain names no column of scores, and so needs a name.",
      i = "Write `chain_rules(first = ..., second = ...)`."
    )
  }
  rlang::set_names(list(rule), name)
}

with_shared_labels <- function(stages) {
  binary <- vapply(stages, has_positive_class, NA)
  classes <- lapply(stages[binary], function(x) x$about$classes)
  named <- Find(Negate(lacks_labels), classes)
  stages[binary] <- lapply(stages[binary], function(rule) {
    if (lacks_labels(rule$about$classes)) {
      rule$about$classes <- named %||% default_classes
    }
    rule
  })
  labels <- lapply(stages, answer_labels)
  fits <- if (all(binary)) identical else function(a, b) any(a %in% b)
  odd <- Position(function(own) !fits(own, labels[[1]]), labels)
  if (!is.na(odd)) {
    listed <- vapply(labels[c(1, odd)], function(x) enumerate(quoted(x)), "")
    abort_isoroc(
      "The rules of a chain must have the same classes, and positive class.",
      x = sprintf("`%s` has %s.", names(listed), listed)
    )
  }
  stages
}

# That of the first stage which had data, with the labels of them all.
chain_about <- function(stages) {
  abouts <- compact(lapply(stages, `[[`, "about"))
  from_data <- Filter(function(about) !is.null(about$columns$truth), abouts)
  first <- c(from_data, abouts, list(new_about()))[[1]]
  columns <- first$columns[names(first$columns) %in% sample_columns]
  columns$score <- vapply(stages, stage_column, "", USE.NAMES = FALSE)
  about <- new_about(first$classes, columns = columns, sample = first$sample)
  if (!all(vapply(stages, has_positive_class, NA))) {
    about$classes <- NULL
    about$labels <- unique(unlist(lapply(unname(stages), answer_labels)))
    about$codes <- first$codes["truth"]
  }
  about
}

sample_columns <- c("truth", "weights", "cluster")

stage_column <- function(rule) {
  rule[["about"]]$columns$score %||% "probabilities"
}

# The chain, with the cases of `data` as its design cases.
with_flow <- function(chain, data, columns) {
  drops <- function(rule) {
    any(unlist(lapply(rule$stages, `[[`, "n_dropped")) > 0)
  }
  spec <- case_spec(
    c(as.list(columns), score = rlang::quo(NULL), weights = rlang::quo()),
    na_rm = any_member(chain, drops)
  )
  counts <- count_audit(spec, chain, tibble::as_tibble(as.list(data)))
  map_set(counts, function(count) {
    assessed <- new_assessment(count, 0.95)
    rule <- count$rules[[1]]
    cells <- cell_counts(assessed)
    if (!has_positive_class(rule)) {
      answer <- zone_parts(c(row(cells)), rule)$answer
      right <- rowSums(cells * (answer == col(cells)))
      cells <- cbind(right, rowSums(cells) - right)
    }
    rule$flow[] <- aperm(array(cells, dim(rule$flow)[c(2, 1, 3)]), c(2, 1, 3))
    rule$about$sample <- design_sample(assessed)
    rule$n_dropped <- assessed$n_dropped
    rule$alone[[1]] <- shares_reaching(with_flow_counts(rule))[[2]]
    with_flow_counts(rule)
  })
}

with_flow_counts <- function(rule) {
  if (has_positive_class(rule)) {
    rule$counts <- named_counts(colSums(rule$flow))
  }
  rule
}
