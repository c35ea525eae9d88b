#pragma once

#include <cstdint>
#include <vector>

#include "harness/core/triangle.hpp"

namespace snag {

using MaterialId = uint32_t;  ///< An index into Level::materials.

/// Indexed triangles, each with a material. Every vertex list is empty or as long as `positions`.
struct Mesh {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;  ///< A zero normal, or none, shades flat.
  std::vector<glm::vec2> uvs;      ///< As in glTF: v runs down the picture.
  std::vector<glm::vec3> colours;  ///< Linear; multiplies the material's.
  std::vector<glm::vec3> grain;    ///< In wood: the place in its trunk, whose axis is X.
  std::vector<glm::uvec3> triangles;
  std::vector<MaterialId> materials;
  std::vector<float> alphas;  ///< For each vertex; multiplies the material's opacity.

  [[nodiscard]] size_t size() const { return triangles.size(); }
  [[nodiscard]] Triangle triangle(size_t index) const {
    const glm::uvec3& corners = triangles[index];
    return {{positions[corners.x], positions[corners.y], positions[corners.z]}};
  }
  /// Texture coordinates of `point` in the plane of a triangle.
  [[nodiscard]] Vec2 uv_at(size_t index, const Vec3& point) const;
  [[nodiscard]] Vec3 colour_at(size_t index, const Vec3& point) const;
  [[nodiscard]] Vec3 grain_at(size_t index, const Vec3& point) const;
  [[nodiscard]] Box bounds() const;
  [[nodiscard]] double area() const;

  void append(const Mesh& other);
  /// A mirroring matrix also reverses the winding, so that fronts stay fronts.
  void transform(const Mat4& matrix);
  /// Turns every triangle to face the other way.
  void flip();
  /// The triangles for which `keep(index)` holds, without the vertices that only others use.
  [[nodiscard]] Mesh subset(const std::function<bool(size_t)>& keep) const;
};

}  // namespace snag
