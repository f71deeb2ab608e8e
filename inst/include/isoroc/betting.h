// Tests by betting. Every target is a half-plane: each independent unit has an
// excess, whose mean is on one side of 0 if the target holds. A gambler who
// stakes on the other side multiplies their capital by 1 + stake * excess for
// each unit. While no factor can be negative, the capital grows by 1 / risk by
// a chance of at most the risk, whenever they stop (Ville's inequality).
//
// Certificates from unequal weights, labelling plans and alarms all keep this
// account. They differ in the excess, and in what they expect of it.
#ifndef ISOROC_BETTING_H
#define ISOROC_BETTING_H

#include <algorithm>
#include <cmath>

namespace isoroc {

// So many independent `cases` with this excess.
struct Excess {
  double each;
  double cases;
};

// No excess can be below -loss or above gain, whatever the labels are.
struct ExcessRange {
  double loss;
  double gain;
};

// The stake on an excess that is expected to have this `mean` and `spread`,
// which is about its variance. Only their ratio matters. The worst `loss` takes
// at most the whole capital, and less if there is any spread.
inline double stake_for(double mean, double spread, double loss) {
  return mean > 0 ? mean / (spread + mean * loss) : 0;
}

// A gambler's capital. It is kept as a logarithm, since it may pass any bound.
class Account {
 public:
  Account() = default;
  explicit Account(double capital) : log_(std::log(capital)) {}

  // For an account that was stored.
  static Account from_log(double log_capital) {
    Account account;
    account.log_ = log_capital;
    return account;
  }

  [[nodiscard]] double log_capital() const { return log_; }
  [[nodiscard]] double capital() const { return std::exp(log_); }
  [[nodiscard]] bool has_won() const { return log_ >= 0; }

  void bet(double stake, Excess excess) {
    log_ += excess.cases * std::log1p(stake * excess.each);
  }

  // The least that such bets can bring, from the `sum` and the sum of `squares`
  // of excesses that are at least -1. It rests on log(1 + s x) >= s x + x^2 (s
  // + log(1 - s)) (Fan, Grama and Liu, 2015). With the squares as the spread,
  // stake_for() is the best stake by this bound.
  void bet_on_sums(double stake, double sum, double squares) {
    if (stake == 0) return;
    // A stake may round to 1 where the squares all but vanish.
    const double below_one = std::min(stake, 1 - 0x1p-53);
    log_ += below_one * sum + squares * (below_one + std::log1p(-below_one));
  }

  // A case that cannot occur while the target holds settles the matter.
  void win_outright() { log_ = HUGE_VAL; }

  // Takes in the capital of another account.
  void merge(Account other) {
    const double high = std::max(log_, other.log_);
    const double low = std::min(log_, other.log_);
    log_ = std::isinf(high) ? high : high + std::log1p(std::exp(low - high));
  }

  // An account with this `share` of the capital.
  [[nodiscard]] Account part(double share) const {
    Account other = *this;
    other.log_ += std::log(share);
    return other;
  }

 private:
  double log_ = 0;
};

}  // namespace isoroc

#endif
