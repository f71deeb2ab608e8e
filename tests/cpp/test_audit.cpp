#include <isoroc/audit.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <vector>

using namespace isoroc;

namespace {

// One zone, in which class 1 is right.
struct Stream {
  std::vector<AuditRow> rows;
  std::size_t periods = 0;

  void add(double right, double wrong, double unlabelled, double chance) {
    std::size_t truth = kUnlabelled;
    for (const double n : {unlabelled, right, wrong}) {
      const PeriodRow place{periods, rows.size(), n, n, true};
      if (n > 0) rows.push_back({place, 0, truth, n, 1 / chance, 1 / chance});
      ++truth;
    }
    ++periods;
  }

  [[nodiscard]] Audit audit() const {
    return audit_of(rows, 1, std::vector<bool>(periods), true);
  }
};

WatchedRatio precision_of(double target) {
  return {{{0, 1, 1, 1, 0}, {0, 2, 0, 1, 0}}, target};
}

}  // namespace

TEST_CASE("a label is planned to stand for what the last period's did") {
  Stream stream;
  stream.add(9, 1, 90, 0.1);
  stream.add(5, 0, 5, 0.5);
  stream.add(50, 0, 50, 0.5);
  stream.add(0, 0, 100, 0);
  const Audit audit = stream.audit();
  std::vector<double> planned;
  for (const AuditSlot& slot : audit.slots) planned.push_back(slot.planned);
  // The second period is too small to speak for itself.
  CHECK(planned == std::vector<double>{1, 10, 10, 2});
  CHECK(audit.at(0, 3).unseen);
  CHECK(last_audit(audit, precision_of(0.9)).chance == 0);
}

TEST_CASE("an audit's mean evidence is 1 on the target, over every outcome") {
  const double target = GENERATE(0.6, 0.95);
  const double chance = GENERATE(0.2, 1.0);
  const std::vector<double> odds{chance * target, chance * (1 - target),
                                 1 - chance};
  double mean = 0;
  for (std::size_t outcome = 0; outcome < 27; ++outcome) {
    Stream stream;
    double likelihood = 1;
    for (const std::size_t x : {outcome % 3, outcome / 3 % 3, outcome / 9}) {
      stream.add(x == 0 ? 1 : 0, x == 1 ? 1 : 0, x == 2 ? 1 : 0, chance);
      likelihood *= odds[x];
    }
    const TargetWatch watch =
        watch_target(stream.audit(), precision_of(target));
    mean += likelihood * std::exp(watch.figures.back().evidence);
  }
  CHECK(mean == Approx(1));
}

TEST_CASE("each period's labels stand for all of its cases") {
  Stream stream;
  stream.add(8, 2, 90, 0.1);
  stream.add(50, 0, 50, 0.5);
  const TargetWatch watch = watch_target(stream.audit(), precision_of(0.9));
  CHECK(watch.figures[0].n == 10);
  CHECK(watch.figures[0].estimate == Approx(0.8));
  CHECK(watch.figures[0].effective == Approx(10));
  CHECK(watch.overall == Approx(0.9));
  CHECK(watch.checked == 2);
}
