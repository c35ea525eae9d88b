#include <png.h>
#include <stb_image.h>
#include <webp/decode.h>
#include <webp/encode.h>
#include <zlib.h>

#include <cstring>
#include <memory>

#include "harness/core/error.hpp"
#include "harness/image/image.hpp"

namespace snag {
namespace {

constexpr int max_side = 16384;

}  // namespace

std::string encode_png(const Image& image, Packing packing) {
  std::string bytes;
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, const char* message) { throw std::runtime_error(message); }, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(
      png, &bytes,
      [](png_structp self, png_bytep data, size_t size) {
        static_cast<std::string*>(png_get_io_ptr(self))
            ->append(reinterpret_cast<const char*>(data), size);
      },
      nullptr);
  const bool opaque =
      std::ranges::all_of(image.pixels, [](const Pixel& pixel) { return pixel.a == 255; });
  png_set_IHDR(png, info, image.width, image.height, 8,
               opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // libpng's defaults take eight times as long, for files a sixth smaller.
  png_set_compression_level(png, packing == Packing::fast ? 1 : 7);
  png_set_filter(png, 0, packing == Packing::fast ? PNG_FILTER_SUB : PNG_FILTER_NONE);
  if (packing == Packing::fast) png_set_compression_strategy(png, Z_RLE);
  png_write_info(png, info);
  if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < image.height; ++y)
    png_write_row(png, &image.pixels[static_cast<size_t>(y) * image.width].x);
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

std::string encode_webp(const Image& image) {
  constexpr float quality = 80;
  uint8_t* bytes = nullptr;
  const size_t size = WebPEncodeRGBA(&image.pixels.at(0).x, image.width, image.height,
                                     4 * image.width, quality, &bytes);
  const std::unique_ptr<uint8_t, void (*)(void*)> owned(bytes, WebPFree);
  return {reinterpret_cast<const char*>(bytes), size};
}

ImageHeader check_image_header(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  ImageHeader header;
  WebPBitstreamFeatures webp;
  if (int channels = 0; WebPGetFeatures(data, bytes.size(), &webp) == VP8_STATUS_OK) {
    header = {webp.width, webp.height, webp.has_alpha != 0};
  } else if (stbi_info_from_memory(data, static_cast<int>(bytes.size()), &header.width,
                                   &header.height, &channels) != 0) {
    // stb does not count a PNG's one transparent colour as a channel.
    header.has_alpha = channels % 2 == 0 || (bytes.starts_with("\x89PNG") &&
                                             bytes.find("tRNS") != std::string_view::npos);
  } else {
    throw InputError("not a PNG, JPEG, WebP, TGA or BMP image");
  }
  if (std::max(header.width, header.height) > max_side)
    throw InputError("over 16,384 pixels a side");
  return header;
}

Image decode_image(std::string_view bytes) {
  check_image_header(bytes);
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  const bool webp = WebPGetInfo(data, bytes.size(), nullptr, nullptr) != 0;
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
