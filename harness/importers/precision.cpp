#include "harness/importers/precision.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr double widest_level_m = 1e7;

/// How far storing `value` as a float may have moved it; nothing if it is a round number, or has
/// more digits than a float.
double float_rounding(double value) {
  const auto single = static_cast<float>(value);
  const bool is_single = single == value || std::stod(fmt::format("{}", single)) == value ||
                         fmt::format("{:.9g}", single) == fmt::format("{:.15g}", value);
  return is_single && std::remainder(value, 0.0625) != 0 ? std::abs(value) * 0x1p-24 : 0;
}

}  // namespace

Vec3 origin_of(const SceneGraph& graph, const Mat4& metres_from_file) {
  std::array<std::vector<double>, 3> centres;
  for (const SceneNode& node : graph.nodes) {
    if (!node.mesh || node.mesh->positions.empty()) continue;
    const Mat4 own = node.instances.empty() ? Mat4(1) : node.instances[node.instances.size() / 2];
    const Vec3 point =
        transformed(metres_from_file * node.file_from_node * own, node.mesh->bounds().centre());
    for (int axis = 0; axis < 3; ++axis) centres[axis].push_back(point[axis]);
  }
  Vec3 origin{0};
  for (int axis = 0; axis < 3 && !centres[0].empty(); ++axis) {
    if (!std::ranges::all_of(centres[axis],
                             [](double value) { return std::abs(value) < 1e3 * widest_level_m; }))
      throw InputError("a position is not a finite number, or is absurdly large");
    std::ranges::sort(centres[axis]);
    origin[axis] = 16 * std::round(centres[axis][centres[axis].size() / 2] / 16);
  }
  return origin;
}

void check_positions(const Part& part) {
  for (const glm::vec3& position : part.mesh.positions) {
    if (!(std::abs(position.x) + std::abs(position.y) + std::abs(position.z) < widest_level_m))
      throw InputError(fmt::format(
          "a position in '{}' is not a finite number, or is absurdly large", part.name));
  }
}

void note_vertex_rounding(const Mesh& mesh, const Mat4& level_from_mesh, Level& level) {
  const Box own = mesh.bounds();
  const double stretch = glm::length(Vec3(level_from_mesh[0]));
  if (const double far = glm::length(own.centre());
      far * stretch > 100 && far > glm::length(own.size())) {
    for (const glm::vec3& position : mesh.positions) {
      for (int axis = 0; axis < 3; ++axis)
        level.rounding_m = std::max(level.rounding_m, stretch * float_rounding(position[axis]));
      if (level.rounding_m > far * stretch * 0x1p-26) break;
    }
  }
}

void note_placing_rounding(const std::vector<SceneNode>& nodes, Level& level) {
  std::map<std::optional<size_t>, std::vector<double>> siblings;
  for (const SceneNode& node : nodes) {
    const Vec3 own = Vec3(node.file_from_node[3]);
    if (node.parent && nodes[*node.parent].file_from_node != Mat4(1)) continue;
    if (glm::length(own) * level.space.metres_per_unit > 100)
      siblings[node.parent].push_back(
          std::max({float_rounding(own.x), float_rounding(own.y), float_rounding(own.z)}));
  }
  for (auto& [parent, roundings] : siblings) {
    std::ranges::sort(roundings);
    if (roundings.size() > 2)
      level.rounding_m =
          std::max(level.rounding_m, roundings[roundings.size() / 2] * level.space.metres_per_unit);
  }
  if (level.rounding_m > 3e-4)
    level.warnings.push_back(fmt::format(
        "the file rounds positions by up to {}, so gaps under {} are taken for rounding",
        length_text(level.rounding_m), length_text(3 * level.rounding_m)));
}

}  // namespace snag
