#' @rdname tradeoff_curve
#' @export
tidy.isoroc_tradeoff <- function(x, ...) {
  check_no_dots(...)
  upgrade(x)$table
}

#' @rdname tradeoff_curve
#' @export
glance.isoroc_tradeoff <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(
    n_points = nrow(x$table),
    n_attained = sum(x$table$attained),
    confidence = x$confidence %||% NA_real_
  )
}

# Such as "ill: precision", or unless it is `titled`, "precision".
target_heading <- function(x, side, titled = TRUE) {
  target <- x$targets[[side]]
  label <- mark_weighted(metric_label(target), target$metric, x$conditions)
  if (titled) metric_title(label, target$metric, side, x$hull$about) else label
}

tradeoff_note <- function(x) {
  if (is.null(x$confidence)) {
    advice(
      say("Without `confidence`, targets are met on the {design data},"),
      "which is no promise for new data."
    )
  } else {
    jointly <- sprintf(", for the %d hulls of one call together", x$sharers)
    level <- paste0(format_preset(x$confidence), jointly[x$sharers > 1], ".")
    advice(
      "With `confidence`, each point by itself is certified at",
      level,
      "pick_rule() allows for the pick, and so answers less than the point."
    )
  }
}

#' @export
facts_of.isoroc_tradeoff <- function(x, ...) {
  check_no_dots(...)
  about <- x$hull$about
  attained <- sum(x$table$attained)
  point <- if (attained > 0) strictest_point(x, 1) else NA_integer_
  fixed <- x$targets[!names(x$targets) %in% sides]
  new_facts(
    say(
      "Trade-off between targets and {abstention} for %s (%s)",
      score_name(about),
      describe_size(total_of(x$hull$vertices), about)
    ),
    if (attained > 0) points_block(x),
    c(
      sprintf(
        "Of %s, %s attained.",
        count_of(nrow(x$table), "point"),
        count_of(attained, "is", "are")
      ),
      advice("tidy() has them all, and pick_rule() gives the rule for one."),
      setting(sprintf(
        "Every point also has %s%s.",
        describe_targets(fixed, x),
        for_zones(fixed, about)
      )),
      describe_step(x),
      describe_conditions(x$conditions, about),
      shown(sample_sentences(x$hull), "printout"),
      tradeoff_note(x)
    ),
    say("trade-offs between targets and {abstention}"),
    rlang::list2(
      Attained = sprintf("%d of %d", attained, nrow(x$table)),
      `Strictest point` = if (is.na(point)) "-" else as.character(point),
      !!word("Abstains") := format_percent(x$table$abstention[point])
    )
  )
}

# Up to ten of the points from which the rules abstain.
points_block <- function(x) {
  table <- x$table[x$table$attained, ]
  first <- if (x$is_map) 1 else max(which(table$abstention == 0), 1)
  rows <- seq(first, nrow(table), length.out = min(nrow(table) - first + 1, 10))
  table <- table[unique(round(rows - first + 1) + first - 1), ]
  targeted <- intersect(sides, names(x$targets))
  values <- lapply(targeted, function(side) {
    format_metric(table[[paste0("target_", side)]], x$targets[[side]]["metric"])
  })
  names(values) <- vapply(targeted, target_heading, "", x = x)
  table_block(
    rlang::list2(
      Point = format(table$point),
      !!!values,
      !!word("Abstains") := format_percent(table$abstention)
    ),
    left = 0
  )
}
