#include "harness/level/ground.hpp"

namespace snag {

std::optional<Stand> Ground::nearest(const Vec2& point, double reach_m, double low_y,
                                     double high_y) const {
  std::optional<Stand> best;
  double best_m = reach_m + raster.cell_m;
  const Vec2 place = (point - raster.origin) / raster.cell_m;
  if (!(std::abs(place.x) + std::abs(place.y) < 1e9)) return best;
  const glm::ivec2 home(floor_to_int(place.x), floor_to_int(place.y));
  const auto consider = [&](int dx, int dz) {
    const glm::ivec2 cell = home + glm::ivec2(dx, dz);
    if (cell.x < 0 || cell.y < 0 || cell.x >= raster.columns || cell.y >= raster.rows) return;
    for (const Storey& storey : in_cell(static_cast<size_t>(cell.y) * raster.columns + cell.x)) {
      const Vec2 centre = raster.origin + (Vec2(cell) + 0.5) * raster.cell_m;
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
