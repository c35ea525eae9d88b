#pragma once

#include "harness/core/workers.hpp"
#include "harness/pipeline/options.hpp"
#include "harness/project/output.hpp"
#include "harness/results/results.hpp"

namespace snag {

/// Steps that crashed or hung in an earlier try at a scene, and how.
using FailedSteps = std::map<std::string, std::string>;

inline const std::string reading_step = "reading it";
inline const std::string drawing_step = "drawing it";

/// Checks one scene and writes its pictures under the output folder. Whatever goes wrong is an
/// error in the result. Its findings are not yet held against the baseline or waivers.
[[nodiscard]] SceneResult inspect(const SceneFile& scene, const RunOptions& options,
                                  const StepReporter& step = {}, const FailedSteps& failed = {});

/// The flags that bear on a verdict, as they would be typed, each after a space.
[[nodiscard]] std::string verdict_flags(const RunOptions& options);

}  // namespace snag
