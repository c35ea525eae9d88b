#pragma once

#include <optional>

#include "harness/level/mesh.hpp"

namespace snag {

/// The convex hull of a mesh's vertices, facing outward; of a flat mesh, one convex face. None if
/// the mesh is its own hull already, or its vertices lie on one line.
[[nodiscard]] std::optional<Mesh> convex_hull(const Mesh& mesh);

/// The hull of points that no faces join. That of a flat set has no front to speak of.
[[nodiscard]] Mesh hull_of_points(const std::vector<glm::vec3>& points, MaterialId material);

}  // namespace snag
