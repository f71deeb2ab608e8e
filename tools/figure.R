# Runs the README's example. The rule's printout goes into the block after it,
# and its plot becomes the README's figure.
#
# Usage: Rscript tools/figure.R
readme <- readLines("README.md")
fences <- grep("^```", readme)
fences <- fences[fences >= match("```r", readme)]
plot <- eval(parse(text = readme[(fences[[1]] + 1):(fences[[2]] - 1)]))
printout <- utils::capture.output(print(rule))
writeLines(
  c(readme[1:fences[[3]]], printout, readme[fences[[4]]:length(readme)]),
  "README.md"
)
ggplot2::ggsave(
  "man/figures/scores.png",
  plot + ggplot2::theme_bw(),
  width = 7,
  height = 3.4,
  dpi = 96
)
