#include "harness/level/material.hpp"

#include "harness/level/alpha_map.hpp"

namespace snag {
namespace {

/// As a mipmap's next level is made.
Image halved(const Image& image) {
  Image half((image.width + 1) / 2, (image.height + 1) / 2);
  for (int y = 0; y < half.height; ++y) {
    const int below = std::min(2 * y + 1, image.height - 1);
    for (int x = 0; x < half.width; ++x) {
      const int right = std::min(2 * x + 1, image.width - 1);
      half.at(x, y) =
          (glm::ivec4(image.at(2 * x, 2 * y)) + glm::ivec4(image.at(right, 2 * y)) +
           glm::ivec4(image.at(2 * x, below)) + glm::ivec4(image.at(right, below)) + 2) /
          4;
    }
  }
  return half;
}

/// Large pictures are decoded one at a time, so that memory does not grow with the threads.
std::unique_lock<std::mutex> turn_to_decode(const std::optional<ImageHeader>& header) {
  constexpr int most_pixels = 2048 * 2048;
  static std::mutex turn;
  if (header && header->width * header->height > most_pixels) return std::unique_lock(turn);
  return {};
}

}  // namespace

Image Texture::image() const { return header_ ? make_() : preview(); }

Image Texture::image_within(int side) const {
  const auto turn = turn_to_decode(header_);
  Image result = image();
  while (std::max(result.width, result.height) > side) result = halved(result);
  return result;
}

const Image& Texture::preview() const {
  constexpr int side = 1024;
  return preview_.get([&] { return header_ ? image_within(side) : make_(); });
}

const AlphaMap& Texture::alphas() const {
  return *alphas_.get([&] {
    const auto turn = turn_to_decode(header_);
    return std::make_shared<AlphaMap>(image());
  });
}

ImageHeader Texture::header() const {
  return header_ ? *header_ : ImageHeader{preview().width, preview().height};
}

}  // namespace snag
