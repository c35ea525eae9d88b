#pragma once

#include "harness/sight/leak.hpp"

namespace snag {

struct GapSearch {
  std::vector<Leak> leaks;
  uint64_t rays = 0;
};

/// Finds leaks far thinner than any fan would, by aiming past the level's own edges.
/// docs/sky.md describes the method and what it can miss.
[[nodiscard]] GapSearch search_for_gaps(const Survey& survey, const std::vector<FreeEdge>& edges,
                                        const EyeRange& range);

}  // namespace snag
