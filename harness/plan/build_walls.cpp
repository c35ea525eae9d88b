#include "harness/geometry/doorway.hpp"
#include "harness/geometry/walls.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

constexpr double reading_in_m = 0.3;
constexpr double reading_every_m = 0.125;
constexpr double level_within_m = 0.005;
constexpr double strip_point_every_m = 0.25;

/// Whether the floor along `line` stays at the square's foot, so that a painted band lies true.
bool floor_is_level(const Square& square, const std::vector<Vec2>& line) {
  const double foot_y = square.foot_y();
  for (size_t i = 0; i + 1 < line.size(); ++i) {
    const Vec2 span = line[i + 1] - line[i];
    const int readings = ceil_to_int(glm::length(span) / reading_every_m);
    for (int r = 0; r <= readings; ++r) {
      const Vec2 at_wall = line[i] + span * (static_cast<double>(r) / readings);
      // A wedge can fall away from the wall, so its foot is read too.
      for (const Vec2& point :
           {at_wall + facing_of(glm::normalize(span)) * reading_in_m, at_wall}) {
        if (std::abs(square.surface_y(point) - foot_y) > level_within_m) return false;
      }
    }
  }
  return true;
}

/// The shares of the way from `a` to `b` at which a strip has its points.
std::vector<double> strip_cuts(const Square& square, const Vec2& a, const Vec2& b, bool stepped) {
  const int axis = std::abs(b.x - a.x) > std::abs(b.y - a.y) ? 0 : 1;
  const auto [low_m, high_m] = std::minmax(a[axis], b[axis]);
  std::vector<double> cuts{low_m, high_m};
  if (stepped && square.floor.axis == axis) cuts = square.floor.cuts(low_m, high_m);
  for (int i = ceil_to_int(low_m / strip_point_every_m); i * strip_point_every_m < high_m; ++i)
    cuts.push_back(i * strip_point_every_m);
  for (double& cut : cuts) cut = (cut - a[axis]) / (b[axis] - a[axis]);
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end(), [](double x, double y) { return y - x < 1e-6; }),
             cuts.end());
  // Halve any piece that a wedge bends under.
  const auto lift_m = [&](double share) { return square.wedge_m(glm::mix(a, b, share)); };
  for (size_t i = 0; i + 1 < cuts.size();) {
    const double middle = (cuts[i] + cuts[i + 1]) / 2;
    if (std::abs(lift_m(middle) - (lift_m(cuts[i]) + lift_m(cuts[i + 1])) / 2) > 0.002)
      cuts.insert(cuts.begin() + static_cast<std::ptrdiff_t>(i) + 1, middle);
    else
      ++i;
  }
  return cuts;
}

void lay_strip(Site& site, const Square& square, const WallLine& wall, const WallLine& front) {
  const bool stepped = site.plan.stepped_edging && square.floor.steps > 0;
  const auto offsets = picture_offsets(wall.points);
  std::vector<StripPoint> points;
  for (size_t i = 0; i + 1 < front.points.size(); ++i) {
    const Vec2& a = front.points[i];
    const Vec2& b = front.points[i + 1];
    const auto cuts = strip_cuts(square, a, b, stepped);
    for (size_t c = 0; c + 1 < cuts.size(); ++c) {
      std::array<StripPoint, 2> piece{};
      for (size_t end = 0; end < 2; ++end) {
        const double share = cuts[c + end];
        const Vec2 point = glm::mix(a, b, share);
        const double floor_y = stepped
                                   ? square.surface_y(glm::mix(a, b, (cuts[c] + cuts[c + 1]) / 2))
                                   : square.floor.line_y(point) + square.wedge_m(point);
        // Under a kerb the strip stops a little short, so that the two tops never lie in one plane.
        piece[end] = {point, glm::mix(wall.points[i], wall.points[i + 1], share), floor_y,
                      std::min(floor_y + band_height_m, wall.top_y.value_or(infinity) - 0.005),
                      std::lerp(offsets[i], offsets[i + 1], share)};
      }
      if (piece[0].top_y > piece[0].floor_y && piece[1].top_y > piece[1].floor_y)
        points.insert(points.end(), piece.begin(), piece.end());
    }
  }
  site.add(square, "edging", wall.name, make_strip(points, paint::band, paint::rim), Role::edging);
}

WallSpec wall_spec(const Square& square, const std::vector<Vec2>& line, MaterialId material) {
  return {.line = line,
          .bottom_y = [&square](const Vec2& point) { return square.floor.line_y(point); },
          .top_y = [&square](const Vec2& point) { return square.ceiling.line_y(point); },
          .foot_y = square.foot_y(),
          .material = material,
          .upper_material = paint::wall};
}

/// `lines(inset_m)` gives the same lines at the wall and at the strip.
void build_lines(Site& site, const Square& square,
                 const std::function<std::vector<WallLine>(double)>& lines) {
  const auto walls = lines(wall_inset_m);
  const auto fronts = lines(strip_inset_m);
  for (size_t i = 0; i < walls.size(); ++i) {
    const bool is_ledge = walls[i].top_y.has_value();
    const bool painted = !is_ledge && floor_is_level(square, walls[i].points);
    if (!is_ledge)
      site.add(
          square, "wall", walls[i].name,
          make_wall(wall_spec(square, walls[i].points, painted ? paint::wall_band : paint::wall)));
    if (!painted) lay_strip(site, square, walls[i], fronts[i]);
  }
}

void build_doorway(Site& site, const Square& square) {
  const DoorwaySpec spec = doorway_of(site, square);
  const auto halves = [&](double inset_m) {
    return partition_lines(site.layout, square, inset_m, spec.width_m + spec.frame_m);
  };
  build_lines(site, square, halves);
  const auto lines = halves(wall_inset_m);
  Mesh lintel;
  for (size_t i = 0; i < lines.size(); i += 2) {
    WallSpec above = wall_spec(square, {lines[i].points[1], lines[i + 1].points[0]}, paint::wall);
    above.bottom_y = [&](const Vec2&) {
      return square.floor.from_y + spec.height_m + spec.frame_m / 2;
    };
    lintel.append(make_wall(above));
  }
  site.add(square, "wall", "lintel", lintel);

  const Vec2 hinges = in_from_side(square.latch);
  const Mat4 world_from_door =
      placement(at_height(square.rect.centre() + hinges * square.door_shift_m, square.floor.from_y),
                std::atan2(hinges.y, -hinges.x));
  Mesh frame = make_door_frame(spec, paint::frame);
  Mesh door = make_door(spec, paint::door, paint::metal);
  frame.transform(world_from_door);
  door.transform(world_from_door);
  site.add(square, "frame", "", frame);
  site.add(square, "door", "", door, Role::door);
}

}  // namespace

DoorwaySpec doorway_of(const Site& site, const Square& square) {
  DoorwaySpec spec{.width_m = door_width_m(site.plan.square_m), .wall_m = 2 * wall_inset_m};
  spec.height_m =
      std::min(spec.height_m, square.ceiling.from_y - square.floor.from_y - 2 * spec.frame_m);
  return spec;
}

void build_walls(Site& site, const Square& square) {
  build_lines(site, square,
              [&](double inset_m) { return rock_lines(site.layout, square, inset_m); });
  build_lines(site, square,
              [&](double inset_m) { return ledge_lines(site.layout, square, inset_m); });
  if (square.is(SquareKind::door)) build_doorway(site, square);
}

}  // namespace snag
