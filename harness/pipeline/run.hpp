#pragma once

#include "harness/pipeline/inspect.hpp"

namespace snag {

/// The scenes of a run, and how each is checked.
struct Batch {
  std::vector<std::string> names;
  std::string identity;  ///< What all shards of the run agree on.
  std::function<SceneResult(size_t, const StepReporter&, const FailedSteps&)> inspect;
  bool starts_engines = false;
};

/// Is told how a run goes.
struct Watcher {
  std::function<void(const SceneResult&)> ready;  ///< Each scene, in order.
  std::function<void(size_t done, size_t total)> progress;
};

/// Checks this shard's share of `batch` in worker processes, and holds the findings against
/// baselines and waivers.
[[nodiscard]] Results run_batch(const Batch& batch, const RunOptions& options,
                                const Watcher& watcher);

[[nodiscard]] Batch batch_of(const std::vector<SceneFile>& scenes, const RunOptions& options);

/// The results in a run's folder, or in the file itself.
[[nodiscard]] Results read_results(const Path& run);

[[nodiscard]] std::vector<std::string> scene_names(const Results& results);

/// Copies the files that `scene` names from one run's folder to another's, which has been claimed.
/// Throws InputError for one that lies outside the scene's own folder.
void copy_files(const SceneResult& scene, const Path& from, const Path& to);

/// Sets up this process to check or draw, as the options ask.
void apply_process_options(const RunOptions& options);

[[nodiscard]] std::string today();

}  // namespace snag
