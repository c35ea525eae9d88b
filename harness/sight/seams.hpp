#pragma once

// How a level's faces join. Parts play no part in it, so merging or splitting meshes changes
// nothing.

#include "harness/rays/ray_scene.hpp"

namespace snag {

/// An edge that can have the void beside it: an open one, or a convex one between two faces.
struct FreeEdge {
  const Face* face;
  const Face* other;  ///< Null for an open edge.
  uint8_t corner;     ///< The edge runs from this corner of `face` to the next.
  uint8_t other_corner;
};

/// A stretch of an edge that no other face's edge runs back along, even at a T-junction. Rims run
/// as their faces wind, so together they make closed loops.
struct Rim {
  const Face* face;
  Vec3 from;
  Vec3 to;
  uint32_t from_id;  ///< The same for all rims that meet at a point.
  uint32_t to_id;
};

/// A leaf, a blade of grass or a bolt is smaller, and nothing about its edges is a fault.
inline constexpr double least_surface_m2 = 0.25;

/// Faces that join edge to edge, and agree on which side is the front.
struct Patch {
  double area_m2 = 0;
  double volume_m3 = 0;  ///< Negative where its fronts look inward; of use only if it is closed.
  double border_m = 0;
  bool closed = true;
  /// It meets a larger patch that looks the other way.
  bool contrary = false;
  /// It carries on from that patch, and does not only meet it at a corner.
  bool inlaid = false;
};

struct Seams {
  std::vector<FreeEdge> free_edges;  ///< Of structure and doors, in the scene's order.
  std::vector<Rim> rims;
  std::vector<Patch> patches;
  /// For each of the scene's faces. One that is no part of the level's fabric has an empty patch.
  std::vector<uint32_t> patch_of;
};

/// Structure and doors, and what is a prop only by guess and would be structure if it were merged.

[[nodiscard]] bool is_fabric(const Face& face);

/// Corners within `weld_m` of each other, or of an edge, are taken to meet.
[[nodiscard]] Seams find_seams(const RayScene& scene, double weld_m);

}  // namespace snag
