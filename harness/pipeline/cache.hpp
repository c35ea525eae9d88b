#pragma once

#include "harness/pipeline/inspect.hpp"

namespace snag {

/// As inspect(), but gives the last result in the output folder again if nothing that could change
/// it has changed: the files it read, the settings, the references, the plug-ins or the program.
[[nodiscard]] SceneResult inspect_or_recall(const SceneFile& scene, const RunOptions& options,
                                            const StepReporter& step, const FailedSteps& failed);

/// The files in the output folder that a result names.
[[nodiscard]] std::vector<std::string> files_of(const SceneResult& scene);

}  // namespace snag
