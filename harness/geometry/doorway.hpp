#pragma once

// A doorway stands at the origin in a wall that runs along X.

#include "harness/level/mesh.hpp"

namespace snag {

/// How far a frame stands out from its wall.
inline constexpr double frame_proud_m = 0.04;

struct DoorwaySpec {
  double width_m = 1.0;  ///< Clear, between the jambs.
  double height_m = 2.1;
  double wall_m = 0.3;   ///< The wall's thickness.
  double frame_m = 0.1;  ///< The width of jambs and head. The wall should end inside them.
};

/// Two jambs and a head, proud of the wall on both sides.
[[nodiscard]] Mesh make_door_frame(const DoorwaySpec& spec, MaterialId material);

/// A closed leaf, with a handle on both faces at the +X edge.
[[nodiscard]] Mesh make_door(const DoorwaySpec& spec, MaterialId leaf, MaterialId fittings);

}  // namespace snag
