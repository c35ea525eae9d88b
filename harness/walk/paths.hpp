#pragma once

#include <functional>

#include "harness/walk/walkable.hpp"

namespace snag {

/// Walkable floor as a graph, whose nodes are the indices of its storeys.
class Paths {
 public:
  /// Where a search came to each node from, and at what cost; infinite where it did not.
  struct Tree {
    std::vector<uint32_t> came_from;
    std::vector<float> cost_m;
  };

  Paths(const Walkable& walkable, const Player& player);

  [[nodiscard]] Vec3 position(size_t node) const;
  /// The storey at `point`, within a step of its height.
  [[nodiscard]] std::optional<size_t> node_at(const Vec3& point) const;
  /// Spreads out from `from`, cheapest first. `toll` gives the cost of a metre beyond a node, or
  /// nothing to end the search there.
  [[nodiscard]] Tree search(size_t from,
                            const std::function<std::optional<double>(size_t)>& toll) const;

 private:
  const Ground& floors_;
  double step_m_;
  std::vector<uint32_t> cells_;
};

}  // namespace snag
