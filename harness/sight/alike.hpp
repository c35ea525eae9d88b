#pragma once

#include "harness/sight/hole.hpp"

namespace snag {

/// Holes that lie apart but have one cause become one, which keeps the places of the others.
[[nodiscard]] std::vector<Hole> with_the_alike_joined(std::vector<Hole> holes);

}  // namespace snag
