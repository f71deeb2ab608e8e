#' The rule that meets your targets and abstains least
#'
#' Finds two thresholds. A case is called positive if its score is at least
#' `threshold_pos`, otherwise negative if its score is at most `threshold_neg`,
#' and otherwise gets no answer (mirrored for `direction = "lower"`).
#'
#' Of the rules that answer both classes and meet both targets on the design
#' data, the result is the one that abstains least; of those, the one of least
#' expected cost; of those, the one that calls the fewest cases positive. A
#' metric within 1e-12 of its target meets it.
#'
#' **Meeting a target on the design data is no promise for new data.** The
#' thresholds sit where the targets only just hold, so on new cases each is
#' missed about half the time. The printout says what the rule can claim
#' instead, and so does the `limit` of
#' [`tidy(rule, "targets")`][tidy.isoroc_rule]. For a promise of the targets
#' themselves, give `confidence`.
#'
#' @section The guarantee:
#' With `confidence = 0.95`, the rule meets both targets in the population with
#' a probability of at least 0.95 over the design sample. The cases must be
#' a random sample, and the scores out of sample; they need not be calibrated.
#' The rule abstains least among the thresholds that are certified, and the same
#' data give the same rule.
#'
#' The bounds are finite-sample and proved, also for tied scores, a database's
#' bins, and any threshold that splits the design data as the rule's does. One
#' exception is a hull with `cluster`: its promise is for a random row of a
#' random cluster, and rests in part on large samples and simulation.
#' With `prevalence` or `skew` given, the classes may have been sampled apart.
#' With unequal weights or chances of a label, or with censoring, the guarantee
#' is approximate: see [isoroc_labels]. `vignette("guarantee")` explains the
#' promise, `vignette("proofs")` proves it, and [cases_needed()] plans a study.
#'
#' @section A start from other data:
#' A guarantee pays for searching all thresholds. With `start`, nearly all of
#' its risk goes to tests that begin where other data show the target to hold
#' most clearly, and stop at the first failure. That answers more, above all if
#' the highest scores are unreliable or the scores have few levels. A poor start
#' answers less, and the guarantee holds all the same. Choose the start before
#' you see the result.
#'
#' Last year's cases will do, and so will the model's training scores. A rule
#' serves as its hull does, but one from a file, or a given one, has only its
#' own thresholds to begin at. A sensitivity or a specificity needs no start.
#'
#' No case may be in both samples. A start is refused if it has the hull's
#' curve, also with rounded scores or bins, or if it shares more scores with the
#' hull than chance explains. Two things cannot be seen, and void the guarantee:
#' another model's scores for the same cases, and a partial overlap of rounded
#' or binned scores.
#'
#' @section Groups with one class:
#' A group of grouped data may hold one class only. It still gets a rule, and a
#' guarantee, for the targets that need no case of the other class: a precision
#' at the group's own prevalence does not, but a sensitivity needs positives.
#' So it does from the other `rule_*()` functions, but for a [rule_cutoff()] by
#' sensitivity, specificity or Youden's index. There, and with `prevalence` or
#' `skew` stated, such a group is left out with a warning.
#'
#' @section The three cases:
#' Each target holds on one stretch of the hull. In case 1 the two stretches
#' touch, and in case 2 they overlap: one threshold will do. In case 3 there is
#' a gap between them, and the rule abstains on it. The case describes the hull.
#' A deterministic rule may have to abstain a little in cases 1 and 2 too, since
#' no real threshold need lie in the overlap.
#'
#' @section Targets out of reach:
#' A rule never answers a class whose target it misses. If the targets cannot
#' both be met, the result is the one-sided rule that abstains least, or else
#' one that always abstains. A warning of class `isoroc_unattainable` gives the
#' best value within reach, also as its field `reach` (for a set, a list by
#' member). With `confidence` that is a value that these data certify, and
#' the warning adds about how many cases the target would take, with a range. In
#' the rare case that a slightly stricter target passes, it names that too.
#'
#' @section Operating conditions:
#' The metrics depend on prevalence and costs through the skew ratio,
#' `cost_fp / cost_fn * (1 - prevalence) / prevalence`. With unequal costs,
#' precision, F and the m-estimate are *cost-weighted*: each case counts by the
#' cost of getting it wrong. The plain predictive values are reported too.
#' Shares of cases, such as the abstention, are at `prevalence`.
#'
#' @param hull A result of [roc_hull()] or [as_roc_hull()], or a
#'   [set][isoroc_set] of them.
#' @param pos,neg The [targets] for positive and for negative answers. A number
#'   is a precision, and a list holds several targets that must all be met.
#'   `NULL` means never to answer that class.
#' @param prevalence The share of positives where the rule will be used. By
#'   default the sample's; state it for a case-control sample. For a set it may
#'   differ by member: see [isoroc_set].
#' @param cost_fp,cost_fn The costs of a false positive and a false negative.
#' @param skew A skew ratio, in place of `prevalence` and the costs. Shares stay
#'   at the sample's prevalence, and `cost_fp` is what the ratio then implies.
#' @param accuracy In place of `pos` and `neg`: both precisions, which makes the
#'   accuracy on classified cases at least this much (Theorem 9).
#' @param confidence The confidence with which the targets must hold on new
#'   data, such as 0.95; or `NULL`, to meet them on the design data only.
#' @param randomize `FALSE` searches all pairs of real thresholds. `TRUE` gives
#'   the paper's points, where the isometrics cross the hull: cases on that
#'   segment of the hull are decided at random, and the targets hold for
#'   expected counts (Theorem 1). It never abstains more.
#' @param step With a number such as 0.1, the thresholds are multiples of it,
#'   and the rule is the best on that grid. A guarantee holds for those
#'   thresholds.
#' @param joint For a set: whether `confidence` holds for all its rules at once,
#'   and so for one that [pick_rule()] takes afterwards. Otherwise it holds for
#'   each by itself.
#' @param start With `confidence`: a hull or rule for the same score, from other
#'   cases, that says where the tests begin; see [rule_reliable()]. For a set,
#'   it may be a set with the same members.
#' @param ... Must be empty.
#' @return A rule, or a [set][isoroc_set] of rules. See [tidy.isoroc_rule()],
#'   [predict.isoroc_rule()] and [autoplot.isoroc_rule()].
#' @references Vanderlooy, S., Sprinkhuizen-Kuyper, I. G., Smirnov, E. N. and
#'   van den Herik, H. J. (2009). The ROC isometrics approach to construct
#'   reliable classifiers. *Intelligent Data Analysis*, 13(1), 3-37.
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule <- rule_reliable(hull, pos = 0.8, neg = 0.9)
#' rule
#' predict(rule, c(85, 130, 190))
#'
#' # The same hull, for a clinic that sees fewer positives
#' rule_reliable(hull, pos = 0.5, neg = 0.97, prevalence = 0.1)
#' @export
rule_reliable <- function(
  hull,
  pos = NULL,
  neg = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  accuracy = NULL,
  confidence = NULL,
  randomize = FALSE,
  step = NULL,
  joint = FALSE,
  start = NULL,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull, one_class = TRUE)
  ask <- function(pos, neg, accuracy, ...) {
    goal <- new_goal("reliable", targets = read_targets(pos, neg, accuracy))
    new_request(goal, new_conditions(...), confidence, randomize, step)
  }
  given <- mget(c("pos", "neg", "accuracy", condition_args, "skew", "start"))
  design_rules(hull, ask, given, joint)
}

#' @export
review_goal.isoroc_goal_reliable <- function(goal, problem, solution) {
  goal <- review_targets(goal, problem, solution$zones)
  if (length(answered_sides(solution$zones)) == 2) {
    case <- cpp_hull_case(without_guarantee(solution$core))
    goal$case <- if (case > 0) case
  }
  goal
}

#' @export
describe_goal.isoroc_goal_reliable <- function(goal, rule) {
  list(
    name = certified_name(rule, "rule", "reliable rule"),
    plural = "reliable rules",
    sentences = method(
      say(
        c(
          "The thresholds left the fewest {cases} {unclassified} subject to",
          "%s, by the ROC isometrics approach."
        ),
        describe_claimed(rule)
      ),
      cite = "Vanderlooy et al., 2009"
    )
  )
}
