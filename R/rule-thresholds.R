# Two thresholds on one score, as `zones`, and the table of their counts.

fixed_zones <- function(pos, neg) {
  zone <- function(threshold) {
    c(threshold = threshold, sure = threshold, chance = 1)
  }
  list(pos = zone(unname(pos)), neg = zone(unname(neg)))
}

answers <- function(zones, side) !is.na(zones[[side]][["threshold"]])

answered_sides <- function(zones) {
  sides[c(answers(zones, "pos"), answers(zones, "neg"))]
}

is_randomised <- function(zones) {
  zones$pos[["chance"]] < 1 || zones$neg[["chance"]] < 1
}

# Whether every score gets an answer, new ones between the observed ones too.
# Here and in the next, the zones' fields may be vectors, for many rules.
never_abstains <- function(zones) {
  (zones$neg[["sure"]] >= zones$pos[["threshold"]]) %in% TRUE
}

# The two oriented thresholds as users see them, and Algorithm 1 applies them.
threshold_columns <- function(zones) {
  pos <- zones$pos[["threshold"]]
  list(
    pos = pos,
    neg = ifelse(never_abstains(zones), pos, zones$neg[["threshold"]])
  )
}

thresholds_of <- function(zones) unlist(threshold_columns(zones))

# The cells of a table of answers (positive, negative, none) by classes.
table_cells <- c("tp", "fn", "up", "fp", "tn", "un")

# Such a table, as a rule's `counts`.
named_counts <- function(table) {
  rlang::set_names(c(table), table_cells)[c("tp", "fp", "tn", "fn", "up", "un")]
}

count_totals <- function(counts) {
  c(
    pos = sum(counts[c("tp", "fn", "up")]),
    neg = sum(counts[c("fp", "tn", "un")])
  )
}

zone_edges <- function(zones) {
  edges <- c(zones$pos[1:2], zones$neg[1:2])
  names(edges) <- c("pos", "pos_sure", "neg", "neg_sure")
  edges
}
