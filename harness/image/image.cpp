#include "harness/image/image.hpp"

#include <stb_image_resize.h>

namespace snag {

void Image::blend(int x, int y, Pixel colour, double coverage) {
  if (x < 0 || y < 0 || x >= width || y >= height || coverage <= 0) return;
  const double share = std::min(coverage, 1.0) * colour.a / 255;
  at(x, y) = {glm::mix(Vec3(at(x, y)), Vec3(colour), share) + 0.5, 255};
}

void Image::fill(int left, int top, int columns, int rows, Pixel colour) {
  for (int y = top; y < top + rows; ++y) {
    for (int x = left; x < left + columns; ++x) blend(x, y, colour);
  }
}

void Image::paste(const Image& other, int left, int top) {
  for (int y = 0; y < other.height; ++y)
    std::copy_n(&other.pixels[static_cast<size_t>(y) * other.width], other.width,
                &at(left, top + y));
}

Image Image::fitted(int columns, int rows) const {
  const double scale = std::min({1.0, 1.0 * columns / width, 1.0 * rows / height});
  if (scale == 1) return *this;
  Image result(std::max(1, round_to_int(width * scale)), std::max(1, round_to_int(height * scale)));
  stbir_resize_uint8(&pixels[0].x, width, height, 0, &result.pixels[0].x, result.width,
                     result.height, 0, 4);
  return result;
}

void Image::ring(const Vec2& centre, double radius, double thickness, Pixel colour) {
  const double reach = radius + thickness;
  for (int y = floor_to_int(centre.y - reach); y <= centre.y + reach; ++y) {
    for (int x = floor_to_int(centre.x - reach); x <= centre.x + reach; ++x) {
      const double off = std::abs(glm::distance(Vec2(x + 0.5, y + 0.5), centre) - radius);
      blend(x, y, colour, thickness / 2 + 0.5 - off);
    }
  }
}

}  // namespace snag
