#pragma once

#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "harness/core/math.hpp"

namespace snag {

struct Triangle {
  std::array<Vec3, 3> corners;

  [[nodiscard]] const Vec3& operator[](int index) const { return corners[index % 3]; }
  /// Along the normal, and twice the area long.
  [[nodiscard]] Vec3 area_vector() const {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  }
  [[nodiscard]] Vec3 normal() const { return glm::normalize(area_vector()); }
  [[nodiscard]] double area() const { return glm::length(area_vector()) / 2; }
  [[nodiscard]] bool has_area() const { return area() >= 1e-14; }
  [[nodiscard]] Vec3 centre() const { return (corners[0] + corners[1] + corners[2]) / 3.0; }
  [[nodiscard]] Box bounds() const {
    return {glm::min(corners[0], glm::min(corners[1], corners[2])),
            glm::max(corners[0], glm::max(corners[1], corners[2]))};
  }
  [[nodiscard]] Triangle moved(const Vec3& by) const {
    return {{corners[0] + by, corners[1] + by, corners[2] + by}};
  }
  /// The corners' weights for `point` projected onto the plane; negative outside the triangle.
  [[nodiscard]] Vec3 weights(const Vec3& point) const;
  [[nodiscard]] Vec3 closest_to(const Vec3& point) const;
};

/// A triangle after at most five cuts: convex, and possibly empty.
class Polygon {
 public:
  explicit Polygon(const Triangle& triangle);

  /// Keeps what lies on the side of the plane through `point` that `normal` points to.
  void keep(const Vec3& point, const Vec3& normal);
  /// Keeps what lies straight above or below `triangle`, at least `margin` inside its edges.
  void keep_over(const Triangle& triangle, double margin = 0);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] const Vec3* begin() const { return points_.data(); }
  [[nodiscard]] const Vec3* end() const { return points_.data() + count_; }
  [[nodiscard]] double area() const;
  [[nodiscard]] double perimeter() const;
  [[nodiscard]] Vec3 centre() const;

 private:
  std::array<Vec3, 10> points_{};
  size_t count_ = 3;
};

[[nodiscard]] Vec3 closest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point);

/// The nearest points of the segments a0-a1 and b0-b1, in that order.
[[nodiscard]] std::pair<Vec3, Vec3> closest_between(const Vec3& a0, const Vec3& a1, const Vec3& b0,
                                                    const Vec3& b1);

/// The nearest points of two triangles, in order; the same point twice where they cross.
[[nodiscard]] std::pair<Vec3, Vec3> closest_between(const Triangle& a, const Triangle& b);

/// The lowest and highest point at which the plane dot(p, axis) = offset cuts `triangle`.
[[nodiscard]] std::optional<std::pair<Vec3, Vec3>> section(const Triangle& triangle,
                                                           const Vec3& axis, double offset);

/// Calls `visit` with the upright sections (lowest, highest point) of a steep triangle, every
/// `spacing` along it. Stations are laid from the origin, so coplanar neighbours share them.
void for_each_station(const Triangle& triangle, double spacing,
                      const std::function<void(const Vec3&, const Vec3&)>& visit);

/// Calls `visit` with points all over `triangle`, about `spacing` apart; at least one.
void for_each_sample(const Triangle& triangle, double spacing,
                     const std::function<void(const Vec3&)>& visit);

}  // namespace snag
