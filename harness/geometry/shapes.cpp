#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

Vec2 planar_uv(const Vec3& point, const Vec3& normal) {
  const Vec3 size = glm::abs(normal);
  if (size.y >= std::max(size.x, size.z)) return on_ground(point) / tile_m;
  return Vec2(size.x > size.z ? point.z : point.x, -point.y) / tile_m;
}

}  // namespace

void add_face(Mesh& mesh, const std::vector<Vec3>& corners, MaterialId material,
              std::span<const Vec2> uvs) {
  constexpr double least_area_m2 = 1e-9;
  const auto base = static_cast<unsigned>(mesh.positions.size());
  Vec3 normal{0};
  for (unsigned i = 2; i < corners.size(); ++i) {
    const Triangle triangle{{corners[0], corners[i - 1], corners[i]}};
    if (triangle.area() < least_area_m2) continue;
    normal += triangle.area_vector();
    mesh.triangles.emplace_back(base, base + i - 1, base + i);
    mesh.materials.push_back(material);
  }
  if (normal == Vec3(0)) return;
  for (size_t i = 0; i < corners.size(); ++i) {
    mesh.positions.emplace_back(corners[i]);
    mesh.uvs.emplace_back(uvs.empty() ? planar_uv(corners[i], normal) : uvs[i]);
  }
}

Mesh make_box(const Box& box, MaterialId material) {
  Mesh mesh;
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool high : {false, true}) {
      const int u = (axis + (high ? 1 : 2)) % 3;
      const int v = 3 - axis - u;
      std::vector<Vec3> corners(4, box.min);
      for (Vec3& corner : corners) corner[axis] = high ? box.max[axis] : box.min[axis];
      corners[1][u] = corners[2][u] = box.max[u];
      corners[2][v] = corners[3][v] = box.max[v];
      add_face(mesh, corners, material);
    }
  }
  return mesh;
}

Mesh make_lathe(const std::vector<Vec2>& profile, int facets, MaterialId material) {
  Mesh mesh;
  const auto point = [&](int facet, size_t ring) {
    return at_height(heading(-2 * pi * (facet % facets) / facets) * profile[ring].x,
                     profile[ring].y);
  };
  for (size_t ring = 0; ring + 1 < profile.size(); ++ring) {
    for (int i = 0; i < facets; ++i)
      add_face(mesh,
               {point(i, ring), point(i + 1, ring), point(i + 1, ring + 1), point(i, ring + 1)},
               material);
  }
  return mesh;
}

}  // namespace snag
