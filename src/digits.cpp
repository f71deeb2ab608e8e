// How many digits a number needs, so that its text does not mislead.
#include <Rcpp/Lightest>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

namespace {

// `format` takes a precision and a double.
std::string printed(const char* format, int precision, double x) {
  if (std::isinf(x)) return x > 0 ? "Inf" : "-Inf";
  std::array<char, 400> text{};
  std::snprintf(text.data(), text.size(), format, precision, x);
  return text.data();
}

// R's parser and the C library's differ in the last bit of a few numbers.
std::string exact_text(double x, bool for_r) {
  for (const int digits : {15, 16}) {
    std::string text = printed("%.*g", digits, x);
    const double read = for_r ? R_strtod(text.c_str(), nullptr)
                              : std::strtod(text.c_str(), nullptr);
    if (read == x) return text;
  }
  return printed("%.*g", 17, x);
}

std::string score_text(double score, int digits) {
  const double size = std::abs(score);
  const double whole = std::floor(std::log10(size)) + 1;
  double precision = whole <= 15 ? std::max<double>(digits, whole) : digits;
  // Probabilities crowd near 1 as they do near 0, so leading nines do not
  // count.
  const double nines = size < 1 ? std::floor(-std::log10(1 - size)) : 0;
  if (nines > 1) precision += nines;
  return precision >= 15 ? exact_text(score, true)
                         : printed("%.*g", static_cast<int>(precision), score);
}

template <typename Write>
Rcpp::CharacterVector texts_of(const Rcpp::NumericVector& x, SEXP missing,
                               const Write& write) {
  Rcpp::CharacterVector texts(x.size());
  for (R_xlen_t i = 0; i < x.size(); ++i) {
    SET_STRING_ELT(texts, i,
                   std::isnan(x[i]) ? missing : Rf_mkChar(write(x[i]).c_str()));
  }
  return texts;
}

}  // namespace

// The shortest text that reads back as the same double: in R, or else in a JSON
// parser.
// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_exact_text(const Rcpp::NumericVector& x, bool for_r) {
  return texts_of(x, NA_STRING,
                  [for_r](double one) { return exact_text(one, for_r); });
}

// With at least `digits` digits, and enough to keep different scores apart.
// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_score_text(const Rcpp::NumericVector& scores,
                                     int digits) {
  std::set<double> distinct;
  for (const double x : scores) {
    if (!std::isnan(x)) distinct.insert(x);
  }
  for (; digits < 15; ++digits) {
    std::set<std::string> texts;
    for (const double x : distinct) texts.insert(score_text(x, digits));
    if (texts.size() == distinct.size()) break;
  }
  return texts_of(scores, NA_STRING,
                  [digits](double x) { return score_text(x, digits); });
}

// See format_percent() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_percent_text(const Rcpp::NumericVector& shares,
                                       const std::vector<double>& marks) {
  const Rcpp::RObject dash = Rf_mkChar("-");
  return texts_of(shares, dash, [&marks](double share) {
    int decimals = 1;
    const auto passes_for = [&](double mark) {
      return std::abs(mark - share) > 1e-12 &&
             std::abs(Rf_fround(share, decimals + 2) - mark) < 1e-13;
    };
    while (decimals < 10 &&
           std::any_of(marks.begin(), marks.end(), passes_for)) {
      ++decimals;
    }
    return printed("%.*f", decimals, 100 * share) + "%";
  });
}
