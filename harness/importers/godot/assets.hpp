#pragma once

#include "harness/importers/godot/placing.hpp"
#include "harness/importers/textures.hpp"

namespace snag::godot {

using SharedMesh = std::shared_ptr<const Mesh>;

/// Makes snag's meshes and materials of those that assets.gd lists, each once and only if asked.
class Assets {
 public:
  /// All four must outlive this. Materials and omissions go into `level`.
  Assets(const Variant& scene, const Project& project, const Placing& placing, Level& level);

  /// What a node or a GridMap's item draws; null if that is no triangles.
  [[nodiscard]] SharedMesh drawing(const Variant& drawer);
  /// One of those or, if a texture on it is laid by the world's axes, a copy with that laid anew.
  [[nodiscard]] SharedMesh as_placed(const SharedMesh& mesh, const Mat4& file_from_mesh);
  /// Null if it has no triangles. A plane is cut off `reach_m` from its origin, and a round
  /// shape has facets enough for its size once it is placed.
  [[nodiscard]] SharedMesh shape(size_t number, const Mat4& file_from_shape, double reach_m);
  [[nodiscard]] const std::string& class_of_shape(size_t number) const;

 private:
  [[nodiscard]] MaterialId material(size_t number);
  [[nodiscard]] MaterialId plain();
  [[nodiscard]] SharedTexture texture(size_t number, std::string& lost);
  void add_shader(const Variant& from, Material& material) const;

  const Variant& scene_;
  const Project& project_;
  const Placing& placing_;
  Level& level_;
  std::map<std::vector<size_t>, SharedMesh> drawings_;   ///< By the mesh, and then its materials.
  std::map<std::pair<size_t, int>, SharedMesh> shapes_;  ///< By the shape, and its facets.
  std::map<size_t, MaterialId> materials_;
  std::map<size_t, SharedTexture> textures_;
  std::map<MaterialId, const Variant*> laid_in_the_world_;
  size_t triangles_copied_ = 0;
  std::optional<MaterialId> plain_;
};

}  // namespace snag::godot
