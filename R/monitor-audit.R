# How large an audit would catch a failure.

# For the targets that need labels and have no alarm yet.
audit_block <- function(monitor, rows, drop) {
  rows <- utils::head(rows[!rows$alarm & !rows$within_classes, ], 4)
  targets <- targets_of(monitor, rows)
  gap <- drop %||% ifelse(rows$at_most, rows$target, 1 - rows$target)
  value <- rows$target + ifelse(rows$at_most, gap, -gap)
  periods <- monitor$n_periods
  lines <- lapply(seq_along(targets), function(i) {
    target <- targets[[i]]
    row <- rows[i, ]
    needed <- cpp_labels_to_detect(target, row, value[[i]], periods, 0.8) / 3
    if (is.finite(needed) && target$needs_labels) {
      sprintf(
        "If %s %s to %s, %s",
        row$label,
        if (row$at_most) "rises" else "falls",
        format_ratio(value[[i]], row),
        describe_audit(needed, target$last, monitor$rule)
      )
    }
  })
  if (any(lengths(lines) > 0)) {
    paragraph(
      "To catch a failure within three periods, four times in five:",
      unlist(lines),
      own_lines = TRUE
    )
  }
}

# So many labels a period are `needed`, of the cases that a target counts.
# `last` is a LastAudit of audit.h.
describe_audit <- function(needed, last, rule) {
  about <- function(n) format_count(signif(ceiling(n), 2))
  share <- needed / last$cases
  if (!is.finite(share)) {
    return(say(
      "label about %s a period of the {cases} it counts.",
      about(needed)
    ))
  }
  cases <- if (all(which(list_zones(rule)) %in% last$zones)) {
    say("all {cases}")
  } else {
    zones <- quoted(zone_labels(rule)[last$zones])
    noun <- if (length(zones) > 1) "zones" else "zone"
    say("the {cases} in the %s %s", noun, enumerate(zones))
  }
  if (share > 1) {
    return(sprintf(
      "no audit will do. With labels for %s, it takes about %s periods.",
      cases,
      about(3 * share)
    ))
  }
  sprintf(
    "label a random %s of %s, about %s a period. %s",
    format_percent(share, last$chance),
    cases,
    about(share * last$size),
    if (last$chance == 0) {
      "The last period had no such audit."
    } else {
      sprintf(
        "The last period's %s is %s.",
        format_percent(last$chance, share),
        if (last$chance >= share) "enough" else "too little"
      )
    }
  )
}
