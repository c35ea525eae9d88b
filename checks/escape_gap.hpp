#pragma once

#include "harness/check/check.hpp"

namespace snag {

/// A gap in the wall of the yard that a player starts in, through which the ground runs on to the
/// edge of the world with nothing on it. Yard and outside are then one region, so no move parts
/// them.
[[nodiscard]] std::optional<Defect> gap_in_the_yard(const Survey& survey);

}  // namespace snag
