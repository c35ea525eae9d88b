#pragma once

// Holds routes, and the speed of finding them, to Godot's own physics and navigation.

#include "harness/level/level.hpp"
#include "harness/results/results.hpp"

namespace snag::fixtures {

struct Replay {
  bool arrived = false;
  bool stayed = false;  ///< A random walker who was left at the end found no way back up.
};

/// Plays each finding's route with a CharacterBody3D. Throws InputError where there is no Godot.
[[nodiscard]] std::vector<Replay> replay(const Level& level, const std::vector<Finding>& findings);

/// How long Godot takes to bake a navigation mesh of all that stops the player.
[[nodiscard]] double bake_seconds(const Level& level);

}  // namespace snag::fixtures
