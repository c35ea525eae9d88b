#pragma once

#include <glm/ext/vector_uint4_sized.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/math.hpp"

namespace snag {

using Pixel = glm::u8vec4;  ///< sRGB, with straight alpha.

/// Rows run from the top down.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  Image() = default;
  Image(int columns, int rows, Pixel fill = {0, 0, 0, 255})
      : width(columns), height(rows), pixels(static_cast<size_t>(columns) * rows, fill) {}

  Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
  [[nodiscard]] Pixel at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }

  /// Lays `colour` over one pixel; outside the image, does nothing.
  void blend(int x, int y, Pixel colour, double coverage = 1);
  void fill(int left, int top, int columns, int rows, Pixel colour);
  void paste(const Image& other, int left, int top);
  /// Scaled down, if need be, to fit these bounds.
  [[nodiscard]] Image fitted(int columns, int rows) const;
  /// An anti-aliased circle.
  void ring(const Vec2& centre, double radius, double thickness, Pixel colour);
};

/// sRGB from 0xRRGGBB.
[[nodiscard]] inline Vec3 from_hex(unsigned rgb) {
  return Vec3(rgb >> 16U, rgb >> 8U & 255U, rgb & 255U) / 255.0;
}

/// From sRGB components between 0 and 1.
[[nodiscard]] inline Pixel to_pixel(const Vec3& colour) {
  return {glm::clamp(colour, 0.0, 1.0) * 255.0 + 0.5, 255};
}

enum class Packing { fast, small };

[[nodiscard]] std::string encode_png(const Image& image, Packing packing = Packing::fast);

/// Lossy, and about a tenth of the size.
[[nodiscard]] std::string encode_webp(const Image& image);

/// What can be told of an image without decoding it.
struct ImageHeader {
  int width = 0;
  int height = 0;
  bool has_alpha = true;  ///< If not, every pixel is opaque.
};

/// Throws InputError unless the bytes begin an image that decode_image would take.
ImageHeader check_image_header(std::string_view bytes);

/// Reads PNG, JPEG, WebP, TGA or BMP. Throws InputError.
[[nodiscard]] Image decode_image(std::string_view bytes);

}  // namespace snag
