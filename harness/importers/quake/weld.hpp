#pragma once

#include "harness/importers/quake/budget.hpp"
#include "harness/importers/quake/solid.hpp"

namespace snag::quake {

/// Makes the shown pieces of each model meet corner for corner: they are snapped, and a corner that
/// lies on the edge of another piece is put into that edge too.
void weld(std::vector<Solid>& solids, Budget& budget);

/// To the nearest 1/4096 of a unit, which a float holds exactly in a map of Quake's size.
[[nodiscard]] inline Vec3 snapped(const Vec3& point) {
  return glm::round(point * 4096.0) / 4096.0 + 0.0;
}

}  // namespace snag::quake
