#include "harness/scorecard/floor.hpp"

namespace snag::scorecard {
namespace {

constexpr double pace_m = 0.25;
/// Open country is flooded in longer strides, each still walked pace by pace.
constexpr double most_cells_across = 600;
/// Keeps the grid off the round numbers where faces meet.
constexpr double grid_offset = 0.371;
/// Ground that runs on to the horizon is no play floor beyond this from a recorded place.
constexpr double range_m = 120;

int64_t key_of(const glm::ivec2& cell) { return int64_t{cell.x} * (int64_t{1} << 32) + cell.y; }

}  // namespace

Floor::Floor(const Level& level, const std::vector<Vec3>& places)
    : body_(level, Tracer::Of::body), player_(level.player) {
  Box range;
  for (const Vec3& place : places) range.add(box_around(place, range_m));
  const Vec3 size = glm::min(body_.bounds().size(), range.size());
  cell_m_ =
      pace_m * std::max(1.0, std::round(std::sqrt(size.x * size.z) / most_cells_across / pace_m));
  const auto walk_to_neighbours = [&](const Vec3& feet) {
    for (const glm::ivec2& way : {glm::ivec2(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
      const Vec2 to = (Vec2(cell_of(feet) + way) + grid_offset) * cell_m_;
      if (!range.contains(at_height(to, feet.y)) ||
          has_stand_near(at_height(to, feet.y), std::max(player_.step_m, cell_m_)))
        continue;
      if (const auto next = walk(feet, to)) add(*next);
    }
  };
  for (const Vec3& place : places) {
    const auto feet = floor_under(place + up * 0.1, standing_eye_m + 0.3);
    if (feet) walk_to_neighbours(*feet);
    if (!feet || !holds(*feet)) unsupported_.push_back(place);
  }
  for (size_t done = 0; done < stands_.size();) walk_to_neighbours(Vec3(stands_[done++]));
  // A player passes through a door, but has no eye inside its leaf or its frame.
  for (const Part& part : level.parts) {
    if (part.role != Role::door) continue;
    const Box door = part.mesh.bounds().grown(player_.radius_m / 2);
    std::erase_if(stands_,
                  [&](const Vec3& feet) { return door.contains(feet + up * standing_eye_m); });
  }
}

bool Floor::holds(const Vec3& feet) const {
  const int reach = 1 + ceil_to_int(2 * player_.radius_m / cell_m_);
  const Vec3 waist = up * (player_.height_m / 2);
  for (int x = -reach; x <= reach; ++x) {
    for (int z = -reach; z <= reach; ++z) {
      for (const Vec3& stand : in_cell(cell_of(feet) + glm::ivec2(x, z))) {
        const double away_m = glm::distance(on_ground(stand), on_ground(feet));
        if (std::abs(stand.y - feet.y) <= player_.step_m + away_m / 2 &&
            (stand == feet || !body_.first(ray_between(stand + waist, feet + waist))))
          return true;
      }
    }
  }
  return false;
}

bool Floor::has_eye_at(const Vec3& point, double lowest_m) const {
  if (!has_stand_near(point - up * standing_eye_m, standing_eye_m)) return false;
  const auto feet = floor_under(point, standing_eye_m);
  return feet && point.y - feet->y >= lowest_m && has_stand_near(*feet, player_.step_m) &&
         has_room_at(*feet);
}

glm::ivec2 Floor::cell_of(const Vec3& point) const {
  return glm::round(on_ground(point) / cell_m_ - grid_offset);
}

const std::vector<Vec3>& Floor::in_cell(const glm::ivec2& cell) const {
  static const std::vector<Vec3> none;
  const auto found = cells_.find(key_of(cell));
  return found == cells_.end() ? none : found->second;
}

bool Floor::has_stand_near(const Vec3& point, double height_m) const {
  return std::ranges::any_of(in_cell(cell_of(point)), [&](const Vec3& stand) {
    return std::abs(stand.y - point.y) <= height_m;
  });
}

std::optional<Vec3> Floor::floor_under(const Vec3& point, double depth_m) const {
  if (const auto feet = support_under(point, depth_m)) return feet;
  // A foot bridges the groove between two tiles.
  const Vec3 half_a_foot(0.1, 0, 0.1);
  const auto heel = support_under(point - half_a_foot, depth_m);
  const auto toe = heel ? support_under(point + half_a_foot, depth_m) : std::nullopt;
  if (!heel || !toe) return std::nullopt;
  return at_height(on_ground(point), std::max(heel->y, toe->y));
}

std::optional<Vec3> Floor::support_under(const Vec3& point, double depth_m) const {
  const auto bears = [&](const std::optional<Strike>& strike) {
    return strike && (!strike->behind || strike->facet->two_sided) &&
           strike->normal.y >= std::cos(player_.slope);
  };
  const auto strike = body_.first({point, -up, depth_m});
  if (!strike) return std::nullopt;
  // The underside of one thing may lie in the same plane as the top of another.
  if (!bears(strike) && !bears(body_.first({point, -up, strike->distance_m + 1e-3}, strike->facet)))
    return std::nullopt;
  return point - up * strike->distance_m;
}

bool Floor::has_room_at(const Vec3& feet) const {
  constexpr int ways = 8;
  if (body_.first({feet + up * 0.02, up, player_.height_m - 0.02})) return false;
  // Stairs and slopes rise beside the legs, so those are left out.
  for (const double height_m : {player_.step_m + player_.radius_m, standing_eye_m}) {
    for (int i = 0; i < ways; ++i) {
      if (body_.first(
              {feet + up * height_m, at_height(heading(2 * pi * i / ways), 0), player_.radius_m}))
        return false;
    }
  }
  return true;
}

std::optional<Vec3> Floor::walk(Vec3 feet, const Vec2& to) const {
  const Vec2 from = on_ground(feet);
  const int paces = std::max(1, round_to_int(glm::distance(from, to) / pace_m));
  for (int pace = 1; pace <= paces; ++pace) {
    const Vec3 knee = feet + up * (player_.step_m + 0.01);
    const Vec3 ahead = at_height(glm::mix(from, to, static_cast<double>(pace) / paces), knee.y);
    if (body_.first(ray_between(knee, ahead))) return std::nullopt;
    const auto next = floor_under(ahead, 2 * player_.step_m + 0.02);
    if (!next || !has_room_at(*next)) return std::nullopt;
    feet = *next;
  }
  return feet;
}

void Floor::add(const Vec3& feet) {
  if (has_stand_near(feet, player_.step_m)) return;
  stands_.push_back(feet);
  cells_[key_of(cell_of(feet))].push_back(feet);
}

}  // namespace snag::scorecard
