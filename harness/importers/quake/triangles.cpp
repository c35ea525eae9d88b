#include "harness/importers/quake/triangles.hpp"

#include "harness/importers/quake/weld.hpp"

namespace snag::quake {
namespace {

using Grid = std::vector<std::vector<Vec3>>;

bool is_straight(const Vec3& from, const Vec3& by, const Vec3& to) {
  return glm::length(glm::cross(by - from, to - from)) <= 0.01 * glm::distance(from, to) &&
         glm::dot(by - from, to - by) >= 0;
}

/// Turns each row of control points into a column of points on its curves.
Grid curved_and_turned(const Grid& rows) {
  constexpr int steps_in_a_curve = 8;
  Grid columns;
  const auto add = [&](size_t first, double t) {
    auto& column = columns.emplace_back();
    for (const auto& row : rows)
      column.push_back(glm::mix(glm::mix(row[first], row[first + 1], t),
                                glm::mix(row[first + 1], row[first + 2], t), t));
  };
  add(0, 0);
  for (size_t i = 0; i + 2 < rows[0].size(); i += 2) {
    const bool is_flat = std::ranges::all_of(
        rows, [&](const auto& row) { return is_straight(row[i], row[i + 1], row[i + 2]); });
    const int steps = is_flat ? 1 : steps_in_a_curve;
    for (int step = 1; step <= steps; ++step) add(i, static_cast<double>(step) / steps);
  }
  return columns;
}

void add_triangle(const glm::uvec3& corners, MaterialId material, Mesh& mesh) {
  mesh.triangles.push_back(corners);
  if (mesh.triangle(mesh.size() - 1).has_area())
    mesh.materials.push_back(material);
  else
    mesh.triangles.pop_back();
}

}  // namespace

void add_winding(const Winding& winding, MaterialId material, Mesh& mesh) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  const auto count = static_cast<uint32_t>(winding.size());
  const auto is_bent = [&](uint32_t i) {
    return !is_straight(winding[(i + count - 1) % count], winding[i % count],
                        winding[(i + 1) % count]);
  };
  Vec3 sum{0};
  for (const Vec3& point : winding) {
    mesh.positions.emplace_back(snapped(point));
    sum += point;
  }
  // A fan needs a corner whose own two edges have no other corner on them.
  for (uint32_t hub = 0; hub < count; ++hub) {
    if (count > 3 && !(is_bent(hub + count - 1) && is_bent(hub) && is_bent(hub + 1))) continue;
    for (uint32_t i = 2; i < count; ++i)
      add_triangle(first + glm::uvec3(hub, hub + i - 1, hub + i) % count, material, mesh);
    return;
  }
  mesh.positions.emplace_back(sum / static_cast<double>(count));
  for (uint32_t i = 0; i < count; ++i)
    add_triangle(first + glm::uvec3(count, i, (i + 1) % count), material, mesh);
}

Mesh mesh_of(const Patch& patch, MaterialId material) {
  const Grid grid = curved_and_turned(curved_and_turned(patch.rows));
  const auto width = static_cast<uint32_t>(grid[0].size());
  Mesh mesh;
  for (const auto& row : grid) {
    for (const Vec3& point : row) mesh.positions.emplace_back(snapped(point));
  }
  for (uint32_t i = 0; i + width < mesh.positions.size(); ++i) {
    if ((i + 1) % width == 0) continue;
    add_triangle({i, i + width, i + width + 1}, material, mesh);
    add_triangle({i, i + width + 1, i + 1}, material, mesh);
  }
  return mesh;
}

}  // namespace snag::quake
