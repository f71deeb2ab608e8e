# How the new cases were analysed, for a report's methods.

analysis_sentences <- function(study) {
  overall <- members_of(whole_of(study$stated))
  first <- overall[[1]]
  groups <- visible(reader_names(groups_of(study$stated)))
  c(
    if (!is.null(first$rule[["conditions"]])) describe_measures(overall),
    method_sentences(first),
    if (!is.null(study$cases)) {
      describe_auc_method(first_member(whole_of(study$cases)))
    },
    if (!is.null(study$comparison)) {
      text_of_blocks(methods_of(whole_of(study$comparison)))
    },
    if (length(groups) > 0) {
      say(
        c(
          "Results are also given by %s,",
          "with no adjustment for multiple comparisons."
        ),
        enumerate(groups)
      )
    },
    if (first$n_dropped > 0) {
      say("{Cases} with a missing value were excluded, and none was imputed.")
    }
  )
}

describe_measures <- function(overall) {
  about <- overall[[1]]$rule$about
  classes <- quoted(class_names(about))
  zones <- quoted(zone_names(about))
  # Of each three zones, the last gives no answer.
  possible <- unlist(lapply(overall, function(x) x$sample$possible))
  abstains <- any(matrix(possible, 3)[3, ])
  c(
    if (!is.null(about$columns$truth)) {
      sprintf(
        "The reference standard was %s.",
        visible(reader_names(about$columns$truth))
      )
    },
    if (abstains) {
      say(
        c(
          "{Cases} left {unclassified} stayed in the analysis: sensitivity",
          "is the share of the %s {cases} that were not classified as %s, and",
          "specificity the share of the %s {cases} that were not classified",
          "as %s."
        ),
        classes[[1]],
        zones[[3]],
        classes[[2]],
        zones[[1]]
      )
    },
    say(
      c(
        "PPV and NPV, the positive and negative predictive values, are the",
        "shares of right results in the zones %s and %s."
      ),
      zones[[1]],
      zones[[3]]
    )
  )
}

describe_auc_method <- function(cases) {
  if (!anyNA(auc_of_cases(cases, 0.95))) {
    allowed <- c(
      if (is_weighted(cases)) "weights",
      if (!is.null(cases$extra$cluster)) "clusters"
    )
    say(
      c(
        "The area under the ROC curve (AUC) had DeLong's interval",
        "(DeLong et al., 1988)%s."
      ),
      if (is.null(allowed)) "" else paste(", adjusted for", enumerate(allowed))
    )
  }
}
