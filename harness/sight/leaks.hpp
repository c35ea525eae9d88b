#pragma once

// In a sealed level every leak is a fault, so each must be traced to a hole, whatever its shape.

#include "harness/sight/openings.hpp"

namespace snag {

/// Adds to `known` until every leak passes through one of its holes.
void explain_leaks(const Survey& survey, const Seams& seams, const Feeler& feeler,
                   std::vector<Leak> leaks, const EyeRange& range, KnownHoles& known);

}  // namespace snag
