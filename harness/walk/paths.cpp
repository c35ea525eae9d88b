#include "harness/walk/paths.hpp"

#include <queue>

namespace snag {

Paths::Paths(const Walkable& walkable, const Player& player)
    : floors_(walkable.floors), step_m_(player.step_m + 0.03), cells_(floors_.storeys.size()) {
  for (uint32_t cell = 0; cell < floors_.raster.size(); ++cell)
    std::fill(cells_.begin() + floors_.first[cell], cells_.begin() + floors_.first[cell + 1], cell);
}

Vec3 Paths::position(size_t node) const {
  return at_height(floors_.raster.centre(cells_[node]), floors_.storeys[node].floor_y);
}

std::optional<size_t> Paths::node_at(const Vec3& point) const {
  for (const Ground::Storey& storey : floors_.over(on_ground(point))) {
    if (std::abs(storey.floor_y - point.y) <= step_m_) return &storey - floors_.storeys.data();
  }
  return std::nullopt;
}

Paths::Tree Paths::search(size_t from,
                          const std::function<std::optional<double>(size_t)>& toll) const {
  Tree tree{std::vector<uint32_t>(cells_.size(), from),
            std::vector(cells_.size(), std::numeric_limits<float>::infinity())};
  tree.cost_m[from] = 0;
  std::priority_queue<std::pair<float, size_t>> open;
  for (open.emplace(0, from); !open.empty();) {
    const auto [minus_cost_m, node] = open.top();
    open.pop();
    if (-minus_cost_m > tree.cost_m[node]) continue;
    const auto rate = toll(node);
    if (!rate) break;
    for (const Vec2& way :
         {Vec2(1, 0), {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
      const auto next = node_at(position(node) + at_height(way * floors_.raster.cell_m, 0));
      const auto cost_m =
          static_cast<float>(*rate * glm::length(way) * floors_.raster.cell_m - minus_cost_m);
      if (!next || cost_m >= tree.cost_m[*next]) continue;
      tree.cost_m[*next] = cost_m;
      tree.came_from[*next] = node;
      open.emplace(-cost_m, *next);
    }
  }
  return tree;
}

}  // namespace snag
