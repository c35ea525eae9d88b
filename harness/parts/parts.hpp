#pragma once

// The one model of what each part is. docs/roles.md gives the rules.

#include "harness/level/level.hpp"

namespace snag {

/// Meshes of no more are all alike, so their size does not say that they are copies.
inline constexpr size_t triangles_in_a_box = 12;

/// Gives a role, from its shape and what is round it, to each part of which neither the author nor
/// a convention said anything, and links each collider to its owner.
void classify_parts(Level& level);

/// A prop only by its shape, of which less can be demanded than of one that its author named.
[[nodiscard]] inline bool is_guessed_prop(const Part& part) {
  return part.role == Role::prop && part.basis == Basis::guessed;
}

}  // namespace snag
