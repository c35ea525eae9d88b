#pragma once

#include "harness/geometry/floors.hpp"
#include "harness/plan/plan.hpp"

namespace snag {

/// Walls stand this far in front of their grid line, as half of a wall 0.3 m thick would.
inline constexpr double wall_inset_m = 0.15;
/// Strips of edging stand this far in front of the wall's grid line.
inline constexpr double strip_inset_m = 0.17;
/// Neighbouring floors up to this far apart make a step; any further, a ledge.
inline constexpr double highest_step_m = 0.35;
inline constexpr double kerb_height_m = 0.15;
inline constexpr double wedge_run_m = 0.5;

/// The clear width of a door in a square of this side.
inline double door_width_m(double square_m) { return std::min(1.0, square_m - 0.6); }

/// An open square of the map, with its heights settled.
struct Square {
  Cell cell;
  Source source;
  const LegendEntry* entry = nullptr;
  Rect rect{};
  Slope floor{};
  Slope ceiling{};
  int axis = 0;  ///< The way through a door, ramp or stair: 0 along X, 1 along Z.
  bool round = false;
  int outside = 0;          ///< Of a door: the side that the route from the entrance comes from,
  int latch = 0;            ///< the side that its handle is on,
  double door_shift_m = 0;  ///< and how far it stands towards its hinges, to leave room for a sign.
  std::array<double, 4> wedge_rise_m{};  ///< By side; 0 where there is no wedge.
  /// The top of the kerb along each side, and in each corner, that lies under a ledge.
  std::array<std::optional<double>, 4> side_ledge_y{};
  std::array<std::optional<double>, 4> corner_ledge_y{};

  [[nodiscard]] bool is(SquareKind kind) const { return entry->kind == kind; }
  [[nodiscard]] bool is_run() const { return is(SquareKind::ramp) || is(SquareKind::stair); }
  [[nodiscard]] bool under_ledge() const;
  /// The lowest point of the floor's line.
  [[nodiscard]] double foot_y() const;
  /// How far wedges lift the floor at `point`.
  [[nodiscard]] double wedge_m(const Vec2& point) const;
  /// The height of whatever is walked on at `point`.
  [[nodiscard]] double surface_y(const Vec2& point) const {
    return floor.surface_y(point) + wedge_m(point);
  }
};

/// The map of a plan, understood. It refers to the plan, which must outlive it.
class Layout {
 public:
  /// Throws InputError at the first square that cannot be built.
  explicit Layout(const Plan& plan);

  /// Null for rock, as is everything off the map.
  [[nodiscard]] const Square* at(Cell cell) const;
  [[nodiscard]] Cell cell_of(const Vec2& point) const;
  /// Row by row.
  [[nodiscard]] const std::vector<Square>& squares() const { return squares_; }
  [[nodiscard]] size_t index_of(const Square& square) const { return &square - squares_.data(); }
  [[nodiscard]] const Square& entrance() const { return squares_[entrance_]; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int rows() const { return rows_; }

 private:
  void read_squares();
  void settle_door(Square& square);
  void settle_run(Square& square);
  void settle_ceilings();
  void settle_edges(Square& square);
  /// How many squares' walk each square is from the entrance.
  [[nodiscard]] std::vector<double> distances() const;
  void hang_door(Square& square, const std::vector<double>& distances);

  const Plan& plan_;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<Square> squares_;
  std::vector<int> indices_;  ///< By cell; -1 for rock.
  size_t entrance_ = 0;
};

}  // namespace snag
