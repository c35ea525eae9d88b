#pragma once

// Which openings are faults. docs/sky.md has the rules as a table.

#include "harness/sight/openings.hpp"

namespace snag {

/// The openings that nobody would build on purpose and that an eye sees through, as holes. One that
/// shows only through another, or through one of `known`, is left out.
[[nodiscard]] std::vector<Hole> faults_among(const Survey& survey, const Seams& seams,
                                             std::vector<Opening> openings, const EyeRange& range,
                                             const KnownHoles& known);

/// Says what else stands in a hole along its line of sight: collision, or see-through faces.
void note_what_fills(const Survey& survey, Hole& hole);

}  // namespace snag
