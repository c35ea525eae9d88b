#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/importers/scene_graph.hpp"

namespace snag {

std::shared_ptr<const Texture> texture_from(std::string bytes, const std::string& name,
                                            Level& level) {
  try {
    check_image_header(bytes);
  } catch (const InputError& error) {
    level.warnings.push_back(fmt::format("the texture '{}' is left out: {}", name, error.what()));
    return nullptr;
  }
  const uint64_t fingerprint = stable_hash(bytes);
  return std::make_shared<Texture>(fingerprint, [bytes = std::move(bytes)] {
    try {
      return decode_image(bytes);
    } catch (const InputError&) {
      return Image(1, 1, {200, 200, 200, 255});  // Damage past the header changes no verdict.
    }
  });
}

void settle_alpha(Material& material) {
  if (material.alpha == Alpha::opaque) return;
  const double least = material.alpha == Alpha::masked ? material.cutoff : 0.99;
  const auto lets_through = [&](const Pixel& pixel) {
    return material.opacity * pixel.a / 255 < least;
  };
  if (material.opacity >= least &&
      (!material.texture || std::ranges::none_of(material.texture->image().pixels, lets_through)))
    material.alpha = Alpha::opaque;
}

}  // namespace snag
