#include "harness/geometry/walls.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

/// The shares of the way along `side` at which either floor steps.
std::vector<double> cuts_along(const Square& square, const Square& other, int side) {
  const int axis = side % 2;
  const double from_m = square.rect.corner(side)[axis];
  const double to_m = square.rect.corner(side + 1)[axis];
  std::vector<double> shares{0, 1};
  for (const Slope& floor : {square.floor, other.floor}) {
    if (floor.axis != axis) continue;
    for (const double cut_m : floor.cuts(square.rect.min[axis], square.rect.max[axis]))
      shares.push_back((cut_m - from_m) / (to_m - from_m));
  }
  std::ranges::sort(shares);
  shares.erase(std::unique(shares.begin(), shares.end()), shares.end());
  return shares;
}

/// The floor's height along `side`. A flight brings its own first riser, so it ends on its line.
HeightAt edge_height(const Square& square, int side) {
  return [&floor = square.floor, side](const Vec2& point) {
    return floor.axis == side % 2 ? floor.surface_y(point) : floor.line_y(point);
  };
}

HeightAt ceiling_height(const Square& square) {
  return [&square](const Vec2& point) { return square.ceiling.line_y(point); };
}

void build_edge(Site& site, const Square& square, const Square& other, int side) {
  const Vec2 from = square.rect.corner(side);
  const Vec2 to = square.rect.corner(side + 1);
  if (!square.side_ledge_y[side] && square.floor != other.floor)
    site.add(square, square.is_run() || other.is_run() ? "flank" : "step", side_names[side],
             make_riser(from, to, cuts_along(square, other, side), edge_height(square, side),
                        edge_height(other, side), paint::concrete));
  if (square.ceiling != other.ceiling)
    site.add(
        square, "bulkhead", side_names[side],
        make_riser(from, to, {0, 1}, ceiling_height(other), ceiling_height(square), paint::wall));
  if (square.wedge_rise_m[side] > 0)
    site.add(square, "wedge", side_names[side],
             make_wedge({from, to, square.floor.from_y, square.wedge_rise_m[side], wedge_run_m},
                        paint::floor, paint::concrete));
}

}  // namespace

void build_surfaces(Site& site, const Square& square) {
  const char* run = square.is(SquareKind::ramp) ? "ramp" : "stair";
  site.add(square, square.is_run() ? run : "floor", "",
           make_floor(square.rect, square.floor, paint::floor, paint::concrete));
  site.add(square, "ceiling", "", make_ceiling(square.rect, square.ceiling, paint::ceiling));
  for (int side = 0; side < 4; ++side) {
    if (const Square* other = site.layout.at(square.cell.beyond(side)))
      build_edge(site, square, *other, side);
  }
}

}  // namespace snag
