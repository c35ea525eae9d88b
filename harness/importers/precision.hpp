#pragma once

// Parts are held as floats. These keep a level near the origin, and say how exact it was before.

#include "harness/importers/scene_graph.hpp"

namespace snag {

/// The middle of most of the level, to the nearest 16 m, so that a level near the origin stays put.
[[nodiscard]] Vec3 origin_of(const SceneGraph& graph, const Mat4& metres_from_file);

/// Throws InputError for a position that is not finite, or is absurdly far out.
void check_positions(const Part& part);

/// Raises Level::rounding_m for a mesh whose vertices lie far from its own origin.
void note_vertex_rounding(const Mesh& mesh, const Mat4& level_from_mesh, Level& level);

/// Raises it for pieces placed one by one, far from the origin, in single precision, which cannot
/// meet exactly. Then warns if it is large.
void note_placing_rounding(const std::vector<SceneNode>& nodes, Level& level);

}  // namespace snag
