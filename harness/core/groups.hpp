#pragma once

#include <functional>
#include <vector>

#include "harness/core/math.hpp"

namespace snag {

using Group = std::vector<size_t>;

/// Disjoint sets over the indices below a count.
class Groups {
 public:
  explicit Groups(size_t count);

  /// The lowest index in the set that holds `index`.
  size_t root(size_t index);
  void join(size_t a, size_t b);
  /// Every set in ascending order, sorted by first member.
  [[nodiscard]] std::vector<Group> all();

 private:
  std::vector<size_t> parent_;
};

/// Chains together points that lie within `reach` of each other and, if given, pass `linked`.
[[nodiscard]] std::vector<Group> cluster(const std::vector<Vec3>& points, double reach,
                                         const std::function<bool(size_t, size_t)>& linked = {});

/// Clusters items by their `position`, and returns the items of each cluster.
template <typename T>
[[nodiscard]] std::vector<std::vector<T>> cluster_items(
    const std::vector<T>& items, double reach,
    const std::function<bool(const T&, const T&)>& linked = {}) {
  std::vector<Vec3> points;
  points.reserve(items.size());
  for (const T& item : items) points.push_back(item.position);
  std::vector<std::vector<T>> clusters;
  const auto items_linked = [&](size_t a, size_t b) {
    return !linked || linked(items[a], items[b]);
  };
  for (const Group& group : cluster(points, reach, items_linked)) {
    clusters.emplace_back();
    for (const size_t index : group) clusters.back().push_back(items[index]);
  }
  return clusters;
}

/// The box round the `position` of every item.
template <typename T>
[[nodiscard]] Box bounds_of(const std::vector<T>& items) {
  Box box;
  for (const T& item : items) box.add(item.position);
  return box;
}

/// The item whose `position` is nearest the middle of them all. There must be one.
template <typename T>
[[nodiscard]] const T& middle_of(const std::vector<T>& items) {
  const Vec3 centre = bounds_of(items).centre();
  return *std::ranges::min_element(
      items, {}, [&](const T& item) { return glm::distance(item.position, centre); });
}

}  // namespace snag
