#include "harness/importers/import.hpp"

namespace snag {
namespace {

struct Wall {
  double height;
  double area;
};

double median_height(const std::vector<Wall>& sorted, bool by_area) {
  double total = 0;
  for (const Wall& wall : sorted) total += by_area ? wall.area : 1;
  double sum = 0;
  for (const Wall& wall : sorted) {
    sum += by_area ? wall.area : 1;
    if (2 * sum >= total) return wall.height;
  }
  return 0;
}

}  // namespace

UnitGuess guess_units(const Level& level) {
  const size_t stride = level.drawn_triangles() / 100000 + 1;
  std::vector<Triangle> triangles;
  Vec3 facing{0};
  size_t seen = 0;
  for (const Part& part : level.parts) {
    for (size_t i = 0; i < part.mesh.size() && part.drawn(); ++i) {
      if (seen++ % stride != 0) continue;
      triangles.push_back(part.mesh.triangle(i));
      facing += glm::abs(triangles.back().area_vector());
    }
  }
  if (triangles.empty()) return {};
  // Levels are wider than they are tall, and floors are their largest faces.
  const Vec3 size = level.drawn_bounds().size();
  UnitGuess guess{.z_up = !level.space.z_up && facing.z > 1.25 * std::max(facing.x, facing.y) &&
                          size.y > 1.25 * size.z && size.x > 1.25 * size.z && size.z > 0};
  const int up_axis = guess.z_up ? 2 : 1;
  std::vector<Wall> walls;
  for (const Triangle& triangle : triangles) {
    if (std::abs(triangle.area_vector()[up_axis]) < 0.6 * triangle.area())
      walls.push_back({triangle.bounds().size()[up_axis], triangle.area()});
  }
  std::ranges::sort(walls, {}, &Wall::height);
  const double height = median_height(walls, true);
  // A sky box is tall too, but it is few triangles among many small ones.
  guess.certain = height > 30 && median_height(walls, false) > 4;
  const bool is_tiny = !walls.empty() && size[up_axis] < 0.2 && height < 0.1;
  if (!guess.certain && !is_tiny) return guess;
  // Brush editors snap to powers of two, at about 32 units to the metre.
  const auto snapped =
      std::ranges::count_if(walls, [](const Wall& wall) { return std::fmod(wall.height, 8) == 0; });
  const auto scales = is_tiny                           ? std::vector{100.0, 1000.0}
                      : 2 * snapped > std::ssize(walls) ? std::vector{0.03125}
                                                        : std::vector{0.01, 0.001};
  guess.metres_per_unit =
      level.space.metres_per_unit * *std::ranges::min_element(scales, {}, [&](double scale) {
        return std::abs(std::log(height * scale / 3));
      });
  return guess;
}

}  // namespace snag
