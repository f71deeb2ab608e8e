#' @rdname bootstrap_rule
#' @param what `"terms"`, `"differences"` or `"replicates"`.
#' @export
tidy.isoroc_bootstrap <- function(x, what = "terms", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("terms", "differences", "replicates"))
  switch(
    what,
    terms = x$terms,
    differences = x$differences %||%
      new_table(first = character(), second = character(), x$terms[0, 1:5]),
    replicates = {
      values <- x$replicates
      at <- startsWith(names(values), "threshold")
      values[at] <- lapply(values[at], orient, x$rule$about)
      new_table(replicate = seq_len(nrow(values)), !!!values)
    }
  )
}

#' @rdname bootstrap_rule
#' @export
glance.isoroc_bootstrap <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  empty <- x$terms$n_undefined[1:2] * has_positive_class(x$rule)
  new_table(
    times = as.double(length(x$short)),
    level = x$level,
    n_empty_pos = empty[[1]],
    n_empty_neg = empty[[2]],
    n_unattainable = as.double(sum(x$short, na.rm = TRUE)),
    n_failed = as.double(sum(is.na(x$short))),
    n_dropped = x$n_dropped
  )
}

accuracy_name <- function(rule) {
  mark_weighted("accuracy", "accuracy", rule$conditions)
}

term_labels <- function(rule) {
  zones <- paste("Threshold:", bare_label(zone_names(rule$about)[sides]))
  c(
    threshold_pos = zones[[1]],
    threshold_neg = zones[[2]],
    abstention = word("Abstention"),
    auc = "AUC",
    ppv = "PPV",
    npv = "NPV",
    sensitivity = "Sensitivity",
    specificity = "Specificity",
    accuracy = capitalise(accuracy_name(rule))
  )
}

# Whether its procedure took rows. Its terms are then those of an assessment.
takes_rows <- function(x) !"auc" %in% x$terms$term

# Each term's `label`, and whether it is a `share`.
term_measures <- function(x) {
  if (takes_rows(x)) {
    return(metric_texts(x$assessed, x$terms$term))
  }
  is_share <- x$terms$term %in% c("abstention", corrected_terms)
  new_table(label = term_labels(x$rule), share = is_share)
}

# Whether no resample's rule abstained, so that there is one threshold.
has_one_threshold <- function(x) {
  is_single <- !takes_rows(x) && never_abstains(x$rule$zones)
  is_single && all(x$replicates$abstention %in% c(0, NA))
}

# The `label`, `estimate`, `interval` and `apparent` value of each term as text.
term_texts <- function(x, digits = NULL) {
  terms <- x$terms
  measures <- term_measures(x)
  text <- function(values) {
    shown <- format_ratio(values, measures)
    if (!takes_rows(x)) {
      scores <- values[1:2]
      grades <- x$rule$about$levels[replace(scores, is.infinite(scores), NA)]
      cuts <- if (is.null(grades)) cpp_score_text(scores, digits %||% 4)
      shown[c(1, 2, 4)] <- c(cuts, bare_label(grades), format_auc(values[[4]]))
    }
    shown
  }
  lower <- text(terms$lower)
  upper <- text(terms$upper)
  interval <- ifelse(
    is.finite(terms$lower),
    paste(lower, ifelse(is.finite(terms$upper), paste("to", upper), "or more")),
    ifelse(is.finite(terms$upper), paste(upper, "or less"), "no limits")
  )
  thresholds <- if (!takes_rows(x)) zone_ranges(x$rule, digits, 1:2)
  rows <- new_table(
    term = terms$term,
    label = measures$label,
    estimate = replace(text(terms$estimate), seq_along(thresholds), thresholds),
    interval = replace(interval, is.na(terms$lower), "-"),
    apparent = ifelse(terms$term %in% names(x$gaps), text(terms$apparent), "")
  )
  if (has_one_threshold(x)) {
    rows$label[[1]] <- "Threshold"
    rows <- rows[-(2:3), ]
  }
  rows
}

#' @export
facts_of.isoroc_bootstrap <- function(x, digits = NULL, ...) {
  check_no_dots(...)
  check_count(digits %||% 1, "digits", max = 22)
  rows <- term_texts(x, digits)
  leading <- rows[match(leading_terms(x), rows$term, 0), ]
  headings <- c("", "Estimate", interval_heading(x$level), "Uncorrected")
  if (takes_rows(x)) {
    subject <- rule_name(x$rule)
    size <- describe_size(x$assessed$sample$weight, x$assessed)
    abstains <- can_abstain(x$assessed)
    limits <- c(assessed_caveats(x$assessed), lacking_caveat(x$assessed))
  } else {
    subject <- paste("a rule on", score_name(x$rule$about))
    size <- describe_size(count_totals(x$rule$counts), x$rule$about)
    abstains <- !has_one_threshold(x)
    limits <- bootstrap_limits(x)
  }
  new_facts(
    sprintf(
      "Bootstrap of %s (%s, %s resamples)",
      if (refits(x)) "a classifier" else subject,
      size,
      format_count(length(x$short))
    ),
    table_block(rlang::set_names(as.list(rows[-1]), headings)),
    c(
      bootstrap_methods(x),
      describe_correction(x),
      rates_note(list(metric = rows$term), abstains),
      describe_resamples(x),
      limits
    ),
    plural = sprintf("bootstraps, with %ss", interval_heading(x$level)),
    cells = rlang::set_names(
      sprintf("%s (%s)", leading$estimate, leading$interval),
      leading$label
    ),
    legend = c(
      if (has_one_threshold(x)) {
        "Sensitivity and specificity are corrected for the choice of threshold."
      },
      advice("Print a member for its other figures.")
    ),
    compare = describe_differences
  )
}

describe_correction <- function(x) {
  if (refits(x)) {
    return(c(
      "The estimates are corrected for fitting the model and choosing the",
      "thresholds. The uncorrected figures are from out-of-fold scores.",
      caveat("A threshold's limits only show how it varies between refits.")
    ))
  }
  c(
    "The performance is corrected for the choice of thresholds.",
    caveat(say(c(
      "The scores are taken as given: if a model was fitted on these {cases},",
      "its optimism remains in every figure."
    ))),
    advice("For such a model, use bootstrap_classifier().")
  )
}

bootstrap_methods <- function(x) {
  c(
    if (refits(x)) method(unname(describe_fitting(x$classifier$fitting))),
    method(sprintf(
      "The %s anew on %s bootstrap resamples of the %s%s.",
      if (refits(x)) "model and the rule were made" else "rule was designed",
      format_count(length(x$short)),
      unit_noun(x[["assessed"]] %||% x$rule),
      if (x$stratified) ", stratified by class" else ""
    )),
    if (!takes_rows(x)) {
      c(if (!refits(x)) threshold_methods(x), describe_auc_method(x$rule))
    },
    if (refits(x)) {
      method(say(c(
        "That interval was widened to the spread of the resamples' AUCs. All",
        "copies of {a case} shared a fold, and each resample's classifier was",
        "applied to the {cases} that it left out. The AUC, predictive values",
        "and accuracy were the means on those. The other figures were",
        "corrected by their mean gap between a resample and its left-out",
        "{cases}."
      )))
    } else {
      method(
        "Performance was corrected for the optimism of choosing thresholds:",
        "the mean excess of a resample's rule on that resample over the same",
        "rule on the sample."
      )
    },
    method(
      "The correction stretched the sample's intervals, which were isoroc's",
      "tilted ones (see its help page \"assess\"), or for plain proportions",
      "exact.",
      cite = "Clopper and Pearson, 1934"
    )
  )
}

threshold_methods <- function(x) {
  own <- say("thresholds and {abstention},")
  method(
    sprintf("Percentiles gave the %ss of the", interval_heading(x$level)),
    if (has_one_threshold(x)) "threshold," else own,
    "widened for the gaps between scores and for errors that the sample lacked",
    "(see isoroc's help page \"bootstrap_rule\")."
  )
}

describe_resamples <- function(x) {
  summary <- glance(x)
  in_some <- function(n, what) {
    sprintf("In %s %s.", vapply(n, count_of, "", "resample"), what)[n > 0]
  }
  empty <- c(summary$n_empty_pos, summary$n_empty_neg)
  # A side that the procedure never uses is no news.
  empty[empty + summary$n_failed == summary$times] <- 0
  zones <- quoted(answer_names(x$rule)[1:2])
  failure <- sprintf("One failed with: %s.", sub("[.]$", "", x$failure))
  c(
    caveat(in_some(empty, sprintf("the zone %s was empty", zones))),
    caveat(in_some(summary$n_unattainable, "a target was out of reach")),
    caveat(in_some(summary$n_failed, "there was no rule")),
    aside = failure[refits(x)]
  )
}

bootstrap_limits <- function(x) {
  c(
    if (any(is.infinite(c(x$terms$lower, x$terms$upper)))) {
      caveat(say("A threshold's interval is open: the {cases} are too few."))
    },
    if (x$stratified && is.null(x$rule$conditions$prevalence)) {
      c(
        setting("The resamples keep the sample's mix of classes."),
        advice("To allow for chance in that mix, leave `stratified` unset.")
      )
    },
    if (min(x$class_sizes) < 30 && !refits(x)) {
      caveat(
        sprintf("With fewer than 30 %s in a class,", unit_noun(x$rule)),
        "the intervals of differences may be too narrow."
      )
    },
    setting(describe_conditions(x$rule$conditions, x$rule$about)),
    sample_sentences(x, x$rule$about)
  )
}

# What a set's printout compares.
leading_terms <- function(x) {
  rates <- c("sensitivity", "specificity")
  overall <- if (takes_rows(x)) c("accuracy", "cost") else "auc"
  c(if (has_one_threshold(x)) rates else "abstention", overall)
}

describe_differences <- function(x, ...) {
  members <- members_of(x)
  groups <- key_of(x)[groups_of(x)]
  rows <- with_key(groups, lapply(members, tidy, "differences"))
  is_leading <- rows$term %in% unlist(lapply(members, leading_terms))
  rows <- rows[is_leading & rows$second %in% key_of(x)[["model"]], ]
  if (nrow(rows) == 0) {
    return(NULL)
  }
  rows$metric <- rows$term
  name <- function(model) bare_label(reader_names(model))
  rows$pair <- paste(name(rows$second), "minus", name(rows$first))
  rows$label <- term_labels(members[[1]]$rule)[rows$term]
  own <- vctrs::vec_split(rows, rows[seq_along(groups)])
  caption <- "Paired differences between the scores."
  new_document(
    differences_block(own$key, own$val, members[[1]]$level, caption, identity),
    paragraph(method(
      "All scores had the same resamples, so their differences were paired.",
      "Those in AUC and performance had limits that combine each score's own.",
      cite = "Zou and Donner, 2008"
    ))
  )
}
