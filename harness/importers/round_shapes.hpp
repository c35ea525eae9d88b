#pragma once

// The round shapes of physics engines, as facets. Each stands along Y, about the origin.

#include "harness/geometry/shapes.hpp"

namespace snag {

inline constexpr int round_facets = 16;

/// `apart_m` is between the centres of its two ends.
[[nodiscard]] inline Mesh make_capsule(double bottom_m, double top_m, double apart_m,
                                       MaterialId material) {
  std::vector<Vec2> profile;
  for (int i = -4; i <= 4; ++i) {
    if (i <= 0) profile.push_back(heading(i * pi / 8) * bottom_m - Vec2(0, apart_m / 2));
    if (i >= 0) profile.push_back(heading(i * pi / 8) * top_m + Vec2(0, apart_m / 2));
  }
  return make_lathe(profile, round_facets, material);
}

[[nodiscard]] inline Mesh make_cylinder(double bottom_m, double top_m, double height_m,
                                        MaterialId material) {
  return make_lathe(
      {{0, -height_m / 2}, {bottom_m, -height_m / 2}, {top_m, height_m / 2}, {0, height_m / 2}},
      round_facets, material);
}

}  // namespace snag
