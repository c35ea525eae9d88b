#pragma once

// What a part's own triangles say of it, however it is turned about the vertical.

#include "harness/level/mesh.hpp"

namespace snag {

struct Shape {
  explicit Shape(const Mesh& mesh);

  /// A person could have carried it in, or it is no more than a wardrobe.
  [[nodiscard]] bool is_furniture_sized() const;
  /// A tree or a rock: its faces slope every way, as nothing that is built does.
  [[nodiscard]] bool is_natural() const;
  /// A panel, a tile or a platform.
  [[nodiscard]] bool is_sheet_or_slab() const;

  Box bounds;
  double across_m = 0;         ///< Of the least upright cylinder about its middle.
  double one_way_share = 0;    ///< Of its area, that faces along or against its main direction.
  double sloping_share = 0;    ///< That is neither level nor upright.
  std::vector<size_t> widest;  ///< Its largest few triangles, the largest first.
};

/// Whether a thing with these bounds is no larger than a wardrobe or a long table.
[[nodiscard]] bool is_furniture_sized(const Box& bounds);

}  // namespace snag
