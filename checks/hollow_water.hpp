#pragma once

#include "harness/check/check.hpp"

namespace snag {

/// Each stretch of the edge of a water surface that ends in the air, more than `limit_m` above its
/// bed. None for a part that is not water.
[[nodiscard]] std::vector<Defect> bare_water_edges(const Survey& survey, const Part& part,
                                                   double limit_m);

}  // namespace snag
