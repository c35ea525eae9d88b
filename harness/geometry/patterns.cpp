#include "harness/geometry/patterns.hpp"

#include <stb_perlin.h>

#include "harness/core/parallel.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/geometry/walls.hpp"

namespace snag {
namespace {

constexpr double pixel_m = 1.0 / 128;

/// `colour` is given metres from the bottom left corner.
Image paint_tile(double height_m, const std::function<Vec3(const Vec2&)>& colour) {
  Image image(round_to_int(tile_m / pixel_m), round_to_int(height_m / pixel_m));
  parallel_for(image.height, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < image.width; ++x)
      image.at(x, y) = to_pixel(colour(Vec2(x + 0.5, image.height - y - 0.5) * pixel_m));
  });
  return image;
}

/// From about -1 to 1, with `across` by `along` bumps to a tile; both are powers of two.
double noise(const Vec2& point, int across, int along) {
  const glm::vec2 scaled = point / tile_m * Vec2(across, along);
  return stb_perlin_noise3(scaled.x, scaled.y, 0.37F, across, along, 0);
}

double mottle(const Vec2& point) {
  return 1 + 0.04 * noise(point, 4, 4) + 0.025 * noise(point, 64, 64);
}

/// 1 within `half_width_m` of a multiple of `period_m`, fading to 0 over one pixel.
double line(double position_m, double period_m, double half_width_m) {
  const double off_m = std::abs(std::remainder(position_m, period_m));
  return std::clamp((half_width_m - off_m) / pixel_m + 0.5, 0.0, 1.0);
}

double grid(const Vec2& point, double period_m, double half_width_m) {
  return std::max(line(point.x, period_m, half_width_m), line(point.y, period_m, half_width_m));
}

/// A shade that is even within each block of `size_m`, and differs from block to block.
double block_shade(const Vec2& point, const Vec2& size_m) {
  return noise((glm::floor(point / size_m) + 0.4) * size_m, 32, 32);
}

Vec3 panels(const Vec3& base, const Vec2& point) {
  return base * (mottle(point) + 0.02 * noise(point, 16, 1)) * (1 - 0.3 * line(point.x, 1, 0.008)) *
         (1 + 0.04 * line(point.x, 1, 0.03));
}

Vec3 hazard(const Vec2& point) {
  const double edge = line(point.y, band_height_m, 0.025);
  const double dark = std::max(edge, line(point.x - point.y, 0.5, 0.125));
  return glm::mix(Vec3(0.93, 0.74, 0.10), Vec3(0.13), dark) * mottle(point);
}

}  // namespace

Image wall_pattern(const Vec3& base) {
  return paint_tile(wall_picture_m, [&](const Vec2& point) { return panels(base, point); });
}

Image banded_wall_pattern(const Vec3& base) {
  return paint_tile(wall_picture_m, [&](const Vec2& point) {
    return point.y < band_height_m ? hazard(point) : panels(base, point);
  });
}

Image band_pattern() { return paint_tile(band_height_m, hazard); }

Image floor_pattern(const Vec3& base) {
  return paint_tile(tile_m, [&](const Vec2& point) {
    return base * (mottle(point) + 0.1 * block_shade(point, Vec2(0.5))) *
           (1 - 0.35 * grid(point, 0.5, 0.007));
  });
}

Image ceiling_pattern(const Vec3& base) {
  return paint_tile(tile_m, [&](const Vec2& point) {
    return base * mottle(point) * (1 - 0.3 * grid(point, 1, 0.015));
  });
}

Image concrete_pattern(const Vec3& base) {
  return paint_tile(tile_m, [&](const Vec2& point) {
    return base * (mottle(point) + 0.04 * noise(point, 16, 16));
  });
}

Image plank_pattern(const Vec3& base) {
  return paint_tile(tile_m, [&](const Vec2& point) {
    return base * (1 + 0.1 * noise(point, 4, 128) + 0.15 * block_shade(point, {tile_m, 0.125})) *
           (1 - 0.35 * line(point.y, 0.125, 0.005));
  });
}

}  // namespace snag
