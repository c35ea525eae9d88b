#pragma once

// Where in the space each floor is, and which of them the level is played on.

#include "harness/space/space.hpp"
#include "harness/walk/walkable.hpp"

namespace snag {

/// Whether a floor has all of its walls, or nearly.
enum class Shut {
  no,
  room_or_hollow,  ///< It may be only a space that is left between other rooms.
  plain_room,
};

/// What most of one region of floor lies in. One too small to turn round on lies in nothing.
struct Site {
  Place place = Place::nothing;
  Shut shut = Shut::no;
  bool on_a_prop = false;
  /// Solid, and the faces round it are drawn only on their far side.
  bool behind_one_sided = false;

  [[nodiscard]] bool is_floor() const {
    return (place == Place::room || place == Place::outdoors) && !on_a_prop;
  }
};

/// By region.
[[nodiscard]] std::vector<Site> find_sites(const Walkable& walkable, const RayScene& drawn);

struct Start {
  enum class Origin {
    given,
    chosen,    ///< The level names no start.
    buried,    ///< Chosen, because the level's own is inside something.
    floorless  ///< Chosen, because the level's own has no floor under it.
  };

  Origin origin = Origin::chosen;
  std::optional<Stand> stand;    ///< Absent where the level has no floor to speak of.
  std::vector<uint32_t> treads;  ///< Its own, and then those of the sound spawns.
  bool inside_out = false;       ///< Every face round it looks the other way.
};

/// Where a spawn puts a player: on a tread, or else inside something or over nothing.
struct Spawn {
  Start::Origin origin;
  std::optional<uint32_t> tread;
};

[[nodiscard]] Spawn find_spawn(const Level& level, const Walkable& walkable, const RayScene& drawn,
                               const Vec3& place);

/// For each region, how many upright surfaces face it from close by, each counted once a metre.
/// Builders spend their work where the player is, and next to none on roofs and backdrops.
/// `side` is 1 for the faces as they are, and -1 for them all reversed.
[[nodiscard]] std::vector<double> detail_round(const Walkable& walkable, const RayScene& drawn,
                                               double side = 1);

/// Drops the level's start to the floor, or else picks the main floor.
[[nodiscard]] Start find_start(const Level& level, const Walkable& walkable,
                               const std::vector<Site>& sites, const RayScene& drawn);

/// The floor that eyes stand on: what is reached, and every other room.
struct Play {
  Ground ground;
  std::vector<bool> adjoining;  ///< By region: all of it but the rooms that nothing leads to.
  /// Those, and the floor of pickups: players are meant to be there, whether or not they can be.
  std::vector<bool> intended;
  std::vector<bool> played;  ///< All of it.
  bool has_outdoors = false;
};

[[nodiscard]] Play find_play(const Level& level, const Walkable& walkable,
                             const std::vector<Site>& sites, const Start& start,
                             const std::vector<bool>& reached, const RayScene& drawn);

/// The floor of some regions, with spots as dense as on a plan.
[[nodiscard]] Ground ground_of(const Level& level, const Walkable& walkable,
                               const std::vector<bool>& regions, const Start& start,
                               const RayScene& drawn);

/// Whether enough of `ground` is under the sky for that to be meant, and not a lost ceiling.
[[nodiscard]] bool has_outdoors(const Level& level, const Ground& ground, const RayScene& drawn);

}  // namespace snag
