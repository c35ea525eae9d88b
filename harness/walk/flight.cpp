#include "harness/walk/flight.hpp"

namespace snag {
namespace {

/// One who cannot jump falls as if a jump of 1 m would carry this far: at a walk.
constexpr double walking_leap_m = 1.5;

}  // namespace

Flights::Flights(const Walkable& walkable, const Player& player)
    : walkable_(walkable),
      jump_m_(player.jumps() ? player.jump_m : 1),
      leap_m_(player.jumps() ? std::max(player.leap_m, 2 * player.radius_m) : walking_leap_m) {
  const int radius = walkable.grid.radius;
  for (int z = -radius; z <= radius; ++z) {
    for (int x = -radius; x <= radius; ++x) {
      const double distance = std::hypot(x, z);
      if (distance > std::max(0.0, radius - 0.75) && distance < radius + 0.3)
        ring_.push_back(static_cast<std::ptrdiff_t>(z) * walkable.grid.raster.columns + x);
    }
  }
}

std::optional<Flights::Play> Flights::play_at(size_t cell, int feet, Girth girth) const {
  const VoxelGrid& grid = walkable_.grid;
  const auto middle = walkable_.solids.air_round(cell, feet, feet + grid.height);
  if (!middle) return std::nullopt;
  Play play{middle->floor, middle->ceiling - grid.height};
  for (size_t i = 0; girth == Girth::body && i < ring_.size(); ++i) {
    const auto air =
        walkable_.solids.air_round(cell + ring_[i], feet + grid.climb, feet + grid.height);
    if (!air) return std::nullopt;
    play = {std::max(play.lowest, air->floor - grid.climb),
            std::min(play.highest, air->ceiling - grid.height)};
  }
  return play;
}

double Flights::range_m(const Launch& launch, double rise_m) const {
  if (rise_m > launch.rise_m) return -1;
  return launch.pace * leap_m_ / 2 *
         (std::sqrt(launch.rise_m / jump_m_) + std::sqrt((launch.rise_m - rise_m) / jump_m_));
}

void Flights::fly(const Launch& launch, Girth girth,
                  const std::function<bool(const Aloft&)>& visit) const {
  constexpr double longest_slide_m = 40;
  constexpr double longest_fall = 3;  // In leaps.
  const VoxelGrid& grid = walkable_.grid;
  const Raster& raster = grid.raster;
  // In a tick the player goes one cell across.
  const double ticks_a_leap = launch.pace * leap_m_ / raster.cell_m;
  const double gravity = 8 * jump_m_ / grid.layer_m / (ticks_a_leap * ticks_a_leap);
  // Half a layer more makes up for floors that were rounded to layers.
  double climb_rate =
      launch.rise_m > 0 ? std::sqrt(2 * gravity * (launch.rise_m / grid.layer_m + 0.5)) : 0;
  double ticks_left = climb_rate / gravity + longest_fall * ticks_a_leap;
  Vec2 place = (on_ground(launch.from) - raster.origin) / raster.cell_m;
  const auto cell_at = [&](const glm::ivec2& at) {
    return static_cast<size_t>(at.y) * raster.columns + at.x;
  };
  if (!grid.holds(floor_to_int(place.x), floor_to_int(place.y))) return;
  const int ground = round_to_int(grid.layer_of(launch.from.y));
  Aloft aloft{cell_at(glm::ivec2(place)), static_cast<double>(ground), ground, 0};
  const auto start = play_at(aloft.cell, ground, Girth::thread);
  if (!start) return;
  Play play = play_at(aloft.cell, ground, girth).value_or(*start);

  aloft.lowest = play.lowest;
  if (!visit(aloft)) return;
  // Until its heel leaves the edge, the body is still borne.
  for (int borne = grid.radius + 1; ticks_left > 0 && aloft.along_m < longest_slide_m; --borne) {
    const glm::ivec2 next(place + launch.way);
    if (!grid.holds(next.x, next.y)) {
      aloft.lowest = Air::bottomless;
      aloft.is_off_the_raster = true;
      visit(aloft);
      return;
    }
    const auto ahead = play_at(cell_at(next), floor_to_int(aloft.feet), girth);
    if (ahead) {
      place += launch.way;
      play = *ahead;
      aloft = {cell_at(next), aloft.feet, play.lowest, aloft.along_m + raster.cell_m};
      if (!visit(aloft)) return;
      if (borne > 0 && play.lowest < ground - grid.climb) continue;
    }
    aloft.feet += climb_rate - gravity / 2;
    climb_rate -= gravity;
    if (aloft.feet > play.highest) {
      aloft.feet = play.highest;
      climb_rate = std::min(climb_rate, 0.0);
    }

    if (aloft.feet > play.lowest) {
      --ticks_left;
      continue;
    }
    // On what is too steep or too cramped to stand on, the player slides on.
    aloft.feet = play.lowest;
    const Treads& treads = walkable_.treads;
    bool landed = false;
    for (uint32_t i = treads.first[aloft.cell]; i < treads.first[aloft.cell + 1]; ++i)
      landed = landed || can_land(aloft, treads.all[i]);
    if (!ahead || (landed && borne <= 0)) return;
  }
}

}  // namespace snag
