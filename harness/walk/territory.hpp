#pragma once

// How far a level is meant to let its player go.

#include "harness/walk/moves.hpp"

namespace snag {

struct Territory {
  /// By node of the moves: where a player can get to without leaving the level,
  std::vector<bool> reached;
  /// and where any player can.
  std::vector<bool> sure;
  std::vector<bool> on_foot;  ///< Reached with no jump.
  /// The sure moves that leave it. If it is not bounded, those that fall off the world.
  std::vector<Move> exits;
  /// Something stops the player on most sides.
  bool bounded = false;
};

/// What only the level's faces can tell.
struct Surroundings {
  std::function<std::vector<double>()> detail;  ///< How much is built round each region.
  std::function<bool(const Vec3&)> is_firm;     ///< Whether a foothold will surely bear a player.
};

[[nodiscard]] Territory find_territory(const Level& level, const Walkable& walkable,
                                       const Moves& moves, const std::vector<uint32_t>& starts,
                                       const Surroundings& surroundings);

/// A yard with one side of four open is still a yard. One with two is a corner of somewhere else.
inline constexpr double most_open_share = 0.4;

/// Of the directions round the middle of some places, the share in which the furthest is open.
[[nodiscard]] double open_share(const std::vector<std::pair<Vec2, bool>>& places);

}  // namespace snag
