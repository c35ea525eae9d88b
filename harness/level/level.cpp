#include "harness/level/level.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag {

std::optional<Feature::Kind> feature_kind(Role role) {
  using enum Feature::Kind;
  for (const auto& [own, kind] : {std::pair(Role::start, start),
                                  {Role::goal, goal},
                                  {Role::kill, kill},
                                  {Role::ladder, ladder},
                                  {Role::water, water},
                                  {Role::teleporter, teleporter},
                                  {Role::mover, mover}}) {
    if (role == own) return kind;
  }
  return std::nullopt;
}

Ray Camera::ray(const Vec2& point) const {
  const Vec3 right = glm::normalize(glm::cross(forward, top));
  const Vec3 aside = right * (point.x * aspect()) + glm::cross(right, forward) * point.y;
  if (half_height_m) return {position + aside * *half_height_m, forward};
  return {position, glm::normalize(forward + aside * std::tan(fov_y / 2))};
}

std::optional<Vec2> Camera::project(const Vec3& point) const {
  const Vec3 right = glm::normalize(glm::cross(forward, top));
  const Vec3 view = point - position;
  const double depth_m = glm::dot(view, forward);
  if (depth_m <= 0) return std::nullopt;
  return Vec2(glm::dot(view, right) / aspect(), glm::dot(view, glm::cross(right, forward))) /
         half_height_m.value_or(depth_m * std::tan(fov_y / 2));
}

Camera camera_towards(std::string caption, const Vec3& from, const Vec3& to) {
  const Vec3 forward = from == to ? Vec3(0, 0, -1) : glm::normalize(to - from);
  return {std::move(caption), from, forward, std::abs(forward.y) > 0.999 ? Vec3(0, 0, -1) : up};
}

Mat4 FileSpace::level_from_file() const {
  const double s = metres_per_unit;
  if (z_up) return {{s, 0, 0, 0}, {0, 0, -s, 0}, {0, s, 0, 0}, {-origin_m, 1}};
  return {{s, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}, {-origin_m, 1}};
}

Vec3 FileSpace::to_file(const Vec3& point) const {
  return direction_to_file(point + origin_m) / metres_per_unit;
}

Vec3 FileSpace::direction_to_file(const Vec3& direction) const {
  return z_up ? Vec3(direction.x, -direction.z, direction.y) : direction;
}

Box Level::drawn_bounds() const {
  Box box;
  for (const Part& part : parts) {
    if (part.drawn()) box.add(part.mesh.bounds());
  }
  return box;
}

size_t Level::drawn_triangles() const {
  size_t count = 0;
  for (const Part& part : parts) count += part.drawn() ? part.mesh.size() : 0;
  return count;
}

bool Level::has(Role role) const {
  return std::ranges::any_of(parts, [&](const Part& part) { return part.role == role; });
}

Footing Level::footing(const Part& part) const {
  if (const auto found = kinds.footings.find(part.kind); found != kinds.footings.end())
    return found->second;
  static const std::map<std::string, Footing> by_word{
      {"stairs", Footing::walked}, {"steps", Footing::walked},   {"staircase", Footing::walked},
      {"jamb", Footing::bare},     {"doorframe", Footing::bare}, {"curb", Footing::bare},
      {"pillar", Footing::bare},   {"column", Footing::bare}};
  const auto words = words_of(part.name);
  if (std::ranges::find(words, "wall") != words.end()) return Footing::band;
  for (const std::string& word : words) {
    if (word == "box" || word == "plane" || word == "model") continue;  // Editors name any mesh so.
    for (const auto* table : {&kinds.footings, &by_word}) {
      if (const auto found = table->find(word); found != table->end()) return found->second;
    }
  }
  return Footing::band;
}

void Level::omit(const std::string& what, const std::string& why, size_t count) {
  if (count == 0) return;
  const auto same = std::ranges::find_if(
      omissions, [&](const Omission& other) { return other.what == what && other.why == why; });
  if (same == omissions.end())
    omissions.push_back({what, why, count});
  else
    same->count += count;
}

std::string direction_text(const FileSpace& space, const Vec3& direction) {
  const Vec3 way =
      glm::round(space.direction_to_file(glm::normalize(direction)) * 100.0) / 100.0 + 0.0;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(way[axis]) == glm::length(way))
      return fmt::format("{}{}", way[axis] > 0 ? '+' : '-', "XYZ"[axis]);
  }
  return fmt::format("({}, {}, {})", way.x, way.y, way.z);
}

}  // namespace snag
