#include "harness/importers/polygon.hpp"

#include <numeric>

namespace snag {
namespace {

/// Twice the area of a triangle; negative if it is clockwise.
double turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The polygon as seen from its front, along the nearest axis, which keeps straight runs straight.
std::vector<Vec2> flattened(std::span<const Vec3> corners) {
  Vec3 normal{0};
  for (size_t i = 2; i < corners.size(); ++i)
    normal += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  int axis = 0;
  for (const int other : {1, 2}) {
    if (std::abs(normal[other]) > std::abs(normal[axis])) axis = other;
  }
  std::vector<Vec2> points;
  for (const Vec3& corner : corners)
    points.emplace_back(corner[(axis + 1) % 3],
                        normal[axis] < 0 ? -corner[(axis + 2) % 3] : corner[(axis + 2) % 3]);
  return points;
}

/// Along the shorter diagonal, unless only the other lies inside.
std::vector<glm::uvec3> split_quad(std::span<const Vec3> corners, const std::vector<Vec2>& p) {
  const bool even_fits = turn(p[0], p[1], p[2]) > 0 && turn(p[0], p[2], p[3]) > 0;
  const bool odd_fits = turn(p[0], p[1], p[3]) > 0 && turn(p[1], p[2], p[3]) > 0;
  const bool even_is_shorter =
      glm::distance(corners[0], corners[2]) < glm::distance(corners[1], corners[3]);
  if (even_fits == odd_fits ? even_is_shorter : even_fits) return {{0, 1, 2}, {0, 2, 3}};
  return {{0, 1, 3}, {1, 2, 3}};
}

/// Cuts off one ear after another: a corner whose triangle holds no other corner.
std::vector<glm::uvec3> clip_ears(const std::vector<Vec2>& points) {
  std::vector<unsigned> left(points.size());
  std::iota(left.begin(), left.end(), 0);
  const auto ear_at = [&](size_t i) {
    return glm::uvec3(left[(i + left.size() - 1) % left.size()], left[i % left.size()],
                      left[(i + 1) % left.size()]);
  };
  const auto turn_at = [&](size_t i) {
    const glm::uvec3 ear = ear_at(i);
    return turn(points[ear.x], points[ear.y], points[ear.z]);
  };
  // If any corner lies in an ear, then one that is not convex does.
  std::vector<Vec2> dents;
  for (size_t i = 0; i < points.size(); ++i) {
    if (turn_at(i) <= 0) dents.push_back(points[i]);
  }
  const auto is_ear = [&](size_t i) {
    const glm::uvec3 ear = ear_at(i);
    const auto &a = points[ear.x], &b = points[ear.y], &c = points[ear.z];
    return turn(a, b, c) > 0 && std::ranges::none_of(dents, [&](const Vec2& p) {
             return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                    turn(c, a, p) >= 0;
           });
  };
  std::vector<glm::uvec3> triangles;
  for (size_t at = 1; left.size() > 2;) {
    size_t tried = 0;
    size_t thinnest = at;
    for (; tried < left.size() && !is_ear(at); ++tried, at = (at + 1) % left.size()) {
      if (std::abs(turn_at(at)) < std::abs(turn_at(thinnest))) thinnest = at;
    }
    // What has no ear crosses itself or has no width; the least harm is to cut where it is
    // thinnest.
    if (tried == left.size()) at = thinnest;
    triangles.push_back(ear_at(at));
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
    at %= left.size();
  }
  return triangles;
}

}  // namespace

std::vector<glm::uvec3> triangulate(std::span<const Vec3> corners) {
  if (corners.size() == 3) return {{0, 1, 2}};
  const std::vector<Vec2> points = flattened(corners);
  return corners.size() == 4 ? split_quad(corners, points) : clip_ears(points);
}

}  // namespace snag
