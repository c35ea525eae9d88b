#pragma once

#include <vector>

#include "harness/core/math.hpp"

namespace snag::quake {

/// Finds which of many boxes overlap another.
class BoxTree {
 public:
  explicit BoxTree(const std::vector<Box>& boxes);

  /// Their indices, in ascending order.
  [[nodiscard]] std::vector<size_t> overlapping(const Box& box) const;

 private:
  /// The middle item of a range is the root of a tree over it.
  struct Item {
    Box own;
    Box whole;
    size_t index;
  };

  void build(size_t first, size_t end);
  void gather(size_t first, size_t end, const Box& box, std::vector<size_t>& found) const;

  std::vector<Item> items_;
};

}  // namespace snag::quake
