#pragma once

#include "harness/rays/ray_scene.hpp"

namespace snag {

/// An edge that can have the void beside it: an open one, or a convex one between two faces.
struct FreeEdge {
  const Face* face;
  const Face* other;  ///< Null for an open edge.
  uint8_t corner;     ///< The edge runs from this corner of `face` to the next.
  uint8_t other_corner;
};

/// The free edges of structure and doors. Faces join where their corners are exactly equal.
[[nodiscard]] std::vector<FreeEdge> find_free_edges(const RayScene& scene);

}  // namespace snag
