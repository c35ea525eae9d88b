#include "harness/importers/quake/box_tree.hpp"

namespace snag::quake {

BoxTree::BoxTree(const std::vector<Box>& boxes) {
  for (size_t i = 0; i < boxes.size(); ++i) {
    if (!boxes[i].empty()) items_.push_back({boxes[i], {}, i});
  }
  build(0, items_.size());
}

std::vector<size_t> BoxTree::overlapping(const Box& box) const {
  std::vector<size_t> found;
  gather(0, items_.size(), box, found);
  std::ranges::sort(found);
  return found;
}

void BoxTree::build(size_t first, size_t end) {
  if (first == end) return;
  Box whole;
  Box centres;
  for (size_t i = first; i < end; ++i) {
    whole.add(items_[i].own);
    centres.add(items_[i].own.centre());
  }
  const Vec3 size = centres.size();
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return size[a] < size[b]; });
  const size_t middle = (first + end) / 2;
  Item* const items = items_.data();
  std::ranges::nth_element(items + first, items + middle, items + end, {},
                           [&](const Item& item) { return item.own.centre()[axis]; });
  items_[middle].whole = whole;
  build(first, middle);
  build(middle + 1, end);
}

void BoxTree::gather(size_t first, size_t end, const Box& box, std::vector<size_t>& found) const {
  const size_t middle = (first + end) / 2;
  if (first == end || !items_[middle].whole.overlaps(box)) return;
  if (items_[middle].own.overlaps(box)) found.push_back(items_[middle].index);
  gather(first, middle, box, found);
  gather(middle + 1, end, box, found);
}

}  // namespace snag::quake
