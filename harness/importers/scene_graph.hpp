#pragma once

// What a reader makes of a file, before any convention is applied: in the file's own space.

#include "harness/importers/import.hpp"

namespace snag {

inline constexpr size_t most_triangles = 50'000'000;

struct SceneNode {
  std::string name;
  std::optional<size_t> parent;  ///< Always an earlier node.
  int line = 0;
  Mat4 file_from_node{1};
  std::shared_ptr<const Mesh> mesh;
  std::vector<Mat4> instances;           ///< If any, the mesh stands at each of these instead.
  std::shared_ptr<const Mesh> collider;  ///< A physics shape.
  std::optional<Role> role;
  std::string kind;
  std::optional<Camera> camera;
  std::optional<Light> light;
};

struct SceneGraph {
  std::vector<SceneNode> nodes;
  Level level;                 ///< Its materials, kinds, omissions and warnings.
  double vertex_rounding = 0;  ///< In file units, where text gives fewer digits than a float holds.
};

[[nodiscard]] SceneGraph read_gltf(const Path& path, const Path& project);
[[nodiscard]] SceneGraph read_obj(const Path& path, const Path& project);

/// Decodes `bytes` on first use. An image that cannot be read is a warning, and gives no texture.
[[nodiscard]] std::shared_ptr<const Texture> texture_from(std::string bytes,
                                                          const std::string& name, Level& level);

/// Makes a masked or blended material opaque if nothing in it lets any light through, as exporters
/// mark many that way.
void settle_alpha(Material& material);

}  // namespace snag
