#pragma once

#include "harness/importers/quake/budget.hpp"
#include "harness/importers/quake/solid.hpp"

namespace snag::quake {

/// An entity at a point, which marks the space round it as in use.
struct Occupant {
  size_t entity;
  Vec3 position;
  bool is_visited;  ///< A player goes there, as to a spawn or a pickup but not to a light.
};

struct Filling {
  size_t faces_removed = 0;
  const Occupant* leaking = nullptr;  ///< One that the sealing brushes leave open to the outside.
  const Solid* plug = nullptr;        ///< Detail on its way out, if there is no way round detail.
};

/// Removes what the world shows to no occupant, as a compiler does. The outside is kept if a player
/// can be in it, and everything is if no player has room to be anywhere.
Filling fill_outside(std::vector<Solid>& solids, const std::vector<Occupant>& occupants,
                     Budget& budget);

}  // namespace snag::quake
