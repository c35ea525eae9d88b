#pragma once

// Holes whose rims go all the way round them, which gives their exact outline.

#include "harness/sight/opening.hpp"

namespace snag {

using Loop = std::vector<const Rim*>;

/// Follows rims end to start, and cuts off a loop wherever the way comes back on itself.
[[nodiscard]] std::vector<Loop> loops_of(const std::vector<Rim>& rims);

/// The hole that a loop goes round, if it goes round nothing else and is nearly flat.
[[nodiscard]] std::optional<Opening> hole_in(const Survey& survey, const Loop& loop);

/// The hole that a loop goes round, if no plane comes within a crack's width of most of it.
[[nodiscard]] std::optional<Hole> bent_hole_in(const Survey& survey, const Loop& loop);

}  // namespace snag
