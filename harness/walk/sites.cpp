#include "harness/core/groups.hpp"
#include "harness/walk/floors.hpp"

namespace snag {
namespace {

constexpr double least_floor_m2 = 1;
/// A room may have lost a panel, which is about this much of its walls. A hollow between the
/// outsides of other rooms is open wider.
constexpr double least_shut_in_share = 0.94;

/// A space among the outsides of other rooms can be nearly closed too. It is told by having no one
/// floor and ceiling, and for certain by a way out between whole blocks that a player would fit.
Shut how_shut(const Walkable::Region& region, const RayScene& drawn) {
  constexpr double most_uneven_share = 0.015;
  constexpr double least_width_m = 1.2;  // Of standing room: two can pass.
  constexpr int directions = 128;
  constexpr double body_m = 0.27;
  constexpr double slack_m = 0.3;
  const Vec3 middle = region.samples[region.samples.size() / 2].eye(1);
  for (const Vec3& way : {up, -up}) {  // Bare sheets have no outsides.
    const auto face = drawn.first_hit({middle, way});
    if (face && !drawn.first_hit({face->position + way * 1e-3, way})) return Shut::plain_room;
  }
  const double floor_y = region.samples[0].position.y;
  const double ceiling_y = floor_y + region.samples[0].headroom_m;
  int ways_out = 0;
  int past_its_storey = 0;
  for (const Stand& stand : region.samples) {
    for (int i = 0; i < directions; ++i) {
      const Vec3 way = sphere_direction(i, directions);
      const Vec3 aside = perpendicular(way) * body_m;
      const Vec3 over = glm::cross(way, aside);
      const auto is_stopped = [&](const Vec3& off) {
        return drawn.first_hit({stand.eye(1) + off, way}).has_value();
      };
      if (const auto hit = drawn.first_hit({stand.eye(1), way}))
        past_its_storey +=
            hit->position.y < floor_y - slack_m || hit->position.y > ceiling_y + slack_m;
      else
        ways_out += std::ranges::none_of(std::array{aside, -aside, over, -over}, is_stopped);
    }
  }
  const int rays = directions * static_cast<int>(region.samples.size());
  const bool is_roomy =
      region.area_m2 > least_width_m * glm::length(bounds_of(region.samples).size());
  const auto is_as_high = [&](const Stand& stand) {
    return std::abs(stand.headroom_m - region.samples[0].headroom_m) < slack_m;
  };
  const bool has_a_ceiling =
      ceiling_y < drawn.bounds().max.y && std::ranges::all_of(region.samples, is_as_high);
  if (is_roomy && has_a_ceiling && past_its_storey < most_uneven_share * rays)
    return Shut::plain_room;
  return ways_out > 0 ? Shut::no : Shut::room_or_hollow;
}

Site site_of(const Walkable::Region& region, const RayScene& drawn) {
  const Space space(drawn);
  const size_t wanted = std::clamp<size_t>(std::sqrt(region.area_m2), 1, region.samples.size());
  std::array<size_t, 4> places{};
  size_t on_props = 0;
  size_t behind = 0;
  double enclosure = 0;
  for (size_t i = 0; i < wanted; ++i) {
    const Stand& stand = region.samples[(2 * i + 1) * region.samples.size() / (2 * wanted)];
    const Vec3 eye = stand.eye(1);
    Place place = space.at(eye);
    // The back of a ceiling would bear a player, but it is no floor.
    const auto floor = drawn.first_shown({stand.position + up * 0.3, -up, 0.8});
    if (!floor && place == Place::outdoors) place = Place::nothing;
    ++places[static_cast<size_t>(place)];
    on_props += floor && floor->face->part->role == Role::prop ? 1 : 0;
    behind += place == Place::solid && space.burial(eye) == Space::Burial::by_one_sided ? 1 : 0;
    enclosure += place == Place::room ? space.enclosure(eye) / static_cast<double>(wanted) : 0;
  }
  return {static_cast<Place>(std::ranges::max_element(places) - places.begin()),
          enclosure >= least_shut_in_share ? how_shut(region, drawn) : Shut::no,
          2 * on_props > wanted, 2 * behind > wanted};
}

}  // namespace

std::vector<Site> find_sites(const Walkable& walkable, const RayScene& drawn) {
  std::vector<Site> sites(walkable.regions.size());
  parallel_for(sites.size(), [&](size_t id) {
    if (walkable.regions[id].area_m2 >= least_floor_m2)
      sites[id] = site_of(walkable.regions[id], drawn);
  });
  return sites;
}

}  // namespace snag
