#pragma once

// The one model of where a player can get to. docs/movement.md gives its rules.

#include "harness/walk/flight.hpp"
#include "harness/walk/verges.hpp"

namespace snag {

/// A way from one node to another. The nodes are the regions of the walkable floor, then the
/// level's features, then the void.
struct Move {
  enum class Kind { touch, drop, jump, teleport, thrown };

  Kind kind;
  uint32_t from;
  uint32_t to;
  /// Any player could make it. Otherwise it takes all that one can do, or rests on a guess. To say
  /// that a player gets somewhere takes sure moves, and to say that none can, all of them.
  bool sure;
  Launch launch;
  Vec3 landing;

  [[nodiscard]] double cost_m() const {
    return glm::distance(on_ground(launch.from), on_ground(landing)) + (kind == Kind::jump ? 1 : 0);
  }
};

/// A place on the edge of a region, and where a player who keeps on walking ends up.
struct Brink {
  Launch launch;
  uint32_t region;
  uint32_t leads_to;  ///< The region itself, at a wall.
};

/// All the moves that can be made, from the nodes that a player can get to.
struct Moves {
  uint32_t first_feature = 0;
  uint32_t the_void = 0;
  std::shared_ptr<const std::vector<Verge>> verges;  ///< Of every region that is not barred.
  std::vector<Brink> brinks;                         ///< Of those that can be got to.
  std::vector<Move> all;                             ///< In the order of the nodes that they leave.

  [[nodiscard]] size_t nodes() const { return the_void + 1; }
  [[nodiscard]] bool is_region(uint32_t node) const { return node < first_feature; }
  [[nodiscard]] std::span<const Move> from(uint32_t node) const;
  [[nodiscard]] std::span<const Verge> verges_of(uint32_t region) const;
  /// By node: whether it can be got to from `starts`, by moves that are `allowed`.
  [[nodiscard]] std::vector<bool> flood(const std::vector<uint32_t>& starts,
                                        const std::function<bool(const Move&)>& allowed = {}) const;
};

/// Explores from the regions in `starts`, and never into one that is `barred`.
[[nodiscard]] Moves find_moves(const Level& level, const Walkable& walkable,
                               const std::vector<uint32_t>& starts,
                               const std::vector<bool>& barred);

/// By node: where a player who was put in `region` could get to, short of what is `reached`.
[[nodiscard]] std::vector<bool> find_beyond(const Level& level, const Walkable& walkable,
                                            const Moves& moves, uint32_t region,
                                            const std::vector<bool>& reached);

}  // namespace snag
