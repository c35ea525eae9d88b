#pragma once

#include "harness/level/level.hpp"

namespace snag {

/// Every floor of a level on which the player fits, whether or not it can be reached.
struct Walkable {
  /// Floor that can be crossed both ways.
  struct Region {
    double area_m2 = 0;
    std::vector<Stand> samples;      ///< A few, spread over it.
    std::vector<uint32_t> drops_to;  ///< Regions that a player can jump down to.
  };

  Ground floors;                    ///< Without spots.
  std::vector<uint32_t> region_of;  ///< For each of the storeys in `floors`.
  std::vector<Region> regions;

  [[nodiscard]] uint32_t region(const Ground::Storey& storey) const {
    return region_of[&storey - floors.storeys.data()];
  }
  /// `stand` must be one that `floors` gave.
  [[nodiscard]] uint32_t region(const Stand& stand) const;
  /// Marks `from`, and every region that can be dropped to from it.
  void flood(uint32_t from, std::vector<bool>& reached) const;
};

/// Whether the level has collision for its floors and walls, beyond the odd prop or blocker.
[[nodiscard]] bool has_collision(const Level& level);

/// Whether a face stops a player. Doors never do. Where a level has collision, neither do props
/// and cut-outs that lack it. Drawn structure always does: that it has none is another defect.
[[nodiscard]] bool stops_player(const Part& part, size_t triangle, const Material& material,
                                bool level_has_collision);

/// Voxelizes the level with Recast, for `level.player`.
[[nodiscard]] Walkable find_walkable(const Level& level);

}  // namespace snag
