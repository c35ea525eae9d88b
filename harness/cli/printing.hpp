#pragma once

#include "harness/pipeline/run.hpp"

namespace snag {

enum class Shown { all, failures, none };

/// Prints these scenes of a run as they are ready, and its progress on a terminal.
[[nodiscard]] Watcher printer(const RunOptions& options, Shown shown);

/// Writes the reports, prints the totals or the JSON, and returns the exit status.
int finish_run(Results& results, const RunOptions& options);

[[nodiscard]] bool wants_colour();

}  // namespace snag
