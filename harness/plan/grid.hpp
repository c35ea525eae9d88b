#pragma once

#include <array>
#include <string>
#include <vector>

#include "harness/core/math.hpp"

namespace snag {

/// Sides of a square are 0 to 3, clockwise from above. Corner `i` is where side `i` starts.
inline const std::vector<std::string> side_names{"north", "east", "south", "west"};

constexpr int next_side(int side) { return (side + 1) % 4; }
constexpr int opposite_side(int side) { return (side + 2) % 4; }
constexpr int previous_side(int side) { return (side + 3) % 4; }

/// From the side's first corner towards its second.
inline Vec2 along_side(int side) {
  constexpr std::array<Vec2, 4> tangents{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  return tangents[side];
}
/// From the side towards the middle of its square.
inline Vec2 in_from_side(int side) { return along_side(next_side(side)); }

/// The side that leads towards +X (axis 0) or +Z (axis 1).
constexpr int forward_side(int axis) { return axis + 1; }

struct Cell {
  int column = 0;
  int row = 0;

  [[nodiscard]] Cell beyond(int side) const {
    const Vec2 in = in_from_side(side);
    return {column - static_cast<int>(in.x), row - static_cast<int>(in.y)};
  }
  [[nodiscard]] Cell past_corner(int corner) const {
    return beyond(corner).beyond(previous_side(corner));
  }
  [[nodiscard]] std::string text() const {
    return std::to_string(column) + "," + std::to_string(row);
  }
};

}  // namespace snag
