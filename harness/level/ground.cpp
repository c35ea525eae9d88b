#include "harness/level/ground.hpp"

namespace snag {

std::optional<Stand> Ground::nearest(const Vec2& point, double reach_m, double low_y,
                                     double high_y) const {
  std::optional<Stand> best;
  double best_m = reach_m + raster.cell_m;
  const auto consider = [&](int dx, int dz) {
    const auto cell = raster.index(point + Vec2(dx, dz) * raster.cell_m);
    if (!cell) return;
    for (const Storey& storey : in_cell(*cell)) {
      const Vec2 centre = raster.centre(*cell);
      const double distance_m = glm::distance(centre, point);
      if (storey.floor_y < low_y || storey.floor_y > high_y || distance_m >= best_m) continue;
      best_m = distance_m;
      best = {at_height(centre, storey.floor_y), storey.headroom_m};
    }
  };
  consider(0, 0);
  for (int ring = 1; (ring - 0.25) * raster.cell_m < best_m; ++ring) {
    for (int i = -ring; i < ring; ++i) {
      consider(i, -ring);
      consider(ring, i);
      consider(-i, ring);
      consider(-ring, -i);
    }
  }
  return best;
}

}  // namespace snag
