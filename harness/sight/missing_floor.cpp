#include "harness/sight/missing_floor.hpp"

#include <set>

namespace snag {

MissingFloor missing_floor(const Survey& survey, const Crossing& crossing) {
  constexpr double cell_m = 0.1;
  constexpr size_t most_cells = 40000;
  const RayScene& sight = survey.sight();
  const Vec3 start =
      at_height(on_ground(crossing.position + crossing.ray.direction * 0.3), crossing.ray.origin.y);
  const auto is_bottomless = [&](const Vec3& point) {
    const auto roof = sight.first_hit({point, up});
    return roof && roof->shows() && !sight.first_hit({point, -up});
  };
  if (crossing.ray.direction.y >= 0 || !is_bottomless(start) ||
      sight.first_hit(ray_between(crossing.ray.origin, start)))
    return {};

  MissingFloor floor;
  std::vector<double> feet_y;
  std::set<std::pair<int, int>> seen{{0, 0}};
  for (std::vector<std::pair<int, int>> pending{{0, 0}}; !pending.empty();) {
    if (seen.size() > most_cells) return {};
    const auto [x, z] = pending.back();
    pending.pop_back();
    for (const auto& [dx, dz] : {std::pair{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
      const Ray stride{start + Vec3(x, 0, z) * cell_m, Vec3(dx, 0, dz), cell_m};
      if (const auto wall = sight.first_hit(stride)) {
        floor.outline.push_back(wall->position);
        if (!is_steep(wall->normal)) continue;
        floor.edges.push_back(glm::cross(wall->normal, up));
        feet_y.push_back(wall->face->triangle().bounds().min.y);
      } else if (!is_bottomless(stride.at(cell_m))) {
        floor.outline.push_back(stride.at(cell_m / 2));
      } else if (seen.emplace(x + dx, z + dz).second) {
        pending.emplace_back(x + dx, z + dz);
      }
    }
  }
  if (feet_y.empty()) return {};
  std::ranges::sort(feet_y);
  for (Vec3& point : floor.outline) point.y = std::max(feet_y[feet_y.size() / 2], start.y - 2);
  floor.area_m2 = static_cast<double>(seen.size()) * cell_m * cell_m;
  return floor;
}

}  // namespace snag
