#include <isoroc/verification.h>

#include <catch2/catch.hpp>
#include <cstddef>
#include <vector>

using namespace isoroc;

namespace {

constexpr std::size_t kRows = 600;

template <typename Value>
ModelTerm by_row(const Value& value) {
  ModelTerm column(kRows);
  for (std::size_t i = 0; i < kRows; ++i) {
    column[i] = static_cast<double>(value(i));
  }
  return column;
}

const ModelTerm kOnes(kRows, 1);

}  // namespace

TEST_CASE("a term for each stratum gives its share of labels") {
  // The strata have all, a quarter and none of their labels.
  const ModelTerm labelled =
      by_row([](std::size_t i) { return i < 200 || (i < 400 && i % 4 == 0); });
  std::vector<ModelTerm> terms{kOnes};
  for (std::size_t own = 0; own < 3; ++own) {
    terms.push_back(by_row([own](std::size_t i) { return i / 200 == own; }));
  }
  const VerificationModel model(labelled, kOnes, terms, {}, [] {});
  CHECK(model.chance(0) == Approx(1));
  CHECK(model.chance(201) == Approx(0.25));
  CHECK(model.chance(599) == 0);

  // One more row without a label raises the weights of its stratum's 50 labels,
  // from 200 in all to 201.
  double shift = 0;
  for (std::size_t term = 0; term < model.terms(); ++term) {
    for (std::size_t j = 200; j < 400; j += 4) {
      shift += model.push(201, term) * model.pull(j, term);
    }
  }
  CHECK(shift == Approx(1));
}

TEST_CASE("the fit solves the weighted score equations") {
  const ModelTerm x = by_row([](std::size_t i) { return i % 30; });
  const ModelTerm weights = by_row([](std::size_t i) { return 1 + i % 7; });
  const ModelTerm labelled =
      by_row([](std::size_t i) { return i * i % 41 < 5 + i % 30; });
  const VerificationModel model(labelled, weights, {kOnes, x}, {}, [] {});
  for (const ModelTerm& term : {kOnes, x}) {
    double score = 0;
    for (std::size_t i = 0; i < kRows; ++i) {
      score += weights[i] * term[i] * (labelled[i] - model.chance(i));
    }
    CHECK(score == Approx(0).margin(1e-7));
  }
}

TEST_CASE("a clear step in the share of labels joins the model") {
  const ModelTerm score = by_row([](std::size_t i) { return i / 10; });
  const ModelTerm labelled =
      by_row([](std::size_t i) { return i % 10 < (i < 400 ? 2U : 9U); });
  const VerificationModel model(labelled, kOnes, {kOnes},
                                {RisingRows(score.data(), kRows)}, [] {});
  CHECK(model.terms() == 2);
  CHECK(model.chance(399) == Approx(0.2));
  CHECK(model.chance(400) == Approx(0.9));
}
