#pragma once

#include "harness/core/toml.hpp"
#include "harness/level/level.hpp"

namespace snag {

/// Adds what a `[kinds]` table declares, in a plan or in snag.toml.
void read_kinds(const Toml& table, Kinds& kinds);

/// Reads one `[[frame]]` table, in either file.
[[nodiscard]] Framing read_framing(const Toml& table);

}  // namespace snag
