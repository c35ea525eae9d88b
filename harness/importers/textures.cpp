#include "harness/importers/textures.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/importers/named_files.hpp"
#include "harness/level/cover.hpp"

namespace snag {
namespace {

/// The pixel of `image` that lies under pixel (x, y) of a picture of another size.
Pixel stretched(const Image& image, const ImageHeader& size, int x, int y) {
  return image.at((2 * x + 1) * image.width / (2 * size.width),
                  (2 * y + 1) * image.height / (2 * size.height));
}

}  // namespace

void warn_of_lost_texture(const std::string& name, const std::string& cause, Level& level) {
  level.warnings.push_back(
      fmt::format("the texture '{}' is left out: {}", shown_name(name), cause));
}

SharedTexture texture_from(std::string bytes, const std::string& name, Level& level) {
  ImageHeader header;
  try {
    header = check_image_header(bytes);
  } catch (const InputError& error) {
    warn_of_lost_texture(name, error.what(), level);
    return nullptr;
  }
  const uint64_t fingerprint = stable_hash(bytes);
  auto decode = [bytes = std::move(bytes)] {
    try {
      return decode_image(bytes);
    } catch (const InputError&) {
      return Image(1, 1, {200, 200, 200, 255});  // Damage past the header changes no verdict.
    }
  };
  return std::make_shared<Texture>(fingerprint, std::move(decode), header);
}

SharedTexture with_mask(const SharedTexture& colours, const SharedTexture& mask,
                        const std::string& recipe, const AlphaRule& rule) {
  const ImageHeader own = colours ? colours->header() : ImageHeader();
  const ImageHeader size{std::max(own.width, mask->header().width),
                         std::max(own.height, mask->header().height)};
  const auto make = [=] {
    const Image under = colours ? colours->image() : Image(1, 1, Pixel(255));
    const Image over = mask->image();
    Image image(size.width, size.height);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        Pixel& pixel = image.at(x, y) = stretched(under, size, x, y);
        pixel.a = round_to_int(255 * rule(pixel, stretched(over, size, x, y)));
      }
    }
    return image;
  };
  return std::make_shared<Texture>(
      stable_hash(fmt::format("{} {} {}", colours ? colours->fingerprint() : 0, mask->fingerprint(),
                              recipe)),
      make, size);
}

void settle_alpha(Level& level) {
  std::vector<std::vector<const Mesh*>> users(level.materials.size());
  for (const Part& part : level.parts) {
    if (!part.drawn()) continue;
    for (const MaterialId id : part.mesh.materials) {
      if (level.materials[id].alpha != Alpha::opaque &&
          (users[id].empty() || users[id].back() != &part.mesh))
        users[id].push_back(&part.mesh);
    }
  }
  parallel_for(users.size(), [&](size_t id) {
    Material& material = level.materials[id];
    for (const Mesh* mesh : users[id]) {
      for (size_t i = 0; i < mesh->size(); ++i) {
        if (mesh->materials[i] == id && cover_of(material, *mesh, i) != Cover::opaque) return;
      }
    }
    if (!users[id].empty()) material.alpha = Alpha::opaque;
  });
}

}  // namespace snag
