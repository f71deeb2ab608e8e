#include <isoroc/area.h>
#include <isoroc/hull.h>
#include <isoroc/tally_builder.h>

#include <cstdint>
#include <vector>

// For .C(): the area under the hull of scores with labels of 0 and 1.
extern "C" void hull_area(const double* scores, const std::uint8_t* is_positive,
                          const int* size, double* area) {
  using namespace isoroc;
  const Cases cases{scores, is_positive, nullptr,
                    static_cast<std::size_t>(*size), false};
  TallyBuilder builder(cases, Workers());
  std::vector<double> pos(builder.positives());
  std::vector<double> neg(builder.negatives());
  const bool whole = builder.fill({pos.data(), nullptr}, {neg.data(), nullptr});
  const Tally tally({pos.data(), nullptr, pos.size()},
                    {neg.data(), nullptr, neg.size()}, whole);
  *area = area_under(points_of(tally, hull_of(tally)));
}
