#pragma once

// What a part's own triangles say of it, however it is turned about the vertical.

#include <set>
#include <string>
#include <tuple>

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
  double lid_share = 0;        ///< That is level, faces up, and is in its top fifth.
  std::vector<size_t> widest;  ///< Its largest few triangles, the largest first.
};

/// Whether a thing with these bounds is no larger than a wardrobe or a long table.
[[nodiscard]] bool is_furniture_sized(const Box& bounds);

/// It has no more faces than a bevelled box or a cylinder, of which blockouts are made.
[[nodiscard]] bool is_plain(const Mesh& mesh);

/// The same for copies of one asset, however each is placed and scaled.
using AssetKey = std::tuple<size_t, std::set<MaterialId>, std::string>;
[[nodiscard]] AssetKey asset_key(const Mesh& mesh, const std::string& name);

}  // namespace snag
