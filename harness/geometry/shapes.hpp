#pragma once

#include <span>

#include "harness/level/mesh.hpp"

namespace snag {

/// The side of the square that a computed texture covers.
inline constexpr double tile_m = 2.0;

/// Adds a flat, convex, counter-clockwise face. Triangles without area are left out. Without `uvs`,
/// the texture is laid along the nearest axes, so that coplanar neighbours continue each other.
void add_face(Mesh& mesh, const std::vector<Vec3>& corners, MaterialId material,
              std::span<const Vec2> uvs = {});

/// A closed box that faces outward.
[[nodiscard]] Mesh make_box(const Box& box, MaterialId material);

/// A faceted solid of revolution about Y. `profile` lists (radius, height) from the bottom up.
[[nodiscard]] Mesh make_lathe(const std::vector<Vec2>& profile, int facets, MaterialId material);

}  // namespace snag
