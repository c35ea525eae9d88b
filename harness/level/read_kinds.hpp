#pragma once

#include "harness/core/toml.hpp"
#include "harness/level/kinds.hpp"

namespace snag {

/// Adds what a `[kinds]` table declares, in a plan or in snag.toml.
void read_kinds(const Toml& table, Kinds& kinds);

}  // namespace snag
