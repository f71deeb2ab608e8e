#' Labels that are sampled, missing or censored
#'
#' Often only some cases have a label: the high scores were verified, an audit
#' drew more from some zones, or follow-up ended early. The labelled cases alone
#' then give wrong figures. Keep the rows without a label in the data, with `NA`
#' as their truth, and say why they have none.
#'
#' | Why labels are missing | Write | A guarantee is |
#' |---|---|---|
#' | by chance alone | `labelled_prob = ~ 1` | proved |
#' | each row had a known chance | `labelled_prob = p` | approximate |
#' | the chance depends on columns | `labelled_prob = ~ x + z` | approximate |
#' | follow-up ended early | a truth from [event_by()] | approximate |
#' | you have only the labelled rows | `weights = w` | approximate |
#'
#' New data that have the design data's column of chances are read with it.
#' Equal chances or weights are a uniform sample, whose guarantee is proved.
#' `na_rm = TRUE` drops the rows without saying why, and gives no guarantee.
#' Both it and `~ 1` are refused if the share of labelled rows clearly differs
#' by score. Chance alone causes that refusal less than once in 1,000.
#'
#' @section What is assumed:
#' Whether a row gets a label must not depend on the label itself, beyond what
#' `labelled_prob` says. No data can check that. Every row must have had some
#' chance: nothing can be known of scores that are never labelled.
#'
#' A column of chances is safer than weights, as it also shows the rows that got
#' no label. With `weights`, a guarantee assumes that no case weighs more than
#' the heaviest one that was seen, so every stratum needs a row. If the weights
#' follow the score, that is the heaviest among like scores.
#'
#' Weights may also be what is at stake. `weights = amount` with
#' `iso_sensitivity(0.9)` promises 90% of the money, if no new amount is above
#' the largest in the data. Cap the amounts to make that true.
#'
#' @section Cascades:
#' A row that lacks a later score is kept. If it reaches that stage it counts as
#' a wrong answer, which is safe whatever the reason.
#'
#' @seealso `vignette("labels")` has examples, the method and its simulation.
#' @examples
#' # Everyone with a glucose of 120 or more is verified, and half of the rest.
#' set.seed(1)
#' pima <- rbind(MASS::Pima.tr, MASS::Pima.te)
#' pima$p <- ifelse(pima$glu >= 120, 1, 0.5)
#' pima$type[runif(nrow(pima)) > pima$p] <- NA
#' hull <- roc_hull(pima, type, glu, positive = "Yes", labelled_prob = p)
#' rule_reliable(hull, pos = iso_specificity(0.8), confidence = 0.9)
#' @name isoroc_labels
NULL
