#pragma once

#include "harness/cli/inspect.hpp"

namespace snag {

/// The scenes of a run, and how each is checked.
struct Batch {
  size_t count = 0;
  std::string identity;  ///< What all shards of the run agree on.
  std::function<SceneResult(size_t, const StepReporter&, const FailedSteps&)> inspect;
  bool print_passes = true;
};

/// Checks this shard's share of `batch` in worker processes, holds the findings against baselines
/// and waivers, and prints each scene as it is ready, in order, unless `quiet`.
[[nodiscard]] Results run_batch(const Batch& batch, const RunOptions& options, bool quiet = false);

[[nodiscard]] Batch batch_of(const std::vector<SceneFile>& scenes, const RunOptions& options);

/// Writes the reports, prints the totals or the JSON, and returns the exit status.
int finish_run(Results& results, const RunOptions& options);

/// The results in a run's folder, or in the file itself.
[[nodiscard]] Results read_results(const Path& run);

/// Copies the files that `scene` names from one run's folder to another's.
void copy_files(const SceneResult& scene, const Path& from, const Path& to);

/// Sets up this process to check or draw, as the options ask.
void apply_process_options(const RunOptions& options);

[[nodiscard]] bool wants_colour();
[[nodiscard]] std::string today();

}  // namespace snag
