#pragma once

#include <optional>

#include "harness/level/mesh.hpp"

namespace snag {

/// The convex hull of a mesh's vertices, facing outward; of a flat mesh, one convex face. None if
/// the mesh is its own hull already, or its vertices lie on one line.
[[nodiscard]] std::optional<Mesh> convex_hull(const Mesh& mesh);

}  // namespace snag
