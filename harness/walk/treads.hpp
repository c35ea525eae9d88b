#pragma once

#include "harness/walk/voxels.hpp"

namespace snag {

/// A place in one column where a player can stay. Heights are in layers.
struct Tread {
  int16_t y;
  int16_t ceiling;
  /// The highest floor that can be stepped on to from here. Water, a ladder or a lift raises it.
  int16_t rise;
  int16_t top;  ///< The highest that the feet are known to get before a jump.
  /// To the nearest wall, and to the nearest wall or edge: 2 for each step along the grid, and 3
  /// for a diagonal one. They count no further than a body needs.
  uint8_t to_wall = UINT8_MAX;
  uint8_t to_edge = UINT8_MAX;
  bool borne : 1 = false;  ///< There is no floor, only water, a ladder or a mover.

  bool doubtful : 1 = false;  ///< It is not certain that one of those is there, or when.
  bool deadly : 1 = false;    ///< It is in a kill volume.

  [[nodiscard]] bool is_lofted() const { return top > y; }
};

/// Everywhere that the player's body fits and has something under its middle.
struct Treads {
  Treads() = default;
  Treads(const Level& level, const VoxelGrid& grid, const Solids& solids);

  /// Calls `visit` with each tread in `cell` that can be stepped to from `from`, and back.
  template <typename Visit>
  void for_each_next(uint32_t from, size_t cell, const Visit& visit) const {
    const Tread& a = all[from];
    for (uint32_t i = first[cell]; i < first[cell + 1]; ++i) {
      const Tread& b = all[i];
      const int y = std::max(a.y, b.y);
      if (y <= std::min(a.rise, b.rise) && std::min(a.ceiling, b.ceiling) - y >= height) visit(i);
    }
  }

  [[nodiscard]] bool has_next(uint32_t from, size_t cell) const {
    bool found = false;
    for_each_next(from, cell, [&](uint32_t) { found = true; });
    return found;
  }

  /// The column that a tread is in.
  [[nodiscard]] size_t cell_of(uint32_t tread) const {
    return std::ranges::upper_bound(first, tread) - first.begin() - 1;
  }

  int height = 0;
  std::vector<uint32_t> first{0};  ///< Each column's first, and one past the last column's.
  std::vector<Tread> all;
};

}  // namespace snag
