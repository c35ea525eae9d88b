#pragma once

#include "harness/plan/layout.hpp"

namespace snag {

/// One stretch of a square's boundary, facing into the square.
struct WallLine {
  std::string name;  ///< "north", "arc", "corner", "front"...: unique within the square.
  std::vector<Vec2> points;
  std::optional<double> top_y;  ///< Set for the face of a ledge.
};

/// The walls that stand in `square`, `inset_m` in front of their grid lines. Two insets give the
/// same lines with the same number of points.
[[nodiscard]] std::vector<WallLine> rock_lines(const Layout& layout, const Square& square,
                                               double inset_m);

/// Likewise, the feet of the ledges that look down on `square`.
[[nodiscard]] std::vector<WallLine> ledge_lines(const Layout& layout, const Square& square,
                                                double inset_m);

/// Likewise, the wall across a door's square, on either side of an opening `gap_m` wide.
[[nodiscard]] std::vector<WallLine> partition_lines(const Layout& layout, const Square& square,
                                                    double inset_m, double gap_m);

/// Every line in `square` that a player or a prop must stay in front of, the door included.
[[nodiscard]] std::vector<WallLine> barrier_lines(const Layout& layout, const Square& square,
                                                  double inset_m);

/// Whether a wall, ledge or door fills `point`, which lies in the square that `barriers` bound.
[[nodiscard]] bool is_behind(const std::vector<WallLine>& barriers, const Vec2& point);

/// Whether rock fills a corner of `square`, from either side of it or from past it.
[[nodiscard]] bool rock_in_corner(const Layout& layout, const Square& square, int corner);

}  // namespace snag
