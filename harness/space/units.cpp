#include "harness/space/units.hpp"

#include <fmt/format.h>

#include "harness/space/space.hpp"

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

/// Whether the level has rooms, and even its lower ceilings are as high as a cathedral's. Walls
/// alone say nothing: a cliff, a tower or the outside of a thick shell is tall in metres too.
bool has_only_giant_rooms(const Level& level, const std::vector<Triangle>& triangles,
                          const Vec3& way_up) {
  constexpr double cathedral_m = 25;
  constexpr size_t most_tried = 2000;
  const RayScene drawn(level, [](const Face& face) { return face.part->drawn(); });
  const Space space(drawn);
  std::vector<Wall> rooms;  // Each as high as its ceiling, and as large as its floor.
  for (size_t i = 0; i < triangles.size(); i += triangles.size() / most_tried + 1) {
    const Triangle& floor = triangles[i];
    if (glm::dot(floor.area_vector(), way_up) < 1.8 * floor.area() || !floor.has_area()) continue;
    const Ray ray{floor.centre() + way_up * (1e-3 * std::sqrt(floor.area())), way_up};
    const auto ceiling = drawn.first_hit(ray);
    if (ceiling && !ceiling->behind &&
        space.burial(ray.at(ceiling->distance_m / 2)) == Space::Burial::none)
      rooms.push_back({ceiling->distance_m, floor.area()});
  }
  std::ranges::sort(rooms, {}, &Wall::height);
  return median_height(rooms, true) > cathedral_m && median_height(rooms, false) > cathedral_m / 2;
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
  const bool is_giant = height > 30 && median_height(walls, false) > 4;
  constexpr double skyscraper_m = 100;
  guess.certain =
      is_giant && (walls[walls.size() / 10].height > skyscraper_m ||
                   has_only_giant_rooms(level, triangles, guess.z_up ? Vec3(0, 0, 1) : up));
  // With no room to go by, only a level that has nothing of a person's size is doubted.
  const bool is_large = is_giant && (guess.certain || walls[walls.size() / 10].height > 4);
  const bool is_tiny = !walls.empty() && size[up_axis] < 0.2 && height < 0.1;
  if (!is_large && !is_tiny) return guess;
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

void doubt_units(Level& level, bool scale_is_given, bool up_is_given) {
  const UnitGuess guess = guess_units(level);
  const auto is_level_floor = [](const Part& part) {
    return part.kind == "floor" && part.mesh.bounds().size().y < 1e-3;
  };
  if (guess.z_up && !up_is_given && std::ranges::none_of(level.parts, is_level_floor))
    level.warnings.emplace_back("its proportions suggest that Z is up; if so, pass --up z");
  if (!guess.metres_per_unit || scale_is_given) return;
  const Vec3 size = level.drawn_bounds().size();
  const std::string doubt = fmt::format(
      "at {:.4g} by {:.4g} by {:.4g} units it does not look to be in metres; pass --scale with "
      "the metres in a unit, perhaps --scale {} (--scale 1 if it is)",
      size.x, size.y, size.z, *guess.metres_per_unit);
  if (guess.certain)
    level.wrong_units = doubt;
  else
    level.warnings.push_back(doubt);
}

}  // namespace snag
