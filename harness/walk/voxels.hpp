#pragma once

// What stops a player, as columns of voxels. This is Recast's adapter.

#include "harness/level/level.hpp"

namespace snag {

/// The voxels that a level is cut into, and the player's size in them.
struct VoxelGrid {
  VoxelGrid() = default;
  VoxelGrid(const Player& player, const Box& bounds);

  /// The height of a floor whose voxels end at `layer`.
  [[nodiscard]] double y_of(double layer) const { return low_y + (layer - 0.5) * layer_m; }
  [[nodiscard]] double layer_of(double y) const { return (y - low_y) / layer_m + 0.5; }
  /// From a cell to the next in each of four ways, which turn from +X towards +Z.
  [[nodiscard]] size_t beside(size_t cell, int way) const {
    const size_t stride = way % 2 == 0 ? 1 : raster.columns;
    return way % 4 < 2 ? cell + stride : cell - stride;
  }
  /// Whether a player there lies wholly on the raster.
  [[nodiscard]] bool holds(int column, int row) const {
    return column > radius && row > radius && column < raster.columns - 1 - radius &&
           row < raster.rows - 1 - radius;
  }

  Raster raster;
  double layer_m = 1;
  double low_y = 0;
  double high_y = 0;
  double least_up = 0;  ///< Of a floor's normal.
  int height = 0;       ///< Crouching, if the player can.
  int climb = 0;
  int radius = 0;
};

/// Air in one column, between two heights in layers.
struct Air {
  static constexpr int bottomless = -30000;
  static constexpr int open_sky = 30000;

  int floor = bottomless;
  int ceiling = open_sky;
  bool gentle = false;  ///< Its floor is not too steep to stand on.
};

class Solids {
 public:
  Solids() = default;
  Solids(const Level& level, const VoxelGrid& grid);

  /// Calls `visit` with all the air in a column, from the bottom up.
  template <typename Visit>
  void for_each_air(size_t cell, const Visit& visit) const {
    Air air;
    for (uint32_t i = first_[cell]; i < first_[cell + 1]; ++i) {
      air.ceiling = spans_[i].low;
      visit(air);
      air = {spans_[i].high, Air::open_sky, spans_[i].gentle != 0};
    }
    visit(air);
  }

  /// The air that holds everything from `low` to `high`, if nothing is in the way.
  [[nodiscard]] std::optional<Air> air_round(size_t cell, int low, int high) const {
    Air air;
    for (uint32_t i = first_[cell]; i < first_[cell + 1]; ++i) {
      const Span span = spans_[i];
      if (span.high > low) {
        air.ceiling = span.low;
        break;
      }
      air = {span.high, Air::open_sky, span.gentle != 0};
    }
    return air.ceiling >= high ? std::optional(air) : std::nullopt;
  }

 private:
  struct Span {
    uint16_t low;
    uint16_t high : 15;
    uint16_t gentle : 1;
  };

  std::vector<uint32_t> first_{0};  ///< Each column's first span, and one past the last column's.
  std::vector<Span> spans_;
};

/// Whether the level has collision for its floors and walls, beyond the odd prop or blocker.
[[nodiscard]] bool has_collision(const Level& level);

/// Whether a face stops a player. Doors and movers never do. Where a level has collision, neither
/// do props and cut-outs that lack it. Drawn structure always does: that it has none is another
/// defect.
[[nodiscard]] bool stops_player(const Part& part, size_t triangle, const Material& material,
                                bool level_has_collision);

/// Where the level is, leaving out the far reaches of sky boxes and ground planes.
[[nodiscard]] Box play_bounds(const Level& level);

}  // namespace snag
