# The sources that methods cite, by the form in which they cite them.
references <- c(
  `Begg and Greenes, 1983` = paste(
    "Begg CB, Greenes RA (1983). Assessment of diagnostic tests when disease",
    "verification is subject to selection bias. Biometrics, 39, 207-215."
  ),
  `Chow, 1970` = paste(
    "Chow CK (1970). On optimum recognition error and reject tradeoff. IEEE",
    "Transactions on Information Theory, 16(1), 41-46."
  ),
  `Clopper and Pearson, 1934` = paste(
    "Clopper CJ, Pearson ES (1934). The use of confidence or fiducial limits",
    "illustrated in the case of the binomial. Biometrika, 26, 404-413."
  ),
  `DeLong et al., 1988` = paste(
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under",
    "two or more correlated receiver operating characteristic curves: a",
    "nonparametric approach. Biometrics, 44, 837-845."
  ),
  `Drummond and Holte, 2006` = paste(
    "Drummond C, Holte RC (2006). Cost curves: an improved method for",
    "visualizing classifier performance. Machine Learning, 65(1), 95-130."
  ),
  `Kaplan and Meier, 1958` = paste(
    "Kaplan EL, Meier P (1958). Nonparametric estimation from incomplete",
    "observations. Journal of the American Statistical Association, 53,",
    "457-481."
  ),
  `Pietraszek, 2007` = paste(
    "Pietraszek T (2007). On the use of ROC analysis for the optimization of",
    "abstaining classifiers. Machine Learning, 68(2), 137-169."
  ),
  `Tortorella, 2005` = paste(
    "Tortorella F (2005). A ROC-based reject rule for dichotomizers. Pattern",
    "Recognition Letters, 26(2), 167-180."
  ),
  `Vanderlooy et al., 2009` = paste(
    "Vanderlooy S, Sprinkhuizen-Kuyper IG, Smirnov EN, van den Herik HJ",
    "(2009). The ROC isometrics approach to construct reliable classifiers.",
    "Intelligent Data Analysis, 13(1), 3-37."
  ),
  `Vickers and Elkin, 2006` = paste(
    "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for",
    "evaluating prediction models. Medical Decision Making, 26(6), 565-574."
  ),
  `Wilson, 1927` = paste(
    "Wilson EB (1927). Probable inference, the law of succession, and",
    "statistical inference. Journal of the American Statistical Association,",
    "22(158), 209-212."
  ),
  `Youden, 1950` = paste(
    "Youden WJ (1950). Index for rating diagnostic tests. Cancer, 3, 32-35."
  ),
  `Zou and Donner, 2008` = paste(
    "Zou GY, Donner A (2008). Construction of confidence limits about effect",
    "measures: a general approach. Statistics in Medicine, 27(10), 1693-1702."
  )
)

reference_section <- function(blocks) {
  cited <- references[names(references) %in% cited_in(text_of_blocks(blocks))]
  if (length(cited) > 0) {
    new_document(section("References"), lapply(unname(cited), paragraph))
  }
}
