// Evidence against a requirement, gathered period by period, that can be read
// at any time.
//
// Each case has an excess x, whose mean is at most 0 while the requirement
// holds. For a stake s that keeps every 1 + s x positive, the product of these
// factors over a period then has a mean of at most 1. One unit of capital is
// shared among a few stakes and among all periods in which to start, and each
// part is multiplied by its factors from then on. The total is a nonnegative
// supermartingale, so by Ville's inequality the chance that it ever reaches
// 1 / risk is at most the risk. For a share of errors, a stake's product is the
// likelihood ratio of a higher share.
//
// The stakes follow from a period's range, which must therefore be fixed before
// its cases are seen.
#ifndef ISOROC_MONITOR_H
#define ISOROC_MONITOR_H

#include <isoroc/betting.h>
#include <isoroc/exact.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

namespace monitor_detail {

// Each stake is the best one if the odds of an error are this many times what
// the requirement allows.
inline constexpr std::array<double, 9> kOddsRatios{1.02, 1.06, 1.15, 1.3, 1.6,
                                                   2,    3,    5,    12};

// Half of the capital starts within this many periods.
inline constexpr double kPatience = 10;

inline double share_to_start_after(double periods) {
  return kPatience / (kPatience + periods);
}

inline double share_starting_after(double periods) {
  return kPatience / (kPatience + periods) / (kPatience + periods + 1) /
         kOddsRatios.size();
}

// Such odds give an excess at the ends of its range a mean and a variance in
// about this ratio.
inline double stake_at(double odds_ratio, ExcessRange range) {
  return stake_for(odds_ratio - 1, range.gain + range.loss, range.loss);
}

inline Account after_period(Account account, double odds_ratio,
                            ExcessRange range,
                            const std::vector<Excess>& period) {
  if (range.gain <= 0) return account;
  for (const Excess& excess : period) {
    if (excess.cases == 0) continue;
    account.bet(stake_at(odds_ratio, range), excess);
    // Where nothing can make up for an error, one disproves the requirement.
    if (range.loss <= 0 && excess.each > 0) account.win_outright();
  }
  return account;
}

// Guesses at how many cases one label stands for.
inline constexpr std::array<double, 4> kGuesses{1, 10, 100, 1000};

}  // namespace monitor_detail

// A case's excess in an audit. Its label, if it has one, `stands_for` the
// inverse of its chance; the stakes were set for labels that stand for at most
// `planned` cases. No class has an excess below `least`, which is at most 0.
//
// Up to the plan, this is the excess over its chance, or 0 without a label.
// Beyond it, the case is first credited with a part of `least`, labelled or
// not, and the label corrects that. The mean is the same, and the result is
// never below least * planned. A case that had no chance counts as `least`.
inline double audited_excess(double excess, bool is_labelled, double stands_for,
                             double planned, double least) {
  if (std::isinf(stands_for)) return least;
  const double credit = stands_for > planned
                            ? least * (stands_for - planned) / (stands_for - 1)
                            : 0;
  return is_labelled ? credit + stands_for * (excess - credit) : credit;
}

class Watch {
 public:
  Watch() { accounts_.fill(Account(0)); }

  // The logarithm of the evidence after one more period. In an audit's first
  // period nothing says how heavy a label is, so the capital is spread over
  // some guesses.
  double add(const std::vector<Excess>& period, ExcessRange range,
             bool is_first_audit = false) {
    using namespace monitor_detail;
    const std::size_t guesses = is_first_audit ? kGuesses.size() : 1;
    Account total(share_to_start_after(periods_ + 1));
    for (std::size_t i = 0; i < accounts_.size(); ++i) {
      accounts_[i].merge(Account(share_starting_after(periods_)));
      const Account part = accounts_[i].part(1 / static_cast<double>(guesses));
      accounts_[i] = Account(0);
      for (std::size_t k = 0; k < guesses; ++k) {
        const ExcessRange wider{range.loss * kGuesses[k],
                                range.gain * kGuesses[k]};
        accounts_[i].merge(after_period(part, kOddsRatios[i], wider, period));
      }
      total.merge(accounts_[i]);
    }
    ++periods_;
    return total.log_capital();
  }

 private:
  std::array<Account, monitor_detail::kOddsRatios.size()> accounts_;
  double periods_ = 0;
};

// About how many cases in these proportions, from after `periods` periods on,
// take the evidence to 1 / risk with the chance whose normal quantile is
// `power`. It counts the best stake alone, and so errs on the high side.
inline double cases_to_detect(const std::vector<Excess>& mix, ExcessRange range,
                              double periods, double risk, double power) {
  using namespace monitor_detail;
  const double goal = -std::log(risk * share_starting_after(periods));
  double fewest = kInfinity;
  for (const double odds_ratio : kOddsRatios) {
    double cases = 0;
    double sum = 0;
    double squares = 0;
    for (const Excess& excess : mix) {
      Account one;
      one.bet(stake_at(odds_ratio, range), {excess.each, 1});
      const double gain = one.log_capital();
      cases += excess.cases;
      sum += excess.cases * gain;
      squares += excess.cases * gain * gain;
    }
    const double mean = sum / cases;
    if (!(mean > 0)) continue;
    const double margin =
        power * std::sqrt(std::max(squares / cases - mean * mean, 0.0));
    const double root =
        (margin + std::sqrt(margin * margin + 4 * mean * goal)) / (2 * mean);
    fewest = std::min(fewest, root * root);
  }
  return fewest;
}

// A zone's share of the positives and of the negatives, and its new cases.
struct ZoneMix {
  double of_positives;
  double of_negatives;
  double cases;

  // The share of the zone that is positive.
  [[nodiscard]] double positives_at(double prevalence) const {
    const double positives = prevalence * of_positives;
    return positives / (positives + (1 - prevalence) * of_negatives);
  }
};

// The likeliest prevalence among the new cases, if each class falls into the
// zones as it did. NaN if their zones say nothing about it. The likelihood is
// log-concave, so its slope changes sign at most once.
inline double likeliest_prevalence(const std::vector<ZoneMix>& zones) {
  const auto tells = [](const ZoneMix& zone) {
    return zone.cases > 0 &&
           std::abs(zone.of_positives - zone.of_negatives) > 0;
  };
  if (std::none_of(zones.begin(), zones.end(), tells)) return std::nan("");
  const auto slope = [&](double prevalence) {
    double sum = 0;
    for (const ZoneMix& zone : zones) {
      if (!tells(zone)) continue;
      const double gap = zone.of_positives - zone.of_negatives;
      sum += zone.cases * gap / (zone.of_negatives + prevalence * gap);
    }
    return sum;
  };
  double low = 0;
  double high = 1;
  for (int step = 0; step < 50; ++step) {
    const double middle = (low + high) / 2;
    (slope(middle) > 0 ? low : high) = middle;
  }
  return high == 1 ? high : low;
}

}  // namespace isoroc

#endif
