#pragma once

// What the benchmarks run the program on, and how they time it.

#include <vector>

#include "harness/core/files.hpp"

namespace snag::workloads {

/// The path of a generated input, written under the build folder on first use:
/// "room", "small", "medium" or "large" (plans of about 6, 200, 700 and 7,000 squares),
/// "dense-0.5M" or "dense-5M" (glTF triangles), or "scenes-100" or "scenes-1000" (folders).
[[nodiscard]] Path input(const std::string& name);

/// A folder for what the benchmarks write.
[[nodiscard]] Path output(const std::string& name);

struct Cost {
  double seconds = 0;
  double megabytes = 0;  ///< The peak of its largest process.
};

/// Runs a command from start to exit. "snag" is the program beside this one. Throws if it fails;
/// exit 1 is a verdict, not a failure.
[[nodiscard]] Cost cost_of(std::vector<std::string> command);

}  // namespace snag::workloads
