#include "harness/walk/floors.hpp"

namespace snag {
namespace {

// The jump of Godot's template character, which is about what most players have.
constexpr double highest_jump_m = 1.05;
constexpr double longest_leap_m = 4.5;
/// Of standing room. Less than a bathroom has, with no way in, is a hollow in a wall.
constexpr double least_room_m2 = 5;

/// Adds all that can be walked to from the level's features of one kind.
void add_floor_of(Feature::Kind kind, const Level& level, const Walkable& walkable,
                  const std::vector<Site>& sites, std::vector<bool>& played) {
  for (const Feature& feature : level.features) {
    if (feature.kind != kind) continue;
    const Vec3& place = feature.position;
    const auto stand =
        walkable.floors.nearest(on_ground(place), level.player.radius_m,
                                place.y - level.player.height_m, place.y + level.player.step_m);
    if (stand && sites[walkable.region(*stand)].is_floor())
      walkable.flood(walkable.region(*stand), played);
  }
}

/// Adds the rooms that can be seen into from floor that is played on, and so share its air.
void add_rooms_in_view(const Walkable& walkable, const std::vector<Site>& sites,
                       const RayScene& drawn, std::vector<bool>& played) {
  constexpr size_t most_eyes = 400;
  constexpr size_t most_targets = 4;
  std::vector<Stand> eyes;
  const auto add = [&](size_t id) {
    played[id] = true;
    eyes.insert(eyes.end(), walkable.regions[id].samples.begin(),
                walkable.regions[id].samples.end());
  };
  for (size_t id = 0; id < played.size(); ++id) {
    if (played[id]) add(id);
  }
  while (!eyes.empty()) {
    const auto seen = parallel_gather<size_t>(sites.size(), [&](size_t id, auto& out) {
      if (played[id] || !sites[id].is_floor() || sites[id].place != Place::room) return;
      const auto& targets = walkable.regions[id].samples;
      int sightings = 0;
      for (size_t e = 0; e < eyes.size(); e += eyes.size() / most_eyes + 1) {
        const Stand& target = targets[e % most_targets * targets.size() / most_targets];
        sightings += drawn.first_hit(ray_between(eyes[e].eye(1.5), target.eye(1.6))) ? 0 : 1;
      }
      if (sightings >= 2) out.push_back(id);  // One line may pass through a crack.
    });
    eyes.clear();
    std::ranges::for_each(seen, add);
  }
}

using Leap = std::pair<uint32_t, uint32_t>;  ///< From one region to another.

/// The leaps that end on a floor at the edge of its region, from along `way`.
void add_leaps_to(const Walkable& walkable, const RayScene& drawn, const Vec2& place,
                  const Ground::Storey& landing, const Vec2& way, double radius_m,
                  std::vector<Leap>& out) {
  constexpr double chest_m = 1.2;
  const Ground& floors = walkable.floors;
  const uint32_t to = walkable.region(landing);
  for (int n = 1; n * floors.raster.cell_m < longest_leap_m + 2 * radius_m; ++n) {
    const Vec2 there = place + way * (n * floors.raster.cell_m);
    for (const Ground::Storey& storey : floors.over(there)) {
      if (walkable.region(storey) == to) return;
      const double rise_m = landing.floor_y - storey.floor_y;
      if (rise_m > highest_jump_m || rise_m < -longest_leap_m) continue;
      const double y = std::max(landing.floor_y, storey.floor_y) + chest_m;
      if (y < std::min(storey.floor_y + storey.headroom_m, landing.floor_y + landing.headroom_m) &&
          !drawn.first_hit(ray_between(at_height(there, y), at_height(place, y))))
        out.emplace_back(walkable.region(storey), to);
      return;
    }
  }
}

/// Adds the floor that jumps lead to, by way of props if need be.
void add_floor_within_a_jump(const Level& level, const Walkable& walkable,
                             const std::vector<Site>& sites, const RayScene& drawn,
                             std::vector<bool>& played) {
  constexpr int headings = 8;
  const Ground& floors = walkable.floors;
  auto leaps = parallel_gather<Leap>(floors.raster.size(), [&](size_t cell, auto& out) {
    for (const Ground::Storey& storey : floors.in_cell(cell)) {
      const uint32_t id = walkable.region(storey);
      if (played[id] || sites[id].place == Place::solid) continue;
      for (int h = 0; h < headings; ++h)
        add_leaps_to(walkable, drawn, floors.raster.centre(cell), storey,
                     heading(2 * pi * h / headings), level.player.radius_m, out);
    }
  });
  std::ranges::sort(leaps);
  leaps.erase(std::unique(leaps.begin(), leaps.end()), leaps.end());
  std::vector<bool> visited = played;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const auto& [from, to] : leaps) {
      if (!visited[from] || visited[to]) continue;
      walkable.flood(to, visited);
      grew = true;
    }
  }
  for (size_t id = 0; id < played.size(); ++id)
    played[id] = played[id] || (visited[id] && sites[id].is_floor());
}

}  // namespace

Play find_play(const Level& level, const Walkable& walkable, const std::vector<Site>& sites,
               const Start& start, const RayScene& drawn) {
  Play play{.adjoining = start.reached};
  for (const auto kind : {Feature::Kind::start, Feature::Kind::destination})
    add_floor_of(kind, level, walkable, sites, play.adjoining);
  add_rooms_in_view(walkable, sites, drawn, play.adjoining);
  play.intended = play.adjoining;
  add_floor_of(Feature::Kind::goal, level, walkable, sites, play.intended);
  if (play.intended != play.adjoining) add_rooms_in_view(walkable, sites, drawn, play.intended);
  std::vector<bool> played = play.intended;
  play.ground = ground_of(level, walkable, played, start, drawn);
  play.has_outdoors = level.open_sky || (!level.sealed && has_outdoors(level, play.ground, drawn));
  if (play.has_outdoors) add_floor_within_a_jump(level, walkable, sites, drawn, play.adjoining);

  const std::vector<bool> so_far = played;
  for (size_t id = 0; id < sites.size(); ++id)
    played[id] = play.adjoining[id] ||
                 (start.stand && sites[id].is_floor() && sites[id].shut == Shut::plain_room &&
                  walkable.regions[id].area_m2 >= least_room_m2);
  if (played != so_far) play.ground = ground_of(level, walkable, played, start, drawn);
  play.is_all_reached = played == start.reached;
  return play;
}

}  // namespace snag
