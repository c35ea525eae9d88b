#pragma once

// What a project has accepted of a scene, as far as it bears on checking the scene again.

#include "harness/project/scenes.hpp"
#include "harness/results/results.hpp"

namespace snag {

/// The references that hold one for `scene`, or else those that are to.
[[nodiscard]] Home reference_home(const SceneFile& scene, const Config& config);

/// None where the scene has no reference, a damaged one, or one from before they held this.
[[nodiscard]] std::optional<Standing> approved_standing(const Home& home);

/// Each baseline is read once in the life of a process. Throws InputError.
[[nodiscard]] bool is_sealed_in_baseline(const SceneFile& scene, const Config& config);

}  // namespace snag
