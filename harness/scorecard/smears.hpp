#pragma once

#include "harness/core/random.hpp"
#include "harness/scorecard/floor.hpp"
#include "harness/scorecard/patch.hpp"
#include "harness/scorecard/roster.hpp"

namespace snag::scorecard {

/// Up to three of a level's own large triangles that an eye sees, each with its picture drawn out
/// one way. None in a level whose textures show no detail.
[[nodiscard]] std::vector<std::pair<Fault, Edit>> smears(const Entry& entry, const Level& level,
                                                         const Tracer& sight, const Floor& floor,
                                                         Random& random);

}  // namespace snag::scorecard
