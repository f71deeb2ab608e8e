# Written beside the file and then renamed over it, which is all or nothing. A
# link is followed, so that whoever reads its target gets the new file.
write_whole <- function(bytes, path) {
  path <- link_target(path)
  draft <- tempfile(".isoroc", dirname(path))
  on.exit(unlink(draft))
  writeBin(bytes, draft)
  if (file.exists(path)) {
    Sys.chmod(draft, file.mode(path), use_umask = FALSE)
  }
  if (file.size(draft) != length(bytes) || !file.rename(draft, path)) {
    stop("The file was cut short.")
  }
}

# normalizePath() stops at a link whose target is not there yet.
link_target <- function(path) {
  for (hop in 1:40) {
    path <- normalizePath(path, mustWork = FALSE)
    target <- Sys.readlink(path)
    if (target %in% c("", NA)) {
      return(path)
    }
    is_relative <- !startsWith(target, "/")
    path <- if (is_relative) file.path(dirname(path), target) else target
  }
  stop("Its links go round in a circle.")
}
