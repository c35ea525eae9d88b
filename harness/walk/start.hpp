#pragma once

#include "harness/rays/ray_scene.hpp"
#include "harness/walk/walkable.hpp"

namespace snag {

/// What surrounds a point, as shares of the directions from about level upwards.
struct Enclosure {
  double fronts = 0;
  double backs = 0;  ///< Of one-sided faces: the point is inside something, or behind it.
};

[[nodiscard]] Enclosure enclosure_at(const RayScene& drawn, const Vec3& point);
/// The mean over a region, a metre above its floor.
[[nodiscard]] Enclosure enclosure_of(const RayScene& drawn, const Walkable::Region& region);

struct Start {
  enum class Origin {
    given,
    chosen,    ///< The level names no start.
    buried,    ///< Chosen, because the level's own is inside something.
    floorless  ///< Chosen, because the level's own has no floor under it.
  };

  Origin origin = Origin::chosen;
  std::optional<Stand> stand;  ///< Absent where the level has no floor to speak of.
  std::vector<bool> reached;   ///< By region.
};

/// Drops the level's start to the floor, or else picks the main interior floor.
[[nodiscard]] Start find_start(const Level& level, const Walkable& walkable, const RayScene& drawn);

/// The floor within reach of `start`, with spots as dense as on a plan.
[[nodiscard]] Ground reachable_ground(const Level& level, const Walkable& walkable,
                                      const Start& start, const RayScene& drawn);

}  // namespace snag
