#pragma once

// A run that looks at less than it used to must not pass for having found less.

#include "harness/results/results.hpp"

namespace snag {

/// A loss of coverage is reported as from a check with this id.
inline constexpr const char* coverage_id = "coverage";
inline constexpr const char* coverage_summary =
    "As much floor is looked from as when the scene was accepted";

/// How thoroughly `scene` was checked. Checks that it did not run stand as they did `earlier`.
[[nodiscard]] Standing standing_of(const SceneResult& scene,
                                   const std::optional<Standing>& earlier);

/// Gives an error to each of these checks that was run on `scene`, and was skipped.
void hold_to_required(const std::vector<std::string>& ids, SceneResult& scene);

/// Adds an error for each check that `scene` has lost, and one for a large loss of coverage, since
/// its reference was approved or `baseline` was taken.
void hold_to_standing(const std::optional<Standing>& baseline, SceneResult& scene);

}  // namespace snag
