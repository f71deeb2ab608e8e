# How the new cases were analysed, for a report's methods.

analysis_section <- function(study) {
  overall <- whole_of(study$stated)
  cases <- if (!is.null(study$cases)) first_member(whole_of(study$cases))
  is_grouped <- length(groups_of(study$stated)) > 0
  blocks <- c(
    methods_of(overall),
    if (!is.null(study$comparison)) methods_of(whole_of(study$comparison))
  )
  new_document(
    section("Statistical analysis", 2),
    if (has_positive_class(study$rules)) describe_measures(members_of(overall)),
    verification_paragraph(overall),
    # The caveats stand beside the results.
    with_tags(blocks, c("method", "setting")),
    paragraph(
      if (is_grouped && has_fitted_chances(first_member(overall))) {
        "The chances of being verified were estimated within each group."
      },
      if (!is.null(cases) && !anyNA(auc_of_cases(cases, study$level))) {
        c(describe_auc_method(cases), curve_labelling_method(cases))
      },
      if (first_member(overall)$n_dropped > 0) {
        say("{Cases} with a missing value were excluded, and none was imputed.")
      },
      describe_software()
    )
  )
}

# The dots are further sentences, if there are any numbers.
verification_paragraph <- function(assessed, ...) {
  texts <- lapply(members_of(assessed), describe_verification)
  prefixes <- member_prefixes(assessed)
  texts <- unlist(Map(paste0, prefixes, texts, recycle0 = TRUE))
  if (length(texts) > 0) paragraph(unname(texts), ...)
}

describe_measures <- function(overall) {
  about <- overall[[1]]$rule$about
  zones <- quoted(zone_names(about)[sides])
  truth <- visible(reader_names(about$columns$truth))
  paragraph(
    sprintf("The reference standard was %s.", truth),
    if (any(vapply(overall, can_abstain, NA))) describe_rates(about),
    paste(
      "PPV and NPV, the positive and negative predictive values, are the",
      sprintf("shares of right results in the zones %s.", enumerate(zones))
    )
  )
}

describe_rates <- function(about) {
  classes <- quoted(class_names(about))
  say(
    c(
      "Sensitivity and specificity are the shares of right results among the",
      "%s and the %s {cases}. Each is given in three ways, with",
      "{an abstention} counted as right (the best case), left out, and counted",
      "as wrong (the worst case). A target for either counts it as right."
    ),
    classes[[1]],
    classes[[2]]
  )
}

describe_auc_method <- function(x) {
  allowed <- c("weights", "clusters")[c(is_weighted(x), is_clustered(x))]
  adjusted <- paste(", adjusted for", enumerate(allowed))
  method(
    "The area under the ROC curve (AUC) had the score interval of isoroc,",
    "whose formula is on its help page \"confint.isoroc_hull\": Wilson's",
    "interval for a number of trials that follows from DeLong's",
    paste0("variance", adjusted[length(allowed) > 0], "."),
    cite = c("Wilson, 1927", "DeLong et al., 1988")
  )
}
