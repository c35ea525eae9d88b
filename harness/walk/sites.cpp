#include "harness/walk/floors.hpp"

namespace snag {
namespace {

constexpr double least_floor_m2 = 1;
/// A room may have lost a panel, which is about this much of its walls. A hollow between the
/// outsides of other rooms is open wider.
constexpr double least_shut_in_share = 0.94;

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
          enclosure >= least_shut_in_share, 2 * on_props > wanted, 2 * behind > wanted};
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
