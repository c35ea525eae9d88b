#pragma once

// Computed textures. Each is `tile_m` wide and repeats across; `base` is sRGB.

#include "harness/image/image.hpp"

namespace snag {

/// Panels, `wall_picture_m` tall.
[[nodiscard]] Image wall_pattern(const Vec3& base);
/// The same panels with the hazard band along their foot.
[[nodiscard]] Image banded_wall_pattern(const Vec3& base);
/// The hazard band alone, `band_height_m` tall.
[[nodiscard]] Image band_pattern();
[[nodiscard]] Image floor_pattern(const Vec3& base);
[[nodiscard]] Image ceiling_pattern(const Vec3& base);
[[nodiscard]] Image concrete_pattern(const Vec3& base);
[[nodiscard]] Image plank_pattern(const Vec3& base);

}  // namespace snag
