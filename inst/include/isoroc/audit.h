// A rule's targets and shares, followed through periods in which only some
// cases get a label. periods.h has the units and their evidence.
#ifndef ISOROC_AUDIT_H
#define ISOROC_AUDIT_H

#include <isoroc/beta.h>
#include <isoroc/betting.h>
#include <isoroc/exact.h>
#include <isoroc/monitor.h>
#include <isoroc/periods.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace isoroc {

// Classes are numbered from 1.
inline constexpr std::size_t kUnlabelled = 0;

// So many (`n`) rows of the data, or cases. A label `stands_for` the inverse of
// a known chance, and in an estimate for `inflated` cases. A cluster `is_fresh`
// in its first period only.
struct AuditRow : PeriodRow {
  std::size_t zone = 0;
  std::size_t truth = kUnlabelled;
  double n = 0;
  double stands_for = 1;
  double inflated = 1;
  bool is_fresh = true;
};

// One zone in one period.
struct AuditSlot {
  double cases = 0;
  // The lowest chance of a label, or else the share that has one.
  double chance = 1;
  // The most that a label stands for, going by the earlier periods alone.
  double planned = 1;
  // Its cases do not all count alike.
  bool uneven = false;
  // It has cases, and by no accident no label.
  bool unseen = false;
  // Some of its cases have a chance of a label, and some none.
  bool partial = false;
};

struct Audit {
  std::size_t zones = 0;
  std::size_t periods = 0;
  std::vector<AuditRow> rows;
  std::vector<AuditSlot> slots;
  // The first period with known chances above 0, from 1; or else 0.
  std::size_t first_audit = 0;

  [[nodiscard]] std::size_t place(const AuditRow& row) const {
    return row.zone + zones * row.period;
  }
  [[nodiscard]] const AuditSlot& at(std::size_t zone,
                                    std::size_t period) const {
    return slots[zone + zones * period];
  }
};

// The rows as a figure sees them that needs no labels.
inline Audit audit_without_labels(std::vector<AuditRow> rows, std::size_t zones,
                                  std::size_t periods) {
  Audit audit{zones, periods, std::move(rows),
              std::vector<AuditSlot>(zones * periods)};
  for (AuditRow& row : audit.rows) {
    row.truth = kUnlabelled;
    row.stands_for = row.inflated = 1;
    audit.slots[audit.place(row)].cases += row.weight;
  }
  return audit;
}

// With so many rows, a slot speaks for itself. A smaller one is also judged by
// those before it.
inline constexpr double kRowsToSpeak = 30;

// `overdue` says for each slot whether it should have had a label.
inline Audit audit_of(std::vector<AuditRow> rows, std::size_t zones,
                      const std::vector<bool>& overdue, bool has_chances) {
  struct Sums {
    double rows = 0;
    double labelled = 0;
    double heaviest = 0;
    bool any_never = false;
    bool any_lighter = false;
  };
  Audit audit{zones, overdue.size() / zones, std::move(rows),
              std::vector<AuditSlot>(overdue.size())};
  const auto finite = [](double x) { return std::isinf(x) ? 0 : x; };
  std::vector<Sums> sums(overdue.size());
  std::vector<Sums> wholes(audit.periods);
  bool are_cases = true;
  for (const AuditRow& row : audit.rows) {
    for (Sums* sum : {&sums[audit.place(row)], &wholes[row.period]}) {
      sum->rows += row.n;
      sum->labelled += row.truth == kUnlabelled ? 0 : row.n;
      sum->heaviest = std::max(sum->heaviest, finite(row.stands_for));
      sum->any_never |= row.n > 0 && std::isinf(row.stands_for);
    }
    audit.slots[audit.place(row)].cases += row.weight;
    are_cases = are_cases && row.is_case;
  }
  for (const AuditRow& row : audit.rows) {
    sums[audit.place(row)].any_lighter |=
        row.n > 0 && finite(row.stands_for) < wholes[row.period].heaviest;
  }

  std::vector<double> lately(zones, 1);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Sums& sum = sums[i];
    const Sums& whole = wholes[i / zones];
    const bool is_large = sum.rows >= kRowsToSpeak;
    const AuditSlot before =
        i < zones || is_large ? AuditSlot{} : audit.slots[i - zones];
    AuditSlot& slot = audit.slots[i];
    double& heaviest = lately[i % zones];
    slot.planned = heaviest;
    heaviest =
        std::max(sum.heaviest, is_large && sum.heaviest > 0 ? 1 : heaviest);
    slot.chance = has_chances ? (sum.any_never ? 0 : 1 / heaviest)
                              : whole.labelled / whole.rows;
    slot.partial = before.partial || (sum.any_never && sum.heaviest > 0);
    slot.uneven = before.uneven || sum.any_lighter || !are_cases;
    slot.unseen = sum.rows > 0 && sum.labelled == 0 &&
                  (overdue[i] || (sum.heaviest == 0 && !slot.partial));
    if (has_chances && audit.first_audit == 0 && sum.heaviest > 0) {
      audit.first_audit = i / zones + 1;
    }
  }
  return audit;
}

// What a case of one cell adds to a ratio, and the cell's `cases` so far.
struct WatchedTerm {
  std::size_t zone;
  std::size_t truth;
  double top;
  double bottom;
  double cases;
};

struct WatchedRatio {
  std::vector<WatchedTerm> terms;
  double target = 0;
  bool at_most = false;
  // A case counts as its share of its class.
  bool within_classes = false;

  // Its mean is above 0 exactly where the ratio misses `value`.
  [[nodiscard]] double excess(const WatchedTerm& term, double value) const {
    const double over = term.top - value * term.bottom;
    if (std::abs(over) <= kTolerance * std::abs(term.top)) return 0;
    return at_most ? over : -over;
  }
};

// One period of a figure: an `estimate` from `n` rows that are worth so many
// `effective` cases, and the logarithm of the `evidence` so far.
struct PeriodFigure {
  double n = 0;
  double estimate = kNaN;
  double effective = kNaN;
  double evidence = 0;
};

struct TargetWatch {
  std::vector<PeriodFigure> figures;
  double overall = kNaN;
  // The periods whose labels could say nothing.
  double skipped = 0;
  // The last period that gave evidence, from 1; or else 0.
  std::size_t checked = 0;
};

namespace audit_detail {

// A row with its term, if it has one.
struct Member {
  const AuditRow* row;
  const WatchedTerm* term;

  [[nodiscard]] bool is_known() const {
    return term != nullptr || row->truth != kUnlabelled;
  }
};

// Each member's `excess`, and each period's range.
struct Bets {
  std::vector<double> excess;
  std::vector<ExcessRange> ranges;

  void allow(std::size_t period, double bound) {
    ExcessRange& range = ranges[period];
    range = {std::max(range.loss, -bound), std::max(range.gain, bound)};
  }
};

inline Bets bets_on_cases(const Audit& audit, const WatchedRatio& ratio,
                          const std::vector<Member>& members) {
  Bets bets{{}, std::vector<ExcessRange>(audit.periods)};
  std::vector<double> least(audit.zones);
  for (const WatchedTerm& term : ratio.terms) {
    const double excess = ratio.excess(term, ratio.target);
    least[term.zone] = std::min(least[term.zone], excess);
    for (std::size_t j = 0; j < audit.periods; ++j) {
      bets.allow(j, excess * audit.at(term.zone, j).planned);
    }
  }
  for (const Member& member : members) {
    const auto [row, term] = member;
    bets.excess.push_back(audited_excess(
        term == nullptr ? 0 : ratio.excess(*term, ratio.target),
        member.is_known(), row->stands_for,
        audit.slots[audit.place(*row)].planned, least[row->zone]));
  }
  return bets;
}

// These hold given each period's class totals, if the cases are independent and
// count alike. A period that lacks a class is `skipped`.
inline Bets bets_within_classes(const Audit& audit, const WatchedRatio& ratio,
                                const std::vector<Member>& members,
                                std::vector<bool>& skipped) {
  std::size_t classes = 0;
  for (const WatchedTerm& term : ratio.terms) {
    classes = std::max(classes, term.truth);
  }
  for (const Member& x : members) classes = std::max(classes, x.row->truth);
  std::vector<std::vector<double>> totals(audit.periods,
                                          std::vector<double>(classes + 1));
  for (const auto [row, term] : members) {
    totals[row->period][row->truth] += row->weight;
  }
  Bets bets{{}, std::vector<ExcessRange>(audit.periods)};
  for (std::size_t j = 0; j < audit.periods; ++j) {
    const std::vector<double>& own = totals[j];
    if (std::count(own.begin() + 1, own.end(), 0.0) > 0) skipped[j] = true;
    for (const WatchedTerm& term : ratio.terms) {
      bets.allow(
          j, ratio.excess(term, ratio.target) / std::max(own[term.truth], 1.0));
    }
  }
  for (const auto [row, term] : members) {
    bets.excess.push_back(term == nullptr
                              ? 0
                              : ratio.excess(*term, ratio.target) /
                                    totals[row->period][row->truth]);
  }
  return bets;
}

inline std::set<std::size_t> zones_of(const WatchedRatio& ratio) {
  std::set<std::size_t> zones;
  for (const WatchedTerm& term : ratio.terms) zones.insert(term.zone);
  return zones;
}

inline std::vector<Member> members_in(const std::set<std::size_t>& zones,
                                      const Audit& audit,
                                      const WatchedRatio& ratio) {
  std::map<std::pair<std::size_t, std::size_t>, const WatchedTerm*> terms;
  for (const WatchedTerm& term : ratio.terms) {
    terms[{term.zone, term.truth}] = &term;
  }
  std::vector<Member> members;
  for (const AuditRow& row : audit.rows) {
    if (zones.count(row.zone) == 0) continue;
    const auto found = terms.find({row.zone, row.truth});
    members.push_back({&row, found == terms.end() ? nullptr : found->second});
  }
  return members;
}

// Fills in the estimates, but for the periods that are `unknown`.
inline void estimate(const WatchedRatio& ratio,
                     const std::vector<Member>& members,
                     const std::vector<bool>& unknown, TargetWatch& watch) {
  std::set<std::size_t> classes;
  for (const WatchedTerm& term : ratio.terms) {
    if (ratio.within_classes) classes.insert(term.truth);
  }
  std::vector<PeriodRow> rows;
  std::vector<double> bottoms;
  std::vector<RatioRow> all;
  std::vector<std::vector<RatioRow>> by_period(unknown.size());
  for (const Member& member : members) {
    const AuditRow& row = *member.row;
    const bool counts = member.term != nullptr;
    rows.push_back(row);
    bottoms.push_back(counts ? member.term->bottom * row.inflated : 0);
    if (counts) watch.figures[row.period].n += row.n;
    if (unknown[row.period]) continue;
    all.push_back(
        {static_cast<int>(row.zone), static_cast<int>(row.truth), row.weight,
         member.is_known() ? row.weight * row.inflated : 0,
         counts ? member.term->top : 0, counts ? member.term->bottom : 0});
    by_period[row.period].push_back(all.back());
  }
  const std::vector<double> effective = effective_cases(
      period_units(rows, [&](std::size_t i) { return bottoms[i]; }),
      unknown.size());
  for (std::size_t j = 0; j < unknown.size(); ++j) {
    watch.figures[j].estimate = pooled_ratio(by_period[j], classes.size());
    watch.figures[j].effective = effective[j];
  }
  watch.overall = pooled_ratio(all, classes.size());
}

}  // namespace audit_detail

inline TargetWatch watch_target(const Audit& audit, const WatchedRatio& ratio) {
  using namespace audit_detail;
  const bool within = ratio.within_classes;
  std::set<std::size_t> zones = zones_of(ratio);
  if (within) zones.clear();
  std::vector<bool> has_labels(audit.periods);
  for (const AuditRow& row : audit.rows) {
    if (within) zones.insert(row.zone);
    if (row.truth != kUnlabelled) has_labels[row.period] = true;
  }
  std::vector<bool> unknown(audit.periods);
  std::vector<bool> skipped(audit.periods);
  for (std::size_t j = 0; j < audit.periods; ++j) {
    for (const std::size_t zone : zones) {
      const AuditSlot& slot = audit.at(zone, j);
      if (slot.unseen || slot.partial) unknown[j] = true;
      if (slot.unseen || (within && (slot.partial || slot.uneven))) {
        skipped[j] = true;
      }
    }
  }

  const std::vector<Member> members = members_in(zones, audit, ratio);
  const Bets bets = within ? bets_within_classes(audit, ratio, members, skipped)
                           : bets_on_cases(audit, ratio, members);
  TargetWatch watch{std::vector<PeriodFigure>(audit.periods)};
  std::vector<PeriodRow> placed;
  for (const auto [row, term] : members) {
    placed.push_back(*row);
    if (!row->is_fresh || skipped[row->period]) {
      placed.back().copies = 0;
    } else if (term != nullptr) {
      watch.checked = std::max(watch.checked, row->period + 1);
    }
  }
  const std::vector<double> evidence = period_evidence(
      period_units(placed, [&](std::size_t i) { return bets.excess[i]; }),
      bets.ranges, within ? 0 : audit.first_audit);
  for (std::size_t j = 0; j < audit.periods; ++j) {
    watch.figures[j].evidence = evidence[j];
    if (skipped[j] && has_labels[j]) ++watch.skipped;
  }
  estimate(ratio, members, unknown, watch);
  return watch;
}

// The `zones` that a target needs, and for the last period their `size`, about
// how many of those `cases` it counts, and the lowest `chance` of a label.
struct LastAudit {
  std::vector<std::size_t> zones;
  double size = 0;
  double cases = 0;
  double chance = kInfinity;
};

inline LastAudit last_audit(const Audit& audit, const WatchedRatio& ratio) {
  std::vector<double> counted(audit.zones);
  for (const WatchedTerm& term : ratio.terms) counted[term.zone] += term.cases;
  std::vector<double> labels(audit.zones);
  bool has_labels = false;
  for (const AuditRow& row : audit.rows) {
    if (row.truth == kUnlabelled) continue;
    labels[row.zone] += row.weight * row.inflated;
    has_labels = has_labels || row.period + 1 == audit.periods;
  }
  const std::set<std::size_t> zones = audit_detail::zones_of(ratio);
  LastAudit last{{zones.begin(), zones.end()}};
  // Without labels, only a target that counts a whole zone knows its cases.
  const double blind = zones.size() == 1 ? 1 : kNaN;
  for (const std::size_t zone : zones) {
    const AuditSlot& slot = audit.at(zone, audit.periods - 1);
    const double part = labels[zone] > 0 ? counted[zone] / labels[zone] : blind;
    last.size += slot.cases;
    if (slot.cases > 0) last.cases += slot.cases * part;
    last.chance =
        std::min(last.chance, has_labels && !slot.unseen ? slot.chance : 0);
  }
  return last;
}

// As cases_to_detect(), if the ratio moves to `value` because the cases that
// count against it multiply. NaN if it cannot.
inline double labels_to_detect(const WatchedRatio& ratio, double value,
                               double periods, double risk, double power) {
  std::vector<Excess> mix;
  ExcessRange range{0, -kInfinity};
  double in_favour = 0;
  double against = 0;
  for (const WatchedTerm& term : ratio.terms) {
    // Half a case in each cell stands in for labels that are yet to come.
    mix.push_back({ratio.excess(term, ratio.target), term.cases + 0.5});
    range = {std::max(range.loss, -mix.back().each),
             std::max(range.gain, mix.back().each)};
    const double shifted = ratio.excess(term, value) * mix.back().cases;
    (shifted > 0 ? against : in_favour) += std::abs(shifted);
  }
  if (!(in_favour > 0 && against > 0 && range.loss > 0)) return kNaN;
  for (std::size_t i = 0; i < mix.size(); ++i) {
    if (ratio.excess(ratio.terms[i], value) > 0) {
      mix[i].cases *= in_favour / against;
    }
  }
  return cases_to_detect(mix, range, periods, risk, power);
}

struct ShareWatch {
  std::vector<PeriodFigure> figures;
  double reference;
};

// The evidence that a zone's share has left the limits of its reference share,
// each of which may be wrong by a chance of `risk`. The reference is each
// zone's `design` cases, or else the first period.
class ShareWatcher {
 public:
  ShareWatcher(const Audit& audit, std::optional<std::vector<double>> design)
      : audit_(audit), figures_(audit.periods), totals_(audit.periods) {
    for (const AuditRow& row : audit.rows) {
      placed_.push_back(row);
      figures_[row.period].n += row.n;
      totals_[row.period] += row.weight;
    }
    const auto units = period_units(placed_, [](std::size_t) { return 1.0; });
    const std::vector<double> effective = effective_cases(units, audit.periods);
    for (std::size_t j = 0; j < audit.periods; ++j) {
      figures_[j].effective = effective[j];
    }
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      const bool is_reference = !design && placed_[i].period == 0;
      if (!audit.rows[i].is_fresh || is_reference) placed_[i].copies = 0;
    }
    reference_ = design ? *std::move(design) : first_period(units);
  }

  [[nodiscard]] ShareWatch operator()(std::size_t zone, double risk,
                                      const Beta& beta) const {
    const double inside = reference_[zone];
    double outside = 0;
    for (std::size_t other = 0; other < reference_.size(); ++other) {
      if (other != zone) outside += reference_[other];
    }
    const auto is_inside = [&](std::size_t i) {
      return audit_.rows[i].zone == zone ? 1.0 : 0.0;
    };
    const std::vector<double> evidence =
        share_evidence(period_units(placed_, is_inside), audit_.periods,
                       beta.lower_limit(inside, outside, risk),
                       1 - beta.lower_limit(outside, inside, risk));
    ShareWatch watch{figures_, inside / (inside + outside)};
    for (std::size_t j = 0; j < audit_.periods; ++j) {
      watch.figures[j].estimate = audit_.at(zone, j).cases / totals_[j];
      watch.figures[j].evidence = evidence[j];
    }
    return watch;
  }

 private:
  // As if each of its units were as large as the largest.
  [[nodiscard]] std::vector<double> first_period(
      const std::vector<PeriodUnit>& units) const {
    double largest = 0;
    for (const PeriodUnit& unit : units) {
      if (unit.period == 0) largest = std::max(largest, unit.size);
    }
    std::vector<double> cases(audit_.zones);
    for (std::size_t zone = 0; zone < audit_.zones; ++zone) {
      cases[zone] = audit_.at(zone, 0).cases / largest;
    }
    return cases;
  }

  const Audit& audit_;
  std::vector<PeriodFigure> figures_;
  std::vector<double> totals_;
  std::vector<PeriodRow> placed_;
  std::vector<double> reference_;
};

}  // namespace isoroc

#endif
