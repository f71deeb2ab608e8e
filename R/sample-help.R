#' Labels that are sampled, missing or censored
#'
#' @name isoroc_labels
NULL
