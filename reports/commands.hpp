#pragma once

// The commands that reports offer, each ready for a shell.

#include "harness/results/results.hpp"

namespace snag {

/// Checks a scene again, into a folder of its own, so that the report it came from survives.
[[nodiscard]] std::string reproduce_command(const Results& results, const SceneResult& scene);

/// The words by which the commands below name the run.
[[nodiscard]] std::string from_flag(const Results& results);

/// Approves every change to a scene.
[[nodiscard]] std::string approve_command(const Results& results, const SceneResult& scene);
[[nodiscard]] std::string approve_command(const Results& results, const SceneResult& scene,
                                          const Finding& change);

/// It gives no reason, so snag asks for one.
[[nodiscard]] std::string waive_command(const Results& results, const SceneResult& scene,
                                        const Finding& finding);

}  // namespace snag
