#include <png.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <cstring>
#include <memory>

#include "harness/core/error.hpp"
#include "harness/image/image.hpp"

namespace snag {
namespace {

constexpr int max_side = 16384;

}  // namespace

std::string encode_png(const Image& image) {
  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.width),
                   .height = static_cast<png_uint_32>(image.height),
                   .format = PNG_FORMAT_RGBA,
                   .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0)
    throw std::runtime_error(header.message);
  bytes.resize(size);
  return bytes;
}

Image decode_image(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  const bool webp = WebPGetInfo(data, bytes.size(), &width, &height) != 0;
  if (!webp && stbi_info_from_memory(data, size, &width, &height, nullptr) == 0)
    throw InputError("not a PNG, JPEG, WebP, TGA or BMP image");
  if (std::max(width, height) > max_side) throw InputError("over 16,384 pixels a side");
  const std::unique_ptr<uint8_t, void (*)(void*)> decoded(
      webp ? WebPDecodeRGBA(data, bytes.size(), &width, &height)
           : stbi_load_from_memory(data, size, &width, &height, nullptr, 4),
      webp ? WebPFree : stbi_image_free);
  if (!decoded) throw InputError("the image is damaged");
  Image image(width, height);
  std::memcpy(image.pixels.data(), decoded.get(), image.pixels.size() * sizeof(Pixel));
  return image;
}

}  // namespace snag
