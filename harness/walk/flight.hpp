#pragma once

// A player in the air. The body is a post as wide as the player from a step up, on a leg as thin as
// a voxel. It is steered straight on, slides along what it meets, and may stop and drop anywhere.

#include <functional>

#include "harness/walk/walkable.hpp"

namespace snag {

struct Launch {
  Vec3 from{0};       ///< The feet.
  Vec2 way{1, 0};     ///< Of unit length.
  double rise_m = 0;  ///< To the top of the arc; 0 for a drop.
  double pace = 1;    ///< As a multiple of the player's own.
};

/// Where a flight is, each time that it comes over a new column.
struct Aloft {
  size_t cell;
  double feet;  ///< In layers.
  int lowest;   ///< To which the feet could drop here; Air::bottomless over the void.

  double along_m;
  bool is_off_the_raster = false;
};

class Flights {
 public:
  /// A thread goes wherever a body does, and is many times faster to follow.
  enum class Girth { thread, body };

  Flights(const Walkable& walkable, const Player& player);

  /// Calls `visit` until it returns false, or the player lands. A flight that leaves the raster
  /// ends over the void.
  void fly(const Launch& launch, Girth girth, const std::function<bool(const Aloft&)>& visit) const;

  /// Whether a player who drops from `aloft` can stop on a tread of its column.
  [[nodiscard]] bool can_land(const Aloft& aloft, const Tread& tread) const {
    return !aloft.is_off_the_raster && tread.y <= aloft.feet && tread.rise >= aloft.lowest;
  }
  /// How far across the player can go and still land `rise_m` higher; negative if not at all.
  [[nodiscard]] double range_m(const Launch& launch, double rise_m) const;

 private:
  struct Play {
    int lowest;
    int highest;
  };

  /// How far the feet can go down and up from a height in a column, if the body fits there.
  [[nodiscard]] std::optional<Play> play_at(size_t cell, int feet, Girth girth) const;

  const Walkable& walkable_;
  double jump_m_;
  double leap_m_;
  std::vector<std::ptrdiff_t> ring_;  ///< From a body's middle cell to those round its edge.
};

}  // namespace snag
