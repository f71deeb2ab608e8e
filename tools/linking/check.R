library(isorocuser)
truth <- MASS::Pima.te$type == "Yes"
score <- as.double(MASS::Pima.te$glu)
linked <- .C("hull_area", score, as.raw(truth), length(score), area = 0)$area
stopifnot(linked == isoroc::glance(isoroc::roc_hull_vec(truth, score))$auc_hull)
cat("Another package reached the core through LinkingTo.\n")
