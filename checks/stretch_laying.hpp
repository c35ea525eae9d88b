#pragma once

// How a texture lies on a triangle, and whether an eye could tell.

#include "harness/level/level.hpp"

namespace snag {

struct TextureLaying {
  double dense = 0;   ///< Texels a metre, the way in which there are most,
  double sparse = 0;  ///< and across that.
  Vec3 dense_way{0};  ///< In the level.

  /// No more than 1000, which a texture that is drawn out from one row of texels has.
  [[nodiscard]] double stretch() const { return dense / std::max({sparse, dense / 1000, 1e-9}); }
  [[nodiscard]] double density() const { return std::max(1e-3, std::sqrt(dense * sparse)); }
};

/// None where the mesh's coordinates do not decide what is drawn, or the triangle has no area.
[[nodiscard]] std::optional<TextureLaying> laying_of(const Level& level, const Mesh& mesh,
                                                     size_t triangle);

/// How often the picture turns from lighter to darker or back, on three lines over a triangle.
struct Detail {
  int along = 0;   ///< The most, the way in which its texels are densest.
  int across = 0;  ///< The least, on lines as long in the picture at right angles to those.
};

/// The triangle must have a laying. This decodes its texture. The lines are `scale` times as long.
[[nodiscard]] Detail detail_of(const Level& level, const Mesh& mesh, size_t triangle,
                               double scale = 1);

}  // namespace snag
