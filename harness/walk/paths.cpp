#include "harness/walk/paths.hpp"

#include <queue>

namespace snag {

void Paths::Tree::set(size_t tread, const Twig& twig) {
  auto& page = pages_[tread / page_size];
  page.resize(page_size);
  page[tread % page_size] = twig;
}

std::vector<size_t> Paths::Tree::way_to(size_t tread) const {
  std::vector<size_t> way{tread};
  while ((*this)[way.back()].cost_m > 0) way.push_back((*this)[way.back()].came_from);
  return {way.rbegin(), way.rend()};
}

std::optional<size_t> Paths::node_at(const Vec3& point) const {
  const double step_m = (walkable_.grid.climb + 1) * walkable_.grid.layer_m;
  std::optional<size_t> found;
  walkable_.for_each_in({point - up * step_m, point + up * step_m},
                        [&](uint32_t tread, size_t /*cell*/) { found = tread; });
  return found;
}

Paths::Tree Paths::search(size_t from, const std::function<std::optional<double>(size_t)>& toll,
                          const std::optional<Vec3>& towards) const {
  constexpr double leaning = 1.5;  // Ways are then a little longer, and found far sooner.
  const VoxelGrid& grid = walkable_.grid;
  const Treads& treads = walkable_.treads;
  Tree tree(treads.all.size());
  if (from >= treads.all.size()) return tree;
  std::priority_queue<std::tuple<float, uint32_t, uint32_t, float>> open;
  const auto come_to = [&](uint32_t tread, size_t cell, const Tree::Twig& twig) {
    // A search that leans would come back to each tread many times, to gain a hair.
    if (twig.cost_m >= tree[tread].cost_m * (towards ? 0.8 : 1)) return;
    tree.set(tread, twig);
    const double left_m =
        towards ? glm::distance(grid.raster.centre(cell), on_ground(*towards)) : 0;
    open.emplace(-twig.cost_m - leaning * left_m, tread, cell, twig.cost_m);
  };
  for (come_to(from, treads.cell_of(from), {.cost_m = 0}); !open.empty();) {
    const uint32_t tread = std::get<1>(open.top());
    const size_t cell = std::get<2>(open.top());
    const float cost_m = std::get<3>(open.top());
    open.pop();
    if (cost_m > tree[tread].cost_m) continue;
    const auto rate = toll(tread);
    if (!rate) break;
    const auto twig = [&](double cells) {
      return Tree::Twig{tread, static_cast<float>(cost_m + *rate * cells * grid.raster.cell_m)};
    };
    for (int way = 0; way < 4; ++way) {
      const size_t beside = grid.beside(cell, way);
      const size_t corner = grid.beside(beside, way + 1);
      treads.for_each_next(tread, beside, [&](uint32_t next) {
        if (walkable_.region_of[next] != walkable_.region_of[tread]) return;
        come_to(next, beside, twig(1));
        treads.for_each_next(next, corner, [&](uint32_t far) {
          if (walkable_.region_of[far] == walkable_.region_of[tread])
            come_to(far, corner, twig(std::numbers::sqrt2));
        });
      });
    }
  }
  return tree;
}

bool Paths::is_straight_between(const Vec3& from, const Vec3& to) const {
  const int count = ceil_to_int(glm::distance(from, to) / walkable_.grid.raster.cell_m);
  for (int i = 1; i < count; ++i) {
    const auto tread = node_at(glm::mix(from, to, static_cast<double>(i) / count));
    if (!tread || walkable_.treads.all[*tread].to_edge <= 2 * walkable_.grid.radius) return false;
  }
  return true;
}

std::vector<Vec3> Paths::corners_between(const Vec3& from, const Vec3& to) const {
  constexpr double by_an_edge = 4;  // The toll that keeps a way from scraping along one.
  constexpr size_t shortest_leg = 3;
  const auto first = node_at(from);
  const auto last = node_at(to);
  if (!first || !last) return {from, to};
  const Tree tree = search(
      *first,
      [&](size_t tread) -> std::optional<double> {
        if (tread == *last) return std::nullopt;
        return walkable_.treads.all[tread].to_edge > 2 * walkable_.grid.radius ? 1 : by_an_edge;
      },
      to);
  std::vector<Vec3> corners{from};
  if (std::isfinite(tree[*last].cost_m)) {
    const std::vector<size_t> way = tree.way_to(*last);
    for (size_t i = shortest_leg; i + shortest_leg < way.size(); i += shortest_leg) {
      if (!is_straight_between(corners.back(), position(way[i + shortest_leg])))
        corners.push_back(position(way[i]));
    }
  }
  corners.push_back(to);
  return corners;
}

}  // namespace snag
