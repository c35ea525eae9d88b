#pragma once

#include "harness/sight/leak.hpp"

namespace snag {

/// The narrowest place that a ray passes through.
struct Throat {
  Vec3 middle;
  double width_m;
  Vec3 along;   ///< The way that the gap runs.
  Vec3 across;  ///< From one side to the other.
  std::array<const Part*, 2> sides;
};

/// Where a leak's ray passes out of the level.
struct Crossing {
  Vec3 position;  ///< In a gap through a thick wall, at its inner end.
  Ray ray;
  double depth_m = 0;            ///< From `position` on to the gap's outer end.
  double clearance_m = 0;        ///< To the nearest face.
  std::optional<Throat> throat;  ///< Set for a thin gap.
  std::optional<Vec3> normal;    ///< Of the rock or the flipped face that stands in the hole.
  const Face* flipped = nullptr;
  const Part* rock = nullptr;
  bool meets_a_face = false;
};

[[nodiscard]] Crossing find_crossing(const Survey& survey, const Leak& leak);

}  // namespace snag
