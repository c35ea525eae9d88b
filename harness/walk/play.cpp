#include "harness/walk/floors.hpp"

namespace snag {
namespace {

/// Of standing room. Less than a bathroom has, with no way in, is a hollow in a wall.
constexpr double least_room_m2 = 5;

/// Adds the floor that each of the level's features of one kind stands on.
void add_floor_of(Feature::Kind kind, const Level& level, const Walkable& walkable,
                  const std::vector<Site>& sites, std::vector<bool>& played) {
  for (const Feature& feature : level.features) {
    if (feature.kind != kind) continue;
    const Vec3& place = feature.position;
    const auto tread =
        walkable.nearest(on_ground(place), level.player.radius_m, place.y - level.player.height_m,
                         place.y + level.player.step_m);
    if (tread && sites[walkable.region_of[*tread]].is_floor())
      played[walkable.region_of[*tread]] = true;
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
      if (played[id] || walkable.regions[id].deadly || !sites[id].is_floor() ||
          sites[id].place != Place::room)
        return;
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

}  // namespace

Play find_play(const Level& level, const Walkable& walkable, const std::vector<Site>& sites,
               const Start& start, const std::vector<bool>& reached, const RayScene& drawn) {
  Play play{.adjoining = reached};
  add_floor_of(Feature::Kind::destination, level, walkable, sites, play.adjoining);
  add_rooms_in_view(walkable, sites, drawn, play.adjoining);
  play.intended = play.adjoining;
  add_floor_of(Feature::Kind::goal, level, walkable, sites, play.intended);
  if (play.intended != play.adjoining) add_rooms_in_view(walkable, sites, drawn, play.intended);
  std::vector<bool> played = play.intended;
  play.ground = ground_of(level, walkable, played, start, drawn);
  play.has_outdoors = level.open_sky || (!level.sealed && has_outdoors(level, play.ground, drawn));

  const std::vector<bool> so_far = played;
  for (size_t id = 0; id < sites.size(); ++id)
    played[id] =
        play.adjoining[id] ||
        (start.stand && !walkable.regions[id].deadly && sites[id].is_floor() &&
         sites[id].shut == Shut::plain_room && walkable.regions[id].area_m2 >= least_room_m2);
  if (played != so_far) play.ground = ground_of(level, walkable, played, start, drawn);
  play.played = std::move(played);
  return play;
}

}  // namespace snag
