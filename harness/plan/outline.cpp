#include "harness/plan/outline.hpp"

#include "harness/geometry/doorway.hpp"
#include "harness/geometry/walls.hpp"

namespace snag {
namespace {

constexpr int arc_facets = 8;
constexpr int nose_facets = 4;

bool rock_beside(const Layout& layout, const Square& square, int side) {
  return layout.at(square.cell.beyond(side)) == nullptr;
}

/// How far along each of its sides a corner between two walls is rounded; 0 if it is not.
double rounding_m(const Layout& layout, const Square& square, int corner) {
  if (!square.round || !rock_beside(layout, square, corner) ||
      !rock_beside(layout, square, previous_side(corner)))
    return 0;
  const double side_m = square.rect.max.x - square.rect.min.x;
  const bool shares_a_side = rock_beside(layout, square, next_side(corner)) ||
                             rock_beside(layout, square, opposite_side(corner));
  return shares_a_side ? side_m / 2 : side_m;
}

/// The line along `side`, held back from each corner. None where nothing is left of it.
std::optional<WallLine> side_line(const Square& square, int side, double inset_m, double from_m,
                                  double to_m) {
  const Vec2 in = in_from_side(side) * inset_m;
  const Vec2 from = square.rect.corner(side) + in + along_side(side) * from_m;
  const Vec2 to = square.rect.corner(side + 1) + in - along_side(side) * to_m;
  if (glm::dot(to - from, along_side(side)) < 1e-6) return std::nullopt;
  return WallLine{side_names[side], {from, to}};
}

/// The two short faces of a corner that juts into the square from past it.
std::vector<Vec2> nose(const Square& square, int corner, double inset_m) {
  const Vec2 tip = square.rect.corner(corner);
  const Vec2 in = in_from_side(corner) * inset_m;
  const Vec2 along = along_side(corner) * inset_m;
  return {tip + in, tip + in + along, tip + along};
}

void add_named(std::vector<WallLine>& lines, WallLine line) {
  const auto alike = std::ranges::count_if(
      lines, [&](const WallLine& other) { return other.name.starts_with(line.name); });
  if (alike > 0) line.name += "-" + std::to_string(alike + 1);
  lines.push_back(std::move(line));
}

}  // namespace

bool rock_in_corner(const Layout& layout, const Square& square, int corner) {
  return rock_beside(layout, square, corner) ||
         rock_beside(layout, square, previous_side(corner)) ||
         layout.at(square.cell.past_corner(corner)) == nullptr;
}

std::vector<WallLine> rock_lines(const Layout& layout, const Square& square, double inset_m) {
  std::vector<WallLine> lines;
  const auto held_back_m = [&](int corner, int other_side) {
    return rock_beside(layout, square, other_side)
               ? std::max(inset_m, rounding_m(layout, square, corner))
               : 0;
  };
  for (int side = 0; side < 4; ++side) {
    const Vec2 corner = square.rect.corner(side);
    const Vec2 along = along_side(side);
    const Vec2 in = in_from_side(side);
    if (const double reach_m = rounding_m(layout, square, side); reach_m > 0) {
      const double radius_m = reach_m - inset_m;
      add_named(lines, {"arc", quarter_arc(corner + (along + in) * reach_m, -along * radius_m,
                                           -in * radius_m, arc_facets)});
    }
    if (rock_beside(layout, square, side)) {
      if (auto line = side_line(square, side, inset_m, held_back_m(side, previous_side(side)),
                                held_back_m(next_side(side), next_side(side))))
        lines.push_back(*line);
    } else if (!rock_beside(layout, square, previous_side(side)) &&
               rock_in_corner(layout, square, side)) {
      // The inside of a curved bend is an arc about the same centre as its outside.
      const bool curved =
          rounding_m(layout, square, opposite_side(side)) > 0 && !square.under_ledge();
      add_named(lines,
                {"corner", curved ? quarter_arc(corner, in * inset_m, along * inset_m, nose_facets)
                                  : nose(square, side, inset_m)});
    }
  }
  return lines;
}

std::vector<WallLine> ledge_lines(const Layout& layout, const Square& square, double inset_m) {
  std::vector<WallLine> lines;
  const auto filled = [&](int side) {
    return square.side_ledge_y[side] || rock_beside(layout, square, side);
  };
  const auto held_back_m = [&](int corner, int other_side) {
    return filled(other_side) || rock_in_corner(layout, square, corner) ? inset_m : 0;
  };
  for (int side = 0; side < 4; ++side) {
    if (square.side_ledge_y[side]) {
      if (auto line = side_line(square, side, inset_m, held_back_m(side, previous_side(side)),
                                held_back_m(next_side(side), next_side(side))))
        lines.push_back({"ledge-" + line->name, line->points, square.side_ledge_y[side]});
    } else if (square.corner_ledge_y[side] && !filled(previous_side(side)) &&
               !rock_in_corner(layout, square, side)) {
      add_named(lines, {"ledge-corner", nose(square, side, inset_m), square.corner_ledge_y[side]});
    }
  }
  return lines;
}

std::vector<WallLine> partition_lines(const Layout& layout, const Square& square, double inset_m,
                                      double gap_m) {
  std::vector<WallLine> lines;
  if (!square.is(SquareKind::door)) return lines;
  for (const int side : {forward_side(square.axis), opposite_side(forward_side(square.axis))}) {
    // This face looks towards `side`.
    const Vec2 middle = square.rect.centre() - in_from_side(side) * inset_m;
    const Vec2 along = -along_side(side);
    const auto reach_m = [&](int flank) {
      return (square.rect.max.x - square.rect.min.x) / 2 -
             (rock_beside(layout, square, flank) ? inset_m : 0);
    };
    const std::string name = "door-" + side_names[side];
    const Vec2 doorway = middle + in_from_side(square.latch) * square.door_shift_m;
    lines.push_back({name + "-left",
                     {middle - along * reach_m(next_side(side)), doorway - along * (gap_m / 2)}});
    lines.push_back(
        {name + "-right",
         {doorway + along * (gap_m / 2), middle + along * reach_m(previous_side(side))}});
  }
  return lines;
}

std::vector<WallLine> barrier_lines(const Layout& layout, const Square& square, double inset_m) {
  auto lines = rock_lines(layout, square, inset_m);
  for (const auto& more : {ledge_lines(layout, square, inset_m),
                           partition_lines(layout, square, inset_m + frame_proud_m, 0)})
    lines.insert(lines.end(), more.begin(), more.end());
  return lines;
}

bool is_behind(const std::vector<WallLine>& barriers, const Vec2& point) {
  // The nearest barrier decides. Where two meet at the nearest point, the one faced more squarely.
  double nearest_m = infinity;
  double in_front_m = 0;
  for (const WallLine& line : barriers) {
    for (size_t i = 0; i + 1 < line.points.size(); ++i) {
      const Vec2& a = line.points[i];
      const Vec2& b = line.points[i + 1];
      const Vec3 here = at_height(point, 0);
      const double off_m = glm::dot(point - a, facing_of(glm::normalize(b - a)));
      const double distance_m =
          glm::distance(here, closest_on_segment(at_height(a, 0), at_height(b, 0), here)) -
          1e-6 * std::abs(off_m);
      if (distance_m >= nearest_m) continue;
      nearest_m = distance_m;
      in_front_m = off_m;
    }
  }
  return in_front_m < 0;
}

}  // namespace snag
