#pragma once

// The round shapes of physics engines, as facets. Each stands along Y, about the origin.

#include "harness/geometry/shapes.hpp"

namespace snag {

inline constexpr int least_facets = 16;

/// Enough to stay within 5 mm of a circle, up to a radius of 4 m.
[[nodiscard]] inline int facets_for(double radius_m) {
  return std::clamp(4 * ceil_to_int(pi / 4 * std::sqrt(std::clamp(radius_m, 0.0, 9.0) / 0.01)),
                    least_facets, 64);
}

/// `apart_m` is between the centres of its two ends.
[[nodiscard]] inline Mesh make_capsule(double bottom_m, double top_m, double apart_m,
                                       MaterialId material, int facets = least_facets) {
  std::vector<Vec2> profile;
  for (int i = -facets / 4; i <= facets / 4; ++i) {
    if (i <= 0) profile.push_back(heading(2 * pi * i / facets) * bottom_m - Vec2(0, apart_m / 2));
    if (i >= 0) profile.push_back(heading(2 * pi * i / facets) * top_m + Vec2(0, apart_m / 2));
  }
  return make_lathe(profile, facets, material);
}

[[nodiscard]] inline Mesh make_cylinder(double bottom_m, double top_m, double height_m,
                                        MaterialId material, int facets = least_facets) {
  return make_lathe(
      {{0, -height_m / 2}, {bottom_m, -height_m / 2}, {top_m, height_m / 2}, {0, height_m / 2}},
      facets, material);
}

}  // namespace snag
