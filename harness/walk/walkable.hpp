#pragma once

#include "harness/walk/treads.hpp"

namespace snag {

/// Every place in a level where the player can stay, whether or not it can be reached.
struct Walkable {
  /// Places that can be crossed both ways without leaving the ground: by walking, stepping,
  /// crouching, swimming, climbing a ladder or riding a lift.
  struct Region {
    double area_m2 = 0;          ///< Of its broad floor. A ledge or a rail has none.
    double footing_m2 = 0;       ///< Of all of it.
    std::vector<Stand> samples;  ///< A few, spread over its broad floor.
    bool deadly = false;
  };

  VoxelGrid grid;
  Solids solids;
  Treads treads;
  std::vector<uint32_t> region_of;  ///< For each tread.
  std::vector<Region> regions;

  /// Whether a tread is floor with room for both feet, on which an eye may rest.
  [[nodiscard]] bool is_broad(uint32_t tread) const {
    return treads.all[tread].to_edge >= 2 * grid.radius && !treads.all[tread].borne;
  }
  [[nodiscard]] double headroom_m(const Tread& tread) const {
    return (tread.ceiling - tread.y + 0.5) * grid.layer_m;
  }
  [[nodiscard]] Stand stand(uint32_t tread, size_t cell) const {
    const Tread& own = treads.all[tread];
    return {at_height(grid.raster.centre(cell), grid.y_of(own.y)), headroom_m(own)};
  }
  [[nodiscard]] Stand stand(uint32_t tread) const { return stand(tread, treads.cell_of(tread)); }

  /// Calls `visit` with each tread in some rows, and its cell.
  template <typename Visit>
  void for_each_in_rows(size_t first_row, size_t end_row, const Visit& visit) const {
    const size_t columns = grid.raster.columns;
    for (size_t cell = first_row * columns; cell < end_row * columns; ++cell) {
      for (uint32_t i = treads.first[cell]; i < treads.first[cell + 1]; ++i) visit(i, cell);
    }
  }
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for_each_in_rows(0, grid.raster.rows, visit);
  }
  /// Calls `visit` with each tread over a point, from the lowest.
  template <typename Visit>
  void for_each_over(const Vec2& point, const Visit& visit) const {
    if (const auto cell = grid.raster.index(point)) {
      for (uint32_t i = treads.first[*cell]; i < treads.first[*cell + 1]; ++i) visit(i, *cell);
    }
  }
  /// Calls `visit` with each tread from which the feet can be in `box` with no jump.
  template <typename Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    const Raster& raster = grid.raster;
    const auto cell_at = [&](const Vec3& corner) {
      return glm::ivec2(glm::clamp((on_ground(corner) - raster.origin) / raster.cell_m, Vec2(0),
                                   Vec2(raster.columns, raster.rows) - 1.0));
    };
    if (raster.size() == 0) return;
    const glm::ivec2 first = cell_at(box.min);
    const glm::ivec2 last = cell_at(box.max);
    const double low = grid.layer_of(box.min.y) + grid.climb;
    const double high = grid.layer_of(box.max.y);
    for (int row = first.y; row <= last.y; ++row) {
      const size_t start = static_cast<size_t>(row) * raster.columns;
      for (size_t cell = start + first.x; cell <= start + last.x; ++cell) {
        for (uint32_t i = treads.first[cell]; i < treads.first[cell + 1]; ++i) {
          if (treads.all[i].y <= high && treads.all[i].rise >= low) visit(i, cell);
        }
      }
    }
  }

  /// The nearest tread within `reach_m` across at which the feet can be from `low_y` to `high_y`;
  /// of those in one column, the highest.
  [[nodiscard]] std::optional<uint32_t> nearest(const Vec2& point, double reach_m, double low_y,
                                                double high_y) const;
};

/// Voxelizes the level with Recast, for `level.player`.
[[nodiscard]] Walkable find_walkable(const Level& level);

}  // namespace snag
