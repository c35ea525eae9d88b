#include "harness/parts/shapes.hpp"

#include <numeric>

#include "harness/core/text.hpp"
#include "harness/parts/parts.hpp"

namespace snag {
namespace {

constexpr double tallest_furniture_m = 2.3;  // It must go under a ceiling.
constexpr double widest_furniture_m = 4.5;   // Corner to corner.

}  // namespace

Shape::Shape(const Mesh& mesh) : bounds(mesh.bounds()) {
  constexpr size_t few = 12;
  for (const glm::vec3& position : mesh.positions)
    across_m =
        std::max(across_m, 2 * glm::distance(on_ground(position), on_ground(bounds.centre())));
  std::vector<double> areas(mesh.size());
  for (size_t i = 0; i < mesh.size(); ++i) areas[i] = mesh.triangle(i).area();
  const double area_m2 = std::accumulate(areas.begin(), areas.end(), 1e-12);
  widest.resize(mesh.size());
  std::iota(widest.begin(), widest.end(), 0);
  std::erase_if(widest, [&](size_t i) { return !mesh.triangle(i).has_area(); });
  const size_t kept = std::min(few, widest.size());
  std::ranges::partial_sort(widest, widest.begin() + static_cast<std::ptrdiff_t>(kept), {},
                            [&](size_t i) { return std::pair(-std::round(areas[i] * 1e6), i); });
  widest.resize(kept);

  std::vector<std::pair<Vec3, double>> ways;
  ways.reserve(kept);
  for (const size_t i : widest) ways.emplace_back(mesh.triangle(i).normal(), 0);
  for (size_t i = 0; i < mesh.size(); ++i) {
    if (!mesh.triangle(i).has_area()) continue;
    const Vec3 normal = mesh.triangle(i).normal();
    const double share = areas[i] / area_m2;
    sloping_share += std::abs(normal.y) > 0.05 && std::abs(normal.y) < 0.995 ? share : 0;
    const bool is_high = mesh.triangle(i).centre().y > bounds.max.y - bounds.size().y / 5;
    lid_share += normal.y > 0.9999 && is_high ? share : 0;
    for (auto& [way, sum] : ways) {
      sum += std::abs(glm::dot(way, normal)) > 0.995 ? share : 0;
      one_way_share = std::max(one_way_share, sum);
    }
  }
}

bool is_furniture_sized(const Box& bounds) {
  return bounds.size().y <= tallest_furniture_m &&
         std::max(bounds.size().x, bounds.size().z) <= widest_furniture_m;
}

bool is_plain(const Mesh& mesh) {
  constexpr size_t triangles_in_a_bevelled_box = 44;
  if (mesh.size() <= triangles_in_a_bevelled_box) return true;
  // A cylinder or a ball is convex, however finely it is cut.
  constexpr size_t most_tried = 24;
  const double slack_m = glm::length(mesh.bounds().size()) / 200;
  for (size_t i = 0; i < mesh.size(); i += mesh.size() / most_tried + 1) {
    const Triangle triangle = mesh.triangle(i);
    if (!triangle.has_area()) continue;
    const Vec3 normal = triangle.normal();
    for (const Vec3 position : mesh.positions) {
      if (glm::dot(position - triangle[0], normal) > slack_m) return false;
    }
  }
  return true;
}

AssetKey asset_key(const Mesh& mesh, const std::string& name) {
  // Boxes are all alike, so only their names can tell a crate from a platform.
  return {mesh.size(),
          {mesh.materials.begin(), mesh.materials.end()},
          mesh.size() > triangles_in_a_box ? "" : words_of(name + " x").front()};
}

bool Shape::is_furniture_sized() const {
  return bounds.size().y <= tallest_furniture_m && across_m <= widest_furniture_m;
}

bool Shape::is_natural() const {
  constexpr double widest_crown_m = 16;
  constexpr double tallest_tree_m = 40;
  // A box, however it leans, has a third of its area or more along one of its axes.
  return across_m <= widest_crown_m && bounds.size().y <= tallest_tree_m && one_way_share < 0.32 &&
         sloping_share > 0.4;
}

bool Shape::is_sheet_or_slab() const {
  constexpr double least_platform_m = 1;
  return one_way_share > 0.95 || (across_m > least_platform_m && bounds.size().y < 0.2 * across_m);
}

}  // namespace snag
