#include "harness/importers/quake/triangles.hpp"

#include "harness/importers/quake/weld.hpp"

namespace snag::quake {
namespace {

using Grid = std::vector<std::vector<Vec3>>;

constexpr size_t most_points = 1'000'000;

bool is_straight(const Vec3& from, const Vec3& by, const Vec3& to) {
  return glm::length(glm::cross(by - from, to - from)) <= 0.01 * glm::distance(from, to) &&
         glm::dot(by - from, to - by) >= 0;
}

/// A quadratic curve, halved until its chords are near it, as in the game. Its chords depend on
/// nothing else, and are those of its two halves, so patches that share a curve meet along it.
class Curve {
 public:
  Curve(const std::vector<Vec3>& row, size_t first)
      : points_{row[first], row[first + 1], row[first + 2]} {
    constexpr double near = 0.5;
    constexpr int most_chords = 64;
    const double bulge = glm::length(points_[0] - 2.0 * points_[1] + points_[2]) / 4;
    if (is_straight(points_[0], points_[1], points_[2])) return;
    for (is_bent_ = true; bulge > near * chords_ * chords_ && chords_ < most_chords;) chords_ *= 2;
  }

  [[nodiscard]] int chords() const { return chords_; }
  [[nodiscard]] Vec3 at(double t) const {
    if (!is_bent_) return exactly(t);
    const double chord = std::floor(t * chords_);
    return glm::mix(exactly(chord / chords_), exactly((chord + 1) / chords_), t * chords_ - chord);
  }

 private:
  [[nodiscard]] Vec3 exactly(double t) const {
    return glm::mix(glm::mix(points_[0], points_[1], t), glm::mix(points_[1], points_[2], t), t);
  }

  std::array<Vec3, 3> points_;
  int chords_ = 1;
  bool is_bent_ = false;
};

/// Turns each row of control points into a column of points on its curves.
Grid curved_and_turned(const Grid& rows) {
  Grid columns;
  for (size_t first = 0; first + 2 < rows[0].size(); first += 2) {
    std::vector<Curve> curves;
    for (const auto& row : rows) curves.emplace_back(row, first);
    const int steps = std::ranges::max(curves, {}, &Curve::chords).chords();
    for (int step = first == 0 ? 0 : 1; step <= steps; ++step) {
      auto& column = columns.emplace_back();
      for (const Curve& curve : curves)
        column.push_back(curve.at(static_cast<double>(step) / steps));
    }
    if (columns.size() * rows.size() > most_points)
      throw InputError("a patch is too large and too curved to be cut into triangles");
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
