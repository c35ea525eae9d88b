#include "harness/level/mesh.hpp"

#include <glm/matrix.hpp>

namespace snag {
namespace {

template <typename T>
void append_list(std::vector<T>& to, size_t to_count, const std::vector<T>& from, size_t from_count,
                 const T& absent) {
  if (to.empty() && from.empty()) return;
  to.resize(to_count, absent);
  to.insert(to.end(), from.begin(), from.end());
  to.resize(to_count + from_count, absent);
}

template <typename Result, typename T>
Result interpolate(const std::vector<T>& values, const glm::uvec3& corners, const Vec3& weights) {
  return Result(values[corners.x]) * weights.x + Result(values[corners.y]) * weights.y +
         Result(values[corners.z]) * weights.z;
}

}  // namespace

Vec2 Mesh::uv_at(size_t index, const Vec3& point) const {
  if (uvs.empty()) return Vec2(0);
  return interpolate<Vec2>(uvs, triangles[index], triangle(index).weights(point));
}

Vec3 Mesh::colour_at(size_t index, const Vec3& point) const {
  if (colours.empty()) return Vec3(1);
  return interpolate<Vec3>(colours, triangles[index], triangle(index).weights(point));
}

Vec3 Mesh::grain_at(size_t index, const Vec3& point) const {
  if (grain.empty()) return Vec3(0);
  return interpolate<Vec3>(grain, triangles[index], triangle(index).weights(point));
}

Box Mesh::bounds() const {
  Box box;
  for (const glm::vec3& position : positions) box.add(position);
  return box;
}

double Mesh::area() const {
  double sum = 0;
  for (size_t i = 0; i < size(); ++i) sum += triangle(i).area();
  return sum;
}

void Mesh::append(const Mesh& other) {
  const size_t base = positions.size();
  const size_t added = other.positions.size();
  append_list(normals, base, other.normals, added, glm::vec3(0));
  append_list(uvs, base, other.uvs, added, glm::vec2(0));
  append_list(colours, base, other.colours, added, glm::vec3(1));
  append_list(grain, base, other.grain, added, glm::vec3(0));
  append_list(alphas, base, other.alphas, added, 1.0F);
  positions.insert(positions.end(), other.positions.begin(), other.positions.end());
  for (const glm::uvec3& corners : other.triangles)
    triangles.push_back(corners + static_cast<unsigned>(base));
  materials.insert(materials.end(), other.materials.begin(), other.materials.end());
}

void Mesh::transform(const Mat4& matrix) {
  for (glm::vec3& position : positions) position = transformed(matrix, position);
  const glm::dmat3 linear(matrix);
  const glm::dmat3 for_normals = glm::transpose(glm::inverse(linear));
  for (glm::vec3& normal : normals) {
    const Vec3 turned = for_normals * Vec3(normal);
    const double length = glm::length(turned);
    normal = length > 0 && std::isfinite(length) ? turned / length : Vec3(0);
  }
  if (glm::determinant(linear) < 0) {
    for (glm::uvec3& corners : triangles) std::swap(corners.y, corners.z);
  }
}

void Mesh::flip() {
  for (glm::uvec3& corners : triangles) std::swap(corners.y, corners.z);
  for (glm::vec3& normal : normals) normal = -normal;
}

Mesh Mesh::subset(const std::function<bool(size_t)>& keep) const {
  constexpr unsigned unused = ~0U;
  Mesh result;
  std::vector<unsigned> renumbered(positions.size(), unused);
  const auto vertex = [&](unsigned old) {
    if (renumbered[old] == unused) {
      renumbered[old] = result.positions.size();
      result.positions.push_back(positions[old]);
      if (!normals.empty()) result.normals.push_back(normals[old]);
      if (!uvs.empty()) result.uvs.push_back(uvs[old]);
      if (!grain.empty()) result.grain.push_back(grain[old]);
      if (!colours.empty()) result.colours.push_back(colours[old]);
      if (!alphas.empty()) result.alphas.push_back(alphas[old]);
    }
    return renumbered[old];
  };
  for (size_t i = 0; i < size(); ++i) {
    if (!keep(i)) continue;
    const glm::uvec3 corners{vertex(triangles[i].x), vertex(triangles[i].y),
                             vertex(triangles[i].z)};
    result.triangles.push_back(corners);
    result.materials.push_back(materials[i]);
  }
  return result;
}

}  // namespace snag
