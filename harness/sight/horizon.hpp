#pragma once

// All ground ends somewhere.

#include "harness/sight/hole.hpp"

namespace snag {

struct WorldsEdge {
  Hit last_ground;
  Ray sight_line;
  bool within_reach;  ///< A player can walk up to it.
};

/// Where the void shows furthest below the horizon, other than through one of `known`.
[[nodiscard]] std::optional<WorldsEdge> find_worlds_edge(const Survey& survey,
                                                         const KnownHoles& known,
                                                         const EyeRange& range);

}  // namespace snag
