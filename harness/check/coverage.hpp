#pragma once

#include "harness/results/results.hpp"
#include "harness/walk/survey.hpp"

namespace snag {

/// To a tenth of a square metre; all zero in a scene that nobody walks in.
[[nodiscard]] FloorCoverage floor_coverage(const Survey& survey);

/// Whether a level is to be kept free of sky, once it has been accepted as it is now.
[[nodiscard]] bool is_sealed(const Survey& survey);

}  // namespace snag
