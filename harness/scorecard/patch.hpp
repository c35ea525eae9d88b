#pragma once

// Changes a level's own file, and nothing in it but what is asked: names, materials, colliders and
// extensions stay as their author left them.

#include "harness/core/files.hpp"
#include "harness/core/triangle.hpp"

namespace snag::scorecard {

/// A corner of a new triangle, as weights of an old one's corners.
struct Corner {
  Vec3 weights{0};

  [[nodiscard]] Vec3 on(const Triangle& old) const {
    return old[0] * weights.x + old[1] * weights.y + old[2] * weights.z;
  }
  /// The old corner that it takes its normal, colour and texture coordinates from.
  [[nodiscard]] int nearest() const {
    return std::max({0, 1, 2}, [&](int a, int b) { return weights[a] < weights[b]; });
  }
};

/// In the file's own units and axes.
struct Edit {
  std::string node;              ///< A path, as in Source::node.
  std::optional<Triangle> face;  ///< A triangle of that node; with none, the node is lifted.
  std::optional<std::array<Corner, 3>> replacement;  ///< With none, the face is removed.
  double lift = 0;              ///< The node's children, and so its collider, go with it.
  Vec2 uv_scale{1};             ///< Of a replacement's texture coordinates, about their middle.
  std::vector<Triangle> added;  ///< If any, `node` is the name of a new one that has these.
  bool bare = false;            ///< They have no material.
};

/// Writes a .glb or .obj file with `edits` made, beside copies of its material libraries. Throws
/// InputError where the file has no such face or node.
void write_patched(const Path& from, const std::vector<Edit>& edits, const Path& to);

[[nodiscard]] std::string patched_glb(const std::string& bytes, const std::vector<Edit>& edits);

/// If `corners` are those of the edit's face, starting from any of them, then what takes their
/// place: three corners, or none. A file holds the faces of a `mirrored` node wound the other way.
[[nodiscard]] std::optional<std::vector<Corner>> replacement_for(const Edit& edit,
                                                                 const Triangle& corners,
                                                                 bool mirrored);

}  // namespace snag::scorecard
