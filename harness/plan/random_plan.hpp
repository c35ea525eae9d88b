#pragma once

#include <cstdint>
#include <string>

namespace snag {

/// The text of a sound plan with `across` by `down` rooms, every one of them within reach. Over
/// many seeds it uses every feature of a plan's geometry.
[[nodiscard]] std::string random_plan(uint64_t seed, int across = 2, int down = 2);

}  // namespace snag
