#pragma once

// A brush as a convex solid with corners.

#include <optional>

#include "harness/importers/quake/box_tree.hpp"
#include "harness/importers/quake/surfaces.hpp"

namespace snag::quake {

/// A convex polygon, counter-clockwise from its front. It is empty if it has no width.
using Winding = std::vector<Vec3>;

struct Plane {
  Vec3 normal{0};
  double offset = 0;

  [[nodiscard]] double height_of(const Vec3& point) const {
    return glm::dot(normal, point) - offset;
  }
  Plane operator-() const { return {-normal, -offset}; }
  bool operator==(const Plane&) const = default;
};

/// Makes planes that differ only by rounding the very same, either way round. Whether two faces
/// coincide is then never a matter of tolerance, on which the two could disagree.
class PlaneTable {
 public:
  /// None for points in a line.
  [[nodiscard]] std::optional<Plane> through(const std::array<Vec3, 3>& points);

 private:
  std::multimap<double, Plane> planes_;
};

struct Facet {
  const Side* side;
  Plane plane;
  Look look;
  Winding whole;
  std::vector<Winding> shown;  ///< What a compiler leaves of it.
};

struct Solid {
  const Brush* brush;
  size_t entity;
  size_t model;  ///< The entity that it is compiled into: only solids of one model cut each other.
  Contents contents = Contents::solid;
  bool is_ladder = false;
  bool is_detail = false;     ///< It does not seal the map.
  std::vector<Facet> facets;  ///< None for a brush that encloses nothing, or is not closed.
  Box bounds;
};

/// Fills in the contents, the whole facets and the bounds.
void shape(Solid& solid, Dialect dialect, PlaneTable& planes);

/// What lies behind `plane`. The two sides of a plane are cut at the very same points.
[[nodiscard]] Winding behind(Winding winding, const Plane& plane);

/// A square in the plane, round the point that is nearest `centre`.
[[nodiscard]] Winding square_on(const Plane& plane, const Vec3& centre, double half);

[[nodiscard]] Box bounds_of(const Winding& winding);
[[nodiscard]] double area_of(const Winding& winding);
/// About how wide it is, across its length.
[[nodiscard]] double width_of(const Winding& winding);

[[nodiscard]] BoxTree tree_of(const std::vector<Solid>& solids);

}  // namespace snag::quake
