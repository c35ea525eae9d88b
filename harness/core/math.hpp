#pragma once

// Metres and radians; right-handed, Y up, counter-clockwise front faces.

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <limits>
#include <numbers>

namespace snag {

using Vec2 = glm::dvec2;  ///< On the ground, `x` is world X and `y` is world Z.
using Vec3 = glm::dvec3;
using Mat4 = glm::dmat4;

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr Vec3 up{0, 1, 0};

constexpr double radians(double angle_degrees) { return angle_degrees * pi / 180; }
constexpr double degrees(double angle_radians) { return angle_radians * 180 / pi; }

inline Vec2 on_ground(const Vec3& point) { return {point.x, point.z}; }
inline Vec3 at_height(const Vec2& ground, double y) { return {ground.x, y, ground.y}; }

/// The way a wall faces when it is laid along `tangent`: laid towards +X, it faces +Z.
inline Vec2 facing_of(const Vec2& tangent) { return {-tangent.y, tangent.x}; }

/// The unit vector on the ground at `angle` from +X towards +Z.
inline Vec2 heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

inline int floor_to_int(double value) { return static_cast<int>(std::floor(value)); }
inline int ceil_to_int(double value) { return static_cast<int>(std::ceil(value)); }
inline int round_to_int(double value) { return static_cast<int>(std::lround(value)); }

/// Some unit vector at right angles to the unit vector `axis`; horizontal where it can be.
inline Vec3 perpendicular(const Vec3& axis) {
  return glm::normalize(glm::cross(std::abs(axis.y) < 0.9 ? up : Vec3(0, 0, 1), axis));
}

/// What is left of `vector` without its share along the unit vector `axis`.
inline Vec3 without(const Vec3& vector, const Vec3& axis) {
  return vector - axis * glm::dot(vector, axis);
}

/// One of `count` directions spread evenly over the sphere, from the top down.
inline Vec3 sphere_direction(int index, int count) {
  const double y = 1 - (2 * index + 1.0) / count;
  return at_height(heading(index * pi * (3 - std::sqrt(5.0))) * std::sqrt(1 - y * y), y);
}

inline Vec3 transformed(const Mat4& matrix, const Vec3& point) {
  return matrix * glm::dvec4(point, 1);
}

/// Turns by `yaw` about Y (counter-clockwise from above), then moves to `position`.
inline Mat4 placement(const Vec3& position, double yaw = 0) {
  const double c = std::cos(yaw);
  const double s = std::sin(yaw);
  return {{c, 0, -s, 0}, {0, 1, 0, 0}, {s, 0, c, 0}, {position, 1}};
}

struct Ray {
  Vec3 origin{0};
  Vec3 direction{0, 0, -1};  ///< Unit length.
  double length = infinity;

  [[nodiscard]] Vec3 at(double distance) const { return origin + direction * distance; }
};

/// The ray that starts at `from` and ends at `to`, which must differ.
inline Ray ray_between(const Vec3& from, const Vec3& to) {
  const double length = glm::distance(from, to);
  return {from, (to - from) / length, length};
}

/// An axis-aligned box; empty until something is added.
struct Box {
  Vec3 min{infinity};
  Vec3 max{-infinity};

  void add(const Vec3& point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  void add(const Box& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] Vec3 centre() const { return (min + max) / 2.0; }
  [[nodiscard]] Vec3 size() const { return max - min; }
  [[nodiscard]] Box grown(double by) const { return {min - by, max + by}; }
  [[nodiscard]] bool overlaps(const Box& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
           other.min.y <= max.y && min.z <= other.max.z && other.min.z <= max.z;
  }
  /// How far a ray goes before it is past the box for good.
  [[nodiscard]] double exit_m(const Ray& ray) const {
    double distance_m = infinity;
    for (int axis = 0; axis < 3; ++axis) {
      if (ray.direction[axis] != 0)
        distance_m =
            std::min(distance_m, ((ray.direction[axis] > 0 ? max : min)[axis] - ray.origin[axis]) /
                                     ray.direction[axis]);
    }
    return std::max(0.0, distance_m);
  }
  [[nodiscard]] bool contains(const Vec3& point) const { return overlaps({point, point}); }
};

inline Box transformed(const Mat4& matrix, const Box& box) {
  Box result;
  for (unsigned i = 0; i < 8 && !box.empty(); ++i)
    result.add(
        transformed(matrix, glm::mix(box.min, box.max, Vec3(i & 1U, i >> 1U & 1U, i >> 2U))));
  return result;
}

inline Box box_around(const Vec3& point, double radius) { return {point - radius, point + radius}; }

}  // namespace snag
