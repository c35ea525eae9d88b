// Tells a level that has an outdoors from a dungeon that has lost a ceiling.

#include "harness/core/groups.hpp"
#include "harness/walk/floors.hpp"

namespace snag {
namespace {

/// Less open floor than this is under a skylight, or one lost tile.
constexpr double least_yard_m2 = 30;
constexpr int headings = 16;

/// The share of level rays from the spots, at height `y`, that meet a wall or pass under a roof
/// before they leave `yard`.
double walled_share(const RayScene& drawn, const std::vector<Stand>& spots, const Box& yard,
                    double y) {
  constexpr size_t most_spots = 6;
  double walled = 0;
  double count = 0;
  for (size_t i = 0; i < spots.size(); i += spots.size() / most_spots + 1) {
    for (int h = 0; h < headings; ++h, ++count) {
      Ray ray{at_height(on_ground(spots[i].position), y),
              at_height(heading(2 * pi * (h + 0.37) / headings), 0)};
      ray.length = yard.exit_m(ray);
      walled += drawn.first_shown(ray, is_structure) ||
                        drawn.first_shown({ray.at(ray.length), up}, is_structure)
                    ? 1
                    : 0;
    }
  }
  return walled / count;
}

/// Whether one flat lid would close the sky over these spots: their walls all end at one height,
/// and whatever ceiling is left round them is at that height too.
bool lacks_only_a_lid(const RayScene& drawn, const std::vector<Stand>& open,
                      const std::vector<Stand>& roofed) {
  constexpr double stride_m = 0.25;
  constexpr double thickest_roof_m = 1.5;
  const Box floor = bounds_of(open);
  const Box yard = floor.grown(2);
  double rim_y = floor.max.y + 1;
  std::optional<double> highest_y;
  for (int i = 0; rim_y + i * stride_m < drawn.bounds().max.y && i * stride_m < 100; ++i) {
    if (walled_share(drawn, open, yard, rim_y + i * stride_m) > 0.95)
      highest_y = rim_y + i * stride_m;
  }
  if (!highest_y) return false;
  rim_y = *highest_y;
  if (walled_share(drawn, open, yard, rim_y + 2 * stride_m) > 0.5) return false;
  // A deep shaft through a ceiling was modelled. A doorway's lintel is too short to count.
  const auto under_a_deep_roof = std::ranges::count_if(roofed, [&](const Stand& spot) {
    return floor.grown(1).contains(spot.position) &&
           spot.position.y + spot.headroom_m < rim_y - thickest_roof_m;
  });
  return static_cast<double>(under_a_deep_roof) < 2 * std::sqrt(open.size());
}

}  // namespace

bool has_outdoors(const Level& level, const Ground& ground, const RayScene& drawn) {
  const Space space(drawn);
  const bool has_blockers = level.has(Role::blocker);
  std::vector<uint8_t> is_open(ground.spots.size());
  parallel_for(is_open.size(), [&](size_t i) {
    // Collision overhead, at about the height of the walls, is a ceiling that was not drawn.
    const Stand& spot = ground.spots[i];
    is_open[i] = !space.roof_over(spot.eye(1)) &&
                 (has_blockers || spot.position.y + spot.headroom_m > drawn.bounds().max.y + 0.5);
  });
  std::vector<Stand> open;
  std::vector<Stand> roofed;
  for (size_t i = 0; i < is_open.size(); ++i)
    (is_open[i] != 0 ? open : roofed).push_back(ground.spots[i]);
  if (open.empty()) return false;
  const double spot_m2 = ground.area_m2() / static_cast<double>(ground.spots.size());
  const auto area_m2 = [&](const auto& spots) {
    return spot_m2 * static_cast<double>(spots.size());
  };
  // A dungeon of two rooms is half open without one of its ceilings.
  if (open.size() > 2 * roofed.size())
    return area_m2(open) >= least_yard_m2 || !lacks_only_a_lid(drawn, open, roofed);
  return std::ranges::any_of(
      cluster_items<Stand>(open, 2 * std::sqrt(spot_m2)), [&](const std::vector<Stand>& yard) {
        return area_m2(yard) >= least_yard_m2 && !lacks_only_a_lid(drawn, yard, roofed);
      });
}

}  // namespace snag
