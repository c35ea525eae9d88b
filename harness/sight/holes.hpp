#pragma once

// Every place where a level is not whole. docs/sky.md describes the method and what it can miss.

#include "harness/sight/fan.hpp"
#include "harness/sight/horizon.hpp"

namespace snag {

struct HoleSearch {
  std::vector<Hole> holes;  ///< The most widely seen first.
  std::optional<WorldsEdge> worlds_edge;
  uint64_t samples = 0;  ///< The fan's rays, or out of doors the edges that were looked beside.
  uint64_t aimed_rays = 0;
};

/// Without `aimed`, the fan works alone.
[[nodiscard]] HoleSearch find_holes(const Survey& survey, const FanSpec& fan, bool aimed);

}  // namespace snag
