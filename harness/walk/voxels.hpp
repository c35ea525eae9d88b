#pragma once

// Recast's adapter. A level is voxelized in strips of rows, which share nothing, so that they can
// go to different threads and each stays in the processor's cache.

#include "harness/level/level.hpp"

namespace snag {

/// The voxels that a level is cut into, and the player's size in them.
struct VoxelGrid {
  VoxelGrid(const Player& player, const Box& bounds);

  /// How many rows beyond its own a strip must see.
  [[nodiscard]] int border() const { return stride_off_edge() + radius + 2; }
  /// How many cells a player may go past the edge of a floor before falling.
  [[nodiscard]] int stride_off_edge() const { return 2 * radius + 6; }

  Raster raster;
  double layer_m;
  double low_y;
  double high_y;
  double least_up;  ///< Of a floor's normal.
  int height;
  int climb;
  int radius;
};

struct Obstacle {
  const Mesh* mesh;
  size_t index;
};

/// The floors in some rows of the grid.
struct FloorStrip {
  /// A way from a piece to the floor at a height in a cell of the whole grid.
  struct Link {
    uint32_t piece;
    size_t cell;
    float floor_y;
    bool is_drop;
  };

  Ground floors;                   ///< Its cells only; the raster is not set.
  std::vector<uint32_t> piece_of;  ///< For each storey. A piece can be crossed within the strip.
  uint32_t pieces = 0;
  std::vector<Link> links;
};

/// `obstacles` must hold every face within the grid's border of the rows.
[[nodiscard]] FloorStrip find_floors(const VoxelGrid& grid, int first_row, int rows,
                                     const std::vector<Obstacle>& obstacles);

}  // namespace snag
