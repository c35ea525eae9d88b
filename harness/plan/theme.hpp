#pragma once

#include <string>
#include <vector>

#include "harness/level/material.hpp"
#include "harness/level/mesh.hpp"

namespace snag {

/// Where each of a theme's materials stands in a built level.
namespace paint {
enum : MaterialId {
  wall,
  wall_band,
  band,
  rim,
  floor,
  ceiling,
  concrete,
  frame,
  door,
  wood,
  metal,
  vat,
  lamp
};
}  // namespace paint

[[nodiscard]] const std::vector<std::string>& theme_names();

/// The materials of a theme, in the order of `paint`. Every texture is computed.
[[nodiscard]] const std::vector<Material>& theme_materials(const std::string& theme);

}  // namespace snag
