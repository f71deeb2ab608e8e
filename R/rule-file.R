#' Save a rule as a small JSON file
#'
#' The file holds what it takes to apply, print and assess a rule or a set of
#' rules, in any language, and no row of your data. It holds no curve, so the
#' plot of a rule that is read back has only its thresholds and targets, and its
#' printout shows the thresholds in full, with the same caveats; `saveRDS()`
#' keeps all.
#'
#' A write that fails leaves an existing file as it was, and so does a rule that
#' `read_rule()` would refuse. Of a [classifier][fit_classifier] `x`, write
#' `x$rule`: the file holds no model, so compute its score where the rule runs.
#'
#' Reading takes no notice of a byte order mark, line endings or the order of
#' keys. It refuses a file that is malformed, inconsistent, over 20 MB, or of a
#' newer version. It cannot tell a threshold that someone changed to another
#' valid one.
#'
#' @section The file:
#' One UTF-8 JSON object, with `format`, which is `"isoroc-rule"`, and
#' `version`. Numbers read back as the same doubles; an infinite one is the
#' string `"Inf"` or `"-Inf"`. Every key is there, and what does not apply is
#' `null`. The JSON Schema is
#' `system.file("schema", "rule.json", package = "isoroc")`. It checks keys,
#' types and ranges. `read_rule()` also checks that the values fit together, as
#' that the thresholds are in order.
#'
#' The `version` is 3, and `kind` names one of the sections below. Files of
#' older versions open too, but do not fit the JSON Schema. They have the same
#' keys in the same places, less these, which are read as `null`:
#'
#' * Version 2 lacks the keys from `stacked` to `lacking`, `unit_range` and
#'   `codes`.
#' * Version 1 also has no `n_clusters` or `columns.cluster`, and its `goal` has
#'   no `further_targets`, `criterion`, `step`, `least_abstention`, `joint`,
#'   `picked_from` or `picked_risk`. It has no `kind`, and holds one rule of the
#'   kind `"two_class"`.
#'
#' @section Kind `"two_class"`:
#' | Key | Value |
#' |---|---|
#' | `direction` | `"higher"` or `"lower"`: which scores are positive |
#' | `levels` | an ordinal score's levels, lowest first |
#' | `unit_range` | `true` if the design scores looked like probabilities |
#' | `scale` | Chow's: `"probability"`, `"odds"` or `"likelihood_ratio"` |
#' | `classes` | `pos`, `neg`: the label, then other spellings |
#' | `class_order` | the two labels, as the truth's factor had them |
#' | `columns` | the names of `truth`, `score`, `weights` and `cluster` |
#' | `zones` | `pos`, `neg`: each `threshold`, `sure` and `chance` |
#' | `conditions` | `prevalence`, `cost_fp`, `cost_fn`, `skew` |
#' | `goal` | `method`, and what was asked: see below |
#' | `counts` | `tp`, `fp`, `tn`, `fn`, `up`, `un` on the design data |
#' | `count_error` | the share of cases that a binned hull may have miscounted |
#' | `sampling` | cases, frequency, weights, chances or unknown |
#' | `n_dropped` | the design rows that had a missing value |
#' | `n_clusters` | the clusters in the design data |
#' | `stacked` | the column that showed that design cases were repeated |
#' | `labelling`, `labelled_by` | why labels lacked; the column or formula |
#' | | `"plan_pool"` means that a guarantee is for one pool only |
#' | `horizon` | the time by which an event counted |
#' | `rows`, `labelled` | the design rows, and those that had a label |
#' | `lacking` | a cascade's design rows that lacked a later score |
#' | | Or the cases of a labelling plan that nobody could label |
#' | `picked` | whether the design cases chose the rule among several |
#'
#' Thresholds are in the score's own units; for an ordinal score they are
#' positions in `levels`, from 1. For `"higher"`, answer positive if the score
#' is at least `zones.pos.threshold`, else negative if it is at most
#' `zones.neg.threshold`, else abstain; for `"lower"`, swap "least" and "most".
#' A `null` threshold is never met, and a strict one is stored as the next
#' double. A missing score gets no decision. A score that is not among the
#' `levels` is an error. With a `scale`, so is a score below 0, and for
#' `"probability"` one above 1.001. With `unit_range`, a finite score below
#' -0.001 or above 1.001 is decided as any other, and deserves a warning. If
#' `columns.score` is `null`, the caller says which the score is. The answer is
#' the first string of `classes.pos` or `classes.neg`.
#'
#' If a `chance` is below 1, draw one uniform `u` for the case. `sure` is a
#' second threshold, read like the first. A score that meets `threshold` but not
#' `sure` is in the positive zone only if `u < chance`, and in the negative one
#' only if `u >= 1 - chance`. A case that misses the positive zone in this way
#' is still tried for the negative one.
#'
#' `goal.method` is `"reliable"`, `"manual"`, `"min_cost"`, `"chow"`,
#' `"bounded"` or `"cutoff"`. With it come `targets`, `further_targets`,
#' `extra_costs` or `limit`; the guarantee's `confidence`, and why it is
#' `approximate`, if it is; whether it was `started` from other data; and the
#' further figures that the printout quotes.
#' None of `goal` is needed to apply the rule.
#'
#' @section Kind `"cascade"`:
#' The keys of `"two_class"` for the whole pathway, but for `direction`,
#' `levels`, `unit_range`, `scale`, `zones`, `counts` and `count_error`.
#' `cost_abstain` is the price of no answer, and `stages` an array of:
#'
#' | Key | Value |
#' |---|---|
#' | `score` | the column's name |
#' | `direction`, `levels`, `unit_range` | as for two classes |
#' | `thresholds` | `pos`, `neg`: as a two-class rule's |
#' | `passes` | `low`, `high`: the scores between which a case goes on |
#' | `price` | what the stage costs for a case |
#' | `step` | what its thresholds are multiples of |
#' | `counts` | of the design cases that ended at this stage |
#' | `abstention_alone` | that of a rule on this score alone |
#'
#' Start at the first stage. A missing score gets no decision. Apply the
#' thresholds as for two classes. If they give no answer, go to the next stage
#' if `passes` is not `null` and the score is above its `low` and below its
#' `high`, where a `null` end is no limit. Otherwise abstain. The ends are in
#' the thresholds' units, and `low` is the smaller in either `direction`. Only
#' the stages that a case reaches need a score.
#'
#' @section Kind `"chain"`:
#' `rules` is an array of rules, each with its own `kind` and without `format`
#' and `version`, and `stages` has their names. Apply them in turn, and take the
#' first answer. A rule that gives no decision ends the walk without one, and if
#' the last abstains, so does the chain. Only the rules that a case reaches need
#' their columns. The other keys hold prices, claims and figures to print.
#'
#' @section Kind `"priced"`:
#' A rule whose costs differ by row. It has the keys of `"two_class"`, but for
#' `zones`, `counts` and `count_error`, and these:
#'
#' | Key | Value |
#' |---|---|
#' | `cost_columns` | the names of the columns that costs depend on |
#' | `costs` | for `tp`, `fn`, `up`, `fp`, `tn`, `un`: a constant, then slopes |
#' | `steps` | arrays: `chance`, and the cuts `from` and `up_to`, one shorter |
#' | `total` | the design cases of each class |
#'
#' A missing score gets no decision, and otherwise a missing, negative or
#' infinite column is an error. Each cost is its constant, plus each slope times
#' its column. Take `A = fp - tn`, `B = fn - tp`, `U = up - tp`, `V = un - tn`
#' and `h = 1 - 1e-12`. Then answer:
#'
#' 1. positive if `p * (A + B) * t > A` and `(1 - p) * (A - V + U) * h <= U`;
#' 2. else negative if `q * (B - U + V) * h <= V`;
#' 3. else abstain.
#'
#' With `steps`, `t` is `h`, and the chances run from the most positive scores
#' on. Counting from 0, `p` is the `chance` whose place is the number of `from`
#' that are above the score, and `q` the one whose place is the number of
#' `up_to` that are at least the score; for `"lower"`, below and at most.
#' Without `steps`, `t` is `1 / h`, and `p` and `q` are both the probability
#' that the score gives on its `scale`. A likelihood ratio takes
#' `conditions.prevalence`, or else that of `total`.
#'
#' @section Kind `"selective"`:
#' | Key | Value |
#' |---|---|
#' | `labels` | the classes, as text: logical ones are `"FALSE"` and `"TRUE"` |
#' | `codes` | for `truth` and `prediction`, the codes that stood for labels |
#' | `columns` | the names of `truth`, `weights`, `cluster`, and the inputs |
#' | `direction` | `"higher"` or `"lower"`: which scores are surer |
#' | `levels`, `unit_range` | as for two classes |
#' | `accuracy` | the target for all answers, if that was asked |
#' | `step` | what the thresholds are multiples of |
#' | `classes` | arrays by label: the `threshold`, and figures to print |
#' | `certificate` | the guarantee's `confidence`, and figures to print |
#' | `sampling` to `lacking` | as for two classes |
#'
#' The inputs are a `prediction` and a `score`, or `probabilities`, one for each
#' label. With those, the prediction is the first label with the largest, and
#' the score is that probability. Answer the predicted label if the score is at
#' least its threshold, or for `"lower"` at most. Otherwise abstain, also for a
#' `null` threshold or a label that is not listed. A missing input gets no
#' decision.
#'
#' Codes are two arrays of one length, `labels` and `values`: a prediction that
#' is no label, but one of those `values`, stands for the label in the same
#' place. They are there for a column of numbers, or one with haven's labels.
#'
#' With `k` labels, a case's probabilities are an error if one is below 0, or if
#' their sum differs from 1 by more than `min(0.005 * k, 0.1) + 1e-9`. They are
#' used as they come, and not rescaled.
#'
#' @section Kind `"chow"`:
#' Chow's rule for more than two classes. `costs` has an array for the answer of
#' each of the `labels`, with its cost for each true class; `cost_abstain` is
#' the same for no answer. The file names no columns: a case brings a
#' probability for each label, and gets no decision if one is missing. Check
#' them as for a selective rule. From each cost subtract the least for its true
#' class, and weigh each array by the probabilities. Take the first whose sum is
#' at most `1 + 1e-12` times the smallest, with abstaining last.
#'
#' @section Kind `"set"`:
#' `members` is an array of rules, each with its own `kind` and without
#' `format` and `version`. `key` is an array of the columns that tell them
#' apart:
#'
#' | Key | Value |
#' |---|---|
#' | `name` | the column's name |
#' | `group` | whether it is a column of the data; if not, it names the model |
#' | `type` | see below |
#' | `values` | one for each member, in their order; `null` is a missing value |
#' | `codes` | haven's `labels` for `values`: a case may bring either |
#' | `levels`, `ordered`, `time_zone` | for R to restore a factor or a time |
#'
#' A `type` is `"text"`, `"factor"`, `"logical"`, `"integer"`, `"number"`,
#' `"integer64"` (digits in a string), `"date"` (as `"2024-01-31"`) or `"time"`
#' (seconds since 1970 in UTC).
#'
#' A case goes to the member, one for each model, whose `group` values equal its
#' own. A missing value equals a missing value. The number `"NaN"` equals NaN,
#' and is not missing. With no such member, a case gets no decision.
#'
#' @param rule A rule of any kind, or a [set][isoroc_set] of rules.
#' @param path The file.
#' @param ... Must be empty.
#' @return `write_rule()` gives `rule`, invisibly. `read_rule()` gives a rule,
#'   or a set.
#' @inherit rule_reliable references
#' @examplesIf rlang::is_installed("jsonlite")
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' path <- tempfile(fileext = ".json")
#' write_rule(rule_reliable(hull, 0.8, 0.9), path)
#' predict(read_rule(path), c(85, 130, 190))
#' unlink(path)
#' @export
write_rule <- function(rule, path, ...) {
  check_no_dots(...)
  check_any_rule(rule)
  check_path(path)
  text <- jsonlite::toJSON(
    encode_file(rule),
    na = "null",
    auto_unbox = TRUE,
    null = "null",
    json_verbatim = TRUE,
    pretty = TRUE
  )
  bytes <- charToRaw(enc2utf8(paste0(text, "\n")))
  if (length(bytes) > max_file_bytes) {
    abort_isoroc("The rule is over the limit of 20 MB for a file.")
  }
  on_file("write", path, {
    decode_file(parse_bytes(bytes))
    write_whole(bytes, path)
  })
  invisible(rule)
}

#' @rdname write_rule
#' @export
read_rule <- function(path, ...) {
  check_no_dots(...)
  check_path(path)
  if (!utils::file_test("-f", path)) {
    abort_isoroc(sprintf("There is no file %s.", quoted(path)))
  }
  if (file.size(path) > max_file_bytes) {
    abort_isoroc(sprintf(
      "%s is over the limit of 20 MB for a rule file.",
      quoted(path)
    ))
  }
  on_file("read", path, {
    decode_file(parse_bytes(readBin(path, "raw", file.size(path))))
  })
}

max_file_bytes <- 2e7

check_path <- function(path) {
  check_file_name(path)
  check_installed("jsonlite", "for rule files")
}

on_file <- function(verb, path, code) {
  value <- tryCatch(code, error = identity, warning = identity)
  if (inherits(value, "condition")) {
    abort_isoroc(
      sprintf("Cannot %s the rule file %s.", verb, quoted(path)),
      x = conditionMessage(value)
    )
  }
  value
}
