# Results that were saved with saveRDS(). Whatever takes a result from a user
# passes it through upgrade(); first_member() and members_of() do so.

upgrade <- function(x) {
  version <- if (inherits(x, "isoroc_result")) .subset2(x, "version")
  if (!is.numeric(version) || version == layout_version) {
    return(x)
  }
  if (version > layout_version) {
    abort_isoroc(
      sprintf("This result was saved in version %s of its layout.", version),
      i = "It needs a newer isoroc."
    )
  }
  # An assessment holds a rule, and a joint hull its members.
  nested <- vapply(x, inherits, NA, "isoroc_result")
  x[nested] <- lapply(x[nested], upgrade)
  if (!is.null(x[["members"]])) {
    x$members <- lapply(x$members, upgrade)
  }
  for (migrate in migrations[version:length(migrations)]) {
    x <- migrate(x)
  }
  x$version <- layout_version
  if (version == 1) renew(x) else x
}

from_layout_1 <- function(x) {
  names(x)[names(x) == "blind"] <- "label_free"
  if (!is.null(x[["targets"]])) {
    x$targets <- name_sides(x$targets)
  }
  if (!is.null(x[["goal"]])) {
    x$goal$targets <- name_sides(x$goal$targets)
    moved <- names(x$goal) %in% certificate_fields
    x$certificate <- if (!is.null(x$goal$confidence)) x$goal[moved]
    x$goal[moved] <- NULL
  }
  if (!is.null(x[["sketch"]])) {
    x$sketch$bins <- bins_as_curve(x$sketch$histogram)
    x$sketch$histogram <- NULL
  }
  x
}

from_layout_2 <- function(x) {
  gather <- function(part) {
    if (is.null(part[["about"]])) {
      return(gather_sample(part))
    }
    part$about <- gather_sample(part$about)
    part
  }
  if (!is.null(x[["stages"]])) {
    x$stages <- lapply(x$stages, gather)
  }
  gather(x)
}

migrations <- list(from_layout_1, from_layout_2)

# For a kind of result that has something to work out anew.
renew <- function(x) UseMethod("renew")

#' @export
renew.default <- function(x) x

# In version 1, and in rule files, these are fields of the goal.
certificate_fields <- c(
  "confidence",
  "approximate",
  "uncertified",
  "allowed",
  "joint",
  "picked_from",
  "picked_risk"
)

# From list(pos, neg), each a target or NULL.
name_sides <- function(targets) {
  targets <- targets[lengths(targets) > 0]
  if (length(targets) > 0) Map(replace, targets, "side", names(targets))
}

# In version 1 a sketch's curve has no scores. The middles of its histogram's
# bins stand in for them.
bins_as_curve <- function(histogram) {
  edges <- histogram$edges
  reached <- function(cells) c(0, cumsum(Reduce(`+`, histogram$counts[cells])))
  list(
    threshold = c(NA, edges[-1] - diff(edges) / 2),
    tp = reached(c("tp", "up", "fn")),
    fp = reached(c("fp", "un", "tn"))
  )
}
