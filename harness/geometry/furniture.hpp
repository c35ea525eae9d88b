#pragma once

#include <string>

#include "harness/level/mesh.hpp"

namespace snag {

enum class Furniture { shelf, table, bench, crate, vat };

/// In the order of Furniture.
inline const std::vector<std::string> furniture_names{"shelf", "table", "bench", "crate", "vat"};

struct FurnitureSpec {
  Furniture kind = Furniture::crate;
  Vec3 size_m{1};  ///< Width, height and depth; each at least 0.2.
  MaterialId wood = 0;
  MaterialId metal = 0;
  MaterialId paint = 0;
};

[[nodiscard]] Vec3 usual_size_m(Furniture kind);

/// Stands on the origin, fills `size_m` exactly, and has its back towards -Z.
[[nodiscard]] Mesh make_furniture(const FurnitureSpec& spec);

}  // namespace snag
