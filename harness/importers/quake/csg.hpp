#pragma once

#include "harness/importers/quake/solid.hpp"

namespace snag::quake {

/// Fills in Facet::shown: each facet that is seen, less what is buried in another solid of its
/// model and less what coincides with a facet that outranks it. Where a corner of one piece lies on
/// an edge of another it is put into that edge too, so that pieces meet corner for corner.
///
/// Throws InputError where so many brushes overlap that it would take minutes.
void cut_away_hidden(std::vector<Solid>& solids);

/// To the nearest 1/4096 of a unit, which a float holds exactly in a map of Quake's size.
[[nodiscard]] inline Vec3 snapped(const Vec3& point) {
  return glm::round(point * 4096.0) / 4096.0 + 0.0;
}

}  // namespace snag::quake
