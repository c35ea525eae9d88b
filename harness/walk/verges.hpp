#pragma once

#include "harness/walk/walkable.hpp"

namespace snag {

/// A place from which a player might leave a region.
struct Verge {
  static constexpr uint8_t any_way = 4;

  uint32_t region;
  uint32_t tile;  ///< Of squares a few metres wide.
  uint32_t tread;
  uint32_t cell;
  /// In which the region ends, as VoxelGrid::beside has it. In the open, a jump in `any_way` may
  /// lead somewhere that none from an edge does: from a hilltop, or up to a platform overhead.
  uint8_t way;

  /// Of unit length, turned by `angle`.
  [[nodiscard]] Vec2 outwards(double angle = 0) const { return heading(way * pi / 2 + angle); }
};

/// About a body's width apart, in the order of their regions and then of their tiles.
[[nodiscard]] std::vector<Verge> find_verges(const Walkable& walkable, const Player& player,
                                             const std::vector<bool>& barred);

}  // namespace snag
