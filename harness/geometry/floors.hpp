#pragma once

// Surfaces to walk on, and ceilings. Each is made in place, so that neighbours which are given the
// same corners meet exactly.

#include <functional>

#include "harness/level/mesh.hpp"

namespace snag {

/// An axis-aligned rectangle on the ground.
struct Rect {
  Vec2 min;
  Vec2 max;

  [[nodiscard]] Vec2 centre() const { return (min + max) / 2.0; }
  /// Clockwise from above, starting at the north-west.
  [[nodiscard]] Vec2 corner(int index) const {
    index %= 4;
    return {index == 1 || index == 2 ? max.x : min.x, index >= 2 ? max.y : min.y};
  }
};

using HeightAt = std::function<double(const Vec2&)>;

/// A level floor, a ramp or a flight of steps, as heights along one axis.
struct Slope {
  int axis = 0;  ///< 0 runs along X, 1 along Z.
  double from_m = 0;
  double to_m = 1;  ///< Beyond `from_m`.
  double from_y = 0;
  double to_y = 0;
  int steps = 0;  ///< None for a ramp. A flight has a riser at its lower end, a tread at its upper.

  bool operator==(const Slope&) const = default;

  /// The ramp itself; for steps, the line through the feet of the risers.
  [[nodiscard]] double line_y(const Vec2& point) const;
  /// The surface that is walked on.
  [[nodiscard]] double surface_y(const Vec2& point) const;
  /// `low_m`, `high_m` and the risers between them, in order.
  [[nodiscard]] std::vector<double> cuts(double low_m, double high_m) const;
};

inline Slope level_at(double y) { return {.from_y = y, .to_y = y}; }

/// The piece of `slope` over `rect`, facing up: a floor, a ramp, or treads and their risers.
[[nodiscard]] Mesh make_floor(const Rect& rect, const Slope& slope, MaterialId tread,
                              MaterialId riser);

/// The piece of `slope` over `rect`, facing down.
[[nodiscard]] Mesh make_ceiling(const Rect& rect, const Slope& slope, MaterialId material);

struct WedgeSpec {
  Vec2 from;  ///< The step's edge; the wedge lies on the side that a wall from-to would face.
  Vec2 to;
  double floor_y = 0;
  double rise_m = 0.2;
  double run_m = 0.5;
};

/// The slope that smooths a step, closed at both sides.
[[nodiscard]] Mesh make_wedge(const WedgeSpec& spec, MaterialId top, MaterialId sides);

}  // namespace snag
