#pragma once

// What the benchmarks run the program on, and how they time it.

#include <vector>

#include "harness/core/files.hpp"

namespace snag::workloads {

/// The path of a generated input, written under the build folder on first use:
/// "room", "small", "medium" or "large" (plans of about 6, 200, 700 and 7,000 squares),
/// "dense-0.5M" or "dense-5M" (glTF triangles), "scenes-100" or "scenes-1000" (folders),
/// "ground-N" (N metres square) or "textures-N" (each 4096 pixels square).
[[nodiscard]] Path input(const std::string& name);

/// A folder for what the benchmarks write.
[[nodiscard]] Path output(const std::string& name);

using Words = std::vector<std::string>;

/// The command that checks a file afresh.
[[nodiscard]] Words check_of(const Path& file, const Words& flags);

struct Cost {
  double seconds = 0;
  double megabytes = 0;    ///< The peak of its largest process.
  double cpu_seconds = 0;  ///< In the program and in the kernel, on all threads.
};

/// Whether exit 2 is timed like a verdict, as for an older build that cannot check every level.
enum class Refusal { fails, counts };

/// Runs a command from start to exit. "snag" is the program beside this one. Throws if it fails;
/// exit 1 is a verdict, not a failure.
[[nodiscard]] Cost cost_of(Words command, Refusal refusal = Refusal::fails);

}  // namespace snag::workloads
