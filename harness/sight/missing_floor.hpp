#pragma once

#include "harness/sight/crossing.hpp"

namespace snag {

struct MissingFloor {
  double area_m2 = 0;
  std::vector<Vec3> outline;
  std::vector<Vec3> edges;  ///< The ways that the walls round it run.
};

/// No eye stands over a floor that is missing, so little of its rim is seen. This measures all the
/// roofed space with nothing under it that a leak leads into; its area is 0 if there is none.
[[nodiscard]] MissingFloor missing_floor(const Survey& survey, const Crossing& crossing);

}  // namespace snag
