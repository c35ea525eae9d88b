#pragma once

// Outdoors, ground that ends is told apart from ground that has a hole in it.

#include "harness/sight/leak.hpp"

namespace snag {

struct WorldsEdge {
  Hit last_ground;
  bool within_reach;  ///< A player can walk up to it.
};

/// Where an escaping ray passes over the outermost ground; none if it went under or through.
[[nodiscard]] std::optional<WorldsEdge> edge_passed_by(const Survey& survey, const Ray& ray);

}  // namespace snag
