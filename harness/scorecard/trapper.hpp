#pragma once

// Plants faults of movement.

#include "harness/scorecard/planter.hpp"

namespace snag::scorecard {

/// The checks that should find what it plants.
inline const std::string movement_checks = "reach,stuck,escape,marker,lip";

/// Writes a copy of `file` under `folder`, with a start, and as many as there is room for of a pit,
/// crates up an outer wall, and a spawn and a pickup inside walls.
[[nodiscard]] std::vector<Copy> lay_traps(const Entry& entry, const Path& file, uint64_t seed,
                                          const Path& folder);

/// Where it writes the level that a copy is to be held against.
[[nodiscard]] Path with_only_a_start(const Path& copy);

}  // namespace snag::scorecard
