#pragma once

#include "harness/level/level.hpp"

namespace snag {

using SharedTexture = std::shared_ptr<const Texture>;

/// Decodes `bytes` on first use. An image that cannot be read is a warning, and gives no texture.
[[nodiscard]] SharedTexture texture_from(std::string bytes, const std::string& name, Level& level);

void warn_of_lost_texture(const std::string& name, const std::string& cause, Level& level);

/// Gives an alpha from 0 to 1, for a pixel of the colours and the one of the mask that lies on it.
using AlphaRule = std::function<double(const Pixel& colour, const Pixel& mask)>;

/// One picture for a material that keeps its see-through places in a second. It has the colours of
/// `colours`, or is white, and is made on first use. `recipe` tells one rule from another.
[[nodiscard]] SharedTexture with_mask(const SharedTexture& colours, const SharedTexture& mask,
                                      const std::string& recipe, const AlphaRule& rule);

/// Makes a masked or blended material opaque if no face that uses it lets any light through, as
/// exporters mark many that way.
void settle_alpha(Level& level);

}  // namespace snag
