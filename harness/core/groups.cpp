#include "harness/core/groups.hpp"

#include <array>
#include <map>
#include <numeric>

namespace snag {

Groups::Groups(size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

size_t Groups::root(size_t index) {
  while (parent_[index] != index) index = parent_[index] = parent_[parent_[index]];
  return index;
}

void Groups::join(size_t a, size_t b) {
  const size_t root_a = root(a);
  const size_t root_b = root(b);
  parent_[std::max(root_a, root_b)] = std::min(root_a, root_b);
}

std::vector<Group> Groups::all() {
  std::vector<Group> groups;
  std::vector<size_t> slot(parent_.size());
  for (size_t i = 0; i < parent_.size(); ++i) {
    if (root(i) == i) {
      slot[i] = groups.size();
      groups.emplace_back();
    }
    groups[slot[root(i)]].push_back(i);
  }
  return groups;
}

std::vector<Group> cluster(const std::vector<Vec3>& points, double reach,
                           const std::function<bool(size_t, size_t)>& linked) {
  Groups groups(points.size());
  std::map<std::array<int, 3>, Group> cells;
  for (size_t i = 0; i < points.size(); ++i) {
    const glm::ivec3 home(glm::floor(points[i] / reach));
    for (int n = 0; n < 27; ++n) {
      const auto cell =
          cells.find({home.x + n % 3 - 1, home.y + n / 3 % 3 - 1, home.z + n / 9 - 1});
      if (cell == cells.end()) continue;
      for (const size_t j : cell->second) {
        if (groups.root(i) != groups.root(j) && glm::distance(points[i], points[j]) <= reach &&
            (!linked || linked(j, i)))
          groups.join(i, j);
      }
    }
    cells[{home.x, home.y, home.z}].push_back(i);
  }
  return groups.all();
}

}  // namespace snag
