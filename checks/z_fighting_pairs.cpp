// A tree of boxes is walked against itself, which is several times quicker than asking the ray
// scene what lies round each face.

#include "checks/z_fighting_pairs.hpp"

namespace snag {
namespace {

struct Bounds {
  glm::vec3 min;
  glm::vec3 max;

  void add(const Bounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  [[nodiscard]] bool overlaps(const Bounds& other) const {
    const glm::vec3 gap = glm::max(min, other.min) - glm::min(max, other.max);
    return std::max(gap.x, std::max(gap.y, gap.z)) <= 0;
  }
};

struct Item {
  Bounds bounds;
  glm::vec3 normal;
  uint32_t face;
};

/// A stretch of the items. Its halves are the nodes 2n and 2n + 1.
struct Node {
  size_t number;
  std::span<Item> items;

  [[nodiscard]] bool is_leaf() const { return items.size() <= 12; }
  [[nodiscard]] Node half(size_t which) const {
    return {2 * number + which,
            which == 0 ? items.first(items.size() / 2) : items.subspan(items.size() / 2)};
  }
};

class PairSearch {
 public:
  using Visit = std::function<void(const Face&, const Face&)>;

  PairSearch(std::span<const Face> faces, const Visit& visit)
      : faces_(faces), visit_(visit), bounds_(faces.size() / 3 + 2) {}

  /// Sorts the node's items into a tree, and visits the pairs among them.
  void within(const Node& node) {
    const std::span items = node.items;
    Bounds& bounds = bounds_[node.number] = items[0].bounds;
    Bounds corners{bounds.min, bounds.min};
    for (const Item& item : items) {
      bounds.add(item.bounds);
      corners.add({item.bounds.min, item.bounds.min});
    }
    if (node.is_leaf()) {
      for (size_t i = 0; i < items.size(); ++i) pair(items[i], items.subspan(i + 1));
      return;
    }
    const glm::vec3 size = corners.max - corners.min;
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    std::nth_element(
        items.begin(), node.half(1).items.begin(), items.end(),
        [&](const Item& a, const Item& b) { return a.bounds.min[axis] < b.bounds.min[axis]; });
    for_each_half(node, [&](const Node& half) { within(half); });
    across(node.half(0), node.half(1));
  }

 private:
  template <typename Work>
  static void for_each_half(const Node& node, const Work& work) {
    constexpr size_t least_to_share = 200;
    if (node.items.size() >= least_to_share)
      return parallel_for(2, [&](size_t which) { work(node.half(which)); });
    work(node.half(0));
    work(node.half(1));
  }

  void across(const Node& a, const Node& b) const {
    if (!bounds_[a.number].overlaps(bounds_[b.number])) return;
    if (a.items.size() < b.items.size()) return across(b, a);
    if (!a.is_leaf()) return for_each_half(a, [&](const Node& half) { across(half, b); });
    for (const Item& item : a.items) {
      if (item.bounds.overlaps(bounds_[b.number])) pair(item, b.items);
    }
  }

  void pair(const Item& item, std::span<const Item> others) const {
    constexpr float parallel_cosine = 0.9999F;
    for (const Item& other : others) {
      const float facing = glm::dot(item.normal, other.normal);
      if (std::abs(facing) < parallel_cosine || !item.bounds.overlaps(other.bounds)) continue;
      const Face& first = faces_[std::min(item.face, other.face)];
      const Face& second = faces_[std::max(item.face, other.face)];
      if (facing > 0 || first.two_sided || second.two_sided) visit_(first, second);
    }
  }

  std::span<const Face> faces_;
  const Visit& visit_;
  std::vector<Bounds> bounds_;  ///< By node.
};

}  // namespace

void for_each_parallel_pair(std::span<const Face> faces, double apart_m,
                            const std::function<void(const Face&, const Face&)>& visit) {
  if (faces.empty()) return;
  std::vector<Item> items(faces.size());
  parallel_for(faces.size(), [&](size_t i) {
    const Triangle triangle = faces[i].triangle();
    // Rounding keeps the order of numbers, so boxes that overlap still do.
    const Box box = triangle.bounds().grown(apart_m / 2);
    items[i] = {{box.min, box.max}, triangle.normal(), static_cast<uint32_t>(i)};
  });
  PairSearch(faces, visit).within({1, items});
}

}  // namespace snag
